//! Reads every talker script in some folders, and checks the index against a scan on made-up queries.
//!
//! Usage: `talker_files [--warnings] FOLDER...`. A file that another includes is read through that one.

use mindwright_response::ResponseRules;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const QUERIES: u64 = 5000;

fn main() -> ExitCode {
    let (flags, folders): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|argument| argument == "--warnings");
    if folders.is_empty() {
        eprintln!("usage: talker_files [--warnings] FOLDER...");
        return ExitCode::from(2);
    }
    let faults: usize = folders.iter().map(|folder| check_folder(Path::new(folder), !flags.is_empty())).sum();
    ExitCode::from(u8::from(faults > 0))
}

fn check_folder(folder: &Path, shows_warnings: bool) -> usize {
    let is_script = |path: &PathBuf| path.extension().is_some_and(|it| it == "txt" || it == "talker");
    let listed = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = listed.map(|entry| entry.path()).filter(is_script).collect();
    paths.sort();
    let mut sets = Vec::new();
    for path in &paths {
        match ResponseRules::read(path) {
            Ok(rules) => sets.push(rules),
            Err(problems) => eprintln!("{problems}"),
        }
    }
    println!("{}: {} of {} files load", folder.display(), sets.len(), paths.len());
    let is_included = |file: &String| sets.iter().any(|set| set.files()[1..].contains(file));
    let roots = sets.iter().filter(|set| !is_included(&set.files()[0]));
    paths.len().max(1) - sets.len() + roots.map(|rules| check_set(rules, shows_warnings)).sum::<usize>()
}

/// Gives the number of queries on which the index and the scan differ.
fn check_set(rules: &ResponseRules, shows_warnings: bool) -> usize {
    let counts: Vec<_> = rules.counts().iter().map(|(what, count)| format!("{count} {what}")).collect();
    let (files, warnings) = (rules.files(), rules.warnings());
    let name = Path::new(&files[0]).file_name().unwrap_or_default().display();
    println!("  {name}: {} files, {}, {} warnings", files.len(), counts.join(", "), warnings.iter().count());
    for warning in warnings.iter().filter(|_| shows_warnings) {
        println!("    {} {}", warning.brief(), warning.help.as_deref().unwrap_or_default());
    }
    let (mut differences, mut answered, mut tested) = (0, 0, [0.0; 2]);
    for query in (0..QUERIES).map(|seed| rules.sample_query(seed)) {
        let (indexed, scanned) = (rules.best(&query), rules.best_by_scan(&query));
        differences += usize::from((&indexed.rules, indexed.score) != (&scanned.rules, scanned.score));
        answered += usize::from(!scanned.rules.is_empty());
        tested = [tested[0] + indexed.tested as f64, tested[1] + scanned.tested as f64];
    }
    let [indexed, scanned] = tested.map(|tested| tested / QUERIES as f64);
    println!("    {QUERIES} queries, {answered} answered, {differences} differences");
    println!("    criteria tested in a query: {indexed:.1} by the index, {scanned:.1} by a scan");
    differences
}
