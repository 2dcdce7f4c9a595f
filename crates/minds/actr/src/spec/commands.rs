//! The commands that make and read specifications.

use super::matching::{self, character, is_marked};
use super::values::{Term, is_spec, register, release, release_all, resolve, unwrap, wrap};
use super::{Relation, is_variable};
use crate::commands::{ANY, Command, expander, function, optional};
use crate::engine::Engine;
use crate::modules::Faculty;
use mindwright_core::Set;
use mindwright_lisp::{Lisp, Res, Val};

pub(crate) const SPECS: Faculty = Faculty {
    commands: COMMANDS,
    begin: |_, lisp| {
        release_all(lisp);
        Ok(())
    },
    ..Faculty::PLAIN
};

const COMMANDS: &[Command] = &[
    expander("define-chunk-spec", |_, l, a| Ok(l.template("(define-chunk-spec-fct '$0)", &[l.rest(a[0])]))),
    function("define-chunk-spec-fct", 1, 3, |e, l, a| {
        let [extend, warn] = [1, 2].map(|index| a.get(index) != Some(&Val::NIL));
        let Some((terms, added)) = e.define_spec(l, a[0], extend, warn)? else { return Ok(Val::NIL) };
        let spec = wrap(l, &terms);
        l.return_values(&[spec, added])
    }),
    function("chunk-name-to-chunk-spec", 1, 1, |e, l, a| match e.model.chunks.find(a[0]) {
        Some(id) => Ok(wrap(l, &e.terms_of(id))),
        None => e.refuse(l, "Chunk-name-to-chunk-spec called with a non-chunk ~s.", a),
    }),
    function("chunk-difference-to-chunk-spec", 2, 2, difference),
    function("merge-chunk-specs", 2, 2, |e, l, a| match unwrap(l, a[0]).zip(unwrap(l, a[1])) {
        Some((first, second)) => Ok(wrap(l, &[first, second].concat())),
        None => e.refuse(l, "merge-chunk-specs requires two valid chunk-specs", &[]),
    }),
    function("slot-specs-to-chunk-spec-list", 1, 1, |_, l, a| joined(l, a[0])).anytime(),
    function("slot-specs-to-chunk-spec", 1, 1, |e, l, a| {
        let list = joined(l, a[0])?;
        Ok(e.define_spec(l, list, true, true)?.map(|(terms, _)| wrap(l, &terms)).into())
    }),
    function("act-r-chunk-spec-p", 1, 1, |_, l, a| Ok(is_spec(l, a[0]).into())).anytime(),
    function("chunk-spec-to-id", 1, 1, |_, l, a| Ok(is_spec(l, a[0]).then(|| register(l, a[0])).into())).anytime(),
    function("id-to-chunk-spec", 1, 1, |_, l, a| Ok(a[0].as_int().and_then(|_| resolve(l, a[0])).into())).anytime(),
    function("release-chunk-spec-id", 1, 1, |_, l, a| Ok(release(l, a[0]).into())).anytime(),
    function("chunk-spec-variable-p", 1, 2, |_, l, a| {
        Ok(is_marked(l, a[0], character(l, optional(a, 1)).unwrap_or('=')).into())
    })
    .anytime(),
    function("chunk-spec-slots", 1, 1, |e, l, a| match unwrap(l, a[0]) {
        Some(terms) => {
            let slots: Set<Val> = terms.iter().map(|term| term.slot).collect();
            Ok(l.list(&slots.into_iter().rev().collect::<Vec<_>>()))
        }
        None => e.refuse(l, "Chunk-spec-slots called with something other than a chunk-spec or chunk-spec-id", &[]),
    }),
    function("chunk-spec-slot-spec", 1, 2, |e, l, a| match unwrap(l, a[0]) {
        Some(terms) => {
            let chosen = terms.iter().filter(|term| optional(a, 1).some().is_none_or(|slot| slot == term.slot));
            let lists: Vec<Val> = chosen.map(|term| listed(l, term)).collect();
            Ok(l.list(&lists))
        }
        None => e.refuse(l, "Chunk-spec-slot-spec was not passed a valid chunk-spec or chunk-spec id", &[]),
    }),
    function("test-for-clear-request", 1, 1, |_, l, a| {
        Ok(match unwrap(l, a[0]).as_deref() {
            Some(&[Term { relation: Relation::Is, slot, value }]) if l.word(slot) == "CLEAR" => value,
            Some(&[Term { relation: Relation::Is, slot, value }]) => {
                (l.word(slot) == "CMD" && l.word(value) == "CLEAR").into()
            }
            _ => Val::NIL,
        })
    })
    .anytime(),
    function("slot-in-chunk-spec-p", 2, 2, |e, l, a| match unwrap(l, a[0]) {
        Some(terms) => {
            let counts = |term: &Term| is_variable(l, term.slot) || needs_filled(l, term).is_some();
            Ok(terms.iter().any(|term| term.slot == a[1] && counts(term)).into())
        }
        None => e.refuse(l, "Slot-in-chunk-spec-p called with something other than a chunk-spec or chunk-spec-id", &[]),
    }),
    function("chunk-spec-filled-slots", 1, 1, |e, l, a| mask(e, l, a[0], true)),
    function("chunk-spec-empty-slots", 1, 1, |e, l, a| mask(e, l, a[0], false)),
    function("slot-spec-modifier", 1, 1, |e, l, a| part(e, l, a[0], 0, "modifier")).anytime(),
    function("slot-spec-slot", 1, 1, |e, l, a| part(e, l, a[0], 1, "slot")).anytime(),
    function("slot-spec-value", 1, 1, |e, l, a| part(e, l, a[0], 2, "value")).anytime(),
    function("spec-slot-op", 1, 1, |_, l, a| Ok(l.first(a[0]))).anytime(),
    function("spec-slot-name", 1, 1, |_, l, a| Ok(l.second(a[0]))).anytime(),
    function("spec-slot-value", 1, 1, |_, l, a| Ok(l.second(l.rest(a[0])))).anytime(),
    function("pprint-chunk-spec", 1, 1, |e, l, a| {
        unwrap(l, a[0]).iter().flatten().try_for_each(|term| e.say_text(l, &term.line(l))).map(|()| Val::NIL)
    }),
    function("printed-chunk-spec", 1, 2, |_, l, a| {
        let Some(terms) = unwrap(l, a[0]) else { return Ok(Val::NIL) };
        let text: String = match optional(a, 1) {
            Val::NIL => terms.iter().map(|term| term.line(l) + "\n").collect(),
            _ => terms.iter().map(|term| flat(l, term)).collect::<Vec<_>>().join(" "),
        };
        Ok(l.string(text))
    }),
    function("chunk-spec-to-chunk-def", 1, 1, definition),
    function("verify-single-explicit-value", 4, 5, single_value),
    function("match-chunk-spec-p", 2, ANY, matching::matches),
    function("find-matching-chunks", 1, ANY, matching::find),
];

fn listed(lisp: &mut Lisp, term: &Term) -> Val {
    let sign = lisp.intern(term.relation.sign());
    lisp.list(&[sign, term.slot, term.value])
}

fn flat(lisp: &Lisp, term: &Term) -> String {
    let pair = format!("{} {}", lisp.show(term.slot), lisp.show(term.value));
    if term.relation == Relation::Is { pair } else { format!("{} {pair}", term.relation.sign()) }
}

fn joined(lisp: &mut Lisp, lists: Val) -> Res<Val> {
    let all = lisp.items(lists)?.into_iter().map(|list| lisp.items(list)).collect::<Res<Vec<_>>>()?;
    Ok(lisp.list(&all.concat()))
}

fn needs_filled(lisp: &Lisp, term: &Term) -> Option<bool> {
    term.relation.needs_filled(term.value).filter(|_| !lisp.is_keyword(term.slot))
}

/// The slots that must be `filled`, or else empty, as the bits of an integer.
fn mask(engine: &mut Engine, lisp: &mut Lisp, spec: Val, filled: bool) -> Res<Val> {
    let Some(terms) = unwrap(lisp, spec) else {
        let text = format!("Chunk-spec-{}-slots called with a non-chunk-spec", if filled { "filled" } else { "empty" });
        return engine.refuse(lisp, &text, &[]);
    };
    let chosen = terms.iter().filter(|term| needs_filled(lisp, term) == Some(filled));
    let slots: Vec<_> = chosen.filter_map(|term| engine.model.schema.slot(term.slot)).collect();
    crate::schema::mask(lisp, &slots)
}

fn part(engine: &mut Engine, lisp: &mut Lisp, list: Val, index: usize, name: &str) -> Res<Val> {
    if lisp.iter(list).count() == 3 {
        return Ok(lisp.iter(list).nth(index).into());
    }
    engine.refuse(lisp, &format!("Invalid slot-spec list ~s passed to slot-spec-{name}."), &[list])
}

/// The changes that would make the second chunk equal to the first.
fn difference(engine: &mut Engine, lisp: &mut Lisp, names: &[Val]) -> Res<Val> {
    let chunks = &engine.model.chunks;
    let Some((first, second)) = chunks.find(names[0]).zip(chunks.find(names[1])) else {
        let text = "Chunk-difference-to-chunk-spec called with ~s and ~s which are not both chunks.";
        return engine.refuse(lisp, text, names);
    };
    let extra = chunks[second].slots.iter().rev().filter(|(slot, _)| chunks[first].slots.get(*slot).is_nil());
    let emptied =
        extra.map(|(slot, _)| Term { relation: Relation::Is, slot: engine.model.schema.name(slot), value: Val::NIL });
    Ok(wrap(lisp, &emptied.chain(engine.terms_of(first)).collect::<Vec<_>>()))
}

pub(super) fn definition(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let Some(all) = unwrap(lisp, arguments[0]) else {
        return engine.refuse(lisp, "Chunk-spec-to-chunk-def called with something other than a chunk-spec.", &[]);
    };
    let terms: Vec<&Term> = all.iter().filter(|term| !lisp.is_keyword(term.slot)).collect();
    let mut bound = Set::default();
    let repeated = terms.iter().any(|term| match needs_filled(lisp, term) {
        Some(_) => !bound.insert(term.slot),
        None => bound.contains(&term.slot),
    });
    let fault = match () {
        () if all.iter().any(|term| is_variable(lisp, term.slot)) => "has variablized slots",
        () if all.iter().any(|term| is_variable(lisp, term.value)) => "has variables in the values",
        () if repeated => "may only specify a slot once",
        () if terms.iter().any(|term| term.relation != Relation::Is) => "may only use the = modifier",
        () if terms.is_empty() => return Ok(lisp.template("(isa chunk)", &[])),
        () => return Ok(lisp.list(&terms.iter().flat_map(|term| [term.slot, term.value]).collect::<Vec<_>>())),
    };
    engine.refuse(lisp, &format!("Chunk-spec {fault} in a call to chunk-spec-to-chunk-def."), &[])
}

/// `(verify-single-explicit-value spec slot module command [mark])`: the value, and whether it is the slot's only one.
fn single_value(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let (spec, slot, module, command) = (arguments[0], arguments[1], arguments[2], arguments[3]);
    let mark = arguments.get(4).map_or(Some('='), |mark| character(lisp, *mark));
    let terms = unwrap(lisp, spec).map(|terms| terms.into_iter().filter(|term| term.slot == slot).collect::<Vec<_>>());
    let marked = |value: Val| {
        value.is_symbol() && mark.is_some_and(|mark| lisp.name(value).starts_with(mark.to_ascii_uppercase()))
    };
    let (fault, subject) = match terms.as_deref() {
        None => ("~a is not a chunk-spec in ~a command to the ~s module.", spec),
        _ if engine.model.schema.slot(slot).is_none() => ("~s does not name a valid slot in the current model.", slot),
        Some(terms) if terms.iter().all(|term| term.relation.needs_filled(term.value).is_none()) => {
            ("~*~a command to ~s module requires a value for the ~0@*~a slot.", slot)
        }
        Some([_, _, ..]) if !lisp.is_keyword(slot) => {
            ("~a slot may only be specified once in a ~a command to the ~s module.", slot)
        }
        Some([term, ..]) if term.relation == Relation::Is && marked(term.value) => {
            ("~a slot must be explicit - not a variable in a ~a command to the ~s module.", slot)
        }
        Some([term, ..]) if term.relation == Relation::Is => return lisp.return_values(&[term.value, Val::T]),
        Some(_) => ("~a slot may only have the = modifier in a ~a command to the ~s module.", slot),
    };
    engine.refuse(lisp, fault, &[subject, command, module])?;
    lisp.return_values(&[Val::NIL, Val::NIL])
}
