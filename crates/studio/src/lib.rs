//! The server behind the browser tool: it guards one folder, serves the page, and answers the page's calls.
//!
//! Internal: only the `mindwright` crate is a stable interface.
//! Never here: a technique, a game or printing. The host passes those in as a [`Catalogue`].

mod calls;
mod catalogue;
mod door;
mod folder;
mod opening;
mod server;
mod stand_ins;
mod studio;
mod text;

pub use catalogue::{BuiltIn, Catalogue, Starter, Technique};
pub use door::{Caller, Door, Taping};
pub use server::Server;
