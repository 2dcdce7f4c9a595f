//! The rounds between two snapshots, and the summary that tells a search whether to play them again.

use crate::event::Moment;
use crate::run::{Tracks, Turn};
use mindwright_core::explain::{Link, Stretch as Lie};
use mindwright_core::{Map, Order, Random, Set, Symbols, Time, saved};
use mindwright_lab::Basis;
use mindwright_sim::Game;
use std::sync::{Arc, Mutex};

/// An agent that makes more different links than this in a stretch is taken to have made any.
const MOST_LINKS: usize = 4096;

/// How things stood as a stretch began.
pub(crate) struct Opening {
    /// Nothing for a game that cannot be copied.
    pub game: Option<Mutex<Game>>,
    pub tracks: Tracks,
    pub basis: Arc<Basis>,
    /// As a [`Run`](crate::run::Run)'s. No run can go on from one era into the next.
    pub era: u32,
    pub bytes: usize,
}

#[derive(Clone)]
pub(crate) struct Stretch {
    /// It has the rounds after `start`, up to and with `end`.
    pub start: Moment,
    pub end: Moment,
    pub opening: Arc<Opening>,
    /// Its rounds and events together.
    pub work: u64,
    pub agents: Arc<Map<u32, Doings>>,
}

/// What one agent did in a stretch. Names are kept as their keys.
#[derive(Clone)]
pub(crate) struct Doings {
    pub events: u64,
    /// When the first of its events and bars began, which may be before the stretch.
    pub earliest: Time,
    /// How often each ran.
    pub parts: Map<u64, u64>,
    pub actions: Set<u64>,
    links: Option<Set<u64>>,
}

pub(crate) fn key(name: &str) -> u64 {
    saved::checksum(name.as_bytes()) as u64
}

pub(crate) fn part_key(layer: &str, id: &str) -> u64 {
    Random::derive(key(layer), key(id))
}

/// Equal for a link that one note makes and another uses.
pub(crate) fn link_key(layer: &str, seat: u64, link: &Link) -> u64 {
    match link {
        Link::Action(action) => action.0,
        Link::Own(name) => Random::derive(part_key(layer, name), seat),
    }
}

impl Doings {
    fn new(earliest: Time) -> Doings {
        Doings { events: 0, earliest, parts: Map::default(), actions: Set::default(), links: Some(Set::default()) }
    }

    pub fn may_make(&self, link: u64) -> bool {
        self.links.as_ref().is_none_or(|links| links.contains(&link))
    }

    fn make(&mut self, links: impl Iterator<Item = u64>) {
        self.links.iter_mut().zip([links]).for_each(|(known, links)| known.extend(links));
        self.links.take_if(|links| links.len() > MOST_LINKS);
    }
}

impl Stretch {
    pub fn new(start: Moment, opening: Arc<Opening>) -> Stretch {
        Stretch { start, end: start, opening, work: 0, agents: Arc::default() }
    }

    /// Adds a round, and gives how many events it had.
    pub fn add(&mut self, now: Moment, turn: &Turn, symbols: &Symbols) -> u64 {
        let (agents, mut events) = (Arc::make_mut(&mut self.agents), turn.fates.len() as u64);
        for thought in &turn.thoughts {
            let count = (thought.changes.len() + thought.trace.notes.len() + thought.orders.len()) as u64;
            let doings = agents.entry(thought.number).or_insert_with(|| Doings::new(now.time));
            (doings.events, events) = (doings.events + count, events + count);
            for note in &thought.trace.notes {
                let length = if let Lie::Took(length) = note.stretch { length } else { Time::ZERO };
                doings.earliest = doings.earliest.min(Time(now.time.0.saturating_sub((note.ago + length).0)));
                if let Some(part) = note.part_run() {
                    *doings.parts.entry(part_key(&note.layer, part)).or_default() += 1;
                }
                doings.make(note.makes.iter().map(|link| link_key(&note.layer, note.seat, link)));
            }
            for order in &thought.orders {
                if let Order::Start(action) = order {
                    doings.actions.insert(key(symbols.name(action.name)));
                }
            }
        }
        for (agent, _) in &turn.fates {
            agents.entry(*agent).or_insert_with(|| Doings::new(now.time)).events += 1;
        }
        for &(agent, time) in &turn.cut {
            agents.entry(agent).or_insert_with(|| Doings::new(time));
        }
        self.end = now;
        self.work += 1 + turn.thoughts.len() as u64 + events;
        events
    }

    /// Takes in the stretch that follows it.
    pub fn absorb(&mut self, next: &Stretch) {
        (self.end, self.work) = (next.end, self.work + next.work);
        let agents = Arc::make_mut(&mut self.agents);
        for (agent, more) in &*next.agents {
            let doings = agents.entry(*agent).or_insert_with(|| Doings::new(more.earliest));
            (doings.events, doings.earliest) = (doings.events + more.events, doings.earliest.min(more.earliest));
            more.parts.iter().for_each(|(part, runs)| *doings.parts.entry(*part).or_default() += runs);
            doings.actions.extend(&more.actions);
            match &more.links {
                Some(links) => doings.make(links.iter().copied()),
                None => doings.links = None,
            }
        }
    }

    /// Roughly.
    pub fn bytes(&self) -> usize {
        let entries = |it: &Doings| it.parts.len() + it.actions.len() + it.links.as_ref().map_or(0, Set::len);
        self.opening.bytes + self.agents.values().map(|it| 256 + 40 * entries(it)).sum::<usize>()
    }
}
