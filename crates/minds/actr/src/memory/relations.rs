//! Similarities and strengths of association: those that are set, and those that are worked out.

use crate::chunks::ChunkId;
use crate::engine::Engine;
use crate::real::Real;
use mindwright_cognition::association;
use mindwright_core::Map;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

/// Numbers set between chunks: for each cue, each target's value and when it was set.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Relations {
    by_cue: Map<ChunkId, Map<ChunkId, (Val, u64)>>,
    /// A similarity of a chunk to itself is set both ways, and the first of the two is still listed.
    echoes: Map<ChunkId, (Val, u64)>,
    settings: u64,
}

impl Relations {
    #[inline]
    fn get(&self, cue: ChunkId, target: ChunkId) -> Option<Val> {
        Some(self.by_cue.get(&cue)?.get(&target)?.0)
    }

    fn set(&mut self, cue: ChunkId, target: ChunkId, value: Val) {
        self.settings += 1;
        self.by_cue.entry(cue).or_default().insert(target, (value, self.settings));
    }

    pub fn from(&self, cue: ChunkId) -> impl Iterator<Item = (ChunkId, Val)> {
        self.by_cue.get(&cue).into_iter().flatten().map(|(target, (value, _))| (*target, *value))
    }

    /// The cues of `target` with their values, in the order they were set.
    pub fn to(&self, target: ChunkId) -> Vec<(ChunkId, Val)> {
        let mut found: Vec<_> =
            self.by_cue.iter().filter_map(|(cue, targets)| Some((*cue, *targets.get(&target)?))).collect();
        found.extend(self.echoes.get(&target).map(|echo| (target, *echo)));
        found.sort_by_key(|(_, (_, order))| *order);
        found.into_iter().map(|(cue, (value, _))| (cue, value)).collect()
    }

    pub fn roots(&self, roots: &mut Vec<Val>) {
        roots.extend(self.echoes.values().map(|(value, _)| *value));
        roots.extend(self.by_cue.values().flat_map(|targets| targets.values().map(|(value, _)| *value)));
    }
}

/// The results of a similarity hook.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct HookCache {
    hook: Val,
    /// A Lisp table of them all, and the functions that read and write it.
    access: [Val; 3],
    /// Those that have been used since the last reset and have no part in the heap. What is no number is `nil`.
    at_hand: Map<(Val, Val), Val>,
}

impl HookCache {
    pub fn roots(&self) -> [Val; 2] {
        [self.hook, self.access[0]]
    }
}

impl Engine {
    /// Sets a similarity, or else a strength of association.
    pub fn relate(&mut self, lisp: &mut Lisp, similarity: bool, cue: ChunkId, target: ChunkId, value: Val) -> Res<()> {
        self.record_deferred(lisp)?;
        lisp.account(64)?;
        if self.model.chunks[target].heritage.relations != Some(target) {
            self.inherit_relations(target);
        }
        let memory = &mut self.model.memory;
        if similarity { &mut memory.similarities } else { &mut memory.associations }.edit().set(cue, target, value);
        self.model.chunks[target].heritage.relations = Some(target);
        [cue, target].into_iter().for_each(|id| self.model.chunks[id].related = true);
        Ok(())
    }

    /// Sets a similarity both ways.
    pub fn liken(&mut self, lisp: &mut Lisp, first: ChunkId, second: ChunkId, value: Val) -> Res<()> {
        self.relate(lisp, true, first, second, value)?;
        if first == second {
            let similarities = self.model.memory.similarities.edit();
            similarities.echoes.insert(first, (value, similarities.settings));
        }
        self.relate(lisp, true, second, first, value)
    }

    /// Gives a lasting copy the similarities and strengths of its original.
    #[inline]
    pub fn inherit_relations(&mut self, copy: ChunkId) {
        let Some(original) = self.model.chunks[copy].heritage.relations else { return };
        for relations in [&mut self.model.memory.similarities, &mut self.model.memory.associations] {
            relations.to(original).into_iter().for_each(|(cue, value)| relations.edit().set(cue, copy, value));
        }
        let chunk = &mut self.model.chunks[copy];
        (chunk.heritage.relations, chunk.related) = (Some(copy), true);
    }

    /// How many slots in memory hold `chunk`, counting the chunk itself if it is there.
    pub fn fan_out(&self, chunk: ChunkId) -> u32 {
        let (memory, chunk) = (&self.model.memory, &self.model.chunks[chunk]);
        memory.index.posting(super::ANY_SLOT, chunk.name.bits()).count
            + u32::from(chunk.entry.is_some_and(|entry| memory.entries[entry].associated))
    }

    pub(super) fn fan(&self, cue: ChunkId) -> u32 {
        let chunk = &self.model.chunks[cue];
        self.fan_out(cue) + if chunk.entry.is_some() { 0 } else { chunk.heritage.fan.max(1) }
    }

    /// Sji, from the chunk called `name` to `target`.
    pub fn association(&mut self, lisp: &mut Lisp, name: Val, cue: ChunkId, target: ChunkId) -> Res<Real> {
        self.strength(lisp, name, cue, self.fan(cue), target)
    }

    #[inline]
    pub(super) fn strength(
        &mut self,
        lisp: &mut Lisp,
        name: Val,
        cue: ChunkId,
        fan: u32,
        target: ChunkId,
    ) -> Res<Real> {
        let target_name = self.model.chunks[target].name;
        let hooked = self.hooked(lisp, self.model.settings.association_hook, &[name, target_name])?;
        let (model, chunk) = (&self.model, &self.model.chunks[target]);
        if let Some(set) =
            hooked.or_else(|| Real::of(lisp, model.memory.associations.get(cue, chunk.heritage.relations?)?))
        {
            return Ok(set);
        }
        let cue_name = model.chunks[cue].name;
        let held = chunk.slots.values().filter(|value| model.chunks.true_name(*value) == cue_name).count() as u32
            + u32::from(cue == target);
        if held == 0 || !chunk.entry.is_some_and(|entry| model.memory.entries[entry].associated) {
            return Ok(Real::ZERO);
        }
        let strength =
            model.memory.settings.most_association.unwrap_or_default() + Real::single(association(0.0, fan, held));
        let negatives = model.settings.negative_association;
        if strength < Real::ZERO && negatives != Val::T {
            if negatives.is_true() {
                let text = "Calculated Sji value between ~s and ~s is negative, but using a value of 0.";
                self.caution(lisp, text, &[name, target_name])?;
            }
            return Ok(Real::ZERO);
        }
        Ok(strength)
    }

    /// How like `wanted` the value `held` is, and whether a hook said so.
    #[inline]
    pub fn similarity(&mut self, lisp: &mut Lisp, wanted: Val, held: Val) -> Res<(Val, bool)> {
        if let Some(hook) = self.model.settings.similarity_hook.some() {
            let similarity = match self.model.memory.settings.caches_similarities {
                true => self.cached_similarity(lisp, hook, wanted, held)?,
                false => self.call_hook(lisp, hook, &[wanted, held])?,
            };
            if lisp.is_number(similarity) {
                return Ok((similarity, true));
            }
        }
        let (chunks, settings) = (&self.model.chunks, &self.model.settings);
        let usual = || if chunks.same(lisp, wanted, held) { settings.most_similar } else { settings.most_different };
        Ok((self.set_similarity(wanted, held).unwrap_or_else(usual), false))
    }

    /// Whether two symbols have the greatest difference, as far as that can be told without calling a hook.
    #[inline]
    pub fn are_known_unlike(&self, wanted: Val, held: Val) -> bool {
        let (hook, chunks) = (self.model.settings.similarity_hook, &self.model.chunks);
        let has_declined = || {
            self.model.memory.settings.caches_similarities && self.result_at_hand(hook, wanted, held) == Some(Val::NIL)
        };
        (hook.is_nil() || has_declined())
            && self.set_similarity(wanted, held).is_none()
            && chunks.true_name(wanted) != chunks.true_name(held)
    }

    #[inline]
    fn set_similarity(&self, wanted: Val, held: Val) -> Option<Val> {
        let (chunks, similarities) = (&self.model.chunks, &self.model.memory.similarities);
        if similarities.by_cue.is_empty() {
            return None;
        }
        similarities.get(chunks.find(wanted)?, chunks[chunks.find(held)?].heritage.relations?)
    }

    #[inline]
    fn result_at_hand(&self, hook: Val, wanted: Val, held: Val) -> Option<Val> {
        self.model.memory.cache.as_deref().filter(|cache| cache.hook == hook)?.at_hand.get(&(wanted, held)).copied()
    }

    fn cached_similarity(&mut self, lisp: &mut Lisp, hook: Val, wanted: Val, held: Val) -> Res<Val> {
        if let Some(known) = self.result_at_hand(hook, wanted, held) {
            return Ok(known);
        }
        let [table, get, set] = self.similarity_cache(lisp, hook)?;
        let key = lisp.cons(wanted, held);
        let mut similarity = lisp.call(self, get, &[key, table, table])?;
        if similarity == table {
            similarity = self.call_hook(lisp, hook, &[wanted, held])?;
            lisp.call(self, set, &[similarity, key, table])?;
        }
        let similarity = if lisp.is_number(similarity) { similarity } else { Val::NIL };
        if [wanted, held, similarity].iter().all(|value| !value.is_object() && !value.is_cons())
            && let Some(cache) = self.model.memory.cache.as_deref_mut().filter(|cache| cache.hook == hook)
        {
            lisp.account(48)?;
            cache.at_hand.insert((wanted, held), similarity);
        }
        Ok(similarity)
    }

    /// The table of a hook's results, and the functions that read and write it. It outlives resets, so it is kept in a
    /// variable that no program can name, with the hook and the model's definition that it is valid for.
    fn similarity_cache(&mut self, lisp: &mut Lisp, hook: Val) -> Res<[Val; 3]> {
        if let Some(cache) = self.model.memory.cache.as_deref().filter(|cache| cache.hook == hook) {
            return Ok(cache.access);
        }
        let variable = lisp.internal(&format!("%similarities-of-{}", lisp.name(self.model_name())));
        let definition = Val::int(self.agenda.model.into());
        let kept: Vec<Val> = lisp.iter(lisp.global(variable).into()).collect();
        let table = match kept[..] {
            [table, owner, model] if model == definition && lisp.equalp(owner, hook)? => table,
            _ => {
                let (make, options) = (lisp.intern("MAKE-HASH-TABLE"), [lisp.keyword("TEST"), lisp.intern("EQUALP")]);
                lisp.call(self, make, &options)?
            }
        };
        let kept = lisp.list(&[table, hook, definition]);
        lisp.set_global(variable, kept);
        let access = [table, lisp.intern("GETHASH"), lisp.intern("(SETF GETHASH)")];
        self.model.memory.cache = Some(Box::new(HookCache { hook, access, at_hand: Map::default() }));
        Ok(access)
    }
}
