//! EPIC's perceptual, motor and temporal processors: everything between a console and a working memory.
//!
//! A [`Body`] takes cues and commands, and gives changes of items and the inputs to perform. It counts in whole
//! milliseconds. Never here: rules, or what a mind does with an item.

mod agenda;
mod atom;
mod body;
mod command;
mod explaining;
mod geometry;
mod hearing;
mod motor;
mod parameters;
mod queue;
pub(crate) mod scene;
mod ticks;
mod vision;

pub use atom::{Atom, Item};
pub use body::Body;
pub use command::Command;
pub(crate) use explaining::{item_note, item_text};
pub use parameters::Parameters;

use mindwright_core::{Arguments, Console, Control, Device, Diagnostic, Input, ObjectId, Symbol};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// A place or a size in degrees of visual angle. Places are from the centre of the screen, rightwards and upwards.
type Degrees = [f64; 2];

/// What is wrong with a parameter or a command.
#[derive(Clone, Debug)]
pub struct Mistake {
    /// The index of the word at fault, or the number of words if one is missing.
    pub word: usize,
    pub diagnostic: Diagnostic,
}

impl Mistake {
    fn new(word: usize, message: impl Into<String>) -> Mistake {
        Mistake { word, diagnostic: Diagnostic::error(message) }
    }

    fn warning(word: usize, message: impl Into<String>, help: &str) -> Mistake {
        Mistake { word, diagnostic: Diagnostic::warning(message).help(help) }
    }

    fn help(self, help: impl Into<String>) -> Mistake {
        Mistake { word: self.word, diagnostic: self.diagnostic.help(help) }
    }

    /// The word `found`, or the lack of one, where `wanted` must be one of `valid`.
    fn not_among<'a>(word: usize, found: Option<&Atom>, wanted: &str, valid: impl Iterator<Item = &'a str>) -> Mistake {
        let written = found.map(Atom::to_string).unwrap_or_default();
        let message = match found {
            Some(_) => format!("`{written}` is not {wanted}"),
            None => format!("{wanted} is missing here"),
        };
        Mistake { word, diagnostic: Diagnostic::error(message).suggest(&written, valid) }
    }
}

/// Something that the processors did. Memory is a set: an item may be added twice, or deleted when it is absent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Output {
    Add(Item),
    Delete(Item),
    Act(Act),
    /// The time of a [`Body::mark`] has come.
    Mark,
    /// A `Prepare` command has been carried out.
    Ready(Modality),
    /// A `Perform` command is over: its movement has ended, or a later command took its place while it waited.
    Done(Modality),
}

/// A motor processor that takes commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Modality {
    Manual,
    Ocular,
    Vocal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stroke {
    Tap,
    Hold,
    Release,
}

/// Something done at the console.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Act {
    #[serde(with = "SavedDevice")]
    pub device: Device,
    pub stroke: Stroke,
    /// The key, the target or the words, as the command gave them.
    pub name: Atom,
    /// The console's name for the key, or the words.
    pub text: SmolStr,
    /// Where the cursor is, in pixels, and the sight there.
    pub point: [f32; 2],
    pub target: Option<ObjectId>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Device")]
enum SavedDevice {
    Key,
    Click,
    Cursor,
    Speech,
}

impl Act {
    /// A console takes a key or a click as it goes down, so a release is no input.
    pub fn input(&self) -> Option<Input<'_>> {
        let input = Input { device: self.device, text: &self.text, point: self.point, target: self.target };
        (self.stroke != Stroke::Release).then_some(input)
    }

    /// The action that it stands for. A key that the console names as it was written is that key.
    pub fn action(&self, console: &Console) -> Option<(Symbol, Arguments)> {
        let input = self.input()?;
        let is_named = |text: &&str| {
            let names = |control: &Control| control.only.is_some() && control.is_for(Device::Key, text);
            self.device == Device::Key && !text.eq_ignore_ascii_case(input.text) && console.controls.iter().any(names)
        };
        console.action_for(Input { text: self.name.as_word().filter(is_named).unwrap_or(input.text), ..input })
    }
}
