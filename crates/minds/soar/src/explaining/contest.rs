//! A state's operators with the preferences for each, and what keeps one from being selected.

use crate::agent::Agent;
use crate::memory::{Level, Preference, PreferenceId};
use crate::production::Kind;
use crate::value::Val;
use mindwright_core::Map;

pub(super) struct Contest<'a> {
    agent: &'a Agent,
    /// Each operator that is proposed, oldest first, with the preferences in force that name it.
    pub operators: Map<Val, Vec<PreferenceId>>,
}

impl<'a> Contest<'a> {
    pub fn new(agent: &'a Agent, level: Level) -> Contest<'a> {
        let all = agent.state(level).preferences.iter().map(|it| (*it, &agent.memory.preferences[*it]));
        let all = all.filter(|(_, it)| it.in_force);
        let proposals = all.clone().filter(|(_, it)| is_proposal(it));
        let mut operators: Map<Val, Vec<PreferenceId>> = proposals.map(|(_, it)| (it.value, Vec::new())).collect();
        for (handle, it) in all {
            let other = Some(it.referent).filter(|other| it.kind != Kind::Numeric && *other != it.value);
            for operator in [it.value].into_iter().chain(other) {
                operators.get_mut(&operator).into_iter().for_each(|known| known.push(handle));
            }
        }
        Contest { agent, operators }
    }

    pub fn about(&self, operator: Val) -> impl Iterator<Item = (PreferenceId, &'a Preference)> {
        let all = &self.agent.memory.preferences;
        self.operators.get(&operator).into_iter().flatten().map(move |it| (*it, &all[*it]))
    }

    pub fn proposals(&self, operator: Val) -> impl Iterator<Item = PreferenceId> {
        self.about(operator).filter(|(_, it)| is_proposal(it)).map(|(handle, _)| handle)
    }

    fn said(&self, operator: Val, kind: Kind) -> Option<PreferenceId> {
        self.about(operator).find(|(_, it)| it.kind == kind).map(|(handle, _)| handle)
    }

    fn bar(&self, operator: Val) -> Option<PreferenceId> {
        self.said(operator, Kind::Prohibit).or_else(|| self.said(operator, Kind::Reject))
    }

    /// A preference that puts another operator that is in the running above this one, and that other.
    fn defeat(&self, operator: Val) -> Option<(PreferenceId, Val)> {
        self.about(operator).find_map(|(handle, it)| {
            let better = match it.kind {
                Kind::Better => it.value,
                Kind::Worse => it.referent,
                _ => return None,
            };
            let counts = better != operator && self.operators.contains_key(&better) && self.bar(better).is_none();
            counts.then_some((handle, better))
        })
    }

    /// The preference that puts an operator out, in the order that a decision weighs them; and what its rule did.
    pub fn exclusion(&self, operator: Val) -> Option<(PreferenceId, String)> {
        let named = |operator: Val| self.agent.operator_words(operator);
        let prohibition = self.said(operator, Kind::Prohibit).map(|it| (it, "prohibited it".into()));
        if self.said(operator, Kind::Require).is_some() {
            return prohibition;
        }
        let others = self.operators.keys().copied().filter(|other| *other != operator);
        let requirement = |other| Some((self.said(other, Kind::Require)?, format!("required {}", named(other))));
        let rejection = || Some((self.said(operator, Kind::Reject)?, "rejected it".into()));
        let defeat = || self.defeat(operator).map(|(it, other)| (it, format!("preferred {} to it", named(other))));
        if let Some(found) = others.clone().find_map(requirement).or(prohibition).or_else(rejection).or_else(defeat) {
            return Some(found);
        }
        let is_best = self.said(operator, Kind::Best).is_some();
        let mut rivals = others.filter(|other| self.bar(*other).is_none() && self.defeat(*other).is_none());
        let best = |other| Some((self.said(other, Kind::Best)?, format!("made {} best", named(other))));
        if !is_best && let Some(found) = rivals.clone().find_map(best) {
            return Some(found);
        }
        let outranks = |other| self.said(other, Kind::Worst).is_none() && (!is_best || best(other).is_some());
        self.said(operator, Kind::Worst).filter(|_| rivals.any(outranks)).map(|it| (it, "made it worst".into()))
    }

    /// Each preference that names an operator, and the rule that gave it.
    pub fn terms(&self, operator: Val) -> Vec<(String, String)> {
        let agent = self.agent;
        let term = |(handle, it): (PreferenceId, &Preference)| {
            let other = || agent.operator_words(if it.value == operator { it.referent } else { it.value });
            let said = match (it.kind, it.value == operator) {
                (Kind::Acceptable, _) => "+ acceptable".into(),
                (Kind::Require, _) => "! required".into(),
                (Kind::Reject, _) => "- rejected".into(),
                (Kind::Prohibit, _) => "~ prohibited".into(),
                (Kind::Indifferent, _) => "= indifferent".into(),
                (Kind::Best, _) => "> best".into(),
                (Kind::Worst, _) => "< worst".into(),
                (Kind::IndifferentTo, _) => format!("= {}", other()),
                (Kind::Better, true) | (Kind::Worse, false) => format!("> {}", other()),
                (Kind::Better, false) | (Kind::Worse, true) => format!("< {}", other()),
                (Kind::Numeric, _) => format!("= {}", agent.value_words(agent.referent_of(handle))),
            };
            (agent.maker_name(handle), said)
        };
        self.about(operator).map(term).collect()
    }
}

fn is_proposal(preference: &Preference) -> bool {
    matches!(preference.kind, Kind::Acceptable | Kind::Require)
}
