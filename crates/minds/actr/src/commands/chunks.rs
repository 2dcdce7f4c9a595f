//! Commands about chunks and their types.

use super::{Command, function, listed, map, optional, quoted};
use crate::chunks::ChunkId;
use crate::engine::Engine;
use crate::schema::{Slot, mask};
use crate::spec::{Constraint, Relation, Spec};
use mindwright_lisp::{Lisp, Res, Val};

pub(super) const TABLE: &[Command] = &[
    listed("chunk-type", |e, l, a| match a[0] {
        Val::NIL => {
            let all = type_names(e, l);
            map(e, l, all, print_type)
        }
        definition => e.define_type(l, definition),
    }),
    quoted("pprint-chunk-type", 1, 1, |e, l, a| print_type(e, l, a[0])),
    quoted("chunk-type-p", 1, 1, |e, _, a| Ok(e.model.schema.types.contains_key(&a[0]).into())),
    function("all-chunk-type-names", 0, 0, |e, l, _| Ok(type_names(e, l))),
    function("chunk-type-possible-slot-names-fct", 1, 1, possible_slots),
    function("valid-slot-name", 1, 1, |e, _, a| Ok(e.model.schema.slot(a[0]).is_some().into())),
    function("valid-chunk-type-slot", 2, 2, |e, l, a| match e.model.schema.types.contains_key(&a[0]) {
        true => Ok(e.model.schema.allows(a[0], a[1]).into()),
        false => e.refuse(l, "Invalid chunk-type name ~s passed to valid-chunk-type-slot.", &a[..1]),
    }),
    function("extend-possible-slots", 1, 2, |e, l, a| e.extend_slots(l, a[0], a.get(1) != Some(&Val::NIL))),
    function("chunk-slots-vector", 1, 1, |e, l, a| {
        with_chunk(e, l, a[0], |e, l, id| mask(l, &e.model.chunks[id].slots.iter().map(|it| it.0).collect::<Vec<_>>()))
    }),
    function("slot-mask->names", 1, 1, |e, l, a| {
        let number = l.need_number(a[0]).map(|number| number.to_rational().to_integer())?;
        let chosen = (0..).zip(&e.model.schema.slots).filter(|(bit, _)| number.bit(*bit));
        Ok(l.list(&chosen.map(|(_, name)| *name).collect::<Vec<_>>()))
    }),
    listed("define-chunks", |e, l, a| e.define_chunks(l, a[0]).map(|made| names(e, l, made))),
    function("chunks", 0, 0, |e, l, _| all_chunks(e, l)),
    quoted("chunk-p", 1, 1, |e, _, a| Ok(e.model.chunks.find(a[0]).is_some().into())),
    listed("pprint-chunks", |e, l, a| print_chunks(e, l, a[0], false)),
    listed("pprint-chunks-plus", |e, l, a| print_chunks(e, l, a[0], true)),
    function("printed-chunk", 1, 2, |e, l, a| {
        let mut text = e.chunk_text(l, a[0])?.unwrap_or_default();
        if let Some(id) = e.model.chunks.find(a[0]).filter(|_| optional(a, 1).is_true()) {
            text = format!("{text}\n{}", parameters_text(e, l, id)?);
        }
        Ok(l.string(text))
    }),
    quoted("chunk-slot-value", 2, 2, |e, l, a| {
        with_chunk(e, l, a[0], |e, _, id| {
            Ok(e.visible(e.model.schema.slot(a[1]).map(|slot| e.model.chunks[id].slots.get(slot)).into()))
        })
    }),
    quoted("chunk-filled-slots-list", 1, 2, |e, l, a| {
        with_chunk(e, l, a[0], |e, l, id| {
            if optional(a, 1).is_true() {
                e.model.chunks[id].slots.sort();
            }
            let slots = e.model.chunks[id].slots.newest_first();
            Ok(l.list(&slots.iter().map(|(slot, _)| e.model.schema.name(*slot)).collect::<Vec<_>>()))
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
    quoted("eq-chunks", 2, 2, |e, l, a| Ok(both(e, l, a)?.is_some_and(|(first, second)| first == second).into())),
    quoted("equal-chunks", 2, 2, |e, l, a| {
        Ok(both(e, l, a)?.is_some_and(|(first, second)| e.model.chunks.have_same_slots(l, first, second)).into())
    }),
    quoted("merge-chunks", 2, 2, |e, l, a| match both(e, l, a)? {
        Some((kept, merged)) if e.model.chunks.have_same_slots(l, kept, merged) => {
            e.merge_chunks(l, kept, merged).map(|()| a[0])
        }
        _ => Ok(Val::NIL),
    }),
    function("chunk-slot-equal", 2, 2, |e, l, a| Ok(e.model.chunks.same(l, a[0], a[1]).into())),
    function("chunk-slot-not-equal", 2, 2, |e, l, a| Ok((!e.model.chunks.same(l, a[0], a[1])).into())),
    quoted("set-chunk-slot-value", 3, 3, set_slot),
    function("fast-set-chunk-slot-value-fct", 3, 3, set_slot),
    function("fast-chunk-slot-value-fct", 2, 2, |e, _, a| {
        let place = e.model.chunks.find(a[0]).zip(e.model.schema.slot(a[1]));
        Ok(e.visible(place.map(|(id, slot)| e.model.chunks[id].slots.get(slot)).into()))
    }),
    super::expander("mod-chunk", |_, l, a| {
        Ok(l.template("(mod-chunk-fct '$0 '$1)", &[l.second(a[0]), l.rest(l.rest(a[0]))]))
    }),
    function("mod-chunk-fct", 2, 2, |e, l, a| with_chunk(e, l, a[0], |e, l, id| modify(e, l, a[0], id, a[1]))),
    function("mod-chunk-with-spec-fct", 2, 2, |e, l, a| match e.model.chunks.find(a[0]).zip(e.as_spec(l, a[1])) {
        Some((id, mut spec)) => {
            spec.retain(|constraint| !e.is_parameter(l, constraint.slot));
            e.modify_chunk(l, id, &spec)
        }
        None => Ok(Val::NIL),
    }),
    function("make-chunk-immutable", 1, 1, |e, _, a| {
        Ok(e.model.chunks.find(a[0]).map(|id| e.model.chunks[id].immutable = true).is_some().into())
    }),
    function("make-chunk-reusable", 1, 1, |e, _, a| {
        let chunks = &mut e.model.chunks;
        let plain = chunks.find(a[0]).filter(|id| !chunks[*id].reusable && !chunks[*id].aliased);
        Ok(plain.map(|id| chunks[id].reusable = true).is_some().into())
    }),
    function("chunk-not-storable", 1, 1, |e, _, a| {
        Ok(e.model.chunks.find(a[0]).is_some_and(|id| e.model.chunks[id].reusable).into())
    }),
    function("copy-chunk-to-chunk-fct", 2, 2, |e, l, a| match both(e, l, a)? {
        Some((original, target)) if e.model.chunks[target].reusable && e.model.chunks[target].entry.is_none() => {
            e.copy_into(l, original, a[0], target).map(|()| a[1])
        }
        _ => Ok(Val::NIL),
    }),
    quoted("delete-chunk", 1, 1, delete),
    quoted("purge-chunk", 1, 1, |e, l, a| Ok((delete(e, l, a)?.is_true() && e.model.chunks.release(l, a[0])).into())),
];

fn type_names(engine: &Engine, lisp: &mut Lisp) -> Val {
    lisp.list(&engine.model.schema.types.keys().copied().collect::<Vec<_>>())
}

fn print_type(engine: &mut Engine, lisp: &mut Lisp, name: Val) -> Res<Val> {
    let schema = &engine.model.schema;
    let Some(kind) = schema.types.get(&name) else {
        return engine.refuse(lisp, "~s does not name a chunk-type in the current model.", &[name]);
    };
    let mut arguments = vec![name, lisp.list(&kind.parents), kind.documentation];
    let named = kind.slots.iter().filter(|(slot, _)| schema.name(*slot).is_true());
    arguments.extend(named.flat_map(|(slot, default)| [schema.name(*slot), *default]));
    engine.say(lisp, "~S~@[ <- ~{~s~^, ~}~]~@[ ~S~]~%~@{   ~s~@[ (~s)~]~%~}~%", &arguments).map(|()| name)
}

/// A type's slots, the slots that any type may have, and the request parameters, each newest first.
fn possible_slots(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let schema = &engine.model.schema;
    let Some(place) = schema.types.get_index_of(&arguments[0]) else {
        let text = "Invalid chunk-type name ~s passed to chunk-type-possible-slot-names-fct.";
        return engine.refuse(lisp, text, arguments);
    };
    let own = schema.possible(place).into_iter().filter(|slot| !schema.extended.contains(slot));
    let slots = schema.extended.iter().copied().chain(own).map(|slot| schema.name(slot));
    let names: Vec<Val> =
        schema.slots.iter().copied().filter(|name| lisp.is_keyword(*name)).chain(slots).rev().collect();
    Ok(lisp.list(&names))
}

fn all_chunks(engine: &Engine, lisp: &mut Lisp) -> Res<Val> {
    let names: Vec<Val> = engine.model.chunks.names().rev().collect();
    lisp.spend(names.len() / 4).map(|()| lisp.list(&names))
}

fn print_chunks(engine: &mut Engine, lisp: &mut Lisp, names: Val, in_full: bool) -> Res<Val> {
    let names = if names.is_nil() { all_chunks(engine, lisp)? } else { names };
    map(engine, lisp, names, |engine, lisp, name| {
        let Some(id) = engine.model.chunks.find(name) else { return Ok(lisp.keyword("ERROR")) };
        engine.print_chunk(lisp, name)?;
        if in_full {
            let text = parameters_text(engine, lisp, id)?;
            engine.say_text(lisp, &text)?;
        }
        Ok(name)
    })
}

fn parameters_text(engine: &mut Engine, lisp: &mut Lisp, id: ChunkId) -> Res<String> {
    let pairs = [engine.list_properties(lisp, id)?, engine.list_quantities(lisp, id)?].concat();
    lisp.format("  --chunk parameters--~%~@{   ~s  ~s~%~}~%", pairs.as_flattened(), 0)
}

/// The chunks that two arguments name, after a warning for each that names none.
fn both(engine: &mut Engine, lisp: &mut Lisp, names: &[Val]) -> Res<Option<(ChunkId, ChunkId)>> {
    Ok(engine.need_chunk(lisp, names[0])?.zip(engine.need_chunk(lisp, names[1])?))
}

fn set_slot(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let Some(id) = engine.need_chunk(lisp, arguments[0])? else { return Ok(Val::NIL) };
    let (chunks, slot, value) = (&engine.model.chunks, engine.model.schema.slot(arguments[1]), arguments[2]);
    if chunks[id].immutable && !chunks.same(lisp, value, slot.map(|slot| chunks[id].slots.get(slot)).into()) {
        return engine.refuse(lisp, "Cannot change contents of chunk ~s.", &[chunks[id].name]);
    }
    let Some(slot) = slot else {
        let text = "~s is not a valid slot name.  You can use extend-possible-slots to add it first if needed.";
        return engine.refuse(lisp, text, &arguments[1..]);
    };
    engine.ensure_chunk(lisp, value)?;
    engine.model.chunks[id].set(slot, value);
    Ok(engine.visible(value))
}

/// `mod-chunk`, which changes the last slot first.
fn modify(engine: &mut Engine, lisp: &mut Lisp, name: Val, id: ChunkId, list: Val) -> Res<Val> {
    if engine.model.chunks[id].immutable {
        return engine.refuse(lisp, "Cannot modify chunk ~s because it is immutable.", &[name]);
    }
    let Some(spec) = changes(engine, lisp, "mod-chunk", list)? else { return Ok(Val::NIL) };
    for Constraint { slot, value, .. } in spec.into_iter().rev() {
        engine.ensure_chunk(lisp, value)?;
        engine.model.chunks[id].set(slot, value);
    }
    Ok(name)
}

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
    let (mut spec, mut rest) = (engine.agenda.new_spec(), list);
    while let Some((name, tail)) = lisp.split(rest)
        && let Some((slot, (value, next))) = engine.model.schema.slot(name).zip(lisp.split(tail))
        && spec.iter().all(|earlier| earlier.slot != slot)
    {
        lisp.spend(1 + spec.len() / 16)?;
        spec.push(set(slot, value));
        rest = next;
    }
    if rest.is_nil() {
        return Ok(Some(spec));
    }
    let items = crate::spec::tokens(lisp, list)?;
    if items.len() % 2 == 1 {
        return engine.refuse(lisp, &format!("Odd length modifications list in call to {command}."), &[]).map(|_| None);
    }
    let mut seen = mindwright_core::Set::default();
    if let Some(name) = items.iter().step_by(2).find(|name| !seen.insert(name.value)) {
        let subject = if command == "mod-chunk" { "name" } else { "~a" };
        let text = format!("Slot {subject} used more than once in modifications list.");
        return engine.refuse(lisp, &text, &[name.value]).map(|_| None);
    }
    if let Some(name) = items.iter().step_by(2).rfind(|name| engine.model.schema.slot(name.value).is_none()) {
        engine.report(lisp, name.position, engine.model.schema.undeclared(lisp, None, name.value));
        engine.warn(lisp, &format!("Invalid slot name ~s specified for {command}."), &[name.value])?;
    }
    Ok(None)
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
        _ => {
            warn_if_used(engine, lisp, name, id)?;
            engine.delete_chunk(id);
            Ok(name)
        }
    })
}

fn warn_if_used(engine: &mut Engine, lisp: &mut Lisp, name: Val, id: ChunkId) -> Res<()> {
    let chunks = &engine.model.chunks;
    let (own, mut others) = (chunks[id].name, chunks.ids().filter(|other| chunks.is_distinct(*other)));
    let holds = |other: ChunkId| chunks[other].slots.values().any(|value| chunks.true_name(value) == own);
    if !engine.verbose() || !chunks.naming.is_immediate() || !others.any(holds) {
        return Ok(());
    }
    drop(others);
    let subject = if name == own { "it is" } else { "its true name ~s is" };
    let text = format!("Chunk ~s is being deleted but {subject} still used as a slot value in other chunks.");
    engine.caution(lisp, &text, &[name, own])
}
