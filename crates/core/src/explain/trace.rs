//! Where a mind writes during one step.

use super::{Miss, Note, PartName, Reason};
use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    #[default]
    NoNotes,
    Notes,
    /// Notes with their reasons, which may be slow to work out.
    Reasons,
}

/// What a reader asks of a mind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wants {
    /// The technique's own trace, as its original prints it.
    pub text: bool,
    pub detail: Detail,
    /// A part to account for whenever it might have run and does not.
    pub why_not: Option<PartName>,
}

impl Wants {
    pub const TEXT: Wants = Wants { text: true, detail: Detail::NoNotes, why_not: None };

    pub fn notes(detail: Detail) -> Wants {
        Wants { detail, ..Wants::default() }
    }
}

/// Text is written to it with `write!`. What nobody wants is not worked out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    pub wants: Wants,
    pub text: String,
    /// In the order that they happened.
    pub notes: Vec<Note>,
    pub misses: Vec<Miss>,
    /// Whether notes or misses were dropped, as a mind that loops makes too many.
    pub has_overflowed: bool,
}

impl Trace {
    /// How many notes, and how many misses, one step keeps.
    pub const MOST: usize = 20_000;

    pub fn new(wants: Wants) -> Trace {
        Trace { wants, ..Trace::default() }
    }

    pub fn wants_notes(&self) -> bool {
        self.wants.detail >= Detail::Notes
    }

    pub fn wants_reasons(&self) -> bool {
        self.wants.detail == Detail::Reasons && self.notes.len() < Self::MOST
    }

    pub fn note(&mut self, note: impl FnOnce() -> Note) {
        if self.wants_notes() {
            self.has_overflowed |= self.notes.len() >= Self::MOST;
            self.notes.extend((self.notes.len() < Self::MOST).then(note));
        }
    }

    pub fn note_with(&mut self, note: impl FnOnce() -> Note, reason: impl FnOnce() -> Reason) {
        let reason = self.wants_reasons().then(|| Box::new(reason()));
        self.note(|| Note { reason, ..note() });
    }

    /// The id of this mind's part that is asked about.
    pub fn why_not(&self) -> Option<&str> {
        self.wants.why_not.as_ref().filter(|part| part.layer.is_empty()).map(|part| &*part.id)
    }

    pub fn miss(&mut self, miss: Miss) {
        self.has_overflowed |= self.misses.len() >= Self::MOST;
        self.misses.extend((self.misses.len() < Self::MOST).then_some(miss));
    }

    /// An empty trace for the mind in one of this mind's layers.
    pub fn for_layer(&self, layer: &str) -> Trace {
        let asked = self.wants.why_not.as_ref().filter(|part| part.layer == layer);
        let why_not = asked.map(|part| PartName { layer: String::new(), id: part.id.clone() });
        Trace::new(Wants { why_not, ..self.wants })
    }

    /// Takes the notes and misses of what [`Trace::for_layer`] gave.
    pub fn absorb(&mut self, layer: &str, seat: u64, inner: Trace) {
        self.has_overflowed |= inner.has_overflowed;
        inner.notes.into_iter().for_each(|note| self.note(|| Note { layer: layer.to_owned(), seat, ..note }));
        inner.misses.into_iter().for_each(|miss| self.miss(miss));
    }

    pub fn push_str(&mut self, text: &str) {
        if self.wants.text {
            self.text.push_str(text);
        }
    }
}

impl fmt::Write for Trace {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push_str(text);
        Ok(())
    }

    fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> fmt::Result {
        if self.wants.text { self.text.write_fmt(text) } else { Ok(()) }
    }
}
