//! `actr`: loads model files, or reads forms at a prompt.

use crate::{Done, Failure, tell};
use mindwright::{Actr, Diagnostic, Halt, Limits, Severity, Source};
use std::io::{BufWriter, IsTerminal, Stdout, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

/// Standard output, buffered unless a person is watching.
#[derive(Clone)]
struct Console(Arc<Mutex<BufWriter<Stdout>>>);

impl Console {
    fn with<T>(&self, action: impl FnOnce(&mut BufWriter<Stdout>) -> T) -> T {
        action(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Ends a piece of work: the output so far, then the mistakes that the model made.
    fn settle(&self, session: &mut Actr, result: Result<(), Halt>) -> Done {
        let flushed = self.with(Write::flush);
        let mistakes: Vec<Diagnostic> =
            session.take_problems().into_iter().filter(|problem| problem.severity == Severity::Error).collect();
        mistakes.iter().for_each(tell);
        match (result, flushed) {
            (Err(Halt::Fault(fault)), _) => Err(fault.into()),
            (Err(Halt::Quit(status)), _) => Err(Failure::Status(status as u8)),
            (_, Err(error)) if error.kind() != std::io::ErrorKind::BrokenPipe => {
                Err(Diagnostic::error(format!("cannot write the output: {error}")).into())
            }
            _ => Ok(()),
        }
    }
}

pub fn run(files: &[PathBuf], limits: Limits) -> Done {
    let capacity = if std::io::stdout().is_terminal() { 0 } else { 1 << 16 };
    let console = Console(Arc::new(Mutex::new(BufWriter::with_capacity(capacity, std::io::stdout()))));
    let writer = console.clone();
    // As in the reference, a model that sets no seed differs from run to run.
    let seed = std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_micros() as u32);
    let session =
        Actr::new(limits, seed.into(), Some(Arc::new(move |text| writer.with(|out| out.write_all(text.as_bytes())))))?;
    // The process is about to end, so freeing a large model would be wasted work.
    let mut session = std::mem::ManuallyDrop::new(session);
    for file in files {
        let result = session.load(&Source::read(file, &limits)?);
        console.settle(&mut session, result)?;
    }
    if files.is_empty() { prompt(&mut session, &console) } else { Ok(()) }
}

fn prompt(session: &mut Actr, console: &Console) -> Done {
    let (mut text, mut failed, watched) = (String::new(), false, std::io::stdin().is_terminal());
    loop {
        if watched {
            _ = write!(std::io::stderr(), "{}", if text.is_empty() { "actr> " } else { "  ... " });
        }
        let ended = std::io::stdin()
            .read_line(&mut text)
            .map_err(|error| Diagnostic::error(format!("cannot read the input: {error}")))?
            == 0;
        if ended || !Actr::is_unfinished(&text) {
            let result = session.converse(&Source::new("prompt", &std::mem::take(&mut text)));
            match console.settle(session, result) {
                Err(Failure::Fault(problems)) => (tell(problems), failed = true).0,
                other => other?,
            }
        }
        if ended {
            return if failed && !watched { Err(Failure::Status(1)) } else { Ok(()) };
        }
    }
}
