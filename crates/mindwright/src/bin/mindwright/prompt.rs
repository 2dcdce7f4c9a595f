//! The ACT-R prompt: forms that a person types, or that come down a pipe.

use crate::actr::Workbench;
use crate::{Done, Failure, tell};
use mindwright::{Actr, Diagnostic, Source};
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::config::{Behavior, CompletionType, Config};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Context, Editor};
use std::cell::RefCell;
use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

/// In the home folder.
const HISTORY: &str = ".mindwright-actr-history";

pub fn run(mut bench: Workbench, files: &[PathBuf]) -> Done {
    if std::io::stdin().is_terminal() {
        return converse(RefCell::new(bench), files);
    }
    bench.load(files)?;
    let (mut text, mut failed) = (String::new(), false);
    loop {
        let ended = std::io::stdin().read_line(&mut text).map_err(unreadable)? == 0;
        if ended || !Actr::is_unfinished(&text) {
            failed |= !survive(evaluate(&mut bench, &std::mem::take(&mut text)))?;
        }
        if ended {
            return if failed { Err(Failure::Status(1)) } else { Ok(()) };
        }
    }
}

fn unreadable(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot read the input: {error}"))
}

fn evaluate(bench: &mut Workbench, text: &str) -> Done {
    let result = bench.session.converse(&Source::new("prompt", text));
    bench.settle(result)
}

/// Reports a fault and goes on. Gives whether there was none.
fn survive(done: Done) -> Result<bool, Failure> {
    match done {
        Err(Failure::Fault(problems)) => {
            tell(problems);
            Ok(false)
        }
        other => other.map(|()| true),
    }
}

fn converse(bench: RefCell<Workbench>, files: &[PathBuf]) -> Done {
    let screen = if std::io::stdout().is_terminal() { Behavior::Stdio } else { Behavior::PreferTerm };
    let settings = Config::builder().behavior(screen).completion_type(CompletionType::List);
    let settings = settings.max_history_size(1000).map_err(unreadable)?.build();
    let mut editor = Editor::<Assistant<'_>, FileHistory>::with_config(settings).map_err(unreadable)?;
    editor.set_helper(Some(Assistant(&bench)));
    // The prompt works without a history that it cannot read or write.
    let history = std::env::home_dir().map(|home| home.join(HISTORY));
    history.iter().for_each(|path| _ = editor.load_history(path));

    let console = bench.borrow().console.clone();
    signal_hook::flag::register(signal_hook::consts::SIGINT, console.interrupt.clone()).map_err(unreadable)?;
    bench.borrow_mut().session.set_interrupt(console.interrupt.clone());
    let mut done = bench.borrow_mut().load(files);
    loop {
        console.end_line();
        if done.is_err() {
            // Over the `^C` that the terminal may have shown.
            _ = std::io::stderr().write_all(b"\r");
        }
        survive(done)?;
        console.interrupt.store(false, Relaxed);
        done = match editor.readline("actr> ") {
            Ok(text) => {
                _ = editor.add_history_entry(text.trim());
                history.iter().for_each(|path| _ = editor.append_history(path));
                evaluate(&mut bench.borrow_mut(), &text)
            }
            Err(ReadlineError::Interrupted) => Ok(()),
            Err(ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(unreadable(error).into()),
        };
    }
}

/// Completes names, and keeps a form open until its brackets close.
struct Assistant<'a>(&'a RefCell<Workbench>);

impl Completer for Assistant<'_> {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<Pair>)> {
        let typed = &line[..cursor];
        if typed.matches('"').count() % 2 == 1 {
            return FilenameCompleter::new().complete_path(line, cursor);
        }
        let before = typed.trim_end_matches(|letter: char| !letter.is_whitespace() && !"()'`,\"".contains(letter));
        let names = self.0.borrow().session.completions(&typed[before.len()..], before.ends_with('('));
        Ok((before.len(), names.into_iter().map(|name| Pair { display: name.clone(), replacement: name }).collect()))
    }
}

impl Validator for Assistant<'_> {
    fn validate(&self, context: &mut ValidationContext<'_>) -> rustyline::Result<ValidationResult> {
        let unfinished = Actr::is_unfinished(context.input());
        Ok(if unfinished { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl rustyline::hint::Hinter for Assistant<'_> {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Assistant<'_> {}

impl rustyline::Helper for Assistant<'_> {}
