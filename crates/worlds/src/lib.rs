//! The built-in games, a module each.
//!
//! Internal: only the `mindwright` crate is a stable interface.
//! Never here: a mind, or anything that depends on which technique plays.

pub mod building;
mod declaring;
mod drawing;
pub mod eaters;
mod grid;
mod lettering;
pub mod pacman;
mod reporting;
pub mod rps;
pub mod set;
mod staging;
pub mod tanks;
pub mod tasks;
