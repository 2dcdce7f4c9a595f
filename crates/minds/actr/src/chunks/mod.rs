//! Chunks: their storage, equality, copies and deletion.

mod define;
mod names;
mod properties;
mod slots;

pub(crate) use slots::Slots;

use crate::engine::Engine;
use crate::modules::Faculty;
use crate::real::Real;
use crate::schema::{Slot, is_name};
use mindwright_core::{Layered, LayeredMap, Set, Shared, share};
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};
use std::ops::{Index, IndexMut};

pub(crate) const NAMING: Faculty =
    Faculty { name: "NAMING-MODULE", parameters: names::PARAMETERS, commands: names::COMMANDS, ..Faculty::PLAIN };

pub(crate) const CHUNKS: Faculty = Faculty {
    commands: properties::COMMANDS,
    prepare: |engine, lisp| {
        let chunks = &mut engine.model.chunks;
        (chunks.isa, chunks.properties) = (lisp.intern("ISA"), lisp.internal("%chunk-parameters"));
        Ok(())
    },
    ..Faculty::PLAIN
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct ChunkId(u32);

/// What a chunk has besides its slots, and a copy takes from its original.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Heritage {
    pub base_level: Option<Real>,
    /// Drawn when it is first needed.
    pub permanent_noise: Option<f32>,
    /// The original's fan.
    pub fan: u32,
    /// The chunk whose similarities and strengths of association it has.
    pub relations: Option<ChunkId>,
    /// The visual feature that it came from, or 0.
    pub sight: u32,
    /// The name that its copies are named after, with `:short-copy-names`.
    pub family: Val,
    /// The values of the parameters that programs have added.
    pub properties: Val,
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
    /// Whether others have been merged into it.
    pub aliased: bool,
    /// Whether a similarity, a strength of association or a visual feature needs its storage even if it is deleted.
    pub related: bool,
    /// Whether a chunk in memory has held it. That is not noted for one that is immutable.
    pub remembered: bool,
    pub deleted: bool,
    pub heritage: Heritage,
}

impl Chunk {
    pub fn named(name: Val) -> Chunk {
        Chunk { name, ..Chunk::default() }
    }

    /// Changes a slot. From then on the chunk is not a copy, even if the value is the same.
    #[inline]
    pub fn set(&mut self, slot: Slot, value: Val) {
        self.copied_from = Val::NIL;
        self.slots.set(slot, value);
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Chunks {
    all: Layered<Chunk>,
    /// By the number of a symbol. The name of a chunk that was merged leads to the one it joined.
    by_name: Layered<Option<ChunkId>>,
    /// The next number for each prefix of a name.
    counters: LayeredMap<names::Stem, u64>,
    #[serde(skip)]
    spellings: names::Spellings,
    released: Shared<Set<Val>>,
    /// Deleted chunks whose storage can be used again.
    free: Vec<ChunkId>,
    has_aliases: bool,
    pub naming: names::Settings,
    isa: Val,
    /// The variable that lists the parameters that programs have added.
    properties: Val,
}

share!(Chunks {
    shared: [all, by_name, counters, released],
    own: [spellings, free, has_aliases, naming, isa, properties]
});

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

/// One step of a hash.
#[inline]
pub(crate) fn mix(hash: u64, part: u64) -> u64 {
    let product = u128::from(hash ^ part ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// A hash that ignores case.
pub(crate) fn hash_text(text: &str) -> u64 {
    text.chars().fold(0, |hash, c| match c.is_ascii() {
        true => mix(hash, c.to_ascii_uppercase().into()),
        false => c.to_uppercase().fold(hash, |hash, c| mix(hash, c.into())),
    })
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

    #[inline]
    pub fn add(&mut self, chunk: Chunk) -> ChunkId {
        let (name, reused) = (chunk.name, self.free.pop());
        let id = match reused {
            Some(id) => (self[id] = chunk, id).1,
            None => ChunkId(self.all.push(chunk)),
        };
        *self.by_name.reach(name.index(), None) = Some(id);
        id
    }

    /// Every chunk that has not been deleted, merged or not. One that reuses storage comes in the old one's place.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = ChunkId> {
        (0..self.all.len()).map(ChunkId).filter(|id| !self[*id].deleted)
    }

    /// Every name, oldest first.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = Val> {
        self.ids().map(|id| self[id].name)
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
            Some(x) => mix(0, x.to_bits()) << 4 | HASHED,
            None => lisp.as_str(value).map_or(0, hash_text) << 4 | HASHED,
        }
    }

    pub fn have_same_slots(&self, lisp: &mut Lisp, a: ChunkId, b: ChunkId) -> bool {
        let (a, b) = (self[a].slots.iter(), self[b].slots.iter());
        a.len() == b.len() && a.zip(b).all(|(a, b)| a.0 == b.0 && self.same(lisp, a.1, b.1))
    }

    pub fn roots(&self, roots: &mut Vec<Val>) {
        for chunk in self.all.iter() {
            let held = chunk.slots.values().chain([chunk.documentation, chunk.heritage.properties]);
            roots.extend(held.filter(|value| value.is_object() || value.is_cons()));
        }
    }
}

impl Engine {
    /// Stores a new chunk, and counts it against the mind's memory.
    #[inline]
    pub fn add_chunk(&mut self, lisp: &mut Lisp, chunk: Chunk) -> Res<ChunkId> {
        if self.model.chunks.free.is_empty() {
            lisp.account(2 * size_of::<Chunk>() + 64 * chunk.slots.iter().len())?;
        }
        Ok(self.model.chunks.add(chunk))
    }

    /// Deletes a chunk with all its names, unless it is immutable or a buffer's own. Its id may then be given to a new
    /// chunk. Tells whether it was deleted.
    pub fn delete_chunk(&mut self, id: ChunkId) -> bool {
        let chunk = &self.model.chunks[id];
        if chunk.immutable || chunk.reusable || chunk.deleted {
            return false;
        }
        self.model.chunks.aliases(id).into_iter().chain([id]).for_each(|id| self.forget_chunk(id));
        true
    }

    /// Removes one name, and frees the storage behind it if nothing can still reach that.
    fn forget_chunk(&mut self, id: ChunkId) {
        let held = self.model.buffers.iter().any(|buffer| buffer.chunk == Some(id));
        let chunks = &mut self.model.chunks;
        let Chunk { name, related, .. } = chunks[id];
        (chunks.by_name[name.index()], chunks[id].deleted) = (None, true);
        if !held && !related {
            chunks.free.push(id);
        }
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
        if self.model.chunks.is_known(value) { Ok(()) } else { self.create_missing(lisp, value) }
    }

    #[cold]
    fn create_missing(&mut self, lisp: &mut Lisp, value: Val) -> Res<()> {
        if !is_name(lisp, value) {
            return Ok(());
        }
        self.caution(lisp, "Creating chunk ~S with no slots", &[value])?;
        if value == self.model.chunks.isa {
            return self.warn(lisp, "Invalid chunk definition: (ISA ISA CHUNK) has more than one ISA.", &[]);
        }
        self.add_chunk(lisp, Chunk::named(value)).map(drop)
    }

    /// What a copy of `original` inherits.
    #[inline]
    fn heritage(&mut self, original: ChunkId) -> Heritage {
        let mut heritage = Heritage { properties: Val::NIL, ..self.model.chunks[original].heritage };
        if let (None, Some(scale)) = (heritage.permanent_noise, self.model.settings.permanent_noise) {
            heritage.permanent_noise = Some(self.random.noise(scale));
        }
        heritage.fan = if self.model.memory.settings.most_association.is_some() { self.fan_out(original) } else { 0 };
        heritage
    }

    pub fn copy_chunk(&mut self, lisp: &mut Lisp, original: ChunkId) -> Res<ChunkId> {
        let chunks = &mut self.model.chunks;
        let copied_from = chunks[original].name;
        if chunks.naming.short_copies && chunks[original].heritage.family.is_nil() {
            chunks[original].heritage.family = copied_from;
        }
        let family = if chunks.naming.short_copies { chunks[original].heritage.family } else { copied_from };
        let (name, slots) = (chunks.copy_name(lisp, family), chunks[original].slots.clone());
        let heritage = self.heritage(original);
        let copy = self.add_chunk(lisp, Chunk { slots, copied_from, heritage, ..Chunk::named(name) })?;
        self.inherit_relations(copy);
        if self.has_properties(lisp) {
            self.copy_properties(lisp, original, copy)?;
        }
        Ok(copy)
    }

    /// Makes `target`, a buffer's own chunk, a copy of `original`, which was given as `name`.
    #[inline]
    pub fn copy_into(&mut self, lisp: &mut Lisp, original: ChunkId, name: Val, target: ChunkId) -> Res<()> {
        let (heritage, chunks) = (self.heritage(original), &mut self.model.chunks);
        let mut slots = std::mem::take(&mut chunks[target].slots);
        if original != target {
            slots.clone_from(&chunks[original].slots);
        }
        let chunk = &mut chunks[target];
        (chunk.slots, chunk.copied_from, chunk.heritage) = (slots, name, heritage);
        if self.has_properties(lisp) { self.copy_properties(lisp, original, target) } else { Ok(()) }
    }

    /// The chunk that `id` is a copy of, while the two are still equal.
    pub fn original(&self, lisp: &mut Lisp, id: ChunkId) -> Option<ChunkId> {
        let chunks = &self.model.chunks;
        chunks.find(chunks[id].copied_from).filter(|original| chunks.have_same_slots(lisp, id, *original))
    }

    /// A chunk as it prints under `name`, which may be an alias.
    pub fn chunk_text(&self, lisp: &mut Lisp, name: Val) -> Res<Option<String>> {
        let Some(id) = self.model.chunks.find(name) else { return Ok(None) };
        let chunk = &self.model.chunks[id];
        let mut arguments = vec![name, (chunk.name != name).then_some(chunk.name).into(), chunk.documentation];
        arguments
            .extend(chunk.slots.iter().flat_map(|(slot, value)| [self.model.schema.name(slot), self.visible(value)]));
        lisp.free_of_charge(|lisp| lisp.format("~S~@[ (~s)~]~%~@[~S~%~]~@{   ~s  ~s~%~}", &arguments, 0)).map(Some)
    }

    /// Prints the chunk called `name`, and tells whether there is one.
    pub fn print_chunk(&mut self, lisp: &mut Lisp, name: Val) -> Res<bool> {
        if !self.talkative() {
            return Ok(self.model.chunks.find(name).is_some());
        }
        self.chunk_text(lisp, name)?.map_or(Ok(false), |text| self.say_text(lisp, &text).map(|()| true))
    }

    /// Calls a program's function while chunks' ids are in use, so that it may not reset or delete the model.
    #[inline]
    pub fn call_hook(&mut self, lisp: &mut Lisp, hook: Val, arguments: &[Val]) -> Res<Val> {
        let running = std::mem::replace(&mut self.running, true);
        let result = self.invoke(lisp, hook, arguments);
        self.running = running;
        result
    }

    /// As [`Engine::call_hook`], for each of a list of functions.
    #[inline]
    pub fn call_hooks(&mut self, lisp: &mut Lisp, hooks: Val, arguments: &[Val]) -> Res<()> {
        if hooks.is_nil() {
            return Ok(());
        }
        lisp.items(hooks)?.into_iter().try_for_each(|hook| self.call_hook(lisp, hook, arguments).map(drop))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use mindwright_core::Limits;

    #[test]
    fn chunks_that_are_made_and_deleted_take_no_more_memory() {
        let mut limits = Limits::default();
        limits.memory_mib = 4;
        let mut lisp = Lisp::new(limits);
        let (mut engine, name) = (Engine::new(&mut lisp, 1).unwrap(), lisp.intern("PASSING"));
        let before = engine.model.chunks.all.len();
        for _ in 0..50_000 {
            let id = engine.add_chunk(&mut lisp, Chunk::named(name)).unwrap();
            assert!(engine.delete_chunk(id));
        }
        assert_eq!((engine.model.chunks.all.len(), engine.model.chunks.find(name)), (before + 1, None));
    }
}
