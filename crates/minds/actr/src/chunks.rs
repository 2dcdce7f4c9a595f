//! Chunks: their slots, names, equality, copies and definitions.

use crate::engine::Engine;
use crate::schema::{Slot, is_name};
use crate::spec::{Token, tokens};
use mindwright_core::{Diagnostic, Layered, LayeredMap, Random, share};
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct ChunkId(u32);

/// The filled slots of a chunk, in order.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Slots(SmallVec<[(Slot, Val); 5]>);

impl Clone for Slots {
    #[inline]
    fn clone(&self) -> Slots {
        Slots(SmallVec::from_slice(&self.0))
    }
}

impl Slots {
    #[inline]
    pub fn get(&self, slot: Slot) -> Val {
        self.0.iter().find(|(own, _)| *own == slot).map_or(Val::NIL, |(_, value)| *value)
    }

    #[inline]
    pub fn set(&mut self, slot: Slot, value: Val) {
        let index = self.0.iter().position(|(own, _)| *own >= slot).unwrap_or(self.0.len());
        match (self.0.get_mut(index).filter(|(own, _)| *own == slot), value.is_true()) {
            (Some(place), true) => place.1 = value,
            (Some(_), false) => _ = self.0.remove(index),
            (None, true) => self.0.insert(index, (slot, value)),
            (None, false) => {}
        }
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Slot, Val)> + DoubleEndedIterator + Clone {
        self.0.iter().copied()
    }

    pub fn values(&self) -> impl Iterator<Item = Val> {
        self.iter().map(|(_, value)| value)
    }
}

impl FromIterator<(Slot, Val)> for Slots {
    fn from_iter<I: IntoIterator<Item = (Slot, Val)>>(pairs: I) -> Slots {
        let mut slots = Slots::default();
        pairs.into_iter().for_each(|(slot, value)| slots.set(slot, value));
        slots
    }
}

/// The subsymbolic quantities that a copy takes from its original.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Heritage {
    pub base_level: Option<f32>,
    /// Drawn when it is first needed.
    pub permanent_noise: Option<f32>,
    /// The original's fan.
    pub fan: u32,
    /// The chunk whose similarities and strengths of association it has.
    pub relations: Option<ChunkId>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Chunk {
    pub name: Val,
    pub slots: Slots,
    pub documentation: Val,
    pub copied_from: Val,
    /// Its number in declarative memory.
    pub entry: Option<u32>,
    pub immutable: bool,
    /// A buffer's own chunk, which is refilled and never stored.
    pub reusable: bool,
    pub heritage: Heritage,
}

impl Chunk {
    pub fn named(name: Val) -> Chunk {
        Chunk { name, ..Chunk::default() }
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Chunks {
    all: Layered<Chunk>,
    /// By the number of a symbol. The name of a chunk that was merged leads to the one it joined.
    by_name: Layered<Option<ChunkId>>,
    /// The next number for each prefix of a name.
    counters: LayeredMap<Val, u64>,
    has_aliases: bool,
}

share!(Chunks { shared: [all, by_name, counters], own: [has_aliases] });

impl Index<ChunkId> for Chunks {
    type Output = Chunk;

    #[inline]
    fn index(&self, id: ChunkId) -> &Chunk {
        &self.all[id.0]
    }
}

impl IndexMut<ChunkId> for Chunks {
    #[inline]
    fn index_mut(&mut self, id: ChunkId) -> &mut Chunk {
        &mut self.all[id.0]
    }
}

/// The low bits of a fingerprint that is a hash. No symbol or integer has them.
const HASHED: u64 = Val::UNBOUND.bits();

pub(crate) fn hash_text(text: &str) -> u64 {
    text.chars().flat_map(char::to_uppercase).fold(0, |hash, c| Random::derive(hash, c.into()))
}

impl Chunks {
    #[inline]
    pub fn find(&self, name: Val) -> Option<ChunkId> {
        if name.is_symbol() { *self.by_name.get(name.index())? } else { None }
    }

    /// Whether `value` can go in a slot without a chunk being made for it.
    #[inline]
    pub fn is_known(&self, value: Val) -> bool {
        !value.is_symbol() || self.find(value).is_some() || value == Val::NIL || value == Val::T
    }

    pub fn add(&mut self, chunk: Chunk) -> ChunkId {
        let id = ChunkId(self.all.len());
        *self.by_name.reach(chunk.name.index(), None) = Some(id);
        self.all.push(chunk);
        id
    }

    pub fn forget(&mut self, name: Val) {
        self.by_name[name.index()] = None;
    }

    /// Makes the name of `merged` another name for `kept`.
    pub fn alias(&mut self, merged: ChunkId, kept: ChunkId) {
        let name = self[merged].name;
        (self.by_name[name.index()], self.has_aliases) = (Some(kept), true);
    }

    /// Every name, oldest first.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = Val> {
        self.all.iter().map(|chunk| chunk.name).filter(|name| self.find(*name).is_some())
    }

    /// Makes room for the name of each existing symbol, so that an instance's own names take little space.
    pub fn cover(&mut self, symbol: Val) {
        self.by_name.reach(symbol.index(), None);
    }

    #[inline]
    pub fn true_name(&self, value: Val) -> Val {
        if self.has_aliases { self.find(value).map_or(value, |id| self[id].name) } else { value }
    }

    /// Slot equality: it ignores the case of strings, the type of numbers, and which of a chunk's names is used.
    #[inline]
    pub fn same(&self, lisp: &mut Lisp, a: Val, b: Val) -> bool {
        if a.is_symbol() {
            return a == b || self.has_aliases && self.true_name(a) == self.true_name(b);
        }
        // Should `equalp` run out of work, the next instruction or event reports that.
        a == b || !(b.is_symbol() || a.as_int().and(b.as_int()).is_some()) && lisp.equalp(a, b).unwrap_or(false)
    }

    /// Equal for values that are the same. For a symbol or a small integer, only for those.
    #[inline]
    pub fn fingerprint(&self, lisp: &Lisp, value: Val) -> u64 {
        if value.is_symbol() || value.as_int().is_some() {
            self.true_name(value).bits()
        } else {
            Chunks::hash(lisp, value)
        }
    }

    fn hash(lisp: &Lisp, value: Val) -> u64 {
        match lisp.as_f64(value) {
            Some(x) if x.fract() == 0.0 && x.abs() < 4e18 => Val::int(x as i64).bits(),
            Some(x) => Random::derive(0, x.to_bits()) << 4 | HASHED,
            None => lisp.as_str(value).map_or(0, hash_text) << 4 | HASHED,
        }
    }

    pub fn have_same_slots(&self, lisp: &mut Lisp, a: ChunkId, b: ChunkId) -> bool {
        let (a, b) = (self[a].slots.iter(), self[b].slots.iter());
        a.len() == b.len() && a.zip(b).all(|(a, b)| a.0 == b.0 && self.same(lisp, a.1, b.1))
    }

    /// The next name that starts with `prefix` and is no chunk's.
    pub fn new_name(&mut self, lisp: &mut Lisp, prefix: &str) -> Val {
        let mut name = prefix.to_uppercase();
        let (stem, length) = (lisp.intern(&name), name.len());
        loop {
            let counter = self.counters.entry(stem);
            name.truncate(length);
            name.push_str(&counter.to_string());
            *counter += 1;
            let symbol = lisp.intern(&name);
            if self.find(symbol).is_none() {
                return symbol;
            }
        }
    }

    pub fn roots(&self, roots: &mut Vec<Val>) {
        let held = self.all.iter().flat_map(|chunk| chunk.slots.values().chain([chunk.documentation]));
        roots.extend(held.filter(|value| !value.is_symbol()));
    }
}

impl Engine {
    /// Stores a new chunk, and counts it against the mind's memory.
    pub fn add_chunk(&mut self, lisp: &mut Lisp, chunk: Chunk) -> Res<ChunkId> {
        lisp.account(2 * size_of::<Chunk>() + 64 * chunk.slots.iter().len())?;
        Ok(self.model.chunks.add(chunk))
    }

    /// A slot's value as programs see it.
    #[inline]
    pub fn visible(&self, value: Val) -> Val {
        if self.model.settings.normalise { self.model.chunks.true_name(value) } else { value }
    }

    pub fn need_chunk(&mut self, lisp: &mut Lisp, name: Val) -> Res<Option<ChunkId>> {
        let found = self.model.chunks.find(name);
        if found.is_none() {
            self.warn(lisp, "~S does not name a chunk in the current model.", &[name])?;
        }
        Ok(found)
    }

    /// Makes an empty chunk for a symbol that is used as a value and names none.
    #[inline]
    pub fn ensure_chunk(&mut self, lisp: &mut Lisp, value: Val) -> Res<()> {
        if self.model.chunks.is_known(value) || lisp.is_keyword(value) {
            Ok(())
        } else {
            self.create_missing(lisp, value)
        }
    }

    #[cold]
    fn create_missing(&mut self, lisp: &mut Lisp, value: Val) -> Res<()> {
        self.caution(lisp, "Creating chunk ~S with no slots", &[value])?;
        self.add_chunk(lisp, Chunk::named(value)).map(drop)
    }

    /// What a copy of `original` inherits.
    #[inline]
    pub fn heritage(&mut self, original: ChunkId) -> Heritage {
        let mut heritage = self.model.chunks[original].heritage;
        if let (None, Some(scale)) = (heritage.permanent_noise, self.model.settings.permanent_noise) {
            heritage.permanent_noise = Some(self.random.noise(scale));
        }
        heritage.fan = if self.model.settings.most_association.is_some() { self.fan_out(original) } else { 0 };
        heritage
    }

    pub fn copy_chunk(&mut self, lisp: &mut Lisp, original: ChunkId) -> Res<ChunkId> {
        let (heritage, Chunk { name: copied_from, slots, .. }) =
            (self.heritage(original), self.model.chunks[original].clone());
        let name = self.model.chunks.new_name(lisp, &format!("{}-", lisp.name(copied_from)));
        let copy = self.add_chunk(lisp, Chunk { slots, copied_from, heritage, ..Chunk::named(name) })?;
        self.inherit_relations(copy);
        Ok(copy)
    }

    /// The chunk that `id` is a copy of, while the two are still equal.
    pub fn original(&self, lisp: &mut Lisp, id: ChunkId) -> Option<ChunkId> {
        let chunks = &self.model.chunks;
        chunks.find(chunks[id].copied_from).filter(|original| chunks.have_same_slots(lisp, id, *original))
    }

    /// `define-chunks`. All names exist before any values are checked, so chunks may refer to later ones.
    pub fn define_chunks(&mut self, lisp: &mut Lisp, definitions: Val) -> Res<Vec<ChunkId>> {
        let all = tokens(lisp, definitions)?;
        if !all.iter().all(|token| token.value.is_symbol()) && !all.iter().all(|token| token.value.is_list()) {
            let text = "Invalid chunk definitions list provided to define-chunks ~s.  Must be all lists or all names.";
            return self.refuse(lisp, text, &[definitions]).map(|_| Vec::new());
        }
        let mut made = Vec::with_capacity(all.len());
        lisp.reserve(all.len() * size_of::<Chunk>())?;
        self.model.chunks.all.reserve(all.len() + all.len() / 16);
        for definition in all {
            match self.parse_chunk(lisp, definition)? {
                Ok(chunk) => made.push(self.add_chunk(lisp, chunk)?),
                Err(reason) => {
                    let problem =
                        Diagnostic::error(format!("this chunk cannot be defined: {}", reason.trim_end_matches('.')));
                    if !reason.starts_with("chunk-type") {
                        self.report(lisp, definition.position, problem);
                    }
                    self.warn(
                        lisp,
                        &format!("Invalid chunk definition: ~S {}", crate::output::literal(&reason)),
                        &[definition.value],
                    )?;
                }
            }
        }
        for id in &made {
            if !self.model.chunks[*id].slots.values().all(|value| self.model.chunks.is_known(value)) {
                self.model.chunks[*id].slots.clone().values().try_for_each(|value| self.ensure_chunk(lisp, value))?;
            }
        }
        Ok(made)
    }

    /// The chunk that `([name] [documentation] [isa type] slot value ...)` describes, or why there is none.
    fn parse_chunk(&mut self, lisp: &mut Lisp, definition: Token) -> Res<Result<Chunk, String>> {
        let parts = if definition.value.is_cons() { tokens(lisp, definition.value)? } else { vec![definition] };
        let isa = parts.iter().position(|part| lisp.word(part.value) == "ISA");
        let (head, pairs) = parts.split_at(isa.unwrap_or(parts.len() % 2));
        let (kind, pairs) = match (isa, pairs) {
            (None, _) => (None, pairs),
            (Some(3..), _) => return Ok(Err("too many specifiers before ISA.".into())),
            (_, [_, kind, pairs @ ..]) => (Some(*kind), pairs),
            _ => return Ok(Err("no chunk-type specified after ISA.".into())),
        };
        if let Some(kind) = kind.filter(|kind| !self.model.schema.types.contains_key(&kind.value)) {
            self.report(lisp, kind.position, self.model.schema.no_such_type(lisp, kind.value));
            return Ok(Err("chunk-type specified does not exist.".into()));
        }
        let (kind, is_text) = (kind.map(|kind| kind.value), |part: &Token| lisp.as_str(part.value).is_some());
        let (name, documentation) = match head {
            _ if pairs.len() % 2 == 1 => return Ok(Err("odd number of items after type specification.".into())),
            [text] if is_text(text) && kind.is_some() => (None, text.value),
            [name] => (Some(name.value), Val::NIL),
            [name, text] if is_text(text) => (Some(name.value), text.value),
            [] => (None, Val::NIL),
            _ => return Ok(Err("non-string between name and isa.".into())),
        };
        let name = name.unwrap_or_else(|| {
            let prefix = kind.map_or("CHUNK", |kind| lisp.name(kind)).to_owned();
            self.model.chunks.new_name(lisp, &prefix)
        });
        match () {
            () if !name.is_symbol() || name.is_nil() || lisp.is_keyword(name) => {
                return Ok(Err("chunk name is not a valid symbol.".into()));
            }
            () if !is_name(lisp, name) => {
                return Ok(Err("chunk name must be a symbol starting with an alphanumeric character.".into()));
            }
            () if self.model.chunks.find(name).is_some() => {
                return Ok(Err("names a chunk which already exists.".into()));
            }
            () => {}
        }
        let mut slots: Slots =
            kind.iter().flat_map(|kind| self.model.schema.types[kind].slots.iter().copied()).collect();
        let place = kind.and_then(|kind| self.model.schema.types.get_index_of(&kind));
        for pair in pairs.chunks_exact(2) {
            let (slot, schema) = (pair[0].value, &self.model.schema);
            let allowed = |index: &Slot| match place {
                Some(place) => schema.types[place].possible.contains(index) || schema.extended.contains(index),
                None => is_name(lisp, slot),
            };
            let known = schema.slot(slot).filter(allowed);
            let slot = match (known, kind) {
                (Some(slot), _) => slot,
                _ if !is_name(lisp, slot) => return Ok(Err(format!("invalid slot name {}.", lisp.show(slot)))),
                _ => self.extend_for(lisp, pair[0], kind, name, definition.value)?,
            };
            slots.set(slot, pair[1].value);
        }
        Ok(Ok(Chunk { slots, documentation, ..Chunk::named(name) }))
    }

    fn extend_for(
        &mut self,
        lisp: &mut Lisp,
        slot: Token,
        kind: Option<Val>,
        chunk: Val,
        definition: Val,
    ) -> Res<Slot> {
        self.report(lisp, slot.position, self.model.schema.undeclared(lisp, kind, slot.value));
        if let Some(kind) = kind {
            let text =
                "Invalid slot ~s specified when creating chunk ~s with type ~s.  Extending chunks with slot named ~s.";
            self.warn(lisp, text, &[slot.value, chunk, kind, slot.value])?;
        } else {
            let text = "Extending chunks with slot named ~s because of chunk definition ~s";
            self.caution(lisp, text, &[slot.value, definition])?;
        }
        match self.model.schema.slot(slot.value) {
            Some(known) => {
                self.warn(lisp, "~s already names a possible slot for chunks.", &[slot.value]).map(|()| known)
            }
            None => Ok(self.model.schema.edit().extend(slot.value)),
        }
    }

    /// Prints a chunk under `name`, which may be an alias.
    pub fn print_chunk(&mut self, lisp: &mut Lisp, name: Val) -> Res<bool> {
        let Some(id) = self.model.chunks.find(name) else { return Ok(false) };
        let chunk = &self.model.chunks[id];
        let mut arguments = vec![name, (chunk.name != name).then_some(chunk.name).into(), chunk.documentation];
        arguments
            .extend(chunk.slots.iter().flat_map(|(slot, value)| [self.model.schema.name(slot), self.visible(value)]));
        self.say(lisp, "~S~@[ (~s)~]~%~@[~S~%~]~@{   ~s  ~s~%~}", &arguments).map(|()| true)
    }
}
