//! Finds the parameters that bring a scenario's results nearest to people's, and says how far to trust them.
//!
//! Searches work on an emulator of the simulation. Every error that is reported comes from fresh, real games.

mod algebra;
mod appraisal;
mod emulator;
mod findings;
mod fitted;
mod folds;
mod games;
mod loss;
mod party;
mod plan;
mod predictions;
mod profile;
mod search;
mod space;
mod study;
mod targets;
#[cfg(test)]
mod tests;
mod weights;
mod wording;

pub use fitted::{Fitted, FittedPerson, FittedValue};
pub use folds::HeldOut;
pub(crate) use plan::Plan;
pub use plan::Vary;
pub use predictions::{Prediction, Score};

use crate::folder::{self, FIT, Folder, PREDICTIONS, PROFILE, REPORT};
use crate::playtest::Progress;
use crate::pool::{Cluster, Pool};
use crate::scenario::Scenario;
use crate::{report, table, words};
use games::Games;
use mindwright_core::{Diagnostic, Diagnostics, saved};
use party::Party;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use study::Study;

/// A fit, to be set up and then run. It starts as the scenario's `[fit]` says.
pub struct Fit<'a> {
    scenario: &'a Scenario,
    plan: Plan,
    /// In place of the plan's, if there are any.
    vary: Vec<Vary>,
    seed: u64,
    pool: Pool,
    out: Option<PathBuf>,
    overwrite: bool,
    progress: Box<dyn FnMut(Progress) + 'a>,
}

impl Scenario {
    /// A fit to the results under `[human]`, or to those given to [`Scenario::use_human_data`].
    pub fn fit(&self) -> Fit<'_> {
        let (plan, pool, progress) = (self.fit_plan.clone(), Pool::new(self), Box::new(|_: Progress| {}));
        Fit { scenario: self, plan, vary: Vec::new(), seed: self.seed, pool, out: None, overwrite: false, progress }
    }
}

impl<'a> Fit<'a> {
    /// Adds a parameter to fit. Those that are added take the place of all the scenario's.
    pub fn vary(mut self, vary: Vary) -> Self {
        self.vary.push(vary);
        self
    }

    /// Whether each person gets parameters of their own.
    pub fn each_person(self, each_person: bool) -> Self {
        Fit { plan: Plan { each_person, ..self.plan }, ..self }
    }

    /// The folds of the cross-validation, or 0 for none.
    pub fn folds(self, folds: usize) -> Self {
        Fit { plan: Plan { folds, ..self.plan }, ..self }
    }

    /// Games in each condition for each set of values that is tried.
    pub fn runs(self, runs: u64) -> Self {
        Fit { plan: Plan { runs: Some(runs.max(1)), ..self.plan }, ..self }
    }

    /// What the games' seeds, the values that are tried and the folds derive from.
    pub fn seed(self, seed: u64) -> Self {
        Fit { seed, ..self }
    }

    /// Threads to work on. The results do not depend on it.
    pub fn jobs(self, jobs: usize) -> Self {
        Fit { pool: self.pool.with_jobs(jobs), ..self }
    }

    /// Plays on these workers, and not on threads. The results do not depend on it.
    #[doc(hidden)]
    pub fn cluster(self, cluster: Box<dyn Cluster>) -> Self {
        Fit { pool: self.pool.with_cluster(cluster), ..self }
    }

    /// Once the flag is set, it ends with an error that [`was_stopped`](crate::was_stopped) knows. It can be resumed.
    pub fn stop_on(self, flag: Arc<AtomicBool>) -> Self {
        Fit { pool: self.pool.with_stop(flag), ..self }
    }

    /// The output folder. By default it is `results/NAME-fit`, numbered if that holds other results.
    pub fn out(self, folder: impl Into<PathBuf>) -> Self {
        Fit { out: Some(folder.into()), ..self }
    }

    /// Whether to throw away what the folder holds, and not resume or refuse.
    pub fn overwrite(self, overwrite: bool) -> Self {
        Fit { overwrite, ..self }
    }

    pub fn on_progress(self, listener: impl FnMut(Progress) + 'a) -> Self {
        Fit { progress: Box::new(listener), ..self }
    }

    /// Plays what the folder's `runs.csv` lacks, and writes `fit.json`, `profile.toml`, `predictions.csv` and
    /// `report.html`.
    pub fn run(mut self) -> Result<Fitted, Diagnostics> {
        let command = self.command();
        if !self.vary.is_empty() {
            self.plan.vary = self.vary;
        }
        self.pool.admit(self.scenario)?;
        let study = Study::new(self.scenario, self.plan, self.seed, self.pool.jobs())?;
        study.warnings.iter().for_each(|warning| (self.progress)(Progress::Warning(warning)));
        let (scenario, fingerprint) = (&study.scenario, fingerprint(&study));
        let path = self.out.unwrap_or_else(|| match self.overwrite {
            true => Path::new("results").join(&scenario.name),
            false => folder::default_path(scenario, &fingerprint),
        });
        let is_foreign = |name: &&str| !self.overwrite && path.join(name).exists() && !path.join(FIT).exists();
        if let Some(name) = [PROFILE, PREDICTIONS].into_iter().find(is_foreign) {
            let problem =
                Diagnostic::error(format!("{} is not from a fit into that folder", path.join(name).display()));
            return Err(problem.help("give another folder with `--out`, or replace it with `--overwrite`").into());
        }
        let mut folder = Folder::claim(&path, scenario, &fingerprint, self.overwrite)?;
        let (mut games, mut parties) =
            (Games::open(&study, &self.pool, &mut folder, &mut *self.progress)?, Party::all(&study));
        party::search_all(&study, &mut parties, &mut games)?;
        let fitted = findings::conclude(&study, &parties, &mut games, command, fingerprint)?;
        games.close()?;
        let json = serde_json::to_string_pretty(&fitted).map_err(|it| Diagnostic::io("write", &path.join(FIT), &it))?;
        for (name, text) in [
            (FIT, json + "\n"),
            (PROFILE, profile::write(&study, &fitted)?),
            (PREDICTIONS, predictions::csv(&fitted)),
            (REPORT, report::fit::page(scenario, &study.plan.vary, &fitted)),
        ] {
            saved::write_whole(&path.join(name), text.as_bytes())?;
        }
        Ok(fitted)
    }

    /// The command that repeats the results.
    fn command(&self) -> String {
        let (data, options): (Vec<_>, Vec<_>) = self.scenario.options.chunks(2).partition(|pair| pair[0] == "--human");
        let mut words = vec!["fit".to_owned(), self.scenario.reference.clone()];
        words.extend(data.last().map(|pair| pair[1].clone()));
        words.extend(self.vary.iter().flat_map(|vary| ["--vary".into(), vary.to_string()]));
        words.extend(self.plan.each_person.then(|| "--each-person".into()));
        let numbers =
            [("--folds", Some(self.plan.folds as u64)), ("--runs", self.plan.runs), ("--seed", Some(self.seed))];
        words.extend(numbers.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?.to_string()])).flatten());
        words::command(words.iter().chain(options.into_iter().flatten()).map(String::as_str))
    }
}

/// Of all that the results depend on, but for the minds' files, which the folder's mark lists.
fn fingerprint(study: &Study) -> String {
    let Study { scenario, human, plan, seed, .. } = study;
    let Plan { vary, metrics, each_person, quantiles, folds, runs, rounds } = plan;
    let plan = (Vec::from_iter(vary.iter().map(Vary::to_string)), metrics, each_person, quantiles, folds, runs, rounds);
    let people = format!("{:?}", (&human.parameters, &human.conditions, &human.people, &human.observations));
    let settings = (table::prefix(&scenario.defaults()), &scenario.given, &scenario.profiles);
    let all = ("fit", env!("CARGO_PKG_VERSION"), scenario.identity(), settings, plan, seed, people);
    format!("{:032x}", saved::checksum(&saved::encode(&all)))
}
