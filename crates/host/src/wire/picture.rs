//! The picture of itself that a game sends for reports.

use super::json::{self, Json, expected, optional, record, required, several};
use crate::id::Numbering;
use mindwright_core::{Diagnostic, Scene, Shape, Sprite};

/// Shapes with no id are numbered from here: those that move by their place in the list, and the backdrop's backwards.
const FIRST_NAMELESS: u32 = 0xf000_0000;

#[derive(Clone, Default)]
pub(super) struct Picture {
    backdrop: Option<Scene>,
    sprites: Vec<Sprite>,
    numbering: Numbering,
}

impl Picture {
    pub fn take_backdrop(&mut self, json: &Json) -> Result<(), Diagnostic> {
        let backdrop = record(json, "a backdrop", &["width", "height", "colour", "color", "shapes"])?;
        let side = |json| json::length(json).ok().filter(|it| *it > 0.0).ok_or_else(|| expected("a length", json));
        let (width, height) = (required(backdrop, "width", side)?, required(backdrop, "height", side)?);
        let shapes = optional(backdrop, "shapes", |shapes| {
            let fixed = |(json, at)| Ok(Sprite { id: u32::MAX - at, fixed: true, ..shape(json)? });
            several(shapes).iter().zip(0..).map(fixed).collect()
        })?;
        let background = colour(backdrop)?.unwrap_or(0x10141c);
        self.backdrop =
            Some(Scene { width, height, background, sprites: shapes.unwrap_or_default(), ..Scene::default() });
        Ok(())
    }

    pub fn take_sprites(&mut self, json: &Json) -> Result<(), Diagnostic> {
        self.sprites.clear();
        for (json, at) in several(json).iter().zip(0..) {
            let id = optional(json, "id", |id| self.numbering.number(json::id(id)?))?;
            self.sprites.push(Sprite { id: id.map_or(FIRST_NAMELESS + at, |id| id.0), ..shape(json)? });
        }
        Ok(())
    }

    pub fn scene(&self) -> Option<Scene> {
        let mut scene = self.backdrop.clone()?;
        scene.sprites.extend(&self.sprites);
        Some(scene)
    }
}

fn shape(json: &Json) -> Result<Sprite, Diagnostic> {
    record(json, "a shape", &["id", "shape", "x", "y", "width", "height", "colour", "color"])?;
    let length = |key| required(json, key, json::length);
    let shape = optional(json, "shape", |shape| match shape.as_str() {
        Some("rectangle") => Ok(Shape::Rectangle),
        Some("ellipse") => Ok(Shape::Ellipse),
        Some("dome") => Ok(Shape::Dome),
        _ => Err(expected("\"rectangle\", \"ellipse\" or \"dome\"", shape)),
    })?;
    Ok(Sprite {
        id: 0,
        shape: shape.unwrap_or(Shape::Rectangle),
        x: length("x")?,
        y: length("y")?,
        width: length("width")?.abs(),
        height: length("height")?.abs(),
        colour: colour(json)?.unwrap_or(0xadb5bd),
        ..Sprite::default()
    })
}

/// In either spelling.
fn colour(record: &Json) -> Result<Option<u32>, Diagnostic> {
    optional(record, if record.get("color").is_some() { "color" } else { "colour" }, |json| {
        let digits = json.as_str().and_then(|text| text.strip_prefix('#'));
        let digits = digits.filter(|digits| digits.len() == 6 && digits.bytes().all(|it| it.is_ascii_hexdigit()));
        digits.and_then(|it| u32::from_str_radix(it, 16).ok()).ok_or_else(|| expected("\"#rrggbb\"", json))
    })
}
