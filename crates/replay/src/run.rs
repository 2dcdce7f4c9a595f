//! A game as it is played, for the first time or again, with the tracks of the agents that are watched.

use crate::event::{At, Moment};
use crate::track::{Page, Pen, Track};
use mindwright_core::explain::{Detail, Wants};
use mindwright_core::{Map, Time};
use mindwright_sim::{Fate, Game, Thought};
use std::sync::Arc;

pub(crate) type Tracks = Map<u32, Arc<Track>>;

pub(crate) struct Run {
    pub game: Game,
    pub round: u64,
    /// How many changes from outside the game has had.
    pub era: u32,
    pub tracks: Tracks,
    /// Whether a track may have a renewal.
    pub is_renewed: bool,
    pub is_over: bool,
}

/// What the watched agents did in one round.
pub(crate) struct Turn {
    pub thoughts: Vec<Thought>,
    pub fates: Vec<(u32, Fate)>,
    /// The agents whose bars were ended from outside, and when.
    pub cut: Vec<(u32, Time)>,
}

impl Run {
    pub fn now(&self) -> Moment {
        Moment { round: self.round, time: self.game.now() }
    }

    /// From now on, keeps the track of one agent or all.
    pub fn watch(&mut self, agent: Option<u32>, text: bool) {
        self.tracks.retain(|number, _| agent.is_none_or(|agent| agent == *number));
        self.game.start_observing_number(Wants { text, ..Wants::notes(Detail::Notes) }, agent);
    }

    pub fn is_before(&mut self, at: At) -> bool {
        match at {
            At::Round(round) => self.round < round,
            At::Time(time) => self.game.next_time() <= time,
        }
    }

    pub fn is_past(&self, at: At) -> bool {
        match at {
            At::Round(round) => self.round > round,
            At::Time(time) => self.game.now() > time,
        }
    }

    /// Plays a round, and leaves the tracks behind.
    pub fn skim(&mut self) -> Turn {
        (self.is_over, self.round) = (!self.game.step(), self.round + 1);
        let (thoughts, fates) = self.game.take_observed();
        Turn { thoughts, fates, cut: Vec::new() }
    }

    /// Plays a round, and brings the tracks up to date.
    pub fn step(&mut self, mut page: Option<&mut Page>) -> Turn {
        let (before, number) = (self.game.now(), self.game.number());
        let mut turn = self.skim();
        if std::mem::take(&mut self.is_renewed) {
            for agent in self.tracked(|track| track.renewal.is_some()) {
                let mut pen = self.pen(agent, page.as_deref_mut());
                let kept = pen.track.renewal.take().unwrap_or_default();
                pen.close_all(before, "cancelled", |bar| bar.action.is_none_or(|action| !kept.contains(&action)));
                pen.track.picture.clear();
                turn.cut.push((agent, before));
            }
        }
        if self.game.number() != number {
            self.tracks.clear();
        }
        turn.thoughts.iter().for_each(|thought| self.pen(thought.number, page.as_deref_mut()).think(thought));
        for (agent, fate) in &turn.fates {
            self.pen(*agent, page.as_deref_mut()).befall(fate);
            if matches!(fate, Fate::Stopped { has_left: true, .. }) {
                self.tracks.swap_remove(agent);
            }
        }
        if self.game.has_ended() {
            for agent in self.tracked(|track| !track.open.is_empty()) {
                let now = self.game.now();
                self.pen(agent, page.as_deref_mut()).close_all(now, "cut short", |_| true);
                turn.cut.push((agent, now));
            }
        }
        turn
    }

    fn tracked(&self, test: impl Fn(&Track) -> bool) -> Vec<u32> {
        self.tracks.iter().filter(|(_, track)| test(track)).map(|(agent, _)| *agent).collect()
    }

    fn pen<'a>(&'a mut self, agent: u32, page: Option<&'a mut Page>) -> Pen<'a> {
        let now = self.now();
        let track = Arc::make_mut(self.tracks.entry(agent).or_default());
        Pen { track, agent, now, symbols: self.game.symbols(), page }
    }
}
