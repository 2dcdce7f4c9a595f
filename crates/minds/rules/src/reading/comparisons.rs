//! Reads what is said of a value, such as `is at least 3` or `is north or south`.

use super::Reader;
use super::cursor::{Cursor, Read, pick};
use super::qualities::PLACES;
use super::values::Phrase;
use crate::program::{Comparison, Condition, Expression};
use mindwright_core::Type;

type Order = fn(Expression) -> Comparison;

pub const ORDERS: [(&str, Order); 12] = [
    ("more|greater|higher|larger|bigger|longer|later than", Comparison::Above),
    ("above|over|>", Comparison::Above),
    ("less|fewer|lower|smaller|shorter|earlier than", Comparison::Below),
    ("below|under|<", Comparison::Below),
    ("at least", Comparison::AtLeast),
    (">=", Comparison::AtLeast),
    ("no less|fewer than", Comparison::AtLeast),
    ("at most", Comparison::AtMost),
    ("<=", Comparison::AtMost),
    ("no more than", Comparison::AtMost),
    ("exactly", |value| Comparison::Is(vec![value])),
    ("equal to", |value| Comparison::Is(vec![value])),
];

pub fn negated_if(is_negated: bool, condition: Condition) -> Condition {
    if is_negated { Condition::Not(Box::new(condition)) } else { condition }
}

impl Reader<'_> {
    /// Reads what is said of `left`.
    pub fn comparison(&mut self, left: Phrase) -> Read<Condition> {
        let is_denied = self.words.eat("does|do not");
        if self.words.eat("includes|include|contains|contain") {
            let wanted = if left.holds == Type::Array { Type::Any } else { left.holds.clone() };
            let choices = Comparison::Is(self.choices(&wanted, "")?);
            return Ok(negated_if(is_denied, Condition::Compare(left.expression, choices)));
        }
        if is_denied || !self.words.sees("<|>|<=|>=") {
            self.words
                .need(if is_denied { "include" } else { "is|are|=|equals|drops|falls|rises" }, "`is` or `includes`")?;
        }
        self.predicate(left)
    }

    /// Reads what follows `is`.
    pub fn predicate(&mut self, mut left: Phrase) -> Read<Condition> {
        let is_negated = self.words.eat("not");
        let order = ORDERS[..10].iter().find(|(words, _)| self.words.sees(words));
        let comparison = if self.words.eat("unknown|nothing") {
            return Ok(negated_if(!is_negated, Condition::Compare(left.expression, Comparison::Known)));
        } else if self.words.eat("known") {
            Comparison::Known
        } else if order.is_some() || self.words.sees("between") {
            if !matches!(left.holds, Type::Number | Type::Any) {
                let message = format!("only a number can be `{}` another", self.words.quote(self.words.at));
                return Err(self.words.error(left.start, message));
            }
            match order {
                Some((words, order)) => (self.words.eat(words), order(self.amount()?)).1,
                None => (self.words.at += 1, self.bounds().map(|[least, most]| Comparison::Between(least, most))?).1,
            }
        } else if left.kind.is_some() && (self.is_quality(&left, self.words) || self.words.sees(PLACES)) {
            return Ok(negated_if(is_negated, self.qualities(&left)?));
        } else {
            _ = self.words.eat("exactly") || self.words.eat("equal to") || self.words.eat("either");
            if let Some(kind) = left.kind.clone().filter(|_| !self.starts_condition(self.words)) {
                match pick(&kind.attributes, "name", |attribute| &attribute.text) {
                    Some(name) if !self.words.sees("them|him|that") => left = self.part_of(&left, name),
                    None if !self.words.sees("them|him|that") => {
                        return Ok(negated_if(is_negated, self.quality(&left)?));
                    }
                    _ => {}
                }
            }
            let wanted = if left.kind.is_some() { Type::Link } else { left.holds.clone() };
            Comparison::Is(self.choices(&wanted, left.attribute.as_deref().unwrap_or_default())?)
        };
        Ok(negated_if(is_negated, Condition::Compare(left.expression, comparison)))
    }

    /// Reads a value, or several with `or` between them.
    fn choices(&mut self, wanted: &Type, what: &str) -> Read<Vec<Expression>> {
        let mut choices = vec![self.value_for(wanted, what)?];
        while let Some(next) =
            self.words.after(",? or").filter(|next| !self.starts_condition(*next)).or(listed(self.words))
        {
            self.words = next;
            choices.push(self.value_for(wanted, what)?);
        }
        Ok(choices)
    }
}

/// The place after a comma, if that is within a list such as `1, 2 or 3`.
fn listed(words: Cursor) -> Option<Cursor> {
    let mut item = words.after(",")?;
    while item.ahead(1).sees(",") && !item.ahead(2).sees("or") {
        item = item.ahead(2);
    }
    item.ahead(1).sees(",? or").then_some(words.ahead(1))
}
