//! Where someone is, and how they pass from room to room.

use super::floor::Floor;
use serde::{Deserialize, Serialize};

/// Cells in a tick.
const STRIDE: f32 = 0.4;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Walker {
    pub room: u8,
    pub at: [f32; 2],
    /// The way that they last walked, at any length.
    pub heading: [f32; 2],
    /// Where in any room they like to stand: from its centre, as a share of its size.
    spot: [f32; 2],
}

impl Walker {
    pub fn new(floor: &Floor, room: u8, spot: [f32; 2]) -> Walker {
        let mut walker = Walker { room, spot, at: [0.0; 2], heading: [-spot[0], 0.0] };
        walker.at = walker.own_place(floor);
        walker
    }

    fn own_place(&self, floor: &Floor) -> [f32; 2] {
        let room = &floor.rooms[usize::from(self.room)];
        [0, 1].map(|axis| room.centre()[axis] + self.spot[axis] * room.size()[axis])
    }

    /// Takes a stride, and gives whether that reaches `goal`.
    fn approach(&mut self, goal: [f32; 2]) -> bool {
        let way = [goal[0] - self.at[0], goal[1] - self.at[1]];
        let length = (way[0] * way[0] + way[1] * way[1]).sqrt();
        if length > 0.0 {
            self.heading = way;
        }
        self.at = if length <= STRIDE { goal } else { [0, 1].map(|axis| self.at[axis] + way[axis] * STRIDE / length) };
        length <= STRIDE
    }

    /// Takes a stride towards a door of their room, and gives whether they are through it.
    pub fn pass(&mut self, floor: &Floor, door: u8) -> bool {
        let door = &floor.doors[usize::from(door)];
        let is_through = self.approach(door.centre);
        self.room = door.beyond(self.room).filter(|_| is_through).unwrap_or(self.room);
        is_through
    }

    /// Takes a stride towards their place in the room, and gives whether they are there.
    pub fn settle(&mut self, floor: &Floor) -> bool {
        self.approach(self.own_place(floor))
    }
}
