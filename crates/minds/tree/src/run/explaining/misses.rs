//! "Why not?" for a node: what made it fail in a tick, or what kept that tick from reaching it.

use super::accounts::{past, verb};
use super::{Tick, Visit};
use crate::tree::{Kind, Status};
use mindwright_core::explain::{Candidate, Condition, Miss};

/// What stood in a node's way.
struct Obstacle {
    clause: String,
    conditions: Vec<Condition>,
    blame: usize,
}

fn with_cause(clause: String, cause: &str) -> String {
    if cause.is_empty() { clause } else { format!("{clause}: {cause}") }
}

impl<'a> Tick<'a> {
    /// Nothing if the node ran as it should.
    pub fn miss(self, asked: usize) -> Option<Miss> {
        let (mut node, mut below) = (asked, asked);
        let visit = loop {
            match self.visits.iter().rfind(|visit| visit.node == node) {
                Some(visit) => break visit,
                None if node == 0 => return None,
                None => (below, node) = (node, self.tree.title(node).parent),
            }
        };
        let Obstacle { clause, conditions, blame } = match node == asked {
            _ if visit.status == Status::Idle => return None,
            true => self.downfall(visit)?,
            false => self.obstacle(visit, below),
        };
        let summary = if node == asked { clause } else { format!("it was not reached, because {clause}") };
        let blame = (blame != asked).then(|| self.tree.title(blame).id.clone());
        Some(Miss { summary, conditions: [self.lead_up(visit), conditions].concat(), blame, ..Miss::default() })
    }

    /// The tests under a visit that should have ended as `wanted`, down to the one that saw to it that it did not.
    fn evidence(self, visit: &'a Visit, wanted: Status) -> Vec<Condition> {
        let decisive = self.decisive(visit);
        if decisive.failed_test().is_some() && wanted == Status::Success {
            return [self.lead_up_from(visit, decisive), decisive.findings.tests.clone()].concat();
        }
        let actual = with_cause(format!("it {}", past(visit.status)), &self.cause(visit));
        vec![self.outcome(visit.node, wanted, false, actual)]
    }

    fn downfall(self, visit: &'a Visit) -> Option<Obstacle> {
        let what = match visit.status {
            _ if visit.findings.guard.is_some() => "it was not ticked",
            Status::Failure => "it failed",
            Status::Skipped => "it was skipped",
            Status::Running if visit.failed_test().is_some() => "it was waiting",
            _ => return None,
        };
        let (clause, conditions) = (with_cause(what.into(), &self.cause(visit)), self.evidence(visit, Status::Success));
        Some(Obstacle { clause, conditions, blame: self.decisive(visit).node })
    }

    /// Why a visit did not go on to its child `wanted`.
    fn obstacle(self, visit: &'a Visit, wanted: usize) -> Obstacle {
        let (label, node, last) = (self.label(visit.node), &self.tree.nodes[visit.node], self.last_child(visit));
        let first = node.first as usize;
        let plain = |clause: String, blame: usize| {
            let (text, at) = (format!("{label} goes on to {}", self.label(wanted)), Some(self.tree.locate_node(blame)));
            let mut conditions = visit.findings.tests.clone();
            conditions.push(Condition { text, holds: false, actual: clause.clone(), at });
            Obstacle { clause, conditions, blame }
        };
        if visit.failed_test().is_some() {
            let clause = with_cause(format!("{label} kept it back"), &self.cause(visit));
            return Obstacle { clause, conditions: visit.findings.tests.clone(), blame: visit.node };
        }
        let Some(last) = last else {
            let why = match node.kind {
                Kind::RunOnce(_) => "has run it once already",
                Kind::Delay(..) => "was still waiting",
                Kind::Timeout(..) => "ran out of time",
                Kind::Loop(_) => "had no more items",
                Kind::Again { .. } => "had no turns left",
                Kind::Utility(_) | Kind::Random(_) => return self.outscored(visit, wanted),
                _ => "ticked no child",
            };
            return plain(format!("{label} {why}"), visit.node);
        };
        let (other, test) = (self.label(last.node), &self.visits[visit.children[0]]);
        match node.kind {
            Kind::Utility(_) | Kind::Random(_) => self.outscored(visit, wanted),
            Kind::Series { onward, .. } | Kind::Reactive { onward } if last.node < wanted && last.status != onward => {
                self.held_up(visit, last, onward)
            }
            Kind::Series { .. } if last.node < wanted => plain(format!("{label} paused after {other}"), visit.node),
            Kind::Series { .. } => plain(format!("{label} had gone on to {other}, and does not look back"), last.node),
            Kind::IfThenElse | Kind::WhileDoElse if test.node == first => {
                self.held_up(visit, test, Status::of(wanted == first + 1))
            }
            Kind::TryCatch(_) if last.node + 1 == node.end as usize && visit.children.len() > 1 => {
                self.held_up(visit, &self.visits[visit.children[visit.children.len() - 2]], Status::Success)
            }
            Kind::TryCatch(_) if wanted + 1 == node.end as usize => plain("nothing had failed".into(), visit.node),
            Kind::Switch(_) => {
                let value = visit.findings.tests.last().map_or("", |test| &test.actual);
                plain(with_cause(format!("{label} picked {other}"), value), last.node)
            }
            Kind::Parallel(_) | Kind::ParallelAll(_) if visit.status.is_complete() && last.node < wanted => {
                plain(format!("{label} ended when {other} {}", past(last.status)), last.node)
            }
            Kind::Parallel(_) | Kind::ParallelAll(_) => {
                plain(format!("it had ended, while {label} went on"), visit.node)
            }
            _ => plain(format!("{label} was at {other}, which {}", past(last.status)), last.node),
        }
    }

    /// A sibling had to end as `needed`, and did not.
    fn held_up(self, parent: &'a Visit, sibling: &'a Visit, needed: Status) -> Obstacle {
        let (label, is_rival) = (self.label(sibling.node), needed == Status::Failure);
        let clause = match is_rival {
            true => format!("it is tried only when {label} {}, and that {}", verb(needed), past(sibling.status)),
            false => format!("{label} {}", past(sibling.status)),
        };
        Obstacle {
            clause: with_cause(clause, &self.cause(sibling)),
            conditions: [self.passed(parent, sibling.node, false), self.evidence(sibling, needed)].concat(),
            blame: if is_rival { sibling.node } else { self.decisive(sibling).node },
        }
    }

    fn outscored(self, visit: &'a Visit, wanted: usize) -> Obstacle {
        let (label, last) = (self.label(visit.node), self.last_child(visit));
        let is_utility = matches!(self.kind(visit), Kind::Utility(_));
        let measure = if is_utility { "utility" } else { "weight" };
        let scores = last.filter(|_| visit.scores.is_empty()).map_or(&visit.scores, |last| &last.chosen_by);
        let of = |node: usize| scores.iter().find(|it| it.part.as_ref() == Some(&self.tree.title(node).id));
        let show = |it: &Candidate| {
            let terms = Vec::from_iter(it.terms.iter().map(|(name, value)| format!("{name} is {value}"))).join(", ");
            let score = it.score.map_or("nothing".into(), |score| score.to_string());
            if terms.is_empty() { score } else { format!("{score} ({terms})") }
        };
        let mut conditions = visit.findings.tests.clone();
        let Some(own) = of(wanted) else {
            let clause = format!("{label} kept to {}", last.map_or("its choice", |last| self.label(last.node)));
            return Obstacle { clause, conditions, blame: last.map_or(visit.node, |last| last.node) };
        };
        let (name, holds) = (self.label(wanted), own.score.is_some_and(|score| is_utility || score > 0.0));
        let script = self.tree.nodes[wanted].conditions.as_ref().and_then(|it| it.score.as_ref());
        let at = Some(script.map_or_else(|| self.tree.locate_node(wanted), |it| self.tree.locate(it.place())));
        let text = format!("{name} has a {measure}{}", if is_utility { "" } else { " above 0" });
        conditions.push(Condition { text, holds, actual: format!("it is {}", show(own)), at });
        let own = format!("the {measure} of {name} was {}", show(own));
        match last.filter(|_| holds).and_then(|last| Some((last.node, of(last.node)?))) {
            Some((blame, winner)) => {
                let clause = format!("{label} chose {} at {}, and {own}", winner.label, show(winner));
                Obstacle { clause, conditions, blame }
            }
            None => Obstacle { clause: own, conditions, blame: wanted },
        }
    }
}
