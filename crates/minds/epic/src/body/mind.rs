//! A mind in its body, as one mind.
//!
//! Order at one instant: the console's cues, the processors' own events, commands that are due, and last the mind.
//! The world answers an input before anything later happens.

use super::Plan;
use super::explaining::{keep_actions_inside, note_input, note_item, note_order};
use super::limbs::{Limbs, MOST_WAITING};
use super::picture::Picture;
use crate::processors::{Act, Body, Modality, Output};
use mindwright_core::explain::{Inspection, Outline};
use mindwright_core::{
    Action, ActionId, Adoption, Blueprint, Change, Cue, Device, Diagnostic, Ending, Keepsake, Mind, ObjectId, Order,
    Random, Set, Share, Step, Symbols, Time, saved,
};
use serde::{Deserialize, Serialize};
use std::fmt::Write;
use std::sync::Arc;

const TECHNIQUE: &str = "embodied";
/// What the processors' seed is derived for. The mind inside gets the agent's own.
const NOISE: u64 = 0xe91c;

pub struct Embodiment(pub(super) Arc<Plan>);

#[derive(Clone, Serialize, Deserialize)]
struct State {
    body: Body,
    picture: Picture,
    limbs: Limbs,
    /// The sights on the console; and after a reload, those of them that have yet to be shown again.
    shown: Set<ObjectId>,
    doubtful: Set<ObjectId>,
    /// The hybrid's objects that the mind perceives.
    passed: Vec<ObjectId>,
    /// Each action that runs outside, and the mind's own number for it unless an input started it.
    outside: Vec<(ActionId, Option<ActionId>)>,
    symbols: Symbols,
    inbox: Vec<Change>,
    next_action: ActionId,
    due: Option<Time>,
    has_halted: bool,
}

/// The body's own state is good only for a plan with the same fingerprint.
#[derive(Serialize, Deserialize)]
struct Kept {
    mind: Keepsake,
    names: Vec<String>,
    next_action: ActionId,
    objects: u32,
    fingerprint: u128,
    state: Vec<u8>,
}

struct Embodied {
    plan: Arc<Plan>,
    state: State,
    inner: Box<dyn Mind>,
    orders: Vec<Order>,
}

impl State {
    fn new(plan: &Plan, seed: u64, now: Time) -> State {
        let symbols = plan.interface.symbols.clone();
        let body = Body::new(&plan.parameters, Some(&plan.console), &symbols, Random::derive(seed, NOISE), now);
        let (picture, limbs, shown, doubtful, passed, outside, inbox, next_action) = Default::default();
        let (due, has_halted) = (Some(now), false);
        State { body, picture, limbs, shown, doubtful, passed, outside, symbols, inbox, next_action, due, has_halted }
    }

    fn end(&mut self, action: Option<ActionId>, ending: Ending) {
        self.inbox.extend(action.map(|action| Change::Ended { action, ending }));
    }

    fn cancel(&mut self, is_unwanted: impl Fn(ActionId) -> bool) {
        self.limbs.cancel(is_unwanted, |action| self.inbox.push(Change::Ended { action, ending: Ending::Cancelled }));
    }

    /// Readies it for a mind that knows nothing yet, and waits only for the actions that are `kept`.
    fn hand_over(&mut self, now: Time, kept: &[ActionId]) {
        self.limbs.cancel(|action| !kept.contains(&action), drop);
        self.outside.retain(|(_, own)| own.is_none_or(|own| kept.contains(&own)));
        self.inbox.retain(|change| matches!(change, Change::Ended { action, .. } if kept.contains(action)));
        for &action in kept {
            let has_ended =
                self.inbox.iter().any(|it| matches!(it, Change::Ended { action: own, .. } if *own == action));
            if !has_ended && !self.limbs.has(action) && self.outside.iter().all(|(_, own)| *own != Some(action)) {
                self.end(Some(action), Ending::Failed);
            }
        }
        self.picture.retell();
        self.passed.clear();
        self.doubtful.clone_from(&self.shown);
        (self.due, self.has_halted) = (Some(now), false);
    }
}

impl Embodiment {
    fn join(&self, state: State, inner: Box<dyn Mind>) -> Box<dyn Mind> {
        Box::new(Embodied { plan: self.0.clone(), state, inner, orders: Vec::new() })
    }
}

impl Blueprint for Embodiment {
    fn spawn(&self, seed: u64) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(self.join(State::new(&self.0, seed, Time::ZERO), self.0.inner.spawn(seed)?))
    }

    fn restore(&self, bytes: &[u8]) -> Result<Box<dyn Mind>, Diagnostic> {
        let (mut state, inner): (State, Vec<u8>) = saved::decode(bytes)?;
        state.symbols.attach(&self.0.interface.symbols);
        Ok(self.join(state, self.0.inner.restore(&inner)?))
    }

    fn adopt(&self, adoption: &mut Adoption<'_>) -> Result<Box<dyn Mind>, Diagnostic> {
        let (plan, Adoption { seed, now, .. }) = (&*self.0, &*adoption);
        let (seed, now) = (*seed, *now);
        let kept: Option<Kept> = adoption.read(TECHNIQUE)?;
        let (mut state, mut old_symbols) = (State::new(plan, seed, now), Symbols::default());
        if let Some(kept) = &kept {
            kept.names.iter().for_each(|name| _ = old_symbols.intern(name));
            let old =
                (kept.fingerprint == plan.fingerprint).then(|| saved::decode::<State>(&kept.state)).transpose()?;
            if let Some(old) = old.filter(|old| old.body.now() <= now) {
                state = State { symbols: state.symbols, ..old };
            } else {
                adoption.dropped.push("all that the body saw, heard and was doing".into());
                (state.next_action, state.picture.objects) = (kept.next_action, kept.objects);
            }
        }
        let mut inside = Adoption {
            keepsake: &kept.map(|kept| kept.mind).unwrap_or_default(),
            old_symbols: &old_symbols,
            symbols: &mut state.symbols,
            kept: Vec::new(),
            dropped: Vec::new(),
            seed,
            now,
        };
        let inner = plan.inner.adopt(&mut inside)?;
        let Adoption { kept, dropped, .. } = inside;
        state.hand_over(now, &kept);
        adoption.dropped.extend(dropped);
        adoption.kept.extend(state.outside.iter().map(|(action, _)| *action));
        Ok(self.join(state, inner))
    }

    fn outline(&self, outline: &mut Outline) {
        self.0.inner.outline(outline);
    }

    fn watches(&self) -> bool {
        true
    }
}

fn note(step: &mut Step<'_>, line: std::fmt::Arguments<'_>) {
    if let Some(trace) = &mut step.trace {
        if !trace.text.is_empty() && !trace.text.ends_with('\n') {
            trace.text.push('\n');
        }
        _ = writeln!(trace, "body at {:.3} s: {line}", step.now.seconds());
    }
}

impl Embodied {
    fn take_news(&mut self, step: &Step<'_>) {
        let (plan, state) = (&*self.plan, &mut self.state);
        for change in step.changes {
            match change {
                Change::Cue(cue) => {
                    match &**cue {
                        Cue::Show(sight) => {
                            _ = (state.shown.insert(sight.object), state.doubtful.swap_remove(&sight.object))
                        }
                        Cue::Hide(object) => _ = state.shown.swap_remove(object),
                        Cue::Play(_) => {}
                    }
                    state.body.cue(&plan.parameters, step.now, cue, step.symbols);
                }
                Change::Ended { action, ending } => {
                    let Some(at) = state.outside.iter().position(|(known, _)| known == action) else { continue };
                    let ending = match ending {
                        Ending::Done(Some(value)) => Ending::Done(plan.passage.carry(value, step.symbols)),
                        other => other.clone(),
                    };
                    let (_, own) = state.outside.remove(at);
                    state.end(own, ending);
                }
                _ => state.inbox.extend(plan.passage.admit(change, &mut state.passed, step.symbols)),
            }
        }
        for object in state.doubtful.drain(..) {
            state.shown.swap_remove(&object);
            state.body.cue(&plan.parameters, step.now, &Cue::Hide(object), step.symbols);
        }
    }

    /// Runs the processors up to now. Returns false if it stopped early, for the world to answer an input.
    fn run_processors(&mut self, step: &mut Step<'_>) -> Result<bool, Diagnostic> {
        let (plan, state) = (&*self.plan, &mut self.state);
        loop {
            match state.body.advance(&plan.parameters, step.now) {
                Ok(Some(Output::Add(item))) => {
                    note_item(step, state.body.now(), &item, true);
                    state.limbs.notice(&item);
                    state.picture.take(plan, &item, true);
                }
                Ok(Some(Output::Delete(item))) => {
                    note_item(step, state.body.now(), &item, false);
                    state.picture.take(plan, &item, false);
                }
                Ok(Some(Output::Mark)) => state.limbs.confirm(),
                Ok(Some(output @ (Output::Ready(modality) | Output::Done(modality)))) => {
                    let action = state.limbs.finish(modality, matches!(output, Output::Ready(_)));
                    state.end(action, Ending::Done(None));
                }
                Ok(Some(Output::Act(act))) => {
                    if state.perform(plan, &act, step)? {
                        return Ok(false);
                    }
                }
                Ok(None) if state.limbs.send(step.now, &mut state.body) => {}
                Ok(None) => return Ok(true),
                Err(problem) => {
                    let Some(modality) = state.body.at_fault() else { return Err(problem) };
                    note(step, format_args!("a movement fails: {}", problem.message));
                    let action = state.limbs.refuse(modality);
                    state.end(action, Ending::Failed);
                }
            }
        }
    }

    /// Calls the mind inside, and carries out its orders.
    fn consult<T>(
        &mut self,
        step: &mut Step<'_>,
        has_news: bool,
        call: impl FnOnce(&mut dyn Mind, &mut Step<'_>) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let State { inbox, symbols, next_action, .. } = &mut self.state;
        let (changes, role) = (if has_news { &inbox[..] } else { &[] }, &self.plan.interface.roles[0]);
        let noted = step.trace.as_ref().map(|trace| trace.notes.len());
        let mut inside = Step { changes, role, symbols, orders: &mut self.orders, next_action, ..step.relay() };
        let answer = call(&mut *self.inner, &mut inside)?;
        let Step { has_halted, verdict, .. } = inside;
        (self.state.has_halted, step.verdict) = (self.state.has_halted || has_halted, verdict);
        if let Some((trace, noted)) = step.trace.as_mut().zip(noted) {
            keep_actions_inside(&mut trace.notes[noted..]);
        }
        if has_news {
            self.state.inbox.clear();
        }
        for order in self.orders.drain(..) {
            if step.trace.is_some() {
                note(step, format_args!("is told to {}", order.describe(&self.state.symbols)));
            }
            match order {
                Order::Start(action) => self.state.start(&self.plan, &action, step)?,
                Order::Cancel(action) => {
                    self.state.cancel(|it| it == action);
                    self.state.outside.iter().filter(|it| it.1 == Some(action)).for_each(|it| step.cancel(it.0));
                }
            }
        }
        Ok(answer)
    }

    fn trace_news(&self, step: &mut Step<'_>) {
        let State { inbox, symbols, .. } = &self.state;
        for change in inbox {
            match change {
                Change::Appear { object, kind } => {
                    note(step, format_args!("#{} is a {}", object.0, symbols.name(*kind)))
                }
                Change::Vanish { object } => note(step, format_args!("#{} is gone", object.0)),
                Change::Set { object, attribute, value } => {
                    note(
                        step,
                        format_args!("#{} has {} {}", object.0, symbols.name(*attribute), value.describe(symbols)),
                    );
                }
                Change::Remove { object, attribute, .. } => {
                    note(step, format_args!("#{} has no {}", object.0, symbols.name(*attribute)));
                }
                _ => {}
            }
        }
    }
}

impl State {
    /// Gives an input to the console. Returns whether it stood for an action.
    fn perform(&mut self, plan: &Plan, act: &Act, step: &mut Step<'_>) -> Result<bool, Diagnostic> {
        let modality = if act.device == Device::Speech { Modality::Vocal } else { Modality::Manual };
        // The eyes have seen the cursor move, so the world must always hear of that.
        let is_heard = act.device == Device::Cursor || !self.limbs.is_muted(modality);
        let input = act.action(&plan.console).filter(|_| is_heard);
        let started = input.map(|(name, arguments)| step.start(name, arguments)).transpose()?;
        self.outside.extend(started.map(|action| (action, None)));
        if let Some(trace) = &mut step.trace {
            note_input(trace, act, self.limbs.performing(modality), started);
        }
        Ok(started.is_some())
    }

    fn start(&mut self, plan: &Plan, action: &Action, step: &mut Step<'_>) -> Result<(), Diagnostic> {
        let Some(movement) = plan.movements.read(action, &self.picture, &self.symbols) else {
            let arguments = plan.passage.carry_all(&action.arguments, &self.symbols);
            let started = step.start(action.name, arguments)?;
            self.outside.push((started, Some(action.id)));
            note_order(step, action.id, Some(started), || format!("passes on {}", self.symbols.name(action.name)));
            return Ok(());
        };
        let name = self.symbols.name(action.name);
        match movement.map(|movement| self.limbs.enqueue(step.now + plan.command_time, action.id, movement)) {
            Ok(true) => return Ok(()),
            Ok(false) => step.warnings.push(
                Diagnostic::warning(format!("`{name}` failed, as {MOST_WAITING} movements were waiting before it"))
                    .help("wait for a movement to end before starting the next"),
            ),
            Err(cause) => {
                note(step, format_args!("`{name}` fails: {cause}"));
                note_order(step, action.id, None, || format!("cannot {name}: {cause}"));
            }
        }
        self.end(Some(action.id), Ending::Failed);
        Ok(())
    }
}

impl Mind for Embodied {
    fn step(&mut self, step: &mut Step<'_>) -> Result<Option<Time>, Diagnostic> {
        self.take_news(step);
        if !self.run_processors(step)? {
            return Ok(Some(step.now));
        }
        let state = &mut self.state;
        state.picture.tell(&self.plan, &state.body, &mut state.inbox);
        if state.has_halted {
            state.inbox.clear();
        } else if !state.inbox.is_empty()
            || step.waiting_since.is_some()
            || state.due.is_some_and(|due| due <= step.now)
        {
            if step.trace.is_some() {
                self.trace_news(step);
            }
            self.state.due = self.consult(step, true, |mind, step| mind.step(step))?;
        }
        let State { body, limbs, inbox, due, has_halted, .. } = &self.state;
        // A mind that halts still makes the movements that it has ordered.
        step.has_halted = *has_halted && limbs.is_idle();
        let own = if inbox.is_empty() { *due } else { Some(step.now) };
        Ok([own.filter(|_| !has_halted), body.due(), limbs.due()]
            .into_iter()
            .flatten()
            .min()
            .map(|it| it.max(step.now)))
    }

    fn interrupt(&mut self, step: &mut Step<'_>) -> Result<(), Diagnostic> {
        if !self.state.has_halted {
            self.consult(step, false, |mind, step| mind.interrupt(step))?;
        }
        step.has_halted = self.state.has_halted;
        self.state.cancel(|_| true);
        self.state.limbs.mute();
        self.state.due = Some(step.now);
        Ok(())
    }

    fn inspect(&self, inspection: &mut Inspection<'_>) {
        let mut inside = Inspection::new(&self.state.symbols);
        self.inner.inspect(&mut inside);
        inspection.stores.extend(inside.stores);
        inspection.active.extend(inside.active);
    }

    fn warm(&self) {
        self.inner.warm();
    }

    fn reset(&mut self, seed: u64) -> Result<(), Diagnostic> {
        self.state = State::new(&self.plan, seed, Time::ZERO);
        self.orders.clear();
        self.inner.reset(seed)
    }

    fn cycles(&self) -> u64 {
        self.inner.cycles()
    }

    fn duplicate(&self) -> Box<dyn Mind> {
        Embodiment(self.plan.clone()).join(self.state.clone(), self.inner.duplicate())
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(&(&self.state, self.inner.save()))
    }

    fn keepsake(&self) -> Keepsake {
        let kept = Kept {
            mind: self.inner.keepsake(),
            names: self.state.symbols.names().map(str::to_owned).collect(),
            next_action: self.state.next_action,
            objects: self.state.picture.objects,
            fingerprint: self.plan.fingerprint,
            state: saved::encode(&self.state),
        };
        Keepsake::new(TECHNIQUE, &kept)
    }
}
