//! Holds an agent to its host's limits on work and memory.
//!
//! They are looked at after each wave, and also within one that matches or fires a great deal.

use crate::agent::Agent;
use crate::cycle::Halt;
use mindwright_core::{Diagnostic, Limits, Location, Map};
use serde::{Deserialize, Serialize};

/// How many partial matches or changes count as one unit of the `step_work` limit.
pub(crate) const WORK_PER_UNIT: u64 = 8;

/// The limit that has been broken.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Excess {
    Work,
    Memory,
}

impl Excess {
    #[inline]
    pub fn of(limits: &Limits, work: u64, bytes: u64) -> Option<Excess> {
        let memory = (bytes >> 20 >= limits.memory_mib).then_some(Excess::Memory);
        memory.or((work > limits.step_work.saturating_mul(WORK_PER_UNIT)).then_some(Excess::Work))
    }
}

impl Agent {
    /// A count of partial matches, changes and waves.
    #[inline]
    pub fn work(&self) -> u64 {
        self.matcher.work + self.memory.timetag + self.cycle.elaborations
    }

    /// Whether this much [work](Agent::work) is more than one step may take.
    #[inline]
    pub fn is_overworked(&self, work: u64) -> bool {
        Excess::of(&self.limits, work, 0) == Some(Excess::Work)
    }

    /// Between waves: collects if that is due, and halts the agent if it has broken a limit.
    #[inline]
    pub(crate) fn tidy(&mut self) {
        let is_due = self.records() >= self.collect_at;
        if is_due {
            self.collect();
        }
        if is_due || self.matcher.excess.is_some() || self.is_overworked(self.work() - self.cycle.work_before) {
            self.keeps_to_limits();
        }
    }

    /// Halts the agent if it has broken a limit. Gives whether it has broken none.
    #[inline(never)]
    pub fn keeps_to_limits(&mut self) -> bool {
        let Limits { step_work, memory_mib, .. } = self.limits;
        match self.matcher.excess.or(Excess::of(&self.limits, self.work() - self.cycle.work_before, self.bytes())) {
            Some(Excess::Work) => {
                self.break_limit(format!("one decision took more than {step_work} units of work"), "step_work")
            }
            Some(Excess::Memory) => {
                self.break_limit(format!("the agent needs more than {memory_mib} MiB of memory"), "memory_mib")
            }
            None => {}
        }
        !matches!(self.cycle.halt, Some(Halt::Fault(_)))
    }

    /// Halts the agent for breaking the limit called `limit`. That outranks any other reason to halt.
    #[cold]
    pub fn break_limit(&mut self, message: String, limit: &str) {
        if !matches!(self.cycle.halt, Some(Halt::Fault(_))) {
            let problem = Diagnostic::error(message).help(Limits::how_to_raise(limit)).at(self.busiest_rule());
            self.cycle.halt = Some(Halt::Fault(Box::new(problem)));
        }
    }

    /// Where the rule with the most matches that wait to fire was written; or else the rule that fired last.
    pub fn busiest_rule(&self) -> Option<Location> {
        let (agenda, mut counts) = (&self.matcher.agenda, Map::<_, u64>::default());
        for instance in agenda.levels.iter().flat_map(|level| &level.firings).flat_map(|queue| queue.iter()) {
            *counts.entry(agenda.instances[instance].rule).or_default() += 1;
        }
        let busiest = counts.into_iter().max_by_key(|(_, count)| *count).and_then(|(rule, _)| rule);
        let rule = busiest.or(agenda.instances[self.firing.instance].rule)?;
        self.rules[rule].production.location.as_deref().cloned()
    }
}
