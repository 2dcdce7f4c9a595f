//! The negated conditions in a result's history, with the symbols that their variables stood for.

use super::marks::Marks;
use crate::agent::Agent;
use crate::matcher::{InstanceId, Tested};
use crate::production::{Check, Condition, Field, Pattern, Production, Term, Variable};
use crate::value::Val;
use mindwright_core::Map;

/// The negations that are about higher states.
#[derive(Debug, Default)]
pub(super) struct Negations {
    /// Each one, with the instance that first had it and its place among that rule's conditions.
    pub found: Map<Condition, (InstanceId, usize)>,
    /// Each numbers its own variables from 0, and none has more than this many.
    pub variables: usize,
    /// The identifiers that the grounds have.
    anchors: Marks,
    values: Vec<Val>,
}

/// A copy of `condition` with each term changed.
pub(super) fn rewrite(condition: &Condition, change: &mut impl FnMut(Term) -> Term) -> Condition {
    let mut copy = |pattern: &Pattern| {
        let fields = pattern.fields.each_ref().map(|field| Field {
            term: change(field.term),
            checks: field.checks.iter().map(|check| rewrite_check(check, change)).collect(),
        });
        Pattern { fields, ..*pattern }
    };
    match condition {
        Condition::Has(pattern) => Condition::Has(copy(pattern)),
        Condition::Lacks(pattern) => Condition::Lacks(copy(pattern)),
        Condition::LacksAll(inner) => Condition::LacksAll(inner.iter().map(|it| rewrite(it, change)).collect()),
    }
}

fn rewrite_check(check: &Check, change: &mut impl FnMut(Term) -> Term) -> Check {
    match *check {
        Check::Compare(relation, term) => Check::Compare(relation, change(term)),
        _ => check.clone(),
    }
}

/// Leaves in `values` what each variable of `rule` matched, or [`Val::NONE`].
pub(super) fn bind(agent: &Agent, rule: &Production, tests: &[Tested], values: &mut Vec<Val>) {
    values.clear();
    values.resize(rule.variables.len(), Val::NONE);
    for (pattern, tested) in rule.patterns().zip(tests) {
        for (field, value) in pattern.fields.iter().zip(agent.memory.wmes[tested.wme].triple()) {
            if let Term::Variable(variable) = field.term {
                values[variable as usize] = value;
            }
        }
    }
}

/// A negation with its rule's `values` put in, and how many variables it has left.
pub(super) fn fill_in(negation: &Condition, values: &[Val]) -> (Condition, usize) {
    let mut own = smallvec::SmallVec::<[Variable; 8]>::new();
    let filled = rewrite(negation, &mut |term| match term {
        Term::Variable(variable) if values[variable as usize] == Val::NONE => {
            let place = own.iter().position(|known| *known == variable).unwrap_or(own.len());
            own.extend((place == own.len()).then_some(variable));
            Term::Variable(place as Variable)
        }
        Term::Variable(variable) => Term::Constant(values[variable as usize]),
        constant => constant,
    });
    (filled, own.len())
}

impl Negations {
    /// Keeps the negations of `instances` that hang from the `grounds`. Gives whether any does not.
    pub fn gather(&mut self, agent: &Agent, instances: &[InstanceId], grounds: &[Tested]) -> bool {
        self.found.clear();
        self.variables = 0;
        self.anchors.clear();
        for wme in grounds.iter().map(|ground| &agent.memory.wmes[ground.wme]) {
            wme.value.id().into_iter().chain([wme.id]).for_each(|id| _ = self.anchors.insert(id));
        }
        let mut any_is_local = false;
        for &instance in instances {
            let Some(rule) = agent.explanation(agent.instance_at(instance)) else { continue };
            let mut negations = rule.conditions.iter().enumerate().filter(|(_, it)| it.positive().is_none()).peekable();
            if negations.peek().is_some() {
                bind(agent, rule, &agent.tests_of(instance), &mut self.values);
            }
            for (place, negation) in negations {
                let (filled, variables) = fill_in(negation, &self.values);
                if self.is_anchored(&filled, &mut Vec::new()) {
                    self.found.entry(filled).or_insert((instance, place));
                    self.variables = self.variables.max(variables);
                } else {
                    any_is_local = true;
                }
            }
        }
        any_is_local
    }

    /// Whether all that a condition tests hangs from the grounds, or from the terms that have been `reached`.
    fn is_anchored(&self, condition: &Condition, reached: &mut Vec<Term>) -> bool {
        match condition {
            Condition::Has(pattern) | Condition::Lacks(pattern) => match pattern.fields[0].term {
                Term::Constant(owner) if owner.id().is_some_and(|id| self.anchors.contains(id)) => true,
                term => reached.contains(&term),
            },
            Condition::LacksAll(inner) => {
                let (outer, mut left) = (reached.len(), Vec::from_iter(inner));
                while let Some(place) = left.iter().position(|it| self.is_anchored(it, reached)) {
                    reached.extend(left.remove(place).positive().map(|pattern| pattern.fields[2].term));
                }
                reached.truncate(outer);
                left.is_empty()
            }
        }
    }
}
