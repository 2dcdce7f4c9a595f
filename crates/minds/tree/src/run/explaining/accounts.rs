//! Reads a finished tick: what led up to a visit, and what decided it.

use super::{Tick, Visit};
use crate::tree::{Kind, Status};
use mindwright_core::explain::Condition;

/// How many of the tests that held are quoted in one sentence.
const MOST_QUOTED: usize = 3;

pub fn verb(status: Status) -> &'static str {
    match status {
        Status::Success => "succeeds",
        Status::Failure => "fails",
        Status::Skipped => "is skipped",
        Status::Running | Status::Idle => "is running",
    }
}

pub fn past(status: Status) -> &'static str {
    match status {
        Status::Success => "succeeded",
        Status::Failure => "failed",
        Status::Skipped => "was skipped",
        Status::Running | Status::Idle => "was running",
    }
}

fn quote(test: &Condition) -> String {
    let verdict = format!("`{}` {}", test.text, if test.holds { "held" } else { "did not hold" });
    if test.actual.is_empty() { verdict } else { format!("{verdict} ({})", test.actual) }
}

impl Visit {
    pub fn failed_test(&self) -> Option<&Condition> {
        self.findings.tests.last().filter(|test| !test.holds)
    }
}

impl<'a> Tick<'a> {
    pub fn kind(self, visit: &Visit) -> &'a Kind {
        &self.tree.nodes[visit.node].kind
    }

    pub fn label(self, node: usize) -> &'a str {
        &self.tree.title(node).label
    }

    pub fn last_child(self, visit: &Visit) -> Option<&'a Visit> {
        visit.children.last().map(|at| &self.visits[*at])
    }

    /// The visit at or below this one that its result came from.
    pub fn decisive(self, mut visit: &'a Visit) -> &'a Visit {
        while let Some(child) = self.last_child(visit) {
            let is_inverter = matches!(self.kind(visit), Kind::Map(Status::Failure, Status::Success));
            if child.status != visit.status && !is_inverter {
                break;
            }
            visit = child;
        }
        visit
    }

    /// Why a visit ended as it did, as a clause. It is empty if there is no more to say.
    pub fn cause(self, visit: &'a Visit) -> String {
        let decisive = self.decisive(visit);
        match (decisive.failed_test(), decisive.findings.guard, self.kind(decisive), decisive.status) {
            (Some(test), Some(guard), ..) => format!("{}, because of `{guard}`", quote(test)),
            (Some(test), ..) => quote(test),
            (None, _, Kind::Act(_), Status::Failure) => format!("the action {} failed", self.label(decisive.node)),
            (None, _, Kind::Timeout(..), Status::Failure) => "the time ran out".into(),
            _ => {
                let held = self.lead_up_from(visit, decisive).into_iter().chain(decisive.findings.tests.clone());
                let held = Vec::from_iter(held.filter(|test| !test.actual.is_empty()).map(|test| quote(&test)));
                held[held.len().saturating_sub(MOST_QUOTED)..].join(", and ")
            }
        }
    }

    /// That a node ends in a certain way.
    pub fn outcome(self, node: usize, wanted: Status, holds: bool, actual: String) -> Condition {
        let text = format!("{} {}", self.label(node), verb(wanted));
        Condition { text, holds, actual, at: Some(self.tree.locate_node(node)) }
    }

    /// What held of a visit's own tests, and of its children before the node `until`.
    pub fn passed(self, visit: &'a Visit, until: usize, is_brief: bool) -> Vec<Condition> {
        let mut held = Vec::from_iter(visit.findings.tests.iter().filter(|test| test.holds).cloned());
        match self.kind(visit) {
            Kind::Parallel(_) | Kind::ParallelAll(_) => return held,
            Kind::Series { onward, .. } => {
                let first = self.tree.nodes[visit.node].first as usize;
                let earlier = first..until.min(first + visit.before.count as usize);
                held.extend(earlier.map(|node| self.outcome(node, *onward, true, String::new())));
            }
            _ => {}
        }
        for child in visit.children.iter().map(|at| &self.visits[*at]).take_while(|child| child.node != until) {
            if child.children.is_empty() && child.failed_test().is_none() && child.status == Status::Success {
                held.extend(child.findings.tests.iter().cloned());
            } else {
                let actual = if is_brief { String::new() } else { self.cause(child) };
                held.push(self.outcome(child.node, child.status, true, actual));
            }
        }
        held
    }

    fn gather(self, top: Option<&Visit>, mut visit: &'a Visit) -> Vec<Condition> {
        let mut levels = Vec::new();
        while let Some(parent) = visit.parent.filter(|_| top.is_none_or(|top| !std::ptr::eq(top, visit))) {
            levels.push(self.passed(&self.visits[parent], visit.node, top.is_some()));
            visit = &self.visits[parent];
        }
        levels.into_iter().rev().flatten().collect()
    }

    /// All that held on the way from the root to a visit.
    pub fn lead_up(self, visit: &'a Visit) -> Vec<Condition> {
        self.gather(None, visit)
    }

    /// The same from `top`, without the causes of each sibling's result.
    pub fn lead_up_from(self, top: &Visit, visit: &'a Visit) -> Vec<Condition> {
        self.gather(Some(top), visit)
    }
}
