//! Adds people's games to a file that `fit` reads, and leads a person through each condition of the user's own game.

use crate::human::check_person;
use crate::recording::Played;
use crate::scenario::{Axis, Point, Scenario};
use crate::table;
use mindwright_core::{Diagnostic, Diagnostics, Limits, Source, Timing};
use std::fs::{File, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The columns that say which game a row is, and that a reader of results passes over.
pub(crate) const PROVENANCE: [&str; 2] = ["seed", "recording"];

/// One person's games. Each is on the disk as soon as it has ended.
pub struct Sitting<'a> {
    scenario: &'a Scenario,
    /// The axes that change the game. The others are about the minds.
    conditions: Vec<Axis>,
    results: Results<'a>,
}

/// A file of people's results, open for one person's rows.
pub(crate) struct Results<'a> {
    person: &'a str,
    /// The parameters that it has columns for.
    conditions: Vec<usize>,
    path: PathBuf,
    file: File,
    /// How many rows the person has.
    played: u64,
}

impl Scenario {
    #[doc(hidden)]
    pub fn check_is_own_game(&self) -> Result<(), Diagnostic> {
        if self.interface().is_outside && self.interface().timing == Timing::Frames {
            return Ok(());
        }
        Err(Diagnostic::error(format!("the world of `{}` is not your own game", self.name))
            .help("give `command` or `roles` under [world], and no `name`"))
    }

    /// Goes on from the games that `person` already has in the file.
    #[doc(hidden)]
    pub fn sitting<'a>(&'a self, person: &'a str, path: &Path) -> Result<Sitting<'a>, Diagnostic> {
        let is_condition =
            |axis: &&Axis| self.shapes_world(axis.parameter, (axis.values.len() == 1).then_some("settings"));
        let conditions = Vec::from_iter(self.axes.iter().filter(is_condition).cloned());
        let results = Results::open(self, conditions.iter().map(|axis| axis.parameter).collect(), person, path)?;
        Ok(Sitting { scenario: self, conditions, results })
    }
}

fn line(cells: impl Iterator<Item = String>) -> String {
    Vec::from_iter(cells).join(",") + "\n"
}

fn heading(scenario: &Scenario, conditions: &[usize]) -> String {
    let names = conditions.iter().map(|parameter| &*scenario.parameters[*parameter].name);
    let names = names.chain(scenario.interface().metrics.iter().map(|metric| &*metric.name));
    line(["person"].into_iter().chain(names).chain(PROVENANCE).map(table::cell))
}

fn has_heading(text: &str, heading: &str) -> bool {
    text.is_empty() || text.lines().next() == heading.lines().next()
}

/// The name of the folder, beside a file of people's results, that holds the recordings of its games.
#[doc(hidden)]
pub fn recordings_folder(path: &Path) -> String {
    format!("{}-recordings", path.file_stem().unwrap_or_default().to_string_lossy())
}

impl<'a> Results<'a> {
    /// Whether the file is yet to be made, or has these columns.
    pub fn fits(scenario: &Scenario, conditions: &[usize], path: &Path) -> bool {
        let is_alike = |old: Arc<Source>| has_heading(old.text(), &heading(scenario, conditions));
        !path.exists() || path.is_file() && Source::read(path, &Limits::default()).is_ok_and(is_alike)
    }

    pub fn open(scenario: &Scenario, conditions: Vec<usize>, person: &'a str, path: &Path) -> Result<Self, Diagnostic> {
        check_person(person)?;
        let heading = heading(scenario, &conditions);
        let failed = |error: std::io::Error| Diagnostic::io("write", path, &error);
        let mut file = OpenOptions::new().append(true).create(true).open(path).map_err(failed)?;
        let old = Source::read(path, &Limits::default())?;
        if str::from_utf8(&std::fs::read(path).map_err(failed)?).is_err() {
            return Err(Diagnostic::error(format!("{} is not UTF-8, so rows cannot be added to it", path.display()))
                .help("save it as UTF-8, or use another file"));
        }
        match old.text() {
            "" => file.write_all(heading.as_bytes()).map_err(failed)?,
            text if !has_heading(text, &heading) => {
                return Err(Diagnostic::error(format!("{} has other columns than {}", path.display(), heading.trim()))
                    .help("give another file with `--out`"));
            }
            text if !text.ends_with('\n') => file.write_all(b"\n").map_err(failed)?,
            _ => {}
        }
        let own = table::cell(person) + ",";
        let played = old.text().lines().skip(1).filter(|row| row.starts_with(&own)).count() as u64;
        Ok(Results { person, conditions, path: path.to_owned(), file, played })
    }

    /// Writes a game's recording under a new name, and gives its path from the file's folder.
    pub fn record(&self, played: &Played) -> Result<String, Diagnostic> {
        let (folder, place) = (recordings_folder(&self.path), |name: &str| self.path.with_file_name(name));
        std::fs::create_dir_all(place(&folder)).map_err(|error| Diagnostic::io("create", &place(&folder), &error))?;
        let stem = String::from_iter(self.person.chars().take(40).map(|c| if c.is_alphanumeric() { c } else { '_' }));
        let mut names = (self.played + 1..).map(|number| format!("{folder}/{stem}-{number}.recording"));
        let name = names.find(|name| place(name).symlink_metadata().is_err()).unwrap_or_default();
        played.record(place(&name)).map(|()| name)
    }

    pub fn add(&mut self, point: &Point, played: &Played, recording: &str) -> Result<(), Diagnostic> {
        let conditions: Point = self.conditions.iter().map(|parameter| point[*parameter].clone()).collect();
        let provenance = [played.origin().1.to_string(), table::cell(recording)];
        let results = line(played.metrics().map(|(_, value)| value.to_string()).chain(provenance));
        let row = format!("{},{}{results}", table::cell(self.person), table::prefix(&conditions));
        let written = self.file.write_all(row.as_bytes()).and_then(|()| self.file.sync_data());
        written.map_err(|error| Diagnostic::io("write", &self.path, &error))?;
        self.played += 1;
        Ok(())
    }
}

impl Sitting<'_> {
    /// How many games make one round of all the conditions.
    pub fn round(&self) -> u64 {
        self.conditions.iter().fold(1, |size, axis| size.saturating_mul(axis.values.len() as u64))
    }

    /// The next game. Each round has the next seed, so that people meet the games that a playtest's minds do.
    fn next(&self) -> (Point, u64) {
        let point = self.scenario.point_among(&self.conditions, self.results.played % self.round());
        (point, self.scenario.seed.wrapping_add(self.results.played / self.round()))
    }

    /// Plays the next game. One that faults, or that the person leaves, gets no row.
    pub fn play(&mut self) -> Result<Played, Diagnostics> {
        let (point, seed) = self.next();
        let played = self.scenario.play_at(&point, seed, None)?;
        if let Some(fault) = played.faults().first() {
            return Err(fault.clone().into());
        }
        let recorded = self.results.record(&played);
        self.results.add(&point, &played, recorded.as_deref().unwrap_or(""))?;
        Ok(recorded.map(|_| played)?)
    }
}
