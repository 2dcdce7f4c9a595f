//! Facts, and what a criterion can ask of one.
//!
//! Text that spells a number is that number, other text ignores the case of ASCII letters, and a missing fact is empty text.

use mindwright_core::{ObjectId, Symbols, Value};
use smallvec::SmallVec;
use std::cmp::Ordering;
use std::sync::Arc;

/// Names a fact in one rule set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub u32);

pub type Values = SmallVec<[Value; 2]>;

/// The weight of a fact that is given none, in thousandths.
pub const USUAL_WEIGHT: i64 = 1000;

/// What is true for one query. Reading a fact twice gives the same values.
pub trait Facts {
    fn values(&self, key: Key) -> Values;

    fn symbols(&self) -> &Symbols;

    /// The facts whose weight is not the usual one. None is below zero.
    fn weights(&self) -> &[(Key, i64)] {
        &[]
    }
}

/// A value as criteria see it.
#[derive(Clone, Copy, Debug)]
pub enum Atom<'a> {
    Number(f64),
    Text(&'a str),
    Link(ObjectId),
}

pub const MISSING: Atom<'static> = Atom::Text("");

pub fn text(text: &str) -> Value {
    Value::Text(Arc::new(text.to_owned()))
}

pub fn number(text: &str) -> Option<f64> {
    let could_be = matches!(text.as_bytes().first(), Some(b'0'..=b'9' | b'-' | b'+' | b'.'));
    could_be.then(|| text.parse().ok()).flatten().filter(|number: &f64| number.is_finite())
}

/// A number as worlds give it, so that a count is whole.
pub fn counted(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 9e15 { Value::Whole(number as i64) } else { Value::Number(number) }
}

pub fn compare_text(one: &str, other: &str) -> Ordering {
    one.bytes().map(|byte| byte.to_ascii_lowercase()).cmp(other.bytes().map(|byte| byte.to_ascii_lowercase()))
}

/// A value as it stands in a line.
pub fn spell(value: &Value, symbols: &Symbols) -> String {
    match value {
        Value::Text(text) => text.to_string(),
        other => other.describe(symbols),
    }
}

impl<'a> Atom<'a> {
    pub fn read(text: &'a str) -> Atom<'a> {
        match number(text) {
            Some(number) => Atom::Number(number),
            None if text.eq_ignore_ascii_case("true") => Atom::Number(1.0),
            None if text.eq_ignore_ascii_case("false") => Atom::Number(0.0),
            None => Atom::Text(text),
        }
    }

    pub fn of(value: &'a Value, symbols: &'a Symbols) -> Atom<'a> {
        match value {
            Value::Flag(flag) => Atom::Number(f64::from(*flag)),
            Value::Whole(whole) => Atom::Number(*whole as f64),
            Value::Number(number) if number.is_nan() => MISSING,
            Value::Number(number) => Atom::Number(*number),
            Value::Word(word) => Atom::read(symbols.name(*word)),
            Value::Text(text) => Atom::read(text),
            Value::Array(items) => Atom::Number(items.len() as f64),
            Value::Link(object) => Atom::Link(*object),
        }
    }

    /// What it counts as against a bound.
    pub fn size(self) -> f64 {
        match self {
            Atom::Number(number) => number,
            Atom::Text(_) => 0.0,
            Atom::Link(_) => 1.0,
        }
    }

    /// A total order, in which values are equal just when a criterion takes them to be.
    pub fn order(self, other: Atom<'_>) -> Ordering {
        match (self, other) {
            (Atom::Number(one), Atom::Number(other)) => (one + 0.0).total_cmp(&(other + 0.0)),
            (Atom::Text(one), Atom::Text(other)) => compare_text(one, other),
            (Atom::Link(one), Atom::Link(other)) => one.cmp(&other),
            (Atom::Number(_), _) | (_, Atom::Link(_)) => Ordering::Less,
            (_, Atom::Number(_)) | (Atom::Link(_), _) => Ordering::Greater,
        }
    }
}

/// Each of a fact's values, or else the one that stands for none.
pub fn atoms<'a>(values: &'a [Value], symbols: &'a Symbols) -> impl Iterator<Item = Atom<'a>> {
    values.iter().map(|value| Atom::of(value, symbols)).chain(values.is_empty().then_some(MISSING))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    Is,
    IsNot,
    Above,
    AtLeast,
    Below,
    AtMost,
}

#[derive(Clone, Debug)]
pub enum Operand {
    Number(f64),
    Text(Arc<String>),
    Fact(Key),
}

impl Operand {
    pub fn constant(&self) -> Option<Atom<'_>> {
        match self {
            Operand::Number(number) => Some(Atom::Number(*number)),
            Operand::Text(text) => Some(Atom::Text(text)),
            Operand::Fact(_) => None,
        }
    }
}

/// Clauses that must all hold. With none, it never matches.
#[derive(Clone, Debug, Default)]
pub struct Matcher(pub Vec<(Sign, Operand)>);

impl Matcher {
    /// The one constant that it matches, if that is all it asks.
    pub fn exactly(&self) -> Option<&Operand> {
        match &self.0[..] {
            [(Sign::Is, operand @ (Operand::Number(_) | Operand::Text(_)))] => Some(operand),
            _ => None,
        }
    }

    /// Of several values, one must meet every clause, and none may be what a `!=` rules out.
    pub fn matches(&self, values: &[Value], facts: &impl Facts) -> bool {
        let symbols = facts.symbols();
        let meets = |value: Atom<'_>, (sign, operand): &(Sign, Operand)| match operand {
            Operand::Number(number) => holds(value, *sign, Atom::Number(*number)),
            Operand::Text(text) => holds(value, *sign, Atom::Text(text)),
            Operand::Fact(key) if *sign == Sign::IsNot => {
                atoms(&facts.values(*key), symbols).all(|other| holds(value, *sign, other))
            }
            Operand::Fact(key) => atoms(&facts.values(*key), symbols).any(|other| holds(value, *sign, other)),
        };
        let mut refusals = self.0.iter().filter(|(sign, _)| *sign == Sign::IsNot && values.len() > 1);
        !self.0.is_empty()
            && atoms(values, symbols).any(|value| self.0.iter().all(|clause| meets(value, clause)))
            && refusals.all(|clause| atoms(values, symbols).all(|value| meets(value, clause)))
    }
}

fn holds(value: Atom<'_>, sign: Sign, other: Atom<'_>) -> bool {
    match (sign, other) {
        (Sign::Is, _) => value.order(other).is_eq(),
        (Sign::IsNot, Atom::Number(number)) => value.size() != number,
        (Sign::IsNot, _) => value.order(other).is_ne(),
        (Sign::Above, _) => value.size() > other.size(),
        (Sign::AtLeast, _) => value.size() >= other.size(),
        (Sign::Below, _) => value.size() < other.size(),
        (Sign::AtMost, _) => value.size() <= other.size(),
    }
}
