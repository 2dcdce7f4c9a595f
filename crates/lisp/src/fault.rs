//! How evaluation ends early, and how a fault finds its place in the source.

use crate::code::Op;
use crate::{Lisp, Val};
use mindwright_core::{Diagnostic, Limits, Location, Source};
use std::sync::Arc;

/// An offset into all the source text that a Lisp has read, from 1. Zero means no place.
pub type Position = u32;

pub type Res<T> = Result<T, Box<Unwind>>;

#[derive(Debug)]
pub enum Unwind {
    /// An error that the program may handle.
    Error(Diagnostic),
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

impl Unwind {
    pub fn into_diagnostic(self) -> Diagnostic {
        match self {
            Unwind::Error(diagnostic) | Unwind::Stop(diagnostic) => diagnostic,
            Unwind::Quit(_) => Diagnostic::error("the model called `quit`").help("a mind in a game cannot end it"),
            _ => Diagnostic::error("control was sent to an exit point that is no longer there"),
        }
    }
}

impl From<Diagnostic> for Box<Unwind> {
    #[cold]
    fn from(diagnostic: Diagnostic) -> Self {
        Box::new(Unwind::Error(diagnostic))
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
        if let Unwind::Error(diagnostic) | Unwind::Stop(diagnostic) = &mut *unwind
            && diagnostic.location.is_none()
        {
            diagnostic.location = self.locate(position).map(Box::new);
        }
        unwind
    }

    /// The place of the innermost call in progress that has one.
    pub fn caller(&self) -> Position {
        let calls = self.frames.iter().rev().map(|frame| self.positions[frame.pc.saturating_sub(1)]);
        calls.into_iter().find(|position| *position != 0).unwrap_or(0)
    }

    #[cold]
    pub fn expected<T>(&self, what: &str, found: Val) -> Res<T> {
        fail(format!("expected {what}, found {}", self.describe(found)))
    }

    #[cold]
    pub fn no_such_function(&self, symbol: Val) -> Diagnostic {
        let name = self.name(symbol).to_lowercase();
        if self.macro_function(symbol).is_some() {
            return Diagnostic::error(format!("`{name}` is a macro, and is used here as a function"))
                .help("define a macro before the code that uses it");
        }
        let problem = Diagnostic::error(format!("`{name}` is not defined, or not supported"));

        let defined = self.symbols().filter(|symbol| self.data(*symbol).function != Val::UNBOUND);
        self.suggest_symbol(problem, &name, defined)
    }

    #[cold]
    pub(crate) fn no_such_variable(&self, symbol: Val) -> Diagnostic {
        let name = self.name(symbol).to_lowercase();
        let bound = self.symbols().filter(|symbol| self.global(*symbol).is_some());
        self.suggest_symbol(Diagnostic::error(format!("the variable `{name}` has no value")), &name, bound)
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

    /// Each form that could not be compiled, and each call in compiled code to a function that is not defined.
    pub fn undefined_calls(&self) -> Vec<Diagnostic> {
        let calls = self.code.iter().zip(self.positions.iter()).filter_map(|(op, position)| match *op {
            Op::Call { symbol, .. } | Op::Function(symbol) => Some((Val::symbol(symbol), *position)),
            _ => None,
        });
        let undefined = calls.filter(|(symbol, _)| self.function(*symbol).is_none());
        let undefined = undefined.map(|(symbol, position)| self.no_such_function(symbol).at(self.locate(position)));
        self.definitions.faults.iter().cloned().chain(undefined).take(100).collect()
    }
}
