//! The words that every other crate shares, and the seam between minds and worlds.
//!
//! Internal: only the `mindwright` crate is a stable interface.
//! Never here: a technique, a game, the wall clock or threads.

mod action;
mod console;
mod diagnostic;
pub mod explain;
mod interface;
mod keepsake;
mod layered_map;
mod limits;
mod mind;
mod naming;
mod percept;
mod random;
mod registry;
pub mod saved;
mod scene;
mod setting;
mod share;
mod shelf;
mod source;
mod symbol;
mod time;
mod value;
mod world;

pub use action::{Action, ActionId, Arguments, Ending, Order};
pub use console::{Console, Control, Cue, Device, Input, Operand, Sight, Sound, Stimulus};
pub use diagnostic::{Diagnostic, Diagnostics, Location, Severity, closest};
pub use interface::{ActionKind, Count, Curve, Field, Interface, Metric, PerceptKind, Place, Role, Timing, Type};
pub use keepsake::{Adoption, Keepsake};
pub use layered_map::LayeredMap;
pub use limits::Limits;
pub use mind::{Blueprint, Mind, Step};
pub use naming::is_same_name;
pub use percept::{Change, Object, Percepts};
pub use random::Random;
pub use registry::{BodyLoader, MindLoader, MindRequest, Registry, WorldLoader, WorldRequest};
pub use scene::{Label, Scene, Shape, Sprite};
pub use setting::{Data, Entry, Setting};
pub use share::{Interner, Layered, Share, Shared};
pub use shelf::Shelf;
pub use source::{Source, Span};
pub use symbol::{Symbol, Symbols};
pub use time::Time;
pub use value::{ObjectId, Value};
pub use world::{AgentId, Effects, Measures, Stage, World};

/// A hash map that iterates, and is saved, in insertion order.
pub type Map<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
/// A hash set that iterates, and is saved, in insertion order.
pub type Set<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;
