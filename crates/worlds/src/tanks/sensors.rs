//! What a tank's sensors pick up: radar, missiles on their way, sound and smell. Ways here are those of the map.

use super::{Cell, State, Tank};
use crate::grid::{Point, Way};
use mindwright_core::Random;

/// A cell that a radar sees.
#[derive(Clone, Copy)]
pub struct Spot {
    pub at: Point,
    pub distance: i32,
    /// -1 for the left lane, 0 for the middle one, 1 for the right.
    pub lane: i32,
}

impl State {
    pub fn is_blocked(&self, at: Point) -> bool {
        self.grid.get(at) == Cell::Wall || self.tank_at(at).is_some()
    }

    /// How far a tank's radar sees: to its setting, or to the first thing in its way.
    pub fn radar_distance(&self, tank: &Tank) -> i32 {
        let reach = if tank.has_radar { tank.radar_setting as i32 } else { 0 };
        (1..reach).find(|distance| self.is_blocked(tank.at.towards(tank.facing, *distance))).unwrap_or(reach)
    }

    /// The side lanes start beside the tank, and so end one cell before the middle one.
    pub fn radar(&self, tank: &Tank) -> impl Iterator<Item = Spot> + use<> {
        let Tank { at, facing, .. } = *tank;
        let spot = move |(distance, lane)| Spot {
            at: at.towards(facing, distance).towards(facing.turned(Way::RIGHT), lane),
            distance,
            lane,
        };
        (0..self.radar_distance(tank)).flat_map(move |row| [(row, -1), (row, 1), (row + 1, 0)].map(spot))
    }

    /// Whether another tank's radar falls on `at` from this way.
    pub fn is_scanned(&self, at: Point, from: Way) -> bool {
        self.tanks.iter().any(|other| {
            self.radar(other).filter(|spot| spot.at == at).any(|spot| match spot.distance {
                0 => at.towards(from, 1) == other.at,
                _ => from == other.facing.turned(Way::BACK),
            })
        })
    }

    /// Whether a missile comes at `at` from this way, with nothing between.
    pub fn is_threatened(&self, at: Point, from: Way) -> bool {
        self.missiles.iter().filter(|missile| missile.way == from.turned(Way::BACK)).any(|missile| {
            (1..).map(|cells| missile.at.towards(missile.way, cells)).find(|cell| self.is_blocked(*cell)) == Some(at)
        })
    }

    /// The first step on the shortest way to a tank that is heard, if that takes at most `reach` steps.
    pub fn sound(&self, at: Point, reach: i64) -> Option<Way> {
        let is_source = |tank: &Tank| tank.is_heard && tank.at != at && i64::from(blocks_between(tank.at, at)) <= reach;
        if !self.tanks.iter().any(is_source) {
            return None;
        }
        let mut reached = mindwright_core::Map::default();
        reached.insert(at, (None, 0));
        let mut done = 0;
        while let Some((&from, &(first, steps))) = reached.get_index(done).filter(|(_, (_, steps))| *steps < reach) {
            done += 1;
            for (to, first) in Way::ALL.map(|way| (from.towards(way, 1), first.or(Some(way)))) {
                if self.tanks.iter().any(|tank| tank.at == to && is_source(tank)) {
                    return first;
                }
                if !self.grid.is_wall(to) {
                    reached.entry(to).or_insert((first, steps + 1));
                }
            }
        }
        None
    }

    /// The nearest other tank and its distance. The tank's own random number settles a tie.
    pub fn smell(&self, agent: usize) -> Option<(usize, u32)> {
        let Tank { at, random, .. } = self.tanks[agent];
        let others = self.tanks.iter().enumerate().filter(|(other, _)| *other != agent);
        let distances = others.map(|(other, tank)| (other, blocks_between(tank.at, at)));
        distances.min_by_key(|(other, distance)| (*distance, Random::derive(random.to_bits(), *other as u64)))
    }
}

fn blocks_between(one: Point, other: Point) -> u32 {
    one.x.abs_diff(other.x) + one.y.abs_diff(other.y)
}
