//! Worlds and minds that are written in Python, as loaders for the engine. `mindwright/_guest` is their other half.
//!
//! The engine calls them from any thread. No lock of ours is held while Python code runs.

mod line;
mod mind;
mod seam;
mod world;

use mindwright_core::{Diagnostic, Shelf, Source};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// The module that each source has made. So a file's top level runs once for each scenario that is opened.
static MODULES: Mutex<Vec<(Weak<Source>, Py<PyAny>)>> = Mutex::new(Vec::new());

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    mindwright::extend(|registry| {
        registry.with_world("python", world::load).with_mind("py", mind::load).with_mind("soar", crate::soar::load)
    });
    module.add_function(wrap_pyfunction!(line::plain_line, module)?)?;
    module.add_class::<seam::Seam>()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn part<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyModule>> {
    py.import(format!("mindwright._guest.{name}"))
}

/// Whether a scenario's name for a world or a mind stands for a live object, as `_guest.finding.Held` writes it.
fn is_held(name: &str) -> bool {
    name.starts_with('<') && name.ends_with(">.py")
}

/// Tells a file's code from that of any other reading of it.
pub fn origin_of(source: &Arc<Source>) -> String {
    format!("{:p}", Arc::as_ptr(source))
}

/// Whether a world or a mind is one of this scenario's.
pub fn owns(scenario: &mindwright::Scenario, origin: &str) -> bool {
    scenario.source().text().contains(origin) || scenario.shelf().sources().values().any(|it| origin_of(it) == origin)
}

/// Runs Python code for a world or mind, whose `origin` is its file's or else the name that a scenario has for it.
/// An exception becomes a diagnostic with its traceback, and is also handed to any call from Python that waits for it.
pub fn call<T>(origin: &str, work: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T, Diagnostic> {
    Python::try_attach(|py| work(py).map_err(|error| explain(py, origin, error)))
        .unwrap_or_else(|| Err(Diagnostic::error("Python is shutting down")))
}

fn explain(py: Python<'_>, origin: &str, error: PyErr) -> Diagnostic {
    type Account = (String, Option<String>, Option<(String, String, usize, usize)>);
    let is_interrupt = error.is_instance_of::<PyKeyboardInterrupt>(py);
    let (plain, exception) = (error.to_string(), error.into_value(py));
    let account =
        part(py, "faults").and_then(|it| it.call_method1("explain", (origin, exception))?.extract::<Account>());
    let (message, help, place) = account.unwrap_or((plain, None, None));
    if is_interrupt {
        // Ctrl-C is for the whole program, and must not end as one mind's fault.
        _ = py.import("_thread").and_then(|it| it.call_method0("interrupt_main"));
    }
    let mut problem = Diagnostic::error(message);
    problem.help = help;
    problem.at(place.map(|(file, text, from, to)| Source::new(&file, &text).locate(from..to)))
}

/// Runs a file that is at `path` on the shelf, unless that has been done, and gives its module.
pub fn module<'py>(py: Python<'py>, source: &Arc<Source>, shelf: &Shelf, path: &str) -> PyResult<Bound<'py, PyAny>> {
    let mut modules = lock(&MODULES);
    let unused = Vec::from_iter(modules.extract_if(.., |(source, _)| source.strong_count() == 0));
    let known = modules.iter().find(|(own, _)| own.as_ptr() == Arc::as_ptr(source)).map(|(_, it)| it.bind(py).clone());
    drop((modules, unused));
    if let Some(known) = known {
        return Ok(known);
    }
    let module = part(py, "finding")?.call_method1("run_file", (source.name(), source.text(), shelf.absolute(path)))?;
    lock(&MODULES).push((Arc::downgrade(source), module.clone().unbind()));
    Ok(module)
}
