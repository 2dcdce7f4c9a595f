//! A production's conditions in its author's order and words, each with what it found.

use super::{Rule, SlotName, Statement, Term, Test};
use crate::buffers::BufferId;
use crate::engine::Engine;
use crate::explaining::{test_text, typed};
use crate::spec::{Pattern, Relation, Token};
use mindwright_core::Location;
use mindwright_core::explain::Condition;
use mindwright_lisp::{Lisp, Val};

fn place(lisp: &Lisp, token: Token) -> Option<Location> {
    lisp.locate(token.position).filter(|_| token.position > 0)
}

/// From the slot to its value, if they share a line.
fn place_of_pattern(lisp: &Lisp, pattern: &Pattern) -> Option<Location> {
    let mut start = place(lisp, pattern.slot)?;
    if let Some(end) = place(lisp, pattern.value).filter(|end| end.line == start.line && end.column > start.column) {
        start.length = end.column + end.length - start.column;
    }
    Some(start)
}

struct Findings<'a> {
    engine: &'a mut Engine,
    lisp: &'a mut Lisp,
    rule: &'a Rule,
    bindings: &'a mut [Val],
    /// The place among the rule's tests of the one that failed. With none, nothing is tested again.
    failure: Option<usize>,
}

impl Engine {
    /// Where the production that fired last asks `buffer` about this slot.
    pub fn place_of_request(&self, lisp: &Lisp, buffer: BufferId, slot: Val, relation: Relation) -> Option<Location> {
        let actions = &self.model.rules.rule(self.model.rules.last_fired?).actions;
        let request = actions.iter().find(|action| action.sign == '+' && action.buffer == buffer)?;
        let pattern = request.patterns.iter().find(|it| (it.slot.value, it.relation) == (slot, relation));
        pattern.and_then(|pattern| place_of_pattern(lisp, pattern)).or_else(|| place(lisp, request.head))
    }

    /// The conditions of a production that has matched. This changes nothing.
    pub(super) fn met_conditions(&mut self, lisp: &mut Lisp, rule: &Rule, bindings: &mut [Val]) -> Vec<Condition> {
        Findings { engine: self, lisp, rule, bindings, failure: None }.list()
    }

    /// Only for a twin. Matches a production, and gives its conditions up to the first that fails.
    pub(super) fn try_conditions(&mut self, lisp: &mut Lisp, rule: &Rule) -> Vec<Condition> {
        let bindings = &mut vec![Val::NIL; rule.variables.len()];
        let failed = self.first_failure(lisp, rule, &rule.tests, bindings).ok().flatten();
        let failure = failed.and_then(|failed| rule.tests.iter().position(|test| std::ptr::eq(test, failed)));
        // The matcher has an order of its own, so a condition that is written earlier may need a later binding.
        let untried = &rule.tests[failure.unwrap_or(rule.tests.len())..];
        for test in untried.iter().filter(|test| matches!(test, Test::Bind { .. } | Test::BindChunk { .. })) {
            _ = self.first_failure(lisp, rule, std::slice::from_ref(test), bindings);
        }
        let mut conditions = Findings { engine: self, lisp, rule, bindings, failure }.list();
        if let Some(test) = failed.filter(|_| conditions.iter().all(|condition| condition.holds)) {
            let (text, actual) = ("its other conditions".into(), self.reason(lisp, rule, test, bindings));
            conditions.push(Condition { text, holds: false, actual, at: place(lisp, rule.name) });
        }
        conditions
    }
}

impl Findings<'_> {
    fn list(&mut self) -> Vec<Condition> {
        let mut statements: Vec<&Statement> = self.rule.conditions.iter().collect();
        statements.sort_by_key(|statement| statement.head.position);
        let mut conditions = Vec::new();
        for statement in statements {
            match statement.sign {
                '!' => conditions.extend(self.evaluation(statement)),
                '?' => conditions.extend(statement.patterns.iter().filter_map(|it| self.query(statement, it))),
                _ if self.engine.is_searchable(statement.buffer) => conditions.extend(self.search(statement)),
                _ => {
                    conditions.push(self.fullness(statement));
                    conditions.extend(statement.patterns.iter().filter_map(|it| self.comparison(statement, it)));
                }
            }
        }
        conditions.truncate(conditions.iter().take_while(|condition| condition.holds).count() + 1);
        conditions
    }

    fn variable(&self, token: Token) -> Option<usize> {
        self.rule.variables.iter().position(|name| *name == token.value)
    }

    /// Nothing for a variable that has no value.
    fn value(&self, token: Token) -> Option<Val> {
        self.variable(token).map_or(Some(token.value), |variable| self.bindings[variable].some())
    }

    fn passes(&mut self, test: Test) -> bool {
        self.failure.is_none()
            || matches!(self.engine.first_failure(self.lisp, self.rule, &[test], self.bindings), Ok(None))
    }

    /// Whether the first of the rule's tests that `is_it` passed. Nothing if matching never came to it.
    fn outcome(&self, is_it: impl Fn(&Test) -> bool) -> Option<bool> {
        let Some(failure) = self.failure else { return Some(true) };
        self.rule.tests.iter().position(is_it).filter(|own| *own <= failure).map(|own| own < failure)
    }

    fn condition(&self, statement: &Statement, pattern: &Pattern, holds: bool, actual: String) -> Condition {
        let (lisp, lane) = (&*self.lisp, self.engine.lane(self.lisp, statement.buffer));
        let test = test_text(lisp, pattern.relation, pattern.slot.value, pattern.value.value);
        let remark = if statement.items.is_empty() { " (which its request implies)" } else { "" };
        let at = place_of_pattern(lisp, pattern).or_else(|| place(lisp, statement.head));
        Condition { text: format!("{}{lane}> {test}{remark}", statement.sign), holds, actual, at }
    }

    fn whole(&self, statement: &Statement, holds: bool, actual: String) -> Condition {
        let words = [&statement.head].into_iter().chain(&statement.items).map(|word| typed(self.lisp, word.value));
        Condition { text: words.collect::<Vec<_>>().join(" "), holds, actual, at: place(self.lisp, statement.head) }
    }

    fn fullness(&mut self, statement: &Statement) -> Condition {
        let (id, buffer) = (statement.buffer, self.engine.model.buffers[statement.buffer]);
        let state = match buffer.chunk {
            Some(_) => "is full",
            None if buffer.failure => "is empty, as its last request failed",
            None if self.engine.query(self.lisp, id, crate::buffers::Query::Busy) => "is empty, and its module is busy",
            None => "is empty",
        };
        let lane = self.engine.lane(self.lisp, id);
        let (text, actual) = (format!("={lane}>"), format!("the {lane} buffer {state}"));
        Condition { text, holds: buffer.chunk.is_some(), actual, at: place(self.lisp, statement.head) }
    }

    fn search(&self, statement: &Statement) -> Option<Condition> {
        let holds = self.outcome(|test| matches!(test, Test::Search { buffer, .. } if *buffer == statement.buffer))?;
        Some(self.whole(statement, holds, format!("{} chunk of its set matches", if holds { "a" } else { "no" })))
    }

    fn evaluation(&self, statement: &Statement) -> Option<Condition> {
        let form = statement.items.last()?.value;
        let index = self.rule.expressions.iter().position(|expression| expression.form == form)?;
        let holds = self.outcome(|test| matches!(test, Test::Evaluate(own) if *own as usize == index))?;
        let mut actual = format!("it gives {}", if holds { "a true value" } else { "nil" });
        let expression = &self.rule.expressions[index];
        let inputs = expression.arguments.iter().filter_map(|term| match term {
            Term::Variable(variable) => Some(variable),
            Term::Constant(_) => None,
        });
        for variable in inputs.chain(&expression.outputs).map(|variable| *variable as usize) {
            if self.bindings[variable].is_true() {
                actual += ", ";
                actual += &self.engine.slot_state(self.lisp, self.rule.variables[variable], self.bindings[variable]);
            }
        }
        Some(self.whole(statement, holds, actual))
    }

    fn query(&mut self, statement: &Statement, pattern: &Pattern) -> Option<Condition> {
        let (buffer, name, wanted) = (statement.buffer, pattern.slot.value, pattern.relation == Relation::Is);
        let value = if self.failure.is_some() { self.value(pattern.value)? } else { pattern.value.value };
        let known = self.engine.standard_query(self.lisp, buffer, name, value);
        let holds = self.passes(Test::Query { buffer, name, value: Term::Constant(value), known, wanted });
        let actual = match self.lisp.word(name) {
            "BUFFER" | "STATE" | "ERROR" => {
                let lane = self.engine.lane(self.lisp, buffer);
                format!("{lane} has {}", self.engine.buffer_state(self.lisp, buffer))
            }
            _ => format!("the module says {}", if holds == wanted { "yes" } else { "no" }),
        };
        Some(self.condition(statement, pattern, holds, actual))
    }

    fn comparison(&mut self, statement: &Statement, pattern: &Pattern) -> Option<Condition> {
        let (buffer, relation, name) = (statement.buffer, pattern.relation, self.value(pattern.slot)?);
        let slot = self.engine.model.schema.slot(name).map(SlotName::Fixed);
        let held: Val = slot.and_then(|slot| self.engine.read(buffer, slot, &[])).into();
        let mut actual = self.engine.slot_state(self.lisp, name, held);
        let holds = match self.value(pattern.value) {
            Some(wanted) => {
                if self.variable(pattern.value).is_some()
                    && (wanted != self.engine.visible(held) || relation != Relation::Is)
                {
                    actual += &format!(" and {}", self.engine.slot_state(self.lisp, pattern.value.value, wanted));
                }
                let has_shape = relation.needs_filled(wanted).is_none_or(|filled| filled == held.is_true());
                let test = slot.map(|slot| Test::Compare { buffer, slot, relation, value: Term::Constant(wanted) });
                self.failure.is_none() || has_shape && test.is_none_or(|test| self.passes(test))
            }
            None if relation == Relation::Is => held.is_true(),
            None => self.failure.is_none().then_some(true)?,
        };
        Some(self.condition(statement, pattern, holds, actual))
    }
}
