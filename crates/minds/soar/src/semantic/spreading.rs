//! Spreading activation: concepts that are in working memory raise those that they lead to.
//!
//! Where a source's activation goes is worked out at the first query after it arrives, and stands until it leaves.

use super::Semantic;
use super::store::{ConceptId, Feature};
use super::usage::{Height, chance, height};
use crate::agent::Agent;
use crate::limits::WORK_PER_UNIT;
use crate::memory::WmeId;
use mindwright_core::{Map, Set};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Spreading {
    /// The concepts whose instances have elements in working memory, by number, with how many those are.
    context: Map<u64, u64>,
    /// For each source, the share of its activation that each concept gets.
    shares: Map<u64, Vec<(ConceptId, f64)>>,
    received: Map<ConceptId, Received>,
    /// The uses of each concept's links that have yet to change their weights.
    lessons: Map<ConceptId, Lesson>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Received {
    base: f64,
    boost: f64,
}

/// How often working memory referred to each link of a concept in one decision.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Lesson {
    decision: u64,
    references: Map<ConceptId, u64>,
    /// Whether unused links fade. As in the reference, they do not in the first lesson after a spread.
    fades: bool,
}

/// The end of a path from a source.
struct Step {
    concept: ConceptId,
    /// The weight of the link that led here.
    weight: f64,
    activation: f64,
    depth: u64,
    previous: Option<usize>,
}

impl Spreading {
    pub fn bytes(&self) -> u64 {
        let shares: usize = self.shares.values().map(Vec::len).sum();
        let references: usize = self.lessons.values().map(|lesson| 4 + lesson.references.len()).sum();
        (self.context.len() + shares + self.received.len() + references) as u64 * 32
    }

    pub fn empty_context(&mut self) {
        self.context.clear();
    }

    pub fn forget_concepts(&mut self) {
        *self = Spreading { context: std::mem::take(&mut self.context), ..Spreading::default() };
    }

    /// Notes what a concept's activation now is without spread.
    pub fn rebase(&mut self, concept: ConceptId, base: f64) {
        self.received.get_mut(&concept).into_iter().for_each(|received| received.base = base);
    }
}

impl Agent {
    /// Looks at what has been added to memory and removed, before the matcher does.
    pub fn note_changes_for_spreading(&mut self) {
        let (memory, context) = (&self.memory, &mut self.semantic.spreading.context);
        let number = |wme: &WmeId| Some(memory.objects[memory.wmes[*wme].id].memory).filter(|number| *number != 0);
        for number in memory.added.iter().filter(|wme| memory.wmes[**wme].is_present()).filter_map(number) {
            *context.entry(number).or_default() += 1;
        }
        for number in memory.removed.iter().filter_map(number) {
            match context.get_mut(&number) {
                Some(count) if *count > 1 => *count -= 1,
                _ => _ = context.swap_remove(&number),
            }
        }
    }

    pub(super) fn switch_spreading(&mut self, spreads: bool) {
        if spreads && !self.semantic.spreads {
            let (memory, context) = (&self.memory, &mut self.semantic.spreading.context);
            context.clear();
            for number in memory.all().map(|wme| memory.objects[memory.wmes[wme].id].memory).filter(|it| *it != 0) {
                *context.entry(number).or_default() += 1;
            }
        }
        self.semantic.spreads = spreads;
    }

    /// Notes that working-memory activation has counted references to an element, which may stand for a link.
    pub fn note_references_for_spreading(&mut self, wme: WmeId, count: u64) {
        let (semantic, element) = (&mut self.semantic, &self.memory.wmes[wme]);
        if !semantic.settings.learns_weights {
            return;
        }
        let concept = |id| semantic.store.find(self.memory.objects[id].memory);
        let (Some(parent), Some(child)) = (concept(element.id), element.value.id().and_then(concept)) else { return };
        let decision = self.cycle.outputs;
        let fades = semantic.spreading.lessons.get(&parent).is_some_and(|lesson| lesson.decision != decision);
        if fades {
            semantic.learn_weights(parent);
        }
        let lessons = &mut semantic.spreading.lessons;
        let lesson = lessons.entry(parent).or_insert_with(|| Lesson { decision, fades, ..Lesson::default() });
        *lesson.references.entry(child).or_default() += count;
    }

    /// Brings up to date what the concepts with a feature receive.
    pub(super) fn spread_to(&mut self, feature: Feature) {
        self.matcher.work += self.semantic.follow_context(self.limits.step_work.saturating_mul(WORK_PER_UNIT));
        let odds = if self.semantic.settings.weighs_sources { self.odds_of_sources() } else { Map::default() };
        let semantic = &mut self.semantic;
        let (settings, store) = (&semantic.settings, &semantic.store);
        let onward = settings.continuation;
        let least = settings.baseline / (0..settings.deepest).fold(onward, |sum, _| sum + sum * onward);
        let is_candidate = |concept: ConceptId| !store[concept].facts_with(feature).is_empty();
        let mut sums = Map::<ConceptId, f64>::default();
        for (source, shares) in &semantic.spreading.shares {
            let odds = odds.get(source).copied().filter(|odds| *odds > 0.0).unwrap_or_else(|| semantic.unused_odds());
            for &(concept, share) in shares.iter().filter(|(concept, _)| is_candidate(*concept)) {
                *sums.entry(concept).or_default() += least.max(chance(odds) * share);
            }
        }
        for (concept, sum) in sums {
            let (base, boost) = (semantic.base(semantic.usage.earned(concept)), libm::log(sum) - libm::log(least));
            semantic.spreading.received.insert(concept, Received { base, boost });
        }
    }

    /// The summed odds that working-memory activation gives the elements of each source.
    fn odds_of_sources(&self) -> Map<u64, f64> {
        let mut odds = Map::default();
        for wme in self.memory.all() {
            let number = self.memory.objects[self.memory.wmes[wme].id].memory;
            if number != 0 && self.activation.has_record(wme) {
                *odds.entry(number).or_default() += self.activation_of(wme, true);
            }
        }
        odds
    }
}

impl Semantic {
    pub(super) fn activation_with_spread(&self, concept: ConceptId) -> Option<f64> {
        self.spreading.received.get(&concept).filter(|_| self.spreads).map(|it| it.base + it.boost)
    }

    /// Drops the sources that have left working memory, and takes on those that have come. Gives the work done,
    /// which stops once it passes `most_work`.
    fn follow_context(&mut self, most_work: u64) -> u64 {
        let mut work = 0;
        let Spreading { context, shares, .. } = &mut self.spreading;
        let before = shares.len();
        shares.retain(|source, _| context.contains_key(source));
        let has_lost_some = shares.len() < before;
        let arrivals: Vec<u64> = context.keys().copied().filter(|source| !shares.contains_key(source)).collect();
        for source in arrivals {
            let shares = self.store.find(source).map(|concept| self.shares_of(concept, &mut work, most_work));
            self.spreading.shares.insert(source, shares.unwrap_or_default());
        }
        if has_lost_some {
            let reached: Set<ConceptId> = self.spreading.shares.values().flatten().map(|share| share.0).collect();
            let left: Vec<_> = self.spreading.received.keys().copied().filter(|it| !reached.contains(it)).collect();
            for concept in left {
                self.spreading.received.swap_remove(&concept);
                self.fall_back(concept);
            }
        }
        work
    }

    /// Follows links from a source, the strongest path first. The shares add up to 1.
    fn shares_of(&mut self, source: ConceptId, work: &mut u64, most_work: u64) -> Vec<(ConceptId, f64)> {
        let mut steps = vec![Step { concept: source, weight: 1.0, activation: 1.0, depth: 0, previous: None }];
        let mut open: BinaryHeap<(Height, Reverse<usize>)> = [(height(1.0), Reverse(0))].into();
        let (mut amounts, mut left) = (Map::<ConceptId, f64>::default(), self.settings.most_links);
        while let Some((_, Reverse(place))) = open.pop().filter(|_| left > 0 && *work <= most_work) {
            let Step { concept, activation, depth, .. } = steps[place];
            self.learn_weights(concept);
            let (settings, store) = (&self.settings, &self.store);
            let passed = settings.continuation * activation;
            let mut links: Vec<_> = store[concept].links().collect();
            links.sort_by_key(|(child, _)| store[*child].number);
            *work += links.len() as u64;
            for (child, weight) in links {
                let mut path = std::iter::successors(Some(&steps[place]), |step| Some(&steps[step.previous?]));
                let is_barred = match settings.avoids_loops {
                    true => path.any(|step| (step.concept, step.weight) == (child, weight)),
                    false => weight < settings.baseline,
                };
                if is_barred || left == 0 || passed <= settings.baseline {
                    continue;
                }
                left -= 1;
                let (activation, depth) = (passed * weight, depth + 1);
                *amounts.entry(child).or_default() += activation;
                if depth < settings.deepest && settings.continuation * activation > settings.baseline {
                    open.push((height(activation), Reverse(steps.len())));
                    steps.push(Step { concept: child, weight, activation, depth, previous: Some(place) });
                }
            }
        }
        let total: f64 = amounts.values().sum();
        amounts.into_iter().map(|(concept, amount)| (concept, amount / total)).collect()
    }

    /// Strengthens the links of a concept that have been referred to, at the cost of the others.
    fn learn_weights(&mut self, concept: ConceptId) {
        let Some(lesson) = self.spreading.lessons.swap_remove(&concept) else { return };
        let kept = |references: u64| libm::pow(self.settings.weight_inertia, references as f64);
        let fading = if lesson.fades { kept(lesson.references.values().sum()) } else { 1.0 };
        let mut weights: Map<ConceptId, f64> = self.store[concept].links().collect();
        lesson.references.keys().for_each(|child| _ = weights.entry(*child).or_default());
        for (child, weight) in &mut weights {
            *weight = match lesson.references.get(child) {
                Some(references) => *weight + (1.0 - *weight) * (1.0 - kept(*references)),
                None => *weight * fading,
            };
        }
        let total: f64 = weights.values().sum();
        self.store.reweigh(concept, |child| weights[&child] / total);
    }
}
