//! A rule file as it runs: checked, with every name resolved.

use crate::matching::{Network, Plan};
use crate::processors::{Atom, Parameters};
use crate::words::{Constants, Word, Words};
use mindwright_core::{Console, Limits, Source, Symbols};
use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

/// The first terms of the items that tell of a world's percepts, of the mind's actions in it, and of rewards.
pub(crate) const WORLD: &str = "World";
pub(crate) const WORLD_ACTION: &str = "World_action";
pub(crate) const WORLD_REWARD: &str = "World_reward";

pub(crate) struct Program {
    pub source: Arc<Source>,
    pub constants: Constants,
    pub rules: Vec<Rule>,
    pub network: Network,
    pub initial: Vec<Words>,
    pub parameters: Parameters,
    pub limits: Limits,
    /// The role's console and its names, if the rules use eyes, ears, hands or voice.
    pub console: Option<Console>,
    pub symbols: Symbols,
    /// Whether any rule tests the world's own percepts, actions or rewards.
    pub senses_world: bool,
}

pub(crate) struct Rule {
    pub name: String,
    /// Its name, with a number if an earlier rule has that too.
    pub id: String,
    pub place: Range<usize>,
    pub clauses: Vec<(Clause, Range<usize>)>,
    /// The variables that its patterns bind, by slot.
    pub variables: Vec<String>,
    pub plan: Plan,
    pub actions: Vec<Action>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Term {
    Constant(Word),
    Variable(u32),
    Any,
}

impl Term {
    /// Its value under a binding. Only patterns hold [`Term::Any`].
    pub fn value(self, binding: &[Word]) -> Word {
        match self {
            Term::Constant(word) => word,
            Term::Variable(slot) => binding[slot as usize],
            Term::Any => Word::default(),
        }
    }
}

/// What a rule asks of memory, as written.
#[derive(Default)]
pub(crate) struct Conditions {
    pub patterns: Vec<Vec<Term>>,
    /// Each holds unless all its patterns match together. Its own variables have slots after the bound ones.
    pub negations: Vec<Vec<Vec<Term>>>,
    pub tests: Vec<Test>,
    pub bound: usize,
    pub slots: usize,
    /// All of these again, with their places, in the order that they were written.
    pub clauses: Vec<(Clause, Range<usize>)>,
}

pub(crate) enum Clause {
    Pattern(Vec<Term>),
    Negation(Vec<Vec<Term>>),
    Test(Test),
}

/// Takes the list of bindings, and leaves some of them.
#[derive(Clone, Copy)]
pub(crate) enum Test {
    Compare(Comparison),
    /// The first of those whose term is furthest that way.
    Extreme(Ordering, Term),
    Unique(Term, Term),
    UseOnlyOne,
    IfOnlyOne,
    RandomlyChooseOne,
    RandomlyUseEach(Term),
    RandomlyTrue(Term),
}

#[derive(Clone, Copy)]
pub(crate) struct Comparison {
    pub left: Term,
    pub right: Term,
    /// It holds if the order of the two is this one; or, if `is_denied`, any other.
    pub order: Ordering,
    pub is_denied: bool,
}

pub(crate) struct Action {
    pub place: Range<usize>,
    pub deed: Deed,
    pub terms: Vec<Term>,
}

pub(crate) enum Deed {
    Add,
    Delete,
    AddWithProbability(Atom),
    Log,
    SendToMotor,
    SendToTemporal,
    /// The terms are the arguments' values, one after another.
    SendToWorld {
        action: String,
        arguments: Vec<Argument>,
    },
    CancelInWorld {
        action: String,
    },
}

pub(crate) struct Argument {
    pub name: String,
    pub terms: Range<usize>,
    pub is_array: bool,
}
