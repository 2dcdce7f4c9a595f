//! A rule as it was written or learnt, with its shorthand spelt out: one attribute to a condition, one preference to an
//! action. The parser, the chunker and templates make these, and the printer and the planner read them.

use crate::functions::FunctionId;
use crate::value::Val;
use mindwright_core::{Location, Source};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::sync::Arc;

/// A place in [`Production::variables`].
pub(crate) type Variable = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Term {
    /// It is an identifier only in a justification.
    Constant(Val),
    Variable(Variable),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Relation {
    Equal,
    NotEqual,
    Less,
    Greater,
    AtMost,
    AtLeast,
    SameType,
    /// Both are instances of one long-term memory.
    SameMemory,
    NotSameMemory,
    /// Both are one constant, which a chunk keeps as it is.
    Literal,
}

/// A test that binds nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Check {
    Compare(Relation, Term),
    OneOf(Vec<Val>),
    /// Whether it must be an instance of a long-term memory, or must not.
    IsMemory(bool),
}

/// The tests of an identifier, an attribute or a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Field {
    /// What it equals. That is a variable of its own if the rule does not say.
    pub term: Term,
    pub checks: Vec<Check>,
}

impl From<Term> for Field {
    fn from(term: Term) -> Field {
        Field { term, checks: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Pattern {
    /// The identifier, attribute and value.
    pub fields: [Field; 3],
    pub is_state: bool,
    pub acceptable: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Condition {
    Has(Pattern),
    Lacks(Pattern),
    LacksAll(Vec<Condition>),
}

impl Condition {
    pub fn positive(&self) -> Option<&Pattern> {
        if let Condition::Has(pattern) = self { Some(pattern) } else { None }
    }

    /// Visits each of its patterns, however deeply it is negated.
    pub fn each_pattern<'a>(&'a self, visit: &mut impl FnMut(&'a Pattern)) {
        match self {
            Condition::Has(pattern) | Condition::Lacks(pattern) => visit(pattern),
            Condition::LacksAll(inner) => inner.iter().for_each(|condition| condition.each_pattern(visit)),
        }
    }
}

/// The kinds of preference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Kind {
    #[default]
    Acceptable,
    Require,
    Reject,
    Prohibit,
    Indifferent,
    Best,
    Worst,
    /// A rule's action of this kind makes a `Numeric` preference if its referent is a number.
    IndifferentTo,
    Better,
    Worse,
    Numeric,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Expression {
    Term(Term),
    Call(FunctionId, Vec<Expression>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Action {
    Prefer {
        /// The identifier, attribute and value.
        fields: [Expression; 3],
        kind: Kind,
        referent: Option<Expression>,
    },
    Evaluate(Expression),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Class {
    #[default]
    User,
    Default,
    Chunk,
    Justification,
    Template,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Production {
    pub name: Val,
    pub documentation: Option<String>,
    pub class: Class,
    /// Whether it declares `:o-support` or `:i-support`.
    pub persists: Option<bool>,
    /// Whether a match of it stops the run.
    pub interrupts: bool,
    /// The name of each variable, without its brackets. A new identifier takes the first letter.
    pub variables: Vec<Val>,
    pub conditions: Vec<Condition>,
    /// They run in this order.
    pub actions: Vec<Action>,
    pub location: Option<Box<Location>>,
    /// A rule that was learnt has none. It is not saved, as a mind's loaded rules are not.
    #[serde(skip)]
    pub written: Option<Arc<Written>>,
}

/// How a rule's conditions stood in its text, for explaining them.
#[derive(Debug)]
pub(crate) struct Written {
    pub source: Arc<Source>,
    /// Each pattern, by what its three fields equal.
    pub patterns: Vec<([Term; 3], Range<usize>)>,
    /// The variables that shorthand stands for, in order.
    pub implied: Vec<Variable>,
}

impl Written {
    pub fn locate(&self, pattern: &Pattern) -> Option<Location> {
        let terms = pattern.fields.each_ref().map(|field| field.term);
        self.patterns.iter().find(|(known, _)| *known == terms).map(|(_, range)| self.source.locate(range.clone()))
    }
}

impl Production {
    /// Its conditions that are not negated.
    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.conditions.iter().filter_map(Condition::positive)
    }

    /// Puts all its symbols into another table's.
    pub fn map_values(&mut self, map: &mut impl FnMut(Val) -> Val) {
        fn term(term: &mut Term, map: &mut impl FnMut(Val) -> Val) {
            if let Term::Constant(value) = term {
                *value = map(*value);
            }
        }
        self.written = None;
        self.variables.iter_mut().chain([&mut self.name]).for_each(|name| *name = map(*name));
        let mut conditions = Vec::from_iter(&mut self.conditions);
        while let Some(condition) = conditions.pop() {
            let fields = match condition {
                Condition::Has(pattern) | Condition::Lacks(pattern) => &mut pattern.fields[..],
                Condition::LacksAll(inner) => (conditions.extend(inner), &mut []).1,
            };
            for field in fields {
                term(&mut field.term, map);
                for check in &mut field.checks {
                    match check {
                        Check::Compare(_, other) => term(other, map),
                        Check::OneOf(values) => values.iter_mut().for_each(|value| *value = map(*value)),
                        Check::IsMemory(_) => {}
                    }
                }
            }
        }
        let mut expressions = Vec::new();
        for action in &mut self.actions {
            match action {
                Action::Prefer { fields, referent, .. } => expressions.extend(fields.iter_mut().chain(referent)),
                Action::Evaluate(call) => expressions.push(call),
            }
        }
        while let Some(expression) = expressions.pop() {
            match expression {
                Expression::Term(it) => term(it, map),
                Expression::Call(_, arguments) => expressions.extend(arguments),
            }
        }
    }
}
