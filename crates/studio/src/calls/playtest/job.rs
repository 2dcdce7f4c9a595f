//! Long work on a sweep. It has a thread of its own, and goes on whether or not a page is looking.

use crate::calls::Reply;
use crate::opening::{Opening, Purpose};
use crate::studio::{Studio, lock};
use mindwright_core::{Diagnostic, Diagnostics, Map};
use mindwright_lab::{Playtest, Progress, Scenario, SweepOutline, was_stopped};
use serde::{Deserialize, Serialize};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

const STACK_BYTES: usize = 64 << 20;
/// Of the jobs that have ended, this many are kept.
const MOST_ENDED: usize = 6;
/// A page's numbers are exact below this.
const SEEDS: u64 = 1 << 53;

/// What the command's options say.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Plan {
    /// Each as `--set` takes it after the `=`.
    set: Map<String, String>,
    runs: Option<u64>,
    seed: Option<u64>,
}

#[derive(Deserialize)]
pub struct Request {
    pub opening: Opening,
    #[serde(default)]
    pub plan: Plan,
}

impl Request {
    /// The plan stands in place of the opening's parameters.
    pub fn open(&self, studio: &Studio, purpose: Purpose) -> Reply<Scenario> {
        if studio.is_recording(&self.opening.scenario) {
            return Err(Diagnostic::error("a recording is one game").help("playtest its scenario").into());
        }
        let first = |(name, values): (&String, &String)| {
            (name.clone(), values.split(',').next().unwrap_or_default().trim().to_owned())
        };
        let opening = Opening { parameters: self.plan.set.iter().map(first).collect(), ..self.opening.clone() };
        let mut scenario = studio.open_unset(&opening, purpose)?;
        self.plan.set.iter().try_for_each(|(name, values)| scenario.set_from(&format!("{name}={values}")))?;
        Ok(scenario)
    }
}

impl Plan {
    fn playtest<'a>(&self, scenario: &'a Scenario) -> Playtest<'a> {
        self.seed.into_iter().fold(self.runs.into_iter().fold(scenario.playtest(), Playtest::runs), Playtest::seed)
    }

    pub fn outline(&self, scenario: &Scenario) -> Result<SweepOutline, Diagnostic> {
        let outline = self.playtest(scenario).outline();
        if self.runs == Some(0) {
            return Err(Diagnostic::error("each point needs at least one game"));
        } else if outline.seed.saturating_add(outline.runs) > SEEDS {
            return Err(Diagnostic::error("the studio's seeds end at 2⁵³").help("start from a lower one"));
        }
        Ok(outline)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Phase {
    #[default]
    Loading,
    Playing,
    Searching,
    Done,
    Stopped,
    Failed,
}

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Standing {
    pub phase: Phase,
    pub done: u64,
    /// How many of those an earlier run had played.
    resumed: u64,
    /// The groups whose goal has been searched for, all the groups, and the games that it has taken.
    search: [u64; 3],
    /// Its name in the opened folder, once it has been claimed.
    pub folder: Option<String>,
    pub problems: Diagnostics,
}

pub struct Job<T> {
    pub id: String,
    pub plan: Plan,
    pub scenario: Scenario,
    pub outline: SweepOutline,
    pub standing: Mutex<Standing>,
    /// What this kind of job finds.
    pub findings: T,
    stop: Arc<AtomicBool>,
    thread: Mutex<Option<JoinHandle<()>>>,
}

impl<T> Job<T> {
    /// Returns once it has let go of its folder.
    pub fn stop(&self) {
        self.stop.store(true, Relaxed);
        let mut thread = lock(&self.thread);
        _ = thread.take().map(JoinHandle::join);
    }

    pub fn has_ended(&self) -> bool {
        matches!(lock(&self.standing).phase, Phase::Done | Phase::Stopped | Phase::Failed)
    }

    /// Whether the scenario's files, with these drafts, still say what they said to it.
    pub fn is_current(&self, studio: &Studio, opening: &Opening) -> bool {
        let request = Request { opening: opening.clone(), plan: Plan::default() };
        request.open(studio, Purpose::Look).is_ok_and(|now| now.has_sources_of(&self.scenario))
    }

    fn note(&self, studio: &Studio, progress: Progress) {
        let standing = &mut *lock(&self.standing);
        match progress {
            Progress::Warning(warning) => standing.problems.push(warning.clone()),
            Progress::Started { folder, resumed } => {
                standing.folder = Some(studio.folder.name_of(&folder.to_string_lossy()));
                (standing.phase, standing.done, standing.resumed) = (Phase::Playing, resumed, resumed);
            }
            Progress::Sweeping { done, .. } => (standing.phase, standing.done) = (Phase::Playing, done),
            Progress::Searching { done, groups, games } => {
                (standing.phase, standing.search) = (Phase::Searching, [done, groups, games]);
            }
            _ => {}
        }
    }

    fn run(&self, studio: &Studio, work: Work<T>) {
        // One core is left for the page, if there are some to spare.
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let playtest = self.plan.playtest(&self.scenario).jobs(cores - usize::from(cores > 2));
        let playtest = playtest.stop_on(self.stop.clone()).on_progress(|progress| self.note(studio, progress));
        let result = catch_unwind(AssertUnwindSafe(|| work(studio, self, playtest)))
            .unwrap_or_else(|_| Err(Diagnostic::error("mindwright itself failed here; please report it").into()));
        let standing = &mut *lock(&self.standing);
        standing.phase = match result {
            Ok(()) => Phase::Done,
            Err(problems) if was_stopped(&problems) => Phase::Stopped,
            Err(problems) => {
                standing.problems.absorb(problems);
                Phase::Failed
            }
        };
    }
}

pub type Work<T> = for<'a> fn(&'a Studio, &'a Job<T>, Playtest<'a>) -> Reply<()>;

/// Each scenario's latest job of one kind, the oldest first.
#[derive(Default)]
pub struct Jobs<T> {
    latest: Mutex<Map<String, Arc<Job<T>>>>,
    starting: Mutex<()>,
}

impl<T: Default + Send + Sync + 'static> Jobs<T> {
    pub fn of(studio: &Studio, scenario: &str) -> Option<Arc<Job<T>>> {
        lock(&studio.state::<Self>().latest).get(scenario).cloned()
    }

    pub fn all(studio: &Studio) -> Vec<Arc<Job<T>>> {
        lock(&studio.state::<Self>().latest).values().cloned().collect()
    }

    /// Takes the place of the scenario's last job, unless the request is refused.
    pub fn start(studio: &Arc<Studio>, request: Request, work: Work<T>) -> Reply<String> {
        let (scenario, jobs) = (request.open(studio, Purpose::Run)?, studio.state::<Self>());
        let (outline, name) = (request.plan.outline(&scenario)?, request.opening.scenario);
        let failed = |error: &dyn std::fmt::Display| Diagnostic::error(format!("cannot start the playtest: {error}"));
        let id = format!("{:016x}", getrandom::u64().map_err(|error| failed(&error))?);
        let _alone = lock(&jobs.starting);
        Self::of(studio, &name).inspect(|old| old.stop());
        let (standing, findings, stop, thread) = Default::default();
        let job =
            Arc::new(Job { id: id.clone(), plan: request.plan, scenario, outline, standing, findings, stop, thread });
        let (own, studio) = (job.clone(), studio.clone());
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || own.run(&studio, work));
        *lock(&job.thread) = Some(thread.map_err(|error| failed(&error))?);
        let latest = &mut *lock(&jobs.latest);
        latest.shift_remove(&name);
        let mut ended = latest.values().filter(|job| job.has_ended()).count();
        latest.retain(|_, job| {
            let goes = ended >= MOST_ENDED && job.has_ended();
            ended -= usize::from(goes);
            !goes
        });
        latest.insert(name, job);
        Ok(id)
    }
}
