//! The activation of working-memory elements, and forgetting.

use crate::agent::Agent;
use crate::collector::Roots;
use crate::memory::{PreferenceId, WmeId};
use mindwright_core::share;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Activation {
    pub is_on: bool,
}

share!(Activation { shared: [], own: [is_on] });

impl Agent {
    /// An element's activation, or with `as_sum` the sum that it is the logarithm of. Some elements have none.
    pub fn activation_of(&self, wme: WmeId, as_sum: bool) -> Option<f64> {
        None
    }

    /// Starts a wave: refers to what the waiting matches test.
    pub fn activate_tested(&mut self) {}

    /// A preference has come into force.
    pub fn activate_for(&mut self, preference: PreferenceId) {}

    /// Looks at what has been added to memory and removed, before the matcher does.
    pub fn note_changes_for_activation(&mut self) {}

    pub fn update_activation(&mut self) {}

    /// Ends an output phase, and leaves memory settled.
    pub fn forget(&mut self) {}

    pub fn restart_activation(&mut self) {}

    pub fn activation_roots(&self, roots: &mut Roots) {}
}
