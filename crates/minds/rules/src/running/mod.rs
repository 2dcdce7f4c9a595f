//! A program as a blueprint and a mind.
//!
//! In a step the character takes the news, takes notes, chooses a rule if one outranks what it is doing, and carries on.

mod choosing;
mod doing;
mod explaining;
mod keepsake;
mod matching;
mod memory;
mod recalling;
mod senses;
mod state;
mod working;

use crate::program::{Name, Program};
use mindwright_actr::Kernel;
use mindwright_core::explain::{Inspection, Outline};
use mindwright_core::{
    Adoption, Blueprint, Diagnostic, Keepsake, Limits, Mind, Random, Share, Step, Symbol, Time, saved,
};
use state::{Scratch, State};
use std::fmt::Write;
use std::sync::Arc;

/// After this many steps at one instant, the character takes time to think. It and others may be answering each other.
const MOST_ROUNDS: u32 = 16;

type Outcome<T> = Result<T, Diagnostic>;

pub struct Loaded(pub Arc<Program>);

struct Character {
    program: Arc<Program>,
    state: State,
    kernel: Kernel,
    scratch: Scratch,
}

/// A character during one step.
struct Turn<'a, 'b> {
    program: &'a Program,
    state: &'a mut State,
    kernel: &'a mut Kernel,
    scratch: &'a mut Scratch,
    step: &'a mut Step<'b>,
    now: Time,
    /// The earliest time at which anything that it has looked at will change by itself.
    wake: Option<Time>,
    work: u64,
    /// The trigger that is being tested, and the rule that is being tried or followed.
    trigger: u32,
    rule: u32,
    /// Whether it has changed anything that a condition can test.
    has_changed: bool,
    /// Whether it has started an action or come to rest, which ends a turn with a pace.
    has_acted: bool,
    /// Whether the rule that is asked about has been followed, or has lost to a rival or by chance.
    is_accounted_for: bool,
}

impl Character {
    fn new(program: &Arc<Program>, seed: u64) -> Character {
        let (state, scratch) = Default::default();
        let mut character = Character { program: program.clone(), state, kernel: program.kernel.clone(), scratch };
        character.start(seed);
        character
    }

    fn start(&mut self, seed: u64) {
        self.state.reset(&self.program, Random::new(Random::derive(seed, 0)));
        self.kernel.seed(Random::derive(seed, 1));
    }

    fn turn<'a, 'b>(&'a mut self, step: &'a mut Step<'b>) -> Turn<'a, 'b> {
        let Character { program, state, kernel, scratch } = self;
        state.learn_names(program, step.symbols);
        kernel.set_clock(step.now);
        Turn::new(program, state, kernel, scratch, step)
    }
}

impl Blueprint for Loaded {
    fn spawn(&self, seed: u64) -> Outcome<Box<dyn Mind>> {
        Ok(Box::new(Character::new(&self.0, seed)))
    }

    fn restore(&self, bytes: &[u8]) -> Outcome<Box<dyn Mind>> {
        let (state, mut kernel): (State, Kernel) = saved::decode(bytes)?;
        kernel.attach(&self.0.kernel);
        Ok(Box::new(Character { program: self.0.clone(), state, kernel, scratch: Scratch::default() }))
    }

    fn adopt(&self, adoption: &mut Adoption<'_>) -> Outcome<Box<dyn Mind>> {
        let mut character = Box::new(Character::new(&self.0, adoption.seed));
        character.adopt(adoption).map(|()| character as Box<dyn Mind>)
    }

    fn outline(&self, outline: &mut Outline) {
        self.0.outline(outline);
    }
}

impl Mind for Character {
    fn step(&mut self, step: &mut Step<'_>) -> Outcome<Option<Time>> {
        let mut turn = self.turn(step);
        turn.run().map(|()| turn.wake)
    }

    fn interrupt(&mut self, step: &mut Step<'_>) -> Outcome<()> {
        let mut turn = self.turn(step);
        turn.say(|_| "is called off".into());
        turn.start_over(true);
        self.kernel.pause();
        Ok(())
    }

    fn reset(&mut self, seed: u64) -> Outcome<()> {
        self.kernel.clone_from(&self.program.kernel);
        self.start(seed);
        Ok(())
    }

    fn cycles(&self) -> u64 {
        self.state.fired
    }

    fn duplicate(&self) -> Box<dyn Mind> {
        let (program, state, kernel) = (self.program.clone(), self.state.clone(), self.kernel.clone());
        Box::new(Character { program, state, kernel, scratch: Scratch::default() })
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(&(&self.state, &self.kernel))
    }

    fn inspect(&self, inspection: &mut Inspection<'_>) {
        self.show(inspection);
    }

    fn keepsake(&self) -> Keepsake {
        self.keep()
    }
}

impl<'a, 'b> Turn<'a, 'b> {
    fn new(
        program: &'a Program,
        state: &'a mut State,
        kernel: &'a mut Kernel,
        scratch: &'a mut Scratch,
        step: &'a mut Step<'b>,
    ) -> Self {
        let (now, (wake, work, trigger, rule, has_changed, has_acted, is_accounted_for)) =
            (step.now, Default::default());
        Turn {
            program,
            state,
            kernel,
            scratch,
            step,
            now,
            wake,
            work,
            trigger,
            rule,
            has_changed,
            has_acted,
            is_accounted_for,
        }
    }

    fn run(&mut self) -> Outcome<()> {
        let (state, now) = (&mut *self.state, self.now);
        state.rounds = if std::mem::replace(&mut state.last_step, now) == now { state.rounds + 1 } else { 0 };
        state.steps += 1;
        if state.began.is_none() {
            (state.began, state.mode_since) = (Some(now), now);
            if let Some(mode) = state.mode {
                self.note(|turn| turn.mode_note("starts", mode));
            }
        }
        self.take_news()?;
        let is_paced = self.step.waiting_since.is_some();
        if self.state.rounds > MOST_ROUNDS && !is_paced {
            self.wake_at(now + self.program.thinking_time);
            return Ok(());
        }
        self.carry_on(false)?;
        while self.step.verdict.is_none() {
            self.take_notes()?;
            if self.step.trace.is_some() {
                self.account_for_note();
            }
            self.has_changed = false;
            if is_paced || now >= self.state.ready_at {
                self.choose()?;
            } else {
                self.wake_at(self.state.ready_at);
            }
            self.carry_on(true)?;
            if !self.has_changed || is_paced && self.has_acted {
                break;
            }
        }
        Ok(())
    }

    fn wake_at(&mut self, time: Time) {
        self.wake = Some(self.wake.map_or(time, |wake| wake.min(time)));
    }

    fn symbol(&self, name: Name) -> Symbol {
        self.state.symbol(name)
    }

    /// Writes a line of the trace, if anyone is reading.
    fn say(&mut self, line: impl FnOnce(&Self) -> String) {
        if self.step.trace.as_ref().is_some_and(|trace| trace.wants.text) {
            let (line, seconds) = (line(self), self.now.seconds());
            self.step.trace.iter_mut().for_each(|trace| _ = writeln!(trace, "{seconds:9.3}  {line}"));
        }
    }

    fn at_rule(&self, problem: Diagnostic) -> Diagnostic {
        let rule = self.program.rules.get(self.rule as usize);
        problem.at(rule.map(|rule| self.program.source.locate(rule.place.clone())))
    }

    fn spend(&mut self, work: usize) -> Outcome<()> {
        self.work += work as u64;
        if self.work <= self.program.limits.step_work {
            return Ok(());
        }
        let problem = Diagnostic::error("there is too much to think about in one step, and this rule was the last");
        Err(self.at_rule(problem.help(Limits::how_to_raise("step_work"))))
    }

    fn learnt<T>(&self, result: Outcome<T>) -> Outcome<T> {
        result.map_err(|_| self.at_rule(too_much_to_remember()))
    }
}

/// A fault of the kernel's, which can only be a limit, in the designer's terms.
fn too_much_to_remember() -> Diagnostic {
    Diagnostic::error("there is too much to remember").help(Limits::how_to_raise("memory_mib"))
}
