//! Procedural memory: rules as they were written and as they are compiled.

mod archive;
pub(crate) mod compilation;
mod compile;
mod cycle;
mod events;
mod explain;
mod matcher;
mod network;
mod syntax;
mod utility;

pub(crate) use archive::Archive;
pub(crate) use events::Step;
pub(crate) use syntax::Statement;

use crate::buffers::{BufferId, Query};
use crate::schema::Slot;
use crate::spec::{Relation, Token};
use mindwright_core::{Map, Shared, share};
use mindwright_lisp::Val;
use network::Network;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub(crate) const FACULTIES: &[crate::modules::Faculty] = &[];

/// A rule's place in the order of definition.
pub(crate) type RuleId = u32;

/// A variable's place in a rule's bindings.
type Variable = u32;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Term {
    Constant(Val),
    Variable(Variable),
}

impl Term {
    #[inline]
    fn value(self, bindings: &[Val]) -> Val {
        match self {
            Term::Constant(value) => value,
            Term::Variable(variable) => bindings[variable as usize],
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum SlotName {
    Fixed(Slot),
    Variable(Variable),
}

/// A `!bind!`, `!mv-bind!` or `!eval!`, as a call: to the function that it names, or to one compiled from it.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Expression {
    form: Val,
    function: Val,
    arguments: SmallVec<[Term; 2]>,
    outputs: SmallVec<[Variable; 2]>,
    /// Whether the function gives a list of values.
    several: bool,
}

/// One step of matching. Steps are in the order in which the reference would report their failure.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[repr(u8)]
enum Test {
    Holds {
        buffer: BufferId,
        full: bool,
    },
    /// The slots that this condition needs filled or empty are so.
    Shape(u32),
    Compare {
        buffer: BufferId,
        slot: SlotName,
        relation: Relation,
        value: Term,
    },
    Query {
        buffer: BufferId,
        name: Val,
        value: Term,
        known: Option<Query>,
        wanted: bool,
    },
    BindChunk {
        buffer: BufferId,
        variable: Variable,
    },
    Bind {
        buffer: BufferId,
        slot: SlotName,
        variable: Variable,
    },
    /// One of the rule's expressions.
    Evaluate(u32),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[repr(u8)]
enum Effect {
    Evaluate(u32),
    Output(Val),
    Stop,
    /// `sign` is that of the action: one of `= * @ + -`.
    Buffer {
        sign: char,
        buffer: BufferId,
        chunk: Option<Term>,
        slots: SmallVec<[(Relation, SlotName, Term); 3]>,
    },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Rule {
    pub name: Token,
    documentation: Val,
    conditions: Vec<Statement>,
    actions: Vec<Statement>,
    variables: Vec<Val>,
    expressions: SmallVec<[Expression; 1]>,
    tests: Vec<Test>,
    /// The tests that the network has not settled.
    remaining: Vec<Test>,
    /// Whether any of those uses variables.
    binds_early: bool,
    /// The variables that only actions use, which are bound once the rule is chosen.
    late: SmallVec<[(BufferId, Slot, Variable); 2]>,
    effects: Vec<Effect>,
    /// Whether an action reads a chunk as the rule fires, and so must see it before any modification.
    copies_chunks: bool,
    /// Whether its actions are all plain requests, so that none reads or changes a buffer.
    only_requests: bool,
    /// Whether its Lisp actions run in another order than they were written in.
    reordered: bool,
}

/// What instances share until one of them defines a rule.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Book {
    pub rules: Vec<Rule>,
    /// In the order of definition. A rule that was redefined is left out.
    pub by_name: Map<Val, RuleId>,
    network: Network,
}

/// The parameters that `spp` reads and sets.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Merit {
    pub u: f32,
    /// The utility, with noise, when it last matched.
    pub utility: Option<Utility>,
    pub action_time: i64,
    pub reward: Val,
    pub fixed: bool,
    pub disabled: bool,
}

/// A utility whose noise has been drawn, but is worked out only if it is needed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Utility {
    u: f32,
    scale: f32,
    word: u64,
}

/// A rule that matches.
#[derive(Clone, Copy, Debug)]
struct Match {
    rule: RuleId,
    /// Where its bindings start, if it binds early.
    bindings: usize,
    utility: Utility,
}

/// Space that each conflict resolution reuses.
#[derive(Debug, Default)]
struct Scratch {
    candidates: Vec<RuleId>,
    matches: Vec<Match>,
    bindings: Vec<Val>,
    best: Vec<RuleId>,
}

/// Holds what is worth keeping only for its allocations.
#[derive(Debug, Default)]
pub(crate) struct Spare<T>(pub Option<Box<T>>);

impl<T> Clone for Spare<T> {
    fn clone(&self) -> Self {
        Spare(None)
    }

    fn clone_from(&mut self, _: &Self) {}
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Rules {
    pub book: Shared<Book>,
    pub merits: Vec<Merit>,
    /// The bindings of the rule that was selected last.
    bindings: Vec<Val>,
    /// Each selection since the last reward, and its time.
    history: Vec<(RuleId, i64)>,
    pub busy: bool,
    pub last_fired: Option<RuleId>,
    #[serde(skip)]
    scratch: Spare<Scratch>,
}

share!(Rules { shared: [book], own: [merits, bindings, history, busy, last_fired, scratch] });

impl Book {
    /// Whether any rule makes a request to `buffer`.
    pub fn requests(&self, buffer: BufferId) -> bool {
        self.rules.iter().flat_map(|rule| &rule.actions).any(|action| action.sign == '+' && action.buffer == buffer)
    }
    /// Whether the network tests any slot for the chunk called `name`.
    pub fn mentions(&self, name: Val) -> bool {
        self.network.constants.contains(&name)
    }
}

impl Rules {
    pub fn name(&self, rule: RuleId) -> Val {
        self.book.rules[rule as usize].name.value
    }

    pub fn roots(&self, roots: &mut Vec<Val>) {
        roots.extend(self.merits.iter().map(|merit| merit.reward).chain(self.bindings.iter().copied()));
        for rule in &self.book.rules {
            roots.extend(rule.expressions.iter().map(|expression| expression.function).chain([rule.documentation]));
            for statement in rule.conditions.iter().chain(&rule.actions) {
                roots.extend(statement.items.iter().map(|item| item.value));
                roots.extend(statement.patterns.iter().map(|pattern| pattern.value.value));
            }
        }
    }
}
