//! Which parts of a scenario are written in Python.

use super::Scenario;
use mindwright_core::{Data, Setting};
use std::path::Path;

impl Scenario {
    pub(super) fn has_python_world(&self) -> bool {
        self.document.get("world").is_some_and(|world| world.get("python").is_some())
    }

    /// Whether its world, or the file of a mind, is in Python. A mind that only calls some `functions` there is not.
    pub(crate) fn plays_python(&self) -> bool {
        let is_mind = |path: &String| path.to_lowercase().ends_with(".py") && !holds_functions(&self.document, path);
        self.has_python_world() || self.shelf.sources().keys().any(is_mind)
    }
}

/// Whether a key `functions` somewhere in `setting` names this file.
fn holds_functions(setting: &Setting, path: &str) -> bool {
    let is_file = |it: &Setting| it.text().is_ok_and(|text| Path::new(text).file_name() == Path::new(path).file_name());
    match &setting.data {
        Data::List(items) => items.iter().any(|item| holds_functions(item, path)),
        Data::Table(entries) => entries.iter().any(|entry| {
            entry.key == "functions" && entry.value.several().iter().any(is_file) || holds_functions(&entry.value, path)
        }),
        _ => false,
    }
}
