//! The native data model: a subset of ECMAScript, compiled at load and run over plain data that can be saved.
//!
//! Promise: whatever it compiles gives what the full engine would, coercions and aliasing included.

mod access;
mod calls;
mod clauses;
mod evaluate;
mod heap;
mod node;
mod operators;
mod parse;
mod tokens;

pub use clauses::{clauses, terms};
pub use heap::Value;
pub use node::{Binary, Function, Method, Node, Unary};
pub use parse::{Names, compile, slot_of};
pub use tokens::is_variable_name;

use crate::chart::{Chart, CodeId, Origin, Slot};
use crate::datum::{Datum, Text};
use crate::model::{DataModel, Meter, Outcome, Scope, throw};
use evaluate::Evaluator;
use heap::Heap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Native {
    heap: Heap,
    /// By slot; nothing for a variable that does not exist yet.
    variables: Vec<Option<Value>>,
    /// `_event` and `_ioprocessors`, once code has asked for them.
    event: Option<Value>,
    processors: Option<Value>,
    /// The copies that `<foreach>` is going through.
    loops: Vec<Value>,
    #[serde(skip)]
    locals: Vec<Value>,
}

impl Native {
    pub fn new(chart: &Chart) -> Native {
        Native { variables: vec![None; chart.names.len()], ..Native::default() }
    }

    /// Whether code that is not the chart's own is true, and its value.
    pub fn try_out(&mut self, node: &Node, scope: &mut Scope<'_>) -> Outcome<(bool, Datum)> {
        let value = self.begin(scope).evaluate(node)?;
        Ok((value.is_true(), self.heap.export(&value, 0, scope.meter)?))
    }

    /// Between one piece of code and the next, every value is reached from here, so garbage can be collected.
    #[inline]
    fn begin<'e, 's>(&'e mut self, scope: &'e mut Scope<'s>) -> Evaluator<'e, 's> {
        if self.heap.is_due() {
            let held = self.variables.iter().chain([&self.event, &self.processors]).flatten();
            self.heap.collect(held.chain(&self.loops));
        }
        self.locals.clear();
        Evaluator { data: self, scope }
    }
}

impl DataModel for Native {
    fn test(&mut self, code: CodeId, scope: &mut Scope<'_>) -> Outcome<bool> {
        Ok(self.begin(scope).code(code)?.is_true())
    }

    fn value(&mut self, code: CodeId, scope: &mut Scope<'_>) -> Outcome<Datum> {
        let value = self.begin(scope).code(code)?;
        self.heap.export(&value, 0, scope.meter)
    }

    fn run(&mut self, script: CodeId, scope: &mut Scope<'_>) -> Outcome<()> {
        self.begin(scope).code(script).map(drop)
    }

    fn assign(&mut self, location: CodeId, value: &Origin, scope: &mut Scope<'_>) -> Outcome<()> {
        let mut evaluator = self.begin(scope);
        let value = evaluator.origin(value)?;
        let place = evaluator.place(evaluator.node(location))?;
        evaluator.store(place, value, true)
    }

    fn define(&mut self, name: &str, value: &Origin, scope: &mut Scope<'_>) -> Outcome<()> {
        let value = self.begin(scope).origin(value)?;
        if let Some(slot) = scope.chart.names.get_index_of(name) {
            self.variables[slot] = Some(value);
        }
        Ok(())
    }

    fn begin_loop(&mut self, array: CodeId, scope: &mut Scope<'_>) -> Outcome<usize> {
        let mut evaluator = self.begin(scope);
        let Value::List(list) = evaluator.code(array)? else { return throw("this is not an array") };
        let length = evaluator.data.heap[list].items.len();
        let copy = evaluator.slice(list, 0..length)?;
        self.loops.push(copy);
        Ok(length)
    }

    fn turn_loop(&mut self, at: usize, item: Slot, index: Option<Slot>, _: &mut Scope<'_>) -> Outcome<()> {
        if let Some(Value::List(list)) = self.loops.last() {
            self.variables[item.0 as usize] = self.heap[*list].items.get(at).cloned();
        }
        if let Some(index) = index {
            self.variables[index.0 as usize] = Some(Value::Number(at as f64));
        }
        Ok(())
    }

    fn end_loop(&mut self) {
        self.loops.pop();
    }

    fn change_event(&mut self) {
        self.event = None;
    }

    fn variables(&self, chart: &Chart, meter: &mut Meter) -> Vec<(Text, Option<Datum>)> {
        let held = chart.names.keys().zip(&self.variables).filter_map(|(name, value)| Some((name, value.as_ref()?)));
        held.map(|(name, value)| (name.clone(), self.heap.export(value, 0, meter).ok())).collect()
    }

    fn weight(&self) -> u64 {
        self.heap.weight()
    }
}
