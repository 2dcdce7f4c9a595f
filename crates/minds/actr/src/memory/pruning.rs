//! Partial matching over a large memory, without scoring most of it, and with exactly the same result.
//!
//! Every candidate's random word is drawn, but a candidate is scored only if a bound says that it could win. The bound
//! is its last known base level (which only falls until it is used again), plus what the index says it gains from
//! the request and the sources, plus the most noise that its word allows.
//! The scores that were skipped are *deferred*: worked out if a program asks for them or their inputs change.

use super::activation::Context;
use super::retrieval::{Attempted, rank};
use super::{ANY_SLOT, EntryId, Tracer};
use crate::agenda::Detail;
use crate::engine::Engine;
use crate::real::Real;
use mindwright_cognition::{Learning, association, noise_bounds, noise_ceiling};
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

/// With fewer candidates, scoring them all is as quick.
const LEAST_CANDIDATES: usize = 64;

/// Covers the rounding of a sum of activations, as a share of its size.
const SLACK: f32 = 1e-3;

/// Candidates whose bounds are compared in one vector operation.
const LANES: usize = 32;

/// A retrieval whose scores have not been recorded.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Deferred {
    pub context: Context,
    /// The groups that competed, each with its size then. Their members are in the order of `words`.
    groups: Vec<(u32, u32)>,
    words: Vec<u32>,
    /// Entries whose scores have been recorded, or replaced by later ones.
    settled: mindwright_core::Set<EntryId>,
}

/// Caches, by entry. They change which chunks are scored, never the result, so they are not saved.
#[derive(Debug, Default)]
pub(super) struct Bounds {
    /// Base level plus permanent noise can be no more than this.
    ceilings: Vec<f32>,
    /// The ceiling plus gains, in the present retrieval.
    totals: Vec<f32>,
}

impl Clone for Bounds {
    fn clone(&self) -> Bounds {
        Bounds::default()
    }

    fn clone_from(&mut self, _: &Bounds) {
        self.ceilings.clear();
    }
}

/// Whether the bound of any of these members of one group may reach `needed`. Neighbours are compared as vectors.
#[inline]
fn might_win(totals: &[f32], entries: &[EntryId], words: &[u32], scale: f32, needed: f32) -> bool {
    let (Some(entries), Some(words)) = (entries.first_chunk::<LANES>(), words.first_chunk::<LANES>()) else {
        return true;
    };
    let any = |totals: &[f32; LANES]| {
        (0..LANES).fold(false, |any, lane| any | (totals[lane] + noise_ceiling(scale, words[lane]) >= needed))
    };
    match totals[entries[0] as usize..=entries[LANES - 1] as usize].try_into() {
        Ok(neighbours) => any(neighbours),
        Err(_) => any(&entries.map(|entry| totals[entry as usize])),
    }
}

impl Engine {
    fn most_association(&self) -> f32 {
        self.model.memory.settings.most_association.map_or(0.0, Real::narrow)
    }

    pub(super) fn can_prune(&self, context: &Context, candidates: usize) -> bool {
        let (settings, own) = (&self.model.settings, &self.model.memory.settings);
        let hooks = [
            own.base_hook,
            own.mismatch_hook,
            settings.spreading_hook,
            settings.association_hook,
            settings.weight_hook,
            settings.similarity_hook,
            settings.noise_hook,
            settings.activation_offsets,
        ];
        let warns = |fan| self.verbose() && association(self.most_association(), fan, 1) < 0.0;
        candidates >= LEAST_CANDIDATES
            && hooks.iter().all(|hook| hook.is_nil())
            && settings.activation_trace == Detail::Never
            && own.saved_trace == Detail::Never
            && settings.permanent_noise.is_none()
            && !(own.decay.is_some() && matches!(self.learning(), Learning::Hybrid(_)))
            && context.sources.iter().all(|source| source.level > Real::ZERO && !warns(source.fan))
    }

    /// Adds to `totals` the most that each entry gains over one with nothing in common with the request or the
    /// sources, and gives what that one gets, and the entry with the highest total among those that gain.
    fn add_gains(&mut self, lisp: &mut Lisp, context: &Context, totals: &mut [f32]) -> Res<(f32, Option<EntryId>)> {
        let mut favourite = (f32::NEG_INFINITY, None);
        let mut add = |entry: EntryId, gain: f32| {
            totals[entry as usize] += gain;
            if totals[entry as usize] > favourite.0 {
                favourite = (totals[entry as usize], Some(entry));
            }
        };
        let (mut common, different) = (0.0, self.model.settings.most_different);
        for test in &context.tests {
            let cost = |engine: &Engine, lisp: &Lisp, similarity| {
                engine
                    .cost(lisp, context.penalty.unwrap_or_default(), test.relation, similarity)
                    .map_or(0.0, Real::narrow)
            };
            // An empty slot is in no posting.
            let usual = cost(self, lisp, different).max(match test.value {
                Val::NIL => cost(self, lisp, self.model.settings.most_similar),
                _ => f32::NEG_INFINITY,
            });
            let own = (test.value, self.similarity(lisp, test.value, test.value)?.0);
            let (memory, chunks) = (&self.model.memory, &self.model.chunks);
            let similar = chunks.find(test.value).into_iter().flat_map(|cue| memory.similarities.from(cue));
            for (value, similarity) in similar.map(|(chunk, similarity)| (chunks[chunk].name, similarity)).chain([own])
            {
                let gain = (cost(self, lisp, similarity) - usual).max(0.0);
                let holders = memory.index.holders(test.slot, chunks.fingerprint(lisp, value));
                holders.for_each(|entry| add(entry, gain));
            }
            common += usual;
        }
        let (memory, chunks) = (&self.model.memory, &self.model.chunks);
        for source in &context.sources {
            // A chunk that holds the source n times is in its posting n times, and ln n is at most n ln 2.
            let gain = source.level.narrow() * association(self.most_association(), source.fan, 2).max(0.0);
            let holders = memory.index.holders(ANY_SLOT, chunks[source.chunk].name.bits());
            holders.chain(chunks[source.chunk].entry).for_each(|entry| add(entry, gain));
            for (target, strength) in memory.associations.from(source.chunk) {
                let gain = source.level.narrow() * lisp.as_f32(strength).unwrap_or(0.0).max(0.0);
                chunks[target].entry.into_iter().for_each(|entry| add(entry, gain));
            }
        }
        Ok((common, favourite.1))
    }

    /// Finds the best of `attempt.matches`, which are whole groups, and gives the highest activation.
    pub(super) fn compete_by_bounds(
        &mut self,
        lisp: &mut Lisp,
        context: Context,
        attempt: &mut Attempted,
    ) -> Res<Real> {
        let fitting = (0..).zip(&self.model.memory.groups).filter(|(_, group)| group.fits(&context.tests));
        let groups: Vec<(u32, u32)> = fitting.map(|(id, group)| (id, group.members.len())).collect();
        let covered = |old: &Deferred| old.groups.iter().all(|(id, _)| groups.iter().any(|(new, _)| new == id));
        if !self.model.memory.deferred.as_deref().is_none_or(covered) {
            self.record_deferred(lisp)?;
        }
        let first = self.model.memory.deferred.is_none() || self.model.memory.bounds.ceilings.is_empty();
        let mut words = self.model.memory.deferred.take().map(|old| old.words).unwrap_or_default();
        let (scale, count) = (self.model.memory.settings.activation_noise.map(Real::narrow), attempt.matches.len());
        words.clear();
        self.random.fill(&mut words, if scale.is_some() { count } else { 0 });
        words.resize(count, 0);

        let Bounds { mut ceilings, mut totals } = std::mem::take(&mut self.model.memory.bounds);
        ceilings.resize(self.model.memory.entries.len() as usize, f32::INFINITY);

        let (mut highest, scale) = (Real::ZERO, scale.unwrap_or(0.0));
        let silent = &mut Tracer::default();
        lisp.free_of_charge(|lisp| {
            // Later, the few entries without a ceiling are simply scored.
            if first {
                for entry in attempt.matches.iter().copied() {
                    if ceilings[entry as usize] == f32::INFINITY {
                        let permanent = self.permanent_noise(self.model.memory.entries[entry].chunk);
                        ceilings[entry as usize] = (self.base(lisp, entry, context.now, silent)? + permanent).narrow();
                    }
                }
            }
            totals.clone_from(&ceilings);
            let (common, favourite) = self.add_gains(lisp, &context, &mut totals)?;
            let enough = |best: f32| best - common - SLACK * (1.0 + best.abs() + common.abs());
            // Scoring a likely winner first rules out most of the others from the start.
            let mut needed = match favourite.and_then(|entry| self.place_among(&groups, entry).zip(Some(entry))) {
                Some((place, entry)) => {
                    enough(self.score(lisp, &context, entry, Some(words[place]), silent)?.activation.narrow())
                }
                None => f32::NEG_INFINITY,
            };
            let bound = |(entry, word): (&EntryId, &u32)| totals[*entry as usize] + noise_bounds(scale, *word)[1];
            let parts =
                groups.iter().scan(0, |end, (_, size)| Some(std::mem::replace(end, *end + *size as usize)..*end));
            let lanes =
                parts.flat_map(|part| attempt.matches[part.clone()].chunks(LANES).zip(words[part].chunks(LANES)));
            for (entries, words) in lanes {
                if !might_win(&totals, entries, words, scale, needed) {
                    continue;
                }
                for (entry, word) in entries.iter().zip(words) {
                    if bound((entry, word)) >= needed {
                        let score = self.score(lisp, &context, *entry, Some(*word), silent)?;
                        ceilings[*entry as usize] =
                            (score.base + self.permanent_noise(self.model.memory.chunk(*entry))).narrow();
                        rank(&mut attempt.best, &mut highest, *entry, score.activation);
                        needed = needed.max(enough(highest.narrow()));
                    }
                }
            }
            Res::Ok(())
        })?;
        self.model.memory.bounds = Bounds { ceilings, totals };
        self.model.memory.deferred = Some(Box::new(Deferred { context, groups, words, settled: Default::default() }));
        Ok(highest)
    }

    /// An entry's place among the first members of some groups.
    fn place_among(&self, groups: &[(u32, u32)], entry: EntryId) -> Option<usize> {
        let own = (entry >= self.model.memory.first).then(|| self.model.memory.entries[entry].group)?;
        let before: u32 = groups.iter().take_while(|(group, _)| *group != own).map(|(_, size)| size).sum();
        let index = self.model.memory.groups[own as usize].members.partition_point(|member| *member < entry);
        groups.iter().any(|(group, size)| *group == own && index < *size).then_some((before + index) as usize)
    }

    /// Notes that an entry's deferred score is no longer wanted.
    #[inline]
    pub(super) fn forgo(&mut self, entry: EntryId) {
        self.model.memory.deferred.iter_mut().for_each(|deferred| _ = deferred.settled.insert(entry));
    }

    /// Records the deferred score of an entry, and forgets its ceiling.
    #[inline]
    pub(super) fn settle(&mut self, lisp: &mut Lisp, entry: EntryId) -> Res<()> {
        self.model
            .memory
            .bounds
            .ceilings
            .get_mut(entry as usize)
            .into_iter()
            .for_each(|ceiling| *ceiling = f32::INFINITY);
        let Some(mut deferred) = self.model.memory.deferred.take() else { return Ok(()) };
        if let Some(place) = self.place_among(&deferred.groups, entry).filter(|_| deferred.settled.insert(entry)) {
            self.record(lisp, &deferred, entry, place)?;
        }
        self.model.memory.deferred = Some(deferred);
        Ok(())
    }

    /// Records all deferred scores, and forgets all ceilings.
    pub fn settle_all(&mut self, lisp: &mut Lisp) -> Res<()> {
        self.model.memory.bounds.ceilings.clear();
        self.record_deferred(lisp)
    }

    /// Keeps a base level that has just been worked out as an entry's ceiling.
    pub(super) fn note_ceiling(&mut self, entry: EntryId, base: f32) {
        let memory = &mut self.model.memory;
        let permanent = self.model.chunks[memory.entries[entry].chunk].heritage.permanent_noise;
        memory.bounds.ceilings.resize(memory.entries.len() as usize, f32::INFINITY);
        memory.bounds.ceilings[entry as usize] = base + permanent.unwrap_or(0.0);
    }

    pub(super) fn record_deferred(&mut self, lisp: &mut Lisp) -> Res<()> {
        let Some(deferred) = self.model.memory.deferred.take() else { return Ok(()) };
        let members = deferred.groups.iter().flat_map(|(group, size)| (0..*size).map(|index| (*group as usize, index)));
        for (place, (group, index)) in members.enumerate() {
            let entry = self.model.memory.groups[group].members[index];
            if !deferred.settled.contains(&entry) {
                self.record(lisp, &deferred, entry, place)?;
            }
        }
        Ok(())
    }

    fn record(&mut self, lisp: &mut Lisp, deferred: &Deferred, entry: EntryId, place: usize) -> Res<()> {
        let score = lisp.free_of_charge(|lisp| {
            self.score(lisp, &deferred.context, entry, Some(deferred.words[place]), &mut Tracer::default())
        })?;
        *self.model.memory.scores.entry(entry) = score;
        Ok(())
    }
}
