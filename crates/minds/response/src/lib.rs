//! Response rules in the format of Valve's talker scripts.
//!
//! Internal: only the `mindwright` crate is a stable interface.
//! [`load`] makes a mind of a file. [`ResponseRules`] and [`Speaker`] serve a game that wants only lines.

mod book;
mod choosing;
mod contexts;
mod index;
mod matcher;
mod mind;
mod query;
mod reading;
mod sample;
mod speaker;
mod template;

pub use book::ResponseKind;
pub use contexts::Contexts;
pub use mind::load;
pub use query::{Best, Query, ResponseRules};
pub use speaker::{Fire, FollowUp, Response, Speaker};
