//! One step of the mind: takes the news, watches the running action, and starts the next.
//!
//! Effects on perceived facts are only expectations. The percepts decide, and a difference is a surprise.

use super::course::Course;
use super::senses::{Signal, Things};
use super::sensor::VALUE;
use super::{Design, Phase, Running, State};
use crate::compile::topic;
use crate::logic::{Changes, Fuel, Situation, Truth, Wording};
use crate::model::{Model, ROOT, Tuple};
use mindwright_core::{Change, Diagnostic, Ending, Limits, Set, Severity, Step, Time};

/// After this many actions at one instant, the mind waits. Making a plan counts for `PLAN` of them.
const MOST_BUSTLE: u32 = 1024;
pub const PLAN: u32 = 64;

pub struct Turn<'a, 'b> {
    pub design: &'a Design,
    pub model: &'a Model,
    pub state: &'a mut State,
    pub step: &'a mut Step<'b>,
    /// For what cannot pause: reading the percepts, and playing the plan out.
    pub fuel: Fuel,
    /// What is left of the slice.
    pub slice: u64,
}

impl<'a, 'b> Turn<'a, 'b> {
    pub fn new(design: &'a Design, state: &'a mut State, step: &'a mut Step<'b>) -> Turn<'a, 'b> {
        let work = design.limits.step_work;
        let slice = if step.waiting_since.is_some() { work } else { design.manner.slice };
        Turn { design, model: &design.program.model, state, step, fuel: Fuel(work), slice }
    }

    pub fn take(mut self) -> Result<Option<Time>, Diagnostic> {
        let now = self.step.now;
        self.listen();
        if self.state.pardon.take_if(|pardon| *pardon <= now).is_some() {
            self.state.banned.clear();
            self.reconsider();
        }
        loop {
            self.fuel = Fuel(self.design.limits.step_work);
            if self.state.senses.is_stale && self.state.phase != Phase::Over {
                self.look();
            }
            let is_thinking = !self.state.attempts.is_empty();
            let wake = match self.state.phase {
                _ if self.fuel.is_dry() => None,
                Phase::Over => Some(None),
                Phase::Waiting => Some(self.state.pardon),
                Phase::Acting if self.state.running.is_some() && !is_thinking => Some(None),
                _ if now < self.state.rest_until => Some(Some(self.state.rest_until)),
                _ if self.slice == 0 => Some(Some(now + self.design.manner.pause)),
                _ if is_thinking => self.think().map(|()| None)?,
                Phase::Reviewing => {
                    self.review();
                    None
                }
                Phase::Acting => {
                    self.proceed();
                    None
                }
            };
            if let Some(wake) = wake {
                return Ok(wake);
            } else if self.fuel.is_dry() {
                let message = "reading the percepts or checking the plan takes more work than one step may do";
                return Err(self
                    .model
                    .error(self.model.methods[ROOT].scope.at, message)
                    .help(Limits::how_to_raise("step_work")));
            }
            self.slice = self.slice.saturating_sub(1 + self.design.limits.step_work - self.fuel.0);
            self.state.cycles += 1;
        }
    }

    pub fn with_words<T>(&self, say: impl FnOnce(&Wording) -> T) -> T {
        say(&Wording { model: self.model, stranger: &|object| self.state.senses.things.name(self.model, object) })
    }

    pub fn trace(&mut self, line: impl FnOnce(&State, &Wording) -> String) {
        let is_wanted = self.step.trace.as_ref().is_some_and(|trace| trace.wants.text);
        let line = is_wanted.then(|| self.with_words(|words| line(self.state, words)));
        if let (Some(trace), Some(line)) = (&mut self.step.trace, line) {
            trace.push_str(&(line + "\n"));
        }
    }

    fn trace_action(&mut self, word: &str) {
        self.trace(|state, words| format!("{word} {}", words.task(&state.course.nodes[state.course.next].task)));
    }

    pub fn warn(&mut self, mut warning: Diagnostic) {
        warning.severity = Severity::Warning;
        self.step.warnings.push(warning);
    }

    /// The action's ending comes first, so that its effects do not make the mind forget an event that came with it.
    pub fn listen(&mut self) {
        for change in self.step.changes {
            if let Change::Ended { action, ending } = change
                && let Some(running) = self.state.running.take_if(|running| running.action == *action)
            {
                self.end(running, ending);
            }
        }
        for change in self.step.changes {
            self.state.senses.take(self.design, change, self.step.symbols);
            if matches!(change, Change::Appear { kind, .. } if Some(*kind) == self.design.served)
                && self.state.course.nodes.is_empty()
            {
                self.start_over();
            }
        }
    }

    fn end(&mut self, running: Running, ending: &Ending) {
        if self.is_watched() {
            self.tell_of_end(
                if matches!(ending, Ending::Done(_)) { "finishes" } else { "fails at" },
                Some(running.action),
            );
        }
        let Ending::Done(value) = ending else {
            self.trace_action("failed:");
            return self.fail(&running.undo);
        };
        self.trace_action("done:");
        self.finish(&running.changes, running.undo);
        let value = Vec::from_iter(value.clone().map(|value| (VALUE, value)));
        self.state.senses.signal(self.design, Signal::Result(running.name), &value, self.step.symbols);
    }

    fn finish(&mut self, changes: &Changes, undo: Changes) {
        let state = &mut *self.state;
        for (fact, is_true) in changes {
            if self.design.binding.is_sensed[fact[0] as usize] {
                state.senses.expect(self.design, fact, *is_true, self.step.symbols);
            } else {
                state.has_acted |=
                    if *is_true { state.memory.insert(fact.clone()) } else { state.memory.swap_remove(fact) };
            }
        }
        state.course.undos.insert(state.course.next, undo);
        state.course.next += 1;
        self.drop_search();
    }

    fn fail(&mut self, touched: &Changes) {
        self.state.banned.insert(self.state.course.nodes[self.state.course.next].task.clone());
        self.leave(touched);
        self.pardon_the_inapplicable();
    }

    /// The action has stopped part of the way, so the facts that it touches may stand either way.
    fn leave(&mut self, touched: &Changes) {
        self.state.fresh |= touched.iter().fold(0, |topics, (fact, _)| topics | topic(fact[0]));
        self.state.is_sound = false;
        self.drop_search();
    }

    fn drop_search(&mut self) {
        if !std::mem::take(&mut self.state.attempts).is_empty() {
            self.state.fresh |= self.state.since_planned;
        }
        (self.state.search, self.state.phase) = (None, Phase::Reviewing);
    }

    pub fn cancel(&mut self) {
        if let Some(running) = self.state.running.take() {
            self.trace_action("cancel");
            if self.is_watched() {
                self.tell_of_end("cancels", Some(running.action));
            }
            self.step.cancel(running.action);
            self.leave(&running.undo);
        }
    }

    fn reconsider(&mut self) {
        self.state.is_sound = false;
        if self.state.phase != Phase::Over {
            self.state.phase = Phase::Reviewing;
        }
    }

    /// Drops the plan, and keeps the memory.
    pub fn start_over(&mut self) {
        self.cancel();
        self.drop_search();
        let state = &mut *self.state;
        (state.course, state.pardon, state.has_acted) = (Course::default(), None, false);
        state.banned.clear();
        if state.senses.things.0.len() as u64 > 64 + state.room {
            self.tidy();
        }
    }

    /// Drops the things that only past percepts referred to.
    fn tidy(&mut self) {
        let (model, state) = (self.model, &mut *self.state);
        let old: Things = std::mem::take(&mut state.senses.things);
        let mut renumber =
            |object: &u32| state.senses.things.number(model, &old.value(model, *object), self.step.symbols);
        state.memory = state
            .memory
            .iter()
            .map(|fact| [fact[0]].into_iter().chain(fact[1..].iter().map(&mut renumber)).collect())
            .collect();
        state.senses.facts.clear();
        state.senses.read(self.design, self.step.symbols, &mut state.random, &mut self.fuel);
        state.room = 2 * state.senses.things.0.len() as u64;
    }

    pub fn situation(&mut self) -> Situation {
        let situation = self.state.situation(self.model);
        self.slice = self.slice.saturating_sub(situation.facts.len() as u64);
        situation
    }

    /// Reads the percepts, and reconsiders if they hold a surprise.
    fn look(&mut self) {
        let state = &mut *self.state;
        let before = state.senses.read(self.design, self.step.symbols, &mut state.random, &mut self.fuel);
        let is_foreseen = |fact: &Tuple| state.running.iter().flat_map(|it| &it.undo).any(|(own, _)| own == fact);
        let surprises = before.symmetric_difference(&state.senses.facts).filter(|fact| !is_foreseen(fact));
        let topics = surprises.fold(0, |topics, fact| {
            let above = fact[0].checked_sub(self.model.predicates.count()).map(|kind| &self.model.types[kind]);
            above
                .into_iter()
                .flatten()
                .fold(topics | topic(fact[0]), |it, kind| it | topic(self.model.predicates.count() + kind))
        });
        if topics == 0 {
            return;
        }
        (state.fresh, state.since_planned) = (state.fresh | topics, state.since_planned | topics);
        self.reconsider();
        self.pardon_the_inapplicable();
        if self.state.running.is_some() {
            let (situation, course) = (self.situation(), &self.state.course);
            let action = &course.nodes[course.next].task;
            let scope = &self.model.tasks[action[0]].scope;
            if let Some(unmet) = situation.unmet(scope, &action[1..], &mut self.fuel) {
                let action = action.clone();
                self.trace(|_, words| {
                    format!("{} needs {}", words.task(&action), words.condition(unmet, scope, &action[1..]))
                });
                self.cancel();
            }
        }
    }

    /// If an action's precondition has become false, its failure says nothing of the next time that it holds.
    fn pardon_the_inapplicable(&mut self) {
        if !self.state.banned.is_empty() && !self.state.senses.is_stale {
            let (situation, tasks) = (self.situation(), &self.model.tasks);
            self.state.banned.retain(|it| situation.unmet(&tasks[it[0]].scope, &it[1..], &mut self.fuel).is_none());
        }
    }

    pub fn add_bustle(&mut self, amount: u32) {
        let (now, (instant, count)) = (self.step.now, self.state.bustle);
        self.state.bustle = (now, amount + if instant == now { count } else { 0 });
        if self.state.bustle.1 >= MOST_BUSTLE {
            self.state.rest_until = now + self.design.manner.retry;
        }
    }

    /// Starts the next action, or ends the plan.
    fn proceed(&mut self) {
        let next = self.state.course.next_action(self.model);
        if self.is_watched() {
            self.tell_of_tasks(self.state.course.next..next.unwrap_or(self.state.course.nodes.len()));
        }
        let Some(at) = next else { return self.complete() };
        self.state.course.next = at;
        let (situation, action, mut changes) =
            (self.situation(), self.state.course.nodes[at].task.clone(), Changes::new());
        situation.outcome(self.model, &action, &mut changes, &mut self.fuel);
        let undo: Changes = changes.iter().map(|(fact, _)| (fact.clone(), situation.is_true(fact))).collect();
        let Some(deed) = &self.design.binding.deeds[action[0] as usize] else {
            self.trace_action("in the mind:");
            if self.is_watched() {
                self.tell_of_start(None);
            }
            self.state.has_acted |= changes.iter().any(|(fact, is_true)| !is_true && self.is_signal(fact));
            return self.finish(&changes, undo);
        };
        self.trace_action("start");
        self.add_bustle(1);
        let name = deed.name.intern(self.step.symbols);
        let arguments = self.state.senses.arguments(self.model, deed, &action[1..], self.step.symbols);
        match arguments.and_then(|arguments| self.step.start(name, arguments)) {
            Ok(action) => {
                if self.is_watched() {
                    self.tell_of_start(Some(action));
                }
                (self.state.running, self.state.has_acted) = (Some(Running { action, name, changes, undo }), true)
            }
            Err(refusal) => {
                self.warn(refusal.at(self.model.locate(self.model.tasks[action[0]].scope.at)));
                self.tell_of_end("is refused", None);
                self.fail(&undo);
            }
        }
    }

    fn is_signal(&self, fact: &Tuple) -> bool {
        let sensors = self.design.binding.sensors.iter().filter(|sensor| sensor.predicate == fact[0]);
        sensors
            .filter_map(|it| it.subject.signal(self.step.symbols))
            .any(|it| self.state.senses.signals.contains_key(&it))
    }

    fn complete(&mut self) {
        self.trace(|_, _| "the plan is done".into());
        if self.is_watched() {
            self.tell_of_no_plan("the plan is done");
        }
        let has_acted = self.state.has_acted;
        self.step.verdict = Some(Ending::Done(None));
        self.start_over();
        if self.design.served.is_some() || self.design.manner.repeats != Some(true) {
            self.state.phase = Phase::Over;
        } else if !has_acted {
            self.state.phase = Phase::Waiting;
        }
    }
}

impl State {
    /// How things stand, but as if the running action had not yet changed anything.
    pub fn situation(&self, model: &Model) -> Situation {
        let count = model.predicates.count();
        let (types, sensed): (Vec<&Tuple>, Vec<&Tuple>) = self.senses.facts.iter().partition(|fact| fact[0] >= count);
        let undo = self.running.iter().flat_map(|running| &running.undo);
        // An object that is out of sight is still there for as long as the memory speaks of it.
        let remembered =
            self.memory.iter().flat_map(|fact| fact[1..].iter().zip(model.predicates[fact[0]].parameters()));
        let remembered =
            remembered.filter(|(object, _)| **object >= model.objects.count()).map(|(object, it)| (*object, it.kind));
        // So are the arguments of the task that it serves.
        let own = self
            .course
            .nodes
            .first()
            .map(|node| node.task[1..].iter().zip(model.tasks[node.task[0]].scope.parameters()));
        let remembered = remembered.chain(own.into_iter().flatten().map(|(object, it)| (*object, it.kind)));
        let facts: Set<Tuple> = sensed.into_iter().chain(&self.memory).cloned().collect();
        let mut situation =
            Situation::new(model, facts, types.iter().map(|fact| (fact[1], fact[0] - count)).chain(remembered));
        situation.apply(undo);
        situation
    }
}
