//! A plan that is being carried out: where it stands, whether the rest will still work, and what could be planned anew.

use crate::compile::{Program, Topics};
use crate::logic::{Changes, Fuel, Situation, Truth, Wording};
use crate::model::{Model, Tuple};
use crate::search::Node;
use mindwright_core::{Map, Set};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Course {
    pub nodes: Vec<Node>,
    /// The first node that has not been begun, or the action that is running.
    pub next: usize,
    /// By node, how the facts that a finished action changed stood before it.
    pub undos: Map<usize, Changes>,
    /// A task under way whose method a reload has changed.
    pub misfit: Option<usize>,
}

/// A way of planning everything from one node on.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Attempt {
    pub from: usize,
    pub way: Way,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Way {
    /// From the state as it is.
    Anew,
    /// From the state before the task's finished steps, for a method that starts with those same steps.
    Rewound,
    /// From the state as it is, and only by an earlier method than the one in use.
    Better,
}

/// Why the rest of a plan will not work: at which node, or else at the goal.
pub struct Flaw(Option<usize>, Option<String>);

impl Course {
    pub fn is_action(&self, model: &Model, at: usize) -> bool {
        model.tasks[self.nodes[at].task[0]].is_action
    }

    pub fn actions(&self, model: &Model, range: std::ops::Range<usize>) -> impl Iterator<Item = usize> {
        range.filter(move |at| self.is_action(model, *at))
    }

    pub fn next_action(&self, model: &Model) -> Option<usize> {
        self.actions(model, self.next..self.nodes.len()).next()
    }

    /// The tasks that a node is part of, innermost first.
    pub fn above(&self, at: usize) -> impl Iterator<Item = usize> {
        // With nothing left to do, every task counts as over but the outermost.
        let mut depth = self.nodes.get(at).map_or(1, |node| node.depth);
        (0..at).rev().filter(move |at| {
            let is_above = self.nodes[*at].depth < depth;
            depth = depth.min(self.nodes[*at].depth);
            is_above
        })
    }

    /// The node `from`, and those after it that are not part of an earlier one of these.
    pub fn rest(&self, from: usize) -> impl Iterator<Item = &Node> {
        let mut depth = u32::MAX;
        self.nodes[from..].iter().filter(move |node| {
            depth = depth.min(node.depth);
            node.depth == depth
        })
    }

    /// Plays the rest of the plan out in `state`.
    pub fn flaw(
        &self,
        model: &Model,
        mut state: Situation,
        banned: &Set<Tuple>,
        words: &Wording,
        fuel: &mut Fuel,
    ) -> Option<Flaw> {
        let mut changes = Changes::new();
        for (at, node) in self.nodes.iter().enumerate().skip(self.next) {
            let task = &model.tasks[node.task[0]];
            let (scope, values) = match node.method {
                Some(method) => (&model.methods[method].scope, &node.values[..]),
                None => (&task.scope, &node.task[1..]),
            };
            let is_typed = |(it, object): (&crate::model::Variable, &u32)| state.is_member(*object, it.kind);
            let are_there = task.scope.parameters().iter().zip(&node.task[1..]).all(is_typed);
            if let Some(unmet) = state.unmet(scope, values, fuel) {
                return Some(Flaw(Some(at), Some(words.condition(unmet, scope, values))));
            } else if !are_there || banned.contains(&node.task) || task.is_action == node.method.is_some() {
                return Some(Flaw(Some(at), None));
            }
            changes.clear();
            state.outcome(model, &node.task, &mut changes, fuel);
            state.apply(&changes);
        }
        state.unmet(&model.goal, &[], fuel).map(|unmet| Flaw(None, Some(words.condition(unmet, &model.goal, &[]))))
    }

    pub fn describe(&self, Flaw(at, condition): &Flaw, words: &Wording) -> String {
        let who = at.map_or("the goal".into(), |at| words.task(&self.nodes[at].task));
        condition.as_ref().map_or_else(|| format!("{who} cannot be done as planned"), |it| format!("{who} needs {it}"))
    }

    /// Ways to mend the plan, with the one that keeps the most at the end.
    pub fn repairs(&self) -> Vec<Attempt> {
        let innermost = self.misfit.unwrap_or(self.next);
        let levels = (innermost < self.nodes.len()).then_some(innermost).into_iter().chain(self.above(innermost));
        let last_change = self.undos.iter().filter(|(_, undo)| !undo.is_empty()).map(|(at, _)| *at).max();
        let ways = |from| [Way::Anew, Way::Rewound].into_iter().take(1 + usize::from(last_change > Some(from)));
        let mut attempts: Vec<_> = levels.flat_map(|from| ways(from).map(move |way| Attempt { from, way })).collect();
        attempts.reverse();
        attempts
    }

    /// The tasks whose earlier methods might now apply, with the outermost at the end. Those under way depend on what is
    /// `fresh`, and those about to begin on all that has changed since they were planned.
    pub fn rivalries(&self, program: &Program, fresh: Topics, since_planned: Topics) -> Vec<Attempt> {
        if fresh | since_planned == 0 {
            return Vec::new();
        }
        let end = self.next_action(&program.model).unwrap_or(self.nodes.len());
        let coming = (self.next..end).rev().map(|at| (at, since_planned));
        let mut seen = Set::default();
        let is_open = |&(at, topics): &(usize, Topics)| {
            // Where a task recurs within itself, the innermost one speaks for them all.
            let node = &self.nodes[at];
            seen.insert(&node.task) && node.method.is_some_and(|method| program.rivals[method as usize] & topics != 0)
        };
        let tasks = coming.chain(self.above(self.next).map(|at| (at, fresh))).filter(is_open);
        tasks.map(|(from, _)| Attempt { from, way: Way::Better }).collect()
    }

    /// Undoes the actions from a node on that have finished.
    pub fn rewind(&self, from: usize, state: &mut Situation) {
        self.undos.iter().rev().filter(|(at, _)| **at >= from).for_each(|(_, undo)| state.apply(undo));
    }

    /// This course with `nodes` as the plan for the rest from `from`.
    pub fn spliced(&self, from: usize, nodes: Vec<Node>) -> Course {
        let (mut depths, mut base) = (self.rest(from).map(|node| node.depth), 0);
        let lower = |node: Node| {
            base = if node.depth == 0 { depths.next().unwrap_or(0) } else { base };
            Node { depth: base + node.depth, ..node }
        };
        let nodes = self.nodes[..from].iter().cloned().chain(nodes.into_iter().map(lower)).collect();
        let undos = self.undos.iter().filter(|(at, _)| **at < from).map(|(at, undo)| (*at, undo.clone())).collect();
        Course { nodes, next: from, undos, misfit: None }
    }

    /// Counts as finished each of its first actions that `old` has already finished, in the same order, since there.
    pub fn skip_finished(&mut self, model: &Model, old: &Course) {
        let from = self.next;
        let pairs = old.actions(model, from..old.next).zip(self.actions(model, from..self.nodes.len()));
        let pairs: Vec<_> = pairs.take_while(|(done, new)| old.nodes[*done].task == self.nodes[*new].task).collect();
        for (done, new) in pairs {
            self.undos.extend(old.undos.get(&done).map(|undo| (new, undo.clone())));
            self.next = new + 1;
        }
    }
}
