//! Finds what a node is about to test, and the values that it will meet. Whatever that changes is put back.

use super::{Findings, rank};
use crate::datum::Datum;
use crate::load::reread;
use crate::run::{Run, Subject};
use crate::script::{Expr, Function, Script};
use crate::tree::{Act, Given, Kind, Place, Query, Status, is_event};
use mindwright_core::explain::{Candidate, Condition};
use mindwright_core::{ObjectId, Value};

type Terms = Vec<(String, String)>;

fn in_words(terms: &Terms) -> String {
    Vec::from_iter(terms.iter().map(|(name, value)| format!("{name} is {value}"))).join(", ")
}

fn all_hold(tests: &[Condition]) -> bool {
    tests.iter().all(|test| test.holds)
}

impl Run<'_, '_> {
    /// `task` may run scripts and searches, but not tick.
    fn aside<T>(&mut self, task: impl FnOnce(&mut Self) -> T) -> T {
        let (entries, random, problem) = (self.entries.to_vec(), self.extras.random.clone(), self.problem.take());
        let before = (self.effects, self.work, self.subject);
        let result = task(self);
        self.entries.clone_from_slice(&entries);
        (self.extras.random, self.problem) = (random, problem);
        (self.effects, self.work, self.subject) = before;
        result
    }

    fn name_of(&self, expr: &Expr) -> Option<String> {
        let tree = self.tree;
        Some(match expr {
            Expr::Entry(slot) | Expr::EntryOr(slot, _) => tree.keys[*slot].name.clone(),
            Expr::One(at) => tree.spell(&tree.ones[*at]),
            Expr::Candidate => "it".into(),
            Expr::Own(name) => tree.spell(name),
            Expr::Reward => "value".into(),
            Expr::Path(start, names) => {
                names.iter().fold(self.name_of(start)?, |path, name| format!("{path}.{}", tree.spell(name)))
            }
            Expr::Call(Function::Now, _) => "now()".into(),
            Expr::Call(Function::Random, _) => "random()".into(),
            _ => return None,
        })
    }

    /// Adds each name in an expression with its value. It draws from the random stream as the expression would.
    fn gather(&mut self, expr: &Expr, terms: &mut Terms) {
        if let Some(name) = self.name_of(expr) {
            let value = self.look(expr).unwrap_or_default();
            let value = match self.items(&value).filter(|_| matches!(value, Datum::Several(..))) {
                Some(items) => Datum::List(Vec::from_iter(items.cloned()).into()),
                None => value.clone(),
            };
            let term = (name, self.tree.quote(&value, self.symbols()));
            return terms.extend((!terms.contains(&term)).then_some(term));
        }
        let inner: Vec<&Expr> = match expr {
            Expr::Prefix(_, inner) | Expr::Assign(_, _, inner) => vec![inner],
            Expr::Fold(first, rest) => [&**first].into_iter().chain(rest.iter().map(|it| &it.1)).collect(),
            Expr::Chain(first, rest) => [&**first].into_iter().chain(rest.iter().map(|it| &it.1)).collect(),
            Expr::Choice(parts) => parts.iter().collect(),
            Expr::Call(_, arguments) => arguments.iter().collect(),
            _ => Vec::new(),
        };
        inner.into_iter().for_each(|inner| self.gather(inner, terms));
    }

    fn terms_of(&mut self, expr: &Expr) -> Terms {
        let (random, mut terms) = (self.extras.random.clone(), Terms::new());
        self.gather(expr, &mut terms);
        self.extras.random = random;
        terms
    }

    pub(super) fn terms(&mut self, script: &Script) -> Terms {
        let Some((last, others)) = script.statements.split_last() else { return Terms::new() };
        self.aside(|run| run.run(others).map(|()| run.terms_of(&last.expr)).unwrap_or_default())
    }

    fn condition(&self, text: String, holds: bool, actual: String, place: Place) -> Condition {
        Condition { text, holds, actual, at: Some(self.tree.locate(place)) }
    }

    /// Runs a test, and gives what stands between its `&&`s, up to the first that fails.
    fn clauses(&mut self, script: &Script) -> Vec<Condition> {
        let Some((last, others)) = script.statements.split_last() else { return Vec::new() };
        let (written, mut tests) = (reread(&self.tree.files, last.place), Vec::new());
        _ = self.run(others);
        for (range, clause) in last.expr.clauses(&written.value) {
            let actual = in_words(&self.terms_of(&clause));
            let holds = self.evaluate(&clause).is_ok_and(|value| self.is_true(&value));
            if all_hold(&tests) {
                tests.push(self.condition(written.value[range.clone()].into(), holds, actual, written.place_of(range)));
            }
        }
        tests
    }

    pub(super) fn probe(&mut self, id: usize) -> Findings {
        let node = &self.tree.nodes[id];
        if node.conditions.is_none() && matches!(node.kind, Kind::Series { .. } | Kind::Reactive { .. } | Kind::Subtree)
        {
            return Findings::default();
        }
        self.aside(|run| {
            let mut findings = Findings::default();
            findings.guard = run.probe_guards(id, &mut findings.tests);
            if findings.guard.is_none() {
                run.probe_node(id, &mut findings);
            }
            findings
        })
    }

    fn probe_guards(&mut self, id: usize, tests: &mut Vec<Condition>) -> Option<&'static str> {
        let (conditions, status) = (self.tree.nodes[id].conditions.as_ref()?, self.marks[id].status);
        for (test, gives) in conditions.before.iter().filter(|_| status == Status::Idle) {
            let (text, actual) = (format!("!({})", self.tree.written(test)), in_words(&self.terms(test)));
            let holds = !self.test(test).unwrap_or(true);
            tests.push(self.condition(text, holds, actual, test.place()));
            match gives {
                _ if holds => {}
                Status::Failure => return Some("_failureIf"),
                Status::Success => return Some("_successIf"),
                _ => return Some("_skipIf"),
            }
        }
        tests.extend(self.clauses(conditions.during.as_ref().filter(|_| !status.is_complete())?));
        (!all_hold(tests)).then_some("_while")
    }

    fn probe_node(&mut self, id: usize, findings: &mut Findings) {
        let (tree, mark, tests) = (self.tree, self.marks[id], &mut findings.tests);
        let place = tree.labels[id].place;
        match &tree.nodes[id].kind {
            Kind::Condition(test) => tests.extend(self.clauses(test)),
            Kind::Precondition(test, _) if !mark.is_engaged => tests.extend(self.clauses(test)),
            Kind::Act(act) if !mark.is_engaged => self.probe_arguments(act, tests),
            Kind::Find(query) => self.probe_search(id, query, findings),
            Kind::Take(query) => self.probe_events(id, query, tests),
            Kind::Utility(ports) => findings.inertia = self.number(&ports[1]).unwrap_or(0.0),
            Kind::WasUpdated(slot) | Kind::IfUpdated(slot, _) if !mark.is_engaged => {
                let entry = &self.entries[*slot];
                let is_new = !entry.value.is_nothing() && entry.writes != mark.count;
                let text = format!("{} has been written since it last looked", tree.keys[*slot].name);
                let actual = in_words(&self.terms_of(&Expr::Entry(*slot)));
                tests.push(self.condition(text, is_new, actual, place));
            }
            Kind::Set(port, _) if self.look(&port.source).is_ok_and(|value| value.is_nothing()) => {
                let actual = in_words(&self.terms_of(&port.source));
                tests.push(self.condition("there is a value to set".into(), false, actual, port.place));
            }
            Kind::Switch(switch) => {
                let actual = in_words(&self.terms_of(&switch.variable));
                tests.push(self.condition("the variable picks a case".into(), true, actual, place));
            }
            _ => {}
        }
    }

    fn probe_arguments(&mut self, act: &Act, tests: &mut Vec<Condition>) {
        for argument in &act.arguments {
            let Given::Port(port) = &argument.given else { continue };
            let mut actual = in_words(&self.terms_of(&port.source));
            let datum = self.look(&port.source).unwrap_or_default();
            let holds = match self.fit(argument, &datum) {
                Ok(value) => value.is_some() || argument.field.as_ref().is_none_or(|field| field.is_optional),
                Err(problem) => {
                    actual = problem.message;
                    false
                }
            };
            let text = format!("{} has a value that fits", self.tree.spell(&argument.name));
            tests.push(self.condition(text, holds, actual, port.place));
            if !holds {
                return;
            }
        }
    }

    fn clauses_for(&mut self, query: &Query, subject: Subject) -> Vec<Condition> {
        self.subject = subject;
        query.test.as_ref().map(|test| self.clauses(test)).unwrap_or_default()
    }

    fn searched(&mut self, query: &Query) -> Vec<ObjectId> {
        let mut objects: Vec<ObjectId> = match query.among.as_ref().map(|among| self.value(among).unwrap_or_default()) {
            None => self.percepts.iter().map(|(object, _)| object).collect(),
            Some(Datum::Link(object)) => vec![object],
            Some(among) => {
                let link = |item: &Value| if let Value::Link(object) = item { Some(*object) } else { None };
                self.items(&among).into_iter().flatten().filter_map(link).collect()
            }
        };
        let is_of_kind = |kind| query.kind.as_ref().is_none_or(|name| name.is(kind, self.symbols()));
        objects.retain(|object| self.percepts.get(*object).is_some_and(|it| is_of_kind(it.kind)));
        objects
    }

    /// The tests are those of the object that it finds, or else of the one that comes nearest.
    fn probe_search(&mut self, id: usize, query: &Query, findings: &mut Findings) {
        let found = self.aside(|run| match (run.find(id, query), run.subject) {
            (Ok(Status::Success), Subject::Object(object)) => Some(object),
            _ => None,
        });
        let (objects, mut nearest) = (self.searched(query), Vec::new());
        let kind = query.kind.as_ref().map_or("object".into(), |kind| self.tree.spell(kind));
        let text = query.among.iter().fold(format!("some {kind} is perceived"), |text, among| {
            format!("{text} among {}", self.tree.written(among))
        });
        let actual = match objects.len() {
            0 => "there is none".into(),
            1 => "there is one".into(),
            count => format!("there are {count}"),
        };
        findings.tests.push(self.condition(text, !objects.is_empty(), actual, self.tree.labels[id].place));
        for object in objects {
            let (label, is_chosen) = (format!("{kind} #{}", object.0), found == Some(object));
            let mut tests = self.clauses_for(query, Subject::Object(object));
            let (mut score, mut terms) = (None, Terms::new());
            match (tests.last().filter(|test| !test.holds), &query.rank) {
                (Some(failed), _) => terms.push((format!("fails {}", failed.text), failed.actual.clone())),
                (None, Some((rank, _))) => {
                    terms = rank.statements.last().map(|last| self.terms_of(&last.expr)).unwrap_or_default();
                    score = self.measure(rank).ok().flatten();
                    let text = format!("{} is a number", self.tree.written(rank));
                    tests.extend(score.is_none().then(|| self.condition(text, false, in_words(&terms), rank.place())));
                }
                (None, None) => {}
            }
            if is_chosen || found.is_none() && tests.len() > nearest.len() {
                tests.iter_mut().for_each(|test| test.actual = format!("for {label}, {}", test.actual));
                nearest = tests;
            }
            findings.candidates.push(Candidate { label, part: None, is_chosen, score, terms });
        }
        findings.tests.extend(nearest);
        findings.candidates =
            rank(std::mem::take(&mut findings.candidates), query.rank.as_ref().map_or(1.0, |it| it.1));
    }

    fn probe_events(&mut self, id: usize, query: &Query, tests: &mut Vec<Condition>) {
        let wants_latest = query.latest.as_ref().is_some_and(|port| self.flag_or(port, false));
        let within = query.within.as_ref().and_then(|port| Some((self.length(port).ok()?, port.place)));
        let (mut nearest, mut count) = (None::<Vec<Condition>>, 0);
        for at in 0..self.extras.events.len() {
            let event = &self.extras.events[at];
            if !is_event(&query.kind, event.kind, self.symbols()) {
                continue;
            }
            let mut own = Vec::from_iter(within.map(|(within, place)| {
                let actual = format!("it came {} ms ago", (self.now.0.saturating_sub(event.time.0)) / 1000);
                self.condition(
                    format!("it came within {} ms", within.millis()),
                    event.time + within >= self.now,
                    actual,
                    place,
                )
            }));
            if all_hold(&own) {
                own.extend(self.clauses_for(query, Subject::Event(at)));
            }
            let worth = |tests: &[Condition]| (all_hold(tests), tests.len());
            if nearest.as_ref().is_none_or(|it| worth(&own) >= worth(it) && (wants_latest || !all_hold(it))) {
                nearest = Some(own);
            }
            count += 1;
        }
        let kind = query.kind.as_ref().map_or("reward".into(), |kind| self.tree.spell(kind));
        let actual = if count == 0 { "none waits to be taken".into() } else { format!("{count} not yet taken") };
        tests.push(self.condition(format!("some {kind} has come"), count > 0, actual, self.tree.labels[id].place));
        tests.extend(nearest.into_iter().flatten());
    }
}
