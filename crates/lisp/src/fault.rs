//! How evaluation ends early, and how a fault finds its place in the source.

use crate::{Lisp, Val};
use mindwright_core::{Diagnostic, Limits, Location, Source};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// An offset into all the source text that a Lisp has read, from 1. Zero means no place.
pub type Position = u32;

pub type Res<T> = Result<T, Box<Unwind>>;

#[derive(Debug)]
pub enum Unwind {
    /// An error that the program may handle.
    Error(Diagnostic, Cause),
    /// A broken budget. The program cannot handle it.
    Stop(Diagnostic),
    /// A `return-from` or `go` that leaves a closure, to the exit point at `height` of the dynamic stack.
    Jump {
        height: u32,
        target: u32,
        value: Option<Val>,
    },
    Throw {
        tag: Val,
        value: Val,
    },
    /// The program asked to end, with this exit status.
    Quit(i32),
}

/// What kind of error it is, which gives its condition a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Cause {
    UndefinedFunction(Val),
    UnboundVariable(Val),
    /// A call's arguments do not fit the function's parameters.
    Arguments,
    Type,
    Control,
    Other,
}

impl Cause {
    #[cold]
    pub(crate) fn of(self, problem: Diagnostic) -> Box<Unwind> {
        Box::new(Unwind::Error(problem, self))
    }

    #[cold]
    pub(crate) fn fail<T>(self, message: impl Into<String>) -> Res<T> {
        Err(self.of(Diagnostic::error(message)))
    }

    /// The type of the condition, and the value of its slot if it has one.
    pub(crate) fn condition(self) -> (&'static str, Option<Val>) {
        match self {
            Cause::UndefinedFunction(name) => ("UNDEFINED-FUNCTION", Some(name)),
            Cause::UnboundVariable(name) => ("UNBOUND-VARIABLE", Some(name)),
            Cause::Arguments => ("PROGRAM-ERROR", None),
            Cause::Type => ("TYPE-ERROR", None),
            Cause::Control => ("CONTROL-ERROR", None),
            Cause::Other => ("SIMPLE-ERROR", None),
        }
    }
}

impl Unwind {
    pub fn into_diagnostic(self) -> Diagnostic {
        match self {
            Unwind::Error(diagnostic, _) | Unwind::Stop(diagnostic) => diagnostic,
            Unwind::Quit(_) => Diagnostic::error("the model called `quit`").help("a mind in a game cannot end it"),
            _ => Diagnostic::error("control was sent to an exit point that is no longer there"),
        }
    }
}

impl From<Diagnostic> for Box<Unwind> {
    #[cold]
    fn from(diagnostic: Diagnostic) -> Self {
        Cause::Other.of(diagnostic)
    }
}

#[cold]
pub fn fail<T>(message: impl Into<String>) -> Res<T> {
    Err(Diagnostic::error(message).into())
}

#[cold]
pub(crate) fn over_limit<T>(message: String, limit: &str) -> Res<T> {
    Err(Box::new(Unwind::Stop(Diagnostic::error(message).help(Limits::how_to_raise(limit)))))
}

impl Lisp {
    /// Registers `source`, and gives the position of its first byte.
    pub(crate) fn add_source(&mut self, source: &Arc<Source>) -> Res<Position> {
        let same = |known: &Source| known.name() == source.name() && known.text() == source.text();
        if let Some((base, _)) = self.sources.iter().find(|(_, known)| same(known)) {
            return Ok(*base);
        }
        let base = self.sources.last().map_or(1, |(base, last)| base + last.text().len() as u32 + 1);
        if u64::from(base) + source.text().len() as u64 >= u64::from(u32::MAX) {
            return fail("more than 4 GiB of source text has been loaded");
        }
        self.sources.edit().push((base, source.clone()));
        Ok(base)
    }

    /// The token at `position`.
    pub fn locate(&self, position: Position) -> Option<Location> {
        let (base, source) = self.sources.iter().rfind(|(base, _)| *base <= position)?;
        let start = (position - base) as usize;
        let rest = source.text().get(start..)?;
        let length = rest.find(|c: char| c.is_whitespace() || "()".contains(c)).unwrap_or(rest.len());
        Some(source.locate(start..start + length))
    }

    /// Gives a fault the place `position`, unless it has one.
    #[cold]
    pub fn place(&self, mut unwind: Box<Unwind>, position: Position) -> Box<Unwind> {
        if let Unwind::Error(diagnostic, _) | Unwind::Stop(diagnostic) = &mut *unwind
            && diagnostic.location.is_none()
        {
            diagnostic.location = self.locate(position).map(Box::new);
        }
        unwind
    }

    /// The place of the innermost call in progress that has one.
    pub fn caller(&self) -> Position {
        self.caller_beyond(0)
    }

    /// As [`Lisp::caller`], without the innermost `frames`.
    pub(crate) fn caller_beyond(&self, frames: usize) -> Position {
        let calls = self.frames.iter().rev().skip(frames).map(|frame| self.positions[frame.pc.saturating_sub(1)]);
        calls.into_iter().find(|position| *position != 0).unwrap_or(0)
    }

    #[cold]
    pub fn expected<T>(&self, what: &str, found: Val) -> Res<T> {
        Cause::Type.fail(format!("expected {what}, found {}", self.describe(found)))
    }

    #[cold]
    pub fn no_such_function(&self, symbol: Val) -> Box<Unwind> {
        let name = self.name(symbol).to_lowercase();
        Cause::UndefinedFunction(symbol).of(if self.macro_function(symbol).is_some() {
            Diagnostic::error(format!("`{name}` is a macro, and is used here as a function"))
                .help("define a macro before the code that uses it")
        } else {
            let defined = self.symbols().filter(|symbol| self.data(*symbol).function != Val::UNBOUND);
            self.suggest_symbol(Diagnostic::error(format!("`{name}` is not defined, or not supported")), &name, defined)
        })
    }

    #[cold]
    pub(crate) fn no_such_variable(&self, symbol: Val) -> Box<Unwind> {
        let name = self.name(symbol).to_lowercase();
        let bound = self.symbols().filter(|symbol| self.global(*symbol).is_some());
        let problem = Diagnostic::error(format!("the variable `{name}` has no value"));
        Cause::UnboundVariable(symbol).of(self.suggest_symbol(problem, &name, bound))
    }

    pub(crate) fn suggest_symbol(
        &self,
        problem: Diagnostic,
        name: &str,
        valid: impl Iterator<Item = Val>,
    ) -> Diagnostic {
        if let Some((_, hint)) = self.lent.hints.iter().find(|(missing, _)| *missing == name) {
            return problem.help(*hint);
        }
        let valid = valid.filter(|symbol| self.is_interned(*symbol)).map(|symbol| self.name(symbol));
        match mindwright_core::closest(name, valid) {
            Some(near) => problem.help(format!("did you mean `{}`?", near.to_lowercase())),
            None => problem,
        }
    }
}
