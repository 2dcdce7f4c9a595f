//! The steps that a match takes: what the planner makes of a rule's conditions, and the network is built from.

use crate::production::Relation;
use crate::value::Val;
use serde::{Deserialize, Serialize};

/// How many steps lie between the start of a match and a partial match. A negation takes two.
pub(crate) type Depth = u16;

/// The attribute or the value of the element that is matched at some depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Place(u16);

impl Place {
    #[inline(always)]
    pub fn attribute(depth: Depth) -> Place {
        Place(depth * 2)
    }

    #[inline(always)]
    pub fn value(depth: Depth) -> Place {
        Place(depth * 2 + 1)
    }

    #[inline(always)]
    pub fn depth(self) -> Depth {
        self.0 / 2
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Operand {
    Constant(Val),
    Bound(Place),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(u8)]
pub(crate) enum Test {
    Compare(Operand, Relation, Operand),
    OneOf(Operand, Vec<Val>),
    IsMemory(Operand, bool),
    IsState(Operand),
    /// The value has some element under this attribute whose own value stands in these relations. A later step
    /// matches that element; this spares a partial match for each value that has none.
    Guard(Operand, Vec<(Relation, Operand)>),
}

/// Where a condition looks: a slot, or with [`Val::ANY`] all the slots of an identifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Address {
    pub id: Operand,
    pub attribute: Operand,
    /// What the value must be, if an earlier step has bound it.
    pub value: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Join {
        address: Address,
        constant: Option<Val>,
        tests: Vec<Test>,
    },
    /// These steps must have no match.
    Absent(Vec<Step>),
}

/// The depth of the deepest token that `steps` make.
pub(super) fn reach(steps: &[Step]) -> Depth {
    let (mut depth, mut deepest) = (0, 0);
    for step in steps {
        depth += 1;
        if let Step::Absent(inner) = step {
            (deepest, depth) = (deepest.max(depth + reach(inner)), depth + 1);
        }
    }
    deepest.max(depth)
}
