//! Python, as the engine sees it: its only client, its console and its clock.
//!
//! An exception cannot pass through the engine. It is kept, the request in progress is stopped, and that raises it.

use super::turns::Turns;
use super::wire;
use crate::waiting::Pulse;
use mindwright::{Diagnostic, Terminal};
use mindwright_actr::remote::{Answer, Client, Clients, Contact, Service};
use pyo3::exceptions::PySystemExit;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyString;
use serde_json::Value;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, UNIX_EPOCH};

pub const ONLY_CLIENT: Client = 1;

/// What the engine says of work that an exception stopped. The Lisp has the same word for its interrupt flag.
pub const STOPPED: &str = "interrupted";

/// How long a command has the engine to itself. After that other threads are served too, as it may be waiting for one.
const PRIORITY: Duration = Duration::from_millis(20);

/// The same for a monitor of a trace, which is called from places that are unfit for a stranger's request.
const TRACE_PRIORITY: Duration = Duration::from_secs(3);

/// The longest sleep, so that the model's clock follows the wall's closely.
const NAP: Duration = Duration::from_millis(1);

pub struct Interpreter {
    /// A `mindwright.actr._host.Host`.
    host: Py<PyAny>,
    pub turns: Turns,
    /// Set while there is an exception.
    pub interrupt: Arc<AtomicBool>,
    pub keeps_time: AtomicBool,
    /// The first in the innermost request.
    exception: Mutex<Option<PyErr>>,
    name: Mutex<Option<String>>,
    started: Instant,
    pulse: Mutex<Pulse>,
}

impl std::fmt::Debug for Interpreter {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.turns.fmt(formatter)
    }
}

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does `task` with the interpreter lock. A daemon thread may find that Python has gone.
pub fn attached<T>(task: impl FnOnce(Python<'_>) -> PyResult<T>) -> PyResult<T> {
    Python::try_attach(task).unwrap_or_else(|| Err(PySystemExit::new_err(())))
}

impl Interpreter {
    pub fn new(host: Py<PyAny>) -> Interpreter {
        Interpreter {
            host,
            turns: Turns::default(),
            interrupt: Arc::default(),
            keeps_time: AtomicBool::new(false),
            exception: Mutex::default(),
            name: Mutex::default(),
            started: Instant::now(),
            pulse: Mutex::default(),
        }
    }

    /// Does the work of one request, and gives the exception that stopped it in place of its result.
    pub fn catching<T>(&self, request: impl FnOnce() -> T) -> PyResult<T> {
        let exchange = |exception: Option<PyErr>| {
            self.interrupt.store(exception.is_some(), Relaxed);
            std::mem::replace(&mut *locked(&self.exception), exception)
        };
        let outer = exchange(None);
        let result = request();
        exchange(outer).map_or(Ok(result), Err)
    }

    /// Nothing if there was an exception, which is kept.
    fn keep<T>(&self, result: PyResult<T>) -> Option<T> {
        let keep = |exception| {
            locked(&self.exception).get_or_insert(exception);
            self.interrupt.store(true, Relaxed);
        };
        result.map_err(keep).ok()
    }

    /// As [`Interpreter::keep`], and an exception stops the request on the spot.
    fn or_stop<T>(&self, service: &mut Service<'_>, result: PyResult<T>) -> Option<T> {
        let value = self.keep(result);
        if value.is_none() {
            service.stop(Diagnostic::error(STOPPED));
        }
        value
    }

    /// Runs Python's signal handlers, which may make requests.
    fn heed_signals(&self, service: &mut Service<'_>) {
        if locked(&self.pulse).is_due() {
            let result = self.turns.lend(service, PRIORITY, || attached(|py| py.check_signals()));
            self.or_stop(service, result);
        }
    }

    /// Shows what Lisp prints by its own means.
    pub fn write(&self, text: &str) -> std::io::Result<()> {
        self.keep(attached(|py| self.host.bind(py).call_method1(intern!(py, "write"), (text,)).map(drop)));
        Ok(())
    }

    pub fn report(&self, py: Python<'_>, problem: &Diagnostic) -> PyResult<()> {
        self.host.bind(py).call_method1("report", (problem.to_string(),)).map(drop)
    }

    fn carry_out(&self, py: Python<'_>, parameters: &[Value]) -> PyResult<Answer> {
        let result = self.host.bind(py).call_method1(intern!(py, "carry_out"), wire::as_tuple(py, parameters)?)?;
        Ok(match result.cast::<PyString>() {
            Ok(reason) => Err(reason.to_string_lossy().into_owned()),
            Err(_) => Ok(wire::each_from_python(&result)?),
        })
    }
}

impl Clients for Interpreter {
    fn call(&self, service: &mut Service<'_>, _: Client, parameters: Vec<Value>, is_trace: bool) -> Option<Answer> {
        let reserved = if is_trace { TRACE_PRIORITY } else { PRIORITY };
        let result = self.turns.lend(service, reserved, || attached(|py| self.carry_out(py, &parameters)));
        Some(self.or_stop(service, result).unwrap_or(Ok(Vec::new())))
    }

    fn attend(&self, service: &mut Service<'_>) {
        self.turns.admit(service);
        self.heed_signals(service);
    }

    fn before_run(&self, service: &mut Service<'_>) {
        self.heed_signals(service);
    }

    fn clock(&self) -> Option<Duration> {
        self.keeps_time.load(Relaxed).then(|| self.started.elapsed())
    }

    fn idle(&self, service: &mut Service<'_>, longest: Duration) {
        self.turns.lend(service, Duration::ZERO, || std::thread::sleep(longest.min(NAP)));
        self.heed_signals(service);
    }

    fn rename(&self, _: Client, name: &str) {
        *locked(&self.name) = Some(name.into());
    }

    fn contacts(&self) -> Vec<Contact> {
        let ((requests, calls), name) = (self.turns.load(), locked(&self.name).clone());
        vec![Contact { client: ONLY_CLIENT, name, address: self.address(), requests, calls }]
    }

    fn address(&self) -> String {
        "this process".into()
    }
}

impl Terminal for Interpreter {
    fn read_line(&self) -> Option<String> {
        self.keep(attached(|py| self.host.bind(py).call_method0("read_line")?.extract::<Option<String>>()))?
    }

    fn now(&self) -> u64 {
        UNIX_EPOCH.elapsed().map_or(0, |time| time.as_micros() as u64)
    }

    fn sleep(&self, seconds: f64) {
        self.keep(attached(|py| py.import("time")?.call_method1("sleep", (seconds,)).map(drop)));
    }
}
