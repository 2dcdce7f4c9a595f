//! The graph match: one node for each identifier of a query, such that all its clauses are met together.
//!
//! Different identifiers need different nodes. As in the reference, an identifier with no elements may have another
//! node for each clause that leads to it. The negative query takes no part.

use super::cue::ROOT;
use super::query::{Budget, Exhausted};
use super::store::{Node, Target};
use super::surface::Surface;
use crate::value::Val;
use mindwright_core::Map;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// The value and node of each clause that leads to an identifier.
pub(super) type Mapping = Vec<(Val, Node)>;

#[derive(Clone, Copy)]
struct Step {
    clause: usize,
    /// Whether it is the first to lead to its child.
    binds: bool,
}

/// A step that the search has reached.
struct Choice {
    untried: Range<usize>,
    /// The probe that it is trying.
    probe: usize,
    /// How many nodes were taken before it.
    taken: usize,
}

/// Orders the clauses so that each one's parent is bound before it: checks first, and then the fewest candidates.
fn plan(surface: &Surface) -> Vec<Step> {
    let cue = surface.cue;
    let (mut is_bound, mut is_planned) = (vec![false; cue.objects.len()], vec![false; cue.clauses.len()]);
    let (mut ready, mut steps, mut newly_bound) = (BinaryHeap::new(), Vec::new(), Some(ROOT));
    loop {
        if let Some(object) = newly_bound.take() {
            is_bound[object] = true;
            for &index in cue.objects[object].clauses.iter().chain(&cue.objects[object].entrances) {
                let clause = &cue.clauses[index];
                if !clause.is_negative && is_bound[clause.parent] {
                    let is_check = clause.value.id().is_none() || clause.child.is_some_and(|child| is_bound[child]);
                    // Among equals the newest object is finished first, so that a wrong choice for it fails early.
                    let candidates = if is_check { 0 } else { surface.counts[index] };
                    ready.push((Reverse(candidates), steps.len(), index));
                }
            }
        }
        let Some((_, _, clause)) = ready.pop() else { return steps };
        if !std::mem::replace(&mut is_planned[clause], true) {
            newly_bound = cue.clauses[clause].child.filter(|child| !is_bound[*child]);
            steps.push(Step { clause, binds: newly_bound.is_some() });
        }
    }
}

/// The first mapping that is found for the episode that `surface` has reached, if there is one.
pub(super) fn unify(surface: &Surface, budget: &mut Budget) -> Result<Option<Mapping>, Exhausted> {
    let (cue, steps) = (surface.cue, plan(surface));
    budget.spend(steps.len() as u64)?;
    // Each object's pairing, which for the root is the first; and the identifier that has each node.
    let (mut pairings, mut owners) = (vec![0; cue.objects.len()], Map::<Node, Val>::default());
    let (mut choices, mut depth) = (Vec::<Choice>::with_capacity(steps.len()), 0);
    while let Some(step) = steps.get(depth) {
        let clause = &cue.clauses[step.clause];
        if depth == choices.len() {
            let untried = surface.probes_of(pairings[clause.parent], clause.place..clause.place + 1);
            budget.spend(1 + untried.len() as u64)?;
            choices.push(Choice { untried, probe: 0, taken: owners.len() });
        }
        let choice = &mut choices[depth];
        owners.truncate(choice.taken);
        let suits = |index: &usize| {
            let probe = &surface.probes[*index];
            let is_free = |node| owners.get(&node).is_none_or(|owner| *owner == clause.value);
            let agrees = |(object, pairing): (usize, usize)| {
                if step.binds { surface.fits(pairing) } else { pairings[object] == pairing }
            };
            probe.meets && probe.target.node().is_none_or(is_free) && clause.child.zip(probe.child()).is_none_or(agrees)
        };
        let Some(index) = choice.untried.find(suits) else {
            choices.pop();
            let Some(previous) = depth.checked_sub(1) else { return Ok(None) };
            depth = previous;
            continue;
        };
        let probe = &surface.probes[index];
        if let Target::Node(node) = probe.target {
            owners.insert(node, clause.value);
        }
        if let Some((object, pairing)) = clause.child.zip(probe.child()) {
            pairings[object] = pairing;
        }
        (choice.probe, depth) = (index, depth + 1);
    }
    let pair = |(step, choice): (&Step, &Choice)| {
        Some((cue.clauses[step.clause].value, surface.probes[choice.probe].target.node()?))
    };
    Ok(Some(steps.iter().zip(&choices).filter_map(pair).collect()))
}
