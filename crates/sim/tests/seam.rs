//! The scheduler's promises, seen from a scripted mind in the yard.

use mindwright_battery::yard::{self, Options};
use mindwright_battery::{Dabbler, cast_all, check_world};
use mindwright_core::{ActionId, Blueprint, Change, Diagnostic, Ending, Mind, ObjectId, Step, Time, Timing, Value};
use mindwright_sim::{Game, Outcome, Pace, Setup, Status};
use std::sync::{Arc, Mutex};

type Reply = Result<Option<Time>, Diagnostic>;
/// The time and the changes of each step, of all agents.
type Log = Vec<(Time, Vec<Change>)>;

#[derive(Clone)]
struct Script(fn(&mut Step<'_>) -> Reply, Arc<Mutex<Log>>);

impl Blueprint for Script {
    fn spawn(&self, _: u64) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(self.duplicate())
    }

    fn restore(&self, _: &[u8]) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(self.duplicate())
    }
}

impl Mind for Script {
    fn step(&mut self, step: &mut Step<'_>) -> Reply {
        self.1.lock().unwrap().push((step.now, step.changes.to_vec()));
        self.0(step)
    }

    fn reset(&mut self, _: u64) -> Result<(), Diagnostic> {
        Ok(())
    }

    fn cycles(&self) -> u64 {
        0
    }

    fn duplicate(&self) -> Box<dyn Mind> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        Vec::new()
    }
}

fn ms(millis: u64) -> Time {
    Time::from_millis(millis)
}

fn play(options: Options, pace: Pace, limit_ms: u64, script: fn(&mut Step<'_>) -> Reply) -> (Outcome, Log) {
    let script = Script(script, Arc::default());
    let outcome = Game::new(&cast_all(&yard::stage(options), Arc::new(script.clone()), pace, ms(limit_ms)), 1).play();
    (outcome, script.1.lock().unwrap().clone())
}

fn start(step: &mut Step<'_>, action: &str, argument: &str, value: Value) -> Result<ActionId, Diagnostic> {
    let (action, argument) = (step.symbols.intern(action), step.symbols.intern(argument));
    step.start(action, [(argument, value)].into_iter().collect())
}

fn open(step: &mut Step<'_>, target: u32) -> Result<ActionId, Diagnostic> {
    start(step, "open", "target", Value::Link(ObjectId(target)))
}

fn shout(step: &mut Step<'_>) -> Reply {
    start(step, "shout", "words", Value::Text(Arc::default())).map(|_| None)
}

fn endings(log: &Log) -> Vec<(u64, u64, Ending)> {
    let changes = log.iter().flat_map(|(time, changes)| changes.iter().map(move |change| (time, change)));
    let ended = changes.filter_map(|(time, change)| match change {
        Change::Ended { action, ending } => Some((time.millis(), action.0, ending.clone())),
        _ => None,
    });
    ended.collect()
}

#[test]
fn the_yard_passes_the_battery_in_every_timing() {
    for timing in [Timing::Immediate, Timing::Clock(ms(30)), Timing::Lockstep] {
        for open in [false, true] {
            check_world(&yard::stage(Options { timing, open, fragile: false }));
        }
    }
}

#[test]
fn overlapping_actions_each_end_exactly_once() {
    let (outcome, log) = play(Options::default(), Pace::Own, 400, |step| {
        if step.next_action.0 == 0 {
            [1, 1, 2].into_iter().try_for_each(|target| open(step, target).map(drop))?;
            return Ok(Some(ms(40)));
        }
        step.cancel(ActionId(2));
        Ok(None)
    });
    let weight = Value::Whole(outcome.measures.metrics[0] as i64);
    assert_eq!(
        endings(&log),
        [(40, 2, Ending::Cancelled), (100, 0, Ending::Done(Some(weight))), (100, 1, Ending::Failed)]
    );
    assert_eq!(outcome.measures.metrics[1..4], [1.0, 0.0, 1.0], "one crate opened, and one cancellation seen");
}

#[test]
fn a_paced_agent_thinks_only_as_each_wait_ends() {
    let (outcome, log) = play(Options::default(), Pace::Every(ms(150)), 450, |step| {
        assert_eq!(step.waiting_since.map(|since| since + ms(150)), Some(step.now));
        open(step, 1).map(|_| Some(Time::ZERO))
    });
    assert_eq!(log.iter().map(|(time, _)| time.millis()).collect::<Vec<_>>(), [150, 300, 450]);
    assert_eq!(outcome.status, Status::TimedOut);
}

#[test]
fn a_clocked_world_holds_orders_until_its_tick() {
    let options = Options { timing: Timing::Clock(ms(70)), ..Options::default() };
    let (_, log) = play(options, Pace::Own, 400, |step| if step.next_action.0 == 0 { shout(step) } else { Ok(None) });
    assert_eq!(endings(&log), [(70, 0, Ending::Done(None))]);
}

#[test]
fn a_lockstep_world_waits_for_every_agent() {
    let options = Options { timing: Timing::Lockstep, ..Options::default() };

    let lone = |step: &mut Step<'_>| if step.now == ms(600) { shout(step) } else { Ok(None) };
    let shouts = |limit| play(options, Pace::Every(ms(100)), limit, lone).0.measures.metrics[2];
    assert_eq!([shouts(1099), shouts(1100)], [0.0, 2.0], "the second worker's 600 ms is the game's 1100");
}

#[test]
fn agents_join_and_leave() {
    let (_, log) = play(Options::default(), Pace::Every(ms(400)), 2200, |_| Ok(None));
    let own_times: Vec<u64> = log.iter().map(|(time, _)| time.millis()).collect();
    assert_eq!(own_times, [400, 800, 400, 1200, 800, 1200, 1600]);
}

#[test]
fn a_faulty_mind_stops_with_its_actions_cancelled_while_the_other_goes_on() {
    let (outcome, _) = play(Options::default(), Pace::Every(ms(600)), 1400, |step| {
        if step.symbols.find("faulted").is_some() {
            return shout(step);
        }
        step.symbols.intern("faulted");
        open(step, 1)?;
        start(step, "opne", "target", Value::Whole(1)).map(|_| None)
    });
    assert_eq!((outcome.status, outcome.faults.len()), (Status::Faulted, 1));
    assert_eq!(outcome.faults[0].help.as_deref(), Some("did you mean `open`?"));
    assert_eq!(outcome.measures.metrics[1..4], [0.0, 1.0, 1.0]);
}

#[test]
fn a_mind_may_warn_and_halt_without_a_fault() {
    let (outcome, log) = play(Options::default(), Pace::Own, 2000, |step| {
        open(step, 1)?;
        step.warnings.push(Diagnostic::warning("tired"));
        step.has_halted = true;
        Ok(Some(step.now + ms(10)))
    });
    // Each of the two workers runs once, and its one action is cancelled.
    assert_eq!((outcome.status, outcome.warnings.to_string()), (Status::TimedOut, "warning: tired".into()));
    assert_eq!((outcome.measures.metrics[3], endings(&log)), (2.0, vec![]));
}

#[test]
fn a_failing_world_or_a_stuck_clock_ends_the_game_with_a_fault() {
    let (outcome, _) = play(Options { fragile: true, ..Options::default() }, Pace::Own, 400, shout);
    assert_eq!((outcome.status, outcome.faults[0].message.as_str()), (Status::Faulted, "the yard fell down"));
    let (outcome, _) = play(Options::default(), Pace::Own, 400, |step| Ok(Some(step.now)));
    assert!(outcome.faults[0].message.contains("stuck at 0 s"), "{outcome:?}");
}

#[test]
fn a_snapshot_is_refused_by_another_setup() {
    let setup = cast_all(&yard::stage(Options::default()), Arc::new(Dabbler), Pace::Own, ms(1000));
    let saved = Game::new(&setup, 1).save();
    let refusal = Game::restore(&Setup { fingerprint: 1, ..setup }, &saved).err().unwrap();
    assert!(refusal.message.contains("other sources or settings"));
}
