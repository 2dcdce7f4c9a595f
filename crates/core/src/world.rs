//! The world's side of the seam. A world never knows which technique plays it.

use crate::{ActionId, Change, Diagnostic, Ending, Interface, Order, Scene, Symbols, Time};
use serde::{Deserialize, Serialize};
use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// Numbers a game's agents from zero, in the order that they join. Only a world of frames reuses a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct AgentId(pub u32);

/// A world with its settings checked: everything that its games share.
pub trait Stage: Send + Sync {
    fn interface(&self) -> &Interface;

    fn start(&self, seed: u64) -> Box<dyn World>;

    /// The world that [`World::save`] gave these bytes for. It must have come from the same settings.
    fn restore(&self, saved: &[u8]) -> Result<Box<dyn World>, Diagnostic>;
}

/// One game in progress.
pub trait World: Any + Send {
    /// Takes all agents' orders in one batch. The first step is at time zero, has no orders, and is where the
    /// first agents join. Later steps follow the interface's [`Timing`](crate::Timing) and [`World::alarm`].
    fn step(
        &mut self,
        now: Time,
        orders: &[(AgentId, Order)],
        symbols: &mut Symbols,
        effects: &mut Effects,
    ) -> Result<(), Diagnostic>;

    /// Takes the orders that answer a [frame](crate::Timing::Frames). Its alarm is then the next frame.
    fn answer(&mut self, _orders: &[(AgentId, Order)], _symbols: &Symbols) -> Result<(), Diagnostic> {
        Ok(())
    }

    /// Appends what has changed for an agent since it last sensed.
    fn sense(&mut self, agent: AgentId, changes: &mut Vec<Change>);

    /// Appends a [`Change::Cue`] for what has changed at an agent's console since it last watched.
    /// It is called after each `sense`, but only for an agent whose mind watches.
    fn present(&mut self, _agent: AgentId, _changes: &mut Vec<Change>) {}

    /// Forgets what an agent has been told, so that its next `sense` and `present` give all that there is.
    /// Events, rewards and sounds that it has yet to hear of still come, and objects keep their ids.
    fn retell(&mut self, _agent: AgentId) {}

    /// Where an agent is, in the world's own units. Messages with a range need it.
    fn position(&self, _agent: AgentId) -> Option<[f64; 2]> {
        None
    }

    /// A later time at which to step even if no order comes.
    fn alarm(&self) -> Option<Time> {
        None
    }

    /// Fills in the metrics and places, were the game to end at `now`.
    fn measure(&self, now: Time, measures: &mut Measures);

    fn draw(&self) -> Option<Scene> {
        None
    }

    /// Asks a world that is [outside](Interface::is_outside), before its first step, to get pictures and to keep a tape.
    fn keep_tape(&mut self) {}

    /// All that has come from outside in this game, from which its loader can play it again.
    fn tape(&self) -> Option<String> {
        None
    }

    /// Becomes what starting with `seed` gives, keeping its allocations.
    fn reset(&mut self, seed: u64);

    fn duplicate(&self) -> Box<dyn World>;

    fn save(&self) -> Vec<u8>;
}

/// What a world's step did to its agents.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    /// The role of each agent that joins, as an index into the interface's roles.
    pub joined: Vec<usize>,
    pub left: Vec<AgentId>,
    pub ended: Vec<(AgentId, ActionId, Ending)>,
    pub game_over: bool,
    /// The agents that have news in this [frame](crate::Timing::Frames). The others cost nothing.
    pub stirred: Vec<AgentId>,
    /// Where the world's own trace goes, if anyone is reading. Tracing must not change what it does.
    pub trace: Option<String>,
    /// The rules, ticks and decisions of any subjects that the world holds itself.
    pub cycles: u64,
    /// Files for the host to keep with the game's results: each a relative path with no `..`, and its text.
    pub files: Vec<(String, String)>,
    /// The host sets this flag to give the game up. A world whose one step may be long should then fail soon.
    pub stop: Option<Arc<AtomicBool>>,
}

/// One value for each of the interface's metrics and places.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measures {
    pub metrics: Vec<f64>,
    pub places: Vec<Option<[f32; 2]>>,
}
