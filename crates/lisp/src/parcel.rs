//! Values packed by name, so that another Lisp can unpack them.
//!
//! What a value shares with others, or with itself, is copied. Functions, streams, structures and circular data can be
//! compared, but not unpacked.

use crate::heap::{Array, Object};
use crate::{Kind, Lisp, Res, Val};
use num_rational::BigRational;
use serde::{Deserialize, Serialize};

/// A value with more parts than this is not packed.
const MOST_PARTS: usize = 1 << 22;

/// A value's parts, each before those that it holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Parcel(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Part {
    /// A small number or a character.
    Immediate(Val),
    Symbol(String),
    String(String),
    Double(f64),
    Rational(Box<BigRational>),
    Cons,
    /// The type of its elements follows, and then they do.
    Array {
        dimensions: Vec<u64>,
        length: u64,
        fill: Option<u64>,
        adjustable: bool,
    },
    /// The name of its test follows, and then this many keys, each with its value.
    Table(u64),
    Opaque,
}

impl Parcel {
    /// Whether it can be unpacked.
    pub fn is_plain(&self) -> bool {
        !self.0.contains(&Part::Opaque)
    }
}

impl Lisp {
    /// Packs `value`, with `rename` applied to each symbol.
    pub fn pack(&self, value: Val, rename: impl Fn(Val) -> Val) -> Parcel {
        let (mut parts, mut pending, mut opened) = (Vec::new(), vec![value], mindwright_core::Set::default());
        // Only circular data can be deeper than the heap is large.
        let (mut depths, deepest) = (vec![0], self.conses.len() + self.objects.len());
        while let Some((value, depth)) = pending.pop().zip(depths.pop()) {
            if depth > deepest || parts.len() + pending.len() > MOST_PARTS {
                return Parcel(vec![Part::Opaque]);
            }
            let start = pending.len();
            parts.push(match (value.kind(), self.object(value)) {
                (Kind::Int(_) | Kind::Single(_) | Kind::Char(_), _) => Part::Immediate(value),
                (Kind::Symbol(_), _) => Part::Symbol(self.word(rename(value)).to_owned()),
                (Kind::Cons(_), _) => {
                    pending.extend([self.first(value), self.rest(value)]);
                    Part::Cons
                }
                (_, Object::String { text, .. }) => Part::String(text.clone()),
                (_, Object::Double(number)) => Part::Double(*number),
                (_, Object::Rational(number)) => Part::Rational(number.clone()),
                (_, Object::Array(array)) => {
                    pending.extend([&array.element].into_iter().chain(&array.items));
                    Part::Array {
                        dimensions: array.dimensions.iter().map(|size| *size as u64).collect(),
                        length: array.items.len() as u64,
                        fill: array.fill.map(|fill| fill as u64),
                        adjustable: array.adjustable,
                    }
                }
                (_, Object::Table(table)) => {
                    pending.push(table.test);
                    pending.extend(table.entries().flat_map(|(key, value)| [key, value]));
                    Part::Table(table.len() as u64)
                }
                (_, Object::Structure { fields, .. }) if opened.insert(value) => {
                    pending.extend(fields);
                    Part::Opaque
                }
                _ => Part::Opaque,
            });
            pending[start..].reverse();
            depths.resize(pending.len(), depth + 1);
        }
        Parcel(parts)
    }

    /// The value in `parcel`, with `rename` applied to each symbol; nothing unless it is plain.
    pub fn unpack(&mut self, parcel: &Parcel, rename: impl Fn(Val) -> Val) -> Res<Option<Val>> {
        let mut made: Vec<Val> = Vec::new();
        for part in parcel.0.iter().rev() {
            let count = match part {
                Part::Cons => 2,
                Part::Array { length, .. } => length.saturating_add(1),
                Part::Table(length) => length.saturating_mul(2).saturating_add(1),
                _ => 0,
            };
            let Some(start) = (made.len() as u64).checked_sub(count) else { return Ok(None) };
            let held: smallvec::SmallVec<[Val; 2]> = made.drain(start as usize..).rev().collect();
            made.push(match part {
                Part::Immediate(value) => *value,
                Part::Symbol(key) => rename(self.symbol_for(key)),
                Part::String(text) => self.string(text.as_str()),
                Part::Double(number) => self.allocate(Object::Double(*number)),
                Part::Rational(number) => self.allocate(Object::Rational(number.clone())),
                Part::Cons => self.cons(held[0], held[1]),
                Part::Array { dimensions, fill, adjustable, .. } => self.allocate(Object::Array(Box::new(Array {
                    dimensions: dimensions.iter().map(|size| *size as usize).collect(),
                    items: held[1..].to_vec(),
                    fill: fill.map(|fill| fill as usize),
                    element: held[0],
                    adjustable: *adjustable,
                }))),
                Part::Table(_) => self.table_of(held[0], &held[1..])?,
                Part::Opaque => return Ok(None),
            });
        }
        Ok(made.pop())
    }
}
