//! Draws one of the operators that preferences leave indifferent, by what their numeric preferences add up to.

use crate::agent::Agent;
use crate::memory::{Level, PreferenceId};
use crate::production::Kind;
use crate::trace::Topic;
use crate::value::Val;
use mindwright_core::Random;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Policy {
    /// In proportion to the values that are above zero, or evenly if none is.
    Softmax,
    /// In proportion to exp(value / temperature).
    Boltzmann,
    /// One of the best, but with a chance of epsilon any.
    EpsilonGreedy,
    First,
    Last,
}

/// A parameter of exploration, which may shrink with each decision.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Parameter {
    pub value: f64,
    /// Whether it shrinks by `step`, and not by `factor`.
    pub is_linear: bool,
    pub factor: f64,
    pub step: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Exploration {
    pub policy: Policy,
    pub epsilon: Parameter,
    pub temperature: Parameter,
    pub reduces: bool,
    /// Whether an operator is worth the mean of its numeric preferences, and not their sum.
    pub averages: bool,
}

impl Default for Exploration {
    fn default() -> Exploration {
        let [epsilon, temperature] =
            [0.1, 25.0].map(|value| Parameter { value, is_linear: false, factor: 1.0, step: 0.0 });
        Exploration { policy: Policy::Softmax, epsilon, temperature, reduces: false, averages: false }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Worth {
    pub value: f64,
    /// Whether any of it comes from a rule that learns.
    pub is_learnt: bool,
    /// How many preferences it comes from.
    terms: u32,
    pub chance: f64,
}

/// The working of one choice. It is kept only so that its memory serves again.
#[derive(Clone, Debug, Default)]
pub(super) struct Ballot {
    /// In the order of the candidates.
    pub worths: Vec<Worth>,
    /// Each operator's place among those, sorted by operator.
    places: Vec<(Val, usize)>,
}

impl Ballot {
    /// The first of the candidates that are worth most, and how many they are.
    pub fn best(&self) -> (Worth, usize) {
        let first = self.worths.first().copied().unwrap_or_default();
        let best = self.worths.iter().fold(first, |best, it| if it.value > best.value { *it } else { best });
        (best, self.worths.iter().filter(|it| it.value == best.value).count())
    }

    fn set_chances(&mut self, exploration: &Exploration) {
        let ((best, ties), count) = (self.best(), self.worths.len());
        let (epsilon, temperature) = (exploration.epsilon.value, exploration.temperature.value);
        let mut total = 0.0;
        for (place, worth) in self.worths.iter_mut().enumerate() {
            let is_best = worth.value == best.value;
            worth.chance = match exploration.policy {
                Policy::Softmax => worth.value.max(0.0),
                Policy::Boltzmann if is_best => 1.0,
                Policy::Boltzmann => libm::exp((worth.value - best.value) / temperature),
                Policy::EpsilonGreedy if is_best => epsilon / count as f64 + (1.0 - epsilon) / ties as f64,
                Policy::EpsilonGreedy => epsilon / count as f64,
                Policy::First => f64::from(place == 0),
                Policy::Last => f64::from(place + 1 == count),
            };
            total += worth.chance;
        }
        let is_even = !(total > 0.0 && total.is_finite());
        for worth in &mut self.worths {
            worth.chance = if is_even { 1.0 / count as f64 } else { worth.chance / total };
        }
    }

    /// The place of the candidate that is drawn.
    fn draw(&self, random: &mut Random) -> usize {
        let (mut left, mut drawn) = (random.unit(), 0);
        for (place, worth) in self.worths.iter().enumerate().filter(|(_, worth)| worth.chance > 0.0) {
            (left, drawn) = (left - worth.chance, place);
            if left <= 0.0 {
                break;
            }
        }
        drawn
    }
}

impl Agent {
    /// Picks one of the candidates, of which there is at least one, and learns from what they are worth.
    #[inline]
    pub fn choose(&mut self, level: Level, candidates: &[PreferenceId]) -> PreferenceId {
        match candidates {
            [only] if !self.reinforcement.is_on => *only,
            _ => self.weigh_and_choose(level, candidates),
        }
    }

    fn weigh_and_choose(&mut self, level: Level, candidates: &[PreferenceId]) -> PreferenceId {
        let mut ballot = std::mem::take(&mut self.reinforcement.ballot);
        self.fill_ballot(level, candidates, &mut ballot);
        let is_open = candidates.len() > 1;
        if is_open && self.trace.shows(Topic::Indifference) {
            self.trace_ballot(candidates, &ballot);
        }
        let place = if is_open { ballot.draw(&mut self.reinforcement.random) } else { 0 };
        if self.reinforcement.is_on {
            self.learn_from_choice(level, &ballot, ballot.worths[place]);
        }
        self.reinforcement.ballot = ballot;
        candidates[place]
    }

    fn fill_ballot(&self, level: Level, candidates: &[PreferenceId], ballot: &mut Ballot) {
        let (all, exploration) = (&self.memory.preferences, &self.reinforcement.exploration);
        let Ballot { worths, places } = ballot;
        worths.clear();
        worths.resize(candidates.len(), Worth::default());
        places.clear();
        for preference in self.state(level).preferences.iter().map(|it| &all[*it]) {
            // Indifference to another operator adds nothing, but counts in a mean.
            let counts =
                preference.kind == Kind::Numeric || preference.kind == Kind::IndifferentTo && exploration.averages;
            if !(counts && preference.in_force) {
                continue;
            }
            if places.is_empty() {
                places.extend(candidates.iter().enumerate().map(|(place, it)| (all[*it].value, place)));
                places.sort_unstable();
            }
            if let Ok(found) = places.binary_search_by_key(&preference.value, |(operator, _)| *operator) {
                let (worth, learnt) = (&mut worths[places[found].1], self.learner_of(preference));
                let number = learnt.map_or(preference.referent, |(_, estimate)| estimate.number);
                worth.value += self.symbols.as_number(number).unwrap_or(0.0);
                (worth.terms, worth.is_learnt) = (worth.terms + 1, worth.is_learnt || learnt.is_some());
            }
        }
        if exploration.averages {
            worths.iter_mut().for_each(|worth| worth.value /= f64::from(worth.terms.max(1)));
        }
        ballot.set_chances(exploration);
    }

    #[cold]
    fn trace_ballot(&mut self, candidates: &[PreferenceId], ballot: &Ballot) {
        for (candidate, worth) in candidates.iter().zip(&ballot.worths) {
            let chance = match self.reinforcement.exploration.policy {
                Policy::Boltzmann => format!(", (Prob) = {:.6}", worth.chance),
                Policy::EpsilonGreedy => String::new(),
                _ => return,
            };
            let name = self.show(self.memory.preferences[*candidate].value);
            self.trace_line(&format!(" Candidate {name}:  Value (Sum) = {:.6}{chance}", worth.value));
        }
    }

    fn ballot(&self, level: Level, candidates: &[PreferenceId]) -> Ballot {
        let mut ballot = Ballot::default();
        self.fill_ballot(level, candidates, &mut ballot);
        ballot
    }

    /// What each candidate is worth, and its chance of being drawn.
    pub fn chances(&self, level: Level, candidates: &[PreferenceId]) -> Vec<(f64, f64)> {
        self.ballot(level, candidates).worths.iter().map(|worth| (worth.value, worth.chance)).collect()
    }

    /// What [`Agent::choose`] would pick now.
    pub(super) fn foresee(&self, level: Level, candidates: &[PreferenceId]) -> PreferenceId {
        candidates[self.ballot(level, candidates).draw(&mut self.reinforcement.random.clone())]
    }

    /// The proposal that `decide select` has asked for. The request ends once it is met.
    #[inline]
    pub fn forced_choice(&mut self, level: Level) -> Option<PreferenceId> {
        let found = self.proposal_of(self.reinforcement.forced.as_ref()?, level)?;
        self.reinforcement.forced = None;
        Some(found)
    }

    #[cold]
    pub(super) fn proposal_of(&self, name: &str, level: Level) -> Option<PreferenceId> {
        self.state(level).preferences.iter().copied().find(|handle| {
            let it = &self.memory.preferences[*handle];
            it.in_force && it.kind == Kind::Acceptable && it.value.id().is_some_and(|id| self.memory.name(id) == name)
        })
    }

    #[inline]
    pub fn reduce_exploration(&mut self) {
        let Exploration { reduces: true, epsilon, temperature, .. } = &mut self.reinforcement.exploration else {
            return;
        };
        for it in [epsilon, temperature] {
            it.value = if it.is_linear { (it.value - it.step).max(0.0) } else { it.value * it.factor };
        }
    }
}
