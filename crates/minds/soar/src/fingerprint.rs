//! A hash that stands for what it was made from: rules and negations with the same one are taken to be the same.
//!
//! The hash of a table will not do. It is linear, so that turning the signs of two floats leaves it as it was.

use std::hash::{Hash, Hasher};

const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

pub(crate) struct Fingerprint(u64);

impl Default for Fingerprint {
    fn default() -> Fingerprint {
        Fingerprint(ODD)
    }
}

impl Fingerprint {
    pub fn of(value: impl Hash) -> u64 {
        let mut fingerprint = Fingerprint::default();
        value.hash(&mut fingerprint);
        fingerprint.finish()
    }
}

impl Hasher for Fingerprint {
    #[inline]
    fn write_u64(&mut self, word: u64) {
        let product = u128::from(self.0 ^ word) * u128::from(ODD);
        self.0 = (product as u64 ^ (product >> 64) as u64).wrapping_add(ODD);
    }

    /// It is the same on every target.
    #[inline]
    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for word in bytes.chunks(8) {
            self.write_u64(word.iter().fold(0, |word, byte| word << 8 | u64::from(*byte)));
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
