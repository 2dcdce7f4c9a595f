//! Goal dependency sets: a substate ends when something that its persistent structure was built on is retracted.
//!
//! As in the reference, only the first persistent element of a state adds to its set, until that set is empty again.

use crate::agent::Agent;
use crate::matcher::{InstanceId, Tested};
use crate::memory::{Level, Preference, PreferenceId, Role, TOP, WmeId};
use crate::production::Kind;

impl Agent {
    /// Works out what a state depends on, if `wme`, which has just been added, is its first persistent element.
    #[inline]
    pub(crate) fn note_dependencies(&mut self, wme: WmeId) {
        let Preference { persists, level, .. } = self.memory.preferences[self.memory.wmes[wme].support];
        if persists && level > TOP && !self.memory.wmes[wme].acceptable && !self.has_dependencies(level) {
            self.find_dependencies(wme, level);
        }
    }

    fn has_dependencies(&self, level: Level) -> bool {
        let state = self.state(level);
        let is_held = |wme: &WmeId| self.memory.wmes[*wme].is_present() && self.memory.wmes[*wme].dependent == state.id;
        state.dependencies.as_ref().is_some_and(|all| all.is_empty() || all.iter().any(is_held))
    }

    /// The instances at `level` that make an element acceptable.
    fn makers(&self, wme: WmeId, level: Level) -> impl Iterator<Item = InstanceId> {
        let all = self.memory.preferences_of(wme).map(|preference| &self.memory.preferences[preference]);
        all.filter(move |it| it.kind == Kind::Acceptable && it.level == level).map(|it| it.instance)
    }

    fn find_dependencies(&mut self, wme: WmeId, level: Level) {
        // The attribute's older values count as well.
        let values = std::iter::successors(Some(wme), |wme| self.memory.wmes[*wme].next.some());
        let (mut left, mut found) = (values.flat_map(|wme| self.makers(wme, level)).collect::<Vec<_>>(), Vec::new());
        while let Some(instance) = left.pop() {
            if std::mem::replace(&mut self.matcher.agenda.instances[instance].is_depended_on, true) {
                continue;
            }
            for &Tested { wme, level: home, .. } in &self.matcher.agenda.instances[instance].tested {
                let element = &self.memory.wmes[wme];
                let support = self.at_level(element.support, level).unwrap_or(element.support);
                let Preference { persists, entry, instance: maker, .. } = self.memory.preferences[support];
                match () {
                    () if support == PreferenceId::NONE || home < level => found.push(wme),
                    () if persists => {}
                    // An item of an impasse stands for its proposal.
                    () if entry == WmeId::NONE => {
                        found.extend(self.matcher.agenda.instances[maker].tested.first().map(|it| it.wme))
                    }
                    () => left.extend(self.makers(entry, level)),
                }
            }
        }
        let state = self.state(level).id;
        found.retain(|wme| {
            let dependent = &mut self.memory.wmes[*wme].dependent;
            let other = &self.memory.objects[*dependent];
            let takes_over = other.role != Role::State || other.level > level;
            *dependent = if takes_over { state } else { *dependent };
            takes_over
        });
        self.state_mut(level).dependencies = Some(found);
    }

    /// The form that a preference has at `level`: itself, its copy, or the result that it is a copy of.
    pub fn at_level(&self, mut preference: PreferenceId, level: Level) -> Option<PreferenceId> {
        let goes_up = self.memory.preferences[preference].level > level;
        loop {
            let found = &self.memory.preferences[preference.some()?];
            if found.level == level {
                return Some(preference);
            }
            preference = if goes_up { found.copy } else { found.original };
        }
    }

    /// Ends the state that depends on an element which has been retracted, if it is still there.
    pub fn end_dependent(&mut self, wme: WmeId) {
        let dependent = &self.memory.objects[self.memory.wmes[wme].dependent];
        if dependent.role == Role::State {
            let above = dependent.level - 1;
            self.trace_lost_dependency(wme);
            match &mut self.cycle.highest_stirred {
                Some(highest) => *highest = above.min(*highest),
                None => self.stir_state(above),
            }
            self.end_states_below(above);
        }
    }

    /// Removes an element that the world or a command added.
    #[inline]
    pub fn remove_input(&mut self, wme: WmeId) {
        if self.memory.wmes[wme].is_present() {
            self.memory.remove(wme);
            self.end_dependent(wme);
        }
    }
}
