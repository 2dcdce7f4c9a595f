//! The tape of a game: every line that either side said, from which the minds play it again without the game.
//!
//! Each line begins with a mark: `<` from the game, `>` from us, or `!` for the fault that ended it.

use super::lock;
use mindwright_core::Diagnostic;
use mindwright_host::wire::Hello;
use serde_json::Value as Json;
use std::sync::{Arc, Mutex};

/// A longer tape is dropped, and the game goes on without.
const LONGEST_TAPE: usize = 256 << 20;

pub(super) const HEARD: char = '<';
pub(super) const SAID: char = '>';
const FAULT: char = '!';

/// Its clones are the same tape, which may be played while it is still being written.
#[derive(Clone, Default)]
pub struct Tape(Arc<Mutex<String>>);

impl From<&str> for Tape {
    fn from(text: &str) -> Tape {
        Tape(Arc::new(Mutex::new(text.to_owned())))
    }
}

impl Tape {
    pub fn bytes(&self) -> usize {
        lock(&self.0).len()
    }

    pub(super) fn text(&self) -> String {
        lock(&self.0).clone()
    }
}

/// `None` unless a tape is kept.
#[derive(Default)]
pub(super) struct Recorder(pub Option<Tape>);

impl Recorder {
    pub fn write(&mut self, mark: char, line: &str) {
        self.0.take_if(|tape| tape.bytes() + line.len() > LONGEST_TAPE);
        if let Some(mut tape) = self.0.as_ref().map(|tape| lock(&tape.0)) {
            tape.push(mark);
            tape.push_str(line);
            tape.push('\n');
        }
    }

    /// Begins the tape with a hello, less its token.
    pub fn greet(&mut self, greeting: &str) {
        if self.0.as_ref().is_some_and(|tape| tape.bytes() == 0) {
            let mut hello: Json = serde_json::from_str(greeting.trim_start_matches('\u{feff}')).unwrap_or_default();
            hello.as_object_mut().map(|hello| hello.shift_remove("token"));
            self.write(HEARD, &hello.to_string());
        }
    }

    pub fn write_fault(&mut self, fault: &Diagnostic) {
        self.write(FAULT, &serde_json::to_string(fault).unwrap_or_default());
    }
}

#[derive(Clone)]
pub(super) struct Playback {
    tape: Tape,
    at: usize,
}

impl Playback {
    pub fn new(tape: &Tape) -> Playback {
        Playback { tape: tape.clone(), at: 0 }
    }

    /// The next line, which must have this mark.
    pub fn read(&mut self, mark: char) -> Result<String, Diagnostic> {
        let tape = lock(&self.tape.0);
        let line = tape[self.at..].split_inclusive('\n').next().unwrap_or_default();
        self.at += line.len();
        let fault = || line.strip_prefix(FAULT).and_then(|fault| serde_json::from_str(fault).ok());
        let said = line.trim_end().strip_prefix(mark).map(str::to_owned);
        said.ok_or_else(|| fault().unwrap_or_else(|| strayed("the recording ends here")))
    }

    pub fn has_begun(&self) -> bool {
        self.at > 0
    }

    /// Gives the game's reply, if `say` is what it was given then.
    pub fn exchange(&mut self, say: &str) -> Result<String, Diagnostic> {
        let recorded = self.read(SAID)?;
        if recorded != say {
            let [old, new] = [&*recorded, say].map(|line| &line[..line.floor_char_boundary(200)]);
            return Err(strayed(&format!("the recorded game was told {old}, and not {new}")));
        }
        self.read(HEARD)
    }
}

fn strayed(why: &str) -> Diagnostic {
    Diagnostic::error(why).help("a game in another process can be replayed, but not changed; run its scenario instead")
}

pub(super) fn hello(tape: &Tape) -> Result<Hello, Diagnostic> {
    Hello::parse(&Playback::new(tape).read(HEARD)?)
}

/// The roles that its first `start` leaves to people.
pub(super) fn people(tape: &str) -> Vec<String> {
    let start = tape.lines().find_map(|line| serde_json::from_str::<Json>(line.strip_prefix(SAID)?).ok());
    start.and_then(|start| serde_json::from_value(start["start"]["people"].clone()).ok()).unwrap_or_default()
}
