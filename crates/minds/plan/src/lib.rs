//! Hierarchical task networks in HDDL: a total-order planner, a checker of plans, and a mind that plans and acts.
//!
//! Internal: only the `mindwright` crate is a stable interface.
//! Never here: a file, the wall clock, or anything that is special to one domain.

mod compile;
mod logic;
mod mind;
mod model;
mod problem;
mod read;
mod search;
mod verify;

pub use mind::load;
pub use problem::{Planning, Problem};
