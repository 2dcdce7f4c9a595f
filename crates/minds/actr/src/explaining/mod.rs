//! A model as the studio sees it: a lane for each buffer, as in the reference's graphic trace, and what it holds at rest.
//!
//! Watching switches off no shortcut and schedules nothing, so notes do not depend on the trace's parameters. Whatever
//! may draw a number, run Lisp or settle a score is worked out in a [twin](Engine::twin).
//! Productions, memory and vision each have an `explaining` of their own, for what only they can see.

mod events;
mod stores;

use crate::buffers::BufferId;
use crate::chunks::{ChunkId, Slots};
use crate::engine::Engine;
use crate::session::Session;
use crate::spec::{Constraint, Relation};
use mindwright_core::Time;
use mindwright_core::explain::{Condition, Link, Miss, Note, Trace};
use mindwright_lisp::{Budget, Lisp, Val};

/// How many candidates a reason lists.
pub(crate) const MOST_CANDIDATES: usize = 30;

/// What a model writes to during a step that somebody watches.
#[derive(Debug, Default)]
pub(crate) struct Watch {
    pub trace: Trace,
    /// The step's time, on the model's clock.
    now: i64,
    /// By buffer.
    lanes: Vec<events::Lane>,
    /// The conditions of the production that is asked about, as they stood before this conflict resolution.
    pub conditions: Vec<Condition>,
}

impl Watch {
    /// A model with a pace may think past the step's time, which then counts as now.
    fn ago(&self, clock: i64) -> Time {
        Time::from_millis((self.now - clock).max(0) as u64)
    }

    pub fn note(&mut self, clock: i64, note: impl FnOnce() -> Note) {
        let ago = self.ago(clock);
        self.trace.note(|| Note { ago, ..note() });
    }

    pub fn miss(&mut self, clock: i64, summary: String, conditions: Vec<Condition>, blame: Option<String>) {
        self.trace.miss(Miss { summary, conditions, blame, ago: self.ago(clock) });
    }
}

/// Made by the production that was selected last.
pub(crate) fn production_link() -> Link {
    Link::Own("production".into())
}

/// Made by whatever last filled or changed a buffer.
pub(crate) fn contents_link(buffer: BufferId) -> Link {
    Link::Own(format!("contents {buffer}"))
}

/// A value as a model's author would type it.
pub(crate) fn typed(lisp: &Lisp, value: Val) -> String {
    let text = lisp.show(value);
    if text.contains(['"', '|']) { text } else { text.to_lowercase() }
}

/// The symbol that [`typed`] shows as `id`.
pub(crate) fn symbol_of(lisp: &Lisp, id: &str) -> Option<Val> {
    match id.strip_prefix('|').and_then(|rest| rest.strip_suffix('|')) {
        Some(exact) => lisp.find_symbol(exact),
        None => lisp.find_symbol(&id.to_uppercase()),
    }
}

/// Such as `> weight 3`.
pub(crate) fn test_text(lisp: &Lisp, relation: Relation, slot: Val, value: Val) -> String {
    let sign = if relation == Relation::Is { String::new() } else { format!("{} ", relation.sign()) };
    format!("{sign}{} {}", typed(lisp, slot), typed(lisp, value))
}

impl Engine {
    /// Does `work` with the watch, which the engine is without meanwhile.
    #[cold]
    pub fn watching(&mut self, work: impl FnOnce(&mut Engine, &mut Watch)) {
        if let Some(mut watch) = self.watch.0.take() {
            work(self, &mut watch);
            self.watch.0 = Some(watch);
        }
    }

    /// A silent copy, in which anything may be tried.
    pub fn twin(&self, lisp: &Lisp) -> Session {
        let mut twin = Session { lisp: lisp.clone(), engine: self.clone() };
        (twin.engine.output.sink, twin.engine.output.captured) = (None, None);
        twin.lisp.refuel(Budget::Load);
        twin
    }

    pub fn lane(&self, lisp: &Lisp, buffer: BufferId) -> String {
        typed(lisp, self.model.buffers[buffer].name)
    }

    /// A memory's id is its name, unless a production has that.
    pub fn memory_id(&self, lisp: &Lisp, chunk: ChunkId) -> String {
        let name = self.model.chunks[chunk].name;
        format!("{}{}", if self.model.rules.find(name).is_some() { "chunk:" } else { "" }, typed(lisp, name))
    }

    pub fn slots_text(&self, lisp: &Lisp, slots: &Slots) -> String {
        let pair = |(slot, value)| test_text(lisp, Relation::Is, self.model.schema.name(slot), self.visible(value));
        slots.iter().map(pair).collect::<Vec<_>>().join(", ")
    }

    pub fn constraint_text(&self, lisp: &Lisp, constraint: &Constraint) -> String {
        test_text(lisp, constraint.relation, self.model.schema.name(constraint.slot), constraint.value)
    }

    /// Such as `state is waiting`.
    pub fn slot_state(&self, lisp: &Lisp, name: Val, held: Val) -> String {
        let value = held.some().map_or("empty".into(), |held| typed(lisp, self.visible(held)));
        format!("{} is {value}", typed(lisp, name))
    }
}
