//! A person in one of mindwright's own worlds. The caller ties the game to a clock, and carries what they see and do.

mod casting;
mod perceiving;
mod visit;
mod written;

pub use casting::Terms;
pub use perceiving::{Happening, Seen, View};
pub use visit::Visit;
pub use written::Named;

use mindwright_core::{Map, Time};
use serde::{Deserialize, Serialize};

/// A person's part in a game, as its recording holds it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Guest {
    /// They take this role's first agent.
    role: String,
    /// By role, the file of a mind that plays in place of the scenario's.
    minds: Map<String, String>,
    /// Each action, after the time at which they started it.
    inputs: Vec<(Time, Named)>,
}

impl Guest {
    pub fn new(role: &str, minds: Map<String, String>) -> Guest {
        Guest { role: role.into(), minds, inputs: Vec::new() }
    }
}
