//! The ACT-R 7 architecture, seed for seed the same as Lisp ACT-R 7.27.7.
//!
//! A [`Session`] loads Lisp files as the reference does. [`load`] makes one file a mind for any world.
//! A [`Kernel`] lends its learning and memory to another language.
//! Internal: only the `mindwright` crate is a stable interface.
//! Never here: files, the wall clock, or any one world.

mod agenda;
mod audio;
mod blending;
mod body;
mod buffers;
mod chunks;
mod commands;
mod dispatcher;
mod engine;
mod experiment;
mod explaining;
mod grants;
mod hints;
pub mod jni;
mod kernel;
mod memory;
mod models;
mod modules;
mod motor;
mod output;
mod parameters;
mod pinning;
mod predefined;
mod prompt;
mod random;
mod real;
pub mod remote;
mod rules;
mod scheduler;
mod schema;
mod session;
mod spec;
mod trace;
mod vision;

pub use body::{addresses_a_world, load};
pub use experiment::load as load_experiment;
pub use grants::Terminal;
pub use kernel::{Kernel, Tuning};
pub use memory::History;
pub use mindwright_lisp::Files;
pub use output::Sink;
pub use session::{Halt, Session};
