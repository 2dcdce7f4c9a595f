//! A task's screen. Each thing on it is both a percept and a sight, under one number.

use crate::lettering::{FAINT, INK, caption, label};
use crate::reporting::introduce;
use mindwright_core::{
    Change, Count, Cue, Field, ObjectId, PerceptKind, Role, Scene, Shape, Sight, Sprite, Stimulus, Symbol, Symbols,
    Type, Value,
};
use serde::{Deserialize, Serialize};

/// In pixels.
pub const SIZE: [i32; 2] = [800, 600];
pub const MIDDLE: [i32; 2] = [SIZE[0] / 2, SIZE[1] / 2];

pub const COLOURS: [(&str, u32); 9] = [
    ("red", 0xff5d5d),
    ("green", 0x51cf66),
    ("blue", 0x4d8dff),
    ("yellow", 0xffd43b),
    ("cyan", 0x4fe0e8),
    ("magenta", 0xff6be0),
    ("brown", 0xa9744f),
    ("gray", 0x868e96),
    ("white", 0xf1f3f5),
];
pub const WHITE: usize = 8;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Outline {
    Cross,
    Circle,
    Square,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Thing {
    pub object: ObjectId,
    pub kind: Symbol,
    /// `None` for what is only heard.
    pub look: Option<Look>,
    /// An attribute that only the percept has.
    pub fact: Option<(Symbol, Value)>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Look {
    pub centre: [i32; 2],
    pub width: u32,
    /// An index into [`COLOURS`].
    pub colour: u8,
    pub outline: Option<Outline>,
    pub text: Option<Value>,
}

impl Look {
    pub fn white(centre: [i32; 2], width: u32, outline: Outline) -> Look {
        Look { centre, width, colour: WHITE as u8, outline: Some(outline), text: None }
    }
}

/// What is there now, and what the participant was last told and shown.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Display {
    pub things: Vec<Thing>,
    told: Vec<Thing>,
    shown: Vec<Thing>,
}

impl Display {
    pub fn retell(&mut self) {
        self.told.clear();
        self.shown.clear();
    }
}

pub struct Screen {
    /// `x`, `y`, `width`, `colour`, `shape` and `text`.
    fields: [Field; 6],
    colours: [Symbol; COLOURS.len()],
    outlines: [Symbol; 3],
}

impl Screen {
    pub fn new(symbols: &mut Symbols, role: &mut Role) -> Screen {
        let colours = COLOURS.map(|(name, _)| symbols.intern(name));
        let outlines = ["cross", "circle", "square"].map(|name| symbols.intern(name));
        role.console.colours.extend(colours);
        let fields = [
            ("x", Type::Number, "its centre, in pixels from the left, from 0 to 800"),
            ("y", Type::Number, "its centre, in pixels from the top, from 0 to 600"),
            ("width", Type::Number, "its width and height, in pixels"),
            ("colour", Type::Word(colours.into()), "its colour"),
            ("shape", Type::Word(outlines.into()), "its outline, unless it is only text"),
            ("text", Type::Text, "what is written on it, if anything"),
        ];
        Screen { fields: fields.map(|(name, holds, about)| Field::new(symbols, name, holds, about)), colours, outlines }
    }

    /// Declares a kind of thing, as a percept and as a sight.
    pub fn declare(&self, role: &mut Role, name: Symbol, count: Count, about: &str, fact: Option<Field>) {
        let attributes = self.fields.iter().cloned().chain(fact).collect();
        role.percepts.push(PerceptKind { name, about: about.into(), count, attributes });
        let features = vec![self.fields[4].clone()];
        role.console.sights.push(Stimulus { name, about: about.into(), holds: Type::Text, features });
    }

    fn shape(&self, look: &Look) -> Option<Value> {
        look.outline.map(|outline| Value::Word(self.outlines[outline as usize]))
    }

    fn attributes(&self, thing: &Thing) -> impl Iterator<Item = (Symbol, Value)> {
        let values = thing.look.as_ref().map(|look| {
            let [x, y, width] = [look.centre[0].into(), look.centre[1].into(), look.width.into()].map(Value::Whole);
            let colour = Value::Word(self.colours[usize::from(look.colour)]);
            [Some(x), Some(y), Some(width), Some(colour), self.shape(look), look.text.clone()]
        });
        let named = self.fields.iter().zip(values.into_iter().flatten());
        named.filter_map(|(field, value)| Some((field.name, value?))).chain(thing.fact.clone())
    }

    /// A thing keeps the attributes that it came with, though their values may change.
    pub fn sense(&self, display: &mut Display, changes: &mut Vec<Change>) {
        let gone = display.told.iter().filter(|old| find(&display.things, old).is_none());
        changes.extend(gone.map(|old| Change::Vanish { object: old.object }));
        for thing in &display.things {
            let Some(old) = find(&display.told, thing) else {
                introduce(changes, thing.object, thing.kind, self.attributes(thing));
                continue;
            };
            let changed = self.attributes(thing).zip(self.attributes(old)).filter(|(new, old)| new != old);
            let object = thing.object;
            changes.extend(changed.map(|((attribute, value), _)| Change::Set { object, attribute, value }));
        }
        display.told.clone_from(&display.things);
    }

    pub fn present(&self, display: &mut Display, changes: &mut Vec<Change>) {
        let gone = display.shown.iter().filter(|old| old.look.is_some() && find(&display.things, old).is_none());
        changes.extend(gone.map(|old| Change::Cue(Box::new(Cue::Hide(old.object)))));
        for thing in &display.things {
            let is_news = find(&display.shown, thing).is_none_or(|old| old.look != thing.look);
            let Some(look) = thing.look.as_ref().filter(|_| is_news) else { continue };
            changes.push(Change::Cue(Box::new(Cue::Show(Sight {
                object: thing.object,
                kind: thing.kind,
                centre: look.centre,
                size: [look.width; 2],
                colour: self.colours[usize::from(look.colour)],
                value: look.text.clone(),
                features: self.shape(look).map(|shape| (self.fields[4].name, shape)).into_iter().collect(),
            }))));
        }
        display.shown.clone_from(&display.things);
    }
}

fn find<'a>(things: &'a [Thing], wanted: &Thing) -> Option<&'a Thing> {
    things.iter().find(|thing| thing.object == wanted.object)
}

/// The screen, over a strip with the participant's `standing`.
pub fn draw(display: &Display, is_fixed: impl Fn(&Thing) -> bool, standing: [String; 2]) -> Scene {
    let (mut sprites, mut labels) = (Vec::new(), Vec::new());
    for thing in &display.things {
        let Some(look) = &thing.look else {
            if let Some((_, Value::Whole(hertz))) = thing.fact {
                labels.push(label(format!("a tone of {hertz} Hz"), MIDDLE.map(|it| it as f32), 44.0, FAINT));
            }
            continue;
        };
        let ([x, y], side) = (look.centre.map(|along| along as f32), look.width as f32);
        let (colour, fixed) = (COLOURS[usize::from(look.colour)].1, is_fixed(thing));
        let sprite = |part, shape, width, height| Sprite {
            id: thing.object.0 * 2 + part,
            shape,
            x,
            y,
            width,
            height,
            colour,
            fixed,
            ..Sprite::default()
        };
        match look.outline {
            Some(Outline::Cross) => sprites
                .extend([sprite(0, Shape::Rectangle, side, side / 5.0), sprite(1, Shape::Rectangle, side / 5.0, side)]),
            Some(Outline::Circle) => sprites.push(sprite(0, Shape::Ellipse, side, side)),
            Some(Outline::Square) => sprites.push(sprite(0, Shape::Rectangle, side, side)),
            None => {}
        }
        if let Some(Value::Text(text)) = &look.text {
            // Names go above and below by turns, so that those of neighbours do not overlap.
            let drop = (side / 2.0 + 24.0) * if thing.object.0.is_multiple_of(2) { -1.0 } else { 1.0 };
            let (y, size) = if look.outline.is_some() { (y + drop, 26.0) } else { (y, 1.4 * side) };
            labels.push(label(text.as_str(), [x, y], size, colour));
        }
    }
    let scene = Scene { width: SIZE[0] as f32, height: SIZE[1] as f32, background: 0x14171f, sprites, labels };
    caption(scene, standing.into_iter().zip([None, Some(0)]).map(|(text, agent)| (text, INK, agent)))
}
