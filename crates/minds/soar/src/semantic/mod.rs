//! Semantic memory.

use crate::agent::Agent;
use crate::collector::Roots;
use mindwright_core::share;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Semantic {
    pub is_on: bool,
}

share!(Semantic { shared: [], own: [is_on] });

/// What one state holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Local {}

impl Semantic {
    pub fn bytes(&self) -> u64 {
        0
    }
}

impl Agent {
    /// Answers the states' commands, and leaves memory settled. After a wave only stores are served.
    pub fn serve_semantic(&mut self, only_stores: bool) {}

    pub fn restart_semantic(&mut self) {}

    pub fn semantic_roots(&self, roots: &mut Roots) {}
}
