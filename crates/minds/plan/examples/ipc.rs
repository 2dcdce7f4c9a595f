//! Runs the feature tests and total-order problems of the 2020 International Planning Competition.
//!
//! `ipc CHECKOUT [VALIDATOR] [--first N] [--only TEXT] [--limit NAME=N]...`
//!
//! CHECKOUT holds `panda-planner-dev/ipc2020-domains`, and VALIDATOR is a build of `pandaPIparser`. A domain passes if
//! its first five problems, by name, are each solved within ten seconds by a plan that passes every check.

use mindwright_core::{Diagnostics, Limits, Source};
use mindwright_plan::Problem;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

type Outcome<T> = Result<T, Box<dyn Error>>;

const ALLOWED: Duration = Duration::from_secs(10);

fn listing(folder: &Path) -> Outcome<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder).map_err(|error| format!("cannot read {}: {error}", folder.display()))?;
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    Ok(paths)
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Gives the plan's length, the work, and the time that reading and planning took.
fn solve(domain: &Path, problem: &Path, validator: Option<&String>, limits: Limits) -> Outcome<String> {
    let (began, mut problems) = (Instant::now(), Diagnostics::default());
    let sources = [Source::read(domain, &limits)?, Source::read(problem, &limits)?];
    let loaded = Problem::load(&sources, limits, &mut problems);
    let loaded = loaded.ok_or_else(|| problems.first_error().map(|it| it.brief()).unwrap_or_default())?;
    let mut planning = loaded.start();
    let plan = loop {
        let plan =
            planning.advance(1_000_000).map_err(|why| why.iter().map(|it| it.message.clone()).collect::<String>())?;
        match plan {
            _ if began.elapsed() > ALLOWED => return Err("too slow".into()),
            Some(plan) => break plan,
            None => {}
        }
    };
    let seconds = began.elapsed().as_secs_f64();
    let actions = loaded.verify(&Source::new("plan", &plan)).map_err(|error| error.brief())?;
    if let Some(validator) = validator {
        let path = std::env::temp_dir().join(format!("mindwright-{}.plan", std::process::id()));
        std::fs::write(&path, plan)?;
        let verdict = Command::new(validator).arg("--verify").args([domain, problem, &path]).output();
        std::fs::remove_file(path)?;
        if !verdict?.status.success() {
            return Err("the validator refuses the plan".into());
        }
    }
    Ok(format!("{actions} actions, {} work, {seconds:.2} s", planning.work()))
}

fn main() -> Outcome<()> {
    let (mut paths, mut first, mut only, mut raised) = (Vec::new(), 5, String::new(), Vec::new());
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--first" => first = arguments.next().unwrap_or_default().parse()?,
            "--only" => only = arguments.next().unwrap_or_default(),
            "--limit" => raised.extend(arguments.next()),
            _ => paths.push(argument),
        }
    }
    let (checkout, limits) =
        (Path::new(paths.first().ok_or("give the checkout's path")?), Limits::default().overridden(&raised)?);
    let run = |domain: &Path, problem: &Path| {
        let outcome = solve(domain, problem, paths.get(1), limits);
        println!(
            "  {}: {}",
            name(problem),
            outcome.as_ref().map_or_else(|why| format!("FAILED: {why}"), String::clone)
        );
        outcome.is_ok()
    };
    let features = checkout.join("tests/ipc2020-feature-tests");
    let mut passed = Vec::new();
    for domain in listing(&features)?.iter().filter(|_| "features".contains(&only)) {
        if let Some(stem) = name(domain).strip_suffix("-domain.hddl") {
            // One domain has no problem of its own. It declares the same task as this one's.
            let choices = [stem, "empty-methods-empty-plan"].map(|stem| features.join(format!("{stem}.hddl")));
            passed.push(run(domain, &choices[usize::from(!choices[0].exists())]));
        }
    }
    let count = |passed: &[bool]| format!("{} of {}", passed.iter().filter(|it| **it).count(), passed.len());
    println!("feature tests: {}", count(&passed));
    passed.clear();
    for folder in listing(&checkout.join("total-order"))?.iter().filter(|it| it.is_dir() && name(it).contains(&only)) {
        println!("{}", name(folder));
        let is_problem = |path: &&PathBuf| name(path).ends_with(".hddl") && !name(path).ends_with("domain.hddl");
        let solved = listing(folder)?.iter().filter(is_problem).take(first).fold(true, |all, problem| {
            let own = folder.join(name(problem).replace(".hddl", "-domain.hddl"));
            run(&if own.exists() { own } else { folder.join("domain.hddl") }, problem) && all
        });
        passed.push(solved);
    }
    println!("domains: {}", count(&passed));
    Ok(())
}
