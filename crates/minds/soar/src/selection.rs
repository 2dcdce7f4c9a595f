//! What a state's operator preferences add up to.
//!
//! Order: require; prohibit and reject; better and worse; best; worst; indifference.

use crate::agent::Agent;
use crate::memory::{Level, Preference, PreferenceId, TOP};
use crate::production::Kind;
use crate::states::Impasse;
use crate::value::Val;
use smallvec::SmallVec;

/// The preference that proposes each operator that is still in the running, oldest operator first.
pub(crate) type Candidates = SmallVec<[PreferenceId; 16]>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    Winner,
    /// Any of the candidates will do.
    Indifferent,
    Impasse(Impasse),
}

/// A set of kinds of preference.
type Kinds = u16;

const fn bit(kind: Kind) -> Kinds {
    1 << kind as Kinds
}

/// Marks an operator that another candidate is better than.
const BEATEN: Kinds = 1 << 15;

/// The operators that are proposed, with what has been said of each.
struct Field {
    /// In the order of their values, to be searched.
    operators: SmallVec<[(Val, Kinds); 16]>,
}

impl Field {
    #[inline]
    fn place(&self, operator: Val) -> Option<usize> {
        self.operators.binary_search_by_key(&operator, |(value, _)| *value).ok()
    }

    #[inline]
    fn said_of(&self, operator: Val) -> Kinds {
        self.place(operator).map_or(0, |place| self.operators[place].1)
    }

    #[inline]
    fn mark(&mut self, operator: Val, kinds: Kinds) {
        self.place(operator).into_iter().for_each(|place| self.operators[place].1 |= kinds);
    }

    #[inline]
    fn is_running(&self, operator: Val) -> bool {
        let said = self.said_of(operator);
        said != 0 && said & (bit(Kind::Reject) | bit(Kind::Prohibit)) == 0
    }
}

impl Agent {
    /// Leaves in `candidates` the winner, those to choose among, or the items of the impasse.
    /// `reasons` gets the preferences that narrowed them down.
    pub fn weigh_operators(
        &mut self,
        level: Level,
        candidates: &mut Candidates,
        mut reasons: Option<&mut Vec<PreferenceId>>,
    ) -> Verdict {
        let (all, state) = (&self.memory.preferences, &mut self.states[usize::from(level - TOP)]);
        state.preferences.retain(|preference| all[*preference].in_force);
        let listed = || state.preferences.iter().map(|handle| (*handle, &all[*handle]));
        let present = listed().fold(0, |kinds, (_, preference)| kinds | bit(preference.kind));
        let proposing = if present & bit(Kind::Require) != 0 { Kind::Require } else { Kind::Acceptable };
        // Of an operator's proposals, the one from the highest state stands for it, and of those the newest.
        let is_first = |it: &Preference| {
            let rivals = |next: fn(&Preference) -> PreferenceId| {
                let others = std::iter::successors(next(it).some(), move |other| next(&all[*other]).some());
                others.map(|other| &all[other]).filter(|other| other.kind == proposing)
            };
            rivals(|it| it.previous).all(|newer| newer.level > it.level)
                && rivals(|it| it.next).all(|older| older.level >= it.level)
        };
        candidates.extend(listed().filter(|(_, it)| it.kind == proposing && is_first(it)).map(|it| it.0));
        if candidates.len() <= 1 && present & (bit(Kind::Reject) | bit(Kind::Prohibit)) == 0 {
            return if candidates.is_empty() { Verdict::Impasse(Impasse::StateNoChange) } else { Verdict::Winner };
        }

        let mut field = Field { operators: candidates.iter().map(|it| (all[*it].value, bit(proposing))).collect() };
        field.operators.sort_unstable();
        let is_remark =
            |it: &Preference| !matches!(it.kind, Kind::Acceptable | Kind::Better | Kind::Worse | Kind::IndifferentTo);
        listed().filter(|(_, it)| is_remark(it)).for_each(|(_, it)| field.mark(it.value, bit(it.kind)));
        if proposing == Kind::Require {
            let fails = candidates.len() > 1 || field.operators[0].1 & bit(Kind::Prohibit) != 0;
            return if fails { Verdict::Impasse(Impasse::ConstraintFailure) } else { Verdict::Winner };
        }
        let mut cite = |is_reason: &dyn Fn(&Preference) -> bool| {
            reasons
                .iter_mut()
                .for_each(|reasons| reasons.extend(listed().filter(|(_, it)| is_reason(it)).map(|it| it.0)));
        };
        // Keeps those that pass, unless none does. Gives whether any does.
        let narrow = |candidates: &mut Candidates, passes: &dyn Fn(Val) -> bool| {
            let any = candidates.iter().any(|it| passes(all[*it].value));
            candidates.retain(|it| !any || passes(all[*it].value));
            any
        };
        let is_left = |candidates: &Candidates, operator: Val| candidates.iter().any(|it| all[*it].value == operator);

        if present & (bit(Kind::Reject) | bit(Kind::Prohibit)) != 0 {
            candidates.retain(|it| field.is_running(all[*it].value));
            cite(&|it| matches!(it.kind, Kind::Reject | Kind::Prohibit));
        }
        if candidates.len() > 1 && present & (bit(Kind::Better) | bit(Kind::Worse)) != 0 {
            for (better, worse) in [Kind::Better, Kind::Worse].into_iter().flat_map(|kind| {
                listed().rev().filter(move |(_, it)| it.kind == kind).filter_map(|(_, it)| ranking(it))
            }) {
                if better != worse && field.is_running(better) && field.is_running(worse) {
                    field.mark(worse, BEATEN);
                }
            }
            if !narrow(candidates, &|operator| field.said_of(operator) & BEATEN == 0) {
                return Verdict::Impasse(Impasse::Conflict);
            }
            cite(&|it| ranking(it).is_some_and(|(better, _)| is_left(candidates, better)));
        }
        if candidates.len() > 1
            && present & bit(Kind::Best) != 0
            && narrow(candidates, &|it| field.said_of(it) & bit(Kind::Best) != 0)
        {
            cite(&|it| it.kind == Kind::Best && is_left(candidates, it.value));
        }
        if candidates.len() > 1 && present & bit(Kind::Worst) != 0 {
            let before = candidates.clone();
            if narrow(candidates, &|operator| field.said_of(operator) & bit(Kind::Worst) == 0) {
                cite(&|it| it.kind == Kind::Worst && is_left(&before, it.value));
            }
        }
        let operators = || candidates.iter().map(|it| all[*it].value);
        let (pair, mut pairs) = (|a: Val, b: Val| (a.min(b), a.max(b)), Vec::new());
        if present & bit(Kind::IndifferentTo) != 0 {
            let binary = listed().filter(|(_, it)| it.kind == Kind::IndifferentTo);
            pairs.extend(binary.map(|(_, it)| pair(it.value, it.referent)));
            pairs.sort_unstable();
        }
        let is_paired = |a: Val, b: Val| a == b || pairs.binary_search(&pair(a, b)).is_ok();
        let is_indifferent = |operator: Val| {
            field.said_of(operator) & (bit(Kind::Indifferent) | bit(Kind::Numeric)) != 0
                || operators().all(|other| is_paired(operator, other))
        };
        match candidates.len() {
            0 => Verdict::Impasse(Impasse::StateNoChange),
            1 => Verdict::Winner,
            _ if operators().all(is_indifferent) => Verdict::Indifferent,
            _ => Verdict::Impasse(Impasse::Tie),
        }
    }
}

/// The better operator and the worse, if the preference compares two.
#[inline]
fn ranking(preference: &Preference) -> Option<(Val, Val)> {
    match preference.kind {
        Kind::Better => Some((preference.value, preference.referent)),
        Kind::Worse => Some((preference.referent, preference.value)),
        _ => None,
    }
}
