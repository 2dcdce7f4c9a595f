//! Rules for designers: what sentences do, what is said of wrong ones, learning, reloading, and whole games.

mod explaining;
mod games;
mod house;
mod hybrid;
mod learning;
mod meaning;
mod mistakes;
mod recalling;
mod reloading;
mod twin;
