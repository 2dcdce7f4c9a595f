//! The standard macros. They are written in Rust so that starting a Lisp compiles nothing.

mod control;
mod definitions;
mod loops;
mod places;

pub(crate) const TABLES: &[&[crate::builtin::Builtin]] =
    &[control::TABLE, definitions::TABLE, loops::TABLE, places::TABLE];
