//! What the host knows and the studio does not: loaders, techniques and the built-in scenarios.

use crate::door::Door;
use mindwright_core::{Diagnostic, Registry};
use serde::Serialize;

pub struct Catalogue {
    /// Every loader, those that run commands and Python included.
    pub registry: Registry,
    /// Loaders that play this tape, and run nothing outside.
    pub replaying: fn(&str) -> Registry,
    /// Listens for a user's game on this port of loopback.
    pub listen: fn(u16) -> std::io::Result<Box<dyn Door>>,
    /// As `NAME=N`, over every scenario's own.
    pub limits: Vec<String>,
    pub built_ins: Vec<BuiltIn>,
    pub techniques: &'static [Technique],
    pub starters: &'static [Starter],
}

pub struct BuiltIn {
    pub name: &'static str,
    pub about: &'static str,
    pub scenario: &'static str,
    /// Its other files, by their paths from the scenario.
    pub files: &'static [(&'static str, &'static str)],
}

#[derive(Serialize)]
pub struct Technique {
    pub label: &'static str,
    pub about: &'static str,
    /// The first is what a new file gets.
    pub extensions: &'static [&'static str],
    /// A mind that loads, and does nothing yet.
    #[serde(skip)]
    pub blank: &'static str,
}

/// A world to begin a new scenario in.
#[derive(Serialize)]
pub struct Starter {
    pub world: &'static str,
    pub label: &'static str,
    pub about: &'static str,
    /// The scenario below its title. `MIND` stands for the new mind's file.
    #[serde(skip)]
    pub scenario: &'static str,
    /// The files of the other roles.
    #[serde(skip)]
    pub files: &'static [(&'static str, &'static str)],
}

/// What the names of built-in scenarios and of their files start with.
pub const BUILT_IN: &str = "builtin:";

impl BuiltIn {
    pub(crate) fn file(&self, path: &str) -> String {
        format!("{BUILT_IN}{}/{path}", self.name)
    }

    pub(crate) fn own_file(&self) -> String {
        self.file(&format!("{}.toml", self.name))
    }

    /// Each file's name in the studio, and its text. The scenario's own is first.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (String, &'static str)> {
        [(self.own_file(), self.scenario)].into_iter().chain(self.files.iter().map(|(path, it)| (self.file(path), *it)))
    }
}

impl Catalogue {
    /// The built-in scenario that `name` is, or is a file of.
    pub(crate) fn built_in(&self, name: &str) -> Result<Option<&BuiltIn>, Diagnostic> {
        let Some(name) = name.strip_prefix(BUILT_IN).and_then(|rest| rest.split('/').next()) else { return Ok(None) };
        let unknown = || {
            Diagnostic::error(format!("there is no built-in scenario `{name}`"))
                .suggest(name, self.built_ins.iter().map(|known| known.name))
        };
        self.built_ins.iter().find(|known| known.name == name).map(Some).ok_or_else(unknown)
    }

    pub(crate) fn technique_of(&self, file: &str) -> Option<&'static Technique> {
        let extension = file.rsplit_once('.')?.1.to_lowercase();
        self.techniques.iter().find(|technique| technique.extensions.contains(&&*extension))
    }
}
