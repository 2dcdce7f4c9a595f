//! The Common Lisp that ACT-R models are written in: a reader, a compiler to bytecode and a collected heap.
//!
//! All state is in one [`Lisp`], behind integer handles, so it clones and saves with its mind.
//! Internal: only the `mindwright` crate is a stable interface.
//! Never here: files, clocks or ACT-R. A [`Host`] supplies whatever lies outside the language.

mod builtin;
mod code;
mod collector;
mod compiler;
mod equality;
mod fault;
mod format;
mod heap;
mod host;
mod interpreter;
mod io;
mod known;
mod library;
mod machine;
mod macros;
mod number;
mod objects;
mod parcel;
mod printer;
mod reader;
mod review;
mod symbols;
mod template;
mod value;

pub use fault::{Cause, Position, Res, Unwind, fail};
pub use host::{Bindings, Files, Host};
pub use machine::{Budget, Lisp};
pub use number::Number;
pub use parcel::Parcel;
pub use reader::Reader;
pub use value::{Kind, Val};
