//! Pac-Man on a grid: eat every pellet before sharing a cell with a ghost.
//!
//! A move takes no time; only deciding does. Moves at one instant are made one after another, Pac-Man's first,
//! and a catch is checked after each, so no one slips through anyone. Ghosts may share a cell.

mod board;
mod interface;
mod picture;
mod screen;

use crate::grid::Way;
use crate::staging::{Staged, stage};
use board::{Board, Cell, FAR};
use interface::{GHOST, Names, PACMAN, SENSES};
use mindwright_core::{
    AgentId, Change, Diagnostic, Diagnostics, Effects, Ending, Interface, Measures, ObjectId, Order, Scene, Setting,
    Stage, Symbols, Time, Value, World, saved,
};
use picture::centre;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// What Pac-Man can be rewarded for.
const DEEDS: [&str; 5] = ["move", "wall", "pellet", "won", "caught"];

/// Reads the world's settings: `board`, an ASCII map, and `rewards`.
pub fn load(settings: &Setting, problems: &mut Diagnostics) -> Option<Arc<dyn Stage>> {
    settings.allow_keys("the world `pacman`", &["name", "board", "rewards"], problems);
    let table = settings.get("rewards").inspect(|table| table.allow_keys("`rewards`", &DEEDS, problems));
    let rewards = DEEDS.map(|deed| problems.keep(table?.get(deed)?.number()));
    let board = Board::read(problems.keep(settings.require("the world `pacman`", "board"))?, problems)?;
    let (interface, names) = interface::declare();
    Some(stage(Rules { board, rewards, interface, names }))
}

struct Rules {
    board: Board,
    /// In the order of [`DEEDS`].
    rewards: [Option<f64>; DEEDS.len()],
    interface: Interface,
    names: Names,
}

impl Staged for Rules {
    type State = State;

    fn interface(&self) -> &Interface {
        &self.interface
    }

    fn game(self: Arc<Self>, state: State) -> Box<dyn World> {
        Box::new(Game { rules: self, state })
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct State {
    started: bool,
    /// By agent: Pac-Man, then the ghosts.
    cells: Vec<Cell>,
    /// The way that Pac-Man last tried to go.
    facing: Option<Way>,
    /// What each agent was last told about each way.
    told: Vec<Option<[[u16; SENSES]; 4]>>,
    pellets: Vec<Cell>,
    /// What Pac-Man's screen shows, once a mind has watched it.
    shown: Option<screen::Shown>,
    /// Whether he has walked into a wall since then.
    bumped: bool,
    /// The sum of the rewards that he has yet to hear of.
    reward: Option<f64>,
}

#[derive(Clone)]
struct Game {
    rules: Arc<Rules>,
    state: State,
}

impl State {
    fn caught(&self) -> bool {
        self.cells[1..].contains(&self.cells[0])
    }

    fn over(&self) -> bool {
        self.pellets.is_empty() || self.caught()
    }

    /// What `agent` senses of a neighbouring cell.
    fn senses(&self, board: &Board, agent: usize, cell: Option<Cell>) -> [u16; SENSES] {
        let Some(cell) = cell else { return [0, FAR, FAR, FAR] };
        let steps = board.distances(cell);
        let to = |cell: &Cell| steps[usize::from(*cell)];
        let ghosts =
            self.cells.iter().enumerate().skip(1).filter(|(ghost, _)| *ghost != agent).map(|(_, cell)| to(cell));
        [1, self.pellets.iter().map(to).fold(FAR, u16::min), ghosts.fold(FAR, u16::min), to(&self.cells[0])]
    }
}

impl World for Game {
    fn step(
        &mut self,
        _: Time,
        orders: &[(AgentId, Order)],
        _: &mut Symbols,
        effects: &mut Effects,
    ) -> Result<(), Diagnostic> {
        let (Rules { board, names, rewards, .. }, state) = (&*self.rules, &mut self.state);
        let (pellets, was_over, mut moves, mut bumps) = (state.pellets.len(), state.over(), 0, 0);
        if !std::mem::replace(&mut state.started, true) {
            effects.joined.extend((0..state.cells.len()).map(|agent| if agent == 0 { PACMAN } else { GHOST }));
        }
        for (agent, order) in orders {
            let Order::Start(action) = order else { continue };
            let (mover, direction) = (agent.0 as usize, action.argument(names.direction));
            let way = names.directions.iter().position(|word| direction == Some(&Value::Word(*word)));
            let to =
                way.and_then(|way| board.neighbours[usize::from(state.cells[mover])][way]).filter(|_| !state.over());
            state.bumped |= mover == 0 && to.is_none();
            if mover == 0 && !state.over() {
                state.facing = way.map(|way| Way::ALL[way]);
                (moves, bumps) = (moves + 1, bumps + usize::from(to.is_none()));
            }
            if let Some(to) = to {
                state.cells[mover] = to;
                if let (0, false, Ok(pellet)) = (mover, state.caught(), state.pellets.binary_search(&to)) {
                    state.pellets.remove(pellet);
                }
            }
            effects.ended.push((*agent, action.id, to.map_or(Ending::Failed, |_| Ending::Done(None))));
        }
        effects.game_over = state.over();
        let [won, caught] = [state.pellets.is_empty(), state.caught()].map(|it| usize::from(it && !was_over));
        for (reward, times) in rewards.iter().zip([moves, bumps, pellets - state.pellets.len(), won, caught]) {
            if let (Some(reward), 1..) = (reward, times) {
                *state.reward.get_or_insert(0.0) += reward * times as f64;
            }
        }
        Ok(())
    }

    fn sense(&mut self, agent: AgentId, changes: &mut Vec<Change>) {
        let (Rules { board, names, .. }, agent) = (&*self.rules, agent.0 as usize);
        let now =
            board.neighbours[usize::from(self.state.cells[agent])].map(|cell| self.state.senses(board, agent, cell));
        let before = self.state.told[agent].replace(now);
        changes.extend(self.state.reward.take_if(|_| agent == 0).map(Change::Reward));
        let senses = if agent == 0 { SENSES - 1 } else { SENSES };
        for (way, now) in now.iter().enumerate() {
            let object = ObjectId(way as u32);
            if before.is_none() {
                changes.push(Change::Appear { object, kind: names.way });
                changes.push(Change::Set {
                    object,
                    attribute: names.direction,
                    value: Value::Word(names.directions[way]),
                });
            }
            for sense in (0..senses).filter(|&sense| before.is_none_or(|before| before[way][sense] != now[sense])) {
                let value = if sense == 0 { Value::Flag(now[0] == 1) } else { Value::Whole(now[sense].into()) };
                changes.push(Change::Set { object, attribute: names.senses[sense], value });
            }
        }
    }

    fn present(&mut self, agent: AgentId, changes: &mut Vec<Change>) {
        if agent == AgentId(0) {
            let mut cue = |cue| changes.push(Change::Cue(Box::new(cue)));
            self.rules.names.screen.update(&self.rules.board, &mut self.state, &mut cue);
        }
    }

    fn retell(&mut self, agent: AgentId) {
        self.state.told[agent.0 as usize] = None;
        self.state.shown.take_if(|_| agent == AgentId(0));
    }

    fn measure(&self, now: Time, measures: &mut Measures) {
        let (board, state) = (&self.rules.board, &self.state);
        let eaten = board.pellets.len() - state.pellets.len();
        measures.metrics.copy_from_slice(&[f64::from(state.pellets.is_empty()), now.seconds(), eaten as f64]);
        measures.places[0] = state.caught().then(|| centre(board.positions[usize::from(state.cells[0])]));
    }

    fn draw(&self) -> Option<Scene> {
        Some(picture::draw(&self.rules.board, &self.state))
    }

    fn reset(&mut self, _: u64) {
        let (board, state) = (&self.rules.board, &mut self.state);
        (state.started, state.shown, state.bumped, state.reward) = (false, None, false, None);
        state.facing = None;
        state.cells.clone_from(&board.starts);
        state.pellets.clone_from(&board.pellets);
        state.told.clear();
        state.told.resize(board.starts.len(), None);
    }

    fn duplicate(&self) -> Box<dyn World> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(&self.state)
    }
}
