//! Numbers that round as Lisp's would, without its heap.
//!
//! A movement's time is worked out in the precision of what goes into it: singles for a finger, doubles for a cursor.

use crate::engine::END_OF_TIME;
use crate::parameters::Decode;
use mindwright_lisp::{Lisp, Number, Res, Val};
use serde::{Deserialize, Serialize};
use std::ops::{Add, Div, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Precision {
    #[default]
    Exact,
    Single,
    Double,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Real {
    pub value: f64,
    precision: Precision,
}

impl Real {
    pub const fn exact(value: f64) -> Real {
        Real { value, precision: Precision::Exact }
    }

    pub const fn single(value: f32) -> Real {
        Real { value: value as f64, precision: Precision::Single }
    }

    pub const fn double(value: f64) -> Real {
        Real { value, precision: Precision::Double }
    }

    pub fn of(lisp: &Lisp, value: Val) -> Res<Real> {
        Ok(match lisp.need_number(value)? {
            Number::Single(value) => Real::single(value),
            Number::Double(value) => Real::double(value),
            number => Real::exact(number.to_f64()),
        })
    }

    pub fn to_val(self, lisp: &mut Lisp) -> Res<Val> {
        match self.precision {
            Precision::Exact if self.value.fract() == 0.0 => Ok(lisp.whole(self.value as i64)),
            Precision::Double => lisp.number(Number::Double(self.value)),
            _ => Ok(Val::single(self.value as f32)),
        }
    }

    pub fn is_exact(self) -> bool {
        self.precision == Precision::Exact
    }

    pub fn is_double(self) -> bool {
        self.precision == Precision::Double
    }

    pub fn max(self, other: Real) -> Real {
        if other.value > self.value { other } else { self }
    }

    /// The result of an irrational function, which is never exact.
    pub fn map(self, function: fn(f64) -> f64) -> Real {
        if self.is_double() { Real::double(function(self.value)) } else { Real::single(function(self.value) as f32) }
    }

    /// The nearest integer, or the even one of two.
    pub fn round(self) -> i64 {
        (self.value.round_ties_even() as i64).clamp(-END_OF_TIME, END_OF_TIME)
    }

    /// These seconds in whole milliseconds.
    pub fn milliseconds(self) -> i64 {
        (self * Real::exact(1000.0)).round()
    }

    #[inline]
    fn combine(self, other: Real, operation: impl Fn(f64, f64) -> f64) -> Real {
        match self.precision.max(other.precision) {
            Precision::Single => {
                Real::single(operation((self.value as f32).into(), (other.value as f32).into()) as f32)
            }
            precision => Real { value: operation(self.value, other.value), precision },
        }
    }
}

macro_rules! arithmetic {
    ($($name:ident $method:ident),*) => {
        $(impl $name for Real {
            type Output = Real;

            #[inline]
            fn $method(self, other: Real) -> Real {
                self.combine(other, $name::$method)
            }
        })*
    };
}

arithmetic!(Add add, Sub sub, Mul mul, Div div);

impl Decode for Real {
    fn decode(lisp: &Lisp, value: Val) -> Real {
        Real::of(lisp, value).unwrap_or_default()
    }
}

/// A distance, and a direction in radians clockwise from the right.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Polar {
    pub reach: Real,
    pub angle: Real,
}

impl Polar {
    pub fn between(from: [Real; 2], to: [Real; 2]) -> Polar {
        let [across, down] = [to[0] - from[0], to[1] - from[1]];
        let reach = (across * across + down * down).map(f64::sqrt);
        let angle = Real { value: libm::atan2(down.value, across.value), ..reach }.map(|angle| angle);
        Polar { reach, angle }
    }

    /// The whole coordinates that it leads to.
    pub fn after(self, [x, y]: [Real; 2]) -> [i64; 2] {
        [x + self.reach * self.angle.map(libm::cos), y + self.reach * self.angle.map(libm::sin)].map(Real::round)
    }
}
