//! A Lisp value in eight bytes.

use serde::{Deserialize, Serialize};

/// An integer of 63 bits when the lowest bit is set; otherwise a tag below a payload of 32 bits.
/// Two values are `==` exactly when they are `eq`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Val(u64);

/// A value taken apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Int(i64),
    Single(f32),
    Char(char),
    Symbol(u32),
    Cons(u32),
    Object(u32),
    Builtin(u32),
    /// A variable that a closure has captured. Programs never see one.
    Cell(u32),
    Unbound,
}

const SYMBOL: u64 = 0;
const CONS: u64 = 2;
const OBJECT: u64 = 4;
const SINGLE: u64 = 6;
const CHAR: u64 = 8;
const BUILTIN: u64 = 10;
const CELL: u64 = 12;

impl Val {
    pub const NIL: Val = Val::symbol(0);
    pub const T: Val = Val::symbol(1);
    pub const UNBOUND: Val = Val(14);
    pub(crate) const MOST_INT: i64 = i64::MAX >> 1;

    const fn tagged(tag: u64, payload: u32) -> Val {
        Val((payload as u64) << 32 | tag)
    }

    /// `n` must fit in 63 bits; [`crate::Lisp::integer`] takes any.
    #[inline]
    pub const fn int(n: i64) -> Val {
        Val((n << 1) as u64 | 1)
    }

    #[inline]
    pub(crate) fn checked_int(n: i64) -> Option<Val> {
        (n << 1 >> 1 == n).then(|| Val::int(n))
    }

    #[inline]
    pub const fn single(x: f32) -> Val {
        Val::tagged(SINGLE, x.to_bits())
    }

    pub const fn char(c: char) -> Val {
        Val::tagged(CHAR, c as u32)
    }

    pub const fn symbol(index: u32) -> Val {
        Val::tagged(SYMBOL, index)
    }

    pub(crate) const fn cons(index: u32) -> Val {
        Val::tagged(CONS, index)
    }

    pub(crate) const fn object(index: u32) -> Val {
        Val::tagged(OBJECT, index)
    }

    pub(crate) const fn builtin(index: u32) -> Val {
        Val::tagged(BUILTIN, index)
    }

    pub(crate) const fn cell(index: u32) -> Val {
        Val::tagged(CELL, index)
    }

    #[inline]
    pub fn kind(self) -> Kind {
        let payload = self.index();
        match self.0 & 15 {
            SYMBOL => Kind::Symbol(payload),
            CONS => Kind::Cons(payload),
            OBJECT => Kind::Object(payload),
            SINGLE => Kind::Single(f32::from_bits(payload)),
            CHAR => Kind::Char(char::from_u32(payload).unwrap_or_default()),
            BUILTIN => Kind::Builtin(payload),
            CELL => Kind::Cell(payload),
            14 => Kind::Unbound,
            _ => Kind::Int(self.0 as i64 >> 1),
        }
    }

    /// The number of a symbol, cons or object.
    #[inline]
    pub const fn index(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub const fn bits(self) -> u64 {
        self.0
    }

    #[inline]
    pub fn as_int(self) -> Option<i64> {
        (self.0 & 1 == 1).then_some(self.0 as i64 >> 1)
    }

    #[inline]
    pub fn is_nil(self) -> bool {
        self == Val::NIL
    }

    #[inline]
    pub fn is_true(self) -> bool {
        self != Val::NIL
    }

    /// The value, unless it is `nil`.
    #[inline]
    pub fn some(self) -> Option<Val> {
        self.is_true().then_some(self)
    }

    #[inline]
    pub fn is_symbol(self) -> bool {
        self.0 & 15 == SYMBOL
    }

    #[inline]
    pub fn is_cons(self) -> bool {
        self.0 & 15 == CONS
    }

    pub fn is_list(self) -> bool {
        self.is_nil() || self.is_cons()
    }

    #[inline]
    pub fn is_object(self) -> bool {
        self.0 & 15 == OBJECT
    }

    #[inline]
    pub(crate) fn is_cell(self) -> bool {
        self.0 & 15 == CELL
    }
}

impl From<bool> for Val {
    #[inline]
    fn from(flag: bool) -> Val {
        Val::symbol(u32::from(flag))
    }
}

impl From<usize> for Val {
    fn from(count: usize) -> Val {
        Val::int(count as i64)
    }
}

impl<T: Into<Val>> From<Option<T>> for Val {
    fn from(value: Option<T>) -> Val {
        value.map_or(Val::NIL, T::into)
    }
}
