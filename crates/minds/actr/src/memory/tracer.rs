//! The lines that explain a calculation: printed as it goes, saved for later, or both.

use crate::agenda::Detail;
use crate::engine::Engine;
use crate::real::Real;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// Which of the two traces has a line.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Audience {
    Both,
    Live,
    Saved,
}

/// A line that has not been formatted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Note {
    level: Detail,
    control: Cow<'static, str>,
    pub arguments: Vec<Val>,
}

impl Note {
    /// Its text, unless it is more detailed than `wanted`.
    pub fn text(&self, lisp: &mut Lisp, wanted: Detail) -> Res<Option<String>> {
        includes(wanted, self.level).then(|| lisp.format(&self.control, &self.arguments, 0)).transpose()
    }

    pub fn say(&self, engine: &mut Engine, lisp: &mut Lisp, wanted: Detail) -> Res<()> {
        if includes(wanted, self.level) { engine.say(lisp, &self.control, &self.arguments) } else { Ok(()) }
    }
}

/// Whether a trace that is set to `wanted` has the lines of `level`.
#[inline]
pub(super) fn includes(wanted: Detail, level: Detail) -> bool {
    wanted != Detail::Never && wanted >= level
}

#[derive(Default)]
pub(crate) struct Tracer {
    shown: Detail,
    /// Whether it prints as a command does, and not into the model's trace.
    commands: bool,
    pub saved: Option<Vec<Note>>,
}

impl Tracer {
    #[inline]
    pub fn new(engine: &Engine, shown: Detail, saves: bool) -> Tracer {
        let shown = if engine.verbose() { shown } else { Detail::Never };
        Tracer { shown, commands: false, saved: saves.then(Vec::new) }
    }

    /// One that prints everything as a command's output.
    pub fn for_command() -> Tracer {
        Tracer { shown: Detail::High, commands: true, saved: None }
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.shown != Detail::Never || self.saved.is_some()
    }

    #[inline]
    pub fn shows(&self, level: Detail) -> bool {
        includes(self.shown, level)
    }

    #[cold]
    pub fn note(
        &mut self,
        (engine, lisp): (&mut Engine, &mut Lisp),
        (level, audience): (Detail, Audience),
        control: &'static str,
        arguments: &[Val],
    ) -> Res<()> {
        if let Some(saved) = self.saved.as_mut().filter(|_| audience != Audience::Live) {
            lisp.account(size_of::<Note>() + size_of_val(arguments))?;
            saved.push(Note { level, control: control.into(), arguments: arguments.to_vec() });
        }
        match self.shows(level) && audience != Audience::Saved {
            true if self.commands => engine.say(lisp, control, arguments),
            true => engine.trace(lisp, control, arguments),
            false => Ok(()),
        }
    }
}

/// What can be an argument of a line.
pub(crate) trait Traced {
    fn traced(self, lisp: &mut Lisp) -> Res<Val>;
}

impl Traced for Val {
    fn traced(self, _: &mut Lisp) -> Res<Val> {
        Ok(self)
    }
}

impl Traced for Real {
    fn traced(self, lisp: &mut Lisp) -> Res<Val> {
        self.to_lisp(lisp)
    }
}

impl Traced for String {
    fn traced(self, lisp: &mut Lisp) -> Res<Val> {
        Ok(lisp.free_of_charge(|lisp| lisp.string(self)))
    }
}

impl Traced for &[Val] {
    fn traced(self, lisp: &mut Lisp) -> Res<Val> {
        Ok(lisp.list(self))
    }
}

/// Adds a line to a tracer. The arguments are worked out only if it is on.
macro_rules! note {
    ($engine:ident, $lisp:ident, $tracer:expr, $level:ident $audience:ident, $text:expr $(, $argument:expr)*) => {
        if $tracer.is_on() {
            let arguments = [$($crate::memory::Traced::traced($argument, $lisp)?),*];
            let kind = ($crate::agenda::Detail::$level, $crate::memory::Audience::$audience);
            $tracer.note((&mut *$engine, &mut *$lisp), kind, $text, &arguments)?;
        }
    };
}
pub(crate) use note;
