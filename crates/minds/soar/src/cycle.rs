//! The decision cycle: its five phases, its counts, and why a run stops.

use crate::agent::Agent;
use crate::memory::Level;
use crate::waves::Wave;
use mindwright_core::Diagnostic;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Phase {
    #[default]
    Input,
    Propose,
    Decide,
    Apply,
    Output,
}

/// Why an agent runs no further until it is initialised.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Halt {
    /// A rule called `halt`.
    Asked,
    /// Its substates went deeper than `max-goal-depth`.
    TooDeep(Box<Diagnostic>),
    /// It broke one of the host's limits.
    Fault(Box<Diagnostic>),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cycle {
    /// The phase that is running or is next.
    pub phase: Phase,
    pub halt: Option<Halt>,
    /// Whether the run should stop after this phase. Whoever runs the agent clears it.
    pub is_interrupted: bool,
    /// How many decision phases have begun, and how many output phases have ended.
    pub decisions: u64,
    pub outputs: u64,
    pub firings: u64,
    /// All waves, and those of them that fired matches with o-support.
    pub elaborations: u64,
    pub applications: u64,
    /// How often it has been initialised.
    pub restarts: u64,
    /// The waves of this phase so far.
    pub waves: u64,
    pub wave: Wave,
    /// The highest state whose operator preferences have changed since the last decision.
    pub highest_stirred: Option<Level>,
    /// Whether any state has an `interrupted_wave`.
    pub has_interrupted_waves: bool,
    /// The work that had been done when this cycle began.
    pub work_before: u64,
    /// The last timetag that had been given then.
    pub timetag_before: u64,
}

impl Agent {
    /// Runs one phase; or with `one_wave`, no more than one wave of it. The agent must not have halted.
    #[inline]
    pub fn run_phase(&mut self, one_wave: bool) {
        let phase = self.cycle.phase;
        if self.trace.follows_phases && self.cycle.waves == 0 {
            self.trace_phase();
        }
        self.cycle.phase = match phase {
            Phase::Input => {
                (self.cycle.work_before, self.cycle.timetag_before) = (self.work(), self.memory.timetag);
                self.chunking.begin_cycle();
                self.settle();
                if self.is_witnessed() {
                    self.witness_memory();
                }
                Phase::Propose
            }
            Phase::Propose | Phase::Apply if !self.elaborate(one_wave) => phase,
            Phase::Propose => Phase::Decide,
            Phase::Decide => {
                self.cycle.decisions += 1;
                self.decide();
                self.after_decision();
                Phase::Apply
            }
            Phase::Apply => Phase::Output,
            Phase::Output => {
                self.serve_modules();
                self.cycle.outputs += 1;
                self.tidy();
                Phase::Input
            }
        };
        if self.trace.follows_phases {
            self.trace_phase_end(phase);
        }
        self.cycle.is_interrupted |= self.cycle.waves == 0 && self.matcher.agenda.interrupter.take().is_some();
        if self.cycle.halt.is_some() {
            self.reinforce_at_halt();
        }
    }

    /// Runs phases until `phase` is next, or the agent halts or is interrupted. At least one runs.
    #[inline]
    pub fn run_until(&mut self, phase: Phase) {
        while self.cycle.halt.is_none() {
            self.run_phase(false);
            if self.cycle.phase == phase || self.cycle.is_interrupted {
                return;
            }
        }
    }

    /// Gives whether the phase is over.
    fn elaborate(&mut self, one_wave: bool) -> bool {
        let mut goes_on = self.cycle.waves > 0 || self.plan_first_wave();
        while goes_on {
            self.run_wave();
            if self.semantic.is_on {
                self.serve_semantic(true);
            }
            (self.cycle.waves, self.cycle.elaborations) = (self.cycle.waves + 1, self.cycle.elaborations + 1);
            self.cycle.applications += u64::from(self.cycle.wave.applies);
            self.tidy();
            if self.is_witnessed() {
                self.witness_memory();
            }
            goes_on = self.plan_wave();
            if goes_on && (one_wave || self.cycle.halt.is_some()) {
                return false;
            }
        }
        self.cycle.waves = 0;
        true
    }

    fn after_decision(&mut self) {
        self.reduce_exploration();
        if self.is_witnessed() {
            self.witness_decided();
        }
        if self.trace.follows_decisions {
            self.trace_decision();
        }
        if self.episodic.is_on {
            self.serve_episodic();
        }
    }

    fn serve_modules(&mut self) {
        if self.semantic.is_on {
            self.serve_semantic(false);
        }
        if self.activation.is_on {
            self.update_activation();
        }
        if self.episodic.is_on {
            self.serve_episodic();
        }
        if self.activation.is_on {
            self.update_activation();
            self.forget();
        }
        self.age_rules();
    }
}
