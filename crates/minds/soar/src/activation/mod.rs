//! The activation of working-memory elements: which elements a cycle refers to, and how often.
//!
//! Only an element with o-support has a history. Referring to one with i-support refers to the elements that it was
//! derived from. References are counted as they happen, and enter the histories in the output phase.

mod command;
mod decay;
mod forgetting;

pub(crate) use command::command;

use crate::agent::Agent;
use crate::arena::Handle;
use crate::matcher::InstanceId;
use crate::memory::{Preference, PreferenceId, Source, Status, TOP, WmeId};
use crate::production::Kind;
use crate::trace::Topic;
pub(crate) use decay::{Decay, History};
use forgetting::Forgetting;
use mindwright_core::{Map, Set, share};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// The activation of an element that has no history.
const NEUTRAL: f64 = 1.0;
/// The activation of one whose references add up to nothing yet.
const LOWEST: f64 = -1e9;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Record {
    history: History,
    /// The references that are not yet in the history.
    pending: u64,
    is_touched: bool,
    /// The cycle in which to see whether it has faded, or 0 if it was found to have.
    due: u64,
    /// The cycle that it is queued under, which is never after `due`; or 0.
    queued: u64,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Activation {
    pub is_on: bool,
    decay: Decay,
    forgetting: Forgetting,
    /// A record lasts until its element is collected.
    records: Map<WmeId, Record>,
    touched: Vec<WmeId>,
    /// For an instance with i-support, the elements at the start of its derivation.
    origins: Map<InstanceId, Vec<WmeId>>,
    /// Whether this cycle's references are in the histories already, so that time is that of the next.
    is_ahead: bool,
}

share!(Activation { shared: [decay], own: [is_on, forgetting, records, touched, origins, is_ahead] });

impl Activation {
    pub fn bytes(&self) -> u64 {
        let origins: usize = self.origins.values().map(|origins| 48 + size_of_val(&origins[..])).sum();
        (self.records.len() * 2 * size_of::<Record>() + origins) as u64
    }

    pub fn has_record(&self, wme: WmeId) -> bool {
        self.records.contains_key(&wme)
    }

    /// The elements that are held for as long as an instance is.
    #[inline]
    pub fn origins_of(&self, instance: InstanceId) -> &[WmeId] {
        self.origins.get(&instance).map_or(&[], Vec::as_slice)
    }

    /// Drops what it knows of the elements and instances that the collector does not keep.
    pub fn sweep(&mut self, wmes: &[bool], instances: &[bool]) {
        self.records.retain(|wme, _| wmes[wme.index()]);
        self.touched.retain(|wme| wmes[wme.index()]);
        self.origins.retain(|instance, _| instances[instance.index()]);
        self.forgetting.queue.retain(|(cycle, _, wme)| self.records.get(wme).is_some_and(|it| it.queued == *cycle));
    }
}

/// Nothing happens to an element that has no record.
#[inline]
fn touch(records: &mut Map<WmeId, Record>, touched: &mut Vec<WmeId>, wme: WmeId, count: u64) {
    if let Some(record) = records.get_mut(&wme) {
        record.pending = record.pending.saturating_add(count);
        if !std::mem::replace(&mut record.is_touched, true) {
            touched.push(wme);
        }
    }
}

impl Agent {
    /// The number of the cycle that is running.
    fn activation_time(&self) -> u64 {
        self.cycle.outputs + 1 + u64::from(self.activation.is_ahead)
    }

    /// An element's activation, or with `as_sum` the sum that it is the logarithm of.
    pub fn activation_of(&self, wme: WmeId, as_sum: bool) -> f64 {
        let record = self.activation.records.get(&wme);
        match (record.map(|it| self.activation.decay.sum(&it.history, self.activation_time())), as_sum) {
            (Some(sum), true) => sum,
            (Some(sum), false) if sum > 0.0 => libm::log(sum),
            (Some(_), false) => LOWEST,
            (None, true) => std::f64::consts::E,
            (None, false) => NEUTRAL,
        }
    }

    /// Starts a wave: refers to what the waiting matches test, whether or not they fire in it.
    pub fn activate_tested(&mut self) {
        let queues = self.matcher.agenda.levels.iter().flat_map(|level| &level.firings);
        for instance in queues.flat_map(|queue| queue.iter()).collect::<SmallVec<[InstanceId; 32]>>() {
            self.matched_by(instance).into_iter().for_each(|wme| self.refer_to(wme));
        }
    }

    /// A preference has come into force. If its element is in memory already, that is a reference to it.
    pub fn activate_for(&mut self, preference: PreferenceId) {
        let Preference { kind: Kind::Acceptable, id, attribute, value, entry, .. } =
            self.memory.preferences[preference]
        else {
            return;
        };
        // A result adds nothing if the top state has turned down its copy, as one that it holds already.
        let mut copies = std::iter::successors(Some(preference), |it| self.memory.preferences[*it].copy.some());
        if copies.any(|it| {
            matches!(self.memory.preferences[it], Preference { level: TOP, persists: true, in_force: false, .. })
        }) {
            return;
        }
        let selected = || self.state(self.memory.objects[id].level).operator;
        let wme = if self.is_operator_slot(id, attribute) { selected() } else { entry };
        if self.memory.wmes[wme].is_present() && self.memory.wmes[wme].value == value {
            self.refer_to(wme);
        }
    }

    /// Gives each new element with o-support a reference for each preference behind it.
    pub fn note_changes_for_activation(&mut self) {
        for index in 0..self.memory.added.len() {
            let wme = self.memory.added[index];
            let element = &self.memory.wmes[wme];
            let is_plain = element.source == Source::Preferences && !element.acceptable;
            if is_plain && element.status == Status::New && self.memory.preferences[element.support].persists {
                self.open_record(wme);
                let count = self.memory.preferences_of(wme).count() as u64;
                touch(&mut self.activation.records, &mut self.activation.touched, wme, count);
                self.note_references_for_spreading(wme, count);
            }
        }
        if self.trace.shows(Topic::Activation) {
            for wme in self.memory.removed.clone() {
                if self.activation.records.contains_key(&wme) {
                    self.trace_activation(&format!("remove {}", self.memory.wmes[wme].timetag));
                }
            }
        }
    }

    fn refer_to(&mut self, wme: WmeId) {
        let Some(support) = self.memory.wmes[wme].support.some() else { return };
        let Preference { persists, instance, .. } = self.memory.preferences[support];
        if persists {
            self.open_record(wme);
            self.note_references_for_spreading(wme, 1);
            return touch(&mut self.activation.records, &mut self.activation.touched, wme, 1);
        }
        let index = self.activation.origins.get_index_of(&instance).unwrap_or_else(|| self.find_origins(instance));
        let Activation { origins, records, touched, .. } = &mut self.activation;
        origins[index].iter().for_each(|origin| touch(records, touched, *origin, 1));
    }

    fn tested_by(&self, instance: InstanceId) -> SmallVec<[WmeId; 16]> {
        match &self.matcher.agenda.instances[instance].tested[..] {
            [] => self.matched_by(instance),
            tested => tested.iter().map(|it| it.wme).collect(),
        }
    }

    /// Follows i-support back to the elements that have o-support or none. Gives their place among the `origins`.
    fn find_origins(&mut self, instance: InstanceId) -> usize {
        let (mut found, mut left, mut seen) = (Vec::new(), self.tested_by(instance), Set::default());
        while let Some(wme) = left.pop() {
            let support = self.memory.wmes[wme].support;
            let Preference { persists, instance: maker, .. } = self.memory.preferences[support];
            if support == PreferenceId::NONE {
                found.push(wme);
            } else if persists {
                self.open_record(wme);
                found.push(wme);
            } else if let Some(known) = self.activation.origins.get(&maker) {
                found.extend_from_slice(known);
            } else if seen.insert(maker) {
                left.extend(self.tested_by(maker));
            }
        }
        self.drop_repeats(&mut found);
        self.activation.origins.insert_full(instance, found).0
    }

    /// Leaves them oldest first.
    fn drop_repeats(&self, elements: &mut Vec<WmeId>) {
        elements.sort_unstable_by_key(|wme| self.memory.wmes[*wme].timetag);
        elements.dedup();
    }

    #[inline]
    fn open_record(&mut self, wme: WmeId) {
        if self.activation.records.contains_key(&wme) {
            return;
        }
        self.activation.records.insert(wme, Record { pending: self.head_start(wme), ..Record::default() });
        if self.trace.shows(Topic::Activation) {
            let element = &self.memory.wmes[wme];
            let triple = element.triple().map(|value| self.show(value)).join(" ");
            self.trace_activation(&format!("add {} {triple}", element.timetag));
        }
    }

    /// The references that a new element inherits: the mean sum of the older elements that it was made from.
    fn head_start(&self, wme: WmeId) -> u64 {
        let (records, mut causes) = (&self.activation.records, Vec::new());
        let makers = self.backing(wme).map(|it| &self.memory.preferences[it]).filter(|it| it.kind == Kind::Acceptable);
        for tested in makers.flat_map(|preference| self.tested_by(preference.instance)) {
            match self.memory.wmes[tested].support.some().filter(|_| !records.contains_key(&tested)) {
                Some(it) => causes.extend_from_slice(self.activation.origins_of(self.memory.preferences[it].instance)),
                None => causes.push(tested),
            }
        }
        causes.retain(|cause| records.get(cause).is_none_or(|record| !record.history.is_empty()));
        self.drop_repeats(&mut causes);
        let total: f64 = causes.iter().map(|cause| self.activation_of(*cause, true)).sum();
        (total / causes.len().max(1) as f64) as u64
    }

    /// The preferences with o-support for an element, or for the proposal of a selected operator.
    fn backing(&self, wme: WmeId) -> impl Iterator<Item = PreferenceId> {
        let entry = self.memory.preferences[self.memory.wmes[wme].support].entry;
        self.memory.preferences_of(entry).filter(|preference| self.memory.preferences[*preference].persists)
    }

    /// Enters the cycle's references in the histories. Until [`Agent::forget`], time is that of the next cycle.
    pub fn update_activation(&mut self) {
        let now = self.cycle.outputs + 1;
        while let Some(wme) = self.activation.touched.pop() {
            let Some(record) = self.activation.records.get_mut(&wme) else { continue };
            let (count, element) = (std::mem::take(&mut record.pending), &self.memory.wmes[wme]);
            record.is_touched = false;
            if element.is_present() {
                record.history.add(now, count);
                self.activation.forgetting.plan(&self.activation.decay, record, now, (element.timetag, wme));
                if self.trace.shows(Topic::Activation) {
                    self.trace_activation(&format!("activate {} {count}", element.timetag));
                }
            }
        }
        self.activation.is_ahead = true;
    }

    #[cold]
    fn trace_activation(&mut self, event: &str) {
        self.print(&format!("WMA @{}: {event}\n", self.cycle.outputs + 1));
    }

    pub fn restart_activation(&mut self) {
        let activation = &mut self.activation;
        (activation.records, activation.touched, activation.origins) = Default::default();
        (activation.forgetting.queue, activation.forgetting.count) = Default::default();
    }
}
