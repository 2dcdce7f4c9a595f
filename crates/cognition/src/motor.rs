//! How long hands and voice take, and the path that a hand follows.

use crate::ln;

/// The seconds that it takes to hit a target `widths` of its own width away: Fitts's law, in Welford's form.
pub fn fitts_time(seconds_per_bit: f32, widths: f32) -> f32 {
    seconds_per_bit * (ln(widths + 0.5) / ln(2.0))
}

/// [`fitts_time`] in double floats, as ACT-R has it for distances in degrees of visual angle.
pub fn precise_fitts_time(seconds_per_bit: f64, widths: f64) -> f64 {
    seconds_per_bit * (libm::log(widths + 0.5) / std::f64::consts::LN_2)
}

/// The share of its distance that a movement of least jerk has covered after this share of its time.
pub fn minimum_jerk(elapsed: f64) -> f64 {
    elapsed * elapsed * elapsed * (10.0 + elapsed * (6.0 * elapsed - 15.0))
}

/// The scale of logistic noise that lands 96% of aimed movements within a target of this width.
pub fn aim_spread(width: f32) -> f32 {
    width / 7.8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubling_the_difficulty_adds_one_bit() {
        assert_eq!([1.5, 3.5, 7.5].map(|widths| fitts_time(0.25, widths)), [0.25, 0.5, 0.75]);
        assert!((precise_fitts_time(0.1, 15.5) - 0.4).abs() < 1e-12);
    }

    #[test]
    fn a_movement_of_least_jerk_is_symmetric() {
        assert_eq!([0.0, 0.25, 0.5, 0.75, 1.0].map(minimum_jerk), [0.0, 53.0 / 512.0, 0.5, 459.0 / 512.0, 1.0]);
    }
}
