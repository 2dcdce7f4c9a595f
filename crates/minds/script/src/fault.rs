//! Turns Lua's messages, which start with a file and a line, into diagnostics.

use crate::compile::{File, Script};
use crate::host::Host;
use crate::machine::{Budget, top_level_work};
use crate::meter::Stop;
use mindwright_core::{Diagnostic, Limits, Location, closest};

const HELP: &str = "\nhelp: ";
const LONGEST_MESSAGE: usize = 2000;

/// A diagnostic as text that can pass through Lua.
pub fn as_message(problem: &Diagnostic) -> String {
    problem.help.iter().fold(problem.message.clone(), |message, help| message + HELP + help)
}

/// The name or token that one of Lua's messages is about.
fn subject(message: &str) -> Option<&str> {
    match message.split_once(" near '") {
        Some((_, token)) => token.strip_suffix('\''),
        None => message.rsplit('\'').nth(1).or_else(|| message.rsplit('`').nth(1)),
    }
}

impl File {
    /// The line that `message` starts by naming, and the rest of the message.
    pub fn line_in<'a>(&self, message: &'a str) -> Option<(usize, &'a str)> {
        let (line, rest) = message.strip_prefix(&self.label)?.strip_prefix(':')?.split_once(':')?;
        Some((line.parse().ok()?, rest.trim_start()))
    }

    /// What the message is about if that is once on the line, or else the whole line.
    pub fn locate(&self, line: usize, message: &str) -> Location {
        let mut lines = self.source.text().split_inclusive('\n');
        let start: usize = lines.by_ref().take(line.saturating_sub(1)).map(str::len).sum();
        let text = lines.next().unwrap_or_default();
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let places = |name: &str| -> Vec<_> {
            let is_whole =
                |at: &usize| !text[..*at].ends_with(is_word) && !text[at + name.len()..].starts_with(is_word);
            let found = text.match_indices(name).map(|(at, _)| at);
            found
                .filter(|at| !name.starts_with(is_word) || is_whole(at))
                .map(|at| at..at + name.len())
                .take(2)
                .collect()
        };
        let range = match subject(message).map(places).as_deref() {
            Some([only]) => only.clone(),
            _ => text.len() - text.trim_start().len()..text.trim_end().len(),
        };
        self.source.locate(start + range.start..start + range.end)
    }
}

impl Script {
    pub fn place_in<'a>(&self, message: &'a str) -> Option<(&File, usize, &'a str)> {
        self.files.iter().find_map(|file| file.line_in(message).map(|(line, rest)| (file, line, rest)))
    }

    /// One of Lua's messages as a diagnostic, which `make` starts. With no place of its own it is put on the first line.
    pub fn diagnose(&self, message: &str, make: fn(String) -> Diagnostic) -> Diagnostic {
        let (file, line, message) = self.place_in(message).unwrap_or((&self.files[0], 1, message));
        let message = &message[..message.floor_char_boundary(LONGEST_MESSAGE)];
        let (message, help) = message.split_once(HELP).map_or((message, None), |(cause, help)| (cause, Some(help)));
        let mut problem = make(message.to_owned()).at(file.locate(line, message));
        problem.help = help.map(str::to_owned).or_else(|| self.nearest(message));
        problem
    }

    /// Help for a message about a nil with a name.
    fn nearest(&self, message: &str) -> Option<String> {
        let name = subject(message).filter(|_| message.contains("a nil value ("))?;
        if message.contains("(global '") && crate::scan::WITHHELD.contains(&name) {
            return crate::scan::withheld(name).help;
        }
        let is_unknown =
            !message.contains("(local '") && !message.contains("(upvalue '") && !self.defined.contains(name);
        let near = closest(name, self.defined.iter().map(String::as_str)).filter(|_| is_unknown)?;
        Some(format!("did you mean `{near}`?"))
    }
}

/// Why a call into Lua failed. A limit comes before whatever error it led to.
pub fn explain(host: &Host, error: Option<mlua::Error>, budget: Budget) -> Diagnostic {
    let message = match error {
        Some(mlua::Error::RuntimeError(message)) => message,
        other => other.map(|error| error.to_string()).unwrap_or_default(),
    };
    let (script, message) = (&host.script, message.split("\nstack traceback:").next().unwrap_or_default());
    let Some(stop) = host.stop() else { return script.diagnose(message, Diagnostic::error) };
    let limits = &script.limits;
    let (cause, limit) = match (stop, budget) {
        (Stop::Memory, _) => (format!("the script needs more than {} MiB", limits.memory_mib), "memory_mib"),
        (Stop::Depth, _) => (format!("the script's calls nest more than {} deep", limits.call_depth), "call_depth"),
        (Stop::Work, Budget::Step { .. }) => {
            (format!("the script did more than {} units of work without waiting", limits.step_work), "step_work")
        }
        (Stop::Work, _) => {
            (format!("setting the script up took more than {} units of work", top_level_work(limits)), "load_work")
        }
    };
    let place = host.outbox().stop.as_ref().and_then(|(_, place)| place.clone());
    let place = script.place_in(place.as_deref().unwrap_or(message));
    let (file, line, _) = place.unwrap_or((&script.files[0], 1, ""));
    let hint = if limit == "step_work" { "a loop must act or `wait()` to let time pass; " } else { "" };
    Diagnostic::error(cause).help(format!("{hint}{}", Limits::how_to_raise(limit))).at(file.locate(line, ""))
}
