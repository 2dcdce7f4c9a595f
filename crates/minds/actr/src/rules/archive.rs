//! What a model keeps of its rules through a reset.

use super::Book;
use mindwright_core::Shared;
use mindwright_lisp::Val;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Archive {
    /// The rules that the model's body defined when it last ran.
    book: Shared<Book>,
}

impl Archive {
    pub fn roots(&self, roots: &mut Vec<Val>) {
        roots.extend(self.book.rules.iter().map(|rule| rule.documentation));
    }
}
