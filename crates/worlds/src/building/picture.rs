//! The scene: the whole building from above, with each room's name and what each soldier is doing.

use super::walking::Walker;
use super::{Rules, State};
use crate::lettering::{FAINT, INK, caption, label};
use mindwright_core::{Scene, Shape, Sprite};

const FLOOR: u32 = 0x2b303b;
const LEADER: u32 = 0xffd43b;
const SOLDIER: u32 = 0x4d8dff;
const INTRUDER: u32 = 0xff5d5d;

/// A body, and a point that shows which way it faces. One who has fallen is a cross.
fn figure(walker: &Walker, facing: [f32; 2], health: i64, colour: u32, agent: Option<u32>) -> [Sprite; 2] {
    let ([x, y], radians) = (walker.at, libm::atan2f(facing[1], facing[0]));
    let body = Sprite { shape: Shape::Ellipse, x, y, width: 0.7, height: 0.7, colour, agent, ..Sprite::default() };
    if health <= 0 {
        return [45.0, -45.0].map(|angle| Sprite { shape: Shape::Rectangle, height: 0.14, angle, ..body });
    }
    let (x, y, angle) = (x + 0.42 * libm::cosf(radians), y + 0.42 * libm::sinf(radians), radians.to_degrees().round());
    [body, Sprite { shape: Shape::Triangle, x, y, width: 0.36, height: 0.46, angle, ..body }]
}

impl State {
    pub fn draw(&self, Rules { floor, .. }: &Rules) -> Scene {
        let slab = |[x, y]: [f32; 2], [width, height]: [f32; 2], colour, fixed| Sprite {
            x,
            y,
            width,
            height,
            colour,
            fixed,
            ..Sprite::default()
        };
        let mut sprites = Vec::from_iter(floor.rooms.iter().map(|room| slab(room.centre(), room.size(), FLOOR, true)));
        sprites.extend(floor.doors.iter().map(|door| slab(door.centre, [1.0; 2], FLOOR, true)));
        let mut labels = Vec::new();
        for (room, number) in floor.rooms.iter().zip(0..) {
            let colour = if self.searched() >> number & 1 == 1 { 0x25483a } else { FLOOR };
            sprites.push(slab(room.centre(), room.size(), colour, false));
            let corner = [0, 1].map(|axis| room.centre()[axis] - room.size()[axis] / 2.0 + 0.5);
            labels.push(label(room.letter, corner, 0.85, FAINT));
        }
        for (door, number) in floor.doors.iter().zip(0..) {
            sprites.push(slab(
                door.centre,
                [0.8; 2],
                if self.jammed >> number & 1 == 1 { 0xffa94d } else { FLOOR },
                false,
            ));
        }
        let towards = |from: &Walker, to: &Walker| [0, 1].map(|axis| to.at[axis] - from.at[axis]);
        for person in &self.people {
            let foe = self
                .soldiers
                .iter()
                .find(|it| person.is_armed() && it.health > 0 && it.walker.room == person.walker.room);
            let facing = foe.map_or(person.walker.heading, |foe| towards(&person.walker, &foe.walker));
            sprites.extend(figure(
                &person.walker,
                facing,
                person.health,
                if person.is_intruder() { INTRUDER } else { INK },
                None,
            ));
        }
        for (soldier, agent) in self.soldiers.iter().zip(0..) {
            let (walker, colour) = (&soldier.walker, if agent == 0 { LEADER } else { SOLDIER });
            // Neighbours' words go on opposite sides, so as not to overlap.
            let rise = if agent % 2 == 0 { -0.85 } else { 0.9 };
            let task = soldier.task.filter(|_| soldier.health > 0);
            let target = task.and_then(|task| self.people.get(task.target()?));
            let facing = target.map_or(walker.heading, |target| towards(walker, &target.walker));
            sprites.extend(figure(walker, facing, soldier.health, colour, Some(agent)));
            labels
                .extend(task.map(|task| label(task.describe(floor), [walker.at[0], walker.at[1] + rise], 0.6, colour)));
        }
        sprites.iter_mut().zip(0..).for_each(|(sprite, id)| sprite.id = id);
        let (leader, threats) = (&self.soldiers[0], self.people.iter().filter(|it| it.is_threat()).count());
        let words = [
            (format!("health {}", leader.health.max(0)), LEADER, None),
            (format!("ammo {}", leader.ammo), LEADER, None),
            (format!("intruders {threats}"), INTRUDER, None),
        ];
        caption(Scene { width: floor.size[0], height: floor.size[1], background: 0x0d0f14, sprites, labels }, words)
    }
}
