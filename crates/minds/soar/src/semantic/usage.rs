//! The activation that concepts get from being used: by recency, by frequency, or as a base level.
//!
//! Time counts accesses, not decisions. An activation is worked out when its concept is used or refreshed, and then stands.

use super::Semantic;
use super::settings::{Mode, Policy};
use super::store::{ConceptId, Stamp};
use mindwright_core::Map;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::collections::BTreeSet;

/// How many of a concept's accesses count towards its base level.
const REMEMBERED: usize = 10;

/// What is shown for a concept that has lost its spread and has no base level.
const LOWEST: f64 = -1e9;

/// An activation as an integer with the same order.
pub(super) type Height = i64;

pub(super) fn height(activation: f64) -> Height {
    let bits = activation.to_bits() as i64;
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

/// Turns odds into a probability.
pub(super) fn chance(odds: f64) -> f64 {
    odds / (1.0 + odds)
}

/// Prohibiting a concept takes back the access that retrieved it, when its activation is next worked out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Prohibition {
    #[default]
    None,
    Pending,
    Served,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    accesses: u64,
    latest: u64,
    /// The times of its last accesses, newest first. As in the reference, it begins only with a first access that is
    /// made in the base-level mode while the concept is not prohibited.
    history: Option<SmallVec<[u64; 2]>>,
    prohibition: Prohibition,
    /// What its accesses give it, if they give anything.
    earned: Option<f64>,
    activation: f64,
    /// What it competes with, and the latest of its facts that share in that. Later facts rank below all that are active.
    rank: Option<(Height, Stamp)>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Usage {
    accesses: u64,
    records: Map<ConceptId, Record>,
    ranking: BTreeSet<(Height, Stamp, ConceptId)>,
    /// Each concept by the time of its latest access, in the base-level mode.
    by_latest: Map<u64, ConceptId>,
}

impl Usage {
    /// The time of the next access.
    pub fn now(&self) -> u64 {
        self.accesses + 1
    }

    pub fn bytes(&self) -> u64 {
        self.records.len() as u64 * 256
    }

    pub fn record(&self, concept: ConceptId) -> Option<&Record> {
        self.records.get(&concept)
    }

    pub fn activation(&self, concept: ConceptId) -> f64 {
        self.records.get(&concept).map_or(0.0, |record| record.activation)
    }

    pub fn earned(&self, concept: ConceptId) -> Option<f64> {
        self.records.get(&concept)?.earned
    }

    pub fn history(&self, concept: ConceptId) -> &[u64] {
        self.records.get(&concept).and_then(|record| record.history.as_deref()).unwrap_or_default()
    }

    /// What a concept competes with when it is found by its fact with this stamp.
    pub fn height_of(&self, concept: ConceptId, stamp: Stamp) -> Option<Height> {
        self.records.get(&concept)?.rank.filter(|(_, newest)| stamp <= *newest).map(|(height, _)| height)
    }

    /// The concepts that have an activation, highest first, each with the latest of its facts that has it.
    pub fn ranking(&self) -> impl Iterator<Item = (Height, Stamp, ConceptId)> {
        self.ranking.iter().rev().copied()
    }

    fn rank(&mut self, concept: ConceptId, rank: Option<(Height, Stamp)>) {
        if let Some((height, stamp)) = std::mem::replace(&mut self.records.entry(concept).or_default().rank, rank) {
            self.ranking.remove(&(height, stamp, concept));
        }
        self.ranking.extend(rank.map(|(height, stamp)| (height, stamp, concept)));
    }
}

impl Semantic {
    /// Takes over another agent's records, after so many `accesses`. What had spread to them does not come along.
    pub(super) fn restore_usage(&mut self, accesses: u64, records: impl Iterator<Item = (ConceptId, Record)>) {
        self.usage.accesses = self.usage.accesses.max(accesses);
        for (concept, record) in records {
            self.usage.rank(concept, None);
            if self.settings.mode == Mode::BaseLevel && record.history.is_some() {
                self.usage.by_latest.insert(record.latest, concept);
            }
            let rank = record.rank.map(|(height, _)| (height, self.store[concept].newest));
            self.usage.records.insert(concept, Record { rank: None, ..record });
            self.usage.rank(concept, rank);
            if self.spreads && self.usage.earned(concept).is_some() {
                self.fall_back(concept);
            }
        }
    }

    /// The odds of a concept that has never been accessed: it counts as having been once, at the beginning.
    pub(super) fn unused_odds(&self) -> f64 {
        libm::pow(self.usage.now() as f64 + self.settings.unused_age as f64, -self.settings.decay)
    }

    /// A concept's activation before any spreads to it.
    pub(super) fn base(&self, earned: Option<f64>) -> f64 {
        earned.unwrap_or_else(|| libm::log(chance(self.unused_odds())))
    }

    pub(super) fn prohibit(&mut self, concept: ConceptId) {
        let record = self.usage.records.entry(concept).or_default();
        if record.prohibition == Prohibition::None && self.store[concept].is_described {
            record.prohibition = Prohibition::Pending;
        }
    }

    /// Counts an access of a concept, if it still exists.
    pub(super) fn access(&mut self, concept: Option<ConceptId>) {
        let (time, has_base_level) = (self.usage.now(), self.settings.mode == Mode::BaseLevel);
        self.usage.accesses += 1;
        if has_base_level && self.settings.policy == Policy::Incremental {
            for index in 0..self.settings.refresh_ages.len() {
                let then = time.saturating_sub(self.settings.refresh_ages[index]);
                self.usage.by_latest.get(&then).copied().into_iter().for_each(|aged| self.refresh(aged));
            }
        }
        let Some(concept) = concept else { return };
        let record = self.usage.records.entry(concept).or_default();
        record.serve_prohibition();
        if has_base_level {
            if record.accesses == 0 && record.prohibition == Prohibition::None {
                record.history.get_or_insert_default();
            }
            if let Some(history) = &mut record.history {
                history.truncate(REMEMBERED - 1);
                history.insert(0, time);
            }
            self.usage.by_latest.swap_remove(&record.latest);
            self.usage.by_latest.insert(time, concept);
        }
        (record.accesses, record.latest, record.prohibition) = (record.accesses + 1, time, Prohibition::None);
        self.work_out(concept, time);
    }

    /// Works out a concept's activation anew, with no access.
    pub(super) fn refresh(&mut self, concept: ConceptId) {
        self.usage.records.entry(concept).or_default().serve_prohibition();
        self.work_out(concept, self.usage.now());
    }

    /// Activates a concept that a rule has stored.
    pub(super) fn activate_stored(&mut self, concept: ConceptId) {
        if self.settings.activates_on_add {
            self.access(Some(concept));
        } else {
            self.refresh(concept);
        }
        // As in the reference, a large concept does not compete on its activation until that is next worked out.
        if self.store[concept].facts.len() as u64 >= self.settings.large {
            self.usage.rank(concept, None);
        }
    }

    fn work_out(&mut self, concept: ConceptId, time: u64) {
        self.counts.activations += 1;
        let earned = match self.settings.mode {
            Mode::Recency => Some(time as f64),
            Mode::Frequency => self.usage.records.get(&concept).map(|it| it.accesses as f64).filter(|it| *it > 0.0),
            Mode::BaseLevel => self.base_level(self.usage.history(concept)),
        };
        let activation = self.base(earned);
        let record = self.usage.records.entry(concept).or_default();
        (record.earned, record.activation) = (earned, activation);
        self.usage.rank(concept, Some((height(activation), self.store[concept].newest)));
        self.spreading.rebase(concept, activation);
    }

    fn base_level(&self, history: &[u64]) -> Option<f64> {
        let age = |time: &u64| (self.usage.now() - time) as f64;
        let odds: f64 = history.iter().map(|time| libm::pow(age(time), -self.settings.decay)).sum();
        let recovery = chance(age(history.first()?) / 10.0);
        let inhibition = if self.settings.inhibits { libm::log(chance(recovery)) } else { 0.0 };
        (odds > 0.0).then(|| libm::log(chance(odds)) + inhibition)
    }

    /// Leaves a concept that nothing spreads to any longer with what it has earned.
    pub(super) fn fall_back(&mut self, concept: ConceptId) {
        let record = self.usage.records.entry(concept).or_default();
        record.activation = record.earned.unwrap_or(LOWEST);
        let rank = record.earned.map(|earned| (height(earned), self.store[concept].newest));
        self.usage.rank(concept, rank);
    }
}

impl Record {
    fn serve_prohibition(&mut self) {
        if self.prohibition == Prohibition::Pending {
            self.prohibition = Prohibition::Served;
            if let Some(history) = self.history.as_mut().filter(|history| !history.is_empty()) {
                history.remove(0);
                self.accesses -= 1;
            }
        }
    }
}
