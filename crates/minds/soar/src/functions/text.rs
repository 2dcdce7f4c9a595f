//! Functions that print, and those that make or measure texts.

use super::{Mistake, Outcome, first};
use crate::agent::Agent;
use crate::trace::Topic;
use crate::value::Val;

impl Agent {
    /// The arguments as `write` prints them, with `separator` between them.
    pub(super) fn join(&mut self, arguments: &[Val], separator: &str) -> Result<String, Mistake> {
        let mut joined = String::new();
        for (place, value) in arguments.iter().enumerate() {
            joined += if place > 0 { separator } else { "" };
            match self.symbols.as_text(*value) {
                Some(text) => joined += text,
                None => joined += &self.show(*value),
            }
            self.afford(joined.len())?;
        }
        Ok(joined)
    }
}

pub(super) fn write(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    if agent.trace.shows(Topic::Writes) {
        let text = agent.join(arguments, "")?;
        agent.write(&text);
    }
    Ok(Val::NONE)
}

/// Writes if the trace is at least at the level that comes first. As in Soar, level 0 is never written.
pub(super) fn trace(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let [level] = first(arguments)?;
    let is_shown = match level.small_int() {
        Some(0) => false,
        Some(1) => agent.trace.follows_decisions,
        Some(2) => agent.trace.follows_phases,
        Some(3..=5) => agent.trace.follows_rules,
        _ => return Err(Mistake::Takes("a level from 0 to 5", level)),
    };
    if is_shown { write(agent, &arguments[1..]) } else { Ok(Val::NONE) }
}

/// Writes if the channel that comes first is on.
pub(super) fn log(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let [channel] = first(arguments)?;
    match channel.small_int() {
        Some(number @ 1..=100) if agent.trace.shows_channel(number) => write(agent, &arguments[1..]),
        Some(1..=100) => Ok(Val::NONE),
        _ => Err(Mistake::Takes("a channel from 1 to 100", channel)),
    }
}

pub(super) fn concatenate(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let text = agent.join(arguments, "")?;
    agent.give_text(&text)
}

/// Any symbol as a text. A float has 17 decimals.
pub(super) fn spell(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let [value] = first(arguments)?;
    let float = value.as_float().filter(|x| x.is_finite());
    agent.give_text(&float.map_or_else(|| agent.show(value), |x| format!("{x:.17}")))
}

/// In bytes.
pub(super) fn length(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let [value] = first(arguments)?;
    agent.give_int(agent.symbols.as_text(value).map_or_else(|| agent.show(value).len(), str::len) as i64)
}

pub(super) fn trim(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let text = agent.take_text(first::<1>(arguments)?[0])?.trim_matches([' ', '\t', '\n']).to_owned();
    agent.give_text(&text)
}

pub(super) fn capitalise(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let mut text = agent.take_text(first::<1>(arguments)?[0])?.to_owned();
    if let Some(initial) = text.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    agent.give_text(&text)
}

/// A text that no symbol has yet: the arguments and a number.
pub(super) fn generate(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let stem = if arguments.is_empty() { "constant".into() } else { agent.join(arguments, "")? };
    let mut text = arguments.is_empty().then(|| stem.clone());
    loop {
        if let Some(unused) = text.filter(|text| agent.symbols.find(text).is_none()) {
            return agent.give_text(&unused);
        }
        agent.functions.serial += 1;
        text = Some(format!("{stem}{}", agent.functions.serial));
    }
}
