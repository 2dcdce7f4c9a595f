//! The floor plan: rectangular rooms, and the doors between them.

use crate::drawing::Drawing;
use mindwright_core::{Diagnostic, Setting};
use std::collections::VecDeque;

const LEGEND: &str =
    "a room is a rectangle of one letter from a to z, `#` is a wall, and `+` is a door between two rooms";
const MOST_DOORS: usize = 64;

/// The distance to a room that cannot be reached.
pub const FAR: u8 = u8::MAX;

/// A bit for each door.
pub type Doors = u64;

pub struct Room {
    pub letter: char,
    /// Its top left and bottom right cells.
    corners: [[u32; 2]; 2],
}

pub struct Door {
    pub rooms: [u8; 2],
    pub centre: [f32; 2],
}

pub struct Floor {
    /// In the order of their letters.
    pub rooms: Vec<Room>,
    pub doors: Vec<Door>,
    pub size: [f32; 2],
}

impl Room {
    pub fn size(&self) -> [f32; 2] {
        [0, 1].map(|axis| (self.corners[1][axis] - self.corners[0][axis] + 1) as f32)
    }

    pub fn centre(&self) -> [f32; 2] {
        [0, 1].map(|axis| self.corners[0][axis] as f32 + self.size()[axis] / 2.0)
    }

    fn holds(&self, cell: [u32; 2]) -> bool {
        (0..2).all(|axis| (self.corners[0][axis]..=self.corners[1][axis]).contains(&cell[axis]))
    }
}

impl Door {
    /// The room on its other side, if it is one of `room`'s.
    pub fn beyond(&self, room: u8) -> Option<u8> {
        self.rooms.iter().position(|side| *side == room).map(|side| self.rooms[1 - side])
    }
}

impl Floor {
    pub fn read(map: &Setting) -> Result<Floor, Diagnostic> {
        let drawing = Drawing::read(map)?;
        let error = |message: String, cell| drawing.error(message, cell).help(LEGEND);
        let mut rooms: Vec<Room> = Vec::new();
        for (mark, cell) in drawing.marks().filter(|(mark, _)| !matches!(mark, '#' | '+' | ' ')) {
            match rooms.iter_mut().find(|room| room.letter == mark) {
                Some(Room { corners: [first, last], .. }) => {
                    (first[0], *last) = (first[0].min(cell[0]), [last[0].max(cell[0]), cell[1]]);
                }
                None if mark.is_ascii_lowercase() => rooms.push(Room { letter: mark, corners: [cell; 2] }),
                None => return Err(error(format!("{mark:?} means nothing on this map"), cell)),
            }
        }
        rooms.sort_by_key(|room| room.letter);
        let (room_at, mut doors) = (|cell| rooms.iter().position(|room| room.holds(cell)), Vec::new());
        for (mark, cell @ [x, y]) in drawing.marks() {
            if let Some(room) = rooms.iter().find(|room| room.holds(cell) && room.letter != mark) {
                return Err(error(format!("the room `{}` is not a rectangle", room.letter), cell));
            } else if mark == '+' {
                let sides = [[[x.wrapping_sub(1), y], [x + 1, y]], [[x, y.wrapping_sub(1)], [x, y + 1]]];
                let joined = sides.into_iter().find_map(|[one, other]| Some([room_at(one)?, room_at(other)?]));
                let joined = joined.ok_or_else(|| error("this door is not between two rooms".into(), cell))?;
                doors.push(Door { rooms: joined.map(|room| room as u8), centre: cell.map(|at| at as f32 + 0.5) });
            }
        }
        if rooms.len() < 2 || doors.len() > MOST_DOORS {
            let message = format!("a map has at least two rooms, and at most {MOST_DOORS} doors");
            return Err(map.error(message).help(LEGEND));
        }
        let floor = Floor { rooms, doors, size: [drawing.width as f32, drawing.height() as f32] };
        match floor.distances(0, 0).iter().position(|distance| *distance == FAR).map(|room| &floor.rooms[room]) {
            Some(room) => Err(error(format!("no doors lead to the room `{}`", room.letter), room.corners[0])),
            None => Ok(floor),
        }
    }

    /// The doors of `room` that are not `jammed`, each with the room beyond it.
    pub fn exits(&self, room: u8, jammed: Doors) -> impl Iterator<Item = (u8, u8)> {
        let open = self.doors.iter().zip(0..).filter(move |(_, number)| jammed >> number & 1 == 0);
        open.filter_map(move |(door, number)| Some((number, door.beyond(room)?)))
    }

    /// How many doors lie between `start` and each room.
    pub fn distances(&self, start: u8, jammed: Doors) -> Vec<u8> {
        let (mut distances, mut frontier) = (vec![FAR; self.rooms.len()], VecDeque::from([start]));
        distances[usize::from(start)] = 0;
        while let Some(room) = frontier.pop_front() {
            for (_, next) in self.exits(room, jammed) {
                if distances[usize::from(next)] == FAR {
                    distances[usize::from(next)] = distances[usize::from(room)] + 1;
                    frontier.push_back(next);
                }
            }
        }
        distances
    }

    /// The first door on a shortest way from `room` to another.
    pub fn door_towards(&self, room: u8, goal: u8, jammed: Doors) -> Option<u8> {
        let distances = self.distances(goal, jammed);
        self.exits(room, jammed).min_by_key(|(_, next)| distances[usize::from(*next)]).map(|(door, _)| door)
    }
}
