//! Choosing among indifferent operators, and learning their values from rewards.

use crate::agent::Agent;
use crate::collector::Roots;
use crate::matcher::InstanceId;
use crate::memory::{Level, PreferenceId};
use crate::rules::RuleId;
use mindwright_core::{Random, share};
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Reinforcement {
    pub is_on: bool,
    /// The agent's one random stream.
    pub random: Random,
}

share!(Reinforcement { shared: [], own: [is_on, random] });

/// What one state holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Local {}

impl Agent {
    /// Starts the random stream again.
    pub fn seed(&mut self, seed: u64) {
        self.reinforcement.random = Random::new(seed);
    }
    /// Picks one of the candidates, of which there is at least one, and learns from what they are worth.
    pub fn choose(&mut self, level: Level, candidates: &[PreferenceId]) -> PreferenceId {
        candidates[0]
    }

    /// The proposal that `decide select` has asked for.
    pub fn forced_choice(&mut self, level: Level) -> Option<PreferenceId> {
        None
    }

    pub fn reinforce_selection(&mut self, level: Level, winner: PreferenceId) {}

    /// The state at `level` is about to end.
    pub fn reinforce_at_end(&mut self, level: Level) {}

    pub fn reinforce_at_halt(&mut self) {}

    pub fn reduce_exploration(&mut self) {}

    /// Ends an output phase: excises learnt rules that have long gone unused, if that is wanted.
    pub fn age_rules(&mut self) {}

    /// Makes a rule from a template's match, whose inputs are loaded.
    pub fn instantiate_template(&mut self, instance: InstanceId, rule: RuleId) {}

    /// Whether rules that differ only in their numeric preference are duplicates.
    pub fn ignores_values_in_duplicates(&self) -> bool {
        true
    }

    pub fn note_new_rule(&mut self, rule: RuleId) {}

    pub fn note_excised_rule(&mut self, rule: RuleId) {}

    pub fn restart_reinforcement(&mut self) {}

    pub fn reinforcement_roots(&self, roots: &mut Roots) {}
}
