//! Runs a stage's query, one answer at a time. It can pause between any two facts that it looks at.

use super::facts::View;
use crate::compile::{Check, Stage};
use crate::logic::{Fuel, Truth};
use crate::model::{Model, Test, Tuple, ground};
use mindwright_core::Random;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// A check that has more candidates to try.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Choice {
    check: u32,
    list: u32,
    tried: u32,
    count: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Join {
    pub values: Tuple,
    choices: SmallVec<[Choice; 2]>,
    /// The check to make next. Nothing if the last choice is to be changed first.
    next: Option<u32>,
    /// The furthest check that has been come to.
    pub furthest: u32,
}

#[derive(PartialEq)]
pub enum Found {
    One,
    NoMore,
    Paused,
}

impl Join {
    pub fn new(values: Tuple) -> Join {
        Join { values, choices: SmallVec::new(), next: Some(0), furthest: 0 }
    }

    pub fn has_more(&self) -> bool {
        !self.choices.is_empty()
    }

    /// Finds the next values that pass the checks. It pauses when the fuel falls to `floor`.
    /// A `salt` other than zero starts each list of candidates at a random place.
    pub fn next(&mut self, query: &Query, salt: u64, fuel: &mut Fuel, floor: u64) -> Found {
        while fuel.0 > floor {
            fuel.spend(1);
            self.next = match self.next {
                Some(at) => {
                    self.furthest = self.furthest.max(at);
                    let Some(check) = query.checks.get(at as usize) else {
                        self.next = None;
                        return Found::One;
                    };
                    self.begin(query, check, at, fuel).then_some(at + 1)
                }
                None if self.choices.is_empty() => return Found::NoMore,
                None => self.choose(query, salt),
            };
        }
        Found::Paused
    }

    /// Whether the check is passed. One that has candidates leaves a choice instead.
    fn begin(&mut self, Query { model, stage, view, .. }: &Query, check: &Check, at: u32, fuel: &mut Fuel) -> bool {
        let values = &mut self.values;
        let (list, count) = match check {
            Check::Literal(literal) => {
                let term = |at: usize| literal.terms[at].value(values);
                let is_true = match literal.test {
                    Test::Fact(predicate) => view.is_true(&ground(predicate, &literal.terms, values)),
                    Test::Equal => term(0) == term(1),
                    Test::Type(kind) => view.is_member(term(0), kind),
                };
                return is_true == literal.is_true;
            }
            Check::Copy(variable, term, _) => {
                values[*variable as usize] = term.value(values);
                return true;
            }
            Check::Inhabited(_, kind) => return !view.members(*kind).is_empty(),
            Check::OfMethod(at) => {
                let scope = &model.methods[stage.method].scope;
                return view.holds(&scope.conditions[*at as usize], scope, &mut scope.values(values), fuel);
            }
            Check::OfAction(at) => {
                let action = model.methods[stage.method].subtasks[stage.position as usize].ground(values);
                let scope = &model.tasks[action[0]].scope;
                return view.holds(&scope.conditions[*at as usize], scope, &mut scope.values(&action[1..]), fuel);
            }
            Check::Each(_, kind) => (*kind, view.members(*kind).len()),
            Check::Match(it) => {
                let list = view.facts.find_list(&ground(it.index, &it.key, values));
                list.map_or((0, 0), |list| (list, view.facts.list(list).len()))
            }
        };
        self.choices.extend((count > 0).then_some(Choice { check: at, list, tried: 0, count: count as u32 }));
        false
    }

    /// Tries the last choice's next candidate, and gives the check that follows if it fits.
    fn choose(&mut self, Query { checks, view, .. }: &Query, salt: u64) -> Option<u32> {
        let last = self.choices.last_mut()?;
        let Choice { check, list, tried, count } = *last;
        last.tried += 1;
        let is_last = last.tried == count;
        let start = if salt == 0 { 0 } else { Random::derive(salt, check.into()) % u64::from(count) };
        let at = ((start + u64::from(tried)) % u64::from(count)) as usize;
        let (mut fits, mut is_enough) = (false, false);
        match &checks[check as usize] {
            Check::Each(variable, _) => (self.values[*variable as usize], fits) = (view.members(list)[at], true),
            Check::Match(it) => {
                if let Some(fact) = view.fact(view.facts.list(list)[at]) {
                    it.binds.iter().for_each(|(at, variable)| self.values[*variable as usize] = fact[*at as usize]);
                    fits = it.repeats.iter().all(|(at, it)| self.values[*it as usize] == fact[*at as usize]);
                    is_enough = it.binds.is_empty();
                }
            }
            _ => {}
        }
        if is_last || is_enough {
            self.choices.pop();
        }
        fits.then_some(check + 1)
    }
}

pub struct Query<'a> {
    pub model: &'a Model,
    pub stage: &'a Stage,
    /// The stage's checks, or the first few of them.
    pub checks: &'a [Check],
    pub view: View<'a>,
}
