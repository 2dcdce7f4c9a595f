//! Compiled code: a shallow tree whose names are slots.

use super::heap::Value;
use crate::chart::{Slot, StateId};
use crate::datum::Text;
use mindwright_core::Symbol;

#[derive(Debug)]
pub enum Node {
    Constant(Value),
    Name(Slot),
    /// A parameter of an arrow function, counted from the outermost.
    Local(usize),
    List(Vec<Node>),
    Table(Vec<(Text, Node)>),
    /// The symbol is what the name most likely means, should this be a percept.
    Member(Box<Node>, Text, Option<Symbol>),
    Index(Box<[Node; 2]>),
    /// What stands before a `?.`. If it is null or undefined, the rest of its `Chain` is skipped.
    Optional(Box<Node>),
    Chain(Box<Node>),
    Group(Box<Node>),
    Unary(Unary, Box<Node>),
    Binary(Binary, Box<[Node; 2]>),
    Logic(Logic, Box<[Node; 2]>),
    Choice(Box<[Node; 3]>),
    Assign(Option<Binary>, Box<[Node; 2]>),
    Count {
        target: Box<Node>,
        by: f64,
        is_prefix: bool,
    },
    In(StateId),
    Call(Function, Vec<Node>),
    /// The receiver comes first.
    Method(Method, Vec<Node>),
    /// It stands only as an argument of what calls it, so it is never a value.
    Arrow(usize, Box<Node>),
    Sequence(Vec<Node>),
    Declare(Slot),
}

impl Node {
    pub fn parts(&self) -> impl Iterator<Item = &Node> {
        let parts: &[Node] = match self {
            Node::List(parts) | Node::Call(_, parts) | Node::Method(_, parts) | Node::Sequence(parts) => parts,
            Node::Index(pair) | Node::Binary(_, pair) | Node::Logic(_, pair) | Node::Assign(_, pair) => &pair[..],
            Node::Choice(parts) => &parts[..],
            Node::Member(part, ..)
            | Node::Optional(part)
            | Node::Chain(part)
            | Node::Group(part)
            | Node::Unary(_, part)
            | Node::Count { target: part, .. }
            | Node::Arrow(_, part) => std::slice::from_ref(part),
            _ => &[],
        };
        let fields = if let Node::Table(fields) = self { &fields[..] } else { &[] };
        parts.iter().chain(fields.iter().map(|(_, node)| node))
    }

    pub fn is_location(&self) -> bool {
        matches!(self, Node::Name(_) | Node::Member(..) | Node::Index(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unary {
    Not,
    Minus,
    Plus,
    Invert,
    TypeOf,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Logic {
    And,
    Or,
    Otherwise,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    BitAnd,
    BitOr,
    BitXor,
    Left,
    Right,
    RightUnsigned,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    Same,
    Different,
    Has,
}

#[derive(Clone, Copy, Debug)]
pub enum Function {
    OfOne(fn(f64) -> f64),
    OfTwo(fn(f64, f64) -> f64),
    Min,
    Max,
    Hypot,
    Random,
    Now,
    In,
    Lowest,
    Highest,
    AnyOf,
    Number,
    String,
    Boolean,
    IsNaN,
    IsArray,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Filter,
    Map,
    Some,
    Every,
    Find,
    FindIndex,
    Push,
    Pop,
    Shift,
    IndexOf,
    Includes,
    Join,
    Concat,
    Slice,
    StartsWith,
    EndsWith,
}

/// Each with the fewest and the most arguments that the native path takes.
pub const METHODS: [(&str, Method, usize, usize); 16] = [
    ("filter", Method::Filter, 1, 1),
    ("map", Method::Map, 1, 1),
    ("some", Method::Some, 1, 1),
    ("every", Method::Every, 1, 1),
    ("find", Method::Find, 1, 1),
    ("findIndex", Method::FindIndex, 1, 1),
    ("push", Method::Push, 0, usize::MAX),
    ("pop", Method::Pop, 0, 0),
    ("shift", Method::Shift, 0, 0),
    ("indexOf", Method::IndexOf, 1, 1),
    ("includes", Method::Includes, 1, 1),
    ("join", Method::Join, 0, 1),
    ("concat", Method::Concat, 0, usize::MAX),
    ("slice", Method::Slice, 0, 2),
    ("startsWith", Method::StartsWith, 1, 1),
    ("endsWith", Method::EndsWith, 1, 1),
];

impl Method {
    pub fn takes_arrow(self) -> bool {
        matches!(self, Method::Filter | Method::Map | Method::Some | Method::Every | Method::Find | Method::FindIndex)
    }
}
