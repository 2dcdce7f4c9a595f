//! Finds what a user's name for a scenario refers to.

use crate::BuiltIn;
use mindwright_core::{Diagnostic, Diagnostics, Limits, Shelf, Source};
use mindwright_lab::Scenario;
use std::path::Path;

/// The scenario of a folder.
pub(crate) const USUAL_FILE: &str = "scenario.toml";

/// Opens a scenario file, a folder that has a `scenario.toml`, or failing those a built-in scenario.
pub fn open(scenario: impl AsRef<Path>) -> Result<Scenario, Diagnostics> {
    open_with_limits(scenario, &[])
}

/// As [`open`], with limits written `NAME=N` that override the scenario's own.
pub fn open_with_limits(scenario: impl AsRef<Path>, limits: &[String]) -> Result<Scenario, Diagnostics> {
    let (given, reference) = (scenario.as_ref(), scenario.as_ref().to_string_lossy());
    let path = if given.is_dir() { given.join(USUAL_FILE) } else { given.to_owned() };
    match BuiltIn::find(&reference) {
        Ok(built_in) if !path.is_file() => return built_in.open(limits),
        Err(unknown) if !given.exists() && given.extension().is_none() && given.components().count() == 1 => {
            return Err(unknown.into());
        }
        _ if crate::registry().mind(&reference).is_ok() => {
            let problem = Diagnostic::error(format!("{reference} is a mind, not a scenario"));
            return Err(problem
                .help("name it under [[agents]] in a scenario, or run it alone with `mindwright actr`")
                .into());
        }
        _ => {}
    }
    let source = Source::read(&path, &Limits::default().overridden(limits)?)?;
    Scenario::parse(
        &reference,
        source,
        Shelf::on_disk(path.parent().unwrap_or(Path::new(""))),
        crate::registry(),
        limits,
    )
}

/// The scenario that plays a recorded game, and that game's digest. Nothing if `path` is not a recording.
pub fn open_recording(path: impl AsRef<Path>) -> Option<Result<(Scenario, u64), Diagnostics>> {
    let path = path.as_ref();
    let small = path.metadata().is_ok_and(|file| file.is_file() && file.len() < 1 << 30);
    Scenario::from_recording(&path.to_string_lossy(), &small.then(|| std::fs::read(path).ok())??, crate::registry())
}
