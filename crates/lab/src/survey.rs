//! Hands each game of a sweep to a reader that wants more of it than its outcome.

use crate::playtest::{Playtest, Progress};
use crate::pool::Batch;
use crate::scenario::{Point, Scenario};
use mindwright_core::{Diagnostic, Diagnostics, Map};
use mindwright_sim::{Game, Setup};
use std::sync::atomic::AtomicBool;

/// A game that has yet to be played.
pub struct Surveyed<'a> {
    pub game: Game,
    /// Games with the same one have the same sources and settings.
    pub fingerprint: u128,
    /// By role, the file of its main mind.
    pub minds: &'a Map<String, String>,
    /// Once this is set, the game may be left unfinished.
    pub stop: &'a AtomicBool,
}

#[doc(hidden)]
impl Playtest<'_> {
    pub fn scenario(&self) -> &Scenario {
        self.scenario
    }

    /// Has `play` add each game to a `T`, on this machine's threads. `take` gets those in an order, and with
    /// contents, that do not depend on the threads. Nothing is written.
    pub fn survey<T: Default + Send>(
        mut self,
        play: impl Fn(&mut T, Surveyed<'_>) + Sync,
        mut take: impl FnMut(T),
    ) -> Result<(), Diagnostics> {
        self.check()?;
        let (scenario, runs, seed, stop) = (self.scenario, self.runs, self.seed, &self.pool.stop);
        let batches =
            (0..scenario.size()).flat_map(|at| Batch::split(scenario, at as usize, scenario.point(at), seed, runs));
        let play_batch = |(): &mut (), batch: Batch| {
            let (mut sum, mut last) = (T::default(), None::<(Point, Setup, Map<String, String>)>);
            for seed in batch.seeds() {
                stop.check()?;
                let person = scenario.person(&batch.point, seed)?;
                let (_, setup, minds) = match last.take().filter(|(point, ..)| *point == person) {
                    Some(same) => last.insert(same),
                    None => last.insert((person.clone(), scenario.setup(&person)?, scenario.mind_names(&person))),
                };
                let (game, fingerprint) = (Game::new(setup, seed), setup.fingerprint);
                let played = || play(&mut sum, Surveyed { game, fingerprint, minds, stop: &stop.0 });
                std::panic::catch_unwind(std::panic::AssertUnwindSafe(played)).map_err(|_| {
                    Diagnostic::error(format!("mindwright itself failed in the game of seed {seed}; please report it"))
                })?;
            }
            Ok((sum, batch.games))
        };
        let (mut done, games) = (0, scenario.size().saturating_mul(runs));
        self.pool.share(
            batches,
            || (),
            play_batch,
            |(sum, played)| {
                stop.check()?;
                take(sum);
                done += played;
                (self.progress)(Progress::Sweeping { done, games, firings: 0 });
                Ok(())
            },
        )
    }
}
