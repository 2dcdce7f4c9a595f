//! Apoptosis: excises the chunks whose base-level activation has decayed below a threshold.
//!
//! A chunk counts as used each time that a match of it is retracted.

use crate::activation::{Decay, History};
use crate::agent::Agent;
use crate::matcher::{InstanceId, Stage};
use crate::memory::Level;
use crate::production::Class;
use crate::rules::RuleId;
use mindwright_core::share;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Which chunks may be excised. One whose value has been updated never is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Scope {
    None,
    Chunks,
    RlChunks,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Uses {
    history: History,
    /// The cycle in which it is next looked at.
    due: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Apoptosis {
    scope: Scope,
    pub decay: Decay,
    /// How often each chunk has been used in this cycle.
    fresh: BTreeMap<RuleId, u64>,
    uses: BTreeMap<RuleId, Uses>,
    checks: BTreeSet<(u64, RuleId)>,
}

share!(Apoptosis { shared: [decay], own: [scope, fresh, uses, checks] });

impl Default for Apoptosis {
    fn default() -> Apoptosis {
        let (mut decay, (fresh, uses, checks)) = (Decay::default(), Default::default());
        decay.counts_earlier = true;
        Apoptosis { scope: Scope::None, decay, fresh, uses, checks }
    }
}

impl Apoptosis {
    pub fn scope(&self) -> Scope {
        self.scope
    }

    pub fn set_scope(&mut self, scope: Scope) {
        self.scope = scope;
        if scope == Scope::None { self.restart() } else { self.decay.tabulate() }
    }

    pub fn restart(&mut self) {
        (self.fresh, self.uses, self.checks) = Default::default();
    }

    pub fn forget(&mut self, rule: RuleId) {
        self.fresh.remove(&rule);
        if let Some(uses) = self.uses.remove(&rule) {
            self.checks.remove(&(uses.due, rule));
        }
    }

    pub fn bytes(&self) -> usize {
        self.uses.len() * 320
    }

    /// Enters this cycle's uses in the histories.
    fn record(&mut self, now: u64) {
        while let Some((rule, count)) = self.fresh.pop_first() {
            let uses = self.uses.entry(rule).or_default();
            self.checks.remove(&(uses.due, rule));
            uses.history.add(now, count);
            uses.due = now + self.decay.forecast(&uses.history, now).max(1);
            self.checks.insert((uses.due, rule));
        }
    }

    /// A chunk that has faded in this cycle, if any more has.
    fn next_faded(&mut self, now: u64) -> Option<RuleId> {
        while self.checks.first()?.0 <= now {
            let (_, rule) = self.checks.pop_first()?;
            let uses = self.uses.get_mut(&rule)?;
            if self.decay.has_faded(&uses.history, now) {
                return Some(rule);
            }
            uses.due = now + self.decay.cycles_left(&uses.history, now);
            self.checks.insert((uses.due, rule));
        }
        None
    }
}

impl Agent {
    /// Whether a rule has a value that has been updated, or is about to be.
    fn is_learning(&self, rule: RuleId) -> bool {
        self.reinforcement.estimate(rule).is_some_and(|estimate| estimate.updates >= 1.0)
            || self.states.iter().any(|state| state.reinforcement.credits(rule))
    }

    /// An instance is being retracted.
    #[inline]
    pub fn note_use(&mut self, instance: InstanceId) {
        if self.reinforcement.apoptosis.scope != Scope::None {
            self.note_use_of_chunk(instance);
        }
    }

    fn note_use_of_chunk(&mut self, instance: InstanceId) {
        let Some(rule) = self.matcher.agenda.instances[instance].rule else { return };
        let is_in_scope = self.reinforcement.apoptosis.scope == Scope::Chunks || self.is_rl_rule(rule);
        let is_chunk = self.rules[rule].production.class == Class::Chunk && self.rules.is_live(rule);
        if is_chunk && is_in_scope && !self.is_learning(rule) {
            *self.reinforcement.apoptosis.fresh.entry(rule).or_default() += 1;
        }
    }

    /// The instances of the state at `level` are about to end with it.
    #[inline]
    pub(super) fn note_uses_in(&mut self, level: Level) {
        if self.reinforcement.apoptosis.scope != Scope::None {
            for instance in self.state(level).instances.clone() {
                if self.matcher.agenda.instances[instance].stage != Stage::Over {
                    self.note_use_of_chunk(instance);
                }
            }
        }
    }

    /// Ends an output phase: excises the chunks that have long gone unused.
    #[inline]
    pub fn age_rules(&mut self) {
        if self.reinforcement.apoptosis.scope != Scope::None {
            self.excise_faded();
        }
    }

    fn excise_faded(&mut self) {
        self.reinforcement.apoptosis.record(self.cycle.outputs);
        while let Some(rule) = self.reinforcement.apoptosis.next_faded(self.cycle.outputs) {
            let has_fired = |instance: &InstanceId| self.matcher.agenda.instances[*instance].stage == Stage::Fired;
            if !self.is_learning(rule) && !self.matches_of(rule).iter().any(has_fired) {
                self.excise(rule);
            }
        }
    }
}
