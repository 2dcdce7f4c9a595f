//! Mends the doubtful conditions that Soar accepts, so that every rule can be matched from a state.

use crate::matcher::Flaw;
use crate::production::{Check, Condition, Pattern, Production, Term, Variable};
use mindwright_core::Set;

/// What was changed in a way that its author should hear of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Repair {
    /// The rule tested no state, so this identifier is now tested to be one.
    MadeState(Variable),
    /// Nothing leads to this identifier, so it stands for any object.
    Loose(Variable),
    /// A comparison with this variable, which nothing binds, is left out.
    Dropped(Variable),
}

/// Mending a longer list of conditions would be slow, and the planner refuses it anyway.
const LONGEST: usize = 2000;

pub(super) fn mend(rule: &mut Production) -> Result<Set<Repair>, Flaw> {
    let declared = keep_roots_as_states(rule)?;
    let mut mender = Mender { declared, repairs: Set::default() };
    mender.group(&mut rule.conditions, &mut Set::default())?;
    Ok(mender.repairs)
}

fn positives(conditions: &mut [Condition]) -> impl Iterator<Item = &mut Pattern> {
    conditions.iter_mut().filter_map(|it| if let Condition::Has(pattern) = it { Some(pattern) } else { None })
}

/// `state` counts only before an identifier that is no condition's value. Gives all that it stood before.
fn keep_roots_as_states(rule: &mut Production) -> Result<Set<Term>, Flaw> {
    let values: Set<Term> = rule.patterns().map(|pattern| pattern.fields[2].term).collect();
    let declared: Set<Term> = rule.patterns().filter(|it| it.is_state).map(|it| it.fields[0].term).collect();
    let has_root = rule.patterns().any(|pattern| !values.contains(&pattern.fields[0].term));
    let stand_in = if has_root { None } else { Some(*declared.first().ok_or(Flaw::NoState)?) };
    for pattern in positives(&mut rule.conditions) {
        let id = pattern.fields[0].term;
        pattern.is_state &= !values.contains(&id) || stand_in == Some(id);
    }
    Ok(declared)
}

/// The variable that a check compares with, if it is not among `bound`.
fn unbound(check: &Check, bound: &Set<Term>) -> Option<Variable> {
    match check {
        Check::Compare(_, term @ Term::Variable(variable)) if !bound.contains(term) => Some(*variable),
        _ => None,
    }
}

struct Mender {
    /// The identifiers that the rule calls states.
    declared: Set<Term>,
    repairs: Set<Repair>,
}

impl Mender {
    /// Mends the conditions of a rule or of one negation. `bound` holds what the conditions around them bind.
    fn group(&mut self, conditions: &mut [Condition], bound: &mut Set<Term>) -> Result<(), Flaw> {
        if conditions.len() > LONGEST {
            return Err(Flaw::TooLong);
        }
        let outer = bound.len();
        self.connect(positives(conditions).collect(), bound);
        for condition in conditions {
            match condition {
                Condition::Has(pattern) => pattern.fields.iter_mut().for_each(|field| {
                    self.repairs.extend(field.checks.iter().filter_map(|it| unbound(it, bound)).map(Repair::Dropped));
                    field.checks.retain(|check| unbound(check, bound).is_none());
                }),
                Condition::Lacks(pattern) => {
                    let mut checks = pattern.fields.iter().flat_map(|field| &field.checks);
                    if let Some(variable) = checks.find_map(|check| unbound(check, bound)) {
                        return Err(Flaw::Unbound(variable));
                    }
                    if !pattern.is_state && !bound.contains(&pattern.fields[0].term) {
                        self.make_root(pattern, true);
                    }
                }
                Condition::LacksAll(inner) => self.group(inner, bound)?,
            }
        }
        bound.truncate(outer);
        Ok(())
    }

    /// Adds what the patterns bind to `bound`, and makes a root of each identifier that none of them leads to.
    fn connect(&mut self, mut waiting: Vec<&mut Pattern>, bound: &mut Set<Term>) {
        while !waiting.is_empty() {
            let before = waiting.len();
            waiting.retain(|pattern| {
                let is_reached = pattern.is_state || bound.contains(&pattern.fields[0].term);
                if is_reached {
                    bound.extend(pattern.fields.iter().map(|field| field.term));
                }
                !is_reached
            });
            if waiting.len() == before {
                let values: Set<Term> = waiting.iter().flat_map(|it| [it.fields[1].term, it.fields[2].term]).collect();
                let rank = |id: Term| (values.contains(&id), !self.declared.contains(&id));
                if let Some(root) = waiting.iter_mut().min_by_key(|pattern| rank(pattern.fields[0].term)) {
                    self.make_root(root, !bound.is_empty());
                    bound.insert(root.fields[0].term);
                }
            }
        }
    }

    /// It may be any object if the rule already has a state to start from, and is otherwise that state.
    fn make_root(&mut self, pattern: &mut Pattern, has_state: bool) {
        pattern.is_state |= !has_state;
        if let id @ Term::Variable(variable) = pattern.fields[0].term
            && !self.declared.contains(&id)
        {
            self.repairs.insert(if has_state { Repair::Loose(variable) } else { Repair::MadeState(variable) });
        }
    }
}
