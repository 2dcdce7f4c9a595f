//! Multi-buffers: a buffer with a set of chunks that it can hold without copying them, and which rules may search.

use super::{Book, Rule, Scratch, Test};
use crate::agenda::Content;
use crate::buffers::BufferId;
use crate::chunks::ChunkId;
use crate::commands::{Command, function};
use crate::engine::Engine;
use crate::modules::custom::Callback;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct BufferSet {
    buffer: BufferId,
    searchable: bool,
    /// Whether even the chunks of its set are copied when they are placed.
    copies: bool,
    /// A chunk that leaves is replaced by `nil`, and the next takes its place. The reference lists them so.
    chunks: Vec<Val>,
    vacant: Vec<u32>,
    /// The order of the last search, which serves every rule of one conflict resolution.
    order: Option<Vec<Val>>,
    searched_at: i64,
}

pub(super) const COMMANDS: &[Command] = &[
    function("store-m-buffer-chunk", 2, 2, |e, l, a| {
        let Some(index) = e.need_set(l, "store-m-buffer-chunk", "store a chunk in", a[0])? else { return Ok(Val::NIL) };
        let reason = match e.model.chunks.find(a[1]) {
            None => "the buffer set because it does not name a chunk",
            Some(chunk) if e.model.chunks[chunk].entry.is_some() => {
                "a buffer set because it has been marked as invalid for a buffer set most likely because it has been \
                 previously cleared from a buffer"
            }
            Some(_) => {
                l.spend(e.model.rules.sets[index].chunks.len() / 16)?;
                e.model.rules.sets[index].add(a[1]);
                return Ok(a[1]);
            }
        };
        e.refuse(l, &format!("store-m-buffer-chunk cannot store ~s in {reason}"), &a[1..])
    }),
    function("remove-m-buffer-chunk", 2, 2, |e, l, a| {
        let Some(index) = e.need_set(l, "remove-m-buffer-chunk", "remove a chunk from", a[0])? else {
            return Ok(Val::NIL);
        };
        if e.model.chunks.find(a[1]).is_none() {
            let text = "remove-m-buffer-chunk cannot remove ~s from the buffer set because it does not name a chunk";
            return e.refuse(l, text, &a[1..]);
        }
        e.model.rules.sets[index].remove(a[1]);
        Ok(a[1])
    }),
    function("multi-buffer-p", 1, 1, |e, l, a| e.has_set(l, a[0], false)),
    function("searchable-buffer", 1, 1, |e, l, a| e.has_set(l, a[0], true)),
    function("get-m-buffer-chunks", 1, 1, |e, l, a| {
        let index = e.need_set(l, "get-m-buffer-chunks", "return a buffer set for", a[0])?;
        Ok(index.map(|index| l.list(&e.model.rules.sets[index].members())).into())
    }),
    function("remove-all-m-buffer-chunks", 1, 1, |e, l, a| {
        let index = e.need_set(l, "remove-all-m-buffer-chunks", "remove a chunk from", a[0])?;
        Ok(index.inspect(|index| e.model.rules.sets[*index].clear()).is_some().into())
    }),
];

impl BufferSet {
    pub fn add(&mut self, name: Val) {
        if !self.chunks.contains(&name) {
            match self.vacant.pop() {
                Some(place) => self.chunks[place as usize] = name,
                None => self.chunks.push(name),
            }
        }
    }

    pub fn remove(&mut self, name: Val) {
        if let Some(place) = self.chunks.iter().position(|chunk| *chunk == name) {
            self.chunks[place] = Val::NIL;
            self.vacant.push(place as u32);
        }
    }

    fn clear(&mut self) {
        (self.chunks, self.vacant) = Default::default();
    }

    pub fn members(&self) -> Vec<Val> {
        self.chunks.iter().rev().filter_map(|chunk| chunk.some()).collect()
    }
}

impl Engine {
    /// Makes a buffer a multi-buffer, until the model is reset.
    pub(super) fn add_buffer_set(&mut self, buffer: BufferId, searchable: bool, copies: bool) {
        if self.set_index(buffer).is_none() {
            self.model.buffers[buffer].needs_copies = true;
            self.model.rules.sets.push(BufferSet { buffer, searchable, copies, ..BufferSet::default() });
        }
    }

    /// Gives a set to each multi-buffer of a module that is written in Lisp.
    pub(super) fn add_custom_sets(&mut self, lisp: &Lisp) {
        for buffer in crate::buffers::STANDARD.len()..self.model.buffers.len() {
            if let Some(kind) = self.custom_buffer(buffer).and_then(|(_, custom)| custom.kind.some()) {
                self.add_buffer_set(buffer, lisp.word(kind).starts_with(":SEARCH"), lisp.word(kind).ends_with("-COPY"));
            }
        }
    }

    /// What the module of `buffer` answers, if it is written in Lisp and has this function.
    fn consult(&mut self, lisp: &mut Lisp, buffer: BufferId, callback: Callback, more: &[Val]) -> Res<Option<Val>> {
        let Some((module, _)) = self.custom_buffer(buffer) else { return Ok(None) };
        let Some(answer) =
            self.call_back(lisp, module, callback, &[&[self.model.buffers[buffer].name], more].concat())?
        else {
            return Ok(None);
        };
        self.strings_to_names(lisp, answer).map(Some)
    }

    #[inline]
    pub(super) fn set_index(&self, buffer: BufferId) -> Option<usize> {
        self.model.rules.sets.iter().position(|set| set.buffer == buffer)
    }

    pub(super) fn is_searchable(&self, buffer: BufferId) -> bool {
        self.model.rules.sets.iter().any(|set| set.buffer == buffer && set.searchable)
    }

    /// Whether `buffer` takes `chunk` itself, and not a copy.
    #[inline]
    pub fn holds_uncopied(&self, buffer: BufferId, chunk: ChunkId) -> bool {
        let chunk = &self.model.chunks[chunk];
        let holds = |set: &BufferSet| set.buffer == buffer && !set.copies && set.chunks.contains(&chunk.name);
        chunk.entry.is_none() && self.model.rules.sets.iter().any(holds)
    }

    /// Takes the chunk called `name` out of the set of the buffer that it has been cleared from.
    #[inline]
    pub fn leave_buffer_set(&mut self, buffer: BufferId, name: Val) {
        if let Some(index) = self.set_index(buffer) {
            self.model.rules.sets[index].remove(name);
            self.model.rules.threads.line.retain(|goal| *goal != name);
        }
    }

    /// The chunks of a buffer's set; none unless it is a multi-buffer.
    pub fn buffer_set(&self, buffer: BufferId) -> Vec<Val> {
        self.set_index(buffer).map(|index| self.model.rules.sets[index].members()).unwrap_or_default()
    }

    fn need_set(&mut self, lisp: &mut Lisp, command: &str, deed: &str, name: Val) -> Res<Option<usize>> {
        self.add_custom_sets(lisp);
        let text = match self.model.buffers.iter().position(|buffer| buffer.name == name).map(|id| self.set_index(id)) {
            Some(Some(index)) => return Ok(Some(index)),
            Some(None) => format!("{command} cannot {deed} buffer ~s because it is not a multi-buffer"),
            None => format!("{command} called with an invalid buffer name ~S"),
        };
        self.refuse(lisp, &text, &[name]).map(|_| None)
    }

    fn has_set(&mut self, lisp: &mut Lisp, name: Val, searchable: bool) -> Res<Val> {
        self.add_custom_sets(lisp);
        match self.model.buffers.iter().position(|buffer| buffer.name == name) {
            Some(id) => Ok((if searchable { self.is_searchable(id) } else { self.set_index(id).is_some() }).into()),
            None => self.refuse(lisp, "invalid buffer name ~S", &[name]),
        }
    }

    pub(super) fn forget_searches(&mut self) {
        self.model.rules.sets.iter_mut().for_each(|set| (set.order, set.searched_at) = (None, self.clock));
    }

    /// Forgets the searches of any conflict resolution before this moment.
    pub(super) fn forget_old_searches(&mut self) {
        self.model.rules.sets.iter_mut().filter(|set| set.searched_at != self.clock).for_each(|set| set.order = None);
    }

    /// The chunks that a search of a set tries, in order.
    fn search_order(&mut self, lisp: &mut Lisp, index: usize) -> Res<Vec<Val>> {
        let set = &mut self.model.rules.sets[index];
        if let Some(order) = set.order.take() {
            return Ok(order);
        }
        let buffer = set.buffer;
        if self.is_threaded(buffer) {
            let (line, set) = (self.threads_in_turn(), &self.model.rules.sets[index]);
            return Ok(line.into_iter().filter(|name| set.chunks.contains(name)).collect());
        }
        let (listed, set) = (self.consult(lisp, buffer, Callback::Search, &[])?, &self.model.rules.sets[index]);
        let Some(listed) = listed else { return Ok(set.members()) };
        Ok(lisp.items(listed)?.into_iter().filter(|name| set.chunks.contains(name)).collect())
    }

    /// Makes `tests`, the first of which is a search. The buffer shows each chunk tried until they are over.
    #[inline(never)]
    #[cold]
    pub(super) fn search_set<'a>(
        &mut self,
        lisp: &mut Lisp,
        rule: &Rule,
        (buffer, length): (BufferId, u32),
        tests: &'a [Test],
        bindings: &mut [Val],
    ) -> Res<Option<&'a Test>> {
        let Some(index) = self.set_index(buffer) else { return Ok(tests.first()) };
        let (order, held) = (self.search_order(lisp, index)?, self.model.buffers[buffer].chunk);
        let (own, rest) = tests[1..].split_at(length as usize);
        let mut try_each = || {
            lisp.spend(order.len())?;
            for name in &order {
                self.model.buffers[buffer].chunk = self.model.chunks.find(*name);
                if self.first_failure(lisp, rule, own, bindings)?.is_none() {
                    return self.first_failure(lisp, rule, rest, bindings);
                }
            }
            Ok(tests.first())
        };
        let failure = try_each();
        self.model.buffers[buffer].chunk = held;
        self.model.rules.sets[index].order = Some(order);
        failure
    }

    /// Asks each searched buffer's module about the chunks that the matches found.
    ///
    /// As in the reference, it is asked once for each match, last first, and only its last answer counts.
    pub(super) fn weigh_searches(&mut self, lisp: &mut Lisp, book: &Book, scratch: &mut Scratch) -> Res<()> {
        let found = |scratch: &Scratch, index: usize, buffer: BufferId| {
            let candidate = &scratch.matches[index];
            let (_, variable) =
                book.rules[candidate.rule as usize].searches.iter().find(|search| search.0 == buffer)?;
            Some(scratch.bindings_of(candidate)?[*variable as usize])
        };
        for set in 0..self.model.rules.sets.len() {
            let (buffer, mut answer) = (self.model.rules.sets[set].buffer, None);
            for chunk in (0..scratch.matches.len()).rev().filter_map(|index| found(scratch, index, buffer)) {
                if self.is_threaded(buffer) {
                    self.model.rules.threads.served = chunk;
                } else {
                    let chunks = lisp.list(&[chunk]);
                    let offsets = self.consult(lisp, buffer, Callback::Offset, &[chunks])?.into();
                    answer = lisp.as_f32(lisp.first(offsets)).map(|offset| (chunk, offset)).or(answer);
                }
            }
            let Some((chunk, offset)) = answer else { continue };
            for index in 0..scratch.matches.len() {
                if found(scratch, index, buffer) == Some(chunk) {
                    scratch.matches[index].offset += offset;
                }
            }
        }
        Ok(())
    }

    /// Puts the chunks that the selected rule has found in their buffers.
    pub(super) fn take_found_chunks(&mut self, lisp: &mut Lisp, rule: &Rule) -> Res<()> {
        for &(buffer, variable) in rule.searches.iter().rev() {
            let found = Content::Chunk(self.model.rules.bindings[variable as usize]);
            self.model.rules.bindings[variable as usize] = self.overwrite_buffer(lisp, buffer, found, false)?;
        }
        Ok(())
    }
}
