//! Tells a tank what it senses, as changes.

use super::sensors::Spot;
use super::{Cell, Names, RADAR_REACH, Rules, State, Tank};
use crate::grid::Way;
use crate::reporting::{Report, detach, introduce};
use mindwright_core::{Change, ObjectId, Symbol, Value};
use serde::{Deserialize, Serialize};

const OWN: ObjectId = ObjectId(0);
const BLOCKED: ObjectId = ObjectId(1);
const INCOMING: ObjectId = ObjectId(2);
const RWAVES: ObjectId = ObjectId(3);
const SMELL: ObjectId = ObjectId(4);
const SCORES: ObjectId = ObjectId(5);
const RADAR: ObjectId = ObjectId(6);
/// Three lanes at each distance. Their objects follow the radar's.
const SPOTS: usize = 3 * (RADAR_REACH as usize + 1);

/// What a cell on the radar holds, and the colour of the tank if it is one.
type Echo = (Symbol, Option<Symbol>);

/// What a tank was last told, and what has happened to it since.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Told {
    values: Vec<Value>,
    /// For each spot; or empty if the radar was off.
    echoes: Vec<Option<Echo>>,
    facing: Way,
    pub has_moved: bool,
    /// Whether it has turned or tried to move.
    pub has_stirred: bool,
    pub is_reborn: bool,
}

impl Told {
    pub fn forget(&mut self) {
        self.values.clear();
        self.echoes.clear();
    }
}

pub fn sense(rules: &Rules, state: &mut State, agent: usize, changes: &mut Vec<Change>) {
    let mut told = std::mem::take(&mut state.told[agent]);
    let (names, tank) = (&rules.names, &state.tanks[agent]);
    if told.is_reborn || told.values.is_empty() {
        begin_life(names, &mut told, changes);
    }
    let mut report = Report::new(&mut told.values, changes);
    report_own(rules, state, agent, told.is_reborn, &mut report);
    for (side, name) in Way::ALL.into_iter().zip(names.sides()) {
        let way = tank.facing.turned(side);
        report.tell(BLOCKED, name, answer(names, state.is_blocked(tank.at.towards(way, 1))), told.has_stirred);
        report.tell(INCOMING, name, answer(names, state.is_threatened(tank.at, way)), false);
        report.tell(RWAVES, name, answer(names, state.is_scanned(tank.at, way)), false);
    }
    let smell = state.smell(agent);
    report.tell(SMELL, names.color, Value::Word(smell.map_or(names.none, |(other, _)| names.colours[other])), false);
    let distance = smell.map_or(Value::Word(names.none), |(_, distance)| Value::Whole(distance.into()));
    report.tell(SMELL, names.distance, distance, false);
    for (tank, colour) in state.tanks.iter().zip(names.colours) {
        report.tell(SCORES, colour, Value::Whole(tank.score), false);
    }
    if tank.has_radar {
        report_radar(names, state, tank, &mut told, changes);
    } else {
        close_radar(&mut told, changes);
    }
    state.told[agent] = Told { facing: tank.facing, has_moved: false, has_stirred: false, is_reborn: false, ..told };
}

fn answer(names: &Names, is_so: bool) -> Value {
    Value::Word(if is_so { names.yes } else { names.no })
}

fn begin_life(names: &Names, told: &mut Told, changes: &mut Vec<Change>) {
    let objects = [OWN, BLOCKED, INCOMING, RWAVES, SMELL, SCORES];
    let kinds = [names.own, names.blocked, names.incoming, names.rwaves, names.smell, names.scores];
    close_radar(told, changes);
    if !told.values.is_empty() {
        told.values.clear();
        changes.extend(objects.map(|object| Change::Vanish { object }));
    }
    changes.extend(objects.into_iter().zip(kinds).map(|(object, kind)| Change::Appear { object, kind }));
}

fn report_own(rules: &Rules, state: &State, agent: usize, is_reborn: bool, report: &mut Report) {
    let (names, tank) = (&rules.names, &state.tanks[agent]);
    let (ground, sound) = (state.grid.get(tank.at), state.sound(tank.at, rules.parameters.hearing));
    let switch = |is_on| Value::Word(if is_on { names.on } else { names.off });
    for (attribute, value) in [
        (names.x, Value::Whole(tank.at.x.into())),
        (names.y, Value::Whole(tank.at.y.into())),
        (names.direction, Value::Word(names.ways[tank.facing.index()])),
        (names.health, Value::Whole(tank.health)),
        (names.energy, Value::Whole(tank.energy)),
        (names.missiles, Value::Whole(tank.missiles)),
        (names.on_energy, answer(names, ground == Cell::Energy)),
        (names.on_health, answer(names, ground == Cell::Health)),
        (names.shield_status, switch(tank.has_shields)),
        (names.radar_status, switch(tank.has_radar)),
        (names.radar_setting, Value::Whole(tank.radar_setting)),
        (names.radar_distance, Value::Whole(state.radar_distance(tank).into())),
        (names.sound, Value::Word(sound.map_or(names.silent, |way| names.sides()[way.seen_from(tank.facing).index()]))),
        (names.resurrect, answer(names, is_reborn)),
        (names.clock, Value::Whole(state.steps)),
        (names.random, Value::Number(tank.random)),
        (names.my_color, Value::Word(names.colours[agent])),
    ] {
        report.tell(OWN, attribute, value, false);
    }
}

fn echo_object(spot: usize) -> ObjectId {
    ObjectId(RADAR.0 + 1 + spot as u32)
}

fn close_radar(told: &mut Told, changes: &mut Vec<Change>) {
    changes.extend((!told.echoes.is_empty()).then_some(Change::Vanish { object: RADAR }));
    let seen = told.echoes.drain(..).enumerate().filter(|(_, echo)| echo.is_some());
    changes.extend(seen.map(|(spot, _)| Change::Vanish { object: echo_object(spot) }));
}

fn report_radar(names: &Names, state: &State, tank: &Tank, told: &mut Told, changes: &mut Vec<Change>) {
    if told.echoes.is_empty() {
        told.echoes.resize(SPOTS, None);
        changes.push(Change::Appear { object: RADAR, kind: names.radar });
    }
    let mut echoes = [None; SPOTS];
    for Spot { at, distance, lane } in state.radar(tank) {
        let colour = state.tank_at(at).map(|other| names.colours[other]);
        let ground = match state.grid.get(at) {
            Cell::Wall => names.obstacle,
            Cell::Open => names.open,
            Cell::Energy => names.energy,
            Cell::Health => names.health,
            Cell::Pack => names.missiles,
        };
        echoes[(3 * distance + lane + 1) as usize] = Some((colour.map_or(ground, |_| names.tank), colour));
    }
    let has_shifted = told.has_moved || told.facing != tank.facing;
    for (spot, (old, new)) in
        told.echoes.iter_mut().zip(echoes).enumerate().filter(|(_, it)| has_shifted || *it.0 != it.1)
    {
        let object = echo_object(spot);
        if let Some((held, _)) = std::mem::replace(old, new) {
            detach(changes, RADAR, held, object);
        }
        if let Some((held, colour)) = new {
            let lane = [names.left, names.center, names.right][spot % 3];
            let place = [(names.distance, Value::Whole(spot as i64 / 3)), (names.position, Value::Word(lane))];
            let colour = colour.map(|colour| (names.color, Value::Word(colour)));
            introduce(changes, object, names.echo, place.into_iter().chain(colour));
            changes.push(Change::Add { object: RADAR, attribute: held, value: Value::Link(object) });
        }
    }
}
