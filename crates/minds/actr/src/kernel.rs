//! An ACT-R model that another language drives: its conflict resolution, utility learning and declarative memory.
//!
//! The caller tests each production's conditions, as an `!eval!` would, and keeps what each memory is about. Only
//! numbers cross here, so no text of the caller's can become Lisp.

use crate::chunks::{Chunk, Slots};
use crate::engine::{END_OF_TIME, Engine};
use crate::memory::History;
use crate::random::Stream;
use crate::real::Real;
use crate::session::Session;
use mindwright_core::{Diagnostic, Limits, Source, Time};
use mindwright_lisp::{Budget, Lisp, Res, Val};
use serde::{Deserialize, Serialize};
use std::fmt::Write;

/// No reward or utility is larger, so that their sums stay finite in single floats.
const LARGEST: f64 = 1e30;

/// ACT-R's parameters of these meanings. Zero turns a noise off.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// `:ul`.
    pub learns_utilities: bool,
    /// `:alpha`, above 0.
    pub learning_rate: f64,
    /// `:egs`.
    pub utility_noise: f64,
    /// `:bll`, between 0 and 1.
    pub decay: f64,
    /// `:ans`.
    pub activation_noise: f64,
    /// `:lf`, in seconds.
    pub latency_factor: f64,
    /// `:ol`: how many of a memory's latest uses count exactly.
    pub kept_uses: u32,
}

/// Productions and memories are each numbered from zero.
#[derive(Debug, Serialize, Deserialize)]
pub struct Kernel {
    session: Session,
    memories: u32,
}

mindwright_core::share!(Kernel { shared: [session], own: [memories] });

fn single(number: f64) -> f32 {
    if number.is_nan() { 0.0 } else { number.clamp(-LARGEST, LARGEST) as f32 }
}

impl Kernel {
    /// A model with a production for each of `utilities`, as an image that clones share.
    pub fn new(tuning: Tuning, utilities: &[f64], limits: Limits) -> Result<Kernel, Diagnostic> {
        let [rate, noise, decay, unreliability] =
            [tuning.learning_rate, tuning.utility_noise, tuning.decay, tuning.activation_noise]
                .map(|number| format!("{:.9}", single(number)));
        let unreliability = if tuning.activation_noise < 1e-9 { "nil" } else { &unreliability };
        let mut text = format!(
            "(define-model kernel (sgp :v nil :style-warnings nil :esc t :er t :ul {} :alpha {rate} :egs {noise} \
             :ol {} :bll {decay} :ans {unreliability} :lf {:.3}) (chunk-type memory number)",
            if tuning.learns_utilities { "t" } else { "nil" },
            tuning.kept_uses.max(1),
            single(tuning.latency_factor),
        );
        (0..utilities.len()).for_each(|number| _ = write!(text, " (p rule-{number} ==>)"));
        let mut session = Session::new(limits, 0, None)?;
        let evaluate = |session: &mut Session, form| session.evaluate(form).map(drop);
        session.each_form(&Source::new("", &(text + ")")), evaluate).map_err(|unwind| unwind.into_diagnostic())?;
        let mut kernel = Kernel { session, memories: 0 };
        (0..).zip(utilities).for_each(|(rule, utility)| kernel.set_utility(rule, *utility));
        kernel.session.freeze_image();
        Ok(kernel)
    }

    pub fn seed(&mut self, seed: u64) {
        self.session.engine.random.clone_from(&Stream::new(seed >> 32, 0));
    }

    pub fn set_clock(&mut self, now: Time) {
        self.session.engine.clock = on_clock(now);
        self.session.engine.resume_waiting_for_reward();
    }

    /// The time until the clock is next set is not taken off any reward.
    pub fn pause(&mut self) {
        self.session.engine.stop_waiting_for_reward();
    }

    fn work<T>(&mut self, work: impl FnOnce(&mut Engine, &mut Lisp) -> Res<T>) -> Result<T, Diagnostic> {
        let Session { lisp, engine } = &mut self.session;
        lisp.refuel(Budget::Load);
        work(engine, lisp).map_err(|unwind| unwind.into_diagnostic())
    }

    /// Selects one of the productions that match, which shares in the next reward.
    pub fn choose(&mut self, matching: &[u32]) -> Result<Option<u32>, Diagnostic> {
        self.work(|engine, lisp| engine.select_among(lisp, matching))
    }

    pub fn reward(&mut self, reward: f64) -> Result<(), Diagnostic> {
        if !self.session.engine.model.settings.utility_learning {
            return Ok(());
        }
        self.work(|engine, lisp| engine.propagate_reward(lisp, Val::single(single(reward))))
    }

    pub fn utility(&self, rule: u32) -> f64 {
        self.session.engine.model.rules.merits[rule as usize].u.into()
    }

    /// Its utility with the noise of the last choice that it took part in.
    pub fn drawn_utility(&self, rule: u32) -> f64 {
        let Session { lisp, engine } = &self.session;
        lisp.as_f64(engine.model.rules.merits[rule as usize].last_utility()).unwrap_or(0.0)
    }

    pub fn set_utility(&mut self, rule: u32, utility: f64) {
        let Session { lisp, engine } = &mut self.session;
        engine.model.rules.merits[rule as usize].set_utility(lisp, Val::single(single(utility)));
    }

    /// Each production that has been selected since the last reward, and the millisecond when.
    pub fn selections(&self) -> &[(u32, i64)] {
        &self.session.engine.model.rules.history
    }

    pub fn set_selections(&mut self, selections: Vec<(u32, i64)>) {
        self.session.engine.model.rules.history = selections;
    }

    /// Makes `memory` one that has been used once, now. It replaces any of that number, or is the next.
    pub fn memorise(&mut self, memory: u32) -> Result<(), Diagnostic> {
        if memory < self.memories {
            return self.work(|engine, lisp| engine.renew_entry(lisp, memory));
        }
        self.memories += 1;
        self.work(|engine, lisp| {
            let slot = engine.model.schema.slot(lisp.intern("NUMBER")).unwrap_or_default();
            let name = engine.model.chunks.new_name(lisp, "MEMORY");
            let slots = Slots::from_iter([(slot, Val::int(memory.into()))]);
            let chunk = engine.add_chunk(lisp, Chunk { slots, ..Chunk::named(name) })?;
            engine.add_to_memory(lisp, &[chunk])
        })
    }

    /// Adds a use now, as clearing its chunk from a buffer does.
    pub fn rehearse(&mut self, memory: u32) -> Result<(), Diagnostic> {
        self.work(|engine, lisp| engine.add_use(lisp, memory))
    }

    /// Its activation now, with fresh noise.
    pub fn activation(&mut self, memory: u32) -> Result<f64, Diagnostic> {
        self.work(|engine, lisp| engine.draw_activation(lisp, memory))
    }

    /// Its activation now, without noise.
    pub fn base_level(&mut self, memory: u32) -> Result<f64, Diagnostic> {
        self.work(|engine, lisp| engine.base_level_at(lisp, memory, engine.clock))
    }

    /// How long it takes to retrieve a memory with this activation.
    pub fn latency(&self, activation: f64) -> Time {
        let millis = self.session.engine.latency(Real::single(single(activation)));
        Time::from_millis(millis.clamp(0, END_OF_TIME) as u64)
    }

    /// The first millisecond from now at which its base level is below `threshold`, unless it is used again.
    pub fn fades_at(&mut self, memory: u32, threshold: f64) -> Result<Time, Diagnostic> {
        self.work(|engine, lisp| {
            let (now, mut span) = (engine.clock, 1);
            let mut holds = |time| engine.base_level_at(lisp, memory, time).map(|level| level >= threshold);
            let mut low = now - 1;
            while span < END_OF_TIME && holds(now + span)? {
                (low, span) = (now + span, span * 4);
            }
            let mut high = now + span;
            while high - low > 1 {
                let middle = low + (high - low) / 2;
                if holds(middle)? { low = middle } else { high = middle }
            }
            Ok(Time::from_millis(high as u64))
        })
    }

    pub fn history(&self, memory: u32) -> History {
        self.session.engine.history_of(memory)
    }

    pub fn set_history(&mut self, memory: u32, history: &History) -> Result<(), Diagnostic> {
        self.work(|engine, lisp| engine.set_history(lisp, memory, history))
    }
}

/// A game's time on a model's clock.
pub(crate) fn on_clock(time: Time) -> i64 {
    (time.millis() as i64).min(END_OF_TIME)
}
