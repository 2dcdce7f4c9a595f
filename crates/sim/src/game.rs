//! One game: its state, its clock, and its outcome.

use crate::Setup;
use crate::agent::{Agent, Purpose};
use crate::observing::Readers;
use crate::series::{Place, Progress};
use crate::teams::Post;
use mindwright_core::{
    AgentId, Diagnostic, Diagnostics, Effects, Map, Measures, Mind, Order, Random, Scene, Symbols, Time, World,
};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// How a game stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Status {
    /// It has not ended.
    #[default]
    Playing,
    /// The world ended it.
    Finished,
    /// It reached the limit on simulated time.
    TimedOut,
    /// A mind or the world faulted.
    Faulted,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    pub status: Status,
    pub measures: Measures,
    /// Of every action, its time and the measures: equal games have equal digests.
    pub digest: u64,
    /// Rule firings, ticks and decisions of all the minds.
    pub cycles: u64,
    pub faults: Vec<Diagnostic>,
    /// Mistakes that minds made and survived.
    pub warnings: Diagnostics,
    /// What the world wrote: each a relative path and its text.
    pub files: Vec<(String, String)>,
}

/// The scheduler's own lasting state.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct State {
    pub seed: u64,
    pub now: Time,
    pub rounds: u32,
    pub status: Status,
    pub agents: Vec<Agent>,
    /// How many have joined.
    pub joins: u32,
    /// In a world of frames, the ids of those that have left, for others to take from the end.
    pub vacant: Vec<AgentId>,
    /// Orders that the world has not taken yet.
    pub orders: Vec<(AgentId, Order)>,
    pub world_due: Option<Time>,
    /// Whether a world of frames has stepped at this instant, and waits for its answer.
    pub is_in_frame: bool,
    pub post: Post,
    pub series: Progress,
    pub symbols: Symbols,
    pub digest: u64,
    /// The cycles of minds that have left, halted or faulted, and of the world's own subjects.
    pub past_cycles: u64,
    pub faults: Vec<Diagnostic>,
    pub warnings: Diagnostics,
    pub files: Vec<(String, String)>,
}

pub struct Game {
    pub(crate) setup: Setup,
    pub(crate) state: State,
    pub(crate) world: Box<dyn World>,
    /// By agent. `None` once it has left, halted or faulted.
    pub(crate) minds: Vec<Option<Box<dyn Mind>>>,
    /// The minds that wait for the next game of a series.
    pub(crate) bench: Map<Place, Box<dyn Mind>>,
    /// Entries whose time is no longer the agent's `due` are skipped.
    pub(crate) queue: BinaryHeap<Reverse<(Time, AgentId)>>,
    /// Minds and agents from earlier games, kept for their allocations.
    pub(crate) spare: Vec<(Agent, Box<dyn Mind>)>,
    pub(crate) round: Vec<AgentId>,
    pub(crate) given: Vec<Order>,
    pub(crate) effects: Effects,
    pub(crate) readers: Readers,
}

impl Game {
    pub fn new(setup: &Setup, seed: u64) -> Game {
        let symbols = setup.stage.interface().symbols.clone();
        let series = Progress::new(seed);
        let state = State { seed, symbols, series, world_due: Some(Time::ZERO), ..State::default() };
        Game::assemble(setup, state, setup.stage.start(world_seed(setup, seed)), Vec::new())
    }

    pub(crate) fn assemble(
        setup: &Setup,
        state: State,
        world: Box<dyn World>,
        minds: Vec<Option<Box<dyn Mind>>>,
    ) -> Game {
        let due = state.agents.iter().zip(0..).filter_map(|(agent, id)| Some(Reverse((agent.due?, AgentId(id)))));
        let (setup, queue, effects) = (setup.clone(), due.collect(), Effects::default());
        let (bench, spare, round, given, readers) = Default::default();
        Game { setup, state, world, minds, bench, queue, spare, round, given, effects, readers }
    }

    /// Becomes what [`Game::new`] gives for `seed`, reusing the minds' and the world's allocations.
    pub fn restart(&mut self, seed: u64) {
        let state = &mut self.state;
        state.faults.clear();
        state.warnings = Diagnostics::default();
        state.files.clear();
        state.symbols.clone_from(&self.setup.stage.interface().symbols);
        (state.series, state.digest, state.past_cycles) = (Progress::new(seed), 0, 0);
        self.bench.clear();
        self.begin(seed);
    }

    /// Starts the world afresh, with no agents.
    pub(crate) fn begin(&mut self, seed: u64) {
        let state = &mut self.state;
        let seats = state.agents.drain(..).zip(self.minds.drain(..));
        self.spare.extend(seats.filter_map(|(agent, mind)| Some((agent, mind?))).rev());
        (state.joins, state.vacant) = (0, Vec::new());
        state.orders.clear();
        state.post.clear();
        (state.seed, state.now, state.world_due) = (seed, Time::ZERO, Some(Time::ZERO));
        (state.status, state.rounds, state.is_in_frame) = (Status::Playing, 0, false);
        self.queue.clear();
        self.world.reset(world_seed(&self.setup, seed));
    }

    /// In a series, this runs on from game to game.
    pub fn now(&self) -> Time {
        self.state.series.elapsed + self.state.now
    }

    /// When the present game of a series began.
    pub fn began(&self) -> Time {
        self.state.series.elapsed
    }

    pub fn draw(&self) -> Option<Scene> {
        self.world.draw()
    }

    /// Before the first step: see [`World::keep_tape`].
    pub fn keep_tape(&mut self) {
        self.world.keep_tape();
    }

    pub fn tape(&self) -> Option<String> {
        self.world.tape()
    }

    /// Lets another thread break off a long step of the world's, such as an experiment's. The game then faults.
    pub fn stop_on(&mut self, flag: Arc<AtomicBool>) {
        self.effects.stop = Some(flag);
    }

    pub fn play(&mut self) -> Outcome {
        while self.step() {}
        self.outcome()
    }

    /// Runs every round up to and at `time`, and sets the clock to it. Returns false once the game has ended.
    pub fn play_until(&mut self, time: Time) -> bool {
        while self.step_until(time) {}
        self.status() == Status::Playing
    }

    /// As [`Game::step`], but if the next round is after `time` it only sets the clock to that, and returns false.
    pub fn step_until(&mut self, time: Time) -> bool {
        let time = Time(time.0.saturating_sub(self.state.series.elapsed.0));
        if self.has_ended() {
            return time >= self.state.now && self.step();
        } else if time >= self.setup.time_limit || self.next_round().is_some_and(|next| next <= time) {
            return self.step();
        }
        self.state.now = self.state.now.max(time);
        false
    }

    #[inline]
    pub(crate) fn next_round(&mut self) -> Option<Time> {
        let earlier = |one: Option<Time>, other: Option<Time>| match (one, other) {
            (Some(one), Some(other)) => Some(one.min(other)),
            _ => one.or(other),
        };
        earlier(earlier(self.next_agent().map(|(time, _)| time), self.state.world_due), self.state.post.due())
    }

    /// Runs one round, or begins the next game of a series. Returns false once the last game has ended.
    pub fn step(&mut self) -> bool {
        self.play_round() || self.go_on()
    }

    /// The result, or how things stand if the game has not ended.
    pub fn outcome(&self) -> Outcome {
        let (state, mut measures) = (&self.state, self.measure());
        if let Some(series) = &self.setup.series {
            measures.metrics = series.metrics(&state.series, &measures.metrics);
        }
        let minds = self.minds.iter().flatten().chain(self.bench.values());
        Outcome {
            status: self.status(),
            digest: measures
                .metrics
                .iter()
                .fold(state.digest, |digest, metric| Random::derive(digest, metric.to_bits())),
            measures,
            cycles: state.past_cycles + minds.map(|mind| mind.cycles()).sum::<u64>(),
            faults: state.faults.clone(),
            warnings: state.warnings.clone(),
            files: state.files.clone(),
        }
    }
}

impl Clone for Game {
    fn clone(&self) -> Game {
        let minds = self.minds.iter().map(|mind| mind.as_ref().map(|mind| mind.duplicate())).collect();
        let bench = self.bench.iter().map(|(place, mind)| (*place, mind.duplicate())).collect();
        Game { bench, ..Game::assemble(&self.setup, self.state.clone(), self.world.duplicate(), minds) }
    }
}

/// An experiment shares the game's seed with no agent. It gets the seed itself, so that a run can be repeated elsewhere.
fn world_seed(setup: &Setup, seed: u64) -> u64 {
    if setup.stage.interface().is_experiment() { seed } else { Purpose::World.seed(seed) }
}
