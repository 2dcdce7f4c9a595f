//! Lists the owners of attributes, for conditions about an identifier that no condition leads to.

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
    /// The listing of each owner under each of them, and how many of its elements keep that there.
    made: Map<(Id, Val), (WmeId, u32)>,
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
    pub fn of(&self, id: Id) -> impl Iterator<Item = WmeId> {
        self.attributes.iter().filter_map(move |attribute| Some(self.made.get(&(id, *attribute))?.0))
    }

    fn list(&mut self, memory: &mut Memory, owner: Id, attribute: Val) {
        self.made.entry((owner, attribute)).or_insert_with(|| (memory.list(attribute, owner), 0)).1 += 1;
    }

    /// Adds to memory's changes those that follow for the lists.
    #[cold]
    pub fn follow(&mut self, memory: &mut Memory) {
        let (added, removed) = (memory.added.clone(), memory.removed.clone());
        for wme in added {
            let element = memory.wmes[wme];
            for attribute in [element.attribute, Val::OWNERS] {
                if element.is_present() && element.id != Id::NONE && self.attributes.contains(&attribute) {
                    self.list(memory, element.id, attribute);
                }
            }
        }
        for wme in removed {
            for key in [memory.wmes[wme].attribute, Val::OWNERS].map(|attribute| (memory.wmes[wme].id, attribute)) {
                let Some((listing, count)) = self.made.get_mut(&key) else { continue };
                *count -= 1;
                if *count == 0 {
                    memory.remove(*listing);
                    self.made.swap_remove(&key);
                }
            }
        }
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
                    // Elements whose removal the matcher has yet to see count until it does.
                    let seen = memory.all().filter(|wme| memory.wmes[*wme].status == Status::Matched);
                    let elements = seen.chain(memory.removed.iter().copied()).map(|wme| &memory.wmes[wme]);
                    let listed =
                        elements.filter(|it| it.id != Id::NONE && (name == Val::OWNERS || it.attribute == name));
                    let (owners, waiting): (Vec<Id>, _) = (listed.map(|it| it.id).collect(), memory.added.len());
                    owners.into_iter().for_each(|owner| self.matcher.listings.list(memory, owner, name));
                    // Nothing waits for a list that is new.
                    memory.added.drain(waiting..).for_each(|listing| memory.wmes[listing].status = Status::Matched);
                }
                Step::Join { .. } => {}
            }
        }
    }
}
