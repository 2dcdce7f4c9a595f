//! What a model may use before it is stopped.

use crate::Diagnostic;
use serde::{Deserialize, Serialize};

/// Budgets count work, never time, so a model stops at the same point on every machine.
/// One unit of work is about one function call or one turn of a loop.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Limits {
    /// Work in one step of one mind in a game.
    pub step_work: u64,
    /// Work in loading a mind, and in a model that runs alone while its clock stands still.
    pub load_work: u64,
    /// What one mind may hold, in MiB.
    pub memory_mib: u64,
    /// How deeply calls may nest.
    pub call_depth: u64,
    /// How deeply brackets may nest.
    pub nesting: u64,
    /// The size of one source file, in MiB.
    pub source_mib: u64,
    /// Games in one sweep.
    pub games: u64,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            step_work: 2_000_000,
            load_work: 200_000_000,
            memory_mib: 1024,
            call_depth: 100_000,
            nesting: 1000,
            source_mib: 64,
            games: 100_000_000,
        }
    }
}

impl Limits {
    /// Each limit under the name that users know it by.
    pub fn by_name(&mut self) -> [(&'static str, &mut u64); 7] {
        [
            ("step_work", &mut self.step_work),
            ("load_work", &mut self.load_work),
            ("memory_mib", &mut self.memory_mib),
            ("call_depth", &mut self.call_depth),
            ("nesting", &mut self.nesting),
            ("source_mib", &mut self.source_mib),
            ("games", &mut self.games),
        ]
    }

    /// These limits with each `NAME=N` applied.
    pub fn overridden(mut self, assignments: &[String]) -> Result<Limits, Diagnostic> {
        for assignment in assignments {
            let (name, value) = assignment.split_once('=').unwrap_or((assignment, ""));
            let names = self.by_name().map(|(name, _)| name);
            let Some((_, limit)) = self.by_name().into_iter().find(|(known, _)| *known == name) else {
                return Err(Diagnostic::error(format!("there is no limit `{name}`")).suggest(name, names));
            };
            let wrong = || Diagnostic::error(format!("the limit `{name}` is a whole number above zero, not `{value}`"));
            *limit = value.replace('_', "").parse().ok().filter(|value| *value > 0).ok_or_else(wrong)?;
        }
        Ok(self)
    }

    /// The help for a diagnostic about the limit called `name`.
    pub fn how_to_raise(name: &str) -> String {
        format!("if this is intended, raise the limit: `--limit {name}=N`, or `{name}` under [limits] in a scenario")
    }
}
