//! What an agent has learnt of each rule whose one action is a numeric preference.

use super::significant;
use super::update::Decay;
use crate::agent::Agent;
use crate::memory::{Preference, PreferenceId};
use crate::production::{Action, Class, Expression, Kind, Production, Term};
use crate::rules::RuleId;
use crate::value::Val;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// Under `meta`, a rule's documentation carries these through a saved file.
const UPDATES: &str = "rl-updates=";
const MOMENTUM: &str = "delta-bar-delta-h=";

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Estimate {
    /// The number that its preferences have now.
    pub number: Val,
    /// The two parts of that: the reward for the next step, and all that comes after.
    pub immediate: f64,
    pub future: f64,
    pub updates: f64,
    /// The second weight of GQ(λ).
    pub correction: f64,
    /// For delta-bar-delta: the logarithm of its own learning rate, and a fading sum of its changes.
    pub log_rate: f64,
    pub momentum: f64,
    /// Whether it has been updated under `meta`.
    pub is_documented: bool,
}

/// The referent of a rule's only action, if that is an indifferent preference.
pub(super) fn lone_referent(production: &Production) -> Option<Term> {
    match production.actions[..] {
        [
            Action::Prefer {
                kind: Kind::IndifferentTo | Kind::Numeric, referent: Some(Expression::Term(term)), ..
            },
        ] => Some(term),
        _ => None,
    }
}

impl super::Reinforcement {
    #[inline]
    pub(super) fn estimate(&self, rule: RuleId) -> Option<&Estimate> {
        self.estimates.get(rule)?.as_ref()
    }

    #[inline]
    pub(super) fn estimate_mut(&mut self, rule: RuleId) -> Option<&mut Estimate> {
        self.estimates.reach(rule, None).as_mut()
    }
}

impl Agent {
    pub(super) fn start_estimate(&mut self, rule: RuleId) {
        let production = &self.rules[rule].production;
        let Some(Term::Constant(number)) = lone_referent(production) else { return };
        let learns = !matches!(production.class, Class::Template | Class::Justification);
        let Some(future) = self.symbols.as_number(number).filter(|_| learns) else { return };
        let notes = production.documentation.as_deref().filter(|_| self.reinforcement.settings.documents);
        let noted = |key: &str| notes?.split_once(key)?.1.split_once(';')?.0.trim().parse().ok();
        let [updates, momentum] = [UPDATES, MOMENTUM].map(|key| noted(key).unwrap_or(0.0));
        let estimate = Estimate { number, future, updates, momentum, log_rate: -3.0, ..Estimate::default() };
        *self.reinforcement.estimates.reach(rule, None) = Some(estimate);
    }

    pub fn is_rl_rule(&self, rule: RuleId) -> bool {
        self.reinforcement.estimate(rule).is_some()
    }

    /// The rule behind a preference, if its value is learnt.
    #[inline]
    pub(super) fn learner_of(&self, preference: &Preference) -> Option<(RuleId, &Estimate)> {
        let rule = self.matcher.agenda.instances[preference.instance].rule?;
        Some((rule, self.reinforcement.estimate(rule)?))
    }

    /// A preference's referent, after what has been learnt since it was made.
    pub fn referent_of(&self, preference: PreferenceId) -> Val {
        let preference = &self.memory.preferences[preference];
        self.learner_of(preference).map_or(preference.referent, |(_, estimate)| estimate.number)
    }

    /// A rule as it would be written now.
    pub fn as_learnt(&self, rule: RuleId) -> Cow<'_, Production> {
        let mut production = Cow::Borrowed(&*self.rules[rule].production);
        let Some(estimate) = self.reinforcement.estimate(rule) else { return production };
        if let [Action::Prefer { referent, .. }] = &mut production.to_mut().actions[..] {
            *referent = Some(Expression::Term(Term::Constant(estimate.number)));
        }
        if estimate.is_documented {
            let [updates, momentum] = [estimate.updates, estimate.momentum].map(|number| significant(number, 6));
            production.to_mut().documentation = Some(format!("{UPDATES}{updates};{MOMENTUM}{momentum};"));
        }
        production
    }

    /// What follows the name of a rule in a list: how often it has been updated, and its value.
    pub fn describe_learning(&self, rule: RuleId) -> Option<String> {
        let Estimate { number, updates, log_rate, momentum, .. } = *self.reinforcement.estimate(rule)?;
        let rates = match self.reinforcement.settings.decay {
            Decay::DeltaBarDelta => format!(" {log_rate:.6} {momentum:.6}"),
            _ => String::new(),
        };
        Some(format!("{rates} {updates:.6} {}", self.show(number)))
    }
}
