//! A picture of a world, as data that any front end can draw.

use serde::Serialize;

/// The origin is the top left corner.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Scene {
    pub width: f32,
    pub height: f32,
    /// As 0xRRGGBB.
    pub background: u32,
    /// Drawn in order.
    pub sprites: Vec<Sprite>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Sprite {
    /// The same thing keeps the same id from one picture to the next.
    pub id: u32,
    pub shape: Shape,
    /// The centre.
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
    /// As 0xRRGGBB.
    pub colour: u32,
    /// Whether it belongs to the backdrop, which heat maps are drawn on.
    pub fixed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    Rectangle,
    Ellipse,
    /// A rectangle with a round top.
    Dome,
}
