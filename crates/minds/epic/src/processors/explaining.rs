//! The processors' outputs as notes, in a lane for each processor.

use super::{Act, Atom, Stroke};
use mindwright_core::Device;
use mindwright_core::explain::{Link, Note, Stretch};

/// Such as `(Step Wait)`.
pub fn item_text<'a>(atoms: impl IntoIterator<Item = &'a Atom>) -> String {
    format!("({})", atoms.into_iter().map(Atom::to_string).collect::<Vec<_>>().join(" "))
}

/// Of a motor processor's states, only its being busy at all is noted, as a bar.
#[cold]
pub fn item_note(atoms: &[Atom], is_added: bool) -> Option<Note> {
    let lane = |atom: &Atom| atom.to_string().to_lowercase().replace('_', " ");
    match atoms {
        [sense, processor, state, value] if sense == "Motor" && (value == "Busy" || value == "Free") => {
            let (text, stretch) = if is_added { ("is busy", Stretch::Begins) } else { ("is free", Stretch::Ends) };
            (state == "Modality" && value == "Busy").then(|| Note::new(lane(processor), text).lying(stretch))
        }
        [sense, ..] => {
            let text = item_text(atoms);
            let note = Note::new(lane(sense), format!("{} {text}", if is_added { "adds" } else { "removes" }));
            Some(if is_added { note.making(Link::Own(text)) } else { note })
        }
        [] => None,
    }
}

impl Act {
    #[cold]
    pub fn note(&self) -> Note {
        let verb = match (self.device, self.stroke) {
            (_, Stroke::Hold) => "holds",
            (_, Stroke::Release) => "releases",
            (Device::Key | Device::Click, Stroke::Tap) => "presses",
            (Device::Cursor, Stroke::Tap) => "points at",
            (Device::Speech, Stroke::Tap) => "says",
        };
        Note::new(if self.device == Device::Speech { "vocal" } else { "manual" }, format!("{verb} {}", self.name))
    }
}
