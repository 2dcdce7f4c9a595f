//! The commands of files and of the prompt.

pub(crate) mod settings;

use crate::agent::Agent;
use crate::collector::Roots;
use mindwright_core::share;
use mindwright_core::{Diagnostics, Location, Span};
use serde::{Deserialize, Serialize};

/// One word of a command, without the braces or quotes around it.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub text: String,
    /// For a word in braces, this is exactly its text.
    pub span: Span,
}

impl Word {
    pub fn locate(&self) -> Location {
        self.span.locate()
    }
}

/// What a command prints, or why it failed.
pub(crate) type Reply = Result<String, Diagnostics>;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Shell {
    folders: Vec<String>,
}

share!(Shell { shared: [], own: [folders] });

impl Agent {
    pub fn shell_roots(&self, roots: &mut Roots) {}
}
