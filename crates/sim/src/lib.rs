//! The scheduler: plays one game of minds in a world, in simulated time.
//!
//! Internal: only the `mindwright` crate is a stable interface.
//! Never here: a technique, a particular game, files, the wall clock or threads.

mod agent;
mod game;
mod reload;
mod saved_game;
mod setup;
mod snapshot;

pub use game::{Game, Outcome, Status};
pub use reload::{Handover, Reloaded};
pub use saved_game::SavedGame;
pub use setup::{Casting, Pace, Setup};
