//! What the commands take.

use clap::{Args, Parser, Subcommand, value_parser};
use std::net::IpAddr;
use std::path::PathBuf;

/// Human-like agents for games and simulations.
#[derive(Parser)]
#[command(version, after_help = "To begin: mindwright playtest pacman")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Change a limit on what a model may use, such as step_work or memory_mib
    #[arg(long, global = true, value_name = "NAME=N", value_parser = assignment, display_order = 100)]
    pub limit: Vec<String>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play a scenario's sweep, print the answer, and write runs.csv, summary.json and report.html
    Playtest(Playtest),
    /// Open the browser tool on a folder, a scenario, a mind or a recording
    Studio(super::studio::Options),
    /// Join the shards of a sweep, and write what one playtest of all of it would have
    Merge(Merge),
    /// Play one game, or a recording of one
    Run(Run),
    /// Say what led to an action in one game, or what kept a rule or node from running
    Why(super::why::Why),
    /// Play a series of games, and save what one mind has learnt
    Train(super::train::Train),
    /// Say what changed between two playtests, pairing their games by seed
    Compare {
        /// The earlier playtest's output folder
        old: PathBuf,
        /// The later one's
        new: PathBuf,
        /// Fail if a metric clearly changed by more than this, overall or in any group: won=0.05, or won=-0.05 for a fall only
        #[arg(long, value_name = "METRIC=AMOUNT", value_parser = threshold)]
        threshold: Vec<Threshold>,
        /// Print every change as JSON
        #[arg(long)]
        json: bool,
    },
    /// Find the parameters that best match people's results, and write profile.toml, fit.json and report.html
    Fit(Fit),
    /// Let a person play your game, and add their results to a file that `fit` reads
    Record(super::attended::Record),
    /// Copy a built-in scenario out as files to edit; with no name, list them
    New {
        name: Option<String>,
        /// Where to put them [default: a folder called NAME]
        #[arg(value_name = "DIR")]
        folder: Option<PathBuf>,
    },
    /// Load minds or scenarios and report every problem
    Check {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// The folder that ACT-R: means in a Lisp file's logical paths [default: as for `actr`]
        #[arg(long, value_name = "DIR")]
        root: Option<PathBuf>,
        /// Print the problems as a JSON array
        #[arg(long)]
        json: bool,
    },
    /// Load ACT-R files and print what Lisp ACT-R prints; with none, give a prompt
    Actr {
        #[command(flatten)]
        models: Models,
        /// Give a prompt after loading the files
        #[arg(long)]
        prompt: bool,
    },
    /// Load Soar files and carry out their commands; with none, give a prompt
    Soar {
        /// Soar files to load, in order
        #[arg(value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Give a prompt after loading the files
        #[arg(long)]
        prompt: bool,
        /// Give each file an agent of its own, and print only what rules write and what commands report
        #[arg(long, requires = "files", conflicts_with = "prompt")]
        transcript: bool,
    },
    /// Tick a behaviour tree alone, and print its status and blackboard after each tick
    Tree(Tree),
    /// Run a statechart alone, and print its logs and the final state that it reaches
    Chart(Chart),
    /// Print a plan for an HDDL problem, in the planning competition's format
    Plan(Plan),
    /// Let other programs drive a mind
    #[command(subcommand)]
    Serve(Protocol),
}

#[derive(Subcommand)]
pub enum Protocol {
    /// Speak ACT-R 7's remote interface, as its tutorial's actr.py does
    Actr(ServeActr),
    /// Play a scenario's minds in a game that you start yourself, such as from its editor
    Game(super::attended::ServeGame),
    /// Offer a scenario's world to models over the JSON Network Interface
    Jni(super::serve_jni::ServeJni),
}

#[derive(Args)]
pub struct Models {
    /// Lisp files to load, in order
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The folder that ACT-R: means in a logical path [default: $ACTR_ROOT, else the nearest folder above the first file
    /// that holds a `tutorial` folder, else the current one]
    #[arg(long, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// Let a model's :jni-hostname be this host, as well as this machine; may be repeated
    #[arg(long, value_name = "HOST")]
    pub jni_host: Vec<String>,
}

#[derive(Args)]
pub struct ServeActr {
    #[command(flatten)]
    pub models: Models,
    /// The port to listen on; 0 takes any that is free [default: 2650, or the next that is free]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// The address to listen on. Whoever can reach it can read and write your files: the protocol has no passwords
    #[arg(long, value_name = "IP", default_value = "127.0.0.1")]
    pub address: IpAddr,
    /// Print nothing on standard output; clients still get the traces
    #[arg(long)]
    pub quiet: bool,
}

#[derive(Args)]
pub struct Tree {
    /// A tree in BehaviorTree.CPP's XML, with built-in nodes only
    pub file: PathBuf,
    /// How often to tick the root
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    pub ticks: u64,
    /// Print only the last tick's line
    #[arg(long)]
    pub last: bool,
    /// The simulated time between ticks [default: as in a game]
    #[arg(long, value_name = "MS")]
    pub tick_ms: Option<u64>,
    /// Another seed for its random choices
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

#[derive(Args)]
pub struct Chart {
    /// A chart in SCXML
    pub file: PathBuf,
    /// Send an event once the chart has settled, as in `open` or `1.5s:coin={"value":2}`; may be given several times
    #[arg(long, value_name = "[TIME:]NAME[=DATA]", value_parser = event)]
    pub send: Vec<crate::chart::Input>,
    /// Print each event, transition, exit and entry
    #[arg(long)]
    pub trace: bool,
    /// Stop at this simulated time [default: after an hour]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub until: Option<f64>,
    /// Another seed for its random numbers
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

#[derive(Args)]
pub struct Plan {
    /// The domain, in HDDL
    pub domain: PathBuf,
    /// The problem, unless the domain's file holds it too
    pub problem: Option<PathBuf>,
    /// Check the plan in this file, and do not search
    #[arg(long, value_name = "PLAN")]
    pub verify: Option<PathBuf>,
}

#[derive(Args)]
pub struct Playtest {
    /// A scenario file, a folder with a scenario.toml, or a built-in name
    pub scenario: PathBuf,
    /// The output folder; an unfinished playtest there is resumed [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Games at each point [default: the scenario's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub runs: Option<u64>,
    /// The seed of the first game at each point [default: the scenario's]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Threads to use; the results do not depend on it [default: all cores, or one for Python]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub jobs: Option<u16>,
    /// Replace an axis of the sweep, or add one; FROM:TO:STEP gives a range
    #[arg(long, value_name = "KEY=V1,V2", value_parser = assignment)]
    pub set: Vec<String>,
    /// Take parameters and a population from a profile, such as `fit` writes
    #[arg(long, value_name = "FILE")]
    pub profile: Vec<String>,
    /// Hold the results against people's in this CSV file [default: the scenario's]
    #[arg(long, value_name = "FILE")]
    pub human: Option<String>,
    /// Play on a Dask cluster, given its scheduler's address or scheduler file; this needs the Python package
    #[arg(long, value_name = "ADDRESS")]
    pub cluster: Option<String>,
    /// Play only part I of N, from 1, into a folder of its own in the output folder [results/NAME-shards]; see `merge`
    #[arg(long, value_name = "I/N", value_parser = |text: &str| text.parse::<crate::Shard>().map_err(|it| it.message))]
    pub shard: Option<crate::Shard>,
    /// Then play the sweep again to count each rule, node or state: print what never ran and what ran most, and write coverage.csv
    #[arg(long, conflicts_with_all = ["shard", "cluster"])]
    pub coverage: bool,
    /// Replace whatever results the output folder holds
    #[arg(long)]
    pub overwrite: bool,
}

#[derive(Args)]
pub struct Merge {
    /// The output folders of `playtest --shard`, or the shards' own folders in them
    #[arg(required = true, value_name = "DIR")]
    pub shards: Vec<PathBuf>,
    /// The output folder [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Threads to search for the goal on [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub jobs: Option<u16>,
    /// Search for the goal on a Dask cluster; this needs the Python package
    #[arg(long, value_name = "ADDRESS")]
    pub cluster: Option<String>,
    /// Replace whatever results the output folder holds
    #[arg(long)]
    pub overwrite: bool,
}

#[derive(Args)]
pub struct Fit {
    /// A scenario file, a folder with a scenario.toml, or a built-in name
    pub scenario: PathBuf,
    /// People's results [default: the scenario's]
    #[arg(value_name = "DATA.csv")]
    pub data: Option<String>,
    /// A parameter to fit, and its bounds; add :log for a log scale or :whole for whole numbers [default: the scenario's]
    #[arg(long, value_name = "NAME=LOW:HIGH", value_parser = vary)]
    pub vary: Vec<crate::Vary>,
    /// Give each person parameters of their own
    #[arg(long)]
    pub each_person: bool,
    /// Folds of the cross-validation, or 0 for none [default: the scenario's, or 5]
    #[arg(long, value_name = "N")]
    pub folds: Option<usize>,
    /// Games in each condition for each set of values that is tried [default: `runs` under [fit], or 20 to 200 by the size of the data]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub runs: Option<u64>,
    /// What the games' seeds and the folds derive from [default: the scenario's]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Threads to use; the results do not depend on it [default: all cores, or one for Python]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub jobs: Option<u16>,
    /// Hold a parameter at a value; for a condition, fit only the results with these values
    #[arg(long, value_name = "KEY=V", value_parser = assignment)]
    pub set: Vec<String>,
    /// Take the other parameters from a profile
    #[arg(long, value_name = "FILE")]
    pub profile: Vec<String>,
    /// Play on a Dask cluster, given its scheduler's address or scheduler file; this needs the Python package
    #[arg(long, value_name = "ADDRESS")]
    pub cluster: Option<String>,
    /// The output folder; an unfinished fit there is resumed [default: results/NAME-fit]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Replace whatever results the output folder holds
    #[arg(long)]
    pub overwrite: bool,
}

#[derive(Args)]
pub struct Run {
    /// A scenario file, a folder with a scenario.toml, a built-in name, or a recording
    pub scenario: PathBuf,
    /// The game's seed [default: the scenario's]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The most threads to use; the result does not depend on it
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub jobs: Option<u16>,
    /// Give a parameter a value
    #[arg(long, value_name = "KEY=V", value_parser = assignment)]
    pub set: Vec<String>,
    /// Take parameters and a population from a profile, such as `fit` writes
    #[arg(long, value_name = "FILE")]
    pub profile: Vec<String>,
    /// Save a recording that `run` can play again
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Stop at this time on the game's clock
    #[arg(long, value_name = "SECONDS", value_parser = seconds, conflicts_with = "record")]
    pub until: Option<f64>,
    /// Save the game as it stands when it stops
    #[arg(long, value_name = "FILE", requires = "until")]
    pub save: Option<PathBuf>,
    /// Go on with a saved game; minds that have been patched since keep what still fits
    #[arg(long, value_name = "FILE", conflicts_with = "seed")]
    pub resume: Option<PathBuf>,
    /// Keep the files that an experiment writes in this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Print the metrics as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Print each mind's trace and actions, or what an experiment prints
    #[arg(long)]
    pub trace: bool,
}

#[derive(Clone)]
pub struct Threshold {
    pub metric: String,
    pub amount: f64,
    /// Whether only a change in the direction of the amount's sign counts.
    pub signed: bool,
}

pub fn assignment(text: &str) -> Result<String, &'static str> {
    if text.contains('=') { Ok(text.into()) } else { Err("it needs a name, `=` and a value") }
}

fn event(text: &str) -> Result<crate::chart::Input, String> {
    text.parse().map_err(|problem: crate::Diagnostic| problem.message)
}

fn vary(text: &str) -> Result<crate::Vary, String> {
    text.parse().map_err(|problem: crate::Diagnostic| problem.message)
}

pub fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds: &f64| seconds.is_finite() && *seconds >= 0.0)
        .ok_or("it needs a number from 0 up")
}

fn threshold(text: &str) -> Result<Threshold, &'static str> {
    let parts = text
        .split_once('=')
        .and_then(|(metric, amount)| Some((metric, amount, amount.parse().ok().filter(|x: &f64| x.is_finite())?)));
    let (metric, written, amount) = parts.ok_or("it needs a metric, `=` and a number")?;
    Ok(Threshold { metric: metric.into(), amount, signed: written.starts_with(['+', '-']) })
}
