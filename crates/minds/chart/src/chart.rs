//! A loaded chart: immutable, with its names turned into indexes.
//!
//! States are numbered in document order from the root, 0, so a state's descendants are a range.

use crate::datum::{Datum, Text};
use crate::native::Node;
use crate::outline::Titles;
use mindwright_core::{Diagnostic, Limits, Location, Map, Role, Set, Shelf, Source, Symbol, Symbols, Time};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub type StateId = u32;
pub const ROOT: StateId = 0;
pub const SCXML_PROCESSOR: &str = "http://www.w3.org/TR/scxml/#SCXMLEventProcessor";

/// What charts are loaded for.
pub struct Surroundings {
    pub role: Role,
    pub symbols: Symbols,
    /// Each kind and attribute that is declared to hold several values.
    pub several: Vec<(Symbol, Symbol)>,
    /// Whether there is no world at all.
    pub is_alone: bool,
    pub limits: Limits,
    pub shelf: Arc<Shelf>,
}

/// A chart, which comes first, and all those that it may invoke.
pub struct Library {
    pub charts: Vec<Chart>,
    pub surroundings: Arc<Surroundings>,
    /// By chart, once a reader has asked.
    pub titles: OnceLock<Vec<Arc<Titles>>>,
}

impl Library {
    /// Whether all its running state is plain data.
    pub fn is_plain(&self) -> bool {
        self.charts
            .iter()
            .all(|chart| chart.needs_engine.is_none() && !chart.invokes.iter().any(Invoke::is_loaded_late))
    }
}

/// A stretch of a chart's source.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Place(pub u32, pub u32);

impl From<Range<usize>> for Place {
    fn from(range: Range<usize>) -> Place {
        Place(range.start as u32, range.end as u32)
    }
}

pub struct Chart {
    pub source: Arc<Source>,
    /// Its file's path on the shelf.
    pub path: String,
    pub name: Option<Text>,
    pub states: Vec<State>,
    pub ids: Arc<Map<Text, StateId>>,
    pub transitions: Vec<Transition>,
    pub invokes: Vec<Invoke>,
    pub data: Vec<Data>,
    pub is_late: bool,
    pub scripts: Vec<CodeId>,
    pub codes: Vec<Code>,
    /// The variables and percepts that its code names, each in its slot.
    pub names: Map<Text, Binding>,
    pub histories: u32,
    pub has_eventless: bool,
    /// The first words of the events that it waits for.
    pub listens: Set<Text>,
    /// The actions that its `<send>`s may start. Nothing stands for a name that is computed.
    pub sent_actions: Set<Option<Text>>,
    /// The first thing that keeps it from the native path.
    pub needs_engine: Option<Diagnostic>,
}

impl Chart {
    pub fn state(&self, state: StateId) -> &State {
        &self.states[state as usize]
    }

    pub fn code(&self, code: CodeId) -> &Code {
        &self.codes[code.0 as usize]
    }

    pub fn name_of(&self, slot: Slot) -> &Text {
        self.names.get_index(slot.0 as usize).expect("a slot is an index of the names").0
    }

    pub fn locate(&self, place: Place) -> Location {
        self.source.locate(place.0 as usize..place.1 as usize)
    }

    /// Whether `state` lies strictly within `ancestor`.
    pub fn is_within(&self, state: StateId, ancestor: StateId) -> bool {
        ancestor < state && state < self.state(ancestor).end
    }

    /// From its parent to the root.
    pub fn ancestors(&self, state: StateId) -> impl Iterator<Item = StateId> {
        std::iter::successors(Some(state), |at| (*at != ROOT).then(|| self.state(*at).parent)).skip(1)
    }

    /// Without its history states.
    pub fn children(&self, state: StateId) -> impl Iterator<Item = StateId> {
        let inside = move |child: StateId| Some(child).filter(|child| *child < self.state(state).end);
        let all = std::iter::successors(inside(state + 1), move |child| inside(self.state(*child).end));
        all.filter(|child| !self.state(*child).is_history())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kind {
    #[default]
    Atomic,
    Compound,
    Parallel,
    Final,
    History {
        is_deep: bool,
        slot: u32,
    },
}

#[derive(Default)]
pub struct State {
    pub id: Text,
    pub kind: Kind,
    pub parent: StateId,
    /// The first state after its descendants.
    pub end: StateId,
    /// Where a compound state starts, or where a history state leads before it has any.
    pub initial: Transition,
    pub histories: Vec<StateId>,
    pub transitions: Range<u32>,
    pub has_eventless: bool,
    pub invokes: Range<u32>,
    pub data: Range<u32>,
    pub on_entry: Vec<Block>,
    pub on_exit: Vec<Block>,
    pub done_data: Payload,
    pub done_event: Text,
    pub place: Place,
    /// The start of its element, from the `<`.
    pub element: Place,
}

impl State {
    pub fn is_history(&self) -> bool {
        matches!(self.kind, Kind::History { .. })
    }
}

#[derive(Default)]
pub struct Transition {
    pub source: StateId,
    /// With no `.*` at their ends, so that `*` is the empty one.
    pub events: Vec<Text>,
    pub condition: Option<CodeId>,
    pub targets: Vec<StateId>,
    pub is_internal: bool,
    pub block: Block,
    pub place: Place,
    /// As for a state.
    pub element: Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CodeId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot(pub u32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Usage {
    Expression,
    Location,
    Script,
    /// A script of the root's, which is run once.
    Program,
}

pub struct Code {
    pub text: String,
    pub usage: Usage,
    /// Nothing if it needs the full engine.
    pub node: Option<Node>,
    pub place: Place,
}

/// What a name in a chart's code stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Binding {
    /// A variable that the chart never declares.
    Unknown,
    Variable,
    Event,
    SessionId,
    ChartName,
    Processors,
    /// The object of a kind, or `undefined`.
    One(Symbol),
    /// An array of the objects of a kind.
    Many(Symbol),
    /// A kind that an open role does not declare.
    Open(Text),
}

/// Where a value comes from.
#[derive(Clone, Debug)]
pub enum Origin {
    Code(CodeId),
    Given(Datum),
}

pub struct Data {
    pub slot: Slot,
    pub origin: Origin,
    pub place: Place,
}

#[derive(Default)]
pub struct Payload {
    pub params: Vec<Param>,
    pub content: Option<Origin>,
}

pub struct Param {
    pub name: Text,
    pub value: CodeId,
    /// Where an empty `<finalize>` puts the value that comes back under this name.
    pub location: Option<CodeId>,
}

pub type Block = Vec<Command>;

pub struct Command {
    pub deed: Deed,
    pub place: Place,
}

pub enum Deed {
    Raise(Text),
    Log {
        label: Text,
        value: Option<CodeId>,
    },
    Assign {
        location: CodeId,
        value: Origin,
    },
    Script(CodeId),
    If(Vec<(Option<CodeId>, Block)>),
    Foreach {
        array: CodeId,
        item: Slot,
        index: Option<Slot>,
        block: Block,
    },
    Send(Box<Send>),
    Cancel(Origin),
    /// A mistake that the standard has a chart meet only when it gets there.
    Mistake(String),
}

pub enum Delay {
    Fixed(Time),
    Computed(CodeId),
}

pub struct Send {
    pub event: Origin,
    pub target: Option<Origin>,
    pub processor: Option<Origin>,
    pub id: Option<Text>,
    pub id_location: Option<CodeId>,
    pub delay: Delay,
    pub payload: Payload,
}

pub struct Invoke {
    pub state: StateId,
    /// A `typeexpr`.
    pub kind: Option<CodeId>,
    pub service: Service,
    pub id: Text,
    /// Whether the author gave `id`. If not, it is the state's and a number.
    pub is_named: bool,
    pub id_location: Option<CodeId>,
    pub done_event: Text,
    pub error_event: Text,
    pub params: Vec<Param>,
    pub forwards: bool,
    pub finalize: Option<Block>,
    pub place: Place,
}

impl Invoke {
    pub fn is_loaded_late(&self) -> bool {
        matches!(self.service, Service::Named(_) | Service::Written(_))
    }
}

pub enum Service {
    Action(Origin),
    /// A chart of the same library.
    Chart(u32),
    /// A file that is named, or a document that is written, as the chart runs.
    Named(Origin),
    Written(Origin),
    Mistake(String),
}

pub fn is_chart_type(kind: &str) -> bool {
    matches!(kind, "scxml" | "http://www.w3.org/TR/scxml/" | "http://www.w3.org/TR/scxml")
}

/// A length of time such as `2s` or `.5ms`.
pub fn read_delay(text: &str) -> Result<Time, String> {
    let units = [("ms", 1.0), ("s", 1e3), ("m", 6e4), ("h", 3.6e6), ("d", 8.64e7)];
    let with_unit = units.iter().find_map(|(unit, millis)| Some((text.trim().strip_suffix(unit)?, *millis)));
    let (number, millis) = with_unit.unwrap_or((text, 0.0));
    match number.trim().parse::<f64>() {
        Ok(number) if number == 0.0 || (number > 0.0 && number.is_finite() && millis > 0.0) => {
            Ok(Time::from_fractional_millis(number * millis))
        }
        _ => Err(format!("`{text}` is not a delay, such as `2s` or `250ms`")),
    }
}
