//! Integers as bits, and the parts of floats.

use crate::builtin::{ANY, Builtin, function};
use crate::{Lisp, Number, Res, Val};
use num_bigint::BigInt;
use num_traits::{Float, One, Signed, Zero};

/// The table, with each operation on two integers and on two arrays of bits.
macro_rules! with_operations {
    ($($name:literal $combine:expr;)* @ $($others:expr,)*) => {
        &[
            $(
                function(concat!("log", $name), 2, 2, |l, _, a| l.need_integer(a[0]).and_then(|first| fold(l, first, &a[1..], $combine))),
                function(concat!("bit-", $name), 2, 3, |l, _, a| arrays(l, a, $combine)),
            )*
            $($others,)*
        ]
    };
}

pub(super) const TABLE: &[Builtin] = with_operations![
    "nand" |a, b| !(a & b); "nor" |a, b| !(a | b); "andc1" |a, b| !a & b; "andc2" |a, b| a & !b;
    "orc1" |a, b| !a | b; "orc2" |a, b| a | !b; @
    function("logand", 0, ANY, |l, _, a| small(a, |a, b| a & b).map_or_else(|| fold(l, (-1).into(), a, |a, b| a & b), Ok)),
    function("logior", 0, ANY, |l, _, a| small(a, |a, b| a | b).map_or_else(|| fold(l, 0.into(), a, |a, b| a | b), Ok)),
    function("logxor", 0, ANY, |l, _, a| small(a, |a, b| a ^ b).map_or_else(|| fold(l, 0.into(), a, |a, b| a ^ b), Ok)),
    function("logeqv", 0, ANY, |l, _, a| fold(l, (-1).into(), a, |a, b| !(a ^ b))),
    function("lognot", 1, 1, |l, _, a| fold(l, (-1).into(), a, |a, b| a ^ b)),
    function("bit-and", 2, 3, |l, _, a| arrays(l, a, |a, b| a & b)),
    function("bit-ior", 2, 3, |l, _, a| arrays(l, a, |a, b| a | b)),
    function("bit-xor", 2, 3, |l, _, a| arrays(l, a, |a, b| a ^ b)),
    function("bit-eqv", 2, 3, |l, _, a| arrays(l, a, |a, b| !(a ^ b))),
    function("bit-not", 1, 2, |l, _, a| arrays(l, &[&a[..1], a].concat(), |a, _| !a)),
    function("logbitp", 2, 2, |l, _, a| Ok(l.need_integer(a[1])?.bit(l.need_index(a[0])? as u64).into())),
    function("logtest", 2, 2, |l, _, a| Ok((!(l.need_integer(a[0])? & l.need_integer(a[1])?).is_zero()).into())),
    function("logcount", 1, 1, |l, _, a| Ok(Val::int(unsigned(l, a[0])?.magnitude().count_ones() as i64))),
    function("integer-length", 1, 1, |l, _, a| Ok(Val::int(unsigned(l, a[0])?.bits() as i64))),
    function("ash", 2, 2, |l, _, a| {
        let (n, count) = (l.need_integer(a[0])?, l.need_int(a[1])?);
        l.reserve(count.max(0) as usize / 8)?;
        l.spend(count.max(0) as usize / 64)?;
        Ok(l.integer(if count < 0 { n >> -count } else { n << count }))
    }),
    function("byte", 2, 2, |l, _, a| Ok(l.cons(a[0], a[1]))),
    function("byte-size", 1, 1, |l, _, a| Ok(l.first(a[0]))),
    function("byte-position", 1, 1, |l, _, a| Ok(l.rest(a[0]))),
    function("ldb", 2, 2, |l, _, a| {
        let ((mask, position), n) = (byte(l, a[0])?, l.need_integer(a[1])?);
        Ok(l.integer((n & mask) >> position))
    }),
    function("ldb-test", 2, 2, |l, _, a| Ok((!(byte(l, a[0])?.0 & l.need_integer(a[1])?).is_zero()).into())),
    function("mask-field", 2, 2, |l, _, a| byte(l, a[0]).and_then(|(mask, _)| fold(l, mask, &a[1..], |a, b| a & b))),
    function("dpb", 3, 3, |l, _, a| {
        let (new, (mask, position), old) = (l.need_integer(a[0])?, byte(l, a[1])?, l.need_integer(a[2])?);
        Ok(l.integer(new << position & &mask | old & !mask))
    }),
    function("gcd", 0, ANY, |l, _, a| fold(l, 0.into(), a, common_divisor)),
    function("lcm", 0, ANY, |l, _, a| fold(l, 1.into(), a, |a, b| (&a * &b).abs() / common_divisor(a, b).max(BigInt::one()))),
    function("float-radix", 1, 1, |l, _, a| float(l, a[0]).map(|_| Val::int(2))),
    function("float-digits", 1, 1, |l, _, a| Ok(Val::int(if let Number::Single(_) = float(l, a[0])? { 24 } else { 53 }))),
    function("float-sign", 1, 2, |l, _, a| {
        let (sign, size) = (float(l, a[0])?, a.get(1).map_or(Ok(Number::Single(1.0)), |size| float(l, *size))?);
        l.number(Number::float_like(size.to_f64().copysign(sign.to_f64()), &[&sign, &size]))
    }),
    function("scale-float", 2, 2, |l, _, a| {
        let (x, power) = (float(l, a[0])?, l.need_int(a[1])?.clamp(-9999, 9999) as i32);
        l.number(Number::float_like(libm::scalbn(x.to_f64(), power), &[&x]))
    }),
    function("decode-float", 1, 1, |l, _, a| {
        let x = float(l, a[0])?;
        let (fraction, power) = libm::frexp(x.to_f64().abs());
        let [fraction, sign] = [fraction, 1f64.copysign(x.to_f64())].map(|part| l.number(Number::float_like(part, &[&x])));
        l.return_values(&[fraction?, Val::int(power.into()), sign?])
    }),
    function("integer-decode-float", 1, 1, |l, _, a| {
        let (mantissa, power, sign) = match float(l, a[0])? {
            Number::Single(x) => x.integer_decode(),
            other => other.to_f64().integer_decode(),
        };
        l.return_values(&[mantissa as i64, if mantissa == 0 { 0 } else { power.into() }, sign.into()].map(Val::int))
    }),
];

type Combine = fn(BigInt, BigInt) -> BigInt;

#[inline]
fn small(arguments: &[Val], combine: impl Fn(i64, i64) -> i64) -> Option<Val> {
    let [a, b] = arguments else { return None };
    Some(Val::int(combine(a.as_int()?, b.as_int()?)))
}

fn fold(lisp: &mut Lisp, start: BigInt, arguments: &[Val], combine: Combine) -> Res<Val> {
    let total = arguments.iter().try_fold(start, |total, next| {
        lisp.spend(total.bits() as usize / 64)?;
        lisp.need_integer(*next).map(|n| combine(total, n))
    })?;
    Ok(lisp.integer(total))
}

/// Combines two vectors of bits into a new one, into the third argument, or into the first if the third is `t`.
fn arrays(lisp: &mut Lisp, arguments: &[Val], combine: Combine) -> Res<Val> {
    let pairs = lisp.elements(arguments[0])?.into_iter().zip(lisp.elements(arguments[1])?);
    let bit = |(a, b)| Ok(Val::int(combine(lisp.need_int(a)?.into(), lisp.need_int(b)?.into()).bit(0).into()));
    let bits: Vec<Val> = pairs.map(bit).collect::<Res<_>>()?;
    match arguments.get(2).copied().and_then(Val::some) {
        Some(target) => super::overwrite(lisp, if target == Val::T { arguments[0] } else { target }, &bits),
        None => Ok(lisp.vector_of(bits, crate::known::BIT)),
    }
}

/// An integer, or its complement if it is negative.
fn unsigned(lisp: &mut Lisp, value: Val) -> Res<BigInt> {
    lisp.need_integer(value).map(|n| if n.is_negative() { !n } else { n })
}

/// The mask and the position of a byte specifier.
fn byte(lisp: &mut Lisp, specifier: Val) -> Res<(BigInt, usize)> {
    let (size, position) = (lisp.need_size(lisp.first(specifier), 1)?, lisp.need_size(lisp.rest(specifier), 1)?);
    Ok((((BigInt::one() << size) - 1) << position, position))
}

fn common_divisor(mut a: BigInt, mut b: BigInt) -> BigInt {
    while !b.is_zero() {
        (b, a) = (a % &b, b);
    }
    a.abs()
}

fn float(lisp: &Lisp, value: Val) -> Res<Number> {
    lisp.as_number(value).filter(Number::is_float).map_or_else(|| lisp.expected("a float", value), Ok)
}
