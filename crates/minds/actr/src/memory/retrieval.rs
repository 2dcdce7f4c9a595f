//! A retrieval: from the request, through the candidates, to the chunk in the buffer.

use super::{EntryId, Group, Step};
use crate::agenda::{Action, Content, Detail, FIRST, Module};
use crate::buffers::RETRIEVAL;
use crate::chunks::ChunkId;
use crate::engine::{Engine, milliseconds};
use crate::spec::{Constraint, Relation, Spec};
use mindwright_cognition::retrieval_time;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub(crate) const REQUEST_PARAMETERS: [&str; 3] = [":recently-retrieved", ":mp-value", ":rt-value"];

/// The last retrieval, as `whynot-dm` needs it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Attempted {
    pub time: i64,
    pub spec: Spec,
    /// Whether it asked for recently retrieved chunks, or for others.
    pub recent: Option<bool>,
    pub marked: Vec<ChunkId>,
    /// In the order they were scored.
    pub matches: Vec<EntryId>,
    /// Those with the highest activation, the chosen one first.
    pub best: Vec<EntryId>,
    pub threshold: f32,
}

/// A request, with its parameters taken out.
struct Request {
    tests: SmallVec<[Constraint; 6]>,
    recent: Option<bool>,
    penalty: Val,
    threshold: f32,
}

impl Group {
    pub(super) fn fits(&self, tests: &[Constraint]) -> bool {
        tests.iter().all(|test| {
            test.relation.needs_filled(test.value).is_none_or(|filled| self.slots.contains(&test.slot) == filled)
        })
    }
}

impl Engine {
    pub fn request_retrieval(&mut self, lisp: &mut Lisp, spec: Spec) -> Res<()> {
        if let Some(event) = self.model.memory.attempt {
            self.caution(lisp, "A retrieval event has been aborted by a new request", &[])?;
            self.agenda.delete(event);
        }
        self.model.memory.failed = false;
        let event = self
            .schedule(0, Action::Memory(Step::Start(spec)))
            .priority(-2000.0)
            .by(Module::Declarative, Detail::Medium)
            .add();
        self.model.memory.attempt = Some(event);
        Ok(())
    }

    /// The request in `spec`, or the reference's reason for refusing it.
    fn read_request(&mut self, lisp: &Lisp, spec: &Spec) -> Result<Request, String> {
        let settings = &self.model.settings;
        let mut request =
            Request { tests: SmallVec::new(), recent: None, penalty: settings.penalty, threshold: settings.threshold };
        for (index, constraint @ &Constraint { relation, slot, value }) in spec.iter().enumerate() {
            if !self.is_parameter(lisp, slot) {
                request.tests.push(*constraint);
                continue;
            }
            let (name, is) = (lisp.word(self.model.schema.name(slot)), relation == Relation::Is);
            let fault = |fault: &str| Err(format!("{} parameter{fault}.", name.to_lowercase()));
            match (name, lisp.as_f32(value)) {
                _ if spec[index + 1..].iter().any(|later| later.slot == slot) => return fault(" used more than once"),
                (":RECENTLY-RETRIEVED", _) => match lisp.word(value) {
                    _ if relation.is_order() => return fault("'s modifier can only be = or -"),
                    "RESET" if is => self.model.memory.finsts.clear(),
                    "T" | "NIL" => request.recent = Some(value.is_true() == is),
                    _ => return fault("'s value can only be t, nil, or reset"),
                },
                _ if !is => return fault("'s modifier can only be ="),
                (":MP-VALUE", None) if value.is_true() => return fault("'s value can only be nil or a number"),
                (":MP-VALUE", _) => request.penalty = value,
                (_, Some(threshold)) => request.threshold = threshold,
                (_, None) => return fault("'s value must be a number"),
            }
        }
        Ok(request)
    }

    pub fn start_retrieval(&mut self, lisp: &mut Lisp, spec: Spec) -> Res<()> {
        let mut request = match self.read_request(lisp, &spec) {
            Ok(request) => request,
            Err(reason) => {
                self.model.memory.attempt = None;
                return ["Invalid retrieval request.", &reason].iter().try_for_each(|line| self.warn(lisp, line, &[]));
            }
        };
        let (memory, subsymbolic) = (&mut self.model.memory, self.model.settings.subsymbolic);
        let mut attempt = memory.spare.0.take().unwrap_or_default();
        self.agenda.recycle(std::mem::replace(&mut attempt.spec, spec));
        (attempt.time, attempt.recent, attempt.threshold) = (self.clock, request.recent, self.model.settings.threshold);
        attempt.marked.clear();
        attempt.marked.extend(self.finsts().map(|(chunk, _)| chunk).filter(|_| request.recent.is_some()));
        request.penalty = if subsymbolic { request.penalty } else { Val::NIL };
        self.gather(lisp, &request, &mut attempt)?;
        attempt.best.clear();
        let mut highest = 0.0;
        if subsymbolic {
            let context = self.context(lisp, &request.tests, request.penalty);
            let whole_groups =
                request.penalty.is_true() && request.recent.is_none() && context.tests.len() == request.tests.len();
            highest = match whole_groups && self.can_prune(&context, attempt.matches.len()) {
                true => self.compete_by_bounds(lisp, context, &mut attempt)?,
                false => self.compete(lisp, &context, &mut attempt)?,
            };
        } else {
            attempt.best.extend(attempt.matches.iter().rev());
        }
        self.break_tie(lisp, &mut attempt.best);
        let concluded = self.conclude(lisp, &attempt, highest, request.threshold);
        self.model.memory.spare.0 = self.model.memory.last.replace(attempt);
        concluded
    }

    /// Lists the chunks that compete, in the order that they draw their noise.
    fn gather(&mut self, lisp: &mut Lisp, request: &Request, attempt: &mut Attempted) -> Res<()> {
        let (memory, chunks, found) = (&self.model.memory, &self.model.chunks, &mut attempt.matches);
        let (partial, listed) = (request.penalty.is_true(), self.traces_activation(Detail::High));
        let fits = |entry: &EntryId| memory.groups[memory.entries[*entry].group as usize].fits(&request.tests);
        let indexed =
            request.tests.iter().filter(|test| test.relation == Relation::Is && test.value.is_true() && !partial);
        let shortest = indexed
            .map(|test| memory.posting(test.slot, chunks.fingerprint(lisp, test.value)))
            .min_by_key(|posting| posting.count);
        found.clear();
        match shortest {
            _ if request.recent == Some(true) => {
                found.extend(attempt.marked.iter().rev().filter_map(|id| chunks[*id].entry).filter(fits))
            }
            Some(posting) if !listed => {
                found.extend(memory.holders(posting));
                found.sort_unstable_by_key(|entry| std::cmp::Reverse((memory.entries[*entry].group, *entry)));
                found.dedup();
            }
            _ => {
                memory
                    .groups
                    .iter()
                    .filter(|group| group.fits(&request.tests))
                    .for_each(|group| group.members.copy_into(found));
                if partial && request.recent.is_none() && request.tests.iter().all(|test| !test.relation.is_order()) {
                    return lisp.spend(found.len() / 8);
                }
                found.reverse();
            }
        }
        // The work is the same whether or not the trace lists every candidate.
        lisp.spend(shortest.map_or(found.len(), |posting| posting.count as usize) / 8)?;
        self.filter_recent(lisp, attempt)?;
        if partial && request.tests.iter().all(|test| !test.relation.is_order()) {
            attempt.matches.reverse();
            return Ok(());
        }
        let (mut kept, mut rejected) = (0, Vec::new());
        for index in 0..attempt.matches.len() {
            let (entry, chunks) = (attempt.matches[index], &self.model.chunks);
            let chunk = &chunks[self.model.memory.entries[entry].chunk];
            let (name, mut strict) =
                (chunk.name, request.tests.iter().filter(|test| !partial || test.relation.is_order()));
            if strict.all(|test| test.admits(lisp, chunks, &chunk.slots)) {
                (attempt.matches[kept], kept) = (entry, kept + 1);
                if !partial && self.traces_activation(Detail::Medium) {
                    self.trace(lisp, "Chunk ~s matches", &[name])?;
                }
            } else if listed && partial {
                rejected.push(name);
            } else if listed {
                self.trace(lisp, "Chunk ~s does not match", &[name])?;
            }
        }
        attempt.matches.truncate(kept);
        if partial {
            attempt.matches.reverse();
        }
        if kept > 0 {
            rejected.reverse();
        }
        rejected.into_iter().try_for_each(|name| self.trace(lisp, "Chunk ~s does not match", &[name]))
    }

    fn filter_recent(&mut self, lisp: &mut Lisp, attempt: &mut Attempted) -> Res<()> {
        let Some(recent) = attempt.recent else { return Ok(()) };
        let (memory, traced) = (&self.model.memory, self.traces_activation(Detail::High));
        let marked = |entry: &EntryId| attempt.marked.contains(&memory.entries[*entry].chunk);
        let names = attempt.matches.iter().filter(|entry| traced && marked(entry));
        let names: Vec<Val> = names.map(|entry| self.model.chunks[memory.entries[*entry].chunk].name).collect();
        attempt.matches.retain(|entry| marked(entry) == recent);
        let text =
            if recent { "Only recently retrieved chunks: ~s" } else { "Removing recently retrieved chunks:~{~%~s~}" };
        let names = lisp.list(&names);
        if traced { self.trace(lisp, text, &[names]) } else { Ok(()) }
    }

    /// Scores every match, and gives the highest activation.
    fn compete(&mut self, lisp: &mut Lisp, context: &super::activation::Context, attempt: &mut Attempted) -> Res<f32> {
        let mut highest = f32::NEG_INFINITY;
        for &entry in &attempt.matches {
            self.forgo(entry);
            let score = self.score(lisp, context, entry, None)?;
            *self.model.memory.score_mut(entry) = score;
            if context.traced && score.activation >= highest {
                let text = match () {
                    () if attempt.best.is_empty() => "Chunk ~s has the current best activation ~f",
                    () if score.activation == highest => "Chunk ~s matches the current best activation ~f",
                    () => "Chunk ~s is now the current best with activation ~f",
                };
                self.trace(lisp, text, &[self.entry_name(entry), Val::single(score.activation)])?;
            }
            enter(&mut attempt.best, &mut highest, entry, score.activation);
        }
        Ok(highest)
    }

    pub(super) fn entry_name(&self, entry: EntryId) -> Val {
        self.model.chunks[self.model.memory.entries[entry].chunk].name
    }

    /// Puts the winner first. `best` is in the reverse of the order that a draw counts in.
    fn break_tie(&mut self, lisp: &Lisp, best: &mut [EntryId]) {
        best.reverse();
        if best.len() > 1 && self.model.settings.random_ties {
            let drawn = self.random.below(best.len());
            best[..=drawn].rotate_right(1);
        } else {
            best.sort_by_key(|entry| lisp.name(self.entry_name(*entry)));
        }
    }

    /// What the retrieval-set hooks decide: a chunk or a failure, and after how many seconds.
    fn forced(&mut self, lisp: &mut Lisp, attempt: &Attempted) -> Res<Option<(Option<ChunkId>, Val)>> {
        let Some(hooks) = self.model.settings.retrieval_set_hooks.some() else { return Ok(None) };
        let others = attempt.matches.iter().filter(|entry| Some(*entry) != attempt.best.first());
        let names: Vec<Val> =
            attempt.best.first().into_iter().chain(others).map(|entry| self.entry_name(*entry)).collect();
        let names = lisp.list(&names);
        match self.poll(lisp, hooks, &[names])?.into_iter().filter_map(Val::some).collect::<Vec<_>>()[..] {
            [] => Ok(None),
            [delay] if lisp.is_number(delay) => Ok(Some((None, delay))),
            [pair] => Ok(self
                .model
                .chunks
                .find(lisp.first(pair))
                .map(Some)
                .zip(Some(lisp.second(pair)).filter(|delay| lisp.is_number(*delay)))),
            _ => self.warn(lisp, "multiple set-hook functions returned a value - none used", &[]).map(|()| None),
        }
    }

    fn conclude(&mut self, lisp: &mut Lisp, attempt: &Attempted, highest: f32, threshold: f32) -> Res<()> {
        let (forced, settings) = (self.forced(lisp, attempt)?, &self.model.settings);
        let latency = |activation| {
            if settings.subsymbolic {
                retrieval_time(activation, settings.latency_factor, settings.latency_exponent)
            } else {
                0
            }
        };
        let winner = attempt.best.first().map(|entry| self.model.memory.entries[*entry].chunk);
        let (chunk, delay, text) = match (forced, winner) {
            (Some((None, delay)), _) => {
                (None, milliseconds(lisp, delay)?, "Retrieval-set-hook function forced retrieval failure")
            }
            (Some((chunk, delay)), _) => {
                (chunk, milliseconds(lisp, delay)?, "Retrieval-set-hook function forced retrieval of chunk ~s")
            }
            (_, None) => (None, latency(threshold), "No matching chunk found retrieval failure"),
            _ if settings.subsymbolic && highest < threshold => {
                (None, latency(threshold), "~2*No chunk above the retrieval threshold: ~f")
            }
            _ if attempt.best.len() == 1 => (winner, latency(highest), "Chunk ~s with activation ~f is the best"),
            _ => (winner, latency(highest), "Chunk ~s chosen among the chunks with activation ~f"),
        };
        let (action, detail) = chunk.map_or((Action::Memory(Step::Failed), Detail::Low), |chunk| {
            (Action::Memory(Step::Retrieved(chunk)), Detail::Medium)
        });
        self.model.memory.attempt = Some(self.schedule(delay, action).by(Module::Declarative, detail).add());
        if self.traces_activation(Detail::Low) {
            let name = chunk.map(|chunk| self.model.chunks[chunk].name);
            self.trace(lisp, text, &[name.into(), Val::single(highest), Val::single(threshold)])?;
        }
        Ok(())
    }

    pub fn retrieved(&mut self, lisp: &mut Lisp, chunk: ChunkId) -> Res<()> {
        let name = self.model.chunks[chunk].name;
        let (memory, most) = (&mut self.model.memory, self.model.settings.finsts as usize);
        memory.attempt = None;
        memory.finsts.retain(|(marked, _)| *marked != chunk);
        memory.finsts.insert(0, (chunk, self.clock));
        memory.finsts.truncate(most);
        self.notify(lisp, self.model.settings.retrieved_hooks, &[name])?;
        let action = Action::Set { buffer: RETRIEVAL, content: Content::Chunk(name), requested: true };
        self.schedule(0, action).priority(FIRST).by(Module::Declarative, Detail::Low).add();
        Ok(())
    }

    pub fn retrieval_failed(&mut self, lisp: &mut Lisp) -> Res<()> {
        (self.model.memory.attempt, self.model.memory.failed) = (None, true);
        self.notify(lisp, self.model.settings.retrieved_hooks, &[Val::NIL])?;
        self.fail_buffer(lisp, RETRIEVAL)
    }
}

/// Keeps `best` as the entries with the highest activation so far.
#[inline]
pub(super) fn enter(best: &mut Vec<EntryId>, highest: &mut f32, entry: EntryId, activation: f32) {
    if activation > *highest {
        best.clear();
    }
    if activation >= *highest {
        *highest = activation;
        best.push(entry);
    }
}
