//! Declarative memory: finds the chunks that match, picks the most active, and delivers it in its own time.

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyList, PyString, PyTuple};
use pyo3::{PyTraverseError, PyVisit, intern};

use super::activation::Term;
use super::agenda::start;
use super::finst::mark;
use super::part::{Part, View};
use super::pattern::Pattern;
use super::similarity::Mismatch;
use super::task::{Event, Next, Task};
use super::{Any, best, choose, fault};

fn flag(py: Python<'_>, value: bool) -> Any<'_> {
    PyBool::new(py, value).to_owned().into_any()
}

fn list<'py>(memory: &View<'py>, name: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyList>> {
    Ok(memory.get(name)?.cast_into::<PyList>()?)
}

/// A request under way: it ends with a chunk in the buffer, or with an error.
pub struct Retrieval {
    memory: Py<PyAny>,
    chunk: Option<Py<PyAny>>,
    number: u64,
    begun: bool,
}

impl Retrieval {
    pub fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.memory)?;
        visit.call(&self.chunk)
    }

    pub fn step<'py>(&mut self, py: Python<'py>) -> PyResult<Next<'py>> {
        let (memory, chunk) = (View::of(self.memory.bind(py))?, self.chunk.as_ref().map(|it| it.bind(py)));
        if !std::mem::replace(&mut self.begun, true) {
            let activation: Option<f64> = match chunk {
                Some(chunk) => {
                    mark(&memory.get(intern!(py, "finst"))?, chunk)?;
                    chunk.getattr(intern!(py, "activation"))?.extract()?
                }
                None => memory.get(intern!(py, "threshold"))?.extract()?,
            };
            let factor: f64 = memory.get(intern!(py, "latency"))?.extract()?;
            let longest: f64 = memory.get(intern!(py, "maximum_time"))?.extract()?;
            return Ok(Next::After(activation.map_or(longest, |it| (factor * libm::exp(-it)).min(longest))));
        }
        if memory.get(intern!(py, "_latest_request"))?.extract::<u64>()? != self.number {
            return Ok(Next::Done);
        }
        let buffer = memory.get(intern!(py, "_buffer"))?;
        if let Some(chunk) = chunk {
            buffer.call_method1(intern!(py, "set"), (chunk,))?;
            for adaptor in list(&memory, intern!(py, "adaptors"))?.iter() {
                adaptor.call_method1(intern!(py, "recalled"), (chunk,))?;
            }
        } else {
            memory.put(intern!(py, "error"), &flag(py, true))?;
            buffer.call_method0(intern!(py, "clear"))?;
        }
        memory.put(intern!(py, "busy"), &flag(py, false))?;
        Ok(Next::Done)
    }
}

fn search<'py>(
    memory: &View<'py>,
    text: &Bound<'py, PyString>,
    partial: Option<&Any<'py>>,
) -> PyResult<Bound<'py, PyList>> {
    let (py, pattern, bound) = (text.py(), Pattern::of(text)?, memory.bound()?);
    let pattern = pattern.get();
    if let Some(written) = pattern.unbound(py, bound.as_ref())? {
        let message = format!("`{written}` has no value in '{text}'");
        return Err(fault(py, message, "bind it in the production's pattern, or assign it in its body"));
    }
    let (preset, found, mut values) = (pattern.preset(bound.as_ref())?, PyList::empty(py), Vec::new());
    let (mut sieve, partial) = (pattern.sieve(py, &preset), partial.map(Mismatch::of).transpose()?);
    for chunk in list(memory, intern!(py, "dm"))?.iter() {
        if partial.is_none() && !sieve.passes(&chunk)? {
            continue;
        }
        values.clone_from(&preset);
        if let Some(penalty) = pattern.test(|_| chunk.clone(), &mut values, partial.as_ref())? {
            if partial.is_some() {
                chunk.setattr(intern!(py, "_mismatch"), penalty)?;
            }
            found.append(chunk)?;
        }
    }
    Ok(found)
}

/// Sums `terms`, or without them asks each of the memory's parts.
fn activation<'py>(memory: &View<'py>, terms: Option<&[Term<'py>]>, chunk: &Any<'py>) -> PyResult<f64> {
    let (py, mut total) = (chunk.py(), 0.0);
    if let Some(terms) = terms {
        for term in terms {
            total += term.share(chunk)?;
        }
    } else {
        for adaptor in list(memory, intern!(py, "adaptors"))?.iter() {
            total += adaptor.call_method1(intern!(py, "activation"), (chunk,))?.extract::<f64>()?;
        }
    }
    if chunk.getattr(intern!(py, "record"))?.is_truthy()?
        || memory.get(intern!(py, "record_all_chunks"))?.is_truthy()?
    {
        memory.get(intern!(py, "log"))?.set_item(chunk.str()?, total)?;
    }
    Ok(total)
}

#[pyclass(extends = Part, subclass, module = "mindwright._native")]
pub struct MemoryPart;

#[pymethods]
impl MemoryPart {
    #[new]
    #[pyo3(signature = (*_args, **_keys))]
    fn new(_args: &Bound<'_, PyTuple>, _keys: Option<&Bound<'_, PyDict>>) -> PyClassInitializer<Self> {
        PyClassInitializer::from(Part::default()).add_subclass(Self)
    }

    /// Starts to recall the most active chunk that matches. With `require_new`, those lately recalled are left out.
    #[pyo3(signature = (pattern, partial = None, require_new = false))]
    fn request<'py>(
        slf: &Bound<'py, Self>,
        pattern: &Bound<'py, PyString>,
        partial: Option<Any<'py>>,
        require_new: bool,
    ) -> PyResult<()> {
        let (py, memory) = (slf.py(), View::of(slf.as_any())?);
        memory.running()?;
        let partial = match partial {
            None => list(&memory, intern!(py, "partials"))?.iter().next(),
            given => given,
        };
        let mut matches = search(&memory, pattern, partial.as_ref())?;
        memory.put(intern!(py, "busy"), &flag(py, true))?;
        if memory.get(intern!(py, "error"))?.is_truthy()? {
            memory.put(intern!(py, "error"), &flag(py, false))?;
        }
        let number = memory.get(intern!(py, "_latest_request"))?.extract::<u64>()?.wrapping_add(1);
        memory.state.set_item(intern!(py, "_latest_request"), number)?;
        if require_new {
            let (finst, all) = (memory.get(intern!(py, "finst"))?, std::mem::replace(&mut matches, PyList::empty(py)));
            for chunk in all.iter() {
                if !finst.call_method1("contains", (&chunk,))?.is_truthy()? {
                    matches.append(chunk)?;
                }
            }
        }
        for adaptor in list(&memory, intern!(py, "adaptors"))?.iter() {
            adaptor.call_method1(intern!(py, "matched"), (&matches,))?;
        }
        // A subclass may have its own `get_activation`, `recall` or `fail`.
        let customised = memory.get(intern!(py, "_customised"))?.is_truthy()?;
        let terms = if customised { None } else { Term::all(&list(&memory, intern!(py, "adaptors"))?)? };
        let mut scores = Vec::with_capacity(matches.len());
        for chunk in matches.iter() {
            let mut score: f64 = match customised {
                true => slf.as_any().call_method1("get_activation", (&chunk,))?.extract()?,
                false => activation(&memory, terms.as_deref(), &chunk)?,
            };
            if partial.is_some() {
                score += chunk.getattr(intern!(py, "_mismatch"))?.extract::<f64>()?;
            }
            chunk.setattr(intern!(py, "activation"), score)?;
            scores.push(score);
        }
        let (top, places) = best(py, &scores)?;
        let threshold: Option<f64> = memory.get(intern!(py, "threshold"))?.extract()?;
        let mut chunk = None;
        if !places.is_empty() && threshold.is_none_or(|threshold| top >= threshold) {
            chunk = Some(matches.get_item(places[choose(&memory.get(intern!(py, "random"))?, places.len())?])?);
        }
        match (customised, chunk) {
            (false, chunk) => Self::_deliver(slf, chunk, number).map(drop),
            (true, Some(chunk)) => slf.as_any().call_method1("recall", (chunk, matches, number)).map(drop),
            (true, None) => slf.as_any().call_method1("fail", (number,)).map(drop),
        }
    }

    /// A chunk's activation now: the sum of what each part gives it.
    fn get_activation<'py>(slf: &Bound<'py, Self>, chunk: &Any<'py>) -> PyResult<f64> {
        activation(&View::of(slf.as_any())?, None, chunk)
    }

    fn _search<'py>(slf: &Bound<'py, Self>, pattern: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyList>> {
        search(&View::of(slf.as_any())?, pattern, None)
    }

    fn _deliver<'py>(slf: &Bound<'py, Self>, chunk: Option<Any<'py>>, number: u64) -> PyResult<Py<Event>> {
        let (memory, chunk) = (slf.as_any().clone().unbind(), chunk.map(Bound::unbind));
        let task = Task::Retrieval(Retrieval { memory, chunk, number, begun: false });
        start(View::of(slf.as_any())?.running()?, task, 0.0, 0.0)
    }
}
