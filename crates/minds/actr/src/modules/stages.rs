//! The three stages that the perceptual and motor modules work in, and the queries about them.

use crate::buffers::BufferId;
use crate::engine::Engine;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

/// Which stages are busy.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Stages {
    pub preparation: bool,
    pub processor: bool,
    pub execution: bool,
    /// The command that was requested last.
    pub last: Val,
}

impl Stages {
    #[inline]
    pub fn busy(self) -> bool {
        self.preparation || self.processor || self.execution
    }

    pub fn query(self, engine: &mut Engine, lisp: &mut Lisp, buffer: BufferId, name: Val, value: Val) -> Res<bool> {
        let busy = match lisp.word(name) {
            "STATE" | "MODALITY" => self.busy(),
            "PREPARATION" => self.preparation,
            "PROCESSOR" => self.processor,
            "EXECUTION" => self.execution,
            "LAST-COMMAND" => return Ok(self.last == value),
            _ => return Ok(false),
        };
        match lisp.word(value) {
            "BUSY" => Ok(busy),
            "FREE" => Ok(!busy),
            _ => {
                let text = "Invalid query made of the ~S buffer with slot ~S and value ~S";
                engine.caution(lisp, text, &[engine.model.buffers[buffer].name, name, value]).map(|()| false)
            }
        }
    }

    /// Prints the lines of `buffer-status`.
    pub fn status(self, engine: &mut Engine, lisp: &mut Lisp) -> Res<()> {
        for (name, busy) in
            [("preparation", self.preparation), ("processor", self.processor), ("execution", self.execution)]
        {
            engine.say_status(lisp, &format!("{name} free"), (!busy).into())?;
            engine.say_status(lisp, &format!("{name} busy"), busy.into())?;
        }
        engine.say_status(lisp, "last-command", self.last)
    }
}

impl Engine {
    /// One line of `buffer-status`.
    pub fn say_status(&mut self, lisp: &mut Lisp, query: &str, answer: Val) -> Res<()> {
        self.say(lisp, &format!("  {query:22}: ~S"), &[answer])
    }
}
