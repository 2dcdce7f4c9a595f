//! The activation of one chunk, with the trace that `:act` and `:sact` ask for.

use super::history::Working;
use super::{EntryId, Score, Tracer, note};
use crate::agenda::Detail;
use crate::buffers::{BufferId, newest_first};
use crate::chunks::ChunkId;
use crate::engine::Engine;
use crate::output::clock_text;
use crate::real::Real;
use crate::schema::Slot;
use crate::spec::{Constraint, Relation};
use mindwright_cognition::{Learning, Uses, base_level, logistic_noise, retrieval_time};
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// A chunk in a buffer's slot, from which activation spreads.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Source {
    name: Val,
    pub chunk: ChunkId,
    pub fan: u32,
    pub level: Real,
    buffer: u32,
    slot: Slot,
}

/// All that the activations of one retrieval have in common.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Context {
    pub(super) now: i64,
    pub(super) sources: SmallVec<[Source; 4]>,
    /// Nothing without partial matching.
    pub(super) penalty: Option<Real>,
    /// The `=` and `-` tests of the request.
    pub(super) tests: SmallVec<[Constraint; 4]>,
    /// The request, if a hook is to be given it.
    request: Val,
}

impl Context {
    pub fn roots(&self, roots: &mut Vec<Val>) {
        roots.extend(self.tests.iter().map(|test| test.value).chain([self.request]));
    }
}

/// A base level in double precision, which a decay of that type leads to.
fn wide_base_level(uses: &Uses, now: f64, decay: f64, learning: Learning) -> f64 {
    let rise = 1.0 - decay;
    if learning == Learning::Counted {
        let seconds = ((now - uses.created) as f32 / 1000.0).max(0.05);
        return libm::log(uses.count * libm::pow(seconds.into(), -decay) / rise);
    }
    let mut total: f64 = uses.references.iter().rev().map(|time| libm::pow((now - time).max(50.0), -decay)).sum();
    if let Learning::Hybrid(kept) = learning
        && uses.count > kept
    {
        let (oldest, area) =
            (uses.references.first().unwrap_or(&0.0), |time: f64| libm::pow((now - time).max(0.0), rise));
        total +=
            (uses.count - kept) * (area(uses.created) - area(*oldest)) / ((oldest - uses.created).max(50.0) * rise);
    }
    libm::log(total) + libm::log(libm::pow(0.001, -decay))
}

impl Engine {
    /// The tracer that `:act` and `:sact` ask for.
    #[inline]
    pub fn activation_tracer(&self) -> Tracer {
        Tracer::new(self, self.model.settings.activation_trace, self.model.memory.settings.saved_trace != Detail::Never)
    }

    /// What activations for the request `spec` depend on now.
    pub fn context(&self, lisp: &mut Lisp, spec: &[Constraint], penalty: Option<Real>) -> Context {
        let mut context = Context { now: self.clock, penalty, ..Context::default() };
        if self.model.memory.settings.most_association.is_some() {
            newest_first(self.model.buffers.len()).for_each(|buffer| self.add_sources(lisp, buffer, &mut context));
        }
        if penalty.is_some() {
            let tests = spec.iter().filter(|test| !test.relation.is_order() && !self.is_parameter(lisp, test.slot));
            context.tests.extend(tests.copied());
            if self.model.memory.settings.mismatch_hook.is_true() {
                context.request = self.spec_value(lisp, spec);
            }
        }
        context
    }

    /// A buffer's chunk and its share of activation, if it spreads any.
    #[inline]
    fn spreading(&self, lisp: &Lisp, buffer: BufferId) -> Option<(ChunkId, Real)> {
        let buffer = &self.model.buffers[buffer];
        Some((buffer.chunk?, Real::of(lisp, buffer.spread).filter(|spread| *spread != Real::ZERO)?))
    }

    #[inline]
    fn add_sources(&self, lisp: &Lisp, buffer: BufferId, context: &mut Context) {
        let Some((held, spread)) = self.spreading(lisp, buffer) else { return };
        let (chunks, start) = (&self.model.chunks, context.sources.len());
        context.sources.extend(chunks[held].slots.newest_first().into_iter().filter_map(|(slot, name)| {
            let (name, chunk, buffer) = (self.visible(name), chunks.find(name)?, buffer as u32);
            Some(Source { name, chunk, fan: self.fan(chunk), level: spread, buffer, slot })
        }));
        let level = spread / Real::whole((context.sources.len() - start) as i64);
        context.sources[start..].iter_mut().for_each(|source| source.level = level);
    }

    /// Works out a chunk's activation outside any retrieval, and keeps it.
    pub fn rescore(&mut self, lisp: &mut Lisp, context: &Context, entry: EntryId, tracer: &mut Tracer) -> Res<Score> {
        let retrieval = self.stored_score(lisp, entry)?.retrieval;
        let score = Score { retrieval, ..self.score(lisp, context, entry, None, tracer)? };
        *self.model.memory.scores.entry(entry) = score;
        Ok(score)
    }

    /// The activation of a chunk in memory. Its noise comes from `word` if that was drawn beforehand.
    pub(super) fn score(
        &mut self,
        lisp: &mut Lisp,
        context: &Context,
        entry: EntryId,
        word: Option<u32>,
        tracer: &mut Tracer,
    ) -> Res<Score> {
        lisp.spend(1)?;
        let id = self.model.memory.chunk(entry);
        let name = self.model.chunks[id].name;
        note!(self, lisp, tracer, Medium Both, "Computing activation for chunk ~s", name);
        let base = self.base(lisp, entry, context.now, tracer)?;
        let spreads = self.model.memory.settings.most_association.is_some();
        let spread = spreads.then(|| self.spread(lisp, context, id, tracer)).transpose()?;
        let mismatch = context.penalty.map(|penalty| self.mismatch(lisp, context, penalty, id, tracer)).transpose()?;
        let noise = self.noise(lisp, id, word, tracer)?;
        let mut activation = base + spread.unwrap_or(Real::ZERO) + mismatch.unwrap_or(Real::ZERO) + noise;
        if self.model.settings.activation_offsets.is_true() {
            activation = activation + self.offsets(lisp, name, tracer)?;
        }
        note!(self, lisp, tracer, Low Both, "Chunk ~s has an activation of: ~f", name, activation);
        if let Some(notes) = &mut tracer.saved {
            let terms = [Some(activation), Some(base), spread, mismatch, Some(noise)];
            self.episode().workings.entry(name).or_insert(Working { notes: std::mem::take(notes), terms });
        }
        Ok(Score { activation, base, spread: spread.unwrap_or_default(), retrieval: Some((context.now, activation)) })
    }

    fn offsets(&mut self, lisp: &mut Lisp, name: Val, tracer: &mut Tracer) -> Res<Real> {
        let mut total = Real::whole(0);
        for hook in lisp.iter(self.model.settings.activation_offsets).collect::<SmallVec<[Val; 2]>>() {
            if let Some(offset) = self.hooked(lisp, hook, &[name])? {
                note!(self, lisp, tracer, Medium Live, "Adding offset from ~a: ~f", hook, offset);
                total = total + offset;
            }
        }
        Ok(total)
    }

    /// How long it takes to retrieve a chunk with this activation, in milliseconds.
    pub fn latency(&self, activation: Real) -> i64 {
        let (factor, exponent) = (self.model.settings.latency_factor, self.model.memory.settings.latency_exponent);
        if activation.is_double() || exponent.is_double() {
            return (Real::whole(factor) * (-exponent * activation).exp()).wide().round_ties_even() as i64;
        }
        retrieval_time(activation.narrow(), factor, exponent.narrow())
    }

    pub(super) fn learning(&self) -> Learning {
        match self.model.settings.kept_references.0 {
            None => Learning::Exact,
            Some(0.0) => Learning::Counted,
            Some(kept) => Learning::Hybrid(kept),
        }
    }

    #[inline]
    pub(super) fn base(&mut self, lisp: &mut Lisp, entry: EntryId, now: i64, tracer: &mut Tracer) -> Res<Real> {
        let id = self.model.memory.chunk(entry);
        note!(self, lisp, tracer, Medium Both, "Computing base-level");
        if let Some(base) = self.hooked(lisp, self.model.memory.settings.base_hook, &[self.model.chunks[id].name])? {
            note!(self, lisp, tracer, Medium Both, "base-level hook returns: ~f", base);
            note!(self, lisp, tracer, Medium Saved, "Total base-level: ~f", base);
            return Ok(base);
        }
        let (constant, decay) = (self.model.memory.settings.base_constant, self.model.memory.settings.decay);
        let base = match (decay, self.model.chunks[id].heritage.base_level) {
            (None, Some(given)) => {
                note!(self, lisp, tracer, Medium Both, "User provided chunk base-level: ~f", given);
                given
            }
            _ => {
                note!(self, lisp, tracer, Medium Both, "Starting with blc: ~f", constant);
                match decay {
                    Some(decay) => constant + self.learnt(lisp, entry, now, decay, tracer)?,
                    None => constant,
                }
            }
        };
        note!(self, lisp, tracer, Medium Both, "Total base-level: ~f", base);
        Ok(base)
    }

    fn learnt(&mut self, lisp: &mut Lisp, entry: EntryId, now: i64, decay: Real, tracer: &mut Tracer) -> Res<Real> {
        let entry = &self.model.memory.entries[entry];
        if entry.count == Real::ZERO {
            let text = "Cannot compute base-level for a chunk with no references.";
            note!(self, lisp, tracer, Low Saved, text);
            return self.caution(lisp, text, &[]).map(|()| Real::single(-999_999.0));
        }
        lisp.spend(entry.references.len() / 2)?;
        let uses = Uses { created: entry.created as f64, count: entry.count.wide(), references: &entry.references };
        let level = match decay.is_double() {
            true => Real::double(wide_base_level(&uses, now as f64, decay.wide(), self.learning())),
            false => Real::single(base_level(&uses, now as f64, decay.narrow(), self.learning())),
        };
        if !level.wide().is_finite() {
            return mindwright_lisp::fail("a base level is not a real number: with `:ol` on, `:bll` must be below 1");
        }
        if tracer.is_on() {
            let (count, times, created) = (entry.count, super::inspect::times(&entry.references), entry.created);
            let optimized = Val::from(self.parameter(lisp, ":OL").map(|(value, ..)| value));
            let text = "Computing base-level from ~d references (~a)~%  creation time: ~a decay: ~f  \
                Optimized-learning: ~s~%base-level value: ~f";
            note!(self, lisp, tracer, Medium Both, text, count, times, clock_text(created), decay, optimized, level);
        }
        Ok(level)
    }

    fn spread(&mut self, lisp: &mut Lisp, context: &Context, target: ChunkId, tracer: &mut Tracer) -> Res<Real> {
        note!(self, lisp, tracer, Medium Both, "Computing activation spreading from buffers");
        if let Some(total) = self.hooked(lisp, self.model.settings.spreading_hook, &[self.model.chunks[target].name])? {
            note!(self, lisp, tracer, Medium Both, "spreading activation hook returns: ~f", total);
            return Ok(total);
        }
        let (mut total, mut announced, mut unannounced) = (Real::ZERO, None, newest_first(self.model.buffers.len()));
        for source in &context.sources {
            let (buffer, mut level) = (source.buffer as usize, source.level);
            if tracer.is_on() && announced.replace(buffer) != Some(buffer) {
                self.announce_buffers(lisp, context, &mut unannounced, announced, tracer)?;
            }
            let strength = self.strength(lisp, source.name, source.chunk, source.fan, target)?;
            if let Some(hook) = self.model.settings.weight_hook.some()
                && let Some(weight) =
                    self.hooked(lisp, hook, &[self.model.buffers[buffer].name, self.model.schema.name(source.slot)])?
            {
                note!(self, lisp, tracer, Medium Live, "    Wkj hook returns level ~f", weight);
                level = weight;
            }
            let text = "    Spreading activation  ~f from source ~s level  ~f times Sji ~f";
            note!(self, lisp, tracer, Medium Both, text, level * strength, source.name, level, strength);
            total = total + level * strength;
        }
        if tracer.is_on() {
            self.announce_buffers(lisp, context, &mut unannounced, None, tracer)?;
        }
        note!(self, lisp, tracer, Medium Both, "Total spreading activation: ~f", total);
        Ok(total)
    }

    /// Traces the sources of those of `buffers` that spread, as far as `last`.
    fn announce_buffers(
        &mut self,
        lisp: &mut Lisp,
        context: &Context,
        buffers: impl Iterator<Item = BufferId>,
        last: Option<BufferId>,
        tracer: &mut Tracer,
    ) -> Res<()> {
        for id in buffers {
            let Some((chunk, spread)) = self.spreading(lisp, id) else { continue };
            let sources = context.sources.iter().filter(|source| source.buffer as usize == id);
            let names: Vec<Val> = sources.map(|source| source.name).collect();
            let (buffer, chunk) = (self.model.buffers[id].name, self.model.chunks[chunk].name);
            let text = "  Spreading ~f from buffer ~s chunk ~s~%    sources of activation are: ~s";
            note!(self, lisp, tracer, Medium Both, text, spread, buffer, chunk, &names[..]);
            if last == Some(id) {
                break;
            }
        }
        Ok(())
    }

    /// What one test adds to the activation of a chunk whose value has this similarity; nothing for no effect.
    #[inline]
    pub(super) fn cost(&self, lisp: &Lisp, penalty: Real, relation: Relation, similarity: Val) -> Option<Real> {
        let (settings, similarity) = (&self.model.settings, Real::of(lisp, similarity));
        match relation {
            Relation::Is => Some(penalty * similarity?),
            _ if similarity == Real::of(lisp, settings.most_similar) => {
                Some(penalty * Real::of(lisp, settings.most_different)?)
            }
            _ => None,
        }
    }

    pub(super) fn mismatch(
        &mut self,
        lisp: &mut Lisp,
        context: &Context,
        penalty: Real,
        id: ChunkId,
        tracer: &mut Tracer,
    ) -> Res<Real> {
        note!(self, lisp, tracer, Medium Both, "Computing partial matching component");
        let hook = self.model.memory.settings.mismatch_hook;
        if let Some(total) = self.hooked(lisp, hook, &[self.model.chunks[id].name, context.request])? {
            note!(self, lisp, tracer, Medium Both, "partial matching hook returns: ~f", total);
            return Ok(total);
        }
        let mut total = Real::ZERO;
        for test in &context.tests {
            let held = self.visible(self.model.chunks[id].slots.get(test.slot));
            let text = match test.relation {
                Relation::Is => "  comparing slot ~S~%  Requested: = ~s  Chunk's slot value: ~s",
                _ => "  comparing slot ~S~%  Requested: - ~s  Chunk's slot value: ~s",
            };
            note!(self, lisp, tracer, Medium Both, text, self.model.schema.name(test.slot), test.value, held);
            let (similarity, hooked) = self.similarity(lisp, test.value, held)?;
            let text = if hooked { "  similarity hook returns: ~f" } else { "  similarity: ~f" };
            note!(self, lisp, tracer, Medium Live, text, similarity);
            note!(self, lisp, tracer, Medium Saved, "  similarity: ~f", similarity);
            let cost = self.cost(lisp, penalty, test.relation, similarity);
            if cost.is_none() {
                note!(self, lisp, tracer, Medium Live, "  negation test with similarity not ms has no effect");
            }
            note!(self, lisp, tracer, Medium Both, "  effective similarity value is ~f", cost.unwrap_or_default());
            total = total + cost.unwrap_or_default();
        }
        note!(self, lisp, tracer, Medium Both, "Total similarity score ~f", total);
        Ok(total)
    }

    #[inline]
    fn noise(&mut self, lisp: &mut Lisp, id: ChunkId, word: Option<u32>, tracer: &mut Tracer) -> Res<Real> {
        if let Some(noise) = self.hooked(lisp, self.model.settings.noise_hook, &[self.model.chunks[id].name])? {
            note!(self, lisp, tracer, Medium Both, "noise hook returns: ~f", noise);
            return Ok(noise);
        }
        let draw = |scale| scale * Real::single(logistic_noise(1.0, word.unwrap_or_else(|| self.random.word())));
        let transient = self.model.memory.settings.activation_noise.map_or(Real::ZERO, draw);
        let permanent = self.permanent_noise(id);
        let text = "Adding transient noise ~f~%Adding permanent noise ~f";
        note!(self, lisp, tracer, Medium Both, text, transient, permanent);
        Ok(transient + permanent)
    }

    #[inline]
    pub(super) fn permanent_noise(&mut self, id: ChunkId) -> Real {
        Real::single(match (self.model.chunks[id].heritage.permanent_noise, self.model.settings.permanent_noise) {
            (None, Some(scale)) => *self.model.chunks[id].heritage.permanent_noise.insert(self.random.noise(scale)),
            (known, _) => known.unwrap_or(0.0),
        })
    }
}
