//! One game, and the recording that plays it again.

use crate::guest::Guest;
use crate::scenario::{Choice, Point, Scenario};
use crate::{folder, table, words};
use mindwright_core::saved::{self, Format};
use mindwright_core::{Diagnostic, Diagnostics, Map, Metric, Registry, Shelf, Source};
use mindwright_sim::{Game, Outcome, Status};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

const RECORDING: Format = Format { kind: "recording", version: 1 };

/// All that a game came from, as JSON inside the sealed file, so that later versions can add to it.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Recording {
    scenario: Arc<Source>,
    files: Map<String, Arc<Source>>,
    /// Where the scenario's folder was, which the paths of files outside it depend on.
    #[serde(default)]
    home: String,
    parameters: Map<String, Choice>,
    /// As `NAME=N`.
    limits: Vec<String>,
    seed: u64,
    digest: u64,
    /// What came from a game in another process.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tape: Option<String>,
    /// What a person did in it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    guest: Option<Guest>,
}

/// A game that has been played. Displayed, it is how the game ended and its metrics.
#[derive(Clone, Debug)]
pub struct Played {
    outcome: Outcome,
    metrics: Vec<Metric>,
    recording: Recording,
    /// Whether its sources and seed alone play it again.
    is_repeatable: bool,
    is_outside: bool,
}

impl Scenario {
    /// Plays one game at the parameters' present values, with the scenario's seed if none is given.
    pub fn play(&self, seed: Option<u64>) -> Result<Played, Diagnostics> {
        self.play_while(seed, false, None, |_| true)
    }

    /// As [`Scenario::play`], and hands over each mind's trace and actions as they come, or what an experiment printed.
    pub fn trace(&self, seed: Option<u64>, mut reader: impl FnMut(&str)) -> Result<Played, Diagnostics> {
        self.play_at(&self.defaults(), seed.unwrap_or(self.seed), Some(&mut reader))
    }

    /// As [`Scenario::play`], and asks after each step whether to go on. `goes_on` gets that step's trace, if any.
    /// Setting `stop` breaks off a step that is long.
    #[doc(hidden)]
    pub fn play_while(
        &self,
        seed: Option<u64>,
        is_tracing: bool,
        stop: Option<Arc<AtomicBool>>,
        mut goes_on: impl FnMut(&str) -> bool,
    ) -> Result<Played, Diagnostics> {
        self.play_watched(&self.defaults(), seed.unwrap_or(self.seed), is_tracing, stop, &mut goes_on)
    }

    pub(crate) fn play_at(
        &self,
        point: &Point,
        seed: u64,
        mut reader: Option<&mut dyn FnMut(&str)>,
    ) -> Result<Played, Diagnostics> {
        self.play_watched(point, seed, reader.is_some(), None, &mut |text| {
            reader.iter_mut().for_each(|reader| reader(text));
            true
        })
    }

    fn play_watched(
        &self,
        point: &Point,
        seed: u64,
        is_tracing: bool,
        stop: Option<Arc<AtomicBool>>,
        goes_on: &mut dyn FnMut(&str) -> bool,
    ) -> Result<Played, Diagnostics> {
        let (mut game, mut has_more) = (Game::new(&self.setup_for(point, seed)?, seed), true);
        game.keep_tape();
        stop.into_iter().for_each(|flag| game.stop_on(flag));
        if is_tracing {
            game.start_tracing();
        }
        while has_more {
            has_more = game.step();
            if !goes_on(&game.take_trace()) {
                return Err(Diagnostic::error("the game was stopped").into());
            }
        }
        let mut played = self.unplayed_at(point, seed).with(game.play(), &self.shelf, true);
        played.recording.tape = game.tape();
        Ok(played)
    }

    /// All that is known of a game at the parameters' present values before it is played.
    pub(crate) fn unplayed(&self, seed: u64) -> Played {
        self.unplayed_at(&self.defaults(), seed)
    }

    fn unplayed_at(&self, point: &Point, seed: u64) -> Played {
        let warnings = if self.is_experiment() { Diagnostics::default() } else { self.check_defaults() };
        let recording = Recording {
            scenario: self.source.clone(),
            files: Map::default(),
            home: self.shelf.home().to_owned(),
            parameters: self.named(&self.person(point, seed).unwrap_or_else(|_| point.clone())),
            limits: self.limits_in_full(),
            seed,
            digest: 0,
            tape: None,
            guest: self.guest.clone(),
        };
        let (outcome, metrics) = (Outcome { warnings, ..Outcome::default() }, self.interface().metrics.clone());
        Played { outcome, metrics, recording, is_repeatable: false, is_outside: self.interface().is_outside }
    }

    /// The scenario of a recording, set to its game; and that game's digest. Nothing if `bytes` are no recording.
    /// `registry` gives the loaders that play a tape, which is empty if it has none.
    #[doc(hidden)]
    pub fn from_recording(
        reference: &str,
        bytes: &[u8],
        registry: impl FnOnce(&str) -> Registry,
    ) -> Option<Result<(Scenario, u64), Diagnostics>> {
        RECORDING.recognises(bytes).then(|| {
            let recording: Recording = serde_json::from_slice(RECORDING.open(bytes)?)
                .map_err(|error| Diagnostic::io("read", Path::new(reference), &error))?;
            let mut scenario = Scenario::parse(
                reference,
                recording.scenario,
                Shelf::holding(&recording.home, recording.files),
                registry(recording.tape.as_deref().unwrap_or_default()),
                &recording.limits,
            )?;
            recording
                .parameters
                .iter()
                .try_for_each(|(name, value)| scenario.set(name, &[value.to_string()]).map(drop))?;
            scenario.seed = recording.seed;
            recording.guest.into_iter().try_for_each(|guest| scenario.receive(guest))?;
            Ok((scenario, recording.digest))
        })
    }

    /// The command that plays one game of the sweep.
    pub(crate) fn run_command(&self, point: &Point, seed: u64) -> String {
        let mut options = vec!["run".to_owned(), self.reference.clone(), "--seed".to_owned(), seed.to_string()];
        for axis in &self.axes {
            options.extend([
                "--set".to_owned(),
                format!("{}={}", self.parameters[axis.parameter].name, point[axis.parameter]),
            ]);
        }
        options.extend(
            self.options.chunks(2).filter(|pair| matches!(&*pair[0], "--limit" | "--profile")).flatten().cloned(),
        );
        words::command(options.iter().map(String::as_str))
    }
}

impl Played {
    /// Completes what [`Scenario::unplayed`] gave.
    pub(crate) fn with(mut self, mut outcome: Outcome, shelf: &Shelf, is_repeatable: bool) -> Played {
        let in_play = std::mem::replace(&mut outcome.warnings, self.outcome.warnings);
        outcome.warnings.absorb(in_play);
        (self.recording.files, self.recording.digest) = (shelf.sources(), outcome.digest);
        Played { outcome, is_repeatable, ..self }
    }

    pub(crate) fn with_guest(mut self, guest: Guest) -> Played {
        self.recording.guest = Some(guest);
        self
    }

    /// Its parameters, as they were drawn, and its seed.
    #[doc(hidden)]
    pub fn origin(&self) -> (&Map<String, Choice>, u64) {
        (&self.recording.parameters, self.recording.seed)
    }

    /// Each metric's name and value.
    pub fn metrics(&self) -> impl Iterator<Item = (&str, f64)> {
        self.metrics.iter().map(|metric| metric.name.as_str()).zip(self.outcome.measures.metrics.iter().copied())
    }

    pub fn timed_out(&self) -> bool {
        self.outcome.status == Status::TimedOut
    }

    pub fn faults(&self) -> &[Diagnostic] {
        &self.outcome.faults
    }

    /// What may be wrong with its minds, and the mistakes that they made and survived.
    pub fn warnings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.outcome.warnings.iter()
    }

    /// The files that an experiment wrote: each a relative path and its text. They are not on disk yet.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.outcome.files.iter().map(|(path, text)| (path.as_str(), text.as_str()))
    }

    /// Writes those files into `folder`.
    pub fn save_files(&self, folder: impl AsRef<Path>) -> Result<(), Diagnostic> {
        folder::write_files(folder.as_ref(), &self.outcome.files)
    }

    pub(crate) fn tape(&self) -> &str {
        self.recording.tape.as_deref().unwrap_or_default()
    }

    /// Equal games have equal digests.
    pub fn digest(&self) -> u64 {
        self.outcome.digest
    }

    /// The metrics and `status`, as one object.
    pub fn to_json(&self) -> String {
        let metrics = self.metrics().map(|(name, value)| (name, Choice::Number(value)));
        let all: Map<&str, Choice> =
            metrics.chain([("status", Choice::Word(table::status_word(self.outcome.status).into()))]).collect();
        serde_json::to_string(&all).unwrap_or_default()
    }

    /// Writes a recording, which holds the game's sources and so outlives edits to them.
    /// It plays a whole game from one set of sources, so a game that has not ended, or was patched, is refused.
    pub fn record(&self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        let path = path.as_ref();
        let refuse =
            |why| Err(Diagnostic::error(format!("this game cannot be recorded: {why}")).help("save it instead"));
        if !self.is_repeatable {
            return refuse("it was patched in the middle, and a recording plays one set of sources from the start");
        } else if self.outcome.status == Status::Playing {
            return refuse("it has not ended, and a recording plays to the end");
        } else if self.is_outside && self.recording.tape.is_none() {
            let problem = Diagnostic::error("this game cannot be recorded: it said more than a recording holds");
            return Err(problem.help("send only the percepts that change, or fewer frames"));
        }
        let json = serde_json::to_vec(&self.recording).map_err(|error| Diagnostic::io("write", path, &error))?;
        replace_own(path, RECORDING, &RECORDING.seal(&json))
    }
}

/// Writes a sealed file, over nothing but another of its kind.
pub(crate) fn replace_own(path: &Path, format: Format, sealed: &[u8]) -> Result<(), Diagnostic> {
    check_own(path, format).and_then(|()| saved::write_whole(path, sealed))
}

/// Refuses a path that [`replace_own`] would.
pub(crate) fn check_own(path: &Path, format: Format) -> Result<(), Diagnostic> {
    let is_other =
        |old: Vec<u8>| !old.is_empty() && !format.recognises(old.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&old));
    if path.is_dir() || path.is_file() && std::fs::read(path).is_ok_and(is_other) {
        return Err(Diagnostic::error(format!("{} exists and is not a {}", path.display(), format.kind))
            .help("give another name"));
    }
    match path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        Some(folder) => Err(Diagnostic::io("write", path, &format_args!("there is no folder {}", folder.display()))),
        None => Ok(()),
    }
}

impl fmt::Display for Played {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let given = self.recording.parameters.iter().map(|(name, value)| vec![name.clone(), value.to_string()]);
        let state =
            [("seed", self.recording.seed.to_string()), ("status", table::status_word(self.outcome.status).into())];
        let rest = state.into_iter().chain(self.metrics().map(|(name, value)| (name, value.to_string())));
        formatter.write_str(&words::columns(
            &given.chain(rest.map(|(name, value)| vec![name.into(), value])).collect::<Vec<_>>(),
        ))
    }
}
