//! Writes the rule that a result's history stands for: one variable for each identity, and constants for the rest.

use super::backtrace::Trail;
use super::identities::{Cause, Identities, Identity, Mention, Test};
use super::justifications::action_for;
use super::negations::{bind, rewrite};
use crate::agent::Agent;
use crate::matcher::{InstanceId, Tested};
use crate::memory::Preference;
use crate::production::{Action, Check, Condition, Expression, Field, Pattern, Production, Relation, Term, Variable};
use crate::value::Val;
use mindwright_core::{Map, Set};

/// A condition that is not negated, without its checks.
#[derive(Clone, Copy)]
pub(super) struct Ground {
    pub tested: Tested,
    pub acceptable: bool,
    pub is_state: bool,
}

#[derive(Default)]
pub(super) struct Draft {
    /// What each variable stood for. One that a negation has to itself has [`Val::NONE`].
    pub values: Vec<Val>,
    /// By their identifier, attribute and value, so that conditions which say the same are merged.
    pub grounds: Map<[Term; 3], Ground>,
    checks: Map<Variable, Vec<Check>>,
    negations: Vec<Condition>,
    /// One for each result.
    pub actions: Vec<Action>,
}

/// The relation that holds with its sides swapped.
fn converse(relation: Relation) -> Relation {
    match relation {
        Relation::Less => Relation::Greater,
        Relation::Greater => Relation::Less,
        Relation::AtMost => Relation::AtLeast,
        Relation::AtLeast => Relation::AtMost,
        symmetric => symmetric,
    }
}

impl Draft {
    /// Only the draft of a justification, which is not `general`, may name identifiers.
    pub fn new(agent: &Agent, trail: &Trail, general: bool) -> Draft {
        let mut identities = Identities::new(agent, trail);
        let (grounds, locals) = (std::mem::take(&mut identities.grounds), std::mem::take(&mut identities.locals));
        let (draft, variables, bound, values) = Default::default();
        let mut writer = Writer { agent, identities, draft, variables, bound, values };
        grounds.iter().for_each(|test| writer.ground(test));
        grounds.iter().chain(&locals).for_each(|test| writer.checks(test));
        let matched = writer.draft.values.len();
        for &(instance, place) in trail.negations.found.values() {
            writer.negation(instance, place, matched, general);
        }
        trail.results.iter().for_each(|result| writer.action(&agent.memory.preferences[*result]));
        writer.draft
    }

    pub fn new_variable(&mut self, value: Val) -> Term {
        self.values.push(value);
        Term::Variable(self.values.len() as Variable - 1)
    }

    fn check(&mut self, subject: Variable, check: Check) {
        if let Check::Compare(relation, Term::Variable(other)) = check {
            let swapped = Check::Compare(converse(relation), Term::Variable(subject));
            if self.checks.get(&other).is_some_and(|known| known.contains(&swapped)) {
                return;
            }
        }
        let checks = self.checks.entry(subject).or_default();
        match (checks.iter_mut().find(|known| matches!(known, Check::OneOf(_))), &check) {
            (Some(Check::OneOf(known)), Check::OneOf(values)) => known.retain(|value| values.contains(value)),
            _ => checks.extend((!checks.contains(&check)).then_some(check)),
        }
    }

    /// The rule, whose variables have no names yet, and what each of its patterns matched.
    pub fn into_rule(mut self) -> (Production, Vec<Tested>) {
        let mut conditions = Vec::with_capacity(self.grounds.len() + self.negations.len());
        for (terms, &Ground { acceptable, is_state, .. }) in &self.grounds {
            let fields = terms.map(|term| match term {
                Term::Variable(variable) => {
                    Field { term, checks: self.checks.swap_remove(&variable).unwrap_or_default() }
                }
                constant => constant.into(),
            });
            conditions.push(Condition::Has(Pattern { fields, is_state, acceptable }));
        }
        conditions.append(&mut self.negations);
        let variables = vec![Val::NONE; self.values.len()];
        let rule = Production { variables, conditions, actions: self.actions, ..Production::default() };
        (rule, self.grounds.values().map(|ground| ground.tested).collect())
    }
}

struct Writer<'a> {
    agent: &'a Agent,
    identities: Identities<'a>,
    draft: Draft,
    variables: Map<Identity, Term>,
    /// The instance that was read last, and what its variables stood for.
    bound: InstanceId,
    values: Vec<Val>,
}

impl Writer<'_> {
    /// What a mention stood for, if it is a constant or a condition bound it.
    fn value(&mut self, (instance, term): Mention) -> Val {
        let variable = match term {
            Term::Constant(value) => return value,
            Term::Variable(variable) => variable,
        };
        if std::mem::replace(&mut self.bound, instance) != instance
            && let Some(rule) = self.agent.explanation(self.agent.instance_at(instance))
        {
            bind(self.agent, rule, &self.agent.tests_of(instance), &mut self.values);
        }
        self.values[variable as usize]
    }

    /// The variable of a mention, which is made if it is new; or else its constant.
    fn declare(&mut self, mention: Mention, value: Val) -> Term {
        match self.identities.free_class(mention, value) {
            Some(class) => *self.variables.entry(class).or_insert_with(|| self.draft.new_variable(value)),
            None => Term::Constant(value),
        }
    }

    /// The variable that a mention has been given; or else its symbol.
    fn look_up(&mut self, mention: Mention, value: Val) -> Term {
        let known = self.identities.free_class(mention, value).and_then(|class| self.variables.get(&class));
        known.copied().unwrap_or(Term::Constant(value))
    }

    fn ground(&mut self, test: &Test) {
        let wme = &self.agent.memory.wmes[test.tested.wme];
        let terms = [0, 1, 2].map(|part| self.declare((test.instance, test.terms[part]), wme.triple()[part]));
        let ground = Ground { tested: test.tested, acceptable: wme.acceptable, is_state: false };
        // An operator that is selected is also proposed.
        let known = self.draft.grounds.entry(terms).or_insert(ground);
        if known.acceptable && !ground.acceptable {
            *known = ground;
        }
    }

    /// Keeps each check of a condition that bears on a variable of the grounds.
    fn checks(&mut self, test: &Test) {
        let symbols = self.agent.memory.wmes[test.tested.wme].triple();
        for (field, value) in test.pattern.into_iter().flat_map(|pattern| pattern.fields.iter().zip(symbols)) {
            for check in &field.checks {
                let subject = self.look_up((test.instance, field.term), value);
                let &Check::Compare(relation, other) = check else {
                    if let Term::Variable(subject) = subject {
                        self.draft.check(subject, check.clone());
                    }
                    continue;
                };
                let compared = self.value((test.instance, other));
                match (subject, self.look_up((test.instance, other), compared)) {
                    (Term::Constant(it), _) | (_, Term::Constant(it)) if it.id().is_some() => {}
                    (Term::Variable(subject), other) => self.draft.check(subject, Check::Compare(relation, other)),
                    (_, Term::Variable(other)) => self.draft.check(other, Check::Compare(converse(relation), subject)),
                    _ => {}
                }
            }
        }
    }

    /// Writes a negation. The grounds have the first `matched` variables.
    fn negation(&mut self, instance: InstanceId, place: usize, matched: usize, general: bool) {
        let Some(rule) = self.agent.explanation(self.agent.instance_at(instance)) else { return };
        let (condition, mut own, mut is_idle) = (&rule.conditions[place], Map::default(), false);
        let mut owners = Set::default();
        condition.each_pattern(&mut |pattern| _ = owners.insert(pattern.fields[0].term));
        let is_open =
            |term| matches!(condition, Condition::Lacks(it) if it.fields[1..].iter().any(|it| it.term == term));
        let mut written = rewrite(condition, &mut |term| {
            let value = self.value((instance, term));
            if value == Val::NONE {
                return *own.entry(term).or_insert_with(|| self.draft.new_variable(Val::NONE));
            }
            match self.look_up((instance, term), value) {
                Term::Constant(_)
                    if general && is_open(term) && self.identities.free_class((instance, term), value).is_some() =>
                {
                    // No ground gives its value, so the chunk must allow for any.
                    *own.entry(term).or_insert_with(|| self.draft.new_variable(Val::NONE))
                }
                Term::Constant(_) if general && owners.contains(&term) => {
                    let same = self.draft.values[..matched].iter().position(|known| *known == value);
                    same.map_or(Term::Constant(value), |variable| Term::Variable(variable as Variable))
                }
                found => found,
            }
        });
        if general {
            forget_identifiers(&mut written, &mut is_idle);
        }
        self.draft.negations.extend((!is_idle).then_some(written));
    }

    fn action(&mut self, result: &Preference) {
        let action = action_for(result, |part, value| match self.agent.cause(result, part) {
            Cause::Term(term) => Expression::Term(self.operand((result.instance, term), value)),
            Cause::Call(call) => self.expression(result.instance, call),
        });
        self.draft.actions.push(action);
    }

    /// An identifier that no ground has is one that the rule makes.
    fn operand(&mut self, mention: Mention, value: Val) -> Term {
        if value.id().is_some() { self.declare(mention, value) } else { self.look_up(mention, value) }
    }

    fn expression(&mut self, instance: InstanceId, expression: &Expression) -> Expression {
        match expression {
            Expression::Term(term) => {
                let value = self.value((instance, *term));
                Expression::Term(self.operand((instance, *term), value))
            }
            Expression::Call(function, arguments) => {
                Expression::Call(*function, arguments.iter().map(|it| self.expression(instance, it)).collect())
            }
        }
    }
}

/// Drops comparisons with particular identifiers. A negation `is_idle` if it needs one, as no later match will have that.
fn forget_identifiers(condition: &mut Condition, is_idle: &mut bool) {
    let is_identifier = |term: Term| matches!(term, Term::Constant(value) if value.id().is_some());
    match condition {
        Condition::LacksAll(inner) => inner.iter_mut().for_each(|it| forget_identifiers(it, is_idle)),
        Condition::Has(pattern) | Condition::Lacks(pattern) => {
            for field in &mut pattern.fields {
                field.checks.retain(|check| !matches!(check, Check::Compare(_, other) if is_identifier(*other)));
                *is_idle |= is_identifier(field.term);
            }
        }
    }
}
