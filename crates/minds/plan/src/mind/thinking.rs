//! Decides what to plan, searches in slices, and takes up the plan that is found.
//!
//! A plan that will not work is mended from the inside out: first the tasks that have not begun, then the innermost
//! one under way, and so on. What has been finished stays finished.

use super::Phase;
use super::acting::{PLAN, Turn};
use super::course::{Attempt, Course, Way};
use super::sensor::plain;
use crate::logic::{Situation, Wording};
use crate::model::{ROOT, Tuple};
use crate::search::{Node, Progress, Request, Search};
use mindwright_core::{Diagnostic, Ending, Value};

/// How many of a plan's actions a trace shows.
const SHOWN: usize = 40;

impl Turn<'_, '_> {
    pub fn review(&mut self) {
        self.state.phase = Phase::Acting;
        if self.state.course.nodes.is_empty() {
            let Some(task) = self.own_task() else { return };
            (self.state.course.nodes, self.state.fresh) = (vec![Node::new(task)], 0);
            self.state.attempts = self.state.course.repairs();
            return;
        }
        if !std::mem::replace(&mut self.state.is_sound, true) {
            let situation = self.situation();
            let flaw = self.flaw(None, situation);
            if flaw.is_some() || self.state.course.misfit.is_some() {
                if self.is_watched() {
                    let flaw = flaw.as_deref().unwrap_or("a method has changed");
                    self.trace(|_, _| format!("replan: {flaw}"));
                    self.tell_of_flaw(flaw);
                }
                (self.state.attempts, self.state.is_sound) = (self.state.course.repairs(), false);
                return;
            }
        }
        let state = &mut *self.state;
        if self.design.manner.interrupts {
            state.attempts =
                state.course.rivalries(&self.design.program, std::mem::take(&mut state.fresh), state.since_planned);
        }
    }

    /// Why a course will not work, in words. The mind's own is the default.
    fn flaw(&mut self, course: Option<&Course>, situation: Situation) -> Option<String> {
        let (model, state) = (self.model, &*self.state);
        let words = Wording { model, stranger: &|object| state.senses.things.name(model, object) };
        let course = course.unwrap_or(&state.course);
        course.flaw(model, situation, &state.banned, &words, &mut self.fuel).map(|flaw| course.describe(&flaw, &words))
    }

    /// The task that has the name of the action that it serves, with that action's arguments, or else its usual one.
    fn own_task(&mut self) -> Option<Tuple> {
        let (model, symbols, usual) = (self.model, &*self.step.symbols, Tuple::from_elem(ROOT, 1));
        let Some(kind) = self.design.served else { return Some(usual) };
        let Some((_, asked)) = self.state.senses.percepts.of_kind(kind).next() else {
            self.state.phase = Phase::Over;
            return None;
        };
        let attributes = asked.attributes.clone();
        let find =
            |name: &str| attributes.iter().find(|(own, _)| plain(symbols.name(*own)) == plain(name)).map(|(_, it)| it);
        let name = match find("name") {
            Some(Value::Text(text)) => plain(text),
            other => other.map(|value| plain(&value.describe(symbols))).unwrap_or_default(),
        };
        let is_asked = |task: &u32| !model.tasks[*task].is_action && plain(model.tasks.name(*task)) == name;
        let Some(head) = (ROOT + 1..model.tasks.count()).find(is_asked) else { return Some(usual) };
        let (scope, mut task) = (&model.tasks[head].scope, Tuple::from_elem(head, 1));
        for parameter in scope.parameters() {
            let Some(value) = find(&parameter.name[1..]) else {
                self.warn(model.error(scope.at, format!("`{name}` was asked for without `{}`", &parameter.name[1..])));
                self.give_up();
                return None;
            };
            task.push(self.state.senses.object(model, value, symbols));
        }
        Some(task)
    }

    /// Searches for the last attempt, for as long as the slice allows.
    pub fn think(&mut self) -> Result<(), Diagnostic> {
        let (program, Some(&attempt)) = (&self.design.program, self.state.attempts.last()) else { return Ok(()) };
        let mut search = self.state.search.take().unwrap_or_else(|| self.begin(attempt));
        let before = search.work;
        let progress = search.advance(program, self.slice.max(1), &self.design.limits);
        self.slice = self.slice.saturating_sub(search.work - before);
        match progress {
            Progress::Paused => self.state.search = Some(search),
            Progress::Limited(name) => return Err(self.with_words(|words| search.refuse(program, name, words))),
            Progress::Found(nodes) => {
                if !self.take_up(attempt, nodes) {
                    self.pass_over(attempt, None);
                }
            }
            Progress::Impossible => self.pass_over(attempt, Some(&search)),
        }
        Ok(())
    }

    fn begin(&mut self, Attempt { from, way }: Attempt) -> Search {
        let (mut situation, course) = (self.situation(), &self.state.course);
        if way == Way::Rewound {
            course.rewind(from, &mut situation);
        }
        let tasks: Vec<Tuple> = course.rest(from).map(|node| node.task.clone()).collect();
        self.slice = self.slice.saturating_sub((4 * situation.facts.len() + course.nodes.len() - from) as u64);
        let before = course.nodes[from].method.filter(|_| way == Way::Better);
        let request = Request { tasks, banned: self.state.banned.clone(), before, only: None, keeps_values: true };
        Search::new(&self.design.program, &situation, request, self.design.manner.is_ordered)
    }

    /// Makes a plan that was found the course, unless it rests on steps that were never taken.
    fn take_up(&mut self, Attempt { from, way }: Attempt, nodes: Vec<Node>) -> bool {
        let mut course = self.state.course.spliced(from, nodes);
        if from < self.state.course.next {
            let (mut shorter, situation) = (course.clone(), self.situation());
            shorter.skip_finished(self.model, &self.state.course);
            if shorter.next > from && self.flaw(Some(&shorter), situation).is_none() {
                course = shorter;
            } else if way == Way::Rewound {
                return false;
            }
        }
        if self.is_watched() {
            self.account_for_plan(&course.nodes);
        }
        let (model, old) = (self.model, &self.state.course);
        let mends = way != Way::Better && old.nodes[0].method.is_some();
        let is_same = |at: &usize| self.state.running.is_some() && course.nodes[*at].task == old.nodes[old.next].task;
        match course.next_action(model).filter(is_same) {
            Some(at) => course.next = at,
            None => self.cancel(),
        }
        self.state.course = course;
        self.add_bustle(PLAN);
        if self.is_watched() {
            self.trace(|state, words| describe(&state.course, from, words));
            self.tell_of_plan(|turn| turn.with_words(|words| describe(&turn.state.course, from, words)), mends);
            self.tell_of_tasks(from..self.state.course.next);
        }
        let state = &mut *self.state;
        state.attempts.clear();
        (state.since_planned, state.is_sound, state.phase, state.pardon) = (state.fresh, false, Phase::Reviewing, None);
        true
    }

    /// Goes on to the next attempt. If a repair has none, there is no plan.
    fn pass_over(&mut self, attempt: Attempt, failed: Option<&Search>) {
        self.state.attempts.pop();
        if attempt.way == Way::Better {
            if self.is_watched() {
                self.account_for_keeping(attempt.from);
            }
            return;
        }
        // The last attempt from the state as it is gives the reasons.
        let is_last = attempt.way == Way::Anew && self.state.attempts.iter().all(|it| it.way != Way::Anew);
        let should_warn = !self.state.has_warned && self.state.banned.is_empty();
        if let Some(search) = failed.filter(|_| is_last && (should_warn || self.step.trace.is_some())) {
            let failure = self.with_words(|words| search.failure(&self.design.program, words));
            self.account_for_failure(search, &failure);
            let reasons = failure.diagnostics;
            reasons.iter().for_each(|reason| self.tell_of_search(&reason.message));
            reasons.iter().for_each(|reason| self.trace(|_, _| reason.brief()));
            if should_warn {
                self.state.has_warned = true;
                reasons.into_iter().for_each(|reason| self.warn(reason));
            }
        }
        // If the facts changed during the search, it is reviewing again, and may yet find one.
        if self.state.attempts.is_empty() && self.state.phase == Phase::Acting {
            self.give_up();
        }
    }

    fn give_up(&mut self) {
        self.cancel();
        self.tell_of_no_plan("there is no plan");
        self.step.verdict = Some(Ending::Failed);
        if self.design.served.is_some() {
            self.start_over();
            self.state.phase = Phase::Over;
            return;
        }
        self.state.phase = Phase::Waiting;
        if !self.state.banned.is_empty() {
            self.state.pardon.get_or_insert(self.step.now + self.design.manner.retry);
        }
    }
}

/// A plan that is new from the node `from` on.
fn describe(course: &Course, from: usize, words: &Wording) -> String {
    let model = words.model;
    let mut actions =
        course.actions(model, course.next..course.nodes.len()).map(|at| words.task(&course.nodes[at].task));
    let shown: Vec<String> = actions.by_ref().take(SHOWN).collect();
    let method = course.nodes[from..].iter().filter_map(|node| node.method).find(|method| *method != ROOT);
    let method = method.map(|method| format!(" by {}", model.methods.name(method))).unwrap_or_default();
    format!("plan{method}: {}{}", shown.join(" "), if actions.next().is_some() { " ..." } else { "" })
}
