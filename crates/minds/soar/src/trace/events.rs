//! The lines of the trace: decisions, phases, firings and changes.

use crate::agent::Agent;
use crate::matcher::InstanceId;
use crate::memory::{TOP, WmeId};

impl Agent {
    pub fn trace_top_state(&mut self) {
        self.start_line();
        self.print(&format!("     0: {}", self.state_line(TOP)));
    }

    pub fn trace_decision(&mut self) {
        let line = self.operator_line(self.depth()).unwrap_or_else(|| self.state_line(self.depth()));
        self.start_line();
        self.print(&format!("{:6}: {line}", self.cycle.decisions));
    }

    pub fn trace_phase(&mut self) {}

    pub fn trace_firing(&mut self, instance: InstanceId) {}

    pub fn trace_fired(&mut self, instance: InstanceId) {}

    pub fn trace_retraction(&mut self, instance: InstanceId) {}

    pub fn trace_changes(&mut self) {}

    pub fn trace_lost_dependency(&mut self, wme: WmeId) {}
}
