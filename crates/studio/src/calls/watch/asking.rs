//! Questions to a timeline: when, why, why not, and where two runs part.

use super::runs::held;
use crate::calls::Reply;
use crate::studio::{Studio, lock};
use mindwright_core::Diagnostic;
use mindwright_core::explain::PartName;
use mindwright_replay::{At, Difference, Direction, EventId, Hit, Sought, Why, WhyNot};
use serde::Deserialize;
use std::sync::Arc;

#[derive(Deserialize)]
pub struct Find {
    run: u64,
    from: At,
    direction: Direction,
    /// Any one of these will do.
    sought: Vec<Sought>,
}

pub fn find(studio: &Arc<Studio>, Find { run, from, direction, sought }: Find) -> Reply<Option<Hit>> {
    let run = held(studio, run)?;
    let mut timeline = lock(&run.timeline);
    let mut hits = Vec::from_iter(sought.iter().filter_map(|sought| timeline.find(from, direction, sought)));
    // A cursor between two rounds has the first of them behind it.
    if direction == Direction::Backwards && matches!(from, At::Time(time) if timeline.moment(from).time < time) {
        hits.extend(sought.iter().filter_map(|sought| timeline.find_latest(from, sought)));
    }
    hits.sort_by_key(|hit| (hit.at.round, hit.at.time));
    Ok(if direction == Direction::Forwards { hits.into_iter().next() } else { hits.pop() })
}

#[derive(Deserialize)]
pub struct AskWhy {
    run: u64,
    event: EventId,
    steps: usize,
}

pub fn why(studio: &Arc<Studio>, AskWhy { run, event, steps }: AskWhy) -> Reply<Why> {
    Ok(lock(&held(studio, run)?.timeline).why(event, steps)?)
}

#[derive(Deserialize)]
pub struct AskWhyNot {
    run: u64,
    agent: u32,
    at: At,
    part: PartName,
}

pub fn why_not(studio: &Arc<Studio>, AskWhyNot { run, agent, at, part }: AskWhyNot) -> Reply<WhyNot> {
    Ok(lock(&held(studio, run)?.timeline).why_not(agent, at, &part)?)
}

#[derive(Deserialize)]
pub struct Pair {
    runs: [u64; 2],
}

pub fn compare(studio: &Arc<Studio>, Pair { runs: [first, second] }: Pair) -> Reply<Option<Difference>> {
    // Timelines are always locked in the order of their numbers.
    if first >= second {
        return Err(Diagnostic::error("a run can be compared only with a later one").into());
    }
    let (first, second) = (held(studio, first)?, held(studio, second)?);
    Ok(lock(&first.timeline).compare(&mut lock(&second.timeline)).difference)
}
