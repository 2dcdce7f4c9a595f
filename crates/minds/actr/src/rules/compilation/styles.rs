//! The five ways in which compilation can treat a buffer, and the commands that show and set them.

use crate::buffers::{
    AURAL, AURAL_LOCATION, BufferId, GOAL, IMAGINAL, Owner, RETRIEVAL, TEMPORAL, VISUAL, VISUAL_LOCATION, newest_first,
};
use crate::commands::{Command, function, quoted};
use crate::engine::Engine;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Style {
    /// A request makes a chunk at once, and the module is never busy.
    Goal,
    /// A request makes a chunk after a while.
    Imaginal,
    /// A request always finds the same chunk, so a rule can know the answer.
    Retrieval,
    /// What a request finds depends on the world.
    Perceptual,
    /// A request acts on the world, and the buffer stays empty.
    Motor,
}

const NAMES: [(&str, Style); 5] = [
    ("GOAL", Style::Goal),
    ("IMAGINAL", Style::Imaginal),
    ("RETRIEVAL", Style::Retrieval),
    ("PERCEPTUAL", Style::Perceptual),
    ("MOTOR", Style::Motor),
];

pub(super) const COMMANDS: &[Command] = &[
    function("show-compilation-buffer-types", 0, 0, |engine, lisp, _| {
        if engine.has_model() { engine.show_styles(lisp).map(|()| Val::NIL) } else { engine.lacks_module(lisp) }
    })
    .anytime(),
    quoted("compilation-buffer-type", 1, 1, |engine, lisp, arguments| {
        if engine.has_model() { Ok(engine.style_name(lisp, arguments[0])) } else { engine.lacks_module(lisp) }
    })
    .anytime(),
    quoted("specify-compilation-buffer-type", 2, 2, |engine, lisp, arguments| {
        if engine.has_model() { engine.set_style(lisp, arguments[0], arguments[1]) } else { engine.lacks_module(lisp) }
    })
    .anytime(),
];

impl Style {
    /// Whether rules decide what the buffer holds.
    pub(super) fn is_writable(self) -> bool {
        matches!(self, Style::Goal | Style::Imaginal)
    }

    fn name(self) -> &'static str {
        NAMES[self as usize].0
    }
}

impl Engine {
    pub fn buffer_style(&self, buffer: BufferId) -> Style {
        let given = self.model.compilation.styles.iter().find(|(styled, _)| *styled == buffer);
        match (given, buffer, self.model.buffers[buffer].owner) {
            (Some((_, style)), ..) => *style,
            (_, GOAL, _) => Style::Goal,
            (_, IMAGINAL, _) => Style::Imaginal,
            (_, RETRIEVAL, _) => Style::Retrieval,
            (_, TEMPORAL | AURAL_LOCATION | AURAL | VISUAL_LOCATION | VISUAL, _)
            | (.., Owner::Mirror | Owner::Search | Owner::Events) => Style::Perceptual,
            _ => Style::Motor,
        }
    }

    fn buffer_called(&self, name: Val) -> Option<BufferId> {
        self.model.buffers.iter().position(|buffer| buffer.name == name)
    }

    fn lacks_module(&mut self, lisp: &mut Lisp) -> Res<Val> {
        self.refuse(lisp, "get-module called with no current model.", &[])?;
        self.warn(lisp, "No production compilation module found", &[]).map(|()| Val::NIL)
    }

    fn style_name(&self, lisp: &mut Lisp, buffer: Val) -> Val {
        self.buffer_called(buffer).map(|buffer| lisp.intern(self.buffer_style(buffer).name())).into()
    }

    fn set_style(&mut self, lisp: &mut Lisp, buffer: Val, style: Val) -> Res<Val> {
        match (self.buffer_called(buffer), NAMES.iter().find(|(name, _)| *name == lisp.word(style))) {
            _ if self.clock != 0 => {
                self.refuse(lisp, "Cannot change a buffer's compilation type once the model has started running.", &[])
            }
            (None, _) => self.refuse(lisp, "No buffer named ~s found.", &[buffer]),
            (_, None) => self.refuse(lisp, "Invalid compilation buffer type ~S.", &[style]),
            (Some(buffer), Some((_, style))) => {
                self.model.compilation.styles.retain(|(styled, _)| *styled != buffer);
                self.model.compilation.styles.push((buffer, *style));
                Ok(Val::T)
            }
        }
    }

    fn show_styles(&mut self, lisp: &mut Lisp) -> Res<()> {
        let buffers = &self.model.buffers;
        let name = |buffer: BufferId| lisp.name(buffers[buffer].name);
        let width = (0..buffers.len()).map(|buffer| name(buffer).len()).max().unwrap_or(0);
        let mut text = format!("  {:width$}        Type", "Buffer");
        for buffer in newest_first(buffers.len()) {
            text += &format!("\n{:width$}        {}", name(buffer), self.buffer_style(buffer).name());
        }
        self.say_text(lisp, &text)
    }
}
