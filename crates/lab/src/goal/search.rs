//! The statistics of the search, over any source of samples.
//!
//! It widens the range until it has a value clearly on each side of the target, and narrows that bracket. Then, on
//! fresh seeds, it tests a grid inwards from each end and stops at the first value that is not clearly on that end's
//! side. Where the curve is monotonic, the values between the two stops are a 95% confidence interval: each end can
//! overshoot only by one test's error. The estimate comes from an isotonic fit, and is played on fresh seeds again.

use crate::statistics::{Moments, Z95, joint_deviate};
use serde::{Deserialize, Serialize};

/// The deviate for steps whose mistakes the final interval could not undo: one chance in 2,000 each.
const SURE: f64 = 3.3;

/// A mean that is within this share of the target differs from it only by the rounding of its sum.
const ROUNDING: f64 = 1e-10;
/// Values are tried to six digits, so a metric with no noise may miss by this share of its rise without any jump.
const NEAR: f64 = 1e-4;

/// Values in a grid, ends included.
const GRID: usize = 11;
const MOST_NARROWINGS: usize = 6;
const MOST_HALVINGS: usize = 4;

/// Games at a value, as multiples of the sweep's.
const PROBING: u64 = 2;
const TESTING: u64 = 6;
const CONFIRMING: u64 = 10;

pub(crate) type Sample = (f64, Moments);

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// A value meets the target, and fresh seeds agree.
    Found,
    /// The metric crosses the target, but fresh seeds show that it does so in a jump.
    Jumps,
    /// It comes too close to the target to tell, and never clearly crosses it.
    Borders,
    /// It changes, but stays on one side of the target.
    Unreachable,
    /// It shows no change.
    Flat,
    /// Every game faulted.
    NoData,
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub verdict: Verdict,
    /// Where the target is met, or else approached most closely.
    pub value: f64,
    pub interval: Option<[f64; 2]>,
    /// Fresh games at `value`; for a flat curve, all the games.
    pub confirmed: Moments,
    /// Where the curve changes direction, if it clearly does.
    pub turn: Option<f64>,
    /// All samples before the confirmation, in order.
    pub curve: Vec<Sample>,
}

pub(super) struct Problem {
    pub target: f64,
    /// Whether the metric is always 0 or 1.
    pub share: bool,
    pub bounds: [f64; 2],
    /// Whether to try only whole numbers.
    pub whole: bool,
    pub runs: u64,
}

fn absorb(curve: &mut Vec<Sample>, samples: &[Sample]) {
    for &(x, moments) in samples.iter().filter(|(_, moments)| moments.count > 0) {
        match curve.binary_search_by(|(known, _)| known.total_cmp(&x)) {
            Ok(index) => curve[index].1.merge(moments),
            Err(index) => curve.insert(index, (x, moments)),
        }
    }
}

fn pooled(samples: &[Sample]) -> Moments {
    let mut all = Moments::default();
    samples.iter().for_each(|(_, moments)| all.merge(*moments));
    all
}

impl Problem {
    pub fn solve<E>(
        &self,
        sweep: Vec<Sample>,
        mut play: impl FnMut(&[f64], u64) -> Result<Vec<Moments>, E>,
    ) -> Result<Finding, E> {
        let mut sample = |xs: &[f64], times: u64| {
            Ok(xs.iter().copied().zip(play(xs, self.runs.saturating_mul(times))?).collect::<Vec<Sample>>())
        };
        let mut curve = Vec::new();
        absorb(&mut curve, &sweep);
        let (Some(first), Some(last)) = (curve.first(), curve.last()) else {
            let confirmed = Moments::default();
            return Ok(Finding { verdict: Verdict::NoData, value: 0.0, interval: None, confirmed, turn: None, curve });
        };
        let (mut covered, [least, most]) = ([first.0, last.0], self.bounds);
        let mut reach = (covered[1] - covered[0]).max(covered[1].abs() / 2.0).max((most - least) / 1024.0);
        while self.bracket(&curve).is_none() && covered != self.bounds {
            let ends = [self.tidy(covered[0] - reach).max(least), self.tidy(covered[1] + reach).min(most)];
            let steps = (0..2)
                .filter(|side| ends[*side] != covered[*side])
                .flat_map(|side| [self.tidy(covered[side].midpoint(ends[side])).clamp(least, most), ends[side]]);
            absorb(&mut curve, &sample(&steps.collect::<Vec<_>>(), PROBING)?);
            (covered, reach) = (ends, reach * 2.0);
        }
        // A crossing may lie at or near the best value, where too few games have been played to show it.
        for times in [TESTING, CONFIRMING, 4 * CONFIRMING] {
            let best = self.best(&curve);
            if self.bracket(&curve).is_none() && self.side(&curve[best].1, SURE * 1.5) == 0 {
                let around = [curve[best.saturating_sub(1)].0, curve[(best + 1).min(curve.len() - 1)].0];
                let values = if times == TESTING { self.grid(around) } else { vec![curve[best].0] };
                absorb(&mut curve, &sample(&values, times)?);
            }
        }
        let Some((mut bracket, rising)) = self.bracket(&curve) else {
            let value = curve[self.best(&curve)].0;
            let mut confirmed = sample(&[value], CONFIRMING)?[0].1;
            if let Some(interval) = self.level_with_target(&curve, confirmed) {
                let (verdict, turn) = (Verdict::Found, self.turn(&curve));
                return Ok(Finding { verdict, value, interval: Some(interval), confirmed, turn, curve });
            }
            let verdict = match () {
                () if self.side(&confirmed, Z95) != self.usual_side(&curve) || self.usual_side(&curve) == 0 => {
                    Verdict::Borders
                }
                () if self.is_flat(&curve, confirmed) => Verdict::Flat,
                () => Verdict::Unreachable,
            };
            if verdict == Verdict::Flat {
                confirmed = pooled(&curve);
            }
            return Ok(Finding { verdict, value, interval: None, confirmed, turn: self.turn(&curve), curve });
        };
        let height = |x: f64| curve.iter().find(|sample| sample.0 == x).map_or(self.target, |sample| sample.1.mean());
        let slack = NEAR * (height(bracket[1]) - height(bracket[0])).abs();
        let meets = |moments: &Moments, z| self.side(moments, z) == 0 || (moments.mean() - self.target).abs() <= slack;
        for _ in 0..MOST_NARROWINGS {
            let (grid, width) = (self.grid(bracket), bracket[1] - bracket[0]);
            let samples = sample(&grid[1..grid.len() - 1], PROBING)?;
            absorb(&mut curve, &samples);
            bracket = self.close_in(&samples, bracket, rising, SURE);
            if bracket[1] - bracket[0] > width / 2.0 {
                break;
            }
        }
        let samples = sample(&self.grid(bracket), TESTING)?;
        let interval = self.close_in(&samples, bracket, rising, Z95);
        let mut value = self.tidy(self.crossing(&samples, rising)).clamp(interval[0], interval[1]);
        absorb(&mut curve, &samples);
        let mut confirmed = sample(&[value], CONFIRMING)?[0].1;
        if !meets(&confirmed, Z95) {
            // A bumpy curve misleads the fit. Halve the interval, then confirm once more on seeds that chose nothing.
            let mut ends = interval;
            for _ in 0..MOST_HALVINGS {
                let side = self.side(&confirmed, 1.0);
                if side != 0 {
                    ends[usize::from((side > 0) == rising)] = value;
                    value = self.tidy(ends[0].midpoint(ends[1]));
                    confirmed = sample(&[value], CONFIRMING)?[0].1;
                }
            }
            confirmed = sample(&[value], CONFIRMING)?[0].1;
        }
        // The value is itself an estimate, so the check allows for that error as well as its own.
        let verdict = if meets(&confirmed, SURE * 1.3) { Verdict::Found } else { Verdict::Jumps };
        Ok(Finding { verdict, value, interval: Some(interval), confirmed, turn: self.turn(&curve), curve })
    }

    fn tidy(&self, x: f64) -> f64 {
        if self.whole { x.round() } else { format!("{x:.5e}").parse().unwrap_or(x) }
    }

    fn grid(&self, [low, high]: [f64; 2]) -> Vec<f64> {
        let inner = (1..GRID - 1).map(|step| self.tidy(low + (high - low) * step as f64 / (GRID - 1) as f64));
        let mut grid: Vec<f64> = [low].into_iter().chain(inner.filter(|x| low < *x && *x < high)).collect();
        grid.dedup();
        grid.push(high);
        grid
    }

    /// -1 if a sample is clearly below the target, 1 if clearly above, and otherwise 0.
    fn side(&self, moments: &Moments, z: f64) -> i8 {
        let [low, high] = moments.interval(self.share, z);
        let rounding = ROUNDING * self.target.abs();
        i8::from(low > self.target + rounding) - i8::from(high < self.target - rounding)
    }

    /// If every game at the best value has given the target itself, the ends of the values around it that all do.
    fn level_with_target(&self, curve: &[Sample], confirmed: Moments) -> Option<[f64; 2]> {
        let is_exact = |it: &Moments| {
            !self.share && it.count > 0 && (it.mean() - self.target).abs() + it.sd() <= ROUNDING * self.target.abs()
        };
        let best = self.best(curve);
        let low = curve[..=best].iter().rev().take_while(|sample| is_exact(&sample.1)).last()?;
        let high = curve[best..].iter().take_while(|sample| is_exact(&sample.1)).last()?;
        is_exact(&confirmed).then_some([low.0, high.0])
    }

    /// The first two neighbours, among values clearly off the target, that lie on opposite sides of it.
    fn bracket(&self, curve: &[Sample]) -> Option<([f64; 2], bool)> {
        let sided: Vec<(f64, i8)> =
            curve.iter().map(|(x, moments)| (*x, self.side(moments, SURE))).filter(|(_, side)| *side != 0).collect();
        sided.windows(2).find(|pair| pair[0].1 != pair[1].1).map(|pair| ([pair[0].0, pair[1].0], pair[0].1 < 0))
    }

    /// Moves each end of `bracket` inwards, for as long as the samples are clearly on its side.
    fn close_in(&self, samples: &[Sample], bracket: [f64; 2], rising: bool, z: f64) -> [f64; 2] {
        let clear = |sample: &Sample, upper: bool| self.side(&sample.1, z) == if upper == rising { 1 } else { -1 };
        let low = samples.iter().take_while(|sample| clear(sample, false)).last().map_or(bracket[0], |sample| sample.0);
        let high =
            samples.iter().rev().take_while(|sample| clear(sample, true)).last().map_or(bracket[1], |sample| sample.0);
        [low, high]
    }

    /// Where the isotonic fit to `samples` meets the target.
    fn crossing(&self, samples: &[Sample], rising: bool) -> f64 {
        // Each pool holds its weight, its mean x, and its mean height above the target in the direction of travel.
        let mut pools: Vec<[f64; 3]> = Vec::new();
        for (x, moments) in samples.iter().filter(|(_, moments)| moments.count > 0) {
            let mut pool = [moments.count as f64, *x, (moments.mean() - self.target) * if rising { 1.0 } else { -1.0 }];
            while let Some(last) = pools.pop_if(|last| last[2] > pool[2]) {
                let weight = last[0] + pool[0];
                pool = [
                    weight,
                    (last[0] * last[1] + pool[0] * pool[1]) / weight,
                    (last[0] * last[2] + pool[0] * pool[2]) / weight,
                ];
            }
            pools.push(pool);
        }
        match pools.split_at(pools.partition_point(|pool| pool[2] < 0.0)) {
            ([.., [_, x0, y0]], [[_, x1, y1], ..]) => x0 + (x1 - x0) * -y0 / (y1 - y0),
            ([.., [_, x, _]], []) | ([], [[_, x, _], ..]) => *x,
            ([], []) => samples[0].0,
        }
    }

    /// The side of the target that a curve with no clear crossing is clearly on somewhere, or 0.
    fn usual_side(&self, curve: &[Sample]) -> i8 {
        curve.iter().map(|(_, moments)| self.side(moments, SURE)).find(|side| *side != 0).unwrap_or(0)
    }

    /// The sample that reaches furthest from the usual side, judged by its interval so that luck counts for less.
    fn best(&self, curve: &[Sample]) -> usize {
        let side = self.usual_side(curve);
        let shortfall = |index: &usize| match (side, curve[*index].1.interval(self.share, 1.0)) {
            (0, _) => (curve[*index].1.mean() - self.target).abs(),
            (1, [_, high]) => high,
            (_, [low, _]) => -low,
        };
        (0..curve.len()).min_by(|a, b| shortfall(a).total_cmp(&shortfall(b))).unwrap_or(0)
    }

    /// Intervals that all hold together.
    fn intervals(&self, curve: &[Sample]) -> Vec<[f64; 2]> {
        let z = joint_deviate(curve.len());
        curve.iter().map(|(_, moments)| moments.interval(self.share, z)).collect()
    }

    /// Whether one level fits every sample, every quarter of the curve taken together, and `fresh` games.
    fn is_flat(&self, curve: &[Sample], fresh: Moments) -> bool {
        let quarters = curve
            .chunks(curve.len().div_ceil(4))
            .map(pooled)
            .chain([fresh])
            .map(|moments| moments.interval(self.share, Z95 * 1.25));
        let intervals: Vec<[f64; 2]> = self.intervals(curve).into_iter().chain(quarters).collect();
        intervals.iter().map(|[low, _]| *low).reduce(f64::max)
            <= intervals.iter().map(|[_, high]| *high).reduce(f64::min)
    }

    /// The value that stands most clearly above, or below, some value on each side of it.
    fn turn(&self, curve: &[Sample]) -> Option<f64> {
        let mut best = (0.0, None);
        for sign in [1.0, -1.0] {
            let spans: Vec<[f64; 2]> = self
                .intervals(curve)
                .into_iter()
                .map(|[low, high]| if sign > 0.0 { [low, high] } else { [-high, -low] })
                .collect();
            let lowest = |least: &mut f64, span: &[f64; 2]| Some(std::mem::replace(least, least.min(span[1])));
            let after: Vec<f64> = spans.iter().rev().scan(f64::INFINITY, lowest).collect();
            for (index, before) in spans.iter().scan(f64::INFINITY, lowest).enumerate() {
                let height = spans[index][0] - before.max(after[curve.len() - 1 - index]);
                if height > best.0 {
                    best = (height, Some(curve[index].0));
                }
            }
        }
        best.1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use mindwright_core::Random;

    /// Searches a sweep of 100 to 400 in which games are won with the chance that `chance` gives.
    fn search(seed: u64, chance: impl Fn(f64) -> f64) -> Finding {
        search_with(100, seed, chance)
    }

    fn search_with(runs: u64, seed: u64, chance: impl Fn(f64) -> f64) -> Finding {
        let mut random = Random::new(seed);
        let mut play = |xs: &[f64], games: u64| {
            let sample = |x: &f64| {
                let (mut moments, chance) = (Moments::default(), chance(*x));
                (0..games).for_each(|_| moments.add(f64::from(random.unit() < chance)));
                moments
            };
            Ok::<_, ()>(xs.iter().map(sample).collect::<Vec<_>>())
        };
        let xs: Vec<f64> = (0..=12).map(|step| 100.0 + 25.0 * f64::from(step)).collect();
        let sweep = xs.iter().copied().zip(play(&xs, runs).unwrap()).collect();
        Problem { target: 0.75, share: true, bounds: [10.0, 5000.0], whole: false, runs }.solve(sweep, play).unwrap()
    }

    /// A curve that is 0.75 at `answer`.
    fn logistic(answer: f64, width: f64) -> impl Fn(f64) -> f64 {
        move |x| 1.0 / (1.0 + libm::exp((answer - x) / width) / 3.0)
    }

    #[test]
    fn the_interval_covers_the_true_value_and_is_no_wider_than_it_need_be() {
        for (answer, width) in [(250.0, 40.0), (1234.0, 300.0), (60.0, -15.0)] {
            let findings: Vec<Finding> = (0..200).map(|seed| search(seed, logistic(answer, width))).collect();
            let intervals: Vec<[f64; 2]> = findings.iter().map(|finding| finding.interval.unwrap()).collect();
            let covered = intervals.iter().filter(|[low, high]| (*low..=*high).contains(&answer)).count();
            assert!(covered >= 186, "{answer}: {covered} of 200");
            // With 600 games, one test tells apart chances that are 0.035 either side; the slope there is 3/16.
            let (length, finest) =
                (intervals.iter().map(|[low, high]| high - low).sum::<f64>() / 200.0, 0.07 * width.abs() * 16.0 / 3.0);
            assert!(length < 2.0 * finest, "{answer}: {length} against {finest}");
            assert!(
                findings.iter().filter(|finding| finding.verdict == Verdict::Found && finding.turn.is_none()).count()
                    >= 194
            );
            let bias = findings.iter().map(|finding| finding.value - answer).sum::<f64>() / 200.0;
            assert!(bias.abs() < finest / 10.0, "{answer}: {bias}");
        }
    }

    /// Searches a sweep of 100 to 400 whose games all give `metric`.
    fn search_exactly(target: f64, whole: bool, metric: impl Fn(f64) -> f64) -> Finding {
        let play = |xs: &[f64], games: u64| {
            let sample = |x: &f64| {
                let mut moments = Moments::default();
                (0..games).for_each(|_| moments.add(metric(*x)));
                moments
            };
            Ok::<_, ()>(xs.iter().map(sample).collect::<Vec<_>>())
        };
        let xs = [100.0, 190.0, 250.0, 400.0];
        let sweep = xs.into_iter().zip(play(&xs, 7).unwrap()).collect();
        Problem { target, share: false, bounds: [10.0, 5000.0], whole, runs: 7 }.solve(sweep, play).unwrap()
    }

    #[test]
    fn a_metric_with_no_noise_jumps_only_if_no_value_meets_the_target() {
        for (target, whole) in [(0.6, true), (0.6, false), (0.57, true), (1.0, false), (7.1, false), (0.1, false)] {
            let finding = search_exactly(target, whole, |x| 3.0 * x / 1000.0);
            assert_eq!(finding.verdict, Verdict::Found, "{target}");
            assert!((finding.value * 0.003 / target - 1.0).abs() < 1e-5, "{finding:?}");
        }
        assert_eq!(search_exactly(0.0, false, |x| 1e5 - x * x).verdict, Verdict::Found);
        let stairs = |x: f64| 0.1 * (x / 50.0).floor();
        let tread = search_exactly(0.3, false, stairs);
        assert!(tread.verdict == Verdict::Found && (150.0..200.0).contains(&tread.value), "{tread:?}");
        assert_eq!(search_exactly(0.35, false, stairs).verdict, Verdict::Jumps);
        assert_eq!(search_exactly(1.0, true, |x| 3.0 * x / 1000.0).verdict, Verdict::Jumps);
        let ceiling = search_exactly(0.3, false, |x| stairs(x).min(0.3));
        assert!(ceiling.verdict == Verdict::Found && ceiling.value >= 150.0, "{ceiling:?}");
        assert!(ceiling.interval.is_some_and(|[low, high]| (150.0..=190.0).contains(&low) && high == 5000.0));
    }

    #[test]
    fn few_games_a_point_do_not_hide_a_rise() {
        for seed in 0..40 {
            assert_eq!(search_with(20, seed, |x| 0.92 * logistic(450.0, 100.0)(x)).verdict, Verdict::Found, "{seed}");
            assert_eq!(search_with(20, seed, |x| 0.25 * x / 5000.0).verdict, Verdict::Unreachable, "{seed}");
        }
    }

    #[test]
    fn curves_that_do_not_simply_cross_are_named() {
        let hump = |height: f64| move |x: f64| height * libm::exp(-(x - 300.0) * (x - 300.0) / 20_000.0);
        for seed in 0..10 {
            assert_eq!(search(seed, |_| 0.3).verdict, Verdict::Flat);
            assert_eq!(search(seed, |x| 0.6 * logistic(500.0, 100.0)(x)).verdict, Verdict::Unreachable);
            assert_eq!(search(seed, |x| if x < 333.0 { 0.2 } else { 1.0 }).verdict, Verdict::Jumps);
            let (low, high) = (search(seed, hump(0.5)), search(seed, hump(1.0)));
            assert_eq!((low.verdict, high.verdict), (Verdict::Unreachable, Verdict::Found));
            assert!([low, high].iter().all(|finding| (finding.turn.unwrap() - 300.0).abs() <= 60.0));
        }
        let level: Vec<Verdict> = (0..100).map(|seed| search(seed, |x| 0.75 * (x / 300.0).min(1.0)).verdict).collect();
        // The confirmation has one chance in forty of falling clearly below a level that is the target.
        assert!(level.iter().filter(|verdict| **verdict == Verdict::Borders).count() >= 92, "{level:?}");
    }
}
