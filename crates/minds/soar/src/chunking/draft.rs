//! Writes the rule that a result's history stands for: one variable for each identity, and constants for the rest.

use super::backtrace::Trail;
use super::classes::{Classes, Frame, Mention};
use super::identities::{Cause, Test};
use super::justifications::action_for;
use super::negations::rewrite;
use crate::agent::Agent;
use crate::matcher::Tested;
use crate::memory::Preference;
use crate::production::{Action, Check, Condition, Expression, Field, Pattern, Production, Relation, Term, Variable};
use crate::value::Val;
use mindwright_core::Map;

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
    pub fn new(agent: &Agent, trail: &mut Trail, general: bool) -> Draft {
        let mut identities = std::mem::take(&mut trail.identities);
        let checked = identities.find(agent, trail);
        let mut writer = Writer { agent, classes: &mut identities.classes, draft: Draft::default() };
        writer.grounds(&identities.grounds, trail.grounds.len());
        checked.into_iter().for_each(|(frame, pattern)| writer.checks(frame, pattern));
        let matched = writer.draft.values.len();
        for &(instance, place) in trail.negations.found.values() {
            let frame = writer.classes.frame(agent, instance);
            if let Some(rule) = agent.explanation(agent.instance_at(instance)) {
                writer.negation(frame, &rule.conditions[place], general.then_some(matched));
            }
        }
        trail.results.iter().for_each(|result| writer.action(&agent.memory.preferences[*result]));
        let draft = writer.draft;
        trail.identities = identities;
        draft
    }

    pub fn new_variable(&mut self, value: Val) -> Variable {
        self.values.push(value);
        self.values.len() as Variable - 1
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
    classes: &'a mut Classes,
    draft: Draft,
}

impl Writer<'_> {
    /// The variable of a mention, which is made if it is new; or else its constant.
    #[inline]
    fn declare(&mut self, mention: Mention, value: Val) -> Term {
        match self.classes.variable(mention, value) {
            Some(variable) => Term::Variable(*variable.get_or_insert_with(|| self.draft.new_variable(value))),
            None => Term::Constant(value),
        }
    }

    /// The variable that a term has been given; or else its symbol.
    fn look_up(&mut self, frame: Frame, term: Term, value: Val) -> Term {
        let mention = self.classes.mention(frame, term);
        self.classes.variable(mention, value).and_then(|it| *it).map_or(Term::Constant(value), Term::Variable)
    }

    /// As [`Writer::look_up`], for a term that a condition bound.
    fn look_up_bound(&mut self, frame: Frame, term: Term) -> Term {
        self.look_up(frame, term, self.classes.value(frame, term))
    }

    /// Writes the conditions for `tests`, which are of so many `elements`.
    fn grounds(&mut self, tests: &[Test], elements: usize) {
        self.draft.grounds.reserve(elements);
        self.draft.values.reserve(elements + 4);
        let mut written: Vec<[Term; 3]> = Vec::with_capacity(tests.len());
        for &Test { tested, mentions: [id, attribute, value], earlier } in tests {
            let wme = &self.agent.memory.wmes[tested.wme];
            let terms = [
                self.declare(id, wme.id.into()),
                self.declare(attribute, wme.attribute),
                self.declare(value, wme.value),
            ];
            written.push(terms);
            if earlier.is_some_and(|earlier| written[earlier as usize] == terms) {
                continue;
            }
            let ground = Ground { tested, acceptable: wme.acceptable, is_state: false };
            // An operator that is selected is also proposed.
            let known = self.draft.grounds.entry(terms).or_insert(ground);
            if known.acceptable && !ground.acceptable {
                *known = ground;
            }
        }
    }

    /// Keeps each check of a condition that bears on a variable of the grounds.
    fn checks(&mut self, frame: Frame, pattern: &Pattern) {
        for (field, check) in pattern.fields.iter().flat_map(|field| field.checks.iter().map(move |it| (field, it))) {
            let subject = self.look_up_bound(frame, field.term);
            let &Check::Compare(relation, other) = check else {
                if let Term::Variable(subject) = subject {
                    self.draft.check(subject, check.clone());
                }
                continue;
            };
            match (subject, self.look_up_bound(frame, other)) {
                (Term::Constant(it), _) | (_, Term::Constant(it)) if it.id().is_some() => {}
                (Term::Variable(subject), other) => self.draft.check(subject, Check::Compare(relation, other)),
                (_, Term::Variable(other)) => self.draft.check(other, Check::Compare(converse(relation), subject)),
                _ => {}
            }
        }
    }

    /// Writes a negation. For a chunk, `matched` is how many of the first variables the grounds have.
    fn negation(&mut self, frame: Frame, condition: &Condition, matched: Option<usize>) {
        let (mut own, mut is_idle) = (Map::default(), false);
        let is_open =
            |term| matches!(condition, Condition::Lacks(it) if it.fields[1..].iter().any(|it| it.term == term));
        let mut written = rewrite(condition, &mut |term| {
            let (mention, value) = (self.classes.mention(frame, term), self.classes.value(frame, term));
            let mut own =
                |draft: &mut Draft| Term::Variable(*own.entry(term).or_insert_with(|| draft.new_variable(Val::NONE)));
            match (self.classes.variable(mention, value).copied(), matched) {
                _ if value == Val::NONE => own(&mut self.draft),
                (Some(Some(variable)), _) => Term::Variable(variable),
                // No ground gives its value, so the chunk must allow for any.
                (Some(None), Some(_)) if is_open(term) => own(&mut self.draft),
                (Some(None), Some(matched)) if value.id().is_some() => {
                    let same = self.draft.values[..matched].iter().position(|known| *known == value);
                    same.map_or(Term::Constant(value), |variable| Term::Variable(variable as Variable))
                }
                _ => Term::Constant(value),
            }
        });
        if matched.is_some() {
            forget_identifiers(&mut written, &mut is_idle);
        }
        self.draft.negations.extend((!is_idle).then_some(written));
    }

    fn action(&mut self, result: &Preference) {
        let (frame, cause) = (self.classes.frame(self.agent, result.instance), self.agent.causes(result));
        let action = action_for(result, |part, value| match cause(part) {
            Cause::Term(term) => self.operand(frame, term, value),
            Cause::Call(call) => self.expression(frame, call),
        });
        self.draft.actions.push(action);
    }

    /// An identifier that no ground has is one that the rule makes.
    fn operand(&mut self, frame: Frame, term: Term, value: Val) -> Expression {
        let mention = self.classes.mention(frame, term);
        Expression::Term(if value.id().is_some() {
            self.declare(mention, value)
        } else {
            self.look_up(frame, term, value)
        })
    }

    fn expression(&mut self, frame: Frame, expression: &Expression) -> Expression {
        match expression {
            Expression::Term(term) => self.operand(frame, *term, self.classes.value(frame, *term)),
            Expression::Call(function, arguments) => {
                Expression::Call(*function, arguments.iter().map(|it| self.expression(frame, it)).collect())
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
