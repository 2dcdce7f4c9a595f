//! Finds the most active concepts that fit a cue.
//!
//! Only the holders of the cue's rarest feature are candidates, so the cost never follows the size of the store.

use super::Semantic;
use super::settings::{Mode, Policy};
use super::store::{ConceptId, Feature, Stamp, Term};
use super::usage::{Height, height};
use crate::agent::Agent;
use crate::value::{Symbols, Val};
use mindwright_core::Set;
use smallvec::SmallVec;
use std::cmp::{Ordering, Reverse};

/// Some value of `attribute` must be a number that lies on this side of `limit`.
pub(super) struct Bound {
    pub attribute: Val,
    pub side: Ordering,
    pub or_equal: bool,
    pub limit: Val,
}

#[derive(Default)]
pub(super) struct Cue {
    pub wanted: SmallVec<[Feature; 4]>,
    pub unwanted: SmallVec<[Feature; 2]>,
    pub bounds: Vec<Bound>,
    /// Attributes whose value should be the greatest, or the least.
    pub extremes: Vec<(Val, Ordering)>,
    pub prohibited: Set<ConceptId>,
}

/// The order of two numbers. Integers are compared exactly.
fn compare(symbols: &Symbols, left: Val, right: Val) -> Option<Ordering> {
    match (symbols.as_int(left), symbols.as_int(right)) {
        (Some(left), Some(right)) => Some(left.cmp(&right)),
        _ => symbols.as_number(left)?.partial_cmp(&symbols.as_number(right)?),
    }
}

struct Search<'a> {
    semantic: &'a Semantic,
    symbols: &'a Symbols,
    cue: &'a Cue,
    rarest: Feature,
    candidates: usize,
}

impl Agent {
    /// Up to `count` concepts that fit a cue, the most active first.
    pub(super) fn search(&mut self, cue: &Cue, count: usize) -> SmallVec<[ConceptId; 1]> {
        let frequency = |feature: &Feature| (self.semantic.store.frequency(*feature).unwrap_or(0), *feature);
        let rarest = cue.wanted.iter().map(frequency).min_by_key(|(frequency, _)| *frequency);
        let Some((candidates, rarest)) = rarest else { return SmallVec::new() };
        if self.semantic.spreads && candidates > 1 {
            self.spread_to(rarest);
        }
        let semantic = &mut self.semantic;
        if semantic.settings.mode == Mode::BaseLevel && semantic.settings.policy == Policy::Naive {
            let holders: Set<ConceptId> = semantic.store.holders(rarest).map(|(_, concept)| concept).collect();
            holders.into_iter().for_each(|concept| semantic.refresh(concept));
        }
        let search = Search { semantic, symbols: &self.symbols, cue, rarest, candidates };
        if !cue.extremes.is_empty() {
            search.most_extreme().into_iter().collect()
        } else if count == 1 && !semantic.spreads {
            search.best().into_iter().collect()
        } else {
            search.in_order().into_iter().take(count).collect()
        }
    }
}

impl Search<'_> {
    fn numbers(&self, concept: ConceptId, attribute: Val) -> impl Iterator<Item = Val> {
        self.semantic.store[concept].facts_with((attribute, None)).iter().filter_map(|fact| match fact.value {
            Term::Constant(value) if value.is_number() => Some(value),
            _ => None,
        })
    }

    fn fits(&self, concept: ConceptId) -> bool {
        let has = |feature: &Feature| !self.semantic.store[concept].facts_with(*feature).is_empty();
        let is_within = |bound: &Bound| {
            let mut sides =
                self.numbers(concept, bound.attribute).filter_map(|it| compare(self.symbols, it, bound.limit));
            sides.any(|side| side == bound.side || bound.or_equal && side.is_eq())
        };
        !self.cue.prohibited.contains(&concept)
            && self.cue.wanted.iter().all(has)
            && !self.cue.unwanted.iter().any(has)
            && self.cue.bounds.iter().all(is_within)
    }

    /// The candidates that fit, the one with the newest fact first.
    fn fitting(&self) -> impl Iterator<Item = (Stamp, ConceptId)> {
        self.semantic.store.holders(self.rarest).filter(|(_, concept)| self.fits(*concept))
    }

    /// Goes down the ranking of all active concepts, which soon meets a common cue. Once that has taken as many steps
    /// as there are candidates, it goes through those instead.
    fn best(&self) -> Option<ConceptId> {
        let (store, usage) = (&self.semantic.store, &self.semantic.usage);
        let mut best: Option<(Height, Stamp, ConceptId)> = None;
        for (steps, next @ (height, newest, concept)) in usage.ranking().enumerate() {
            if best > Some(next) {
                break;
            }
            if steps >= self.candidates {
                let found = self.fitting().max_by_key(|(stamp, concept)| (usage.height_of(*concept, *stamp), *stamp));
                return found.map(|(_, concept)| concept);
            }
            let stamps = store[concept].facts_with(self.rarest).iter().map(|fact| fact.stamp);
            if let Some(stamp) = stamps.filter(|stamp| *stamp <= newest).max().filter(|_| self.fits(concept)) {
                best = best.max(Some((height, stamp, concept)));
            }
        }
        best.map(|(.., concept)| concept).or_else(|| self.fitting().next().map(|(_, concept)| concept))
    }

    /// All that fit, the most active first. Of equals, the newest is first, but the oldest of those that have spread.
    fn in_order(&self) -> Set<ConceptId> {
        let mut found: Vec<_> = self.fitting().collect();
        found.sort_by_cached_key(|&(stamp, concept)| {
            Reverse(match self.semantic.activation_with_spread(concept) {
                Some(activation) => (Some(height(activation)), !stamp),
                None => (self.semantic.usage.height_of(concept, stamp), stamp),
            })
        });
        found.into_iter().map(|(_, concept)| concept).collect()
    }

    /// The last, in the order of activation, that goes further in every extreme than those that did so before it.
    fn most_extreme(&self) -> Option<ConceptId> {
        let mut best: Option<(ConceptId, SmallVec<[Val; 2]>)> = None;
        for concept in self.in_order() {
            let furthest = |(index, &(attribute, side)): (usize, &(Val, Ordering))| {
                let is_beyond = |value, other| compare(self.symbols, value, other) == Some(side);
                let value = self.numbers(concept, attribute).reduce(|a, b| if is_beyond(b, a) { b } else { a })?;
                best.as_ref().is_none_or(|(_, records)| is_beyond(value, records[index])).then_some(value)
            };
            if let Some(records) = self.cue.extremes.iter().enumerate().map(furthest).collect() {
                best = Some((concept, records));
            }
        }
        best.map(|(concept, _)| concept)
    }
}
