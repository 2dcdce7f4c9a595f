//! Tanks: agents hunt each other on a grid with radar, sound and smell, by the rules of TankSoar.
//!
//! The world steps once every tank has acted, or when it has waited long enough for those that have not.

mod battle;
mod interface;
mod orders;
mod picture;
mod senses;
mod sensors;

use crate::declaring::casting;
use crate::grid::{Grid, Ground, Layout, Point, Way};
use crate::staging::{Staged, parameters, stage};
use interface::Names;
use mindwright_core::{
    AgentId, Change, Diagnostic, Diagnostics, Effects, Interface, Measures, Order, Random, Scene, Setting, Shape,
    Stage, Symbols, Time, World, saved,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The highest setting of a radar.
const RADAR_REACH: i64 = 14;

parameters! {
    /// What a tank starts with. Health and energy never rise above that.
    health: 1000, 1..=1_000_000;
    energy: 1000, 0..=1_000_000;
    missiles: 15, 0..=1_000_000;
    /// The health that a tank loses for a wall, or for each tank that it collides with.
    collision_damage: 100, 0..=1_000_000;
    missile_damage: 400, 0..=1_000_000;
    /// What a missile takes instead, if shields are up.
    missile_energy: 250, 0..=1_000_000;
    /// What shields use, and what chargers give, in each step.
    shield_energy: 20, 0..=1_000_000;
    health_charge: 250, 0..=1_000_000;
    energy_charge: 250, 0..=1_000_000;
    /// How many packs of missiles lie on the map at first, and at most.
    packs: 3, 0..=100;
    pack_missiles: 7, 0..=1_000_000;
    /// The percentage of steps in which a missing pack comes back.
    pack_chance: 5, 0..=100;
    /// How many cells a sound carries.
    hearing: 7, 0..=100;
    hit_points: 2, 0..=1_000_000;
    hit_cost: 1, 0..=1_000_000;
    kill_points: 3, 0..=1_000_000;
    death_cost: 2, 0..=1_000_000;
    /// All tanks start afresh after this many steps without a shot, unless it is 0.
    quiet_steps: 100, 0..=1_000_000_000;
    /// The game ends when a tank has this score, or after this many steps. Neither counts if it is 0.
    winning_score: 50, 0..=1_000_000_000;
    steps: 0, 0..=1_000_000_000;
    /// The longest that a step waits for tanks that have not acted.
    patience_ms: 750, 1..=1_000_000_000;
}

/// Reads the world's settings, none of which is required: `map`, `tanks`, and the numbers of its rules.
pub fn load(settings: &Setting, problems: &mut Diagnostics) -> Option<Arc<dyn Stage>> {
    settings.allow_keys("the world `tanks`", &[&["name", "map", "tanks"], Parameters::KEYS].concat(), problems);
    let parameters = Parameters::read(settings, problems);
    let layout = Layout::read(settings, include_str!("map.txt"), ("tanks", 2), problems)?;
    let (interface, names) = interface::declare();
    Some(stage(Rules { layout, parameters, interface, names }))
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Cell {
    #[default]
    Wall,
    Open,
    /// The chargers.
    Energy,
    Health,
    Pack,
}

impl Ground for Cell {
    const LEGEND: &str = "a map is drawn with # (wall), E and H (energy and health chargers), M (a pack of missiles), \
        ^ > v < (a tank that faces that way) and spaces";

    fn read(mark: char) -> Option<(Cell, Option<Way>)> {
        let cell = match mark {
            '#' => Cell::Wall,
            ' ' => Cell::Open,
            'E' => Cell::Energy,
            'H' => Cell::Health,
            'M' => Cell::Pack,
            _ => return "^>v<".find(mark).map(|way| (Cell::Open, Some(Way::ALL[way]))),
        };
        Some((cell, None))
    }

    fn is_free(self) -> bool {
        self == Cell::Open
    }

    fn look(self) -> Option<(Shape, f32, u32)> {
        match self {
            Cell::Wall | Cell::Open => None,
            Cell::Energy => Some((Shape::Rectangle, 0.9, 0x1f6f8b)),
            Cell::Health => Some((Shape::Rectangle, 0.9, 0x8b2f4a)),
            Cell::Pack => Some((Shape::Ellipse, 0.8, 0x7a5c1e)),
        }
    }
}

struct Rules {
    layout: Layout<Cell>,
    parameters: Parameters,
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
struct Tank {
    at: Point,
    facing: Way,
    health: i64,
    energy: i64,
    missiles: i64,
    has_shields: bool,
    has_radar: bool,
    radar_setting: i64,
    /// Whether it moved or turned in the last step.
    is_heard: bool,
    /// What it senses as `random`.
    random: f64,
    score: i64,
    hits: i64,
    kills: i64,
    deaths: i64,
    died_at: Option<Point>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Missile {
    at: Point,
    way: Way,
    owner: u8,
    /// Where it is in the rhythm of its flight.
    beat: u8,
    /// Tells its sprite from others.
    number: u16,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct State {
    /// When it last stepped.
    stepped: Option<Time>,
    steps: i64,
    /// The steps since anyone fired.
    quiet_steps: i64,
    shots: u16,
    random: Random,
    grid: Grid<Cell>,
    tanks: Vec<Tank>,
    missiles: Vec<Missile>,
    told: Vec<senses::Told>,
}

impl State {
    fn tank_at(&self, at: Point) -> Option<usize> {
        self.tanks.iter().position(|tank| tank.at == at)
    }

    fn packs(&self) -> i64 {
        self.grid.iter().filter(|(_, cell)| *cell == Cell::Pack).count() as i64
    }

    /// Puts something in a random free cell, if there is one.
    fn scatter(&mut self, cell: Cell) {
        if let Some(at) = self.grid.pick(&mut self.random, |at| self.tanks.iter().any(|tank| tank.at == at)) {
            self.grid.set(at, cell);
        }
    }

    /// Gives a tank a new life, at `start` or else at random. It keeps its score and its switches.
    fn revive(&mut self, agent: usize, start: Option<(Point, Way)>, rules: &Parameters) {
        let old = self.tanks[agent];
        let (at, facing) = start.unwrap_or_else(|| {
            let taken = |at| self.tanks.iter().enumerate().any(|(other, tank)| other != agent && tank.at == at);
            (self.grid.pick(&mut self.random, taken).unwrap_or(old.at), Way::random(&mut self.random))
        });
        self.tanks[agent] =
            Tank { at, facing, health: rules.health, energy: rules.energy, missiles: rules.missiles, ..old };
        self.told[agent].is_reborn = true;
    }
}

#[derive(Clone)]
struct Game {
    rules: Arc<Rules>,
    state: State,
}

impl World for Game {
    fn step(
        &mut self,
        now: Time,
        orders: &[(AgentId, Order)],
        _: &mut Symbols,
        effects: &mut Effects,
    ) -> Result<(), Diagnostic> {
        let (Rules { parameters, names, .. }, state) = (&*self.rules, &mut self.state);
        state.tanks.iter_mut().for_each(|tank| tank.random = state.random.unit());
        if state.stepped.replace(now).is_none() {
            effects.joined.extend(casting(state.tanks.len()));
            return Ok(());
        }
        battle::fight(parameters, state, &orders::gather(names, orders, effects));
        state.steps += 1;
        let is_won = state.tanks.iter().any(|tank| (1..=tank.score).contains(&parameters.winning_score));
        effects.game_over = is_won || state.steps == parameters.steps;
        Ok(())
    }

    fn sense(&mut self, agent: AgentId, changes: &mut Vec<Change>) {
        senses::sense(&self.rules, &mut self.state, agent.0 as usize, changes);
    }

    fn retell(&mut self, agent: AgentId) {
        self.state.told[agent.0 as usize].forget();
    }

    fn alarm(&self) -> Option<Time> {
        self.state.stepped.map(|last| last + Time::from_millis(self.rules.parameters.patience_ms as u64))
    }

    /// The first tank has won if it is ahead of every rival.
    fn measure(&self, _: Time, measures: &mut Measures) {
        let Tank { score, hits, kills, deaths, died_at, .. } = self.state.tanks[0];
        let rival = self.state.tanks[1..].iter().map(|tank| tank.score).max().unwrap_or(0);
        let all = [score, rival, (score > rival).into(), hits, kills, deaths, self.state.steps];
        measures.metrics.copy_from_slice(&all.map(|n| n as f64));
        measures.places[0] = died_at.map(Point::centre);
    }

    fn draw(&self) -> Option<Scene> {
        Some(picture::draw(&self.state))
    }

    fn reset(&mut self, seed: u64) {
        let Rules { layout, parameters, .. } = &*self.rules;
        let mut state = State { random: Random::new(seed), grid: layout.grid.clone(), ..State::default() };
        for (agent, start) in layout.starts.iter().enumerate() {
            state.tanks.push(Tank::default());
            state.told.push(senses::Told::default());
            state.revive(agent, *start, parameters);
        }
        for charger in [Cell::Energy, Cell::Health] {
            if state.grid.iter().all(|(_, cell)| cell != charger) {
                state.scatter(charger);
            }
        }
        (state.packs()..parameters.packs).for_each(|_| state.scatter(Cell::Pack));
        self.state = state;
    }

    fn duplicate(&self) -> Box<dyn World> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(&self.state)
    }
}
