//! Numbers that combine as Lisp's do, without using its heap: the result is as precise as the wider operand.

use crate::engine::END_OF_TIME;
use crate::parameters::Decode;
use mindwright_lisp::{Kind, Lisp, Number, Res, Val};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Width {
    /// An integer or a ratio.
    #[default]
    Exact,
    Single,
    Double,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[repr(C, packed)]
pub(crate) struct Real {
    value: f64,
    width: Width,
}

impl Real {
    /// The single float 0.0.
    pub const ZERO: Real = Real::single(0.0);

    #[inline]
    pub const fn single(value: f32) -> Real {
        Real { value: value as f64, width: Width::Single }
    }

    #[inline]
    pub const fn double(value: f64) -> Real {
        Real { value, width: Width::Double }
    }

    #[inline]
    pub const fn whole(value: i64) -> Real {
        Real { value: value as f64, width: Width::Exact }
    }

    /// An integer or a ratio.
    pub const fn exact(value: f64) -> Real {
        Real { value, width: Width::Exact }
    }

    /// As [`Real::of`], but what is no number is an error.
    pub fn need(lisp: &Lisp, value: Val) -> Res<Real> {
        Real::of(lisp, value).map_or_else(|| lisp.expected("a number", value), Ok)
    }

    #[inline]
    pub fn of(lisp: &Lisp, value: Val) -> Option<Real> {
        match value.kind() {
            Kind::Single(value) => Some(Real::single(value)),
            Kind::Int(value) => Some(Real::whole(value)),
            Kind::Object(_) => lisp.as_number(value).map(|number| Real {
                value: number.to_f64(),
                width: if number.is_float() { Width::Double } else { Width::Exact },
            }),
            _ => None,
        }
    }

    /// A ratio becomes a single float.
    pub fn to_lisp(self, lisp: &mut Lisp) -> Res<Val> {
        match self.width {
            Width::Double => lisp.number(Number::Double(self.value)),
            Width::Exact if self.wide().fract() == 0.0 => Ok(lisp.whole(self.value as i64)),
            _ => Ok(Val::single(self.narrow())),
        }
    }

    #[inline]
    pub fn narrow(self) -> f32 {
        self.value as f32
    }

    #[inline]
    pub fn wide(self) -> f64 {
        self.value
    }

    #[inline]
    pub fn is_double(self) -> bool {
        self.width == Width::Double
    }

    fn rounded(value: f64, width: Width) -> Real {
        if width == Width::Double { Real::double(value) } else { Real::single(value as f32) }
    }

    pub fn is_exact(self) -> bool {
        self.width == Width::Exact
    }

    pub fn max(self, other: Real) -> Real {
        if other > self { other } else { self }
    }

    /// `value` as a float of this number's precision.
    pub fn alike(self, value: f64) -> Real {
        Real::rounded(value, self.width)
    }

    /// The result of an irrational function, which is never exact.
    pub fn map(self, function: fn(f64) -> f64) -> Real {
        self.alike(function(self.value))
    }

    pub fn exp(self) -> Real {
        self.map(libm::exp)
    }

    pub fn ln(self) -> Real {
        self.map(libm::log)
    }

    /// The nearest integer, or the even one of two, within the range of the clock.
    pub fn round(self) -> i64 {
        (self.wide().round_ties_even() as i64).clamp(-END_OF_TIME, END_OF_TIME)
    }

    /// These seconds in whole milliseconds.
    pub fn milliseconds(self) -> i64 {
        (self * Real::whole(1000)).round()
    }

    pub fn power(self, exponent: Real) -> Real {
        Real::rounded(libm::pow(self.value, exponent.value), self.width.max(exponent.width))
    }
}

macro_rules! arithmetic {
    ($($trait:ident $method:ident),*) => {
        $(impl $trait for Real {
            type Output = Real;

            #[inline]
            fn $method(self, other: Real) -> Real {
                match self.width.max(other.width) {
                    Width::Single => Real::single(self.narrow().$method(other.narrow())),
                    width => Real { value: self.wide().$method(other.wide()), width },
                }
            }
        })*
    };
}

arithmetic!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Real {
    type Output = Real;

    #[inline]
    fn neg(self) -> Real {
        Real { value: -self.value, ..self }
    }
}

impl PartialEq for Real {
    #[inline]
    fn eq(&self, other: &Real) -> bool {
        self.wide() == other.wide()
    }
}

impl PartialOrd for Real {
    #[inline]
    fn partial_cmp(&self, other: &Real) -> Option<Ordering> {
        self.wide().partial_cmp(&other.wide())
    }
}

impl Decode for Real {
    fn decode(lisp: &Lisp, value: Val) -> Real {
        Real::of(lisp, value).unwrap_or_default()
    }
}

impl Decode for Option<Real> {
    fn decode(lisp: &Lisp, value: Val) -> Option<Real> {
        Real::of(lisp, value)
    }
}
