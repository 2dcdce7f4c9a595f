//! Numbers as ECMAScript reads, writes and computes them. Both data models take their maths from here.

use crate::datum::Text;
use smol_str::format_smolstr;

type OfOne = fn(f64) -> f64;
type OfTwo = fn(f64, f64) -> f64;

/// The functions of `Math` whose results would differ between platforms.
pub const OF_ONE: [(&str, OfOne); 19] = [
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("atan", libm::atan),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("asinh", libm::asinh),
    ("acosh", libm::acosh),
    ("atanh", libm::atanh),
    ("exp", libm::exp),
    ("expm1", libm::expm1),
    ("log", libm::log),
    ("log1p", libm::log1p),
    ("log2", libm::log2),
    ("log10", libm::log10),
    ("cbrt", libm::cbrt),
];
pub const OF_TWO: [(&str, OfTwo); 2] = [("pow", power), ("atan2", libm::atan2)];

/// Those that are exact everywhere.
pub const EXACT: [(&str, OfOne); 7] = [
    ("abs", f64::abs),
    ("floor", f64::floor),
    ("ceil", f64::ceil),
    ("trunc", f64::trunc),
    ("sqrt", f64::sqrt),
    ("round", |x| if x - x.floor() >= 0.5 { x.ceil() } else { x.floor() }),
    ("sign", |x| if x == 0.0 { x } else { x.signum() }),
];

pub fn power(base: f64, exponent: f64) -> f64 {
    if base.abs() == 1.0 && !exponent.is_finite() { f64::NAN } else { libm::pow(base, exponent) }
}

pub fn to_int32(number: f64) -> i32 {
    (number % 4_294_967_296.0) as i64 as i32
}

pub fn to_text(number: f64) -> Text {
    if number.fract() == 0.0 && number.abs() < 1e15 {
        return format_smolstr!("{}", number as i64);
    }
    match number.abs() {
        size if size.is_nan() => "NaN".into(),
        f64::INFINITY => if number > 0.0 { "Infinity" } else { "-Infinity" }.into(),
        1e-6..1e21 => format_smolstr!("{number}"),
        ..1.0 => format_smolstr!("{number:e}"),
        _ => format!("{number:e}").replace('e', "e+").into(),
    }
}

pub fn from_text(text: &str) -> f64 {
    let text = text.trim_matches(|c: char| (c.is_whitespace() && c != '\u{85}') || c == '\u{feff}');
    let radix = match text.get(..2) {
        Some("0x" | "0X") => 16,
        Some("0o" | "0O") => 8,
        Some("0b" | "0B") => 2,
        _ => 10,
    };
    match text {
        "" => 0.0,
        "Infinity" | "+Infinity" => f64::INFINITY,
        "-Infinity" => f64::NEG_INFINITY,
        _ if radix != 10 && text.len() > 2 && text[2..].chars().all(|c| c.is_digit(radix)) => {
            let add = |sum: f64, c: char| sum * f64::from(radix) + f64::from(c.to_digit(radix).unwrap_or(0));
            u128::from_str_radix(&text[2..], radix).map_or_else(|_| text[2..].chars().fold(0.0, add), |n| n as f64)
        }
        _ if text.bytes().all(|byte| b"0123456789+-.eE".contains(&byte)) => text.parse().unwrap_or(f64::NAN),
        _ => f64::NAN,
    }
}

/// The index of an array that a property's name stands for.
pub fn index_named(name: &str) -> Option<usize> {
    let is_plain = name == "0" || name.starts_with(|c| ('1'..='9').contains(&c));
    name.parse::<u32>().ok().filter(|index| is_plain && *index < u32::MAX).map(|index| index as usize)
}
