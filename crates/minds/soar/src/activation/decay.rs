//! Base-level decay: what a history of references is worth as it ages, and when it will have faded.

use mindwright_core::{Shared, share};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// How many cycles with references a history lists.
const RECENT: usize = 10;
/// The worth of a reference is tabulated up to this age.
const TABULATED: u32 = 2048;
/// A forecast takes no cycle to have had more references than this.
const BUSIEST: u32 = 49;
/// No run is this long.
const NEVER: u64 = 1 << 52;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct History {
    /// Cycles, and how many references each had, oldest first.
    recent: SmallVec<[(u64, u64); 2]>,
    /// How many references came before those.
    earlier: u64,
    first: u64,
}

impl History {
    pub fn is_empty(&self) -> bool {
        self.recent.is_empty()
    }

    /// The cycle of the last reference.
    pub fn last(&self) -> Option<u64> {
        self.recent.last().map(|(cycle, _)| *cycle)
    }

    pub fn add(&mut self, now: u64, count: u64) {
        match self.recent.len() {
            0 => self.first = now,
            RECENT => self.earlier = self.earlier.saturating_add(self.recent.remove(0).1),
            _ => {}
        }
        self.recent.push((now, count));
    }

    pub fn describe(&self, now: u64) -> String {
        let listed = self.recent.iter().fold(0u64, |total, (_, count)| total.saturating_add(*count));
        let lines = self.recent.iter().rev().map(|(cycle, count)| format!("\n {count} @ d{cycle} (-{})", now - cycle));
        let total = listed.saturating_add(self.earlier);
        format!("history ({listed}/{total}, first @ d{}):{}", self.first, lines.collect::<String>())
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Tables {
    /// What one reference is worth at each age.
    worths: Vec<f64>,
    /// How many cycles each number of references takes to fade on its own.
    lifetimes: Vec<u64>,
    /// The sum below which a history has faded.
    floor: f64,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Decay {
    /// The power of its age that a reference is worth, from -1 to 0.
    pub exponent: f64,
    /// The activation below which an element has faded.
    pub threshold: f64,
    /// Whether the references before the recent ones count, as if evenly spread (Petrov's approximation).
    pub counts_earlier: bool,
    tables: Shared<Tables>,
}

share!(Decay { shared: [tables], own: [exponent, threshold, counts_earlier] });

impl Default for Decay {
    fn default() -> Decay {
        Decay { exponent: -0.5, threshold: -2.0, counts_earlier: false, tables: Shared::default() }
    }
}

impl Decay {
    /// Must follow any change of the settings.
    pub fn tabulate(&mut self) {
        let lifetime = |count| libm::exp((self.threshold - libm::log(f64::from(count))) / self.exponent).ceil() as u64;
        self.tables = Shared::new(Tables {
            worths: [0.0].into_iter().chain((1..TABULATED).map(|age| libm::pow(age.into(), self.exponent))).collect(),
            lifetimes: [0].into_iter().chain((1..=BUSIEST).map(|count| lifetime(count).min(NEVER))).collect(),
            floor: libm::exp(self.threshold),
        });
    }

    #[inline]
    fn worth(&self, age: u64) -> f64 {
        let known = usize::try_from(age).ok().and_then(|age| self.tables.worths.get(age));
        known.copied().unwrap_or_else(|| libm::pow(age as f64, self.exponent))
    }

    /// The activation is the logarithm of this. A reference is worth nothing in its own cycle.
    pub fn sum(&self, history: &History, now: u64) -> f64 {
        let recent = history.recent.iter().rev().map(|(cycle, count)| *count as f64 * self.worth(now - cycle)).sum();
        match history.recent.first() {
            Some((oldest, _)) if self.counts_earlier && history.earlier > 0 => {
                let (near, far, power) = ((now - oldest) as f64, (now - history.first) as f64, 1.0 + self.exponent);
                let area = libm::pow(far, power) - libm::pow(near, power);
                recent + history.earlier as f64 * area / (power * (far - near))
            }
            _ => recent,
        }
    }

    pub fn has_faded(&self, history: &History, now: u64) -> bool {
        self.sum(history, now) < self.tables.floor
    }

    /// A quick guess at the cycles that a history has left: those that its entries would have alone, added up.
    pub fn forecast(&self, history: &History, now: u64) -> u64 {
        let lifetime = |count: u64| self.tables.lifetimes[count.min(BUSIEST.into()) as usize];
        history.recent.iter().map(|(cycle, count)| lifetime(*count).saturating_sub(now - cycle)).sum()
    }

    /// The fewest cycles after which a history has faded, and at least one.
    pub fn cycles_left(&self, history: &History, now: u64) -> u64 {
        let lasts = |cycles| self.sum(history, now + cycles) >= self.tables.floor;
        let (mut lasting, mut faded) = (0, 1);
        while faded < NEVER && lasts(faded) {
            (lasting, faded) = (faded, faded * 2);
        }
        while faded - lasting > 1 {
            let middle = u64::midpoint(lasting, faded);
            if lasts(middle) { lasting = middle } else { faded = middle }
        }
        faded
    }
}
