//! The decimal digits of floats, chosen as SBCL chooses them.

use crate::Number;
use num_bigint::BigUint;
use num_traits::{Float, Num, ToPrimitive};

/// The magnitude `0.digits` times ten to the power `point`.
pub(super) struct Decimal {
    pub digits: String,
    pub point: i64,
}

/// Where digits may stop.
#[derive(Clone, Copy)]
pub(super) enum Cutoff {
    /// At this power of ten.
    Place(i64),
    /// After this many, counting any zeros between the point and the first.
    Count(i64),
}

impl Decimal {
    /// The fewest digits that read back as `number`.
    pub fn shortest(number: &Number) -> Decimal {
        let text = if let Number::Double(x) = number { format!("{x:e}") } else { format!("{:e}", number.to_f32()) };
        let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        let point = if number.is_zero() { 0 } else { exponent.parse().unwrap_or(0) + 1 };
        Decimal { digits: mantissa.chars().filter(char::is_ascii_digit).collect(), point }
    }

    /// The fewest digits that are within half a unit of the cutoff, or else that read back as `number`.
    pub fn cut(number: &Number, cutoff: Cutoff) -> Decimal {
        let place = match cutoff {
            Cutoff::Place(place) => place,
            Cutoff::Count(count) => {
                let whole = Decimal::shortest(number).point.max(0);
                let carries = number.to_f64().abs() + ten_to(whole - count) / 2.0 >= ten_to(whole);
                whole - count - i64::from(carries)
            }
        };
        let ((mantissa, exponent, _), width) = match number {
            Number::Double(x) => (x.integer_decode(), 53),
            _ => (number.to_f32().integer_decode(), 24),
        };
        let (exponent, place) = (if mantissa == 0 { 0 } else { exponent.into() }, place.clamp(-1100, 400));
        let generate =
            if width + i64::abs(exponent) + place.abs() * 4 < 112 { generate::<u128> } else { generate::<BigUint> };
        generate(mantissa, exponent, mantissa == 1 << (width - 1), place)
    }
}

pub(super) fn ten_to(power: i64) -> f64 {
    libm::pow(10.0, power as f64)
}

/// Steele and White's free-format digits of `mantissa` times two to the `exponent`, with margins of at least half a
/// unit of `place`. The lower margin of a power of two is half the upper.
fn generate<T: Num + Ord + Clone + From<u64> + ToPrimitive>(
    mantissa: u64,
    exponent: i64,
    is_power: bool,
    place: i64,
) -> Decimal {
    let power = |base: u64, count: i64| num_traits::pow(T::from(base), count.max(0) as usize);
    let times = |n: &T, by: u64| n.clone() * T::from(by);
    // The value is `left / unit`; `quarter` is a quarter of the gap between floats.
    let (quarter, mut unit) =
        (power(2, exponent) * power(10, -place), power(2, 2 + (-exponent).max(0)) * power(10, -place));
    let (mut left, half_place) = (times(&quarter, mantissa * 4), power(2, 1 + (-exponent).max(0)) * power(10, place));
    let natural = |quarters| if mantissa == 0 { T::zero() } else { times(&quarter, quarters) };
    let (mut high, mut low) = (natural(2).max(half_place.clone()), natural(2 - u64::from(is_power)).max(half_place));
    let (mut point, mut digits) = (0, String::new());
    while left.clone() + high.clone() >= unit {
        (unit, point) = (times(&unit, 10), point + 1);
    }
    while left > low && times(&(left.clone() + high.clone()), 10) < unit {
        (left, high, low, point) = (times(&left, 10), times(&high, 10), times(&low, 10), point - 1);
    }
    loop {
        (left, high, low) = (times(&left, 10), times(&high, 10), times(&low, 10));
        let digit = (left.clone() / unit.clone()).to_u8().unwrap_or(0);
        left = left % unit.clone();
        let (near_floor, near_ceiling) = (left <= low, left.clone() + high.clone() >= unit);
        let up = near_ceiling && (!near_floor || times(&left, 2) >= unit);
        digits.push(char::from(b'0' + (digit + u8::from(up)).min(9)));
        if near_floor || near_ceiling {
            return Decimal { digits, point };
        }
    }
}
