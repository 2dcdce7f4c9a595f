//! A rule file as a mind: working memory and the cognitive cycle, between the processors and the world.
//!
//! Order at one instant: the world's news, and then the body's events and the cycle in the order they were scheduled.
//! A cycle in which nothing can fire is never stepped for, and with nothing under way the mind sleeps until there is news.

mod cycle;
mod explaining;
mod findings;
mod keeping;
mod world;

use crate::matching::{Budget, Memory, Scratch};
use crate::processors::{Act, Atom, Body, Output, Stroke};
use crate::program::Program;
use crate::words::{Lexicon, Word, Words};
use mindwright_core::explain::{Inspection, Outline};
use mindwright_core::{
    Adoption, Blueprint, Change, Cue, Device, Diagnostic, Keepsake, Limits, Map, Mind, ObjectId, Random, Sight, Step,
    Time, saved,
};
use serde::{Deserialize, Serialize};
use std::fmt::{self, Write};
use std::sync::Arc;

/// An agent with a pace gives up its turn after this many cycles with no action.
const CYCLES_IN_A_TURN: u64 = 200;

pub(crate) struct Rules(pub Arc<Program>);

struct Epic {
    program: Arc<Program>,
    state: State,
    room: Room,
}

#[derive(Clone, Serialize, Deserialize)]
struct State {
    memory: Memory,
    lexicon: Lexicon,
    body: Body,
    random: Random,
    /// What the last cycle's rules asked for. It is done as the next one starts, deletions first.
    to_delete: Vec<Words>,
    to_add: Vec<Words>,
    /// Its own time at its last step, and how far that is ahead of its host's, which it can be only after a pace.
    clock: Time,
    lead: Time,
    next_cycle: Time,
    /// Whether the next cycle is left off the body's agenda.
    is_asleep: bool,
    /// Without news, nothing but empty cycles comes before this.
    quiet_until: Time,
    cycles: u64,
    /// The latest commands to the body, each as a rule and one of its actions, so that a fault can be traced to one.
    commands: Vec<(u32, u32)>,
    sights: Map<ObjectId, Sight>,
    /// From a reload to the next step: the sights that the body knows, which have gone unless they are shown again.
    unconfirmed: Option<Vec<ObjectId>>,
    is_interrupted: bool,
    world: world::Contact,
}

/// Holds nothing from one step to the next.
#[derive(Default)]
struct Room {
    budget: Budget,
    matching: Scratch,
    marks: Vec<bool>,
    atoms: Vec<Atom>,
    firings: Vec<usize>,
    bindings: Vec<Word>,
}

impl State {
    fn new(program: &Program, seed: u64, memory: Memory, lexicon: Lexicon) -> State {
        let mut random = Random::new(seed);
        let body = new_body(program, &mut random, Time::ZERO);
        let mut state = State {
            memory,
            lexicon,
            body,
            random,
            to_delete: Vec::new(),
            to_add: Vec::new(),
            clock: Time::ZERO,
            lead: Time::ZERO,
            next_cycle: Time::ZERO,
            is_asleep: false,
            quiet_until: Time::ZERO,
            cycles: 0,
            commands: Vec::new(),
            sights: Map::default(),
            unconfirmed: None,
            is_interrupted: false,
            world: world::Contact::default(),
        };
        state.lexicon.clear();
        state.begin(program, Time::ZERO);
        state
    }

    /// Starts from the file's initial memory, in a new body.
    fn begin(&mut self, program: &Program, now: Time) {
        self.memory.restart(program);
        self.to_delete.clear();
        self.to_add.clone_from(&program.initial);
        (self.next_cycle, self.is_asleep, self.quiet_until) = (now + self.cycle_time(program), false, now);
        self.body.mark(self.next_cycle);
    }

    /// EPIC's clock counts whole milliseconds.
    fn cycle_time(&mut self, program: &Program) -> Time {
        Time::from_millis((self.body.cycle_time(&program.parameters) as u64).max(1))
    }

    /// There is news, so cycles go on, in the rhythm that they had.
    fn wake(&mut self, program: &Program, now: Time) {
        self.quiet_until = now;
        if std::mem::take(&mut self.is_asleep) {
            if let Some(late) = now.0.checked_sub(self.next_cycle.0) {
                let period = self.cycle_time(program).0;
                self.next_cycle = self.next_cycle + Time(late.div_ceil(period).saturating_mul(period));
            }
            self.body.mark(self.next_cycle);
        }
    }
}

fn new_body(program: &Program, random: &mut Random, now: Time) -> Body {
    Body::new(&program.parameters, program.console.as_ref(), &program.symbols, random.bits(), now)
}

impl Blueprint for Rules {
    fn spawn(&self, seed: u64) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(self.mind(State::new(&self.0, seed, Memory::default(), Lexicon::default())))
    }

    fn restore(&self, saved: &[u8]) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(self.mind(saved::decode(saved)?))
    }

    fn adopt(&self, adoption: &mut Adoption<'_>) -> Result<Box<dyn Mind>, Diagnostic> {
        let mut state = State::new(&self.0, adoption.seed, Memory::default(), Lexicon::default());
        state.adopt(&self.0, adoption)?;
        Ok(self.mind(state))
    }

    fn outline(&self, outline: &mut Outline) {
        self.0.outline(outline);
    }

    fn watches(&self) -> bool {
        self.0.console.is_some()
    }
}

impl Rules {
    fn mind(&self, state: State) -> Box<dyn Mind> {
        Box::new(Epic { program: self.0.clone(), state, room: Room::default() })
    }
}

impl Mind for Epic {
    fn step(&mut self, step: &mut Step<'_>) -> Result<Option<Time>, Diagnostic> {
        self.room.budget = Budget(self.program.limits.step_work);
        let mut turn = Turn { program: &self.program, state: &mut self.state, room: &mut self.room, step };
        if turn.step.waiting_since.is_some() { turn.take_turn().map(|()| None) } else { turn.keep_time() }
    }

    fn interrupt(&mut self, _: &mut Step<'_>) -> Result<(), Diagnostic> {
        self.state.is_interrupted = true;
        Ok(())
    }

    fn reset(&mut self, seed: u64) -> Result<(), Diagnostic> {
        let (memory, lexicon) = (std::mem::take(&mut self.state.memory), std::mem::take(&mut self.state.lexicon));
        self.state = State::new(&self.program, seed, memory, lexicon);
        Ok(())
    }

    fn cycles(&self) -> u64 {
        self.state.cycles
    }

    fn duplicate(&self) -> Box<dyn Mind> {
        Rules(self.program.clone()).mind(self.state.clone())
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(&self.state)
    }

    fn inspect(&self, inspection: &mut Inspection<'_>) {
        self.state.inspect(&self.program, inspection);
    }

    fn keepsake(&self) -> Keepsake {
        self.state.keepsake(&self.program)
    }
}

/// One step of one mind.
struct Turn<'a, 's> {
    program: &'a Program,
    state: &'a mut State,
    room: &'a mut Room,
    step: &'a mut Step<'s>,
}

impl Turn<'_, '_> {
    fn keep_time(&mut self) -> Result<Option<Time>, Diagnostic> {
        let now = self.step.now + self.state.lead;
        self.start_over_if_interrupted(now);
        let is_new_instant = now > self.state.clock;
        while is_new_instant && self.advance(Time(now.0 - 1))? {}
        self.state.clock = now;
        self.take_news();
        // Agents run before the world at each instant, and its news of this one must come before our own events.
        let is_listening = self.program.console.is_some() || self.program.senses_world;
        if !(is_new_instant && is_listening && self.step.changes.is_empty()) {
            // The world answers an action before we go on, too.
            let orders = self.step.orders.len();
            while self.step.orders.len() == orders && self.advance(now)? {}
        }
        let due = self.state.body.due().map(|due| due.max(self.state.quiet_until).max(now));
        Ok(due.map(|due| Time(due.0 - self.state.lead.0)))
    }

    /// With a pace, its own clock runs only in its turns, each as far as an action.
    fn take_turn(&mut self) -> Result<(), Diagnostic> {
        self.start_over_if_interrupted(self.state.clock);
        self.take_news();
        let (orders, last_cycle) = (self.step.orders.len(), self.state.cycles + CYCLES_IN_A_TURN);
        while let Some(due) = self.state.body.due()
            && self.step.orders.len() == orders
            && self.state.cycles < last_cycle
        {
            self.state.clock = self.state.clock.max(due);
            self.advance(self.state.clock)?;
        }
        Ok(())
    }

    fn start_over_if_interrupted(&mut self, now: Time) {
        let (program, state) = (self.program, &mut *self.state);
        if std::mem::take(&mut state.is_interrupted) {
            state.body = new_body(program, &mut state.random, now);
            state.clock = now;
            state.begin(program, now);
            for sight in state.sights.values() {
                state.body.cue(&program.parameters, now, &Cue::Show(sight.clone()), self.step.symbols);
            }
            self.retell_world();
        }
    }

    fn take_news(&mut self) {
        for change in self.step.changes {
            match change {
                Change::Cue(cue) => self.take_cue(cue),
                _ => self.take_change(change),
            }
        }
        self.sweep_between_cycles();
        if let Some(mut gone) = self.state.unconfirmed.take() {
            if let Some(console) = &self.program.console {
                self.state.body.sit_at(console, &self.program.symbols, self.state.clock);
            }
            gone.retain(|object| !self.state.sights.contains_key(object));
            gone.into_iter().for_each(|object| self.take_cue(&Cue::Hide(object)));
            self.state.wake(self.program, self.state.clock);
        }
    }

    fn take_cue(&mut self, cue: &Cue) {
        match cue {
            Cue::Show(sight) => _ = self.state.sights.insert(sight.object, sight.clone()),
            Cue::Hide(object) => _ = self.state.sights.swap_remove(object),
            Cue::Play(_) => {}
        }
        self.state.wake(self.program, self.state.clock);
        self.state.body.cue(&self.program.parameters, self.state.clock, cue, self.step.symbols);
    }

    /// Takes the body's next output, if one comes by `until`.
    fn advance(&mut self, until: Time) -> Result<bool, Diagnostic> {
        let output = self.state.body.advance(&self.program.parameters, until).map_err(|fault| self.blame(fault))?;
        if !matches!(output, Some(Output::Mark)) && self.room.budget.spend(1).is_err() {
            let message = format!("the processors take more than {} units of work", self.program.limits.step_work);
            return Err(self.blame(Diagnostic::error(message).help(Limits::how_to_raise("step_work"))));
        }
        let (Some(output), now) = (output, self.state.body.now()) else { return Ok(false) };
        match output {
            Output::Add(item) => _ = self.put(now, &item, true),
            Output::Delete(item) => _ = self.put(now, &item, false),
            Output::Act(act) => self.act(now, &act)?,
            Output::Mark => self.cycle(now)?,
            Output::Ready(_) | Output::Done(_) => {}
        }
        Ok(true)
    }

    /// Adds or deletes an item from outside the rules, at once.
    fn put(&mut self, now: Time, atoms: &[Atom], is_added: bool) -> Words {
        let (network, State { memory, lexicon, .. }) = (&self.program.network, &mut *self.state);
        let item = lexicon.words(&self.program.constants, atoms);
        let work = if is_added { memory.add(network, &item) } else { memory.delete(network, &item) };
        if work.is_some() {
            self.say(now, format_args!("{} ({})", if is_added { '+' } else { '-' }, Spaced(atoms)));
            if self.wants_notes() {
                self.note_item(now, atoms, is_added);
            }
        }
        item
    }

    fn act(&mut self, now: Time, act: &Act) -> Result<(), Diagnostic> {
        let verb = match (act.device, act.stroke) {
            (_, Stroke::Hold) => "hold",
            (_, Stroke::Release) => "release",
            (Device::Key | Device::Click, Stroke::Tap) => "press",
            (Device::Cursor, Stroke::Tap) => "point",
            (Device::Speech, Stroke::Tap) => "say",
        };
        self.say(now, format_args!("{verb} {}", act.name));
        let given = self.step.orders.len();
        if let Some((action, arguments)) = self.program.console.as_ref().and_then(|console| act.action(console)) {
            self.start(now, action, arguments).map_err(|fault| self.blame(fault))?;
        }
        if self.wants_notes() {
            self.note_act(now, act, given);
        }
        Ok(())
    }

    fn say(&mut self, now: Time, line: fmt::Arguments<'_>) {
        if let Some(trace) = &mut self.step.trace {
            _ = writeln!(trace, "{:>6} {line}", now.0 as f64 / 1000.0);
        }
    }
}

/// Shows terms with spaces between them.
struct Spaced<'a>(&'a [Atom]);

impl fmt::Display for Spaced<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(at, atom)| write!(f, "{}{atom}", if at == 0 { "" } else { " " }))
    }
}
