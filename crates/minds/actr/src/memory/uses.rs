//! A memory's history of use, as plain data that can be read and replaced.

use super::{EntryId, Tracer};
use crate::engine::Engine;
use crate::real::Real;
use mindwright_lisp::{Lisp, Res};
use serde::{Deserialize, Serialize};

/// No more references than this are made up for uses that were only counted.
const MOST_MADE_UP: f64 = 100_000.0;

/// When a memory was made and used, in milliseconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    created: i64,
    count: f64,
    references: Vec<f64>,
}

impl Engine {
    pub fn history_of(&self, entry: EntryId) -> History {
        let entry = &self.model.memory.entries[entry];
        History { created: entry.created, count: entry.count.wide(), references: entry.references.to_vec() }
    }

    /// If this model keeps more references than `history` has, the earlier ones are taken to be evenly spaced.
    pub fn set_history(&mut self, lisp: &mut Lisp, entry: EntryId, history: &History) -> Res<()> {
        let History { created, count, ref references } = *history;
        let wanted = self.model.settings.kept_references.0.unwrap_or(MOST_MADE_UP.max(references.len() as f64));
        let wanted = wanted.min(count) as usize;
        let (missing, end) = (wanted.saturating_sub(references.len()), references.first().copied());
        let gap = (end.unwrap_or(self.clock as f64) - created as f64) / missing as f64;
        let made_up = (0..missing).map(|index| created as f64 + gap * index as f64);
        let known = &references[references.len().saturating_sub(wanted)..];
        let entry = self.edit_entry(lisp, entry)?;
        entry.created = created;
        entry.count = if count.fract() == 0.0 { Real::whole(count as i64) } else { Real::single(count as f32) };
        entry.references = made_up.chain(known.iter().copied()).collect();
        Ok(())
    }

    /// Makes an entry as if it had only now entered memory.
    pub fn renew_entry(&mut self, lisp: &mut Lisp, entry: EntryId) -> Res<()> {
        let history = History { created: self.clock, count: 1.0, references: vec![self.clock as f64] };
        self.set_history(lisp, entry, &history)
    }

    pub fn add_use(&mut self, lisp: &mut Lisp, entry: EntryId) -> Res<()> {
        self.add_reference(lisp, entry)
    }

    /// An entry's base level at `time`, if it is not used before then.
    pub fn base_level_at(&mut self, lisp: &mut Lisp, entry: EntryId, time: i64) -> Res<f64> {
        self.base(lisp, entry, time, &mut Tracer::default()).map(Real::wide)
    }

    /// An entry's activation in a retrieval now, with fresh noise.
    pub fn draw_activation(&mut self, lisp: &mut Lisp, entry: EntryId) -> Res<f64> {
        let context = self.context(lisp, &[], None);
        self.score(lisp, &context, entry, None, &mut Tracer::default()).map(|score| { score.activation }.wide())
    }
}
