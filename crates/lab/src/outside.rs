//! What a sweep cannot take for granted of a game in another process: that it works, repeats itself, or is unchanged.
//! The last goes for minds in Python too.

use crate::scenario::Scenario;
use crate::summary::Summary;
use crate::tally::Tally;
use mindwright_core::{Diagnostic, Diagnostics, Measures, Random, Set};
use mindwright_sim::Game;
use std::path::Path;

/// A sweep stops if this many games fail before any has worked, or this many in a row later on, unless other points work.
const FIRST_FAILURES: u32 = 5;
const LATER_FAILURES: u32 = 50;
/// How many points have a game played again: after a sweep, and before one is resumed.
const TO_REPEAT: usize = 3;
const TO_RESUME: usize = 32;
/// How many more plays of a game must agree before it counts as one that repeats itself.
const TO_TRUST: usize = 8;

/// The games that have failed in a row.
#[derive(Default)]
pub(crate) struct Streak {
    failures: u32,
    has_worked: bool,
}

impl Streak {
    /// Counts one game, if it is in another process. An error stops the sweep. `spares` is asked before that.
    pub fn count(
        &mut self,
        scenario: &Scenario,
        fault: Option<Diagnostic>,
        spares: impl FnOnce() -> bool,
    ) -> Result<(), Diagnostic> {
        let Some(mut fault) = fault.filter(|_| scenario.interface().is_outside) else {
            *self = Streak { failures: 0, has_worked: true };
            return Ok(());
        };
        self.failures += 1;
        if self.failures < if self.has_worked { LATER_FAILURES } else { FIRST_FAILURES } {
            return Ok(());
        } else if spares() {
            *self = Streak { failures: 0, has_worked: true };
            return Ok(());
        }
        fault.message.insert_str(0, &format!("the sweep stops, since {} games in a row have failed; ", self.failures));
        Err(fault)
    }
}

fn game(scenario: &Scenario, index: usize, seed: u64) -> Result<Game, Diagnostics> {
    Ok(Game::new(&scenario.setup_for(&scenario.point(index as u64), seed)?, seed))
}

/// Whether the game works at one of a few other points than this. One broken level should not cost the others.
pub(crate) fn works_elsewhere(scenario: &Scenario, index: usize, seed: u64) -> bool {
    let last = scenario.size() as usize - 1;
    let others = Set::from_iter([index.saturating_sub(1), last, last.min(index + 1), last / 2, 0]);
    let works = |other| other != index && game(scenario, other, seed).is_ok_and(|mut it| it.play().faults.is_empty());
    others.into_iter().any(works)
}

/// Sums up a row. A game's own digest leaves out its places.
pub(crate) fn row_digest(digest: u64, measures: &Measures) -> u64 {
    let bits = |[x, y]: [f32; 2]| (u64::from(x.to_bits()) << 32) | u64::from(y.to_bits());
    measures.places.iter().fold(digest, |digest, place| Random::derive(digest, place.map_or(u64::MAX, bits)))
}

/// The point and seed of a game that now comes out otherwise than its row. The first games are tried, which ran in new
/// copies, and the last at up to `points` points. They are played last to first, so none follows what it did before.
fn find_changed(scenario: &Scenario, tally: &Tally, points: usize) -> Result<Option<(usize, u64)>, Diagnostics> {
    let latest = tally.points.iter().enumerate().rev().step_by(tally.points.len().div_ceil(points).max(1));
    let latest = latest.filter_map(|(index, point)| point.latest.map(|(seed, digest)| (index, seed, digest)));
    for (index, seed, digest) in Set::from_iter(latest.chain(tally.early.iter().rev().copied())) {
        let outcome = game(scenario, index, seed)?.play();
        if row_digest(outcome.digest, &outcome.measures) != digest && outcome.faults.is_empty() {
            return Ok(Some((index, seed)));
        }
    }
    Ok(None)
}

/// After a sweep, plays a few games again, and adds what is doubtful about the game to the summary.
pub(crate) fn review(scenario: &Scenario, tally: &Tally, summary: &mut Summary) -> Result<(), Diagnostics> {
    let doubt = doubt(scenario, tally)?;
    summary.repeats = Some(doubt.is_none());
    summary.warnings.extend(doubt.into_iter().chain(oddity(scenario, tally)?));
    if scenario.interface().metrics.is_empty() {
        let advice =
            "The game declares no `metrics`, so there is nothing to sum up. Declare some, such as `won` and `seconds`.";
        summary.warnings.push(advice.into());
    }
    Ok(())
}

/// A warning, if the game does not repeat itself for a seed.
fn doubt(scenario: &Scenario, tally: &Tally) -> Result<Option<String>, Diagnostics> {
    let Some((index, seed)) = find_changed(scenario, tally, TO_REPEAT)? else { return Ok(None) };
    let point = scenario.point(index as u64);
    let (one, other) = (scenario.play_at(&point, seed, None)?, scenario.play_at(&point, seed, None)?);
    let cause = match one.tape().lines().zip(other.tape().lines()).find(|(one, other)| one != other) {
        Some((one, other)) => {
            let same = one.bytes().zip(other.bytes()).take_while(|(one, other)| one == other).count();
            let [one, other] = [one, other].map(|line| excerpt(line, same));
            format!(
                "Two more plays first differ where one has `{one}` and the other `{other}`. Draw all of the game's randomness from the `seed`, and none of its time from the wall clock."
            )
        }
        None => "It may keep something from one game to the next: reset everything at each `start`.".to_owned(),
    };
    Ok(Some(format!(
        "The game does not repeat itself: `{}` gave another result than its row. {cause} The means hold, but rows cannot be repeated, and `compare` needs more games.",
        scenario.run_command(&point, seed)
    )))
}

/// A warning, if a game that gave a sound row fails when it is drawn, or has no mind in it.
fn oddity(scenario: &Scenario, tally: &Tally) -> Result<Option<String>, Diagnostics> {
    let Some(&(index, seed, _)) = tally.early.first() else { return Ok(None) };
    let mut game = game(scenario, index, seed)?;
    game.keep_tape();
    let (outcome, command) = (game.play(), scenario.run_command(&scenario.point(index as u64), seed));
    Ok(match outcome.faults.first() {
        Some(fault) => Some(format!("The report may lack its pictures, since `{command}` fails: {}.", fault.brief())),
        None if outcome.cycles == 0 => Some(format!(
            "No mind thought at all in `{command}`. Perhaps no agent joined: add `--trace` to see what the game prints."
        )),
        None => None,
    })
}

/// The start of a line, which has its time, and the part around `at`.
fn excerpt(line: &str, at: usize) -> String {
    let [start, head, from, to] = [1, 24, at.saturating_sub(40), at + 20].map(|at| line.floor_char_boundary(at));
    if from <= head { line[start..to].to_owned() } else { format!("{}…{}", &line[start..head], &line[from..to]) }
}

/// Whether the game now plays the rows of one of `shards` otherwise. Nothing if it does not repeat itself, so that
/// there is no telling.
pub(crate) fn has_changed(scenario: &Scenario, tally: &Tally, shards: usize) -> Result<Option<bool>, Diagnostics> {
    let Some((index, seed)) = find_changed(scenario, tally, TO_RESUME.div_ceil(shards))? else {
        return Ok(Some(false));
    };
    let play = || game(scenario, index, seed).map(|mut it| it.play()).map(|it| row_digest(it.digest, &it.measures));
    let first = play()?;
    for _ in 0..TO_TRUST {
        if play()? != first {
            return Ok(None);
        }
    }
    Ok(Some(true))
}

/// It is an error if the game now plays the rows of an unfinished sweep otherwise.
pub(crate) fn check_unchanged(scenario: &Scenario, tally: &Tally, folder: &Path) -> Result<(), Diagnostics> {
    if find_changed(scenario, tally, TO_RESUME)?.is_some() {
        let message = format!("the game no longer plays as it did for the unfinished results in {}", folder.display());
        let help = "give another folder with `--out`, or replace them with `--overwrite`";
        return Err(Diagnostic::error(message).help(help).into());
    }
    Ok(())
}
