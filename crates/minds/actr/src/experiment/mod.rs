//! A Lisp experiment as a world with no agents: it loads files, calls a function, and measures what that returns.
//!
//! The files are loaded once, and each run starts from a copy of that image. If loading draws a random number or
//! writes a file, each run loads them for itself.

mod columns;
mod desk;
mod plan;

use crate::pinning;
use crate::random::Stream;
use crate::session::Session;
use desk::Desk;
use mindwright_core::{
    AgentId, Change, Diagnostic, Diagnostics, Effects, Interface, Measures, Order, Random, Setting, Severity, Source,
    Stage, Symbols, Time, World, WorldRequest, saved,
};
use mindwright_lisp::{Budget, Reader, Res, Unwind, Val};
use plan::Plan;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

struct Image {
    plan: Plan,
    interface: Interface,
    session: Session,
    /// What loading printed. `None` if `session` has not loaded the files.
    printed: Option<String>,
    /// Whether the settings could not be checked yet, because the call itself loads the model.
    unchecked: bool,
}

#[derive(Clone)]
struct Experiment(Arc<Image>);

#[derive(Clone)]
struct Run {
    image: Arc<Image>,
    state: State,
}

#[derive(Clone, Serialize, Deserialize)]
struct State {
    seed: u64,
    /// Empty until the run has ended well.
    results: Vec<f64>,
}

/// Reads an experiment's table, loads its files, and checks them against it.
pub fn load(request: &WorldRequest<'_>, problems: &mut Diagnostics) -> Option<Arc<dyn Stage>> {
    let (plan, interface) = Plan::read(request, problems)?;
    let mut blank = problems.keep(Session::new(request.limits, 0, None))?;
    blank.engine.pinned.edit().seed = plan.settings.iter().all(|entry| !entry.key.eq_ignore_ascii_case(":seed"));
    blank.engine.pinned.edit().strict = !plan.allow_mistakes;
    plan.settings.iter().for_each(|entry| _ = problems.keep(pinning::pin(&mut blank, entry)));

    let (mut session, desk) = (blank.clone(), Desk::new(&plan.access));
    desk.serve(&mut session, true);
    session.lisp.begin_review();
    let loaded = session.load_files(&plan);
    let unchecked = session.engine.model_names().is_empty();
    if let Err(fault) = loaded {
        problems.push(desk.explain(fault));
        let mut again = blank;
        Desk::new(&plan.access).serve(&mut again, false);
        again.engine.keep_going = true;
        _ = again.load_files(&plan);
        let others = again.take_problems().into_iter().map(|problem| desk.explain(problem));
        let others: Vec<_> =
            others.filter(|other| problems.iter().all(|known| known.location != other.location)).collect();
        others.into_iter().for_each(|problem| problems.push(problem));
        return None;
    }
    let wrong = if unchecked { Vec::new() } else { session.wrong_settings(&plan) };
    // A wrong setting also shows as a mistake of the model's, in the wrong place.
    let mistakes = session.take_problems().into_iter().filter(|_| wrong.is_empty());
    mistakes.for_each(|mistake| problems.push(plan.judge(desk.explain(mistake))));
    wrong.into_iter().for_each(|problem| problems.push(problem));
    for mut call in session.lisp.end_review(&session.engine) {
        call.severity = Severity::Warning;
        problems.push(call);
    }
    problems.keep(session.read_call(&plan.call).map_err(|unwind| plan.place(*unwind)));

    let shares = !session.drew_random() && !desk.was_changed();
    let (mut session, printed) = if shares { (session, Some(desk.take_printed())) } else { (blank, None) };
    session.freeze_image();
    let image = Image { plan, interface, session, printed, unchecked };
    (!problems.has_errors()).then(|| Arc::new(Experiment(Arc::new(image))) as Arc<dyn Stage>)
}

impl Session {
    fn load_files(&mut self, plan: &Plan) -> Result<(), Diagnostic> {
        plan.files.iter().try_for_each(|(name, place)| {
            let name = self.lisp.string(name.as_str());
            let form = self.lisp.template("(load $0)", &[name]);
            self.evaluate_afresh(form).map(drop).map_err(|unwind| fault(*unwind).at(place.clone()))
        })
    }

    fn evaluate_afresh(&mut self, form: Val) -> Res<Val> {
        self.lisp.refuel(Budget::Load);
        self.evaluate(form)
    }

    fn wrong_settings(&mut self, plan: &Plan) -> Vec<Diagnostic> {
        plan.settings.iter().filter_map(|entry| pinning::vet(self, entry, "the experiment").err()).collect()
    }

    /// The form that gives the list of the call's values.
    fn read_call(&mut self, call: &Setting) -> Res<Val> {
        let Session { lisp, engine } = self;
        let (mut reader, mut forms) = (Reader::unplaced(Source::new("call", call.text()?)), Vec::new());
        lisp.refuel(Budget::Load);
        lisp.holding(|lisp| {
            while let Some(form) = reader.next(lisp, engine)? {
                forms.push(lisp.hold(form));
            }
            Res::Ok(())
        })?;
        match &mut forms[..] {
            [] => return Err(call.expected("a function's name or a Lisp form").into()),
            [name] if name.is_symbol() && lisp.global(*name).is_none() => *name = lisp.list(&[*name]),
            _ => {}
        }
        let name = lisp.first(forms[0]);
        if name.is_symbol() && name.is_true() && lisp.function(name).is_none() && !lisp.is_operator(name) {
            return Err(lisp.no_such_function(name));
        }
        let forms = lisp.list(&forms);
        Ok(lisp.template("(multiple-value-list (progn @0))", &[forms]))
    }

    fn drew_random(&mut self) -> bool {
        let mut drew = self.lisp.drew_random() || self.engine.random.draws > 0;
        _ = self.engine.each_model(&mut self.lisp, |engine, _| {
            drew |= engine.random.draws > 0;
            Ok(())
        });
        drew
    }

    /// The first model's stream becomes that of `(sgp :seed (SEED 0))`, and the others' derive from it.
    fn seed(&mut self, seed: u64) -> Res<()> {
        self.lisp.seed_random(seed);
        if !self.engine.pinned.seed {
            return Ok(());
        }
        let first = self.engine.model_names().first().copied();
        self.engine.random = Stream::new(seed, 0);
        self.engine.each_model(&mut self.lisp, |engine, _| {
            let own = Random::derive(seed, engine.agenda.model.into()) >> 32;
            engine.random = Stream::new(if Some(engine.model_name()) == first { seed } else { own }, 0);
            Ok(())
        })
    }
}

fn fault(unwind: Unwind) -> Diagnostic {
    match unwind {
        Unwind::Quit(_) => Diagnostic::error("the experiment called `quit`").help("let it return its results instead"),
        other => other.into_diagnostic(),
    }
}

impl Image {
    fn conduct(&self, session: &mut Session, seed: u64) -> Result<Vec<f64>, Diagnostic> {
        let plan = &self.plan;
        session.seed(seed).map_err(|unwind| fault(*unwind))?;
        if self.printed.is_none() {
            session.load_files(plan)?;
        }
        let values = session.read_call(&plan.call).and_then(|form| session.evaluate_afresh(form));
        let wrong = if self.unchecked && values.is_ok() { session.wrong_settings(plan) } else { Vec::new() };
        let mistakes = session.take_problems().into_iter().map(|mistake| plan.judge(mistake));
        match wrong.into_iter().chain(mistakes).find(|problem| problem.severity == Severity::Error) {
            Some(problem) => Err(problem.at(plan.call.locate())),
            None => plan.columns.fill(&mut session.lisp, values.map_err(|unwind| plan.place(*unwind))?),
        }
    }
}

impl Stage for Experiment {
    fn interface(&self) -> &Interface {
        &self.0.interface
    }

    fn start(&self, seed: u64) -> Box<dyn World> {
        Box::new(Run { image: self.0.clone(), state: State { seed, results: Vec::new() } })
    }

    fn restore(&self, saved: &[u8]) -> Result<Box<dyn World>, Diagnostic> {
        Ok(Box::new(Run { image: self.0.clone(), state: saved::decode(saved)? }))
    }
}

impl World for Run {
    fn step(
        &mut self,
        _: Time,
        _: &[(AgentId, Order)],
        _: &mut Symbols,
        effects: &mut Effects,
    ) -> Result<(), Diagnostic> {
        let Image { plan, session, printed, .. } = &*self.image;
        let (mut session, desk) = (session.clone(), Desk::new(&plan.access));
        let is_read = effects.trace.is_some() || plan.transcript.is_some();
        desk.serve(&mut session, is_read);
        effects.stop.iter().for_each(|flag| session.set_interrupt(flag.clone()));
        let results = self.image.conduct(&mut session, self.state.seed);
        (effects.game_over, effects.cycles, effects.files) = (true, session.engine.fired, desk.take_written());
        if is_read {
            let printed = printed.clone().unwrap_or_default() + &desk.take_printed();
            effects.trace.iter_mut().for_each(|trace| trace.extend(printed.lines().flat_map(|line| [line, "\n"])));
            effects.files.extend(plan.transcript.clone().map(|name| (name, printed)));
        }
        self.state.results = results.map_err(|fault| desk.explain(fault))?;
        Ok(())
    }

    fn sense(&mut self, _: AgentId, _: &mut Vec<Change>) {}

    fn measure(&self, _: Time, measures: &mut Measures) {
        let results = self.state.results.iter().copied().chain(std::iter::repeat(f64::NAN));
        measures.metrics.iter_mut().zip(results).for_each(|(metric, result)| *metric = result);
    }

    fn reset(&mut self, seed: u64) {
        self.state = State { seed, results: Vec::new() };
    }

    fn duplicate(&self) -> Box<dyn World> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(&self.state)
    }
}
