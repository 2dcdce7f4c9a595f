//! Lists the owners of attributes, for negations about an identifier that no condition leads to.

use super::Matching;
use super::steps::{Address, Operand, Step};
use crate::memory::{Memory, Status, WmeId};
use crate::value::{Id, Val};
use mindwright_core::{Map, Set};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Listings {
    /// The attributes whose owners are listed. [`Val::OWNERS`] stands for all.
    attributes: Set<Val>,
    /// The listing that each element has caused under each of them.
    made: Map<(WmeId, Val), WmeId>,
}

impl Listings {
    #[inline]
    pub fn are_wanted(&self) -> bool {
        !self.attributes.is_empty()
    }

    /// The same attributes, with nothing listed.
    pub fn emptied(&mut self) -> Listings {
        Listings { attributes: std::mem::take(&mut self.attributes), made: Map::default() }
    }

    /// The listings that offer `id`.
    pub fn of(&self, memory: &Memory, id: Id) -> impl Iterator<Item = WmeId> {
        let keys = memory.elements(id).flat_map(|wme| [(wme, memory.wmes[wme].attribute), (wme, Val::OWNERS)]);
        keys.filter_map(|key| self.made.get(&key).copied())
    }

    fn list(&mut self, memory: &mut Memory, wme: WmeId) {
        let element = memory.wmes[wme];
        for attribute in [element.attribute, Val::OWNERS] {
            if element.is_present() && element.id != Id::NONE && self.attributes.contains(&attribute) {
                self.made.entry((wme, attribute)).or_insert_with(|| memory.list(attribute, element.id));
            }
        }
    }

    /// Adds to memory's changes those that follow for the lists.
    #[cold]
    pub fn follow(&mut self, memory: &mut Memory) {
        for wme in memory.removed.clone() {
            for attribute in [memory.wmes[wme].attribute, Val::OWNERS] {
                self.made.swap_remove(&(wme, attribute)).into_iter().for_each(|listing| memory.remove(listing));
            }
        }
        memory.added.clone().into_iter().for_each(|wme| self.list(memory, wme));
    }
}

impl Matching<'_> {
    /// Starts any list that new `steps` look in.
    pub(super) fn start_listings(&mut self, steps: &[Step]) {
        for step in steps {
            match *step {
                Step::Absent(ref inner) => self.start_listings(inner),
                Step::Join {
                    address: Address { id: Operand::Constant(Val::NONE), attribute: Operand::Constant(name), .. },
                    ..
                } if name != Val::STATES && self.matcher.listings.attributes.insert(name) => {
                    let memory = &mut *self.memory;
                    let seen: Vec<WmeId> =
                        memory.all().filter(|wme| memory.wmes[*wme].status == Status::Matched).collect();
                    let waiting = memory.added.len();
                    seen.into_iter().for_each(|wme| self.matcher.listings.list(memory, wme));
                    // Nothing waits for a list that is new.
                    memory.added.drain(waiting..).for_each(|listing| memory.wmes[listing].status = Status::Matched);
                }
                Step::Join { .. } => {}
            }
        }
    }
}
