//! A compiled tree: one array of nodes with every subtree expanded, shared by all its instances.

use crate::datum::{Datum, Sort, Words};
use crate::outline::Title;
use crate::script::{Expr, Script};
use mindwright_core::{Field, Limits, Location, Source, Symbol, Symbols, Time, Value, is_same_name};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// What came of a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    /// Not ticked yet.
    #[default]
    Idle,
    Running,
    Success,
    Failure,
    Skipped,
}

impl Status {
    pub(crate) const RESULTS: [Status; 4] = [Status::Success, Status::Failure, Status::Running, Status::Skipped];

    /// As files write it, such as `SUCCESS`.
    pub fn name(self) -> &'static str {
        match self {
            Status::Idle => "IDLE",
            Status::Running => "RUNNING",
            Status::Success => "SUCCESS",
            Status::Failure => "FAILURE",
            Status::Skipped => "SKIPPED",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Status> {
        Status::RESULTS.into_iter().find(|status| status.name() == name)
    }

    pub(crate) fn of(is_success: bool) -> Status {
        if is_success { Status::Success } else { Status::Failure }
    }

    pub(crate) fn is_complete(self) -> bool {
        matches!(self, Status::Success | Status::Failure)
    }
}

/// The index of a blackboard entry.
pub type Slot = usize;

/// The index of a number that a node keeps beside its mark, such as a deadline.
pub type Cell = usize;

/// A stretch of one of the tree's files.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Place {
    pub fn locate(self, files: &[Arc<Source>]) -> Location {
        files[self.file as usize].locate(self.start as usize..self.end as usize)
    }
}

/// The name of a percept, an attribute or an action.
#[derive(Clone, Debug, PartialEq)]
pub enum Name {
    Declared(Symbol),
    /// One that an open role does not declare, as it is written.
    Open(Box<str>),
}

impl Name {
    pub fn is(&self, symbol: Symbol, symbols: &Symbols) -> bool {
        match self {
            Name::Declared(declared) => *declared == symbol,
            Name::Open(written) => is_same_name(written, symbols.name(symbol)),
        }
    }

    pub fn intern(&self, symbols: &mut Symbols) -> Symbol {
        match self {
            Name::Declared(declared) => *declared,
            Name::Open(written) => symbols.intern(written),
        }
    }
}

/// Whether an event is of the kind that is named. `None` stands for a reward in both.
pub fn is_event(name: &Option<Name>, kind: Option<Symbol>, symbols: &Symbols) -> bool {
    match (name, kind) {
        (Some(name), Some(kind)) => name.is(kind, symbols),
        (name, kind) => name.is_none() && kind.is_none(),
    }
}

#[derive(Default)]
pub struct Tree {
    /// The root is first, and each node's children lie together after it.
    pub nodes: Vec<Node>,
    /// By node.
    pub labels: Vec<Label>,
    /// By node, once a reader has asked.
    pub titles: OnceLock<Vec<Title>>,
    /// By slot.
    pub keys: Vec<Key>,
    pub cells: usize,
    pub depth: usize,
    pub words: Words,
    pub files: Vec<Arc<Source>>,
    /// The kinds of object that scripts reach by name.
    pub ones: Vec<Name>,
    /// The kinds of event that some node takes. `None` stands for rewards.
    pub events: Vec<Option<Name>>,
    /// Entries for which a write matters even if it leaves the value as it was.
    pub watched: Vec<Slot>,
    /// Whether any node looks at objects.
    pub perceives: bool,
    /// Whether it serves another mind's action, which its root's result ends.
    pub serves: bool,
    pub period: Time,
    pub limits: Limits,
}

pub struct Node {
    pub kind: Kind,
    pub first: u32,
    pub end: u32,
    /// The work of one tick of it alone.
    pub cost: u32,
    pub conditions: Option<Box<Conditions>>,
}

impl Node {
    #[inline]
    pub fn children(&self) -> Range<usize> {
        self.first as usize..self.end as usize
    }
}

/// How messages, traces and keepsakes know a node.
#[derive(Clone, Default)]
pub struct Label {
    pub text: String,
    pub is_named: bool,
    pub place: Place,
    /// The same for a node in the same position of an edited file.
    pub identity: u64,
}

/// A blackboard entry's lasting facts.
#[derive(Default)]
pub struct Key {
    pub name: String,
    /// The identity of the subtree node whose blackboard has it, or zero for the root's.
    pub owner: u64,
    pub preset: Datum,
    /// Whether a port names it, so that it exists before it has a value.
    pub is_declared: bool,
    /// What that port makes of text.
    pub sort: Option<Sort>,
}

#[derive(Default)]
pub struct Conditions {
    /// Tests for a node that is idle, each with what a true one gives.
    pub before: Vec<(Script, Status)>,
    pub during: Option<Script>,
    pub on_success: Option<Script>,
    pub on_failure: Option<Script>,
    pub after: Option<Script>,
    pub on_halt: Option<Script>,
    /// Its utility or weight, for its parent.
    pub score: Option<Script>,
}

/// An input: a literal, an entry or a path.
pub struct Port {
    pub source: Expr,
    pub place: Place,
}

#[repr(u8)]
pub enum Kind {
    Always(Status),
    Script(Script),
    Condition(Script),
    Set(Box<Port>, Slot),
    /// `None` for an entry of another blackboard, which stays.
    Unset(Option<Slot>),
    Sleep(Box<Port>, Cell),
    WasUpdated(Slot),
    Act(Box<Act>),
    Find(Box<Query>),
    Take(Box<Query>),

    /// A sequence or a fallback, which moves on when a child gives `onward`.
    Series {
        onward: Status,
        yields: bool,
        remembers: bool,
    },
    Reactive {
        onward: Status,
    },
    Parallel(Box<[Port; 2]>),
    ParallelAll(Box<Port>),
    IfThenElse,
    WhileDoElse,
    TryCatch(Box<Port>),
    Switch(Box<Switch>),
    /// Whether it scores again while a child runs, and that child's bonus.
    Utility(Box<[Port; 2]>),
    /// Whether it draws again after a failure.
    Random(Box<Port>),

    /// Gives these for its child's success and failure.
    Map(Status, Status),
    KeepRunning,
    Subtree,
    /// Repeats or retries while its child gives `onward`.
    Again {
        onward: Status,
        times: Box<Port>,
    },
    RunOnce(Box<Port>),
    Precondition(Script, Box<Port>),
    Timeout(Box<Port>, Cell),
    Delay(Box<Port>, Cell),
    Loop(Box<Loop>),
    /// Gives this status unless the entry has been written.
    IfUpdated(Slot, Status),
}

pub struct Switch {
    pub variable: Expr,
    /// Each case, and the number that it is if it is a literal.
    pub cases: Vec<(Expr, Option<f64>)>,
}

pub struct Loop {
    pub queue: Port,
    /// `None` for text.
    pub sort: Option<Sort>,
    pub if_empty: Port,
    pub item: Option<Slot>,
    /// A nameless entry, which holds the queue as it was at the start.
    pub copy: Slot,
}

/// A leaf that is one of the world's actions.
pub struct Act {
    pub name: Name,
    pub arguments: Vec<Argument>,
    pub result: Option<Slot>,
    /// Holds its action's id. The next cell holds one more than the time of its last start.
    pub cell: Cell,
}

pub struct Argument {
    pub name: Name,
    pub field: Option<Field>,
    pub given: Given,
}

pub enum Given {
    Literal(Value),
    Port(Port),
}

/// A search among objects or events.
#[derive(Default)]
pub struct Query {
    /// `None` for objects of any kind, or for rewards.
    pub kind: Option<Name>,
    pub among: Option<Script>,
    pub test: Option<Script>,
    /// What to make highest, after multiplying it by the number.
    pub rank: Option<(Script, f64)>,
    pub outputs: Vec<(Expr, Slot)>,
    pub count: Option<Slot>,
    /// The work of trying one candidate.
    pub cost: u32,
    pub waits: bool,
    pub latest: Option<Port>,
    pub within: Option<Port>,
}

impl Tree {
    pub fn locate(&self, place: Place) -> Location {
        place.locate(&self.files)
    }

    /// Whether some node takes events of this kind, or rewards if there is none.
    pub fn takes(&self, kind: Option<Symbol>, symbols: &Symbols) -> bool {
        self.events.iter().any(|name| is_event(name, kind, symbols))
    }
}
