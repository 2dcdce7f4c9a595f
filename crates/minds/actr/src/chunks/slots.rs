//! The contents of a chunk.

use crate::schema::Slot;
use mindwright_lisp::Val;
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Filled {
    slot: Slot,
    /// How many of the others were filled before it.
    turn: u32,
    value: Val,
}

/// The filled slots of a chunk, in the order of their declaration. They also know the order they were filled in.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Slots(SmallVec<[Filled; 5]>);

impl Clone for Slots {
    #[inline]
    fn clone(&self) -> Slots {
        Slots(SmallVec::from_slice(&self.0))
    }

    #[inline]
    fn clone_from(&mut self, other: &Slots) {
        self.0.clear();
        self.0.extend_from_slice(&other.0);
    }
}

impl Slots {
    #[inline]
    pub fn get(&self, slot: Slot) -> Val {
        self.0.iter().find(|filled| filled.slot == slot).map_or(Val::NIL, |filled| filled.value)
    }

    /// The values of several slots, in one pass.
    #[inline]
    pub fn get_each<const N: usize>(&self, slots: [Slot; N]) -> [Val; N] {
        let (mut values, highest) = ([Val::NIL; N], slots.into_iter().fold(0, Slot::max));
        let lowest = slots.into_iter().fold(highest, Slot::min);
        for filled in self.0.iter().filter(|filled| (lowest..=highest).contains(&filled.slot)) {
            (0..N).filter(|index| slots[*index] == filled.slot).for_each(|index| values[index] = filled.value);
        }
        values
    }

    #[inline]
    pub fn set(&mut self, slot: Slot, value: Val) {
        match self.0.iter_mut().find(|filled| filled.slot == slot) {
            Some(filled) if value.is_true() => filled.value = value,
            None if value.is_nil() => {}
            _ => self.fill_or_empty(slot, value),
        }
    }

    fn fill_or_empty(&mut self, slot: Slot, value: Val) {
        let count = self.0.len();
        let index = self.0.iter().position(|filled| filled.slot >= slot).unwrap_or(count);
        if value.is_true() {
            self.0.insert(index, Filled { slot, turn: count as u32, value })
        } else {
            self.empty(index)
        }
    }

    fn empty(&mut self, index: usize) {
        let turn = self.0.remove(index).turn;
        self.0.iter_mut().for_each(|filled| filled.turn -= u32::from(filled.turn > turn));
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Slot, Val)> + DoubleEndedIterator + Clone {
        self.0.iter().map(|filled| (filled.slot, filled.value))
    }

    pub fn values(&self) -> impl Iterator<Item = Val> {
        self.iter().map(|(_, value)| value)
    }

    /// The slot filled last comes first. Activation spreads in this order, and a chunk's specification is its reverse.
    pub fn newest_first(&self) -> SmallVec<[(Slot, Val); 12]> {
        let mut ordered = smallvec![(0, Val::NIL); self.0.len()];
        for filled in &self.0 {
            ordered[self.0.len() - 1 - filled.turn as usize] = (filled.slot, filled.value);
        }
        ordered
    }

    /// As if filled in the opposite order. `define-chunks` fills the slot that is written first last.
    pub fn reversed(mut self) -> Slots {
        let count = self.0.len() as u32;
        self.0.iter_mut().for_each(|filled| filled.turn = count - 1 - filled.turn);
        self
    }

    /// The same slots with other values. `pairs` has each, in the order that they were filled, and no `nil`.
    #[inline]
    pub fn refilled(&self, pairs: &[(Slot, Val)]) -> Slots {
        let mut slots = self.clone();
        slots.0.iter_mut().for_each(|filled| filled.value = pairs[filled.turn as usize].1);
        slots
    }

    /// Makes [`Slots::newest_first`] the order of declaration.
    pub fn sort(&mut self) {
        self.0.iter_mut().rev().zip(0..).for_each(|(filled, turn)| filled.turn = turn);
    }
}

impl FromIterator<(Slot, Val)> for Slots {
    #[inline]
    fn from_iter<I: IntoIterator<Item = (Slot, Val)>>(pairs: I) -> Slots {
        let pairs = pairs.into_iter();
        let mut slots = Slots(SmallVec::with_capacity(pairs.size_hint().0));
        for (slot, value) in pairs {
            match slots.0.last() {
                Some(last) if last.slot >= slot => slots.set(slot, value),
                _ if value.is_nil() => {}
                _ => slots.0.push(Filled { slot, turn: slots.0.len() as u32, value }),
            }
        }
        slots
    }
}
