//! A soldier's actions. It does one at a time: a new one makes the one before it fail.

use super::floor::Floor;
use super::{Rules, State, senses};
use mindwright_core::{Action, ActionId, Ending, Value};
use serde::{Deserialize, Serialize};

const HIT_CHANCE: f64 = 0.5;
pub const FULL_GUN: i64 = 6;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Deed {
    Go(u8),
    Watch(u8),
    Shoot(usize),
    Reload,
    Search,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Task {
    pub action: ActionId,
    deed: Deed,
    /// Until it takes effect. A walk takes as long as it is.
    ticks: u32,
}

impl Task {
    pub fn read(rules: &Rules, action: &Action) -> Option<Task> {
        let (names, argument) = (&rules.names, action.arguments.first().map(|(_, value)| value));
        let room = || names.rooms.iter().position(|room| argument == Some(&Value::Word(*room))).map(|room| room as u8);
        let (deed, ticks) = match action.name {
            name if name == names.go => (Deed::Go(room()?), 0),
            name if name == names.watch => (Deed::Watch(room()?), 3),
            name if name == names.shoot => (Deed::Shoot(senses::person_of(argument?)?), 5),
            name if name == names.reload => (Deed::Reload, 15),
            name if name == names.search => (Deed::Search, 10),
            _ => return None,
        };
        Some(Task { action: action.id, deed, ticks })
    }

    /// The person that it aims at.
    pub fn target(self) -> Option<usize> {
        if let Deed::Shoot(person) = self.deed { Some(person) } else { None }
    }

    pub fn describe(self, floor: &Floor) -> String {
        match self.deed {
            Deed::Go(room) => format!("go {}", floor.rooms[usize::from(room)].letter),
            Deed::Watch(room) => format!("watch {}", floor.rooms[usize::from(room)].letter),
            Deed::Shoot(_) => "shoot".into(),
            Deed::Reload => "reload".into(),
            Deed::Search => "search".into(),
        }
    }
}

impl State {
    /// Gives a soldier's task one tick, and its ending if that is the last.
    pub fn work(&mut self, rules: &Rules, who: usize) -> Option<Ending> {
        let (floor, soldier) = (&rules.floor, &mut self.soldiers[who]);
        let (task, room) = (soldier.task.as_mut()?, soldier.walker.room);
        task.ticks = task.ticks.saturating_sub(1);
        let ending = |is_done| Some(if is_done { Ending::Done(None) } else { Ending::Failed });
        match task.deed {
            _ if task.ticks > 0 => None,
            Deed::Go(goal) if goal == room => soldier.walker.settle(floor).then_some(Ending::Done(None)),
            Deed::Go(goal) => {
                soldier.watched = None;
                if soldier.walker.pass(floor, floor.door_towards(room, goal, self.jammed)?) {
                    soldier.visits[usize::from(soldier.walker.room)] = (self.tick / super::TICKS_A_SECOND) as i64;
                }
                None
            }
            Deed::Watch(goal) => {
                let door = floor.door_towards(room, goal, self.jammed).filter(|_| goal != room);
                soldier.watched = door.and_then(|door| floor.doors[usize::from(door)].beyond(room));
                ending(true)
            }
            Deed::Shoot(target) => {
                let target = self.people.get_mut(target).filter(|it| it.health > 0 && it.walker.room == room);
                let Some(target) = target.filter(|_| soldier.ammo > 0) else { return ending(false) };
                soldier.ammo -= 1;
                target.health -= i64::from(self.random.unit() < HIT_CHANCE);
                let is_down = target.health == 0;
                self.make_noise(rules, room);
                Some(Ending::Done(Some(Value::Flag(is_down))))
            }
            Deed::Reload => {
                soldier.ammo = FULL_GUN;
                ending(true)
            }
            Deed::Search => {
                let is_clear = !self.people.iter().any(|it| it.is_threat() && it.walker.room == room);
                soldier.searched |= u32::from(is_clear) << room;
                ending(is_clear)
            }
        }
    }
}
