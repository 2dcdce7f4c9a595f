//! Times ACT-R models and the Pac-Man sweep, beside Lisp ACT-R if a command for it is given, and checks every result.
//!
//!     cargo bench --bench speed -- [PEER...]
//!
//! The peer's command is run with a model file as its last argument, and must print what the model prints.

use mindwright::Progress;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

/// The command's allocator, as the sweeps run in this process.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const ROUNDS: usize = 7;
/// Our runs are so short that each round takes the mean of several.
const REPEATS: u32 = 6;
const MODELS: [&str; 4] = ["big-memory", "learning", "many-rules", "perception-motor"];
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

/// The default sweep, without the search for its goal, on `jobs` threads: games a second, firings a second, and its rows.
fn sweep(jobs: usize) -> (f64, f64, Vec<u8>) {
    let (folder, mut rates) = (tempfile::tempdir().unwrap(), (0.0, 0.0));
    let file = mindwright::BuiltIn::find("pacman").unwrap().copy_to(folder.path()).unwrap().swap_remove(0);
    std::fs::write(&file, std::fs::read_to_string(&file).unwrap().split("[goal]").next().unwrap()).unwrap();
    let scenario = mindwright::open(file).unwrap();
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

/// One figure from each round.
#[derive(Default)]
struct Figures(Vec<(String, Vec<f64>)>);

impl Figures {
    fn note(&mut self, label: String, value: f64) {
        match self.0.iter_mut().find(|(known, _)| *known == label) {
            Some((_, values)) => values.push(value),
            None => self.0.push((label, vec![value])),
        }
    }
}

/// Measures everything once. What a ratio compares is measured back to back, as a shared machine's speed drifts.
fn round(peer: &[String], figures: &mut Figures) -> Vec<u8> {
    let ours = [env!("CARGO_BIN_EXE_mindwright").to_owned(), "actr".to_owned()];
    let (folder, mut peer_rate) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/actr"), None);
    let mut ratios = Vec::new();
    for name in MODELS {
        let model = folder.join(name).with_extension("lisp");
        let expected = std::fs::read_to_string(model.with_extension("out")).unwrap();
        let before = cpu_seconds(&ours, &model, Some(&expected), REPEATS);
        let theirs = (!peer.is_empty()).then(|| cpu_seconds(peer, &model, Some(&expected), 1));
        let own = before.midpoint(cpu_seconds(&ours, &model, Some(&expected), REPEATS));
        figures.note(format!("{name}: CPU ms"), own * 1000.0);
        let Some(theirs) = theirs else { continue };
        figures.note(format!("{name}: the peer's CPU ms"), theirs * 1000.0);
        figures.note(format!("{name}: times as fast"), theirs / own);
        ratios.push(theirs / own);
        if name == "many-rules" {
            // The peer's rate leaves out the time it takes to start and to define the rules.
            let idle = tempfile::Builder::new().suffix(".lisp").tempfile().unwrap();
            std::fs::write(&idle, std::fs::read_to_string(&model).unwrap().replace("(run *seconds*)", "")).unwrap();
            peer_rate = Some(FIRINGS_OF_MANY_RULES / (theirs - cpu_seconds(peer, idle.path(), None, 1)));
        }
    }
    if !peer.is_empty() {
        figures.note("geometric mean: times as fast".into(), ratios.iter().product::<f64>().sqrt().sqrt());
    }
    let (one, two) = (sweep(1), sweep(2));
    assert!(one.2 == two.2, "the rows depend on the number of threads");
    figures.note("sweep, one thread: games a second".into(), one.0);
    figures.note("sweep, one thread: firings a second".into(), one.1);
    peer_rate
        .into_iter()
        .for_each(|rate| figures.note("sweep, one thread: times the peer's firings".into(), one.1 / rate));
    figures.note("sweep, two threads: games a second".into(), two.0);
    figures.note("sweep, two threads: times one thread".into(), two.0 / one.0);
    // Two sweeps that share nothing show what a second core is worth on this machine.
    let apart = std::thread::scope(|scope| [(); 2].map(|()| scope.spawn(|| sweep(1).0)).map(|run| run.join().unwrap()));
    figures.note("two separate sweeps at once: times one".into(), (apart[0] + apart[1]) / one.0);
    one.2
}

fn main() {
    let peer: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let mut figures = Figures::default();
    let rows: Vec<Vec<u8>> = (0..ROUNDS).map(|_| round(&peer, &mut figures)).collect();
    assert!(rows.iter().all(|other| *other == rows[0]), "the rows differ between rounds");
    println!("The median of {ROUNDS} rounds, and their range:");
    for (label, mut values) in figures.0 {
        values.sort_by(f64::total_cmp);
        let places = if values[0] < 20.0 { 2 } else { 0 };
        println!(
            "{label:46} {:10.places$}  ({:.places$} to {:.places$})",
            values[ROUNDS / 2],
            values[0],
            values[ROUNDS - 1]
        );
    }
}
