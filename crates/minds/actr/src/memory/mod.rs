//! Declarative memory: what it holds, and how chunks enter it.

mod activation;
mod candidates;
mod events;
mod explain;
mod explaining;
mod history;
mod index;
mod inhibition;
mod inspect;
mod pruning;
mod quantities;
mod relations;
mod retrieval;
mod settings;
mod spacing;
mod stuffing;
mod tracer;
mod uses;

pub(crate) use events::Step;
pub(crate) use quantities::is_quantity;
pub(crate) use tracer::{Audience, Note, Traced, Tracer, note};
pub use uses::History;

use crate::buffers::{BufferId, RETRIEVAL};
use crate::chunks::{Chunk, ChunkId, hash_text};
use crate::engine::Engine;
use crate::modules::{Faculty, Port};
use crate::real::Real;

use crate::schema::Slot;
use history::Episode;
use index::Index;
use mindwright_core::{Layered, LayeredMap, Map, Set, Shared, share};
use mindwright_lisp::{Lisp, Res, Val};
use pruning::{Bounds, Deferred};
use relations::Relations;
use retrieval::Attempted;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

const DECLARATIVE: Faculty = Faculty {
    name: "DECLARATIVE",
    buffers: &[Port {
        name: "retrieval",
        queries: &["RECENTLY-RETRIEVED"],
        parameters: &[":RECENTLY-RETRIEVED", ":MP-VALUE", ":RT-VALUE"],
    }],
    parameters: settings::PARAMETERS,
    commands: history::COMMANDS,
    built: |engine, _| {
        engine.begin_stuffing();
        Ok(())
    },
    changed: settings::changed,
    ..Faculty::PLAIN
};

pub(crate) const FACULTIES: &[Faculty] = &[
    crate::chunks::NAMING,
    crate::chunks::CHUNKS,
    crate::spec::SPECS,
    DECLARATIVE,
    quantities::ACCESSORS,
    spacing::SPACING,
    inhibition::INHIBITION,
];

/// A chunk's place in the order in which chunks entered memory.
pub(crate) type EntryId = u32;

/// The slot under which a chunk is indexed wherever it is held, for spreading activation.
const ANY_SLOT: Slot = Slot::MAX;

/// A memory of no more chunks is searched without its index.
const FEW: EntryId = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Entry {
    chunk: ChunkId,
    group: u32,
    /// Milliseconds, as are the references.
    created: i64,
    count: Real,
    /// Oldest first.
    references: SmallVec<[f64; 1]>,
    /// Whether spreading activation was on when it entered, so that it counts towards fans.
    associated: bool,
}

/// The parts of a chunk's activation when it was last computed.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[repr(C, packed)]
pub(crate) struct Score {
    pub activation: Real,
    pub base: Real,
    spread: Real,
    /// The time of the last retrieval that it competed in, and its activation then.
    retrieval: Option<(i64, Real)>,
}

/// The chunks that have one set of slots filled.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Group {
    slots: Vec<Slot>,
    members: Layered<EntryId>,
}

share!(Group { shared: [members], own: [slots] });

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Memory {
    pub settings: settings::Settings,
    entries: Layered<Entry>,
    /// The entries before this one have been cleared out.
    first: EntryId,
    groups: Vec<Group>,
    index: Index,
    by_content: LayeredMap<u64, ChunkId>,
    similarities: Shared<Relations>,
    associations: Shared<Relations>,
    cache: Option<Box<relations::HookCache>>,
    scores: LayeredMap<EntryId, Score>,
    /// By time.
    history: Shared<Map<i64, Episode>>,
    /// Recently retrieved chunks and when, newest first.
    finsts: Vec<(ChunkId, i64)>,
    /// The event that will take the present retrieval further.
    pub attempt: Option<u32>,
    pub failed: bool,
    /// The last event of stuffing, until a request interrupts that.
    stuffing: Option<u32>,
    spacing: spacing::Spacing,
    inhibition: inhibition::Settings,
    last: Option<Box<Attempted>>,
    deferred: Option<Box<Deferred>>,
    #[serde(skip)]
    bounds: Bounds,
}

share!(Memory {
    shared: [entries, groups, index, by_content, similarities, associations, scores, history],
    own: [settings, first, cache, finsts, attempt, failed, stuffing, spacing, inhibition, last, deferred, bounds]
});

impl Memory {
    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    /// Every entry, in the order of candidates: newest group first, newest chunk first.
    fn candidates(&self) -> impl Iterator<Item = EntryId> {
        self.groups.iter().rev().flat_map(|group| group.members.iter().rev().copied())
    }

    /// Every chunk, in the order of candidates.
    pub fn chunks(&self) -> impl Iterator<Item = ChunkId> {
        self.candidates().map(|entry| self.chunk(entry))
    }

    #[inline]
    pub fn chunk(&self, entry: EntryId) -> ChunkId {
        self.entries[entry].chunk
    }

    pub fn last_request(&self) -> Option<&crate::spec::Spec> {
        self.last.as_ref().map(|last| &last.spec)
    }

    /// Its similarities and associations, as bytes to compare.
    pub fn packed_relations(&self) -> Vec<u8> {
        mindwright_core::saved::encode(&(&*self.similarities, &*self.associations))
    }

    pub fn clear_finsts(&mut self) {
        self.finsts.clear();
    }

    pub fn roots(&self, roots: &mut Vec<Val>) {
        self.similarities.roots(roots);
        self.associations.roots(roots);
        self.history.values().for_each(|episode| episode.roots(roots));
        roots.extend(self.cache.as_deref().into_iter().flat_map(relations::HookCache::roots));
        roots.extend(self.last.iter().flat_map(|last| &last.spec).map(|constraint| constraint.value));
        self.deferred.iter().for_each(|deferred| deferred.context.roots(roots));
    }
}

impl Engine {
    /// The key under which equal chunks merge. Unlike matching, it tells 7 from 7.0.
    #[inline]
    fn content_key(&self, lisp: &Lisp, id: ChunkId) -> u64 {
        self.model.chunks[id].slots.iter().fold(0, |key: u64, (slot, value)| {
            let part = match value.is_object() || value.is_cons() {
                true => lisp.as_str(value).map_or_else(|| hash_text(&lisp.show(value)), hash_text),
                false => self.model.chunks.true_name(value).bits(),
            };
            crate::chunks::mix(key.wrapping_add(slot.into()), part)
        })
    }

    /// Lets equal chunks merge with an entry again, once its slots show true names.
    pub fn refile(&mut self, lisp: &Lisp, entry: EntryId) {
        if entry >= self.model.memory.first {
            let holder = self.model.memory.chunk(entry);
            *self.model.memory.by_content.entry(self.content_key(lisp, holder)) = holder;
        }
    }

    /// Puts another symbol for the same thing in a slot of a chunk, which may be in memory.
    pub fn respell(&mut self, lisp: &mut Lisp, holder: ChunkId, slot: Slot, name: Val) {
        self.update_index(lisp);
        let chunk = &mut self.model.chunks[holder];
        chunk.slots.set(slot, name);
        if let Some(entry) = chunk.entry {
            self.model.memory.index.post(slot, name.bits(), entry);
            self.refile(lisp, entry);
        }
    }

    /// Adds chunks that may be equal to ones that are there.
    pub fn add_to_memory(&mut self, lisp: &mut Lisp, chunks: &[ChunkId]) -> Res<()> {
        let memory = &mut self.model.memory;
        memory.entries.reserve(chunks.len());
        memory.by_content.reserve(chunks.len());
        if chunks.len() > FEW as usize {
            memory.index.reserve(chunks.len());
            memory.scores.reserve(if memory.settings.decay.is_some() { chunks.len() } else { 0 });
        }
        chunks.iter().try_for_each(|id| self.enter(lisp, *id, self.content_key(lisp, *id)))?;
        // What a model starts with is indexed now, so that its instances share the index.
        if self.model.memory.entries.len() > FEW {
            self.update_index(lisp);
        }
        Ok(())
    }

    fn enter(&mut self, lisp: &mut Lisp, id: ChunkId, key: u64) -> Res<()> {
        let (memory, chunks) = (&mut self.model.memory, &mut self.model.chunks);
        let (entry, slots) = (memory.entries.len(), || chunks[id].slots.iter().map(|(slot, _)| slot));
        let same = |group: &Group| group.slots.len() == slots().len() && group.slots.iter().copied().eq(slots());
        let group = memory.groups.iter().rposition(same).unwrap_or_else(|| {
            memory.groups.push(Group { slots: slots().collect(), members: Layered::default() });
            memory.groups.len() - 1
        });
        memory.groups[group].members.push(entry);
        let associated = memory.settings.most_association.is_some();
        memory.entries.push(Entry {
            chunk: id,
            group: group as u32,
            created: self.clock,
            count: Real::whole(1),
            references: SmallVec::from_buf([self.clock as f64]),
            associated,
        });
        *memory.by_content.entry(key) = id;
        let is_news = |cue: &ChunkId| associated || !(chunks[*cue].immutable || chunks[*cue].remembered);
        let mut cues = SmallVec::<[ChunkId; 8]>::new();
        chunks[id].slots.values().filter_map(|value| chunks.find(value)).filter(is_news).for_each(|cue| cues.push(cue));
        for &cue in &cues {
            if associated {
                memory.index.post(ANY_SLOT, chunks[cue].name.bits(), entry);
            }
            if !chunks[cue].immutable {
                chunks[cue].remembered = true;
            }
        }
        let chunk = &mut chunks[id];
        (chunk.entry, chunk.immutable) = (Some(entry), true);
        let name = chunk.name;
        self.call_hooks(lisp, self.model.settings.add_hooks, &[name])
    }

    fn update_index(&mut self, lisp: &Lisp) {
        let (memory, chunks) = (&mut self.model.memory, &self.model.chunks);
        for entry in std::mem::replace(&mut memory.index.covered, memory.entries.len())..memory.entries.len() {
            for (slot, value) in chunks[memory.entries[entry].chunk].slots.iter() {
                memory.index.post(slot, chunks.fingerprint(lisp, value), entry);
            }
        }
    }

    /// Takes in the chunk that has been cleared from a buffer.
    #[inline]
    pub fn absorb(&mut self, lisp: &mut Lisp, buffer: BufferId, id: ChunkId) -> Res<()> {
        let (ignored, name) = (self.model.settings.ignored_buffers, self.model.buffers[buffer].name);
        if ignored.is_true() && lisp.iter(ignored).any(|ignored| ignored == name) {
            return Ok(());
        }
        if buffer == RETRIEVAL {
            self.resume_stuffing();
        }
        self.merge_into_memory(lisp, id)
    }

    /// Adds a chunk, or a reference to the equal one that is there.
    pub fn merge_into_memory(&mut self, lisp: &mut Lisp, id: ChunkId) -> Res<()> {
        let (key, chunks) = (self.content_key(lisp, id), &self.model.chunks);
        let known = self.model.memory.by_content.get(&key);
        let Some(kept) = known.filter(|kept| chunks.have_same_slots(lisp, *kept, id)) else {
            let stored = if chunks[id].reusable { self.copy_chunk(lisp, id)? } else { id };
            return self.enter(lisp, stored, key);
        };
        let name = chunks[id].name;
        self.merge_chunks(lisp, kept, id)?;
        self.call_hooks(lisp, self.model.settings.merge_hooks, &[name])
    }

    /// Merges a chunk into an equal one, which gains a reference if it is in memory.
    #[inline]
    pub fn merge_chunks(&mut self, lisp: &mut Lisp, kept: ChunkId, merged: ChunkId) -> Res<()> {
        if kept == merged {
            return Ok(());
        }
        let extended = self.has_properties(lisp);
        if extended {
            self.merge_properties(lisp, kept, merged, false)?;
            self.merge_properties(lisp, kept, merged, true)?;
        }
        if let Some(entry) = self.model.chunks[kept].entry {
            self.add_reference(lisp, entry)?;
        }
        let Chunk { name, immutable, reusable, heritage, .. } = self.model.chunks[merged];
        if heritage.sight != 0 {
            self.merge_sightings(lisp, kept, merged)?;
        }
        let chunks = &mut self.model.chunks;
        if reusable || !chunks.is_distinct(merged) {
            return Ok(());
        }
        if immutable {
            chunks[kept].immutable = true;
        }
        self.alias(lisp, merged, kept)?;
        self.announce_alias(lisp, name)
    }

    #[inline]
    fn add_reference(&mut self, lisp: &mut Lisp, id: EntryId) -> Res<()> {
        self.model.memory.spacing.note_use(id);
        self.model.blending.revive(id);
        let (now, most) = (self.clock as f64, self.model.settings.kept_references.0);
        let entry = self.edit_entry(lisp, id)?;
        entry.count = entry.count + Real::whole(1);
        match most.map(|most| most as usize) {
            Some(0) => entry.references.clear(),
            Some(most) => {
                entry.references.drain(..(entry.references.len() + 1).saturating_sub(most));
                entry.references.push(now);
            }
            None => {
                entry.references.push(now);
                lisp.account(8)?;
            }
        }
        Ok(())
    }

    /// Makes `merged` another name for `kept`.
    pub fn alias(&mut self, lisp: &mut Lisp, merged: ChunkId, kept: ChunkId) -> Res<()> {
        let Chunk { name, remembered, immutable, .. } = self.model.chunks[merged];
        if remembered || immutable {
            self.alias_in_index(lisp, merged, kept)?;
        } else {
            self.model.chunks.alias(merged, kept);
        }
        if self.model.rules.book.mentions(name) {
            self.model.rebuild_network(lisp);
        }
        Ok(())
    }

    /// Also indexes the chunks that hold `merged` under its new name.
    #[cold]
    fn alias_in_index(&mut self, lisp: &mut Lisp, merged: ChunkId, kept: ChunkId) -> Res<()> {
        self.update_index(lisp);
        self.settle_all(lisp)?;
        let [old, new] = [merged, kept].map(|id| self.model.chunks[id].name.bits());
        let memory = &self.model.memory;
        let slots: Set<Slot> = memory.groups.iter().flat_map(|group| &group.slots).copied().chain([ANY_SLOT]).collect();
        let held: Vec<(Slot, EntryId)> = slots
            .into_iter()
            .flat_map(|slot| memory.index.holders(slot, old).map(move |entry| (slot, entry)))
            .collect();
        self.model.chunks.alias(merged, kept);
        self.model.chunks[kept].remembered = true;
        for (slot, entry) in held {
            self.model.memory.index.post(slot, new, entry);
            if self.model.chunks.naming.is_immediate() {
                self.refile(lisp, entry);
            }
        }
        Ok(())
    }

    /// Empties memory. The chunks still exist, and still count towards fans.
    pub fn clear_memory(&mut self, lisp: &mut Lisp) -> Res<()> {
        self.settle_all(lisp)?;
        let (memory, chunks) = (&mut self.model.memory, &mut self.model.chunks);
        memory.chunks().for_each(|id| chunks[id].entry = None);
        (memory.first, memory.groups, memory.by_content) = (memory.entries.len(), Vec::new(), LayeredMap::default());
        Ok(())
    }

    /// An entry whose activation is about to change.
    #[inline]
    fn edit_entry(&mut self, lisp: &mut Lisp, entry: EntryId) -> Res<&mut Entry> {
        self.settle(lisp, entry)?;
        Ok(&mut self.model.memory.entries[entry])
    }

    #[inline]
    pub fn entry_name(&self, entry: EntryId) -> Val {
        self.model.chunks[self.model.memory.chunk(entry)].name
    }

    pub fn entry_names(&self, entries: &[EntryId]) -> Vec<Val> {
        entries.iter().map(|entry| self.entry_name(*entry)).collect()
    }

    /// The entry of the chunk called `name`, if that is in memory.
    pub fn entry_of(&self, name: Val) -> Option<EntryId> {
        self.model.chunks[self.model.chunks.find(name)?].entry
    }

    /// The recently retrieved chunks and when, newest first.
    pub fn finsts(&self) -> impl Iterator<Item = (ChunkId, i64)> {
        let memory = &self.model.memory;
        memory.finsts.iter().copied().filter(|(_, time)| self.clock - time <= memory.settings.finst_span)
    }

    /// The number that a hook returns, if it is set and returns one.
    #[inline]
    fn hooked(&mut self, lisp: &mut Lisp, hook: Val, arguments: &[Val]) -> Res<Option<Real>> {
        if hook.is_nil() { Ok(None) } else { self.call_hook(lisp, hook, arguments).map(|value| Real::of(lisp, value)) }
    }
}
