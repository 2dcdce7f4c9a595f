//! The timelines that pages have open, and how they begin, grow and fork.

use crate::calls::Reply;
use crate::opening::{Opening, Purpose};
use crate::studio::{Studio, lock};
use mindwright_core::{Diagnostic, Map, Sprite};
use mindwright_lab::Scenario;
use mindwright_replay::{At, RoleOutline, Status, Timeline, WhatIf};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// Tabs close without a word, so the runs that have lain longest are dropped.
const MOST_RUNS: usize = 12;
/// How long one call records for. Frames wait meanwhile.
const SLICE: Duration = Duration::from_millis(20);
const WORK_BETWEEN_LOOKS: u64 = 64;

pub struct Run {
    pub timeline: Mutex<Timeline>,
    /// The last that was drawn, and a number that changes with it.
    pub(super) backdrop: Mutex<(u64, Vec<Sprite>)>,
}

/// The last number given out, and the runs, with the latest to be used last.
#[derive(Default)]
struct Runs(Mutex<(u64, Map<u64, Arc<Run>>)>);

/// Holds a timeline for the page, which opens it by this number as `#/watch?scenario=S&run=N`.
pub fn hold(studio: &Studio, timeline: Timeline) -> u64 {
    let runs = studio.state::<Runs>();
    let (last, runs) = &mut *lock(&runs.0);
    if runs.len() >= MOST_RUNS {
        runs.shift_remove_index(0);
    }
    *last += 1;
    runs.insert(*last, Arc::new(Run { timeline: Mutex::new(timeline), backdrop: Mutex::default() }));
    *last
}

pub fn held(studio: &Studio, number: u64) -> Result<Arc<Run>, Diagnostic> {
    let runs = studio.state::<Runs>();
    let (_, runs) = &mut *lock(&runs.0);
    let gone = || Diagnostic::error("this game is no longer open").help("run it again");
    let run = runs.shift_remove(&number).ok_or_else(gone)?;
    runs.insert(number, run.clone());
    Ok(run)
}

#[derive(Deserialize)]
pub struct Named {
    pub run: u64,
}

#[derive(Serialize)]
pub struct Opened {
    run: u64,
    status: Status,
    /// Of the minds as they are at the end, which are those of the latest sources.
    outlines: Vec<RoleOutline>,
    /// Who got a new mind, and what was dropped.
    report: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Open {
    opening: Opening,
    seed: Option<u64>,
    /// False for the game that starts by itself beside the editor.
    #[serde(default)]
    is_asked: bool,
}

impl Open {
    fn scenario(&self, studio: &Studio) -> Reply<Scenario> {
        studio.open(&self.opening, if self.is_asked { Purpose::Run } else { Purpose::Look })
    }
}

pub fn open(studio: &Arc<Studio>, open: Open) -> Reply<Opened> {
    let timeline = match studio.open_recording(&open.opening.scenario).transpose()? {
        Some((scenario, digest)) => Timeline::of_recording(Arc::new(scenario), digest)?,
        None => Timeline::new(Arc::new(open.scenario(studio)?), open.seed)?,
    };
    attach(studio, Named { run: hold(studio, timeline) })
}

pub fn attach(studio: &Arc<Studio>, Named { run }: Named) -> Reply<Opened> {
    let status = advance(studio, Named { run })?;
    let outlines = lock(&held(studio, run)?.timeline).outlines(At::Round(u64::MAX));
    Ok(Opened { run, status, outlines, report: String::new() })
}

pub fn advance(studio: &Arc<Studio>, Named { run }: Named) -> Reply<Status> {
    let run = held(studio, run)?;
    let (mut timeline, start) = (lock(&run.timeline), Instant::now());
    while timeline.advance(WORK_BETWEEN_LOOKS) && start.elapsed() < SLICE {}
    let mut status = timeline.status();
    for problem in status.faults.iter_mut().map(|fault| &mut fault.problem).chain(&mut status.warnings) {
        problem.message = problem.message.replace(studio.folder.prefix(), "");
    }
    Ok(status)
}

#[derive(Deserialize)]
pub struct Fork {
    run: u64,
    at: At,
    #[serde(default)]
    what: WhatIf,
    /// To read the sources again.
    sources: Option<Open>,
}

pub fn fork(studio: &Arc<Studio>, Fork { run, at, what, sources }: Fork) -> Reply<Opened> {
    let scenario = sources.map(|sources| sources.scenario(studio)).transpose()?;
    let (fork, reloaded) = lock(&held(studio, run)?.timeline).fork(at, &what, scenario.as_ref())?;
    Ok(Opened { report: reloaded.to_string(), ..attach(studio, Named { run: hold(studio, fork) })? })
}

pub fn close(studio: &Arc<Studio>, Named { run }: Named) -> Reply<()> {
    lock(&studio.state::<Runs>().0).1.shift_remove(&run);
    Ok(())
}
