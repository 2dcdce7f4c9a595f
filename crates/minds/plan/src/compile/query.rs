//! Orders a stage's needs into a query: tests as soon as their variables are bound, and the narrowest choices first.

use super::reach::Reach;
use super::{Index, Literal, Stage};
use crate::logic::{Fuel, Situation};
use crate::model::{Method, Model, OBJECT, Term, Terms, Test};
use mindwright_core::Set;

pub enum Check {
    /// All its terms are known.
    Literal(Literal),
    Match(Match),
    /// Sets a variable to the other side of this equality.
    Copy(u32, Term, Literal),
    /// Tries each object of a type for a variable.
    Each(u32, u32),
    /// A variable that nothing uses must still have some object.
    Inhabited(u32, u32),
    /// A condition of the method that is not a literal.
    OfMethod(u32),
    /// The same for the stage's action.
    OfAction(u32),
}

/// Tries each true fact that agrees with what is known. With nothing to bind, one is enough.
pub struct Match {
    pub literal: Literal,
    pub index: u32,
    pub key: Terms,
    /// Positions in a fact, each with the variable that takes its value from there.
    pub binds: Vec<(u32, u32)>,
    /// Further positions of those variables.
    pub repeats: Vec<(u32, u32)>,
}

pub struct Builder<'a> {
    model: &'a Model,
    /// By predicate, how many facts it starts with, if that is known.
    sizes: Option<Vec<u32>>,
    pub indexes: Set<Index>,
    is_bound: Vec<bool>,
    checks: Vec<Check>,
}

fn variables(terms: &[Term]) -> impl Iterator<Item = usize> {
    terms.iter().filter_map(|term| term.variable())
}

impl<'a> Builder<'a> {
    pub fn new(model: &'a Model, known: Option<&Situation>) -> Builder<'a> {
        let sizes = known.map(|known| {
            let mut sizes = vec![0; model.predicates.count() as usize];
            known.facts.iter().for_each(|fact| sizes[fact[0] as usize] += 1);
            sizes
        });
        Builder { model, sizes, indexes: Set::default(), is_bound: Vec::new(), checks: Vec::new() }
    }

    pub fn stages(
        &mut self,
        number: u32,
        needs: Vec<Vec<Literal>>,
        costs: &[u32],
        reach: &mut Reach,
        fuel: &mut Fuel,
    ) -> Vec<Stage> {
        let (model, method) = (self.model, &self.model.methods[number]);
        let scope = &method.scope;
        // The stages at which each variable is first and last used.
        let mut uses: Vec<Option<(usize, usize)>> = vec![None; scope.arity];
        let mut note = |terms: &[Term], stage| {
            variables(terms).filter(|it| *it < scope.arity).for_each(|it| uses[it].get_or_insert((stage, 0)).1 = stage);
        };
        note(&method.task.terms, 0);
        scope.conditions.iter().for_each(|condition| condition.each_test(&mut |_, terms| note(terms, 0)));
        method.subtasks.iter().enumerate().for_each(|(stage, subtask)| note(&subtask.terms, stage));
        let (mut born, mut spent) = (vec![Vec::new(); needs.len()], vec![Vec::new(); needs.len()]);
        self.is_bound = vec![false; scope.arity];
        for (variable, stages) in uses.iter().enumerate() {
            match *stages {
                Some((first, last)) => {
                    born[first].push(variable);
                    spent[last].push(variable as u32);
                }
                None => self.checks.push(Check::Inhabited(variable as u32, scope.variables[variable].kind)),
            }
        }
        for (term, parameter) in method.task.terms.iter().zip(model.tasks[method.task.head].scope.parameters()) {
            term.variable().into_iter().for_each(|variable| self.bind(method, variable, parameter.kind));
        }
        let (mut stages, mut known) = (Vec::new(), Vec::<Literal>::new());
        for (position, ((needs, born), spent)) in needs.iter().zip(born).zip(spent).enumerate() {
            let is_live = |variable: usize| uses[variable].is_some_and(|(first, _)| first <= position);
            let vague = |variable| if is_live(variable) { Term::Variable(variable as u32) } else { Term::Any };
            let wanted: Vec<Literal> = needs.iter().filter_map(|literal| literal.map(vague)).collect();
            known.retain(|literal| !reach.may_set(&method.subtasks[position - 1], literal, !literal.is_true, scope));
            let mut seen: Set<_> = known.iter().map(Literal::key).collect();
            let fresh = wanted.iter().filter(|literal| seen.insert(literal.key())).cloned().collect();
            self.order(method, fresh, &born, fuel);
            known = wanted;
            let others = |conditions: &'a [crate::model::Formula]| {
                conditions.iter().zip(0..).filter(|(it, _)| Literal::of(it).is_none()).map(|(_, at)| at)
            };
            if position == 0 {
                self.checks.extend(others(&scope.conditions).map(Check::OfMethod));
            }
            if let Some(subtask) = method.subtasks.get(position) {
                self.checks.extend(others(&model.tasks[subtask.head].scope.conditions).map(Check::OfAction));
            }
            let checks = std::mem::take(&mut self.checks);
            stages.push(Stage { method: number, position: position as u32, checks, spent, cost: 0 });
        }
        stages.iter_mut().zip(&method.subtasks).rev().fold(0, |later: u32, (stage, subtask)| {
            stage.cost = later.saturating_add(costs[subtask.head as usize]);
            stage.cost
        });
        stages
    }

    /// Notes that a variable now has a value, which is known to be of the type `sure`.
    fn bind(&mut self, method: &Method, variable: usize, sure: u32) {
        let kind = method.scope.variables[variable].kind;
        if !std::mem::replace(&mut self.is_bound[variable], true) && !self.model.is_subtype(sure, kind) {
            self.checks.push(Check::Literal(Literal::typed(Term::Variable(variable as u32), kind, method.scope.at)));
        }
    }

    fn is_known(&self, term: Term) -> bool {
        term != Term::Any && term.variable().is_none_or(|variable| self.is_bound[variable])
    }

    fn order(&mut self, method: &Method, mut rest: Vec<Literal>, born: &[usize], fuel: &mut Fuel) {
        let mut born = born.iter();
        while fuel.spend(4 * rest.len() + 1) {
            let (ready, waiting) = rest.into_iter().partition(|it| variables(&it.terms).all(|it| self.is_bound[it]));
            rest = waiting;
            for literal in Vec::into_iter(ready) {
                match literal.test {
                    Test::Fact(predicate) if literal.terms.contains(&Term::Any) => {
                        self.matching(method, predicate, literal)
                    }
                    _ => self.checks.push(Check::Literal(literal)),
                }
            }
            let narrowest = rest.iter().enumerate().filter_map(|(at, literal)| Some((self.width(literal)?, at))).min();
            if let Some(literal) = narrowest.map(|(_, at)| rest.remove(at)) {
                if let Test::Fact(predicate) = literal.test {
                    self.matching(method, predicate, literal);
                    continue;
                }
                let from = usize::from(!self.is_known(literal.terms[0]));
                let variable = literal.terms[1 - from].variable().unwrap_or_default();
                self.checks.push(Check::Copy(variable as u32, literal.terms[from], literal));
                self.bind(method, variable, OBJECT);
            } else if let Some(&variable) = born.find(|variable| !self.is_bound[**variable]) {
                let kind = method.scope.variables[variable].kind;
                self.checks.push(Check::Each(variable as u32, kind));
                self.bind(method, variable, kind);
            } else {
                return;
            }
        }
    }

    /// Grows with the number of ways in which a literal is likely to bind its variables, if it can bind them.
    fn width(&self, literal: &Literal) -> Option<usize> {
        let unknown = literal.terms.iter().filter(|term| !self.is_known(**term)).count();
        match (literal.test, &self.sizes) {
            _ if !literal.is_true => None,
            (Test::Equal, _) if unknown == 1 => Some(0),
            (Test::Fact(predicate), Some(sizes)) => {
                Some(60 * (sizes[predicate as usize] + 2).ilog2() as usize * unknown / literal.terms.len())
            }
            (Test::Fact(_), None) => Some(1),
            (Test::Equal | Test::Type(_), _) => None,
        }
    }

    fn matching(&mut self, method: &Method, predicate: u32, literal: Literal) {
        let (mut positions, mut key, mut binds, mut repeats) = (Vec::new(), Terms::new(), Vec::new(), Vec::new());
        for (&term, position) in literal.terms.iter().zip(1..) {
            match term {
                _ if self.is_known(term) => {
                    positions.push(position);
                    key.push(term);
                }
                Term::Variable(it) if binds.iter().any(|(_, other)| *other == it) => repeats.push((position, it)),
                Term::Variable(it) => binds.push((position, it)),
                Term::Object(_) | Term::Any => {}
            }
        }
        let index = self.indexes.insert_full((predicate, positions)).0 as u32;
        self.checks.push(Check::Match(Match { literal, index, key, binds: binds.clone(), repeats }));
        binds.into_iter().for_each(|(_, variable)| self.bind(method, variable as usize, OBJECT));
    }
}
