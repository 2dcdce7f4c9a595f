//! Checks a plan in the competition's format against the model as it was written.
//!
//! Never here: anything that the compiler or the search works out.

use crate::logic::{Fuel, Situation, Truth, Wording};
use crate::model::{Method, Model, Named, ROOT, Tuple, bracket};
use mindwright_core::{Diagnostic, Limits, Map, Source};

struct Line<'a> {
    text: &'a str,
    task: Tuple,
    method: Option<u32>,
    children: Vec<&'a str>,
    /// The place in the plan of the first action at or below it.
    first: Option<usize>,
}

struct Checker<'a> {
    model: &'a Model,
    plan: &'a Source,
    words: Wording<'a>,
    /// By id.
    lines: Map<&'a str, Line<'a>>,
    fuel: Fuel,
}

pub fn verify(model: &Model, start: Situation, plan: &Source, limits: &Limits) -> Result<usize, Diagnostic> {
    let (words, fuel) = (Wording::new(model), Fuel(limits.load_work));
    let mut checker = Checker { model, plan, words, lines: Map::default(), fuel };
    let outcome = checker.read().and_then(|root| checker.follow(root, start));
    if checker.fuel.is_dry() {
        return Err(Diagnostic::error("the plan takes too much work to check").help(Limits::how_to_raise("load_work")));
    }
    outcome
}

impl<'a> Checker<'a> {
    /// `part` is a slice of the plan's text.
    fn error(&self, part: &str, message: impl Into<String>) -> Diagnostic {
        let start = part.as_ptr().addr() - self.plan.text().as_ptr().addr();
        Diagnostic::error(message).at(self.plan.locate(start..start + part.len()))
    }

    fn find<T>(&self, named: &Named<T>, what: &str, name: &str) -> Result<u32, Diagnostic> {
        let unknown = || self.error(name, format!("there is no {what} `{name}`")).suggest(name, named.names());
        named.find(name).ok_or_else(unknown)
    }

    /// Reads the lines, sees that they form one tree, and gives its root.
    fn read(&mut self) -> Result<usize, Diagnostic> {
        let (model, text, mut actions) = (self.model, self.plan.text(), 0);
        let start = text.find("==>").ok_or_else(|| self.error(&text[..0], "a plan starts with the line `==>`"))?;
        let body = text[start + 3..].split("<==").next().unwrap_or_default();
        for text in body.lines().map(|line| line.split(';').next().unwrap_or(line).trim()) {
            let is_gap = |it: char| it.is_whitespace() || matches!(it, '(' | ')' | '[' | ']' | ',');
            let words: Vec<&str> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
            let arrow = words.iter().position(|word| *word == "->").unwrap_or(words.len());
            let mut line =
                Line { text, task: Tuple::from_elem(ROOT, 1), method: None, children: Vec::new(), first: None };
            let id = match (&words[..arrow], &words[arrow..]) {
                ([], []) => continue,
                ([root, ids @ ..], []) if root.eq_ignore_ascii_case("root") => {
                    (line.method, line.children) = (Some(ROOT), ids.to_vec());
                    ""
                }
                // Some planners write the problem's network as a task of its own.
                ([id, "__top"], [_, _, ids @ ..]) => {
                    (line.method, line.children) = (Some(ROOT), ids.to_vec());
                    *id
                }
                ([id, name, arguments @ ..], rest @ ([] | [_, _, ..])) => {
                    line.task[0] = self.find(&model.tasks, "task or action", name)?;
                    for argument in arguments {
                        line.task.push(self.find(&model.objects, "object", argument)?);
                    }
                    match (rest, model.tasks[line.task[0]].is_action) {
                        ([], true) => (line.first, actions) = (Some(actions), actions + 1),
                        ([_, method, ids @ ..], false) => {
                            (line.method, line.children) =
                                (Some(self.find(&model.methods, "method", method)?), ids.to_vec());
                        }
                        (_, true) => return Err(self.error(name, format!("`{name}` is an action, and has no method"))),
                        (_, false) => return Err(self.error(name, format!("the task `{name}` needs a method"))),
                    }
                    *id
                }
                _ => {
                    return Err(
                        self.error(text, "expected `ID action ...`, `root ID...` or `ID task ... -> method ID...`")
                    );
                }
            };
            if self.lines.insert(id, line).is_some() {
                return Err(self.error(text, "an earlier line has the same id"));
            }
        }
        let root =
            self.lines.get_index_of("").ok_or_else(|| self.error(&text[start..], "the plan has no `root` line"))?;
        let (mut order, mut is_used, mut next) = (vec![(root, root)], vec![false; self.lines.len()], 0);
        is_used[root] = true;
        while let Some(&(parent, _)) = order.get(next) {
            for id in &self.lines[parent].children {
                let child =
                    self.lines.get_index_of(id).ok_or_else(|| self.error(id, format!("no line has the id {id}")))?;
                if std::mem::replace(&mut is_used[child], true) {
                    return Err(self.error(id, format!("{id} is a subtask twice")));
                }
                order.push((child, parent));
            }
            next += 1;
        }
        if let Some(unused) = is_used.iter().position(|is_used| !is_used) {
            return Err(self.error(self.lines[unused].text, "this is a subtask of nothing that the root leads to"));
        }
        for (child, parent) in order.iter().rev() {
            self.lines[*parent].first = [*child, *parent].iter().filter_map(|it| self.lines[*it].first).min();
        }
        Ok(if order.len() > 1 && self.lines[root].children.len() == 1 && self.lines[order[1].0].task[0] == ROOT {
            order[1].0
        } else {
            root
        })
    }

    fn follow(&mut self, root: usize, mut state: Situation) -> Result<usize, Diagnostic> {
        let (model, mut rest, mut done) = (self.model, vec![root], 0);
        while let Some(at) = rest.pop() {
            let Line { text, task, method, first, .. } = &self.lines[at];
            let (text, scope) = (*text, &model.tasks[task[0]].scope);
            if scope.arity != task.len() - 1 {
                return Err(self.error(text, format!("`{}` has {} parameters", model.tasks.name(task[0]), scope.arity)));
            }
            if let Some((it, object)) =
                scope.parameters().iter().zip(&task[1..]).find(|(it, object)| !model.has_type(**object, it.kind))
            {
                let (object, kind) = (model.objects.name(*object), model.types.name(it.kind));
                return Err(self.error(text, format!("`{object}` is not of the type `{kind}`")));
            }
            if let Some(method) = *method {
                rest.extend(self.decompose(at, method, &state)?.into_iter().rev());
                continue;
            }
            if *first != Some(done) {
                return Err(self.error(text, format!("the methods make this action number {} of the plan", done + 1)));
            }
            if let Some(unmet) = state.unmet(scope, &task[1..], &mut self.fuel) {
                let condition = self.words.condition(unmet, scope, &task[1..]);
                return Err(self.error(text, format!("this action needs `{condition}`, which is false")));
            }
            let mut changes = Vec::new();
            state.outcome(model, task, &mut changes, &mut self.fuel);
            state.apply(&changes);
            done += 1;
        }
        match state.unmet(&model.goal, &[], &mut self.fuel) {
            Some(it) => {
                let goal = self.words.condition(it, &model.goal, &[]);
                Err(model.error(it.at, format!("the goal `{goal}` is false at the end of the plan")))
            }
            None => Ok(done),
        }
    }

    /// A line's children in the order of its method's subtasks, if they are exactly those and the method applies.
    fn decompose(&mut self, at: usize, number: u32, state: &Situation) -> Result<Vec<usize>, Diagnostic> {
        let (model, line) = (self.model, &self.lines[at]);
        let (method, text) = (&model.methods[number], line.text);
        let who =
            if number == ROOT { "the problem".into() } else { format!("the method `{}`", model.methods.name(number)) };
        let mut head = vec![None; method.scope.arity];
        if !method.task.unify(&line.task, &mut head) {
            return Err(self.error(text, format!("{who} is not for `{}`", self.words.task(&line.task))));
        }
        let listed: Vec<usize> = line.children.iter().filter_map(|id| self.lines.get_index_of(id)).collect();
        let declared = method.subtasks.iter().map(|subtask| {
            let terms = subtask.terms.iter().map(|term| self.words.term(*term, &method.scope, &head));
            bracket(model.tasks.name(subtask.head), terms)
        });
        let mut refusal = format!("{who} has other subtasks than these, or in another order");
        let help = bracket("its subtasks are", declared.take(12));
        let help = if method.subtasks.is_empty() { "it has none" } else { &help[1..help.len() - 1] };
        if listed.len() != method.subtasks.len() {
            let message = format!("{who} has {} subtasks, and this line gives {}", method.subtasks.len(), listed.len());
            return Err(self.error(text, message).help(help));
        }
        for attempt in 0..3 {
            let children = match attempt {
                0 => listed.clone(),
                1 => method.written.iter().map(|at| listed[*at as usize]).collect(),
                _ => self.sorted(method, &listed, head.clone()),
            };
            let mut values = head.clone();
            let fits = method
                .subtasks
                .iter()
                .zip(&children)
                .all(|(it, child)| it.unify(&self.lines[*child].task, &mut values));
            if fits
                && children.len() == listed.len()
                && children.iter().filter_map(|it| self.lines[*it].first).is_sorted()
            {
                if self.applies(method, &values, state) {
                    return Ok(children);
                }
                refusal = format!("the precondition, constraints or types of {who} do not hold here");
            }
        }
        if method.is_partial {
            refusal += ": it has a partial order, and only the order nearest to the written one can be checked";
        }
        Err(self.error(text, refusal).help(help))
    }

    /// Gives each subtask the child whose actions come next if that fits, and otherwise one with no actions.
    fn sorted(&mut self, method: &Method, listed: &[usize], mut values: Vec<Option<u32>>) -> Vec<usize> {
        let (mut busy, mut empty): (Vec<usize>, Vec<usize>) =
            listed.iter().partition(|it| self.lines[**it].first.is_some());
        busy.sort_by_key(|child| std::cmp::Reverse(self.lines[*child].first));
        let pick = |subtask: &crate::model::Atom| {
            let mut fits = |child: &usize| {
                self.fuel.spend(1 + values.len()) && subtask.unify(&self.lines[*child].task, &mut values.clone())
            };
            let child =
                busy.pop_if(|child| fits(child)).or_else(|| Some(empty.remove(empty.iter().position(fits)?)))?;
            subtask.unify(&self.lines[child].task, &mut values).then_some(child)
        };
        method.subtasks.iter().map_while(pick).collect()
    }

    /// Whether the variables that the plan does not show have values with which the method's conditions hold.
    fn applies(&mut self, method: &Method, known: &[Option<u32>], state: &Situation) -> bool {
        let scope = &method.scope;
        let mut values = scope.values(&known.iter().map(|value| value.unwrap_or(0)).collect::<Vec<_>>());
        let is_typed = |(it, value): (&crate::model::Variable, &Option<u32>)| {
            value.is_none_or(|value| state.is_member(value, it.kind))
        };
        // Hidden variables are chosen in the order of their first mention, and each condition is tested once it can be.
        let (mut hidden, mut due) = (mindwright_core::Set::default(), vec![Vec::new(); known.len() + 1]);
        for condition in &scope.conditions {
            let mut level = 0;
            condition.each_test(&mut |_, terms| {
                for variable in terms.iter().filter_map(|it| it.variable()).filter(|it| known.get(*it) == Some(&None)) {
                    level = level.max(hidden.insert_full(variable).0 + 1);
                }
            });
            due[level].push(condition);
        }
        let has_objects = |it: &crate::model::Variable| !state.members(it.kind).is_empty();
        if !scope.parameters().iter().zip(known).all(is_typed) || !scope.parameters().iter().all(has_objects) {
            return false;
        }
        let mut tried: Vec<usize> = Vec::new();
        while self.fuel.spend(1) {
            if due[tried.len()].iter().all(|it| state.holds(it, scope, &mut values, &mut self.fuel)) {
                if tried.len() == hidden.len() {
                    return true;
                }
                tried.push(0);
            }
            loop {
                let Some(count) = tried.pop() else { return false };
                let variable = hidden[tried.len()];
                if let Some(object) = state.members(scope.variables[variable].kind).get(count) {
                    values[variable] = *object;
                    tried.push(count + 1);
                    break;
                }
            }
        }
        false
    }
}
