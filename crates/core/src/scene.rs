//! A picture of a world, as data that any front end can draw.

use serde::Serialize;

/// The origin is the top left corner.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Scene {
    pub width: f32,
    pub height: f32,
    /// As 0xRRGGBB.
    pub background: u32,
    /// Drawn in order.
    pub sprites: Vec<Sprite>,
    /// Drawn over the sprites.
    pub labels: Vec<Label>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Sprite {
    /// The same thing keeps the same id from one picture to the next.
    pub id: u32,
    pub shape: Shape,
    /// The centre.
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
    /// Degrees clockwise about the centre. A shape with a front faces right at zero.
    pub angle: f32,
    /// As 0xRRGGBB.
    pub colour: u32,
    /// Whether it belongs to the backdrop, which heat maps are drawn on.
    pub fixed: bool,
    /// The [`AgentId`](crate::AgentId) of the agent that it shows.
    pub agent: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    #[default]
    Rectangle,
    Ellipse,
    /// A rectangle with a round top.
    Dome,
    Diamond,
    /// Its point is its front.
    Triangle,
    /// An ellipse with a wedge cut from its front.
    Mouth,
}

/// One line of text.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Label {
    pub text: String,
    /// The centre.
    pub x: f32,
    pub y: f32,
    /// The height of its letters.
    pub size: f32,
    /// As 0xRRGGBB.
    pub colour: u32,
}
