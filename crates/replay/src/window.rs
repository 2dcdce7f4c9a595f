//! One agent's events and bars between two times, from a small cache of replayed stretches.

use crate::event::{At, Bar, Event};
use crate::run::Tracks;
use crate::timeline::Timeline;
use crate::track::Page;
use mindwright_core::Time;
use serde::Serialize;
use std::collections::VecDeque;
use std::sync::Arc;

/// A window is played again only if it is no more work than this many stretches.
const WIDEST: u64 = 32;
/// How many stretches beyond a window are played to learn when its bars end.
const MOST_BEYOND: usize = 8;
const CACHED_PAGES: usize = 64;
const CACHED_EVENTS: usize = 200_000;
const BUCKETS: usize = 200;

/// By agent, first round and last round. The latest to be used is at the back.
pub(crate) type Pages = VecDeque<((u32, u64, u64), Arc<Page>)>;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Window {
    pub from: Time,
    pub to: Time,
    /// In the order that they were told.
    pub events: Vec<Event>,
    /// All that overlap it, by their starts.
    pub bars: Vec<Bar>,
    /// Whether later events or bars were left out, to keep to the number that was asked for.
    pub is_cut: bool,
    /// Whether it was too wide to play again. It then has no events or bars, and its density is an estimate.
    pub is_coarse: bool,
    /// How many events lie in each of 200 equal parts of it.
    pub density: Vec<f64>,
}

impl Window {
    fn bucket(&self, time: Time) -> usize {
        let (offset, length) = (time.0.clamp(self.from.0, self.to.0) - self.from.0, self.to.0 - self.from.0);
        (u128::from(offset) * BUCKETS as u128 / (u128::from(length) + 1)) as usize
    }

    /// Adds events that lie evenly between two times.
    fn spread(&mut self, events: u64, start: Time, end: Time) {
        let (from, to) = (start.max(self.from), end.min(self.to));
        if from <= to {
            let inside = events as f64 * ((to.0 - from.0) as f64 + 1.0) / ((end.0 - start.0) as f64 + 1.0);
            let (first, last) = (self.bucket(from), self.bucket(to));
            self.density[first..=last].iter_mut().for_each(|count| *count += inside / (last - first + 1) as f64);
        }
    }
}

impl Timeline {
    pub(crate) fn page(&mut self, index: usize, agent: u32) -> Arc<Page> {
        let key = (agent, self.stretches[index].start.round, self.stretches[index].end.round);
        let cached = self.pages.iter().position(|(known, _)| *known == key).and_then(|at| self.pages.remove(at));
        let page = cached.map(|(_, page)| page).unwrap_or_else(|| {
            let mut page = Page::default();
            self.replay(index, |run| run.watch(Some(agent), true), |run| (run.step(Some(&mut page)), true).1);
            Arc::new(page)
        });
        let events = |pages: &Pages| pages.iter().map(|(_, page)| page.events.len()).sum::<usize>();
        while self.pages.len() >= CACHED_PAGES || events(&self.pages) > CACHED_EVENTS {
            self.pages.pop_front();
        }
        self.pages.push_back((key, page.clone()));
        page
    }

    /// From one time to another, both included, with at most `most` events and as many bars.
    pub fn window(&mut self, agent: u32, from: Time, to: Time, most: usize) -> Window {
        let (events, bars, density) = (Vec::new(), Vec::new(), vec![0.0; BUCKETS]);
        let mut window = Window { from, to: to.max(from), events, bars, is_cut: false, is_coarse: false, density };
        let (to, first) = (window.to, self.stretches.partition_point(|it| it.end.time < from));
        let touches = |index: &usize| self.stretches[*index].agents.get(&agent).is_some_and(|it| it.earliest <= to);
        let touched = Vec::from_iter((first..self.stretches.len()).filter(touches));
        let work: u64 = touched.iter().map(|index| self.stretches[*index].work).sum();
        if touched.len() > 3 && work > WIDEST.saturating_mul(self.spacing()) {
            for stretch in touched.iter().map(|index| &self.stretches[*index]) {
                window.spread(stretch.agents[&agent].events, stretch.start.time, stretch.end.time);
            }
            return Window { is_coarse: true, ..window };
        }
        let overlaps = |bar: &&Bar| bar.start <= to && bar.end.is_none_or(|end| end >= from);
        for &index in &touched {
            let page = self.page(index, agent);
            for event in page.events.iter().filter(|event| (from..=to).contains(&event.time)) {
                window.spread(1, event.time, event.time);
                window.is_cut |= window.events.len() >= most;
                window.events.extend((window.events.len() < most).then(|| event.clone()));
            }
            window.bars.extend(page.bars.iter().filter(overlaps).cloned());
        }
        let last = touched.last().copied().unwrap_or(0).max(self.index(At::Time(to)));
        // A stretch that was passed over may yet have ended a bar of the window.
        let passed = (first..=last).filter(|index| !touched.contains(index));
        for index in Vec::from_iter(passed.filter(|index| self.stretches[*index].agents.contains_key(&agent))) {
            window.bars.extend(self.page(index, agent).bars.iter().filter(overlaps).cloned());
        }
        window.bars.extend(self.outlasting(agent, last, to));
        window.bars.sort_by_key(|bar| (bar.start, bar.id.round, bar.kind as u8, bar.id.index));
        window.is_cut |= window.bars.len() > most;
        window.bars.truncate(most);
        window
    }

    fn tracks_after(&self, index: usize) -> &Tracks {
        self.stretches.get(index + 1).map_or(&self.recorder.tracks, |next| &next.opening.tracks)
    }

    /// The bars that began by `to` and still run after a stretch, with their ends.
    fn outlasting(&mut self, agent: u32, index: usize, to: Time) -> Vec<Bar> {
        let Some(track) = self.tracks_after(index).get(&agent).cloned() else { return Vec::new() };
        let (later, mut played) = (Vec::from_iter(index + 1..self.stretches.len()), Vec::new());
        let ended = |bar: &Bar| {
            let has_it = |at: &usize| {
                self.tracks_after(*at).get(&agent).is_some_and(|it| it.open.iter().any(|it| it.id == bar.id))
            };
            let Some(&last) = later.get(later.partition_point(has_it)) else { return bar.clone() };
            if !played.contains(&last) && played.len() < MOST_BEYOND {
                played.push(last);
            }
            let page = played.contains(&last).then(|| self.page(last, agent));
            let exact = page.and_then(|page| page.bars.iter().find(|it| it.id == bar.id).cloned());
            exact.unwrap_or_else(|| Bar { end: Some(self.stretches[last].end.time), ..bar.clone() })
        };
        track.open.iter().filter(|bar| bar.start <= to).map(ended).collect()
    }
}
