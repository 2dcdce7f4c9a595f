//! Records a game a slice at a time, within a bound on memory, and plays any stretch of it again.
//!
//! Snapshots come at even amounts of work, so a seek costs the same however long the game is. Only when they pass the
//! budget is every other one dropped, which doubles that cost.

use crate::event::{At, Moment};
use crate::run::Run;
use crate::stretch::{Opening, Stretch};
use crate::window::Pages;
use mindwright_core::{Diagnostic, Diagnostics, Map, Timing};
use mindwright_lab::{Basis, Choice, Scenario, status_word};
use mindwright_sim::{Fate, Game};
use serde::Serialize;
use std::sync::atomic::{AtomicU64, Ordering::Acquire};
use std::sync::{Arc, Mutex, PoisonError};

const MOST_FAULTS: usize = 1000;
/// A game is saved, to learn its size, at one snapshot in so many. In memory it is taken to be this many times as large.
const WEIGHING: usize = 8;
const SWELLING: usize = 4;
/// A stretch has at least one unit of work for so many bytes of its snapshot, so that copying does not outweigh play.
const BYTES_TO_WORK: usize = 256;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// The work between two snapshots at first: rounds, minds' steps and events together.
    pub spacing: u64,
    pub snapshots: usize,
    pub bytes: usize,
}

impl Default for Budget {
    fn default() -> Budget {
        Budget { spacing: 1024, snapshots: 8192, bytes: 256 << 20 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Member {
    pub agent: u32,
    pub role: String,
    /// In a series, the first time.
    pub joined: Moment,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fault {
    pub at: Moment,
    /// Nothing for a fault of the world.
    pub agent: Option<u32>,
    pub problem: Diagnostic,
}

/// A metric's value.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reading {
    pub name: String,
    pub unit: String,
    /// Nothing for a block of a series that has not been reached.
    pub value: Option<f64>,
}

/// How far a timeline has come, and how its game stands there.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Status {
    pub seed: String,
    pub parameters: Map<String, Choice>,
    pub end: Moment,
    pub is_over: bool,
    /// As in a playtest's rows.
    pub outcome: &'static str,
    pub metrics: Vec<Reading>,
    pub digest: String,
    pub events: u64,
    pub snapshots: usize,
    pub agents: Vec<Member>,
    pub faults: Vec<Fault>,
    pub warnings: Vec<Diagnostic>,
    /// Where it was changed from outside, by a fork or a reload.
    pub changes: Vec<Moment>,
    pub can_fork: bool,
    /// What this kind of game does not allow, in a sentence.
    pub limitation: Option<&'static str>,
}

/// One game. It is `Send`, and does nothing between calls.
pub struct Timeline {
    /// In order, and never empty.
    pub(crate) stretches: Vec<Stretch>,
    /// At the end of the last stretch.
    pub(crate) recorder: Run,
    pub(crate) budget: Budget,
    pub(crate) members: Map<u32, Member>,
    pub(crate) faults: Vec<Fault>,
    /// Where the last seek stopped, and whom it watched.
    pub(crate) head: Option<(Run, Option<u32>)>,
    /// A game that cannot be copied, and its round, where the last replay left it.
    scout: Option<(Game, u64)>,
    pub(crate) pages: Pages,
    recorded_digest: Option<u64>,
    /// If it follows a game that is still being taped, how many rounds that has played.
    lead: Option<Arc<AtomicU64>>,
    game_bytes: usize,
    /// Of all stretches but the last.
    bytes: usize,
    rewinds: u64,
}

fn new_game(basis: &Basis) -> Game {
    let mut game = Game::new(&basis.setup, basis.seed);
    game.keep_tape();
    game
}

/// A world outside is only ever met here as a tape. That of a user's game can be copied, and another program's cannot.
pub(crate) fn can_copy(game: &Game) -> bool {
    !game.interface().is_outside || game.interface().timing == Timing::Frames
}

pub(crate) fn readings(game: &Game, round: u64) -> Vec<Reading> {
    let values = if round > 0 { game.outcome().measures.metrics } else { Vec::new() };
    let metrics = game.interface().metrics.iter().zip(values.into_iter().map(|it| it.is_finite().then_some(it)));
    metrics.map(|(it, value)| Reading { name: it.name.clone(), unit: it.unit.clone(), value }).collect()
}

impl Timeline {
    /// The game at the scenario's present parameters, with its seed if none is given. Nothing is played yet.
    pub fn new(scenario: Arc<Scenario>, seed: Option<u64>) -> Result<Timeline, Diagnostics> {
        if scenario.interface().is_outside {
            let problem = Diagnostic::error("a game in another process can be explained only from a recording");
            return Err(problem.help("make one with `mindwright run SCENARIO --record FILE`, and open that").into());
        }
        Ok(Timeline::begin(Basis::new(scenario, seed)?))
    }

    /// From the scenario and the digest that a recording gives.
    pub fn of_recording(scenario: Arc<Scenario>, digest: u64) -> Result<Timeline, Diagnostics> {
        Ok(Timeline { recorded_digest: Some(digest), ..Timeline::begin(Basis::new(scenario, None)?) })
    }

    /// From a scenario that plays a tape which is still growing. It keeps within the rounds that `lead` counts.
    pub fn following(scenario: Arc<Scenario>, seed: u64, lead: Arc<AtomicU64>) -> Result<Timeline, Diagnostics> {
        Ok(Timeline { lead: Some(lead), ..Timeline::begin(Basis::new(scenario, Some(seed))?) })
    }

    pub fn with_budget(self, budget: Budget) -> Timeline {
        Timeline { budget, ..self }
    }

    pub(crate) fn begin(basis: Basis) -> Timeline {
        let (game, tracks) = (new_game(&basis), Map::default());
        let opening =
            Arc::new(Opening { game: None, tracks: tracks.clone(), basis: Arc::new(basis), era: 0, bytes: 0 });
        let run = Run { game, round: 0, era: 0, tracks, is_renewed: false, is_over: false };
        Timeline::going_on(vec![Stretch::new(Moment::default(), opening)], run)
    }

    /// `recorder` is at the end of the stretches.
    pub(crate) fn going_on(stretches: Vec<Stretch>, mut recorder: Run) -> Timeline {
        recorder.watch(None, false);
        let bytes = stretches.iter().rev().skip(1).map(Stretch::bytes).sum();
        let (budget, members, faults, head, scout, pages, recorded_digest, game_bytes, rewinds) = Default::default();
        Timeline {
            stretches,
            recorder,
            budget,
            members,
            faults,
            head,
            scout,
            pages,
            recorded_digest,
            lead: None,
            game_bytes,
            bytes,
            rewinds,
        }
    }

    /// Records whole rounds until about this much work is done, counted as in a [`Budget`].
    /// Gives false once the game is over, or it has caught up with the game that it follows.
    pub fn advance(&mut self, work: u64) -> bool {
        let mut done = 0;
        while done < work && self.has_more() {
            done += self.record_round();
        }
        self.has_more()
    }

    fn has_more(&self) -> bool {
        !self.recorder.is_over && self.lead.as_ref().is_none_or(|lead| self.recorder.round < lead.load(Acquire))
    }

    /// Gives the work that it was.
    pub(crate) fn record_round(&mut self) -> u64 {
        if self.last().work >= self.spacing() {
            self.open_stretch(self.last().opening.basis.clone());
        }
        let run = &mut self.recorder;
        let (faults, joins) = (run.game.faults().len(), (run.game.number(), run.game.joins()));
        let turn = run.step(None);
        let (game, at) = (&run.game, run.now());
        if joins != (game.number(), game.joins()) {
            for it in game.agents() {
                let member =
                    || Member { agent: it.number, role: game.interface().roles[it.role].name.clone(), joined: at };
                self.members.entry(it.number).or_insert_with(member);
            }
        }
        for problem in game.faults().iter().skip(faults).take(MOST_FAULTS.saturating_sub(self.faults.len())) {
            let is_told = |agent: u32| self.faults.iter().any(|it| it.at == at && it.agent == Some(agent));
            let is_it = |fate: &Fate| matches!(fate, Fate::Stopped { fault: Some(fault), .. } if fault == problem);
            let agent = turn.fates.iter().find(|(agent, fate)| is_it(fate) && !is_told(*agent)).map(|it| it.0);
            self.faults.push(Fault { at, agent, problem: problem.clone() });
        }
        let last = self.stretches.last_mut().expect("a timeline has a stretch");
        let before = last.work;
        last.add(at, &turn, game.symbols());
        last.work - before
    }

    pub(crate) fn spacing(&self) -> u64 {
        self.budget.spacing.max((self.last().opening.bytes / BYTES_TO_WORK) as u64)
    }

    pub(crate) fn last(&self) -> &Stretch {
        self.stretches.last().expect("a timeline has a stretch")
    }

    /// Takes a snapshot where the recorder stands.
    pub(crate) fn open_stretch(&mut self, basis: Arc<Basis>) {
        self.bytes += self.last().bytes();
        if self.stretches.len() >= self.budget.snapshots || self.bytes > self.budget.bytes {
            self.thin();
        }
        let Run { game, tracks, era, .. } = &self.recorder;
        let can_copy = can_copy(game);
        if can_copy && (self.game_bytes == 0 || self.stretches.len().is_multiple_of(WEIGHING)) {
            self.game_bytes = game.save().len() * SWELLING;
        }
        let bytes = self.game_bytes + tracks.values().map(|track| track.bytes()).sum::<usize>();
        let game = can_copy.then(|| Mutex::new(game.clone()));
        let opening = Opening { game, tracks: tracks.clone(), basis, era: *era, bytes };
        self.stretches.push(Stretch::new(self.recorder.now(), Arc::new(opening)));
    }

    fn thin(&mut self) {
        let (spacing, mut may_join) = (self.spacing(), false);
        for next in std::mem::take(&mut self.stretches) {
            match self.stretches.last_mut().filter(|last| may_join && last.opening.era == next.opening.era) {
                Some(last) => {
                    last.absorb(&next);
                    may_join = false;
                }
                None => {
                    self.stretches.push(next);
                    may_join = true;
                }
            }
        }
        self.budget.spacing = spacing.saturating_mul(2);
        self.bytes = self.stretches.iter().map(Stretch::bytes).sum();
    }

    /// The stretch to play from, to reach a cursor.
    pub(crate) fn index(&self, at: At) -> usize {
        let has_begun = |it: &Stretch| match at {
            At::Round(round) => it.start.round <= round,
            At::Time(time) => it.start.time <= time,
        };
        self.stretches.partition_point(has_begun) - 1
    }

    /// The stretch that has the events of a round.
    pub(crate) fn index_of_round(&self, round: u64) -> usize {
        self.index(At::Round(round.saturating_sub(1)))
    }

    /// The game at the start of a stretch, with every track and nobody watched.
    pub(crate) fn rewind(&mut self, index: usize) -> Run {
        let Stretch { start, opening, .. } = &self.stretches[index];
        self.rewinds += 1;
        let game = match &opening.game {
            Some(game) => game.lock().unwrap_or_else(PoisonError::into_inner).clone(),
            None => {
                let scout = self.scout.take().filter(|(_, round)| *round <= start.round);
                let (mut game, round) = scout.unwrap_or_else(|| (new_game(&opening.basis), 0));
                game.stop_observing();
                game.stop_tracing();
                (round..start.round).for_each(|_| _ = game.step());
                game
            }
        };
        Run {
            game,
            round: start.round,
            era: opening.era,
            tracks: opening.tracks.clone(),
            is_renewed: true,
            is_over: false,
        }
    }

    /// Plays a stretch again: `ready` is called once, and then `play` plays each round, until it gives false.
    pub(crate) fn replay(
        &mut self,
        index: usize,
        ready: impl FnOnce(&mut Run),
        mut play: impl FnMut(&mut Run) -> bool,
    ) {
        let (mut run, end) = (self.rewind(index), self.stretches[index].end.round);
        ready(&mut run);
        while run.round < end && play(&mut run) {}
        if !can_copy(&run.game) {
            self.scout = Some((run.game, run.round));
        }
    }

    /// How often a snapshot has been restored, or the game begun again.
    pub fn rewinds(&self) -> u64 {
        self.rewinds
    }

    /// The last round that has been recorded.
    pub fn end(&self) -> Moment {
        self.last().end
    }

    pub fn is_over(&self) -> bool {
        self.recorder.is_over
    }

    /// The scenario that the game is played from at its end, with the sources as they were read.
    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.last().opening.basis.scenario
    }

    pub fn status(&self) -> Status {
        let (game, basis, end) = (&self.recorder.game, &self.last().opening.basis, self.end());
        let (outcome, interface) = (if end.round > 0 { game.outcome() } else { Default::default() }, game.interface());
        let mut warnings = Vec::from_iter(outcome.warnings.iter().cloned());
        if self.is_over() && self.recorded_digest.is_some_and(|digest| digest != outcome.digest) {
            let problem = Diagnostic::warning("this game differs from the one that was recorded");
            warnings.push(problem.help("another version of mindwright made the recording"));
        }
        let limitation = if interface.is_experiment() {
            Some(
                "An experiment runs in one step and holds its own subjects, so it has a log and metrics but no agents.",
            )
        } else if !can_copy(game) {
            Some(
                "A game from another process cannot be copied, so it cannot be forked, and going back plays it from the start.",
            )
        } else {
            interface.is_outside.then_some("A game from another process cannot be forked.")
        };
        let seams = self.stretches.windows(2).filter(|pair| pair[0].opening.era != pair[1].opening.era);
        Status {
            seed: basis.seed.to_string(),
            parameters: basis.parameters.clone(),
            end,
            is_over: self.is_over(),
            outcome: status_word(outcome.status),
            metrics: readings(game, end.round),
            digest: format!("{:016x}", outcome.digest),
            events: self.stretches.iter().flat_map(|it| it.agents.values()).map(|it| it.events).sum(),
            snapshots: self.stretches.len(),
            agents: self.members.values().cloned().collect(),
            faults: self.faults.clone(),
            warnings,
            changes: seams.map(|pair| pair[1].start).collect(),
            can_fork: !interface.is_outside,
            limitation,
        }
    }

    pub(crate) fn member(&self, agent: u32) -> Result<&Member, Diagnostic> {
        self.members.get(&agent).ok_or_else(|| {
            Diagnostic::error(format!("no agent {agent} has joined this game")).help(match self.members.len() {
                0 => "it has no agents".to_owned(),
                count => format!("agents are numbered from 0 to {}, in the order that they joined", count - 1),
            })
        })
    }
}
