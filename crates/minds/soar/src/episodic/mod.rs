//! Episodic memory.

use crate::agent::Agent;
use crate::collector::Roots;
use mindwright_core::share;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Episodic {
    pub is_on: bool,
}

share!(Episodic { shared: [], own: [is_on] });

/// What one state holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Local {}

impl Episodic {
    pub fn present_id(&self) -> i64 {
        1
    }

    pub fn bytes(&self) -> u64 {
        0
    }
}

impl Agent {
    /// Ends a decision phase or an output phase. If it is the one that is set, records and answers, and leaves memory settled.
    pub fn serve_episodic(&mut self) {}

    /// Looks at what has been added to memory and removed, before the matcher does.
    pub fn note_changes_for_episodes(&mut self) {}

    pub fn restart_episodic(&mut self) {}

    pub fn episodic_roots(&self, roots: &mut Roots) {}
}
