//! Notes of plans, tasks, methods and actions. A link names a node by its place in the plan.

use super::Piece;
use crate::logic::Situation;
use crate::mind::acting::Turn;
use crate::model::ROOT;
use mindwright_core::ActionId;
use mindwright_core::explain::{Candidate, Link, Note, Reason, Stretch};
use std::ops::Range;

const MOST_CANDIDATES: usize = 30;

fn link(name: &str) -> Link {
    Link::Own(name.into())
}

fn node_link(kind: &str, at: usize) -> Link {
    Link::Own(format!("{kind} {at}"))
}

impl Turn<'_, '_> {
    #[inline]
    pub fn is_watched(&self) -> bool {
        self.step.trace.is_some()
    }

    fn tell(&mut self, note: impl FnOnce(&Self) -> Note, reason: impl FnOnce(&Self) -> Option<Reason>) {
        let Some(trace) = self.step.trace.as_ref().filter(|trace| trace.wants_notes()) else { return };
        let note = Note { reason: trace.wants_reasons().then(|| reason(self)).flatten().map(Box::new), ..note(self) };
        self.step.trace.iter_mut().zip([note]).for_each(|(trace, note)| trace.note(|| note));
    }

    /// How things stood when the plan came to a node.
    fn situation_at(&self, at: usize) -> Situation {
        let mut situation = self.state.situation(self.model);
        self.state.course.rewind(at, &mut situation);
        situation
    }

    /// A note of a node's task or action, which comes of the method above it and of the plan.
    fn node_note(&self, lane: &str, verb: &str, at: usize) -> Note {
        let course = &self.state.course;
        let above = course.above(at).next().filter(|above| course.nodes[*above].task[0] != ROOT);
        let uses = above.map(|above| node_link("method", above)).into_iter().chain([link("plan")]).collect();
        let text = self.with_words(|words| format!("{verb} {}", words.task(&course.nodes[at].task)));
        Note { uses, ..Note::new(lane, text).of(Piece::Task(course.nodes[at].task[0]).id(self.model)) }
    }

    fn reason_at(&self, at: usize) -> Option<Reason> {
        let (node, situation) = (&self.state.course.nodes[at], self.situation_at(at));
        let candidate = |&method: &u32| {
            let is_chosen = node.method == Some(method);
            let why_not = (!is_chosen).then(|| ("why not".into(), self.passed_over(at, method, &situation).summary));
            let (label, part) = (self.model.methods.name(method).into(), Some(Piece::Method(method).id(self.model)));
            Candidate { label, part, is_chosen, score: None, terms: Vec::from_iter(why_not) }
        };
        let others = self.model.tasks[node.task[0]].methods.iter().filter(|method| node.method != Some(**method));
        let candidates = node.method.iter().chain(others).take(MOST_CANDIDATES).map(candidate).collect();
        let conditions = self.with_words(|words| self.conditions_at(at, &situation, words));
        Some(Reason { measure: String::new(), candidates, conditions })
    }

    /// The plan has come to the tasks among these nodes.
    #[cold]
    pub fn tell_of_tasks(&mut self, nodes: Range<usize>) {
        for at in nodes {
            let Some(method) = self.state.course.nodes[at].method.filter(|method| *method != ROOT) else { continue };
            self.tell(|turn| turn.node_note("tasks", "begins", at).making(node_link("task", at)), |_| None);
            let note = |turn: &Self| {
                let note = Note::new("methods", format!("uses {}", turn.model.methods.name(method)));
                note.of(Piece::Method(method).id(turn.model))
                    .making(node_link("method", at))
                    .using(node_link("task", at))
            };
            self.tell(note, |turn| turn.reason_at(at));
            self.account_for_node(at, |turn| turn.situation_at(at));
        }
    }

    /// The next action begins: in the world if it has become an `action` there, and else only in the mind.
    #[cold]
    pub fn tell_of_start(&mut self, action: Option<ActionId>) {
        let at = self.state.course.next;
        let note = |turn: &Self| match action {
            Some(id) => turn.node_note("actions", "starts", at).lying(Stretch::Begins).making(Link::Action(id)),
            None => turn.node_note("actions", "thinks", at),
        };
        self.tell(note, |turn| turn.reason_at(at));
    }

    /// The next action is over, or never began if it has not become an `action`.
    #[cold]
    pub fn tell_of_end(&mut self, how: &str, action: Option<ActionId>) {
        let note = |turn: &Self| {
            let note = turn.node_note("actions", how, turn.state.course.next).lying(Stretch::Ends);
            let uses = action.map_or(note.uses.clone(), |action| vec![Link::Action(action)]);
            Note { uses, ..note.making(node_link("end", turn.state.course.next)) }
        };
        self.tell(note, |_| None);
    }

    #[cold]
    pub fn tell_of_flaw(&mut self, flaw: &str) {
        let note = |turn: &Self| {
            let (course, note) = (&turn.state.course, Note::new("planning", format!("replans: {flaw}")));
            let has_failed = course.nodes.get(course.next).is_some_and(|node| turn.state.banned.contains(&node.task));
            Note {
                uses: Vec::from_iter(has_failed.then(|| node_link("end", course.next))),
                ..note.making(link("flaw"))
            }
        };
        self.tell(note, |_| None);
    }

    /// There is a new plan, in these words. It `mends` a flaw, or else is the first or a better one.
    #[cold]
    pub fn tell_of_plan(&mut self, text: impl FnOnce(&Self) -> String, mends: bool) {
        let uses = Vec::from_iter(mends.then(|| link("flaw")));
        let note = |turn: &Self| Note::new("plan", text(turn)).lying(Stretch::Follows).making(link("plan"));
        self.tell(|turn| Note { uses, ..note(turn) }, |_| None);
    }

    /// The mind is left with no plan to follow.
    #[cold]
    pub fn tell_of_no_plan(&mut self, why: &str) {
        self.tell(|_| Note::new("plan", why).lying(Stretch::Ends), |_| None);
    }

    #[cold]
    pub fn tell_of_search(&mut self, text: &str) {
        self.tell(|_| Note::new("planning", text), |_| None);
    }
}
