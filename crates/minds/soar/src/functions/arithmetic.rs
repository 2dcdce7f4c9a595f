//! Arithmetic, conversions to numbers, and random numbers. Integers have 64 bits and wrap.

use super::{BY_ZERO, Mistake, Outcome, TOO_FEW, each, first};
use crate::agent::Agent;
use crate::value::{Atom, Val};

/// Works from left to right, in integers until it meets a float.
#[inline]
fn fold(
    agent: &mut Agent,
    start: Val,
    rest: &[Val],
    ints: impl Fn(i64, i64) -> i64,
    floats: impl Fn(f64, f64) -> f64,
) -> Outcome {
    let mut rest = rest.iter().copied().peekable();
    let mut total = match agent.symbols.as_int(start) {
        Some(mut total) => {
            while let Some(n) = rest.peek().and_then(|value| agent.symbols.as_int(*value)) {
                total = ints(total, n);
                rest.next();
            }
            if rest.peek().is_none() {
                return agent.give_int(total);
            }
            total as f64
        }
        None => agent.take_number(start)?,
    };
    for value in rest {
        total = floats(total, agent.take_number(value)?);
    }
    Ok(Val::float(total))
}

pub(super) fn add(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let zero = agent.symbols.int(0);
    fold(agent, zero, arguments, i64::wrapping_add, |a, b| a + b)
}

pub(super) fn multiply(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let one = agent.symbols.int(1);
    fold(agent, one, arguments, i64::wrapping_mul, |a, b| a * b)
}

/// One argument alone is negated.
pub(super) fn subtract(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let (start, rest) = match arguments {
        [] => return Err(TOO_FEW),
        [_] => (agent.symbols.int(0), arguments),
        [start, rest @ ..] => (*start, rest),
    };
    fold(agent, start, rest, i64::wrapping_sub, |a, b| a - b)
}

/// One argument alone is inverted.
pub(super) fn divide(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let (mut quotient, divisors) = match arguments {
        [] => return Err(TOO_FEW),
        [_] => (1.0, arguments),
        [start, rest @ ..] => (agent.take_number(*start)?, rest),
    };
    for divisor in divisors {
        quotient /= Some(agent.take_number(*divisor)?).filter(|x| *x != 0.0).ok_or(BY_ZERO)?;
    }
    Ok(Val::float(quotient))
}

#[inline]
pub(super) fn divide_integers(agent: &mut Agent, arguments: &[Val], divide: impl Fn(i64, i64) -> i64) -> Outcome {
    match each(arguments, |value| agent.take_int(value))? {
        [_, 0] => Err(BY_ZERO),
        [dividend, divisor] => agent.give_int(divide(dividend, divisor)),
    }
}

pub(super) fn extreme(
    agent: &mut Agent,
    arguments: &[Val],
    ints: fn(i64, i64) -> i64,
    floats: fn(f64, f64) -> f64,
) -> Outcome {
    match arguments {
        [] => agent.give_int(0),
        [start, rest @ ..] => fold(agent, *start, rest, ints, floats),
    }
}

pub(super) fn magnitude(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    match agent.symbols.as_int(first::<1>(arguments)?[0]) {
        Some(n) => agent.give_int(n.wrapping_abs()),
        None => apply(agent, arguments, f64::abs),
    }
}

pub(super) fn apply(agent: &Agent, arguments: &[Val], function: fn(f64) -> f64) -> Outcome {
    let [x] = each(arguments, |value| agent.take_number(value))?;
    Ok(Val::float(function(x)))
}

pub(super) fn to_int(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let [value] = first(arguments)?;
    match agent.symbols.as_text(value).map(leading_int) {
        Some(read) => agent.give_int(read.ok_or(Mistake::Takes("an integer that fits in 64 bits", value))?),
        None => agent.give_int(agent.take_truncated(value)?),
    }
}

pub(super) fn to_float(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let [value] = first(arguments)?;
    Ok(Val::float(match agent.symbols.atom(value) {
        Atom::Text(text) => leading_float(text).ok_or(Mistake::Takes("a number that fits in a float", value))?,
        _ => agent.take_number(value)?,
    }))
}

/// Where the run of digits that starts at `from` ends.
fn after_digits(text: &str, from: usize) -> usize {
    from + text.bytes().skip(from).take_while(u8::is_ascii_digit).count()
}

fn after_sign(text: &str, from: usize) -> usize {
    from + usize::from(text[from..].starts_with(['+', '-']))
}

/// The integer that a text starts with, or 0 if none. Nothing if it is too large.
pub(super) fn leading_int(text: &str) -> Option<i64> {
    let text = text.trim_ascii_start();
    let start = after_sign(text, 0);
    let end = after_digits(text, start);
    if end == start { Some(0) } else { text[..end].parse().ok() }
}

/// The number that a text starts with, or 0 if none. Nothing if it is too large.
pub(super) fn leading_float(text: &str) -> Option<f64> {
    let text = text.trim_ascii_start();
    let start = after_sign(text, 0);
    if let Some(Ok(special)) = text.get(..start + 3).map(str::parse::<f64>)
        && !special.is_finite()
    {
        return Some(special);
    }
    let mut end = after_digits(text, start);
    if text[end..].starts_with('.') {
        end = after_digits(text, end + 1);
    }
    let exponent = text[end..].starts_with(['e', 'E']).then(|| after_digits(text, after_sign(text, end + 1)));
    let read = exponent.into_iter().chain([end]).find_map(|end| text[..end].parse().ok());
    Some(read.unwrap_or(0.0)).filter(|x: &f64| x.is_finite())
}

/// From 0 to the argument, both included. Without a positive argument it has 32 random bits.
pub(super) fn random_int(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let most = arguments.first().map_or(Ok(0), |value| agent.take_truncated(*value))?;
    let drawn = agent.reinforcement.random.below(if most > 0 { most as u64 + 1 } else { 1 << 32 });
    agent.give_int(drawn as i64)
}

/// From 0 to the argument, or to 1 without a positive argument.
pub(super) fn random_float(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let most = arguments.first().map_or(Ok(0.0), |value| agent.take_number(*value))?;
    Ok(Val::float(agent.reinforcement.random.unit() * if most > 0.0 { most } else { 1.0 }))
}
