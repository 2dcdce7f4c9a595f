//! How a mind shows itself, in words that suit every technique.
//!
//! A blueprint gives an [`Outline`] of its parts, and a mind at rest fills an [`Inspection`]. While it steps, it
//! writes what it does and why to a [`Trace`], if one is given. None of this may change what a mind does or saves,
//! and an ordinary run pays only for the test of whether there is a trace.
//!
//! A hybrid's minds are its *layers*, each named by its label. A mind that is alone is the layer with no name.

mod inspection;
mod note;
mod outline;
mod trace;

pub use inspection::{Inspection, Item, Store};
pub use note::{Attempt, Candidate, Condition, Link, Miss, Note, Reason, Stretch};
pub use outline::{Layer, Outline, Part, PartName};
pub use trace::{Detail, Trace, Wants};
