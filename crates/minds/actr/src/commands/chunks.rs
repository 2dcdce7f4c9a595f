//! Commands about chunks and their types.

use super::{Command, function, listed, map, optional, quoted};
use crate::chunks::ChunkId;
use crate::engine::Engine;
use crate::schema::{Slot, is_name};
use crate::spec::{Constraint, Relation, Spec};
use mindwright_lisp::{Lisp, Res, Val};

pub(super) const TABLE: &[Command] = &[
    listed("chunk-type", |e, l, a| match a[0] {
        Val::NIL => Ok(l.list(&e.model.schema.types.keys().copied().collect::<Vec<_>>())),
        definition => e.define_type(l, definition),
    }),
    quoted("chunk-type-p", 1, 1, |e, _, a| Ok(e.model.schema.types.contains_key(&a[0]).into())),
    quoted("chunk-type-slot-names", 1, 1, |e, l, a| {
        let slots = e.model.schema.types.get(&a[0]).into_iter().flat_map(|kind| &kind.slots);
        Ok(l.list(&slots.map(|(slot, _)| e.model.schema.name(*slot)).collect::<Vec<_>>()))
    }),
    function("extend-possible-slots", 1, 2, |e, l, a| match e.model.schema.slot(a[0]) {
        None if is_name(l, a[0]) => Ok((e.model.schema.edit().extend(a[0]), a[0]).1),
        _ if a.get(1) == Some(&Val::NIL) => Ok(Val::NIL),
        None => e.refuse(
            l,
            "~s cannot be used as a slot name because it does not start with an alphanumeric character.",
            &a[..1],
        ),
        Some(_) => e.warn(l, "~s already names a possible slot for chunks.", &a[..1]).map(|()| Val::NIL),
    }),
    listed("define-chunks", |e, l, a| e.define_chunks(l, a[0]).map(|made| names(e, l, made))),
    function("chunks", 0, 0, |e, l, _| Ok(l.list(&e.model.chunks.names().rev().collect::<Vec<_>>()))),
    quoted("chunk-p", 1, 1, |e, _, a| Ok(e.model.chunks.find(a[0]).is_some().into())),
    quoted("true-chunk-name", 1, 1, |e, _, a| Ok(e.model.chunks.true_name(a[0]))),
    quoted("new-name", 0, 1, |e, l, a| {
        let prefix = a.first().map_or("CHUNK".into(), |prefix| l.princ(*prefix));
        Ok(e.model.chunks.new_name(l, &prefix))
    }),
    listed("pprint-chunks", |e, l, a| {
        let all = if a[0].is_nil() { l.list(&e.model.chunks.names().rev().collect::<Vec<_>>()) } else { a[0] };
        map(e, l, all, |e, l, name| Ok(if e.print_chunk(l, name)? { name } else { l.keyword("ERROR") }))
    }),
    quoted("chunk-slot-value", 2, 2, |e, l, a| {
        with_chunk(e, l, a[0], |e, _, id| {
            Ok(e.visible(e.model.schema.slot(a[1]).map(|slot| e.model.chunks[id].slots.get(slot)).into()))
        })
    }),
    quoted("chunk-filled-slots-list", 1, 2, |e, l, a| {
        with_chunk(e, l, a[0], |e, l, id| {
            Ok(l.list(&e.model.chunks[id].slots.iter().map(|(slot, _)| e.model.schema.name(slot)).collect::<Vec<_>>()))
        })
    }),
    quoted("chunk-documentation", 1, 1, |e, l, a| {
        with_chunk(e, l, a[0], |e, _, id| Ok(e.model.chunks[id].documentation))
    }),
    quoted("chunk-copied-from", 1, 1, |e, l, a| {
        with_chunk(e, l, a[0], |e, l, id| {
            let from = e.model.chunks[id].copied_from;
            let values = [e.original(l, id).map(|_| from).into(), from];
            l.return_values(&values)
        })
    }),
    quoted("copy-chunk", 1, 1, |e, l, a| {
        with_chunk(e, l, a[0], |e, l, id| e.copy_chunk(l, id).map(|copy| e.model.chunks[copy].name))
    }),
    quoted("eq-chunks", 2, 2, |e, l, a| {
        with_chunk(e, l, a[0], |e, l, id| Ok((e.need_chunk(l, a[1])? == Some(id)).into()))
    }),
    quoted("equal-chunks", 2, 2, |e, l, a| {
        with_chunk(e, l, a[0], |e, l, id| {
            with_chunk(e, l, a[1], |e, l, other| Ok(e.model.chunks.have_same_slots(l, id, other).into()))
        })
    }),
    function("chunk-slot-equal", 2, 2, |e, l, a| Ok(e.model.chunks.same(l, a[0], a[1]).into())),
    quoted("set-chunk-slot-value", 3, 3, |e, l, a| {
        with_chunk(e, l, a[0], |e, l, id| match e.model.schema.slot(a[1]) {
            _ if e.model.chunks[id].immutable => e.refuse(l, "Cannot change contents of chunk ~s.", a),
            Some(slot) => e.modify_chunk(l, id, &vec![set(slot, a[2])]).map(|_| a[2]),
            None => e.refuse(
                l,
                "~s is not a valid slot name.  You can use extend-possible-slots to add it first if needed.",
                &a[1..],
            ),
        })
    }),
    super::expander("mod-chunk", |_, l, a| {
        Ok(l.template("(mod-chunk-fct '$0 '$1)", &[l.second(a[0]), l.rest(l.rest(a[0]))]))
    }),
    function("mod-chunk-fct", 2, 2, |e, l, a| {
        with_chunk(e, l, a[0], |e, l, id| {
            changes(e, l, "mod-chunk", a[1])?.map_or(Ok(Val::NIL), |spec| e.modify_chunk(l, id, &spec))
        })
    }),
    quoted("delete-chunk", 1, 1, delete),
    quoted("purge-chunk", 1, 1, |e, l, a| Ok(delete(e, l, a)?.is_true().into())),
];

pub(super) fn names(engine: &Engine, lisp: &mut Lisp, chunks: impl IntoIterator<Item = ChunkId>) -> Val {
    lisp.list(&chunks.into_iter().map(|id| engine.model.chunks[id].name).collect::<Vec<_>>())
}

fn with_chunk(
    engine: &mut Engine,
    lisp: &mut Lisp,
    name: Val,
    then: impl FnOnce(&mut Engine, &mut Lisp, ChunkId) -> Res<Val>,
) -> Res<Val> {
    engine.need_chunk(lisp, name)?.map_or(Ok(Val::NIL), |id| then(engine, lisp, id))
}

fn set(slot: Slot, value: Val) -> Constraint {
    Constraint { relation: Relation::Is, slot, value }
}

/// The changes that a list of slots and values asks for; nothing, after a warning, if it is wrong.
pub(super) fn changes(engine: &mut Engine, lisp: &mut Lisp, command: &str, list: Val) -> Res<Option<Spec>> {
    let (items, mut spec) = (crate::spec::tokens(lisp, list)?, Spec::new());
    if items.len() % 2 == 1 {
        return engine.refuse(lisp, &format!("Odd length modifications list in call to {command}."), &[]).map(|_| None);
    }
    for pair in items.chunks_exact(2) {
        let Some(slot) = engine.model.schema.slot(pair[0].value) else {
            engine.report(lisp, pair[0].position, engine.model.schema.undeclared(lisp, None, pair[0].value));
            return engine
                .warn(lisp, &format!("Invalid slot name ~s specified for {command}."), &[pair[0].value])
                .map(|()| None);
        };
        spec.push(set(slot, pair[1].value));
    }
    Ok(Some(spec))
}

fn delete(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let name = optional(arguments, 0);
    with_chunk(engine, lisp, name, |engine, lisp, id| match &engine.model.chunks[id] {
        chunk if chunk.immutable => {
            engine.refuse(lisp, "Cannot delete chunk ~s because it is marked as immutable.", &[name])
        }
        chunk if chunk.reusable => {
            engine.refuse(lisp, "Cannot delete chunk ~s because it is marked as reusable.", &[name])
        }
        _ => Ok((engine.model.chunks.forget(name), name).1),
    })
}
