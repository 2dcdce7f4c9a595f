//! The intruders and the staff, who follow fixed habits.

use super::walking::Walker;
use super::{Rules, State};
use serde::{Deserialize, Serialize};

/// Ticks from seeing a soldier to drawing a gun, and from then on to each shot.
const DRAWING: u32 = 6;
const FIRING: u32 = 8;
const HIT_CHANCE: f64 = 0.4;
const INTRUDER_HEALTH: i64 = 2;
/// How many faces the intruders have, and the staff.
const FACES: u64 = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Person {
    pub walker: Walker,
    pub face: u8,
    pub health: i64,
    /// For how many ticks they have shared a room with soldiers.
    alarm: u32,
    /// The door that they are making for.
    exit: Option<u8>,
}

impl Person {
    pub fn is_intruder(&self) -> bool {
        u64::from(self.face) <= FACES
    }

    pub fn is_armed(&self) -> bool {
        self.alarm >= DRAWING
    }

    pub fn is_threat(&self) -> bool {
        self.is_intruder() && self.health > 0
    }
}

impl State {
    /// Puts someone in any room but the first.
    pub fn add_person(&mut self, rules: &Rules, is_intruder: bool) {
        let room = 1 + self.random.below(rules.floor.rooms.len() as u64 - 1) as u8;
        let spot = [0.15 + 0.25 * self.random.unit(), 0.6 * self.random.unit() - 0.3].map(|share| share as f32);
        let face = (1 + self.random.below(FACES) + if is_intruder { 0 } else { FACES }) as u8;
        let (walker, health) = (Walker::new(&rules.floor, room, spot), if is_intruder { INTRUDER_HEALTH } else { 1 });
        self.people.push(Person { walker, face, health, alarm: 0, exit: None });
    }

    /// An intruder fights any soldiers in its room, and otherwise may wander.
    pub fn move_intruder(&mut self, rules: &Rules, who: usize) {
        let (floor, person) = (&rules.floor, &mut self.people[who]);
        let room = person.walker.room;
        let is_foe = |soldier: &&mut super::Soldier| soldier.health > 0 && soldier.walker.room == room;
        let foes = self.soldiers.iter_mut().filter(is_foe).count() as u64;
        if foes > 0 {
            (person.alarm, person.exit) = (person.alarm + 1, None);
            person.walker.settle(floor);
            if person.alarm > DRAWING && (person.alarm - DRAWING).is_multiple_of(FIRING) {
                let foe = self.soldiers.iter_mut().filter(is_foe).nth(self.random.below(foes) as usize);
                foe.into_iter().for_each(|foe| foe.health -= i64::from(self.random.unit() < HIT_CHANCE));
                self.make_noise(rules, room);
            }
        } else if let Some(door) = person.exit.filter(|door| self.jammed >> door & 1 == 0) {
            if person.walker.pass(floor, door) {
                person.exit = None;
                let room = person.walker.room;
                self.make_noise(rules, room);
            }
        } else {
            (person.alarm, person.exit) = (0, None);
            let wait = rules.parameters.wander_s as u64 * super::TICKS_A_SECOND;
            if person.walker.settle(floor) && wait > 0 && self.random.below(wait) == 0 {
                let exits = floor.exits(room, self.jammed).count() as u64;
                person.exit =
                    floor.exits(room, self.jammed).nth(self.random.below(exits) as usize).map(|(door, _)| door);
            }
        }
    }
}
