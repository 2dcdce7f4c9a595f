//! Numbers as text.

use super::digits::{Cutoff, Decimal, ten_to};
use super::parse::Directive;
use super::{Given, pad, words};
use crate::{Lisp, Number, Res, Val};

impl Decimal {
    /// The digits around their point, with at least `places` after it. No zero stands beside a point at either end.
    fn positional(&self, places: i64) -> String {
        let zeros = |count: i64| "0".repeat(count.max(0) as usize);
        let (whole, part) = self.digits.split_at((self.point.max(0) as usize).min(self.digits.len()));
        let part = zeros(-self.point) + part;
        [whole, &zeros(self.point - whole.len() as i64), ".", &part, &zeros(places - part.len() as i64)].concat()
    }
}

/// The magnitude of `number` times ten to the `scale`, to `places`, or else as closely as `room` allows.
fn positional(number: &Number, room: Option<i64>, places: Option<i64>, scale: i64, least: i64) -> String {
    let mut decimal = match (places, room) {
        (Some(places), _) => Decimal::cut(number, Cutoff::Place(-(places + scale).max(least))),
        (None, Some(room @ 2..)) => {
            let cutoffs = [Cutoff::Place(-least - scale), Cutoff::Count((room - 1 + scale.min(0)).max(1))];
            let [coarse, fitted] = cutoffs.map(|cutoff| Decimal::cut(number, cutoff));
            if fitted.digits.len() >= coarse.digits.len() { fitted } else { coarse }
        }
        _ => Decimal::shortest(number),
    };
    decimal.point += if number.is_zero() { 0 } else { scale };
    if let Some(places) = places.filter(|_| decimal.point <= 0) {
        decimal.digits.truncate((places + decimal.point).max(least).max(0) as usize);
    }
    decimal.positional(places.unwrap_or(0))
}

/// `digits` with a zero beside a point at either end, where there is `room` for it.
fn with_zeros(mut digits: String, room: Option<i64>, trailing: bool) -> String {
    let (spare, trailing) =
        (|digits: &str| room.is_none_or(|room| (digits.len() as i64) < room), trailing && digits.ends_with('.'));
    if digits.starts_with('.') && (spare(&digits) || trailing) {
        digits.insert(0, '0');
    }
    if trailing && spare(&digits) {
        digits.push('0');
    }
    digits
}

fn sign(number: &Number, always: bool) -> &'static str {
    if number.to_f64().is_sign_negative() { "-" } else { ["", "+"][usize::from(always)] }
}

/// A float as the printer shows it. `marker` is its exponent letter, unless it is of the default type.
pub(crate) fn general(number: &Number, marker: Option<char>) -> String {
    let (decimal, sign) = (Decimal::shortest(number), sign(number, false));
    if (-2..=7).contains(&decimal.point) {
        let suffix = marker.map_or(String::new(), |marker| format!("{marker}0"));
        return [sign, &with_zeros(decimal.positional(1), None, true), &suffix].concat();
    }
    let exponent = decimal.point - 1;
    format!("{sign}{}{}{exponent}", Decimal { point: 1, ..decimal }.positional(1), marker.unwrap_or('e'))
}

fn fixed_point(number: &Number, given: &Given, signed: bool) -> String {
    let (sign, width, places) = (sign(number, signed), given.size(0), given.int(1));
    let room = width.map(|width| width as i64 - sign.len() as i64);
    let digits = with_zeros(positional(number, room, places, given.int(2).unwrap_or(0), 0), room, places != Some(0));
    fit([sign, &digits].concat(), width, given.char(3), given.char(4))
}

fn fit(text: String, width: Option<usize>, overflow: Option<char>, filler: Option<char>) -> String {
    match (width, overflow) {
        (Some(width), Some(overflow)) if text.len() > width => overflow.to_string().repeat(width),
        _ => pad(&text, width.unwrap_or(0), filler.unwrap_or(' '), true),
    }
}

/// The magnitude of `number` as a float of its kind from a tenth up to one, and the power of ten that was taken out.
fn normalized(number: &Number) -> (Number, i64) {
    let x = number.to_f64().abs();
    if x == 0.0 {
        return (Number::float_like(0.0, &[number]), 1);
    }
    let mut power = (f64::from(libm::frexp(x).1) * std::f64::consts::LOG10_2).round_ties_even() as i64;
    let x = match power {
        ..-300 => x * 1e16 * ten_to(-power - 16),
        -300..0 => x * 10.0 * ten_to(-power - 1),
        _ => x / 10.0 / ten_to(power - 1),
    };
    let (mut y, mut factor) = (x, 10.0);
    while y >= 1.0 {
        (y, factor, power) = (x / factor, factor * 10.0, power + 1);
    }
    let (mut z, mut factor) = (y, 10.0);
    while z < 0.1 {
        (z, factor, power) = (y * factor, factor * 10.0, power - 1);
    }
    (Number::float_like(z, &[number]), power)
}

fn exponential(number: &Number, given: &Given, signed: bool) -> String {
    let ((fraction, power), sign, width) = (normalized(number), sign(number, signed), given.size(0));
    let scale = given.int(3).unwrap_or(1) - i64::from(fraction.to_f64() == 1.0);
    let exponent = pad(&(power - scale).abs().to_string(), given.size(2).unwrap_or(0), '0', true);
    if let (Some(width), Some(most), Some(overflow)) = (width, given.size(2), given.char(4))
        && exponent.len() > most
    {
        return overflow.to_string().repeat(width);
    }
    let room = width.map(|width| width as i64 - (2 + exponent.len() + sign.len()) as i64);
    let places = given.int(1).map(|places| if scale > 0 { places - scale + 1 } else { places });
    let least = if scale < 0 { 1 } else { places.unwrap_or(0) };
    let digits = with_zeros(positional(&fraction, room, places, scale, least), room, places != Some(0));
    let marker = given.char(6).unwrap_or(if matches!(number, Number::Double(_)) { 'd' } else { 'e' });
    let direction = if power < scale { '-' } else { '+' };
    fit(format!("{sign}{digits}{marker}{direction}{exponent}"), width, given.char(4), given.char(5))
}

/// `~G`: fixed point if the number is of a moderate size.
fn either(number: &Number, given: &Given, signed: bool) -> String {
    let (power, gap) = (normalized(number).1, given.int(2).map_or(4, |size| size.max(0) + 2));
    let natural = || (Decimal::shortest(number).positional(0).len() as i64 - 1).max(1).max(power.min(7));
    let (digits, own) = (given.int(1).unwrap_or_else(natural), |index: usize| given.0.get(index).copied().into());
    if !(0..=digits).contains(&power) {
        let parameters = (0..7).map(|index| if index == 1 { Val::int(digits) } else { own(index) });
        return exponential(number, &Given(parameters.collect()), signed);
    }
    let parameters =
        [given.int(0).map(|width| Val::int(width - gap)).into(), Val::int(digits - power), Val::NIL, own(4), own(5)];
    let text = fixed_point(number, &Given(parameters.into_iter().collect()), signed);
    let filler = given.char(4).filter(|overflow| text.chars().all(|c| c == *overflow)).unwrap_or(' ');
    text + &filler.to_string().repeat(gap as usize)
}

fn money(number: &Number, given: &Given, directive: &Directive) -> String {
    let (sign, digits) = (sign(number, directive.at), positional(number, None, given.int(0).or(Some(2)), 0, 0));
    let whole = digits.find('.').unwrap_or(0);
    let digits = "0".repeat(given.size(1).unwrap_or(1).saturating_sub(whole)) + &digits;
    let (width, filler) = (given.size(2).unwrap_or(0), given.char(3).unwrap_or(' '));
    match directive.colon {
        true => sign.to_owned() + &pad(&digits, width.saturating_sub(sign.len()), filler, true),
        false => pad(&[sign, &digits].concat(), width, filler, true),
    }
}

/// Nothing if `value` is not the kind of number that the directive takes.
pub(super) fn directive(lisp: &mut Lisp, directive: &Directive, given: &Given, value: Val) -> Res<Option<String>> {
    let (radix, first) = match (directive.letter, given.int(0)) {
        ('D', _) => (10, 0),
        ('B', _) => (2, 0),
        ('O', _) => (8, 0),
        ('X', _) => (16, 0),
        ('R', Some(radix @ 2..=36)) => (radix as u32, 1),
        ('R', Some(radix)) => return lisp.expected("a base from 2 to 36", Val::int(radix)),
        ('R', None) if directive.at => return words::roman(lisp.need_int(value)?, directive.colon).map(Some),
        ('R', None) if directive.colon => return Ok(Some(words::ordinal(lisp.need_int(value)?))),
        ('R', None) => return Ok(Some(words::cardinal(lisp.need_int(value)?))),
        (letter, _) => {
            let number = lisp.as_number(value).filter(|number| number.to_f32().is_finite() || number.is_float());
            return Ok(number
                .map(|number| if number.is_float() { number } else { Number::Single(number.to_f32()) })
                .map(|number| match letter {
                    'F' => fixed_point(&number, given, directive.at),
                    'E' => exponential(&number, given, directive.at),
                    'G' => either(&number, given, directive.at),
                    _ => money(&number, given, directive),
                }));
        }
    };
    let mut text = match value.as_int() {
        Some(n) if radix == 10 => n.to_string(),
        _ if lisp.is_integer(value) => lisp.need_integer(value)?.to_str_radix(radix).to_uppercase(),
        _ => return Ok(None),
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
    Ok(Some(pad(&text, given.size(first).unwrap_or(0), given.char(first + 1).unwrap_or(' '), true)))
}
