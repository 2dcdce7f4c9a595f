//! An ACT-R model as a blueprint and a mind.

use super::adoption::Heir;
use super::console::Uses;
use super::keepsake::{Kept, TECHNIQUE};
use super::survey::on_keyboard;
use crate::agenda::{Action, LAST, Waiting};
use crate::buffers::Owner;
use crate::engine::Engine;
use crate::kernel::on_clock;
use crate::pinning;
use crate::random::Stream;
use crate::session::Session;
use mindwright_core::explain::{Inspection, Outline};
use mindwright_core::{
    ActionId, Adoption, Blueprint, Diagnostic, Diagnostics, Keepsake, Limits, Mind, MindRequest, Random, Role,
    Severity, Share, Source, Step, Symbols, Time, saved,
};
use mindwright_lisp::{Budget, Lisp, Position, Res, Val};
use std::sync::{Arc, Mutex, PoisonError};

/// How long, in milliseconds, a model with a pace may think in one turn.
const LONGEST_TURN: i64 = 60_000;

struct Image {
    /// The loaded model; or, if loading draws random numbers, the state before its forms are evaluated.
    session: Session,
    /// The forms that each instance evaluates, in the second case.
    forms: Vec<(Val, Position)>,
    uses: Uses,
    source: Arc<Source>,
}

/// With the last keepsake that it took over, since all of a trained agent's minds start from the same one.
struct Loaded(Arc<Image>, Mutex<Option<Arc<Inheritance>>>);

/// What came of taking over a keepsake, where that drew no random number.
struct Inheritance {
    keepsake: Keepsake,
    now: Time,
    instance: Instance,
    running: Vec<ActionId>,
    dropped: Vec<String>,
}

#[derive(Clone)]
struct Instance {
    session: Session,
    image: Arc<Image>,
}

/// A session joined to `role`, and the forms of `source` for it to evaluate.
fn prepare(source: &Arc<Source>, role: &Role, symbols: &Symbols, limits: Limits) -> Res<Image> {
    let (mut session, mut forms) = (Session::new(limits, 0, None)?, Vec::new());
    session.engine.attach(&mut session.lisp, role, symbols)?;
    session.each_form(source, |session, form| {
        forms.push((session.lisp.hold(form), session.lisp.position(form)));
        Ok(())
    })?;
    Ok(Image { session, forms, uses: Uses::default(), source: source.clone() })
}

/// Whether a rule of this model uses the `action` buffer, which only a world gives it.
pub fn addresses_a_world(source: &Arc<Source>, limits: Limits) -> bool {
    let any_role = Role { open: true, ..Role::default() };
    prepare(source, &any_role, &Symbols::default(), limits).is_ok_and(|Image { mut session, forms, .. }| {
        session.engine.keep_going = true;
        _ = evaluate(&mut session, &forms);
        session.engine.body.named.action
    })
}

/// Loads a model file and checks it against a role.
pub fn load(request: &MindRequest<'_>, problems: &mut Diagnostics) -> Option<Arc<dyn Blueprint>> {
    let (role, mut found) = (on_keyboard(request.role, problems), Diagnostics::default());
    let (mut image, names_buffers) = load_as(request, &role, &mut found).unzip();
    // The chunks and types of the world's buffers might clash with those of a model that knows nothing of them.
    if names_buffers == Some(false) && image.as_ref().is_some_and(|image| image.uses.any()) {
        let seat_only = Role { percepts: Vec::new(), actions: Vec::new(), open: false, ..role };
        found = Diagnostics::default();
        image = load_as(request, &seat_only, &mut found).map(|(image, _)| image);
    }
    problems.absorb(found);
    image
        .filter(|_| !problems.has_errors())
        .map(|image| Arc::new(Loaded(Arc::new(image), Mutex::default())) as Arc<dyn Blueprint>)
}

/// Also gives whether any rule names a buffer of the world's.
fn load_as(request: &MindRequest<'_>, role: &Role, problems: &mut Diagnostics) -> Option<(Image, bool)> {
    let prepared = prepare(request.source, role, &request.interface.symbols, request.limits);
    let Image { session: mut blank, forms, .. } = problems.keep(prepared.map_err(|unwind| unwind.into_diagnostic()))?;
    blank.engine.pinned.edit().seed = true;
    let pinned: Vec<_> =
        request.settings.iter().filter(|entry| problems.keep(pinning::pin(&mut blank, entry)).is_some()).collect();
    let mut loaded = blank.clone();
    loaded.engine.keep_going = true;
    loaded.lisp.begin_review();
    let end = evaluate(&mut loaded, &forms).err();
    loaded.engine.keep_going = false;
    // A wrong setting also shows as a mistake of the model's, in the wrong place.
    let wrong = pinned.into_iter().filter_map(|entry| pinning::vet(&mut loaded, entry, request.source.name()).err());
    let wrong: Vec<_> = wrong.collect();
    let is_echo = |problem: &Diagnostic| wrong.iter().any(|own| own.message == problem.message);
    loaded
        .all_problems(end)
        .into_iter()
        .filter(|problem| !is_echo(problem))
        .chain(wrong.clone())
        .for_each(|problem| problems.push(problem));
    if !loaded.engine.has_model() && !problems.has_errors() {
        let problem =
            Diagnostic::error("this file defines no model").help("put its rules inside `(define-model name ...)`");
        problems.push(problem.at(request.source.locate(0..1)));
    }
    let uses = loaded.engine.survey(&loaded.lisp, problems);
    let model = &loaded.engine.model;
    let acts = (0..model.buffers.len())
        .any(|id| model.buffers[id].owner == Owner::Actions && model.rules.book.requests(id))
        || (uses.hands || uses.voice) && !role.console.controls.is_empty();
    if !problems.has_errors() && !acts {
        let problem = Diagnostic::warning("no rule of this model starts an action")
            .help("add a request such as `+action> cmd NAME`");
        problems.push(problem.at(request.source.locate(0..1)));
    }
    let names_buffers = loaded.engine.body.named.any;
    let drew = loaded.engine.random.draws > 0 || loaded.lisp.drew_random();
    let (mut session, forms) = if drew { (blank, forms) } else { (loaded, Vec::new()) };
    session.freeze_image();
    Some((Image { session, forms, uses, source: request.source.clone() }, names_buffers))
}

fn evaluate(session: &mut Session, forms: &[(Val, Position)]) -> Res<()> {
    let Session { lisp, engine } = session;
    lisp.refuel(Budget::Load);
    for (form, position) in forms {
        let result = lisp.eval(engine, *form).map_err(|unwind| lisp.place(unwind, *position));
        engine.survive(result)?;
    }
    lisp.release_all();
    engine.output.problems.retain(|_| engine.keep_going);
    Ok(())
}

impl Blueprint for Loaded {
    fn spawn(&self, seed: u64) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(Box::new(Instance::new(&self.0, seed)?))
    }

    fn adopt(&self, adoption: &mut Adoption<'_>) -> Result<Box<dyn Mind>, Diagnostic> {
        let last = || self.1.lock().unwrap_or_else(PoisonError::into_inner);
        let known = last().clone().filter(|it| it.now == adoption.now && it.keepsake == *adoption.keepsake);
        if let Some(known) = known {
            adoption.kept.extend(&known.running);
            adoption.dropped.extend_from_slice(&known.dropped);
            let mut instance = Box::new(known.instance.clone());
            instance.seed(adoption.seed);
            return Ok(instance);
        }
        let mut instance = Box::new(Instance::new(&self.0, adoption.seed)?);
        let (session, now) = (&mut instance.session, on_clock(adoption.now));
        let Some(kept) = adoption.read::<Kept>(TECHNIQUE)? else {
            session.engine.start_at(&mut session.lisp, now).map_err(|unwind| unwind.into_diagnostic())?;
            return Ok(instance);
        };
        let dropped = Heir::new(session).inherit(kept, now).map_err(|unwind| unwind.into_diagnostic())?;
        let running: Vec<_> = session.engine.body.each_acting().flat_map(|(_, it)| it.running.clone()).collect();
        adoption.kept.extend(&running);
        adoption.dropped.extend_from_slice(&dropped);
        if session.engine.random.draws == 0 && !session.lisp.drew_random() {
            let (keepsake, now, instance) = (adoption.keepsake.clone(), adoption.now, (*instance).clone());
            *last() = Some(Arc::new(Inheritance { keepsake, now, instance, running, dropped }));
        }
        Ok(instance)
    }

    fn restore(&self, bytes: &[u8]) -> Result<Box<dyn Mind>, Diagnostic> {
        let mut session: Session = saved::decode(bytes)?;
        session.attach(&self.0.session);
        Ok(Box::new(Instance { session, image: self.0.clone() }))
    }

    fn outline(&self, outline: &mut Outline) {
        let parts = Instance::new(&self.0, 0).map(|Instance { session, image }| {
            session.engine.production_parts(&session.lisp, &image.source.locate(0..1))
        });
        outline.add("ACT-R", parts.unwrap_or_default());
    }

    fn watches(&self) -> bool {
        self.0.uses.any()
    }
}

impl Instance {
    fn new(image: &Arc<Image>, seed: u64) -> Result<Instance, Diagnostic> {
        let mut instance = Instance { session: image.session.clone(), image: image.clone() };
        instance.start(seed).map(|()| instance)
    }

    /// The model as it was before its first step.
    fn as_loaded(&self) -> Result<Session, Diagnostic> {
        Instance::new(&self.image, self.session.engine.body.seed).map(|instance| instance.session)
    }

    fn seed(&mut self, seed: u64) {
        self.session.engine.body.seed = seed;
        // A seed of 32 bits starts the generator three times sooner than a longer one.
        self.session.engine.random.clone_from(&Stream::new(Random::derive(seed, 0) >> 32, 0));
        self.session.lisp.seed_random(Random::derive(seed, 1));
    }

    fn start(&mut self, seed: u64) -> Result<(), Diagnostic> {
        self.seed(seed);
        let mut result = evaluate(&mut self.session, &self.image.forms);
        if self.image.uses.any() {
            result = result.and_then(|()| self.session.engine.take_seat(&mut self.session.lisp, self.image.uses));
        }
        result.map_err(|unwind| unwind.into_diagnostic())
    }
}

impl Mind for Instance {
    fn step(&mut self, step: &mut Step<'_>) -> Result<Option<Time>, Diagnostic> {
        let Session { lisp, engine } = &mut self.session;
        lisp.refuel(Budget::Step);
        let read = step.trace.as_mut().filter(|trace| trace.wants.text);
        (engine.output.captured, engine.running) = (read.map(|trace| std::mem::take(&mut trace.text)), true);
        if step.trace.is_some() {
            engine.begin_watch(lisp, step);
        }
        let result = engine.take_turn(lisp, step);
        if step.trace.is_some() {
            engine.end_watch(lisp, step);
        }
        engine.running = false;
        if let Some((trace, text)) = step.trace.as_mut().zip(engine.output.captured.take()) {
            trace.text = text;
        }
        let rule = engine.model.rules.last_fired.map(|rule| engine.model.rules.book.rules[rule as usize].name.position);
        result.map_err(|unwind| lisp.place(unwind, rule.unwrap_or(0)).into_diagnostic())?;
        if let Some(problem) = engine.output.problems.drain(..).find(|problem| problem.severity == Severity::Error) {
            return Err(problem);
        }
        Ok(engine.agenda.peek().map(|event| Time((event.time as u64).saturating_mul(1000))))
    }

    fn interrupt(&mut self, step: &mut Step<'_>) -> Result<(), Diagnostic> {
        let running = self.session.engine.body.each_acting().flat_map(|(_, acting)| acting.running.drain(..));
        running.for_each(|action| step.cancel(action));
        self.session.engine.stop_waiting_for_reward();
        if let Some(trace) = &mut step.trace {
            self.session.engine.note_interruption(&mut self.session.lisp, trace);
        }
        self.session.start_over(self.as_loaded()?).map_err(|unwind| unwind.into_diagnostic())
    }

    fn inspect(&self, inspection: &mut Inspection<'_>) {
        self.session.inspect(inspection);
    }

    fn keepsake(&self) -> Keepsake {
        self.as_loaded().map(|loaded| Keepsake::new(TECHNIQUE, &self.session.keep(&loaded))).unwrap_or_default()
    }

    fn reset(&mut self, seed: u64) -> Result<(), Diagnostic> {
        self.session.clone_from(&self.image.session);
        self.start(seed)
    }

    fn cycles(&self) -> u64 {
        self.session.engine.fired
    }

    fn duplicate(&self) -> Box<dyn Mind> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(&self.session)
    }
}

impl Engine {
    /// At its own pace, the model runs up to the present. With a pace, it runs from the start of its wait until it
    /// acts or has nothing left to do; and between turns no rule is selected, as the percepts would be stale.
    #[inline]
    fn take_turn(&mut self, lisp: &mut Lisp, step: &mut Step) -> Res<()> {
        let (paced, start) = (step.waiting_since.is_some(), (step.waiting_since.unwrap_or(step.now).0 / 1000) as i64);
        while paced && self.agenda.peek().is_some_and(|event| event.time < start) {
            self.run_without_choosing(lisp, step)?;
        }
        self.clock = self.clock.max(start);
        self.resume_waiting_for_reward();
        match self.watch.0 {
            None => self.sense(lisp, step.symbols, step.changes)?,
            Some(_) => self.sense_watched(lisp, step)?,
        }
        if (paced || !step.changes.is_empty()) && self.agenda.stop_waiting() {
            self.agenda.add_resolution(self.clock, LAST);
        }
        let limit = if paced { self.clock + LONGEST_TURN } else { self.clock };
        while self.agenda.peek().is_some_and(|event| event.time <= limit) {
            if self.advance(lisp, step)? && paced {
                while self.agenda.peek().is_some_and(|event| event.time <= self.clock) {
                    self.run_without_choosing(lisp, step)?;
                }
                return Ok(());
            }
        }
        if paced && self.model.rules.busy {
            let problem =
                Diagnostic::error("the model's rules went on firing for a simulated minute without starting an action");
            return Err(problem
                .help("in each turn, a rule must make an `+action>` request or work a control, or no rule must match")
                .into());
        }
        Ok(())
    }

    /// Runs the next event; but if that is conflict resolution, leaves it to wait for the next turn.
    #[inline]
    fn run_without_choosing(&mut self, lisp: &mut Lisp, step: &mut Step) -> Res<()> {
        if self.agenda.peek().is_some_and(|event| matches!(event.action, Action::Resolve)) {
            self.agenda.pop();
            self.agenda.waiting = Waiting::Parked;
            return Ok(());
        }
        self.advance(lisp, step).map(drop)
    }

    /// Runs the next event, and gives whether that started an action.
    #[inline(always)]
    fn advance(&mut self, lisp: &mut Lisp, step: &mut Step) -> Res<bool> {
        if self.watch.0.is_some() {
            return self.advance_watched(lisp, step);
        }
        self.run_next(lisp)?;
        self.give_order(lisp, step)
    }
}
