//! Instances of rules, and the lists of those that wait to fire or to retract at each level.

use super::TokenId;

use crate::arena::{Arena, handle};
use crate::chunking::Notes;
use crate::memory::{Level, PreferenceId, WmeId};
use crate::rules::RuleId;
use crate::value::{Id, Val};
use mindwright_core::{Map, share};
use serde::{Deserialize, Serialize};

handle! {
    /// A match of a rule, a justification, or the architecture's own reason for a preference.
    InstanceId
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Stage {
    /// It has been retracted, or has no match to lose.
    #[default]
    Over,
    Waiting,
    Fired,
    /// It has fired, no longer matches, and waits to be retracted.
    Lost,
}

/// An element that an instance matched, and the preference that explained it then.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tested {
    pub wme: WmeId,
    pub support: PreferenceId,
    /// The level that the element's identifier had.
    pub level: Level,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Instance {
    /// There is none for a justification or for the architecture.
    pub rule: Option<RuleId>,
    /// The lowest state that it matched.
    pub state: Id,
    pub level: Level,
    pub stage: Stage,
    /// Whether its preferences have o-support.
    pub persists: bool,
    /// Whether what it tested has been added to its state's dependencies.
    pub is_depended_on: bool,
    /// The last preference that it made.
    pub preferences: PreferenceId,
    /// In the order of [`Production::patterns`](crate::production::Production::patterns). Kept only in substates,
    /// and for activation.
    pub tested: Vec<Tested>,
    pub notes: Option<Box<Notes>>,
    pub token: TokenId,
    /// The next instance that rests on the same token.
    pub(super) next: InstanceId,
    /// Its place in the list that it waits in.
    position: u32,
}

/// Instances in the order of arrival. One that leaves is blanked.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Queue {
    entries: Vec<InstanceId>,
    count: u32,
}

impl Queue {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = InstanceId> {
        self.entries.iter().filter_map(|entry| entry.some())
    }

    #[inline]
    fn push(&mut self, instance: InstanceId) -> u32 {
        self.count += 1;
        self.entries.push(instance);
        self.entries.len() as u32 - 1
    }

    #[inline]
    fn cancel(&mut self, position: u32) {
        (self.entries[position as usize], self.count) = (InstanceId::NONE, self.count - 1);
        while self.entries.pop_if(|last| *last == InstanceId::NONE).is_some() {}
    }

    /// The place from which its newest `count` instances lie, or fewer.
    #[inline]
    pub fn place_of_newest(&self, count: usize) -> usize {
        self.entries.len().saturating_sub(count)
    }

    /// The newest.
    #[inline]
    pub fn pop(&mut self) -> Option<InstanceId> {
        self.pop_from(0)
    }

    /// The newest, unless it lies before `place`.
    #[inline]
    pub fn pop_from(&mut self, place: usize) -> Option<InstanceId> {
        let last = *self.entries.get(place..)?.last()?;
        self.cancel(self.entries.len() as u32 - 1);
        Some(last)
    }
}

/// What waits at one level.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Pending {
    pub state: Id,
    /// The operator that was selected there last.
    pub(super) operator: Val,
    /// Matches with i-support, and those with o-support.
    pub firings: [Queue; 2],
    pub retractions: Queue,
}

impl Pending {
    #[inline]
    pub fn has_elaborations(&self) -> bool {
        !(self.firings[0].is_empty() && self.retractions.is_empty())
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Agenda {
    pub instances: Arena<InstanceId, Instance>,
    /// By level. It may be longer than the stack of states.
    pub levels: Vec<Pending>,
    /// Whether instances of states that have ended have lost their matches. Retracting them takes a wave.
    pub has_orphans: bool,
    /// The instances that a negation has blocked, by a hash of their match. If it comes back in time, they stay.
    pub(super) blocked: Map<u64, InstanceId>,
    /// A rule marked `:interrupt` that has matched.
    pub interrupter: Option<InstanceId>,
    /// The rules of new matches that both elaborate their operator and apply it.
    pub mixed: Vec<RuleId>,
}

share!(Agenda { shared: [], own: [instances, levels, has_orphans, blocked, interrupter, mixed] });

impl Agenda {
    /// Makes `state` the one at `level`, or with [`Id::NONE`] ends the one that is there.
    pub fn seat(&mut self, level: Level, state: Id) {
        if self.levels.len() <= level.into() {
            self.levels.resize_with(usize::from(level) + 1, Pending::default);
        }
        let pending = &mut self.levels[usize::from(level)];
        pending.state = state;
        while let Some(instance) = pending.retractions.pop() {
            (self.instances[instance].stage, self.has_orphans) = (Stage::Over, true);
        }
    }

    /// A new instance that has no match.
    #[inline(always)]
    pub fn create(&mut self, rule: Option<RuleId>, level: Level, persists: bool) -> InstanceId {
        let handle = self.instances.take();
        let new = &mut self.instances[handle];
        (new.rule, new.state, new.level) = (rule, self.levels[usize::from(level)].state, level);
        (new.stage, new.persists, new.is_depended_on) = (Stage::Over, persists, false);
        (new.preferences, new.token) = (PreferenceId::NONE, TokenId::NONE);
        handle
    }

    /// Lists an instance among those that wait to fire.
    #[inline(always)]
    pub fn enlist(&mut self, handle: InstanceId) {
        let instance = &mut self.instances[handle];
        let queue = &mut self.levels[usize::from(instance.level)].firings[usize::from(instance.persists)];
        (instance.stage, instance.position) = (Stage::Waiting, queue.push(handle));
    }

    /// Takes an instance off the list that it waits in. It counts as having fired.
    #[inline]
    pub(super) fn delist(&mut self, handle: InstanceId) {
        let instance = &mut self.instances[handle];
        let pending = &mut self.levels[usize::from(instance.level)];
        match std::mem::replace(&mut instance.stage, Stage::Fired) {
            Stage::Waiting => pending.firings[usize::from(instance.persists)].cancel(instance.position),
            _ => pending.retractions.cancel(instance.position),
        }
    }

    /// Notes that an instance no longer matches. Gives whether it now waits to be retracted.
    #[inline(always)]
    pub(super) fn lose(&mut self, handle: InstanceId) -> bool {
        let instance = &mut self.instances[handle];
        let pending = &mut self.levels[usize::from(instance.level)];
        instance.token = TokenId::NONE;
        match std::mem::take(&mut instance.stage) {
            Stage::Waiting => {
                pending.firings[usize::from(instance.persists)].cancel(instance.position);
                self.interrupter.take_if(|interrupter| *interrupter == handle);
                self.instances.release(handle);
            }
            Stage::Fired if pending.state == instance.state => {
                (instance.stage, instance.position) = (Stage::Lost, pending.retractions.push(handle));
                return true;
            }
            _ => self.has_orphans = true,
        }
        false
    }

    /// Forgets the blocked instances that have been retracted.
    #[inline]
    pub fn forget_blocked(&mut self) {
        if !self.blocked.is_empty() {
            self.blocked.retain(|_, instance| self.instances[*instance].stage == Stage::Lost);
        }
    }
}
