//! The odds of throwing one face a number of times.

use super::{Mistake, Outcome, each, first};
use crate::agent::Agent;
use crate::value::Val;

const MOST_DICE: i64 = 10_000;
/// A smaller chance is given as none.
const NEGLIGIBLE: f64 = 0.00001;

/// The arguments are the dice, their sides, a count, and how the number of hits must compare with that count.
pub(super) fn probability(agent: &mut Agent, arguments: &[Val]) -> Outcome {
    let [dice, sides, count] = each(arguments, |value| agent.take_truncated(value))?;
    let [.., comparison] = first::<4>(arguments)?;
    let passes = match agent.symbols.as_text(comparison) {
        Some("eq") => i64::eq,
        Some("ne") => i64::ne,
        Some("lt") => i64::lt,
        Some("gt") => i64::gt,
        Some("le") => i64::le,
        Some("ge") => i64::ge,
        _ => return Err(Mistake::Takes("`eq`, `ne`, `lt`, `gt`, `le` or `ge`", comparison)),
    };
    if !(0..=MOST_DICE).contains(&dice) || sides < 1 {
        return Err(Mistake::Other("takes from 0 to 10000 dice, of at least one side"));
    }
    let (mut passing, mut all) = (0.0, 0.0);
    for hits in 0..=dice {
        let chance = exactly(hits as f64, dice as f64, sides as f64);
        all += chance;
        passing += if passes(&hits, &count) { chance } else { 0.0 };
    }
    Ok(Val::float(if passing > NEGLIGIBLE { passing / all } else { 0.0 }))
}

fn exactly(hits: f64, dice: f64, sides: f64) -> f64 {
    let misses = dice - hits;
    let orders = libm::lgamma(dice + 1.0) - libm::lgamma(hits + 1.0) - libm::lgamma(misses + 1.0);
    let faces = if misses == 0.0 { 0.0 } else { misses * libm::log(sides - 1.0) };
    libm::exp(orders + faces - dice * libm::log(sides))
}
