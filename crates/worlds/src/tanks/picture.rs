//! The scene: the field from above, over each tank's score and health.

use super::{Cell, State};
use crate::declaring::COLOURS;
use crate::grid::Point;
use crate::lettering::{INK, caption, label};
use mindwright_core::{Scene, Shape, Sprite};

/// Ids that are kept for each tank.
const TANK_IDS: usize = 5;

pub(super) fn draw(State { grid, tanks, missiles, .. }: &State) -> Scene {
    let hulls = tanks.iter().enumerate().flat_map(|(agent, tank)| {
        let (id, step) = (grid.spare_id() + TANK_IDS * agent, Point::default().towards(tank.facing, 1));
        let piece = |part: usize, shape, ahead: f32, [width, height]: [f32; 2], colour| {
            let sprite = tank.at.sprite(id + part, shape, 0.0, colour);
            let (x, y) = (sprite.x + ahead * step.x as f32, sprite.y + ahead * step.y as f32);
            Sprite { x, y, width, height, angle: tank.facing.angle(), agent: Some(agent as u32), ..sprite }
        };
        let shields = tank.has_shields.then(|| piece(0, Shape::Ellipse, 0.0, [1.2; 2], 0xa5d8ff));
        shields.into_iter().chain([
            piece(1, Shape::Rectangle, 0.0, [0.82, 0.76], 0x5c636a),
            piece(2, Shape::Rectangle, 0.0, [0.72, 0.52], COLOURS[agent].1),
            piece(3, Shape::Rectangle, 0.28, [0.56, 0.13], 0xf8f9fa),
            piece(4, Shape::Ellipse, -0.04, [0.32; 2], 0xf8f9fa),
        ])
    });
    let missiles = missiles.iter().map(|missile| {
        let id = grid.spare_id() + TANK_IDS * COLOURS.len() + usize::from(missile.number);
        let sprite = missile.at.sprite(id, Shape::Triangle, 0.5, COLOURS[usize::from(missile.owner)].1);
        Sprite { height: 0.24, angle: missile.way.angle(), ..sprite }
    });
    let mut scene = grid.scene([0x171a12, 0x4b5d3a], hulls.chain(missiles));
    for (at, cell) in grid.iter().filter(|(at, _)| tanks.iter().all(|tank| tank.at != *at)) {
        let letter = [(Cell::Energy, "E"), (Cell::Health, "H"), (Cell::Pack, "M")].into_iter().find(|it| it.0 == cell);
        scene.labels.extend(letter.map(|(_, letter)| label(letter, at.centre(), 0.6, INK)));
    }
    let standings = tanks.iter().zip(COLOURS);
    caption(
        scene,
        standings.map(|(tank, (_, colour))| (format!("score {}, health {}", tank.score, tank.health), colour, None)),
    )
}
