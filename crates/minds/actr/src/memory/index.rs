//! The index from a slot and a value to the entries that hold it.

use super::EntryId;
use crate::schema::Slot;
use mindwright_core::{Layered, LayeredMap, share};
use serde::{Deserialize, Serialize};

/// The entries that hold one value in one slot: a list through `Index::links`, newest first.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Posting {
    newest: u32,
    pub count: u32,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Index {
    postings: LayeredMap<(Slot, u64), Posting>,
    /// An entry, and the link before it in its posting.
    links: Layered<(EntryId, u32)>,
    /// The slots of the entries from this one on are posted only when a search needs them.
    pub covered: EntryId,
}

share!(Index { shared: [postings, links], own: [covered] });

impl Index {
    /// Makes room for `more` entries at once.
    pub fn reserve(&mut self, more: usize) {
        self.postings.reserve(more);
        self.links.reserve(more * 4);
    }

    #[inline]
    pub fn post(&mut self, slot: Slot, fingerprint: u64, entry: EntryId) {
        let posting = self.postings.entry((slot, fingerprint));
        *posting = Posting { newest: self.links.push((entry, posting.newest)), count: posting.count + 1 };
    }

    #[inline]
    pub fn posting(&self, slot: Slot, fingerprint: u64) -> Posting {
        self.postings.get(&(slot, fingerprint)).unwrap_or_default()
    }

    #[inline]
    pub fn walk(&self, posting: Posting) -> impl Iterator<Item = EntryId> {
        (0..posting.count).scan(posting.newest, |link, _| {
            let entry;
            (entry, *link) = self.links[*link];
            Some(entry)
        })
    }

    #[inline]
    pub fn holders(&self, slot: Slot, fingerprint: u64) -> impl Iterator<Item = EntryId> {
        self.walk(self.posting(slot, fingerprint))
    }
}
