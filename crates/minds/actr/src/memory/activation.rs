//! The activation of one chunk, with the trace that `:act` asks for.

use super::{EntryId, Score};
use crate::agenda::Detail;
use crate::chunks::ChunkId;
use crate::engine::Engine;
use crate::output::clock_text;
use crate::spec::{Constraint, Relation};
use mindwright_cognition::{Learning, Uses, association, base_level, logistic_noise};
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// A chunk in a buffer's slot, from which activation spreads.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Source {
    pub name: Val,
    pub chunk: ChunkId,
    pub fan: u32,
    pub level: f32,
    buffer: usize,
    slot: Val,
}

/// All that the activations of one retrieval have in common.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Context {
    pub now: i64,
    pub sources: SmallVec<[Source; 4]>,
    /// `nil` without partial matching.
    pub penalty: Val,
    /// The `=` and `-` tests of the request.
    pub tests: SmallVec<[Constraint; 4]>,
    pub traced: bool,
}

impl Context {
    pub fn roots(&self, roots: &mut Vec<Val>) {
        roots.extend(self.tests.iter().map(|test| test.value).chain([self.penalty]));
    }
}

/// Adds a line to the detailed activation trace.
macro_rules! detail {
    ($engine:ident, $lisp:ident, $traced:expr, $text:expr $(, $argument:expr)*) => {
        if $traced {
            $engine.trace($lisp, $text, &[$(Traced::value($argument)),*])?;
        }
    };
}

trait Traced {
    fn value(self) -> Val;
}

impl Traced for Val {
    fn value(self) -> Val {
        self
    }
}

impl Traced for f32 {
    fn value(self) -> Val {
        Val::single(self)
    }
}

impl Engine {
    pub(super) fn traces_activation(&self, detail: Detail) -> bool {
        let level = self.model.settings.activation_trace;
        level != Detail::Never && level >= detail && self.verbose()
    }

    pub(super) fn context(&self, lisp: &Lisp, tests: &[Constraint], penalty: Val) -> Context {
        let (model, mut sources) = (&self.model, SmallVec::<[Source; 4]>::new());
        for (id, buffer) in model.buffers.iter().enumerate().filter(|_| model.settings.most_association.is_some()) {
            let Some((held, spread)) = buffer.chunk.zip(lisp.as_f32(buffer.spread).filter(|spread| *spread != 0.0))
            else {
                continue;
            };
            let cues =
                model.chunks[held].slots.iter().filter_map(|(slot, name)| Some((slot, name, model.chunks.find(name)?)));
            let level = spread / cues.clone().count() as f32;
            sources.extend(cues.map(|(slot, name, chunk)| Source {
                name: self.visible(name),
                chunk,
                fan: self.fan(chunk),
                level,
                buffer: id,
                slot: model.schema.name(slot),
            }));
        }
        let tests = tests.iter().filter(|test| !test.relation.is_order() && penalty.is_true()).copied().collect();
        Context { now: self.clock, sources, penalty, tests, traced: self.traces_activation(Detail::Medium) }
    }

    fn fan(&self, cue: ChunkId) -> u32 {
        let chunk = &self.model.chunks[cue];
        self.fan_out(cue) + if chunk.entry.is_some() { 0 } else { chunk.heritage.fan.max(1) }
    }

    /// The activation of a chunk in memory. Its noise comes from `word` if that was drawn beforehand.
    pub(super) fn score(
        &mut self,
        lisp: &mut Lisp,
        context: &Context,
        entry: EntryId,
        word: Option<u32>,
    ) -> Res<Score> {
        lisp.spend(1)?;
        let (id, traced) = (self.model.memory.entries[entry].chunk, context.traced);
        let name = self.model.chunks[id].name;
        detail!(self, lisp, traced, "Computing activation for chunk ~s", name);
        let base = self.base(lisp, entry, context.now, traced)?;
        let spread = if self.model.settings.most_association.is_some() { self.spread(lisp, context, id)? } else { 0.0 };
        let mismatch = if context.penalty.is_true() { self.mismatch(lisp, context, id)? } else { 0.0 };
        let mut activation = base + spread + mismatch + self.noise(lisp, id, word, traced)?;
        let mut offsets = 0.0;
        for hook in lisp.iter(self.model.settings.activation_offsets).collect::<SmallVec<[Val; 2]>>() {
            if let Some(offset) = self.ask(lisp, hook, &[name])? {
                detail!(self, lisp, traced, "Adding offset from ~a: ~f", hook, offset);
                offsets += offset;
            }
        }
        activation += offsets;
        detail!(self, lisp, self.traces_activation(Detail::Low), "Chunk ~s has an activation of: ~f", name, activation);
        Ok(Score { activation, base, spread, retrieval: Some((context.now, activation)) })
    }

    pub(super) fn learning(&self) -> Learning {
        match self.model.settings.kept_references.0 {
            None => Learning::Exact,
            Some(0.0) => Learning::Counted,
            Some(kept) => Learning::Hybrid(kept),
        }
    }

    pub(super) fn base(&mut self, lisp: &mut Lisp, entry: EntryId, now: i64, traced: bool) -> Res<f32> {
        let id = self.model.memory.entries[entry].chunk;
        detail!(self, lisp, traced, "Computing base-level");
        if let Some(base) = self.ask(lisp, self.model.settings.base_hook, &[self.model.chunks[id].name])? {
            detail!(self, lisp, traced, "base-level hook returns: ~f", base);
            return Ok(base);
        }
        let (constant, decay) = (self.model.settings.base_constant, self.model.settings.decay);
        let base = match (decay, self.model.chunks[id].heritage.base_level) {
            (None, Some(given)) => {
                detail!(self, lisp, traced, "User provided chunk base-level: ~f", given);
                given
            }
            _ => {
                detail!(self, lisp, traced, "Starting with blc: ~f", constant);
                constant + decay.map_or(Ok(0.0), |decay| self.learnt(lisp, entry, now, decay, traced))?
            }
        };
        detail!(self, lisp, traced, "Total base-level: ~f", base);
        Ok(base)
    }

    fn learnt(&mut self, lisp: &mut Lisp, entry: EntryId, now: i64, decay: f32, traced: bool) -> Res<f32> {
        let entry = &self.model.memory.entries[entry];
        if entry.count == 0.0 {
            return self
                .caution(lisp, "Cannot compute base-level for a chunk with no references.", &[])
                .map(|()| -999_999.0);
        }
        lisp.spend(entry.references.len() / 2)?;
        let uses = Uses { created: entry.created as f64, count: entry.count, references: &entry.references };
        let level = base_level(&uses, now as f64, decay, self.learning());
        if !level.is_finite() {
            return mindwright_lisp::fail("a base level is not a real number: with `:ol` on, `:bll` must be below 1");
        }
        if traced {
            let text = format!(
                "Computing base-level from {} references ({})~%  creation time: {} decay: ~f  Optimized-learning: ~s~%base-level value: ~f",
                entry.count,
                super::inspect::times(&entry.references),
                clock_text(entry.created)
            );
            let optimized = self.parameter(lisp, ":OL").map(|(value, ..)| value);
            detail!(self, lisp, true, &text, decay, Val::from(optimized), level);
        }
        Ok(level)
    }

    fn spread(&mut self, lisp: &mut Lisp, context: &Context, target: ChunkId) -> Res<f32> {
        let traced = context.traced;
        detail!(self, lisp, traced, "Computing activation spreading from buffers");
        if let Some(total) = self.ask(lisp, self.model.settings.spreading_hook, &[self.model.chunks[target].name])? {
            detail!(self, lisp, traced, "spreading activation hook returns: ~f", total);
            return Ok(total);
        }
        let (mut total, mut announced) = (0.0, 0);
        for source in &context.sources {
            if traced {
                self.announce_buffers(lisp, context, &mut announced, source.buffer + 1)?;
            }
            let strength = self.strength(lisp, source.name, source.chunk, source.fan, target)?;
            let weight = self.ask(
                lisp,
                self.model.settings.weight_hook,
                &[self.model.buffers[source.buffer].name, source.slot],
            )?;
            let level = weight.unwrap_or(source.level);
            detail!(self, lisp, traced && weight.is_some(), "    Wkj hook returns level ~f", level);
            let text = "    Spreading activation  ~f from source ~s level  ~f times Sji ~f";
            detail!(self, lisp, traced, text, level * strength, source.name, level, strength);
            total += level * strength;
        }
        if traced {
            self.announce_buffers(lisp, context, &mut announced, self.model.buffers.len())?;
        }
        detail!(self, lisp, traced, "Total spreading activation: ~f", total);
        Ok(total)
    }

    /// Traces the sources of each spreading buffer from `next` up to `end`.
    fn announce_buffers(&mut self, lisp: &mut Lisp, context: &Context, next: &mut usize, end: usize) -> Res<()> {
        for id in std::mem::replace(next, end)..end {
            let buffer = self.model.buffers[id];
            if let Some(chunk) = buffer.chunk.filter(|_| lisp.as_f32(buffer.spread) != Some(0.0)) {
                let names: Vec<Val> =
                    context.sources.iter().filter(|source| source.buffer == id).map(|source| source.name).collect();
                let (text, names) =
                    ("  Spreading ~f from buffer ~s chunk ~s~%    sources of activation are: ~s", lisp.list(&names));
                self.trace(lisp, text, &[buffer.spread, buffer.name, self.model.chunks[chunk].name, names])?;
            }
        }
        Ok(())
    }

    /// Sji, from the chunk called `name` to `target`.
    pub fn association(&mut self, lisp: &mut Lisp, name: Val, cue: ChunkId, target: ChunkId) -> Res<f32> {
        self.strength(lisp, name, cue, self.fan(cue), target)
    }

    #[inline]
    fn strength(&mut self, lisp: &mut Lisp, name: Val, cue: ChunkId, fan: u32, target: ChunkId) -> Res<f32> {
        let target_name = self.model.chunks[target].name;
        let hooked = self.ask(lisp, self.model.settings.association_hook, &[name, target_name])?;
        let (model, chunk) = (&self.model, &self.model.chunks[target]);
        if let Some(set) =
            hooked.or_else(|| lisp.as_f32(model.memory.associations.get(cue, chunk.heritage.relations?)?))
        {
            return Ok(set);
        }
        let cue_name = model.chunks[cue].name;
        let held = chunk.slots.values().filter(|value| model.chunks.true_name(*value) == cue_name).count() as u32
            + u32::from(cue == target);
        if held == 0 || !chunk.entry.is_some_and(|entry| model.memory.entries[entry].associated) {
            return Ok(0.0);
        }
        let (strength, negatives) = (
            association(model.settings.most_association.unwrap_or(0.0), fan, held),
            model.settings.negative_association,
        );
        if strength < 0.0 && negatives != Val::T {
            if negatives.is_true() {
                self.caution(
                    lisp,
                    "Calculated Sji value between ~s and ~s is negative, but using a value of 0.",
                    &[name, target_name],
                )?;
            }
            return Ok(0.0);
        }
        Ok(strength)
    }

    /// How like `wanted` the value `held` is, and whether a hook said so.
    #[inline]
    pub fn similarity(&mut self, lisp: &mut Lisp, wanted: Val, held: Val) -> Res<(Val, bool)> {
        if let Some(hook) = self.model.settings.similarity_hook.some() {
            let similarity = self.invoke(lisp, hook, &[wanted, held])?;
            if lisp.is_number(similarity) {
                return Ok((similarity, true));
            }
        }
        let (chunks, settings) = (&self.model.chunks, &self.model.settings);
        let set =
            || self.model.memory.similarities.get(chunks.find(wanted)?, chunks[chunks.find(held)?].heritage.relations?);
        Ok((
            set().unwrap_or_else(|| {
                if chunks.same(lisp, wanted, held) { settings.most_similar } else { settings.most_different }
            }),
            false,
        ))
    }

    /// What one test adds to the activation of a chunk whose value has this similarity; nothing for no effect.
    #[inline]
    pub(super) fn cost(&self, lisp: &mut Lisp, penalty: Val, relation: Relation, similarity: Val) -> Res<Option<f32>> {
        let settings = &self.model.settings;
        let factor = match relation {
            Relation::Is => similarity,
            _ if lisp.compare(similarity, settings.most_similar)?.is_eq() => settings.most_different,
            _ => return Ok(None),
        };
        lisp.multiply(penalty, factor).map(|product| lisp.as_f32(product))
    }

    fn mismatch(&mut self, lisp: &mut Lisp, context: &Context, id: ChunkId) -> Res<f32> {
        let (traced, mut total) = (context.traced, 0.0);
        detail!(self, lisp, traced, "Computing partial matching component");
        for test in &context.tests {
            let held = self.visible(self.model.chunks[id].slots.get(test.slot));
            if traced {
                let text =
                    format!("  comparing slot ~S~%  Requested: {} ~s  Chunk's slot value: ~s", test.relation.sign());
                self.trace(lisp, &text, &[self.model.schema.name(test.slot), test.value, held])?;
            }
            let (similarity, hooked) = self.similarity(lisp, test.value, held)?;
            detail!(
                self,
                lisp,
                traced,
                if hooked { "  similarity hook returns: ~f" } else { "  similarity: ~f" },
                similarity
            );
            let cost = self.cost(lisp, context.penalty, test.relation, similarity)?;
            detail!(self, lisp, traced && cost.is_none(), "  negation test with similarity not ms has no effect");
            detail!(self, lisp, traced, "  effective similarity value is ~f", cost.unwrap_or(0.0));
            total += cost.unwrap_or(0.0);
        }
        detail!(self, lisp, traced, "Total similarity score ~f", total);
        Ok(total)
    }

    fn noise(&mut self, lisp: &mut Lisp, id: ChunkId, word: Option<u32>, traced: bool) -> Res<f32> {
        if let Some(noise) = self.ask(lisp, self.model.settings.noise_hook, &[self.model.chunks[id].name])? {
            detail!(self, lisp, traced, "noise hook returns: ~f", noise);
            return Ok(noise);
        }
        let scale = self.model.settings.activation_noise;
        let transient = scale.map_or(0.0, |scale| logistic_noise(scale, word.unwrap_or_else(|| self.random.word())));
        let permanent = self.permanent_noise(id);
        detail!(self, lisp, traced, "Adding transient noise ~f~%Adding permanent noise ~f", transient, permanent);
        Ok(transient + permanent)
    }

    #[inline]
    pub(super) fn permanent_noise(&mut self, id: ChunkId) -> f32 {
        match (self.model.chunks[id].heritage.permanent_noise, self.model.settings.permanent_noise) {
            (None, Some(scale)) => *self.model.chunks[id].heritage.permanent_noise.insert(self.random.noise(scale)),
            (known, _) => known.unwrap_or(0.0),
        }
    }
}
