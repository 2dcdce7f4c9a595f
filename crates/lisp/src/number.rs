//! The numeric tower: integers of any size, ratios, single and double floats. There are no complex numbers.

use crate::heap::Object;
use crate::{Kind, Lisp, Res, Val, fail};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};
use std::cmp::Ordering;

#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    Int(i64),
    Rational(BigRational),
    Single(f32),
    Double(f64),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Operation {
    #[inline(always)]
    fn on<T: num_traits::NumOps>(self, a: T, b: T) -> T {
        match self {
            Operation::Add => a + b,
            Operation::Subtract => a - b,
            Operation::Multiply => a * b,
            Operation::Divide => a / b,
        }
    }

    #[inline(always)]
    fn on_ints(self, a: i64, b: i64) -> Option<Val> {
        Val::checked_int(match self {
            Operation::Add => a + b,
            Operation::Subtract => a - b,
            Operation::Multiply => a.checked_mul(b)?,
            Operation::Divide => (a.checked_rem(b)? == 0).then(|| a / b)?,
        })
    }
}

impl Number {
    pub fn to_f64(&self) -> f64 {
        match self {
            Number::Int(n) => *n as f64,
            Number::Rational(ratio) => ratio.to_f64().unwrap_or(f64::INFINITY),
            Number::Single(x) => f64::from(*x),
            Number::Double(x) => *x,
        }
    }

    pub fn to_f32(&self) -> f32 {
        if let Number::Int(n) = self { *n as f32 } else { self.to_f64() as f32 }
    }

    /// The exact value. Floats here are always finite.
    pub fn to_rational(&self) -> BigRational {
        match self {
            Number::Int(n) => BigRational::from_integer((*n).into()),
            Number::Rational(ratio) => ratio.clone(),
            float => BigRational::from_float(float.to_f64()).unwrap_or_default(),
        }
    }

    pub fn is_float(&self) -> bool {
        matches!(self, Number::Single(_) | Number::Double(_))
    }

    pub fn is_zero(&self) -> bool {
        if let Number::Rational(ratio) = self { ratio.is_zero() } else { self.to_f64() == 0.0 }
    }

    /// `x` as a double if any of `sources` is one, and otherwise as a single.
    pub(crate) fn float_like(x: f64, sources: &[&Number]) -> Number {
        let double = sources.iter().any(|source| matches!(source, Number::Double(_)));
        if double { Number::Double(x) } else { Number::Single(x as f32) }
    }

    /// What it costs to compute with this number.
    fn work(&self) -> usize {
        let Number::Rational(ratio) = self else { return 0 };
        let words = (ratio.numer().bits() + ratio.denom().bits()) as usize / 64;
        8 + words + words * words / if ratio.is_integer() { 64 } else { 1 }
    }
}

impl Lisp {
    #[inline]
    pub fn as_number(&self, value: Val) -> Option<Number> {
        match (value.kind(), self.object(value)) {
            (Kind::Int(n), _) => Some(Number::Int(n)),
            (Kind::Single(x), _) => Some(Number::Single(x)),
            (_, Object::Double(x)) => Some(Number::Double(*x)),
            (_, Object::Rational(ratio)) => Some(Number::Rational((**ratio).clone())),
            _ => None,
        }
    }

    #[inline]
    pub fn is_number(&self, value: Val) -> bool {
        matches!(value.kind(), Kind::Int(_) | Kind::Single(_))
            || matches!(self.object(value), Object::Double(_) | Object::Rational(_))
    }

    pub fn is_integer(&self, value: Val) -> bool {
        value.as_int().is_some() || matches!(self.object(value), Object::Rational(ratio) if ratio.is_integer())
    }

    #[inline]
    pub fn as_f32(&self, value: Val) -> Option<f32> {
        if let Kind::Single(x) = value.kind() { Some(x) } else { self.as_f64(value).map(|x| x as f32) }
    }

    #[inline(always)]
    pub fn as_f64(&self, value: Val) -> Option<f64> {
        value.as_int().map_or_else(|| self.other_as_f64(value), |n| Some(n as f64))
    }

    fn other_as_f64(&self, value: Val) -> Option<f64> {
        match value.kind() {
            Kind::Single(x) => Some(x.into()),
            Kind::Object(_) => self.as_number(value).map(|number| number.to_f64()),
            _ => None,
        }
    }

    pub fn as_u64(&self, value: Val) -> Option<u64> {
        self.as_number(value).filter(|_| self.is_integer(value))?.to_rational().to_u64()
    }

    pub fn need_number(&self, value: Val) -> Res<Number> {
        self.as_number(value).map_or_else(|| self.expected("a number", value), Ok)
    }

    pub(crate) fn need_integer(&mut self, value: Val) -> Res<BigInt> {
        match self.as_number(value) {
            Some(number) if self.is_integer(value) => {
                self.spend(number.work()).map(|()| number.to_rational().to_integer())
            }
            _ => self.expected("an integer", value),
        }
    }

    pub fn integer(&mut self, n: impl Into<BigInt>) -> Val {
        let n = n.into();
        let small = n.to_i64().and_then(Val::checked_int);
        small.unwrap_or_else(|| self.allocate(Object::Rational(Box::new(BigRational::from_integer(n)))))
    }

    #[inline]
    pub fn whole(&mut self, n: i64) -> Val {
        Val::checked_int(n).unwrap_or_else(|| self.integer(n))
    }

    /// Stores a number. A float that is not finite is an error, as under the reference's traps.
    pub fn number(&mut self, number: Number) -> Res<Val> {
        Ok(match number {
            Number::Int(n) => self.whole(n),
            Number::Rational(ratio) if ratio.is_integer() => self.integer(ratio.into_raw().0),
            Number::Rational(ratio) => self.allocate(Object::Rational(Box::new(ratio))),
            Number::Single(x) if x.is_finite() => Val::single(x),
            Number::Double(x) if x.is_finite() => self.allocate(Object::Double(x)),
            _ if number.to_f64().is_nan() => {
                return self.raise("FLOATING-POINT-INVALID-OPERATION", "the result is not a real number");
            }
            _ => return self.raise("FLOATING-POINT-OVERFLOW", "the result is too large for a float"),
        })
    }

    #[inline(always)]
    pub(crate) fn operate(&mut self, operation: Operation, a: Val, b: Val) -> Res<Val> {
        match a.as_int().zip(b.as_int()).and_then(|(a, b)| operation.on_ints(a, b)) {
            Some(result) => Ok(result),
            None => self.operate_slowly(operation, a, b),
        }
    }

    fn operate_slowly(&mut self, operation: Operation, a: Val, b: Val) -> Res<Val> {
        let single =
            |value: Val| if let Kind::Single(x) = value.kind() { Some(x) } else { value.as_int().map(|n| n as f32) };
        if let (Some(x), Some(y), None) = (single(a), single(b), a.as_int().and(b.as_int()))
            && operation.on(x, y).is_finite()
        {
            return Ok(Val::single(operation.on(x, y)));
        }
        let (operands, a, b) = ([a, b], self.need_number(a)?, self.need_number(b)?);
        if operation == Operation::Divide && b.is_zero() {
            let details = [self.intern("/"), self.list(&operands)];
            return fail("division by zero").map_err(|unwind| self.classify(unwind, "DIVISION-BY-ZERO", &details));
        }
        self.spend(a.work() + b.work())?;
        self.number(match (&a, &b) {
            (Number::Double(_), _) | (_, Number::Double(_)) => Number::Double(operation.on(a.to_f64(), b.to_f64())),
            (Number::Single(_), _) | (_, Number::Single(_)) => Number::Single(operation.on(a.to_f32(), b.to_f32())),
            _ => Number::Rational(match (a.to_rational(), b.to_rational()) {
                (a, b) if a.is_integer() && b.is_integer() && operation != Operation::Divide => {
                    BigRational::from_integer(operation.on(a.into_raw().0, b.into_raw().0))
                }
                (a, b) => operation.on(a, b),
            }),
        })
    }

    pub fn add(&mut self, a: Val, b: Val) -> Res<Val> {
        self.operate(Operation::Add, a, b)
    }

    pub fn subtract(&mut self, a: Val, b: Val) -> Res<Val> {
        self.operate(Operation::Subtract, a, b)
    }

    pub fn multiply(&mut self, a: Val, b: Val) -> Res<Val> {
        self.operate(Operation::Multiply, a, b)
    }

    pub fn divide(&mut self, a: Val, b: Val) -> Res<Val> {
        self.operate(Operation::Divide, a, b)
    }

    /// Orders two numbers exactly, whatever their types.
    #[inline(always)]
    pub fn compare(&self, a: Val, b: Val) -> Res<Ordering> {
        match (a.as_int(), b.as_int()) {
            (Some(a), Some(b)) => Ok(a.cmp(&b)),
            _ => self.compare_slowly(a, b),
        }
    }

    fn compare_slowly(&self, a: Val, b: Val) -> Res<Ordering> {
        if let (Kind::Single(a), Kind::Single(b)) = (a.kind(), b.kind()) {
            return Ok(a.partial_cmp(&b).unwrap_or(Ordering::Equal));
        }
        let (a, b) = (self.need_number(a)?, self.need_number(b)?);
        let exact = |number: &Number| number.is_float() || matches!(number, Number::Int(n) if n.abs() < 1 << 53);
        Ok(match exact(&a) && exact(&b) {
            true => a.to_f64().partial_cmp(&b.to_f64()).unwrap_or(Ordering::Equal),
            false => a.to_rational().cmp(&b.to_rational()),
        })
    }
}
