//! Statecharts in W3C SCXML 1.0, as minds and alone.
//!
//! Internal: only the `mindwright` crate is a stable interface.
//! Never here: a game, the wall clock, a network, or a file that is not on the shelf.

mod alone;
mod bits;
mod chart;
mod datum;
mod deeds;
mod event;
mod keepsake;
mod machine;
mod mind;
mod model;
mod native;
mod number;
mod outline;
mod picture;
mod read;
#[cfg(feature = "ecmascript")]
mod script;

pub use alone::{Alone, Input, Options};
pub use mind::Statechart;

use mindwright_core::{Blueprint, Diagnostics, MindRequest};
use std::sync::Arc;

/// The loader for `.scxml` files.
pub fn load(request: &MindRequest<'_>, problems: &mut Diagnostics) -> Option<Arc<dyn Blueprint>> {
    Statechart::load(request, problems).map(|chart| Arc::new(chart) as _)
}
