//! A series: games in a row, between which some agents keep their minds.
//!
//! Each game has its own seed, world clock, time limit and agent numbers, exactly as it would alone. Only the kept
//! minds, their own clocks, the names of an open world and the digest go on from one to the next.

mod bench;
mod scores;
mod trained;

pub(crate) use bench::{Place, Seat, Waiting};
pub use trained::{Lessons, Witness, trained};

use crate::agent::Purpose;
use crate::game::State;
use crate::{Game, Status};
use mindwright_core::{AgentId, Map, Measures, Symbol, Time};
use serde::{Deserialize, Serialize};
use std::fmt::Write;

#[derive(Clone, Debug)]
pub struct Series {
    pub games: u64,
    /// How many games make one step of a learning curve. The last block may be shorter.
    pub block: u64,
    /// Indexes of the roles whose agents keep their minds.
    pub kept: Vec<usize>,
    /// What passes on a kept mind's clock between two games.
    pub rest: Time,
    /// The kind of the event that tells a kept mind of each game, and its attribute for the game's number.
    announcement: Option<[Symbol; 2]>,
    /// How many metrics the world has, and those of them that are also given by block.
    own_metrics: usize,
    curved: Vec<usize>,
}

/// How far a series has come.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// That of the first game.
    seed: u64,
    /// The present game, from zero.
    game: u64,
    /// How long the games before it took.
    pub elapsed: Time,
    /// Whether the present game has ended and been counted.
    pub is_counted: bool,
    timed_out: u64,
    /// By block and metric: the sum of the values, and how many there were.
    sums: Vec<(f64, u64)>,
    /// By role: how many agents have joined the present game.
    joined: Vec<u32>,
    /// The agents that are between games. [`Game::bench`] has their minds.
    pub waiting: Map<Place, Waiting>,
}

impl Progress {
    pub fn new(seed: u64) -> Progress {
        Progress { seed, ..Progress::default() }
    }
}

impl Game {
    /// Which game of its series is being played or has just ended, from 1.
    pub fn number(&self) -> u64 {
        self.state.series.game + 1
    }

    /// Whether the present game has ended, though its series may go on.
    pub fn has_ended(&self) -> bool {
        self.state.status != Status::Playing
    }

    /// The world's own measures of the present game.
    pub fn measure(&self) -> Measures {
        let interface = self.setup.stage.interface();
        let metrics = self.setup.series.as_ref().map_or(interface.metrics.len(), |series| series.own_metrics);
        let mut measures = Measures { metrics: vec![0.0; metrics], places: vec![None; interface.places.len()] };
        self.world.measure(self.state.now, &mut measures);
        measures
    }

    /// How the whole series stands, or the game if it is in none.
    pub fn status(&self) -> Status {
        let State { status, faults, series: progress, .. } = &self.state;
        match &self.setup.series {
            _ if *status == Status::Playing => Status::Playing,
            _ if !faults.is_empty() => Status::Faulted,
            Some(series) if self.number() < series.games => Status::Playing,
            Some(_) if progress.timed_out > 0 => Status::TimedOut,
            _ => *status,
        }
    }

    /// Called after each step in which no game is being played: counts the one that has ended, or begins the next.
    #[cold]
    pub(crate) fn go_on(&mut self) -> bool {
        let Some(series) = self.setup.series.clone() else { return false };
        if !self.state.series.is_counted {
            let measures = self.measure();
            let progress = &mut self.state.series;
            series.add(&mut progress.sums, progress.game, &measures.metrics);
            progress.timed_out += u64::from(self.state.status == Status::TimedOut);
            progress.is_counted = true;
            (0..self.minds.len() as u32).for_each(|id| self.send_off(AgentId(id)));
        } else if self.status() == Status::Playing {
            self.state.past_cycles += self.minds.iter().flatten().map(|mind| mind.cycles()).sum::<u64>();
            let progress = &mut self.state.series;
            (progress.game, progress.elapsed) = (progress.game + 1, progress.elapsed + self.state.now);
            progress.is_counted = false;
            progress.joined.clear();
            let seed = Purpose::Game(progress.game).seed(progress.seed);
            self.begin(seed);
            if let Some(trace) = &mut self.readers.text {
                _ = writeln!(trace, "game {} of {}", self.state.series.game + 1, series.games);
            }
        }
        self.status() == Status::Playing
    }
}
