//! Functions that steer the agent or tell of its run.

use super::{Mistake, Outcome, first};
use crate::agent::Agent;
use crate::cycle::Halt;
use crate::memory::Role;
use crate::value::Val;

const MILLISECONDS_PER_DECISION: u64 = 50;
/// A command counts as much work as this many partial matches.
const COMMAND_WORK: u64 = 256;

pub(super) fn halt(agent: &mut Agent, _: &[Val]) -> Outcome {
    agent.cycle.halt.get_or_insert(Halt::Asked);
    Ok(Val::NONE)
}

pub(super) fn interrupt(agent: &mut Agent, _: &[Val]) -> Outcome {
    agent.cycle.is_interrupted = true;
    Ok(Val::NONE)
}

pub(super) fn choose(_: &mut Agent, arguments: &[Val]) -> Outcome {
    let [left, right, same, different] = first(arguments)?;
    Ok(if left == right { same } else { different })
}

pub(super) fn count(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    for value in arguments {
        let name = if value.is_text() { *value } else { agent.give_text(&agent.show(*value))? };
        *agent.functions.counts.entry(name).or_default() += 1;
    }
    Ok(Val::NONE)
}

impl Agent {
    /// A table of what `count` has counted.
    pub fn describe_counts(&self) -> String {
        let rows = self.functions.counts.iter().map(|(name, count)| format!("{:>16} {count:>11}\n", self.show(*name)));
        format!("Agent counters:\nCounter          Value\n---------------- -----------\n{}", rows.collect::<String>())
    }
}

pub(super) fn accept(_: &mut Agent, _: &[Val]) -> Outcome {
    Err(Mistake::Other("has no input to read, unless the host adds a function of this name"))
}

/// A clock that starts with 1970, and that only decisions move.
pub(super) fn timestamp(agent: &mut Agent, _: &[Val]) -> Outcome {
    let time = agent.cycle.decisions.saturating_mul(MILLISECONDS_PER_DECISION);
    let (mut year, mut month, mut day) = (1970, 1, time / 86_400_000);
    while let Some(later) = day.checked_sub(days_in(year, month)) {
        (year, month, day) = (year + month / 12, month % 12 + 1, later);
    }
    let (hour, minute, second) = (time / 3_600_000 % 24, time / 60_000 % 60, time / 1000 % 60);
    agent.give_text(&format!("{year}-{month:02}-{:02} {hour:02}:{minute:02}:{second:02}.{:03}", day + 1, time % 1000))
}

fn days_in(year: u64, month: u64) -> u64 {
    match month {
        2 => 28 + u64::from(year.is_multiple_of(if year.is_multiple_of(100) { 400 } else { 4 })),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// Marks a state as one to learn in, or one not to.
pub(super) fn flag_state(agent: &mut Agent, arguments: &[Val], learns: bool) -> Outcome {
    let [value] = first(arguments)?;
    let state = value.id().filter(|id| agent.memory.objects[*id].role == Role::State);
    agent.flag_state(state.ok_or(Mistake::Takes("a state", value))?, learns);
    Ok(Val::NONE)
}

/// Runs the arguments as a command, and gives its reply.
pub(super) fn command(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    first::<1>(arguments)?;
    // A command can add a rule that fires in this very wave, and gives another.
    agent.matcher.work += COMMAND_WORK;
    if !agent.keeps_to_limits() {
        return Ok(Val::NONE);
    }
    let line = agent.join(arguments, " ")?;
    let reply = agent.execute(&line).unwrap_or_else(|problems| {
        let causes: Vec<&str> = problems.iter().map(|problem| &*problem.message).collect();
        agent.warn_of_call(&format!("`cmd` failed: {}", causes.join("; ")));
        String::new()
    });
    agent.give_text(&reply)
}
