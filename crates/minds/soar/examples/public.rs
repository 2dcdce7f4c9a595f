//! Runs other people's Soar agents, and prints each that does not end as it does in the reference.
//!
//! `cargo run --release -p mindwright-soar --example public -- CHECKOUT TABLE [PART-OF-A-PATH]`
//!
//! CHECKOUT is a clone of the repository that the table names, at its commit. The table has a heading and then, with
//! tabs between them: repository, commit, path, the `run` command, stability, end, decisions and chunks.
//! Only the agents that are marked stable are run. The status is 1 if any differs.

use mindwright_core::{Diagnostic, Limits, Shelf, Source};
use mindwright_soar::{Outcome, Session, Value};
use std::path::Path;
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};

/// How the agent ends, with its decisions and chunks; and the first problem in loading or running it.
fn play(files: &Arc<Shelf>, path: &str, run: &str) -> ([String; 3], Option<Diagnostic>) {
    let (mut session, verdict) = (Session::new(Limits::default(), 1), Arc::new(OnceLock::new()));
    session.grant(files.clone());
    // The reference's own test harness adds these.
    for name in ["succeeded", "failed"] {
        let verdict = verdict.clone();
        let halt = move |_: &[Value]| {
            verdict.get_or_init(|| name);
            Some(Value::Halt)
        };
        session.add_function(name, Arc::new(halt));
    }
    session.execute(&Source::new("table", &format!("source {{{path}}}\ntrace 0\ndecide srand 1\n{run}")));
    let end = verdict.get().copied().unwrap_or(match session.outcome() {
        Outcome::Running => "running",
        Outcome::Interrupted => "interrupted",
        Outcome::Halted => "halted",
        Outcome::Faulted => "faulted",
    });
    let counts = [end.into(), session.decisions().to_string(), session.chunks().to_string()];
    (counts, session.take_problems().into_iter().next())
}

fn compare(checkout: &str, table: &str, wanted: &str) -> Result<bool, Diagnostic> {
    let table = Source::read(Path::new(table), &Limits::default())?;
    let (files, mut total, mut same) = (Arc::new(Shelf::on_disk(Path::new(checkout))), 0, 0);
    for line in table.text().lines().skip(1).filter(|line| !line.is_empty()) {
        let [_, _, path, run, stability, end, decisions, chunks, ..] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err(Diagnostic::error(format!("this row has fewer than eight columns: {line}")));
        };
        if !stability.starts_with("stable") || !path.contains(wanted) {
            continue;
        }
        let (actual, problem) = play(&files, path, run);
        total += 1;
        if actual == [end, decisions, chunks] {
            same += 1;
        } else {
            println!("{path}: {} instead of {end} {decisions} {chunks}", actual.join(" "));
            problem.iter().for_each(|problem| println!("    {}", problem.brief()));
        }
    }
    println!("{same} of {total} end as in the reference.");
    Ok(same == total)
}

fn main() -> ExitCode {
    let result = match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [checkout, table] => compare(checkout, table, ""),
        [checkout, table, wanted] => compare(checkout, table, wanted),
        _ => Err(Diagnostic::error("give the folder of a Soar checkout, and the table of its agents")),
    };
    result.map_or_else(
        |problem| {
            eprintln!("{problem}");
            ExitCode::from(2)
        },
        |all_agree| ExitCode::from(u8::from(!all_agree)),
    )
}
