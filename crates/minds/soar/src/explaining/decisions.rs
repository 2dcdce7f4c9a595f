//! Notes of selections and impasses, with the operators that were in the running.

use super::contest::Contest;
use super::{DEEPEST_LANE, lane};
use crate::agent::Agent;
use crate::memory::{Level, PreferenceId};
use crate::production::Kind;
use crate::states::Impasse;
use crate::value::Val;
use mindwright_core::Map;
use mindwright_core::explain::{Candidate, Note, Reason, Stretch, Trace};

const MOST_CANDIDATES: usize = 30;

#[derive(Clone, Debug, Default)]
pub(super) struct Ballot {
    /// The value and the chance of each operator that the other preferences left in.
    pub finalists: Map<Val, (f64, f64)>,
    candidates: Vec<(Val, Candidate)>,
}

/// Bars would overlap in the lane that deep states share.
fn stretch(stretch: Stretch, level: Level) -> Stretch {
    if level <= DEEPEST_LANE { stretch } else { Stretch::Instant }
}

pub(super) fn impasse_words(impasse: Impasse) -> &'static str {
    match impasse {
        Impasse::Tie => "tie",
        Impasse::Conflict => "conflict",
        Impasse::ConstraintFailure => "constraint failure",
        Impasse::StateNoChange => "state no-change",
        Impasse::OperatorNoChange => "operator no-change",
    }
}

impl Agent {
    /// The preferences at `level` have left these `finalists`, of which one is about to be chosen if `is_settled`.
    #[cold]
    pub fn witness_ballot(&mut self, level: Level, finalists: &[PreferenceId], is_settled: bool) {
        if !self.wants(|trace| trace.wants_reasons() || trace.why_not().is_some()) {
            return;
        }
        let chances = if is_settled { self.chances(level, finalists) } else { Vec::new() };
        let finalists: Map<_, _> = finalists.iter().map(|it| self.memory.preferences[*it].value).zip(chances).collect();
        let contest = Contest::new(self, level);
        let candidate = |&operator: &Val| {
            let (mut terms, worth) = (contest.terms(operator), finalists.get(&operator));
            let is_valued = contest.about(operator).any(|(_, it)| it.kind == Kind::Numeric);
            let chance = worth.filter(|_| finalists.len() > 1).map(|(_, chance)| format!("{:.1}%", chance * 100.0));
            terms.extend(chance.map(|chance| ("chance".into(), chance)));
            let part = contest.proposals(operator).find_map(|it| self.maker_of(it)).map(|rule| self.rule_name(rule));
            let score = worth.filter(|_| is_valued).map(|(value, _)| *value);
            (operator, Candidate { label: self.operator_words(operator), part, is_chosen: false, score, terms })
        };
        let shown = contest.operators.keys().filter(|_| self.wants(Trace::wants_reasons));
        let ballot = Ballot { candidates: shown.map(candidate).collect(), finalists };
        self.trace.witness.iter_mut().zip([ballot]).for_each(|(witness, ballot)| witness.ballot = ballot);
    }

    /// The winner first, then the others that were drawn among by their values, then those that were put out.
    fn ballot_told(&self, winner: Option<PreferenceId>) -> Option<Reason> {
        let Ballot { finalists, candidates } = &self.trace.witness.as_ref()?.ballot;
        let (mut candidates, winner) = (candidates.clone(), winner.map(|it| &self.memory.preferences[it]));
        candidates.iter_mut().for_each(|(operator, it)| it.is_chosen = winner.is_some_and(|it| it.value == *operator));
        let worth = |operator: &Val| finalists.get(operator).map_or(f64::NEG_INFINITY, |(value, _)| *value);
        candidates.sort_by(|a, b| b.1.is_chosen.cmp(&a.1.is_chosen).then(worth(&b.0).total_cmp(&worth(&a.0))));
        let candidates = Vec::from_iter(candidates.into_iter().take(MOST_CANDIDATES).map(|(_, it)| it));
        let measure = if candidates.iter().any(|it| it.score.is_some()) { "value" } else { "" }.into();
        let conditions = winner.map(|it| self.match_told(it.instance)).unwrap_or_default();
        (!candidates.is_empty()).then_some(Reason { measure, candidates, conditions })
    }

    /// The operator that `winner` proposes has been selected.
    #[cold]
    pub fn witness_selection(&mut self, level: Level, winner: PreferenceId) {
        let note = |agent: &Agent| {
            let (operator, contest) = (agent.memory.preferences[winner].value, Contest::new(agent, level));
            let favours = contest.about(operator).map(|(it, _)| it).filter(|it| *it != winner);
            let uses = [winner].into_iter().chain(favours).map(|it| agent.preference_link(it)).collect();
            let note = Note::new(lane("operator", level), format!("selects {}", agent.operator_words(operator)));
            let note = note.lying(stretch(Stretch::Follows, level));
            Note { uses, ..note.making(agent.element_link(agent.state(level).operator)) }
        };
        self.tell_why(note, |agent| agent.ballot_told(Some(winner)));
    }

    /// The state at `level` has come to a new impasse among these `items`, and has its substate unless it waits.
    #[cold]
    pub fn witness_impasse(&mut self, level: Level, impasse: Impasse, items: &[PreferenceId], is_open: bool) {
        let (kind, waits) = (impasse_words(impasse), level == self.depth());
        if is_open && (waits || level <= DEEPEST_LANE) {
            let note = Note::new(lane("operator", level), if waits { "waits".into() } else { format!("none: {kind}") });
            let reason = |agent: &Agent| agent.ballot_told(None).filter(|_| waits);
            self.tell_why(|_| note.lying(stretch(Stretch::Follows, level)), reason);
        }
        if waits {
            return;
        }
        let note = |agent: &Agent| {
            let (above, state) = (agent.state(level), agent.state(level + 1).id);
            let proposals = items.iter().map(|it| agent.preference_link(*it));
            let selection = above.operator.some().map(|wme| agent.element_link(wme));
            let uses = proposals.chain(selection).chain([agent.state_link(above.id)]).collect();
            let note = Note::new(lane("impasse", level), format!("{kind} makes {}", agent.memory.name(state)));
            Note { uses, ..note.lying(stretch(Stretch::Follows, level)).making(agent.state_link(state)) }
        };
        self.tell_why(note, |agent| agent.ballot_told(None).filter(|_| is_open));
    }

    /// The lowest state is about to end.
    #[cold]
    pub fn witness_end_of_state(&mut self) {
        let level = self.depth();
        // A state has no room for preferences until it has had one.
        if self.state(level).preferences_room > 0 && level <= DEEPEST_LANE {
            self.witness_last_operator(level, "its state ends");
        }
        self.tell(|agent| {
            let text = format!("{} ends", agent.memory.name(agent.state(level).id));
            Note::new(lane("impasse", level - 1), text).lying(stretch(Stretch::Ends, level - 1))
        });
    }

    /// Ends the bar in the lane of the operators at `level`, as no decision will.
    #[cold]
    pub fn witness_last_operator(&mut self, level: Level, why: &str) {
        self.tell(|_| Note::new(lane("operator", level), why).lying(Stretch::Ends));
    }
}
