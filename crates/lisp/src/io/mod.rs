//! Streams, pathnames and files. The host's [`crate::Files`] does the reading and writing.

mod files;
mod input;
mod output;
mod pathnames;
mod streams;

pub(crate) use streams::{Channel, Stream};

pub(crate) const TABLES: &[&[crate::builtin::Builtin]] =
    &[files::TABLE, input::TABLE, output::TABLE, pathnames::TABLE, streams::TABLE];
