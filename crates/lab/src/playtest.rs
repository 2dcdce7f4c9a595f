//! The main job: plays a scenario's sweep into a folder, searches for its goal, and reports.

use crate::folder::{self, Folder, REPORT, RUN_FILES, RUNS, SUMMARY};
use crate::human::Human;
use crate::pool::{Batch, Cluster, Pool};
use crate::results::Results;
use crate::scenario::{Axis, Scenario};
use crate::shards::{Shard, Shards};
use crate::summary::Summary;
use crate::table::{self, Row};
use crate::tally::Tally;
use crate::{goal, outside, report, words};
use mindwright_core::{Diagnostic, Diagnostics, Limits, Set, saved};
use std::fs::{File, OpenOptions};
use std::io::{BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// How many different warnings from games are passed on.
const MOST_WARNINGS: usize = 10;

/// News from a playtest or a fit in progress.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// Something that does not stop it, such as the first fault in a game.
    Warning(&'a Diagnostic),
    /// The folder is claimed, and this many games of an earlier run were found in it.
    Started { folder: &'a Path, resumed: u64 },
    /// `firings` counts the rules, ticks and decisions of the games played this time.
    Sweeping { done: u64, games: u64, firings: u64 },
    /// `games` counts those that the search for the goal has played so far.
    Searching { done: u64, groups: u64, games: u64 },
    /// The games of a round of a fit's search; or with no round, of a check on its answer.
    Fitting { round: Option<u64>, done: u64, games: u64 },
}

/// A playtest, to be set up and then run.
pub struct Playtest<'a> {
    pub(crate) scenario: &'a Scenario,
    pub(crate) runs: u64,
    pub(crate) seed: u64,
    pub(crate) pool: Pool,
    pub(crate) out: Option<PathBuf>,
    pub(crate) overwrite: bool,
    pub(crate) fence: Option<Box<folder::Fence<'a>>>,
    pub(crate) results: Option<Results>,
    pub(crate) progress: Box<dyn FnMut(Progress) + 'a>,
}

impl Scenario {
    pub fn playtest(&self) -> Playtest<'_> {
        Playtest {
            scenario: self,
            runs: self.runs,
            seed: self.seed,
            pool: Pool::new(self),
            out: None,
            overwrite: false,
            fence: None,
            results: None,
            progress: Box::new(|_| {}),
        }
    }
}

impl<'a> Playtest<'a> {
    /// Games at each point.
    pub fn runs(self, runs: u64) -> Self {
        Playtest { runs: runs.max(1), ..self }
    }

    /// The seed of the first game at each point. The others count up from it.
    pub fn seed(self, seed: u64) -> Self {
        Playtest { seed, ..self }
    }

    /// Threads to play on. The results do not depend on it.
    pub fn jobs(self, jobs: usize) -> Self {
        Playtest { pool: self.pool.with_jobs(jobs), ..self }
    }

    /// Plays on these workers, and not on threads. The results do not depend on it.
    #[doc(hidden)]
    pub fn cluster(self, cluster: Box<dyn Cluster>) -> Self {
        Playtest { pool: self.pool.with_cluster(cluster), ..self }
    }

    /// Once the flag is set, it ends with an error that [`was_stopped`](crate::was_stopped) knows. It can be resumed.
    pub fn stop_on(self, flag: Arc<AtomicBool>) -> Self {
        Playtest { pool: self.pool.with_stop(flag), ..self }
    }

    /// The output folder. By default it is `results/NAME`, numbered if that holds other results.
    pub fn out(self, folder: impl Into<PathBuf>) -> Self {
        Playtest { out: Some(folder.into()), ..self }
    }

    /// Has the default folder lie where `fence` puts its relative path. What that refuses is not touched.
    /// Faults name their files from where it puts the empty path.
    #[doc(hidden)]
    pub fn behind(self, fence: impl Fn(&str) -> Result<PathBuf, Diagnostic> + 'a) -> Self {
        Playtest { fence: Some(Box::new(fence)), ..self }
    }

    /// Whether to throw away what the folder holds, and not resume or refuse.
    pub fn overwrite(self, overwrite: bool) -> Self {
        Playtest { overwrite, ..self }
    }

    pub fn on_progress(self, listener: impl FnMut(Progress) + 'a) -> Self {
        Playtest { progress: Box::new(listener), ..self }
    }

    /// Plays what the folder lacks, and writes `runs.csv`, `summary.json` and `report.html`.
    pub fn run(self) -> Result<Summary, Diagnostics> {
        self.run_from(None)
    }

    /// Finds what can be found wrong before any game is played, and gives people's results.
    pub(crate) fn check(&mut self) -> Result<Option<Human>, Diagnostics> {
        let scenario = self.scenario;
        self.pool.admit(scenario)?;
        let games = scenario.size().saturating_mul(self.runs);
        let all = games.saturating_mul(scenario.games_in_a_run());
        if all > scenario.limits.games {
            let message = format!(
                "the sweep has {}, more than the limit of {}",
                words::counted(all, if all > games { "game" } else { scenario.noun() }),
                words::number(scenario.limits.games as f64)
            );
            return Err(Diagnostic::error(message).help(Limits::how_to_raise("games")).into());
        }
        let problems = scenario.check_sweep();
        if problems.has_errors() {
            return Err(problems);
        }
        let human = scenario.human()?;
        for warning in problems.iter().cloned().chain(human.iter().flat_map(Human::warnings)) {
            (self.progress)(Progress::Warning(&warning));
        }
        Ok(human)
    }

    pub(crate) fn run_from(mut self, shards: Option<&Shards>) -> Result<Summary, Diagnostics> {
        let (scenario, human) = (self.scenario, self.check()?);
        let fingerprint = self.fingerprint();
        shards.iter().try_for_each(|shards| shards.check_are_of(scenario, &fingerprint))?;
        shards.iter().try_for_each(|shards| shards.check_play_alike(&self))?;
        let path = match (&self.out, &self.fence) {
            (Some(out), _) => out.clone(),
            (None, Some(fence)) => folder::fenced_path(scenario, &fingerprint, fence)?,
            (None, None) if self.overwrite => Path::new("results").join(&scenario.name),
            (None, None) => folder::default_path(scenario, &fingerprint),
        };
        self.results.iter().zip(&human).for_each(|(results, human)| results.compare_with(human.means(scenario)));
        shards.iter().try_for_each(|_| Shards::check_none_is(&path))?;
        let mut folder = Folder::claim(&path, scenario, &fingerprint, self.overwrite)?;
        shards.iter().try_for_each(|shards| shards.gather(&self, &folder.path))?;
        let tally = self.sweep(&mut folder, Shard::WHOLE, shards.is_some())?;
        let searches = goal::search_all(&mut self, &tally)?;
        let mut summary = Summary::new(&self, fingerprint, &tally, &searches, human.as_ref());
        if scenario.interface().is_outside {
            outside::review(scenario, &tally, &mut summary)?;
        }
        let json = serde_json::to_string_pretty(&summary)
            .map_err(|error| Diagnostic::io("write", &folder.path.join(SUMMARY), &error))?;
        saved::write_whole(&folder.path.join(SUMMARY), (json + "\n").as_bytes())?;
        saved::write_whole(&folder.path.join(REPORT), report::page(scenario, &summary, &tally, &searches)?.as_bytes())?;
        Ok(summary)
    }

    /// The command that repeats the results.
    pub(crate) fn command(&self) -> String {
        let (scenario, runs, seed) = (self.scenario, self.runs.to_string(), self.seed.to_string());
        words::command(
            ["playtest", &scenario.reference, "--runs", &runs, "--seed", &seed]
                .into_iter()
                .chain(scenario.options.iter().map(String::as_str)),
        )
    }

    /// Of all that the rows depend on.
    pub(crate) fn fingerprint(&self) -> String {
        let (scenario, sources) = (self.scenario, self.scenario.shelf.sources());
        let texts: Vec<(&String, &str)> = sources.iter().map(|(path, source)| (path, source.text())).collect();
        let named = |axis: &Axis| (scenario.parameters[axis.parameter].name.clone(), table::prefix(&axis.values));
        let axes: Vec<(String, String)> = scenario.axes.iter().map(named).collect();
        let settings = (
            env!("CARGO_PKG_VERSION"),
            self.runs,
            self.seed,
            table::prefix(&scenario.defaults()),
            axes,
            &scenario.profiles,
        );
        format!("{:032x}", saved::checksum(&saved::encode(&(scenario.identity(), texts, settings))))
    }

    /// Plays what the folder lacks. Rows that have just been merged have been checked already.
    pub(crate) fn sweep(&mut self, folder: &mut Folder, shard: Shard, is_merged: bool) -> Result<Tally, Diagnostics> {
        let (scenario, runs, seed) = (self.scenario, self.runs, self.seed);
        let games: u64 = shard.stretches(scenario.size(), runs).map(|(_, runs)| runs.end - runs.start).sum();
        let [path, run_files] = [RUNS, RUN_FILES].map(|name| folder.path.join(name));
        let failed = |error: std::io::Error| Diagnostic::io("write", &path, &error);
        let mut file =
            OpenOptions::new().read(true).write(true).create(true).truncate(false).open(&path).map_err(failed)?;
        let (mut tally, mut firings) = (Tally::new(scenario), 0);
        let mut length = self.resume(&file, &path, shard, None, &mut tally)?;
        if !is_merged && scenario.may_change_unseen() {
            outside::check_unchanged(scenario, &tally, &folder.path)?;
            // The failures that ended the last sweep may have been mended since.
            if tally.until_sound < tally.games {
                let kept = std::mem::replace(&mut tally, Tally::new(scenario)).until_sound;
                file.rewind().map_err(failed)?;
                length = self.resume(&file, &path, shard, Some(kept), &mut tally)?;
            }
        }
        file.set_len(length).and_then(|()| file.seek(SeekFrom::End(0))).map_err(failed)?;
        if length == 0 {
            file.write_all(table::header(scenario).as_bytes()).map_err(failed)?;
        }
        let (resumed, has_population) = (tally.games, scenario.has_population());
        (self.progress)(Progress::Started { folder: &folder.path, resumed });
        let mut to_skip = resumed;
        let batches = shard.stretches(scenario.size(), runs).flat_map(move |(index, runs)| {
            let from = runs.end.min(runs.start + to_skip);
            to_skip -= from - runs.start;
            Batch::split(scenario, index as usize, scenario.point(index), seed.wrapping_add(from), runs.end - from)
        });
        let root = self.fence.as_ref().map(|fence| fence("")).transpose()?;
        let root = root.map(|root| root.join("").display().to_string());
        let prepare = |batch: &Batch, outcomes: Vec<mindwright_sim::Outcome>| {
            let (prefix, mut text, cycles) = (
                table::prefix(&batch.point),
                String::new(),
                outcomes.iter().map(|outcome| outcome.cycles).sum::<u64>(),
            );
            for (outcome, own) in outcomes.iter().zip(batch.seeds()).filter(|(outcome, _)| !outcome.files.is_empty()) {
                let row = batch.index as u64 * runs + own.wrapping_sub(seed) + 1;
                folder::write_files(&run_files.join(row.to_string()), &outcome.files)?;
            }
            let fault = outcomes.iter().find_map(|outcome| outcome.faults.first().cloned());
            let warnings: Set<Diagnostic> = outcomes.iter().flat_map(|it| it.warnings.iter().cloned()).collect();
            let mut rows: Vec<Row> = outcomes.into_iter().map(Row::from).collect();
            if let Some(root) = &root {
                rows.iter_mut().for_each(|row| row.fault = row.fault.replace(root, ""));
            }
            let drawn = batch.seeds().filter(|_| has_population).map(|seed| scenario.person(&batch.point, seed));
            let people = drawn.collect::<Result<Vec<_>, _>>()?;
            for (at, (row, seed)) in rows.iter().zip(batch.seeds()).enumerate() {
                row.write(people.get(at).map(table::prefix).as_ref().unwrap_or(&prefix), seed, &mut text);
            }
            Ok::<_, Diagnostic>((rows, people, text, cycles, fault, warnings))
        };
        let (mut warned, mut shown, mut streak) = (false, Set::default(), outside::Streak::default());
        self.pool.play_all(scenario, batches, prepare, |batch, prepared| {
            let (rows, people, text, cycles, fault, warnings) = prepared?;
            for warning in warnings {
                if shown.len() < MOST_WARNINGS && shown.insert(warning.clone()) {
                    (self.progress)(Progress::Warning(&warning));
                }
            }
            if let Some(fault) = fault.as_ref().filter(|_| !warned) {
                (self.progress)(Progress::Warning(fault));
                warned = true;
            }
            streak.count(scenario, fault, || outside::works_elsewhere(scenario, batch.index, batch.seed))?;
            folder.mark(scenario)?;
            file.write_all(text.as_bytes()).map_err(failed)?;
            for (at, (row, seed)) in rows.iter().zip(batch.seeds()).enumerate() {
                tally.add(batch.index, seed, row, people.get(at));
                self.results.iter().for_each(|results| results.add(batch.index, seed, row));
            }
            firings += cycles;
            (self.progress)(Progress::Sweeping { done: tally.games, games, firings });
            Ok(())
        })?;
        file.sync_data().map_err(failed)?;
        Ok(tally)
    }

    /// Tallies the rows of an earlier run, or the first `kept`, and gives their length. A torn last line is dropped.
    pub(crate) fn resume(
        &self,
        file: &File,
        path: &Path,
        shard: Shard,
        kept: Option<u64>,
        tally: &mut Tally,
    ) -> Result<u64, Diagnostic> {
        let (mut reader, mut bytes, mut length, mut prefix) = (BufReader::new(file), Vec::new(), 0, String::new());
        let stretches = shard.stretches(self.scenario.size(), self.runs);
        let (mut games, mut last) = (stretches.flat_map(|(index, runs)| runs.map(move |run| (index, run))), None);
        self.results.iter().for_each(|results| results.clear(self));
        loop {
            self.pool.stop.check()?;
            bytes.clear();
            reader.read_until(b'\n', &mut bytes).map_err(|error| Diagnostic::io("read", path, &error))?;
            if bytes.last() != Some(&b'\n') || kept == Some(tally.games) {
                return Ok(length);
            }
            let (line, is_header) = (String::from_utf8_lossy(&bytes), length == 0);
            length += bytes.len() as u64;
            if is_header && line == table::header(self.scenario) {
                continue;
            }
            let number = tally.games + 1 + u64::from(!is_header);
            let (index, run) = games.next().filter(|_| !is_header).ok_or_else(|| table::changed(path, number))?;
            let (seed, point) = (self.seed.wrapping_add(run), || self.scenario.point(index));
            let person = self.scenario.has_population().then(|| self.scenario.person(&point(), seed)).transpose()?;
            if last.replace(index) != Some(index) || person.is_some() {
                prefix = table::prefix(&person.clone().unwrap_or_else(point));
            }
            let row = Row::read(self.scenario, &prefix, seed, &line).ok_or_else(|| table::changed(path, number))?;
            tally.add(index as usize, seed, &row, person.as_ref());
            self.results.iter().for_each(|results| results.add(index as usize, seed, &row));
        }
    }
}
