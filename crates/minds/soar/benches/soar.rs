//! Times Soar agents, beside the reference kernel if a Python that has `soar-sml` is given, and checks every result.
//!
//!     cargo bench --bench soar -- [--checkout SOAR] [--python PYTHON] [--rounds N] [--only TEXT]
//!
//! Sixteen of the workloads are the Soar group's own, and are read from a checkout of their repository.

use mindwright_battery::meadow;
use mindwright_core::{Diagnostics, Limits, MindRequest, Shelf, Source};
use mindwright_sim::Game;
use mindwright_soar::Session;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const FORAGERS: usize = 1000;
const TICKS: u64 = 50;

const OWN: [&str; 3] = ["skirmish-joins", "portal-subgoals", "marsh-rl"];

/// Each agent, its run, how many passes it makes, and the least and most decisions that the reference takes in them.
/// A range allows for the draws among indifferent operators.
const PUBLIC: [(&str, &str, usize, [u64; 2]); 16] = [
    ("wait", "run 1000000", 1, [1_000_000; 2]),
    ("wait_learning", "run 1000000", 1, [1_000_000; 2]),
    ("arithmetic", "run", 1, [40_500, 43_000]),
    ("arithmetic_learning", "run", 1, [19_000, 20_500]),
    ("FactorizationStressTest", "run", 1, [330_527; 2]),
    ("FactorizationStressTest_learning", "run", 1, [183_037; 2]),
    ("count-test-5000", "run", 1, [65_034; 2]),
    ("count-test-5000_learning", "run", 1, [25_042; 2]),
    ("fifteen", "run 5000", 1, [5000; 2]),
    ("fifteen_learning", "run 500", 1, [500; 2]),
    ("mac-planning", "run 300", 1, [300; 2]),
    ("mac-planning_learning", "run 165", 65, [65 * 100, 65 * 165]),
    ("water-jug-lookahead", "run 10000", 1, [10_000; 2]),
    ("water-jug-lookahead_learning", "run 102", 101, [101 * 50, 101 * 102]),
    ("../../UnitTests/SoarTestAgents/FunctionalTests_testTowersOfHanoi", "run", 10, [20_480; 2]),
    ("Teach_Soar_90_Games", "run 10000", 1, [10_000; 2]),
];

struct Workload {
    name: String,
    /// Only those that are runs are timed.
    commands: Vec<String>,
    decisions: [u64; 2],
}

/// CPU seconds so far.
#[cfg(unix)]
fn now() -> f64 {
    let time = nix::time::clock_gettime(nix::time::ClockId::CLOCK_PROCESS_CPUTIME_ID).unwrap();
    std::time::Duration::from(time).as_secs_f64()
}

/// Where there is no CPU clock, elapsed time stands in.
#[cfg(not(unix))]
fn now() -> f64 {
    std::time::UNIX_EPOCH.elapsed().unwrap().as_secs_f64()
}

fn session() -> Session {
    let mut session = Session::new(Limits::default(), 3);
    session.grant(Arc::new(Shelf::on_disk(Path::new("."))));
    session
}

fn beside(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches").join(file)
}

fn source(path: &Path) -> String {
    format!("source \"{}\"", path.display())
}

/// One of our scripts, once its transcript has been checked.
fn own_workload(name: &str, scratch: &Path) -> Workload {
    let script = beside(&format!("agents/{name}.soar"));
    let [text, expected] = ["soar", "out"].map(|it| std::fs::read_to_string(script.with_extension(it)).unwrap());
    let printed = session().transcript(&Source::new(name, &text));
    assert!(printed.split_whitespace().eq(expected.split_whitespace()), "{name} printed {printed:?}");
    let (rules, runs) = text.split_at(text.find("\nrun").unwrap() + 1);
    let loaded = scratch.join(name).with_extension("soar");
    std::fs::write(&loaded, rules).unwrap();
    let commands = [source(&loaded)].into_iter().chain(runs.lines().map(String::from)).collect();
    Workload { name: name.into(), commands, decisions: [1, u64::MAX] }
}

fn public_workload(
    checkout: &Path,
    (file, run, passes, decisions): (&str, &str, usize, [u64; 2]),
    scratch: &Path,
) -> Workload {
    let mut path = checkout.join("PerformanceTests/TestAgents").join(file).with_extension("soar");
    let name = file.rsplit("_test").next().unwrap_or(file).to_owned();
    // The reference no longer loads the files that set these, and we do not load a binary rete file.
    let mend = |line: &str| match line.trim_end() {
        "chunk lhs-repair on" | "chunk rhs-repair on" => String::new(),
        "rete-net -l count-test-5000.soarx" => {
            source(&path.with_file_name("count-test-files/count-test/count-test_source.soar"))
        }
        _ => line.into(),
    };
    let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
    let mended: Vec<String> = text.lines().map(mend).collect();
    if !text.lines().eq(&mended) {
        path = scratch.join(&name).with_extension("soar");
        std::fs::write(&path, mended.join("\n")).unwrap();
    }
    let pass = ["soar init", "excise --chunks", "decide srand 3", run].map(String::from);
    let commands = [source(&path)].into_iter().chain(pass.into_iter().cycle().take(4 * passes).skip(2)).collect();
    Workload { name, commands, decisions }
}

/// The decisions and CPU seconds of a workload's runs.
fn time_ours(workload: &Workload) -> (u64, f64) {
    let (mut session, mut decisions, mut seconds) = (session(), 0, 0.0);
    for command in &workload.commands {
        let (is_run, text, start) = (command.starts_with("run"), Source::new("benchmark", command), now());
        assert!(session.execute(&text), "{}: {command}: {:?}", workload.name, session.take_problems());
        if is_run {
            (decisions, seconds) = (decisions + session.decisions(), seconds + now() - start);
        }
    }
    (decisions, seconds)
}

/// The count and the CPU seconds that the peer prints.
fn time_peer(python: &str, mode: &str, arguments: &[String]) -> (u64, f64) {
    let output = Command::new(python).arg(beside("peer.py")).arg(mode).args(arguments).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    let figures = printed.lines().last().and_then(|line| line.split_once(' '));
    let (count, seconds) =
        figures.unwrap_or_else(|| panic!("the peer said {}", String::from_utf8_lossy(&output.stderr)));
    (count.parse().unwrap(), seconds.parse().unwrap())
}

/// Microseconds for each decision of a crowd, whose every forager must move at every tick. Ours includes making the
/// agents and stepping their world.
fn time_crowd(python: Option<&str>) -> (f64, Option<f64>) {
    let (rules, stage, shelf) = (beside("../tests/forager.soar"), meadow::stage(FORAGERS, TICKS), Arc::default());
    let (source, mut problems) = (Source::read(&rules, &Limits::default()).unwrap(), Diagnostics::default());
    let forager = mindwright_soar::load(&MindRequest::new(&source, &shelf, stage.interface()), &mut problems);
    let (setup, start) = (meadow::setup(&stage, forager.unwrap()), now());
    let moves = Game::new(&setup, 1).play().measures.metrics[0];
    let pace = |(moves, seconds): (u64, f64)| {
        assert_eq!(moves, FORAGERS as u64 * TICKS);
        seconds * 1e6 / moves as f64
    };
    let arguments = [rules.display().to_string(), FORAGERS.to_string(), TICKS.to_string()];
    (pace((moves as u64, now() - start)), python.map(|python| pace(time_peer(python, "crowd", &arguments))))
}

/// The median, least and most.
fn spread(mut values: Vec<f64>) -> [f64; 3] {
    values.sort_by(f64::total_cmp);
    [values[values.len() / 2], values[0], values[values.len() - 1]]
}

/// Prints a row of the table from each round's microseconds a decision, and gives the median ratio.
fn report(name: &str, rounds: &[(f64, Option<f64>)]) -> Option<f64> {
    print!("| {name} | {:.2} |", spread(rounds.iter().map(|round| round.0).collect())[0]);
    let peers: Option<Vec<f64>> = rounds.iter().map(|round| round.1).collect();
    let ratio = peers.map(|peers| {
        let [ratio, least, most] = spread(peers.iter().zip(rounds).map(|(peer, round)| peer / round.0).collect());
        print!(" {:.2} | {ratio:.1} ({least:.1} to {most:.1}) |", spread(peers)[0]);
        ratio
    });
    println!();
    ratio
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let option = |name: &str| arguments.iter().position(|it| it == name).map(|at| arguments[at + 1].as_str());
    let (python, rounds) = (option("--python"), option("--rounds").map_or(3, |count| count.parse().unwrap()));
    let is_wanted = |name: &str| name.contains(option("--only").unwrap_or_default());
    let scratch = tempfile::tempdir().unwrap();
    let mut workloads: Vec<_> =
        OWN.into_iter().filter(|it| is_wanted(it)).map(|it| own_workload(it, scratch.path())).collect();
    if let Some(checkout) = option("--checkout") {
        let wanted = PUBLIC.into_iter().filter(|agent| is_wanted(agent.0));
        workloads.extend(wanted.map(|agent| public_workload(Path::new(checkout), agent, scratch.path())));
    }
    println!("| Workload | mindwright, µs a decision | Peer | Times as fast |");
    let mut ratios = Vec::new();
    for workload in &workloads {
        let pace = |(decisions, seconds): (u64, f64)| {
            let [least, most] = workload.decisions;
            assert!((least..=most).contains(&decisions), "{} took {decisions} decisions", workload.name);
            seconds * 1e6 / decisions as f64
        };
        let round =
            |_| (pace(time_ours(workload)), python.map(|it| pace(time_peer(it, "commands", &workload.commands))));
        ratios.extend(report(&workload.name, &(0..rounds).map(round).collect::<Vec<_>>()));
    }
    if !ratios.is_empty() {
        let mean = libm::pow(ratios.iter().product(), 1.0 / ratios.len() as f64);
        println!("| Geometric mean of {} | | | {mean:.1} |", ratios.len());
    }
    if is_wanted("crowd") {
        report("crowd", &(0..rounds).map(|_| time_crowd(python)).collect::<Vec<_>>());
    }
}
