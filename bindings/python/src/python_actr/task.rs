//! Events: what each does when its time comes, and what it then waits for.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyList, PyString, PyTuple};
use pyo3::{PyTraverseError, PyVisit};

use super::agenda::{Scheduler, Trigger, Wake, checked, fire};
use super::finst::unmark;
use super::memory::Retrieval;
use super::part::Method;
use super::productions::Cycle;
use super::{Any, fault};

pub enum Task {
    Call {
        function: Py<PyAny>,
        args: Py<PyTuple>,
        keys: Option<Py<PyDict>>,
    },
    /// A generator; that of a model's method tells those who wait when it begins and ends.
    Process {
        steps: Py<PyIterator>,
        begins: Option<Py<Trigger>>,
        ends: Option<Py<Trigger>>,
    },
    Productions(Box<Cycle>),
    Retrieval(Retrieval),
    /// A finst runs out.
    Unmark {
        finst: Py<PyAny>,
        item: Py<PyAny>,
    },
}

/// What a task does after a step.
pub enum Next<'py> {
    Done,
    After(f64),
    /// Goes on at this instant, with this priority from now on.
    Behind(f64),
    Await(Any<'py>),
}

/// Something on the agenda. A process that yields it waits for its end.
#[pyclass(module = "mindwright._native")]
pub struct Event {
    task: Option<Task>,
    turn: u64,
    followers: Vec<Wake>,
}

impl Event {
    pub fn new(task: Task) -> Self {
        Self { task: Some(task), turn: 0, followers: Vec::new() }
    }
}

#[pymethods]
impl Event {
    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.followers.iter().try_for_each(|wake| visit.call(&wake.event))?;
        match &self.task {
            None => Ok(()),
            Some(Task::Call { function, args, keys }) => {
                visit.call(function)?;
                visit.call(args)?;
                visit.call(keys)
            }
            Some(Task::Process { steps, begins, ends }) => {
                visit.call(steps)?;
                visit.call(begins)?;
                visit.call(ends)
            }
            Some(Task::Productions(cycle)) => cycle.traverse(&visit),
            Some(Task::Retrieval(retrieval)) => retrieval.traverse(&visit),
            Some(Task::Unmark { finst, item }) => {
                visit.call(finst)?;
                visit.call(item)
            }
        }
    }

    fn __clear__(&mut self) {
        self.task = None;
        self.followers.clear();
    }
}

impl Task {
    fn step<'py>(&mut self, scheduler: &Bound<'py, Scheduler>) -> PyResult<Next<'py>> {
        let py = scheduler.py();
        match self {
            Task::Call { function, args, keys } => {
                let result = function.bind(py).call(args.bind(py), keys.as_ref().map(|it| it.bind(py)))?;
                if let Ok(steps) = result.cast::<PyIterator>() {
                    *self = Task::Process { steps: steps.clone().unbind(), begins: None, ends: None };
                    return self.step(scheduler);
                }
                Ok(if result.is_none() || result.is_instance_of::<Event>() { Next::Done } else { Next::Await(result) })
            }
            Task::Process { steps, begins, ends } => {
                if let Some(begins) = begins.take() {
                    fire(scheduler, &begins, None)?;
                }
                if let Some(yielded) = steps.bind(py).clone().next() {
                    let yielded = yielded?;
                    return Ok(if yielded.is_none() { Next::Done } else { Next::Await(yielded) });
                }
                ends.iter().try_for_each(|ends| fire(scheduler, ends, None))?;
                Ok(Next::Done)
            }
            Task::Productions(cycle) => cycle.step(scheduler),
            Task::Retrieval(retrieval) => retrieval.step(py),
            Task::Unmark { finst, item } => unmark(finst.bind(py), item.bind(py)).map(|()| Next::Done),
        }
    }

    /// Raises `error` inside a generator, so that its traceback shows the `yield` at fault.
    fn blame(&self, py: Python<'_>, error: PyErr) -> PyErr {
        let Task::Process { steps, .. } = self else { return error };
        let blamed = py.import("mindwright.python_actr._faults");
        blamed.and_then(|it| it.call_method1("blame", (steps, error.value(py)))).err().unwrap_or(error)
    }
}

/// Arranges for `wake` to happen when `what` does. Of a list or a tuple, the first to happen counts.
fn wait<'py>(scheduler: &Bound<'py, Scheduler>, what: &Any<'py>, mut wake: Wake, nested: bool) -> PyResult<()> {
    let py = scheduler.py();
    if let Ok(trigger) = what.cast::<Trigger>() {
        trigger.try_borrow_mut()?.waiting.push(wake);
    } else if let Ok(method) = what.cast::<Method>() {
        method.try_borrow()?.ends.try_borrow_mut(py)?.waiting.push(wake);
    } else if let Ok(event) = what.cast::<Event>() {
        event.try_borrow_mut()?.followers.push(wake);
    } else if let Ok(options) = what.cast::<PyDict>() {
        wake.priority = options.get_item("priority")?.map_or(Ok(wake.priority), |it| it.extract())?;
        let delay = checked(py, options.get_item("delay")?.map_or(Ok(0.0), |it| it.extract())?)?;
        scheduler.try_borrow_mut()?.push(delay, wake);
    } else if !nested && (what.is_instance_of::<PyTuple>() || what.is_instance_of::<PyList>()) {
        for each in what.try_iter()? {
            wait(scheduler, &each?, Wake { event: wake.event.clone_ref(py), ..wake }, true)?;
        }
    } else if let Ok(delay) = what.extract::<f64>() {
        let delay = checked(py, delay)?;
        scheduler.try_borrow_mut()?.push(delay, wake);
    } else if !what.is_none() {
        let shown = if what.is_instance_of::<PyString>() { what.repr()? } else { what.get_type().name()? };
        let help = "yield seconds, a model's method or `changes`, a call of a method that yields, or a tuple of these";
        return Err(fault(py, format!("cannot wait for {shown}"), help));
    }
    Ok(())
}

/// Runs one step of an event, unless something else has woken it first.
pub fn resume(scheduler: &Bound<'_, Scheduler>, mut wake: Wake) -> PyResult<()> {
    let py = scheduler.py();
    let event = wake.event.bind(py).clone();
    let task = {
        let mut event = event.try_borrow_mut()?;
        if event.turn != wake.turn {
            return Ok(());
        }
        event.turn += 1;
        event.task.take()
    };
    let Some(mut task) = task else { return Ok(()) };
    wake.turn += 1;
    match task.step(scheduler) {
        Ok(Next::Done) => {
            let followers = std::mem::take(&mut event.try_borrow_mut()?.followers);
            for follower in followers {
                scheduler.try_borrow_mut()?.push(0.0, follower);
            }
            return Ok(());
        }
        Ok(Next::After(delay)) => {
            let delay = checked(py, delay)?;
            scheduler.try_borrow_mut()?.push(delay, wake);
        }
        Ok(Next::Behind(priority)) => scheduler.try_borrow_mut()?.push(0.0, Wake { priority, ..wake }),
        Ok(Next::Await(what)) => wait(scheduler, &what, wake, false).map_err(|error| task.blame(py, error))?,
        Err(error) => {
            // An agent outlives an exception or a Ctrl-C in one production: the next run matches afresh.
            if matches!(task, Task::Productions(_)) {
                scheduler.try_borrow_mut()?.push(0.0, wake);
                event.try_borrow_mut()?.task = Some(task);
            }
            return Err(error);
        }
    }
    event.try_borrow_mut()?.task = Some(task);
    Ok(())
}
