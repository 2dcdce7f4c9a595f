//! The plan and the facts, between steps.

use super::Piece;
use crate::logic::Wording;
use crate::mind::{Design, State};
use crate::model::{ROOT, Tuple};
use mindwright_core::explain::{Inspection, Item};

/// How many finished steps are shown, and how deep the tree goes before it lists its tasks side by side.
const MOST_FINISHED: usize = 50;
const DEEPEST: u32 = 24;

pub fn inspect(design: &Design, state: &State, inspection: &mut Inspection<'_>) {
    let (model, course) = (&design.program.model, &state.course);
    let words = Wording { model, stranger: &|object| state.senses.things.name(model, object) };
    let mut active = Vec::from_iter(course.above(course.next).filter(|_| course.next < course.nodes.len()));
    active.extend(state.running.as_ref().map(|_| course.next));
    let is_own = |at: &usize| course.nodes[*at].task[0] != ROOT;
    for node in active.iter().copied().filter(is_own).take(Inspection::MOST_ITEMS).map(|at| &course.nodes[at]) {
        let pieces = [Piece::Task(node.task[0])].into_iter().chain(node.method.map(Piece::Method));
        pieces.for_each(|piece| inspection.activate(piece.id(model)));
    }

    let from = course.next.saturating_sub(MOST_FINISHED);
    let above = Vec::from_iter(course.above(from).take(DEEPEST as usize));
    let mut shown = above.into_iter().rev().chain(from..course.nodes.len()).filter(is_own);
    let mut trees: Vec<(u32, Item)> = Vec::new();
    for at in Vec::from_iter(shown.by_ref().take(Inspection::MOST_ITEMS)).into_iter().rev() {
        let (node, depth) = (&course.nodes[at], course.nodes[at].depth.min(DEEPEST));
        let standing = match at < course.next {
            _ if active.contains(&at) => "under way",
            true => "done",
            false => "to come",
        };
        let by = node.method.map(|method| format!(", by {}", model.methods.name(method))).unwrap_or_default();
        let children = std::iter::from_fn(|| trees.pop_if(|(below, _)| *below > depth)).map(|(_, it)| it).collect();
        let part = Some(node.method.map_or(Piece::Task(node.task[0]), Piece::Method).id(model));
        trees.push((depth, Item { part, children, ..Item::new(words.task(&node.task), format!("{standing}{by}")) }));
    }
    inspection.store("plan", trees.into_iter().rev(), |(_, item)| item);
    let left_out = shown.count();
    inspection.stores.last_mut().into_iter().for_each(|store| store.left_out = left_out);

    for (name, facts) in [("perceived facts", &state.senses.facts), ("remembered facts", &state.memory)] {
        let mut facts = Vec::from_iter(facts.iter().filter(|fact| fact[0] < model.predicates.count()));
        facts.sort_unstable();
        inspection.store(name, facts, |fact| Item::new(words.fact(fact), ""));
    }
    if !state.banned.is_empty() {
        let item = |it: &Tuple| Item { part: Some(Piece::Task(it[0]).id(model)), ..Item::new(words.task(it), "") };
        inspection.store("failed actions", &state.banned, item);
    }
}
