//! Places in a timeline, and what happens at them.

use mindwright_core::explain::{Attempt, Link};
use mindwright_core::{ActionId, Time};
use serde::{Deserialize, Serialize};
use std::fmt;

/// A cursor. One beyond what has been recorded stands for the end of that.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum At {
    /// After all that happens up to and at this time.
    Time(Time),
    /// After this many rounds. Several may share one time, and 0 is before the world has started.
    Round(u64),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    pub round: u64,
    pub time: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Percept,
    Note,
    /// A line of the technique's own trace.
    Text,
    /// The start of an action.
    Action,
    /// The end of an action, or of the agent's mind.
    Ending,
}

pub(crate) const KINDS: [(Kind, char); 5] =
    [(Kind::Percept, 'p'), (Kind::Note, 'n'), (Kind::Text, 't'), (Kind::Action, 'a'), (Kind::Ending, 'e')];

/// Names an event in every replay of its game, and in a fork that shares it. As data it is text, such as `120.0.n3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct EventId {
    pub round: u64,
    pub agent: u32,
    pub kind: Kind,
    /// Among the agent's events of that kind in that round.
    pub index: u32,
}

impl fmt::Display for EventId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}.{}.{}{}", self.round, self.agent, KINDS[self.kind as usize].1, self.index)
    }
}

impl From<EventId> for String {
    fn from(id: EventId) -> String {
        id.to_string()
    }
}

impl TryFrom<String> for EventId {
    type Error = String;

    fn try_from(text: String) -> Result<EventId, String> {
        let read = || {
            let (round, rest) = text.split_once('.')?;
            let (agent, rest) = rest.split_once('.')?;
            let (kind, index) = KINDS.iter().find_map(|(kind, letter)| Some((*kind, rest.strip_prefix(*letter)?)))?;
            Some(EventId { round: round.parse().ok()?, agent: agent.parse().ok()?, kind, index: index.parse().ok()? })
        };
        read().ok_or_else(|| format!("`{text}` is not the id of an event, such as 120.0.n3"))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Event {
    pub id: EventId,
    pub kind: Kind,
    /// The round that tells of it.
    pub round: u64,
    /// Before that round's time, if a mind was catching up on its thinking.
    pub time: Time,
    pub layer: String,
    /// For an action and its ending, the action's name.
    pub lane: String,
    pub text: String,
    pub part: Option<String>,
    pub attempt: Attempt,
    #[serde(skip)]
    pub(crate) ties: Ties,
}

/// What joins an event to its causes.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Ties {
    pub role: usize,
    pub born: Time,
    pub seat: u64,
    pub makes: Vec<Link>,
    pub uses: Vec<Link>,
}

/// Something that takes time: a stretch of a note, or the life of an action.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Bar {
    /// That of the event that begins it.
    pub id: EventId,
    pub kind: Kind,
    pub layer: String,
    pub lane: String,
    /// Bars that begin while others of their lane run get rows of their own, from 0.
    pub row: u32,
    pub text: String,
    pub part: Option<String>,
    pub start: Time,
    /// Nothing while it still runs.
    pub end: Option<Time>,
    /// How an action ended, such as "done" or "failed".
    pub result: Option<String>,
    #[serde(skip)]
    pub(crate) seat: u64,
    #[serde(skip)]
    pub(crate) action: Option<ActionId>,
}
