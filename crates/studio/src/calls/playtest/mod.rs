//! Sweeps: the same playtest as the command's, with its rows kept for the page's charts.

mod coverage;
mod job;

use super::{Calls, Reply};
use crate::opening::{Opening, Purpose};
use crate::studio::{Studio, lock};
use job::{Job, Jobs, Plan, Request, Standing};
use mindwright_core::{Diagnostic, Map};
use mindwright_lab::{GameList, GameQuery, GoalResult, Grounds, HeatMap, Playtest, PointView, Results, SweepOutline};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, Mutex, OnceLock};

/// In one answer.
const MOST_POINTS: usize = 4000;

pub fn register(calls: &mut Calls) {
    calls.add("playtest/preview", preview);
    calls.add("playtest/start", |studio, request| Jobs::start(studio, request, play));
    calls.add("playtest/stop", |studio, Named { id }| find(studio, &id).map(|job| job.stop()));
    calls.add("playtest/status", status);
    calls.add("playtest/games", games);
    calls.add("playtest/heat", heat);
    calls.add("playtest/replay", replay);
    coverage::register(calls);
}

#[derive(Default)]
struct Sweep {
    results: Results,
    grounds: Mutex<Option<Grounds>>,
    conclusion: OnceLock<Conclusion>,
}

#[derive(Clone, Serialize)]
struct Conclusion {
    goal: Option<GoalResult>,
    /// How near it comes to people.
    notes: Vec<String>,
    warnings: Vec<String>,
}

fn play<'a>(studio: &'a Studio, job: &'a Job<Sweep>, playtest: Playtest<'a>) -> Reply<()> {
    let summary = playtest.behind(|name| studio.folder.resolve(name)).keep_in(job.findings.results.clone()).run()?;
    _ = job.findings.conclusion.set(Conclusion {
        goal: summary.goal,
        notes: summary.human.into_iter().map(|it| it.text).chain(summary.calibration).collect(),
        warnings: summary.warnings.iter().map(|it| it.replace(studio.folder.prefix(), "")).collect(),
    });
    Ok(())
}

#[derive(Deserialize)]
struct Named {
    id: String,
}

fn find(studio: &Studio, id: &str) -> Reply<Arc<Job<Sweep>>> {
    let gone = || Diagnostic::error("another playtest has taken this one's place").help("reload the page").into();
    Jobs::all(studio).into_iter().find(|job| job.id == id).ok_or_else(gone)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Preview {
    outline: SweepOutline,
    /// The scenario's sweep and count, by their ids, if its files have changed since they began.
    stale: Vec<String>,
}

/// What a start would play. Nothing runs.
fn preview(studio: &Arc<Studio>, request: Request) -> Reply<Preview> {
    let (scenario, name) = (request.open(studio, Purpose::Look)?, &request.opening.scenario);
    let sweep = Jobs::<Sweep>::of(studio, name).filter(|job| !scenario.has_sources_of(&job.scenario));
    let count = Jobs::<coverage::Count>::of(studio, name).filter(|job| !scenario.has_sources_of(&job.scenario));
    let stale = sweep.map(|job| job.id.clone()).into_iter().chain(count.map(|job| job.id.clone())).collect();
    Ok(Preview { outline: request.plan.outline(&scenario)?, stale })
}

/// What the page has already.
#[derive(Deserialize)]
struct Known {
    scenario: String,
    id: Option<String>,
    /// The first point that it wants.
    #[serde(default)]
    from: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    id: String,
    plan: Plan,
    /// Only if the page does not know this sweep.
    outline: Option<SweepOutline>,
    #[serde(flatten)]
    standing: Standing,
    from: usize,
    points: Vec<PointView>,
    has_more: bool,
    conclusion: Option<Conclusion>,
}

fn status(studio: &Arc<Studio>, known: Known) -> Reply<Option<Status>> {
    let Some(job) = Jobs::<Sweep>::of(studio, &known.scenario) else { return Ok(None) };
    let (mut standing, is_known) = (lock(&job.standing).clone(), known.id.as_ref() == Some(&job.id));
    standing.problems = studio.tidy(&standing.problems);
    // Until the folder is claimed, rows of an earlier run may yet be dropped.
    let (from, most) = (if is_known { known.from } else { 0 }, if standing.folder.is_some() { MOST_POINTS } else { 0 });
    let points = job.findings.results.points(&job.scenario, from, most);
    Ok(Some(Status {
        id: job.id.clone(),
        plan: job.plan.clone(),
        outline: (!is_known).then(|| job.outline.clone()),
        standing,
        from,
        has_more: points.len() == MOST_POINTS,
        points,
        conclusion: job.findings.conclusion.get().cloned(),
    }))
}

#[derive(Deserialize)]
struct Asked {
    id: String,
    query: GameQuery,
}

fn games(studio: &Arc<Studio>, Asked { id, query }: Asked) -> Reply<GameList> {
    let job = find(studio, &id)?;
    Ok(job.findings.results.games(&job.scenario, &query))
}

fn heat(studio: &Arc<Studio>, Named { id }: Named) -> Reply<Vec<Vec<HeatMap>>> {
    let job = find(studio, &id)?;
    // Drawing may load a file, which before this would change what the folder is marked with.
    if lock(&job.standing).folder.is_none() {
        return Ok(Vec::new());
    }
    let mut kept = lock(&job.findings.grounds);
    let grounds = kept.take().map_or_else(|| Grounds::draw(&job.scenario), Ok)?;
    Ok(job.findings.results.heat_maps(&job.scenario, kept.insert(grounds)))
}

#[derive(Deserialize)]
struct Wanted {
    id: String,
    row: usize,
    /// As Watch would open it now.
    opening: Opening,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Replay {
    scenario: String,
    seed: Option<u64>,
    parameters: Map<String, String>,
    /// False if the game, played again for its recording, came out otherwise than its row.
    is_same: bool,
}

/// Where to watch a row's game: in its scenario if that still plays it, and otherwise in a recording that is made now.
fn replay(studio: &Arc<Studio>, Wanted { id, row, opening }: Wanted) -> Reply<Replay> {
    let job = find(studio, &id)?;
    let game = job.findings.results.game(&job.scenario, row)?;
    if !job.scenario.interface().is_outside && job.is_current(studio, &opening) {
        let parameters = game.settings(&job.scenario);
        return Ok(Replay { scenario: opening.scenario, seed: Some(game.seed), parameters, is_same: true });
    }
    let folder = lock(&job.standing).folder.clone().ok_or_else(|| Diagnostic::error("the playtest has not begun"))?;
    let (name, played) = (format!("{folder}/row-{}.recording", row + 1), game.play(&job.scenario)?);
    played.record(studio.folder.resolve(&name)?)?;
    Ok(Replay { scenario: name, seed: None, parameters: Map::default(), is_same: played.digest() == game.digest })
}
