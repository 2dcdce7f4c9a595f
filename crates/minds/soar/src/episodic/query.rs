//! Chooses the episode that answers a cue: the newest whose structure matches, or else the newest with the best score.

use super::cue::Cue;
use super::store::{Store, Time};
use super::structure::{Mapping, unify};
use super::surface::Surface;

/// Scores that are closer than this are a tie: sums of different weights are rounded differently.
const ROUNDING: f64 = 1e-9;

/// The steps that a query may still take.
pub(super) struct Budget(pub u64);

/// A query has used up its [`Budget`].
#[derive(Debug)]
pub(super) struct Exhausted;

impl Budget {
    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Exhausted> {
        self.0 = self.0.checked_sub(steps).ok_or(Exhausted)?;
        Ok(())
    }
}

pub(super) struct Query<'a> {
    pub cue: &'a Cue,
    /// Each leaf's clause and what it adds to the score. Without these the score is the cardinality.
    pub weights: Option<&'a [(usize, f64)]>,
    /// The episode may be `newest`, and must come after `after`.
    pub newest: Time,
    pub after: Time,
    /// Sorted.
    pub prohibited: &'a [Time],
    pub matches_graphs: bool,
}

pub(super) struct Found {
    pub time: Time,
    pub cardinality: i64,
    pub score: f64,
    pub mapping: Option<Mapping>,
}

impl Query<'_> {
    pub fn run(&self, store: &Store, budget: &mut Budget) -> Result<Option<Found>, Exhausted> {
        let perfect = self.cue.leaves().filter(|(_, _, leaf)| !leaf.is_negative).count() as i64;
        let mut surface = Surface::new(store, self.cue, self.newest, budget)?;
        let (mut best, mut time) = (None::<Found>, self.newest);
        // Nothing newer than the newest episode with a leaf of either cue is a candidate.
        let (mut has_begun, mut is_unjudged) = (false, true);
        while time > self.after {
            let next = surface.next_change().max(self.after);
            has_begun |= surface.leaves_met > 0;
            if has_begun
                && is_unjudged
                && let Some(time) = (next + 1..=time).rev().find(|time| self.prohibited.binary_search(time).is_err())
            {
                is_unjudged = false;
                let (score, cardinality) = (self.score(&surface), surface.cardinality);
                let leader = best.take().filter(|best| best.score + ROUNDING >= score);
                let leader = best.insert(leader.unwrap_or(Found { time, cardinality, score, mapping: None }));
                if cardinality == perfect && score + ROUNDING >= leader.score {
                    if !self.matches_graphs {
                        break;
                    }
                    if let Some(mapping) = unify(&surface, budget)? {
                        (leader.time, leader.mapping) = (time, Some(mapping));
                        break;
                    }
                }
            }
            time = next;
            is_unjudged |= time > self.after && surface.step_back(budget)?;
        }
        Ok(best)
    }

    fn score(&self, surface: &Surface) -> f64 {
        let Some(weights) = self.weights else { return surface.cardinality as f64 };
        let sum: f64 = weights.iter().filter(|(leaf, _)| surface.counts[*leaf] > 0).map(|(_, weight)| weight).sum();
        if sum.abs() < ROUNDING { 0.0 } else { sum }
    }

    /// The score of an episode that has every leaf of the query and none of the negative query.
    pub fn perfect_score(&self) -> f64 {
        let is_wanted = |leaf: usize| !self.cue.clauses[leaf].is_negative;
        match self.weights {
            Some(weights) => weights.iter().filter(|(leaf, _)| is_wanted(*leaf)).map(|(_, weight)| weight).sum(),
            None => self.cue.leaves().filter(|(leaf, ..)| is_wanted(*leaf)).count() as f64,
        }
    }
}
