//! Specifications as Lisp values, and the numbers by which programs may name them.
//!
//! A value is a record of a relation, a slot's name and a value for each term, so any model can read it.

use super::{Constraint, Pattern, Relation, Spec, foreign_slot, tokens};
use crate::chunks::ChunkId;
use crate::engine::Engine;
use crate::output::literal;
use crate::schema::is_name;
use mindwright_lisp::{Lisp, Res, Val};

const TYPE: &str = "ACT-R-CHUNK-SPEC";

/// Hidden variables: the last number given out, and the pairs of each number in use with its specification.
const LAST_ID: &str = "%last-chunk-spec";
const IDS: &str = "%chunk-specs";

/// A constraint whose slot is a name. The slot and the value may be variables.
#[derive(Clone, Copy)]
pub(crate) struct Term {
    pub relation: Relation,
    pub slot: Val,
    pub value: Val,
}

pub(super) fn wrap(lisp: &mut Lisp, terms: &[Term]) -> Val {
    let fields: Vec<Val> =
        terms.iter().flat_map(|term| [Val::int(term.relation as i64), term.slot, term.value]).collect();
    let name = lisp.intern(TYPE);
    lisp.record(name, &fields)
}

pub(super) fn is_spec(lisp: &Lisp, value: Val) -> bool {
    lisp.as_record(value).is_some_and(|(name, _)| lisp.word(name) == TYPE)
}

/// The specification that `value` is, or is the number of.
pub(super) fn resolve(lisp: &mut Lisp, value: Val) -> Option<Val> {
    if value.as_int().is_none() {
        return is_spec(lisp, value).then_some(value);
    }
    let ids = lisp.internal(IDS);
    lisp.iter(lisp.global(ids).into()).find(|pair| lisp.first(*pair) == value).map(|pair| lisp.rest(pair))
}

pub(super) fn unwrap(lisp: &mut Lisp, value: Val) -> Option<Vec<Term>> {
    let value = resolve(lisp, value)?;
    let term = |fields: &[Val]| {
        let (_, relation) = *super::RELATIONS.get(usize::try_from(fields[0].as_int()?).ok()?)?;
        Some(Term { relation, slot: fields[1], value: fields[2] })
    };
    lisp.as_record(value)?.1.chunks_exact(3).map(term).collect()
}

pub(super) fn register(lisp: &mut Lisp, spec: Val) -> Val {
    let (last, ids) = (lisp.internal(LAST_ID), lisp.internal(IDS));
    let id = Val::int(lisp.global(last).and_then(Val::as_int).unwrap_or(0) + 1);
    let pair = lisp.cons(id, spec);
    let all = lisp.cons(pair, lisp.global(ids).into());
    lisp.set_global(last, id);
    lisp.set_global(ids, all);
    id
}

/// Frees a number, and tells whether it was in use.
pub(super) fn release(lisp: &mut Lisp, id: Val) -> bool {
    let ids = lisp.internal(IDS);
    let all = lisp.global(ids).into();
    let Some(found) = lisp.tails(all).find(|tail| lisp.first(lisp.first(*tail)) == id) else { return false };
    let newer: Vec<Val> = lisp.tails(all).take_while(|tail| *tail != found).map(|tail| lisp.first(tail)).collect();
    let kept = newer.into_iter().rfold(lisp.rest(found), |tail, pair| lisp.cons(pair, tail));
    lisp.set_global(ids, kept);
    true
}

pub(super) fn release_all(lisp: &mut Lisp) {
    let ids = lisp.internal(IDS);
    lisp.set_global(ids, Val::NIL);
}

impl Engine {
    pub(super) fn terms(&self, spec: &[Constraint]) -> Vec<Term> {
        let term = |&Constraint { relation, slot, value }| Term { relation, slot: self.model.schema.name(slot), value };
        spec.iter().map(term).collect()
    }

    /// The terms that say what a chunk holds.
    pub(super) fn terms_of(&self, id: ChunkId) -> Vec<Term> {
        let term = |(slot, value)| Term {
            relation: Relation::Is,
            slot: self.model.schema.name(slot),
            value: self.visible(value),
        };
        self.model.chunks[id].slots.newest_first().into_iter().rev().map(term).collect()
    }

    pub(super) fn constraints(&self, terms: &[Term]) -> Option<Spec> {
        let constraint =
            |&Term { relation, slot, value }| Some(Constraint { relation, slot: self.model.schema.slot(slot)?, value });
        terms.iter().map(constraint).collect()
    }

    /// A specification as programs see it.
    pub fn spec_value(&self, lisp: &mut Lisp, spec: &[Constraint]) -> Val {
        wrap(lisp, &self.terms(spec))
    }

    /// The specification that `value` is, or is the number of, unless a variable stands for one of its slots.
    pub fn as_spec(&self, lisp: &mut Lisp, value: Val) -> Option<Spec> {
        self.constraints(&unwrap(lisp, value)?)
    }

    /// Runs `body` with a number that names `spec` meanwhile, as hooks are given one.
    pub fn with_spec_id<T>(
        &mut self,
        lisp: &mut Lisp,
        spec: &[Constraint],
        body: impl FnOnce(&mut Engine, &mut Lisp, Val) -> Res<T>,
    ) -> Res<T> {
        let value = self.spec_value(lisp, spec);
        let id = register(lisp, value);
        let result = body(self, lisp, id);
        release(lisp, id);
        result
    }

    /// The specification that `given` is, is the number of, or describes as a list; nothing if it is wrong.
    pub fn parse_spec(&mut self, lisp: &mut Lisp, given: Val) -> Res<Option<Spec>> {
        if given.is_list() { self.read_spec(lisp, given) } else { Ok(self.as_spec(lisp, given)) }
    }

    /// The specification that a list describes.
    pub fn read_spec(&mut self, lisp: &mut Lisp, list: Val) -> Res<Option<Spec>> {
        Ok(self.define_spec(lisp, list, true, true)?.and_then(|(terms, _)| self.constraints(&terms)))
    }

    /// The terms of a list, and a list of the slots that they added; nothing, after a warning, if it is wrong.
    /// A new slot is a mistake unless it may `extend` chunks.
    pub fn define_spec(
        &mut self,
        lisp: &mut Lisp,
        list: Val,
        extend: bool,
        warn: bool,
    ) -> Res<Option<(Vec<Term>, Val)>> {
        let (items, mut added) = (tokens(lisp, list)?, Val::NIL);
        if let [name] = items[..] {
            return match self.model.chunks.find(name.value) {
                Some(id) => Ok(Some((self.terms_of(id), Val::NIL))),
                None => {
                    self.refuse(lisp, "define-chunk-spec's 1 parameter doesn't name a chunk: ~S", &[list]).map(|_| None)
                }
            };
        }
        let mut unusual = Vec::new();
        let patterns = self.describe(lisp, &items, |engine, lisp, kind, slot| {
            if !extend || !is_name(lisp, slot.value) {
                return Err(engine.bad_slot(lisp, slot));
            }
            engine.report(lisp, slot.position, engine.slot_problem(lisp, kind, slot.value));
            unusual.push((slot.value, kind.filter(|_| engine.model.schema.slot(slot.value).is_some())));
            engine.model.schema.edit().extend(slot.value);
            Ok(())
        });
        for (name, kind) in unusual {
            let mut note = name;
            if let Some(kind) = kind {
                self.warn(lisp, &literal(&foreign_slot(lisp, kind, name)), &[])?;
                note = lisp.template("(:mismatch $0 $1)", &[kind, name]);
            } else if warn {
                self.caution(lisp, "Chunks extended with slot ~s during a chunk-spec definition.", &[name])?;
            }
            added = lisp.cons(note, added);
        }
        let patterns = match patterns {
            Ok(patterns) => patterns,
            Err(mistake) => return self.admit(lisp, *mistake).map(|()| None),
        };
        Ok(Some((patterns.into_iter().map(Pattern::term).collect(), added)))
    }

    /// Prints a specification as `pprint-chunk-spec` does.
    pub fn print_spec(&mut self, lisp: &mut Lisp, spec: &[Constraint]) -> Res<()> {
        self.terms(spec).iter().try_for_each(|term| self.say_text(lisp, &term.line(lisp)))
    }
}

impl Pattern {
    pub(super) fn term(self) -> Term {
        Term { relation: self.relation, slot: self.slot.value, value: self.value.value }
    }
}

impl Term {
    pub(super) fn line(&self, lisp: &Lisp) -> String {
        let sign = if self.relation == Relation::Is { "" } else { self.relation.sign() };
        let lead = format!(" {sign:2} {} ", lisp.show(self.slot));
        format!("{lead}{}", lisp.print_at(self.value, true, lead.len()))
    }
}
