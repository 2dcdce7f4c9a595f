//! Strings and characters.

use super::matching::range;
use crate::builtin::{ANY, Builtin, function};
use crate::equality::{downcase, upcase};
use crate::interpreter::admits;
use crate::printer::CHARACTER_NAMES;
use crate::{Host, Lisp, Res, Val};
use num_bigint::BigInt;
use num_traits::Num;

/// The table, with the comparisons of strings and characters for each set of orders (1 less, 2 equal, 4 greater).
macro_rules! with_comparisons {
    ($($exact:literal $loose:literal $orders:literal)*; $($others:expr,)*) => {
        &[
            $(
                function(concat!("string", $exact), 2, ANY, |l, _, a| compare_strings(l, a, $orders, |c| c)),
                function(concat!("string-", $loose), 2, ANY, |l, _, a| compare_strings(l, a, $orders, upcase)),
                function(concat!("char", $exact), 1, ANY, |l, _, a| compare_characters(l, a, $orders, |c| c)),
                function(concat!("char-", $loose), 1, ANY, |l, _, a| compare_characters(l, a, $orders, upcase)),
            )*
            $($others,)*
        ]
    };
}

pub(super) const TABLE: &[Builtin] = with_comparisons![
    "<" "lessp" 1 "=" "equal" 2 "<=" "not-greaterp" 3 ">" "greaterp" 4 "/=" "not-equal" 5 ">=" "not-lessp" 6;
    function("string", 1, 1, |l, _, a| Ok(if l.as_str(a[0]).is_some() { a[0] } else { l.string(l.designated_text(a[0])?) })),
    function("make-string", 1, 5, |l, _, a| {
        let (size, [fill, _]) = (l.need_size(a[0], 4)?, l.keywords(&a[1..], [":INITIAL-ELEMENT", ":ELEMENT-TYPE"])?);
        Ok(l.string(fill.map_or(Ok('\0'), |fill| l.need_char(fill))?.to_string().repeat(size)))
    }),
    function("nstring-upcase", 1, 5, |l, _, a| recase_in_place(l, a, |text| text.chars().map(upcase).collect())),
    function("nstring-downcase", 1, 5, |l, _, a| recase_in_place(l, a, |text| text.chars().map(downcase).collect())),
    function("nstring-capitalize", 1, 5, |l, _, a| recase_in_place(l, a, |text| capitalize(text, usize::MAX))),
    function("char-int", 1, 1, |l, _, a| Ok(Val::int(l.need_char(a[0])? as i64))),
    function("both-case-p", 1, 1, |l, _, a| l.need_char(a[0]).map(|c| (upcase(c) != downcase(c)).into())),
    function("char-name", 1, 1, |l, _, a| {
        let c = l.need_char(a[0])?;
        Ok(CHARACTER_NAMES.iter().find(|(_, named)| *named == c).map(|(name, _)| l.string(*name)).into())
    }),
    function("name-char", 1, 1, |l, _, a| {
        let name = l.designated_text(a[0])?;
        Ok(CHARACTER_NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name)).map(|(_, c)| Val::char(*c)).into())
    }),
    function("string-upcase", 1, 5, |l, _, a| recase(l, a, |text| text.chars().map(upcase).collect())),
    function("string-downcase", 1, 5, |l, _, a| recase(l, a, |text| text.chars().map(downcase).collect())),
    function("string-capitalize", 1, 5, |l, _, a| recase(l, a, |text| capitalize(text, usize::MAX))),
    function("string-trim", 2, 2, |l, _, a| trim(l, a, |text, bag| text.trim_matches(bag))),
    function("string-left-trim", 2, 2, |l, _, a| trim(l, a, |text, bag| text.trim_start_matches(bag))),
    function("string-right-trim", 2, 2, |l, _, a| trim(l, a, |text, bag| text.trim_end_matches(bag))),
    function("parse-integer", 1, ANY, parse_integer),
    function("char-code", 1, 1, |l, _, a| Ok(Val::int(l.need_char(a[0])? as i64))),
    function("code-char", 1, 1, |l, _, a| Ok(l.need_index(a[0])?.try_into().ok().and_then(char::from_u32).map(Val::char).into())),
    function("character", 1, 1, |l, _, a| l.designated_text(a[0])?.parse().map(Val::char).or_else(|_| l.expected("one character", a[0]))),
    function("char-upcase", 1, 1, |l, _, a| Ok(Val::char(upcase(l.need_char(a[0])?)))),
    function("char-downcase", 1, 1, |l, _, a| Ok(Val::char(downcase(l.need_char(a[0])?)))),
    function("alpha-char-p", 1, 1, |l, _, a| Ok(l.need_char(a[0])?.is_alphabetic().into())),
    function("alphanumericp", 1, 1, |l, _, a| Ok(l.need_char(a[0])?.is_alphanumeric().into())),
    function("upper-case-p", 1, 1, |l, _, a| Ok(l.need_char(a[0])?.is_uppercase().into())),
    function("lower-case-p", 1, 1, |l, _, a| Ok(l.need_char(a[0])?.is_lowercase().into())),
    function("graphic-char-p", 1, 1, |l, _, a| Ok((!l.need_char(a[0])?.is_control()).into())),
    function("digit-char-p", 1, 2, |l, _, a| Ok(l.need_char(a[0])?.to_digit(radix(l, a.get(1))?).map(|n| n as usize).into())),
    function("digit-char", 1, 2, |l, _, a| {
        Ok(char::from_digit(l.need_index(a[0])?.min(99) as u32, radix(l, a.get(1))?).map(upcase).map(Val::char).into())
    }),
];

fn radix(lisp: &Lisp, given: Option<&Val>) -> Res<u32> {
    match given.map(|radix| (*radix, radix.as_int())) {
        None => Ok(10),
        Some((_, Some(radix @ 2..=36))) => Ok(radix as u32),
        Some((other, _)) => lisp.expected("a base from 2 to 36", other),
    }
}

/// The characters of a string designator, and the part of them between two bounds.
fn part(
    lisp: &mut Lisp,
    string: Val,
    start: Option<Val>,
    end: Option<Val>,
) -> Res<(Vec<char>, std::ops::Range<usize>)> {
    let all: Vec<char> = lisp.designated_text(string)?.chars().collect();
    lisp.spend(all.len() / 16)?;
    range(lisp, start, end, all.len()).map(|part| (all, part))
}

fn compare_strings(lisp: &mut Lisp, arguments: &[Val], orders: u8, fold: fn(char) -> char) -> Res<Val> {
    let whole = |value: &Val| if value.is_symbol() { Some(lisp.name(*value)) } else { lisp.as_str(*value) };
    if let ([left, right], 2) = (arguments, orders)
        && let (Some(left), Some(right)) = (whole(left), whole(right))
    {
        let (same, work) = (left.chars().map(fold).eq(right.chars().map(fold)), left.len() / 16);
        return lisp.spend(work).map(|()| same.into());
    }
    let [start1, end1, start2, end2] = lisp.keywords(&arguments[2..], [":START1", ":END1", ":START2", ":END2"])?;
    let ((left, first), (right, second)) =
        (part(lisp, arguments[0], start1, end1)?, part(lisp, arguments[1], start2, end2)?);
    let (left, right) = (left[first.clone()].iter().map(|c| fold(*c)), right[second].iter().map(|c| fold(*c)));
    let same = left.clone().zip(right.clone()).take_while(|(a, b)| a == b).count();
    Ok(match admits(orders, left.cmp(right)) {
        true if orders != 2 => (first.start + same).into(),
        holds => holds.into(),
    })
}

fn compare_characters(lisp: &Lisp, arguments: &[Val], orders: u8, fold: fn(char) -> char) -> Res<Val> {
    let mut all: Vec<char> = arguments.iter().map(|c| lisp.need_char(*c).map(fold)).collect::<Res<_>>()?;
    if orders == 5 {
        all.sort_unstable();
    }
    Ok(all.windows(2).all(|pair| admits(orders, pair[0].cmp(&pair[1]))).into())
}

/// `text` in lower case, but for the first letter of each of its first `words` words.
pub(crate) fn capitalize(text: &str, mut words: usize) -> String {
    let mut in_word = false;
    let recase = |c: char| {
        let starts = !std::mem::replace(&mut in_word, c.is_alphanumeric()) && in_word && words > 0;
        words -= usize::from(starts);
        if starts { upcase(c) } else { downcase(c) }
    };
    text.chars().map(recase).collect()
}

fn recase(lisp: &mut Lisp, arguments: &[Val], change: fn(&str) -> String) -> Res<Val> {
    let [start, end] = lisp.keywords(&arguments[1..], [":START", ":END"])?;
    let (mut all, part) = part(lisp, arguments[0], start, end)?;
    let changed = change(&String::from_iter(&all[part.clone()]));
    all.splice(part, changed.chars());
    Ok(lisp.string(String::from_iter(all)))
}

fn recase_in_place(lisp: &mut Lisp, arguments: &[Val], change: fn(&str) -> String) -> Res<Val> {
    lisp.need_str(arguments[0])?;
    let items = recase(lisp, arguments, change).and_then(|changed| lisp.elements(changed))?;
    super::overwrite(lisp, arguments[0], &items)
}

fn trim(lisp: &mut Lisp, arguments: &[Val], cut: for<'a> fn(&'a str, &[char]) -> &'a str) -> Res<Val> {
    let bag: Vec<char> = lisp.elements(arguments[0])?.into_iter().map(|c| lisp.need_char(c)).collect::<Res<_>>()?;
    Ok(lisp.string(cut(&lisp.designated_text(arguments[1])?, &bag)))
}

fn parse_integer(lisp: &mut Lisp, _: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    let [start, end, base, junk] = lisp.keywords(&arguments[1..], [":START", ":END", ":RADIX", ":JUNK-ALLOWED"])?;
    let ((all, part), base) = (part(lisp, arguments[0], start, end)?, radix(lisp, base.as_ref())?);
    let skip =
        |from: usize, over: &dyn Fn(char) -> bool| (from..part.end).find(|at| !over(all[*at])).unwrap_or(part.end);
    let first = skip(part.start, &char::is_whitespace);
    let last = skip(first + usize::from(matches!(all[..part.end].get(first), Some('+' | '-'))), &|c| c.is_digit(base));
    lisp.spend((last - first).pow(2) / 1024)?;
    let number = BigInt::from_str_radix(&String::from_iter(&all[first..last]), base).ok().map(|n| lisp.integer(n));
    match number {
        _ if junk.is_some_and(Val::is_true) => lisp.return_values(&[number.into(), last.into()]),
        Some(number) if skip(last, &char::is_whitespace) == part.end => lisp.return_values(&[number, part.end.into()]),
        _ => lisp.raise(
            "PARSE-ERROR",
            format!("expected a string that holds an integer, found {}", lisp.describe(arguments[0])),
        ),
    }
}
