//! Declarative memory for the studio: each retrieval's candidates, why a chunk did not come, and the chunks at rest.

use super::retrieval::{Attempted, Request};
use super::{EntryId, Score, Step, Tracer};
use crate::agenda::Action;
use crate::buffers::RETRIEVAL;
use crate::chunks::ChunkId;
use crate::engine::Engine;
use crate::explaining::{MOST_CANDIDATES, Watch, symbol_of};
use crate::real::Real;
use crate::session::Session;
use mindwright_core::explain::{Candidate, Condition, Inspection, Item, Reason};
use mindwright_lisp::Lisp;

/// A retrieval that has just been decided, in a twin whose deferred scores are settled.
struct Retrieval<'a> {
    engine: &'a mut Engine,
    lisp: &'a mut Lisp,
    attempt: &'a Attempted,
    request: Request,
    winner: Option<ChunkId>,
}

impl Engine {
    fn asked_chunk(&self, lisp: &Lisp, watch: &Watch) -> Option<ChunkId> {
        let id = watch.trace.why_not()?;
        self.model.chunks.find(match id.strip_prefix("chunk:") {
            Some(name) => symbol_of(lisp, name)?,
            None => symbol_of(lisp, id).filter(|name| self.model.rules.find(*name).is_none())?,
        })
    }

    /// Accounts for the chunk that is asked about, if a step ends with no retrieval ever having been made.
    #[cold]
    pub fn account_for_unused_memory(&self, lisp: &Lisp, watch: &mut Watch) {
        if self.model.memory.last.is_none() && self.asked_chunk(lisp, watch).is_some() {
            watch.miss(self.clock, "no retrieval has been requested yet".into(), Vec::new(), None);
        }
    }

    /// Accounts for the chunk that is asked about, and gives the reason if that is wanted.
    #[cold]
    pub fn account_for_retrieval(&self, lisp: &Lisp, watch: &mut Watch) -> Option<Reason> {
        let asked = self.asked_chunk(lisp, watch);
        if asked.is_none() && !watch.trace.wants_reasons() {
            return None;
        }
        let (attempt, Session { lisp, engine }) = (self.model.memory.last.as_deref()?, &mut self.twin(lisp));
        let Ok(request) = engine.read_request(lisp, &attempt.spec) else {
            let summary = "the request was dropped, as one of its parameters is wrong";
            asked.iter().for_each(|_| watch.miss(self.clock, summary.into(), Vec::new(), None));
            return None;
        };
        _ = engine.settle_all(lisp);
        let winner = match self.model.memory.attempt.and_then(|id| self.agenda.find(id)).map(|event| &event.action) {
            Some(Action::Memory(Step::Retrieved(chunk))) => Some(*chunk),
            _ => None,
        };
        let mut retrieval = Retrieval { engine, lisp, attempt, request, winner };
        if let Some(chunk) = asked.filter(|chunk| Some(*chunk) != winner) {
            let conditions = retrieval.conditions(chunk);
            let (summary, rival) = retrieval.obstacle(chunk, &conditions);
            watch.miss(self.clock, summary, conditions, rival);
        }
        watch.trace.wants_reasons().then(|| retrieval.reason())
    }

    /// Only for a twin. Activations are as of the model's last step, and without transient noise.
    pub fn inspect_memory(&mut self, lisp: &mut Lisp, inspection: &mut Inspection<'_>) {
        self.model.memory.settings.activation_noise = None;
        let (context, memory) = (self.context(lisp, &[], None), &self.model.memory);
        inspection.store("declarative memory", (memory.first..memory.entries.len()).rev(), |entry| {
            let chunk = self.model.memory.chunk(entry);
            let is_scored = self.model.settings.subsymbolic;
            let score = is_scored.then(|| self.score(lisp, &context, entry, None, &mut Tracer::default()).ok());
            let level = score.flatten().map(|Score { activation, .. }| format!("activation {:.3}", activation.wide()));
            let recent = self.finsts().any(|(marked, _)| marked == chunk).then(|| "recently retrieved".to_owned());
            let (id, slots) = (self.memory_id(lisp, chunk), &self.model.chunks[chunk].slots);
            let value = level.into_iter().chain(recent).collect::<Vec<_>>().join(", ");
            Item { label: id.clone(), value, part: Some(id), children: self.slot_items(lisp, slots) }
        });
    }
}

impl Retrieval<'_> {
    /// Nothing without `:esc`.
    fn activation(&self, entry: EntryId) -> Option<f64> {
        let score = self.engine.model.memory.scores.get(&entry).filter(|_| self.engine.model.settings.subsymbolic);
        score.map(|Score { activation, .. }| activation.wide())
    }

    /// The request's tests of a chunk, up to the first that rules it out.
    fn conditions(&mut self, chunk: ChunkId) -> Vec<Condition> {
        let (engine, lisp, mut conditions) = (&*self.engine, &mut *self.lisp, Vec::new());
        for test in &self.attempt.spec {
            let (name, slots) = (engine.model.schema.name(test.slot), &engine.model.chunks[chunk].slots);
            let (holds, actual) = if !engine.is_parameter(lisp, test.slot) {
                let (held, is_exact) = (slots.get(test.slot), test.admits(lisp, &engine.model.chunks, slots));
                let has_shape = test.relation.needs_filled(test.value).is_none_or(|filled| filled == held.is_true());
                let is_partial = !is_exact && self.attempt.partial && !test.relation.is_order() && has_shape;
                let remark = if is_partial { ", a partial match" } else { "" };
                (is_exact || is_partial, engine.slot_state(lisp, name, held) + remark)
            } else if let Some(wanted) = self.attempt.recent.filter(|_| lisp.word(name) == ":RECENTLY-RETRIEVED") {
                let is_recent = self.attempt.marked.contains(&chunk);
                (is_recent == wanted, format!("it was {}recently retrieved", if is_recent { "" } else { "not " }))
            } else {
                continue;
            };
            let at = engine.place_of_request(lisp, RETRIEVAL, name, test.relation);
            conditions.push(Condition { text: engine.constraint_text(lisp, test), holds, actual, at });
            if !holds {
                break;
            }
        }
        conditions
    }

    /// Why a chunk was not retrieved, and which was instead if that is why.
    fn obstacle(&self, chunk: ChunkId, conditions: &[Condition]) -> (String, Option<String>) {
        let Some(entry) = self.engine.model.chunks[chunk].entry else {
            return ("it is a chunk, but it is not in declarative memory".into(), None);
        };
        if let Some(failed) = conditions.last().filter(|last| !last.holds) {
            return (format!("the request asked for `{}`, but {}", failed.text, failed.actual), None);
        }
        let (own, threshold) = (self.activation(entry), self.request.threshold.wide());
        if let Some(own) = own.filter(|own| *own < threshold) {
            return (
                format!("it matched, but its activation of {own:.3} was below the threshold of {threshold:.3}"),
                None,
            );
        }
        let Some(winner) = self.winner else { return ("it matched, but a hook forced a failure".into(), None) };
        let (rival, best) = (self.engine.memory_id(self.lisp, winner), self.engine.model.chunks[winner].entry);
        let summary = match own.zip(best.and_then(|best| self.activation(best))) {
            _ if best != self.attempt.best.first().copied() => format!("it matched, but a hook chose {rival}"),
            Some((own, best)) if own < best => {
                format!("it matched, but {rival} had the higher activation: {best:.3} against {own:.3}")
            }
            _ => format!("it matched, but the tie went to {rival}"),
        };
        (summary, Some(rival))
    }

    fn reason(&mut self) -> Reason {
        let is_winner = |entry: EntryId| Some(self.engine.model.memory.chunk(entry)) == self.winner;
        let standing = |entry: &EntryId| (*entry, is_winner(*entry), self.activation(*entry));
        let mut ranked: Vec<_> = self.attempt.matches.iter().map(standing).collect();
        ranked.sort_by(|a, b| b.1.cmp(&a.1).then(b.2.unwrap_or(0.0).total_cmp(&a.2.unwrap_or(0.0))));
        ranked.truncate(MOST_CANDIDATES);
        let candidate = |(entry, is_chosen, score)| {
            let id = self.engine.memory_id(self.lisp, self.engine.model.memory.chunk(entry));
            Candidate { label: id.clone(), part: Some(id), is_chosen, score, terms: self.terms(entry) }
        };
        let mut candidates: Vec<_> = ranked.into_iter().map(candidate).collect();
        let is_scored = self.engine.model.settings.subsymbolic;
        if is_scored {
            let (label, score) = ("the retrieval threshold".into(), Some(self.request.threshold.wide()));
            let place = candidates.iter().take_while(|it| it.is_chosen || it.score >= score).count();
            candidates
                .insert(place, Candidate { label, score, is_chosen: self.winner.is_none(), ..Candidate::default() });
        }
        let conditions = self.winner.map(|winner| self.conditions(winner)).unwrap_or_default();
        Reason { measure: if is_scored { "activation" } else { "" }.into(), candidates, conditions }
    }

    /// A score keeps its base level and spread. The mismatch is worked out again, and the rest is noise.
    fn terms(&mut self, entry: EntryId) -> Vec<(String, String)> {
        let (engine, lisp) = (&mut *self.engine, &mut *self.lisp);
        let score = engine.model.memory.scores.get(&entry).filter(|_| engine.model.settings.subsymbolic);
        let Some(Score { activation, base, spread, .. }) = score else { return Vec::new() };
        let mismatch = self.request.penalty.and_then(|penalty| {
            let (context, chunk) =
                (engine.context(lisp, &self.attempt.spec, Some(penalty)), engine.model.memory.chunk(entry));
            engine.mismatch(lisp, &context, penalty, chunk, &mut Tracer::default()).ok()
        });
        let rest = activation - (base + spread + mismatch.unwrap_or(Real::ZERO));
        let has_offsets = engine.model.settings.activation_offsets.is_true();
        let terms = [
            ("base level", Some(base)),
            ("spreading", engine.model.memory.settings.most_association.map(|_| spread)),
            ("mismatch", mismatch),
            (if has_offsets { "noise and offsets" } else { "noise" }, Some(rest).filter(|rest| rest.wide() != 0.0)),
        ];
        terms.into_iter().filter_map(|(name, term)| Some((name.to_owned(), format!("{:.3}", term?.wide())))).collect()
    }
}
