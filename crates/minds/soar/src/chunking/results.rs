//! Finds a firing's results: its preferences for higher states, and all that those link to in the substate.

use super::marks::Marks;
use crate::agent::Agent;
use crate::matcher::InstanceId;
use crate::memory::{Level, Preference, PreferenceId, Role, TOP};
use crate::production::Kind;
use crate::value::{Id, Val};
use mindwright_core::Set;

/// The buffers of a search.
#[derive(Debug, Default)]
pub(super) struct Search {
    /// What the results so far say, as each thing is said once.
    said: Set<(Id, Kind, [Val; 3])>,
    /// The firing's preferences for identifiers of the substate. They are not yet in memory.
    fresh: Vec<(Id, PreferenceId)>,
    left: Vec<Val>,
    seen: Marks,
}

impl Agent {
    #[inline]
    pub(super) fn has_results(&self, instance: InstanceId) -> bool {
        let (level, memory) = (self.instance_at(instance).level, &self.memory);
        level > TOP && self.made_by(instance).any(|made| memory.objects[memory.preferences[made].id].level < level)
    }
}

impl Search {
    pub fn run(&mut self, agent: &Agent, maker: InstanceId, results: &mut Vec<PreferenceId>) {
        let (level, memory) = (agent.instance_at(maker).level, &agent.memory);
        results.clear();
        self.said.clear();
        self.fresh.clear();
        for made in agent.made_by(maker) {
            match memory.preferences[made].id {
                id if memory.objects[id].level < level => self.add(agent, level, made, results),
                id => self.fresh.push((id, made)),
            }
        }
        results.reverse();
        self.fresh.sort_by_key(|(id, _)| *id);
        self.seen.clear();
        while let Some(value) = self.left.pop() {
            if let Some(id) = value.id().filter(|id| memory.objects[*id].level >= level && self.seen.insert(*id)) {
                self.open(agent, level, id, results);
            }
        }
    }

    /// Adds all the preferences for an identifier that has become a result.
    fn open(&mut self, agent: &Agent, level: Level, id: Id, results: &mut Vec<PreferenceId>) {
        let memory = &agent.memory;
        for wme in memory.entries(id) {
            memory.preferences_of(wme).for_each(|preference| self.add(agent, level, preference, results));
            self.left.extend(memory.wmes[wme].is_present().then_some(memory.wmes[wme].value));
        }
        if memory.objects[id].role == Role::State {
            let all = agent.state(memory.objects[id].level).preferences.iter();
            all.filter(|it| memory.preferences[**it].in_force).for_each(|it| self.add(agent, level, *it, results));
        }
        let mut next = self.fresh.partition_point(|(owner, _)| *owner < id);
        while let Some(&(_, made)) = self.fresh.get(next).filter(|(owner, _)| *owner == id) {
            self.add(agent, level, made, results);
            next += 1;
        }
    }

    fn add(&mut self, agent: &Agent, level: Level, preference: PreferenceId, results: &mut Vec<PreferenceId>) {
        let Some(preference) = agent.at_level(preference, level) else { return };
        let Preference { id, kind, attribute, value, referent, .. } = agent.memory.preferences[preference];
        if self.said.insert((id, kind, [attribute, value, referent])) {
            results.push(preference);
            self.left.extend([value, referent]);
        }
    }
}
