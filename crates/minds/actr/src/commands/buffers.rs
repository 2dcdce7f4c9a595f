//! Commands about buffers, and the goal module's.

use super::chunks::changes;
use super::events::Timing;
use super::{ANY, Command, function, listed, map, optional, quoted};
use crate::agenda::{Action, Content, Detail, FIRST, Module};
use crate::buffers::{BufferId, GOAL, Owner, queries_of};
use crate::engine::Engine;
use crate::spec::Relation;
use mindwright_lisp::{Lisp, Res, Val};

pub(super) const TABLE: &[Command] = &[
    function("buffers", 0, 1, |e, l, _| Ok(all_or(e, l, Val::NIL))),
    function("buffer-read", 1, 1, |e, l, a| with_buffer(e, l, "buffer-read", a, |e, _, id| Ok(held(e, id)))),
    function("buffer-slot-value", 2, 2, |e, l, a| {
        with_buffer(e, l, "buffer-slot-value", a, |e, _, id| {
            let read = e.model.buffers[id].chunk.zip(e.model.schema.slot(a[1]));
            Ok(e.visible(read.map(|(chunk, slot)| e.model.chunks[chunk].slots.get(slot)).into()))
        })
    }),
    function("clear-buffer", 1, 1, |e, l, a| with_buffer(e, l, "clear-buffer", a, Engine::clear_buffer)),
    function("set-buffer-chunk", 2, 3, |e, l, a| {
        with_content(e, l, "set-buffer-chunk", a, |e, l, id, content| {
            e.set_buffer(l, id, content, a.get(2) != Some(&Val::NIL))
        })
    }),
    function("overwrite-buffer-chunk", 2, 3, |e, l, a| {
        with_content(e, l, "overwrite-buffer-chunk", a, |e, l, id, content| {
            e.overwrite_buffer(l, id, content, optional(a, 2).is_true())
        })
    }),
    function("mod-buffer-chunk", 2, 2, |e, l, a| {
        with_buffer(e, l, "mod-buffer-chunk", a, |e, l, id| {
            changes(e, l, "mod-buffer-chunk", a[1])?.map_or(Ok(Val::NIL), |spec| e.modify_buffer(l, id, &spec))
        })
    }),
    function("schedule-set-buffer-chunk", 3, ANY, |e, l, a| {
        with_content(e, l, "schedule-set-buffer-chunk", a, |e, l, buffer, content| {
            let timing = Timing::read(l, &a[3..], Detail::Low)?;
            timing.schedule(
                e,
                l,
                a[2],
                false,
                Action::Set { buffer, content, requested: timing.requested.unwrap_or(true) },
            )
        })
    }),
    function("schedule-mod-buffer-chunk", 3, ANY, |e, l, a| {
        with_buffer(e, l, "schedule-mod-buffer-chunk", a, |e, l, id| {
            let Some(spec) = changes(e, l, "schedule-mod-buffer-chunk", a[1])? else { return Ok(Val::NIL) };
            Timing::read(l, &a[3..], Detail::Low)?.schedule(e, l, a[2], false, Action::Modify(id, spec))
        })
    }),
    function("schedule-clear-buffer", 2, ANY, |e, l, a| {
        with_buffer(e, l, "schedule-clear-buffer", a, |e, l, id| {
            Timing::read(l, &a[2..], Detail::Low)?.schedule(e, l, a[1], false, Action::Clear(id))
        })
    }),
    function("query-buffer", 2, 2, |e, l, a| with_buffer(e, l, "query-buffer", a, |e, l, id| query(e, l, id, a[1]))),
    listed("buffer-chunk", |e, l, a| {
        let (all, named) = (all_or(e, l, a[0]), a[0].is_true());
        map(e, l, all, |e, l, name| buffer_chunk(e, l, name, named))
    }),
    listed("buffer-status", |e, l, a| {
        let all = all_or(e, l, a[0]);
        map(e, l, all, buffer_status)
    }),
    quoted("goal-focus", 0, 1, goal_focus),
    listed("mod-focus", |e, l, a| {
        let Some(target) = e.model.goal.pending.or(held(e, GOAL).some()) else {
            return e.refuse(
                l,
                "No chunk currently in the goal buffer and no pending goal-focus chunk to be modified.",
                &[],
            );
        };
        let Some(spec) = changes(e, l, "mod-focus", a[0])? else { return Ok(Val::NIL) };
        e.schedule(0, Action::ChangeGoal(spec)).priority(FIRST).by(Module::Goal, Detail::Medium).add();
        Ok(target)
    }),
];

fn find(engine: &Engine, name: Val) -> Option<BufferId> {
    engine.model.buffers.iter().position(|buffer| buffer.name == name)
}

fn held(engine: &Engine, id: BufferId) -> Val {
    engine.model.buffers[id].chunk.map(|chunk| engine.model.chunks[chunk].name).into()
}

fn all_or(engine: &Engine, lisp: &mut Lisp, names: Val) -> Val {
    names
        .some()
        .unwrap_or_else(|| lisp.list(&engine.model.buffers.iter().map(|buffer| buffer.name).collect::<Vec<_>>()))
}

fn with_buffer(
    engine: &mut Engine,
    lisp: &mut Lisp,
    command: &str,
    arguments: &[Val],
    then: impl FnOnce(&mut Engine, &mut Lisp, BufferId) -> Res<Val>,
) -> Res<Val> {
    let Some(id) = find(engine, arguments[0]) else {
        engine.report(lisp, 0, engine.no_such_buffer(lisp, &lisp.describe(arguments[0])));
        return engine
            .warn(lisp, &format!("{command} called with an invalid buffer name ~S"), &arguments[..1])
            .map(|()| Val::NIL);
    };
    then(engine, lisp, id)
}

/// A chunk's name, or a list that describes one.
fn content(engine: &mut Engine, lisp: &mut Lisp, given: Val) -> Res<Option<Content>> {
    if given.is_cons() {
        Ok(engine.parse_spec(lisp, given)?.map(Content::Spec))
    } else {
        Ok(engine.model.chunks.find(given).map(|_| Content::Chunk(given)))
    }
}

fn with_content(
    engine: &mut Engine,
    lisp: &mut Lisp,
    command: &str,
    arguments: &[Val],
    then: impl FnOnce(&mut Engine, &mut Lisp, BufferId, Content) -> Res<Val>,
) -> Res<Val> {
    with_buffer(engine, lisp, command, arguments, |engine, lisp, id| match content(engine, lisp, arguments[1])? {
        Some(content) => then(engine, lisp, id, content),
        None => engine.refuse(
            lisp,
            &format!("{command} called with an invalid chunk name or chunk-spec ~S"),
            &arguments[1..2],
        ),
    })
}

fn query(engine: &mut Engine, lisp: &mut Lisp, id: BufferId, list: Val) -> Res<Val> {
    let items = crate::spec::tokens(lisp, list)?;
    let Ok(description) = engine.describe(lisp, &items) else {
        return engine.refuse(
            lisp,
            "Invalid query-buffer of buffer ~s with queries-list-or-spec ~s",
            &[engine.model.buffers[id].name, list],
        );
    };
    for pattern in description.patterns {
        let holds = match engine.standard_query(lisp, id, pattern.slot.value, pattern.value.value) {
            Some(query) => engine.query(lisp, id, query),
            None => engine.ask_module(lisp, id, pattern.slot.value, pattern.value.value)?,
        };
        if holds != (pattern.relation == Relation::Is) {
            return Ok(Val::NIL);
        }
    }
    Ok(Val::T)
}

fn buffer_chunk(engine: &mut Engine, lisp: &mut Lisp, name: Val, in_full: bool) -> Res<Val> {
    let Some(id) = find(engine, name) else { return Ok(lisp.keyword("ERROR")) };
    let (chunk, original) =
        (held(engine, id), engine.model.buffers[id].chunk.filter(|chunk| engine.original(lisp, *chunk).is_some()));
    engine.say(
        lisp,
        "~S: ~S ~@[[~s]~]",
        &[name, chunk, original.map(|copy| engine.model.chunks[copy].copied_from).into()],
    )?;
    if in_full {
        return engine.print_chunk(lisp, chunk).map(|_| chunk);
    }
    Ok(lisp.list(&[name, chunk][..1 + usize::from(chunk.is_true())]))
}

fn buffer_status(engine: &mut Engine, lisp: &mut Lisp, name: Val) -> Res<Val> {
    let Some(id) = find(engine, name) else { return Ok(lisp.keyword("ERROR")) };
    engine.say(lisp, "~S:", &[name])?;
    for (kind, value, query) in queries_of(id) {
        let answer = engine.query(lisp, id, *query);
        engine.say_status(lisp, &format!("{kind} {value}").to_lowercase(), answer.into())?;
    }
    if let Owner::Faculty(index) = engine.model.buffers[id].owner {
        (crate::modules::FACULTIES[usize::from(index)].status)(engine, lisp, id)?;
    }
    Ok(name)
}

fn goal_focus(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    if let Some(given) = optional(arguments, 0).some() {
        return match content(engine, lisp, given)? {
            Some(content) => Ok((engine.focus_goal(given, content), given).1),
            None if given.is_cons() => engine
                .warn(lisp, "~S is not a valid chunk description - goal-focus failed.", &[given])
                .map(|()| Val::NIL),
            None => {
                let (name, known) = (
                    crate::output::written(lisp, given),
                    engine.model.chunks.names().map(|name| lisp.name(name).to_lowercase()),
                );
                let problem =
                    mindwright_core::Diagnostic::error(format!("there is no chunk `{name}`")).suggest(&name, known);
                engine.report(lisp, 0, problem);
                engine
                    .warn(lisp, "~S is not the name of a chunk in the current model - goal-focus failed", &[given])
                    .map(|()| Val::NIL)
            }
        };
    }
    let present = held(engine, GOAL);
    let placed = |pending: &Val| {
        engine.model.buffers[GOAL].chunk.is_some_and(|chunk| engine.model.chunks[chunk].copied_from == *pending)
    };
    match engine.model.goal.pending.filter(|pending| !placed(pending)) {
        None if present.is_nil() => engine.say(lisp, "Goal buffer is empty", &[]).map(|()| Val::NIL),
        None => engine.print_chunk(lisp, present).map(|_| present),
        Some(pending) if pending.is_cons() => engine
            .say(lisp, "Will be set to a chunk with this description when model runs:~%~{   ~a ~s~^~%~}", &[pending])
            .map(|()| pending),
        Some(pending) => {
            engine.say(lisp, "Will be a copy of ~a when the model runs~@[~%Currently holds:~]", &[pending, present])?;
            engine.print_chunk(lisp, present.some().unwrap_or(pending)).map(|_| pending)
        }
    }
}
