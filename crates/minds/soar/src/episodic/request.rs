//! What the elements on a state's `^epmem.command` ask for.

use super::store::Time;
use crate::agent::Agent;
use crate::memory::Wme;
use crate::value::{Id, word};

pub(super) enum Request {
    Retrieve(Time),
    Next(Id),
    Previous(Id),
    Search(Search),
}

pub(super) struct Search {
    pub wanted: Id,
    pub unwanted: Option<Id>,
    pub before: Option<Time>,
    pub after: Time,
    /// Sorted.
    pub prohibited: Vec<Time>,
}

impl Request {
    /// There is none if the command is malformed.
    pub fn read(agent: &Agent, command: Id) -> Option<Request> {
        let elements = || agent.memory.elements(command).map(|wme| &agent.memory.wmes[wme]);
        // As in the reference, a negative time wraps round to one that is later than any episode.
        let time = |element: &Wme| agent.symbols.as_int(element.value).map(i64::cast_unsigned);
        if let (Some(only), None) = (elements().next(), elements().nth(1)) {
            match only.attribute {
                word::RETRIEVE => return time(only).filter(|time| time.cast_signed() > 0).map(Request::Retrieve),
                word::NEXT => return only.value.id().map(Request::Next),
                word::PREVIOUS => return only.value.id().map(Request::Previous),
                _ => {}
            }
        }
        let (mut wanted, mut unwanted, mut before, mut after, mut prohibited) = (None, None, None, 0, Vec::new());
        for element in elements() {
            match element.attribute {
                word::QUERY if wanted.is_none() => wanted = Some(element.value.id()?),
                word::NEG_QUERY if unwanted.is_none() => unwanted = Some(element.value.id()?),
                word::BEFORE => before = before.into_iter().chain([time(element)?]).filter(|time| *time > 0).min(),
                word::AFTER => after = after.max(time(element)?),
                word::PROHIBIT => prohibited.push(time(element)?),
                _ => return None,
            }
        }
        prohibited.sort_unstable();
        let search = Search { wanted: wanted?, unwanted, before, after, prohibited };
        before.is_none_or(|before| before > after).then_some(Request::Search(search))
    }
}
