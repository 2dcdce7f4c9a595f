//! Arithmetic. Functions of single floats are computed as doubles and rounded once.

use crate::builtin::{ANY, Builtin, function};
use crate::interpreter::admits;
use crate::number::Operation;
use crate::{Lisp, Number, Res, Val};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};
use std::cmp::Ordering;

const ZERO: Val = Val::int(0);
const ONE: Val = Val::int(1);

pub(super) const TABLE: &[Builtin] = &[
    function("+", 0, ANY, |l, _, a| fold(l, Operation::Add, ZERO, a)),
    function("*", 0, ANY, |l, _, a| fold(l, Operation::Multiply, ONE, a)),
    function("-", 1, ANY, |l, _, a| match a {
        [only] => l.multiply(Val::int(-1), *only),
        _ => fold(l, Operation::Subtract, a[0], &a[1..]),
    }),
    function("/", 1, ANY, |l, _, a| match a {
        [only] => l.divide(ONE, *only),
        _ => fold(l, Operation::Divide, a[0], &a[1..]),
    }),
    function("1+", 1, 1, |l, _, a| l.add(a[0], ONE)),
    function("1-", 1, 1, |l, _, a| l.subtract(a[0], ONE)),
    function("<", 1, ANY, |l, _, a| chain(l, 1, a)),
    function("=", 1, ANY, |l, _, a| chain(l, 2, a)),
    function("<=", 1, ANY, |l, _, a| chain(l, 3, a)),
    function(">", 1, ANY, |l, _, a| chain(l, 4, a)),
    function(">=", 1, ANY, |l, _, a| chain(l, 6, a)),
    function("/=", 1, ANY, |l, _, a| {
        l.spend(a.len() * a.len() / 4)?;
        let mut pairs = (0..a.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
        pairs.try_fold(true, |all, (i, j)| Ok(all & l.compare(a[i], a[j])?.is_ne())).map(Val::from)
    }),
    function("max", 1, ANY, |l, _, a| extreme(l, Ordering::Greater, a)),
    function("min", 1, ANY, |l, _, a| extreme(l, Ordering::Less, a)),
    function("zerop", 1, 1, |l, _, a| Ok(l.compare(a[0], ZERO)?.is_eq().into())),
    function("plusp", 1, 1, |l, _, a| Ok(l.compare(a[0], ZERO)?.is_gt().into())),
    function("minusp", 1, 1, |l, _, a| Ok(l.compare(a[0], ZERO)?.is_lt().into())),
    function("evenp", 1, 1, |l, _, a| Ok((!is_odd(l, a[0])?).into())),
    function("oddp", 1, 1, |l, _, a| Ok(is_odd(l, a[0])?.into())),
    function("abs", 1, 1, |l, _, a| match l.compare(a[0], ZERO)? {
        Ordering::Less => l.subtract(ZERO, a[0]),
        _ => l.add(ZERO, a[0]),
    }),
    function("signum", 1, 1, |l, _, a| {
        let (sign, number) = (l.compare(a[0], ZERO)? as i8, l.need_number(a[0])?);
        l.number(if number.is_float() { Number::float_like(sign.into(), &[&number]) } else { Number::Int(sign.into()) })
    }),
    function("floor", 1, 2, |l, _, a| rounded(l, Rounding::Down, a)),
    function("ceiling", 1, 2, |l, _, a| rounded(l, Rounding::Up, a)),
    function("truncate", 1, 2, |l, _, a| rounded(l, Rounding::ToZero, a)),
    function("round", 1, 2, |l, _, a| rounded(l, Rounding::ToEven, a)),
    function("ffloor", 1, 2, |l, _, a| rounded_float(l, Rounding::Down, a)),
    function("fceiling", 1, 2, |l, _, a| rounded_float(l, Rounding::Up, a)),
    function("ftruncate", 1, 2, |l, _, a| rounded_float(l, Rounding::ToZero, a)),
    function("fround", 1, 2, |l, _, a| rounded_float(l, Rounding::ToEven, a)),
    function("mod", 2, 2, |l, _, a| modulo(l, a[0], a[1])),
    function("rem", 2, 2, |l, _, a| Ok(divide(l, Rounding::ToZero, a)?[1])),
    function("float", 1, 2, |l, _, a| {
        let (number, like) = (l.need_number(a[0])?, l.need_number(a[a.len() - 1])?);
        l.number(Number::float_like(number.to_f64(), &[&like]))
    }),
    function("rational", 1, 1, |l, _, a| l.number(Number::Rational(l.need_number(a[0])?.to_rational()))),
    function("rationalize", 1, 1, |l, _, a| l.number(Number::Rational(simplest(&l.need_number(a[0])?)))),
    function("numerator", 1, 1, |l, _, a| Ok(l.integer(l.need_number(a[0])?.to_rational().into_raw().0))),
    function("denominator", 1, 1, |l, _, a| Ok(l.integer(l.need_number(a[0])?.to_rational().into_raw().1))),
    function("sqrt", 1, 1, |l, _, a| real(l, a, f64::sqrt)),
    function("exp", 1, 1, |l, _, a| real(l, a, libm::exp)),
    function("sin", 1, 1, |l, _, a| real(l, a, libm::sin)),
    function("cos", 1, 1, |l, _, a| real(l, a, libm::cos)),
    function("tan", 1, 1, |l, _, a| real(l, a, libm::tan)),
    function("asin", 1, 1, |l, _, a| real(l, a, libm::asin)),
    function("acos", 1, 1, |l, _, a| real(l, a, libm::acos)),
    function("sinh", 1, 1, |l, _, a| real(l, a, libm::sinh)),
    function("cosh", 1, 1, |l, _, a| real(l, a, libm::cosh)),
    function("tanh", 1, 1, |l, _, a| real(l, a, libm::tanh)),
    function("atan", 1, 2, |l, _, a| if a.len() == 1 { real(l, a, libm::atan) } else { real_pair(l, a, libm::atan2) }),
    function("log", 1, 2, |l, _, a| logarithm(l, a)),
    function("expt", 2, 2, |l, _, a| power(l, a)),
    function("isqrt", 1, 1, |l, _, a| match l.need_integer(a[0])? {
        n if n.is_negative() => l.expected("an integer that is not negative", a[0]),
        n => Ok(l.integer(n.sqrt())),
    }),
    function("asinh", 1, 1, |l, _, a| real(l, a, libm::asinh)),
    function("acosh", 1, 1, |l, _, a| real(l, a, libm::acosh)),
    function("atanh", 1, 1, |l, _, a| real(l, a, libm::atanh)),
    function("realpart", 1, 1, |l, _, a| l.need_number(a[0]).map(|_| a[0])),
    function("imagpart", 1, 1, |l, _, a| l.multiply(ZERO, a[0])),
];

fn fold(lisp: &mut Lisp, operation: Operation, first: Val, rest: &[Val]) -> Res<Val> {
    rest.iter().try_fold(first, |total, next| lisp.operate(operation, total, *next))
}

fn chain(lisp: &Lisp, orders: u8, numbers: &[Val]) -> Res<Val> {
    lisp.need_number(numbers[0])?;
    numbers
        .windows(2)
        .try_fold(true, |all, pair| Ok(all & admits(orders, lisp.compare(pair[0], pair[1])?)))
        .map(Val::from)
}

fn extreme(lisp: &Lisp, wanted: Ordering, numbers: &[Val]) -> Res<Val> {
    numbers
        .iter()
        .try_fold(numbers[0], |best, next| Ok(if lisp.compare(*next, best)? == wanted { *next } else { best }))
}

fn is_odd(lisp: &mut Lisp, value: Val) -> Res<bool> {
    value.as_int().map_or_else(|| Ok(lisp.need_integer(value)?.bit(0)), |n| Ok(n & 1 == 1))
}

fn real(lisp: &mut Lisp, arguments: &[Val], function: fn(f64) -> f64) -> Res<Val> {
    let x = lisp.need_number(arguments[0])?;
    lisp.number(Number::float_like(function(x.to_f64()), &[&x]))
}

fn real_pair(lisp: &mut Lisp, arguments: &[Val], function: fn(f64, f64) -> f64) -> Res<Val> {
    let (x, y) = (lisp.need_number(arguments[0])?, lisp.need_number(arguments[1])?);
    lisp.number(Number::float_like(function(x.to_f64(), y.to_f64()), &[&x, &y]))
}

fn logarithm(lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let is_double = |value| matches!(lisp.as_number(value), Some(Number::Double(_)));
    let exact = |a, b| lisp.is_integer(a) && (lisp.is_integer(b) || is_double(b));
    match *arguments {
        _ if lisp.need_number(arguments[0])?.is_zero() => lisp.raise("DIVISION-BY-ZERO", "zero has no logarithm"),
        [x, base] if exact(x, base) || exact(base, x) => {
            real_pair(lisp, arguments, |x, base| libm::log2(x) / libm::log2(base))
        }
        [x, base] => {
            let (x, base) = (logarithm(lisp, &[x])?, logarithm(lisp, &[base])?);
            lisp.divide(x, base)
        }
        _ => real_pair(lisp, &[arguments[0]; 2], |x, _| libm::log(x)),
    }
}

fn power(lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let base = lisp.need_number(arguments[0])?;
    let Some(exponent) = arguments[1].as_int().filter(|exponent| !base.is_float() || (-2..=3).contains(exponent))
    else {
        return real_pair(lisp, arguments, libm::pow);
    };
    let (mut result, mut square, mut left) = (ONE, arguments[0], exponent.unsigned_abs());
    if base.is_float() {
        result = lisp.number(Number::float_like(1.0, &[&base]))?;
    }
    while left > 0 {
        if left & 1 == 1 {
            result = lisp.multiply(result, square)?;
        }
        left >>= 1;
        if left > 0 {
            square = lisp.multiply(square, square)?;
        }
    }
    if exponent < 0 { lisp.divide(ONE, result) } else { Ok(result) }
}

/// The simplest ratio that reads back as `number`: the first such convergent of its continued fraction.
fn simplest(number: &Number) -> BigRational {
    let exact = number.to_rational();
    let (mut left, mut last, mut before) =
        (exact.clone(), (BigInt::one(), BigInt::zero()), (BigInt::zero(), BigInt::one()));
    loop {
        let whole = left.floor().to_integer();
        (last, before) = ((&whole * &last.0 + before.0, &whole * &last.1 + before.1), last);
        let candidate = BigRational::new(last.0.clone(), last.1.clone());
        if candidate == exact || Number::float_like(candidate.to_f64().unwrap_or(0.0), &[number]) == *number {
            return candidate;
        }
        left = (left - whole).recip();
    }
}

#[derive(Clone, Copy)]
enum Rounding {
    Down,
    Up,
    ToZero,
    ToEven,
}

impl Rounding {
    /// Whether to add one to the floor of a quotient that is not whole. `half` orders its fraction against a half.
    fn goes_up(self, negative: bool, half: Ordering, floor_is_odd: bool) -> bool {
        match self {
            Rounding::Down => false,
            Rounding::Up => true,
            Rounding::ToZero => negative,
            Rounding::ToEven => half.is_gt() || half.is_eq() && floor_is_odd,
        }
    }
}

/// The rounded quotient and the remainder.
fn divide(lisp: &mut Lisp, rounding: Rounding, arguments: &[Val]) -> Res<[Val; 2]> {
    let (number, divisor) = (arguments[0], arguments.get(1).copied().unwrap_or(ONE));
    if let (Some(n), Some(d @ 1..)) = (number.as_int(), divisor.as_int()) {
        let (floor, left) = (n.div_euclid(d), n.rem_euclid(d));
        let up = left != 0 && rounding.goes_up(n < 0, (left * 2).cmp(&d), floor & 1 == 1);
        return Ok([Val::int(floor + i64::from(up)), Val::int(left - d * i64::from(up))]);
    }
    let quotient = lisp.divide(number, divisor)?;
    let whole = match lisp.need_number(quotient)? {
        float if float.is_float() && float.to_f64().abs() < 1e18 => {
            let (x, floor) = (float.to_f64(), float.to_f64().floor());
            let up = x != floor && rounding.goes_up(x < 0.0, (x - floor).total_cmp(&0.5), floor as i64 & 1 == 1);
            Val::int(floor as i64 + i64::from(up))
        }
        exact => {
            let x = exact.to_rational();
            let (floor, half) = (x.floor().to_integer(), ((&x - x.floor()) * BigInt::from(2)).cmp(&BigRational::one()));
            let up = !x.is_integer() && rounding.goes_up(x.is_negative(), half, floor.bit(0));
            lisp.integer(floor + u8::from(up))
        }
    };
    let product = lisp.multiply(whole, divisor)?;
    Ok([whole, lisp.subtract(number, product)?])
}

#[inline(always)]
pub(crate) fn modulo(lisp: &mut Lisp, number: Val, divisor: Val) -> Res<Val> {
    match (number.as_int(), divisor.as_int()) {
        (Some(n), Some(d @ 1..)) => Ok(Val::int(n.rem_euclid(d))),
        _ => Ok(divide(lisp, Rounding::Down, &[number, divisor])?[1]),
    }
}

fn rounded(lisp: &mut Lisp, rounding: Rounding, arguments: &[Val]) -> Res<Val> {
    divide(lisp, rounding, arguments).and_then(|values| lisp.return_values(&values))
}

fn rounded_float(lisp: &mut Lisp, rounding: Rounding, arguments: &[Val]) -> Res<Val> {
    let [whole, left] = divide(lisp, rounding, arguments)?;
    let (rounded, number) = (lisp.need_number(whole)?.to_f64(), lisp.need_number(arguments[0])?);
    let signed = if arguments.len() == 1 && number.is_float() { rounded.copysign(number.to_f64()) } else { rounded };
    let whole = lisp.number(Number::float_like(signed, &[&lisp.need_number(left)?]))?;
    lisp.return_values(&[whole, left])
}
