//! Watches a run for a reader: keeps each visit to a node, and tells of them when the root's tick is over.
//!
//! Nothing is kept from one step to the next, so a replay from any snapshot gives the same notes.

mod accounts;
mod misses;
mod notes;
mod probing;

use super::{Host, Run, Stop, Ticked};
use crate::state::Mark;
use crate::tree::{Kind, Status, Tree};
use mindwright_core::explain::{Candidate, Condition, Trace};
use mindwright_core::{ActionId, Order, Set, Step};
use std::fmt::Write;

/// How many candidates of one choice are shown.
const MOST_CANDIDATES: usize = 30;

/// One tick of one node.
#[derive(Default)]
struct Visit {
    node: usize,
    /// These two are indexes of visits.
    parent: Option<usize>,
    children: Vec<usize>,
    before: Mark,
    /// `Idle` if a fault cut it short.
    status: Status,
    is_halted: bool,
    /// The action that it started, with its order in words, or the one that it was running.
    started: Option<(ActionId, String)>,
    action: Option<ActionId>,
    findings: Findings,
    /// For a chooser, its children's latest scores. For one of those, the scores that it was chosen by.
    scores: Vec<Candidate>,
    chosen_by: Vec<Candidate>,
}

/// What a node finds as its tick begins. It is worked out only for reasons and misses.
#[derive(Default)]
struct Findings {
    /// Up to the first that fails.
    tests: Vec<Condition>,
    /// The attribute that kept the node itself from being ticked.
    guard: Option<&'static str>,
    /// The objects that a search had to choose from.
    candidates: Vec<Candidate>,
    /// What a running child adds to its utility.
    inertia: f64,
}

#[derive(Clone, Copy)]
enum Happening {
    Enters(usize),
    Leaves(usize),
    /// This one gives a node, and the others a visit.
    Halts(usize),
}

pub(super) struct Watch {
    visits: Vec<Visit>,
    happenings: Vec<Happening>,
    current: Option<usize>,
    wants_findings: bool,
    /// The node that "why not?" is asked of.
    asked: Option<usize>,
    /// The results that have a note in this step already.
    noted: Set<(usize, u8)>,
}

impl Watch {
    #[cold]
    pub fn new(tree: &Tree, trace: &Trace) -> Option<Box<Watch>> {
        let asked = trace.why_not().and_then(|part| tree.find(part));
        let (wants_findings, (visits, happenings, noted)) =
            (asked.is_some() || trace.wants_reasons(), Default::default());
        (asked.is_some() || trace.wants_notes())
            .then(|| Box::new(Watch { visits, happenings, current: None, wants_findings, asked, noted }))
    }
}

/// A root's tick that is over.
#[derive(Clone, Copy)]
struct Tick<'a> {
    tree: &'a Tree,
    visits: &'a [Visit],
}

impl Run<'_, '_> {
    #[cold]
    #[inline(never)]
    pub(super) fn tick_traced(&mut self, id: usize) -> Ticked {
        self.begin_visit(id);
        let status = self.respond(id)?;
        if status != Status::Running || self.marks[id].status != status {
            self.write_line(id, status.name());
        }
        self.end_visit(id, status);
        Ok(self.mark(id, status))
    }

    #[inline(never)]
    fn write_line(&mut self, id: usize, what: &str) {
        let label = &self.tree.labels[id];
        if let Host::Step(Step { trace: Some(trace), .. }) = &mut self.host
            && trace.wants.text
            && (label.is_named || id == 0 || self.tree.nodes[id].children().is_empty())
        {
            let line = self.tree.locate(label.place).line;
            _ = writeln!(trace, "{:.3} s  {} (line {line}): {what}", self.now.seconds(), label.text);
        }
    }

    #[inline(never)]
    fn begin_visit(&mut self, id: usize) {
        let Some(mut watch) = self.watch.take() else { return };
        let (at, parent, before) = (watch.visits.len(), watch.current, self.marks[id]);
        let mut visit = Visit { node: id, parent, before, ..Visit::default() };
        if watch.wants_findings {
            visit.findings = self.probe(id);
        }
        if let Kind::Act(act) = &self.tree.nodes[id].kind {
            visit.action = before.is_engaged.then(|| ActionId(self.extras.cells[act.cell]));
        }
        if let Some(parent) = parent.map(|parent| &mut watch.visits[parent]) {
            parent.children.push(at);
            visit.chosen_by = std::mem::take(&mut parent.scores);
        }
        watch.visits.push(visit);
        watch.happenings.push(Happening::Enters(at));
        watch.current = Some(at);
        self.watch = Some(watch);
    }

    #[inline(never)]
    fn end_visit(&mut self, id: usize, status: Status) {
        let (Some(watch), Host::Step(step)) = (&mut self.watch, &self.host) else { return };
        let Some(at) = watch.current else { return };
        let visit = &mut watch.visits[at];
        if let (Kind::Act(_), Some(order @ Order::Start(action))) = (&self.tree.nodes[id].kind, step.orders.last())
            && self.marks[id].is_engaged
            && !visit.before.is_engaged
        {
            visit.started = Some((action.id, order.describe(step.symbols)));
        }
        (visit.status, watch.current) = (status, visit.parent);
        watch.happenings.push(Happening::Leaves(at));
    }

    #[cold]
    pub(super) fn tell_of_halt(&mut self, id: usize, before: Mark) {
        self.write_line(id, "halted");
        let Some(watch) = &mut self.watch else { return };
        if let Some(visit) = watch.current.map(|at| &mut watch.visits[at]).filter(|visit| visit.node == id) {
            visit.is_halted = true;
        }
        if before.is_engaged || !matches!(self.tree.nodes[id].kind, Kind::Act(_)) {
            watch.happenings.push(Happening::Halts(id));
        }
    }

    /// Scores a chooser's child that has not been tried, and keeps what the score was made of.
    #[cold]
    pub(super) fn score_traced(&mut self, child: usize) -> Result<Option<f64>, Stop> {
        let node = &self.tree.nodes[child];
        let script = node.conditions.as_ref().and_then(|conditions| conditions.score.as_ref());
        let is_wanted = self.watch.as_ref().is_some_and(|watch| watch.wants_findings);
        let mut terms = script.filter(|_| is_wanted).map(|script| self.terms(script)).unwrap_or_default();
        let score = script.map_or(Ok(Some(1.0)), |script| self.measure(script))?;
        let Some(watch) = self.watch.as_mut().filter(|_| is_wanted) else { return Ok(score) };
        let Some(chooser) = watch.current.map(|at| &mut watch.visits[at]) else { return Ok(score) };
        let (mark, first) = (self.marks[chooser.node], self.tree.nodes[chooser.node].first);
        let is_running = mark.is_engaged && (first + mark.count) as usize == child;
        let inertia = if is_running { chooser.findings.inertia } else { 0.0 };
        terms.extend((inertia != 0.0).then(|| ("inertia".into(), inertia.to_string())));
        let (title, total) = (self.tree.title(child), score.map(|score| score + inertia));
        let (label, part) = (title.label.clone(), Some(title.id.clone()));
        chooser.scores.push(Candidate { label, part, is_chosen: false, score: total, terms });
        Ok(score)
    }

    /// Tells of all that has happened since the root was entered.
    #[cold]
    pub(super) fn tell(&mut self) {
        let (Some(watch), Host::Step(Step { trace: Some(trace), .. })) = (&mut self.watch, &mut self.host) else {
            return;
        };
        let tick = Tick { tree: self.tree, visits: &watch.visits };
        if trace.wants_notes() {
            tick.narrate(&watch.happenings, &mut watch.noted, trace);
        }
        let miss = watch.asked.and_then(|asked| tick.miss(asked));
        miss.filter(|miss| trace.misses.last() != Some(miss)).into_iter().for_each(|miss| trace.miss(miss));
        watch.visits.clear();
        watch.happenings.clear();
        watch.current = None;
    }
}

/// The best come first, and the chosen one is never left out.
fn rank(mut candidates: Vec<Candidate>, sign: f64) -> Vec<Candidate> {
    let worth = |it: &Candidate| it.score.map_or(f64::NEG_INFINITY, |score| score * sign);
    candidates.sort_by(|one, other| worth(other).total_cmp(&worth(one)).then(other.is_chosen.cmp(&one.is_chosen)));
    candidates.into_iter().enumerate().filter(|(at, it)| *at < MOST_CANDIDATES || it.is_chosen).map(|it| it.1).collect()
}
