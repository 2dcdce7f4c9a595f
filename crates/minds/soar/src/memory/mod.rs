//! Working memory: identifiers, their elements, and the preferences behind those.
//!
//! Elements are filed by identifier and attribute, in slots. The conditions that wait for a slot's elements are listed
//! in the same slot, so a new element meets only the partial matches that can use it.
//! A record that has left stays readable for as long as the collector finds that something holds it.
//! Never here: rules, states or matching.

mod levels;
mod slots;
mod support;

pub(crate) use slots::{Slot, SlotId};
pub(crate) use support::{Outcome, Preference, PreferenceId};

use crate::arena::{Arena, handle};
use crate::matcher::{TokenId, Watcher};
use crate::value::{Id, Val, word};
use mindwright_core::{Map, share};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

handle! {
    /// A working-memory element.
    WmeId
}

/// A state's depth, or that of the highest state that an identifier is linked to.
pub(crate) type Level = u16;

pub(crate) const TOP: Level = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Role {
    #[default]
    Plain,
    State,
    /// A state that has been removed.
    Ended,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Object {
    pub letter: u8,
    pub role: Role,
    pub level: Level,
    pub number: u64,
    /// The long-term memory that it is an instance of, or 0.
    pub memory: u64,
    /// Its newest slot.
    slots: SlotId,
    slot_count: u32,
    /// Its slots, by the hash of their attribute. The length is a power of two.
    table: SmallVec<[SlotId; 8]>,
    /// The slot of the conditions that take any of its attributes.
    pub any: SlotId,
    /// A bit for each attribute that a guard has found wanting in it.
    pub wanting: u32,
    /// The newest element whose value it is.
    links: WmeId,
    /// What the search for levels last found out about it.
    stamp: u64,
}

/// Who keeps an element in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Source {
    #[default]
    Preferences,
    Architecture,
    /// The world, or a command.
    Input,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Status {
    #[default]
    Gone,
    /// It has preferences, but they have not put it in memory.
    Latent,
    /// It is in memory, and the matcher has yet to see it.
    New,
    Matched,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Wme {
    pub id: Id,
    pub attribute: Val,
    pub value: Val,
    pub timetag: u64,
    pub acceptable: bool,
    pub source: Source,
    pub status: Status,
    /// Whether its preferences have changed since they were last weighed.
    stirred: bool,
    /// The level of its identifier if that is a state, or else 0.
    pub state_level: Level,
    /// The same, but only if this is the state's selected operator.
    pub operator_level: Level,
    /// The preference that explains it, if any does.
    pub support: PreferenceId,
    /// The state that ends if this element is retracted.
    pub dependent: Id,
    /// The newest partial match that ends with it.
    pub tokens: TokenId,
    pub slot: SlotId,
    /// The next older element of its slot.
    pub next: WmeId,
    previous: WmeId,
    /// Its neighbours among the elements with the same identifier as their value.
    next_link: WmeId,
    previous_link: WmeId,
    /// The newest preference for it.
    preferences: PreferenceId,
}

impl Wme {
    #[inline]
    pub fn is_present(&self) -> bool {
        matches!(self.status, Status::New | Status::Matched)
    }

    pub fn triple(&self) -> [Val; 3] {
        [self.id.into(), self.attribute, self.value]
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Memory {
    /// The blank object lists others for the matcher to start from.
    pub objects: Arena<Id, Object>,
    pub wmes: Arena<WmeId, Wme>,
    pub slots: Arena<SlotId, Slot>,
    pub preferences: Arena<PreferenceId, Preference>,
    /// Roughly the sum of the slots' `room`.
    pub room_for_watchers: u64,
    /// Where the elements of large slots are, if preferences make them.
    index: Map<(SlotId, Val), WmeId>,
    stirred: Vec<WmeId>,
    /// Those that lost a preference when a decision was undone. They are not weighed until the next wave or decision.
    pub lingering: Vec<WmeId>,
    /// The changes that the matcher has yet to see. An element that came and went is only among the `added`.
    pub added: Vec<WmeId>,
    pub removed: Vec<WmeId>,
    levels: levels::Levels,
    /// The last number that was given with each letter.
    pub numbers: [u64; 26],
    /// The last timetag, which is also the number of additions.
    pub timetag: u64,
    pub removals: u64,
}

share!(Memory {
    shared: [],
    own: [
        objects,
        wmes,
        slots,
        preferences,
        room_for_watchers,
        index,
        stirred,
        lingering,
        added,
        removed,
        levels,
        numbers,
        timetag,
        removals
    ]
});

impl Memory {
    /// A new identifier. It is named `I` unless `letter` is a letter.
    #[inline]
    pub fn new_id(&mut self, letter: u8, level: Level) -> Id {
        let letter = if letter.is_ascii_alphabetic() { letter.to_ascii_uppercase() } else { b'I' };
        let number = &mut self.numbers[usize::from(letter - b'A')];
        *number += 1;
        let (number, table) = (*number, SmallVec::from_buf([SlotId::NONE; 8]));
        self.objects.add(Object { letter, level, number, table, ..Object::default() })
    }

    /// Makes `id` a state, and gives the hidden element that offers it to the matcher.
    pub fn declare_state(&mut self, id: Id) -> WmeId {
        self.objects[id].role = Role::State;
        let wme = self.list(Val::STATES, id);
        self.wmes[wme].state_level = self.objects[id].level;
        wme
    }

    /// Offers `id` to the matcher under `attribute` of the blank object. That is no link, and has no timetag.
    pub fn list(&mut self, attribute: Val, id: Id) -> WmeId {
        let wme = self.enter(Id::NONE, attribute, id.into(), Source::Architecture);
        self.wmes[wme].status = Status::New;
        self.added.push(wme);
        wme
    }

    /// Adds an element that no preference backs. It stays until it is removed or its identifier is cut off.
    pub fn add(&mut self, id: Id, attribute: Val, value: Val, source: Source) -> WmeId {
        let wme = self.enter(id, attribute, value, source);
        self.show(wme);
        wme
    }

    /// Keeps `target` and its elements as a link from `id` would, by one that is latent for ever.
    pub fn hold(&mut self, id: Id, target: Id) -> WmeId {
        self.enter(id, word::NIL, target.into(), Source::Input)
    }

    #[inline]
    fn enter(&mut self, id: Id, attribute: Val, value: Val, source: Source) -> WmeId {
        let slot = self.slot(id, attribute);
        self.file(slot, value, source)
    }

    /// Files a latent element.
    #[inline(always)]
    fn file(&mut self, slot: SlotId, value: Val, source: Source) -> WmeId {
        let wme = self.wmes.take();
        let holder = &mut self.slots[slot];
        let (id, acceptable, next) = (holder.id, holder.attribute == Val::PROPOSALS, holder.first);
        let attribute = if acceptable { word::OPERATOR } else { holder.attribute };
        (holder.first, holder.size) = (wme, holder.size + 1);
        let &Object { role, level, .. } = &self.objects[id];
        let state_level = if role == Role::State { level } else { 0 };
        let operator_level = if holder.attribute == word::OPERATOR { state_level } else { 0 };
        self.wmes[wme] = Wme {
            id,
            attribute,
            value,
            acceptable,
            source,
            status: Status::Latent,
            state_level,
            operator_level,
            slot,
            next,
            ..Wme::default()
        };
        self.wmes[next].previous = wme;
        if let Some(target) = value.id().filter(|_| id != Id::NONE) {
            self.link(wme, level, target);
        }
        wme
    }

    #[inline]
    fn show(&mut self, wme: WmeId) {
        self.timetag += 1;
        (self.wmes[wme].status, self.wmes[wme].timetag) = (Status::New, self.timetag);
        self.added.push(wme);
    }

    /// Takes an element out, with any preferences for it. Nothing happens if it has gone already.
    #[inline]
    pub fn remove(&mut self, wme: WmeId) {
        let Wme { status, slot, next, previous, value, id, preferences, timetag, source, .. } = self.wmes[wme];
        if status == Status::Gone {
            return;
        }
        if status == Status::Matched {
            self.removed.push(wme);
        }
        self.removals += u64::from(timetag != 0);
        (self.wmes[wme].status, self.wmes[wme].preferences) = (Status::Gone, PreferenceId::NONE);
        self.drop_preferences(preferences);
        let holder = &mut self.slots[slot];
        holder.size -= 1;
        if holder.indexed && source == Source::Preferences {
            self.index.swap_remove(&(slot, value));
        }
        match previous.some() {
            Some(previous) => self.wmes[previous].next = next,
            None => holder.first = next,
        }
        self.wmes[next].previous = previous;
        if let Some(target) = value.id().filter(|_| id != Id::NONE) {
            self.unlink(wme, id, target);
        }
    }

    /// The elements of a slot, newest first, latent ones too.
    #[inline(always)]
    pub fn filed(&self, slot: SlotId) -> impl Iterator<Item = WmeId> {
        std::iter::successors(self.slots[slot].first.some(), |wme| self.wmes[*wme].next.some())
    }

    /// The elements of `id`, with a state's acceptable operators. The newest attribute and value come first.
    pub fn elements(&self, id: Id) -> impl Iterator<Item = WmeId> {
        self.entries(id).filter(|wme| self.wmes[*wme].is_present())
    }

    /// As [`Memory::elements`], and the latent ones too.
    pub fn entries(&self, id: Id) -> impl Iterator<Item = WmeId> {
        self.slots_of(id).flat_map(|slot| self.filed(slot))
    }

    /// The elements of `id` with this attribute, newest first. [`Val::PROPOSALS`] gives a state's acceptable operators.
    #[inline]
    pub fn elements_under(&self, id: Id, attribute: Val) -> impl Iterator<Item = WmeId> {
        self.filed(self.find_slot(id, attribute)).filter(|wme| self.wmes[*wme].is_present())
    }

    #[inline]
    pub fn values(&self, id: Id, attribute: Val) -> impl Iterator<Item = Val> {
        self.elements_under(id, attribute).map(|wme| self.wmes[wme].value)
    }

    /// Every element in memory, in no particular order.
    pub fn all(&self) -> impl Iterator<Item = WmeId> {
        self.wmes.iter().filter(|(_, wme)| wme.is_present() && wme.id != Id::NONE).map(|(handle, _)| handle)
    }

    /// Such as `S1`.
    pub fn name(&self, id: Id) -> String {
        format!("{}{}", char::from(self.objects[id].letter), self.objects[id].number)
    }

    /// Whether any change has yet to reach the matcher.
    #[inline]
    pub fn is_unsettled(&self) -> bool {
        !(self.stirred.is_empty() && self.added.is_empty() && self.removed.is_empty() && self.levels.are_settled())
    }

    pub fn warm(&self) {
        self.slots.warm(|slot| slot.watchers.first().map_or(0, Watcher::probe));
        self.objects.warm(|object| object.wanting);
        self.wmes.warm(|wme| wme.state_level.into());
        self.preferences.warm(|preference| preference.action);
    }

    pub fn bytes(&self) -> usize {
        let watchers = self.room_for_watchers as usize * size_of::<Watcher>();
        self.objects.bytes() + self.wmes.bytes() + self.slots.bytes() + self.preferences.bytes() + watchers
    }
}
