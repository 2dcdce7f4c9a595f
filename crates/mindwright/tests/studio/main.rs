//! The studio, as a browser meets it.

mod client;
mod files;
mod guards;
mod page;
mod scenarios;
mod watch;
