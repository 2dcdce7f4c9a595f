//! Forgetting: when to look whether an element has faded, and taking away its o-support if it has.

use super::{Decay, Record};
use crate::agent::Agent;
use crate::memory::WmeId;
use crate::trace::Topic;
use crate::value::Id;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Policy {
    #[default]
    Off,
    /// Looks at every element in every cycle.
    Sweep,
    /// Looks at each in the very cycle that it fades.
    Search,
    /// Looks first when a forecast says, which can be late.
    Forecast,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Forgetting {
    pub policy: Policy,
    /// Whether only instances of long-term memories are forgotten, each as a whole once all of it has faded.
    pub only_memories: bool,
    /// Whether all the work is done but for the removal.
    pub pretends: bool,
    /// Cycles, with the timetag and handle of an element to look at then.
    pub queue: BTreeSet<(u64, u64, WmeId)>,
    /// How many elements have gone because of it.
    pub count: u64,
}

impl Forgetting {
    /// Settles when to look at an element that has just been referred to.
    #[inline]
    pub fn plan(&mut self, decay: &Decay, record: &mut Record, now: u64, element: (u64, WmeId)) {
        let forecast = match self.policy {
            Policy::Off | Policy::Sweep => return,
            Policy::Search => 0,
            Policy::Forecast => decay.forecast(&record.history, now),
        };
        record.due = now + if forecast > 0 { forecast } else { decay.cycles_left(&record.history, now) };
        self.enqueue(record, element);
    }

    /// An element that is in steady use keeps its early place, and moves only when that comes up.
    fn enqueue(&mut self, record: &mut Record, (timetag, wme): (u64, WmeId)) {
        if record.queued == 0 || record.due < record.queued {
            record.queued = record.due;
            self.queue.insert((record.due, timetag, wme));
        }
    }
}

impl Agent {
    /// Ends an output phase, and leaves memory settled.
    pub fn forget(&mut self) {
        self.activation.is_ahead = false;
        let now = self.activation_time();
        let faded = match self.activation.forgetting.policy {
            Policy::Off => return,
            Policy::Sweep => self.sweep_for_faded(now),
            Policy::Search | Policy::Forecast => self.dequeue_faded(now),
        };
        let preferences: Vec<_> = faded.into_iter().flat_map(|wme| self.backing(wme)).collect();
        if preferences.is_empty() || self.activation.forgetting.pretends {
            return;
        }
        preferences.into_iter().for_each(|preference| self.withdraw(preference));
        let (before, is_traced) = (self.memory.removals, self.trace.shows(Topic::Activation));
        if is_traced {
            self.print("\n\nWMA: BEGIN FORGOTTEN WME LIST\n\n");
        }
        self.settle();
        if is_traced {
            self.print("\nWMA: END FORGOTTEN WME LIST\n\n");
        }
        self.activation.forgetting.count += self.memory.removals - before;
    }

    fn is_forgettable(&self, wme: WmeId) -> bool {
        let element = &self.memory.wmes[wme];
        element.is_present()
            && (!self.activation.forgetting.only_memories || self.memory.objects[element.id].memory != 0)
    }

    fn sweep_for_faded(&self, now: u64) -> Vec<WmeId> {
        let has_faded = |Record { history, .. }: &Record| {
            history.last().is_some_and(|last| last < now) && self.activation.decay.has_faded(history, now)
        };
        let faded = self.activation.records.iter().filter(|(wme, it)| self.is_forgettable(**wme) && has_faded(it));
        faded.map(|(wme, _)| *wme).collect()
    }

    fn dequeue_faded(&mut self, now: u64) -> Vec<WmeId> {
        let (activation, mut faded) = (&mut self.activation, Vec::new());
        while let Some(&(cycle, timetag, wme)) = activation.forgetting.queue.first().filter(|it| it.0 <= now) {
            activation.forgetting.queue.pop_first();
            let Some(record) = activation.records.get_mut(&wme).filter(|it| it.queued == cycle) else { continue };
            record.queued = 0;
            if record.due <= now && activation.decay.has_faded(&record.history, now) {
                record.due = 0;
                faded.push(wme);
                continue;
            }
            if record.due <= now {
                record.due = now + activation.decay.cycles_left(&record.history, now);
            }
            activation.forgetting.enqueue(record, (timetag, wme));
        }
        faded.retain(|wme| self.is_forgettable(*wme));
        if !self.activation.forgetting.only_memories {
            return faded;
        }
        let owners: mindwright_core::Set<Id> = faded.iter().map(|wme| self.memory.wmes[*wme].id).collect();
        owners.into_iter().filter(|id| self.has_wholly_faded(*id)).flat_map(|id| self.memory.elements(id)).collect()
    }

    fn has_wholly_faded(&self, id: Id) -> bool {
        let has_faded = |wme| self.activation.records.get(&wme).is_some_and(|it| it.due == 0 && !it.history.is_empty());
        self.memory
            .elements(id)
            .all(|wme| !self.memory.preferences[self.memory.wmes[wme].support].persists || has_faded(wme))
    }
}
