//! Results of substates, and the justifications and chunks that explain them.

use crate::agent::Agent;
use crate::collector::Roots;
use crate::matcher::InstanceId;
use crate::memory::{Level, PreferenceId};
use mindwright_core::share;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Chunking {
    pub is_on: bool,
}

share!(Chunking { shared: [], own: [is_on] });

/// What one state holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Local {}

/// What an instance holds beyond its rule and what it tested.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Notes {}

impl Notes {
    pub fn roots(&self, roots: &mut Roots) {}
}

impl Chunking {
    pub fn begin_cycle(&mut self) {}

    /// Whether the preferences behind a selection become part of what is learnt.
    pub fn wants_reasons(&self) -> bool {
        false
    }
}

impl Agent {
    /// Finds the results of an instance that has just fired in a substate, and explains them.
    pub fn learn_from(&mut self, instance: InstanceId) {}

    /// Keeps the preferences that narrowed a selection down to its candidates.
    pub fn note_reasons(
        &mut self,
        level: Level,
        winner: Option<PreferenceId>,
        candidates: &[PreferenceId],
        reasons: Vec<PreferenceId>,
    ) {
    }

    pub fn restart_chunking(&mut self) {}

    pub fn chunking_roots(&self, roots: &mut Roots) {}
}
