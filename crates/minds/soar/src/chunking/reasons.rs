//! Operator-selection knowledge: the preferences that settled a selection count among the causes of what the operator does.

use crate::agent::Agent;
use crate::matcher::InstanceId;
use crate::memory::{Level, Preference, PreferenceId};
use crate::production::Kind;
use crate::value::{Val, word};

/// What a preference says, whichever way round it was written.
fn meaning(preference: &Preference) -> (Kind, Val, Val) {
    match *preference {
        Preference { kind: Kind::Worse, value, referent, .. } => (Kind::Better, referent, value),
        Preference { kind: Kind::IndifferentTo, value, referent, .. } => {
            (Kind::IndifferentTo, value.min(referent), value.max(referent))
        }
        Preference { kind, value, referent, .. } => (kind, value, referent),
    }
}

impl Agent {
    /// Keeps the preferences that narrowed a selection down to its candidates, and those that then chose among them.
    pub fn note_reasons(
        &mut self,
        level: Level,
        winner: Option<PreferenceId>,
        candidates: &[PreferenceId],
        mut reasons: Vec<PreferenceId>,
    ) {
        let all = &self.memory.preferences;
        let chosen = &all[winner.unwrap_or_default()];
        if winner.is_none() {
            reasons.clear();
        } else if candidates.len() > 1 {
            reasons.extend(self.state(level).preferences.iter().filter(|handle| match all[**handle] {
                Preference { kind: Kind::Numeric, value, .. } => value == chosen.value,
                Preference { kind: Kind::IndifferentTo, value, referent, .. } => {
                    [value, referent].contains(&chosen.value)
                }
                _ => false,
            }));
        }
        // Of those that say the same, the newest from this state stands for all. Every number counts, as they add up.
        reasons.retain(|reason| all[*reason].level <= level);
        reasons.reverse();
        reasons.sort_by_key(|reason| meaning(&all[*reason]));
        reasons.dedup_by(|a, b| all[*a].kind != Kind::Numeric && meaning(&all[*a]) == meaning(&all[*b]));
        let proposer = chosen.instance;
        let state = &mut self.state_mut(level).chunking;
        (state.reasons, state.proposer) = (reasons, proposer);
    }

    /// Gives an instance the reasons for the selection that it tests, and the prohibitions beside any operator that it tests.
    pub(super) fn keep_reasons(&mut self, handle: InstanceId) {
        let (instance, all, mut reasons) = (self.instance_at(handle), &self.memory.preferences, Vec::new());
        for wme in instance.tested.iter().map(|tested| &self.memory.wmes[tested.wme]) {
            if wme.operator_level == instance.level {
                reasons.extend(&self.state(instance.level).chunking.reasons);
            }
            if self.chunking.has_prohibitions
                && wme.attribute == word::OPERATOR
                && self.is_operator_slot(wme.id, wme.attribute)
            {
                let prohibits =
                    |it: &Preference| it.kind == Kind::Prohibit && it.in_force && it.level <= instance.level;
                reasons.extend(self.state(wme.state_level).preferences.iter().filter(|it| prohibits(&all[**it])));
            }
        }
        if !reasons.is_empty() {
            self.matcher.agenda.instances[handle].notes.get_or_insert_default().reasons = reasons;
        }
    }
}
