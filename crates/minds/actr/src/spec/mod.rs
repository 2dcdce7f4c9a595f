//! Specifications: lists of constraints on slots, as written in rules and as sent to modules.

mod commands;
mod matching;
mod placing;
mod reading;
mod values;

pub(crate) use commands::SPECS;
pub(crate) use reading::{foreign_slot, next_query};

use crate::chunks::{Chunks, Slots};
use crate::engine::Engine;
use crate::schema::Slot;
use mindwright_core::Diagnostic;
use mindwright_lisp::{Lisp, Position, Res, Val};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Relation {
    Is,
    IsNot,
    Below,
    AtMost,
    Above,
    AtLeast,
}

const RELATIONS: [(&str, Relation); 6] = [
    ("=", Relation::Is),
    ("-", Relation::IsNot),
    ("<", Relation::Below),
    ("<=", Relation::AtMost),
    (">", Relation::Above),
    (">=", Relation::AtLeast),
];

impl Relation {
    pub fn sign(self) -> &'static str {
        RELATIONS[self as usize].0
    }

    /// The relation that `word` is the sign of.
    pub fn named(word: &str) -> Option<Relation> {
        RELATIONS.iter().find(|(sign, _)| *sign == word).map(|(_, relation)| *relation)
    }

    pub fn is_order(self) -> bool {
        !matches!(self, Relation::Is | Relation::IsNot)
    }

    /// Whether a slot that holds `held` stands in this relation to `wanted`.
    #[inline]
    pub fn holds(self, lisp: &mut Lisp, chunks: &Chunks, held: Val, wanted: Val) -> bool {
        if !self.is_order() {
            return chunks.same(lisp, held, wanted) == (self == Relation::Is);
        }
        let numbers = lisp.is_number(held) && lisp.is_number(wanted);
        numbers
            && lisp.compare(held, wanted).is_ok_and(|order| match order {
                Ordering::Less => matches!(self, Relation::Below | Relation::AtMost),
                Ordering::Equal => matches!(self, Relation::AtMost | Relation::AtLeast),
                Ordering::Greater => matches!(self, Relation::Above | Relation::AtLeast),
            })
    }

    /// Whether a slot must be filled, or must be empty, to stand in this relation to `wanted`.
    pub fn needs_filled(self, wanted: Val) -> Option<bool> {
        match self {
            Relation::Is => Some(wanted.is_true()),
            Relation::IsNot => wanted.is_nil().then_some(true),
            _ => Some(true),
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Constraint {
    pub relation: Relation,
    pub slot: Slot,
    pub value: Val,
}

impl Constraint {
    #[inline]
    pub fn admits(&self, lisp: &mut Lisp, chunks: &Chunks, slots: &Slots) -> bool {
        self.relation.holds(lisp, chunks, slots.get(self.slot), self.value)
    }
}

pub(crate) type Spec = Vec<Constraint>;

/// An item of a list, and where it was written.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Token {
    pub value: Val,
    pub position: Position,
}

pub(crate) fn tokens(lisp: &mut Lisp, list: Val) -> Res<Vec<Token>> {
    lisp.collect_items(list, |value, position| Token { value, position })
}

pub(crate) fn is_variable(lisp: &Lisp, value: Val) -> bool {
    lisp.word(value).strip_prefix('=').is_some_and(|name| !name.is_empty())
}

/// A constraint as it is written. The slot and the value may be variables.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Pattern {
    pub relation: Relation,
    pub slot: Token,
    pub value: Token,
}

/// Something wrong in a model: the reference's warnings, and our account of it.
pub(crate) struct Mistake {
    pub warnings: Vec<String>,
    pub position: Position,
    pub problem: Diagnostic,
}

impl Mistake {
    pub fn new(warning: String, at: Token, problem: Diagnostic) -> Box<Mistake> {
        Box::new(Mistake { warnings: vec![warning], position: at.position, problem })
    }

    /// Puts a more general warning first.
    pub fn after(mut self: Box<Self>, warning: String) -> Box<Mistake> {
        self.warnings.insert(0, warning);
        self
    }
}

pub(crate) type Parsed<T> = Result<T, Box<Mistake>>;

/// `items` as the reference prints their list after `lead`.
pub(crate) fn quoting(lisp: &mut Lisp, lead: &str, items: &[Token], end: &str) -> String {
    let list = lisp.list(&items.iter().map(|item| item.value).collect::<Vec<_>>());
    format!("{lead}{}{end}", lisp.print_at(list, true, lead.len()))
}

impl Engine {
    /// Prints a mistake's warnings and notes its diagnostic.
    pub fn admit(&mut self, lisp: &mut Lisp, mistake: Mistake) -> Res<()> {
        self.report(lisp, mistake.position, mistake.problem);
        mistake.warnings.iter().try_for_each(|warning| self.warn(lisp, &crate::output::literal(warning), &[]))
    }

    pub fn is_parameter(&self, lisp: &Lisp, slot: Slot) -> bool {
        lisp.is_keyword(self.model.schema.name(slot))
    }
}
