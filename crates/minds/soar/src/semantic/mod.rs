//! Semantic memory: a graph of long-term concepts that rules store, and retrieve by link or by cue.
//!
//! What is loaded is shared by the agents of a blueprint; each keeps only what it changes, and its own activations.
//! Never here: a database.

mod command;
mod keepsake;
mod notation;
mod printing;
mod requests;
mod search;
mod settings;
mod spreading;
mod store;
#[cfg(test)]
mod tests;
mod usage;

pub(crate) use command::command;
pub(crate) use keepsake::Knowledge;

use crate::agent::Agent;
use crate::collector::Roots;
use crate::matcher::InstanceId;
use crate::recall::Seen;
use mindwright_core::share;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Semantic {
    pub is_on: bool,
    pub spreads: bool,
    settings: settings::Settings,
    store: store::Store,
    usage: usage::Usage,
    spreading: spreading::Spreading,
    counts: Counts,
}

share!(Semantic { shared: [store], own: [is_on, spreads, settings, usage, spreading, counts] });

/// What has been done since the agent was initialised.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Counts {
    retrieves: u64,
    queries: u64,
    stores: u64,
    activations: u64,
}

/// What one state holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Local {
    /// Its `^store` commands, and all its others.
    stores: Seen,
    others: Seen,
    status: InstanceId,
}

impl Semantic {
    /// Whether there is a concept `@number`.
    pub fn contains(&self, number: u64) -> bool {
        self.store.find(number).is_some()
    }

    pub fn bytes(&self) -> u64 {
        self.store.bytes() + self.usage.bytes() + self.spreading.bytes()
    }

    /// Forgets every concept. The settings stay.
    fn clear(&mut self) {
        (self.store, self.usage) = Default::default();
        self.spreading.forget_concepts();
        self.store.number_from(self.settings.first_number);
    }
}

impl Agent {
    pub fn restart_semantic(&mut self) {
        let semantic = &mut self.semantic;
        semantic.counts = Counts::default();
        semantic.spreading.empty_context();
        semantic.store.number_after_highest(semantic.settings.first_number);
    }

    pub fn semantic_roots(&self, roots: &mut Roots) {
        self.states.iter().for_each(|state| roots.instance(state.semantic.status));
    }
}
