//! Takes games that connect by themselves, such as one that is run from an editor.

use super::copy::{Copy, Line};
use super::launch::NO_HURRY;
use super::lock;
use super::tape::{Recorder, Tape};
use mindwright_core::Diagnostic;
use mindwright_host::wire::Hello;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// One that connects and says nothing keeps the others waiting for no longer than this.
const TO_GREET: Duration = Duration::from_secs(10);

pub struct Listener {
    socket: TcpListener,
    token: Option<String>,
}

/// A game that has connected and said hello.
#[derive(Clone)]
pub struct Visitor {
    pub(super) hello: Hello,
    /// Empty while it plays, and once it has gone.
    pub(super) copy: Arc<Mutex<Option<Copy>>>,
    greeting: Arc<str>,
    socket: Arc<TcpStream>,
    /// Where its game is taped, if another is to read that meanwhile.
    pub(super) tape: Option<Tape>,
    pub(super) is_called_off: Arc<AtomicBool>,
}

/// 128 bits from the keys that the system gives each new hasher.
pub(super) fn new_token() -> String {
    [0, 1].map(|half| format!("{:016x}", RandomState::new().hash_one(half))).concat()
}

impl Listener {
    /// Beyond loopback a game needs a token: the given one, or else a new one.
    pub fn bind(address: SocketAddr, token: Option<String>) -> io::Result<Listener> {
        let token = token.or_else(|| (!address.ip().is_loopback()).then(new_token));
        Ok(Listener { socket: TcpListener::bind(address)?, token })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    pub fn token(&self) -> Option<&str> {
        self.token.as_deref()
    }

    /// Waits for the next game. An error is about that one alone.
    pub fn accept(&self) -> Result<Visitor, Diagnostic> {
        self.greet(self.socket.set_nonblocking(false).and_then(|()| self.socket.accept()))
    }

    /// The same, or nothing if no game has connected yet.
    pub fn try_accept(&self) -> Option<Result<Visitor, Diagnostic>> {
        match self.socket.set_nonblocking(true).and_then(|()| self.socket.accept()) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => None,
            accepted => Some(self.greet(accepted)),
        }
    }

    fn greet(&self, accepted: io::Result<(TcpStream, SocketAddr)>) -> Result<Visitor, Diagnostic> {
        let ends = accepted.and_then(|(stream, _)| Ok((Arc::new(stream.try_clone()?), Line::over_tcp(stream)?)));
        let (socket, line) =
            ends.map_err(|error| Diagnostic::error(format!("cannot take a game's connection: {error}")))?;
        let copy = Copy::greet(line, None, self.token(), Instant::now() + TO_GREET, NO_HURRY)?;
        let (hello, greeting, copy) = (copy.hello.clone(), (*copy.greeting).into(), Arc::new(Mutex::new(Some(copy))));
        Ok(Visitor { hello, copy, greeting, socket, tape: None, is_called_off: Arc::default() })
    }
}

impl Visitor {
    /// Between games, whether it is ready for another.
    pub fn is_there(&self) -> bool {
        lock(&self.copy).is_some()
    }

    /// The same visitor for one game, and the tape that will grow as that is played.
    pub fn for_one_game(&self) -> (Visitor, Tape) {
        let tape = Tape::default();
        Recorder(Some(tape.clone())).greet(&self.greeting);
        (Visitor { tape: Some(tape.clone()), is_called_off: Arc::default(), ..self.clone() }, tape)
    }

    /// Ends that game at its next frame, with a fault. The visitor stays, and can play another.
    pub fn call_off(&self) {
        self.is_called_off.store(true, Relaxed);
    }

    /// Closes the connection, even in the middle of a wait for a frame.
    pub fn hang_up(&self) {
        _ = self.socket.shutdown(Shutdown::Both);
    }
}
