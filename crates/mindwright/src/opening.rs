//! Finds what a user's name for a scenario refers to.

use crate::BuiltIn;
use crate::techniques::Technique;
use mindwright_core::{Diagnostic, Diagnostics, Limits, Registry, Shelf, Source};
use mindwright_lab::{Job, Scenario, Shards};
use std::path::{Path, PathBuf};

/// The scenario of a folder.
pub(crate) const USUAL_FILE: &str = "scenario.toml";

/// Opens a scenario file, a folder that has a `scenario.toml`, or failing those a built-in scenario.
pub fn open(scenario: impl AsRef<Path>) -> Result<Scenario, Diagnostics> {
    open_with_limits(scenario, &[])
}

/// As [`open`], with limits written `NAME=N` that override the scenario's own.
pub fn open_with_limits(scenario: impl AsRef<Path>, limits: &[String]) -> Result<Scenario, Diagnostics> {
    open_with(scenario.as_ref(), limits, &[])
}

/// As [`open_with_limits`], for a caller that will go on to set parameters as these `NAME=V1,V2` say.
/// The world is first loaded with those values, since a game's command may not run with the file's own.
#[doc(hidden)]
pub fn open_with(given: &Path, limits: &[String], assignments: &[String]) -> Result<Scenario, Diagnostics> {
    let reference = given.to_string_lossy();
    match BuiltIn::find(&reference) {
        Ok(built_in) if !file_of(given).is_file() => return built_in.open(limits),
        Err(unknown) if !given.exists() && given.extension().is_none() && given.components().count() == 1 => {
            return Err(unknown.into());
        }
        _ => {}
    }
    if let Some(technique) = Technique::of(given) {
        let alone = technique.command().map(|command| format!(", or run it alone with `mindwright {command}`"));
        let help = format!("name it under [[agents]] in a scenario{}", alone.unwrap_or_default());
        return Err(Diagnostic::error(format!("{reference} is a mind, not a scenario")).help(help).into());
    }
    from_disk(given, crate::registry(), limits, assignments)
}

/// Opens a scenario's file without running its command. That fails if only the game can say what it declares.
pub(crate) fn open_inert(path: &Path, limits: &[String]) -> Result<Scenario, Diagnostics> {
    from_disk(path, replaying(""), limits, &[])
}

fn file_of(given: &Path) -> PathBuf {
    if given.is_dir() { given.join(USUAL_FILE) } else { given.to_owned() }
}

/// Opens a scenario's file or folder with these loaders.
pub(crate) fn from_disk(
    given: &Path,
    registry: Registry,
    limits: &[String],
    assignments: &[String],
) -> Result<Scenario, Diagnostics> {
    let path = file_of(given);
    let source = Source::read(&path, &Limits::default().overridden(limits)?)?;
    let shelf = Shelf::on_disk(path.parent().unwrap_or(Path::new("")));
    let firsts = assignments.iter().filter_map(|assignment| assignment.split_once('='));
    let firsts =
        firsts.map(|(name, values)| (name.trim().into(), values.split(',').next().unwrap_or("").trim().into()));
    Scenario::parse_for(&given.to_string_lossy(), source, shelf, registry, limits, &firsts.collect())
}

/// What `ACT-R:` stands for when a model file is loaded outside any scenario: `$ACTR_ROOT`, or else the nearest folder
/// above the file that has a `tutorial`, or else the working folder.
#[doc(hidden)]
pub fn default_root(file: &Path) -> PathBuf {
    std::env::var_os("ACTR_ROOT").filter(|root| !root.is_empty()).map(PathBuf::from).unwrap_or_else(|| {
        let file = file.canonicalize().unwrap_or_default();
        file.ancestors().skip(1).find(|folder| folder.join("tutorial").is_dir()).map_or(".".into(), PathBuf::from)
    })
}

/// The scenario that plays a recorded game, and that game's digest. Nothing if `path` is not a recording.
pub fn open_recording(path: impl AsRef<Path>) -> Option<Result<(Scenario, u64), Diagnostics>> {
    let path = path.as_ref();
    let small = path.metadata().is_ok_and(|file| file.is_file() && file.len() < 1 << 30);
    Scenario::from_recording(&path.to_string_lossy(), &small.then(|| std::fs::read(path).ok())??, replaying)
}

/// Opens the scenario that these shards were played from, with the same options, to [merge](crate::Playtest::merge) them.
pub fn open_shards(shards: &Shards) -> Result<Scenario, Diagnostics> {
    shards.check_are_named()?;
    let (name, assignments) = (shards.scenario(), shards.option("--set"));
    let mut scenario =
        open_with(Path::new(name), &shards.option("--limit"), &assignments).map_err(|mut problems| {
            let problem = Diagnostic::error(format!("the merge needs {name}, which the shards were played from"));
            problems.push(problem.help("run it in the folder that they were started in"));
            problems
        })?;
    shards.option("--profile").iter().try_for_each(|file| scenario.use_profile(file))?;
    assignments.iter().try_for_each(|assignment| scenario.set_from(assignment))?;
    shards.option("--human").iter().for_each(|file| scenario.use_human_data(file));
    Ok(scenario)
}

/// Loads what a cluster's worker has been sent.
#[doc(hidden)]
pub fn open_job(bytes: &[u8]) -> Result<Job, Diagnostics> {
    Job::unpack(bytes, crate::registry())
}

/// With none of a binding's loaders, since those run code that no limit holds.
#[cfg(feature = "wire")]
pub(crate) fn replaying(tape: &str) -> Registry {
    crate::outside::replayed(crate::techniques::own_registry(), tape)
}

#[cfg(not(feature = "wire"))]
fn replaying(_: &str) -> Registry {
    crate::techniques::own_registry()
}
