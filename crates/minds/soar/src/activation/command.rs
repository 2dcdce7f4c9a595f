//! The command `wm activation`: its settings, its count, and the history of an element.

use super::forgetting::Policy;
use super::{Activation, Record};
use crate::agent::Agent;
use crate::commands::settings::{Setting, adjust, choice, name_of, number, on_or_off, switch};
use crate::commands::{Reply, Word};
use mindwright_core::Diagnostic;

const POLICIES: &[(&str, Policy)] =
    &[("off", Policy::Off), ("on", Policy::Forecast), ("naive", Policy::Sweep), ("bsearch", Policy::Search)];
const SCOPES: &[(&str, bool)] = &[("all", false), ("lti", true)];

/// The rate and the threshold are given without their sign, and shown with it.
const SETTINGS: &[Setting] = &[
    Setting {
        names: &["activation"],
        get: |agent| on_or_off(agent.activation.is_on),
        set: |agent, text| switch(text).map(|is_on| agent.activation.turn(is_on)),
    },
    Setting {
        names: &["decay-rate"],
        get: |agent| agent.activation.decay.exponent.to_string(),
        set: |agent, text| {
            let rate: f64 = number(text, "a number from 0 to 1", |rate| (0.0..=1.0).contains(rate))?;
            while_off(agent).map(|it| it.decay.exponent = -rate)
        },
    },
    Setting {
        names: &["petrov-approx"],
        get: |agent| on_or_off(agent.activation.decay.counts_earlier),
        set: |agent, text| switch(text).and_then(|flag| while_off(agent).map(|it| it.decay.counts_earlier = flag)),
    },
    Setting {
        names: &["decay-thresh"],
        get: |agent| agent.activation.decay.threshold.to_string(),
        set: |agent, text| {
            let depth: f64 = number(text, "a number above 0, which stands for its negative", |depth| *depth > 0.0)?;
            while_off(agent).map(|it| it.decay.threshold = -depth)
        },
    },
    Setting {
        names: &["forgetting"],
        get: |agent| name_of(agent.activation.forgetting.policy, POLICIES),
        set: |agent, text| choice(text, POLICIES).and_then(|new| while_off(agent).map(|it| it.forgetting.policy = new)),
    },
    Setting {
        names: &["forget-wme"],
        get: |agent| name_of(agent.activation.forgetting.only_memories, SCOPES),
        set: |agent, text| {
            choice(text, SCOPES).and_then(|flag| while_off(agent).map(|it| it.forgetting.only_memories = flag))
        },
    },
    Setting {
        names: &["fake-forgetting"],
        get: |agent| on_or_off(agent.activation.forgetting.pretends),
        set: |agent, text| switch(text).and_then(|flag| while_off(agent).map(|it| it.forgetting.pretends = flag)),
    },
    Setting { names: &["timers"], get: |_| "off".into(), set: |_, text| choice(text, &[("off", ()), ("one", ())]) },
    Setting {
        names: &["max-pow-cache"],
        get: |_| "10".into(),
        set: |agent, text| number(text, "a whole number above 0", |n: &u64| *n > 0).and(while_off(agent).map(drop)),
    },
];

fn while_off(agent: &mut Agent) -> Result<&mut Activation, String> {
    match &mut agent.activation {
        Activation { is_on: true, .. } => Err("no new value while `activation` is on; set it first".into()),
        activation => Ok(activation),
    }
}

impl Activation {
    /// Histories outlast a pause, but an element is forgotten after one only if it is referred to again.
    fn turn(&mut self, is_on: bool) {
        if is_on && !self.is_on {
            self.decay.tabulate();
            self.forgetting.queue.clear();
            self.touched.clear();
            self.records.values_mut().for_each(|record| (record.queued, record.is_touched) = (0, false));
        }
        self.is_on = is_on;
    }
}

pub(crate) fn command(agent: &mut Agent, words: &[Word]) -> Reply {
    let refuse = |message: &str, word: &Word| Err(Diagnostic::error(message).at(word.locate()).into());
    let Some((option, rest)) = words.split_first() else { return Ok(summary(agent)) };
    let count = agent.activation.forgetting.count;
    match (&*option.text, rest) {
        ("-S" | "--stats", []) => Ok(format!("Forgotten WMEs: {count}\n")),
        ("-S" | "--stats", [name]) if name.text == "forgotten-wmes" => Ok(count.to_string()),
        ("-S" | "--stats", [name, ..]) => refuse("the only statistic of activation is `forgotten-wmes`", name),
        ("-t" | "--timers", _) => refuse("there are no timers, since an agent never reads the wall clock", option),
        ("-h" | "--history", [word]) if word.text.parse().is_ok_and(|timetag: u64| timetag > 0) => {
            Ok(history(agent, word.text.parse().unwrap_or_default()))
        }
        ("-h" | "--history", _) => refuse("`--history` takes the timetag of one element", option),
        _ => adjust(agent, SETTINGS, words),
    }
}

fn summary(agent: &Agent) -> String {
    let line = |setting: &Setting| format!("{}: {}\n", setting.names[0], (setting.get)(agent));
    let mut text = format!("\nWMA {}", line(&SETTINGS[0]));
    for (title, rows) in [("Activation", 1..3), ("Forgetting", 3..7), ("Performance", 7..9)] {
        text += &format!("\n{title}\n{}\n", "-".repeat(title.len()));
        text.extend(SETTINGS[rows].iter().map(line));
    }
    text
}

fn history(agent: &Agent, timetag: u64) -> String {
    let Some(wme) = agent.memory.all().find(|wme| agent.memory.wmes[*wme].timetag == timetag) else {
        return String::new();
    };
    let Some(Record { history, due, .. }) = agent.activation.records.get(&wme) else {
        return "WME has no decay history".into();
    };
    let text = history.describe(agent.activation_time());
    match agent.activation.forgetting.policy {
        Policy::Off | Policy::Sweep => text,
        Policy::Search | Policy::Forecast => format!("{text}\n\nconsidering WME for decay @ d{due}"),
    }
}
