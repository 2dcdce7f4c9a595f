//! The arena from above, with the opening at the top, and under it what the eyes last saw.

use crate::arena::{Arena, Block, SPHERE_RADIUS};
use crate::eye::{PATCHES, View};
use crate::simulation::Simulation;
use crate::vehicle::{LENGTH, WIDTH};
use mindwright_core::{Label, Scene, Shape, Sprite};
use rapier3d::math::Vector;
use std::collections::VecDeque;

/// How many metres of the vehicle's path are shown.
pub const TRAIL: usize = 120;

const MARGIN: f32 = 1.0;
const FIRST_PATCH: u32 = 30;
const FIRST_TARGET: u32 = 100;
const FIRST_OF_TRAIL: u32 = 1000;

pub fn on_scene(arena: &Arena, point: Vector) -> [f32; 2] {
    [point.x + MARGIN, arena.size[1] + MARGIN - point.y]
}

/// The brightest colours in each retinal patch, from the left eye's outermost to the right eye's.
pub type Glimpse = [u32; 2 * PATCHES];

pub fn glimpse([left, right]: &[View; 2]) -> Glimpse {
    std::array::from_fn(|index| {
        let patch = if index < PATCHES { left.patches[PATCHES - 1 - index] } else { right.patches[index - PATCHES] };
        // The root makes the ambient light visible on a screen.
        patch.max.to_array().iter().fold(0, |colour, light| colour << 8 | (light.sqrt() * 255.0) as u32)
    })
}

pub fn draw(arena: &Arena, simulation: &Simulation, trail: &VecDeque<(u32, [f32; 2])>, glimpse: &Glimpse) -> Scene {
    let disc = |id: u32, centre: Vector, width: f32, colour: u32| {
        // To the centimetre, so that a thing at rest is not drawn again.
        let [x, y] = on_scene(arena, centre).map(|along| (along * 100.0).round() / 100.0);
        Sprite { id, shape: Shape::Ellipse, x, y, width, height: width, colour, ..Sprite::default() }
    };
    let slab = |id: u32, block: &Block, colour: u32| {
        let size = block.high - block.low;
        Sprite { shape: Shape::Rectangle, height: size.y, fixed: true, ..disc(id, block.centre(), size.x, colour) }
    };
    let mut sprites = vec![slab(0, &arena.floor, 0x18223c)];
    sprites.extend(arena.walls.iter().zip(1..).map(|(wall, id)| slab(id, wall, 0x868e96)));
    sprites.push(slab(10, &arena.opening, 0x7a1f1f));
    sprites.push(Sprite { fixed: true, ..disc(11, arena.lamp, 2.0 * SPHERE_RADIUS, 0xff5d5d) });
    let dot = |&(metre, [x, y]): &(u32, [f32; 2])| disc(FIRST_OF_TRAIL + metre, Vector::new(x, y, 0.0), 0.2, 0xd05ce3);
    sprites.extend(trail.iter().map(dot));
    let pose = simulation.pose();
    let ahead = pose.transform_point(Vector::X) - pose.translation;
    let angle = libm::atan2f(-ahead.y, ahead.x).to_degrees().round();
    let body = Sprite { angle, agent: Some(0), ..disc(20, pose.translation, LENGTH, 0xffd43b) };
    sprites.extend([
        Sprite { shape: Shape::Rectangle, height: WIDTH, ..body },
        Sprite { id: 21, shape: Shape::Triangle, width: 0.6 * LENGTH, height: 0.6 * WIDTH, colour: 0x5c4400, ..body },
        Sprite { agent: Some(0), ..disc(22, pose.transform_point(simulation.vehicle.tip()), 0.25, 0xffffff) },
    ]);
    let target = |(index, centre)| disc(FIRST_TARGET + index as u32, centre, 2.0 * SPHERE_RADIUS, 0x4dabff);
    sprites.extend(simulation.targets().map(target));
    let [width, height] = arena.size.map(|side| side + 2.0 * MARGIN);
    let side = width / 20.0;
    sprites.extend(glimpse.iter().enumerate().map(|(index, &colour)| {
        let x = side * (5.25 + index as f32 + if index < PATCHES { 0.0 } else { 0.5 });
        let (id, y) = (FIRST_PATCH + index as u32, height + side / 2.0);
        Sprite { id, shape: Shape::Rectangle, x, y, width: 0.9 * side, height: side, colour, ..Sprite::default() }
    }));
    let label = |text: String, x: f32, y: f32| Label {
        text,
        x: x * side,
        y: height + y * side,
        size: 0.75 * side,
        colour: 0xadb5bd,
    };
    let delivered = format!("{} delivered", simulation.delivered);
    let labels =
        vec![label("left eye".into(), 2.8, 0.5), label("right eye".into(), 17.4, 0.5), label(delivered, 10.0, 1.8)];
    Scene { width, height: height + 2.6 * side, background: 0x0b0e14, sprites, labels }
}
