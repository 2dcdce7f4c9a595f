//! Steps and breakpoints: the nearest round at which something happens. Only a stretch that has it is played again.

use crate::event::{At, EventId, Kind, Moment};
use crate::run::{Run, Turn};
use crate::stretch::{Stretch, key, part_key};
use crate::timeline::Timeline;
use mindwright_core::explain::{Detail, PartName, Wants};
use mindwright_core::{Map, Order, Time};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// The first round after the cursor.
    Forwards,
    /// The last round before the cursor's.
    Backwards,
}

/// Any one of these ends a search.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sought {
    /// Only this agent counts, or only those of this role. Faults of the world, and times, always do.
    pub agent: Option<u32>,
    pub role: Option<String>,
    /// Any percept, note, action or ending.
    pub anything: bool,
    pub parts: Vec<PartName>,
    /// By name. `*` is any.
    pub actions: Vec<String>,
    pub faults: bool,
    pub times: Vec<Time>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Hit {
    /// For one of the times, that time and the last round by then.
    pub at: Moment,
    pub agent: Option<u32>,
    /// For a part or an action.
    pub event: Option<EventId>,
    pub text: String,
}

impl Sought {
    fn has_action(&self, name: &str) -> bool {
        self.actions.iter().any(|sought| sought == name || sought == "*")
    }

    fn hit(&self, run: &Run, turn: &Turn, counts: impl Fn(u32) -> bool) -> Option<Hit> {
        let (at, symbols, mut seen) = (run.now(), run.game.symbols(), Map::<u32, (u32, u32)>::default());
        let hit = |agent: u32, event: Option<(Kind, u32)>, text: String| {
            let event = event.map(|(kind, index)| EventId { round: at.round, agent, kind, index });
            Some(Hit { at, agent: Some(agent), event, text })
        };
        let thoughts = || turn.thoughts.iter().filter(|thought| counts(thought.number));
        for thought in thoughts() {
            let (notes, actions) = seen.entry(thought.number).or_default();
            for note in &thought.trace.notes {
                if note.part_run().is_some_and(|id| self.parts.iter().any(|it| it.id == id && it.layer == note.layer)) {
                    return hit(thought.number, Some((Kind::Note, *notes)), note.text.clone());
                }
                *notes += 1;
            }
            for order in &thought.orders {
                let Order::Start(action) = order else { continue };
                if self.has_action(symbols.name(action.name)) {
                    return hit(thought.number, Some((Kind::Action, *actions)), order.describe(symbols));
                }
                *actions += 1;
            }
        }
        let busy = thoughts().filter(|it| it.changes.len() + it.trace.notes.len() + it.orders.len() > 0);
        let mut agents = busy.map(|it| it.number).chain(turn.fates.iter().map(|it| it.0).filter(|it| counts(*it)));
        hit(agents.next().filter(|_| self.anything)?, None, String::new())
    }
}

impl Timeline {
    /// Looks only at what has been recorded so far.
    pub fn find(&mut self, from: At, direction: Direction, sought: &Sought) -> Option<Hit> {
        let (here, is_forwards) = (self.moment(from), direction == Direction::Forwards);
        let is_beyond = |round: u64| if is_forwards { round > here.round } else { round < here.round };
        let counted = self.counted(sought);
        let faults = self.faults.iter().filter(|it| sought.faults && is_beyond(it.at.round));
        let faults = faults.filter(|it| it.agent.is_none_or(&counted));
        let mut hits = Vec::from_iter(faults.map(|it| Hit {
            at: it.at,
            agent: it.agent,
            event: None,
            text: it.problem.message.clone(),
        }));
        let (now, end) = (if let At::Time(time) = from { time } else { here.time }, self.end().time);
        let times = sought.times.iter().copied().filter(|time| *time <= end);
        let time = if is_forwards { times.filter(|it| *it > now).min() } else { times.filter(|it| *it < now).max() };
        if let Some(time) = time {
            let at = Moment { time, ..self.moment(At::Time(time)) };
            hits.push(Hit { at, agent: None, event: None, text: format!("{} s", time.seconds()) });
        }
        hits.extend(self.find_beyond(here.round, direction, sought));
        let order = |hit: &Hit| (hit.at.round, hit.at.time);
        if is_forwards { hits.into_iter().min_by_key(order) } else { hits.into_iter().max_by_key(order) }
    }

    /// The last part, action or other event of an agent that is sought, at or before a cursor.
    pub fn find_latest(&mut self, at: At, sought: &Sought) -> Option<Hit> {
        let round = self.moment(at).round;
        self.find_beyond(round + 1, Direction::Backwards, sought)
    }

    /// Tells whether an agent counts.
    fn counted(&self, sought: &Sought) -> impl Fn(u32) -> bool + use<> {
        let of_role = |role: &String| self.members.values().filter(|it| it.role == *role).map(|it| it.agent).collect();
        let (only, cast): (_, Option<mindwright_core::Set<u32>>) = (sought.agent, sought.role.as_ref().map(of_role));
        move |agent| only.is_none_or(|only| only == agent) && cast.as_ref().is_none_or(|cast| cast.contains(&agent))
    }

    /// The nearest hit among agents' events, beyond a round.
    pub(crate) fn find_beyond(&mut self, round: u64, direction: Direction, sought: &Sought) -> Option<Hit> {
        let (counted, is_forwards) = (self.counted(sought), direction == Direction::Forwards);
        let parts = Vec::from_iter(sought.parts.iter().map(|part| part_key(&part.layer, &part.id)));
        let (actions, any_action) = (Vec::from_iter(sought.actions.iter().map(|it| key(it))), sought.has_action("*"));
        let may_have = |stretch: &Stretch| {
            stretch.agents.iter().filter(|(agent, _)| counted(**agent)).any(|(_, it)| {
                sought.anything && it.events > 0
                    || any_action && !it.actions.is_empty()
                    || parts.iter().any(|part| it.parts.contains_key(part))
                    || actions.iter().any(|action| it.actions.contains(action))
            })
        };
        let indexes: Vec<usize> = match direction {
            Direction::Forwards => (self.index(At::Round(round))..self.stretches.len()).collect(),
            Direction::Backwards => (0..=self.index_of_round(round)).rev().collect(),
        };
        for index in indexes {
            if !may_have(&self.stretches[index]) {
                continue;
            }
            let (mut found, wants) = (None, Wants::notes(Detail::Notes));
            self.replay(
                index,
                |run| run.game.start_observing_number(wants, sought.agent),
                |run| {
                    let turn = run.skim();
                    let is_beyond = if is_forwards { run.round > round } else { run.round < round };
                    if is_beyond && let Some(hit) = sought.hit(run, &turn, &counted) {
                        found = Some(hit);
                    }
                    if is_forwards { found.is_none() } else { is_beyond }
                },
            );
            if found.is_some() {
                return found;
            }
        }
        None
    }
}
