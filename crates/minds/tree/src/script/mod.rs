//! The script language: its syntax tree, and the meaning of its operators on numbers.

mod clauses;
mod lex;
mod parse;
mod quick;

pub use parse::{Names, parse};
pub use quick::Quick;

use crate::datum::{Datum, EPSILON, as_whole};
use crate::tree::{Name, Place, Slot};

pub struct Script {
    /// At least one. The last gives the script's value.
    pub statements: Box<[Statement]>,
}

pub struct Statement {
    pub quick: Quick,
    pub expr: Expr,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub enum Expr {
    Constant(Datum),
    Entry(Slot),
    /// The entry if it has a value, or else the other.
    EntryOr(Slot, Box<Expr>),
    /// The object of one of the tree's `ones`.
    One(usize),
    /// The object that a query is trying.
    Candidate,
    /// An attribute of the object or event that a query is trying.
    Own(Name),
    /// The amount of the reward that a query is trying.
    Reward,
    Path(Box<Expr>, Vec<Name>),
    Prefix(Prefix, Box<Expr>),
    /// Applied from the left, so that a long sum is not a deep one.
    Fold(Box<Expr>, Vec<(Operator, Expr)>),
    Chain(Box<Expr>, Vec<(Relation, Expr)>),
    Choice(Box<[Expr; 3]>),
    Assign(Slot, Assignment, Box<Expr>),
    Call(Function, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prefix {
    Negate,
    Complement,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Join,
    BitAnd,
    BitOr,
    BitXor,
    And,
    Or,
    /// `list[position]`.
    Item,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    Equal,
    Unequal,
    Less,
    Greater,
    AtMost,
    AtLeast,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Assignment {
    Create,
    Replace,
    Update(Operator),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Abs,
    Floor,
    Sqrt,
    Min,
    Max,
    Size,
    Now,
    Random,
}

impl Prefix {
    #[inline]
    pub fn apply(self, number: f64) -> f64 {
        match self {
            Prefix::Negate => -number,
            Prefix::Complement => !(number as i64) as f64,
            Prefix::Not => f64::from(number == 0.0),
        }
    }
}

impl Operator {
    /// `None` if these are not numbers that it takes.
    #[inline(always)]
    pub fn apply(self, left: f64, right: f64) -> Option<f64> {
        Some(match self {
            Operator::Add => left + right,
            Operator::Subtract => left - right,
            Operator::Multiply => left * right,
            Operator::Divide => left / right,
            Operator::BitAnd => (as_whole(left)? & as_whole(right)?) as f64,
            Operator::BitOr => (as_whole(left)? | as_whole(right)?) as f64,
            Operator::BitXor => (as_whole(left)? ^ as_whole(right)?) as f64,
            Operator::And => f64::from((left != 0.0) & (right != 0.0)),
            Operator::Or => f64::from((left != 0.0) | (right != 0.0)),
            Operator::Join | Operator::Item => return None,
        })
    }
}

impl Relation {
    /// As in BehaviorTree.CPP, every ordering holds of a number that is not one.
    #[inline(always)]
    pub fn holds(self, left: f64, right: f64) -> bool {
        let is_unordered = left.is_nan() || right.is_nan();
        let is_equal = (left - right).abs() <= EPSILON;
        match self {
            Relation::Equal => is_equal,
            Relation::Unequal => !is_equal,
            Relation::Less => left < right || is_unordered,
            Relation::Greater => left > right || is_unordered,
            Relation::AtMost => left <= right || is_unordered,
            Relation::AtLeast => left >= right || is_unordered,
        }
    }
}
