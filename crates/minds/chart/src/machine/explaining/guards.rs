//! A transition's condition, clause by clause and with its values.
//!
//! The clauses are run natively on a copy of the data, whichever model the chart has, so that nothing can change.
//! What only the full engine can run is left as one piece.

use super::shorten;
use crate::chart::{Code, CodeId, Origin, Place, Usage};
use crate::datum::Datum;
use crate::machine::Turn;
use crate::model::{DataModel, Failure, Model, Outcome, Scope};
use crate::native::{self, Names, Native};
use crate::picture;
use mindwright_core::explain::Condition;
use mindwright_core::{Location, Set};
use std::ops::Range;

/// A clause, and whether it holds if that could be found out.
pub struct Clause {
    range: Range<usize>,
    pub holds: Option<bool>,
    actual: String,
}

/// Whether a piece of code is true, and its value. Nothing if it cannot be run here.
fn evaluate(text: &str, data: &mut Native, scope: &mut Scope<'_>) -> Option<(bool, Datum)> {
    let (chart, symbols) = (scope.chart, &scope.surroundings.symbols);
    let (mut slots, mut built_ins) = (chart.names.clone(), Set::default());
    let names = Names { slots: &mut slots, built_ins: &mut built_ins, states: &chart.ids, symbols };
    let node = native::compile(text, Usage::Expression, names).ok()?;
    (slots.len() == chart.names.len()).then(|| data.try_out(&node, scope).ok())?
}

/// A percept is shown with its attributes.
fn unfold(datum: Datum, scope: &Scope<'_>) -> Datum {
    match datum {
        Datum::List(items) => Datum::List(items.into_iter().map(|item| unfold(item, scope)).collect()),
        Datum::Percept(id) => scope.picture.get(id).map_or(datum, |it| {
            Datum::Table(picture::fields(it.kind, &it.attributes, &scope.surroundings.several, scope.symbols))
        }),
        _ => datum,
    }
}

fn values(clause: &str, data: &Native, scope: &mut Scope<'_>) -> String {
    let random = scope.random.clone();
    let value = |term: &str| {
        let found = evaluate(term, &mut data.clone(), scope);
        *scope.random = random.clone();
        Some(format!("{term} is {}", shorten(unfold(found?.1, scope).quoted())))
    };
    Vec::from_iter(native::terms(clause).into_iter().filter_map(value)).join(", ")
}

impl Turn<'_, '_, '_> {
    /// What each clause of a condition would give now.
    pub(super) fn foresee(&mut self, code: CodeId) -> Vec<Clause> {
        let (chart, text) = (self.chart, &self.chart.code(code).text);
        let (random, meter) = (self.run.machine.random.clone(), self.run.machine.meter.clone());
        let (mut data, variables) = match &self.session.model {
            Model::Native(native) if chart.needs_engine.is_none() => (native.clone(), Vec::new()),
            model => (Native::new(chart), model.view().peek(chart, &mut meter.clone())),
        };
        let clauses = self.model(|_, scope| {
            for (name, value) in variables.into_iter().filter_map(|(name, value)| Some((name, value?))) {
                _ = data.define(&name, &Origin::Given(value), scope);
            }
            let clause = |range: Range<usize>| {
                let actual = values(&text[range.clone()], &data, scope);
                Clause { holds: evaluate(&text[range.clone()], &mut data, scope).map(|it| it.0), range, actual }
            };
            native::clauses(text).into_iter().map(clause).collect()
        });
        (self.run.machine.random, self.run.machine.meter) = (random, meter);
        clauses
    }

    /// Where some bytes of an attribute's value are written, with XML's references in it.
    fn locate_within(&self, code: &Code, range: &Range<usize>) -> Location {
        let written = &self.chart.source.text()[code.place.0 as usize..code.place.1 as usize];
        let in_file = |at: usize| {
            let width = |rest: &str| match rest.chars().next() {
                Some('&') => rest.find(';').map_or(1, |end| end + 1),
                first => first.map_or(0, char::len_utf8),
            };
            code.place.0 + code.text[..at].chars().fold(0, |at, _| at + width(&written[at..])) as u32
        };
        self.chart.locate(Place(in_file(range.start), in_file(range.end)))
    }

    /// The clauses up to the first that failed, given what really came of the whole.
    pub(super) fn reconcile(&self, code: CodeId, mut clauses: Vec<Clause>, outcome: &Outcome<bool>) -> Vec<Condition> {
        if !matches!(outcome, Ok(true)) {
            let at = clauses.iter().position(|it| it.holds != Some(true)).unwrap_or(0);
            let rest = clauses.split_off(at);
            let rest = if rest[0].holds == Some(false) && outcome.is_ok() { &rest[..1] } else { &rest[..] };
            let error = if let Err(Failure::Thrown(message)) = outcome {
                format!("it raises: {message}")
            } else {
                String::new()
            };
            let actual = [&error].into_iter().chain(rest.iter().map(|it| &it.actual)).filter(|it| !it.is_empty());
            let (range, actual) =
                (rest[0].range.start..rest[rest.len() - 1].range.end, Vec::from_iter(actual.cloned()));
            clauses.push(Clause { range, holds: Some(false), actual: actual.join("; ") });
        }
        let (code, count) = (self.chart.code(code), clauses.len());
        let condition = |(at, Clause { range, actual, .. }): (usize, Clause)| {
            let holds = at + 1 < count || matches!(outcome, Ok(true));
            Condition { at: Some(self.locate_within(code, &range)), text: code.text[range].into(), holds, actual }
        };
        clauses.into_iter().enumerate().map(condition).collect()
    }

    /// Tests a transition's condition, and keeps the account of it.
    #[cold]
    pub(in crate::machine) fn test_guard(&mut self, transition: u32, code: CodeId) -> Outcome<bool> {
        if !self.run.watch.as_ref().is_some_and(|watch| watch.wants_guards) {
            return self.test(code);
        }
        let (clauses, outcome) = (self.foresee(code), self.test(code));
        let conditions = self.reconcile(code, clauses, &outcome);
        if let Some(watch) = &mut self.run.watch {
            watch.guards.insert(transition, conditions);
        }
        outcome
    }

    #[cold]
    pub(in crate::machine) fn forget_guards(&mut self) {
        self.run.watch.iter_mut().for_each(|watch| watch.guards.clear());
    }
}
