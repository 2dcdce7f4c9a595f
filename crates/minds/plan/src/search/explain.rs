//! Says why a search found no plan: which tasks were under way at its furthest dead end, and what stopped each method.

use super::Search;
use super::join::{Found, Join, Query};
use super::run::{NONE, Place, Run};
use crate::compile::{Check, Program, Stage};
use crate::logic::{Fuel, Situation, Truth, Wording};
use crate::model::{At, ROOT, Tuple, bracket};
use mindwright_core::{Diagnostic, Limits};

const EFFORT: u64 = 5_000_000;
const MOST_METHODS: usize = 12;
const MOST_TASKS: usize = 6;

/// Why there is no plan.
pub struct Failure {
    /// The task that failed, and then each reason.
    pub diagnostics: Vec<Diagnostic>,
    /// The innermost task or action that could not be done, unless that is the first that was asked for.
    pub culprit: Option<u32>,
}

/// A condition that stops a stage.
struct Obstacle {
    condition: String,
    at: At,
    /// The subtask that has it, and where that is written. The goal is a subtask with no name.
    subtask: Option<(Option<String>, At)>,
    head: Option<u32>,
}

struct Explainer<'a> {
    program: &'a Program,
    run: &'a Run,
    words: &'a Wording<'a>,
}

impl Search {
    /// The error for meeting the limit `name`.
    pub fn refuse(&self, program: &Program, name: &str, words: &Wording) -> Diagnostic {
        let explainer = Explainer { program, run: &self.runs[0], words };
        let open = explainer.open_tasks(explainer.run.items.len() as u32 - 1);
        let task = open.first().map(|(task, _)| *task).or(self.request.tasks.first()).filter(|task| task[0] != ROOT);
        let message = format!("planning met the limit `{name}`");
        let error = match task {
            Some(task) => program
                .model
                .error(program.model.tasks[task[0]].scope.at, format!("{message} in `{}`", words.task(task))),
            None => program.model.error(program.model.methods[ROOT].scope.at, message),
        };
        error.help(Limits::how_to_raise(name))
    }

    /// The first task of this kind that needed a method, and how things stood then.
    pub fn opening(&self, head: u32) -> Option<(Tuple, Situation)> {
        let run = &self.runs[self.current()];
        run.items.keys().find_map(|item| match item.place {
            Place::Open(task) if run.tuples[task as usize][0] == head => {
                Some((run.tuples[task as usize].clone(), run.facts.view(item.state).situation()))
            }
            _ => None,
        })
    }

    /// After [`Progress::Impossible`](super::Progress).
    pub fn failure(&self, program: &Program, words: &Wording) -> Failure {
        let (model, run) = (&program.model, &self.runs[self.current()]);
        let explainer = Explainer { program, run, words };
        let last = run.furthest(program);
        let (item, link) = run.item(last);
        let mut open = explainer.open_tasks(last);
        open.retain(|(task, _)| task[0] != ROOT);
        let mut failed = open.last().map(|(task, at)| (Some(words.task(task)), *at));
        let (mut reasons, view) = (Vec::new(), run.facts.view(item.state));
        let mut culprit =
            open.first().map(|(task, _)| *task).filter(|task| **task != self.request.tasks[0]).map(|it| it[0]);
        let mut blame = |stage: &Stage, values: Tuple| {
            let Some(Obstacle { condition, at, subtask, head }) = explainer.obstacle(stage, values, item.state) else {
                return;
            };
            culprit = head.filter(|_| reasons.is_empty()).or(culprit);
            let method = format!("the method `{}`", model.methods.name(stage.method));
            let who = match (&subtask, stage.method) {
                (Some((None, _)), _) => "the goal".to_owned(),
                (Some((Some(task), _)), ROOT) => format!("`{task}`"),
                (Some((Some(task), _)), _) => format!("`{task}`, in {method},"),
                (None, ROOT) => "the problem".to_owned(),
                (None, _) => method,
            };
            reasons.push(model.error(at, format!("{who} needs {condition}")));
            failed = failed.take().or(subtask);
        };
        match item.place {
            Place::Stage(stage, values) => blame(&program.stages[stage as usize], run.tuples[values as usize].clone()),
            Place::Open(task) => {
                let task = &run.tuples[task as usize];
                let allowed = model.tasks[task[0]].methods.iter().filter(|it| run.allows(&self.request, last, **it));
                for &method in allowed.take(MOST_METHODS) {
                    let stage = &program.stages[program.first_stages[method as usize] as usize];
                    Run::start_values(program, method, task).into_iter().for_each(|values| blame(stage, values));
                }
            }
            Place::Listed(at) => {
                let task = &self.request.tasks[at as usize];
                let scope = &model.tasks[task[0]].scope;
                (failed, culprit) = (Some((Some(words.task(task)), scope.at)), Some(task[0]));
                reasons.extend(view.unmet(scope, &task[1..], &mut Fuel(EFFORT)).map(|it| {
                    model.error(it.at, format!("it needs `{}`, which is false", words.condition(it, scope, &task[1..])))
                }));
            }
            Place::Done => {
                failed = Some((None, model.goal.at));
                reasons.extend(view.unmet(&model.goal, &[], &mut Fuel(EFFORT)).map(|it| {
                    model.error(
                        it.at,
                        format!("the goal needs `{}`, which is false", words.condition(it, &model.goal, &[])),
                    )
                }));
            }
        }
        let mut first = match failed {
            Some((Some(task), at)) => model.error(at, format!("there is no plan: the task `{task}` cannot be done")),
            Some((None, _)) => model.error(model.goal.at, "there is no plan: the tasks cannot reach the goal"),
            None => model.error(model.methods[ROOT].scope.at, "there is no plan"),
        };
        let mut help = Vec::new();
        if !open.is_empty() {
            let tasks: Vec<String> = open.iter().take(MOST_TASKS).map(|(task, _)| words.task(task)).collect();
            help.push(format!(
                "the furthest attempt stopped at {}, with {} of its actions done",
                tasks.join(" in "),
                link.steps
            ));
        }
        if let Some(action) = self.request.banned.last() {
            help.push(format!("`{}` has failed, and so was left out", words.task(action)));
        } else if let Some((task, _)) = open.first().filter(|_| reasons.is_empty()) {
            let why = format!("`{}` has no method for its arguments that comes to an end", words.task(task));
            reasons.push(model.error(model.tasks[task[0]].scope.at, why));
        }
        if model.methods.iter().any(|(_, method)| method.is_partial) {
            help.push("of each partial order, only one order was tried".to_owned());
        }
        first.help = Some(help.join("; ")).filter(|help| !help.is_empty());
        Failure { diagnostics: [first].into_iter().chain(reasons).collect(), culprit }
    }
}

impl<'a> Explainer<'a> {
    /// The tasks that are under way at an item, innermost first, each with where it is asked for.
    fn open_tasks(&self, mut number: u32) -> Vec<(&'a Tuple, At)> {
        let (model, run) = (&self.program.model, self.run);
        let mut open: Vec<(&Tuple, At)> = Vec::new();
        // The item by which the task found last was begun: its link and parent tell which subtask that was.
        let mut asker = None;
        while number != NONE {
            let (item, link) = run.item(number);
            if let (Some(begun), Some(last)) = (asker.take(), open.last_mut()) {
                let stage = match item.place {
                    Place::Stage(stage, _) => Some(stage),
                    _ => run.tuples.get_index(begun).map(|it: &Tuple| self.program.first_stages[it[0] as usize]),
                };
                if let Some(stage) = stage.map(|stage| &self.program.stages[stage as usize]) {
                    last.1 = model.methods[stage.method].subtasks[stage.position as usize].at;
                }
            }
            number = link.parent;
            if let Place::Open(task) = item.place {
                let task = &run.tuples[task as usize];
                open.push((task, model.tasks[task[0]].scope.at));
                let link = if number == NONE { run.item(run.calls[item.call as usize].waiters[0]).1 } else { link };
                (number, asker) = (link.parent, Some(link.method as usize));
            }
        }
        open
    }

    fn obstacle(&self, stage: &Stage, values: Tuple, state: u32) -> Option<Obstacle> {
        let (model, words) = (&self.program.model, self.words);
        let (method, mut fuel) = (&model.methods[stage.method], Fuel(EFFORT));
        let mut attempt = |checks: &[Check]| {
            let (mut join, view) = (Join::new(values.clone()), self.run.facts.view(state));
            (join.next(&Query { model, stage, checks, view }, 0, &mut fuel, 0), join)
        };
        let (Found::NoMore, Join { furthest, .. }) = attempt(&stage.checks) else { return None };
        let (passed, rest) = stage.checks.split_at(furthest as usize);
        let mut known: Vec<Option<u32>> = attempt(passed).1.values.into_iter().map(Some).collect();
        let first = self.program.first_stages[stage.method as usize] as usize;
        let later = &self.program.stages[first..][stage.position as usize + 1..method.subtasks.len().max(1)];
        for check in rest.iter().chain(later.iter().flat_map(|stage| &stage.checks)) {
            match check {
                Check::Match(it) => it.binds.iter().for_each(|(_, variable)| known[*variable as usize] = None),
                Check::Copy(variable, ..) | Check::Each(variable, _) => known[*variable as usize] = None,
                _ => {}
            }
        }
        let scope = &method.scope;
        let (condition, at, subtask) = match &rest[0] {
            Check::Literal(literal)
            | Check::Copy(_, _, literal)
            | Check::Match(crate::compile::Match { literal, .. }) => {
                (words.formula(&literal.formula(), scope, &known), literal.at, literal.subtask)
            }
            Check::Each(variable, kind) | Check::Inhabited(variable, kind) => {
                let (variable, kind) = (&scope.variables[*variable as usize].name, model.types.name(*kind));
                let condition = format!("an object of the type `{kind}` for `{variable}`, and there is none");
                return Some(Obstacle { condition, at: scope.at, subtask: None, head: None });
            }
            Check::OfMethod(at) => {
                let condition = &scope.conditions[*at as usize];
                (words.formula(condition, scope, &known), condition.at, None)
            }
            Check::OfAction(at) => {
                let values: Tuple = known.iter().map(|value| value.unwrap_or(0)).collect();
                let action = method.subtasks[stage.position as usize].ground(&values);
                let scope = &model.tasks[action[0]].scope;
                let condition = &scope.conditions[*at as usize];
                (words.condition(condition, scope, &action[1..]), condition.at, Some(stage.position))
            }
        };
        let head = subtask.and_then(|at| method.subtasks.get(at as usize)).map(|it| it.head);
        let subtask = subtask.map(|at| match method.subtasks.get(at as usize) {
            Some(it) => {
                let terms = it.terms.iter().map(|term| words.term(*term, scope, &known));
                (Some(bracket(model.tasks.name(it.head), terms)), it.at)
            }
            None => (None, model.goal.at),
        });
        Some(Obstacle { condition: format!("`{condition}`, which is false"), at, subtask, head })
    }
}
