//! Slots: each identifier's own small hash table of attributes.

use super::{Memory, WmeId};
use crate::arena::{Handle, handle};
use crate::matcher::Watcher;
use crate::value::{Id, Val};
use serde::{Deserialize, Serialize};

handle!(SlotId);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Slot {
    pub(super) id: Id,
    pub attribute: Val,
    /// Its newest element.
    pub first: WmeId,
    /// How many elements it has, latent ones too.
    pub size: u32,
    /// Whether its elements are in the memory's index.
    pub(super) indexed: bool,
    /// The next older slot of its identifier.
    pub next: SlotId,
    /// Those whose partial match has gone are dropped only when the list is next read or is full.
    pub watchers: Vec<Watcher>,
    /// How many make the list full. Its capacity would not do, as that is not saved.
    pub room: u32,
}

#[inline(always)]
fn hash(attribute: Val) -> usize {
    attribute.digest() as usize
}

impl Memory {
    /// The slot, if it exists; and its place in the identifier's table, or the place that it would have.
    #[inline(always)]
    fn look_up(&self, id: Id, attribute: Val) -> (SlotId, usize) {
        let (table, mut place) = (&self.objects[id].table[..], hash(attribute));
        loop {
            place &= table.len().wrapping_sub(1);
            match table.get(place).and_then(|slot| slot.some()) {
                Some(slot) if self.slots[slot].attribute != attribute => place += 1,
                found => return (found.unwrap_or_default(), place),
            }
        }
    }

    /// The blank slot, which is empty, if there is no such slot.
    #[inline]
    pub fn find_slot(&self, id: Id, attribute: Val) -> SlotId {
        self.look_up(id, attribute).0
    }

    /// The slot, which is made if it is new.
    #[inline(always)]
    pub fn slot(&mut self, id: Id, attribute: Val) -> SlotId {
        let (found, place) = self.look_up(id, attribute);
        found.some().unwrap_or_else(|| self.new_slot(id, attribute, place))
    }

    fn new_slot(&mut self, id: Id, attribute: Val, place: usize) -> SlotId {
        let (handle, object) = (self.slots.take(), &mut self.objects[id]);
        let slot = &mut self.slots[handle];
        (slot.id, slot.attribute, slot.next) = (id, attribute, object.slots);
        (object.slots, object.slot_count) = (handle, object.slot_count + 1);
        if attribute == Val::ANY {
            object.any = handle;
        }
        if object.slot_count as usize * 4 <= object.table.len() * 3 {
            object.table[place] = handle;
        } else {
            self.rehash(id);
        }
        handle
    }

    fn rehash(&mut self, id: Id) {
        let object = &mut self.objects[id];
        let size = (object.slot_count as usize * 2).next_power_of_two().max(16);
        object.table = smallvec::smallvec![SlotId::NONE; size];
        let (table, mut next) = (&mut object.table[..], object.slots);
        while let Some(slot) = next.some() {
            let mut place = hash(self.slots[slot].attribute) & (size - 1);
            while table[place] != SlotId::NONE {
                place = (place + 1) & (size - 1);
            }
            (table[place], next) = (slot, self.slots[slot].next);
        }
    }

    /// Newest first.
    #[inline]
    pub fn slots_of(&self, id: Id) -> impl Iterator<Item = SlotId> {
        std::iter::successors(self.objects[id].slots.some(), |slot| self.slots[*slot].next.some())
    }

    /// Frees the slots of identifiers that are not `kept`, and those that a large one has no more use for.
    pub fn sweep_slots(&mut self, kept: &[bool], is_waiting: impl Fn(&Watcher) -> bool) {
        let (mut used, mut room) = (vec![false; self.slots.end()], 0);
        for id in (0..kept.len()).filter(|index| kept[*index]).map(Id::at) {
            if self.objects[id].slot_count > 32 {
                self.compact(id, &is_waiting);
            }
            for slot in self.slots_of(id) {
                (used[slot.index()], room) = (true, room + u64::from(self.slots[slot].room));
            }
        }
        self.room_for_watchers = room;
        self.slots.sweep(&used, |slot| {
            slot.indexed = false;
            slot.watchers.clear();
            slot.room = slot.room.min(16);
            slot.watchers.shrink_to(16);
        });
    }

    fn compact(&mut self, id: Id, is_waiting: impl Fn(&Watcher) -> bool) {
        let is_used =
            |slot: &Slot| slot.size > 0 || slot.attribute == Val::ANY || slot.watchers.iter().any(&is_waiting);
        let used: Vec<SlotId> = self.slots_of(id).filter(|slot| is_used(&self.slots[*slot])).collect();
        if used.len() * 2 < self.objects[id].slot_count as usize {
            let link = |next, slot: &SlotId| (self.slots[*slot].next = next, *slot).1;
            self.objects[id].slots = used.iter().rfold(SlotId::NONE, link);
            self.objects[id].slot_count = used.len() as u32;
            self.rehash(id);
        }
    }
}
