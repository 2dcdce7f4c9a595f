//! What a playtest found: tallied as rows arrive, saved as `summary.json`, and put into words.

use crate::goal::{Search, Verdict};
use crate::playtest::Playtest;
use crate::scenario::{Choice, Scenario};
use crate::statistics::{Estimate, Moments};
use crate::table::Row;
use crate::words::{self, counted};
use mindwright_core::Map;
use mindwright_sim::Status;
use serde::{Deserialize, Serialize};
use std::fmt;

/// The version of `summary.json` and `runs.csv`.
pub(crate) const FORMAT: u32 = 1;

const INTERVALS: &str = "Ranges in brackets are 95% confidence intervals.";
const MOST_FAULTS: usize = 5;
const MOST_ROWS_SHOWN: usize = 40;
/// With more metrics than this, the table has a row for each, in blocks of a few points.
const FEW_METRICS: usize = 5;
const POINTS_IN_BLOCK: usize = 3;
const MOST_BLOCKS: usize = 3;

/// Places are counted to the nearest part of a scene's unit.
pub(crate) const PLACE_STEPS: f32 = 4.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct PointTally {
    pub games: u64,
    pub timed_out: u64,
    pub faulted: u64,
    /// Of the games that did not fault.
    pub metrics: Vec<Moments>,
    /// The first seed at which the headline metric was zero, and the first at which it was not.
    pub examples: [Option<u64>; 2],
    first_digest: u64,
    varied: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Tally {
    pub games: u64,
    pub points: Vec<PointTally>,
    /// By value of the first axis, place and position.
    pub places: Map<(usize, usize, [i32; 2]), u64>,
    /// The metric that the goal is about, or else the first.
    pub headline: usize,
    /// How many consecutive points share a value of the first axis, if there are others.
    pub stride: usize,
    /// Distinct faults, with the point and seed of the first game to have each.
    faults: Map<String, (usize, u64)>,
}

impl Tally {
    pub fn new(scenario: &Scenario) -> Tally {
        let panels = scenario
            .varied()
            .next()
            .filter(|axis| scenario.varied().count() > 1 && axis.values.len() <= 12)
            .map_or(1, |axis| axis.values.len());
        Tally {
            headline: scenario.goal.as_ref().map_or(0, |goal| goal.metric),
            stride: scenario.size() as usize / panels,
            ..Tally::default()
        }
    }

    pub fn add(&mut self, index: usize, seed: u64, row: &Row) {
        let metrics = &row.measures.metrics;
        if index == self.points.len() {
            self.points.push(PointTally {
                metrics: vec![Moments::default(); metrics.len()],
                first_digest: row.digest,
                ..PointTally::default()
            });
        }
        let point = &mut self.points[index];
        (self.games, point.games) = (self.games + 1, point.games + 1);
        point.timed_out += u64::from(row.status == Status::TimedOut);
        if row.status == Status::Faulted {
            point.faulted += 1;
            if self.faults.len() < MOST_FAULTS {
                self.faults.entry(row.fault.clone()).or_insert((index, seed));
            }
            return;
        }
        point.varied |= row.digest != point.first_digest;
        point
            .metrics
            .iter_mut()
            .zip(metrics)
            .filter(|(_, value)| value.is_finite())
            .for_each(|(moments, value)| moments.add(*value));
        point.examples[usize::from(metrics.get(self.headline).is_some_and(|value| *value != 0.0))].get_or_insert(seed);
        for (place, position) in
            row.measures.places.iter().enumerate().filter_map(|(place, position)| Some((place, (*position)?)))
        {
            *self
                .places
                .entry((index / self.stride, place, position.map(|along| (along * PLACE_STEPS).round() as i32)))
                .or_default() += 1;
        }
    }
}

/// The results at one point of the sweep.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PointResult {
    pub parameters: Map<String, Choice>,
    pub games: u64,
    pub timed_out: u64,
    pub faulted: u64,
    /// Over the games that did not fault; nothing if all did.
    pub metrics: Map<String, Option<Estimate>>,
}

/// What the search found for one combination of the other parameters.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    pub group: Map<String, Choice>,
    pub verdict: Verdict,
    /// The value of the varied parameter that meets the goal.
    pub value: Option<Estimate>,
    /// The metric on fresh seeds: at that value, or where it came closest.
    pub confirmed: Option<Estimate>,
    pub outside_sweep: bool,
    pub turns_back: bool,
    /// Whether any of the group's games faulted. Leaving those out can bias the answer.
    pub faults: bool,
    pub games: u64,
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GoalResult {
    pub metric: String,
    pub target: f64,
    pub vary: String,
    pub bounds: [f64; 2],
    pub question: String,
    /// The answers in a few sentences.
    pub conclusion: String,
    pub answers: Vec<Answer>,
}

/// The contents of `summary.json`. Displayed, it is the answer in words.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    pub format: u32,
    pub title: String,
    pub command: String,
    pub fingerprint: String,
    pub runs: u64,
    pub seed: u64,
    pub games: u64,
    pub timed_out: u64,
    pub faulted: u64,
    pub warnings: Vec<String>,
    pub parameters: Vec<String>,
    pub metrics: Vec<String>,
    pub goal: Option<GoalResult>,
    pub points: Vec<PointResult>,
    /// A heading and rows of results, for when there is no goal.
    #[serde(skip)]
    pub(crate) overview: Vec<Vec<String>>,
    /// Whether the rows are runs of an experiment, and not games.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub experiment: bool,
}

impl Summary {
    pub(crate) fn noun(&self) -> &'static str {
        words::noun(self.experiment)
    }

    pub(crate) fn new(playtest: &Playtest, fingerprint: String, tally: &Tally, searches: &[Search]) -> Summary {
        let (scenario, metrics) = (playtest.scenario, &playtest.scenario.interface().metrics);
        let points = (0..).zip(&tally.points).map(|(index, point)| PointResult {
            parameters: scenario.named(&scenario.point(index)),
            games: point.games,
            timed_out: point.timed_out,
            faulted: point.faulted,
            metrics: metrics
                .iter()
                .zip(&point.metrics)
                .map(|(metric, moments)| (metric.name.clone(), moments.estimate(metric.yes_or_no)))
                .collect(),
        });
        let mut summary = Summary {
            format: FORMAT,
            title: scenario.title.clone(),
            command: playtest.command(),
            fingerprint,
            runs: playtest.runs,
            seed: playtest.seed,
            games: tally.games,
            timed_out: tally.points.iter().map(|point| point.timed_out).sum(),
            faulted: tally.points.iter().map(|point| point.faulted).sum(),
            warnings: Vec::new(),
            parameters: scenario.parameters.iter().map(|parameter| parameter.name.clone()).collect(),
            metrics: metrics.iter().map(|metric| metric.name.clone()).collect(),
            goal: crate::goal::result(scenario, searches),
            points: points.collect(),
            overview: Vec::new(),
            experiment: scenario.is_experiment(),
        };
        (summary.warnings, summary.overview) = (summary.warn(scenario, tally, searches), summary.tabulate(scenario));
        summary
    }

    fn warn(&self, scenario: &Scenario, tally: &Tally, searches: &[Search]) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.faulted > 0 {
            warnings.push(format!(
                "{} of {} faulted. They are in runs.csv, and are left out of every mean.",
                words::number(self.faulted as f64),
                counted(self.games, self.noun())
            ));
        }
        let lacking = |metric: usize| {
            tally.points.iter().map(|point| point.games - point.faulted - point.metrics[metric].count).sum::<u64>()
        };
        let gaps = self.metrics.iter().enumerate().filter(|(metric, _)| lacking(*metric) > 0);
        let gaps: Vec<String> =
            gaps.map(|(metric, name)| format!("{name} in {}", counted(lacking(metric), self.noun()))).collect();
        if !gaps.is_empty() {
            warnings.push(format!("Some values are missing, and are left out of their means: {}.", gaps.join(", ")));
        }
        for (fault, (index, seed)) in &tally.faults {
            warnings.push(format!(
                "Fault: {fault}. To see it: {}",
                scenario.run_command(&scenario.point(*index as u64), *seed)
            ));
        }
        if let faulted @ 1.. = searches.iter().map(|search| search.faulted).sum::<u64>() {
            warnings.push(format!(
                "{} faulted in the search for the goal, and were left out.",
                counted(faulted, &format!("more {}", self.noun()))
            ));
        }
        let searched: u64 = searches.iter().map(|search| search.timed_out).sum();
        if self.timed_out + searched > 0 {
            let more = if searched > 0 {
                format!(" (and {} in the search for the goal)", words::number(searched as f64))
            } else {
                String::new()
            };
            warnings.push(format!(
                "{} of {} reached the time limit{more}. They count as they stood then.",
                words::number(self.timed_out as f64),
                counted(self.games, "game")
            ));
        }
        // A few short games may be alike by chance, unless they are so at every point.
        let repeated = || tally.points.iter().filter(|point| point.games - point.faulted > 1);
        let alike = repeated().filter(|point| !point.varied).count();
        if alike > 0 && !self.metrics.is_empty() && (self.runs >= 20 || alike == repeated().count()) {
            let place = if alike == repeated().count() {
                "every point".into()
            } else {
                format!("{alike} of {}", counted(tally.points.len() as u64, "point"))
            };
            let noun = self.noun();
            warnings.push(format!("Different seeds gave identical {noun}s at {place}. The intervals there mean nothing: it is one {noun}, repeated."));
        }
        warnings
    }

    fn tabulate(&self, scenario: &Scenario) -> Vec<Vec<String>> {
        let (metrics, varied) =
            (&scenario.interface().metrics, || scenario.varied().map(|axis| &scenario.parameters[axis.parameter]));
        let heading =
            varied().map(|parameter| parameter.name.clone()).chain(metrics.iter().map(|metric| metric.label.clone()));
        let rows = self.points.iter().take(self.points_shown()).map(|point| {
            let means = metrics
                .iter()
                .zip(point.metrics.values())
                .map(|(metric, mean)| mean.map_or("none".into(), |mean| words::estimate(metric, mean)));
            varied().map(|parameter| point.parameters[&parameter.name].to_string()).chain(means).collect()
        });
        let (heading, rows): (Vec<String>, Vec<Vec<String>>) = (heading.collect(), rows.collect());
        if metrics.len() <= FEW_METRICS {
            return [heading].into_iter().chain(rows).collect();
        }
        let turned = |block: &[Vec<String>]| -> Vec<Vec<String>> {
            let line = |column: usize| [&heading].into_iter().chain(block).map(|row| row[column].clone()).collect();
            (0..heading.len()).map(line).collect()
        };
        let blocks = rows.chunks(POINTS_IN_BLOCK).map(turned).collect::<Vec<_>>().join(&Vec::new());
        let heading = varied().next().is_none().then(|| vec!["metric".into(), "mean".into()]);
        heading.into_iter().chain(blocks).collect()
    }

    fn points_shown(&self) -> usize {
        if self.metrics.len() <= FEW_METRICS { MOST_ROWS_SHOWN } else { POINTS_IN_BLOCK * MOST_BLOCKS }
    }

    /// A heading, and a row for each answer if there are several, or else for each of the first points.
    pub(crate) fn rows(&self) -> Vec<Vec<String>> {
        let Some(goal) = self.grouped_goal() else { return self.overview.clone() };
        let heading =
            goal.answers.iter().take(1).flat_map(|answer| answer.group.keys().cloned()).chain(["answer".into()]);
        let rows = goal
            .answers
            .iter()
            .map(|answer| answer.group.values().map(Choice::to_string).chain([answer.text.clone()]).collect());
        [heading.collect()].into_iter().chain(rows).collect()
    }

    pub(crate) fn grouped_goal(&self) -> Option<&GoalResult> {
        self.goal.as_ref().filter(|goal| goal.answers.len() > 1)
    }

    /// What the table leaves to be said.
    pub(crate) fn footnote(&self) -> String {
        let hidden = self.points.len().saturating_sub(self.points_shown()) as u64;
        let more = (self.grouped_goal().is_none() && hidden > 0)
            .then(|| format!(" summary.json has {}.", counted(hidden, "more point")));
        format!("{INTERVALS}{}", more.unwrap_or_default())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = format!("{}: {}\n\n", self.title, counted(self.games, self.noun()));
        if let Some(goal) = &self.goal {
            text += &format!("{}\n{}\n\n", goal.question, goal.conclusion);
        }
        text += &match (&self.goal, self.grouped_goal()) {
            (Some(_), None) => format!("{INTERVALS}\n"),
            _ => format!("{}\n{}\n", words::columns(&self.rows()), self.footnote()),
        };
        self.warnings.iter().for_each(|warning| text += &format!("{warning}\n"));
        formatter.write_str(&text.replace(|c: char| c.is_control() && c != '\n', " "))
    }
}
