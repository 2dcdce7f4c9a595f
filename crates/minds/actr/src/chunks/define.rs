//! `define-chunks`: from descriptions to chunks.

use super::{Chunk, ChunkId, Slots};
use crate::engine::Engine;
use crate::schema::{Slot, is_name};
use crate::spec::{Token, tokens};
use mindwright_core::Diagnostic;
use mindwright_lisp::{Lisp, Res, Val};
use smallvec::SmallVec;

const NO_SUCH_TYPE: &str = "chunk-type specified does not exist.";

/// Why a chunk cannot be defined: a control string, and the part of the definition that it may quote.
type Reason = (&'static str, Val);

/// The parts of `([name] [documentation] [isa type] slot value ...)`.
struct Outline<'a> {
    name: Option<Val>,
    documentation: Val,
    /// The type's place among the types.
    kind: Option<usize>,
    pairs: &'a [Token],
}

impl Engine {
    /// All names exist before any values are checked, so chunks may refer to later ones.
    pub fn define_chunks(&mut self, lisp: &mut Lisp, definitions: Val) -> Res<Vec<ChunkId>> {
        let all = tokens(lisp, definitions)?;
        let bare = all.iter().all(|token| token.value.is_symbol());
        if !bare && !all.iter().all(|token| token.value.is_list()) {
            let text = "Invalid chunk definitions list provided to define-chunks ~s.  Must be all lists or all names.";
            return self.refuse(lisp, text, &[definitions]).map(|_| Vec::new());
        }
        let (mut made, mut parts) = (Vec::with_capacity(all.len()), Vec::with_capacity(16));
        lisp.reserve(all.len() * size_of::<Chunk>())?;
        self.model.chunks.all.reserve(all.len() + all.len() / 16);
        for definition in all {
            parts.clear();
            parts.extend(bare.then_some(definition));
            let tails = lisp.tails(definition.value);
            parts.extend(tails.map(|tail| Token { value: lisp.first(tail), position: lisp.position(tail) }));
            lisp.spend(parts.len() / 4)?;
            match self.parse_chunk(lisp, definition.value, &parts)? {
                Ok(chunk) => made.push(self.add_chunk(lisp, chunk)?),
                Err(reason) => self.reject_chunk(lisp, definition, reason)?,
            }
        }
        for id in &made {
            let (chunks, slots) = (&self.model.chunks, &self.model.chunks[*id].slots);
            if !slots.values().all(|value| chunks.is_known(value)) {
                slots.newest_first().into_iter().rev().try_for_each(|(_, value)| self.ensure_chunk(lisp, value))?;
            }
        }
        Ok(made)
    }

    #[cold]
    fn reject_chunk(&mut self, lisp: &mut Lisp, definition: Token, (reason, part): Reason) -> Res<()> {
        if reason != NO_SUCH_TYPE {
            let reason = reason.trim_end_matches('.').replace("~s", &lisp.show(part));
            self.report(
                lisp,
                definition.position,
                Diagnostic::error(format!("this chunk cannot be defined: {reason}")),
            );
        }
        self.warn(lisp, &format!("Invalid chunk definition: ~S {reason}"), &[definition.value, part])
    }

    fn outline<'a>(&mut self, lisp: &Lisp, parts: &'a [Token]) -> Result<Outline<'a>, &'static str> {
        let (schema, is_text) = (&self.model.schema, |part: &Token| lisp.as_str(part.value).is_some());
        let is_isa = |part: &Token| part.value == self.model.chunks.isa;
        let Some(isa) = parts.iter().position(is_isa) else {
            let (head, pairs) = parts.split_at(parts.len() % 2);
            return Ok(Outline {
                name: head.first().map(|name| name.value),
                documentation: Val::NIL,
                kind: None,
                pairs,
            });
        };
        let (kind, pairs) = match &parts[isa + 1..] {
            rest if rest.iter().any(is_isa) => return Err("has more than one ISA."),
            _ if isa > 2 => return Err("too many specifiers before ISA."),
            [] => return Err("no chunk-type specified after ISA."),
            [kind, pairs @ ..] => (kind, pairs),
        };
        let Some(place) = schema.types.get_index_of(&kind.value) else {
            self.report(lisp, kind.position, schema.no_such_type(lisp, kind.value));
            return Err(NO_SUCH_TYPE);
        };
        let (name, documentation) = match &parts[..isa] {
            [name, text] if is_text(text) => (Some(name.value), text.value),
            [text, _] if is_text(text) => (None, text.value),
            [_, _] => return Err("non-string between name and isa."),
            _ if pairs.len() % 2 == 1 => return Err("odd number of items after type specification."),
            [text] if is_text(text) => (None, text.value),
            head => (head.first().map(|name| name.value), Val::NIL),
        };
        Ok(Outline { name, documentation, kind: Some(place), pairs })
    }

    /// The chunk that `parts` describe, or why there is none.
    fn parse_chunk(&mut self, lisp: &mut Lisp, definition: Val, parts: &[Token]) -> Res<Result<Chunk, Reason>> {
        let Outline { name, documentation, kind, pairs } = match self.outline(lisp, parts) {
            Ok(outline) => outline,
            Err(reason) => return Ok(Err((reason, Val::NIL))),
        };
        let name = name.unwrap_or_else(|| self.model.chunks.next_name(lisp, self.model.schema.type_name(kind)));
        if !is_name(lisp, name) {
            let symbol = name.is_symbol() && name.is_true() && !lisp.is_keyword(name) || definition == name;
            let fault = if symbol {
                "chunk name must be a symbol starting with an alphanumeric character."
            } else {
                "chunk name is not a valid symbol."
            };
            return Ok(Err((fault, name)));
        }
        if self.model.chunks.find(name).is_some() {
            return Ok(Err(("names a chunk which already exists.", name)));
        }
        let mut given = SmallVec::<[(Slot, Val); 12]>::new();
        for pair in pairs.chunks(2) {
            let (slot, schema) = (pair[0].value, &self.model.schema);
            let allowed = |index: &Slot| {
                kind.is_some_and(|kind| schema.types[kind].possible.contains(index))
                    || is_name(lisp, slot) && kind.is_none_or(|kind| schema.admits(kind, *index))
            };
            let slot = match schema.slot(slot).filter(allowed) {
                Some(slot) => slot,
                None if !is_name(lisp, slot) => return Ok(Err(("invalid slot name ~s.", slot))),
                None => self.extend_for(lisp, pair[0], kind, name, definition)?,
            };
            given.push((slot, pair.get(1).map_or(Val::NIL, |value| value.value)));
        }
        let mut slots: Slots = given.iter().copied().collect();
        for &(slot, default) in kind.iter().flat_map(|kind| &self.model.schema.types[*kind].slots) {
            if default.is_true() && given.iter().all(|(own, _)| *own != slot) {
                slots.set(slot, default);
            }
        }
        Ok(Ok(Chunk { slots: slots.reversed(), documentation, ..Chunk::named(name) }))
    }

    #[cold]
    fn extend_for(
        &mut self,
        lisp: &mut Lisp,
        slot: Token,
        kind: Option<usize>,
        chunk: Val,
        definition: Val,
    ) -> Res<Slot> {
        let kind = kind.map(|kind| self.model.schema.type_name(Some(kind)));
        self.report(lisp, slot.position, self.model.schema.undeclared(lisp, kind, slot.value));
        if let Some(kind) = kind {
            let text =
                "Invalid slot ~s specified when creating chunk ~s with type ~s.  Extending chunks with slot named ~s.";
            self.warn(lisp, text, &[slot.value, chunk, kind, slot.value])?;
        } else {
            let text = "Extending chunks with slot named ~s because of chunk definition ~s";
            self.caution(lisp, text, &[slot.value, definition])?;
        }
        self.extend_slots(lisp, slot.value, true)?;
        Ok(self.model.schema.edit().extend(slot.value))
    }
}
