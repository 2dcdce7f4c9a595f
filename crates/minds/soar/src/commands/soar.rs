//! `soar`: restarting and stopping an agent, and the settings of its cycle.

use super::settings::{Setting, adjust, choice, name_of, number, on_or_off, switch};
use super::{Reply, Word, general};
use crate::agent::Agent;
use crate::cycle::Phase;

const PHASES: &[(&str, Phase)] = &[
    ("input", Phase::Input),
    ("propose", Phase::Propose),
    ("decision", Phase::Decide),
    ("decide", Phase::Decide),
    ("apply", Phase::Apply),
    ("output", Phase::Output),
];

fn at_least(text: &str, least: u64) -> Result<u64, String> {
    number(text, &format!("a whole number from {least} up"), |count| *count >= least)
}

/// A setting that only tunes the reference, and is remembered to no effect.
macro_rules! inert {
    ($name:literal, $default:literal, $check:expr) => {
        Setting {
            names: &[$name],
            // Several commands have a setting of the same name, such as `timers`.
            get: |agent| agent.inert_setting(concat!(module_path!(), " ", $name)).unwrap_or($default).into(),
            set: |agent, text| $check(text).map(|_| agent.set_inert(concat!(module_path!(), " ", $name), text)),
        }
    };
}
pub(crate) use inert;

impl Agent {
    pub fn inert_setting(&self, name: &str) -> Option<&str> {
        self.shell.customs.inert.get(name).map(String::as_str)
    }

    pub fn set_inert(&mut self, name: &str, value: &str) {
        self.shell.customs.edit().inert.insert(name.into(), value.into());
    }
}

const SETTINGS: &[Setting] = &[
    Setting {
        names: &["keep-all-top-oprefs"],
        get: |agent| on_or_off(agent.settings.keeps_all_preferences),
        set: |agent, text| switch(text).map(|flag| agent.settings.keeps_all_preferences = flag),
    },
    inert!("max-dc-time", "0", |text| at_least(text, 0)),
    Setting {
        names: &["max-elaborations"],
        get: |agent| agent.settings.max_elaborations.to_string(),
        set: |agent, text| at_least(text, 0).map(|count| agent.settings.max_elaborations = count),
    },
    Setting {
        names: &["max-goal-depth"],
        get: |agent| agent.settings.max_goal_depth.to_string(),
        set: |agent, text| at_least(text, 1).map(|count| agent.settings.max_goal_depth = count),
    },
    Setting {
        names: &["max-gp"],
        get: |agent| agent.shell.customs.max_gp.to_string(),
        set: |agent, text| at_least(text, 1).map(|count| agent.shell.customs.edit().max_gp = count),
    },
    inert!("max-memory-usage", "100000000", |text| at_least(text, 1)),
    Setting {
        names: &["max-nil-output-cycles"],
        get: |agent| agent.shell.customs.max_nil_output_cycles.to_string(),
        set: |agent, text| at_least(text, 1).map(|count| agent.shell.customs.edit().max_nil_output_cycles = count),
    },
    Setting {
        names: &["stop-phase"],
        get: |agent| name_of(agent.shell.customs.stop_phase, PHASES),
        set: |agent, text| choice(text, PHASES).map(|phase| agent.shell.customs.edit().stop_phase = phase),
    },
    inert!("tcl", "off", switch),
    inert!("timers", "on", switch),
    Setting {
        names: &["wait-snc"],
        get: |agent| on_or_off(agent.settings.waits),
        set: |agent, text| switch(text).map(|flag| agent.settings.waits = flag),
    },
];

/// As [`adjust`], and a value may be written as an option, as in `waitsnc --on` or `set-stop-phase --before --input`.
pub(crate) fn adjust_with_options(agent: &mut Agent, table: &[Setting], words: &[Word]) -> Reply {
    let is_phase = words.iter().any(|word| word.text == "stop-phase");
    let plain = |word: &Word| {
        Some(word.replaced(match &*word.text {
            "-A" | "-B" | "--after" | "--before" | "--After" | "--Before" | "?" | "help" => return None,
            "-e" | "--enable" => "on",
            "-d" if is_phase => "decision",
            "-d" | "--disable" => "off",
            "-a" => "apply",
            "-i" => "input",
            "-o" => "output",
            "-p" | "--proposal" => "propose",
            "--get" | "--set" => &word.text,
            other => other.trim_start_matches("--"),
        }))
    };
    let words: Vec<Word> = words.iter().filter_map(plain).collect();
    let reply = adjust(agent, table, &words)?;
    Ok(if let [name] = &words[..] { format!("{} is {reply}\n", name.text) } else { reply })
}

pub(super) fn command(agent: &mut Agent, words: &[Word]) -> Reply {
    match words.first().map(|word| &*word.text) {
        Some("init") => {
            agent.refuse_while_firing("soar init")?;
            agent.restart();
        }
        Some("stop") => agent.cycle.is_interrupted = true,
        Some("version") => return Ok(format!("Soar 9.6 in mindwright {}\n", env!("CARGO_PKG_VERSION"))),
        Some("tcl") if words.get(1).is_some_and(|word| matches!(&*word.text, "on" | "--on" | "-e" | "--enable")) => {
            return general::refuse_tcl();
        }
        _ => return adjust_with_options(agent, SETTINGS, words),
    }
    Ok(String::new())
}
