//! Behaviour trees in the XML of BehaviorTree.CPP, version 4.
//!
//! `load` expands subtrees into one array of nodes, turns every blackboard key into a slot, and compiles scripts.
//! `run` ticks that array over an instance's `state`, for a `mind` in a game or for a tree that is `alone`.
//!
//! Internal: only the `mindwright` crate is a stable interface.

mod alone;
mod datum;
mod keepsake;
mod load;
mod mind;
mod outline;
mod run;
mod script;
mod state;
mod tree;

pub use alone::Alone;
pub use mind::load;
pub use tree::Status;
