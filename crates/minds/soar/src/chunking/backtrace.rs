//! Follows results back through the firings of their substate, to the elements of higher states that they rest on.

use super::Doubts;
use super::identities::Identities;
use super::marks::Marks;
use super::negations::Negations;
use super::results::Search;
use crate::agent::Agent;
use crate::matcher::{InstanceId, Tested};
use crate::memory::{Level, PreferenceId, TOP, WmeId};
use crate::value::word;
use std::borrow::Cow;

/// The history of one firing's results.
#[derive(Debug, Default)]
pub(super) struct Trail {
    pub maker: InstanceId,
    /// The level of the substate.
    pub level: Level,
    pub results: Vec<PreferenceId>,
    /// The instances that led to them.
    pub instances: Vec<InstanceId>,
    /// The elements of higher states that those tested, each once.
    pub grounds: Vec<Tested>,
    pub negations: Negations,
    pub doubts: Doubts,
    /// They are found only if a rule is to be written.
    pub identities: Identities,
    search: Search,
    seen_instances: Marks,
    seen_grounds: Marks,
}

impl Agent {
    /// What an instance tested. One in the top state keeps no record, so that is read from its match while it has one.
    #[inline]
    pub(super) fn tests_of(&self, handle: InstanceId) -> Cow<'_, [Tested]> {
        let instance = self.instance_at(handle);
        if instance.level > TOP {
            return Cow::Borrowed(&instance.tested);
        }
        let mut elements = self.matched_by(handle);
        if instance.rule.is_none() {
            elements.extend(self.matcher.elements(instance.token).filter_map(WmeId::some));
            elements.reverse();
        }
        elements.iter().map(|wme| self.as_tested(*wme)).collect()
    }

    /// Whether an element now belongs to a state above `level`.
    #[inline]
    pub(super) fn is_ground(&self, wme: WmeId, level: Level) -> bool {
        self.memory.objects[self.memory.wmes[wme].id].level < level
    }
}

impl Trail {
    pub fn follow(&mut self, agent: &Agent, maker: InstanceId) {
        (self.maker, self.level, self.doubts) = (maker, agent.instance_at(maker).level, Doubts::default());
        self.instances.clear();
        self.grounds.clear();
        self.seen_instances.clear();
        self.seen_grounds.clear();
        self.search.run(agent, maker, &mut self.results);
        for index in 0..self.results.len() {
            self.reach(agent, self.results[index]);
        }
        let mut next = 0;
        while let Some(&instance) = self.instances.get(next) {
            self.visit(agent, instance);
            next += 1;
        }
        self.doubts.local_negation |= self.negations.gather(agent, &self.instances, &self.grounds);
    }

    #[inline]
    fn reach(&mut self, agent: &Agent, preference: PreferenceId) {
        let instance = agent.memory.preferences[preference].instance;
        if self.seen_instances.insert(instance) {
            self.instances.push(instance);
        }
    }

    fn visit(&mut self, agent: &Agent, handle: InstanceId) {
        let (instance, state) = (agent.instance_at(handle), &agent.state(self.level).chunking);
        if let Some(notes) = &instance.notes {
            self.doubts.add(notes.doubts);
            notes.reasons.iter().for_each(|reason| self.reach(agent, *reason));
        }
        if state.proposer == handle {
            state.reasons.iter().for_each(|reason| self.reach(agent, *reason));
        }
        for tested in agent.tests_of(handle).iter() {
            if agent.is_ground(tested.wme, self.level) {
                if self.seen_grounds.insert(tested.wme) {
                    self.grounds.push(*tested);
                }
            } else if let Some(support) = agent.at_level(tested.support, self.level) {
                self.reach(agent, support);
            } else {
                let wme = &agent.memory.wmes[tested.wme];
                self.doubts.quiescence |= wme.state_level != 0 && wme.attribute == word::QUIESCENCE;
            }
        }
    }
}
