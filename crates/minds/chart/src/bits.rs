//! Sets of states, which go through their members in document order.

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bits(SmallVec<[u64; 2]>);

impl Bits {
    pub fn new(size: usize) -> Bits {
        Bits(smallvec![0; size.div_ceil(64)])
    }

    pub fn has(&self, at: u32) -> bool {
        self.0.get(at as usize / 64).is_some_and(|word| word >> (at % 64) & 1 == 1)
    }

    /// Returns whether it is new.
    pub fn insert(&mut self, at: u32) -> bool {
        let is_new = !self.has(at);
        self.0[at as usize / 64] |= 1 << (at % 64);
        is_new
    }

    pub fn remove(&mut self, at: u32) {
        self.0[at as usize / 64] &= !(1 << (at % 64));
    }

    /// The first member that is at least `from` and less than `end`.
    pub fn first_in(&self, from: u32, end: u32) -> Option<u32> {
        let (mut word, mut mask) = (from / 64, u64::MAX << (from % 64));
        while word * 64 < end {
            match self.0.get(word as usize)? & mask {
                0 => (word, mask) = (word + 1, u64::MAX),
                bits => return Some(word * 64 + bits.trailing_zeros()).filter(|found| *found < end),
            }
        }
        None
    }

    pub fn first_from(&self, from: u32) -> Option<u32> {
        self.first_in(from, u32::MAX)
    }

    pub fn within(&self, from: u32, end: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(self.first_in(from, end), move |at| self.first_in(at + 1, end))
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.within(0, u32::MAX)
    }
}
