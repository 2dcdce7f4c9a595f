//! The command line. Results go to standard output; progress and diagnostics go to standard error.

mod actr;
mod alone;
mod arguments;
mod attended;
mod console;
mod fit;
mod playtest;
mod prompt;
mod saving;
mod serve;
mod serve_jni;
mod soar;
mod studio;
mod train;
mod why;
mod why_text;

use crate::{BuiltIn, Cluster, Diagnostic, Diagnostics, Scenario};
use arguments::{Arguments, Command, Protocol, Threshold};
use clap::Parser;
use std::io::Write;
use std::path::{Path, PathBuf};

/// Why a command did not succeed.
enum Failure {
    /// Something is wrong with a model or another input. These problems have yet to be reported.
    Fault(Diagnostics),
    Usage(Diagnostic),
    /// There is nothing more to say.
    Status(u8),
}

impl<T: Into<Diagnostics>> From<T> for Failure {
    fn from(problems: T) -> Failure {
        Failure::Fault(problems.into())
    }
}

type Done = Result<(), Failure>;

/// Prints a result. A reader that has gone away is no error.
fn print(text: impl std::fmt::Display) -> Done {
    let mut out = std::io::stdout().lock();
    match write!(out, "{text}").and_then(|()| out.flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Diagnostic::error(format!("cannot write the output: {error}")).into())
        }
        _ => Ok(()),
    }
}

fn tell(text: impl std::fmt::Display) {
    let text = text.to_string();
    if !text.is_empty() {
        _ = writeln!(std::io::stderr(), "{}", text.trim_end());
    }
}

/// Runs the command, and gives its exit status. The first argument is the program's name.
pub fn main(arguments: impl IntoIterator<Item = std::ffi::OsString>) -> u8 {
    main_with(arguments, |_| {
        Err(Diagnostic::error("`--cluster` needs the Python package, and this mindwright was built with Cargo").help(
            "install the package with its extra `cluster` and use its command, or split a sweep with `--shard I/N`",
        ))
    })
}

/// Reaches the cluster at an address.
pub type Connect = fn(&str) -> Result<Box<dyn Cluster>, Diagnostic>;

/// The same, for a host that can reach clusters.
pub fn main_with(arguments: impl IntoIterator<Item = std::ffi::OsString>, connect: Connect) -> u8 {
    let Arguments { command, limit } = Arguments::parse_from(arguments);
    let (status, problems) = match dispatch(command, &limit, connect) {
        Ok(()) => (0, None),
        Err(Failure::Fault(problems)) => (1, Some(problems)),
        Err(Failure::Usage(problem)) => (2, Some(problem.into())),
        Err(Failure::Status(status)) => (status, None),
    };
    problems.into_iter().for_each(tell);
    status
}

fn dispatch(command: Command, limits: &[String], connect: Connect) -> Done {
    let reach = |address: &Option<String>| address.as_deref().map(connect).transpose();
    let checked = crate::Limits::default().overridden(limits).map_err(Failure::Usage)?;
    match command {
        Command::Playtest(options) => {
            let mut scenario = open(&options.scenario, &options.profile, &options.set, limits)?;
            options.human.iter().for_each(|file| scenario.use_human_data(file));
            playtest::run(&scenario, &options, reach(&options.cluster)?)
        }
        Command::Merge(_) if !limits.is_empty() => {
            Err(Failure::Usage(Diagnostic::error("a merge has the limits that its shards had, and takes no others")))
        }
        Command::Merge(options) => playtest::merge(&options, reach(&options.cluster)?),
        Command::Run(options) => run(&options, limits),
        Command::Why(options) => why::run(&options, limits),
        Command::Fit(options) => {
            let mut scenario = open(&options.scenario, &options.profile, &options.set, limits)?;
            options.data.iter().for_each(|file| scenario.use_human_data(file));
            fit::run(&scenario, &options, reach(&options.cluster)?)
        }
        Command::Studio(options) => studio::run(&options, limits),
        Command::Train(options) => train::run(&options, limits),
        Command::Compare { old, new, threshold, json } => compare(&old, &new, &threshold, json),
        Command::New { name, folder } => new(name, folder),
        Command::Check { files, root, json } => check(&files, root, json, limits),
        Command::Actr { models, prompt } => actr::run(&models, prompt, checked),
        Command::Soar { files, transcript: true, .. } => soar::transcribe(&files, checked),
        Command::Soar { files, prompt, .. } => soar::run(&files, prompt, checked),
        Command::Tree(options) => alone::tree(&options, checked),
        Command::Chart(options) => alone::chart(options, checked),
        Command::Plan(options) => alone::plan(&options, checked),
        Command::Serve(Protocol::Actr(options)) => serve::actr(&options, checked),
        Command::Record(options) => attended::record(&options, limits),
        Command::Serve(Protocol::Game(options)) => attended::serve(&options, limits),
        Command::Serve(Protocol::Jni(options)) => serve_jni::run(&options, limits),
    }
}

fn open(name: &Path, profiles: &[String], assignments: &[String], limits: &[String]) -> Result<Scenario, Failure> {
    let mut scenario = open_unset(name, profiles, assignments, limits)?;
    assignments.iter().try_for_each(|assignment| scenario.set_from(assignment))?;
    Ok(scenario)
}

/// The caller goes on to make the `assignments`.
fn open_unset(
    name: &Path,
    profiles: &[String],
    assignments: &[String],
    limits: &[String],
) -> Result<Scenario, Failure> {
    let mut scenario = crate::open_with(name, limits, assignments)?;
    if name.join("scenario.toml").is_file() && BuiltIn::find(&name.to_string_lossy()).is_ok() {
        tell(format_args!("Using the folder {0}, and not the built-in scenario of that name.", name.display()));
    }
    profiles.iter().try_for_each(|file| scenario.use_profile(file))?;
    Ok(scenario)
}

fn set_one_each(scenario: &mut Scenario, assignments: &[String]) -> Done {
    for (name, value) in assignments.iter().filter_map(|assignment| assignment.split_once('=')) {
        if scenario.set(name.trim(), &[value.trim()])? > 1 {
            return Err(Failure::Usage(
                Diagnostic::error(format!("one game takes one value of `{name}`")).help("`playtest` takes several"),
            ));
        }
    }
    Ok(())
}

fn run(options: &arguments::Run, limits: &[String]) -> Done {
    let is_whole = options.until.is_none() && options.resume.is_none();
    let (mut scenario, digest) = match crate::open_recording(&options.scenario).transpose()? {
        Some(_) if !options.profile.is_empty() => {
            let problem = Diagnostic::error("a recording holds all its parameters, so it takes no profile");
            return Err(Failure::Usage(problem.help("change one with `--set`")));
        }
        Some((scenario, digest)) => {
            (scenario, Some(digest).filter(|_| options.seed.is_none() && options.set.is_empty() && is_whole))
        }
        None => (open_unset(&options.scenario, &options.profile, &options.set, limits)?, None),
    };
    set_one_each(&mut scenario, &options.set)?;
    let show = |text: &str| if options.json { _ = write!(std::io::stderr(), "{text}") } else { _ = print(text) };
    let played = match (is_whole, options.trace) {
        (true, true) => scenario.trace(options.seed, show)?,
        (true, false) => scenario.play(options.seed)?,
        (false, _) => saving::play_part(&scenario, options, show)?,
    };
    if options.json { print(played.to_json() + "\n") } else { print(&played) }?;
    options.record.iter().try_for_each(|path| played.record(path))?;
    match (&options.out, played.files().next()) {
        (Some(folder), _) => played.save_files(folder)?,
        (None, Some((name, _))) => {
            tell(format_args!("To keep the files that it wrote, such as {name}, give `--out DIR`."))
        }
        (None, None) => {}
    }
    played.warnings().chain(played.faults()).for_each(tell);
    if digest.is_some_and(|digest| digest != played.digest()) {
        return Err(Diagnostic::error("this game differs from the one that was recorded")
            .help("another version of mindwright made the recording")
            .into());
    }
    if played.faults().is_empty() { Ok(()) } else { Err(Failure::Status(1)) }
}

fn compare(old: &Path, new: &Path, thresholds: &[Threshold], json: bool) -> Done {
    let (comparison, mut problems) = (crate::compare(old, new)?, Diagnostics::default());
    for Threshold { metric, amount, signed } in thresholds {
        for change in comparison.past(metric, *amount, *signed)? {
            problems.push(Diagnostic::error(format!("past the threshold of {amount}: {change}")));
        }
    }
    if json { print(serde_json::json!(comparison).to_string() + "\n") } else { print(&comparison) }?;
    if !thresholds.is_empty() && comparison.faulted[1] > comparison.faulted[0] {
        problems.push(Diagnostic::error(format!(
            "more {}s fault than before, and no threshold can judge those",
            comparison.noun().trim_end_matches('s')
        )));
    }
    if problems.is_empty() { Ok(()) } else { Err(problems.into()) }
}

fn new(name: Option<String>, folder: Option<PathBuf>) -> Done {
    let Some(name) = name else {
        let width = BuiltIn::all().iter().map(|built_in| built_in.name().len()).max().unwrap_or(0);
        return BuiltIn::all()
            .iter()
            .try_for_each(|built_in| print(format_args!("{:width$}  {}\n", built_in.name(), built_in.about())));
    };
    let folder = folder.unwrap_or_else(|| name.clone().into());
    BuiltIn::find(&name)?.copy_to(&folder)?.iter().try_for_each(|path| print(format_args!("{}\n", path.display())))?;
    tell(format_args!("Edit these files, then give {} to `mindwright playtest`.", folder.display()));
    Ok(())
}

fn check(files: &[PathBuf], root: Option<PathBuf>, json: bool, limits: &[String]) -> Done {
    let problems = crate::check_all(files, limits, root.map(actr::checked_root).transpose()?.as_deref());
    match (json, problems.is_empty()) {
        (true, _) => print(serde_json::json!(problems.iter().collect::<Vec<_>>()).to_string() + "\n")?,
        (false, true) => print("No problems found.\n")?,
        (false, false) => tell(&problems),
    }
    if problems.has_errors() { Err(Failure::Status(1)) } else { Ok(()) }
}
