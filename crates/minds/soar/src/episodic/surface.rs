//! The surface match: which clauses of a cue an episode meets, kept up to date as time runs backwards.
//!
//! A node fits an object of the cue when every clause that leads to the object leads to that node. A clause is met when
//! a node that fits its parent has such a feature. Only the times at which one of those features changes are visited.

use super::cue::{Cue, ROOT};
use super::query::{Budget, Exhausted};
use super::store::{Cursor, Feature, FeatureId, Node, Store, Target, Time, root};
use mindwright_core::Map;
use std::collections::BinaryHeap;
use std::ops::Range;

/// The work of making a probe, which is set high enough to bound their memory as well.
const PROBE_WORK: u64 = 8;

/// A node as a candidate for an object of the cue.
#[derive(Debug)]
struct Pairing {
    /// How many of the object's entrances do not lead to the node.
    missing: usize,
    /// Where its clauses start in [`Surface::bounds`], once it has fitted.
    first_bound: Option<usize>,
}

/// A feature as a candidate for a clause.
#[derive(Debug)]
pub(super) struct Probe {
    clause: usize,
    /// The pairing of its parent.
    parent: usize,
    pub target: Target,
    /// Unless the clause is a leaf: the pairing of its target, and its entry in [`Surface::arrivals`].
    onward: Option<(usize, usize)>,
    cursor: Cursor,
    holds: bool,
    /// Whether it holds and its parent fits.
    pub meets: bool,
}

impl Probe {
    pub fn child(&self) -> Option<usize> {
        self.onward.map(|(pairing, _)| pairing)
    }
}

pub(super) struct Surface<'a> {
    store: &'a Store,
    pub cue: &'a Cue,
    time: Time,
    /// By object and node. The first is the top state's.
    pairings: Map<(usize, Node), Pairing>,
    pub probes: Vec<Probe>,
    /// For each pairing that has fitted, where the probes of each of its clauses start, and where the last end.
    bounds: Vec<usize>,
    /// How many probes meet a clause with a given node as their target.
    arrivals: Map<(usize, Node), usize>,
    /// How many probes meet each clause.
    pub counts: Vec<usize>,
    /// When each probe may next change.
    changes: BinaryHeap<(Time, usize)>,
    /// Probes whose `meets` may be out of date.
    stale: Vec<usize>,
    /// The leaves of the query that are met, less those of the negative query.
    pub cardinality: i64,
    /// How many leaves of either are met.
    pub leaves_met: usize,
}

impl<'a> Surface<'a> {
    /// The match at `time`.
    pub fn new(store: &'a Store, cue: &'a Cue, time: Time, budget: &mut Budget) -> Result<Surface<'a>, Exhausted> {
        let mut surface = Surface {
            store,
            cue,
            time,
            pairings: Map::default(),
            probes: Vec::new(),
            bounds: Vec::new(),
            arrivals: Map::default(),
            counts: vec![0; cue.clauses.len()],
            changes: BinaryHeap::new(),
            stale: Vec::new(),
            cardinality: 0,
            leaves_met: 0,
        };
        let top = surface.pairing(ROOT, root());
        surface.stir(top, budget)?;
        surface.settle(budget)?;
        Ok(surface)
    }

    /// The next earlier time at which the match may differ, or 0.
    pub fn next_change(&self) -> Time {
        self.changes.peek().map_or(0, |(time, _)| *time)
    }

    /// Goes back to [`Surface::next_change`]. Gives whether the match differs there.
    pub fn step_back(&mut self, budget: &mut Budget) -> Result<bool, Exhausted> {
        self.time = self.next_change();
        while let Some(&(_, probe)) = self.changes.peek().filter(|(time, _)| *time == self.time) {
            self.changes.pop();
            self.read(probe);
        }
        self.settle(budget)
    }

    pub fn fits(&self, pairing: usize) -> bool {
        self.pairings[pairing].missing == 0
    }

    /// The probes of a pairing, for its clauses at `places`.
    pub fn probes_of(&self, pairing: usize, places: Range<usize>) -> Range<usize> {
        let bounds = |first: usize| self.bounds[first + places.start]..self.bounds[first + places.end];
        self.pairings[pairing].first_bound.map_or(0..0, bounds)
    }

    fn read(&mut self, index: usize) {
        let probe = &mut self.probes[index];
        let (holds, next) = self.store.rewind(&mut probe.cursor, self.time);
        probe.holds = holds;
        self.stale.push(index);
        if next > 0 {
            self.changes.push((next, index));
        }
    }

    fn settle(&mut self, budget: &mut Budget) -> Result<bool, Exhausted> {
        let mut has_changed = false;
        while let Some(index) = self.stale.pop() {
            budget.spend(1)?;
            let Probe { clause, parent, onward, holds, meets: met, .. } = self.probes[index];
            let meets = holds && self.fits(parent);
            if meets == met {
                continue;
            }
            (self.probes[index].meets, has_changed) = (meets, true);
            let has_flipped = tally(&mut self.counts[clause], meets);
            match onward {
                Some((child, arrival)) => {
                    let is_first_or_last = tally(&mut self.arrivals[arrival], meets);
                    if is_first_or_last && tally(&mut self.pairings[child].missing, !meets) {
                        self.stir(child, budget)?;
                    }
                }
                None if has_flipped => {
                    tally(&mut self.leaves_met, meets);
                    self.cardinality += if meets == self.cue.clauses[clause].is_negative { -1 } else { 1 };
                }
                None => {}
            }
        }
        Ok(has_changed)
    }

    fn pairing(&mut self, object: usize, node: Node) -> usize {
        let entry = self.pairings.entry((object, node));
        let index = entry.index();
        entry.or_insert(Pairing { missing: self.cue.objects[object].entrances.len(), first_bound: None });
        index
    }

    /// A pairing has begun or ceased to fit. Its probes are made the first time.
    fn stir(&mut self, pairing: usize, budget: &mut Budget) -> Result<(), Exhausted> {
        let Some((&(object, parent), known)) = self.pairings.get_index_mut(pairing) else { return Ok(()) };
        let (store, clauses) = (self.store, &self.cue.objects[object].clauses);
        if known.first_bound.is_some() {
            self.stale.extend(self.probes_of(pairing, 0..clauses.len()));
            return Ok(());
        }
        known.first_bound = Some(self.bounds.len());
        for &clause in clauses {
            self.bounds.push(self.probes.len());
            let (attribute, value) = (self.cue.clauses[clause].attribute, self.cue.clauses[clause].value);
            let constant;
            let features = if value.id().is_some() {
                store.links(parent, attribute)
            } else {
                constant = store.find(Feature { parent, attribute, target: Target::Constant(value) });
                constant.as_slice()
            };
            budget.spend(1 + PROBE_WORK * features.len() as u64)?;
            features.iter().for_each(|feature| self.add_probe(clause, pairing, *feature));
        }
        self.bounds.push(self.probes.len());
        Ok(())
    }

    fn add_probe(&mut self, clause: usize, parent: usize, feature: FeatureId) {
        let (target, cursor) = (self.store.feature(feature).target, self.store.cursor(feature, self.time));
        let onward = match (self.cue.clauses[clause].child, target) {
            (Some(object), Target::Node(node)) => {
                let entry = self.arrivals.entry((clause, node));
                let arrival = entry.index();
                entry.or_default();
                Some((self.pairing(object, node), arrival))
            }
            _ => None,
        };
        self.probes.push(Probe { clause, parent, target, onward, cursor, holds: false, meets: false });
        self.read(self.probes.len() - 1);
    }
}

/// Counts one up or down. Gives whether the count has left or reached zero.
fn tally(count: &mut usize, up: bool) -> bool {
    *count = if up { *count + 1 } else { *count - 1 };
    *count == usize::from(up)
}
