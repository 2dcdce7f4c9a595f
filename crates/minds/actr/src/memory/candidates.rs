//! Which chunks compete for a request, and in what order.

use super::retrieval::{Attempted, Request};
use super::{EntryId, FEW, Group, Tracer, note};
use crate::agenda::Detail;
use crate::engine::Engine;
use crate::real::Real;
use crate::spec::{Constraint, Relation};
use mindwright_lisp::{Lisp, Res};

impl Group {
    #[inline]
    pub(super) fn fits(&self, tests: &[Constraint]) -> bool {
        tests.iter().all(|test| {
            test.relation.needs_filled(test.value).is_none_or(|filled| self.slots.contains(&test.slot) == filled)
        })
    }
}

/// How a trace lists the recently retrieved candidates, which are the `only` ones wanted or else are not wanted.
pub(super) fn recent_text(only: bool) -> &'static str {
    if only { "Only recently retrieved chunks: ~s" } else { "Removing recently retrieved chunks:~{~%~s~}" }
}

impl Engine {
    /// The entries that pass `tests`, in the order that a retrieval with this mismatch penalty scores them.
    pub fn matching_entries(
        &mut self,
        lisp: &mut Lisp,
        tests: &[Constraint],
        penalty: Option<Real>,
    ) -> Res<Vec<EntryId>> {
        let (request, mut attempt) =
            (Request { tests: tests.into(), penalty, ..Request::default() }, Attempted::default());
        self.gather(lisp, &request, &mut attempt, &mut Tracer::default()).map(|()| attempt.matches)
    }

    /// Lists the chunks that compete, in the order that they draw their noise.
    pub(super) fn gather(
        &mut self,
        lisp: &mut Lisp,
        request: &Request,
        attempt: &mut Attempted,
        tracer: &mut Tracer,
    ) -> Res<()> {
        let partial = request.penalty.is_some();
        let unfiltered = partial && request.tests.iter().all(|test| !test.relation.is_order());
        self.list_candidates(lisp, request, attempt, tracer.shows(Detail::High) || tracer.saved.is_some())?;
        if let Some(recent) = request.recent {
            self.filter_recent(lisp, recent, attempt, tracer)?;
        }
        if !unfiltered {
            self.filter_matches(lisp, request, &mut attempt.matches, tracer)?;
        }
        if tracer.saved.is_some() {
            self.episode().matches = self.entry_names(&attempt.matches);
        }
        Ok(())
    }

    /// Lists all entries with the right slots, or, unless `all` are wanted, at least those that match.
    /// They are newest first, but with partial matching oldest first.
    fn list_candidates(&mut self, lisp: &mut Lisp, request: &Request, attempt: &mut Attempted, all: bool) -> Res<()> {
        let (partial, large) = (request.penalty.is_some(), self.model.memory.entries.len() > FEW);
        if large {
            self.update_index(lisp);
        }
        let (memory, chunks, found) = (&self.model.memory, &self.model.chunks, &mut attempt.matches);
        let indexed = request
            .tests
            .iter()
            .filter(|test| large && !partial && test.relation == Relation::Is && test.value.is_true());
        let shortest = indexed
            .map(|test| memory.index.posting(test.slot, chunks.fingerprint(lisp, test.value)))
            .min_by_key(|posting| posting.count);
        found.clear();
        match shortest {
            _ if request.recent == Some(true) => {
                let fits = |entry: &EntryId| memory.groups[memory.entries[*entry].group as usize].fits(&request.tests);
                found.extend(attempt.marked.iter().filter_map(|id| chunks[*id].entry).filter(fits));
            }
            Some(posting) if !all => {
                found.extend(memory.index.walk(posting).filter(|entry| *entry >= memory.first));
                found.sort_unstable_by_key(|entry| (memory.entries[*entry].group, *entry));
                found.dedup();
            }
            _ => {
                let groups = memory.groups.iter().filter(|group| group.fits(&request.tests));
                groups.for_each(|group| group.members.copy_into(found));
            }
        }
        if !partial {
            found.reverse();
        }
        // The work is the same whether or not a trace lists every candidate.
        lisp.spend(shortest.map_or(found.len(), |posting| posting.count as usize) / 8)
    }

    fn filter_recent(
        &mut self,
        lisp: &mut Lisp,
        recent: bool,
        attempt: &mut Attempted,
        tracer: &mut Tracer,
    ) -> Res<()> {
        let memory = &self.model.memory;
        let marked = |entry: &EntryId| attempt.marked.contains(&memory.chunk(*entry));
        let traced = attempt.matches.iter().filter(|entry| tracer.is_on() && marked(entry));
        let mut names: Vec<_> = traced.map(|entry| self.entry_name(*entry)).collect();
        attempt.matches.retain(|entry| marked(entry) == recent);
        if attempt.partial {
            names.reverse();
        }
        note!(self, lisp, tracer, High Live, recent_text(recent), &names[..]);
        if tracer.saved.is_some() {
            self.episode().recent = Some((recent, names));
        }
        Ok(())
    }

    /// Keeps the entries that pass every test, or with partial matching every inequality.
    fn filter_matches(
        &mut self,
        lisp: &mut Lisp,
        request: &Request,
        entries: &mut Vec<EntryId>,
        tracer: &mut Tracer,
    ) -> Res<()> {
        let (partial, mut kept, mut rejected) = (request.penalty.is_some(), 0, Vec::new());
        for index in 0..entries.len() {
            let (entry, chunks) = (entries[index], &self.model.chunks);
            let chunk = &chunks[self.model.memory.chunk(entry)];
            let (name, mut strict) =
                (chunk.name, request.tests.iter().filter(|test| !partial || test.relation.is_order()));
            let matches = strict.all(|test| test.admits(lisp, chunks, &chunk.slots));
            if matches {
                (entries[kept], kept) = (entry, kept + 1);
            } else if tracer.is_on() {
                rejected.push(name);
            }
            match (partial, matches) {
                (false, true) => note!(self, lisp, tracer, Medium Live, "Chunk ~s matches", name),
                (false, false) => note!(self, lisp, tracer, High Live, "Chunk ~s does not match", name),
                (true, _) => {}
            }
        }
        entries.truncate(kept);
        if partial {
            if kept == 0 {
                rejected.reverse();
            }
            for name in &rejected {
                note!(self, lisp, tracer, High Live, "Chunk ~s does not match", *name);
            }
        }
        if tracer.saved.is_some() {
            self.episode().rejected = rejected;
        }
        Ok(())
    }
}
