//! Integers in English and in Roman numerals, for `~R`.

use crate::{Res, fail};

const SMALL: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const LARGE: [(u32, &str); 7] = [
    (18, "quintillion"),
    (15, "quadrillion"),
    (12, "trillion"),
    (9, "billion"),
    (6, "million"),
    (3, "thousand"),
    (2, "hundred"),
];
const IRREGULAR: [(&str, &str); 8] = [
    ("one", "first"),
    ("two", "second"),
    ("three", "third"),
    ("five", "fifth"),
    ("eight", "eighth"),
    ("nine", "ninth"),
    ("twelve", "twelfth"),
    ("ty", "tieth"),
];
const NUMERALS: [(i64, &str); 13] = [
    (1000, "M"),
    (900, "CM"),
    (500, "D"),
    (400, "CD"),
    (100, "C"),
    (90, "XC"),
    (50, "L"),
    (40, "XL"),
    (10, "X"),
    (9, "IX"),
    (5, "V"),
    (4, "IV"),
    (1, "I"),
];

pub(super) fn cardinal(n: i64) -> String {
    let (start, gap, rest) =
        match LARGE.iter().map(|(power, name)| (10i64.pow(*power), name)).find(|(size, _)| n >= *size) {
            _ if n < 0 => return format!("negative {}", cardinal(-n)),
            _ if n < 20 => return SMALL[n as usize].into(),
            Some((size, name)) => (format!("{} {name}", cardinal(n / size)), ' ', n % size),
            None => (TENS[n as usize / 10 - 2].into(), '-', n % 10),
        };
    if rest == 0 { start } else { format!("{start}{gap}{}", cardinal(rest)) }
}

pub(super) fn ordinal(n: i64) -> String {
    let text = cardinal(n);
    let changed = IRREGULAR.iter().find_map(|(end, new)| Some(text.strip_suffix(end)?.to_owned() + new));
    changed.unwrap_or(text + "th")
}

/// The `old` style subtracts nothing, so four is IIII.
pub(super) fn roman(mut n: i64, old: bool) -> Res<String> {
    if !(1..if old { 5000 } else { 4000 }).contains(&n) {
        return fail(format!("{n} cannot be written in Roman numerals"));
    }
    let mut text = String::new();
    for (size, numeral) in NUMERALS.iter().filter(|(_, numeral)| !old || numeral.len() == 1) {
        text += &numeral.repeat((n / size) as usize);
        n %= size;
    }
    Ok(text)
}
