//! Where one world's frames come from: a copy of the game, a guest, or a tape.

use super::copy::Copy;
use super::guest::Exchange;
use super::lock;
use super::tape::{HEARD, Playback, Recorder, SAID};
use super::world::{Origin, Shared};
use mindwright_core::{Diagnostic, Time};
use mindwright_host::wire::Frame;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

pub(super) struct Feed {
    shared: Arc<Shared>,
    /// Between exchanges it always waits for an answer or a `start`, so it can be handed on at any time.
    copy: Option<Copy>,
    guest: Option<Exchange>,
    playback: Option<Playback>,
    pub recorder: Recorder,
}

impl Feed {
    pub fn new(shared: &Arc<Shared>) -> Feed {
        let playback = if let Origin::Tape(tape) = &shared.origin { Some(Playback::new(tape)) } else { None };
        Feed { shared: shared.clone(), copy: None, guest: None, playback, recorder: Recorder::default() }
    }

    /// One that goes on from here by itself, if this plays a tape.
    pub fn duplicate(&self) -> Option<Feed> {
        let mut twin = Feed::new(&self.shared);
        twin.playback = Some(self.playback.clone()?);
        Some(twin)
    }

    /// Begins a game, and gives its first frame.
    pub fn start(&mut self, start: &str) -> Result<Frame, Diagnostic> {
        let line = match &mut self.playback {
            Some(playback) => {
                if !playback.has_begun() {
                    self.recorder.greet(&playback.read(HEARD)?);
                }
                playback.exchange(start)
            }
            None if let Origin::Guest(guest) = &self.shared.origin => {
                self.recorder.greet(guest.greeting());
                self.guest.get_or_insert_with(|| guest.copy())(start)
            }
            None => self.start_copy(start),
        };
        self.recorder.write(SAID, start);
        self.hear(line)
    }

    /// A game may quit after each `over`. So a used copy that does not start again costs no game: another is tried.
    fn start_copy(&mut self, start: &str) -> Result<String, Diagnostic> {
        loop {
            let copy = self.copy.take().map_or_else(|| self.shared.copy(), Ok)?;
            self.recorder.greet(&copy.greeting);
            let copy = self.copy.insert(copy);
            let is_used = std::mem::replace(&mut copy.is_used, true);
            let first = first_frame(copy, start);
            let is_sound = first.as_ref().is_ok_and(|line| Frame::parse(line).is_ok());
            if is_sound || !is_used || !matches!(self.shared.origin, Origin::Command(..)) {
                return first;
            }
            self.copy.take().map(|copy| copy.end_with(Diagnostic::error("it did not start again")));
        }
    }

    /// Answers a frame, and gives the next.
    pub fn answer(&mut self, answer: &str) -> Result<Frame, Diagnostic> {
        self.recorder.write(SAID, answer);
        if let Origin::Visitor(visitor) = &self.shared.origin
            && self.copy.is_some()
            && visitor.is_called_off.load(Relaxed)
        {
            // It waits for an answer, and the next `start` will be that.
            *lock(&visitor.copy) = self.copy.take();
            return self.hear(Err(Diagnostic::error("the game was cut short, to start the next")));
        }
        let line = match (&mut self.playback, &mut self.copy) {
            (Some(playback), _) => playback.exchange(answer),
            (_, Some(copy)) => copy.exchange(Some(answer), Instant::now() + copy.timeout),
            (None, None) if let Some(exchange) = &mut self.guest => exchange(answer),
            (None, None) => Err(Diagnostic::error("the game has gone")),
        };
        self.hear(line)
    }

    fn hear(&mut self, line: Result<String, Diagnostic>) -> Result<Frame, Diagnostic> {
        let line = line.inspect_err(|fault| self.recorder.write_fault(fault))?;
        self.recorder.write(HEARD, &line);
        Frame::parse(&line)
    }

    /// Ends the copy, since it may be in any state. The next game gets a new one.
    pub fn abandon(&mut self, problem: Diagnostic) -> Diagnostic {
        match self.copy.take() {
            Some(copy) => copy.end_with(problem),
            None => problem,
        }
    }

    /// What the game has printed since that was last taken.
    pub fn take_output(&self) -> String {
        self.copy.as_ref().map(Copy::take_output).unwrap_or_default()
    }
}

/// In real time, frames of the last game may still be on their way.
fn first_frame(copy: &mut Copy, start: &str) -> Result<String, Diagnostic> {
    let (deadline, mut say) = (Instant::now() + copy.timeout, Some(start));
    loop {
        let line = copy.exchange(say.take(), deadline)?;
        if !copy.hello.is_realtime || !Frame::parse(&line).is_ok_and(|frame| frame.time > Time::ZERO) {
            return Ok(line);
        }
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        match (self.copy.take(), &self.shared.origin) {
            (Some(copy), Origin::Command(launch, pool)) => pool.put(launch, copy),
            (Some(copy), Origin::Visitor(visitor)) => *lock(&visitor.copy) = Some(copy),
            _ => {}
        }
    }
}
