//! Carries an instance over to an edited tree.
//!
//! Entries go by name, and nodes by identity. A node is kept only if its parent is, and its place among its children.

use crate::datum::{Datum, Sort};
use crate::run::{Host, Run};
use crate::script::{Assignment, Expr, Statement};
use crate::state::{Entry, Event, Job, Mark, State};
use crate::tree::{Kind, Node, Slot, Status, Tree};
use mindwright_core::{Adoption, Diagnostic, Ending, Keepsake, Map, Random, Value};
use serde::{Deserialize, Serialize};
use std::ops::Range;

const TECHNIQUE: &str = "tree";

#[derive(Serialize, Deserialize)]
struct Kept {
    /// By owner and name. It has those with no value too, and leaves out those that still hold their preset.
    entries: Map<(u64, String), Entry>,
    /// By identity. It leaves out those that hold nothing.
    nodes: Map<u64, KeptNode>,
    events: Vec<Event>,
    random: Random,
    ticks: u64,
}

#[derive(Serialize, Deserialize)]
struct KeptNode {
    label: String,
    mark: Mark,
    /// The identity of the child that the mark's count stands for.
    child: Option<u64>,
    cells: Vec<u64>,
    job: Option<Job>,
}

fn cells(node: &Node) -> Range<usize> {
    match &node.kind {
        Kind::Sleep(_, cell) | Kind::Timeout(_, cell) | Kind::Delay(_, cell) => *cell..cell + 1,
        Kind::Act(act) => act.cell..act.cell + 2,
        _ => 0..0,
    }
}

pub fn make(tree: &Tree, state: &State) -> Keepsake {
    let entries = tree.keys.iter().zip(&state.entries);
    let entries = entries.filter(|(key, entry)| key.preset.is_nothing() || entry.writes != 1).map(|(key, entry)| {
        let value = tree.words.text(&entry.value).cloned().map_or_else(|| entry.value.clone(), Datum::Text);
        ((key.owner, key.name.clone()), Entry { value, writes: entry.writes })
    });
    let nodes = tree.nodes.iter().zip(&tree.labels).zip(&state.marks).filter(|(_, mark)| **mark != Mark::default());
    let nodes = nodes.map(|((node, label), mark)| {
        let (cells, jobs) = (state.extras.cells[cells(node)].to_vec(), &state.extras.jobs);
        let has_job = matches!(node.kind, Kind::Act(_)) && mark.is_engaged;
        let job = has_job.then(|| jobs.binary_search_by_key(&cells[0], |job| job.action.0).ok()).flatten();
        let has_place = node.kind.counts_children() && (mark.count > 0 || mark.status == Status::Running);
        let child = has_place.then(|| tree.labels[(node.first + mark.count) as usize].identity);
        let job = job.map(|at| jobs[at].clone());
        (label.identity, KeptNode { label: label.text.clone(), mark: *mark, child, cells, job })
    });
    let (events, random) = (state.extras.events.clone(), state.extras.random.clone());
    let kept = Kept { entries: entries.collect(), nodes: nodes.collect(), events, random, ticks: state.ticks };
    Keepsake::new(TECHNIQUE, &kept)
}

pub fn adopt(tree: &Tree, adoption: &mut Adoption<'_>) -> Result<State, Diagnostic> {
    let mut state = State::new(tree, adoption.seed);
    let Some(mut kept) = adoption.read::<Kept>(TECHNIQUE)? else { return Ok(state) };
    (state.extras.random, state.ticks) = (kept.random, kept.ticks);
    adopt_nodes(tree, &mut state, &mut kept.nodes, adoption);
    let is_new = adopt_entries(tree, &mut state, &mut kept.entries, adoption);
    if kept.ticks > 0 {
        create_entries(tree, &mut state, is_new, adoption);
    }
    for event in kept.events {
        let kind = event.kind.map_or(Some(None), |kind| adoption.symbol(kind).map(Some));
        let pair = |(name, value): &(_, Value)| adoption.symbol(*name).zip(adoption.value(value));
        let attributes = event.attributes.iter().filter_map(pair).collect();
        if let Some(kind) = kind.filter(|kind| tree.takes(*kind, adoption.symbols)) {
            state.extras.events.push(Event { kind, attributes, ..event });
        } else {
            let name = event.kind.map_or("reward", |kind| adoption.old_symbols.name(kind));
            adoption.dropped.push(format!("the event `{name}`, which no node takes now"));
        }
    }
    Ok(state)
}

fn adopt_nodes(tree: &Tree, state: &mut State, kept: &mut Map<u64, KeptNode>, adoption: &mut Adoption<'_>) {
    let (mut may_run, mut lost) = (vec![true; tree.nodes.len()], Vec::new());
    for (id, (node, label)) in tree.nodes.iter().zip(&tree.labels).enumerate() {
        let is_in_place = may_run[id];
        may_run[node.children()].fill(is_in_place);
        let Some(mut old) = kept.swap_remove(&label.identity) else { continue };
        let position = old.child.map(|child| node.children().position(|it| tree.labels[it].identity == child));
        if position == Some(None) || old.mark.status == Status::Running && !is_in_place {
            may_run[node.children()].fill(false);
            lost.push(old);
            continue;
        }
        old.mark.count = position.flatten().map_or(old.mark.count, |position| position as u32);
        if !is_in_place {
            (old.mark.status, old.mark.outcome) = (Status::Idle, Status::Idle);
        }
        state.marks[id] = old.mark;
        state.extras.cells[cells(node)].iter_mut().zip(old.cells).for_each(|(cell, old)| *cell = old);
        if let Some(mut job) = old.job {
            match &mut job.ending {
                None => adoption.kept.push(job.action),
                Some(Ending::Done(value)) => *value = value.as_ref().and_then(|value| adoption.value(value)),
                Some(_) => {}
            }
            state.extras.jobs.push(job);
        }
    }
    state.extras.jobs.sort_by_key(|job| job.action);
    adoption.kept.sort();
    for old in lost.iter().chain(kept.values()).filter(|old| old.mark.status == Status::Running) {
        adoption.dropped.push(format!("the running node `{}`, whose place has changed or gone", old.label));
    }
}

/// Gives, for each entry, whether the old tree lacked it.
fn adopt_entries(
    tree: &Tree,
    state: &mut State,
    kept: &mut Map<(u64, String), Entry>,
    adoption: &mut Adoption<'_>,
) -> Vec<bool> {
    let adopt = |(key, entry): (&crate::tree::Key, &mut Entry)| {
        let Some(old) = kept.swap_remove(&(key.owner, key.name.clone())) else { return key.preset.is_nothing() };
        let value = match old.value {
            Datum::Nothing => return false,
            Datum::Text(text) => Some(tree.words.find(&text).unwrap_or(Datum::Text(text))),
            Datum::List(items) => {
                adoption.value(&Value::Array(items)).map(|it| tree.words.import(&it, adoption.symbols))
            }
            other => Some(other),
        };
        match value {
            Some(value) => *entry = Entry { value, writes: old.writes },
            None => adoption.dropped.push(format!("the entry `{}`, which holds a word that is gone", key.name)),
        }
        false
    };
    let is_new = tree.keys.iter().zip(&mut state.entries).map(adopt).collect();
    for ((_, name), _) in kept.iter().filter(|((_, name), entry)| !name.is_empty() && !entry.value.is_nothing()) {
        adoption.dropped.push(format!("the entry `{name}`, which the tree no longer has"));
    }
    is_new
}

/// The first `:=` of each entry in a `Script` node, in the order of the file.
fn creations(tree: &Tree) -> Map<Slot, (&Statement, &Expr)> {
    let (mut creations, mut stack) = (Map::default(), vec![0]);
    while let Some(id) = stack.pop() {
        stack.extend(tree.nodes[id].children().rev());
        let Kind::Script(script) = &tree.nodes[id].kind else { continue };
        for statement in &script.statements {
            if let Expr::Assign(slot, Assignment::Create, value) = &statement.expr {
                creations.entry(*slot).or_insert((statement, &**value));
            }
        }
    }
    creations
}

/// The instance may be past the script that sets its entries up, so this creates those that are new or have a new type.
fn create_entries(tree: &Tree, state: &mut State, is_new: Vec<bool>, adoption: &mut Adoption<'_>) {
    let mut run = Run::new(tree, state, adoption.now, Host::Absent(adoption.symbols));
    for (slot, (statement, value)) in creations(tree) {
        let now_holds = match (&mut run.entries[slot].value, value) {
            (Datum::Number(_, sort @ Sort::Whole), Expr::Constant(Datum::Number(_, new))) => {
                *sort = *new;
                None
            }
            (Datum::Number(..), Expr::Constant(Datum::Word(_))) if tree.keys[slot].sort.is_none() => Some("text"),
            (Datum::Word(_) | Datum::Text(_), Expr::Constant(Datum::Number(..))) => Some("a number"),
            _ => None,
        };
        if let Some(holds) = now_holds {
            adoption.dropped.push(format!("the entry `{}`, which is now {holds}", tree.keys[slot].name));
            run.entries[slot] = Entry::default();
        }
        if is_new[slot] || now_holds.is_some() {
            run.attempt(statement);
        }
    }
}
