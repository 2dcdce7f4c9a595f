//! Explanation is replay: a game's timeline, and the answers to "why?", "why not?" and "what if?".
//!
//! A [`Timeline`] keeps snapshots, and a summary of each stretch between them. All else is worked out by playing a
//! stretch again with a reader attached. Questions and answers are plain data: times are whole microseconds, seeds and
//! digests are text, and an agent is known by its number, which counts those that joined its game before it.
//!
//! | To | Call |
//! | --- | --- |
//! | record | [`Timeline::new`] or [`Timeline::of_recording`], then [`Timeline::advance`] and [`Timeline::status`] |
//! | watch | [`Timeline::frame`], [`Timeline::window`], [`Timeline::outlines`], [`Timeline::log`] |
//! | step and break | [`Timeline::find`] |
//! | ask | [`Timeline::why`], [`Timeline::why_not`], [`Timeline::part_named`] |
//! | try otherwise | [`Timeline::fork`], [`Timeline::compare`] |
//! | cover a sweep | [`coverage`] |
//!
//! Internal: only the `mindwright` crate is a stable interface.
//! Never here: a technique, a particular game, a server, the wall clock or printing.

mod compare;
mod coverage;
mod event;
mod fork;
mod frame;
mod naming;
mod run;
mod search;
mod story;
mod stretch;
mod timeline;
mod track;
mod why;
mod why_not;
mod window;

pub use compare::{Comparison, Deed, Difference};
pub use coverage::{Coverage, Covered, coverage};
pub use event::{At, Bar, Event, EventId, Kind, Moment};
pub use fork::{PerceptChange, WhatIf};
pub use frame::{Attribute, Focus, Frame, Percept, Presence, RoleOutline};
pub use search::{Direction, Hit, Sought};
pub use timeline::{Budget, Fault, Member, Reading, Status, Timeline};
pub use why::{Cause, Why};
pub use why_not::{Missed, WhyNot};
pub use window::Window;
