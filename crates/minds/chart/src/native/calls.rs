//! The built-in functions, and the methods of arrays and strings.

use super::evaluate::Evaluator;
use super::heap::{VALUE_BYTES, Value};
use super::node::{Function, METHODS, Method, Node};
use crate::datum::Text;
use crate::model::{Outcome, throw};
use smallvec::SmallVec;
use std::ops::Range;

type Values = SmallVec<[Value; 2]>;

fn no_such<T>(method: Method) -> Outcome<T> {
    throw(format!("this value has no method `{}`", METHODS.iter().find(|it| it.1 == method).map_or("", |it| it.0)))
}

impl Evaluator<'_, '_> {
    fn values(&mut self, nodes: &[Node]) -> Outcome<Values> {
        let mut values = Values::new();
        nodes.iter().try_for_each(|node| self.evaluate(node).map(|value| values.push(value)))?;
        Ok(values)
    }

    fn apply(&mut self, (parameters, body): (usize, &Node), item: &Value, at: usize) -> Outcome<Value> {
        let outer = self.data.locals.len();
        if parameters > 0 {
            self.data.locals.push(item.clone());
        }
        if parameters > 1 {
            self.data.locals.push(Value::Number(at as f64));
        }
        let result = self.evaluate(body);
        self.data.locals.truncate(outer);
        result
    }

    pub fn call(&mut self, function: Function, arguments: &[Node]) -> Outcome<Value> {
        if let Function::Lowest | Function::Highest = function {
            return self.best(arguments, if let Function::Lowest = function { -1.0 } else { 1.0 });
        }
        let values = self.values(arguments)?;
        let nth = |at: usize| values.get(at).unwrap_or(&Value::Undefined);
        let mut fold = |start: f64, combine: fn(f64, f64) -> f64| {
            values.iter().try_fold(start, |sum, value| Ok(combine(sum, self.number(value)?))).map(Value::Number)
        };
        Ok(match function {
            Function::Min => fold(f64::INFINITY, libm::fminimum)?,
            Function::Max => fold(f64::NEG_INFINITY, libm::fmaximum)?,
            Function::Hypot => fold(0.0, libm::hypot)?,
            Function::OfOne(compute) => Value::Number(compute(self.number(nth(0))?)),
            Function::OfTwo(compute) => Value::Number(compute(self.number(nth(0))?, self.number(nth(1))?)),
            Function::Random => Value::Number(self.scope.random.unit()),
            Function::Now => Value::Number(self.scope.now.millis() as f64),
            Function::In => {
                let id = self.text(nth(0))?;
                Value::Flag(self.scope.chart.ids.get(&id).is_some_and(|state| self.scope.active.has(*state)))
            }
            Function::Number => Value::Number(values.first().map_or(Ok(0.0), |value| self.number(value))?),
            Function::String => Value::Text(values.first().map_or(Ok(Text::default()), |value| self.text(value))?),
            Function::Boolean => Value::Flag(nth(0).is_true()),
            Function::IsNaN => Value::Flag(self.number(nth(0))?.is_nan()),
            Function::IsArray => Value::Flag(matches!(nth(0), Value::List(_))),
            Function::AnyOf | Function::Lowest | Function::Highest => {
                let Value::List(list) = nth(0) else { return throw("anyOf needs an array") };
                let items = &self.data.heap[*list].items;
                items.get((self.scope.random.unit() * items.len() as f64) as usize).cloned().unwrap_or_default()
            }
        })
    }

    /// The item with the greatest score times `sign`. Each that ties is as likely, and NaN never wins.
    fn best(&mut self, arguments: &[Node], sign: f64) -> Outcome<Value> {
        let (values, arrow) = match arguments {
            [_, Node::Arrow(parameters, body)] => (self.values(&arguments[..1])?, Some((*parameters, &**body))),
            _ => (self.values(arguments)?, None),
        };
        let Some(&Value::List(list)) = values.first() else { return throw("lowest and highest need an array") };
        let (mut best, mut top, mut ties) = (Value::Undefined, f64::NEG_INFINITY, 0.0);
        for at in 0..self.data.heap[list].items.len() {
            self.scope.meter.work(1)?;
            let item = self.data.heap[list].items.get(at).cloned().unwrap_or_default();
            let score = match (arrow, values.get(1)) {
                (Some(arrow), _) => self.apply(arrow, &item, at)?,
                (None, None | Some(Value::Undefined)) => item.clone(),
                (None, Some(key)) => self.index(&item, key)?,
            };
            let score = sign * self.number(&score)?;
            if score >= top {
                (ties, top) = (if score > top { 1.0 } else { ties + 1.0 }, score);
                if ties == 1.0 || self.scope.random.unit() * ties < 1.0 {
                    best = item;
                }
            }
        }
        Ok(best)
    }

    pub fn method(&mut self, method: Method, receiver: &Node, arguments: &[Node]) -> Outcome<Value> {
        match (self.evaluate(receiver)?, arguments) {
            (Value::Skipped, _) => Ok(Value::Skipped),
            (Value::List(list), [Node::Arrow(parameters, body)]) => self.go_through(method, list, (*parameters, body)),
            (_, [Node::Arrow(..)]) | (Value::Undefined | Value::Null, _) => no_such(method),
            (receiver, _) => match (self.values(arguments)?, &receiver) {
                (values, Value::List(list)) => self.of_list(method, *list, values),
                (values, Value::Text(_)) => self.of_text(method, receiver, &values),
                _ => no_such(method),
            },
        }
    }

    fn go_through(&mut self, method: Method, list: u32, arrow: (usize, &Node)) -> Outcome<Value> {
        let length = self.data.heap[list].items.len();
        let made = if matches!(method, Method::Filter | Method::Map) { self.make(length)? } else { 0 };
        for at in 0..length {
            let item = match self.data.heap[list].items.get(at) {
                Some(item) => item.clone(),
                None if matches!(method, Method::Find | Method::FindIndex) => Value::Undefined,
                None => continue,
            };
            let result = self.apply(arrow, &item, at)?;
            match (method, result.is_true()) {
                (Method::Map, _) => self.data.heap[made].items.push(result),
                (Method::Filter, true) => self.data.heap[made].items.push(item),
                (Method::Some, true) | (Method::Every, false) => return Ok(Value::Flag(method == Method::Some)),
                (Method::Find, true) => return Ok(item),
                (Method::FindIndex, true) => return Ok(Value::Number(at as f64)),
                _ => {}
            }
        }
        Ok(match method {
            Method::Filter | Method::Map => Value::List(made),
            Method::Some | Method::Every => Value::Flag(method == Method::Every),
            Method::FindIndex => Value::Number(-1.0),
            _ => Value::Undefined,
        })
    }

    pub fn slice(&mut self, list: u32, range: Range<usize>) -> Outcome<Value> {
        let copy = self.make(0)?;
        self.append(copy, list, range).map(|()| Value::List(copy))
    }

    fn append(&mut self, to: u32, from: u32, range: Range<usize>) -> Outcome<()> {
        self.data.heap.grow(VALUE_BYTES * range.len() as u64, self.scope.meter)?;
        for at in range {
            let item = self.data.heap[from].items[at].clone();
            self.data.heap[to].items.push(item);
        }
        Ok(())
    }

    /// The part of `length` things that the arguments of `slice` mean.
    fn stretch(&mut self, length: usize, values: &[Value]) -> Outcome<Range<usize>> {
        let mut bound = |at: usize, usual: usize| match values.get(at) {
            None | Some(Value::Undefined) => Ok(usual),
            Some(value) => self.number(value).map(|it| match it.trunc() {
                back if back < 0.0 => (length as f64 + back) as usize,
                forward => (forward as usize).min(length),
            }),
        };
        let (start, end) = (bound(0, 0)?, bound(1, length)?);
        Ok(start..end.max(start))
    }

    fn of_list(&mut self, method: Method, list: u32, values: Values) -> Outcome<Value> {
        let length = self.data.heap[list].items.len();
        match method {
            Method::Push => {
                self.data.heap.grow(VALUE_BYTES * values.len() as u64, self.scope.meter)?;
                self.data.heap[list].items.extend(values);
                Ok(Value::Number(self.data.heap[list].items.len() as f64))
            }
            Method::Shift if length > 0 => {
                self.scope.meter.work(length as u64 / 32).map(|()| self.data.heap[list].items.remove(0))
            }
            Method::Pop | Method::Shift => Ok(self.data.heap[list].items.pop().unwrap_or_default()),
            Method::IndexOf | Method::Includes => {
                let size = if let Value::Text(text) = &values[0] { text.len() as u64 / 64 } else { 0 };
                self.scope.meter.work(length as u64 * (1 + size) / 4)?;
                let is_nan = |value: &Value| matches!(value, Value::Number(number) if number.is_nan());
                let seeks_nan = method == Method::Includes && is_nan(&values[0]);
                let found =
                    self.data.heap[list].items.iter().position(|it| *it == values[0] || (seeks_nan && is_nan(it)));
                Ok(answer(method, found))
            }
            Method::Join => {
                let between =
                    values.first().filter(|it| **it != Value::Undefined).map_or(Ok(",".into()), |it| self.text(it))?;
                self.join(list, &between).map(Value::Text)
            }
            Method::Concat => {
                let joined = self.make(values.len())?;
                for value in [Value::List(list)].into_iter().chain(values) {
                    match value {
                        Value::List(more) => self.append(joined, more, 0..self.data.heap[more].items.len())?,
                        item => self.data.heap[joined].items.push(item),
                    }
                }
                Ok(Value::List(joined))
            }
            Method::Slice => self.stretch(length, &values).and_then(|range| self.slice(list, range)),
            _ => no_such(method),
        }
    }

    fn of_text(&mut self, method: Method, receiver: Value, values: &[Value]) -> Outcome<Value> {
        let text = self.text(&receiver)?;
        match method {
            Method::Concat => values.iter().try_fold(receiver, |all, more| self.concatenate(&all, more)),
            Method::StartsWith => Ok(Value::Flag(text.starts_with(self.text(&values[0])?.as_str()))),
            Method::EndsWith => Ok(Value::Flag(text.ends_with(self.text(&values[0])?.as_str()))),
            Method::IndexOf | Method::Includes => {
                let found = text.find(self.text(&values[0])?.as_str());
                Ok(answer(method, found.map(|at| text[..at].encode_utf16().count())))
            }
            Method::Slice => {
                let units: SmallVec<[u16; 32]> = text.encode_utf16().collect();
                let range = self.stretch(units.len(), values)?;
                self.data.heap.grow(range.len() as u64, self.scope.meter)?;
                let chars = char::decode_utf16(units[range].iter().copied());
                Ok(Value::Text(chars.map(|it| it.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()))
            }
            _ => no_such(method),
        }
    }
}

fn answer(method: Method, found: Option<usize>) -> Value {
    match method {
        Method::Includes => Value::Flag(found.is_some()),
        _ => Value::Number(found.map_or(-1.0, |at| at as f64)),
    }
}
