//! A mind in Python. Its state is Python's own, so it cannot be saved.

use super::seam::{self, Seam};
use super::{call, is_held, module, origin_of, part};
use mindwright_core::{
    Blueprint, Count, Diagnostic, Diagnostics, Ending, Field, Mind, MindRequest, Role, Step, Time, Type,
};
use mindwright_host::wire::from_setting;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyString;
use serde_json::{Value as Json, json};
use std::sync::Arc;

pub fn load(request: &MindRequest<'_>, problems: &mut Diagnostics) -> Option<Arc<dyn Blueprint>> {
    let MindRequest { source, shelf, path, role, .. } = request;
    let (name, is_held) = (source.name(), is_held(source.name()));
    let origin = if is_held { name.into() } else { origin_of(source) };
    let loaded = call(&origin, |py| {
        let module = (!is_held).then(|| module(py, source, shelf, path)).transpose()?;
        let mind = part(py, "finding")?.call_method1("find", ("mind", name, module, None::<&str>))?;
        Ok(part(py, "turns")?.call_method1("Loaded", (mind, &origin, describe(request).to_string()))?.unbind())
    });
    let place = || match request.settings.first() {
        Some(entry) if is_held => entry.locate(),
        _ => (!is_held).then(|| source.locate(0..0)),
    };
    let loaded = problems.keep(loaded.map_err(|problem| problem.at(place())))?;
    Some(Arc::new(Plan(Arc::new(Loaded { name: name.into(), origin, role: Arc::new((*role).clone()), loaded }))))
}

/// The role and the settings, for `_guest.turns.Loaded`.
fn describe(MindRequest { interface, role, settings, .. }: &MindRequest<'_>) -> Json {
    let symbols = &interface.symbols;
    let field = |field: &Field| (symbols.name(field.name), matches!(field.holds, Type::Several(_)));
    let kinds = role.percepts.iter().map(|kind| {
        let count = match kind.count {
            Count::One => "one",
            Count::Many | Count::Part => "many",
            Count::Event => "event",
        };
        (symbols.name(kind.name), json!([count, Json::from_iter(kind.attributes.iter().map(field))]))
    });
    let settings = Json::from_iter(settings.iter().map(|entry| (&*entry.key, from_setting(&entry.value))));
    let (kinds, serves) = (Json::from_iter(kinds), role.task(symbols).is_some());
    json!({ "role": role.name, "open": role.open, "serves": serves, "kinds": kinds, "settings": settings })
}

struct Plan(Arc<Loaded>);

struct Loaded {
    name: String,
    origin: String,
    role: Arc<Role>,
    loaded: Py<PyAny>,
}

fn not_kept(name: &str, how: &str) -> Diagnostic {
    Diagnostic::error(format!("the mind {name} is written in Python, so it cannot be {how} in the middle of a game"))
        .help("play the game again from its seed")
}

impl Blueprint for Plan {
    fn spawn(&self, seed: u64) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(Box::new(Thinker::new(&self.0, seed)?))
    }

    fn restore(&self, _: &[u8]) -> Result<Box<dyn Mind>, Diagnostic> {
        Err(not_kept(&self.0.name, "restored"))
    }
}

struct Thinker {
    plan: Arc<Loaded>,
    /// A `_guest.turns.Turns` and its seam. It has none if Python could not copy it, and then fails if it is stepped.
    turns: Option<(Py<PyAny>, Py<Seam>)>,
    cycles: u64,
}

impl Thinker {
    fn new(plan: &Arc<Loaded>, seed: u64) -> Result<Thinker, Diagnostic> {
        let turns = call(&plan.origin, |py| {
            let seam = Py::new(py, Seam::new(plan.role.clone()))?;
            Ok((plan.loaded.call_method1(py, "spawn", (&seam, seed))?, seam))
        })?;
        Ok(Thinker { plan: plan.clone(), turns: Some(turns), cycles: 0 })
    }

    /// Tells the news, and calls a method. It gives when to wake, a verdict with its value, and lines for the trace.
    fn turn(
        &mut self,
        method: fn(Python<'_>) -> &Bound<'_, PyString>,
        step: &mut Step<'_>,
    ) -> Result<Option<Time>, Diagnostic> {
        let (turns, seam) = self.turns.as_ref().ok_or_else(|| not_kept(&self.plan.name, "copied"))?;
        call(&self.plan.origin, |py| {
            let (turns, now) = (turns.bind(py), step.now.0);
            seam::tell(&turns.getattr(intern!(py, "picture"))?, step)?;
            let thought = seam.get().lend(step, || turns.call_method1(method(py), (now,)))?;
            let (alarm, verdict, value, lines): (Option<u64>, Option<bool>, Option<Bound<'_, PyAny>>, String) =
                thought.extract()?;
            let value = value.as_ref().map(seam::from_python).transpose()?;
            step.verdict = verdict.map(|is_done| if is_done { Ending::Done(value) } else { Ending::Failed });
            step.trace.iter_mut().for_each(|trace| trace.push_str(&lines));
            Ok(alarm.map(Time))
        })
    }
}

impl Mind for Thinker {
    fn step(&mut self, step: &mut Step<'_>) -> Result<Option<Time>, Diagnostic> {
        self.cycles += 1;
        self.turn(|py| intern!(py, "think"), step)
    }

    fn interrupt(&mut self, step: &mut Step<'_>) -> Result<(), Diagnostic> {
        self.turn(|py| intern!(py, "interrupt"), step).map(drop)
    }

    fn reset(&mut self, seed: u64) -> Result<(), Diagnostic> {
        *self = Thinker::new(&self.plan, seed)?;
        Ok(())
    }

    fn cycles(&self) -> u64 {
        self.cycles
    }

    fn duplicate(&self) -> Box<dyn Mind> {
        let copy = |(turns, _): &(Py<PyAny>, _)| {
            Python::try_attach(|py| {
                let seam = Py::new(py, Seam::new(self.plan.role.clone())).ok()?;
                Some((turns.call_method1(py, "copy", (&seam,)).ok()?, seam))
            })?
        };
        Box::new(Thinker { plan: self.plan.clone(), turns: self.turns.as_ref().and_then(copy), cycles: self.cycles })
    }

    fn save(&self) -> Vec<u8> {
        Vec::new()
    }
}
