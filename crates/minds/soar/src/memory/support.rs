//! Preferences, and how those for one value decide whether it is in memory.

use super::{Level, Memory, SlotId, Source, Status, TOP, WmeId};
use crate::arena::handle;
use crate::matcher::InstanceId;
use crate::production::Kind;
use crate::value::{Id, Val};
use serde::{Deserialize, Serialize};

handle!(PreferenceId);

/// A slot of more elements is indexed by value.
const FEW: u32 = 12;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Preference {
    pub kind: Kind,
    pub id: Id,
    pub attribute: Val,
    pub value: Val,
    /// [`Val::NONE`] unless its kind takes one.
    pub referent: Val,
    /// Whether it has o-support.
    pub persists: bool,
    pub in_force: bool,
    /// The level of the state that its instance matched.
    pub level: Level,
    pub instance: InstanceId,
    /// The place of the action that made it among its rule's.
    pub action: u32,
    /// The preference that its instance made before it.
    pub sibling: PreferenceId,
    /// For a result, the same preference as the chunk or justification makes it; and for that one, the result.
    pub copy: PreferenceId,
    pub original: PreferenceId,
    /// The element that it is for or against. Only acceptable and require preferences for operators have one.
    pub entry: WmeId,
    /// Its neighbours among that element's preferences.
    pub next: PreferenceId,
    pub previous: PreferenceId,
}

/// What weighing an element's preferences did to it.
pub(crate) enum Outcome {
    Added(WmeId),
    Removed(WmeId),
}

impl Memory {
    /// The element that preferences for this value belong to.
    #[inline(always)]
    pub fn find_entry(&self, slot: SlotId, value: Val) -> Option<WmeId> {
        if self.slots[slot].indexed {
            return self.index.get(&(slot, value)).copied();
        }
        self.filed(slot).find(|wme| self.wmes[*wme].value == value && self.wmes[*wme].source == Source::Preferences)
    }

    #[inline(always)]
    fn new_entry(&mut self, slot: SlotId, value: Val) -> WmeId {
        let entry = self.file(slot, value, Source::Preferences);
        if self.slots[slot].indexed {
            self.index.insert((slot, value), entry);
        } else if self.slots[slot].size > FEW {
            self.index_slot(slot);
        }
        entry
    }

    #[cold]
    fn index_slot(&mut self, slot: SlotId) {
        let entries: Vec<WmeId> =
            self.filed(slot).filter(|wme| self.wmes[*wme].source == Source::Preferences).collect();
        self.index.extend(entries.into_iter().map(|entry| ((slot, self.wmes[entry].value), entry)));
        self.slots[slot].indexed = true;
    }

    /// The preferences for and against an element, newest first.
    #[inline]
    pub fn preferences_of(&self, wme: WmeId) -> impl Iterator<Item = PreferenceId> {
        std::iter::successors(self.wmes[wme].preferences.some(), |known| self.preferences[*known].next.some())
    }

    /// Puts a preference in force for its value under `attribute`. With `once`, o-support from the top state is not
    /// given twice. Gives whether it is in force.
    #[inline(always)]
    pub fn support(&mut self, preference: PreferenceId, attribute: Val, once: bool) -> bool {
        let Preference { id, value, .. } = self.preferences[preference];
        let slot = self.slot(id, attribute);
        let is_lasting = |known| matches!(self.preferences[known], Preference { persists: true, level: TOP, .. });
        let entry = match self.find_entry(slot, value) {
            Some(entry) if once && is_lasting(preference) && self.preferences_of(entry).any(is_lasting) => {
                return false;
            }
            Some(entry) => entry,
            None => self.new_entry(slot, value),
        };
        let next = std::mem::replace(&mut self.wmes[entry].preferences, preference);
        let new = &mut self.preferences[preference];
        (new.in_force, new.entry, new.next) = (true, entry, next);
        self.preferences[next].previous = preference;
        self.stir(entry);
        true
    }

    /// Takes a preference that is in force out of force.
    #[inline(always)]
    pub fn withdraw(&mut self, preference: PreferenceId) {
        let Preference { entry, next, previous, .. } = self.preferences[preference];
        self.preferences[preference].in_force = false;
        if entry != WmeId::NONE {
            match previous.some() {
                Some(previous) => self.preferences[previous].next = next,
                None => self.wmes[entry].preferences = next,
            }
            self.preferences[next].previous = previous;
            self.stir(entry);
        }
    }

    /// Takes all the preferences for a value out of force.
    #[inline]
    pub fn reject(&mut self, id: Id, attribute: Val, value: Val) {
        if let Some(entry) = self.find_entry(self.find_slot(id, attribute), value) {
            let first = std::mem::take(&mut self.wmes[entry].preferences);
            self.drop_preferences(first);
            self.stir(entry);
        }
    }

    #[inline]
    pub(super) fn drop_preferences(&mut self, mut next: PreferenceId) {
        while let Some(preference) = next.some() {
            self.preferences[preference].in_force = false;
            next = self.preferences[preference].next;
        }
    }

    #[inline(always)]
    fn stir(&mut self, entry: WmeId) {
        if !std::mem::replace(&mut self.wmes[entry].stirred, true) {
            self.stirred.push(entry);
        }
    }

    /// How many elements wait to be weighed.
    #[inline]
    pub fn stirred_count(&self) -> usize {
        self.stirred.len()
    }

    /// Puts off weighing those that came after the first `count`, unless they are proposals.
    #[inline]
    pub fn linger_from(&mut self, count: usize) {
        for place in (count..self.stirred.len()).rev() {
            let wme = &mut self.wmes[self.stirred[place]];
            if !wme.acceptable {
                wme.stirred = false;
                self.lingering.push(self.stirred.swap_remove(place));
            }
        }
    }

    #[inline]
    pub fn stir_lingering(&mut self) {
        while let Some(entry) = self.lingering.pop() {
            self.stir(entry);
        }
    }

    /// Weighs changed preferences until that adds or removes an element.
    #[inline(always)]
    pub fn weigh_next(&mut self) -> Option<Outcome> {
        while let Some(entry) = self.stirred.pop() {
            // The preference from the highest state explains the element, and of those the newest.
            let (mut best, mut highest, mut rejected) = (PreferenceId::NONE, Level::MAX, false);
            for preference in self.preferences_of(entry) {
                match self.preferences[preference] {
                    Preference { kind: Kind::Reject, .. } => rejected = true,
                    Preference { level, .. } if level < highest => (best, highest) = (preference, level),
                    _ => {}
                }
            }
            let wme = &mut self.wmes[entry];
            wme.stirred = false;
            match (wme.status, best != PreferenceId::NONE && !rejected) {
                (Status::Gone, _) => {}
                (Status::Latent, true) => {
                    wme.support = best;
                    self.show(entry);
                    return Some(Outcome::Added(entry));
                }
                (Status::Latent, false) if rejected => {}
                (Status::Latent, false) => self.remove(entry),
                (_, true) => wme.support = best,
                (_, false) => {
                    if rejected {
                        self.make_latent(entry)
                    } else {
                        self.remove(entry)
                    }
                    return Some(Outcome::Removed(entry));
                }
            }
        }
        None
    }

    /// Removes an element but keeps its preferences. If they bring it back, it is a new element.
    #[cold]
    fn make_latent(&mut self, old: WmeId) {
        let first = std::mem::take(&mut self.wmes[old].preferences);
        self.remove(old);
        let entry = self.new_entry(self.wmes[old].slot, self.wmes[old].value);
        self.wmes[entry].preferences = first;
        let mut next = first;
        while let Some(preference) = next.some() {
            self.preferences[preference].entry = entry;
            next = self.preferences[preference].next;
        }
    }
}
