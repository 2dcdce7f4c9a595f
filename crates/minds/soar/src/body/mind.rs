//! An agent as a blueprint and a mind: when it decides, and when it need not.
//!
//! A decision takes its input and gives its output at the instant at which it ends.

use super::Pause;
use super::output::Output;
use super::wiring::{Wired, Words};
use crate::agent::Agent;
use crate::cycle::{Halt, Phase};
use crate::memory::TOP;
use mindwright_core::explain::{Inspection, Outline};
use mindwright_core::{Adoption, Blueprint, Diagnostic, Keepsake, Mind, Severity, Share, Step, Time, saved};
use std::sync::Arc;

/// A decision touches much of an agent of up to this many bytes, and little of a larger one.
const WORTH_WARMING: usize = 96 << 10;

/// What all the instances of one mind share.
pub(super) struct Image {
    pub agent: Agent,
    pub words: Words,
    pub decision_time: Time,
    /// Whether its world steps only once every agent has acted.
    pub is_in_lockstep: bool,
    /// Of all the files that it was loaded from.
    pub checksum: u128,
}

pub(super) struct Loaded(pub Arc<Image>);

#[derive(Clone)]
struct Instance {
    agent: Agent,
    image: Arc<Image>,
}

impl Blueprint for Loaded {
    fn spawn(&self, seed: u64) -> Result<Box<dyn Mind>, Diagnostic> {
        let mut instance = Box::new(Instance { agent: self.0.agent.clone(), image: self.0.clone() });
        instance.agent.seed(seed);
        Ok(instance)
    }

    fn restore(&self, bytes: &[u8]) -> Result<Box<dyn Mind>, Diagnostic> {
        let (checksum, mut agent): (u128, Agent) = saved::decode(bytes)?;
        if checksum != self.0.checksum {
            return Err(Diagnostic::error("this agent was saved with other rules")
                .help("restore it with the files that it was loaded from"));
        }
        agent.attach(&self.0.agent);
        Ok(Box::new(Instance { agent, image: self.0.clone() }))
    }

    fn adopt(&self, adoption: &mut Adoption<'_>) -> Result<Box<dyn Mind>, Diagnostic> {
        let mut agent = self.0.agent.clone();
        agent.seed(adoption.seed);
        agent.adopt(&self.0, adoption)?;
        Ok(Box::new(Instance { agent, image: self.0.clone() }))
    }

    fn outline(&self, outline: &mut Outline) {
        self.0.agent.outline(outline);
    }
}

impl Mind for Instance {
    fn step(&mut self, step: &mut Step<'_>) -> Result<Option<Time>, Diagnostic> {
        let (agent, image) = (&mut self.agent, &*self.image);
        if let Some(trace) = &mut step.trace {
            if trace.wants.text {
                agent.trace.capture(Some(std::mem::take(&mut trace.text)));
            }
            agent.call_witness(trace);
        }
        let before = agent.is_witnessed().then(|| (agent.memory.timetag, agent.body.running.clone()));
        let mut wired = Wired { agent, words: &image.words };
        if wired.agent.body.inherited.is_some() {
            wired.take_over(step);
        } else {
            step.changes.iter().for_each(|change| wired.sense(change, step.role, step.symbols));
            wired.wake(image, step);
        }
        if let Some((timetag, running)) = before {
            wired.agent.witness_input(timetag, &running);
        }
        match step.waiting_since {
            Some(_) => wired.take_turn(image, step),
            None => wired.keep_time(image, step),
        }
        if let Some(trace) = &mut step.trace {
            let wait = step.waiting_since.map_or(0, |since| step.now.0.saturating_sub(since.0));
            agent.dismiss_witness(trace, image.decision_time, Time(wait));
            if trace.wants.text {
                agent.start_line();
                trace.text = agent.trace.capture(None).unwrap_or_default();
            }
        }
        agent.conclude(step)
    }

    fn interrupt(&mut self, step: &mut Step<'_>) -> Result<(), Diagnostic> {
        step.trace.iter_mut().for_each(|trace| self.agent.call_witness(trace));
        self.agent.break_off(step.now + self.image.decision_time);
        if let Some(trace) = &mut step.trace {
            self.agent.witness_last_operator(TOP, "its task is called off");
            self.agent.dismiss_witness(trace, Time::ZERO, Time::ZERO);
        }
        Ok(())
    }

    fn warm(&self) {
        let Agent { memory, matcher, .. } = &self.agent;
        if memory.bytes() + matcher.bytes() <= WORTH_WARMING {
            memory.warm();
            matcher.warm();
        }
    }

    fn reset(&mut self, seed: u64) -> Result<(), Diagnostic> {
        self.agent.clone_from(&self.image.agent);
        self.agent.seed(seed);
        Ok(())
    }

    fn cycles(&self) -> u64 {
        self.agent.body.decisions
    }

    fn duplicate(&self) -> Box<dyn Mind> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(&(self.image.checksum, &self.agent))
    }

    fn keepsake(&self) -> Keepsake {
        self.agent.keepsake(&self.image)
    }

    fn inspect(&self, inspection: &mut Inspection<'_>) {
        self.agent.inspect(self.image.agent.rules.firings.len(), inspection);
    }
}

impl Wired<'_> {
    /// Ends a pause if there is news. The decisions that an idle agent was spared still count, and keep their beat.
    #[inline]
    fn wake(&mut self, image: &Image, step: &Step<'_>) {
        let Agent { body, cycle, memory, .. } = self.agent;
        match body.pause {
            Some(Pause::Acted) if !step.changes.is_empty() => body.due = step.now + image.decision_time,
            Some(Pause::Idle) if memory.is_unsettled() => {
                let late = step.now.0.checked_sub(body.due.0).filter(|_| step.waiting_since.is_none());
                let spared = late.map_or(0, |late| late / image.decision_time.0 + 1);
                (cycle.decisions, cycle.outputs) = (cycle.decisions + spared, cycle.outputs + spared);
                body.due = body.due + Time(spared.saturating_mul(image.decision_time.0));
            }
            _ => return,
        }
        body.pause = None;
    }

    /// At its own pace, an agent takes one decision whenever that is due.
    #[inline]
    fn keep_time(&mut self, image: &Image, step: &mut Step<'_>) {
        if self.agent.body.pause.is_none() && step.now >= self.agent.body.due && self.agent.cycle.halt.is_none() {
            self.decide(image, step);
            self.agent.body.due = step.now + image.decision_time;
        }
    }

    /// With a pace, it decides until it gives a command, pauses, or has used up `max-nil-output-cycles`.
    #[inline]
    fn take_turn(&mut self, image: &Image, step: &mut Step<'_>) {
        let start = self.agent.work();
        for decisions in 0..self.agent.shell.customs.max_nil_output_cycles {
            if self.agent.is_overworked(self.agent.work() - start + decisions) {
                let message = format!("one turn took more than {} units of work", self.agent.limits.step_work);
                self.agent.break_limit(message, "step_work");
            }
            let has_stopped = self.agent.body.pause.is_some() || self.agent.cycle.halt.is_some();
            if has_stopped || self.decide(image, step) != Output::Nothing {
                return;
            }
        }
    }

    #[inline]
    fn decide(&mut self, image: &Image, step: &mut Step<'_>) -> Output {
        let output = self.run_cycle(image, step);
        if self.agent.is_witnessed() {
            self.agent.witness_cycle();
        }
        output
    }

    /// An interrupt has no one to stop for, so it changes nothing.
    fn run_cycle(&mut self, image: &Image, step: &mut Step<'_>) -> Output {
        let agent = &mut *self.agent;
        let progress = |agent: &Agent| (agent.memory.timetag, agent.memory.removals, agent.cycle.elaborations);
        let before = progress(agent);
        agent.body.decisions += 1;
        agent.trace.begin_run();
        loop {
            agent.run_phase(false);
            agent.cycle.is_interrupted = false;
            if agent.cycle.halt.is_some() {
                return Output::Nothing;
            } else if agent.cycle.phase == Phase::Input {
                break;
            }
        }
        self.forget_passing();
        let output = self.give_orders(step);
        if output == Output::Started && image.is_in_lockstep {
            self.agent.body.pause = Some(Pause::Acted);
        } else if progress(self.agent) == before && !self.agent.notices_time() {
            self.agent.body.pause = Some(Pause::Idle);
        }
        output
    }
}

impl Agent {
    /// Whether a decision that changes nothing in working memory still changes what it will remember or learn.
    fn notices_time(&self) -> bool {
        self.activation.is_on || self.episodic.is_on || self.reinforcement.is_on
    }

    /// Passes on what went wrong in a step, and gives when the next is wanted.
    #[inline]
    fn conclude(&mut self, step: &mut Step<'_>) -> Result<Option<Time>, Diagnostic> {
        let mut problems = self.trace.take_problems();
        match &self.cycle.halt {
            Some(Halt::Fault(fault)) => return Err((**fault).clone()),
            Some(Halt::TooDeep(problem)) => {
                let mut problem = (**problem).clone();
                problem.message.insert_str(0, &format!("an agent in the role `{}` stopped: ", step.role.name));
                problems.push(problem);
            }
            Some(Halt::Asked) | None => {}
        }
        for mut problem in problems {
            problem.severity = Severity::Warning;
            step.warnings.push(problem);
            self.trace.forget_problems();
        }
        step.has_halted = self.cycle.halt.is_some();
        Ok(self.body.pause.is_none().then_some(self.body.due))
    }
}
