//! The Soar 9.6 architecture.
//!
//! Internal: only the `mindwright` crate is a stable interface.
//! Never here: any one game, the wall clock, or a file that the host has not granted.

mod activation;
mod agent;
mod arena;
mod body;
mod chunking;
mod collector;
mod commands;
mod cycle;
mod decision;
mod dependencies;
mod episodic;
mod explaining;
mod fingerprint;
mod firing;
mod functions;
mod handling;
mod limits;
mod matcher;
mod memory;
mod production;
mod recall;
mod reinforcement;
mod rules;
mod selection;
mod semantic;
mod session;
#[cfg(test)]
mod snapshot_tests;
mod states;
mod syntax;
mod trace;
mod value;
mod waves;

pub use functions::{HostFunction, Value};

pub use body::{check, load, load_with};
pub use commands::{Files, Outcome};
pub use handling::Element;
pub use session::Session;
pub use trace::Listener;
