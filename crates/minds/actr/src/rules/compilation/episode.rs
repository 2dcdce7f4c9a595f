//! Two firings in turn, and every fact about them that a composition can depend on.

use crate::buffers::BufferId;
use crate::chunks::ChunkId;
use crate::engine::Engine;
use crate::rules::Rule;
use crate::schema::Slot;
use mindwright_core::Random;
use mindwright_lisp::{Lisp, Val};
use serde::{Deserialize, Serialize};

/// Which of the two firings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Turn {
    First,
    Second,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Fact {
    /// The value of a rule's variable, by its place.
    Binding(Turn, u32),
    /// A slot of a buffer's chunk.
    Held(BufferId, Slot),
    /// The name of a buffer's chunk.
    Name(BufferId),
    /// A digest of the chunk that a constant or a rule's variable names.
    Contents(Turn, Val),
}

#[derive(Clone, Copy)]
pub(super) struct Episode<'a> {
    pub engine: &'a Engine,
    pub rules: [&'a Rule; 2],
    pub bindings: [&'a [Val]; 2],
}

impl Episode<'_> {
    /// The fact that is the value of `variable`, if the rule has it.
    pub fn binding(&self, turn: Turn, variable: Val) -> Option<Fact> {
        let place = self.rules[turn as usize].variables.iter().position(|known| *known == variable)?;
        Some(Fact::Binding(turn, place as u32))
    }

    /// The value of `term`, which is a constant or a variable of the rule.
    pub fn value(&self, lisp: &Lisp, turn: Turn, term: Val) -> Val {
        self.binding(turn, term).map_or(term, |fact| self.read(lisp, fact))
    }

    pub fn held(&self, buffer: BufferId) -> Option<ChunkId> {
        self.engine.model.buffers[buffer].chunk
    }

    #[inline]
    pub fn read(&self, lisp: &Lisp, fact: Fact) -> Val {
        let chunks = &self.engine.model.chunks;
        match fact {
            Fact::Binding(turn, place) => self.bindings[turn as usize].get(place as usize).copied().into(),
            Fact::Held(buffer, slot) => {
                self.held(buffer).map(|chunk| self.engine.visible(chunks[chunk].slots.get(slot))).into()
            }
            Fact::Name(buffer) => self.held(buffer).map(|chunk| chunks[chunk].name).into(),
            Fact::Contents(turn, term) => {
                chunks.find(self.value(lisp, turn, term)).map(|it| self.digest(lisp, it)).into()
            }
        }
    }

    fn digest(&self, lisp: &Lisp, chunk: ChunkId) -> Val {
        let model = &self.engine.model;
        let slots = model.chunks[chunk].slots.iter();
        let words = slots.flat_map(|(slot, value)| {
            let by_content = lisp.is_number(value) || lisp.as_str(value).is_some();
            let value =
                if by_content { model.chunks.fingerprint(lisp, value) } else { self.engine.visible(value).bits() };
            [model.schema.name(slot).bits(), value]
        });
        Val::int((words.fold(0, Random::derive) >> 4) as i64)
    }
}
