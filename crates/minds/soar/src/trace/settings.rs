//! `trace` and `output`: what is shown.

use super::{Detail, Trace};
use crate::agent::Agent;
use crate::commands::options::{Flag, Options};
use crate::commands::settings::{Setting, number, on_or_off, switch};
use crate::commands::{Reply, Word, adjust_with_options, inert, saving};
use mindwright_core::Diagnostic;

/// A kind of line that can be switched on and off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Topic {
    Decisions,
    Phases,
    /// Why a chunk was not learnt.
    ChunkWarnings,
    /// States that end as something that they depend on changes.
    LostDependencies,
    /// Decisions that are undone.
    Consistency,
    DefaultRules,
    UserRules,
    Chunks,
    Justifications,
    Templates,
    Waterfall,
    Elements,
    Preferences,
    Assertions,
    Dependencies,
    Indifference,
    Reinforcement,
    Backtracing,
    Episodic,
    Semantic,
    Activation,
    /// The names of rules as they are learnt, and their text.
    LearntNames,
    LearntRules,
    /// Without this, no other is shown.
    Anything,
    /// What rules write.
    Writes,
    Warnings,
}

impl Topic {
    pub(super) const FIRINGS: &[Topic] =
        &[Topic::DefaultRules, Topic::UserRules, Topic::Chunks, Topic::Justifications, Topic::Templates];

    #[inline]
    pub(super) fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// Each topic's option, and the level that first shows it.
const TOPICS: &[(Topic, Flag, Option<u64>)] = &[
    (Topic::Decisions, ('d', "decisions?"), Some(1)),
    (Topic::Phases, ('p', "phases?"), Some(2)),
    (Topic::ChunkWarnings, ('C', "chunk-warnings?"), Some(2)),
    (Topic::LostDependencies, ('g', "gds?"), Some(2)),
    (Topic::Consistency, ('o', "consistency?"), Some(2)),
    (Topic::DefaultRules, ('D', "default-productions?"), Some(3)),
    (Topic::UserRules, ('u', "user-productions?"), Some(3)),
    (Topic::Chunks, ('c', "chunks?"), Some(3)),
    (Topic::Justifications, ('j', "justifications?"), Some(3)),
    (Topic::Templates, ('T', "templates?"), Some(3)),
    (Topic::Waterfall, ('W', "waterfall?"), Some(3)),
    (Topic::Elements, ('w', "wmes?"), Some(4)),
    (Topic::Preferences, ('r', "preferences?"), Some(5)),
    (Topic::Assertions, ('A', "assertions?"), None),
    (Topic::Dependencies, ('G', "gds-wmes?"), None),
    (Topic::Indifference, ('i', "indifferent-selection?"), None),
    (Topic::Reinforcement, ('R', "rl?"), None),
    (Topic::Backtracing, ('b', "backtracing?"), None),
    (Topic::Episodic, ('e', "epmem?"), None),
    (Topic::Semantic, ('s', "smem?"), None),
    (Topic::Activation, ('a', "wma?"), None),
];

const OTHER_FLAGS: &[Flag] = &[
    ('f', "fullwmes"),
    ('l', "level="),
    ('L', "learning="),
    ('n', "nowmes"),
    ('N', "none"),
    ('P', "productions?"),
    ('t', "timetags"),
];

impl Trace {
    fn switch(&mut self, topic: Topic, is_on: bool) {
        self.topics = if is_on { self.topics | topic.bit() } else { self.topics & !topic.bit() };
        self.refresh();
    }

    /// Level 0 also switches off the topics that have no level.
    fn set_level(&mut self, level: u64) {
        for &(topic, _, least) in TOPICS.iter().filter(|(.., least)| least.is_some() || level == 0) {
            self.switch(topic, least.is_some_and(|least| level >= least));
        }
        if level == 0 {
            self.set_learning(0);
            self.detail = Detail::Nothing;
        }
    }

    fn set_learning(&mut self, level: u64) {
        self.switch(Topic::LearntNames, level >= 1);
        self.switch(Topic::LearntRules, level >= 2);
    }
}

fn level(word: &Word) -> Result<u64, Diagnostic> {
    word.count().ok().filter(|level| *level <= 5).ok_or_else(|| word.error("a trace level is from 0 to 5"))
}

pub(crate) fn command(agent: &mut Agent, words: &[Word]) -> Reply {
    let flags: Vec<Flag> = TOPICS.iter().map(|(_, flag, _)| *flag).chain(OTHER_FLAGS.iter().copied()).collect();
    let (options, trace) = (Options::read(words, &flags)?, &mut agent.trace);
    if words.is_empty() {
        let line = |&(topic, (letter, name), _): &(Topic, Flag, _)| {
            format!("-{letter}, --{:24}{}\n", name.trim_end_matches('?'), on_or_off(trace.is_on(topic)))
        };
        return Ok(TOPICS.iter().map(line).collect());
    }
    let [last] = options.at_most()?;
    for (letter, value) in options.given.iter().copied().chain(last.map(|word| ('l', Some(word)))) {
        match (letter, value) {
            ('f', _) => trace.detail = Detail::Elements,
            ('t', _) => trace.detail = Detail::Timetags,
            ('n', _) => trace.detail = Detail::Nothing,
            ('N', _) => trace.set_level(0),
            ('l', Some(word)) => trace.set_level(level(word)?),
            ('L', Some(word)) => trace.set_learning(match &*word.text {
                "0" | "noprint" => 0,
                "1" | "print" => 1,
                "2" | "fullprint" => 2,
                _ => return Err(word.error("`--learning` takes 0, 1 or 2").into()),
            }),
            (_, Some(word)) if !matches!(&*word.text, "remove" | "0") => {
                return Err(word.error("only `remove` or `0` can follow this option").into());
            }
            _ => {
                let is_meant = |known: char| known == letter || letter == 'P' && "Ducj".contains(known);
                for (topic, ..) in TOPICS.iter().filter(|(_, flag, _)| is_meant(flag.0)) {
                    trace.switch(*topic, value.is_none());
                }
            }
        }
    }
    Ok(String::new())
}

macro_rules! topic {
    ($name:literal, $topic:expr) => {
        Setting {
            names: &[$name],
            get: |agent| on_or_off(agent.trace.is_on($topic)),
            set: |agent, text| switch(text).map(|flag| agent.trace.switch($topic, flag)),
        }
    };
}

const SETTINGS: &[Setting] = &[
    topic!("agent-writes", Topic::Writes),
    inert!("callbacks", "on", switch),
    inert!("console", "off", switch),
    inert!("echo-commands", "off", switch),
    topic!("enabled", Topic::Anything),
    Setting {
        names: &["print-depth"],
        get: |agent| agent.trace.print_depth.to_string(),
        set: |agent, text| {
            number(text, "a whole number from 1 up", |it| *it > 0).map(|it| agent.trace.print_depth = it)
        },
    },
    topic!("warnings", Topic::Warnings),
];

/// How many channels `log` has.
const CHANNELS: u64 = 100;

fn channels(agent: &mut Agent, words: &[Word]) -> Reply {
    let closed = &mut agent.trace.closed_channels;
    let [channel, value] = words else {
        let names = (1..=CHANNELS).filter(|channel| *closed >> channel & 1 == 1).map(|channel| format!(" {channel}"));
        return match words.is_empty() {
            true => Ok(format!("Channels that are off:{}\n", names.collect::<String>())),
            false => Err(Diagnostic::error("`output agent-logs` takes a channel, and `on` or `off`").into()),
        };
    };
    let number = channel.count().ok().filter(|number| (1..=CHANNELS).contains(number));
    let bit = 1 << number.ok_or_else(|| channel.error(format!("a channel is from 1 to {CHANNELS}")))?;
    let is_on = switch(&value.text).map_err(|wanted| value.error(format!("a channel is {wanted}")))?;
    *closed = if is_on { *closed & !bit } else { *closed | bit };
    Ok(String::new())
}

pub(crate) fn output_command(agent: &mut Agent, words: &[Word]) -> Reply {
    match words.split_first() {
        Some((name, rest)) if name.text == "agent-logs" => channels(agent, rest),
        Some((name, rest)) if name.text == "command-to-file" => saving::command_to_file(agent, rest),
        Some((name, rest)) if name.text == "log" => saving::log(agent, rest),
        _ => adjust_with_options(agent, SETTINGS, words),
    }
}
