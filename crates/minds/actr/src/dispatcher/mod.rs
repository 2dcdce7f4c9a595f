//! Commands that are called by name, and the monitors that run with them.
//!
//! A command is built in, added by a program, or a signal that only exists to be monitored.

mod adapters;
mod calling;
mod names;
mod signatures;

pub(crate) use calling::Outcome;
pub(crate) use signatures::TRACES;

use crate::engine::Engine;
use crate::remote::{Client, Link, Offer};
use mindwright_core::{Map, Set};
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// What does a command's work.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Body {
    Signal,
    Function(Val),
    /// The number of its signature.
    BuiltIn(u32),
    Client(Arc<Offer>),
}

impl Body {
    /// Keeps its function from the collector, as [`Lisp::hold`] does.
    fn hold(&self, lisp: &mut Lisp) {
        if let Body::Function(function) = self {
            lisp.hold(*function);
        }
    }

    /// Nothing if it is in this process.
    fn owner(&self) -> Option<Client> {
        if let Body::Client(offer) = self { Some(offer.client) } else { None }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Added {
    body: Body,
    documentation: Val,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum When {
    Before,
    After,
    /// After the others, with the command's own arguments.
    Simple,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Monitor {
    watched: Arc<str>,
    watcher: Arc<str>,
    when: When,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Dispatcher {
    added: Map<Arc<str>, Added>,
    /// Built-in commands and signals that have been removed.
    removed: Set<String>,
    /// Names that were given out and are not yet used.
    reserved: Set<String>,
    names_given: u64,
    monitors: Vec<Monitor>,
    #[serde(skip)]
    pub link: Link,
}

/// Why a change to the commands was refused, in the reference's words.
pub(crate) type Refusal = String;

/// `text` as Lisp prints a string.
pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

impl Dispatcher {
    pub fn roots(&self, roots: &mut Vec<Val>) {
        for command in self.added.values() {
            roots.push(command.documentation);
            if let Body::Function(function) = command.body {
                roots.push(function);
            }
        }
    }

    /// Checks that the tables may grow by an entry for `name`.
    fn make_room(&self, lisp: &Lisp, name: &str) -> Res<()> {
        lisp.reserve((self.added.len() + self.reserved.len() + self.monitors.len()).saturating_mul(128 + name.len()))
    }
}

impl Engine {
    fn body(&self, lisp: &Lisp, name: &str) -> Option<Body> {
        match self.dispatcher.added.get(name) {
            Some(command) => Some(command.body.clone()),
            None if self.dispatcher.removed.contains(name) => None,
            None => signatures::find(self, lisp, name),
        }
    }

    /// Whether `value` is a function, or names a function or a command.
    pub fn is_callable(&self, lisp: &Lisp, value: Val) -> bool {
        match lisp.as_str(value) {
            Some(name) => self.body(lisp, name).is_some() || self.dispatcher.reserved.contains(name),
            None => lisp.is_function(value) || value.is_symbol() && lisp.is_operator(value),
        }
    }

    /// Whether anything monitors the command `name`.
    #[inline]
    pub fn is_monitored(&self, name: &str) -> bool {
        self.dispatcher.monitors.iter().any(|monitor| *monitor.watched == *name)
    }

    pub fn add_command(&mut self, lisp: &Lisp, name: &str, body: Body, documentation: Val) -> Res<Option<Refusal>> {
        if self.body(lisp, name).is_some() {
            return Ok(Some(format!("Command {} already exists in the table and cannot be added.", quoted(name))));
        }
        self.dispatcher.make_room(lisp, name)?;
        let dispatcher = self.dispatcher.edit();
        dispatcher.reserved.swap_remove(name);
        dispatcher.added.insert(name.into(), Added { body, documentation });
        Ok(None)
    }

    /// Defines the macro `local`, which passes its arguments to the command `name` as they are written.
    pub fn add_local_name(&mut self, lisp: &mut Lisp, name: Val, local: Val, encodes: bool) -> Res<()> {
        let filter = lisp.internal(if encodes { "encode-string-names" } else { "identity" });
        let holes = [self.string_to_name(lisp, local)?, name, filter];
        let text = "(defmacro $0 (&rest %given) (list 'dispatch-apply-list $1 (list 'quote ($2 %given))))";
        let (definition, eval) = (lisp.template(text, &holes), lisp.intern("EVAL"));
        lisp.call(self, eval, &[definition]).map(drop)
    }

    pub fn remove_command(&mut self, lisp: &Lisp, name: &str) -> Option<Refusal> {
        if self.body(lisp, name).is_none() {
            return Some(format!("Command {} not in the table and cannot be removed.", quoted(name)));
        }
        let dispatcher = self.dispatcher.edit();
        if dispatcher.added.swap_remove(name).is_none() {
            dispatcher.removed.insert(name.into());
        }
        dispatcher.monitors.retain(|monitor| *monitor.watched != *name && *monitor.watcher != *name);
        None
    }

    /// `style` is the way in which the caller said `when`.
    pub fn add_monitor(&mut self, lisp: &Lisp, names: [&str; 2], when: When, style: Val) -> Res<Option<Refusal>> {
        let [watched, watcher] = names;
        let monitor = Monitor { watched: watched.into(), watcher: watcher.into(), when };
        Ok(Some(if watched == watcher {
            format!("Command cannot monitor itself in attempt to set monitor command for {}", quoted(watched))
        } else if self.body(lisp, watcher).is_none() {
            format!("Command {} does not exist thus it cannot monitor another command.", quoted(watcher))
        } else if self.body(lisp, watched).is_none() {
            format!("Command {} does not exist thus it cannot be monitored.", quoted(watched))
        } else if self.dispatcher.monitors.contains(&monitor) {
            let (watcher, style, watched) = (quoted(watcher), lisp.describe(style), quoted(watched));
            format!("Command {watcher} already on the {style} list for command {watched}.")
        } else {
            self.dispatcher.make_room(lisp, watched)?;
            self.dispatcher.edit().monitors.push(monitor);
            return Ok(None);
        }))
    }

    pub fn remove_monitor(&mut self, lisp: &Lisp, [watched, watcher]: [&str; 2]) -> Option<Refusal> {
        if self.body(lisp, watched).is_none() {
            let (watched, watcher) = (quoted(watched), quoted(watcher));
            return Some(format!("Command {watched} does not exist so monitor {watcher} does not need to be removed."));
        }
        if self.body(lisp, watcher).is_none() {
            let (watched, watcher) = (quoted(watched), quoted(watcher));
            return Some(format!(
                "Command {watcher} does not exist so it cannot be removed as a monitor of {watched}."
            ));
        }
        self.dispatcher.edit().monitors.retain(|monitor| *monitor.watched != *watched || *monitor.watcher != *watcher);
        None
    }

    /// A name that starts with `stem`, and that no command has or has been promised.
    pub fn new_command_name(&mut self, lisp: &Lisp, stem: &str) -> Res<String> {
        self.dispatcher.make_room(lisp, stem)?;
        loop {
            self.dispatcher.edit().names_given += 1;
            let name = format!("{stem}{}", self.dispatcher.names_given);
            if self.body(lisp, &name).is_none() && self.dispatcher.edit().reserved.insert(name.clone()) {
                return Ok(name);
            }
        }
    }

    /// Whether the name is taken; if so, whether the `asker` owns it, and its documentation.
    pub fn check_command(&self, lisp: &mut Lisp, name: &str, asker: Option<Client>) -> Vec<Val> {
        match self.body(lisp, name) {
            Some(body) => vec![Val::T, (body.owner() == asker).into(), self.documentation(lisp, name)],
            None if self.dispatcher.reserved.contains(name) => vec![Val::T, Val::NIL, lisp.string("Reserved")],
            None => vec![Val::NIL],
        }
    }

    fn documentation(&self, lisp: &mut Lisp, name: &str) -> Val {
        match self.dispatcher.added.get(name) {
            Some(command) => command.documentation,
            None => lisp.string(signatures::documentation(name)),
        }
    }

    /// The names of all commands, the added ones first.
    pub fn command_names(&self, lisp: &Lisp) -> Vec<String> {
        let added = &self.dispatcher.added;
        let given = signatures::names().filter(|name| !added.contains_key(*name) && self.body(lisp, name).is_some());
        added.keys().rev().map(|name| name.to_string()).chain(given.map(String::from)).collect()
    }

    /// The names of the commands that `owner` has, in alphabetical order.
    pub fn commands_of(&self, lisp: &Lisp, owner: Option<Client>) -> Vec<String> {
        let mut names = self.command_names(lisp);
        names.retain(|name| self.body(lisp, name).is_some_and(|body| body.owner() == owner));
        names.sort_by_cached_key(|name| name.to_lowercase());
        names
    }

    /// A list of each command's name and documentation.
    pub fn list_commands(&self, lisp: &mut Lisp) -> Val {
        let names = self.command_names(lisp);
        let describe = |name: String| {
            let pair = [lisp.string(&name), self.documentation(lisp, &name)];
            lisp.list(&pair)
        };
        let pairs: Vec<Val> = names.into_iter().map(describe).collect();
        lisp.list(&pairs)
    }
}
