//! All that one instance of a tree holds.

use crate::datum::Datum;
use crate::tree::{Kind, Status, Tree};
use mindwright_core::{ActionId, Arguments, Ending, ObjectId, Percepts, Random, Symbol, Time};
use serde::{Deserialize, Serialize};

/// One node's state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub status: Status,
    /// How it ended in its parent's present run, for a parent that must not tick it again.
    pub outcome: Status,
    /// Whether it is under way, in the sense of its kind.
    pub is_engaged: bool,
    /// For a control, the position of a child. Otherwise turns made, or writes seen.
    pub count: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Entry {
    pub value: Datum,
    pub writes: u32,
}

/// An action that a leaf has started, and whose ending it has not yet taken.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub action: ActionId,
    pub ending: Option<Ending>,
}

/// An event or a reward that no node has taken yet.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Event {
    /// `None` for a reward.
    pub kind: Option<Symbol>,
    pub time: Time,
    pub attributes: Arguments,
    pub reward: f64,
}

/// What only some nodes touch.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Extras {
    pub cells: Vec<u64>,
    /// In the order of their ids.
    pub jobs: Vec<Job>,
    /// Oldest first.
    pub events: Vec<Event>,
    /// The object of each of [`Tree::ones`].
    pub ones: Vec<Option<ObjectId>>,
    pub random: Random,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    pub marks: Vec<Mark>,
    pub entries: Vec<Entry>,
    pub extras: Extras,
    pub percepts: Percepts,
    pub ticks: u64,
}

fn refill<T: Clone + Default>(items: &mut Vec<T>, count: usize) {
    items.clear();
    items.resize(count, T::default());
}

impl State {
    pub fn new(tree: &Tree, seed: u64) -> State {
        let mut state = State::default();
        state.reset(tree, seed);
        state
    }

    pub fn reset(&mut self, tree: &Tree, seed: u64) {
        refill(&mut self.marks, tree.nodes.len());
        refill(&mut self.extras.cells, tree.cells);
        refill(&mut self.extras.ones, tree.ones.len());
        self.entries.clear();
        let entry = |value: &Datum| Entry { value: value.clone(), writes: (!value.is_nothing()).into() };
        self.entries.extend(tree.keys.iter().map(|key| entry(&key.preset)));
        self.extras.jobs.clear();
        self.extras.events.clear();
        self.percepts.clear();
        (self.extras.random, self.ticks) = (Random::new(seed), 0);
    }

    /// Forgets the places that nodes keep over a halt.
    pub fn rewind(&mut self, tree: &Tree) {
        for (mark, node) in self.marks.iter_mut().zip(&tree.nodes) {
            let lasts = matches!(node.kind, Kind::RunOnce(_) | Kind::WasUpdated(_) | Kind::IfUpdated(..));
            *mark = Mark { count: if lasts { mark.count } else { 0 }, ..Mark::default() };
        }
    }

    pub fn fits(&self, tree: &Tree) -> bool {
        let sizes = [self.marks.len(), self.entries.len(), self.extras.cells.len(), self.extras.ones.len()];
        let is_inside = |(mark, node): (&Mark, &crate::tree::Node)| {
            !node.kind.counts_children() || (mark.count as usize) < node.children().len()
        };
        sizes == [tree.nodes.len(), tree.keys.len(), tree.cells, tree.ones.len()]
            && self.marks.iter().zip(&tree.nodes).all(is_inside)
    }
}

impl Kind {
    /// Whether its mark's count is the position of a child.
    pub fn counts_children(&self) -> bool {
        use Kind::*;
        matches!(self, Series { .. } | IfThenElse | TryCatch(_) | Switch(_) | Utility(_) | Random(_))
    }
}
