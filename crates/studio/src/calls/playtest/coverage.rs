//! Counts what runs in a sweep.

use super::job::{Job, Jobs, Standing};
use super::{Named, Sweep};
use crate::calls::{Calls, Reply};
use crate::opening::Opening;
use crate::studio::{Studio, lock};
use mindwright_core::Map;
use mindwright_core::saved::write_whole;
use mindwright_lab::{COVERAGE, Playtest};
use mindwright_replay::Coverage;
use serde::{Deserialize, Serialize};
use std::sync::{Arc, OnceLock};

pub fn register(calls: &mut Calls) {
    calls.add("coverage/start", |studio, request| Jobs::start(studio, request, count));
    calls.add("coverage/stop", stop);
    calls.add("coverage/status", status);
    calls.add("coverage/unused", unused);
}

#[derive(Default)]
pub struct Count(OnceLock<Coverage>);

/// If the same sweep has been played, the table goes beside its results.
fn count<'a>(studio: &'a Studio, job: &'a Job<Count>, playtest: Playtest<'a>) -> Reply<()> {
    let mut coverage = mindwright_replay::coverage(playtest)?;
    for at in coverage.parts.iter_mut().filter_map(|part| part.at.as_mut()) {
        at.file = studio.folder.name_of(&at.file);
    }
    let coverage = job.findings.0.get_or_init(|| coverage);
    let is_same = |sweep: &Arc<Job<Sweep>>| {
        sweep.plan == job.plan
            && sweep.scenario.source().name() == job.scenario.source().name()
            && job.scenario.has_sources_of(&sweep.scenario)
    };
    if let Some(folder) = Jobs::all(studio).into_iter().find(is_same).and_then(|it| lock(&it.standing).folder.clone()) {
        write_whole(&studio.folder.resolve(&format!("{folder}/{COVERAGE}"))?, coverage.to_csv().as_bytes())?;
        lock(&job.standing).folder = Some(folder);
    }
    Ok(())
}

fn stop(studio: &Arc<Studio>, Named { id }: Named) -> Reply<()> {
    Jobs::<Count>::all(studio).iter().filter(|job| job.id == id).for_each(|job| job.stop());
    Ok(())
}

#[derive(Deserialize)]
struct Of {
    scenario: String,
}

#[derive(Serialize)]
struct Status {
    id: String,
    games: u64,
    #[serde(flatten)]
    standing: Standing,
    coverage: Option<Coverage>,
}

fn status(studio: &Arc<Studio>, Of { scenario }: Of) -> Reply<Option<Status>> {
    Ok(Jobs::<Count>::of(studio, &scenario).map(|job| {
        let mut standing = lock(&job.standing).clone();
        standing.problems = studio.tidy(&standing.problems);
        Status { id: job.id.clone(), games: job.outline.games, standing, coverage: job.findings.0.get().cloned() }
    }))
}

#[derive(Serialize)]
struct Unused {
    file: String,
    line: u32,
    games: u64,
}

/// The lines whose parts never ran under any mind, in the files that are still as they were counted.
fn unused(studio: &Arc<Studio>, opening: Opening) -> Reply<Vec<Unused>> {
    let Some(job) = Jobs::<Count>::of(studio, &opening.scenario) else { return Ok(Vec::new()) };
    let mut lines = Map::<_, (u64, u64)>::default();
    for part in job.findings.0.get().iter().flat_map(|coverage| &coverage.parts) {
        if let Some(at) = &part.at {
            let (runs, games) = lines.entry((&at.file, at.line)).or_default();
            (*runs, *games) = (*runs + part.runs, part.of_games.max(*games));
        }
    }
    let unchanged = job.scenario.shelf().sources().into_values().filter_map(|old| {
        let file = studio.folder.name_of(old.name());
        studio.source(&file, &opening.drafts).is_ok_and(|now| now.text() == old.text()).then_some(file)
    });
    let unchanged = Vec::from_iter(unchanged);
    lines.retain(|(file, _), (runs, _)| *runs == 0 && unchanged.contains(file));
    Ok(lines.into_iter().map(|((file, line), (_, games))| Unused { file: file.clone(), line, games }).collect())
}
