//! Runs compiled code.

use super::Native;
use super::access::Location;
use super::heap::Value;
use super::node::{Logic, Node, Unary};
use crate::chart::{CodeId, Origin};
use crate::datum::Text;
use crate::model::{Outcome, Scope};
use crate::number;

pub struct Evaluator<'e, 's> {
    pub data: &'e mut Native,
    pub scope: &'e mut Scope<'s>,
}

impl<'s> Evaluator<'_, 's> {
    pub fn node(&self, code: CodeId) -> &'s Node {
        self.scope.chart.code(code).node.as_ref().expect("all the code of a native chart is compiled")
    }

    pub fn code(&mut self, code: CodeId) -> Outcome<Value> {
        self.evaluate(self.node(code))
    }

    pub fn origin(&mut self, origin: &Origin) -> Outcome<Value> {
        match origin {
            Origin::Code(code) => self.code(*code),
            Origin::Given(datum) => self.data.heap.import(datum, self.scope.meter),
        }
    }

    pub fn make(&mut self, values: usize) -> Outcome<u32> {
        self.data.heap.make(values, self.scope.meter)
    }

    pub fn evaluate(&mut self, node: &Node) -> Outcome<Value> {
        self.scope.meter.work(1)?;
        match node {
            Node::Constant(value) => Ok(value.clone()),
            Node::Name(slot) => self.read(*slot),
            Node::Local(local) => Ok(self.data.locals[*local].clone()),
            Node::Member(of, name, symbol) => {
                let of = self.evaluate(of)?;
                self.member(&of, name, *symbol)
            }
            Node::Group(inner) => self.evaluate(inner),
            Node::Binary(operator, pair) => {
                let (left, right) = (self.evaluate(&pair[0])?, self.evaluate(&pair[1])?);
                self.binary(*operator, &left, &right)
            }
            Node::Logic(logic, pair) => {
                let left = self.evaluate(&pair[0])?;
                let goes_on = match logic {
                    Logic::And => left.is_true(),
                    Logic::Or => !left.is_true(),
                    Logic::Otherwise => left.is_nothing(),
                };
                if goes_on { self.evaluate(&pair[1]) } else { Ok(left) }
            }
            Node::Choice(parts) => {
                let is_true = self.evaluate(&parts[0])?.is_true();
                self.evaluate(&parts[if is_true { 1 } else { 2 }])
            }
            Node::Unary(operator, operand) => self.unary(*operator, operand),
            Node::In(state) => Ok(Value::Flag(self.scope.active.has(*state))),
            Node::Call(function, arguments) => self.call(*function, arguments),
            Node::Method(method, parts) => self.method(*method, &parts[0], &parts[1..]),
            Node::Assign(..) | Node::Count { .. } | Node::Declare(_) => self.change(node),
            _ => self.compose(node),
        }
    }

    fn compose(&mut self, node: &Node) -> Outcome<Value> {
        match node {
            Node::List(items) => {
                let list = self.make(items.len())?;
                for item in items {
                    let item = self.evaluate(item)?;
                    self.data.heap[list].items.push(item);
                }
                Ok(Value::List(list))
            }
            Node::Table(fields) => {
                let table = self.make(2 * fields.len())?;
                for (key, value) in fields {
                    let value = self.evaluate(value)?;
                    self.data.heap[table].fields.insert(key.clone(), value);
                }
                Ok(Value::Table(table))
            }
            Node::Index(pair) => match self.evaluate(&pair[0])? {
                Value::Skipped => Ok(Value::Skipped),
                of => self.evaluate(&pair[1]).and_then(|key| self.index(&of, &key)),
            },
            Node::Optional(inner) => self.evaluate(inner).map(|it| if it.is_nothing() { Value::Skipped } else { it }),
            Node::Chain(inner) => {
                self.evaluate(inner).map(|it| if it == Value::Skipped { Value::Undefined } else { it })
            }
            _ => node.parts().try_fold(Value::Undefined, |_, part| self.evaluate(part)),
        }
    }

    fn change(&mut self, node: &Node) -> Outcome<Value> {
        let (place, stored, result) = match node {
            Node::Assign(None, pair) => {
                let (place, value) = (self.place(&pair[0])?, self.evaluate(&pair[1])?);
                (place, value.clone(), value)
            }
            Node::Assign(Some(operator), pair) => {
                let place = self.place(&pair[0])?;
                let (old, operand) = (self.load(&place)?, self.evaluate(&pair[1])?);
                let value = self.binary(*operator, &old, &operand)?;
                (place, value.clone(), value)
            }
            Node::Count { target, by, is_prefix } => {
                let place = self.place(target)?;
                let old = self.load(&place).and_then(|old| self.number(&old))?;
                (place, Value::Number(old + by), Value::Number(if *is_prefix { old + by } else { old }))
            }
            Node::Declare(slot) if self.is_missing(*slot) => {
                (Location::Name(*slot), Value::Undefined, Value::Undefined)
            }
            _ => return Ok(Value::Undefined),
        };
        self.store(place, stored, false).map(|()| result)
    }

    fn unary(&mut self, operator: Unary, operand: &Node) -> Outcome<Value> {
        let value = match operand {
            Node::Name(slot) if operator == Unary::TypeOf && self.is_missing(*slot) => Value::Undefined,
            _ => self.evaluate(operand)?,
        };
        Ok(match operator {
            Unary::Not => Value::Flag(!value.is_true()),
            Unary::Minus => Value::Number(-self.number(&value)?),
            Unary::Plus => Value::Number(self.number(&value)?),
            Unary::Invert => Value::Number(f64::from(!number::to_int32(self.number(&value)?))),
            Unary::TypeOf => Value::Text(Text::new_static(match value {
                Value::Undefined => "undefined",
                Value::Flag(_) => "boolean",
                Value::Number(_) => "number",
                Value::Text(_) => "string",
                _ => "object",
            })),
        })
    }
}
