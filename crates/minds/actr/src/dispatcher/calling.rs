//! Runs a command between its monitors. An error inside a command ends that command alone.

use super::{Body, When, quoted, signatures};
use crate::engine::Engine;
use mindwright_core::Diagnostic;
use mindwright_lisp::{Lisp, Res, Unwind, Val};
use smallvec::SmallVec;
use std::sync::Arc;

/// A command's first value, with the others left in the Lisp; or why it has none.
pub(crate) type Outcome = Result<Val, Failure>;

pub(crate) struct Failure {
    pub reason: String,
    /// Whether there is no such command.
    pub is_unknown: bool,
}

impl From<String> for Failure {
    fn from(reason: String) -> Failure {
        Failure { reason, is_unknown: false }
    }
}

impl Failure {
    /// The reason as a Lisp program is told it: the reference gives none for an unknown command.
    pub fn for_lisp(self, lisp: &mut Lisp) -> Val {
        if self.is_unknown { Val::NIL } else { lisp.string(self.reason) }
    }
}

type Watchers = SmallVec<[(When, Arc<str>, Body); 2]>;

impl Engine {
    /// Calls a function, or the command that a string names, and gives its first value.
    #[inline]
    pub fn invoke(&mut self, lisp: &mut Lisp, callee: Val, arguments: &[Val]) -> Res<Val> {
        match if callee.is_symbol() { lisp.function(callee) } else { lisp.is_function(callee).then_some(callee) } {
            Some(function) => lisp.call(self, function, arguments),
            None => self.invoke_by_name(lisp, callee, arguments),
        }
    }

    fn invoke_by_name(&mut self, lisp: &mut Lisp, callee: Val, arguments: &[Val]) -> Res<Val> {
        let Some(name) = lisp.as_str(callee) else {
            let text = "Function ~s passed to dispatch-apply is not a local function or valid remote command string";
            return self.refuse(lisp, text, &[callee]);
        };
        let name = SmallVec::<[u8; 64]>::from_slice(name.as_bytes());
        self.call_command(lisp, str::from_utf8(&name).unwrap_or_default(), arguments)
    }

    /// Gives the command's first value. If it fails, that is a warning and `nil`.
    pub fn call_command(&mut self, lisp: &mut Lisp, name: &str, arguments: &[Val]) -> Res<Val> {
        lisp.pausing(|lisp| self.call_command_collecting(lisp, name, arguments))
    }

    /// As [`Engine::call_command`], but any value without a root may be collected. The arguments must have roots.
    pub fn call_command_collecting(&mut self, lisp: &mut Lisp, name: &str, arguments: &[Val]) -> Res<Val> {
        self.evaluate_command(lisp, name, arguments)?.or_else(|failure| {
            let shown = [failure.for_lisp(lisp), lisp.string(name), lisp.list(arguments)];
            self.warn(lisp, "Error ~s while attempting to evaluate the form (~s ~{~s~^ ~})", &shown)?;
            lisp.return_values(&[Val::NIL])
        })
    }

    /// Tells the monitors of the command `name` that it has run.
    #[inline]
    pub fn signal(&mut self, lisp: &mut Lisp, name: &str, arguments: &[Val]) -> Res<()> {
        if self.is_monitored(name) {
            lisp.pausing(|lisp| self.monitored(lisp, name, arguments, |_, lisp| lisp.return_values(&[Val::T])))?;
        }
        Ok(())
    }

    /// Does `work` between the monitors of `name`: for a built-in command that is also listed as a signal,
    /// so that it is monitored however it is called. The arguments must have roots.
    #[inline]
    pub fn monitored(
        &mut self,
        lisp: &mut Lisp,
        name: &str,
        arguments: &[Val],
        work: impl FnOnce(&mut Engine, &mut Lisp) -> Res<Val>,
    ) -> Res<Val> {
        if !self.is_monitored(name) {
            return work(self, lisp);
        }
        let outcome = self.between_monitors(lisp, name, arguments, |engine, lisp| work(engine, lisp).map(Ok))?;
        Ok(outcome.unwrap_or_default())
    }

    /// Runs a command and its monitors. Any value without a root may be collected, the arguments too.
    pub fn evaluate_command(&mut self, lisp: &mut Lisp, name: &str, arguments: &[Val]) -> Res<Outcome> {
        match self.body(lisp, name) {
            Some(body) if self.is_monitored(name) && !signatures::is_also_signal(name, &body) => lisp.holding(|lisp| {
                body.hold(lisp);
                self.between_monitors(lisp, name, arguments, |engine, lisp| {
                    engine.run_body(lisp, name, &body, None, arguments)
                })
            }),
            Some(body) => self.run_body(lisp, name, &body, None, arguments),
            None => {
                let mut problem = Diagnostic::error(format!("there is no command called {}", quoted(name)));
                let names = self.command_names(lisp);
                if let Some(near) = mindwright_core::closest(name, names.iter().map(String::as_str)) {
                    problem = problem.help(format!("did you mean {}?", quoted(near)));
                }
                self.report(lisp, 0, problem);
                let reason = format!("Command {} not found in the table and cannot be executed.", quoted(name));
                Ok(Err(Failure { reason, is_unknown: true }))
            }
        }
    }

    fn between_monitors(
        &mut self,
        lisp: &mut Lisp,
        name: &str,
        arguments: &[Val],
        work: impl FnOnce(&mut Engine, &mut Lisp) -> Res<Outcome>,
    ) -> Res<Outcome> {
        lisp.spend(self.dispatcher.monitors.len())?;
        let monitors = self.dispatcher.monitors.iter().filter(|monitor| *monitor.watched == *name);
        let watchers: Watchers = monitors
            .filter_map(|monitor| Some((monitor.when, monitor.watcher.clone(), self.body(lisp, &monitor.watcher)?)))
            .collect();
        let run = |lisp: &mut Lisp| {
            // A monitor may remove the others, which still run this once.
            watchers.iter().for_each(|(.., body)| body.hold(lisp));
            let (mut called, mut given) = (Val::NIL, Val::NIL);
            if watchers.iter().any(|(when, ..)| *when != When::Simple) {
                (called, given) = (lisp.string(name), lisp.list(arguments));
                _ = (lisp.hold(called), lisp.hold(given));
            }
            self.tell(lisp, name, &watchers, When::Before, &[called, given, Val::NIL, Val::NIL])?;
            let outcome = work(self, lisp)?;
            let values = outcome.as_ref().map_or(Vec::new(), |first| lisp.all_values(*first));
            values.iter().for_each(|value| _ = lisp.hold(*value));
            if called.is_true() {
                let results = lisp.list(&values);
                let report = [called, given, outcome.is_ok().into(), lisp.hold(results)];
                self.tell(lisp, name, &watchers, When::After, &report)?;
            }
            self.tell(lisp, name, &watchers, When::Simple, arguments)?;
            lisp.return_values(&values).map(|_| outcome)
        };
        lisp.descend(|lisp| lisp.holding(run))
    }

    fn tell(&mut self, lisp: &mut Lisp, name: &str, watchers: &Watchers, now: When, arguments: &[Val]) -> Res<()> {
        for (_, watcher, body) in watchers.iter().filter(|(when, ..)| *when == now) {
            let Err(failure) = self.run_body(lisp, watcher, body, Some(name), arguments)? else { continue };
            // To warn about a monitor of warnings would call it again.
            if name != "warning-trace" {
                let kind = match now {
                    When::Before => "a before",
                    When::After => "an after",
                    When::Simple => "a",
                };
                let (watcher, name) = (quoted(watcher), quoted(name));
                let text = format!("Error while calling {watcher} as {kind} monitor for {name}: {}", failure.reason);
                self.warn(lisp, &crate::output::literal(&text), &[])?;
            }
        }
        Ok(())
    }

    /// Does the work of the command `name`, as a monitor of `watched` if that is given.
    fn run_body(
        &mut self,
        lisp: &mut Lisp,
        name: &str,
        body: &Body,
        watched: Option<&str>,
        arguments: &[Val],
    ) -> Res<Outcome> {
        let attempted = self.attempt(lisp, |engine, lisp| match body {
            Body::Signal => lisp.return_values(&[Val::T]).map(Ok),
            Body::Function(function) => lisp.call_collecting(engine, *function, arguments).map(Ok),
            Body::BuiltIn(index) => signatures::call(engine, lisp, *index, arguments).map(Ok),
            Body::Client(offer) => engine.call_client(lisp, offer, watched, arguments),
        })?;
        Ok(attempted.unwrap_or_else(|error| {
            let given = lisp.list(arguments);
            let (name, given) = (quoted(name), lisp.describe(given));
            Err(format!("Error {error} occurred while trying to evaluate command {name} with parameters {given}")
                .into())
        }))
    }

    /// Runs `work`. If a Lisp error ends it, that is noted, and its text for a warning is given.
    pub fn attempt<T>(
        &mut self,
        lisp: &mut Lisp,
        work: impl FnOnce(&mut Engine, &mut Lisp) -> Res<T>,
    ) -> Res<Result<T, String>> {
        let mut problem = None;
        let trapped = lisp.trapping(self, |lisp, engine| {
            let result = work(engine, lisp);
            if let Err(Unwind::Error(raised, _)) = result.as_ref().map_err(Box::as_ref) {
                problem = Some(raised.clone());
            }
            result
        })?;
        Ok(trapped.map_err(|condition| {
            let problem = problem.unwrap_or_else(|| Diagnostic::error(lisp.describe(condition)));
            let text = format!("#<ERROR {}>", problem.message);
            self.report(lisp, 0, problem);
            text
        }))
    }
}
