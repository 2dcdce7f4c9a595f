//! The tests that every mind and every world must pass, with a mind and a world to pass them against.
//!
//! A new world calls [`check_world`]. A new kind of mind is written for the [`yard`] and calls [`check`].

mod dabbler;
mod explaining;
pub mod meadow;
mod reloading;
mod rig;
mod tools;
pub mod yard;

pub use dabbler::Dabbler;
pub use explaining::check_explaining;
pub use reloading::check_reloading;
pub use rig::{Rig, Turn, load};
pub use tools::tool;

use mindwright_core::{Blueprint, Input, Interface, ObjectId, Stage, Time};
use mindwright_sim::{Casting, Game, Outcome, Pace, Setup, Status};
use std::sync::Arc;

const SEEDS: std::ops::Range<u64> = 0..6;

/// A setup in which one blueprint plays every role.
pub fn cast_all(stage: &Arc<dyn Stage>, blueprint: Arc<dyn Blueprint>, pace: Pace, time_limit: Time) -> Setup {
    let cast = vec![Some(Casting { blueprint, pace }); stage.interface().roles.len()];
    Setup { stage: stage.clone(), cast, teams: None, series: None, time_limit, fingerprint: 0 }
}

/// Plays the world at random, with and without a pace, holding its percepts, cues and controls to its interface.
/// What it retells must be what it has told bit by bit.
pub fn check_world(stage: &Arc<dyn Stage>) {
    let Interface { roles, symbols, .. } = stage.interface();
    for (role, control) in roles.iter().flat_map(|role| role.console.controls.iter().map(move |it| (role, it))) {
        let text = control.only.as_deref().unwrap_or("any");
        let input = Input { device: control.device, text, point: [0.0; 2], target: Some(ObjectId(0)) };
        let (action, arguments) = role.console.action_for(input).expect("a control fits its own input");
        role.check(action, &arguments, symbols).expect("a control stands for one of the role's actions");
    }
    for pace in [Pace::Own, Pace::Gumbel { location: 80.0, scale: 20.0 }] {
        let setup = cast_all(stage, Arc::new(Dabbler), pace, Time::from_millis(5000));
        check(&setup);
        reloading::check_retelling(&setup);
    }
}

/// Panics unless games of this setup keep every promise about repeating, cloning, saving, reloading and threads.
pub fn check(setup: &Setup) {
    let expected: Vec<Outcome> = SEEDS.map(|seed| Game::new(setup, seed).play()).collect();
    for (seed, outcome) in SEEDS.zip(&expected) {
        assert_ne!(outcome.status, Status::Faulted, "seed {seed}: {}", outcome.faults[0]);
        assert!(outcome.cycles > 0, "seed {seed}: no mind ran");
        assert!(outcome.measures.metrics.iter().all(|metric| metric.is_finite()), "seed {seed}: {outcome:?}");
    }
    assert!(expected.iter().any(|outcome| outcome.digest != expected[0].digest), "the seed changes nothing");
    for (seed, outcome) in SEEDS.zip(&expected).take(2) {
        assert_eq!(&interrupted(setup, seed), outcome, "saving and cloning at every step, seed {seed}");
        let mut traced = Game::new(setup, seed);
        traced.start_tracing();
        assert_eq!(&traced.play(), outcome, "replaying with tracing on, seed {seed}");
    }
    for threads in [1, 2, 3] {
        assert_eq!(on_threads(setup, threads), expected, "restarting games on {threads} threads");
    }
    check_reloading(setup);
}

/// Plays a game that is restored before every step, and one that is cloned, beside one that is left alone.
fn interrupted(setup: &Setup, seed: u64) -> Outcome {
    let mut unbroken = Game::new(setup, seed);
    let (mut restored, mut cloned) = (unbroken.clone(), unbroken.clone());
    for step in 0.. {
        restored = Game::restore(setup, &restored.save()).expect("a snapshot restores");
        let mut original = std::mem::replace(&mut cloned, Game::new(setup, seed));
        cloned = original.clone();
        original.step();
        let going = unbroken.step();
        let expected = unbroken.save();
        for (game, how) in [(&mut restored, "restored"), (&mut cloned, "cloned")] {
            assert_eq!(game.step(), going, "{how} before step {step}, seed {seed}");
            assert!(game.save() == expected, "{how} before step {step}, seed {seed}: the state differs");
            assert_eq!(game.draw(), unbroken.draw(), "{how} before step {step}, seed {seed}");
        }
        if !going {
            break;
        }
    }
    restored.outcome()
}

/// Each thread takes a share of the seeds and reuses one game for them, starting from one left half played.
fn on_threads(setup: &Setup, threads: usize) -> Vec<Outcome> {
    let seeds = Vec::from_iter(SEEDS);
    std::thread::scope(|scope| {
        let workers = seeds.chunks(seeds.len().div_ceil(threads)).map(|seeds| {
            let mut game = Game::new(setup, u64::MAX);
            (0..5).for_each(|_| _ = game.step());
            let play = move |&seed: &u64| {
                game.restart(seed);
                game.play()
            };
            scope.spawn(move || seeds.iter().map(play).collect::<Vec<_>>())
        });
        Vec::from_iter(workers).into_iter().flat_map(|worker| worker.join().expect("no game panics")).collect()
    })
}
