//! The numbered names of new rules and renamed variables.
//!
//! Every composition uses up numbers, even when its result is not new. That shows in later names, so the numbers are
//! counted, but a name is spelt out only when it is needed.

use mindwright_core::Map;
use mindwright_lisp::{Lisp, Val};
use serde::{Deserialize, Serialize};

/// The next number for each stem.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Counters(Map<Val, u64>);

/// The names that are a stem and a number, less some that are in use.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Series {
    pub stem: Val,
    /// Its place in the counters.
    counter: u32,
    /// In order.
    taken: Vec<u64>,
}

impl Counters {
    pub fn series(&mut self, lisp: &Lisp, stem: Val, in_use: impl Iterator<Item = Val>) -> Series {
        let number = |name: Val| {
            let digits = lisp.word(name).strip_prefix(lisp.word(stem))?;
            digits.parse().ok().filter(|number: &u64| number.to_string() == digits)
        };
        let mut taken: Vec<u64> = in_use.filter_map(number).collect();
        taken.sort_unstable();
        let entry = self.0.entry(stem);
        let counter = entry.index() as u32;
        entry.or_default();
        Series { stem, counter, taken }
    }

    /// Uses up the next number of `series`.
    #[inline]
    pub fn advance(&mut self, series: &Series) -> u64 {
        let Some((_, next)) = self.0.get_index_mut(series.counter as usize) else { return 0 };
        while series.taken.binary_search(next).is_ok() {
            *next += 1;
        }
        *next += 1;
        *next - 1
    }

    pub fn name(&mut self, lisp: &mut Lisp, series: &Series) -> Val {
        lisp.intern(&format!("{}{}", lisp.word(series.stem), self.advance(series)))
    }
}
