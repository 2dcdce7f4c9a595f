//! The games of a point or of the whole sweep: how a metric is spread over them, and a page of those that pass a filter.

use super::{Results, Rows};
use crate::scenario::{Choice, Scenario};
use crate::statistics::percentile;
use crate::table::status_word;
use mindwright_core::Map;
use mindwright_sim::Status;
use serde::{Deserialize, Serialize};

const MOST_BINS: usize = 24;
const MOST_LISTED: usize = 200;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GameQuery {
    /// With none, the whole sweep.
    point: Option<usize>,
    metric: usize,
    filter: Filter,
    /// Only the games in this bar of the histogram.
    bin: Option<usize>,
    order: Order,
    skip: usize,
    most: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Filter {
    #[default]
    All,
    /// These two go by a list's `flag`, and leave out the games that faulted.
    Yes,
    No,
    TimedOut,
    Faulted,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Order {
    #[default]
    Played,
    Highest,
    Lowest,
}

#[derive(Clone, Debug, Serialize)]
pub struct GameList {
    /// The metric that was asked for if it is yes or no, or else the first that is. A series has none.
    flag: Option<usize>,
    /// How many pass each filter.
    counts: Map<Filter, usize>,
    /// Nothing if no game has a value.
    histogram: Option<Histogram>,
    /// How many pass the query.
    total: usize,
    games: Vec<GameView>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Histogram {
    from: f64,
    width: f64,
    /// Whether every value is a whole number, and so are `from` and `width`.
    is_whole: bool,
    counts: Vec<usize>,
    /// The 10th, 50th and 90th.
    percentiles: [f64; 3],
}

#[derive(Clone, Debug, Serialize)]
struct GameView {
    row: usize,
    point: u64,
    seed: u64,
    status: &'static str,
    metrics: Vec<f64>,
    fault: Option<String>,
    /// What the population drew for it.
    drawn: Map<String, Choice>,
}

impl Histogram {
    fn new(mut values: Vec<f64>) -> Option<Histogram> {
        values.sort_unstable_by(f64::total_cmp);
        let (from, is_whole) = (*values.first()?, values.iter().all(|value| value.fract() == 0.0));
        let span = values.last()? - from;
        let (width, bins) = if is_whole {
            let width = ((span + 1.0) / MOST_BINS as f64).ceil();
            (width, ((span / width) as usize).min(MOST_BINS - 1) + 1)
        } else if span == 0.0 {
            (0.0, 1)
        } else {
            let bins = values.len().isqrt().clamp(5, MOST_BINS);
            (span / bins as f64, bins)
        };
        let percentiles = [0.1, 0.5, 0.9].map(|share| percentile(&values, share));
        let mut histogram = Histogram { from, width, is_whole, counts: vec![0; bins], percentiles };
        for value in values {
            let bin = histogram.bin_of(value);
            histogram.counts[bin] += 1;
        }
        Some(histogram)
    }

    fn bin_of(&self, value: f64) -> usize {
        (((value - self.from) / self.width) as usize).min(self.counts.len() - 1)
    }
}

impl Rows {
    fn metrics_of(&self, row: usize) -> &[f64] {
        let count = self.metrics.len() / self.statuses.len();
        &self.metrics[row * count..][..count]
    }

    /// As the means take it: a game that faulted has none.
    fn value(&self, row: usize, metric: usize) -> Option<f64> {
        self.metrics_of(row).get(metric).copied().filter(|it| it.is_finite() && self.statuses[row] != Status::Faulted)
    }

    fn passes(&self, row: usize, filter: Filter, flag: Option<usize>) -> bool {
        let answer = || Some(self.value(row, flag?)? != 0.0);
        match filter {
            Filter::All => true,
            Filter::Yes => answer() == Some(true),
            Filter::No => answer() == Some(false),
            Filter::TimedOut => self.statuses[row] == Status::TimedOut,
            Filter::Faulted => self.statuses[row] == Status::Faulted,
        }
    }

    fn view(&self, scenario: &Scenario, row: usize) -> GameView {
        let (point, seed) = (row as u64 / self.runs, self.seed_of(row));
        let person = scenario.person(&scenario.point(point), seed).unwrap_or_default();
        let drawn = |at: usize| Some((scenario.parameters[at].name.clone(), person.get(at)?.clone()));
        GameView {
            row,
            point,
            seed,
            status: status_word(self.statuses[row]),
            metrics: self.metrics_of(row).to_vec(),
            fault: self.faults.get(&row).cloned(),
            drawn: scenario.drawn().filter_map(drawn).collect(),
        }
    }
}

impl Results {
    pub fn games(&self, scenario: &Scenario, query: &GameQuery) -> GameList {
        let (rows, metrics) = (self.rows(), &scenario.interface().metrics);
        let start = |point: usize| point.saturating_mul(rows.runs as usize).min(rows.statuses.len());
        let range = query.point.map_or(0..rows.statuses.len(), |point| start(point)..start(point.saturating_add(1)));
        let is_flag = |at: &usize| scenario.series.is_none() && metrics.get(*at).is_some_and(|it| it.yes_or_no);
        let flag = [query.metric].into_iter().chain(0..metrics.len()).find(is_flag);
        let passing = |filter| {
            let rows = &*rows;
            range.clone().filter(move |row| rows.passes(*row, filter, flag))
        };
        let filters = [Filter::All, Filter::Yes, Filter::No, Filter::TimedOut, Filter::Faulted];
        let mut found = Vec::from_iter(passing(query.filter).map(|row| (row, rows.value(row, query.metric))));
        let histogram = Histogram::new(found.iter().filter_map(|(_, value)| *value).collect());
        if let Some((bin, histogram)) = query.bin.zip(histogram.as_ref()) {
            found.retain(|(_, value)| value.is_some_and(|value| histogram.bin_of(value) == bin));
        }
        if query.order != Order::Played {
            let sign = if query.order == Order::Highest { -1.0 } else { 1.0 };
            let key = |value: Option<f64>| value.map_or(f64::INFINITY, |value| value * sign);
            found.sort_by(|one, other| key(one.1).total_cmp(&key(other.1)));
        }
        let page = found.iter().skip(query.skip).take(query.most.min(MOST_LISTED));
        GameList {
            flag,
            counts: filters.into_iter().map(|filter| (filter, passing(filter).count())).collect(),
            histogram,
            total: found.len(),
            games: page.map(|(row, _)| rows.view(scenario, *row)).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_histogram_has_a_bar_for_each_of_a_few_whole_numbers_and_loses_no_value() {
        let counts = |values: &[f64]| Histogram::new(values.to_vec()).map(|it| it.counts);
        assert_eq!(counts(&[]), None);
        assert_eq!(counts(&[2.5, 2.5]), Some(vec![2]));
        assert_eq!(counts(&[1.0, -1.0, 1.0, 2.0]), Some(vec![1, 0, 2, 1]));
        assert_eq!(counts(&Vec::from_iter((0..48).map(f64::from))), Some(vec![2; 24]));
        assert_eq!(counts(&[0.0, 0.25, 2.5]), Some(vec![2, 0, 0, 0, 1]));
        assert_eq!(counts(&[f64::MIN, 0.0, f64::MAX]).unwrap().iter().sum::<usize>(), 3);
    }
}
