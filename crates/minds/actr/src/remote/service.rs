//! The nine methods that a client may ask for.

use super::{Answer, Client, Offer, json};
use crate::dispatcher::{Body, Refusal, When, quoted};
use crate::engine::Engine;
use mindwright_core::Diagnostic;
use mindwright_lisp::{Lisp, Res, Unwind, Val};
use serde_json::Value;
use std::sync::Arc;

const METHODS: [&str; 9] = [
    "add",
    "remove",
    "evaluate",
    "monitor",
    "remove-monitor",
    "check",
    "set-name",
    "list-connections",
    "list-commands",
];

const RUNNERS: [&str; 6] =
    ["run", "run-full-time", "run-until-time", "run-n-events", "run-until-condition", "run-until-action"];

/// How many requests may be in progress, each inside the last.
const DEEPEST: usize = 200;

/// The engine, at a moment when it can take requests.
pub struct Service<'a> {
    engine: &'a mut Engine,
    lisp: &'a mut Lisp,
    /// A `quit` or `throw` that a request led to, which leaves whatever was waiting too.
    ending: Option<Box<Unwind>>,
}

/// A method's values, or why it failed.
type Reply = Result<Vec<Val>, String>;

fn is_false(value: &Value) -> bool {
    matches!(value, Value::Null | Value::Bool(false))
}

impl Service<'_> {
    pub(super) fn during<T>(engine: &mut Engine, lisp: &mut Lisp, task: impl FnOnce(&mut Service<'_>) -> T) -> Res<T> {
        let mut service = Service { engine, lisp, ending: None };
        let result = task(&mut service);
        service.ending.map_or(Ok(result), Err)
    }

    /// Whether to stop waiting for anything.
    pub fn is_ending(&self) -> bool {
        self.ending.is_some()
    }

    /// Ends the request that is waiting, in a way that no Lisp program can handle. It fails with `problem`.
    pub fn stop(&mut self, problem: Diagnostic) {
        self.ending.get_or_insert_with(|| Box::new(Unwind::Stop(problem)));
    }

    /// Removes the commands of a client that has gone, and with them its monitors. Notes `reason` as a problem.
    pub fn forget(&mut self, client: Client, reason: Option<String>) {
        reason.into_iter().for_each(|reason| self.engine.output.note(Diagnostic::error(reason)));
        self.engine.remove_commands_of(self.lisp, client);
    }

    /// Carries out a request. `method` is in lower case.
    pub fn answer(&mut self, client: Client, method: &str, parameters: &[Value]) -> Answer {
        let Service { engine, lisp, ending } = self;
        let depth = engine.dispatcher.link.depth;
        if depth >= DEEPEST {
            return Err(format!("This seems to be endless recursion: requests are nested {DEEPEST} deep."));
        }
        engine.dispatcher.edit().link.depth += 1;
        let mut task = |lisp: &mut Lisp| {
            lisp.safepoint(*engine)?;
            match lisp.descend(|lisp| engine.perform_method(lisp, client, method, parameters))? {
                Ok(values) => engine.export(lisp, &values).map(Ok),
                Err(reason) => Ok(Err(reason)),
            }
        };
        // A request that never ends must not use up the work of the one that it interrupts.
        let result = lisp.holding(|lisp| if depth == 0 { task(lisp) } else { lisp.free_of_charge(task) });
        engine.dispatcher.edit().link.depth -= 1;
        result.unwrap_or_else(|unwind| match *unwind {
            Unwind::Error(problem, _) | Unwind::Stop(problem) => {
                let reason = problem.to_string();
                engine.output.note(problem);
                Err(reason)
            }
            _ => {
                *ending = Some(unwind);
                Err("The command left without returning.".into())
            }
        })
    }
}

impl Engine {
    fn perform_method(&mut self, lisp: &mut Lisp, client: Client, method: &str, parameters: &[Value]) -> Res<Reply> {
        use Value::String as Text;
        let is_text_or_false = |index| parameters.get(index).is_none_or(|value| is_false(value) || value.is_string());
        let (name, refusal) = match (method, parameters) {
            ("evaluate", [Text(name), rest @ ..]) => {
                return match RUNNERS.into_iter().find(|runner| runner == name) {
                    Some(runner) => self.run_for_client(lisp, runner, rest),
                    None => self.evaluate_for_client(lisp, name, rest),
                };
            }
            ("check", [Text(name)]) => return Ok(Ok(self.check_command(lisp, name, Some(client)))),
            ("list-commands", []) => return Ok(Ok(vec![self.list_commands(lisp)])),
            ("list-connections", []) => return Ok(Ok(vec![self.list_connections(lisp)?])),
            ("add", [Text(name), _, ..]) if [1, 2, 4].into_iter().all(is_text_or_false) => {
                (name, self.add_for_client(lisp, client, name, &parameters[1..])?)
            }
            ("remove", [Text(name)]) => (name, self.remove_command(lisp, name)),
            ("monitor", [Text(watched), Text(watcher), rest @ ..]) => {
                let (when, style) = match rest.first().and_then(Value::as_str).map(str::to_lowercase).as_deref() {
                    Some("before") => (When::Before, lisp.keyword("BEFORE")),
                    Some("after") => (When::After, lisp.keyword("AFTER")),
                    _ => (When::Simple, Val::T),
                };
                (watcher, self.add_monitor(lisp, [watched, watcher], when, style)?)
            }
            ("remove-monitor", [Text(watched), Text(watcher)]) => {
                (watcher, self.remove_monitor(lisp, [watched, watcher]))
            }
            ("set-name", [Text(name)]) => {
                self.dispatcher.link.clients.iter().for_each(|clients| clients.rename(client, name));
                (name, None)
            }
            _ if METHODS.contains(&method) => {
                return Ok(Err(format!("Invalid form for {} method: {}", quoted(method), Value::from(parameters))));
            }
            _ => {
                return Ok(Err(format!("Invalid method {}. Only {} are allowed.", quoted(method), METHODS.join(", "))));
            }
        };
        Ok(refusal.map_or_else(|| Ok(vec![lisp.string(name)]), Err))
    }

    fn add_for_client(&mut self, lisp: &mut Lisp, client: Client, name: &str, rest: &[Value]) -> Res<Option<Refusal>> {
        let [private_name, documentation, single, local, encodes] =
            std::array::from_fn(|index| rest.get(index).unwrap_or(&Value::Null));
        let [private_name, when_busy] = [private_name, single].map(|value| value.as_str().map(String::from));
        let (offer, documentation) = (Offer { client, private_name, when_busy }, json::import(lisp, documentation)?);
        let refusal = self.add_command(lisp, name, Body::Client(Arc::new(offer)), documentation)?;
        if let (None, Some(local)) = (&refusal, local.as_str()) {
            let (name, local) = (lisp.string(name), lisp.string(local));
            self.add_local_name(lisp, name, local, !is_false(encodes))?;
        }
        Ok(refusal)
    }

    /// A request for the very command that is running the models fails. One for another of them only warns.
    fn run_for_client(&mut self, lisp: &mut Lisp, name: &'static str, rest: &[Value]) -> Res<Reply> {
        let outer = self.dispatcher.link.runner;
        if outer == Some(name) {
            return Ok(Err(format!("The command {} cannot be called again until its run has ended.", quoted(name))));
        }
        self.dispatcher.edit().link.runner = outer.or(Some(name));
        let reply = self.evaluate_for_client(lisp, name, rest);
        self.dispatcher.edit().link.runner = outer;
        reply
    }

    /// `rest` is the model, if any, and then the arguments. A model that does not exist is ignored.
    fn evaluate_for_client(&mut self, lisp: &mut Lisp, name: &str, rest: &[Value]) -> Res<Reply> {
        let arguments = json::import_all(lisp, rest.get(1..).unwrap_or_default())?;
        arguments.iter().for_each(|argument| _ = lisp.hold(*argument));
        let evaluate = |engine: &mut Engine, lisp: &mut Lisp| {
            let outcome = engine.evaluate_command(lisp, name, &arguments)?;
            Ok(outcome.map(|first| lisp.all_values(first)).map_err(|failure| failure.reason))
        };
        let model = rest.first().and_then(Value::as_str).and_then(|model| lisp.find_symbol(&model.to_uppercase()));
        if let Some(model) = model.filter(|model| *model != self.model_name())
            && let Some(reply) = self.with_model(lisp, model, evaluate)?
        {
            return Ok(reply);
        }
        evaluate(self, lisp)
    }
}
