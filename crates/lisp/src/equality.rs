//! The four strengths of equality, and the keys by which hash tables find them.

use crate::heap::Object;
use crate::{Kind, Lisp, Number, Res, Val};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub(crate) enum Sameness {
    Eql,
    Equal,
    Equalp,
}

/// Two values have the same key exactly when they are the same at the strength the key was made for.
pub(crate) type Key = SmallVec<[u64; 2]>;

/// Words that start a compound part of a key. No value has these bits.
const PAIR: u64 = 1 << 4;
const TEXT: u64 = 2 << 4;
const NUMBER: u64 = 3 << 4;
const SEVERAL: u64 = 4 << 4;

pub(crate) fn upcase(c: char) -> char {
    if c.is_ascii() {
        return c.to_ascii_uppercase();
    }
    let mut upper = c.to_uppercase();
    if upper.len() == 1 { upper.next().unwrap_or(c) } else { c }
}

pub(crate) fn downcase(c: char) -> char {
    let mut lower = c.to_lowercase();
    if lower.len() == 1 { lower.next().unwrap_or(c) } else { c }
}

impl Lisp {
    #[inline]
    pub fn eql(&self, a: Val, b: Val) -> bool {
        a == b
            || match (self.object(a), self.object(b)) {
                (Object::Double(a), Object::Double(b)) => a.to_bits() == b.to_bits(),
                (Object::Rational(a), Object::Rational(b)) => a == b,
                _ => false,
            }
    }

    pub fn equal(&mut self, a: Val, b: Val) -> Res<bool> {
        self.same(a, b, Sameness::Equal)
    }

    pub fn equalp(&mut self, a: Val, b: Val) -> Res<bool> {
        self.same(a, b, Sameness::Equalp)
    }

    fn same(&mut self, a: Val, b: Val, sameness: Sameness) -> Res<bool> {
        let mut pending = SmallVec::<[(Val, Val); 8]>::from_slice(&[(a, b)]);
        while let Some((a, b)) = pending.pop() {
            self.spend(1)?;
            self.reserve(pending.len() * 16)?;
            match (self.split(a), self.split(b)) {
                _ if a == b => {}
                (Some(a), Some(b)) => pending.extend([(a.1, b.1), (a.0, b.0)]),
                (None, None)
                    if sameness == Sameness::Equal
                        && let (Some(a), Some(b)) = (self.as_str(a), self.as_str(b)) =>
                {
                    if a != b {
                        return Ok(false);
                    }
                    self.spend(a.len() / 64)?;
                }
                (None, None) if sameness == Sameness::Equal && !a.is_object() => return Ok(false),
                (None, None) if !a.is_symbol() && self.key(a, sameness)? == self.key(b, sameness)? => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    pub(crate) fn key(&mut self, value: Val, sameness: Sameness) -> Res<Key> {
        let (mut key, mut pending) = (Key::new(), SmallVec::<[Val; 8]>::from_slice(&[value]));
        let loose = sameness == Sameness::Equalp;
        while let Some(value) = pending.pop() {
            let length = key.len();
            match (value.kind(), self.object(value)) {
                (Kind::Cons(_), _) if sameness > Sameness::Eql => {
                    key.push(PAIR);
                    pending.extend([self.rest(value), self.first(value)]);
                }
                (Kind::Char(c), _) if loose => key.push(Val::char(upcase(c)).bits()),
                (Kind::Single(_), _) | (_, Object::Double(_)) if loose => {
                    let exact = Number::Rational(self.need_number(value)?.to_rational());
                    pending.push(self.number(exact)?);
                }
                (_, Object::Double(x)) => key.extend([NUMBER, x.to_bits()]),
                (_, Object::Rational(ratio)) => push_text(&mut key, NUMBER | TEXT << 4, &ratio.to_string(), false),
                (_, Object::String { text, .. }) if sameness > Sameness::Eql => push_text(&mut key, TEXT, text, loose),
                (_, Object::Pathname(text)) if sameness > Sameness::Eql => {
                    push_text(&mut key, TEXT | TEXT << 4, text, false)
                }
                (_, Object::Array(array))
                    if loose || sameness == Sameness::Equal && array.element == crate::known::BIT =>
                {
                    key.extend([SEVERAL, array.dimensions.len() as u64, array.active().len() as u64]);
                    key.extend(array.dimensions.iter().skip(1).map(|size| *size as u64));
                    pending.extend_from_slice(array.active());
                }
                (_, Object::Structure { name, fields })
                    if loose && self.inherits(*name, crate::known::STRUCTURE_OBJECT) =>
                {
                    key.extend([SEVERAL | PAIR << 4, name.bits()]);
                    pending.extend_from_slice(fields);
                }
                _ => key.push(value.bits()),
            }
            self.spend((key.len() - length).div_ceil(8))?;
            self.reserve((key.len() + pending.len()) * 8)?;
        }
        Ok(key)
    }
}

fn push_text(key: &mut Key, mark: u64, text: &str, fold_case: bool) {
    key.push(mark);
    // Three characters fill a word. Each is stored as one more than its code, so that no word is zero or all ones.
    let mut word = 0;
    for c in text.chars() {
        if word >> 42 != 0 {
            key.push(std::mem::take(&mut word));
        }
        word = word << 21 | (u64::from(if fold_case { upcase(c) } else { c }) + 1);
    }
    key.push(word);
    key.push(u64::MAX);
}
