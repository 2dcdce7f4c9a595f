//! The episodes, as they outlast a patch. They are all kept, and recording goes on after them.

use super::recorder::Recorder;
use super::store::Store;
use crate::agent::Agent;
use crate::value::Val;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Episodes {
    store: Store,
    recorder: Recorder,
}

impl Episodes {
    pub fn map_values(&mut self, map: &mut impl FnMut(Val) -> Val) {
        self.store.map_values(map);
        self.recorder.map_values(map);
    }

    /// The numbers of the long-term memories that they mention, and perhaps 0.
    pub fn concepts(&self) -> impl Iterator<Item = u64> {
        self.store.concepts()
    }
}

impl Agent {
    pub fn episodes(&self) -> Episodes {
        Episodes { store: Store::clone(&self.episodic.store), recorder: self.episodic.recorder.vacated() }
    }

    /// `renumber` gives the number that a long-term memory has now.
    pub fn take_episodes(&mut self, Episodes { mut store, recorder }: Episodes, renumber: impl Fn(u64) -> u64) {
        if store.last > 0 {
            store.close_all(renumber);
            (*self.episodic.store.edit(), self.episodic.recorder) = (store, recorder);
            self.show_present_id();
        }
    }
}
