//! What the engine prints, in the reference's words, and the located diagnostics that go with its warnings.

use crate::dispatcher::TRACES;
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
    /// Inside `suppress-warnings`.
    pub warnings_off: bool,
    /// Whether the traces are kept from standard output. Their monitors still get them.
    pub echo_off: bool,
    /// Standard output, whatever a program has bound its variable to.
    pub terminal: Val,
    pub problems: Vec<Diagnostic>,
}

/// Where one model prints. A stream is `nil` unless `:v` or `:cmdt` names one, or a file.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Streams {
    pub trace: Val,
    pub commands: Val,
    /// The tags of the warnings that are given only once, and have been.
    pub warned: Val,
}

impl Streams {
    pub fn roots(&self, roots: &mut Vec<Val>) {
        roots.extend([self.trace, self.commands, self.warned]);
    }
}

/// The four kinds of output, each of which programs can monitor. They are in the order of [`TRACES`].
#[derive(Clone, Copy)]
pub(crate) enum Channel {
    Model,
    Command,
    Warning,
    General,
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
        self.model.settings.verbose && (self.output.is_read() || self.model.streams.trace.is_true())
    }

    /// Makes the present standard output the place where the traces are printed.
    pub fn echo_to_standard_output(&mut self, lisp: &Lisp) {
        self.output.terminal = lisp.find_symbol("*STANDARD-OUTPUT*").and_then(|name| lisp.global(name)).into();
        self.output.echo_off = false;
    }

    /// Writes finished text. The engine's own printing costs no work, so that tracing never changes a run.
    pub fn send(&mut self, lisp: &mut Lisp, channel: Channel, text: &str) -> Res<()> {
        let own = match channel {
            Channel::Model => self.model.streams.trace,
            Channel::Command => self.model.streams.commands,
            Channel::Warning | Channel::General => Val::NIL,
        };
        if let Some(stream) = own.some() {
            let start = if lisp.column(stream)? > 0 { "\n" } else { "" };
            return lisp.free_of_charge(|lisp| lisp.write(self, stream, &format!("{start}{text}")));
        }
        if !self.output.echo_off {
            let terminal = self.output.terminal;
            lisp.free_of_charge(|lisp| lisp.write(self, terminal, text))?;
        }
        if self.is_monitored(TRACES[channel as usize]) {
            let text = lisp.string(text);
            lisp.descend(|lisp| self.signal(lisp, TRACES[channel as usize], &[text]))?;
        }
        Ok(())
    }

    /// Adds finished text to the model's trace.
    #[cold]
    pub fn emit(&mut self, lisp: &mut Lisp, text: &str) -> Res<()> {
        self.send(lisp, Channel::Model, text)
    }

    /// Adds finished text to the trace of every model that has one, but once to each place.
    #[cold]
    pub fn emit_for_all(&mut self, lisp: &mut Lisp, text: &str) -> Res<()> {
        let mut written = Vec::new();
        self.each_model(lisp, |engine, lisp| {
            if !engine.verbose() || written.contains(&engine.model.streams.trace) {
                return Ok(());
            }
            written.push(engine.model.streams.trace);
            engine.emit(lisp, text)
        })
    }

    /// Prints whatever the model's parameters say.
    pub fn print(&mut self, lisp: &mut Lisp, control: &str, arguments: &[Val]) -> Res<()> {
        let column = lisp.column(self.output.terminal)?;
        let text = lisp.free_of_charge(|lisp| lisp.format(control, arguments, column))?;
        self.send(lisp, Channel::General, &text)
    }

    fn line(&mut self, lisp: &mut Lisp, channel: Channel, control: &str, arguments: &[Val]) -> Res<()> {
        let text = lisp.free_of_charge(|lisp| lisp.format(control, arguments, 0))?;
        self.send(lisp, channel, &(text + "\n"))
    }

    /// A line of the trace.
    #[cold]
    pub fn trace(&mut self, lisp: &mut Lisp, control: &str, arguments: &[Val]) -> Res<()> {
        if self.verbose() { self.line(lisp, Channel::Model, control, arguments) } else { Ok(()) }
    }

    /// Whether commands' output goes anywhere.
    #[inline]
    pub fn talkative(&self) -> bool {
        self.model.settings.commands
            && !self.output.commands_off
            && (self.output.is_read() || self.model.streams.commands.is_true())
    }

    /// A line of a command's output.
    #[cold]
    pub fn say(&mut self, lisp: &mut Lisp, control: &str, arguments: &[Val]) -> Res<()> {
        if self.talkative() { self.line(lisp, Channel::Command, control, arguments) } else { Ok(()) }
    }

    /// Gives what commands print during `body`, instead of printing it.
    pub fn overhear(&mut self, lisp: &mut Lisp, body: impl FnOnce(&mut Engine, &mut Lisp) -> Res<Val>) -> Res<Val> {
        lisp.holding(|lisp| {
            let stream = self.apply(lisp, "MAKE-STRING-OUTPUT-STREAM", &[])?;
            let outer = lisp.hold(std::mem::replace(&mut self.model.streams.commands, stream));
            let switches = (self.model.settings.commands, self.output.commands_off);
            (self.model.settings.commands, self.output.commands_off) = (true, false);
            lisp.hold(stream);
            let result = body(self, lisp);
            (self.model.streams.commands, (self.model.settings.commands, self.output.commands_off)) = (outer, switches);
            result.and_then(|_| self.apply(lisp, "GET-OUTPUT-STREAM-STRING", &[stream]))
        })
    }

    /// Writes out what the model has printed to files.
    pub fn flush_streams(&mut self, lisp: &mut Lisp) -> Res<()> {
        let Streams { trace, commands, .. } = self.model.streams;
        [trace, commands].into_iter().filter_map(Val::some).try_for_each(|stream| lisp.flush(self, stream))
    }

    /// As [`Engine::say`], for finished text.
    #[cold]
    pub fn say_text(&mut self, lisp: &mut Lisp, text: &str) -> Res<()> {
        self.say(lisp, &literal(text), &[])
    }

    /// A warning that is always printed.
    #[cold]
    pub fn warn(&mut self, lisp: &mut Lisp, control: &str, arguments: &[Val]) -> Res<()> {
        if !self.output.is_read() || self.output.warnings_off {
            return Ok(());
        }
        let text = self.warning_text(lisp, control, arguments)?;
        self.send(lisp, Channel::Warning, &text)
    }

    fn warning_text(&self, lisp: &mut Lisp, control: &str, arguments: &[Val]) -> Res<String> {
        let text = lisp.free_of_charge(|lisp| lisp.format(control, arguments, 0))?;
        Ok(match self.model_name().some().filter(|_| self.roster.len() > 1) {
            Some(model) => format!("#|Warning (in model {}): {text} |#\n", lisp.princ(model)),
            None => format!("#|Warning: {text} |#\n"),
        })
    }

    /// A warning that is part of the trace.
    #[cold]
    pub fn caution(&mut self, lisp: &mut Lisp, control: &str, arguments: &[Val]) -> Res<()> {
        if !self.verbose() || !self.model.settings.warnings {
            return Ok(());
        }
        self.warn(lisp, control, arguments)?;
        if self.model.streams.trace.is_true() {
            let text = self.warning_text(lisp, control, arguments)?;
            self.emit(lisp, &text)?;
        }
        Ok(())
    }

    /// As [`Engine::caution`], unless that has been given with this `tag` since the reset.
    #[cold]
    pub fn caution_once(&mut self, lisp: &mut Lisp, tag: Val, control: &str, arguments: &[Val]) -> Res<()> {
        let warned = self.model.streams.warned;
        if !self.verbose() || !self.model.settings.warnings {
            return Ok(());
        }
        for given in lisp.items(warned)? {
            if lisp.equalp(given, tag)? {
                return Ok(());
            }
        }
        self.model.streams.warned = lisp.cons(tag, warned);
        self.caution(lisp, control, arguments)
    }

    /// Warns that a command cannot be carried out, notes that as an error, and gives the command's `nil`.
    #[cold]
    pub fn refuse(&mut self, lisp: &mut Lisp, control: &str, arguments: &[Val]) -> Res<Val> {
        let message = lisp.format(control, arguments, 0)?;
        self.report(lisp, 0, Diagnostic::error(message.split_whitespace().collect::<Vec<_>>().join(" ")));
        self.warn(lisp, control, arguments).map(|()| Val::NIL)
    }

    /// Notes a problem at `position`, or failing that at the call in progress.
    #[cold]
    pub fn report(&mut self, lisp: &Lisp, position: Position, problem: Diagnostic) {
        self.output.note(problem.at(lisp.locate(if position == 0 { lisp.caller() } else { position })));
    }
}

/// A control string that prints `text`.
pub(crate) fn literal(text: &str) -> String {
    text.replace('~', "~~")
}
