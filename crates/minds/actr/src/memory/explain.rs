//! Why a retrieval went as it did, and how one would go: `whynot-dm` and `simulate-retrieval-request`.

use super::retrieval::{Attempted, Fault, rank};
use super::{EntryId, Tracer, note};
use crate::engine::Engine;
use crate::output::clock_text;
use crate::real::Real;
use crate::spec::Spec;
use mindwright_core::{Map, Set};
use mindwright_lisp::{Lisp, Res, Val};

fn fault_text(Fault { parameter, repeated }: Fault) -> &'static str {
    match (parameter, repeated) {
        (0, true) => "too many :recently-retrieved specifications",
        (0, false) => ":recently-retrieved had a value other than t, nil, or reset",
        (1, true) => ":mp-value specified more than once.",
        (1, false) => ":mp-value was not a number or nil.",
        _ => "NIL",
    }
}

impl Engine {
    fn retrieval_activation(&self, entry: EntryId) -> Option<Real> {
        Some(self.model.memory.scores.get(&entry)?.retrieval?.1)
    }

    /// The names of an attempt's matches, best first.
    fn ranked(&self, lisp: &mut Lisp, attempt: &Attempted, activation: impl Fn(EntryId) -> Option<Real>) -> Val {
        let places: Map<EntryId, usize> = attempt.best.iter().copied().zip(0..).collect();
        let level = |entry: &EntryId| activation(*entry).unwrap_or_default().wide() + 0.0;
        let (mut ranked, place) = (attempt.matches.clone(), |entry: &EntryId| places.get(entry).unwrap_or(&usize::MAX));
        ranked.sort_by(|a, b| level(b).total_cmp(&level(a)).then_with(|| place(a).cmp(place(b))));
        lisp.list(&self.entry_names(&ranked))
    }

    /// `whynot-dm`. Gives the chunks that matched the last request, best first.
    pub fn explain_retrieval(&mut self, lisp: &mut Lisp, names: &[Val]) -> Res<Val> {
        let Some(last) = self.model.memory.last.clone() else {
            return self.say(lisp, "No retrieval request has been made.", &[]).map(|()| Val::NIL);
        };
        let time = clock_text(last.time);
        if let Some(reason) = last.fault.map(fault_text) {
            self.say_text(
                lisp,
                &format!("Last retrieval request was at time {time} but was invalid because: {reason}"),
            )?;
            return self.print_spec(lisp, &last.spec).map(|()| Val::NIL);
        }
        self.settle_all(lisp)?;
        self.say_text(lisp, &format!("Retrieval request made at time {time}:"))?;
        self.print_spec(lisp, &last.spec)?;
        let matched: Set<EntryId> = last.matches.iter().copied().collect();
        for &name in names {
            self.say(lisp, "", &[])?;
            let Some(entry) = self.entry_of(name) else {
                let text = match self.model.chunks.find(name) {
                    Some(_) => "Chunk ~s is not in the model's declarative memory.",
                    None => "~s does not name a chunk in the current model.",
                };
                self.say(lisp, text, &[name])?;
                continue;
            };
            let matches = matched.contains(&entry) && self.entry_name(entry) == name;
            let verdict = if matches { self.why_beaten(&last, entry) } else { self.why_unmatched(lisp, &last, entry) };
            self.print_chunk(lisp, name)?;
            if self.model.settings.subsymbolic {
                self.show_quantities(lisp, entry, &[])?;
                self.say(lisp, "", &[])?;
            }
            if matches {
                self.say(lisp, "~s matched the request", &[name])?;
            }
            let threshold = last.threshold.to_lisp(lisp)?;
            self.say(lisp, &format!("~s {verdict}"), &[name, threshold])?;
        }
        Ok(self.ranked(lisp, &last, |entry| self.retrieval_activation(entry)))
    }

    fn why_beaten(&self, last: &Attempted, entry: EntryId) -> &'static str {
        let subsymbolic = self.model.settings.subsymbolic;
        match last.best.iter().position(|best| *best == entry) {
            _ if subsymbolic && self.retrieval_activation(entry) < Some(last.threshold) => {
                "was below the retrieval threshold ~f"
            }
            Some(0) => "was the chunk chosen to be retrieved",
            _ if !subsymbolic => "was not chosen as the chunk to be retrieved",
            Some(_) => "was not chosen among those with the highest activation",
            None => "did not have the highest activation",
        }
    }

    fn why_unmatched(&self, lisp: &Lisp, last: &Attempted, entry: EntryId) -> &'static str {
        let (memory, entry) = (&self.model.memory, &self.model.memory.entries[entry]);
        let tests: Spec = last.spec.iter().filter(|test| !self.is_parameter(lisp, test.slot)).copied().collect();
        let marked = memory.groups[entry.group as usize].fits(&tests) && last.marked.contains(&entry.chunk);
        match last.recent {
            Some(true) if !marked => "was not considered because it was not :recently-retrieved",
            Some(false) if marked => "was not considered because it was :recently-retrieved",
            _ if entry.created > last.time => {
                "was not considered because it was not in declarative memory at the time of the request"
            }
            _ => "did not match the request",
        }
    }

    /// Prints how a request would go, and leaves the random numbers and the finsts as they were.
    /// Gives the matches, best first, and the seed that the request would have left.
    pub fn simulate_retrieval(&mut self, lisp: &mut Lisp, spec: Spec) -> Res<[Val; 2]> {
        let (random, finsts) = (self.random.clone(), self.model.memory.finsts.clone());
        let ranked = self.rehearse(lisp, Attempted { spec, ..Attempted::default() });
        let seed = [self.random.seed, self.random.draws].map(|part| lisp.integer(part));
        (self.random, self.model.memory.finsts) = (random, finsts);
        Ok([ranked?, lisp.list(&seed)])
    }

    fn rehearse(&mut self, lisp: &mut Lisp, mut attempt: Attempted) -> Res<Val> {
        let (mut tracer, mut highest) = (Tracer::for_command(), Real::ZERO);
        let Some(request) = self.open(lisp, &mut attempt, &mut tracer)? else { return Ok(Val::NIL) };
        if self.model.settings.subsymbolic {
            let context = self.context(lisp, &attempt.spec, request.penalty);
            for &entry in &attempt.matches {
                let activation = self.rescore(lisp, &context, entry, &mut Tracer::default())?.activation;
                let text =
                    rank(&mut attempt.best, &mut highest, entry, activation).unwrap_or("Chunk ~s has activation ~f");
                note!(self, lisp, tracer, Low Live, text, self.entry_name(entry), activation);
            }
        } else {
            attempt.best.extend(attempt.matches.iter().rev());
        }
        self.break_tie(lisp, &mut attempt.best);
        let (winner, text) = self.verdict(&attempt.best, highest, attempt.threshold);
        let name = Val::from(winner.map(|entry| self.entry_name(entry)));
        note!(self, lisp, tracer, Low Live, text, name, self.reported(&attempt.best, highest), attempt.threshold);
        Ok(self.ranked(lisp, &attempt, |entry| Some(self.model.memory.scores.get(&entry)?.activation)))
    }
}
