//! Seeks at random in a game of 100,000 events and in one of a million. Each frame is checked against straight play.

#[path = "../tests/replay/clerk.rs"]
mod clerk;

use mindwright_core::{AgentId, Random, Time};
use mindwright_lab::Basis;
use mindwright_replay::{At, Frame, Timeline};
use mindwright_sim::Game;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

const SEEKS: usize = 1000;
const REPEATS: usize = 5;
/// Each of two clerks has twelve changes, an ending told twice, two notes and an action.
const EVENTS_A_TICK: u64 = 34;

/// Gives the mean and the longest time of a seek, in microseconds. Each is timed as the quickest of a few tries.
fn measure(events: u64) -> [f64; 2] {
    let scenario = Arc::new(clerk::meadow(events.div_ceil(EVENTS_A_TICK) + 1, "0", ""));
    let mut timeline = Timeline::new(scenario.clone(), None).unwrap();
    while timeline.advance(10_000) {}
    let (status, mut random) = (timeline.status(), Random::new(events));
    assert!(status.events >= events, "only {} events", status.events);
    let times = Vec::from_iter((0..SEEKS).map(|_| Time((random.unit() * status.end.time.0 as f64) as u64)));
    let (mut costs, mut frames) = (vec![f64::MAX; SEEKS], Vec::<(Time, Frame)>::new());
    for _ in 0..REPEATS {
        frames.clear();
        for (time, cost) in times.iter().zip(&mut costs) {
            let started = Instant::now();
            let frame = timeline.frame(At::Time(*time), Some(1));
            *cost = cost.min(started.elapsed().as_secs_f64() * 1e6);
            frames.push((*time, frame));
        }
    }
    frames.sort_by_key(|(time, _)| *time);
    let basis = Basis::new(scenario, None).unwrap();
    let mut game = Game::new(&basis.setup, basis.seed);
    for (time, frame) in frames {
        game.play_until(time);
        let focus = frame.focus.unwrap();
        assert_eq!(frame.metrics[0].value.unwrap(), game.outcome().measures.metrics[0], "at {time:?}");
        assert_eq!(focus.stores, game.inspect(AgentId(1)).stores, "at {time:?}");
        assert_eq!(focus.percepts[4].attributes[1].value, (time.millis() / 50).to_string(), "at {time:?}");
    }
    let (mean, longest) = (costs.iter().sum::<f64>() / SEEKS as f64, costs.iter().copied().fold(0.0, f64::max));
    println!(
        "{:>9} events, {:>4} snapshots: a seek takes {mean:.1} µs, and at most {longest:.1} µs",
        status.events, status.snapshots
    );
    [mean, longest]
}

fn main() -> ExitCode {
    let [short, long] = [100_000, 1_000_000].map(measure);
    let [mean, longest] = [0, 1].map(|at| long[at] / short[at]);
    println!("ratio: {mean:.2} of the means and {longest:.2} of the longest; the goal is at most 2");
    if mean.max(longest) <= 2.0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
