//! Frees the identifiers, elements, preferences and instances that nothing holds. It runs only between waves.
//!
//! A substate keeps the whole history of what is in it, for chunks to be learnt from. The top state keeps none.

use crate::agent::Agent;
use crate::arena::Handle;
use crate::matcher::{Instance, InstanceId, Stage};
use crate::memory::{PreferenceId, Role, Status, TOP, Wme, WmeId};
use crate::value::{Id, Val};
use serde::{Deserialize, Serialize};

/// With their slots and tokens, this many records take about half a MiB.
const RECORDS_PER_MIB: u64 = 4096;

/// How much room the collector leaves: at least `fewest` records are made between collections, and `factor` for each
/// one that is held.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Slack {
    fewest: usize,
    factor: usize,
}

impl Slack {
    /// For an agent that has a machine to itself.
    pub const AMPLE: Slack = Slack { fewest: 2000, factor: 3 };
}

/// For one of a crowd.
impl Default for Slack {
    fn default() -> Slack {
        Slack { fewest: 230, factor: 1 }
    }
}

/// What has been found to be held. A module that keeps a handle from one wave to the next must give it here.
pub(crate) struct Roots {
    ids: Vec<bool>,
    wmes: Vec<bool>,
    preferences: Vec<bool>,
    instances: Vec<bool>,
    /// Those that are marked and whose own handles are not.
    left: Vec<Record>,
}

#[derive(Clone, Copy)]
enum Record {
    Wme(WmeId),
    Preference(PreferenceId),
    Instance(InstanceId),
}

impl Roots {
    #[inline(always)]
    pub fn id(&mut self, id: Id) {
        self.ids[id.index()] = true;
    }

    #[inline(always)]
    pub fn value(&mut self, value: Val) {
        value.id().into_iter().for_each(|id| self.id(id));
    }

    #[inline(always)]
    pub fn wme(&mut self, wme: WmeId) {
        if !std::mem::replace(&mut self.wmes[wme.index()], true) {
            self.left.push(Record::Wme(wme));
        }
    }

    #[inline(always)]
    pub fn preference(&mut self, preference: PreferenceId) {
        if !std::mem::replace(&mut self.preferences[preference.index()], true) {
            self.left.push(Record::Preference(preference));
        }
    }

    #[inline(always)]
    pub fn instance(&mut self, instance: InstanceId) {
        if !std::mem::replace(&mut self.instances[instance.index()], true) {
            self.left.push(Record::Instance(instance));
        }
    }

    #[inline(always)]
    fn contents(&mut self, wme: &Wme) {
        self.id(wme.id);
        self.id(wme.dependent);
        self.value(wme.attribute);
        self.value(wme.value);
        self.preference(wme.support);
    }
}

/// No marks, but for the blank record.
fn unmarked(count: usize) -> Vec<bool> {
    let mut marks = vec![false; count];
    marks[0] = true;
    marks
}

impl Agent {
    #[inline]
    pub(crate) fn records(&self) -> usize {
        let memory = &self.memory;
        memory.wmes.in_use()
            + memory.preferences.in_use()
            + memory.objects.in_use()
            + self.matcher.agenda.instances.in_use()
    }

    /// Memory must be settled.
    pub(crate) fn collect(&mut self) {
        let levels: Vec<Id> = self.states.iter().map(|state| state.id).collect();
        let has_ended =
            |instance: &Instance| levels.get(usize::from(instance.level).wrapping_sub(1)) != Some(&instance.state);
        self.matcher.dismantle(&mut self.network, &mut self.memory, |it| it.stage != Stage::Fired || has_ended(it));
        self.matcher.agenda.forget_blocked();
        let mut roots = self.roots();
        while let Some(record) = roots.left.pop() {
            self.follow(record, &mut roots);
        }
        for state in &mut self.states {
            state.instances.retain(|instance| roots.instances[instance.index()]);
            state.preferences.retain(|preference| roots.preferences[preference.index()]);
        }
        self.activation.sweep(&roots.wmes, &roots.instances);
        let (memory, matcher) = (&mut self.memory, &mut self.matcher);
        memory.sweep_slots(&roots.ids, |watcher| matcher.is_waiting(watcher));
        memory.objects.sweep(&roots.ids, |object| object.letter = 0);
        memory.wmes.sweep(&roots.wmes, |_| ());
        memory.preferences.sweep(&roots.preferences, |_| ());
        matcher.agenda.instances.sweep(&roots.instances, |instance| {
            instance.tested.clear();
            if instance.notes.is_some() {
                instance.notes = None;
            }
        });
        // A sweep takes as long as the arenas are, so the room that they have already is used too.
        let room = memory.wmes.end() + memory.preferences.end() + memory.objects.end() + matcher.agenda.instances.end();
        // Near the limit on memory it leaves less, or what it has yet to free would break that limit.
        let (held, most) = (self.records(), self.limits.memory_mib.saturating_mul(RECORDS_PER_MIB));
        let spare = usize::try_from(most).unwrap_or(usize::MAX).saturating_sub(held).max(held / 4);
        let next = held + (held * self.slack.factor).min(spare).max(self.slack.fewest);
        self.collect_at = if self.collects_always { 0 } else { next.max(room / 2) };
    }

    fn roots(&self) -> Roots {
        let (memory, instances) = (&self.memory, &self.matcher.agenda.instances);
        let mut roots = Roots {
            ids: unmarked(memory.objects.end()),
            wmes: unmarked(memory.wmes.end()),
            preferences: unmarked(memory.preferences.end()),
            instances: unmarked(instances.end()),
            left: Vec::with_capacity(memory.wmes.end()),
        };
        // Most of what is held is in memory, and is marked here in order. Its preferences are in force.
        for (handle, wme) in memory.wmes.iter().filter(|(_, wme)| wme.status != Status::Gone) {
            roots.wmes[handle.index()] = true;
            roots.contents(wme);
            memory.preferences_of(handle).for_each(|preference| roots.preference(preference));
        }
        instances.iter().filter(|(_, it)| it.stage != Stage::Over).for_each(|(instance, _)| roots.instance(instance));
        [self.firing.instance].into_iter().chain(self.matcher.agenda.interrupter).for_each(|it| roots.instance(it));
        memory.lingering.iter().for_each(|wme| roots.wme(*wme));
        [self.io.input, self.io.output].into_iter().for_each(|id| roots.id(id));
        for state in &self.states {
            state
                .preferences
                .iter()
                .filter(|it| memory.preferences[**it].in_force)
                .for_each(|it| roots.preference(*it));
            let ports = state.smem.elements.iter().chain(&state.epmem.elements);
            ports.chain(state.dependencies.iter().flatten()).for_each(|wme| roots.wme(*wme));
            roots.id(state.reward_link);
        }
        self.chunking_roots(&mut roots);
        self.semantic_roots(&mut roots);
        self.episodic_roots(&mut roots);
        self.body_roots(&mut roots);
        roots
    }

    #[inline(always)]
    fn follow(&mut self, record: Record, roots: &mut Roots) {
        let memory = &mut self.memory;
        match record {
            Record::Wme(handle) => roots.contents(&memory.wmes[handle]),
            Record::Preference(handle) => {
                let result = memory.preferences[memory.preferences[handle].original].instance;
                if memory.objects[self.matcher.agenda.instances[result].state].role != Role::State {
                    memory.preferences[handle].original = PreferenceId::NONE;
                }
                let it = &memory.preferences[handle];
                [it.id.into(), it.attribute, it.value, it.referent].into_iter().for_each(|value| roots.value(value));
                [it.copy, it.original, it.sibling].into_iter().for_each(|other| roots.preference(other));
                roots.wme(it.entry);
                roots.instance(it.instance);
            }
            Record::Instance(handle) => {
                let instance = &mut self.matcher.agenda.instances[handle];
                roots.id(instance.state);
                roots.preference(instance.preferences);
                if instance.level == TOP || memory.objects[instance.state].role != Role::State {
                    // Activation spreads back along i-support that is still in force.
                    let is_in_force = instance.stage != Stage::Over || instance.rule.is_none();
                    if !(self.activation.is_on && !instance.persists && is_in_force) {
                        instance.tested.clear();
                    }
                    instance.notes.take_if(|_| memory.objects[instance.state].role != Role::State);
                }
                for tested in &instance.tested {
                    roots.wme(tested.wme);
                    roots.preference(tested.support);
                }
                instance.notes.iter().for_each(|notes| notes.roots(roots));
                self.activation.origins_of(handle).iter().for_each(|wme| roots.wme(*wme));
            }
        }
    }
}
