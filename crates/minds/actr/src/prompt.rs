//! What a prompt needs: the names that it can complete, and a way to stop a run.

use crate::session::Session;
use mindwright_lisp::Val;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

impl Session {
    /// Setting `flag` soon ends whatever runs with a fault, until it is cleared. The session stays usable.
    pub fn set_interrupt(&mut self, flag: Arc<AtomicBool>) {
        self.lisp.set_interrupt(flag);
    }

    /// The names that start with `start`, in lower case and in order. At the `head` of a list they are those of
    /// functions and macros, if any fits; otherwise also of variables, parameters, models, chunks and rules.
    pub fn completions(&self, start: &str, head: bool) -> Vec<String> {
        let Session { lisp, engine } = self;
        let fits = |name: &&str| name.get(..start.len()).is_some_and(|front| front.eq_ignore_ascii_case(start));
        let words = |symbols: Vec<Val>| symbols.into_iter().map(|symbol| lisp.word(symbol)).filter(fits);
        let interned =
            || lisp.symbols().filter(|symbol| lisp.is_interned(*symbol) && !lisp.word(*symbol).starts_with('%'));
        let mut names: Vec<&str> = words(interned().filter(|symbol| lisp.is_operator(*symbol)).collect()).collect();
        if names.is_empty() || !head {
            let variables = interned().filter(|symbol| !lisp.is_keyword(*symbol) && lisp.global(*symbol).is_some());
            let buffers = engine.model.buffers.iter().map(|buffer| buffer.name);
            let rules = engine.model.rules.live().map(|rule| engine.model.rules.name(rule));
            let modelled = engine.model.chunks.names().chain(buffers).chain(rules);
            names.extend(words(variables.chain(modelled).chain(engine.model_names()).collect()));
            engine.parameter_names().filter(fits).for_each(|name| names.push(name));
        }
        let mut names: Vec<String> = names.into_iter().map(str::to_lowercase).collect();
        names.sort();
        names.dedup();
        names
    }
}
