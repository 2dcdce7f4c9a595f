//! The settings of semantic memory.

use crate::commands::inert;
use crate::commands::settings::{Setting, choice, name_of, number, on_or_off, switch};
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Mode {
    Recency,
    Frequency,
    BaseLevel,
}

/// When base levels are worked out, besides at an access.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Policy {
    Stable,
    /// For every candidate of a query.
    Naive,
    /// When a concept's latest access reaches one of the refresh ages.
    Incremental,
}

const MODES: &[(&str, Mode)] =
    &[("recency", Mode::Recency), ("frequency", Mode::Frequency), ("base-level", Mode::BaseLevel)];
const POLICIES: &[(&str, Policy)] =
    &[("stable", Policy::Stable), ("naive", Policy::Naive), ("incremental", Policy::Incremental)];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Settings {
    pub mode: Mode,
    pub activates_on_query: bool,
    /// Whether a store by a rule counts as an access.
    pub activates_on_add: bool,
    pub decay: f64,
    pub policy: Policy,
    /// In accesses, rising.
    pub refresh_ages: SmallVec<[u64; 2]>,
    /// How many accesses before the first an unused concept counts as having been used.
    pub unused_age: u64,
    pub inhibits: bool,
    /// A concept with this many facts is large.
    pub large: u64,
    pub first_number: u64,
    /// The least activation that still spreads.
    pub baseline: f64,
    /// The part of a concept's spread that goes on along its links.
    pub continuation: f64,
    /// How many links are followed from one source, and how far.
    pub most_links: u64,
    pub deepest: u64,
    pub avoids_loops: bool,
    /// Whether working-memory activation sets the strength of sources, and the weights of links.
    pub weighs_sources: bool,
    pub learns_weights: bool,
    /// The part of a weight that one reference leaves as it was.
    pub weight_inertia: f64,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            mode: Mode::Recency,
            activates_on_query: true,
            activates_on_add: false,
            decay: 0.5,
            policy: Policy::Stable,
            refresh_ages: smallvec![10],
            unused_age: 0,
            inhibits: false,
            large: 100,
            first_number: 1,
            baseline: 0.0001,
            continuation: 0.9,
            most_links: 300,
            deepest: 10,
            avoids_loops: false,
            weighs_sources: false,
            learns_weights: false,
            weight_inertia: 0.99,
        }
    }
}

impl Settings {
    /// Adds a refresh age, or removes one that is there.
    fn toggle_age(&mut self, age: u64) {
        match self.refresh_ages.binary_search(&age) {
            Ok(place) => _ = self.refresh_ages.remove(place),
            Err(place) => self.refresh_ages.insert(place, age),
        }
    }
}

fn positive(text: &str) -> Result<f64, String> {
    number(text, "a number above 0", |x: &f64| *x > 0.0 && x.is_finite())
}

fn whole(text: &str, least: u64, most: u64) -> Result<u64, String> {
    let wanted = match most {
        ANY => format!("a whole number of at least {least}"),
        _ => format!("a whole number from {least} to {most}"),
    };
    number(text, &wanted, |n| (least..=most).contains(n))
}

fn one_of(text: &str, names: &[&str]) -> Result<(), String> {
    choice(text, &names.iter().map(|name| (*name, ())).collect::<Vec<_>>())
}

const ANY: u64 = i64::MAX as u64;

macro_rules! setting {
    ($name:literal, $field:ident, $show:expr, $read:expr) => {
        Setting {
            names: &[$name],
            get: |agent| $show(agent.semantic.settings.$field),
            set: |agent, text| $read(text).map(|value| agent.semantic.settings.$field = value),
        }
    };
}

fn plainly(number: impl ToString) -> String {
    number.to_string()
}

pub(super) const TABLE: &[Setting] = &[
    Setting {
        names: &["learning"],
        get: |agent| on_or_off(agent.semantic.is_on),
        set: |agent, text| switch(text).map(|is_on| agent.semantic.is_on = is_on),
    },
    Setting {
        names: &["activation-mode"],
        get: |agent| name_of(agent.semantic.settings.mode, MODES),
        set: |agent, text| match choice(text, MODES)? {
            Mode::Recency | Mode::Frequency if agent.semantic.spreads => {
                Err("`base-level` while `spreading` is on".into())
            }
            mode => {
                agent.semantic.settings.mode = mode;
                Ok(())
            }
        },
    },
    setting!("activate-on-query", activates_on_query, on_or_off, switch),
    setting!("activate-on-add", activates_on_add, on_or_off, switch),
    setting!("base-decay", decay, plainly, positive),
    setting!("base-update-policy", policy, |policy| name_of(policy, POLICIES), |text| choice(text, POLICIES)),
    Setting {
        names: &["base-incremental-threshes"],
        get: |agent| {
            let mut ages: Vec<String> = agent.semantic.settings.refresh_ages.iter().map(plainly).collect();
            ages.sort();
            ages.join(", ")
        },
        set: |agent, text| whole(text, 1, ANY).map(|age| agent.semantic.settings.toggle_age(age)),
    },
    setting!("base-unused-age-offset", unused_age, plainly, |text| whole(text, 0, ANY)),
    setting!("base-inhibition", inhibits, on_or_off, switch),
    setting!("thresh", large, plainly, |text| whole(text, 0, ANY)),
    Setting {
        names: &["initial-variable-id"],
        get: |agent| plainly(agent.semantic.settings.first_number),
        set: |agent, text| {
            agent.semantic.settings.first_number = whole(text, 1, ANY)?;
            agent.semantic.store.number_from(agent.semantic.settings.first_number);
            Ok(())
        },
    },
    Setting {
        names: &["spreading"],
        get: |agent| on_or_off(agent.semantic.spreads),
        set: |agent, text| match switch(text)? {
            true if agent.semantic.settings.mode != Mode::BaseLevel => {
                Err("`off` until `activation-mode` is `base-level`".into())
            }
            spreads => {
                agent.switch_spreading(spreads);
                Ok(())
            }
        },
    },
    setting!("spreading-baseline", baseline, plainly, positive),
    setting!("spreading-continue-probability", continuation, plainly, positive),
    setting!("spreading-limit", most_links, plainly, |text| whole(text, 0, 1_000_000)),
    setting!("spreading-depth-limit", deepest, plainly, |text| whole(text, 0, 100)),
    setting!("spreading-loop-avoidance", avoids_loops, on_or_off, switch),
    setting!("spreading-wma-source", weighs_sources, on_or_off, switch),
    setting!("spreading-edge-updating", learns_weights, on_or_off, switch),
    setting!("spreading-edge-update-factor", weight_inertia, plainly, positive),
    Setting {
        names: &["database"],
        get: |_| "memory".into(),
        set: |_, text| match text {
            "memory" => Ok(()),
            _ => Err(format!("`memory` ({NO_DATABASE})")),
        },
    },
    inert!("append", "on", switch),
    inert!("path", "", Ok::<_, String>),
    inert!("lazy-commit", "on", switch),
    inert!("optimization", "performance", |text| one_of(text, &["performance", "safety"])),
    inert!("cache-size", "10000", |text| whole(text, 1, ANY)),
    inert!("page-size", "8k", |text| one_of(text, &["1k", "2k", "4k", "8k", "16k", "32k", "64k"])),
    inert!("timers", "off", |text| one_of(text, &["off", "one", "two", "three"])),
];

pub(super) const NO_DATABASE: &str =
    "database files are not supported: write one out with `smem --export FILE` in Soar, and `source` that file";
