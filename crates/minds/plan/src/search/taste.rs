//! Which work a run does first. A taste changes which plan is found and how soon, never whether one is.

use super::facts::Facts;
use crate::compile::Program;
use crate::logic::{Fuel, Truth};
use mindwright_core::{Map, Random};
use serde::{Deserialize, Serialize};

/// Weights of the terms of a rank. With all of them zero, the search is depth-first in the written order.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Taste {
    /// Of the actions so far.
    pub steps: u16,
    /// Of the least cost of the tasks that are left.
    pub later: u16,
    /// Of the parts of the goal that are false.
    pub goals: u16,
    /// Of how often the state's rarest fact has been met before.
    pub staleness: u16,
    /// If not zero, the seed from which methods and objects are tried in a random order.
    pub seed: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Tastes {
    taste: Taste,
    /// By state, its own terms of a rank.
    of_states: Vec<u64>,
    /// By number of false goals and then by bit, in how many states a fact has been true.
    counts: Map<u32, Vec<u32>>,
}

impl Tastes {
    pub fn new(taste: Taste) -> Tastes {
        Tastes { taste, of_states: Vec::new(), counts: Map::default() }
    }

    pub fn salt(&self, item: u32) -> u64 {
        if self.taste.seed == 0 { 0 } else { Random::derive(self.taste.seed, item.into()) }
    }

    pub fn rank(
        &mut self,
        program: &Program,
        facts: &Facts,
        state: u32,
        steps: u32,
        later: (u32, u32),
        fuel: &mut Fuel,
    ) -> u64 {
        let (taste, goal) = (self.taste, &program.model.goal);
        let weigh = |weight: u16, term: u32| u64::from(weight) * u64::from(term);
        let of_item = weigh(taste.steps, steps) + weigh(taste.later, later.0);
        if taste.goals == 0 && taste.staleness == 0 {
            return of_item;
        }
        while self.of_states.len() <= state as usize {
            let (view, mut values) = (facts.view(self.of_states.len() as u32), goal.values(&[]));
            let unmet = goal.conditions.iter().filter(|it| !view.holds(it, goal, &mut values, fuel)).count() as u32;
            let mut rarest = u32::MAX;
            if taste.staleness > 0 {
                let counts = self.counts.entry(unmet).or_default();
                counts.resize(counts.len().max(64 * view.words.len()), 0);
                for (word, counts) in view.words.iter().zip(counts.chunks_mut(64)) {
                    fuel.spend(1 + word.count_ones() as usize / 8);
                    let mut rest = *word;
                    while rest != 0 {
                        let count = &mut counts[rest.trailing_zeros() as usize];
                        (rarest, *count, rest) = (rarest.min(*count), count.saturating_add(1), rest & (rest - 1));
                    }
                }
            }
            self.of_states.push(weigh(taste.goals, unmet) + weigh(taste.staleness, rarest.saturating_add(1).ilog2()));
        }
        of_item + self.of_states[state as usize]
    }
}
