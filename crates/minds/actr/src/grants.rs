//! What a host lets models reach outside the engine.

use mindwright_lisp::Files;
use std::sync::Arc;

/// A person's surroundings: standard input and the wall clock.
pub trait Terminal {
    /// The next line of input, without its end.
    fn read_line(&self) -> Option<String>;
    /// Microseconds since 1970.
    fn now(&self) -> u64;
    fn sleep(&self, seconds: f64);
}

/// They are not saved.
#[derive(Clone, Default)]
pub(crate) struct Grants {
    pub files: Option<Arc<dyn Files + Send + Sync>>,
    pub terminal: Option<Arc<dyn Terminal + Send + Sync>>,
}

impl mindwright_core::Share for Grants {
    fn freeze(&mut self) {}

    fn attach(&mut self, image: &Grants) {
        self.clone_from(image);
    }
}

impl std::fmt::Debug for Grants {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "files: {}, terminal: {}", self.files.is_some(), self.terminal.is_some())
    }
}
