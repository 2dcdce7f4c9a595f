//! What a game in Rust draws for a playtest's report and for the studio.

use super::json::Json;
use crate::id::Key;
use crate::{Id, Ledger};
use serde_json::json;

/// A shape or a label in a game's picture, in the units of the backdrop, with `y` running down.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    id: Option<u64>,
    centre: [f64; 2],
    size: [f64; 2],
    colour: [u8; 3],
    form: Form,
    angle: Option<f64>,
    agent: Option<Key>,
}

#[derive(Clone, Debug, PartialEq)]
enum Form {
    /// By its name in the protocol.
    Figure(&'static str),
    Label(String),
}

impl Shape {
    fn new(form: Form, centre: [f64; 2], size: [f64; 2], colour: [u8; 3]) -> Shape {
        Shape { id: None, centre, size, colour, form, angle: None, agent: None }
    }

    /// `colour` is red, green and blue.
    pub fn rectangle(centre: [f64; 2], size: [f64; 2], colour: [u8; 3]) -> Shape {
        Shape::new(Form::Figure("rectangle"), centre, size, colour)
    }

    pub fn ellipse(centre: [f64; 2], size: [f64; 2], colour: [u8; 3]) -> Shape {
        Shape::new(Form::Figure("ellipse"), centre, size, colour)
    }

    /// It points to the right until it is given an angle.
    pub fn triangle(centre: [f64; 2], size: [f64; 2], colour: [u8; 3]) -> Shape {
        Shape::new(Form::Figure("triangle"), centre, size, colour)
    }

    /// One line of text over the shapes, in letters of this height. It takes no id, angle or agent.
    pub fn label(text: impl Into<String>, centre: [f64; 2], height: f64, colour: [u8; 3]) -> Shape {
        Shape::new(Form::Label(text.into()), centre, [height; 2], colour)
    }

    /// Tells a sprite from the others from one frame to the next.
    pub fn with_id(self, id: u64) -> Shape {
        Shape { id: Some(id), ..self }
    }

    /// Turns it clockwise about its centre.
    pub fn with_angle(self, degrees: f64) -> Shape {
        Shape { angle: Some(degrees), ..self }
    }

    /// Says which agent it shows, so that a click on it in the studio picks that agent.
    pub fn with_agent<'a>(self, agent: impl Into<Id<'a>>) -> Shape {
        Shape { agent: Some(Key::new(agent.into())), ..self }
    }
}

/// The figures and the labels, as the protocol has them. An agent's name at the other end is its number here.
pub(super) fn write(shapes: impl Iterator<Item = Shape>, ledger: &Ledger) -> [Vec<Json>; 2] {
    let [mut figures, mut labels] = [Vec::new(), Vec::new()];
    for Shape { id, centre: [x, y], size: [width, height], colour, form, angle, agent } in shapes {
        let colour = hex(colour);
        match form {
            Form::Label(text) => labels.push(json!({ "text": text, "x": x, "y": y, "size": height, "colour": colour })),
            Form::Figure(shape) => {
                let mut figure = json!({ "id": id, "x": x, "y": y, "width": width, "height": height, "colour": colour, "shape": shape });
                if let Some(angle) = angle {
                    figure["angle"] = angle.into();
                }
                if let Some(agent) = agent.and_then(|agent| ledger.agent(agent.id()).ok()) {
                    figure["agent"] = agent.0.to_string().into();
                }
                figures.push(figure);
            }
        }
    }
    [figures, labels]
}

pub(super) fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
