//! What is remembered about a pair of rules, so that a pair that fires again costs a look-up.
//!
//! A composition depends only on the two rules and on the facts that it reads. When those facts are as they once were,
//! the result is the rule that it was then.

use super::episode::{Episode, Fact};
use super::names::Series;
use crate::rules::RuleId;
use mindwright_core::Map;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

/// A rule that a composition turned out to be.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Known {
    pub rule: RuleId,
    /// Whether compilation made it.
    pub learned: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Memo {
    /// Why the two can never be composed, as the trace says it.
    pub obstacle: Option<String>,
    /// The variables that both rules have, which the second must rename.
    pub clashes: Vec<Series>,
    /// Each fact that any composition of the two has read.
    facts: Vec<Fact>,
    /// By the hash of the facts' values, those values and what came of them.
    outcomes: Map<u64, (Vec<Val>, Known)>,
}

impl Memo {
    /// Whether the pair is refused whatever the facts.
    #[inline]
    pub fn is_hopeless(&self) -> bool {
        self.obstacle.is_some() && self.facts.is_empty()
    }

    #[inline]
    fn hash(lisp: &Lisp, episode: &Episode, values: impl Iterator<Item = Val>) -> u64 {
        let word = |value: Val| match value.is_symbol() {
            true => value.bits(),
            false => episode.engine.model.chunks.fingerprint(lisp, value),
        };
        values.fold(0, |hash: u64, value| (hash.rotate_left(23) ^ word(value)).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    #[inline]
    pub fn recall(&self, lisp: &mut Lisp, episode: &Episode) -> Option<Known> {
        let hash = Memo::hash(lisp, episode, self.facts.iter().map(|fact| episode.read(lisp, *fact)));
        let (values, known) = self.outcomes.get(&hash)?;
        let unchanged = self.facts.iter().zip(values).all(|(fact, &then)| {
            let now = episode.read(lisp, *fact);
            now == then || !now.is_symbol() && episode.engine.model.chunks.same(lisp, now, then)
        });
        unchanged.then_some(*known)
    }

    /// Notes that a composition has read `facts`.
    pub fn depend_on(&mut self, facts: &[Fact]) {
        for fact in facts {
            if !self.facts.contains(fact) {
                self.facts.push(*fact);
                self.outcomes.clear();
            }
        }
    }

    /// The key and the values under which to remember what comes of `episode`.
    pub fn circumstances(&self, lisp: &Lisp, episode: &Episode) -> (u64, Vec<Val>) {
        let values: Vec<Val> = self.facts.iter().map(|fact| episode.read(lisp, *fact)).collect();
        (Memo::hash(lisp, episode, values.iter().copied()), values)
    }

    pub fn remember(&mut self, lisp: &mut Lisp, (hash, values): (u64, Vec<Val>), known: Known) -> Res<()> {
        if !self.outcomes.contains_key(&hash) {
            lisp.account(64 + size_of_val(&values[..]))?;
        }
        self.outcomes.insert(hash, (values, known));
        Ok(())
    }

    pub fn forget_outcomes(&mut self) {
        self.outcomes.clear();
    }

    pub fn roots(&self, roots: &mut Vec<Val>) {
        roots.extend(self.outcomes.values().flat_map(|(values, _)| values));
    }
}
