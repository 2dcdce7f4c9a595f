//! An opened scenario, and one game of it.

use crate::errors::{self, raise};
use crate::recipe::Recipe;
use crate::waiting::{Pulse, wait};
use mindwright::{BuiltIn, Diagnostic, Diagnostics, Played};
use pyo3::prelude::*;
use serde_json::json;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;

#[pyclass(frozen, module = "mindwright._native")]
pub struct Scenario {
    inner: Arc<mindwright::Scenario>,
    recipe: Recipe,
}

impl Scenario {
    pub fn inner(&self) -> Arc<mindwright::Scenario> {
        self.inner.clone()
    }
}

#[pymethods]
impl Scenario {
    #[new]
    fn new(py: Python<'_>, recipe: Recipe) -> PyResult<Scenario> {
        // On this thread, since it may import a module that this thread is in the middle of importing.
        Ok(Scenario { inner: Arc::new(py.detach(|| recipe.open()).map_err(raise)?), recipe })
    }

    /// Whether the files that it has read are still as they were.
    fn is_current(&self, py: Python<'_>) -> bool {
        py.detach(|| self.recipe.is_current(&self.inner))
    }

    /// Whether a world or a mind in Python is one of its own.
    fn owns(&self, origin: &str) -> bool {
        crate::guest::owns(&self.inner, origin)
    }

    /// What it declares, as JSON.
    fn describe(&self) -> String {
        let (scenario, interface) = (&self.inner, self.inner.interface());
        let about = json!({
            "name": scenario.name(),
            "title": scenario.title(),
            "parameters": scenario.values(),
            "sweep": scenario.sweep(),
            "metrics": Vec::from_iter(interface.metrics.iter().map(|metric| &metric.name)),
            "roles": Vec::from_iter(interface.roles.iter().map(|role| &role.name)),
        });
        about.to_string()
    }

    fn check<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let scenario = self.inner();
        errors::to_python(py, &wait(py, move |_| scenario.check())?)
    }

    /// `reader` gets the trace as it comes.
    fn play(&self, py: Python<'_>, seed: Option<u64>, reader: Option<Py<PyAny>>) -> PyResult<Game> {
        play(py, self.inner(), seed, reader)
    }
}

fn play(
    py: Python<'_>,
    scenario: Arc<mindwright::Scenario>,
    seed: Option<u64>,
    reader: Option<Py<PyAny>>,
) -> PyResult<Game> {
    let is_tracing = reader.is_some();
    let reader = Arc::new(reader);
    let read = move |py: Python<'_>, text: &str| reader.iter().try_for_each(|it| it.call1(py, (text,)).map(drop));
    // One step of an experiment is all of it, and a step of another process takes as long as that likes.
    if scenario.is_experiment() || scenario.interface().is_outside {
        let played = wait(py, move |caller| {
            scenario.play_while(seed, is_tracing, Some(caller.stop.clone()), |text| {
                if !text.is_empty() {
                    let (read, text) = (read.clone(), text.to_owned());
                    caller.ask(move |py| read(py, &text));
                }
                !caller.stop.load(Ordering::Relaxed)
            })
        });
        return played?.map(Game).map_err(raise);
    }
    let (mut pulse, mut heard) = (Pulse::default(), Ok(()));
    let played = py.detach(|| {
        scenario.play_while(seed, is_tracing, None, |text| {
            heard =
                if text.is_empty() { Ok(()) } else { Python::attach(|py| read(py, text)) }.and_then(|()| pulse.check());
            heard.is_ok()
        })
    });
    heard?;
    played.map(Game).map_err(raise)
}

#[pyclass(frozen, module = "mindwright._native")]
pub struct Game(Played);

#[pymethods]
impl Game {
    /// Its parameters and seed, as JSON.
    fn origin(&self) -> String {
        json!(self.0.origin()).to_string()
    }

    fn metrics(&self) -> Vec<(&str, f64)> {
        self.0.metrics().collect()
    }

    fn timed_out(&self) -> bool {
        self.0.timed_out()
    }

    fn digest(&self) -> u64 {
        self.0.digest()
    }

    fn faults<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        errors::list(py, self.0.faults())
    }

    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        errors::list(py, self.0.warnings())
    }

    fn files(&self) -> Vec<(&str, &str)> {
        self.0.files().collect()
    }

    fn record(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.record(path)).map_err(raise)
    }
}

/// Plays a recording again, and gives that game and the digest that it should have.
#[pyfunction]
fn replay(py: Python<'_>, path: PathBuf, reader: Option<Py<PyAny>>) -> PyResult<(Game, u64)> {
    let open = move || -> Result<_, Diagnostics> {
        path.metadata().map_err(|error| Diagnostic::io("read", &path, &error))?;
        let foreign = || Diagnostic::error(format!("{} is not a recording", path.display()));
        mindwright::open_recording(&path).ok_or_else(foreign)?
    };
    let (scenario, digest) = wait(py, move |_| open())?.map_err(raise)?;
    Ok((play(py, Arc::new(scenario), None, reader)?, digest))
}

/// Each built-in scenario's name, and what it is about.
#[pyfunction]
fn built_ins() -> Vec<(&'static str, &'static str)> {
    BuiltIn::all().iter().map(|it| (it.name(), it.about())).collect()
}

#[pyfunction]
fn copy_built_in(name: &str, folder: PathBuf) -> PyResult<Vec<PathBuf>> {
    BuiltIn::find(name).and_then(|it| it.copy_to(folder)).map_err(raise)
}

/// Every problem of these scenarios or minds.
#[pyfunction]
fn check(py: Python<'_>, files: Vec<PathBuf>, limits: Vec<String>) -> PyResult<Bound<'_, PyAny>> {
    errors::to_python(py, &wait(py, move |_| mindwright::check_all(&files, &limits, None))?)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Game>()?;
    module.add_class::<Scenario>()?;
    module.add_function(wrap_pyfunction!(built_ins, module)?)?;
    module.add_function(wrap_pyfunction!(check, module)?)?;
    module.add_function(wrap_pyfunction!(copy_built_in, module)?)?;
    module.add_function(wrap_pyfunction!(replay, module)?)
}
