//! Results of substates, and the justifications and chunks that explain them.
//!
//! A result is traced back to its grounds, the elements of higher states that it came from. An instance in a higher
//! state that tests those grounds then makes the result again, so that it outlives the substate.
//! Never here: work at each firing beyond a look for results. All else is read from the history when a result comes.

mod backtrace;
mod chunks;
mod classes;
mod draft;
mod identities;
mod justifications;
mod marks;
mod negations;
mod notices;
mod reasons;
mod repair;
mod results;
mod settings;

pub(crate) use settings::command;

use crate::agent::Agent;
use crate::collector::Roots;
use crate::matcher::{Instance, InstanceId, Stage, Tested};
use crate::memory::{Level, Preference, PreferenceId, TOP};
use crate::production::{Kind, Production};
use crate::rules::RuleId;
use crate::value::Id;
use backtrace::Trail;
use justifications::Justification;
use mindwright_core::{Map, share};
use serde::{Deserialize, Serialize};
use settings::{Scope, Settings};

/// Roughly what one condition or action of a rule takes.
const PART_BYTES: u64 = 256;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Chunking {
    settings: Settings,
    counts: Counts,
    /// The chunks that have been built in this cycle, duplicates too.
    built: u64,
    /// How many duplicates each rule has led to in this cycle.
    duplicates: Map<RuleId, u64>,
    /// Whether an operator has ever been prohibited.
    pub has_prohibitions: bool,
    /// Roughly what the chunks take outside the matcher.
    bytes: u64,
    #[serde(skip)]
    spare: Spare,
}

share!(Chunking { shared: [], own: [settings, counts, built, duplicates, has_prohibitions, bytes, spare] });

/// What has happened since the agent was initialised.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Counts {
    chunks: u64,
    justifications: u64,
    duplicates: u64,
    repairs: u64,
    /// Results that rested on nothing in a higher state.
    groundless: u64,
    /// Results that came after `max-chunks` or `max-dupes` was reached.
    skipped: u64,
}

/// Buffers that serve from one result to the next. They hold no state, so a clone starts without them.
#[derive(Debug, Default)]
struct Spare(Option<Box<Trail>>);

impl Clone for Spare {
    fn clone(&self) -> Spare {
        Spare(None)
    }

    fn clone_from(&mut self, _: &Spare) {}
}

/// What one state holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Local {
    /// The preferences that settled its last selection, and the instance that proposed the winner.
    reasons: Vec<PreferenceId>,
    proposer: InstanceId,
    /// Whether `force-learn` has named it, and whether `dont-learn` has.
    is_forced: bool,
    is_barred: bool,
    /// Whether a state below it has given a result.
    has_results_below: bool,
}

/// The steps in a result's history that a rule cannot capture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Doubts {
    quiescence: bool,
    local_negation: bool,
}

impl Doubts {
    fn add(&mut self, other: Doubts) {
        self.quiescence |= other.quiescence;
        self.local_negation |= other.local_negation;
    }
}

/// What an instance holds beyond its rule and what it tested.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Notes {
    /// The preferences behind the operators that it tested.
    reasons: Vec<PreferenceId>,
    doubts: Doubts,
    justification: Option<Justification>,
}

impl Notes {
    pub fn roots(&self, roots: &mut Roots) {
        self.reasons.iter().for_each(|reason| roots.preference(*reason));
        self.justification.iter().for_each(|justification| justification.roots(roots));
    }
}

impl Chunking {
    #[inline]
    pub fn begin_cycle(&mut self) {
        if self.built > 0 {
            self.built = 0;
            self.duplicates.clear();
        }
    }

    /// Whether the preferences behind a selection become part of what is learnt.
    pub fn wants_reasons(&self) -> bool {
        self.settings.adds_reasons
    }
}

impl Agent {
    /// Finds the results of an instance that has just fired in a substate, and explains them.
    #[inline]
    pub fn learn_from(&mut self, instance: InstanceId) {
        let level = self.instance_at(instance).level;
        if self.chunking.has_prohibitions || !self.state(level).chunking.reasons.is_empty() {
            self.keep_reasons(instance);
        }
        if self.has_results(instance) {
            self.pass_up(instance);
        }
    }

    /// Explains results state by state, until they reach the one that they belong to.
    fn pass_up(&mut self, mut maker: InstanceId) {
        let mut trail = self.chunking.spare.0.take().unwrap_or_default();
        while let Some(next) = self.explain(maker, &mut trail) {
            if self.instance_at(next).level >= trail.level || !self.has_results(next) {
                break;
            }
            maker = next;
        }
        self.chunking.spare.0 = Some(trail);
    }

    /// Gives the instance that makes the results of `maker` again, in a higher state.
    fn explain(&mut self, maker: InstanceId, trail: &mut Trail) -> Option<InstanceId> {
        let (&Instance { rule, level, .. }, chunking) = (self.instance_at(maker), &self.chunking);
        let repeats = rule.and_then(|rule| chunking.duplicates.get(&rule)).copied().unwrap_or(0);
        if chunking.built >= chunking.settings.max_chunks || repeats >= chunking.settings.max_duplicates {
            self.chunking.counts.skipped += 1;
            self.remark(maker, "will go with its substate, as `max-chunks` or `max-dupes` has been reached");
            return None;
        }
        for state in self.states[..usize::from(level - TOP)].iter_mut().rev() {
            if std::mem::replace(&mut state.chunking.has_results_below, true) {
                break;
            }
        }
        trail.follow(self, maker);
        if trail.grounds.is_empty() {
            self.chunking.counts.groundless += 1;
            self.note_trouble(maker, "will go with its substate, as it rests on nothing in a higher state");
            return None;
        }
        if trail.doubts.local_negation && !self.chunking.settings.allows_local_negations {
            self.note_trouble(maker, "is not learnt, as it rests on the absence of something in its substate");
        }
        if self.may_learn(level, trail.doubts) { self.learn_chunk(trail) } else { self.make_justification(trail) }
    }

    fn may_learn(&self, level: Level, doubts: Doubts) -> bool {
        let (settings, state) = (&self.chunking.settings, &self.state(level).chunking);
        let is_in_scope = match settings.scope {
            Scope::Never => false,
            Scope::Always => true,
            Scope::Only => state.is_forced,
            Scope::Except => !state.is_barred,
        };
        let is_doubtful = doubts.quiescence || doubts.local_negation && !settings.allows_local_negations;
        is_in_scope && !is_doubtful && !(settings.is_bottom_only && state.has_results_below)
    }

    /// The level of the lowest state that `grounds` test; or if they test none, of their lowest identifier.
    fn level_of(&self, grounds: &[Tested]) -> Level {
        let states = grounds.iter().map(|ground| self.memory.wmes[ground.wme].state_level);
        let lowest = states.filter(|level| *level >= TOP).max();
        lowest.or_else(|| grounds.iter().map(|ground| ground.level).max()).unwrap_or(TOP)
    }

    /// The selected operator that gives o-support to results with these grounds, if there is one.
    fn applied_operator(&self, maker: InstanceId, grounds: &[Tested], level: Level) -> Option<Id> {
        let mut elements = grounds.iter().map(|ground| &self.memory.wmes[ground.wme]);
        let operator = elements.find(|wme| wme.operator_level == level)?.value;
        let proposes = |it: &Preference| it.kind == Kind::Acceptable && self.is_operator_slot(it.id, it.attribute);
        let is_proposal = self.made_by(maker).any(|made| proposes(&self.memory.preferences[made]));
        (!is_proposal).then(|| operator.id().unwrap_or_default())
    }

    /// Has `instance` make the results again. `action` gives the place of each among its rule's actions.
    fn take_over(&mut self, instance: InstanceId, trail: &Trail, grounds: &[Tested], action: impl Fn(usize) -> u32) {
        let heir = &mut self.matcher.agenda.instances[instance];
        let lasts = heir.persists || heir.stage == Stage::Fired;
        if heir.level > TOP || self.activation.is_on {
            heir.tested.clear();
            heir.tested.extend(grounds);
            if trail.doubts != Doubts::default() {
                heir.notes.get_or_insert_default().doubts = trail.doubts;
            }
        }
        self.enrol(instance);
        for (index, &original) in trail.results.iter().enumerate() {
            let Preference { kind, id, attribute, value, referent, .. } = self.memory.preferences[original];
            let action = action(index);
            let copy = Preference { kind, id, attribute, value, referent, action, original, ..Preference::default() };
            let copy = self.prefer(instance, copy);
            if lasts {
                self.memory.preferences[original].copy = copy;
            }
        }
    }

    #[inline]
    fn instance_at(&self, instance: InstanceId) -> &Instance {
        &self.matcher.agenda.instances[instance]
    }

    /// The rule that explains an instance. The architecture's own have none.
    #[inline]
    fn explanation<'a>(&'a self, instance: &'a Instance) -> Option<&'a Production> {
        match instance.rule {
            Some(rule) => Some(&self.rules[rule].production),
            None => Some(&instance.notes.as_ref()?.justification.as_ref()?.rule),
        }
    }

    /// Marks a state as one to learn from under `chunk only`, or as one not to under `chunk except`.
    pub fn flag_state(&mut self, id: Id, learn: bool) {
        let state = &mut self.state_mut(self.memory.objects[id].level).chunking;
        *if learn { &mut state.is_forced } else { &mut state.is_barred } = true;
    }

    /// Roughly what chunks and justifications take outside the matcher.
    pub fn chunking_bytes(&self) -> u64 {
        if self.chunking.counts.justifications == 0 {
            return self.chunking.bytes;
        }
        let all = self.matcher.agenda.instances.iter().filter_map(|(it, _)| self.as_justification(it));
        self.chunking.bytes + all.map(Justification::bytes).sum::<u64>()
    }

    pub fn restart_chunking(&mut self) {
        self.chunking.counts = Counts::default();
        self.chunking.begin_cycle();
    }

    pub fn chunking_roots(&self, roots: &mut Roots) {
        for state in &self.states {
            state.chunking.reasons.iter().for_each(|reason| roots.preference(*reason));
            roots.instance(state.chunking.proposer);
        }
    }
}
