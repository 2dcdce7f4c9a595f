//! Declarative memory: what it holds, and the indexes by which it is searched.

mod activation;
mod inspect;
mod pruning;
mod retrieval;

mod events;

pub(crate) use events::Step;
pub(crate) use retrieval::REQUEST_PARAMETERS;

use crate::chunks::{Chunk, ChunkId, hash_text};
use crate::engine::Engine;
use crate::modules::{Faculty, Port};
use crate::rules::Spare;
use crate::schema::Slot;
use mindwright_core::{Layered, LayeredMap, Map, Random, Shared, share};
use mindwright_lisp::{Lisp, Res, Val};
use pruning::{Bounds, Deferred};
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
    ..Faculty::PLAIN
};

pub(crate) const FACULTIES: &[Faculty] =
    &[crate::chunks::NAMING, crate::chunks::CHUNKS, crate::spec::SPECS, DECLARATIVE];

pub(crate) fn is_quantity(_: &str) -> bool {
    false
}

/// A chunk's place in the order in which chunks entered memory.
type EntryId = u32;

/// The slot under which a chunk is indexed wherever it is held, for spreading activation.
const ANY_SLOT: Slot = Slot::MAX;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Entry {
    chunk: ChunkId,
    group: u32,
    /// Milliseconds, as are the references.
    created: i64,
    count: f64,
    /// Oldest first.
    references: SmallVec<[f64; 1]>,
    /// Whether spreading activation was on when it entered, so that it counts towards fans.
    associated: bool,
}

/// The parts of a chunk's activation when it was last computed.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Score {
    activation: f32,
    base: f32,
    spread: f32,
    /// The time of the last retrieval that it competed in, and its activation then.
    retrieval: Option<(i64, f32)>,
}

/// The chunks that have one set of slots filled.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Group {
    slots: Vec<Slot>,
    members: Layered<EntryId>,
}

share!(Group { shared: [members], own: [slots] });

/// The entries that hold one value in one slot: a list through `Memory::links`, newest first.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Posting {
    newest: u32,
    count: u32,
}

/// Numbers set between chunks: for each cue, each target's value and when it was set.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Relations {
    by_cue: Map<ChunkId, Map<ChunkId, (Val, u64)>>,
    settings: u64,
}

impl Relations {
    #[inline]
    fn get(&self, cue: ChunkId, target: ChunkId) -> Option<Val> {
        Some(self.by_cue.get(&cue)?.get(&target)?.0)
    }

    fn set(&mut self, cue: ChunkId, target: ChunkId, value: Val) {
        self.settings += 1;
        self.by_cue.entry(cue).or_default().insert(target, (value, self.settings));
    }

    fn from(&self, cue: ChunkId) -> impl Iterator<Item = (ChunkId, Val)> {
        self.by_cue.get(&cue).into_iter().flatten().map(|(target, (value, _))| (*target, *value))
    }

    /// The cues of `target` with their values, in the order they were set.
    fn to(&self, target: ChunkId) -> Vec<(ChunkId, Val)> {
        let mut found: Vec<_> =
            self.by_cue.iter().filter_map(|(cue, targets)| Some((*cue, *targets.get(&target)?))).collect();
        found.sort_by_key(|(_, (_, order))| *order);
        found.into_iter().map(|(cue, (value, _))| (cue, value)).collect()
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Memory {
    entries: Layered<Entry>,
    groups: Vec<Group>,
    postings: LayeredMap<(Slot, u64), Posting>,
    /// An entry, and the link before it in its posting.
    links: Layered<(EntryId, u32)>,
    by_content: LayeredMap<u64, ChunkId>,
    similarities: Shared<Relations>,
    associations: Shared<Relations>,
    scores: LayeredMap<EntryId, Score>,
    /// Recently retrieved chunks and when, newest first.
    finsts: Vec<(ChunkId, i64)>,
    /// The event that will take the present retrieval further.
    pub attempt: Option<u32>,
    pub failed: bool,
    last: Option<Box<Attempted>>,
    deferred: Option<Box<Deferred>>,
    #[serde(skip)]
    bounds: Bounds,
    #[serde(skip)]
    spare: Spare<Attempted>,
}

share!(Memory {
    shared: [entries, groups, postings, links, by_content, similarities, associations, scores],
    own: [finsts, attempt, failed, last, deferred, bounds, spare]
});

impl Memory {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Every chunk, in the order of candidates: newest group first, newest chunk first.
    pub fn chunks(&self) -> impl Iterator<Item = ChunkId> {
        self.groups.iter().rev().flat_map(|group| group.members.iter().rev()).map(|entry| self.entries[*entry].chunk)
    }

    /// Makes room for `more` chunks at once, so that the indexes are not rebuilt as they grow.
    pub fn reserve(&mut self, more: usize) {
        self.entries.reserve(more);
        self.by_content.reserve(more);
        self.postings.reserve(more);
        self.links.reserve(more * 4);
    }

    fn post(&mut self, slot: Slot, fingerprint: u64, entry: EntryId) {
        let posting = self.postings.entry((slot, fingerprint));
        *posting = Posting { newest: self.links.push((entry, posting.newest)), count: posting.count + 1 };
    }

    #[inline]
    fn posting(&self, slot: Slot, fingerprint: u64) -> Posting {
        self.postings.get(&(slot, fingerprint)).unwrap_or_default()
    }

    #[inline]
    fn holders(&self, posting: Posting) -> impl Iterator<Item = EntryId> {
        (0..posting.count).scan(posting.newest, |link, _| {
            let entry;
            (entry, *link) = self.links[*link];
            Some(entry)
        })
    }

    #[inline]
    fn score_mut(&mut self, entry: EntryId) -> &mut Score {
        self.scores.entry(entry)
    }

    pub fn roots(&self, roots: &mut Vec<Val>) {
        let relations = self.similarities.by_cue.values().chain(self.associations.by_cue.values());
        roots.extend(relations.flat_map(|targets| targets.values().map(|(value, _)| *value)));
        roots.extend(self.last.iter().flat_map(|last| &last.spec).map(|constraint| constraint.value));
        self.deferred.iter().for_each(|deferred| deferred.context.roots(roots));
    }
}

impl Engine {
    /// The key under which equal chunks merge. Unlike matching, it tells 7 from 7.0.
    fn content_key(&self, lisp: &Lisp, id: ChunkId) -> u64 {
        self.model.chunks[id].slots.iter().fold(0, |key, (slot, value)| {
            let part = match lisp.as_str(value) {
                Some(text) => hash_text(text),
                None if value.is_object() || value.is_cons() => hash_text(&lisp.show(value)),
                None => self.model.chunks.true_name(value).bits(),
            };
            Random::derive(key ^ u64::from(slot), part)
        })
    }

    pub fn add_to_memory(&mut self, lisp: &mut Lisp, id: ChunkId) -> Res<()> {
        let (key, associated) = (self.content_key(lisp, id), self.model.settings.most_association.is_some());
        let (memory, chunks) = (&mut self.model.memory, &self.model.chunks);
        let (entry, slots) = (memory.entries.len(), || chunks[id].slots.iter().map(|(slot, _)| slot));
        let group =
            memory.groups.iter().rposition(|group| group.slots.iter().copied().eq(slots())).unwrap_or_else(|| {
                memory.groups.push(Group { slots: slots().collect(), members: Layered::default() });
                memory.groups.len() - 1
            });
        memory.groups[group].members.push(entry);
        let references = SmallVec::from_buf([self.clock as f64]);
        memory.entries.push(Entry {
            chunk: id,
            group: group as u32,
            created: self.clock,
            count: 1.0,
            references,
            associated,
        });
        for (slot, value) in chunks[id].slots.iter() {
            let fingerprint = chunks.fingerprint(lisp, value);
            memory.post(slot, fingerprint, entry);
            if associated && chunks.find(value).is_some() {
                memory.post(ANY_SLOT, fingerprint, entry);
            }
        }
        *memory.by_content.entry(key) = id;
        let chunk = &mut self.model.chunks[id];
        (chunk.entry, chunk.immutable) = (Some(entry), true);
        let name = chunk.name;
        self.notify(lisp, self.model.settings.add_hooks, &[name])
    }

    /// Adds a chunk, or a reference to the equal one that is there.
    pub fn merge_into_memory(&mut self, lisp: &mut Lisp, id: ChunkId) -> Res<()> {
        let known = self.model.memory.by_content.get(&self.content_key(lisp, id));
        let (chunks, reusable) = (&self.model.chunks, self.model.chunks[id].reusable);
        let Some(kept) = known.filter(|kept| chunks.have_same_slots(lisp, *kept, id)) else {
            let stored = if reusable { self.copy_chunk(lisp, id)? } else { id };
            return self.add_to_memory(lisp, stored);
        };
        let name = self.model.chunks[id].name;
        self.merge_chunks(lisp, kept, id)?;
        self.notify(lisp, self.model.settings.merge_hooks, &[name])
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
            let (now, most) = (self.clock as f64, self.model.settings.kept_references.0);
            let entry = self.edit_entry(lisp, entry)?;
            entry.count += 1.0;
            entry.references.push(now);
            entry.references.drain(..most.map_or(0, |most| entry.references.len().saturating_sub(most as usize)));
            lisp.account(if most.is_none() { 8 } else { 0 })?;
        }
        let chunks = &mut self.model.chunks;
        let Chunk { name, immutable, reusable, heritage, .. } = chunks[merged];
        if heritage.sight != 0 {
            chunks[kept].heritage.sight = heritage.sight;
        }
        if reusable {
            return Ok(());
        }
        chunks[kept].immutable |= immutable;
        self.alias(lisp, merged, kept)?;
        self.announce_alias(lisp, name)
    }

    pub fn list_quantities(&mut self, _: &mut Lisp, _: ChunkId) -> Res<Vec<[Val; 2]>> {
        Ok(Vec::new())
    }

    /// Makes `merged` another name for `kept`, and indexes the chunks that hold it under that.
    pub fn alias(&mut self, lisp: &mut Lisp, merged: ChunkId, kept: ChunkId) -> Res<()> {
        let [old, new] = [merged, kept].map(|id| self.model.chunks[id].name.bits());
        let memory = &self.model.memory;
        let slots: mindwright_core::Set<Slot> =
            memory.groups.iter().flat_map(|group| &group.slots).copied().chain([ANY_SLOT]).collect();
        let held = slots
            .into_iter()
            .flat_map(|slot| memory.holders(memory.posting(slot, old)).map(move |entry| (slot, entry)));
        let held: Vec<(Slot, EntryId)> = held.collect();
        if !held.is_empty() {
            self.settle_all(lisp)?;
        }
        self.model.chunks.alias(merged, kept);
        for (slot, entry) in held {
            let holder = self.model.memory.entries[entry].chunk;
            self.model.memory.post(slot, new, entry);
            *self.model.memory.by_content.entry(self.content_key(lisp, holder)) = holder;
        }
        if self.model.rules.book.mentions(self.model.chunks[merged].name) {
            self.model.rebuild_network(lisp);
        }
        Ok(())
    }

    /// An entry whose activation is about to change.
    fn edit_entry(&mut self, lisp: &mut Lisp, entry: EntryId) -> Res<&mut Entry> {
        self.settle(lisp, entry)?;
        Ok(&mut self.model.memory.entries[entry])
    }

    /// How many slots in memory hold `chunk`, counting the chunk itself if it is there.
    pub fn fan_out(&self, chunk: ChunkId) -> u32 {
        let (memory, chunk) = (&self.model.memory, &self.model.chunks[chunk]);
        memory.posting(ANY_SLOT, chunk.name.bits()).count
            + u32::from(chunk.entry.is_some_and(|entry| memory.entries[entry].associated))
    }

    /// The recently retrieved chunks and when, newest first.
    pub fn finsts(&self) -> impl Iterator<Item = (ChunkId, i64)> {
        self.model.memory.finsts.iter().copied().filter(|(_, time)| self.clock - time <= self.model.settings.finst_span)
    }

    /// Sets a similarity, or else a strength of association.
    pub fn relate(&mut self, lisp: &mut Lisp, similarity: bool, cue: ChunkId, target: ChunkId, value: Val) -> Res<()> {
        self.record_deferred(lisp)?;
        lisp.account(64)?;
        let memory = &mut self.model.memory;
        if similarity { &mut memory.similarities } else { &mut memory.associations }.edit().set(cue, target, value);
        self.model.chunks[target].heritage.relations = Some(target);
        [cue, target].into_iter().for_each(|id| self.model.chunks[id].related = true);
        Ok(())
    }

    /// Gives a lasting copy the similarities and strengths of its original.
    pub fn inherit_relations(&mut self, copy: ChunkId) {
        let Some(original) = self.model.chunks[copy].heritage.relations else { return };
        for relations in [&mut self.model.memory.similarities, &mut self.model.memory.associations] {
            relations.to(original).into_iter().for_each(|(cue, value)| relations.edit().set(cue, copy, value));
        }
        let chunk = &mut self.model.chunks[copy];
        (chunk.heritage.relations, chunk.related) = (Some(copy), true);
    }
}
