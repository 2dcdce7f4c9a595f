//! The scheduler: plays one game of minds in a world, in simulated time.
//!
//! Internal: only the `mindwright` crate is a stable interface.
//! Never here: a technique, a particular game, files, the wall clock or threads.

mod agent;
mod altering;
mod distribution;
mod frames;
mod game;
mod hybrid;
mod joining;
mod observing;
mod person;
pub mod player;
mod reload;
mod round;
mod saved_game;
mod seating;
mod series;
mod setup;
mod snapshot;
mod teams;

pub use altering::Alteration;
pub use distribution::{Distribution, Family};
pub use game::{Game, Outcome, Status};
pub use hybrid::{Board, Design, Fading, Scope, is_alike, is_farewell};
pub use observing::{Fate, Standing, Thought};
pub use person::Deed;
pub use reload::{Handover, Reloaded};
pub use saved_game::SavedGame;
pub use seating::{Claim, Seat, Seated};
pub use series::{Lessons, Series, Witness, trained};
pub use setup::{Casting, Pace, Setup};
pub use teams::{Team, Teams, has_positions};
