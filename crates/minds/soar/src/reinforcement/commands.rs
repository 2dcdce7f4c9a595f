//! The `rl` command.

use super::apoptosis::Scope;
use super::shown;
use super::update::{Decay, Local, Method};
use crate::agent::Agent;
use crate::commands::options::Options;
use crate::commands::settings::{Setting, adjust, choice, name_of, number, on_or_off, switch};
use crate::commands::{Reply, Word};

const METHODS: &[(&str, Method)] = &[
    ("sarsa", Method::Sarsa),
    ("q-learning", Method::Q),
    ("on-policy-gq-lambda", Method::OnPolicyGq),
    ("off-policy-gq-lambda", Method::OffPolicyGq),
];
const DECAYS: &[(&str, Decay)] = &[
    ("normal", Decay::None),
    ("exp", Decay::Reciprocal),
    ("log", Decay::Logarithmic),
    ("delta-bar-delta", Decay::DeltaBarDelta),
];
const SCOPES: &[(&str, Scope)] = &[("none", Scope::None), ("chunks", Scope::Chunks), ("rl-chunks", Scope::RlChunks)];

pub(super) fn fraction(text: &str) -> Result<f64, String> {
    number(text, "a number from 0 to 1", |it| (0.0..=1.0).contains(it))
}

pub(super) fn positive(text: &str) -> Result<f64, String> {
    number(text, "a number above 0", |it: &f64| *it > 0.0 && it.is_finite())
}

/// A setting that is one field, with how it is shown and read.
macro_rules! plain {
    ($name:literal, $field:ident, $show:expr, $read:expr) => {
        Setting {
            names: &[$name],
            get: |agent| $show(agent.reinforcement.settings.$field),
            set: |agent, text| $read(text).map(|value| agent.reinforcement.settings.$field = value),
        }
    };
}

const SETTINGS: &[Setting] = &[
    Setting { names: &["learning"], get: |agent| on_or_off(agent.reinforcement.is_on), set: set_learning },
    plain!("temporal-extension", spans_gaps, on_or_off, switch),
    plain!("discount-rate", discount, shown, fraction),
    plain!("learning-policy", method, |it| name_of(it, METHODS), |text| choice(text, METHODS)),
    plain!("learning-rate", rate, shown, fraction),
    plain!("hrl-discount", discounts_substates, on_or_off, switch),
    plain!("temporal-discount", discounts_gaps, on_or_off, switch),
    plain!("step-size-parameter", step_size, shown, fraction),
    plain!("eligibility-trace-decay-rate", trace_decay, shown, fraction),
    plain!("eligibility-trace-tolerance", trace_tolerance, shown, positive),
    plain!("chunk-stop", ignores_values, on_or_off, switch),
    plain!("decay-mode", decay, |it| name_of(it, DECAYS), |text| choice(text, DECAYS)),
    plain!("meta", documents, on_or_off, switch),
    plain!("meta-learning-rate", meta_rate, shown, fraction),
    Setting {
        names: &["apoptosis"],
        get: |agent| name_of(agent.reinforcement.apoptosis.scope(), SCOPES),
        set: |agent, text| choice(text, SCOPES).map(|scope| agent.reinforcement.apoptosis.set_scope(scope)),
    },
    Setting {
        names: &["apoptosis-decay"],
        get: |agent| shown(-agent.reinforcement.apoptosis.decay.exponent),
        set: |agent, text| {
            let decay: f64 = number(text, "a number between 0 and 1", |it| 0.0 < *it && *it < 1.0)?;
            without_apoptosis(agent).map(|()| agent.reinforcement.apoptosis.decay.exponent = -decay)
        },
    },
    Setting {
        names: &["apoptosis-thresh"],
        get: |agent| shown(agent.reinforcement.apoptosis.decay.threshold),
        set: |agent, text| {
            let depth = positive(text)?;
            without_apoptosis(agent).map(|()| agent.reinforcement.apoptosis.decay.threshold = -depth)
        },
    },
    Setting {
        names: &["update-log-path"],
        get: |_| String::new(),
        set: |_, text| {
            only(text.is_empty(), "no path, as a log file is not supported (`trace --rl` prints the updates)")
        },
    },
    Setting {
        names: &["trace"],
        get: |_| on_or_off(false),
        set: |_, text| only(!switch(text)?, "only `off`, as the graph of choices is not supported"),
    },
];

fn only(fits: bool, wanted: &str) -> Result<(), String> {
    if fits { Ok(()) } else { Err(wanted.into()) }
}

fn without_apoptosis(agent: &Agent) -> Result<(), String> {
    only(agent.reinforcement.apoptosis.scope() == Scope::None, "a value only while `apoptosis` is `none`")
}

fn set_learning(agent: &mut Agent, text: &str) -> Result<(), String> {
    agent.reinforcement.is_on = switch(text)?;
    if !agent.reinforcement.is_on {
        agent.states.iter_mut().for_each(|state| state.reinforcement = Local::default());
    }
    Ok(())
}

pub(crate) fn command(agent: &mut Agent, words: &[Word]) -> Reply {
    let Some((first, rest)) = words.split_first().filter(|(first, _)| first.text.starts_with('-')) else {
        return adjust(agent, SETTINGS, words);
    };
    let flags = [('g', "get"), ('s', "set"), ('S', "stats"), ('t', "trace")];
    match Options::read(&words[..1], &flags)?.last_of("St") {
        Some('S') => statistics(agent, rest),
        Some(_) => {
            let problem = first.error("`rl --trace`, the graph of choices, is not supported");
            Err(problem.help("`trace --rl` prints each update").into())
        }
        None => adjust(agent, SETTINGS, rest),
    }
}

fn statistics(agent: &Agent, names: &[Word]) -> Reply {
    let totals = &agent.reinforcement.totals;
    let all = [
        ("update-error", "Error from last update", totals.last_error),
        ("total-reward", "Total reward in last cycle", totals.last_reward),
        ("global-reward", "Global reward since init", totals.reward),
    ];
    match names {
        [] => Ok(all.map(|(_, label, value)| format!("{label}: {}\n", shown(value))).concat()),
        [name] => all.iter().find(|it| it.0 == name.text).map(|it| shown(it.2)).ok_or_else(|| {
            let problem = name.error(format!("there is no statistic `{}`", name.text));
            problem.suggest(&name.text, all.map(|it| it.0)).into()
        }),
        [_, extra, ..] => Err(extra.error("`rl --stats` takes one name").into()),
    }
}
