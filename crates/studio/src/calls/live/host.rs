//! Plays game after game with whatever connects, on threads that no page can hold up.
//!
//! The minds that answer the game are not observed. A page watches other copies of them, which follow the game's tape.

use crate::calls::Reply;
use crate::door::{Caller, Door, Taping};
use crate::opening::{Opening, Purpose};
use crate::studio::{Studio, lock};
use mindwright_core::{Diagnostic, Diagnostics, Map};
use mindwright_lab::{Played, Scenario};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const STACK_BYTES: usize = 64 << 20;
const PAUSE: Duration = Duration::from_millis(20);
const LOOK_AT_FILES: Duration = Duration::from_millis(500);
/// A game that has no frame limit would otherwise be played thousands of times a second.
const BETWEEN_STARTS: Duration = Duration::from_secs(1);
const MOST_GAMES: usize = 20;
const MOST_TAPED_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Options {
    /// Whether the next game waits to be asked for.
    holds: bool,
    restarts_on_save: bool,
}

pub struct LiveGame {
    /// From 1.
    pub number: u64,
    pub seed: u64,
    pub scenario: Arc<Scenario>,
    pub taping: Box<dyn Taping>,
    /// How many are on the tape in full.
    pub rounds: Arc<AtomicU64>,
    /// Once it has ended.
    pub played: OnceLock<Reply<Played>>,
}

#[derive(Default)]
pub struct State {
    pub options: Options,
    pub port: Option<u16>,
    /// With no drafts. The first game's seed is the scenario's if none is given.
    pub opening: Opening,
    pub seed: Option<u64>,
    /// The first is playing, and the others wait for it to leave.
    pub callers: VecDeque<Arc<dyn Caller>>,
    /// The oldest first.
    pub games: VecDeque<Arc<LiveGame>>,
    /// The last that a page has opened, which stays however old it is; and the number of its timeline.
    pub watched: Option<(Arc<LiveGame>, u64)>,
    /// Why the files cannot be played, or the last caller was turned away.
    pub problems: Diagnostics,
    is_next_asked: bool,
    begun: u64,
}

#[derive(Default)]
pub struct Host {
    pub state: Mutex<State>,
    is_open: AtomicBool,
    threads: Mutex<Vec<JoinHandle<()>>>,
}

impl State {
    /// Cuts short the game that is being played, if there is one.
    pub fn ask_for_next(&mut self) {
        self.is_next_asked = true;
        self.games.back().inspect(|game| game.taping.call_off());
    }

    fn add(&mut self, game: Arc<LiveGame>) {
        let bytes = |games: &VecDeque<Arc<LiveGame>>| games.iter().map(|it| it.taping.bytes()).sum::<usize>();
        while self.games.len() >= MOST_GAMES || self.games.len() > 1 && bytes(&self.games) > MOST_TAPED_BYTES {
            self.games.pop_front();
        }
        self.games.push_back(game);
    }
}

impl Host {
    /// If it is open already, it stays as it is.
    pub fn open(self: &Arc<Host>, studio: &Arc<Studio>, port: u16) -> Result<(), Diagnostic> {
        let mut threads = lock(&self.threads);
        if self.is_open() {
            return Ok(());
        }
        let failed = |error: std::io::Error| {
            Diagnostic::error(format!("cannot listen on 127.0.0.1:{port}: {error}")).help("choose another port")
        };
        let door = (studio.catalogue.listen)(port).map_err(failed)?;
        let (bound, start) =
            (door.port(), || (thread::Builder::new().stack_size(STACK_BYTES), self.clone(), studio.clone()));
        self.is_open.store(true, Ordering::Release);
        let ((first, host, own), (second, same, also)) = (start(), start());
        let both = [first.spawn(move || host.attend(&own, &*door)), second.spawn(move || same.serve(&also))];
        let both = both.into_iter().collect::<Result<_, _>>();
        *threads = both.inspect_err(|_| self.is_open.store(false, Ordering::Release)).map_err(failed)?;
        lock(&self.state).port = Some(bound);
        Ok(())
    }

    /// Returns once the port is free. The games that were played are kept.
    pub fn close(&self) {
        let mut threads = lock(&self.threads);
        self.is_open.store(false, Ordering::Release);
        for thread in threads.drain(..) {
            _ = thread.join();
            // Once the first has ended no more callers come, and the second may be waiting for a frame.
            lock(&self.state).callers.drain(..).for_each(|caller| caller.hang_up());
        }
        lock(&self.state).port = None;
    }

    fn is_open(&self) -> bool {
        self.is_open.load(Ordering::Acquire)
    }

    /// Lets games in, and notices saves.
    fn attend(&self, studio: &Studio, door: &dyn Door) {
        let (mut looked, mut seen) = (Instant::now(), Map::default());
        while self.is_open() {
            match door.try_accept() {
                Some(Ok(caller)) => {
                    let state = &mut *lock(&self.state);
                    state.callers.push_back(caller);
                    // Only a `start` shows whether a game that is being held is still there.
                    state.is_next_asked = true;
                }
                Some(Err(problem)) => lock(&self.state).problems = problem.into(),
                None => {}
            }
            thread::sleep(PAUSE);
            if looked.elapsed() > LOOK_AT_FILES {
                self.look_at_files(studio, &mut seen);
                looked = Instant::now();
            }
        }
    }

    /// `seen` holds the changes that have been dealt with.
    fn look_at_files(&self, studio: &Studio, seen: &mut Map<String, String>) {
        let state = lock(&self.state);
        let is_wanted = state.options.restarts_on_save && !state.callers.is_empty();
        let Some(game) = state.games.back().filter(|_| is_wanted).cloned() else { return };
        let opening = state.opening.clone();
        drop(state);
        let (sources, own) = (game.scenario.shelf().sources(), game.scenario.source());
        let changes = sources.values().map(|it| &**it).chain([own]).filter_map(|old| {
            let now = studio.source(&studio.folder.name_of(old.name()), &Map::default()).ok()?;
            (now.text() != old.text()).then(|| (old.name().to_owned(), now.text().to_owned()))
        });
        let changes = Map::from_iter(changes);
        if changes != *seen {
            let problems = studio.open(&opening, Purpose::Look).and_then(sound).err();
            let state = &mut *lock(&self.state);
            let is_latest = state.games.back().is_some_and(|last| last.number == game.number);
            if problems.is_none() && is_latest && !changes.is_empty() {
                state.ask_for_next();
            }
            (state.problems, *seen) = (problems.unwrap_or_default(), changes);
        }
    }

    fn serve(&self, studio: &Studio) {
        let (mut last, mut is_new) = (Instant::now(), true);
        while self.is_open() {
            let mut state = lock(&self.state);
            let is_due = state.is_next_asked || (is_new || !state.options.holds) && last.elapsed() >= BETWEEN_STARTS;
            let Some(caller) = state.callers.front().filter(|_| is_due).cloned() else {
                drop(state);
                thread::sleep(PAUSE);
                continue;
            };
            (state.is_next_asked, last) = (false, Instant::now());
            drop(state);
            // While no version of the files can be played, the caller is kept waiting.
            let Some(game) = self.prepare(studio, &*caller) else { continue };
            let count = |_: &str| {
                game.rounds.fetch_add(1, Ordering::Release);
                true
            };
            let played =
                catch_unwind(AssertUnwindSafe(|| game.scenario.play_while(Some(game.seed), false, None, count)));
            let crashed = |_| Err(Diagnostic::error("mindwright itself failed in this game; please report it").into());
            _ = game.played.set(played.unwrap_or_else(crashed));
            is_new = !caller.is_there();
            if is_new {
                let state = &mut *lock(&self.state);
                state.callers.pop_front();
                state.is_next_asked = !state.callers.is_empty();
                // One that had gone before its `start` played nothing.
                let has_gone = |last: &mut Arc<LiveGame>| {
                    let fault = last.played.get().and_then(|it| it.as_ref().ok()?.faults().first().cloned());
                    fault.filter(|_| last.rounds.load(Ordering::Acquire) <= 1)
                };
                if let Some(fault) = state.games.back_mut().and_then(has_gone) {
                    state.games.pop_back();
                    state.problems = fault.into();
                }
            }
        }
    }

    /// From the files as they are saved now, or if those are broken as they last were sound.
    fn prepare(&self, studio: &Studio, caller: &dyn Caller) -> Option<Arc<LiveGame>> {
        let state = lock(&self.state);
        let (opening, seed, last) = (state.opening.clone(), state.seed, state.games.back().cloned());
        drop(state);
        let taping = caller.next_game();
        let fresh = studio.open_with(&opening, taping.playing()).and_then(|mut scenario| {
            scenario.check_is_own_game()?;
            studio.learn(&opening.scenario, &scenario);
            opening.parameters.iter().try_for_each(|(name, value)| scenario.set(name, &[value]).map(drop))?;
            sound(scenario)
        });
        lock(&self.state).problems = fresh.as_ref().err().cloned().unwrap_or_default();
        let earlier = || last.as_ref()?.scenario.with_loaders(taping.playing()).and_then(sound).ok();
        let scenario = fresh.ok().or_else(earlier)?;
        let state = &mut *lock(&self.state);
        let before = state.begun;
        state.begun += 1;
        let (seed, (rounds, played)) = (seed.unwrap_or(scenario.seed()).wrapping_add(before), Default::default());
        let game =
            Arc::new(LiveGame { number: before + 1, seed, scenario: Arc::new(scenario), taping, rounds, played });
        state.add(game.clone());
        Some(game)
    }
}

fn sound(scenario: Scenario) -> Reply<Scenario> {
    let problems = scenario.check_defaults();
    if problems.has_errors() { Err(problems) } else { Ok(scenario) }
}
