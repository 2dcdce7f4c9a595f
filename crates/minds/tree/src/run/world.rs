//! The leaves that reach the world: actions, searches among objects, and events.
//!
//! An action's leaf is engaged from its start until it takes the ending or is halted, and has a job for just that long.

use super::{Host, Run, Stop, Subject, Ticked};
use crate::datum::{Datum, Sort};
use crate::state::Job;
use crate::tree::Status::{self, Failure, Running, Success};
use crate::tree::{Act, Argument, Given, Query, is_event};
use mindwright_core::{ActionId, Arguments, Diagnostic, Ending, ObjectId, Order, Type, Value};

/// The best candidate so far.
#[derive(Default)]
struct Best {
    object: Option<ObjectId>,
    score: f64,
    ties: u64,
    matches: u64,
}

impl Run<'_, '_> {
    fn job(&self, act: &Act) -> Option<usize> {
        self.extras.jobs.binary_search_by_key(&ActionId(self.extras.cells[act.cell]), |job| job.action).ok()
    }

    #[inline(never)]
    pub(super) fn act(&mut self, id: usize, act: &Act) -> Ticked {
        if !self.marks[id].is_engaged {
            return self.start(id, act);
        }
        let ending = match self.job(act) {
            Some(at) if self.extras.jobs[at].ending.is_none() => return Ok(Running),
            at => at.and_then(|at| self.extras.jobs.remove(at).ending),
        };
        self.marks[id].is_engaged = false;
        (self.effects.has_changed, self.effects.has_finished) = (true, true);
        let Some(Ending::Done(value)) = ending else { return Ok(Failure) };
        if let Some(slot) = act.result {
            self.put(slot, value.map_or(Datum::Nothing, |value| self.import(&value)));
        }
        Ok(Success)
    }

    /// A leaf starts once at an instant, or one whose action ends at once would stop the clock.
    fn start(&mut self, id: usize, act: &Act) -> Ticked {
        let instant = self.now.0.saturating_add(1);
        if self.extras.cells[act.cell + 1] == instant {
            self.effects.has_changed = true;
            return Ok(Running);
        }
        let mut arguments = Arguments::new();
        for argument in &act.arguments {
            if !self.add_argument(argument, &mut arguments)? {
                return Ok(Failure);
            }
        }
        let Host::Step(step) = &mut self.host else { return Ok(Failure) };
        let name = act.name.intern(step.symbols);
        let action =
            step.start(name, arguments).map_err(|problem| self.fail_at(self.tree.labels[id].place, problem))?;
        self.extras.cells[act.cell..act.cell + 2].copy_from_slice(&[action.0, instant]);
        self.extras.jobs.push(Job { action, ending: None });
        self.marks[id].is_engaged = true;
        (self.effects.has_changed, self.effects.has_started) = (true, true);
        Ok(Running)
    }

    /// Gives false if the action cannot start with what the argument holds now.
    fn add_argument(&mut self, argument: &Argument, arguments: &mut Arguments) -> Result<bool, Stop> {
        let value = match &argument.given {
            Given::Literal(value) => value.clone(),
            Given::Port(port) => {
                let datum = self.look(&port.source).map_err(|Stop| self.blame(port.place))?;
                match self.fit(argument, &datum) {
                    Ok(Some(value)) => value,
                    Ok(None) => return Ok(argument.field.as_ref().is_none_or(|field| field.is_optional)),
                    Err(problem) => {
                        if let Host::Step(step) = &mut self.host {
                            step.warnings.push(Diagnostic::warning(problem.message).at(self.tree.locate(port.place)));
                        }
                        return Ok(false);
                    }
                }
            }
        };
        if let Host::Step(step) = &mut self.host {
            arguments.push((argument.name.intern(step.symbols), value));
        }
        Ok(true)
    }

    pub(super) fn fit(&self, argument: &Argument, datum: &Datum) -> Result<Option<Value>, Diagnostic> {
        let (words, holds) = (&self.tree.words, argument.field.as_ref().map(|field| &field.holds));
        let value = match (words.symbol(datum), holds, datum) {
            (Some(word), Some(Type::Word(known)), _) if known.contains(&word) => Some(Value::Word(word)),
            (_, Some(Type::Number), Datum::Number(number, _)) => words.export(&Datum::Number(*number, Sort::Plain)),
            (_, Some(Type::Flag), Datum::Number(number, _)) => Some(Value::Flag(*number != 0.0)),
            (.., Datum::Several(..)) => self.items(datum).map(|it| Value::Array(Vec::from_iter(it.cloned()).into())),
            _ => words.export(datum),
        };
        match (value, &argument.field) {
            (Some(value), Some(field)) => field.fit(value, self.symbols()).map(Some),
            (value, _) => Ok(value),
        }
    }

    /// The world hears that an old action is off before it hears of the one that replaces it.
    pub(super) fn cancel(&mut self, act: &Act) {
        let job = self.job(act).map(|at| self.extras.jobs.remove(at));
        self.effects.has_changed = true;
        let (Some(Job { action, ending: None }), Host::Step(step)) = (job, &mut self.host) else { return };
        let (first, position) = &mut self.first_start;
        if action < *first {
            step.orders.insert(*position, Order::Cancel(action));
            *position += 1;
        } else {
            step.cancel(action);
        }
    }

    fn passes(&mut self, id: usize, query: &Query, subject: Subject) -> Result<bool, Stop> {
        self.spend_on(id, query.cost)?;
        self.subject = subject;
        query.test.as_ref().map_or(Ok(true), |test| self.test(test))
    }

    fn give_outputs(&mut self, query: &Query, subject: Subject) -> Result<(), Stop> {
        self.subject = subject;
        query.outputs.iter().try_for_each(|(source, slot)| self.evaluate(source).map(|value| self.put(*slot, value)))
    }

    fn consider(&mut self, id: usize, query: &Query, object: ObjectId, best: &mut Best) -> Result<(), Stop> {
        if !self.passes(id, query, Subject::Object(object))? {
            return Ok(());
        }
        let score = match &query.rank {
            Some((rank, sign)) => self.measure(rank)?.map(|score| score * sign),
            None => Some(0.0),
        };
        let Some(score) = score else { return Ok(()) };
        best.matches += 1;
        if best.object.is_none() || score > best.score {
            (best.object, best.score, best.ties) = (Some(object), score, 1);
        } else if score == best.score && !query.outputs.is_empty() {
            best.ties += 1;
            if self.dice().below(best.ties) == 0 {
                best.object = Some(object);
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn find(&mut self, id: usize, query: &Query) -> Ticked {
        let (percepts, mut best) = (self.percepts, Best::default());
        let is_of_kind = |run: &Self, kind| query.kind.as_ref().is_none_or(|name| name.is(kind, run.symbols()));
        if let Some(among) = &query.among {
            let among = self.value(among)?;
            let one = if let Datum::Link(object) = among { Some(Value::Link(object)) } else { None };
            for link in self.items(&among).into_iter().flatten().chain(&one) {
                if let Value::Link(object) = *link
                    && percepts.get(object).is_some_and(|it| is_of_kind(self, it.kind))
                {
                    self.consider(id, query, object, &mut best)?;
                }
            }
        } else {
            for (object, it) in percepts.iter() {
                if is_of_kind(self, it.kind) {
                    self.consider(id, query, object, &mut best)?;
                }
            }
        }
        query.count.into_iter().for_each(|slot| self.put(slot, Datum::Number(best.matches as f64, Sort::Plain)));
        best.object.map_or(Ok(()), |object| self.give_outputs(query, Subject::Object(object)))?;
        Ok(Status::of(best.object.is_some()))
    }

    #[inline(never)]
    pub(super) fn take(&mut self, id: usize, query: &Query) -> Ticked {
        let wants_latest = query.latest.as_ref().is_some_and(|port| self.flag_or(port, false));
        let within = query.within.as_ref().map(|port| self.length(port)).transpose()?;
        let (mut at, mut status) = (0, if query.waits { Running } else { Failure });
        while let Some(event) = self.extras.events.get(at) {
            let is_of_kind = is_event(&query.kind, event.kind, self.symbols());
            let is_recent = within.is_none_or(|within| event.time + within >= self.now);
            if !(is_of_kind && is_recent && self.passes(id, query, Subject::Event(at))?) {
                at += 1;
                continue;
            }
            self.give_outputs(query, Subject::Event(at))?;
            self.extras.events.remove(at);
            (self.effects.has_changed, self.effects.has_finished, status) = (true, true, Success);
            if !wants_latest {
                break;
            }
        }
        Ok(status)
    }
}
