//! Procedural memory: rules as they were written and as they are compiled.

mod archive;
pub(crate) mod compilation;
mod compile;
mod conflict;
mod define;
mod events;
mod explain;
mod explaining;
mod expressions;
mod faculty;
mod findings;
mod firing;
mod matcher;
mod network;
mod partial;
mod patterns;
mod sets;
mod style;
mod syntax;
mod threads;
mod utility;
mod variables;

pub(crate) use archive::Archive;
pub(crate) use events::Step;
pub(crate) use syntax::Statement;
pub(crate) use utility::Merit;

use crate::buffers::{BufferId, Query};
use crate::schema::Slot;
use crate::spec::{Relation, Token};
use mindwright_core::{Map, Shared, share};
use mindwright_lisp::Val;
use network::Network;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use utility::Utility;

pub(crate) const FACULTIES: &[crate::modules::Faculty] = &[faculty::PROCEDURAL, threads::THREADS];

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
    /// The name of the command that it calls, if it does. The function then gives the list of arguments.
    command: Val,
}

/// The slots that a condition needs filled, and those that it needs empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Shape {
    filled: SmallVec<[Slot; 4]>,
    empty: SmallVec<[Slot; 4]>,
}

/// One step of matching. Steps are in the order in which the reference would report their failure.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[repr(u8)]
enum Test {
    Holds {
        buffer: BufferId,
        full: bool,
    },
    /// The buffer's chunk has one of the rule's shapes.
    Shape {
        buffer: BufferId,
        shape: u32,
    },
    /// Takes the first chunk of the buffer's set that passes the next `length` tests.
    Search {
        buffer: BufferId,
        length: u32,
    },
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
    Clear(BufferId),
    Erase(BufferId),
    Buffer(BufferAction),
}

/// An action with the sign `=`, `*`, `@` or `+`.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct BufferAction {
    sign: char,
    buffer: BufferId,
    chunk: Option<Term>,
    slots: SmallVec<[(Relation, SlotName, Term); 3]>,
    /// Whether its slots are known to be in order, and no list among its values holds a variable.
    plain: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Rule {
    pub name: Token,
    id: RuleId,
    /// The earlier rule of this name.
    predecessor: Option<RuleId>,
    documentation: Val,
    conditions: Vec<Statement>,
    actions: Vec<Statement>,
    variables: Vec<Val>,
    /// How many of the variables its conditions bind. They come first.
    matched: u32,
    expressions: SmallVec<[Expression; 1]>,
    shapes: Vec<Shape>,
    tests: Vec<Test>,
    /// The tests that the network has not settled.
    remaining: Vec<Test>,
    /// Whether any of those uses variables.
    binds_early: bool,
    /// The variables that only actions use, which are bound once the rule is chosen.
    late: SmallVec<[(BufferId, Slot, Variable); 2]>,
    /// Each buffer whose set it searches, and the variable that names the chunk found.
    searches: Vec<(BufferId, Variable)>,
    effects: Vec<Effect>,
    /// How many of its conditions are about a buffer.
    reads: u32,
    /// Whether choosing it changes a buffer, or warns a module of a request.
    announces: bool,
    /// Whether an action reads a chunk as the rule fires, and so must see it before any modification.
    copies_chunks: bool,
    /// Whether its actions are all plain requests, so that none reads or changes a buffer.
    only_requests: bool,
    context: Box<archive::Context>,
}

/// What instances share until one of them defines a rule.
///
/// While a model's body runs again, its book holds the rules of the last time. Those with no merit are yet to be defined.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Book {
    pub rules: Vec<Rule>,
    /// The last rule of each name.
    latest: Map<Val, RuleId>,
    network: Network,
}

/// A rule that matches.
#[derive(Clone, Copy, Debug)]
struct Match {
    rule: RuleId,
    /// Where its bindings start, if matching has made them.
    bindings: Option<u32>,
    utility: Utility,
    /// What the chunks that its searches found add to its utility.
    offset: f32,
}

/// Space that each conflict resolution reuses.
#[derive(Debug, Default)]
struct Scratch {
    candidates: Vec<RuleId>,
    matches: Vec<Match>,
    bindings: Vec<Val>,
    best: Vec<RuleId>,
}

impl Scratch {
    #[inline]
    fn bindings_of(&self, candidate: &Match) -> Option<&[Val]> {
        candidate.bindings.map(|start| &self.bindings[start as usize..])
    }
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
    pub history: Vec<(RuleId, i64)>,
    pub busy: bool,
    pub last_fired: Option<RuleId>,
    pub settings: faculty::Settings,
    /// How many rules the model's body defined, once it has run.
    built: Option<u32>,
    /// Whether a later rule has tested a buffer that none of those does.
    outgrown: bool,
    /// The slots that matched only in part when rules were last tested.
    mismatches: Vec<partial::Mismatch>,
    /// The buffers of rules that were refused for their variables, each with how many rules came before.
    refused: Vec<(usize, BufferId)>,
    usage: style::Usage,
    sets: Vec<sets::BufferSet>,
    threads: threads::Threads,
    #[serde(skip)]
    scratch: Spare<Scratch>,
}

share!(Rules {
    shared: [book],
    own: [
        merits, bindings, history, busy, last_fired, settings, built, outgrown, mismatches, refused, usage, sets,
        threads, scratch
    ]
});

impl Rule {
    /// Its definition, from its name on.
    pub fn form(&self) -> &[Val] {
        &self.context.form
    }

    /// Its conditions and then its actions.
    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.conditions.iter().chain(&self.actions)
    }
}

impl Book {
    /// Whether any rule makes a request to `buffer`.
    pub fn requests(&self, buffer: BufferId) -> bool {
        self.rules.iter().flat_map(|rule| &rule.actions).any(|action| action.sign == '+' && action.buffer == buffer)
    }
    /// Whether the network tests any slot for the chunk called `name`.
    pub fn mentions(&self, name: Val) -> bool {
        self.network.constants.contains(&name)
    }

    fn roots(&self, roots: &mut Vec<Val>) {
        for rule in &self.rules {
            roots.extend(rule.expressions.iter().flat_map(|expression| [expression.function, expression.command]));
            roots.extend(&rule.context.form);
            let patterns = rule.conditions.iter().chain(&rule.actions).flat_map(|statement| &statement.patterns);
            roots.extend(patterns.map(|pattern| pattern.value.value));
        }
    }
}

impl Rules {
    pub fn rule(&self, id: RuleId) -> &Rule {
        &self.book.rules[id as usize]
    }

    pub fn name(&self, id: RuleId) -> Val {
        self.rule(id).name.value
    }

    pub fn find(&self, name: Val) -> Option<RuleId> {
        let mut lineage = std::iter::successors(self.book.latest.get(&name).copied(), |id| self.rule(*id).predecessor);
        lineage.find(|id| (*id as usize) < self.merits.len()).filter(|id| !self.merits[*id as usize].removed)
    }

    /// The rules that have not been replaced or deleted, in the order of definition.
    pub fn live(&self) -> impl DoubleEndedIterator<Item = RuleId> {
        (0..self.merits.len() as RuleId).filter(|id| !self.merits[*id as usize].removed)
    }

    pub fn roots(&self, roots: &mut Vec<Val>) {
        roots.extend(self.merits.iter().flat_map(Merit::values).chain(self.bindings.iter().copied()));
        roots.extend(self.mismatches.iter().flat_map(|slot| [slot.wanted, slot.held, slot.similarity]));

        self.book.roots(roots);
    }
}
