//! Why a task got one method and not another, and so why the plan does not come to a part.

use super::Piece;
use super::trial::Trial;
use crate::logic::{Situation, Truth, Wording};
use crate::mind::acting::Turn;
use crate::model::{Model, ROOT, Tuple};
use crate::search::{Failure, Node, Progress, Request, Search};
use mindwright_core::Set;
use mindwright_core::explain::{Condition, Miss};

/// The work for a search on the side, with one method alone.
const EFFORT: u64 = 200_000;

impl Piece {
    fn is_in(self, node: &Node) -> bool {
        self == Piece::Task(node.task[0]) || node.method.map(Piece::Method) == Some(self)
    }

    /// Whether `method` is this piece or could come to it, other than by way of its own task again.
    fn lies_under(self, model: &Model, method: u32) -> bool {
        let (mut methods, mut next) = (Set::from_iter([method]), 0);
        while let Some(&below) = methods.get_index(next) {
            let heads = model.methods[below].subtasks.iter().map(|subtask| subtask.head);
            let heads = heads.filter(|head| *head != model.methods[method].task.head);
            if self == Piece::Method(below) || heads.clone().any(|head| self == Piece::Task(head)) {
                return true;
            }
            methods.extend(heads.flat_map(|head| &model.tasks[head].methods));
            next += 1;
        }
        false
    }
}

fn miss(summary: String, conditions: Vec<Condition>, blame: Option<String>) -> Miss {
    Miss { summary, conditions, blame, ..Miss::default() }
}

impl Turn<'_, '_> {
    fn asked(&self) -> Option<Piece> {
        Piece::find(self.model, self.step.trace.as_ref()?.why_not()?)
    }

    fn report(&mut self, miss: Miss) {
        self.step.trace.iter_mut().zip([miss]).for_each(|(trace, miss)| trace.miss(miss));
    }

    /// A method's conditions if they hold for `task`, or else what fails.
    fn applicability(&self, method: u32, task: &[u32], situation: &Situation) -> Result<Vec<Condition>, Miss> {
        let (model, own) = (self.model, &self.model.methods[method]);
        let mut values = vec![None; own.scope.arity];
        let is_typed = |values: &[Option<u32>]| {
            let mut pairs = own.scope.parameters().iter().zip(values);
            pairs.all(|(it, value)| value.is_none_or(|object| situation.is_member(object, it.kind)))
        };
        self.with_words(|words| {
            if !(own.task.unify(task, &mut values) && is_typed(&values)) {
                let (actual, at) = (format!("the task is {}", words.task(task)), Some(model.locate(own.task.at)));
                let summary = format!("its :task or the types of its parameters do not fit {}", words.task(task));
                return Err(miss(summary, vec![Condition { text: ":task".into(), holds: false, actual, at }], None));
            }
            let conditions = Trial::run(&own.scope, values, situation, words).unwrap_or_default();
            match conditions.last().filter(|last| !last.holds) {
                Some(it) => Err(miss(format!("{} failed: {}", it.text, it.actual), conditions, None)),
                None => Ok(conditions),
            }
        })
    }

    /// Adds to `conditions` the first reason that a search failed.
    fn failure_miss(&self, opening: &str, mut conditions: Vec<Condition>, failure: &Failure) -> Miss {
        let Failure { diagnostics, culprit } = failure;
        let reasons = &diagnostics[usize::from(diagnostics.len() > 1)..];
        conditions.extend(reasons.first().map(|reason| Condition {
            text: "the subtasks can be done".into(),
            holds: false,
            actual: reason.message.clone(),
            at: reason.location.as_deref().cloned(),
        }));
        let reasons = Vec::from_iter(reasons.iter().map(|reason| &*reason.message)).join("; ");
        let help = diagnostics.first().and_then(|it| it.help.as_ref()).map(|it| format!(" ({it})")).unwrap_or_default();
        let blame = culprit.filter(|task| *task != ROOT).map(|task| Piece::Task(task).id(self.model));
        miss(format!("{opening}: {reasons}{help}"), conditions, blame)
    }

    /// Why `method` gives no plan for the first of `tasks` and those after it; or its conditions, if it might.
    fn obstacle(&self, method: u32, tasks: Vec<Tuple>, situation: &Situation) -> Result<Vec<Condition>, Miss> {
        let conditions = self.applicability(method, &tasks[0], situation)?;
        let (program, banned) = (&self.design.program, self.state.banned.clone());
        let request = Request { tasks, banned, only: Some(method), ..Request::default() };
        let mut search = Search::new(program, situation, request, true);
        if !matches!(search.advance(program, EFFORT, &self.design.limits), Progress::Impossible) {
            return Ok(conditions);
        }
        let failure = self.with_words(|words| search.failure(program, words));
        Err(self.failure_miss("its precondition held, but no plan follows", conditions, &failure))
    }

    /// Why the task at a node has not this method, but another.
    pub(super) fn passed_over(&self, at: usize, method: u32, situation: &Situation) -> Miss {
        let course = &self.state.course;
        let chosen = course.nodes[at].method.unwrap_or(ROOT);
        let (name, is_ordered) = (Piece::Method(chosen).id(self.model), self.design.manner.is_ordered);
        let (found, why) = if is_ordered && chosen < method {
            (self.applicability(method, &course.nodes[at].task, situation), "is written first and gave a plan")
        } else {
            let tasks = course.rest(at).map(|node| node.task.clone()).collect();
            let why = if is_ordered { "was chosen when the plan was made" } else { "gave a plan first" };
            (self.obstacle(method, tasks, situation), why)
        };
        found.map_or_else(|it| it, |held| miss(format!("its precondition held, but {name} {why}"), held, Some(name)))
    }

    /// The task at a node keeps or takes its method. That is a miss for what only its other methods lead to.
    pub(super) fn account_for_node(&mut self, at: usize, situation: impl FnOnce(&Self) -> Situation) {
        let (model, node) = (self.model, &self.state.course.nodes[at]);
        let (Some(asked), Some(chosen)) = (self.asked(), node.method) else { return };
        if asked.is_in(node) || asked.lies_under(model, chosen) {
            return;
        }
        let ways = model.tasks[node.task[0]].methods.iter().copied().filter(|way| asked.lies_under(model, *way));
        let ways = Vec::from_iter(ways);
        if ways.is_empty() {
            return;
        }
        let situation = situation(self);
        for way in ways {
            let mut miss = self.passed_over(at, way, &situation);
            if asked != Piece::Method(way) {
                let name = Piece::Method(way).id(model);
                miss.summary = format!("it was not reached, as the method {name} was not used: {}", miss.summary);
                miss.blame = Some(name);
            }
            self.report(miss);
        }
    }

    /// No earlier method has taken over from the one at a node.
    #[cold]
    pub fn account_for_keeping(&mut self, at: usize) {
        let is_later = |it: Piece| matches!(it, Piece::Method(it) if self.state.course.nodes[at].method < Some(it));
        if !self.asked().is_some_and(is_later) {
            self.account_for_node(at, |turn| turn.state.situation(turn.model));
        }
    }

    /// The plan `nodes` is about to take the place of the one that there is.
    #[cold]
    pub fn account_for_plan(&mut self, nodes: &[Node]) {
        let (Some(asked), Some(first), course) = (self.asked(), nodes.first(), &self.state.course) else { return };
        let mut unbegun = course.nodes.iter().skip(course.next + usize::from(self.state.running.is_some()));
        let summary = if nodes.iter().any(|node| asked.is_in(node)) {
            return;
        } else if unbegun.any(|node| asked.is_in(node)) {
            "it was in the plan, but another plan took over before its turn"
        } else if !self.model.tasks[first.task[0]].methods.iter().any(|it| asked.lies_under(self.model, *it)) {
            "no method leads to it from the mind's task"
        } else {
            return;
        };
        self.report(miss(summary.into(), Vec::new(), None));
    }

    /// A search has found that there is no plan.
    #[cold]
    pub fn account_for_failure(&mut self, search: &Search, failure: &Failure) {
        let Some(asked) = self.asked() else { return };
        let whole = |conditions| self.failure_miss("there was no plan", conditions, failure);
        let mut miss = match asked {
            Piece::Method(method)
                if let Some((task, situation)) = search.opening(self.model.methods[method].task.head) =>
            {
                self.obstacle(method, vec![task], &situation).map_or_else(|it| it, whole)
            }
            _ => whole(Vec::new()),
        };
        miss.blame.take_if(|blame| *blame == asked.id(self.model));
        self.report(miss);
    }

    /// The conditions of a node that is in the plan, with its values.
    pub(super) fn conditions_at(&self, at: usize, situation: &Situation, words: &Wording) -> Vec<Condition> {
        let node = &self.state.course.nodes[at];
        let (scope, values) = match node.method {
            Some(method) => (&self.model.methods[method].scope, &node.values[..]),
            None => (&self.model.tasks[node.task[0]].scope, &node.task[1..]),
        };
        let values = (0..scope.arity).map(|at| values.get(at).copied()).collect();
        Trial::run(scope, values, situation, words).unwrap_or_default()
    }
}
