//! What the panels show: a frame, an agent's lanes, and the events around the cursor.

use super::runs::{Named, held};
use crate::calls::Reply;
use crate::studio::{Studio, lock};
use mindwright_core::{Scene, Set, Shape, Sprite, Time};
use mindwright_replay::{At, Focus, Kind, Moment, Reading, Window};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// More marks and bars than this are shown by their density.
const MOST_IN_LANES: usize = 6000;
const MOST_NEARBY: usize = 2500;

#[derive(Deserialize)]
pub struct Seek {
    run: u64,
    at: At,
    agent: Option<u32>,
    /// The number of the backdrop that the page has, and the round whose other sprites it has.
    backdrop: Option<u64>,
    round: Option<u64>,
}

/// A sprite in a third of the bytes, as there may be thousands in each frame.
type Packed = (u32, Shape, f32, f32, f32, f32, f32, u32, Option<u32>);

fn pack(sprites: &[Sprite]) -> Vec<Packed> {
    sprites.iter().map(|it| (it.id, it.shape, it.x, it.y, it.width, it.height, it.angle, it.colour, it.agent)).collect()
}

#[derive(Serialize)]
pub struct Shown {
    at: Moment,
    game: u64,
    /// Its sprites have been taken out: the fixed ones that it begins with are the backdrop.
    scene: Option<Scene>,
    sprites: Vec<Packed>,
    /// Its number, and its sprites unless the page has them.
    backdrop: (u64, Option<Vec<Packed>>),
    /// The agents whose minds have halted or faulted.
    stopped: Vec<u32>,
    metrics: Vec<Reading>,
    focus: Option<Focus>,
}

pub fn frame(studio: &Arc<Studio>, Seek { run, at, agent, backdrop, round }: Seek) -> Reply<Shown> {
    let run = held(studio, run)?;
    let mut timeline = lock(&run.timeline);
    // Before its first round a world has nothing to show.
    let mut frame = timeline.frame(if at == At::Round(0) { At::Round(1) } else { at }, agent);
    let sprites = frame.scene.as_mut().map(|scene| std::mem::take(&mut scene.sprites)).unwrap_or_default();
    let (fixed, moving) = sprites.split_at(sprites.iter().take_while(|sprite| sprite.fixed).count());
    let (number, last) = &mut *lock(&run.backdrop);
    if *last != fixed {
        (*number, *last) = (*number + 1, fixed.to_vec());
    }
    Ok(Shown {
        at: frame.at,
        game: frame.game,
        scene: frame.scene,
        backdrop: (*number, (backdrop != Some(*number)).then(|| pack(last))),
        sprites: if round == Some(frame.at.round) { Vec::new() } else { pack(moving) },
        stopped: frame.agents.iter().filter(|it| !it.is_thinking).map(|it| it.agent).collect(),
        metrics: frame.metrics,
        focus: frame.focus,
    })
}

#[derive(Deserialize)]
pub struct Between {
    run: u64,
    agent: u32,
    from: Time,
    to: Time,
}

/// The bars, and only those events that no bar stands for. If there are too many, it is coarse.
pub fn lanes(studio: &Arc<Studio>, Between { run, agent, from, to }: Between) -> Reply<Window> {
    let mut window = lock(&held(studio, run)?.timeline).window(agent, from, to, 8 * MOST_IN_LANES);
    let Window { events, bars, .. } = &mut window;
    let begun = Set::from_iter(bars.iter().map(|bar| bar.id));
    let ended = Set::from_iter(bars.iter().map(|bar| (&bar.layer, &bar.lane, &bar.part, bar.end)));
    events.retain(|it| {
        it.kind != Kind::Text
            && !begun.contains(&it.id)
            && !ended.contains(&(&it.layer, &it.lane, &it.part, Some(it.time)))
    });
    events.dedup_by(|next, it| (next.kind, it.kind) == (Kind::Percept, Kind::Percept) && next.round == it.round);
    if window.is_cut || window.events.len() + window.bars.len() > MOST_IN_LANES {
        window = Window { events: Vec::new(), bars: Vec::new(), is_coarse: true, ..window };
    }
    Ok(window)
}

#[derive(Deserialize)]
pub struct Around {
    run: u64,
    agent: u32,
    time: Time,
    /// How far to look each way, at most.
    reach: Time,
}

/// As wide a window about a time as can be given whole.
pub fn nearby(studio: &Arc<Studio>, Around { run, agent, time, mut reach }: Around) -> Reply<Window> {
    let run = held(studio, run)?;
    loop {
        let from = Time(time.0.saturating_sub(reach.0));
        let window = lock(&run.timeline).window(agent, from, time + reach, MOST_NEARBY);
        if !(window.is_cut || window.is_coarse) || reach == Time::ZERO {
            return Ok(window);
        }
        reach.0 /= 4;
    }
}

pub fn log(studio: &Arc<Studio>, Named { run }: Named) -> Reply<String> {
    Ok(lock(&held(studio, run)?.timeline).log(At::Round(0), At::Round(u64::MAX)))
}
