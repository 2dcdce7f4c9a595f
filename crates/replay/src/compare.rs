//! Where two timelines part, and how each comes out.

use crate::event::{EventId, Kind};
use crate::timeline::{Status, Timeline};
use mindwright_core::explain::Wants;
use mindwright_core::{Map, Order, Time};
use serde::Serialize;
use std::collections::VecDeque;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// Nothing if they agree as far as both have been recorded.
    pub difference: Option<Difference>,
    /// This timeline's and the other's, with their metrics and outcomes.
    pub sides: [Status; 2],
}

/// The first action that differs in its agent, time, name or arguments.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    /// The earlier of the two.
    pub time: Time,
    /// Nothing for a game that is over by then.
    pub actions: [Option<Deed>; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Deed {
    pub id: EventId,
    pub agent: u32,
    pub time: Time,
    pub text: String,
}

/// A timeline's actions, a stretch at a time.
struct Deeds<'a> {
    timeline: &'a mut Timeline,
    index: usize,
    waiting: VecDeque<Deed>,
}

impl Iterator for Deeds<'_> {
    type Item = Deed;

    fn next(&mut self) -> Option<Deed> {
        while self.waiting.is_empty() && self.index < self.timeline.stretches.len() {
            self.timeline.replay(
                self.index,
                |run| run.game.start_observing(Wants::default(), None),
                |run| {
                    let mut counts = Map::<u32, u32>::default();
                    for thought in run.skim().thoughts {
                        let (agent, index) = (thought.number, counts.entry(thought.number).or_default());
                        for order in thought.orders.iter().filter(|order| matches!(order, Order::Start(_))) {
                            let id = EventId { round: run.round, agent, kind: Kind::Action, index: *index };
                            self.waiting.push_back(Deed {
                                id,
                                agent,
                                time: thought.at,
                                text: order.describe(run.game.symbols()),
                            });
                            *index += 1;
                        }
                    }
                    true
                },
            );
            self.index += 1;
        }
        self.waiting.pop_front()
    }
}

impl Timeline {
    /// It plays both again from the last snapshot that they share, until they differ.
    pub fn compare(&mut self, other: &mut Timeline) -> Comparison {
        let sides = [self.status(), other.status()];
        let theirs: Map<_, usize> = other.stretches.iter().map(|it| Arc::as_ptr(&it.opening)).zip(0..).collect();
        let mut ours = self.stretches.iter().enumerate().rev();
        let shared = ours.find_map(|(index, it)| Some((index, *theirs.get(&Arc::as_ptr(&it.opening))?)));
        let (ours, theirs) = shared.unwrap_or_default();
        let mut deeds = [(self, ours), (other, theirs)].map(|(timeline, index)| Deeds {
            timeline,
            index,
            waiting: VecDeque::new(),
        });
        let difference = loop {
            let actions = deeds.each_mut().map(Iterator::next);
            let time = match &actions {
                [Some(one), Some(other)]
                    if (one.agent, one.time, &one.text) == (other.agent, other.time, &other.text) =>
                {
                    continue;
                }
                [Some(one), Some(other)] => one.time.min(other.time),
                [Some(one), None] if sides[1].is_over => one.time,
                [None, Some(other)] if sides[0].is_over => other.time,
                _ => break None,
            };
            break Some(Difference { time, actions });
        };
        Comparison { difference, sides }
    }
}
