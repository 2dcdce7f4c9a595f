//! What the engine prints, in the reference's words, and the located diagnostics that go with its warnings.

use crate::engine::Engine;
use mindwright_core::Diagnostic;
use mindwright_lisp::{Lisp, Position, Res, Unwind, Val};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Takes standard output.
pub type Sink = Arc<dyn Fn(&str) -> std::io::Result<()> + Send + Sync>;

const MOST_PROBLEMS: usize = 200;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Output {
    #[serde(skip)]
    pub sink: Option<Sink>,
    /// Where output goes during a traced step of a game.
    #[serde(skip)]
    pub captured: Option<String>,
    /// Inside `no-output`.
    pub commands_off: bool,
    pub problems: Vec<Diagnostic>,
}

impl std::fmt::Debug for Output {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_list().entries(&self.problems).finish()
    }
}

impl Output {
    #[inline]
    pub fn is_read(&self) -> bool {
        self.sink.is_some() || self.captured.is_some()
    }

    pub fn write(&mut self, text: &str) -> Res<()> {
        if let Some(captured) = &mut self.captured {
            captured.push_str(text);
        }
        self.sink.as_ref().map_or(Ok(()), |sink| sink(text)).map_err(|error| {
            Box::new(match error.kind() {
                std::io::ErrorKind::BrokenPipe => Unwind::Quit(0),
                _ => Unwind::Stop(Diagnostic::error(format!("cannot write the output: {error}"))),
            })
        })
    }

    pub fn note(&mut self, problem: Diagnostic) {
        if self.problems.len() < MOST_PROBLEMS && !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }
}

/// A time in milliseconds as seconds with three places.
pub(crate) fn clock_text(milliseconds: i64) -> String {
    let (sign, size) = (if milliseconds < 0 { "-" } else { "" }, milliseconds.unsigned_abs());
    format!("{sign}{}.{:03}", size / 1000, size % 1000)
}

/// A name as a model's author wrote it, for a diagnostic.
pub(crate) fn written(lisp: &Lisp, value: Val) -> String {
    if value.is_symbol() { lisp.describe(value).to_lowercase() } else { lisp.describe(value) }
}

impl Engine {
    /// Whether the trace is on.
    #[inline]
    pub fn verbose(&self) -> bool {
        self.model.settings.verbose && self.output.is_read()
    }

    /// Writes finished text. The engine's own printing costs no work, so that tracing never changes a run.
    pub fn emit(&mut self, lisp: &mut Lisp, text: &str) -> Res<()> {
        lisp.free_of_charge(|lisp| lisp.write(self, Val::T, text))
    }

    pub fn print(&mut self, lisp: &mut Lisp, control: &str, arguments: &[Val]) -> Res<()> {
        let text = lisp.free_of_charge(|lisp| lisp.format(control, arguments, lisp.column(Val::T)?))?;
        self.emit(lisp, &text)
    }

    fn line(&mut self, lisp: &mut Lisp, around: [&str; 2], control: &str, arguments: &[Val]) -> Res<()> {
        if !self.output.is_read() {
            return Ok(());
        }
        let text = lisp.free_of_charge(|lisp| lisp.format(control, arguments, 0))?;
        self.emit(lisp, &format!("{}{text}{}\n", around[0], around[1]))
    }

    /// A line of the trace.
    pub fn trace(&mut self, lisp: &mut Lisp, control: &str, arguments: &[Val]) -> Res<()> {
        if self.verbose() { self.line(lisp, ["", ""], control, arguments) } else { Ok(()) }
    }

    /// A line of a command's output.
    pub fn say(&mut self, lisp: &mut Lisp, control: &str, arguments: &[Val]) -> Res<()> {
        let wanted = self.model.settings.commands && !self.output.commands_off;
        if wanted { self.line(lisp, ["", ""], control, arguments) } else { Ok(()) }
    }

    /// As [`Engine::say`], for finished text.
    pub fn say_text(&mut self, lisp: &mut Lisp, text: &str) -> Res<()> {
        self.say(lisp, &literal(text), &[])
    }

    /// A warning that is always printed.
    pub fn warn(&mut self, lisp: &mut Lisp, control: &str, arguments: &[Val]) -> Res<()> {
        self.line(lisp, ["#|Warning: ", " |#"], control, arguments)
    }

    /// A warning that is part of the trace.
    pub fn caution(&mut self, lisp: &mut Lisp, control: &str, arguments: &[Val]) -> Res<()> {
        if self.verbose() && self.model.settings.warnings { self.warn(lisp, control, arguments) } else { Ok(()) }
    }

    /// Warns that a command cannot be carried out, notes that as an error, and gives the command's `nil`.
    pub fn refuse(&mut self, lisp: &mut Lisp, control: &str, arguments: &[Val]) -> Res<Val> {
        let message = lisp.format(control, arguments, 0)?;
        self.report(lisp, 0, Diagnostic::error(message.split_whitespace().collect::<Vec<_>>().join(" ")));
        self.warn(lisp, control, arguments).map(|()| Val::NIL)
    }

    /// Notes a problem at `position`, or failing that at the call in progress.
    pub fn report(&mut self, lisp: &Lisp, position: Position, problem: Diagnostic) {
        self.output.note(problem.at(lisp.locate(if position == 0 { lisp.caller() } else { position })));
    }
}

/// A control string that prints `text`.
pub(crate) fn literal(text: &str) -> String {
    text.replace('~', "~~")
}
