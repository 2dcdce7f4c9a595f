//! Why the rule that is asked about came to nothing in a decision cycle.
//!
//! Working memory changes with each wave, and an operator may come and go within one cycle. So the rule is tried
//! whenever memory has settled, and the cycle's one miss is the nearest of those.

use super::contest::Contest;
use super::decisions::impasse_words;
use super::trial::Trial;
use crate::agent::Agent;
use crate::matcher::{InstanceId, Stage};
use crate::memory::{Level, PreferenceId, TOP};
use crate::rules::RuleId;
use crate::value::Val;
use mindwright_core::explain::Miss;

#[derive(Clone, Debug, Default)]
pub(super) struct Inquiry {
    has_fired: bool,
    /// With how many of its conditions held.
    nearest: Option<(usize, Miss)>,
    /// What became of its operators, if none was selected. That counts even if it has fired.
    loss: Option<Miss>,
}

impl Agent {
    fn asked_rule(&self) -> Option<RuleId> {
        self.rules.find(self.symbols.find(self.trace.witness.as_ref()?.trace.why_not()?)?)
    }

    fn inquiry(&mut self) -> Option<&mut Inquiry> {
        self.trace.witness.as_mut().map(|witness| &mut witness.inquiry)
    }

    pub(super) fn note_firing_for_inquiry(&mut self, rule: RuleId) {
        let is_asked = self.asked_rule() == Some(rule);
        self.inquiry().into_iter().for_each(|inquiry| inquiry.has_fired |= is_asked);
    }

    /// Working memory has settled.
    #[cold]
    pub fn witness_memory(&mut self) {
        let (Some(rule), Some(witness)) = (self.asked_rule(), &self.trace.witness) else { return };
        let reached = witness.inquiry.nearest.as_ref().map(|(reach, _)| *reach);
        if witness.inquiry.has_fired || reached == Some(usize::MAX) {
            return;
        }
        let (matches, production) = (self.matches_of(rule), &*self.rules[rule].production);
        let is_waiting = |it: &InstanceId| self.matcher.agenda.instances[*it].stage == Stage::Waiting;
        let nearer = match matches.iter().copied().find(is_waiting).or(matches.first().copied()) {
            Some(instance) => {
                let summary = match is_waiting(&instance) {
                    true => "it matched, but other rules' changes or the end of the phase came before its turn to fire",
                    false => "it had already fired and still matched; a rule fires only once for each match",
                };
                (usize::MAX, Miss { summary: summary.into(), conditions: self.match_told(instance), ..Miss::default() })
            }
            None => {
                let trial = Trial::run(self, production);
                if Some(trial.reach()) <= reached {
                    return;
                }
                (trial.reach(), self.failure(rule, &trial))
            }
        };
        self.inquiry().into_iter().zip([nearer]).for_each(|(inquiry, nearer)| inquiry.nearest = Some(nearer));
    }

    /// The decision has been taken.
    #[cold]
    pub fn witness_decided(&mut self) {
        self.witness_memory();
        let loss = self.asked_rule().and_then(|rule| self.loss(rule));
        self.inquiry().into_iter().zip([loss]).for_each(|(inquiry, loss)| inquiry.loss = loss);
    }

    pub(super) fn close_inquiry(&mut self) {
        let is_known = self.asked_rule().is_some();
        let Some(witness) = self.trace.witness.as_mut().filter(|it| it.trace.why_not().is_some()) else { return };
        let Inquiry { has_fired, nearest, loss } = std::mem::take(&mut witness.inquiry);
        let summary = "the agent has no such rule: it has been excised, or has yet to be learnt";
        let absence = (!is_known).then(|| Miss { summary: summary.into(), ..Miss::default() });
        let miss = loss.or(nearest.map(|(_, miss)| miss).or(absence).filter(|_| !has_fired));
        miss.into_iter().for_each(|miss| witness.trace.miss(miss));
    }

    /// Nothing if the rule proposes no operator now, or if one of its operators is selected.
    fn loss(&self, rule: RuleId) -> Option<Miss> {
        let all = &self.memory.preferences;
        let is_own = |proposal: &PreferenceId| {
            let mut forms = std::iter::successors(Some(*proposal), |it| all[*it].original.some());
            forms.any(|form| self.maker_of(form) == Some(rule))
        };
        let mut nearest: Option<(bool, Miss)> = None;
        for level in TOP..=self.depth() {
            let contest = Contest::new(self, level);
            for proposal in contest.operators.keys().filter_map(|it| contest.proposals(*it).find(is_own)) {
                let operator = all[proposal].value;
                if self.operator(level) == Some(operator) {
                    return None;
                } else if nearest.as_ref().is_some_and(|(is_finalist, _)| *is_finalist) {
                    continue;
                }
                let exclusion = contest.exclusion(operator);
                let (fate, cause) = match &exclusion {
                    Some((it, deed)) => (format!("{} {deed}", self.maker_name(*it)), Some(*it)),
                    None => self.fate(level, operator),
                };
                let blame = cause.and_then(|it| self.maker_of(it)).map(|rule| self.rule_name(rule));
                let summary = format!("it proposed {}, but {fate}", self.operator_words(operator));
                let miss =
                    Miss { summary, conditions: self.match_told(all[proposal].instance), blame, ..Miss::default() };
                nearest = Some((exclusion.is_none(), miss));
            }
        }
        nearest.map(|(_, miss)| miss)
    }

    /// Why an operator that no preference puts out is not selected, and the proposal of the one that is.
    fn fate(&self, level: Level, operator: Val) -> (String, Option<PreferenceId>) {
        let Some(winner) = self.operator(level) else {
            let impasse = self.states.get(usize::from(level)).and_then(|below| below.impasse).map(impasse_words);
            let unsettled = |kind| format!("the preferences for the operators left a {kind} impasse");
            return (impasse.map_or_else(|| "the decision went to another state".into(), unsettled), None);
        };
        let worth = |operator| self.trace.witness.as_ref()?.ballot.finalists.get(&operator).copied();
        let name = self.operator_words(winner);
        let fate = match (worth(operator), worth(winner)) {
            (Some((own, chance)), Some((other, _))) => {
                let values =
                    if own == other { String::new() } else { format!(", and the value {own} against {other}") };
                format!("{name} won the draw, in which it had a chance of {:.1}%{values}", chance * 100.0)
            }
            _ => format!("{name} was selected, and stays so while its preferences bear it out"),
        };
        (fate, self.memory.wmes[self.state(level).operator].support.some())
    }
}
