//! Buffers: placing, changing and clearing their chunks, and queries.

use crate::agenda::{Action, Call, Content, Detail, FIRST, Module};
use crate::chunks::{Chunk, ChunkId, Heritage, Slots};
use crate::engine::Engine;
use crate::modules::{FACULTIES, State};
use crate::spec::Spec;
use mindwright_core::Diagnostic;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

pub(crate) type BufferId = usize;

/// The buffers that every model has, in the reference's order.
pub(crate) const STANDARD: [&str; 12] = [
    "temporal",
    "imaginal",
    "imaginal-action",
    "vocal",
    "aural-location",
    "aural",
    "manual",
    "visual-location",
    "visual",
    "production",
    "goal",
    "retrieval",
];

pub(crate) const TEMPORAL: BufferId = 0;
pub(crate) const IMAGINAL: BufferId = 1;
pub(crate) const IMAGINAL_ACTION: BufferId = 2;
pub(crate) const AURAL_LOCATION: BufferId = 4;
pub(crate) const AURAL: BufferId = 5;
pub(crate) const VISUAL_LOCATION: BufferId = 7;
pub(crate) const VISUAL: BufferId = 8;
pub(crate) const PRODUCTION: BufferId = 9;
pub(crate) const GOAL: BufferId = 10;
pub(crate) const RETRIEVAL: BufferId = 11;

/// The order in which a model's `count` buffers are listed, and spread activation.
pub(crate) fn newest_first(count: usize) -> impl Iterator<Item = BufferId> {
    (STANDARD.len()..count).rev().chain(0..STANDARD.len().min(count))
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Owner {
    Imaginal,
    Procedural,
    Goal,
    Declarative,
    /// By its place in [`FACULTIES`].
    Faculty(u8),
    /// A module that a program has defined.
    Custom,
    /// It always shows the one percept of its kind.
    Mirror,
    /// A request picks one of the percepts of its kind.
    Search,
    Events,
    Actions,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Buffer {
    pub name: Val,
    pub owner: Owner,
    pub chunk: Option<ChunkId>,
    /// The chunk that it refills each time, once it has one.
    own: Option<ChunkId>,
    /// Set once a rule keeps the name of its chunk, so that each must be a new one.
    pub needs_copies: bool,
    pub failure: bool,
    pub requested: bool,
    /// Its share of spreading activation.
    pub spread: Val,
}

impl Buffer {
    pub fn new(name: Val, owner: Owner, spread: Val) -> Buffer {
        Buffer { name, owner, chunk: None, own: None, needs_copies: false, failure: false, requested: false, spread }
    }

    /// Whether it joins the mind to a world. Its chunks do not enter memory.
    pub fn is_bodily(&self) -> bool {
        matches!(self.owner, Owner::Mirror | Owner::Search | Owner::Events | Owner::Actions)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Query {
    Empty,
    Full,
    Failure,
    Requested,
    Unrequested,
    Free,
    Busy,
    Error,
    RecentlyRetrieved(bool),
}

pub(crate) const QUERIES: [(&str, &str, Query); 10] = [
    ("BUFFER", "EMPTY", Query::Empty),
    ("BUFFER", "FULL", Query::Full),
    ("BUFFER", "FAILURE", Query::Failure),
    ("BUFFER", "REQUESTED", Query::Requested),
    ("BUFFER", "UNREQUESTED", Query::Unrequested),
    ("STATE", "FREE", Query::Free),
    ("STATE", "BUSY", Query::Busy),
    ("STATE", "ERROR", Query::Error),
    ("RECENTLY-RETRIEVED", "NIL", Query::RecentlyRetrieved(false)),
    ("RECENTLY-RETRIEVED", "T", Query::RecentlyRetrieved(true)),
];

/// The queries that `buffer` answers.
pub(crate) fn queries_of(buffer: BufferId) -> &'static [(&'static str, &'static str, Query)] {
    &QUERIES[..if buffer == RETRIEVAL { 10 } else { 8 }]
}

impl Engine {
    /// The query with this name and value, if the core can answer it.
    pub fn standard_query(&self, lisp: &Lisp, buffer: BufferId, name: Val, value: Val) -> Option<Query> {
        let words = (lisp.word(name), lisp.word(value));
        if self.model.buffers[buffer].owner == Owner::Custom && words.0 != "BUFFER" {
            return None;
        }
        let error = (words == ("ERROR", "T")).then_some(Query::Error);
        queries_of(buffer).iter().find(|(name, value, _)| (*name, *value) == words).map(|query| query.2).or(error)
    }

    pub fn find_buffer(&self, lisp: &Lisp, name: &str) -> Option<BufferId> {
        self.model.buffers.iter().position(|buffer| lisp.name(buffer.name) == name)
    }

    pub fn no_such_buffer(&self, lisp: &Lisp, name: &str) -> Diagnostic {
        let name = name.to_lowercase();
        let problem = Diagnostic::error(format!("there is no buffer `{name}`"));
        match &*name {
            "blending" => problem.help("put `(require-extra \"blending\")` before the model"),
            "action" if !self.body.is_attached() => {
                problem.help("this model acts in a world: give the scenario that names it")
            }
            _ => {
                let known = self.model.buffers.iter().map(|buffer| lisp.name(buffer.name).to_lowercase());
                let unused = self.body.action_names().filter(|it| self.find_buffer(lisp, &it.to_uppercase()).is_none());
                problem.suggest(&name, known.chain(unused.map(str::to_lowercase)))
            }
        }
    }

    #[inline]
    pub fn query(&mut self, lisp: &mut Lisp, id: BufferId, query: Query) -> bool {
        let (model, buffer) = (&self.model, &self.model.buffers[id]);
        let (busy, error) = match buffer.owner {
            Owner::Imaginal => (model.imaginal.busy, model.imaginal.error),
            Owner::Goal => (false, false),
            Owner::Procedural => (model.rules.busy, false),
            Owner::Declarative => (model.memory.attempt.is_some(), model.memory.failed),
            Owner::Faculty(index) => {
                let State { busy, error } = (FACULTIES[usize::from(index)].state)(self, id);
                (busy, error)
            }
            Owner::Actions => self.body.state_of(id),
            _ => (false, buffer.failure),
        };
        let answered = buffer.chunk.is_some() || buffer.failure;
        match query {
            // ACT-R 6 has no failure in a buffer.
            Query::Empty => !answered || buffer.failure && self.definition.older_types.is_some(),
            Query::Full => buffer.chunk.is_some(),
            Query::Failure => buffer.failure,
            Query::Requested => answered && buffer.requested,
            Query::Unrequested => answered && !buffer.requested,
            Query::Free => !busy,
            Query::Busy => busy,
            Query::Error => error,
            Query::RecentlyRetrieved(wanted) => {
                let original = buffer.chunk.and_then(|chunk| self.original(lisp, chunk));
                original.is_some_and(|original| self.finsts().any(|(marked, _)| marked == original) == wanted)
            }
        }
    }

    /// Empties a buffer into memory, and gives the name of the chunk that it held.
    #[inline]
    pub fn clear_buffer(&mut self, lisp: &mut Lisp, id: BufferId) -> Res<Val> {
        let buffer = &mut self.model.buffers[id];
        buffer.failure = false;
        let Some(chunk) = buffer.chunk.take() else { return Ok(Val::NIL) };
        let (buffer, name) = (*buffer, self.model.chunks[chunk].name);
        self.leave_buffer_set(id, name);
        self.tell_custom_modules_of_clearing(lisp, buffer.name, name)?;
        if buffer.owner == Owner::Events {
            self.show_next_event(lisp)?;
        } else if !buffer.is_bodily() {
            self.absorb(lisp, id, chunk)?;
        }
        Ok(name)
    }

    /// Empties a buffer without its chunk entering memory, and gives that chunk's name.
    pub fn erase_buffer(&mut self, id: BufferId) -> Val {
        let buffer = &mut self.model.buffers[id];
        buffer.failure = false;
        buffer.chunk.take().map(|chunk| self.model.chunks[chunk].name).into()
    }

    pub fn set_buffer(&mut self, lisp: &mut Lisp, id: BufferId, content: Content, requested: bool) -> Res<Val> {
        if let Content::Doubtful(given) = content {
            return self.place_doubtful(lisp, id, given, requested, true);
        }
        if self.model.buffers[id].chunk.is_some() {
            self.clear_buffer(lisp, id)?;
        }
        self.model.buffers[id].failure = false;
        self.overwrite_buffer(lisp, id, content, requested)
    }

    /// Replaces a buffer's chunk. The old one does not enter memory.
    pub fn overwrite_buffer(&mut self, lisp: &mut Lisp, id: BufferId, content: Content, requested: bool) -> Res<Val> {
        let original = if let Content::Chunk(name) = content { name } else { Val::NIL };
        let chunk = match content {
            Content::Chunk(name) => {
                let Some(original) = self.model.chunks.find(name) else {
                    let text = "overwrite-buffer-chunk called with an invalid chunk name or chunk-spec ~S";
                    return self.warn(lisp, text, &[name]).map(|()| Val::NIL);
                };
                if self.holds_uncopied(id, original) {
                    return Ok(self.show(id, original, requested));
                }
                if self.model.buffers[id].needs_copies {
                    self.copy_chunk(lisp, original)?
                } else {
                    let own = self.own_chunk(lisp, id)?;
                    self.copy_into(lisp, original, name, own).map(|()| own)?
                }
            }
            Content::Doubtful(given) => return self.place_doubtful(lisp, id, given, requested, false),
            Content::Spec(spec) | Content::Listed(spec) => {
                spec.iter().try_for_each(|constraint| self.ensure_chunk(lisp, constraint.value))?;
                let slots = spec.iter().map(|constraint| (constraint.slot, constraint.value)).collect();
                self.agenda.recycle(spec);
                return self.fill_buffer(lisp, id, slots, requested);
            }
        };
        if self.model.settings.trace_copies {
            self.trace_copy(lisp, id, original, chunk);
        }
        Ok(self.show(id, chunk, requested))
    }

    #[cold]
    fn trace_copy(&mut self, lisp: &mut Lisp, id: BufferId, original: Val, copy: ChunkId) {
        let [buffer, original, copy] =
            [self.model.buffers[id].name, original, self.model.chunks[copy].name].map(|name| lisp.name(name));
        let details = lisp.string(format!("Buffer {buffer} copied chunk {original} to {copy}"));
        let (action, module) =
            (Action::Call(Box::new(Call { details, ..Call::default() })), Module::Named(lisp.intern("BUFFER")));
        self.schedule(0, action).priority(FIRST).by(module, Detail::Medium).quietly();
    }

    /// Gives a buffer a new chunk with these slots.
    #[inline]
    pub fn fill_buffer(&mut self, lisp: &mut Lisp, id: BufferId, slots: Slots, requested: bool) -> Res<Val> {
        let chunk = if self.model.buffers[id].needs_copies {
            let name = self.model.chunks.next_name(lisp, self.model.schema.type_name(None));
            self.add_chunk(lisp, Chunk { slots: slots.reversed(), ..Chunk::named(name) })?
        } else {
            let own = self.own_chunk(lisp, id)?;
            let chunk = &mut self.model.chunks[own];
            (chunk.slots, chunk.copied_from, chunk.heritage) = (slots, Val::NIL, Heritage::default());
            own
        };
        Ok(self.show(id, chunk, requested))
    }

    #[inline]
    fn show(&mut self, id: BufferId, chunk: ChunkId, requested: bool) -> Val {
        let buffer = &mut self.model.buffers[id];
        (buffer.chunk, buffer.requested) = (Some(chunk), requested);
        self.model.chunks[chunk].name
    }

    #[inline]
    pub fn own_chunk(&mut self, lisp: &mut Lisp, id: BufferId) -> Res<ChunkId> {
        self.model.buffers[id].own.map_or_else(|| self.make_own_chunk(lisp, id), Ok)
    }

    #[cold]
    fn make_own_chunk(&mut self, lisp: &mut Lisp, id: BufferId) -> Res<ChunkId> {
        let name = self.model.chunks.new_name(lisp, &format!("{}-CHUNK", lisp.name(self.model.buffers[id].name)));
        let own = self.add_chunk(lisp, Chunk { reusable: true, ..Chunk::named(name) })?;
        self.model.buffers[id].own = Some(own);
        Ok(own)
    }

    #[inline]
    pub fn modify_buffer(&mut self, lisp: &mut Lisp, id: BufferId, spec: &Spec) -> Res<Val> {
        let Buffer { name, chunk, .. } = self.model.buffers[id];
        match chunk {
            Some(chunk) => self.modify_chunk(lisp, chunk, spec),
            None => self.warn(lisp, "mod-buffer-chunk called with no chunk in buffer ~s", &[name]).map(|()| Val::NIL),
        }
    }

    #[inline]
    pub fn modify_chunk(&mut self, lisp: &mut Lisp, id: ChunkId, spec: &Spec) -> Res<Val> {
        let Chunk { name, immutable, .. } = self.model.chunks[id];
        if immutable {
            return self.warn(lisp, "Cannot modify chunk ~s because it is immutable.", &[name]).map(|()| Val::NIL);
        }
        for constraint in spec {
            self.ensure_chunk(lisp, constraint.value)?;
            let chunk = &mut self.model.chunks[id];
            chunk.slots.set(constraint.slot, constraint.value);
            chunk.copied_from = Val::NIL;
        }
        Ok(name)
    }

    pub fn fail_buffer(&mut self, lisp: &mut Lisp, id: BufferId) -> Res<()> {
        let buffer = &mut self.model.buffers[id];
        if buffer.chunk.is_some() {
            let name = buffer.name;
            return self.warn(lisp, "cannot set the failure flag when there is a chunk in the ~s buffer", &[name]);
        }
        (buffer.failure, buffer.requested) = (true, true);
        Ok(())
    }
}
