//! Apoptosis: excises the chunks whose base-level activation has decayed below a threshold.
//!
//! A chunk counts as used each time that a match of it is retracted.

use crate::agent::Agent;
use crate::matcher::{InstanceId, Stage};
use crate::memory::Level;
use crate::production::Class;
use crate::rules::RuleId;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// The uses in this many cycles are kept exactly. Older ones are taken to be evenly spread.
const KEPT: usize = 10;

/// Which chunks may be excised. One whose value has been updated never is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Scope {
    None,
    Chunks,
    RlChunks,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Uses {
    /// Cycles, oldest first, and the uses in each.
    recent: VecDeque<(u64, u64)>,
    older: u64,
    first: u64,
    /// Whether it is among the checks.
    is_watched: bool,
}

impl Uses {
    /// The exponential of its activation in a cycle after its last use.
    fn strength(&self, cycle: u64, decay: f64) -> f64 {
        let age = |then: u64| (cycle - then) as f64;
        let recent: f64 = self.recent.iter().map(|(then, uses)| *uses as f64 * libm::pow(age(*then), -decay)).sum();
        let Some(&(edge, _)) = self.recent.front().filter(|_| self.older > 0) else { return recent };
        let area = libm::pow(age(self.first), 1.0 - decay) - libm::pow(age(edge), 1.0 - decay);
        recent + self.older as f64 * area / ((1.0 - decay) * (edge - self.first) as f64)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Apoptosis {
    pub scope: Scope,
    pub decay: f64,
    pub threshold: f64,
    uses: BTreeMap<RuleId, Uses>,
    /// The cycle in which each chunk fades, unless it has been used since that was worked out.
    checks: BTreeSet<(u64, RuleId)>,
}

impl Default for Apoptosis {
    fn default() -> Apoptosis {
        Apoptosis { scope: Scope::None, decay: 0.5, threshold: -2.0, uses: BTreeMap::new(), checks: BTreeSet::new() }
    }
}

impl Apoptosis {
    pub fn restart(&mut self) {
        self.uses.clear();
        self.checks.clear();
    }

    pub fn forget(&mut self, rule: RuleId) {
        self.uses.remove(&rule);
    }

    pub fn bytes(&self) -> usize {
        self.uses.len() * 320 + self.checks.len() * 32
    }

    fn note_use(&mut self, rule: RuleId, now: u64) {
        let uses = self.uses.entry(rule).or_insert_with(|| Uses { first: now, ..Uses::default() });
        match uses.recent.back_mut() {
            Some((then, count)) if *then == now => *count += 1,
            _ => uses.recent.push_back((now, 1)),
        }
        if uses.recent.len() > KEPT {
            uses.older += uses.recent.pop_front().map_or(0, |(_, count)| count);
        }
        if !std::mem::replace(&mut uses.is_watched, true) {
            self.checks.insert((now + 1, rule));
        }
    }

    /// A chunk that has faded in this cycle, if any more has.
    fn next_faded(&mut self, now: u64) -> Option<RuleId> {
        while self.checks.first()?.0 <= now {
            let (_, rule) = self.checks.pop_first()?;
            let Some(uses) = self.uses.get_mut(&rule) else { continue };
            let (floor, last) = (libm::exp(self.threshold), uses.recent.back().map_or(0, |(then, _)| *then));
            let has_faded = |cycle: u64| cycle > last && uses.strength(cycle, self.decay) < floor;
            if has_faded(now) {
                uses.is_watched = false;
                return Some(rule);
            }
            // Strength only falls until the next use, so the check can leap to the last cycle that is sure to be safe.
            let leap = (0..40).map(|power| 1 << power).take_while(|leap| !has_faded(now + leap)).last();
            self.checks.insert((now + leap.unwrap_or(0) + 1, rule));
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
            self.reinforcement.apoptosis.note_use(rule, self.cycle.outputs);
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
        if !self.reinforcement.apoptosis.checks.is_empty() {
            self.excise_faded();
        }
    }

    fn excise_faded(&mut self) {
        while let Some(rule) = self.reinforcement.apoptosis.next_faded(self.cycle.outputs) {
            let has_fired = |instance: &InstanceId| self.matcher.agenda.instances[*instance].stage == Stage::Fired;
            if !self.is_learning(rule) && !self.matches_of(rule).iter().any(has_fired) {
                self.excise(rule);
            }
        }
    }
}
