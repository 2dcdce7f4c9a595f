//! A playtest's rows in memory, for a reader that shows them while it goes on.

mod games;
mod heat;
mod outline;

pub use games::{GameList, GameQuery};
pub(crate) use heat::heat_map;
pub use heat::{Grounds, HeatMap};
pub use outline::SweepOutline;

use crate::folder;
use crate::human::Means;
use crate::playtest::Playtest;
use crate::recording::Played;
use crate::scenario::{Point, Scenario};
use crate::statistics::Estimate;
use crate::table::Row;
use crate::tally::Tally;
use mindwright_core::{Diagnostic, Diagnostics, Map};
use mindwright_sim::Status;
use serde::Serialize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Its clones are the same results. Each method takes the scenario that is being played.
#[derive(Clone, Default)]
pub struct Results(Arc<Mutex<Rows>>);

/// In the order of `runs.csv`, so the rows of a point lie together.
#[derive(Default)]
struct Rows {
    runs: u64,
    seed: u64,
    tally: Tally,
    human: Means,
    statuses: Vec<Status>,
    digests: Vec<u64>,
    /// One row's after another's.
    metrics: Vec<f64>,
    faults: Map<usize, String>,
}

/// A point as it stands. Its lists follow the metrics.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PointView {
    games: u64,
    timed_out: u64,
    faulted: u64,
    means: Vec<Option<Estimate>>,
    /// People's means. Empty if the scenario has none.
    people: Vec<Option<f64>>,
}

/// The game of one row.
pub struct RowGame {
    point: Point,
    pub seed: u64,
    pub digest: u64,
}

impl Playtest<'_> {
    /// Keeps every row here too, those of an earlier run included.
    #[doc(hidden)]
    pub fn keep_in(self, results: Results) -> Self {
        Playtest { results: Some(results), ..self }
    }
}

impl Results {
    fn rows(&self) -> MutexGuard<'_, Rows> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn compare_with(&self, human: Means) {
        self.rows().human = human;
    }

    pub(crate) fn clear(&self, playtest: &Playtest) {
        let (mut rows, tally) = (self.rows(), Tally::new(playtest.scenario));
        let human = std::mem::take(&mut rows.human);
        *rows = Rows { runs: playtest.runs, seed: playtest.seed, tally, human, ..Rows::default() };
    }

    pub(crate) fn add(&self, index: usize, seed: u64, row: &Row) {
        let rows = &mut *self.rows();
        rows.tally.add(index, seed, row, None);
        rows.faults.extend((!row.fault.is_empty()).then(|| (rows.statuses.len(), row.fault.clone())));
        rows.statuses.push(row.status);
        rows.digests.push(row.digest);
        rows.metrics.extend(&row.measures.metrics);
    }

    /// Up to `most` of the points that have a game, from this one on.
    pub fn points(&self, scenario: &Scenario, from: usize, most: usize) -> Vec<PointView> {
        let (rows, metrics) = (self.rows(), &scenario.interface().metrics);
        let with_people = if rows.human.is_empty() { 0 } else { metrics.len() };
        let points = rows.tally.points.iter().enumerate().skip(from).take(most).map(|(index, point)| PointView {
            games: point.games,
            timed_out: point.timed_out,
            faulted: point.faulted,
            means: metrics.iter().zip(&point.metrics).map(|(it, moments)| moments.estimate(it.yes_or_no)).collect(),
            people: (0..with_people).map(|metric| rows.human.get(&(index, metric)).copied()).collect(),
        });
        points.collect()
    }

    /// Rows count from zero.
    pub fn game(&self, scenario: &Scenario, row: usize) -> Result<RowGame, Diagnostic> {
        let rows = self.rows();
        let digest = *rows.digests.get(row).ok_or_else(|| Diagnostic::error("that game has not been played"))?;
        Ok(RowGame { point: scenario.point(row as u64 / rows.runs), seed: rows.seed_of(row), digest })
    }
}

impl Rows {
    fn seed_of(&self, row: usize) -> u64 {
        self.seed.wrapping_add(row as u64 % self.runs)
    }
}

impl RowGame {
    /// What to set, to play it alone. What a population draws follows from the seed.
    pub fn settings(&self, scenario: &Scenario) -> Map<String, String> {
        let axes = scenario.axes.iter().map(|axis| axis.parameter);
        axes.map(|at| (scenario.parameters[at].name.clone(), self.point[at].to_string())).collect()
    }

    /// From the sources as the sweep read them.
    pub fn play(&self, scenario: &Scenario) -> Result<Played, Diagnostics> {
        scenario.play_at(&self.point, self.seed, None)
    }
}

impl Scenario {
    /// Whether its own file, and every file that `earlier` has read, say to it what they said then.
    #[doc(hidden)]
    pub fn has_sources_of(&self, earlier: &Scenario) -> bool {
        self.identity() == earlier.identity()
            && folder::mark_lines(earlier).iter().all(|line| folder::is_unchanged(line, self))
    }
}
