//! Times ACT-R models and the Pac-Man sweep, beside Lisp ACT-R if a command for it is given, and checks every result.
//!
//!     cargo bench --bench speed -- [PEER...]
//!
//! The peer's command is run with a model file as its last argument, and must print what the model prints.

use mindwright::Progress;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

const ROUNDS: usize = 5;
/// Our runs are so short that each round takes the mean of several.
const REPEATS: u32 = 10;
const MODELS: [&str; 2] = ["many-rules", "big-memory"];
const FIRINGS_OF_MANY_RULES: f64 = 400_000.0;

/// User and system seconds of all the child processes that have ended.
#[cfg(unix)]
fn children_seconds() -> f64 {
    use nix::sys::resource::{UsageWho, getrusage};
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
    [usage.user_time(), usage.system_time()].iter().map(|time| time.tv_sec() as f64 + time.tv_usec() as f64 / 1e6).sum()
}

/// Where there is no `getrusage`, elapsed time stands in.
#[cfg(not(unix))]
fn children_seconds() -> f64 {
    std::time::UNIX_EPOCH.elapsed().unwrap().as_secs_f64()
}

fn cpu_seconds(command: &[String], model: &Path, expected: Option<&str>, repeats: u32) -> f64 {
    let start = children_seconds();
    for _ in 0..repeats {
        let output = Command::new(&command[0]).args(&command[1..]).arg(model).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(
            output.status.success() && expected.is_none_or(|line| printed == line),
            "{command:?} {model:?} printed {printed:?}"
        );
    }
    (children_seconds() - start) / f64::from(repeats)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The default sweep on `jobs` threads: games a second, firings a second, and its rows.
fn sweep(jobs: usize) -> (f64, f64, Vec<u8>) {
    let (folder, scenario, mut rates) = (tempfile::tempdir().unwrap(), mindwright::open("pacman").unwrap(), (0.0, 0.0));
    let start = Instant::now();
    let watch = |progress: Progress| {
        if let Progress::Sweeping { done, firings, .. } = progress {
            rates = (done as f64 / start.elapsed().as_secs_f64(), firings as f64 / start.elapsed().as_secs_f64());
        }
    };
    let summary = scenario.playtest().jobs(jobs).out(folder.path()).on_progress(watch).run().unwrap();
    assert_eq!((summary.games, summary.faulted), (97_600, 0));
    (rates.0, rates.1, std::fs::read(folder.path().join("runs.csv")).unwrap())
}

fn main() {
    let peer: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let ours = [env!("CARGO_BIN_EXE_mindwright").to_owned(), "actr".to_owned()];
    let (folder, mut peer_rate) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/actr"), None);
    println!("Medians of {ROUNDS} rounds; whole-process CPU time.");
    for name in MODELS {
        let model = folder.join(name).with_extension("lisp");
        let expected = std::fs::read_to_string(model.with_extension("out")).unwrap();
        let round = |_| {
            (
                cpu_seconds(&ours, &model, Some(&expected), REPEATS),
                (!peer.is_empty()).then(|| cpu_seconds(&peer, &model, Some(&expected), 1)),
            )
        };
        let (own, theirs): (Vec<f64>, Vec<Option<f64>>) = (0..ROUNDS).map(round).unzip();
        let (own, theirs) = (median(own), theirs.into_iter().collect::<Option<_>>().map(median));
        let beside = theirs.map(|theirs| format!(", peer {theirs:.2} s: {:.0} times as fast", theirs / own));
        println!("{name}: {:.1} ms{}", own * 1000.0, beside.unwrap_or_default());
        if let Some(theirs) = theirs.filter(|_| name == "many-rules") {
            // The peer's rate leaves out the time it takes to start and to define the rules.
            let (idle, text) = (
                tempfile::Builder::new().suffix(".lisp").tempfile().unwrap(),
                std::fs::read_to_string(&model).unwrap(),
            );
            std::fs::write(&idle, text.replace("(run *seconds*)", "")).unwrap();
            peer_rate = Some(
                FIRINGS_OF_MANY_RULES
                    / (theirs - median((0..3).map(|_| cpu_seconds(&peer, idle.path(), None, 1)).collect())),
            );
        }
    }
    let rounds: Vec<_> = (0..ROUNDS).map(|_| (sweep(1), sweep(2))).collect();
    assert!(rounds.iter().all(|(one, two)| one.2 == rounds[0].0.2 && two.2 == one.2), "the sweeps' rows differ");
    let [games, firings] = [0, 1].map(|rate| median(rounds.iter().map(|(one, _)| [one.0, one.1][rate]).collect()));
    let beside = peer_rate.map(|rate| format!(", {:.0} times the peer's {rate:.0} in many-rules", firings / rate));
    println!(
        "pacman sweep, one thread: {games:.0} games and {firings:.0} firings a second{}",
        beside.unwrap_or_default()
    );
    let [games, gain] = [
        median(rounds.iter().map(|(_, two)| two.0).collect()),
        median(rounds.iter().map(|(one, two)| two.0 / one.0).collect()),
    ];
    println!("pacman sweep, two threads: {games:.0} games a second, {gain:.2} times one thread");
}
