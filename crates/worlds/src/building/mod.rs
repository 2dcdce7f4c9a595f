//! A building with intruders in it, for guards to patrol and squads to clear. Its actions take time, and can be cancelled.
//!
//! Order in a tick: orders, soldiers from the leader on, intruders, then doors. A soldier who falls is told so, and
//! leaves at the next tick.

mod deeds;
mod floor;
mod interface;
mod people;
mod picture;
mod senses;
mod walking;

use crate::declaring::casting;
use crate::staging::{self, Staged, parameters};
use floor::{Doors, FAR, Floor};
use mindwright_core::{
    AgentId, Change, Data, Diagnostic, Diagnostics, Effects, Ending, Interface, Measures, Order, Random, Scene,
    Setting, Stage, Symbols, Time, World, saved,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use walking::Walker;

const TICKS_A_SECOND: u64 = 10;
const TICK: Time = Time::from_millis(1000 / TICKS_A_SECOND);
/// How many doors a noise carries through.
const EARSHOT: u8 = 2;

parameters! {
    soldiers: 1, 1..=8;
    health: 3, 1..=100;
    intruders: 3, 0..=50;
    staff: 0, 0..=50;
    /// How long an intruder stays in a room on average, or 0 for good.
    wander_s: 0, 0..=3600;
    /// The time between one door's jamming and the next, or 0 if none does.
    jam_s: 0, 0..=3600;
}

struct Rules {
    floor: Floor,
    parameters: Parameters,
    /// Whether winning also takes a search of every room.
    needs_search: bool,
    interface: Interface,
    names: interface::Names,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Soldier {
    walker: Walker,
    health: i64,
    ammo: i64,
    task: Option<deeds::Task>,
    watched: Option<u8>,
    /// A bit for each room.
    searched: u32,
    visits: Vec<i64>,
    has_left: bool,
    told: senses::Told,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct State {
    random: Random,
    tick: u64,
    soldiers: Vec<Soldier>,
    people: Vec<people::Person>,
    jammed: Doors,
    first_loss: Option<[f32; 2]>,
}

#[derive(Clone)]
struct Game {
    rules: Arc<Rules>,
    state: State,
}

pub fn load(settings: &Setting, problems: &mut Diagnostics) -> Option<Arc<dyn Stage>> {
    settings.allow_keys("the world `building`", &[&["name", "map", "search"], Parameters::KEYS].concat(), problems);
    let parameters = Parameters::read(settings, problems);
    let needs_search = problems.keep(settings.get("search").map_or(Ok(false), Setting::flag));
    let usual = Setting::new(Data::Text(include_str!("map.txt").into()));
    let floor = problems.keep(Floor::read(settings.get("map").unwrap_or(&usual)))?;
    let (interface, names) = interface::declare(&floor);
    Some(staging::stage(Rules { floor, parameters, needs_search: needs_search?, interface, names }))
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

impl State {
    fn searched(&self) -> u32 {
        self.soldiers.iter().fold(0, |rooms, soldier| rooms | soldier.searched)
    }

    fn is_won(&self, rules: &Rules) -> bool {
        let is_searched = self.searched().count_ones() as usize == rules.floor.rooms.len();
        !self.people.iter().any(people::Person::is_threat) && (is_searched || !rules.needs_search)
    }

    fn make_noise(&mut self, rules: &Rules, room: u8) {
        let distances = rules.floor.distances(room, 0);
        for soldier in self.soldiers.iter_mut().filter(|soldier| !soldier.has_left) {
            if (1..=EARSHOT).contains(&distances[usize::from(soldier.walker.room)]) {
                soldier.told.noises.push(room);
            }
        }
    }

    /// Jams any door without which every room can still be reached.
    fn jam(&mut self, floor: &Floor) {
        let more = (0..floor.doors.len()).map(|door| self.jammed | 1 << door).filter(|more| *more != self.jammed);
        let more: Vec<Doors> = more.filter(|more| !floor.distances(0, *more).contains(&FAR)).collect();
        self.jammed = more.get(self.random.below(more.len() as u64) as usize).copied().unwrap_or(self.jammed);
    }

    fn obey(&mut self, rules: &Rules, agent: AgentId, order: &Order, effects: &mut Effects) {
        let task = &mut self.soldiers[agent.0 as usize].task;
        match order {
            Order::Cancel(action) => _ = task.take_if(|task| task.action == *action),
            Order::Start(action) => {
                let failed = deeds::Task::read(rules, action)
                    .map_or(Some(action.id), |new| task.replace(new).map(|old| old.action));
                effects.ended.extend(failed.map(|failed| (agent, failed, Ending::Failed)));
            }
        }
    }
}

impl World for Game {
    fn step(
        &mut self,
        now: Time,
        orders: &[(AgentId, Order)],
        _: &mut Symbols,
        effects: &mut Effects,
    ) -> Result<(), Diagnostic> {
        let (rules, state) = (&*self.rules, &mut self.state);
        state.tick = now.0 / TICK.0;
        if state.tick == 0 {
            effects.joined.extend(casting(state.soldiers.len()));
            return Ok(());
        }
        orders.iter().for_each(|(agent, order)| state.obey(rules, *agent, order, effects));
        for who in 0..state.soldiers.len() {
            let (agent, soldier) = (AgentId(who as u32), &mut state.soldiers[who]);
            if soldier.health <= 0 {
                state.first_loss.get_or_insert(soldier.walker.at);
                effects.left.extend((!std::mem::replace(&mut soldier.has_left, true)).then_some(agent));
            } else if let Some(ending) = state.work(rules, who) {
                effects.ended.extend(state.soldiers[who].task.take().map(|task| (agent, task.action, ending)));
            }
        }
        for who in 0..state.people.len() {
            if state.people[who].is_threat() {
                state.move_intruder(rules, who);
            }
        }
        if state.tick.is_multiple_of(rules.parameters.jam_s as u64 * TICKS_A_SECOND) {
            state.jam(&rules.floor);
        }
        effects.game_over = state.is_won(rules) || state.soldiers.iter().all(|soldier| soldier.has_left);
        Ok(())
    }

    fn sense(&mut self, agent: AgentId, changes: &mut Vec<Change>) {
        self.state.sense(&self.rules, agent.0 as usize, changes);
    }

    fn retell(&mut self, agent: AgentId) {
        let told = &mut self.state.soldiers[agent.0 as usize].told;
        told.noises = std::mem::take(told).noises;
    }

    fn position(&self, agent: AgentId) -> Option<[f64; 2]> {
        Some(self.state.soldiers.get(agent.0 as usize)?.walker.at.map(f64::from))
    }

    fn measure(&self, now: Time, measures: &mut Measures) {
        let state = &self.state;
        let down =
            |is_intruder| state.people.iter().filter(|it| it.health == 0 && it.is_intruder() == is_intruder).count();
        let losses = state.soldiers.iter().filter(|soldier| soldier.health <= 0).count();
        let [losses, stopped, mistakes] = [losses, down(true), down(false)].map(|count| count as f64);
        let (won, searched) = (u8::from(state.is_won(&self.rules)).into(), state.searched().count_ones().into());
        measures.metrics.copy_from_slice(&[won, now.seconds(), losses, stopped, mistakes, searched]);
        measures.places[0] = state.first_loss;
    }

    fn draw(&self) -> Option<Scene> {
        Some(self.state.draw(&self.rules))
    }

    fn reset(&mut self, seed: u64) {
        let Rules { floor, parameters, .. } = &*self.rules;
        let soldier = |number: i64| Soldier {
            walker: Walker::new(
                floor,
                0,
                [-0.1 - 0.2 * (number % 2) as f32, [0.0, -0.3, 0.3, 0.15][number as usize / 2]],
            ),
            health: parameters.health,
            ammo: deeds::FULL_GUN,
            visits: (0..floor.rooms.len()).map(|room| -i64::from(room > 0)).collect(),
            ..Soldier::default()
        };
        let soldiers = (0..parameters.soldiers).map(soldier).collect();
        self.state = State { random: Random::new(seed), soldiers, ..State::default() };
        for number in 0..parameters.intruders + parameters.staff {
            self.state.add_person(&self.rules, number < parameters.intruders);
        }
    }

    fn duplicate(&self) -> Box<dyn World> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(&self.state)
    }
}
