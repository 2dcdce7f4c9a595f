//! A retrieval: from the request, through the competition, to the chunk in the buffer.

use super::activation::Context;
use super::{EntryId, Step, Tracer, note};
use crate::agenda::{Action, Content, Detail, FIRST, Module};
use crate::buffers::RETRIEVAL;
use crate::chunks::ChunkId;
use crate::engine::{Engine, milliseconds};
use crate::real::Real;
use crate::spec::{Constraint, Relation, Spec};
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

const REQUEST_PARAMETERS: [&str; 3] = [":recently-retrieved", ":mp-value", ":rt-value"];

/// The last retrieval, as `whynot-dm` needs it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Attempted {
    pub time: i64,
    pub spec: Spec,
    pub fault: Option<Fault>,
    /// Whether it asked for recently retrieved chunks, or for others.
    pub recent: Option<bool>,
    pub partial: bool,
    pub marked: Vec<ChunkId>,
    /// In the order they were scored.
    pub matches: Vec<EntryId>,
    /// Those with the highest activation, the chosen one first.
    pub best: Vec<EntryId>,
    pub threshold: Real,
}

/// What is wrong with a request: which of [`REQUEST_PARAMETERS`], and whether it is given twice or has a bad value.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Fault {
    pub parameter: u8,
    pub repeated: bool,
}

/// A request, with its parameters taken out.
#[derive(Default)]
pub(super) struct Request {
    pub tests: SmallVec<[Constraint; 6]>,
    pub recent: Option<bool>,
    pub penalty: Option<Real>,
    pub threshold: Real,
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

    pub(super) fn read_request(&mut self, lisp: &Lisp, spec: &Spec) -> Result<Request, Fault> {
        let (penalty, threshold) = (Real::of(lisp, self.model.settings.penalty), self.model.memory.settings.threshold);
        let mut request = Request { penalty, threshold, ..Request::default() };
        request.tests.extend(spec.iter().filter(|test| !self.is_parameter(lisp, test.slot)).copied());
        for (parameter, name) in (0..).zip(REQUEST_PARAMETERS).filter(|_| request.tests.len() < spec.len()) {
            let schema = &self.model.schema;
            let mut given = spec.iter().filter(|test| lisp.word(schema.name(test.slot)).eq_ignore_ascii_case(name));
            let Some(&Constraint { relation, value, .. }) = given.next() else { continue };
            match (name, lisp.word(value), Real::of(lisp, value)) {
                _ if given.next().is_some() => return Err(Fault { parameter, repeated: true }),
                (":recently-retrieved", "RESET", _) => self.model.memory.finsts.clear(),
                (":recently-retrieved", "T" | "NIL", _) => {
                    request.recent = Some(value.is_true() == (relation == Relation::Is));
                }
                (":mp-value", "NIL", penalty) | (":mp-value", _, penalty @ Some(_)) => request.penalty = penalty,
                (":rt-value", _, Some(threshold)) => request.threshold = threshold,
                _ => return Err(Fault { parameter, repeated: false }),
            }
        }
        request.penalty = request.penalty.filter(|_| self.model.settings.subsymbolic);
        Ok(request)
    }

    /// Starts `attempt` on its specification: reads that, and lists the matches. Nothing, after a warning, if it is wrong.
    pub(super) fn open(
        &mut self,
        lisp: &mut Lisp,
        attempt: &mut Attempted,
        tracer: &mut Tracer,
    ) -> Res<Option<Request>> {
        (attempt.time, attempt.threshold, attempt.fault) = (self.clock, self.model.memory.settings.threshold, None);
        attempt.best.clear();
        let request = match self.read_request(lisp, &attempt.spec) {
            Ok(request) => request,
            Err(fault) => {
                attempt.fault = Some(fault);
                return self.reject_request(lisp, fault).map(|()| None);
            }
        };
        (attempt.recent, attempt.partial) = (request.recent, request.penalty.is_some());
        attempt.marked.clear();
        attempt.marked.extend(self.finsts().map(|(chunk, _)| chunk).filter(|_| request.recent.is_some()));
        self.gather(lisp, &request, attempt, tracer).map(|()| Some(request))
    }

    #[cold]
    fn reject_request(&mut self, lisp: &mut Lisp, Fault { parameter, repeated }: Fault) -> Res<()> {
        let limits = ["can only be t, nil, or reset", "can only be nil or a number", "must be a number"];
        let (name, limit) = (REQUEST_PARAMETERS[usize::from(parameter)], limits[usize::from(parameter)]);
        let reason = if repeated { " used more than once".into() } else { format!("'s value {limit}") };
        self.warn(lisp, "Invalid retrieval request.", &[])?;
        self.refuse(lisp, &format!("{name} parameter{reason}."), &[]).map(drop)
    }

    pub fn start_retrieval(&mut self, lisp: &mut Lisp, spec: Spec) -> Res<()> {
        self.interrupt_stuffing();
        if let Some(hooks) = self.model.memory.settings.request_hooks.some() {
            self.with_spec_id(lisp, &spec, |engine, lisp, id| engine.call_hooks(lisp, hooks, &[id]))?;
        }
        let mut tracer = self.activation_tracer();
        if tracer.saved.is_some() {
            self.model.memory.history.edit().shift_remove(&self.clock);
            self.episode();
        }
        let mut attempt = self.model.memory.last.take().unwrap_or_default();
        self.agenda.recycle(std::mem::replace(&mut attempt.spec, spec));
        match self.open(lisp, &mut attempt, &mut tracer)? {
            Some(request) => {
                let highest = self.choose(lisp, &request, &mut attempt, &mut tracer)?;
                self.conclude(lisp, &attempt, highest, request.threshold, &mut tracer)?;
            }
            None => self.model.memory.attempt = None,
        }
        self.model.memory.last = Some(attempt);
        Ok(())
    }

    /// Finds the best of the matches, and gives their activation.
    fn choose(
        &mut self,
        lisp: &mut Lisp,
        request: &Request,
        attempt: &mut Attempted,
        tracer: &mut Tracer,
    ) -> Res<Real> {
        let mut highest = Real::ZERO;
        if !self.model.settings.subsymbolic {
            attempt.best.extend(attempt.matches.iter().rev());
        } else if !attempt.matches.is_empty() {
            let context = self.context(lisp, &attempt.spec, request.penalty);
            let whole_groups =
                attempt.partial && request.recent.is_none() && context.tests.len() == request.tests.len();
            highest = match whole_groups && self.can_prune(&context, attempt.matches.len()) {
                true => self.compete_by_bounds(lisp, context, attempt)?,
                false => self.compete(lisp, &context, attempt, tracer)?,
            };
        }
        self.break_tie(lisp, &mut attempt.best);
        Ok(if tracer.is_on() { self.reported(&attempt.best, highest) } else { highest })
    }

    /// The winner's activation as a trace gives it. Without `:esc` that is whatever was last worked out.
    pub(super) fn reported(&self, best: &[EntryId], highest: Real) -> Real {
        let winner = best.first().filter(|_| !self.model.settings.subsymbolic);
        winner.and_then(|winner| self.model.memory.scores.get(winner)).map_or(highest, |score| score.activation)
    }

    /// Scores every match, and gives the highest activation.
    fn compete(
        &mut self,
        lisp: &mut Lisp,
        context: &Context,
        attempt: &mut Attempted,
        tracer: &mut Tracer,
    ) -> Res<Real> {
        let mut highest = Real::ZERO;
        for &entry in &attempt.matches {
            self.forgo(entry);
            let score = self.score(lisp, context, entry, None, tracer)?;
            *self.model.memory.scores.entry(entry) = score;
            if let Some(text) = rank(&mut attempt.best, &mut highest, entry, score.activation) {
                note!(self, lisp, tracer, Medium Live, text, self.entry_name(entry), score.activation);
            }
        }
        Ok(highest)
    }

    /// Puts the winner first. `best` is in the reverse of the order that a draw counts in.
    #[inline]
    pub(super) fn break_tie(&mut self, lisp: &Lisp, best: &mut [EntryId]) {
        if best.len() < 2 {
            return;
        }
        best.reverse();
        if self.model.settings.random_ties {
            let drawn = self.random.below(best.len());
            best[..=drawn].rotate_right(1);
        } else {
            best.sort_by_key(|entry| lisp.name(self.entry_name(*entry)));
        }
    }

    /// What the retrieval-set hooks decide: a chunk or a failure, and after how many milliseconds.
    fn forced(&mut self, lisp: &mut Lisp, attempt: &Attempted) -> Res<Option<(Option<ChunkId>, i64)>> {
        let Some(hooks) = self.model.settings.retrieval_set_hooks.some() else { return Ok(None) };
        let others = attempt.matches.iter().filter(|entry| Some(*entry) != attempt.best.first());
        let names: Vec<Val> =
            attempt.best.first().into_iter().chain(others).map(|entry| self.entry_name(*entry)).collect();
        let (names, mut answer) = (lisp.list(&names), Val::NIL);
        for hook in lisp.items(hooks)? {
            let given = self.call_hook(lisp, hook, &[names])?;
            if given.is_true() && answer.is_true() {
                self.warn(lisp, "multiple set-hook functions returned a value - none used", &[])?;
                answer = Val::T;
            } else if given.is_true() {
                answer = given;
            }
        }
        let (name, delay) = (lisp.first(answer), lisp.second(answer));
        let name = lisp.as_str(name).and_then(|text| lisp.find_symbol(&text.to_uppercase())).unwrap_or(name);
        Ok(match self.model.chunks.find(name) {
            Some(chunk) if lisp.is_number(delay) => Some((Some(chunk), milliseconds(lisp, delay)?)),
            _ if lisp.is_number(answer) => Some((None, milliseconds(lisp, answer)?)),
            _ => None,
        })
    }

    /// The winner, unless there is none above the threshold, and a line that says so given its name, its activation and
    /// the threshold.
    pub(super) fn verdict(&self, best: &[EntryId], highest: Real, threshold: Real) -> (Option<EntryId>, &'static str) {
        match *best {
            [] => (None, "No matching chunk found retrieval failure"),
            _ if self.model.settings.subsymbolic && highest < threshold => {
                (None, "~2*No chunk above the retrieval threshold: ~f")
            }
            [winner] => (Some(winner), "Chunk ~s with activation ~f is the best"),
            [winner, ..] => (Some(winner), "Chunk ~s chosen among the chunks with activation ~f"),
        }
    }

    fn conclude(
        &mut self,
        lisp: &mut Lisp,
        attempt: &Attempted,
        highest: Real,
        threshold: Real,
        tracer: &mut Tracer,
    ) -> Res<()> {
        let (chunk, delay, text) = match self.forced(lisp, attempt)? {
            Some((None, delay)) => (None, delay, "Retrieval-set-hook function forced retrieval failure"),
            Some((chunk, delay)) => (chunk, delay, "Retrieval-set-hook function forced retrieval of chunk ~s"),
            None => {
                let (winner, text) = self.verdict(&attempt.best, highest, threshold);
                let activation = if winner.is_some() { highest } else { threshold };
                let delay = if self.model.settings.subsymbolic { self.latency(activation) } else { 0 };
                (winner.map(|entry| self.model.memory.chunk(entry)), delay, text)
            }
        };
        let (step, detail) =
            chunk.map_or((Step::Failed, Detail::Low), |chunk| (Step::Retrieved(chunk), Detail::Medium));
        self.model.memory.attempt =
            Some(self.schedule(delay, Action::Memory(step)).by(Module::Declarative, detail).add());
        note!(self, lisp, tracer, Low Both, text, Val::from(chunk.map(|id| self.model.chunks[id].name)), highest, threshold);
        if let Some(notes) = &mut tracer.saved {
            self.episode().verdict = notes.pop();
        }
        Ok(())
    }

    pub fn retrieved(&mut self, lisp: &mut Lisp, chunk: ChunkId) -> Res<()> {
        let name = self.model.chunks[chunk].name;
        self.model.memory.attempt = None;
        self.call_hooks(lisp, self.model.settings.retrieved_hooks, &[name])?;
        let action = Action::Set { buffer: RETRIEVAL, content: Content::Chunk(name), requested: true };
        self.schedule(0, action).priority(FIRST).by(Module::Declarative, Detail::Low).add();
        let finsts = &mut self.model.memory.finsts;
        finsts.retain(|(marked, _)| *marked != chunk);
        finsts.truncate((self.model.settings.finsts as usize).saturating_sub(1));
        finsts.insert(0, (chunk, self.clock));
        Ok(())
    }

    pub fn retrieval_failed(&mut self, lisp: &mut Lisp) -> Res<()> {
        (self.model.memory.attempt, self.model.memory.failed) = (None, true);
        self.call_hooks(lisp, self.model.settings.retrieved_hooks, &[Val::NIL])?;
        self.fail_buffer(lisp, RETRIEVAL)
    }
}

/// Keeps `best` as the entries with the highest activation so far. If `entry` is one, gives the line that says so.
#[inline]
pub(super) fn rank(
    best: &mut Vec<EntryId>,
    highest: &mut Real,
    entry: EntryId,
    activation: Real,
) -> Option<&'static str> {
    let text = if best.is_empty() {
        "Chunk ~s has the current best activation ~f"
    } else if activation > *highest {
        best.clear();
        "Chunk ~s is now the current best with activation ~f"
    } else if activation == *highest {
        "Chunk ~s matches the current best activation ~f"
    } else {
        return None;
    };
    *highest = activation;
    best.push(entry);
    Some(text)
}
