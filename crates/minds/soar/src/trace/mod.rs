//! What an agent prints as it runs.

use crate::agent::Agent;
use crate::collector::Roots;
use crate::matcher::InstanceId;
use crate::memory::WmeId;
use crate::rules::RuleId;
use mindwright_core::share;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Trace {
    pub follows_decisions: bool,
    pub follows_phases: bool,
    pub follows_rules: bool,
    pub follows_memory: bool,
}

share!(Trace { shared: [], own: [follows_decisions, follows_phases, follows_rules, follows_memory] });

impl Trace {
    pub fn bytes(&self) -> u64 {
        0
    }
}

impl Agent {
    /// Prints what a rule writes.
    pub fn write(&mut self, text: &str) {}

    /// Reports a mistake that a rule makes as it runs.
    pub fn warn_of_rule(&mut self, rule: RuleId, message: &str) {}

    pub fn warn_of_endless_phase(&mut self) {}

    pub fn trace_phase(&mut self) {}

    pub fn trace_decision(&mut self) {}

    pub fn trace_firing(&mut self, instance: InstanceId) {}

    pub fn trace_fired(&mut self, instance: InstanceId) {}

    pub fn trace_retraction(&mut self, instance: InstanceId) {}

    pub fn trace_changes(&mut self) {}

    pub fn trace_lost_dependency(&mut self, wme: WmeId) {}
}
