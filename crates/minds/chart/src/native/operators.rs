//! ECMAScript's coercions, and the operators that rest on them.

use super::evaluate::Evaluator;
use super::heap::Value;
use super::node::Binary;
use crate::datum::{DEEPEST, TOO_DEEP, Text};
use crate::model::{Outcome, throw};
use crate::number::{self, to_int32};
use std::cmp::Ordering;

fn of_numbers(operator: Binary, left: f64, right: f64) -> Value {
    let bits = |combine: fn(i32, i32) -> i32| Value::Number(combine(to_int32(left), to_int32(right)).into());
    match operator {
        Binary::Add => Value::Number(left + right),
        Binary::Subtract => Value::Number(left - right),
        Binary::Multiply => Value::Number(left * right),
        Binary::Divide => Value::Number(left / right),
        Binary::Remainder => Value::Number(left % right),
        Binary::Power => Value::Number(number::power(left, right)),
        Binary::BitAnd => bits(|left, right| left & right),
        Binary::BitOr => bits(|left, right| left | right),
        Binary::BitXor => bits(|left, right| left ^ right),
        Binary::Left => bits(|left, right| left << (right & 31)),
        Binary::Right => bits(|left, right| left >> (right & 31)),
        Binary::RightUnsigned => Value::Number((to_int32(left) as u32 >> (to_int32(right) & 31)).into()),
        _ => Value::Flag(is_in_order(operator, left.partial_cmp(&right))),
    }
}

fn is_in_order(operator: Binary, order: Option<Ordering>) -> bool {
    match operator {
        Binary::Less => order.is_some_and(Ordering::is_lt),
        Binary::AtMost => order.is_some_and(Ordering::is_le),
        Binary::Greater => order.is_some_and(Ordering::is_gt),
        Binary::AtLeast => order.is_some_and(Ordering::is_ge),
        Binary::Equal | Binary::Same => order.is_some_and(Ordering::is_eq),
        _ => !order.is_some_and(Ordering::is_eq),
    }
}

impl Evaluator<'_, '_> {
    pub fn number(&mut self, value: &Value) -> Outcome<f64> {
        Ok(match value {
            Value::Number(number) => *number,
            Value::Flag(flag) => f64::from(*flag),
            Value::Null => 0.0,
            Value::Text(_) | Value::List(_) => number::from_text(&self.text(value)?),
            _ => f64::NAN,
        })
    }

    /// Pays for going through the text once.
    pub fn text(&mut self, value: &Value) -> Outcome<Text> {
        Ok(match value {
            Value::Text(text) => self.scope.meter.work(text.len() as u64 / 32).map(|()| text.clone())?,
            Value::Number(number) => number::to_text(*number),
            Value::Flag(flag) => Text::new_static(if *flag { "true" } else { "false" }),
            Value::Null => Text::new_static("null"),
            Value::Undefined | Value::Skipped => Text::new_static("undefined"),
            Value::List(list) => self.join(*list, ",")?,
            Value::Table(_) | Value::Percept(_) => Text::new_static("[object Object]"),
        })
    }

    pub fn join(&mut self, list: u32, between: &str) -> Outcome<Text> {
        let mut joined = String::new();
        self.join_into(list, between, 0, &mut joined)?;
        Ok(joined.into())
    }

    fn join_into(&mut self, list: u32, between: &str, depth: usize, joined: &mut String) -> Outcome<()> {
        if depth > DEEPEST {
            return throw(TOO_DEEP);
        }
        for at in 0..self.data.heap[list].items.len() {
            let before = joined.len();
            joined.push_str(if at > 0 { between } else { "" });
            match self.data.heap[list].items[at].clone() {
                Value::List(inner) => self.join_into(inner, ",", depth + 1, joined)?,
                item if item.is_nothing() => {}
                item => joined.push_str(&self.text(&item)?),
            }
            self.scope.meter.work(1)?;
            self.data.heap.grow((joined.len() - before) as u64, self.scope.meter)?;
        }
        Ok(())
    }

    pub fn concatenate(&mut self, left: &Value, right: &Value) -> Outcome<Value> {
        let (left, right) = (self.text(left)?, self.text(right)?);
        self.data.heap.grow((left.len() + right.len()) as u64, self.scope.meter)?;
        Ok(Value::Text([left.as_str(), right.as_str()].into_iter().collect()))
    }

    pub fn is_same(&mut self, left: &Value, right: &Value) -> Outcome<bool> {
        if let Value::Text(text) = left {
            self.scope.meter.work(text.len() as u64 / 256)?;
        }
        Ok(left == right)
    }

    fn is_equal(&mut self, left: &Value, right: &Value) -> Outcome<bool> {
        let is_wordy = |value: &Value| value.is_object() || matches!(value, Value::Text(_));
        Ok(match (left, right) {
            _ if left.is_nothing() || right.is_nothing() => left.is_nothing() && right.is_nothing(),
            (Value::Text(_), Value::Text(_)) => self.is_same(left, right)?,
            _ if left.is_object() && right.is_object() => left == right,
            _ if is_wordy(left) && is_wordy(right) => self.text(left)? == self.text(right)?,
            _ => self.number(left)? == self.number(right)?,
        })
    }

    #[inline]
    pub fn binary(&mut self, operator: Binary, left: &Value, right: &Value) -> Outcome<Value> {
        match (left, right) {
            (Value::Number(left), Value::Number(right)) if operator != Binary::Has => {
                Ok(of_numbers(operator, *left, *right))
            }
            _ => self.coerce(operator, left, right),
        }
    }

    fn coerce(&mut self, operator: Binary, left: &Value, right: &Value) -> Outcome<Value> {
        let is_wordy = |value: &Value| value.is_object() || matches!(value, Value::Text(_));
        Ok(match operator {
            Binary::Same | Binary::Different => Value::Flag(self.is_same(left, right)? == (operator == Binary::Same)),
            Binary::Equal | Binary::Unequal => Value::Flag(self.is_equal(left, right)? == (operator == Binary::Equal)),
            Binary::Has => Value::Flag(self.has(right, left)?),
            Binary::Add if is_wordy(left) || is_wordy(right) => self.concatenate(left, right)?,
            Binary::Less | Binary::AtMost | Binary::Greater | Binary::AtLeast if is_wordy(left) && is_wordy(right) => {
                let (left, right) = (self.text(left)?, self.text(right)?);
                Value::Flag(is_in_order(operator, Some(left.encode_utf16().cmp(right.encode_utf16()))))
            }
            _ => of_numbers(operator, self.number(left)?, self.number(right)?),
        })
    }
}
