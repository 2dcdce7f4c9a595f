//! The minds in games.

use crate::entries;
use mindwright_battery::{cast_all, check, load, yard};
use mindwright_core::{Data, Diagnostics, Setting, Time, Timing};
use mindwright_sim::{Game, Outcome, Pace, Setup, Status};

pub const GUARD: &str = include_str!("../../../../../scenarios/building/minds/guard.hddl");
pub const SWEEP: &str = include_str!("../../../../../scenarios/building/minds/sweep.hddl");

pub const WORKER: &str = "(define (domain worker) (:types crate word) (:constants heave - word)
    (:predicates (crate-falling-weight ?c - crate) (crate-next ?c ?d - crate) (crate-label-is-wet ?c - crate)
                 (me-ready) (noise-words ?w - word) (open-result-above-3) (reward) (cheered))
    (:task work)
    (:method cheer :task (work) :precondition (and (open-result-above-3) (reward) (not (cheered))) :subtasks (shout heave))
    (:method pair :parameters (?c ?d - crate) :task (work) :precondition (and (me-ready) (crate-falling-weight ?c) (crate-next ?c ?d))
      :ordered-subtasks (and (open ?c) (open ?d)))
    (:action open :parameters (?target - crate))
    (:action shout :parameters (?words - word) :effect (cheered)))";

#[test]
fn it_passes_the_battery_whether_or_not_a_search_spans_steps() {
    for timing in [Timing::Immediate, Timing::Clock(Time::from_millis(50)), Timing::Lockstep] {
        let stage = yard::stage(yard::Options { timing, open: timing == Timing::Lockstep, ..Default::default() });
        for (pace, slice) in
            [(Pace::Own, 20_000.0), (Pace::Own, 60.0), (Pace::Gumbel { location: 80.0, scale: 20.0 }, 60.0)]
        {
            let blueprint = crate::minds::load(WORKER, stage.interface(), &[("slice", Data::Number(slice))]).unwrap();
            let setup = cast_all(&stage, blueprint, pace, Time::from_millis(2000));
            check(&setup);
            mindwright_battery::check_explaining(&setup);
            let opened = Game::new(&setup, 1).play().measures.metrics[1];
            assert!(opened >= 2.0 || timing == Timing::Lockstep, "{timing:?}, {pace:?}, {slice}: {opened}");
        }
    }
}

pub fn building(mind: &str, settings: &[(&str, Data)]) -> Setup {
    let settings = Setting::new(Data::Table(entries(settings)));
    let stage = mindwright_worlds::building::load(&settings, &mut Diagnostics::default()).unwrap();
    let blueprint = load(mindwright_plan::load, "mind.hddl", mind, stage.interface()).unwrap();
    cast_all(&stage, blueprint, Pace::Own, Time::from_millis(600_000))
}

fn play(setup: &Setup, seed: u64) -> (Outcome, String) {
    let mut game = Game::new(setup, seed);
    game.start_tracing();
    let outcome = game.play();
    assert!(outcome.status == Status::Finished && outcome.warnings.is_empty(), "seed {seed}: {outcome:?}");
    (outcome, game.take_trace())
}

#[test]
fn the_guard_patrols_investigates_and_stops_intruders_but_not_staff() {
    let setup = building(
        GUARD,
        &[("wander_s", Data::Number(10.0)), ("staff", Data::Number(3.0)), ("health", Data::Number(100.0))],
    );
    let mut traces = String::new();
    for seed in 0..8 {
        let (outcome, trace) = play(&setup, seed);
        assert_eq!([0, 3, 4].map(|metric| outcome.measures.metrics[metric]), [1.0, 3.0, 0.0], "seed {seed}");
        traces += &trace;
    }
    for line in ["plan by patrol", "plan by investigate", "cancel (go", "plan by refill: (reload)"] {
        assert!(traces.contains(line), "{line}");
    }
}

#[test]
fn the_sweep_searches_each_room_once_while_doors_jam() {
    let settings = [("search", Data::Flag(true)), ("jam_s", Data::Number(8.0)), ("health", Data::Number(100.0))];
    let (setup, mut traces) = (building(SWEEP, &settings), String::new());
    for seed in 0..12 {
        let (outcome, trace) = play(&setup, seed);
        assert_eq!([0, 3, 5].map(|metric| outcome.measures.metrics[metric]), [1.0, 3.0, 12.0], "seed {seed}");
        assert!(trace.matches("done: (search").count() <= 12 && !trace.contains("failed:"), "seed {seed}: {trace}");
        traces += &trace;
    }
    assert!(traces.lines().any(|line| line.contains("replan: ") && line.contains("needs (door-open-from-to")));
    check(&Setup { time_limit: Time::from_millis(9000), ..setup });
}
