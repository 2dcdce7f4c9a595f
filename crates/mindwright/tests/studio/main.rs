//! The studio, as a browser meets it.

mod client;
mod files;
mod guards;
mod live;
mod page;
mod play;
mod playtest;
mod scenarios;
mod watch;
