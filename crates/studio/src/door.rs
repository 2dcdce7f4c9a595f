//! How a user's game that is already running reaches the studio. The host speaks the protocol.

use mindwright_core::{Diagnostic, Registry};
use std::sync::Arc;

pub trait Door: Send {
    fn port(&self) -> u16;

    /// Nothing if no game has connected. An error is about one that did and said no proper hello.
    fn try_accept(&self) -> Option<Result<Arc<dyn Caller>, Diagnostic>>;
}

/// A game that has said hello.
pub trait Caller: Send + Sync {
    fn next_game(&self) -> Box<dyn Taping>;

    /// Between games, whether it is ready for another.
    fn is_there(&self) -> bool;

    /// Closes its connection, which a game takes as the sign to quit.
    fn hang_up(&self);
}

/// One game with a caller, and its tape.
pub trait Taping: Send + Sync {
    /// Loaders whose game is played with the caller, and writes the tape.
    fn playing(&self) -> Registry;

    /// Loaders whose game reads the tape, and never reaches the caller.
    fn following(&self) -> Registry;

    fn bytes(&self) -> usize;

    /// Ends the game at its next frame, and keeps the caller.
    fn call_off(&self);
}
