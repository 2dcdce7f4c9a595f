//! The search for a plan. It is plain data, so it can pause after any amount of work, be saved, and go on.
//!
//! It finds a plan if there is one and ends if there is none, unless it meets a limit first.

mod explain;
mod facts;
mod join;
mod run;
mod taste;

pub use explain::Failure;

use crate::compile::Program;
use crate::logic::{Fuel, Situation};
use crate::model::Tuple;
use facts::Facts;
use mindwright_core::{Limits, Set};
use run::{Ending, Run};
use serde::{Deserialize, Serialize};
use taste::Taste;

/// A task of a plan. A plan lists each task before its subtasks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Node {
    pub task: Tuple,
    /// Nothing for an action.
    pub method: Option<u32>,
    /// The values of the variables in the method's precondition.
    pub values: Tuple,
    pub depth: u32,
}

impl Node {
    pub fn new(task: Tuple) -> Node {
        Node { task, method: None, values: Tuple::new(), depth: 0 }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Request {
    /// Ground tasks, to be done in this order.
    pub tasks: Vec<Tuple>,
    /// Ground actions that may not be used.
    pub banned: Set<Tuple>,
    /// The first task may use only the methods that are written before this one.
    pub before: Option<u32>,
    /// Or only this one, in a search that explains a choice. Such a search is never saved.
    #[serde(skip)]
    pub only: Option<u32>,
    /// Whether the plan's nodes are to have their `values`.
    pub keeps_values: bool,
}

pub enum Progress {
    Found(Vec<Node>),
    Impossible,
    Paused,
    /// It met the limit of this name.
    Limited(&'static str),
}

/// The work that a run does before the next has its turn.
const TURN: u64 = 50_000;

/// The runs that go on side by side, besides one in random order that keeps starting again.
const TASTES: [Taste; 4] = [
    Taste { steps: 0, later: 0, goals: 0, staleness: 0, seed: 0 },
    Taste { steps: 1, later: 8, goals: 32, staleness: 0, seed: 0 },
    Taste { steps: 1, later: 40, goals: 320, staleness: 40, seed: 0 },
    Taste { steps: 0, later: 1, goals: 8, staleness: 8, seed: 0 },
];

#[derive(Clone, Serialize, Deserialize)]
pub struct Search {
    request: Request,
    /// The facts that further runs start from, if there are to be any.
    start: Option<Facts>,
    runs: Vec<Run>,
    turns: u64,
    /// Work left in this turn, turns left before the random run starts again, and how often it has.
    turn_left: u64,
    life: u64,
    restarts: u64,
    pub work: u64,
}

impl Search {
    /// If it `is_ordered`, earlier methods are preferred. Otherwise several orders take turns, and any plan will do.
    pub fn new(program: &Program, start: &Situation, request: Request, is_ordered: bool) -> Search {
        let facts = Facts::new(program, start);
        let start = (!is_ordered).then(|| facts.clone());
        let runs = vec![Run::new(facts, TASTES[0])];
        Search { request, start, runs, turns: 0, turn_left: TURN, life: 0, restarts: 0, work: 0 }
    }

    fn current(&self) -> usize {
        if self.start.is_some() { (self.turns % (TASTES.len() as u64 + 1)) as usize } else { 0 }
    }

    /// Does about `slice` work. A formula cannot pause, so one that takes over `step_work` meets that limit.
    pub fn advance(&mut self, program: &Program, slice: u64, limits: &Limits) -> Progress {
        let (end, bytes) = (self.work.saturating_add(slice), limits.memory_mib.saturating_mul(1 << 20));
        while self.work < end {
            if self.work >= limits.load_work {
                return Progress::Limited("load_work");
            } else if self.runs.iter().map(Run::bytes).sum::<u64>() > bytes {
                return Progress::Limited("memory_mib");
            }
            let (current, share) = (self.current(), self.turn_left.min(end - self.work));
            let floor = limits.step_work.min(u64::MAX - share);
            let (run, mut fuel) = (&mut self.runs[current], Fuel(floor + share));
            let ending = run.advance(program, &self.request, &mut fuel, floor);
            let spent = floor + share - fuel.0;
            (self.work, self.turn_left) = (self.work.saturating_add(spent), self.turn_left.saturating_sub(spent));
            match ending {
                _ if fuel.is_dry() => return Progress::Limited("step_work"),
                Ending::Solved(last) => {
                    let plan = run.plan(program, last, bytes / (2 * size_of::<Node>() as u64));
                    return plan.map_or(Progress::Limited("memory_mib"), Progress::Found);
                }
                Ending::Exhausted => return Progress::Impossible,
                Ending::Paused if self.turn_left == 0 => self.next_turn(),
                Ending::Paused => {}
            }
        }
        Progress::Paused
    }

    fn next_turn(&mut self) {
        (self.turns, self.turn_left) = (self.turns + 1, TURN);
        let (current, Some(start)) = (self.current(), &self.start) else { return };
        if let Some(taste) = TASTES.get(current) {
            self.runs.extend((current == self.runs.len()).then(|| Run::new(start.clone(), *taste)));
            return;
        }
        if self.life == 0 {
            // Lives of 1, 2, 1, 4, 1, 2, 1, 8 turns and so on give each length of life an equal share of the work.
            self.restarts += 1;
            self.life = (1 << self.restarts.trailing_zeros()) * (1 + start.bytes / (64 * TURN));
            self.runs.truncate(current);
            self.runs.push(Run::new(start.clone(), Taste { seed: self.restarts, ..Taste::default() }));
        }
        self.life -= 1;
    }
}
