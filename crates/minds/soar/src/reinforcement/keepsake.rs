//! What of learning from rewards outlasts a patch.

use super::choice::Parameter;
use super::{Estimate, Local};
use crate::agent::Agent;
use crate::memory::TOP;
use crate::rules::RuleId;
use crate::value::Val;
use mindwright_core::{Random, Set};
use serde::{Deserialize, Serialize};

/// All but the values of rules.
#[derive(Serialize, Deserialize)]
pub(crate) struct Habits {
    random: Random,
    /// Epsilon and the temperature: as each was loaded, and the value that it has shrunk to.
    exploration: [(Parameter, f64); 2],
    /// The top state's pending update. Its rules are places in `names`.
    local: Local,
    names: Vec<Val>,
}

impl Habits {
    pub fn map_values(&mut self, map: &mut impl FnMut(Val) -> Val) {
        self.names.iter_mut().for_each(|name| *name = map(*name));
    }
}

impl Agent {
    /// What it has learnt of a rule since it started as `image`, if anything.
    pub fn learnt_value(&self, rule: RuleId, image: &Agent) -> Option<Estimate> {
        let loaded = image.reinforcement.estimate(rule).map_or(0.0, |estimate| estimate.updates);
        self.reinforcement.estimate(rule).filter(|estimate| estimate.updates != loaded).copied()
    }

    /// Gives whether the rule has a value to learn.
    pub fn restore_value(&mut self, rule: RuleId, learnt: Estimate) -> bool {
        self.reinforcement.estimate_mut(rule).map(|estimate| *estimate = learnt).is_some()
    }

    pub fn habits(&self, image: &Agent) -> Habits {
        let (loaded, now) = (&image.reinforcement.exploration, &self.reinforcement.exploration);
        let (mut local, mut names) = (self.state(TOP).reinforcement.clone(), Set::default());
        local.renumber(|rule| Some(names.insert_full(self.rules[rule].production.name).0 as RuleId));
        Habits {
            random: self.reinforcement.random.clone(),
            exploration: [(loaded.epsilon, now.epsilon.value), (loaded.temperature, now.temperature.value)],
            local,
            names: names.into_iter().collect(),
        }
    }

    /// Exploration stays as far as it has shrunk, unless the patch has set it anew.
    pub fn take_habits(&mut self, Habits { random, exploration, mut local, names }: Habits) {
        self.reinforcement.random = random;
        let own = &mut self.reinforcement.exploration;
        for (parameter, (loaded, value)) in [&mut own.epsilon, &mut own.temperature].into_iter().zip(exploration) {
            if own.reduces && *parameter == loaded {
                parameter.value = value;
            }
        }
        local.renumber(|place| self.rules.find(names[place as usize]).filter(|rule| self.is_rl_rule(*rule)));
        self.state_mut(TOP).reinforcement = local;
    }
}
