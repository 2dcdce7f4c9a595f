//! Commands that programs add by name, and the monitors that run with them.

use crate::engine::Engine;
use mindwright_core::Map;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Added {
    pub function: Val,
    pub documentation: Val,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Dispatcher {
    pub added: Map<String, Added>,
    /// Each monitored command, and the one that monitors it.
    pub monitors: Vec<(String, String)>,
}

impl Engine {
    /// Whether `value` is a function, or names a function or a command.
    pub fn is_callable(&self, lisp: &Lisp, value: Val) -> bool {
        match lisp.as_str(value) {
            Some(name) => self.dispatcher.added.contains_key(name),
            None => lisp.is_function(value) || value.is_symbol() && lisp.function(value).is_some(),
        }
    }

    /// Calls a function, or the command that a string names.
    #[inline]
    pub fn invoke(&mut self, lisp: &mut Lisp, callee: Val, arguments: &[Val]) -> Res<Val> {
        match lisp.as_str(callee) {
            Some(name) => self.call_command(lisp, &name.to_owned(), arguments),
            None => lisp.call(self, callee, arguments),
        }
    }

    pub fn call_command(&mut self, lisp: &mut Lisp, name: &str, arguments: &[Val]) -> Res<Val> {
        let function = self.dispatcher.added.get(name).and_then(|command| command.function.some());
        let result = function.map_or(Ok(Val::T), |function| self.invoke(lisp, function, arguments))?;
        self.signal(lisp, name, arguments).map(|()| result)
    }

    /// Whether anything monitors the command `name`.
    #[inline]
    pub fn is_monitored(&self, name: &str) -> bool {
        self.dispatcher.monitors.iter().any(|(monitored, _)| monitored == name)
    }

    /// Tells the monitors of the command `name` that it has run.
    pub fn signal(&mut self, lisp: &mut Lisp, name: &str, arguments: &[Val]) -> Res<()> {
        for (monitored, monitor) in &self.dispatcher.clone().monitors {
            if monitored == name {
                self.call_command(lisp, monitor, arguments)?;
            }
        }
        Ok(())
    }
}
