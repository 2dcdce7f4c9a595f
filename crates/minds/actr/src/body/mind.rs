//! An ACT-R model as a blueprint and a mind.

use crate::agenda::{Action, LAST, Waiting};
use crate::engine::Engine;
use crate::random::Stream;
use crate::session::Session;
use mindwright_core::{
    Blueprint, Data, Diagnostic, Diagnostics, Entry, Mind, MindRequest, Random, Setting, Severity, Share, Step, Time,
    saved,
};
use mindwright_lisp::{Budget, Lisp, Position, Res, Val};
use std::sync::Arc;

/// How long, in milliseconds, a model with a pace may think in one turn.
const LONGEST_TURN: i64 = 60_000;

struct Image {
    /// The loaded model; or, if loading draws random numbers, the state before its forms are evaluated.
    session: Session,
    /// The forms that each instance evaluates, in the second case.
    forms: Vec<(Val, Position)>,
}

struct Loaded(Arc<Image>);

#[derive(Clone)]
struct Instance {
    session: Session,
    image: Arc<Image>,
}

/// Loads a model file and checks it against a role.
pub fn load(request: &MindRequest<'_>, problems: &mut Diagnostics) -> Option<Arc<dyn Blueprint>> {
    let (mut blank, mut forms) = (problems.keep(Session::new(request.limits, 0, None))?, Vec::new());
    let read = blank.engine.attach(&mut blank.lisp, request.role, &request.interface.symbols).and_then(|()| {
        blank.each_form(request.source, |session, form| {
            forms.push((session.lisp.hold(form), session.lisp.position(form)));
            Ok(())
        })
    });
    problems.keep(read.map_err(|unwind| unwind.into_diagnostic()))?;
    blank.engine.pinned.edit().seed = true;
    request.settings.iter().for_each(|entry| _ = problems.keep(pin(&mut blank, entry)));
    let mut loaded = blank.clone();
    loaded.engine.keep_going = true;
    let end = evaluate(&mut loaded, &forms).err();
    loaded.engine.keep_going = false;
    loaded.all_problems(end).into_iter().for_each(|problem| problems.push(problem));
    if !loaded.engine.has_model() && !problems.has_errors() {
        let problem =
            Diagnostic::error("this file defines no model").help("put its rules inside `(define-model name ...)`");
        problems.push(problem.at(request.source.locate(0..1)));
    }
    if !problems.has_errors() && !loaded.engine.model.rules.book.requests(loaded.engine.body.wiring.actions) {
        let problem = Diagnostic::warning("no rule of this model starts an action")
            .help("add a request such as `+action> cmd NAME`");
        problems.push(problem.at(request.source.locate(0..1)));
    }
    for entry in request.settings.iter().filter(|entry| !entry.key.starts_with(':')) {
        if !loaded.lisp.find_symbol(&entry.key.to_uppercase()).is_some_and(|name| loaded.lisp.is_special(name)) {
            let problem = entry.error(format!("{} has no global variable `{}`", request.source.name(), entry.key));
            problems
                .push(problem.help("declare it with `defvar`; a parameter's name starts with a colon, as in \":egs\""));
        }
    }
    let drew = loaded.engine.random.draws > 0 || loaded.lisp.drew_random();
    let Image { mut session, forms } =
        if drew { Image { session: blank, forms } } else { Image { session: loaded, forms: Vec::new() } };
    let newest = session.lisp.make_symbol("NEWEST");
    session.engine.model.chunks.cover(newest);
    session.engine.freeze();
    session.lisp.freeze_image();
    (!problems.has_errors()).then(|| Arc::new(Loaded(Arc::new(Image { session, forms }))) as Arc<dyn Blueprint>)
}

/// Fixes a parameter or a global variable at a scenario's value.
fn pin(session: &mut Session, entry: &Entry) -> Result<(), Diagnostic> {
    let (lisp, name) = (&mut session.lisp, entry.key.to_uppercase());
    let value = lisp_value(lisp, &entry.value)?;
    let name = match name.strip_prefix(':') {
        Some(parameter) => lisp.keyword(parameter),
        None => lisp.intern(&name),
    };
    if lisp.is_keyword(name)
        && let Some((_, problem)) = session.engine.vet_parameter(lisp, name, value)
    {
        return Err(problem.at(entry.locate()));
    }
    session.engine.pinned.edit().values.insert(name, value);
    Ok(())
}

fn lisp_value(lisp: &mut Lisp, setting: &Setting) -> Result<Val, Diagnostic> {
    Ok(match &setting.data {
        Data::Flag(flag) => (*flag).into(),
        Data::Number(x) if x.fract() == 0.0 && x.abs() < 1e15 => Val::int(*x as i64),
        Data::Number(x) if (*x as f32).is_finite() => Val::single(*x as f32),
        Data::Text(text) if text.contains(char::is_whitespace) || text.is_empty() => lisp.string(text),
        Data::Text(word) => lisp.intern(&word.to_uppercase()),
        Data::List(items) => {
            let items: Vec<Val> = items.iter().map(|item| lisp_value(lisp, item)).collect::<Result<_, _>>()?;
            lisp.list(&items)
        }
        _ => return Err(setting.error("a model's setting is a number, a word, true, false or a list of those")),
    })
}

/// Evaluates a file's forms. Fixed variables are set again after each, so that `defparameter` cannot undo them.
fn evaluate(session: &mut Session, forms: &[(Val, Position)]) -> Res<()> {
    let Session { lisp, engine } = session;
    lisp.refuel(Budget::Load);
    for (form, position) in forms {
        let result = lisp.eval(engine, *form).map_err(|unwind| lisp.place(unwind, *position));
        engine.survive(result)?;
        for (name, value) in &engine.pinned.values {
            if lisp.is_special(*name) {
                lisp.set_global(*name, *value);
            }
        }
    }
    lisp.release_all();
    engine.output.problems.retain(|_| engine.keep_going);
    Ok(())
}

impl Blueprint for Loaded {
    fn spawn(&self, seed: u64) -> Result<Box<dyn Mind>, Diagnostic> {
        let mut instance = Box::new(Instance { session: self.0.session.clone(), image: self.0.clone() });
        instance.start(seed)?;
        Ok(instance)
    }

    fn restore(&self, bytes: &[u8]) -> Result<Box<dyn Mind>, Diagnostic> {
        let mut session: Session = saved::decode(bytes)?;
        session.attach(&self.0.session);
        Ok(Box::new(Instance { session, image: self.0.clone() }))
    }
}

impl Instance {
    fn start(&mut self, seed: u64) -> Result<(), Diagnostic> {
        // A seed of 32 bits starts the generator three times sooner than a longer one.
        self.session.engine.random.clone_from(&Stream::new(Random::derive(seed, 0) >> 32, 0));
        self.session.lisp.seed_random(Random::derive(seed, 1));
        evaluate(&mut self.session, &self.image.forms).map_err(|unwind| unwind.into_diagnostic())
    }
}

impl Mind for Instance {
    fn step(&mut self, step: &mut Step<'_>) -> Result<Option<Time>, Diagnostic> {
        let Session { lisp, engine } = &mut self.session;
        lisp.refuel(Budget::Step);
        (engine.output.captured, engine.running) = (step.trace.as_mut().map(|trace| std::mem::take(*trace)), true);
        let result = engine.take_turn(lisp, step);
        engine.running = false;
        if let Some((trace, text)) = step.trace.as_mut().zip(engine.output.captured.take()) {
            **trace = text;
        }
        let rule = engine.model.rules.last_fired.map(|rule| engine.model.rules.book.rules[rule as usize].name.position);
        result.map_err(|unwind| lisp.place(unwind, rule.unwrap_or(0)).into_diagnostic())?;
        if let Some(problem) = engine.output.problems.drain(..).find(|problem| problem.severity == Severity::Error) {
            return Err(problem);
        }
        Ok(engine.agenda.peek().map(|event| Time((event.time as u64).saturating_mul(1000))))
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
        self.sense(lisp, step.symbols, step.changes)?;
        if (paced || !step.changes.is_empty()) && self.agenda.stop_waiting() {
            self.agenda.add_resolution(self.clock, LAST);
        }
        let limit = if paced { self.clock + LONGEST_TURN } else { self.clock };
        while self.agenda.peek().is_some_and(|event| event.time <= limit) {
            self.run_next(lisp)?;
            if self.give_order(lisp, step)? && paced {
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
                .help("in each turn, a rule must make an `+action>` request, or no rule must match")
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
        self.run_next(lisp)?;
        self.give_order(lisp, step).map(drop)
    }
}
