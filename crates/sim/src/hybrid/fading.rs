//! How the items of a memory fade: by ACT-R's base-level learning.

use mindwright_cognition::{Learning, Uses, base_level};
use mindwright_core::Time;
use serde::{Deserialize, Serialize};

/// How many of an item's uses are kept exactly. Earlier ones are only counted.
const RECENT: usize = 16;

/// An item that lasts longer than this many milliseconds, over 30 years, lasts for ever.
const LONGEST_MS: u64 = 1 << 40;

#[derive(Clone, Copy, Debug)]
pub struct Fading {
    /// Above 0 and below 1.
    pub decay: f32,
    /// An item goes when its activation falls below this.
    pub threshold: f32,
}

/// When an item was remembered, in milliseconds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct History {
    first: f64,
    count: f64,
    recent: Vec<f64>,
}

fn millis(time: Time) -> f64 {
    time.0 as f64 / 1000.0
}

impl History {
    pub fn new(now: Time) -> History {
        History { first: millis(now), count: 1.0, recent: vec![millis(now)] }
    }

    pub fn add(&mut self, now: Time) {
        if self.recent.len() == RECENT {
            self.recent.remove(0);
        }
        self.recent.push(millis(now));
        self.count += 1.0;
    }
}

impl Fading {
    pub(super) fn activation(self, history: &History, now: Time) -> f32 {
        let uses = Uses { created: history.first, count: history.count, references: &history.recent };
        base_level(&uses, millis(now), self.decay, Learning::Hybrid(RECENT as f64))
    }

    /// The first whole millisecond after `now` at which an item is below the threshold.
    pub(super) fn end(self, history: &History, now: Time) -> Option<Time> {
        let has_faded = |after: u64| self.activation(history, now + Time::from_millis(after)) < self.threshold;
        let (mut kept, mut gone) = (0, 1);
        while !has_faded(gone) {
            (kept, gone) = (gone, Some(gone * 4).filter(|after| *after <= LONGEST_MS)?);
        }
        while gone - kept > 1 {
            let middle = kept.midpoint(gone);
            *(if has_faded(middle) { &mut gone } else { &mut kept }) = middle;
        }
        Some(now + Time::from_millis(gone))
    }
}
