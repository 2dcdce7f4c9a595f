//! Equations that several minds share.
//!
//! They work in single floats and round after each operation, as ACT-R 7 does, so that results agree to the last bit.
//! Internal: only the `mindwright` crate is a stable interface.
//! Never here: state, or where random numbers come from.

pub mod motor;

use std::sync::LazyLock;

/// A reference or creation more recent than this counts as this old, in milliseconds.
const LEAST_AGE_MS: f64 = 50.0;

fn ln(x: f32) -> f32 {
    libm::log(x.into()) as f32
}

fn power(base: f64, exponent: f32) -> f32 {
    if exponent == -0.5 && (1e-9..1e18).contains(&base) {
        // The usual decay. A root is far quicker, and rounds to the same single unless it is next to a tie.
        let root = 1.0 / base.sqrt();
        if (root.to_bits() & ((1 << 29) - 1)).abs_diff(1 << 28) > 8 {
            return root as f32;
        }
    }
    libm::pow(base, exponent.into()) as f32
}

/// How base-level activation is worked out from a memory's uses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Learning {
    /// From every reference.
    Exact,
    /// From their count alone, as if evenly spaced (Anderson and Lebiere, 1998).
    Counted,
    /// From this many recent references, and the count of the others (Petrov, 2006).
    Hybrid(f64),
}

/// A memory's history, in milliseconds.
pub struct Uses<'a> {
    pub created: f64,
    pub count: f64,
    /// Oldest first.
    pub references: &'a [f64],
}

/// The log odds that a memory is needed at `now`, given how it has been used.
pub fn base_level(uses: &Uses, now: f64, decay: f32, learning: Learning) -> f32 {
    let rise = 1.0 - decay;
    if learning == Learning::Counted {
        let seconds = ((now - uses.created) as f32 / 1000.0).max(0.05);
        return ln(uses.count as f32 * power(seconds.into(), -decay) / rise);
    }
    let strength = |time: &f64| power((now - time).max(LEAST_AGE_MS), -decay);
    let mut total = uses.references.iter().rev().map(strength).fold(0.0, |total, next| total + next);
    if let Learning::Hybrid(kept) = learning
        && uses.count > kept
    {
        let oldest = uses.references.first().copied().unwrap_or(0.0);
        let area = power((now - uses.created).max(0.0), rise) - power((now - oldest).max(0.0), rise);
        total += (uses.count - kept) as f32 * area / ((oldest - uses.created).max(LEAST_AGE_MS) as f32 * rise);
    }
    ln(total) + ln(power(0.001, -decay))
}

/// The strength from a cue that is found in `fan` places to a memory that holds it `held` times.
pub fn association(maximum: f32, fan: u32, held: u32) -> f32 {
    maximum - libm::log(f64::from(fan) / f64::from(held)) as f32
}

/// A float in 0 to 1, inclusive, from a random word.
#[inline]
pub fn fraction(word: u32) -> f32 {
    word as f32 / 4_294_967_296.0
}

/// Logistic noise from a random word. It falls as the word rises.
#[inline]
pub fn logistic_noise(scale: f32, word: u32) -> f32 {
    let p = fraction(word).clamp(0.0001, 0.9999);
    scale * ln((1.0 - p) / p)
}

/// The least and the most that [`logistic_noise`] gives for any word with this one's top byte.
#[inline]
pub fn noise_bounds(scale: f32, word: u32) -> [f32; 2] {
    static EDGES: LazyLock<[f32; 257]> =
        LazyLock::new(|| std::array::from_fn(|byte| logistic_noise(1.0, (byte << 24).try_into().unwrap_or(u32::MAX))));
    let (edges, byte) = (&*EDGES, (word >> 24) as usize);
    [scale * edges[byte + 1], scale * edges[byte]]
}

/// No less than [`logistic_noise`], and close to it where that is high. It has no table or branch, so it vectorises.
#[inline]
pub fn noise_ceiling(scale: f32, word: u32) -> f32 {
    // The noise is below -ln p, and a float's bits, read as an integer, are a lower bound on its logarithm.
    let log2 = ((word >> 1) as i32 as f32).to_bits() as i32 as f32 / (1 << 23) as f32 - 127.0;
    scale * std::f32::consts::LN_2 * (31.001 - log2)
}

/// How long it takes to retrieve a memory, in milliseconds.
pub fn retrieval_time(activation: f32, factor_ms: i64, exponent: f32) -> i64 {
    (factor_ms as f32 * libm::exp((-exponent * activation).into()) as f32).round_ties_even() as i64
}

/// A utility after one step towards `reward`.
pub fn learn_utility(utility: f32, reward: f32, rate: f32) -> f32 {
    utility + rate * (reward - utility)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_three_forms_of_base_level_agree_for_evenly_spaced_uses() {
        let references: Vec<f64> = (0..1000).map(|index| f64::from(index) * 1000.0).collect();
        let level = |references, learning| {
            base_level(&Uses { created: 0.0, count: 1000.0, references }, 1_000_000.0, 0.5, learning)
        };
        // The sum of k^-0.5 to 1000 is 2 sqrt(1000) + zeta(1/2) + 0.0158, and the counted form keeps its first term.
        assert!((level(&references, Learning::Exact) - ln(61.801)).abs() < 1e-4);
        assert!((level(&[], Learning::Counted) - ln(63.2456)).abs() < 1e-4);
        assert!((level(&references[990..], Learning::Hybrid(10.0)) - ln(61.801)).abs() < 0.01);
    }

    #[test]
    fn noise_lies_within_its_bounds() {
        for word in (0..=u32::MAX).step_by(9973).chain((1..256).flat_map(|byte| [(byte << 24) - 1, byte << 24])) {
            let [least, most] = noise_bounds(0.3, word);
            assert!((least..=most.min(noise_ceiling(0.3, word))).contains(&logistic_noise(0.3, word)), "{word}");
        }
    }

    #[test]
    fn the_quick_root_is_the_general_power() {
        assert!(
            (1..300_000).map(|age| f64::from(age) * 0.37).all(|age| power(age, -0.5) == libm::pow(age, -0.5) as f32)
        );
    }

    #[test]
    fn noise_has_the_quartiles_of_a_logistic() {
        let quartiles = [1 << 30, 2 << 30, 3 << 30].map(|word| logistic_noise(2.0, word));
        assert!(
            quartiles.iter().zip([2.197_224_6, 0.0, -2.197_224_6]).all(|(ours, known)| (ours - known).abs() < 1e-6)
        );
    }
}
