//! Tries a rule's conditions against working memory in the order that they were written, to find how far they get.
//!
//! The matcher's order is its own, so its partial matches cannot tell this. A condition is put off only while it needs
//! a variable that a later one binds.

use crate::agent::Agent;
use crate::matcher::{holds, is_memory};
use crate::memory::{Role, WmeId};
use crate::production::{Check, Condition, Pattern, Production, Term};
use crate::value::{Id, Val};
use mindwright_core::Set;

/// How many elements one trial looks at, and how many of the partial matches that got furthest it keeps.
const BUDGET: u32 = 200_000;
const MOST_ENDS: usize = 16;

pub(super) struct Step<'a> {
    pub condition: &'a Condition,
    /// The checks that can be made once it has matched, each with what it checks.
    checks: Vec<(Term, &'a Check)>,
    /// What a negation denies.
    inner: Vec<Step<'a>>,
}

/// A match of the first steps.
#[derive(Clone, Debug, Default)]
pub(super) struct Partial {
    /// By variable, and [`Val::NONE`] for one that is not bound.
    values: Vec<Val>,
    /// By step, and none for a negation.
    pub elements: Vec<WmeId>,
}

impl Partial {
    pub fn value(&self, term: Term) -> Option<Val> {
        match term {
            Term::Constant(value) => Some(value),
            Term::Variable(variable) => Some(self.values[variable as usize]).filter(|value| *value != Val::NONE),
        }
    }
}

pub(super) struct Trial<'a> {
    pub steps: Vec<Step<'a>>,
    /// Partial matches of the greatest length. There is at least one.
    pub ends: Vec<Partial>,
    /// Whether it gave up, so that there may be longer ones.
    pub is_cut_short: bool,
}

impl<'a> Trial<'a> {
    pub fn run(agent: &Agent, rule: &'a Production) -> Trial<'a> {
        let steps = order(&rule.conditions, &Set::default());
        let partial = Partial { values: vec![Val::NONE; rule.variables.len()], elements: Vec::new() };
        let mut search = Search { agent, partial, budget: BUDGET, ends: Vec::new() };
        let is_cut_short = !search.extend(&steps, true) && search.budget == 0;
        Trial { steps, ends: search.ends, is_cut_short }
    }

    /// How many steps hold.
    pub fn reach(&self) -> usize {
        self.ends[0].elements.len()
    }

    /// The elements that make the negation after `end` fail.
    pub fn blockers(&self, agent: &Agent, end: &Partial) -> Vec<WmeId> {
        let partial = Partial { values: end.values.clone(), elements: Vec::new() };
        let mut search = Search { agent, partial, budget: BUDGET, ends: Vec::new() };
        search.extend(&self.steps[self.reach()].inner, true);
        search.ends.iter().take(1).flat_map(|it| &it.elements).filter_map(|wme| wme.some()).collect()
    }
}

pub(super) fn referent(check: &Check) -> Option<Term> {
    if let Check::Compare(_, term @ Term::Variable(_)) = check { Some(*term) } else { None }
}

fn terms(pattern: &Pattern) -> [Term; 3] {
    pattern.fields.each_ref().map(|field| field.term)
}

fn referents(pattern: &Pattern) -> impl Iterator<Item = Term> {
    pattern.fields.iter().flat_map(|field| &field.checks).filter_map(referent)
}

fn checks(pattern: &Pattern) -> impl Iterator<Item = (Term, &Check)> {
    pattern.fields.iter().flat_map(|field| field.checks.iter().map(|check| (field.term, check)))
}

/// `outer` holds what the conditions around these bind.
fn order<'a>(conditions: &'a [Condition], outer: &Set<Term>) -> Vec<Step<'a>> {
    let binds = conditions.iter().filter_map(Condition::positive).flat_map(terms);
    let mut unbound: Set<Term> = binds.filter(|it| matches!(it, Term::Variable(_)) && !outer.contains(it)).collect();
    let known: Set<Term> = outer.union(&unbound).copied().collect();
    let (mut waiting, mut later, mut steps) = (Vec::from_iter(conditions), Vec::new(), Vec::new());
    while !waiting.is_empty() {
        let is_reached = |it: &Pattern| it.is_state || !unbound.contains(&it.fields[0].term);
        let is_ready = |condition: &Condition| match condition {
            Condition::Has(it) => {
                is_reached(it) && referents(it).all(|other| !unbound.contains(&other) || terms(it).contains(&other))
            }
            _ => {
                let mut waits = false;
                let needs = |it: &Pattern| terms(it).into_iter().chain(referents(it)).any(|it| unbound.contains(&it));
                condition.each_pattern(&mut |it| waits |= needs(it));
                !waits
            }
        };
        let first = |test: &dyn Fn(&Condition) -> bool| waiting.iter().position(|it| test(it));
        let place = (first(&is_ready).or_else(|| first(&|it| it.positive().is_some_and(is_reached))))
            .or_else(|| first(&|it| it.positive().is_some()));
        let condition = waiting.remove(place.unwrap_or(0));
        let inner = match condition {
            Condition::Has(pattern) => {
                terms(pattern).iter().for_each(|term| _ = unbound.swap_remove(term));
                later.extend(checks(pattern));
                Vec::new()
            }
            Condition::Lacks(it) => vec![Step { condition, checks: checks(it).collect(), inner: Vec::new() }],
            Condition::LacksAll(inner) => order(inner, &known),
        };
        let due = later.extract_if(.., |(_, check)| referent(check).is_none_or(|term| !unbound.contains(&term)));
        steps.push(Step { condition, checks: due.collect(), inner });
    }
    steps
}

struct Search<'a> {
    agent: &'a Agent,
    partial: Partial,
    budget: u32,
    ends: Vec<Partial>,
}

impl Search<'_> {
    /// Whether the partial match goes on through all these steps. It is left as it was.
    fn extend(&mut self, steps: &[Step<'_>], keeps_ends: bool) -> bool {
        if keeps_ends {
            self.keep_end();
        }
        let Some((step, rest)) = steps.split_first() else { return true };
        let pattern = match step.condition {
            Condition::Has(pattern) | Condition::Lacks(pattern) if step.inner.is_empty() => pattern,
            _ => {
                return !self.extend(&step.inner, false) && self.budget > 0 && self.take(WmeId::NONE, rest, keeps_ends);
            }
        };
        let unbound = terms(pattern).map(|term| match term {
            Term::Variable(variable) if self.partial.value(term).is_none() => Some(variable as usize),
            _ => None,
        });
        for wme in self.offered(pattern) {
            let Some(left) = self.budget.checked_sub(1) else { break };
            self.budget = left;
            let fits = self.bind(pattern, wme) && step.checks.iter().all(|(term, check)| self.passes(*term, check));
            let is_whole = fits && self.take(wme, rest, keeps_ends);
            unbound.iter().flatten().for_each(|variable| self.partial.values[*variable] = Val::NONE);
            if is_whole {
                return true;
            }
        }
        false
    }

    fn take(&mut self, wme: WmeId, rest: &[Step<'_>], keeps_ends: bool) -> bool {
        self.partial.elements.push(wme);
        let is_whole = self.extend(rest, keeps_ends);
        self.partial.elements.pop();
        is_whole
    }

    fn keep_end(&mut self) {
        let length = self.partial.elements.len();
        self.ends.retain(|end| end.elements.len() >= length);
        if self.ends.len() < MOST_ENDS && self.ends.first().is_none_or(|end| end.elements.len() == length) {
            self.ends.push(self.partial.clone());
        }
    }

    /// The elements that may fit a pattern. Those of the lowest state come first.
    fn offered(&self, pattern: &Pattern) -> Vec<WmeId> {
        let memory = &self.agent.memory;
        let [id, attribute, _] = terms(pattern).map(|term| self.partial.value(term));
        let under = if pattern.acceptable { Some(Val::PROPOSALS) } else { attribute };
        let of = |id: Id| match under {
            Some(attribute) => Vec::from_iter(memory.elements_under(id, attribute)),
            None => memory.elements(id).collect(),
        };
        match id {
            Some(value) => value.id().map(of).unwrap_or_default(),
            None if pattern.is_state => self.agent.states.iter().rev().flat_map(|state| of(state.id)).collect(),
            None => memory.all().collect(),
        }
    }

    fn bind(&mut self, pattern: &Pattern, wme: WmeId) -> bool {
        let memory = &self.agent.memory;
        let wme = &memory.wmes[wme];
        wme.acceptable == pattern.acceptable
            && (!pattern.is_state || memory.objects[wme.id].role == Role::State)
            && terms(pattern).into_iter().zip(wme.triple()).all(|(term, value)| {
                if let (Term::Variable(variable), None) = (term, self.partial.value(term)) {
                    self.partial.values[variable as usize] = value;
                }
                self.partial.value(term) == Some(value)
            })
    }

    fn passes(&self, subject: Term, check: &Check) -> bool {
        let (Agent { memory, symbols, .. }, value) = (self.agent, |term| self.partial.value(term));
        value(subject).is_some_and(|subject| match check {
            Check::Compare(relation, other) => {
                value(*other).is_some_and(|other| holds(memory, symbols, subject, *relation, other))
            }
            Check::OneOf(values) => values.contains(&subject),
            Check::IsMemory(wanted) => is_memory(subject, memory) == *wanted,
        })
    }
}

#[cfg(test)]
impl Agent {
    /// Whether a trial finds a whole match, for tests to compare with the matcher.
    pub fn matches_on_trial(&self, rule: &Production) -> bool {
        let trial = Trial::run(self, rule);
        trial.reach() == trial.steps.len()
    }
}
