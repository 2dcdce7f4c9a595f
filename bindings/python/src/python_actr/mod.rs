//! Runs Python ACT-R models: the agenda, patterns, the production cycle and retrieval.
//!
//! A model's state stays in its Python attributes, where its own code reads and writes it.
//! No borrow is held while Python code runs, so every call may re-enter.

mod activation;
mod agenda;
mod chunk;
mod finst;
mod memory;
mod part;
mod pattern;
mod productions;
mod similarity;
mod task;

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyList, PyString};
use pyo3::{PyClass, intern};

type Any<'py> = Bound<'py, PyAny>;

/// How many texts of one kind stay compiled.
const CACHED_TEXTS: usize = 20_000;

/// A `mindwright.Error` at the line of the user's code that is running.
fn fault(py: Python<'_>, message: String, help: &str) -> PyErr {
    let made = py.import("mindwright.python_actr._faults").and_then(|it| it.call_method1("fault", (message, help)));
    made.map_or_else(|failure| failure, PyErr::from_value)
}

/// A parameter that must be a number.
fn number<'py>(owner: &Any<'py>, name: &Bound<'py, PyString>) -> PyResult<f64> {
    let value = owner.getattr(name)?;
    value.extract().or_else(|_| {
        let message = format!("the `{name}` of `{}` is {}", owner.get_type().name()?, value.repr()?);
        Err(fault(owner.py(), message, "give a number"))
    })
}

/// The name of the equation behind a method of `part`, unless the user has put another method in its place.
fn stock<'py>(part: &Any<'py>, method: &Bound<'py, PyString>) -> PyResult<Option<Bound<'py, PyString>>> {
    static STOCK: PyOnceLock<Py<PyDict>> = PyOnceLock::new();
    let (py, method) = (part.py(), part.getattr(method)?);
    let Some(function) = method.getattr_opt(intern!(py, "__func__"))? else { return Ok(None) };
    if !method.getattr(intern!(py, "__self__"))?.is(part) {
        return Ok(None);
    }
    let kind = STOCK.import(py, "mindwright.python_actr._stock", "STOCK")?.get_item(function)?;
    Ok(kind.map(Bound::cast_into::<PyString>).transpose()?)
}

/// The compiled form of `text`, made once.
fn cached<'py, T: PyClass>(
    cache: &PyOnceLock<Py<PyDict>>,
    text: &Bound<'py, PyString>,
    compile: impl FnOnce() -> PyResult<Bound<'py, T>>,
) -> PyResult<Bound<'py, T>> {
    let py = text.py();
    let cache = cache.get_or_init(py, || PyDict::new(py).unbind()).bind(py);
    if let Some(found) = cache.get_item(text)? {
        return Ok(found.cast_into::<T>()?);
    }
    if cache.len() >= CACHED_TEXTS {
        cache.clear();
    }
    let made = compile()?;
    cache.set_item(text, made.as_any())?;
    Ok(made)
}

/// One of `count` places, drawn as `random.choice` draws it: even a choice of one uses up bits.
fn choose(random: &Any<'_>, count: usize) -> PyResult<usize> {
    static STOCK: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let py = random.py();
    if !random.get_type().is(STOCK.import(py, "random", "Random")?) {
        let place: usize = random.call_method1("choice", (PyList::new(py, 0..count)?,))?.extract()?;
        return Ok(place.min(count - 1));
    }
    loop {
        let bits = usize::BITS - count.leading_zeros();
        let place: usize = random.call_method1(intern!(py, "getrandbits"), (bits,))?.extract()?;
        if place < count {
            return Ok(place);
        }
    }
}

/// The greatest score, and the places that have it.
fn best(py: Python<'_>, scores: &[f64]) -> PyResult<(f64, Vec<usize>)> {
    if scores.iter().any(|score| score.is_nan()) {
        return Err(fault(py, "an activation or a utility is not a number".into(), "check the model's parameters"));
    }
    let top = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    Ok((top, (0..scores.len()).filter(|&place| scores[place] == top).collect()))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<agenda::Clock>()?;
    module.add_class::<agenda::Scheduler>()?;
    module.add_class::<agenda::Trigger>()?;
    module.add_class::<memory::MemoryPart>()?;
    module.add_class::<part::BufferPart>()?;
    module.add_class::<part::Method>()?;
    module.add_class::<part::Part>()?;
    module.add_class::<pattern::Pattern>()?;
    module.add_class::<task::Event>()?;
    module.add_function(wrap_pyfunction!(chunk::read_slots, module)?)?;
    module.add_function(wrap_pyfunction!(activation::activation_share, module)?)?;
    module.add_function(wrap_pyfunction!(activation::logistic, module)?)?;
    module.add_function(wrap_pyfunction!(activation::spaced_odds, module)?)?;
    module.add_function(wrap_pyfunction!(finst::mark, module)?)?;
    module.add_function(wrap_pyfunction!(finst::unmark, module)?)?;
    module.add_function(wrap_pyfunction!(similarity::blend, module)?)?;
    module.add_function(wrap_pyfunction!(similarity::mismatch_cost, module)?)?;
    module.add_function(wrap_pyfunction!(productions::start_productions, module)?)?;
    Ok(())
}
