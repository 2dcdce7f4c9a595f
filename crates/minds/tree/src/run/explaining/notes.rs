//! A tick as notes. A node that runs on is one bar, however often it is ticked; one that ends at once is one mark.

use super::accounts::verb;
use super::{Happening, Tick, Visit, rank};
use crate::tree::{Kind, Status};
use mindwright_core::Set;
use mindwright_core::explain::{Attempt, Link, Note, Reason, Stretch, Trace};

impl<'a> Tick<'a> {
    fn link(self, node: usize) -> Link {
        Link::Own(self.tree.title(node).id.clone())
    }

    fn note(self, node: usize, stretch: Stretch, text: String) -> Note {
        let title = self.tree.title(node);
        let lane = match stretch {
            Stretch::Instant => "checks".into(),
            _ if self.tree.nodes[node].children().is_empty() => "leaves".into(),
            _ => format!("depth {}", title.depth),
        };
        Note::new(lane, text).of(&title.id).lying(stretch).making(self.link(node))
    }

    /// What let a node be ticked: a choice or the sibling before it, and the nearest node above that runs on.
    fn causes(self, visit: &Visit) -> Vec<Link> {
        let Some(parent) = visit.parent.map(|at| &self.visits[at]) else { return Vec::new() };
        let first = self.tree.nodes[parent.node].first as usize;
        let nearest = match self.kind(parent) {
            Kind::Utility(_) | Kind::Random(_) => Some(self.choice_link(parent.node)),
            _ if visit.node == first => None,
            Kind::Series { .. } | Kind::Reactive { .. } => Some(self.link(visit.node - 1)),
            Kind::IfThenElse | Kind::WhileDoElse => Some(self.link(first)),
            _ => None,
        };
        let mut above = std::iter::successors(Some(parent), |it| it.parent.map(|at| &self.visits[at]));
        let running = above.find(|it| it.status == Status::Running || it.before.status == Status::Running);
        nearest.into_iter().chain(running.map(|it| self.link(it.node))).collect()
    }

    fn choice_link(self, chooser: usize) -> Link {
        Link::Own(format!("choice of {}", self.tree.title(chooser).id))
    }

    fn reason(self, visit: &Visit) -> Reason {
        let measure = match self.kind(visit) {
            Kind::Find(query) => query.rank.as_ref().map(|(rank, sign)| {
                format!("{} {}", if *sign < 0.0 { "lowest" } else { "highest" }, self.tree.written(rank))
            }),
            _ => None,
        };
        let (candidates, conditions) = (visit.findings.candidates.clone(), visit.findings.tests.clone());
        Reason { measure: measure.unwrap_or_default(), candidates, conditions }
    }

    fn note_choice(self, visit: &Visit, chooser: &Visit, trace: &mut Trace) {
        let note = || {
            let text = format!("{} chooses {}", self.label(chooser.node), self.label(visit.node));
            Note { uses: self.causes(chooser), ..Note::new("choices", text).making(self.choice_link(chooser.node)) }
        };
        trace.note_with(note, || {
            let (mut candidates, id) = (visit.chosen_by.clone(), &self.tree.title(visit.node).id);
            candidates.iter_mut().for_each(|it| it.is_chosen = it.part.as_ref() == Some(id));
            let measure = if matches!(self.kind(chooser), Kind::Utility(_)) { "utility" } else { "weight" };
            Reason { measure: measure.into(), candidates: rank(candidates, 1.0), conditions: Vec::new() }
        });
    }

    fn note_start(self, visit: &'a Visit, trace: &mut Trace) {
        let begins = |text| Note { uses: self.causes(visit), ..self.note(visit.node, Stretch::Begins, text) };
        if let Some((action, order)) = &visit.started {
            let conditions = || [self.lead_up(visit), visit.findings.tests.clone()].concat();
            let reason = || Reason { conditions: conditions(), ..Reason::default() };
            trace.note_with(|| begins(order.clone()).making(Link::Action(*action)), reason);
        } else if visit.status == Status::Running
            && visit.before.status != Status::Running
            && !matches!(self.kind(visit), Kind::Act(_))
        {
            trace.note_with(|| begins(self.label(visit.node).into()), || self.reason(visit));
        }
    }

    fn has_bar(self, visit: &Visit) -> bool {
        let is_action = matches!(self.kind(visit), Kind::Act(_));
        !visit.is_halted && if is_action { visit.action.is_some() } else { visit.before.status == Status::Running }
    }

    fn note_end(self, visit: &Visit, trace: &mut Trace) {
        let note = || {
            let stretch = if self.has_bar(visit) { Stretch::Ends } else { Stretch::Instant };
            let uses = match (visit.action, self.last_child(visit)) {
                (Some(action), _) => vec![Link::Action(action)],
                (None, Some(child)) => vec![self.link(child.node)],
                (None, None) if stretch == Stretch::Ends => vec![self.link(visit.node)],
                (None, None) => self.causes(visit),
            };
            let attempt = match visit.status {
                Status::Failure => Attempt::Failed,
                Status::Skipped => Attempt::Skipped,
                Status::Success => Attempt::Succeeded,
                Status::Running | Status::Idle => Attempt::Ran,
            };
            Note {
                uses,
                attempt,
                ..self.note(visit.node, stretch, format!("{} {}", self.label(visit.node), verb(visit.status)))
            }
        };
        trace.note_with(note, || self.reason(visit));
    }

    /// A result that the step has `noted` is not told again, unless this tick starts an action.
    pub fn narrate(self, happenings: &[Happening], noted: &mut Set<(usize, u8)>, trace: &mut Trace) {
        if self.visits.iter().any(|visit| visit.started.is_some()) {
            noted.clear();
        }
        for happening in happenings {
            match *happening {
                Happening::Enters(at) => {
                    let visit = &self.visits[at];
                    let chooser = visit.parent.map(|at| &self.visits[at]);
                    if let Some(chooser) =
                        chooser.filter(|it| matches!(self.kind(it), Kind::Utility(_) | Kind::Random(_)))
                        && visit.before.status != Status::Running
                        && noted.insert((visit.node, Status::Idle as u8))
                    {
                        self.note_choice(visit, chooser, trace);
                    }
                    self.note_start(visit, trace);
                }
                Happening::Leaves(at) => {
                    let visit = &self.visits[at];
                    let is_news = self.has_bar(visit) || noted.insert((visit.node, visit.status as u8));
                    if visit.status != Status::Running && is_news {
                        self.note_end(visit, trace);
                    }
                }
                Happening::Halts(node) => trace.note(|| {
                    let text = format!("{} is halted", self.label(node));
                    Note { makes: Vec::new(), ..self.note(node, Stretch::Ends, text) }
                }),
            }
        }
    }
}
