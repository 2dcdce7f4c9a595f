//! Eaters: agents compete for the food on a grid, each seeing only the cells around it.
//!
//! The world steps on a clock, whether or not anyone has acted. In a step all eaters move, then each eats in turn,
//! and then those that have met share their points and are put elsewhere.

mod interface;
mod senses;

use crate::declaring::{COLOURS, casting};
use crate::grid::{Grid, Ground, Layout, Point, Way};
use crate::lettering::caption;
use crate::staging::{Staged, parameters, stage};
use interface::Names;
use mindwright_core::{
    Action, AgentId, Change, Diagnostic, Diagnostics, Effects, Ending, Interface, Measures, Order, Random, Scene,
    Setting, Shape, Sprite, Stage, Symbols, Time, Value, World, saved,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

parameters! {
    /// How many cells an eater sees each way.
    vision: 2, 1..=10;
    food_points: 5, 0..=1_000_000;
    bonus_points: 10, 0..=1_000_000;
    box_points: 20, 0..=1_000_000;
    /// The points lost by a move or jump into a wall.
    wall_cost: 5, 0..=1_000_000;
    jump_cost: 5, 0..=1_000_000;
    /// The game ends after this many steps, unless it is 0.
    steps: 0, 0..=1_000_000_000;
}

/// Reads the world's settings, none of which is required: `map`, `eaters`, `obeys_stop`, and the numbers of its rules.
pub fn load(settings: &Setting, problems: &mut Diagnostics) -> Option<Arc<dyn Stage>> {
    let keys = [&["name", "map", "eaters", "obeys_stop"], Parameters::KEYS].concat();
    settings.allow_keys("the world `eaters`", &keys, problems);
    let parameters = Parameters::read(settings, problems);
    let obeys_stop = settings.get("obeys_stop").and_then(|flag| problems.keep(flag.flag())).unwrap_or(false);
    let layout = Layout::read(settings, include_str!("map.txt"), ("eaters", 1), problems)?;
    let (interface, names) = interface::declare();
    let prizes = layout.grid.iter().filter(|(_, cell): &(_, Cell)| cell.is_prize()).count() as u32;
    Some(stage(Rules { layout, prizes, parameters, obeys_stop, interface, names }))
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Cell {
    #[default]
    Wall,
    Empty,
    Food,
    Bonus,
    Chest {
        is_open: bool,
    },
}

impl Cell {
    fn is_prize(self) -> bool {
        matches!(self, Cell::Food | Cell::Bonus | Cell::Chest { is_open: false })
    }
}

impl Ground for Cell {
    const LEGEND: &str = "a map is drawn with # (wall), . (food), * (bonus food), B (box), E (an eater) and spaces";

    fn read(mark: char) -> Option<(Cell, Option<Way>)> {
        let cell = match mark {
            '#' => Cell::Wall,
            ' ' | 'E' => Cell::Empty,
            '.' => Cell::Food,
            '*' => Cell::Bonus,
            'B' => Cell::Chest { is_open: false },
            _ => return None,
        };
        Some((cell, (mark == 'E').then(Way::default)))
    }

    fn is_free(self) -> bool {
        self != Cell::Wall
    }

    fn look(self) -> Option<(Shape, f32, u32)> {
        match self {
            Cell::Wall | Cell::Empty => None,
            Cell::Food => Some((Shape::Ellipse, 0.22, 0x8fb8ff)),
            Cell::Bonus => Some((Shape::Diamond, 0.44, 0xff8787)),
            Cell::Chest { is_open } => Some((Shape::Rectangle, 0.8, if is_open { 0x24452e } else { 0x2f9e44 })),
        }
    }
}

struct Rules {
    layout: Layout<Cell>,
    /// How many foods and boxes the map has.
    prizes: u32,
    parameters: Parameters,
    obeys_stop: bool,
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

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Eater {
    at: Point,
    /// The way that it last tried to go. Only the scene shows it.
    facing: Way,
    score: i64,
    eaten: u32,
    /// What it senses as `random`.
    random: f64,
}

/// What an eater has been told to do in one step.
#[derive(Clone, Copy, Default)]
struct Plan {
    /// A way, and how many cells.
    journey: Option<(Way, i32)>,
    abstains: bool,
    opens: bool,
    stops: bool,
}

impl Plan {
    /// Gives false for an action that repeats one of this step.
    fn take(&mut self, action: &Action, names: &Names) -> bool {
        let flag = match action.name {
            name if name == names.abstain => &mut self.abstains,
            name if name == names.open => &mut self.opens,
            name if name == names.stop => &mut self.stops,
            _ if self.journey.is_some() => return false,
            name => {
                let given = action.argument(names.direction);
                let way = Way::ALL.into_iter().find(|way| given == Some(&Value::Word(names.ways[way.index()])));
                self.journey = Some(way.map_or((Way::default(), 0), |way| (way, 1 + i32::from(name == names.jump))));
                return true;
            }
        };
        !std::mem::replace(flag, true)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct State {
    started: bool,
    steps: i64,
    random: Random,
    grid: Grid<Cell>,
    prizes_left: u32,
    eaters: Vec<Eater>,
    told: Vec<senses::Told>,
}

#[derive(Clone)]
struct Game {
    rules: Arc<Rules>,
    state: State,
}

impl State {
    fn travel(&mut self, agent: usize, (way, cells): (Way, i32), parameters: &Parameters) {
        let eater = &mut self.eaters[agent];
        let to = eater.at.towards(way, cells);
        eater.facing = way;
        if self.grid.is_wall(to) {
            eater.score -= parameters.wall_cost;
        } else if cells > 0 {
            eater.score -= if cells > 1 { parameters.jump_cost } else { 0 };
            (eater.at, self.told[agent].has_moved) = (to, true);
        }
    }

    /// Eats the food or opens the box where an eater is, as far as its plan allows.
    fn collect(&mut self, agent: usize, plan: Plan, parameters: &Parameters) {
        let eater = &mut self.eaters[agent];
        let (points, left) = match self.grid.get(eater.at) {
            Cell::Food if !plan.abstains => (parameters.food_points, Cell::Empty),
            Cell::Bonus if !plan.abstains => (parameters.bonus_points, Cell::Empty),
            Cell::Chest { is_open: false } if plan.opens => (parameters.box_points, Cell::Chest { is_open: true }),
            _ => return,
        };
        (eater.score, eater.eaten) = (eater.score + points, eater.eaten + u32::from(left == Cell::Empty));
        self.grid.set(eater.at, left);
        self.prizes_left -= 1;
    }

    /// Parts the eaters that are in one cell with `first`, if any are.
    fn separate(&mut self, first: usize, plans: &[Plan], parameters: &Parameters) {
        let (at, eaters) = (self.eaters[first].at, &self.eaters);
        if eaters[first + 1..].iter().all(|other| other.at != at) {
            return;
        }
        let met: Vec<usize> = (first..eaters.len()).filter(|agent| eaters[*agent].at == at).collect();
        let total: i64 = met.iter().map(|agent| eaters[*agent].score).sum();
        for &agent in &met {
            let others = || self.eaters.iter().enumerate().filter(|(other, _)| *other < agent || !met.contains(other));
            let taken = |cell| others().any(|(_, other)| other.at == cell);
            let to = self.grid.pick(&mut self.random, taken).unwrap_or(at);
            (self.eaters[agent].at, self.told[agent].has_moved) = (to, true);
            if total > 0 {
                self.eaters[agent].score = total / met.len() as i64;
            }
            self.collect(agent, Plan { opens: false, ..plans[agent] }, parameters);
        }
    }

    fn is_cleared(&self, rules: &Rules) -> bool {
        rules.prizes > 0 && self.prizes_left == 0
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
        let (rules @ Rules { parameters, names, .. }, state) = (&*self.rules, &mut self.state);
        let (agents, mut plans) = (0..state.eaters.len(), [Plan::default(); COLOURS.len()]);
        state.eaters.iter_mut().for_each(|eater| eater.random = state.random.unit());
        if !std::mem::replace(&mut state.started, true) {
            effects.joined.extend(casting(agents.len()));
            return Ok(());
        }
        for (agent, order) in orders {
            let Order::Start(action) = order else { continue };
            let is_taken = plans[agent.0 as usize].take(action, names);
            effects.ended.push((*agent, action.id, if is_taken { Ending::Done(None) } else { Ending::Failed }));
        }
        for agent in agents.clone() {
            plans[agent].journey.into_iter().for_each(|journey| state.travel(agent, journey, parameters));
            state.collect(agent, plans[agent], parameters);
        }
        agents.for_each(|agent| state.separate(agent, &plans, parameters));
        state.steps += 1;
        let is_stopped = rules.obeys_stop && plans.iter().any(|plan| plan.stops);
        effects.game_over = state.is_cleared(rules) || state.steps == parameters.steps || is_stopped;
        Ok(())
    }

    fn sense(&mut self, agent: AgentId, changes: &mut Vec<Change>) {
        senses::sense(&self.rules, &mut self.state, agent.0 as usize, changes);
    }

    fn retell(&mut self, agent: AgentId) {
        self.state.told[agent.0 as usize] = senses::Told::default();
    }

    fn measure(&self, _: Time, measures: &mut Measures) {
        let State { eaters, steps, .. } = &self.state;
        let rival = eaters[1..].iter().map(|eater| eater.score).max().unwrap_or(0);
        let all = [eaters[0].score, rival, eaters[0].eaten.into(), *steps, self.state.is_cleared(&self.rules).into()];
        measures.metrics.copy_from_slice(&all.map(|n| n as f64));
    }

    fn draw(&self) -> Option<Scene> {
        let State { grid, eaters, .. } = &self.state;
        let bodies = eaters.iter().zip(COLOURS).zip(0..).map(|((eater, (_, colour)), agent)| {
            let body = eater.at.sprite(grid.spare_id() + agent as usize, Shape::Mouth, 0.8, colour);
            Sprite { angle: eater.facing.angle(), agent: Some(agent), ..body }
        });
        let scores =
            eaters.iter().zip(COLOURS).map(|(eater, (name, colour))| (format!("{name} {}", eater.score), colour, None));
        Some(caption(grid.scene([0x10141c, 0x3b4a66], bodies), scores))
    }

    fn reset(&mut self, seed: u64) {
        let Rules { layout, prizes, parameters, .. } = &*self.rules;
        let (random, grid) = (Random::new(seed), layout.grid.clone());
        let mut state = State { random, grid, prizes_left: *prizes, ..State::default() };
        for (agent, start) in layout.starts.iter().enumerate() {
            let taken = |cell| state.eaters.iter().any(|other| other.at == cell);
            let at = start.map(|(at, _)| at).or_else(|| state.grid.pick(&mut state.random, taken)).unwrap_or_default();
            state.eaters.push(Eater { at, ..Eater::default() });
            state.told.push(senses::Told::default());
            // The food that it starts on goes, and counts for nothing.
            state.collect(agent, Plan::default(), parameters);
            state.eaters[agent] = Eater { at, ..Eater::default() };
        }
        self.state = state;
    }

    fn duplicate(&self) -> Box<dyn World> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(&self.state)
    }
}
