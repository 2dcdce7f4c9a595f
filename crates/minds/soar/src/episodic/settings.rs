//! The settings of episodic memory.

use crate::agent::Agent;
use crate::commands::inert;
use crate::commands::settings::{Setting, choice, name_of, number, on_or_off, switch};
use crate::cycle::Phase;
use crate::value::{Val, word};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// What ends an episode.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Trigger {
    Never,
    /// A new element on the output link.
    Output,
    Decision,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Settings {
    /// The phase at whose end it records and answers.
    pub phase: Phase,
    pub trigger: Trigger,
    /// Whether to record at the next chance, whatever the trigger says.
    pub force: Option<bool>,
    /// The attributes that are not recorded.
    pub exclusions: SmallVec<[Val; 2]>,
    /// From 0 to 1. Below 1, the leaves of a cue are weighted by their activation.
    pub balance: f64,
    pub matches_graphs: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            phase: Phase::Output,
            trigger: Trigger::Decision,
            force: None,
            exclusions: SmallVec::from_buf([word::EPMEM, word::SMEM]),
            balance: 1.0,
            matches_graphs: true,
        }
    }
}

const PHASES: &[(&str, Phase)] = &[("output", Phase::Output), ("selection", Phase::Decide)];
const TRIGGERS: &[(&str, Trigger)] =
    &[("none", Trigger::Never), ("output", Trigger::Output), ("dc", Trigger::Decision)];
const FORCES: &[(&str, Option<bool>)] = &[("remember", Some(true)), ("ignore", Some(false)), ("off", None)];

/// Checks for one of the words in `names`.
fn one_of(names: &'static str) -> impl Fn(&str) -> Result<(), String> {
    move |text| choice(text, &names.split(' ').map(|name| (name, ())).collect::<Vec<_>>())
}

fn in_memory(text: &str) -> Result<(), String> {
    let wanted = "only `memory` (database files are not supported: episodes are saved with the agent)";
    if text == "memory" { Ok(()) } else { Err(wanted.into()) }
}

/// Excludes an attribute, or includes one that was excluded.
fn toggle_exclusion(agent: &mut Agent, name: &str) {
    let (attribute, exclusions) = (agent.symbols.text(name), &mut agent.episodic.settings.exclusions);
    match exclusions.iter().position(|known| *known == attribute) {
        Some(place) => {
            exclusions.remove(place);
            agent.episodic.recorder.consider(&agent.memory, agent.memory.all());
        }
        None => exclusions.push(attribute),
    }
}

pub(super) const TABLE: &[Setting] = &[
    Setting {
        names: &["learning"],
        get: |agent| on_or_off(agent.episodic.is_on),
        set: |agent, text| switch(text).map(|is_on| agent.episodic.is_on = is_on),
    },
    Setting {
        names: &["phase"],
        get: |agent| name_of(agent.episodic.settings.phase, PHASES),
        set: |agent, text| choice(text, PHASES).map(|phase| agent.episodic.settings.phase = phase),
    },
    Setting {
        names: &["trigger"],
        get: |agent| name_of(agent.episodic.settings.trigger, TRIGGERS),
        set: |agent, text| choice(text, TRIGGERS).map(|trigger| agent.episodic.settings.trigger = trigger),
    },
    Setting {
        names: &["force"],
        get: |agent| name_of(agent.episodic.settings.force, FORCES),
        set: |agent, text| choice(text, FORCES).map(|force| agent.episodic.settings.force = force),
    },
    Setting {
        names: &["exclusions"],
        get: |agent| {
            let names = agent.episodic.settings.exclusions.iter().filter_map(|it| agent.symbols.as_text(*it));
            names.collect::<Vec<_>>().join(", ")
        },
        set: |agent, text| {
            toggle_exclusion(agent, text);
            Ok(())
        },
    },
    Setting {
        names: &["balance"],
        get: |agent| agent.episodic.settings.balance.to_string(),
        set: |agent, text| {
            let balance = number(text, "a number from 0 to 1", |balance| (0.0..=1.0).contains(balance));
            balance.map(|balance| agent.episodic.settings.balance = balance)
        },
    },
    Setting {
        names: &["graph-match"],
        get: |agent| on_or_off(agent.episodic.settings.matches_graphs),
        set: |agent, text| switch(text).map(|is_on| agent.episodic.settings.matches_graphs = is_on),
    },
    inert!("graph-match-ordering", "undefined", one_of("undefined dfs mcv")),
    inert!("database", "memory", in_memory),
    inert!("append", "off", switch),
    inert!("path", "", Ok::<_, String>),
    inert!("lazy-commit", "on", switch),
    inert!("page-size", "8k", one_of("1k 2k 4k 8k 16k 32k 64k")),
    inert!("cache-size", "10000", |text| number(text, "a whole number from 1", |pages: &u64| *pages > 0)),
    inert!("optimization", "performance", one_of("safety performance")),
    inert!("timers", "off", one_of("off one two three")),
    inert!("merge", "none", one_of("none add")),
];
