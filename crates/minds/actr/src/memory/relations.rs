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
        let set =
            || self.model.memory.similarities.get(chunks.find(wanted)?, chunks[chunks.find(held)?].heritage.relations?);
        let usual = || if chunks.same(lisp, wanted, held) { settings.most_similar } else { settings.most_different };
        Ok((set().unwrap_or_else(usual), false))
    }

    fn cached_similarity(&mut self, lisp: &mut Lisp, hook: Val, wanted: Val, held: Val) -> Res<Val> {
        let [table, get, set] = self.similarity_cache(lisp, hook)?;
        let key = lisp.cons(wanted, held);
        let known = lisp.call(self, get, &[key, table, table])?;
        if known != table {
            return Ok(known);
        }
        let similarity = self.call_hook(lisp, hook, &[wanted, held])?;
        lisp.call(self, set, &[similarity, key, table]).map(|_| similarity)
    }

    /// The table of a hook's results, and the functions that read and write it. It outlives resets, so it is kept in a
    /// variable that no program can name, with the hook and the model's definition that it is valid for.
    fn similarity_cache(&mut self, lisp: &mut Lisp, hook: Val) -> Res<[Val; 3]> {
        if let Some(&(_, cache)) = self.model.memory.cache.as_deref().filter(|(owner, _)| *owner == hook) {
            return Ok(cache);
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
        let cache = [table, lisp.intern("GETHASH"), lisp.intern("(SETF GETHASH)")];
        self.model.memory.cache = Some(Box::new((hook, cache)));
        Ok(cache)
    }
}
