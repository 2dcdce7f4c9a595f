//! The interpreter: one mind's sessions, their queue and their timers.
//!
//! Order: one queue holds the external events of all sessions, and each is run to completion before the next.
//! A child chart runs its first macrostep within its parent's `<invoke>`.
//! Never here: the wall clock, or how a mind is saved.

mod commands;
mod explaining;
mod invoking;
mod news;
mod resuming;
mod selecting;
mod sending;
mod stepping;

use crate::bits::Bits;
use crate::chart::{Chart, Library, Place, StateId};
use crate::datum::{Datum, Text};
use crate::event::{Event, SessionId};
use crate::model::{DataModel, Failure, Meter, Model, Outcome, Scope};
use crate::picture::Picture;
use mindwright_core::{
    ActionId, Arguments, Diagnostic, Ending, Limits, Location, Map, ObjectId, Random, Step, Symbol, Time,
};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::collections::VecDeque;
use std::fmt::{self, Write};
use std::sync::Arc;

pub type States = SmallVec<[StateId; 4]>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Machine {
    /// In the order of their ids. A session is taken out while it runs.
    pub sessions: Vec<(SessionId, Option<Box<Session>>)>,
    pub queue: VecDeque<Item>,
    /// The earliest first; of those due together, the first sent.
    pub timers: VecDeque<Timer>,
    pub actions: Vec<Doing>,
    pub picture: Picture,
    pub random: Random,
    /// Makes the ids of sessions, sends and invocations unique.
    pub serial: u64,
    pub has_started: bool,
    /// The state that the chart ended in.
    pub ending: Option<Text>,
    pub microsteps: u64,
    meter: Meter,
    /// An instant, and how many of its steps have given orders.
    haste: (Time, u32),
    /// The charts that were loaded as it ran, by their paths or their texts.
    #[serde(skip)]
    loaded: Map<Text, Arc<Library>>,
    #[cfg(feature = "ecmascript")]
    #[serde(skip)]
    engine: Option<crate::script::Engine>,
}

/// One running chart.
#[derive(Clone, Serialize, Deserialize)]
pub struct Session {
    pub id: SessionId,
    /// Its chart: in which of the libraries loaded late, if any, and where there.
    pub library: Option<u32>,
    pub chart: u32,
    /// Who invoked it, and under what id.
    pub parent: Option<(SessionId, Text)>,
    depth: u32,
    pub active: Bits,
    /// Empty for a history state whose parent has never been left.
    pub history: Vec<States>,
    /// The data that has been given its first value.
    pub bound: Bits,
    /// A digest of the value that each variable started with.
    pub firsts: Vec<(Text, u64)>,
    pub invocations: Vec<Invocation>,
    to_invoke: Bits,
    internal: VecDeque<Event>,
    event: Option<Event>,
    pub model: Model,
    /// The final state of the root's that it has reached.
    reached: Option<StateId>,
    is_cancelled: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Invocation {
    pub invoke: u32,
    pub id: Text,
    pub work: Work,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Work {
    Action(ActionId),
    Child(SessionId),
    Over,
}

/// An action of the world's that has not ended.
#[derive(Clone, Serialize, Deserialize)]
pub struct Doing {
    pub id: ActionId,
    pub name: Symbol,
    pub session: SessionId,
    /// Whether a `<send>` started it, so that no state owns it.
    pub is_sent: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Item {
    Event(SessionId, Event),
    Ended(Doing, Ending),
    /// A delayed `<send>` of an action.
    Act(SessionId, Symbol, Arguments),
    /// Percepts have changed, so transitions without an event may be enabled.
    Look(SessionId),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Timer {
    pub due: Time,
    pub owner: SessionId,
    pub id: Option<Text>,
    pub item: Item,
}

/// Takes the lines of `<log>`, and those of the trace if it is wanted and the step has no place for them.
pub struct Output<'o> {
    pub write: &'o mut dyn FnMut(fmt::Arguments<'_>),
    pub is_tracing: bool,
}

/// One step of a machine.
pub struct Run<'r, 's> {
    library: &'r Library,
    machine: &'r mut Machine,
    step: &'r mut Step<'s>,
    output: Output<'r>,
    /// Only if a reader wants notes or misses.
    watch: Option<Box<explaining::Watch>>,
    /// Actions from this one on have not reached the world yet.
    first_action: ActionId,
    /// The last thing that ran, to blame for a broken limit.
    culprit: Option<Location>,
    /// The objects that have gone in this step, with their kinds.
    vanished: SmallVec<[(ObjectId, Symbol); 8]>,
}

/// One session's part in a step.
struct Turn<'t, 'r, 's> {
    run: &'t mut Run<'r, 's>,
    chart: &'t Chart,
    session: &'t mut Session,
    /// What is being run.
    place: Place,
}

impl Machine {
    /// Becomes a machine that has not started and perceives nothing.
    pub fn reset(&mut self, seed: u64) {
        self.start_over();
        self.picture.clear();
        self.loaded.clear();
        self.actions.clear();
        (self.random, self.serial, self.microsteps) = (Random::new(seed), 0, 0);
        (self.meter, self.haste) = Default::default();
        #[cfg(feature = "ecmascript")]
        self.engine.take();
    }

    fn start_over(&mut self) {
        self.sessions.clear();
        self.queue.clear();
        self.timers.clear();
        (self.has_started, self.ending) = (false, None);
    }

    fn find(&self, id: SessionId) -> Option<usize> {
        self.sessions.binary_search_by_key(&id, |(id, _)| *id).ok()
    }

    pub fn root(&self) -> Option<&Session> {
        self.sessions.first()?.1.as_deref()
    }

    fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    /// Adds up what it holds, once it has taken enough since the last time to make that worth doing.
    fn audit(&mut self, running: &Session) -> Outcome<()> {
        if self.meter.grown <= self.meter.most_bytes / 8 {
            return Ok(());
        }
        let weigh = |item: &Item| if let Item::Event(_, event) = item { event.weight() } else { 128 };
        let waiting: u64 = self.queue.iter().chain(self.timers.iter().map(|it| &it.item)).map(weigh).sum();
        let sessions = self.sessions.iter().filter_map(|(_, it)| it.as_deref()).chain([running]);
        let held = |it: &Session| 1024 + it.model.view().weight() + it.internal.iter().map(Event::weight).sum::<u64>();
        self.meter.grown = 0;
        if waiting + sessions.map(held).sum::<u64>() > self.meter.most_bytes { Err(Failure::Memory) } else { Ok(()) }
    }
}

impl<'r, 's> Run<'r, 's> {
    pub fn new(library: &'r Library, machine: &'r mut Machine, step: &'r mut Step<'s>, output: Output<'r>) -> Self {
        machine.meter.most_bytes = library.surroundings.limits.memory_mib.saturating_mul(1 << 20);
        let first_action = *step.next_action;
        let watch = step.trace.as_ref().and_then(|trace| explaining::Watch::new(library, trace));
        let run = Run { library, machine, step, output, watch, first_action, culprit: None, vanished: SmallVec::new() };
        run.machine.meter.work_left = run.work_limit().1;
        run
    }

    fn work_limit(&self) -> (&'static str, u64) {
        let surroundings = &self.library.surroundings;
        if surroundings.is_alone {
            ("load_work", surroundings.limits.load_work)
        } else {
            ("step_work", surroundings.limits.step_work)
        }
    }

    fn explain(&mut self, failure: Failure) -> Diagnostic {
        let problem = match failure {
            Failure::Thrown(message) => Diagnostic::error(message),
            Failure::Memory => {
                let most = self.library.surroundings.limits.memory_mib;
                Diagnostic::error(format!("the chart holds more than {most} MiB"))
                    .help(Limits::how_to_raise("memory_mib"))
            }
            Failure::Work => {
                let (name, most) = self.work_limit();
                let message = format!("the chart is still busy after {most} units of work at one instant");
                Diagnostic::error(message)
                    .help(format!("look for transitions or code that loop; {}", Limits::how_to_raise(name)))
            }
        };
        problem.at(self.culprit.take())
    }

    /// Lets a session take a turn, if it still exists, and removes it if that ends it.
    fn with(&mut self, id: SessionId, act: impl FnOnce(&mut Turn<'_, 'r, 's>) -> Outcome<()>) -> Outcome<()> {
        let Some(mut session) = self.machine.find(id).and_then(|at| self.machine.sessions[at].1.take()) else {
            return Ok(());
        };
        let late = session.library.map(|at| self.machine.loaded[at as usize].clone());
        let chart = &late.as_deref().unwrap_or(self.library).charts[session.chart as usize];
        let mut turn = Turn { run: self, chart, session: &mut session, place: chart.states[0].place };
        let has_ended = |turn: &Turn<'_, '_, '_>| turn.session.reached.is_some() || turn.session.is_cancelled;
        let outcome = turn
            .work(4)
            .and_then(|()| act(&mut turn))
            .and_then(|()| if has_ended(&turn) { turn.finish() } else { Ok(()) });
        let (has_ended, place) = (has_ended(&turn), turn.place);
        if outcome.is_err() {
            self.culprit.get_or_insert_with(|| chart.locate(place));
        }
        match self.machine.find(id) {
            Some(at) if has_ended => _ = self.machine.sessions.remove(at),
            Some(at) => self.machine.sessions[at].1 = Some(session),
            None => {}
        }
        outcome
    }

    fn post(&mut self, to: SessionId, event: Event) -> Outcome<()> {
        self.machine.meter.grow(event.weight())?;
        self.machine.queue.push_back(Item::Event(to, event));
        Ok(())
    }
}

impl Turn<'_, '_, '_> {
    #[inline]
    fn work(&mut self, work: u64) -> Outcome<()> {
        self.run.machine.meter.work(work)
    }

    #[inline]
    fn model<T>(&mut self, ask: impl FnOnce(&mut dyn DataModel, &mut Scope<'_>) -> T) -> T {
        let (Run { library, machine, step, .. }, session) = (&mut *self.run, &mut *self.session);
        let mut scope = Scope {
            chart: self.chart,
            surroundings: &library.surroundings,
            active: &session.active,
            event: session.event.as_ref(),
            session: session.id,
            now: step.now,
            picture: &machine.picture,
            symbols: step.symbols,
            random: &mut machine.random,
            meter: &mut machine.meter,
        };
        ask(session.model.get(), &mut scope)
    }

    #[inline]
    fn trace(&mut self, line: fmt::Arguments<'_>) {
        if self.run.output.is_tracing {
            let (now, indent) = (self.run.step.now.seconds(), 2 * self.session.depth as usize);
            let (child, colon) = self.session.parent.as_ref().map_or(("", ""), |(_, id)| (id.as_str(), ": "));
            let line = format_args!("{now:>9.3}  {:indent$}{child}{colon}{line}", "");
            match &mut self.run.step.trace {
                Some(trace) => _ = writeln!(trace, "{line}"),
                None => (self.run.output.write)(line),
            }
        }
    }

    /// Tells a reader something, if there is one.
    #[inline(always)]
    fn explain(&mut self, tell: impl FnOnce(&mut Self)) {
        if self.run.watch.is_some() {
            tell(self);
        }
    }

    fn raise(&mut self, event: Event) -> Outcome<()> {
        self.explain(|turn| turn.note_raise(&event));
        self.run.machine.meter.grow(event.weight())?;
        self.session.internal.push_back(event);
        Ok(())
    }

    fn raise_error(&mut self, name: &'static str, message: &str, send_id: Option<Text>) -> Outcome<()> {
        let (name, data) = (Text::new_static(name), Datum::Text(message.into()));
        self.work(20)?;
        self.raise(Event { name, data, send_id, place: Some(self.place), ..Event::default() })
    }

    /// Turns what was thrown into an `error.execution`. Broken limits pass on.
    #[inline]
    fn catch<T>(&mut self, outcome: Outcome<T>) -> Outcome<Option<T>> {
        match outcome {
            Err(Failure::Thrown(message)) => self.raise_error("error.execution", &message, None).map(|()| None),
            other => other.map(Some),
        }
    }
}
