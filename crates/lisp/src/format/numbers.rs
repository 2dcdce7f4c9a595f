//! Numbers as text.

use super::parse::Directive;
use super::{Given, pad};
use crate::{Lisp, Number, Res, Val, fail};

/// The magnitude `0.digits` times ten to the power `point`.
struct Decimal {
    digits: Vec<u8>,
    point: i64,
}

impl Decimal {
    /// From Rust's scientific notation.
    fn parse(text: &str) -> Decimal {
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let digits: Vec<u8> = mantissa.trim_end_matches(['0', '.']).bytes().filter(u8::is_ascii_digit).collect();
        Decimal { point: if digits.is_empty() { 0 } else { exponent.parse().unwrap_or(0) + 1 }, digits }
    }

    /// The fewest digits that read back as `number`.
    fn shortest(number: &Number) -> Decimal {
        Decimal::parse(&match number {
            Number::Double(x) => format!("{x:e}"),
            _ => format!("{:e}", number.to_f32()),
        })
    }

    /// The shortest digits if there are at most `count`; otherwise the exact value, with halves rounded up.
    fn rounded(number: &Number, count: i64) -> Decimal {
        let shortest = Decimal::shortest(number);
        if shortest.digits.len() as i64 <= count {
            return shortest;
        }
        let exact = if let Number::Double(x) = number { *x } else { number.to_f32().into() };
        let tie = shortest.digits.len() as i64 == count + 1 && shortest.digits.last() == Some(&b'5');
        let mut decimal = if tie { Decimal::parse(&format!("{exact:.40e}")) } else { shortest };
        let up = usize::try_from(count).is_ok_and(|count| decimal.digits.get(count) >= Some(&b'5'));
        decimal.digits.truncate(count.max(0) as usize);
        while up && decimal.digits.pop_if(|digit| *digit == b'9').is_some() {}
        match decimal.digits.last_mut() {
            Some(last) if up => *last += 1,
            None if up => (decimal.digits, decimal.point) = (vec![b'1'], decimal.point + 1),
            _ => {}
        }
        decimal
    }

    fn digit(&self, index: i64) -> char {
        usize::try_from(index).ok().and_then(|index| self.digits.get(index)).map_or('0', |digit| char::from(*digit))
    }

    /// The digits with a point after `point` of them and `places` after it. No zero stands before the point.
    fn positional(&self, point: i64, places: i64) -> String {
        let whole = (0..point).map(|index| self.digit(index)).skip_while(|digit| *digit == '0');
        whole.chain(['.']).chain((point..point + places).map(|index| self.digit(index))).collect()
    }

    /// How many places after `point` show all the digits; at least one.
    fn places(&self, point: i64) -> i64 {
        (self.digits.len() as i64 - point).max(1)
    }
}

fn sign(number: &Number, always: bool) -> &'static str {
    if number.to_f64().is_sign_negative() { "-" } else { ["", "+"][usize::from(always)] }
}

fn with_zero(text: String) -> String {
    if text.starts_with('.') { format!("0{text}") } else { text }
}

/// A float as the printer shows it. `marker` is its exponent letter, unless it is of the default type.
pub(crate) fn general(number: &Number, marker: Option<char>) -> String {
    let (decimal, sign) = (Decimal::shortest(number), sign(number, false));
    if (-2..=7).contains(&decimal.point) {
        let suffix = marker.map_or(String::new(), |marker| format!("{marker}0"));
        return format!(
            "{sign}{}{suffix}",
            with_zero(decimal.positional(decimal.point, decimal.places(decimal.point)))
        );
    }
    format!("{sign}{}{}{}", decimal.positional(1, decimal.places(1)), marker.unwrap_or('e'), decimal.point - 1)
}

fn fixed_point(number: &Number, given: &Given, signed: bool) -> String {
    let (shortest, sign, width) = (Decimal::shortest(number), sign(number, signed), given.size(0));
    let (scale, room) = (given.int(2).unwrap_or(0), width.map(|width| width as i64 - sign.len() as i64));
    let point = if shortest.digits.is_empty() { 0 } else { shortest.point + scale };
    let most = given.int(1).or(room.map(|room| (room - 1 - point.max(0)).max(0))).unwrap_or(shortest.places(point));
    let mut decimal = Decimal::rounded(number, point + most);
    decimal.point += scale;
    while decimal.digits.pop_if(|digit| *digit == b'0').is_some() {}
    let digits = decimal.positional(decimal.point, given.int(1).unwrap_or(decimal.places(decimal.point).min(most)));
    let digits =
        if room.is_none_or(|room| (digits.len() as i64) < room) || digits == "." { with_zero(digits) } else { digits };
    fit(format!("{sign}{digits}"), width, given.char(3), given.char(4))
}

fn fit(text: String, width: Option<usize>, overflow: Option<char>, filler: Option<char>) -> String {
    match (width, overflow) {
        (Some(width), Some(overflow)) if text.len() > width => overflow.to_string().repeat(width),
        _ => pad(&text, width.unwrap_or(0), filler.unwrap_or(' '), true),
    }
}

fn exponential(number: &Number, given: &Given, signed: bool) -> String {
    let scale = given.int(3).unwrap_or(1);
    let places = given.int(1).map(|places| if scale > 0 { places - scale + 1 } else { places });
    let decimal = places.map_or_else(|| Decimal::shortest(number), |places| Decimal::rounded(number, places + scale));
    // SBCL fixes the exponent before it rounds, so 9.999 comes out as 10.00e+0.
    let exponent = if decimal.digits.is_empty() { 0 } else { Decimal::shortest(number).point - scale };
    let digits = with_zero(decimal.positional(decimal.point - exponent, places.unwrap_or(decimal.places(scale))));
    let marker = given.char(6).unwrap_or(if matches!(number, Number::Double(_)) { 'd' } else { 'e' });
    let exponent = ["+", "-"][usize::from(exponent < 0)].to_owned()
        + &pad(&exponent.abs().to_string(), given.size(2).unwrap_or(0), '0', true);
    fit(format!("{}{digits}{marker}{exponent}", sign(number, signed)), given.size(0), given.char(4), given.char(5))
}

fn money(number: &Number, given: &Given, signed: bool) -> String {
    let places = given.int(0).unwrap_or(2);
    let decimal = Decimal::rounded(number, Decimal::shortest(number).point + places);
    let width = given.size(1).unwrap_or(1) + 1 + places.max(0) as usize;
    let digits = pad(&decimal.positional(decimal.point, places), width, '0', true);
    fit(format!("{}{digits}", sign(number, signed)), given.size(2), None, given.char(3))
}

pub(super) fn directive(lisp: &mut Lisp, directive: &Directive, given: &Given, value: Val) -> Res<String> {
    let (radix, first) = match (directive.letter, given.int(0)) {
        ('D', _) => (10, 0),
        ('B', _) => (2, 0),
        ('O', _) => (8, 0),
        ('X', _) => (16, 0),
        ('R', Some(radix @ 2..=36)) => (radix as u32, 1),
        ('R', _) => return fail("`~R` is supported only with a base, as in `~8R`"),
        ('G', _) => return fail("the format directive `~G` is not supported: use `~F` or `~E`"),
        (letter, _) => {
            return Ok(match lisp.as_number(value).filter(|number| number.to_f32().is_finite() || number.is_float()) {
                Some(number) if letter == 'F' => fixed_point(&number, given, directive.at),
                Some(number) if letter == 'E' => exponential(&number, given, directive.at),
                Some(number) => money(&number, given, directive.at),
                None => pad(&lisp.print_at(value, false, 0), given.size(0).unwrap_or(0), ' ', false),
            });
        }
    };
    let mut text = match value.as_int() {
        Some(n) if radix == 10 => n.to_string(),
        _ if lisp.is_integer(value) => lisp.need_integer(value)?.to_str_radix(radix).to_uppercase(),
        _ => return Ok(lisp.print_at(value, false, 0)),
    };
    let negative = text.starts_with('-');
    if directive.colon {
        let group = given.size(first + 3).unwrap_or(3).max(1);
        let groups = text.as_bytes()[usize::from(negative)..].rchunks(group).rev().map(String::from_utf8_lossy);
        let separator = given.char(first + 2).unwrap_or(',').to_string();
        text = text[..usize::from(negative)].to_owned() + &groups.collect::<Vec<_>>().join(&separator);
    }
    if directive.at && !negative {
        text.insert(0, '+');
    }
    Ok(pad(&text, given.size(first).unwrap_or(0), given.char(first + 1).unwrap_or(' '), true))
}
