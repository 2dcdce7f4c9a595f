//! The decision: selects an operator or raises an impasse, and undoes a decision that its preferences no longer bear out.

use crate::agent::Agent;
use crate::memory::{Level, Preference, PreferenceId, Source, TOP};
use crate::production::Kind;
use crate::selection::{Candidates, Verdict};
use crate::states::Impasse;
use crate::trace::Topic;
use crate::value::{Val, word};

impl Agent {
    /// Notes that the preferences for the operators at `level` have changed.
    #[inline]
    pub(crate) fn stir_state(&mut self, level: Level) {
        self.state_mut(level).is_stirred = true;
        self.cycle.highest_stirred = self.cycle.highest_stirred.map_or(level, |highest| highest.min(level)).into();
    }

    #[inline]
    pub(crate) fn add_operator_preference(&mut self, preference: PreferenceId) {
        let Preference { id, kind, value, referent, .. } = self.memory.preferences[preference];
        let level = self.memory.objects[id].level;
        if matches!(kind, Kind::Acceptable | Kind::Require) {
            self.memory.support(preference, Val::PROPOSALS, false);
        } else {
            self.memory.preferences[preference].in_force = true;
            self.chunking.has_prohibitions |= kind == Kind::Prohibit;
            if level < self.depth() {
                [value, referent].into_iter().filter_map(Val::id).for_each(|id| self.memory.raise(id, level));
            }
        }
        let (state, all) = (&mut self.states[usize::from(level - TOP)], &self.memory.preferences);
        if state.preferences.len() >= state.preferences_room as usize {
            state.preferences.retain(|known| all[*known].in_force);
            state.preferences_room = state.preferences_room.max(8 + 2 * state.preferences.len() as u32);
        }
        state.preferences.push(preference);
        self.stir_state(level);
    }

    /// Withdraws every preference for an operator.
    pub(crate) fn reject_operator(&mut self, level: Level, operator: Val) {
        for preference in self.state(level).preferences.clone() {
            if self.memory.preferences[preference].value == operator {
                self.withdraw(preference);
            }
        }
    }

    /// Deselects an operator that is no longer proposed.
    #[inline]
    pub(crate) fn drop_proposal(&mut self, level: Level, operator: Val) {
        if self.operator(level) == Some(operator) {
            if self.trace.shows(Topic::Consistency) {
                self.trace_lost_proposal(level);
            }
            self.undo_decision(level);
        }
    }

    pub(crate) fn undo_decision(&mut self, level: Level) {
        let selected = std::mem::take(&mut self.state_mut(level).operator);
        self.memory.remove(selected);
        let stirred = self.memory.stirred_count();
        self.end_states_below(level);
        self.memory.linger_from(stirred);
    }

    /// The impasse below the state at `level`.
    #[inline]
    fn impasse(&self, level: Level) -> Option<Impasse> {
        self.states.get(usize::from(level)).and_then(|below| below.impasse)
    }

    /// Whether the decisions down to `lowest` still follow from their preferences. The first that does not is undone.
    #[inline]
    pub(crate) fn decisions_hold(&mut self, lowest: Level) -> bool {
        let Some(highest) = self.cycle.highest_stirred else { return true };
        let Some(level) = (highest..=lowest.min(self.depth())).find(|level| !self.decision_holds(*level)) else {
            return true;
        };
        if self.trace.shows(Topic::Consistency) {
            self.trace_inconsistency(level);
        }
        self.undo_decision(level);
        self.settle();
        false
    }

    fn decision_holds(&mut self, level: Level) -> bool {
        let (selected, impasse) = (self.operator(level), self.impasse(level));
        if !self.state(level).is_stirred || selected.is_none() && impasse.is_none() {
            return true;
        }
        let mut candidates = Candidates::new();
        match (self.weigh_operators(level, &mut candidates, None), selected) {
            (Verdict::Impasse(found), None) => impasse == Some(found) && found != Impasse::StateNoChange,
            (Verdict::Impasse(_), Some(_)) | (_, None) => false,
            (_, Some(selected)) => {
                candidates.iter().any(|candidate| self.memory.preferences[*candidate].value == selected)
            }
        }
    }

    /// Changes the highest state whose operator is open and whose preferences have changed, or else the lowest.
    pub(crate) fn decide(&mut self) {
        let (highest, depth) = (self.cycle.highest_stirred.unwrap_or(Level::MAX), self.depth());
        for level in highest.min(depth)..=depth {
            let is_open = self.state(level).is_stirred && self.operator(level).is_none();
            if (is_open || level == depth) && self.decide_at(level, is_open) {
                break;
            }
        }
        self.cycle.highest_stirred = None;
        self.memory.stir_lingering();
        self.settle();
    }

    /// Gives false if the state's impasse is the same as before.
    fn decide_at(&mut self, level: Level, is_open: bool) -> bool {
        let mut candidates = Candidates::new();
        let verdict = match self.operator(level) {
            _ if is_open => self.select(level, &mut candidates),
            Some(_) => Err(Impasse::OperatorNoChange),
            None => Err(Impasse::StateNoChange),
        };
        self.state_mut(level).is_stirred = false;
        let is_new = verdict.map_or_else(|impasse| self.impasse(level) != Some(impasse), |_| true);
        if is_new {
            if self.trace.shows(Topic::Consistency) {
                self.trace_lost_substate(
                    level,
                    if verdict.is_ok() { "of a decision" } else { "it's the wrong type of impasse" },
                );
            }
            self.end_states_below(level);
        }
        match verdict {
            Ok(winner) => self.install(level, winner),
            Err(Impasse::StateNoChange) if is_new && self.settings.waits => {}
            Err(impasse) => {
                if is_new {
                    self.make_substate(impasse);
                }
                if !candidates.is_empty() {
                    self.list_items(level, &candidates);
                }
            }
        }
        if is_new && self.is_witnessed() {
            match verdict {
                Ok(winner) => self.witness_selection(level, winner),
                Err(impasse) => self.witness_impasse(level, impasse, &candidates, is_open),
            }
        }
        is_new
    }

    /// The preference that proposes the winner, or the impasse among the `candidates`.
    fn select(&mut self, level: Level, candidates: &mut Candidates) -> Result<PreferenceId, Impasse> {
        let mut reasons = (level > TOP && self.chunking.wants_reasons()).then(Vec::new);
        let verdict = match self.forced_choice(level) {
            Some(forced) => (candidates.push(forced), Verdict::Winner).1,
            None => self.weigh_operators(level, candidates, reasons.as_mut()),
        };
        if self.is_witnessed() {
            self.witness_ballot(level, candidates, !matches!(verdict, Verdict::Impasse(_)));
        }
        let winner = match verdict {
            Verdict::Impasse(impasse) => Err(impasse),
            _ => Ok(self.choose(level, candidates)),
        };
        if let Some(reasons) = reasons {
            self.note_reasons(level, winner.ok(), candidates, reasons);
        }
        winner
    }

    fn install(&mut self, level: Level, winner: PreferenceId) {
        self.seat_operator(level, winner);
        self.reinforce_selection(level, winner);
    }

    #[inline]
    pub(crate) fn seat_operator(&mut self, level: Level, winner: PreferenceId) {
        let Preference { id, value, .. } = self.memory.preferences[winner];
        let selected = self.memory.add(id, word::OPERATOR, value, Source::Architecture);
        (self.memory.wmes[selected].support, self.state_mut(level).operator) = (winner, selected);
    }
}
