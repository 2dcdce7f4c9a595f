//! Plays batches of games on several threads or on a cluster, and hands the results back in order.

mod job;
mod remote;

pub use job::Job;
pub use remote::{Cluster, Reply};

use crate::scenario::{Point, Scenario};
use crate::stop::Stop;
use mindwright_core::{Diagnostic, Diagnostics, Map, Measures};
use mindwright_sim::{Game, Outcome, Status};
use remote::Remote;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError, mpsc};

const MOST_JOBS: usize = 1024;

/// The most games in a batch: few enough to stream and share out, enough to hide the cost of doing so.
/// One run of an experiment, or one game in another process, is long enough by itself.
const BATCH: u64 = 50;

/// Games at one point, with the seeds from `seed` on.
#[derive(Clone)]
pub(crate) struct Batch {
    /// The caller's number for the point.
    pub index: usize,
    pub point: Point,
    pub seed: u64,
    pub games: u64,
}

impl Batch {
    pub fn split(
        scenario: &Scenario,
        index: usize,
        point: Point,
        seed: u64,
        games: u64,
    ) -> impl Iterator<Item = Batch> {
        let is_long = scenario.is_experiment() || scenario.interface().is_outside;
        let size = if is_long { 1 } else { BATCH.div_ceil(scenario.games_in_a_run()) };
        let starts = (0..games).step_by(size as usize);
        starts.map(move |start| Batch {
            index,
            point: point.clone(),
            seed: seed.wrapping_add(start),
            games: size.min(games - start),
        })
    }

    pub fn seeds(&self) -> impl Iterator<Item = u64> + use<> {
        let seed = self.seed;
        (0..self.games).map(move |game| seed.wrapping_add(game))
    }
}

/// One thread's game, which it restarts for as long as the point and the person stay the same.
struct Worker<'a> {
    scenario: &'a Scenario,
    stop: &'a Stop,
    game: Option<(Point, Game)>,
}

impl<'a> Worker<'a> {
    fn new(scenario: &'a Scenario, stop: &'a Stop) -> Worker<'a> {
        Worker { scenario, stop, game: None }
    }

    fn play(&mut self, batch: &Batch) -> Result<Vec<Outcome>, Diagnostics> {
        let (mut outcomes, has_population) = (Vec::with_capacity(batch.games as usize), self.scenario.has_population());
        let stop = self.stop;
        let finish = |game: &mut Game| {
            while !stop.is_asked() && game.step() {}
            stop.check().map(|()| game.outcome()).map_err(Diagnostics::from)
        };
        for seed in batch.seeds() {
            stop.check()?;
            let drawn = has_population.then(|| self.scenario.person(&batch.point, seed)).transpose()?;
            let person = drawn.as_ref().unwrap_or(&batch.point);
            let played = catch_unwind(AssertUnwindSafe(|| match &mut self.game {
                Some((point, game)) if point == person => (game.restart(seed), finish(game)).1,
                other => self.scenario.setup(person).and_then(|setup| {
                    let (_, game) = other.insert((person.clone(), Game::new(&setup, seed)));
                    game.stop_on(stop.0.clone());
                    finish(game)
                }),
            }));
            outcomes.push(played.unwrap_or_else(|_| Ok(self.crashed()))?);
            // It may hold a connection that another thread is waiting for.
            self.game.take_if(|_| self.scenario.interface().is_outside);
        }
        Ok(outcomes)
    }

    fn crashed(&mut self) -> Outcome {
        let interface = self.scenario.interface();
        self.game = None;
        Outcome {
            status: Status::Faulted,
            measures: Measures {
                metrics: vec![0.0; interface.metrics.len()],
                places: vec![None; interface.places.len()],
            },
            faults: vec![Diagnostic::error("mindwright itself failed in this game; please report it, with the seed")],
            ..Outcome::default()
        }
    }
}

/// Where games are played.
pub(crate) struct Pool {
    /// The threads that were asked for.
    jobs: Option<usize>,
    plays_python: bool,
    pub stop: Stop,
    /// In place of the threads.
    pub remote: Option<RefCell<Remote>>,
}

impl Pool {
    pub fn new(scenario: &Scenario) -> Pool {
        Pool { jobs: None, plays_python: scenario.plays_python(), stop: Stop::default(), remote: None }
    }

    /// By default a thread for each core, or just one if they would only wait for Python's interpreter lock.
    pub fn jobs(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.jobs.unwrap_or_else(|| if self.plays_python && self.remote.is_none() { 1 } else { cores() })
    }

    pub fn with_jobs(self, jobs: usize) -> Pool {
        Pool { jobs: Some(jobs.clamp(1, MOST_JOBS)), ..self }
    }

    pub fn with_stop(self, flag: Arc<AtomicBool>) -> Pool {
        Pool { stop: Stop(flag), ..self }
    }

    pub fn with_cluster(self, cluster: Box<dyn Cluster>) -> Pool {
        Pool { remote: Some(RefCell::new(Remote::new(cluster))), ..self }
    }

    /// Refuses a scenario that cannot be played where the pool plays.
    pub fn admit(&self, scenario: &Scenario) -> Result<(), Diagnostic> {
        self.remote.iter().try_for_each(|_| scenario.pack().map(drop))
    }

    /// Plays every batch, perhaps in several parts. `prepare` runs on any thread, and `take` on this one, in order.
    pub fn play_all<T: Send>(
        &self,
        scenario: &Scenario,
        batches: impl Iterator<Item = Batch> + Send,
        prepare: impl Fn(&Batch, Vec<Outcome>) -> T + Sync,
        mut take: impl FnMut(Batch, T) -> Result<(), Diagnostics>,
    ) -> Result<(), Diagnostics> {
        let stop = &self.stop;
        stop.check()?;
        // What was cut short from outside may look like a fault, so nothing is kept once a stop is asked for.
        let mut take = |(result, batch): (T, Batch)| -> Result<(), Diagnostics> {
            stop.check()?;
            take(batch, result)
        };
        let play =
            |worker: &mut Worker, batch: Batch| worker.play(&batch).map(|outcomes| (prepare(&batch, outcomes), batch));
        if let Some(remote) = &self.remote {
            let take = |batch: Batch, outcomes| take((prepare(&batch, outcomes), batch));
            return remote.borrow_mut().play_all(&mut Worker::new(scenario, stop), batches, take);
        }
        self.share(batches, || Worker::new(scenario, stop), play, take)
    }

    /// Shares the batches among threads, each with what `start` gives it. `take` runs on this one, in order.
    pub fn share<W, T: Send>(
        &self,
        mut batches: impl Iterator<Item = Batch> + Send,
        start: impl Fn() -> W + Sync,
        play: impl Fn(&mut W, Batch) -> Result<T, Diagnostics> + Sync,
        mut take: impl FnMut(T) -> Result<(), Diagnostics>,
    ) -> Result<(), Diagnostics> {
        let (jobs, start, play) = (self.jobs(), &start, &play);
        if jobs <= 1 {
            let mut here = start();
            return batches.try_for_each(|batch| take(play(&mut here, batch)?));
        }
        let queue = Mutex::new(batches.enumerate());
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        std::thread::scope(|scope| {
            let (sender, results) = mpsc::sync_channel(jobs * 16);
            for sender in vec![sender; jobs] {
                let work = move || {
                    let mut worker = start();
                    while next().is_some_and(|(order, batch)| sender.send((order, play(&mut worker, batch))).is_ok()) {}
                };
                std::thread::Builder::new()
                    .spawn_scoped(scope, work)
                    .map_err(|error| Diagnostic::error(format!("cannot start {jobs} threads: {error}")))?;
            }
            let (mut early, mut due) = (Map::default(), 0);
            for (order, result) in results {
                early.insert(order, result);
                while let Some(result) = early.swap_remove(&due) {
                    take(result?)?;
                    due += 1;
                }
            }
            Ok(())
        })
    }
}
