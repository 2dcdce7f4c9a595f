//! Looking into a game: each step of each mind as it happens, and an agent as it stands. None of it changes the game.

use crate::Game;
use crate::agent::Agent;
use mindwright_core::explain::{Inspection, Outline, Trace, Wants};
use mindwright_core::{ActionId, AgentId, Change, Diagnostic, Ending, Order, Symbols, Time};
use std::fmt::Write;

/// One step of one agent's mind.
#[derive(Clone, Debug, PartialEq)]
pub struct Thought {
    pub agent: AgentId,
    /// As in a [`Standing`].
    pub number: u32,
    pub role: usize,
    /// When its mind began; or zero, if that has come from an earlier game of the series.
    pub born: Time,
    /// On the clock of [`Game::now`].
    pub at: Time,
    pub changes: Vec<Change>,
    pub orders: Vec<Order>,
    pub trace: Trace,
}

/// What befalls an agent apart from its own steps. Its mind may learn of it later, or never.
#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    Ended { action: ActionId, ending: Ending },
    Stopped { has_left: bool, fault: Option<Diagnostic> },
}

/// Who is reading, and what they have yet to take.
#[derive(Default)]
pub(crate) struct Readers {
    /// The world's and all minds' text, and a line for each action.
    pub text: Option<String>,
    observer: Option<Observer>,
}

struct Observer {
    wants: Wants,
    only: Option<AgentId>,
    only_number: Option<u32>,
    thoughts: Vec<Thought>,
    fates: Vec<(u32, Fate)>,
}

impl Observer {
    fn watches(&self, agent: AgentId, number: u32) -> bool {
        self.only.is_none_or(|only| only == agent) && self.only_number.is_none_or(|only| only == number)
    }
}

impl Agent {
    /// A step of its mind at `now` in a game that `began` then.
    #[cold]
    pub fn thought(&self, id: AgentId, began: Time, now: Time, orders: Vec<Order>, trace: Trace) -> Thought {
        let born = if self.age > Time::ZERO { Time::ZERO } else { began + self.joined };
        let (number, role, changes) = (self.number, self.role as usize, self.inbox.clone());
        Thought { agent: id, number, role, born, at: began + now, changes, orders, trace }
    }
}

/// An agent as it stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standing<'a> {
    pub id: AgentId,
    /// How many joined before it.
    pub number: u32,
    /// An index into the interface's roles.
    pub role: usize,
    pub has_left: bool,
    /// False once its mind has left, halted or faulted.
    pub is_thinking: bool,
    pub running: &'a [ActionId],
}

impl Readers {
    #[inline]
    pub fn trace_for(&self, agent: AgentId, number: u32) -> Option<Box<Trace>> {
        (self.text.is_some() || self.observer.is_some()).then(|| self.new_trace(agent, number))?
    }

    #[inline]
    pub fn befall(&mut self, agent: AgentId, number: u32, fate: impl FnOnce() -> Fate) {
        if let Some(observer) = self.observer.as_mut().filter(|it| it.watches(agent, number)) {
            observer.fates.push((number, fate()));
        }
    }

    #[cold]
    fn new_trace(&self, agent: AgentId, number: u32) -> Option<Box<Trace>> {
        let observer = self.observer.as_ref().filter(|it| it.watches(agent, number));
        let wants = observer.map(|it| it.wants.clone()).or(self.text.as_ref().map(|_| Wants::TEXT))?;
        Some(Box::new(Trace::new(Wants { text: wants.text || self.text.is_some(), ..wants })))
    }

    /// `name` heads the agent's lines of text, and `now` is the time that they give.
    #[cold]
    pub fn take(&mut self, name: &str, now: Time, thought: Thought, symbols: &Symbols) {
        if let Some(text) = &mut self.text {
            for line in thought.trace.text.lines() {
                _ = writeln!(text, "{name:<10}| {line}");
            }
            for order in &thought.orders {
                _ = writeln!(text, "{name:<10}> at {:.3} s: {}", now.seconds(), order.describe(symbols));
            }
        }
        let observer = self.observer.as_mut().filter(|it| it.watches(thought.agent, thought.number));
        observer.into_iter().zip([thought]).for_each(|(observer, thought)| observer.thoughts.push(thought));
    }
}

impl Game {
    /// From now on, keeps the world's and each mind's own trace, and a line for each action.
    pub fn start_tracing(&mut self) {
        self.readers.text.get_or_insert_default();
    }

    pub fn stop_tracing(&mut self) {
        self.readers.text = None;
    }

    /// The trace since it was last taken.
    pub fn take_trace(&mut self) -> String {
        self.readers.text.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// From now on, keeps each thought of every agent, or of `only` one. A clone of the game keeps none.
    pub fn start_observing(&mut self, wants: Wants, only: Option<AgentId>) {
        let (thoughts, fates) = Default::default();
        self.readers.observer = Some(Observer { wants, only, only_number: None, thoughts, fates });
    }

    /// The same, for an agent that is known by its [number](Standing::number).
    pub fn start_observing_number(&mut self, wants: Wants, only_number: Option<u32>) {
        let (thoughts, fates) = Default::default();
        self.readers.observer = Some(Observer { wants, only: None, only_number, thoughts, fates });
    }

    pub fn stop_observing(&mut self) {
        self.readers.observer = None;
    }

    /// The thoughts since they were last taken.
    pub fn take_thoughts(&mut self) -> Vec<Thought> {
        self.take_observed().0
    }

    /// The same, and what has befallen the agents since, by their numbers.
    pub fn take_observed(&mut self) -> (Vec<Thought>, Vec<(u32, Fate)>) {
        let observer = self.readers.observer.as_mut();
        observer.map(|it| (std::mem::take(&mut it.thoughts), std::mem::take(&mut it.fates))).unwrap_or_default()
    }

    /// What [`Game::now`] will be after the next step.
    pub fn next_time(&mut self) -> Time {
        if self.has_ended() {
            return self.now();
        }
        let limit = self.setup.time_limit;
        let next = self.next_round().map_or(limit, |next| next.min(limit));
        self.began() + next.max(self.state.now)
    }

    pub fn faults(&self) -> &[Diagnostic] {
        &self.state.faults
    }

    /// How many agents have joined the present game.
    pub fn joins(&self) -> u32 {
        self.state.joins
    }

    pub fn symbols(&self) -> &Symbols {
        &self.state.symbols
    }

    /// Every agent that has joined the present game, by id.
    pub fn agents(&self) -> impl Iterator<Item = Standing<'_>> {
        self.state.agents.iter().zip(&self.minds).zip(0..).map(|((agent, mind), id)| {
            let Agent { number, role, has_left, ref running, .. } = *agent;
            Standing { id: AgentId(id), number, role: role as usize, has_left, is_thinking: mind.is_some(), running }
        })
    }

    /// The parts of the mind that plays a role. It is empty if none does.
    pub fn outline(&self, role: usize) -> Outline {
        let mut outline = Outline::default();
        self.setup.casting(role as u32).iter().for_each(|casting| casting.blueprint.outline(&mut outline));
        outline
    }

    /// What an agent's mind holds. It is empty once the mind has stopped.
    pub fn inspect(&self, agent: AgentId) -> Inspection<'_> {
        let mut inspection = Inspection::new(&self.state.symbols);
        self.minds.get(agent.0 as usize).into_iter().flatten().for_each(|mind| mind.inspect(&mut inspection));
        inspection
    }
}
