//! Lua 5.4 scripts as minds: sandboxed, repeatable, and saved as a checkpoint and the inputs since.
//!
//! The scheduler and the library that scripts see are written in Lua, under `lua/`. The Rust around them compiles and
//! checks scripts, meters them, and keeps the journal.
//!
//! Internal: only the `mindwright` crate is a stable interface.

mod border;
mod bytecode;
mod compile;
mod explaining;
mod fault;
mod host;
mod locale;
mod machine;
mod manifest;
mod meter;
mod mind;
mod news;
mod operators;
mod pattern;
mod requests;
mod scan;

pub use compile::load;
