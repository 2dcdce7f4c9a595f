//! The picture of itself that a game sends for reports and the studio.

use super::json::{self, Json, expected, optional, record, required, several};
use crate::id::Numbering;
use crate::{Id, Ledger};
use mindwright_core::{Diagnostic, Label, Scene, Shape, Sprite};

/// Shapes with no id are numbered from here: those that move by their place in the list, and the backdrop's backwards.
const FIRST_NAMELESS: u32 = 0xf000_0000;

const SHAPES: [(&str, Shape); 6] = [
    ("rectangle", Shape::Rectangle),
    ("ellipse", Shape::Ellipse),
    ("dome", Shape::Dome),
    ("diamond", Shape::Diamond),
    ("triangle", Shape::Triangle),
    ("mouth", Shape::Mouth),
];

/// A shape, and the name of the agent that it may show.
type Figure = (Sprite, Option<String>);

#[derive(Clone, Default)]
pub(super) struct Picture {
    /// Its shapes are in `fixed`.
    backdrop: Option<Scene>,
    fixed: Vec<Figure>,
    sprites: Vec<Figure>,
    labels: Vec<Label>,
    numbering: Numbering,
}

impl Picture {
    pub fn take_backdrop(&mut self, json: &Json) -> Result<(), Diagnostic> {
        let backdrop = record(json, "a backdrop", &["width", "height", "colour", "color", "shapes", "labels"])?;
        let side = |json| json::length(json).ok().filter(|it| *it > 0.0).ok_or_else(|| expected("a length", json));
        let (width, height) = (required(backdrop, "width", side)?, required(backdrop, "height", side)?);
        let shapes = optional(backdrop, "shapes", |shapes| {
            several(shapes).iter().zip(0..).map(|(json, at)| figure(json, u32::MAX - at, true)).collect()
        })?;
        let (background, labels) = (colour(backdrop)?.unwrap_or(0x10141c), optional(backdrop, "labels", labels)?);
        self.backdrop =
            Some(Scene { width, height, background, sprites: Vec::new(), labels: labels.unwrap_or_default() });
        self.fixed = shapes.unwrap_or_default();
        Ok(())
    }

    pub fn take_sprites(&mut self, json: &Json) -> Result<(), Diagnostic> {
        self.sprites.clear();
        for (json, at) in several(json).iter().zip(0..) {
            let id = optional(json, "id", |id| self.numbering.number(json::id(id)?))?;
            self.sprites.push(figure(json, id.map_or(FIRST_NAMELESS + at, |id| id.0), false)?);
        }
        Ok(())
    }

    pub fn take_labels(&mut self, json: &Json) -> Result<(), Diagnostic> {
        labels(json).map(|labels| self.labels = labels)
    }

    /// A shape may outlast its agent, or come before it. It then shows none.
    pub fn scene(&self, ledger: &Ledger) -> Option<Scene> {
        let mut scene = self.backdrop.clone()?;
        let agent = |name: &String| ledger.agent(Id::Text(name)).ok();
        let sprite =
            |(sprite, name): &Figure| Sprite { agent: name.as_ref().and_then(agent).map(|it| it.0), ..*sprite };
        scene.sprites.extend(self.fixed.iter().chain(&self.sprites).map(sprite));
        scene.labels.extend_from_slice(&self.labels);
        Some(scene)
    }
}

fn figure(json: &Json, id: u32, fixed: bool) -> Result<Figure, Diagnostic> {
    record(json, "a shape", &["id", "shape", "x", "y", "width", "height", "angle", "colour", "color", "agent"])?;
    let length = |key| required(json, key, json::length);
    let shape = optional(json, "shape", |shape| {
        let (name, names) = (json::text(shape)?, SHAPES.map(|(name, _)| name));
        let unknown = || Diagnostic::error(format!("there is no shape `{}`", json::excerpt(name))).suggest(name, names);
        SHAPES.iter().find(|(known, _)| *known == name).map(|(_, shape)| *shape).ok_or_else(unknown)
    })?;
    let agent = optional(json, "agent", |agent| match json::id(agent)? {
        Id::Text(name) => Ok(name.to_owned()),
        Id::Number(number) => Ok(number.to_string()),
    })?;
    let sprite = Sprite {
        id,
        shape: shape.unwrap_or(Shape::Rectangle),
        x: length("x")?,
        y: length("y")?,
        width: length("width")?.abs(),
        height: length("height")?.abs(),
        angle: optional(json, "angle", json::length)?.unwrap_or(0.0) % 360.0,
        colour: colour(json)?.unwrap_or(0xadb5bd),
        fixed,
        agent: None,
    };
    Ok((sprite, agent.or_else(|| json["id"].as_str().map(str::to_owned))))
}

fn labels(all: &Json) -> Result<Vec<Label>, Diagnostic> {
    let label = |json| {
        record(json, "a label", &["text", "x", "y", "size", "colour", "color"])?;
        let length = |key| required(json, key, json::length);
        let text =
            |text: &Json| if text.is_number() { Ok(text.to_string()) } else { json::text(text).map(str::to_owned) };
        let (text, colour) = (required(json, "text", text)?, colour(json)?.unwrap_or(0xdee2e6));
        Ok(Label { text, x: length("x")?, y: length("y")?, size: length("size")?.abs(), colour })
    };
    several(all).iter().map(label).collect()
}

/// In either spelling.
fn colour(record: &Json) -> Result<Option<u32>, Diagnostic> {
    optional(record, if record.get("color").is_some() { "color" } else { "colour" }, |json| {
        let digits = json.as_str().and_then(|text| text.strip_prefix('#'));
        let digits = digits.filter(|digits| digits.len() == 6 && digits.bytes().all(|it| it.is_ascii_hexdigit()));
        digits.and_then(|it| u32::from_str_radix(it, 16).ok()).ok_or_else(|| expected("\"#rrggbb\"", json))
    })
}
