//! Commands about buffers, and the goal module's.

use super::chunks::changes;
use super::scheduling::{Timing, When};
use super::{ANY, Command, function, listed, map, optional, quoted};
use crate::agenda::{Action, Call, Content, Detail, FIRST, Module};
use crate::buffers::{Buffer, BufferId, GOAL, Owner, newest_first, queries_of};
use crate::engine::Engine;
use crate::modules::FACULTIES;
use crate::spec::{Relation, Spec};
use mindwright_lisp::{Lisp, Res, Val};

pub(super) const TABLE: &[Command] = &[
    function("buffers", 0, 1, buffers).anytime(),
    function("model-buffers", 0, 1, buffers),
    function("buffer-exists", 1, 1, |e, _, a| Ok(find(e, a[0]).is_some().into())).anytime(),
    function("buffer-spread", 1, 1, |e, l, a| {
        with_buffer(e, l, "buffer-spread", a, |e, l, id| l.return_values(&[e.model.buffers[id].spread, Val::T]))
    }),
    function("buffers-module-name", 1, 1, |e, l, a| match find(e, a[0]) {
        Some(id) => Ok(module_of(e, l, id)),
        None => e.refuse(l, "invalid buffer name ~S", a),
    }),
    function("buffer-requires-copies", 1, 1, |e, l, a| {
        with_buffer(e, l, "buffer-requires-copies", a, |e, _, id| {
            e.model.buffers[id].needs_copies = true;
            Ok(Val::T)
        })
    }),
    function("erase-buffer", 1, 1, |e, l, a| with_buffer(e, l, "erase-buffer", a, |e, _, id| Ok(e.erase_buffer(id)))),
    function("set-buffer-failure", 1, 5, |e, l, a| {
        with_buffer(e, l, "set-buffer-failure", a, |e, l, id| {
            let [ignore_if_full, requested] = l.keywords(&a[1..], [":IGNORE-IF-FULL", ":REQUESTED"])?;
            let full = e.model.buffers[id].chunk.is_some();
            if !(full && ignore_if_full.is_some_and(Val::is_true)) {
                e.fail_buffer(l, id)?;
            }
            if !full {
                e.model.buffers[id].requested = requested != Some(Val::NIL);
            }
            Ok((!full).into())
        })
    }),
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
        with_changes(e, l, "mod-buffer-chunk", a, |e, l, id, spec| e.modify_buffer(l, id, &spec))
    }),
    function("module-request", 2, 2, |e, l, a| {
        with_request(e, l, "module-request", a, |e, l, id, spec| e.request(l, id, spec).map(|()| Val::T))
    }),
    function("module-mod-request", 2, 2, |e, l, a| {
        with_changes(e, l, "module-mod-request", a, |e, l, id, spec| e.request_change(l, id, spec).map(|()| Val::T))
    }),
    function("schedule-set-buffer-chunk", 3, ANY, |e, l, a| {
        with_content(e, l, "schedule-set-buffer-chunk", a, |e, l, buffer, content| {
            let timing = Timing::read(l, &a[3..], Detail::Low)?;
            let requested = timing.requested.unwrap_or(true);
            timing.schedule(e, l, When::In(a[2]), Action::Set { buffer, content, requested })
        })
    }),
    function("schedule-overwrite-buffer-chunk", 3, ANY, |e, l, a| {
        with_content(e, l, "schedule-overwrite-buffer-chunk", a, |e, l, id, content| {
            let timing = Timing::read(l, &a[3..], Detail::Low)?;
            let action = if timing.requested == Some(true) { Action::OverwriteRequested } else { Action::Overwrite };
            timing.schedule(e, l, When::In(a[2]), action(id, content))
        })
    }),
    function("schedule-mod-buffer-chunk", 3, ANY, |e, l, a| {
        with_changes(e, l, "schedule-mod-buffer-chunk", a, |e, l, id, spec| {
            later(e, l, &a[2..], Detail::Low, Action::Modify(id, spec))
        })
    }),
    function("schedule-module-request", 3, ANY, |e, l, a| {
        with_request(e, l, "schedule-module-request", a, |e, l, id, spec| {
            let action = match Timing::read(l, &a[3..], Detail::Medium)?.details.some() {
                Some(details) => call(l, "MODULE-REQUEST", &a[..2], details),
                None => Action::Request(id, spec),
            };
            later(e, l, &a[2..], Detail::Medium, action)
        })
    }),
    function("schedule-module-mod-request", 3, ANY, |e, l, a| {
        with_changes(e, l, "schedule-module-mod-request", a, |e, l, id, spec| {
            later(e, l, &a[2..], Detail::Medium, Action::RequestChange(id, spec))
        })
    }),
    function("schedule-clear-buffer", 2, ANY, |e, l, a| {
        with_buffer(e, l, "schedule-clear-buffer", a, |e, l, id| later(e, l, &a[1..], Detail::Low, Action::Clear(id)))
    }),
    function("schedule-buffer-read", 2, ANY, |e, l, a| {
        with_buffer(e, l, "schedule-buffer-read", a, |e, l, _| {
            let action = report(l, "BUFFER-READ-ACTION", a[0]);
            later(e, l, &a[1..], Detail::High, action)
        })
    }),
    function("schedule-query-buffer", 3, ANY, |e, l, a| {
        with_buffer(e, l, "schedule-query-buffer", a, |e, l, _| {
            let action = report(l, "QUERY-BUFFER-ACTION", a[0]);
            later(e, l, &a[2..], Detail::High, action)
        })
    }),
    function("buffer-read-report", 1, 3, |e, l, a| {
        with_buffer(e, l, "buffer-read-report", a, |e, l, id| {
            let timing = [&[Val::int(0), l.keyword("PRIORITY"), l.keyword("MAX")], &a[1..]].concat();
            let action = report(l, "BUFFER-READ-ACTION", a[0]);
            later(e, l, &timing, Detail::High, action).map(|_| held(e, id))
        })
    }),
    function("goal-style-request", 3, 5, |e, l, a| {
        with_content(e, l, "goal-style-request", &a[1..], |e, l, buffer, content| {
            goal_style(e, l, a, -1000, Action::Set { buffer, content, requested: true })
        })
    }),
    function("goal-style-mod-request", 3, 5, |e, l, a| {
        with_changes(e, l, "schedule-mod-buffer-chunk", &a[1..], |e, l, id, spec| {
            goal_style(e, l, a, 20, Action::Modify(id, spec))
        })
    }),
    function("goal-style-query", 4, 4, |e, l, a| match (l.word(a[2]), l.word(a[3])) {
        ("STATE", state @ ("FREE" | "BUSY" | "ERROR")) => Ok((state == "FREE").into()),
        ("STATE", _) => e.warn(l, "Unknown query state ~s to ~s buffer", &[a[3], a[1]]).map(|()| Val::NIL),
        _ => e.warn(l, "Unknown query ~s ~s to the ~s buffer", &[a[2], a[3], a[1]]).map(|()| Val::NIL),
    }),
    function("set-imaginal-free", 0, 0, |e, _, _| {
        e.model.imaginal.busy = false;
        Ok(Val::T)
    }),
    function("set-imaginal-error", 0, 0, |e, l, _| e.fail_imaginal(l).map(|()| Val::T)),
    function("printed-buffer-chunk", 0, ANY, |e, l, a| {
        let (given, mut text) = (l.list(a), String::new());
        let names = all_or(e, l, given);
        for id in l.items(names)?.into_iter().filter_map(|name| find(e, name)).collect::<Vec<_>>() {
            text += &(heading(e, l, id)? + "\n");
            if !a.is_empty() {
                text += &e.chunk_text(l, held(e, id))?.unwrap_or_default();
            }
        }
        Ok(l.string(text))
    }),
    function("printed-buffer-status", 0, ANY, |e, l, a| {
        let names = l.list(a);
        e.overhear(l, |e, l| e.apply(l, "BUFFER-STATUS-FCT", &[names]))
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

/// The names of buffers in the order in which they are listed.
pub(super) fn listed_names(buffers: &[Buffer]) -> Vec<Val> {
    newest_first(buffers.len()).map(|id| buffers[id].name).collect()
}

fn all_or(engine: &Engine, lisp: &mut Lisp, names: Val) -> Val {
    names.some().unwrap_or_else(|| lisp.list(&listed_names(&engine.model.buffers)))
}

fn buffers(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let mut names = listed_names(&engine.model.buffers);
    if optional(arguments, 0).is_true() {
        names.sort_by(|a, b| lisp.name(*a).cmp(lisp.name(*b)));
    }
    Ok(lisp.list(&names))
}

fn module_of(engine: &Engine, lisp: &mut Lisp, id: BufferId) -> Val {
    let module = match engine.model.buffers[id].owner {
        Owner::Faculty(index) => return lisp.internal(FACULTIES[usize::from(index)].name),
        Owner::Custom => return engine.custom_buffer(id).map(|(module, _)| engine.customs[module].name).into(),
        Owner::Imaginal => Module::Imaginal,
        Owner::Procedural => Module::Procedural,
        Owner::Goal => Module::Goal,
        Owner::Declarative => Module::Declarative,
        Owner::Mirror | Owner::Search | Owner::Events | Owner::Actions => Module::Senses,
    };
    module.name(lisp)
}

/// Schedules `action` as a delay and the keywords after it say.
fn later(engine: &mut Engine, lisp: &mut Lisp, timing: &[Val], detail: Detail, action: Action) -> Res<Val> {
    Timing::read(lisp, &timing[1..], detail)?.schedule(engine, lisp, When::In(timing[0]), action)
}

fn call(lisp: &mut Lisp, function: &str, arguments: &[Val], details: Val) -> Action {
    Action::Call(Box::new(Call {
        function: lisp.intern(function),
        arguments: arguments.into(),
        details,
        ..Call::default()
    }))
}

/// An event that only shows in the trace.
fn report(lisp: &mut Lisp, verb: &str, buffer: Val) -> Action {
    let details = lisp.string(format!("{verb} {}", lisp.name(buffer)));
    Action::Call(Box::new(Call { details, ..Call::default() }))
}

/// Schedules `action` for the arguments `instance buffer spec [delay [priority]]`.
fn goal_style(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val], priority: i64, action: Action) -> Res<Val> {
    let [delay, priority] =
        [(3, 0), (4, priority)].map(|(index, default)| arguments.get(index).copied().unwrap_or(Val::int(default)));
    let timing = [delay, lisp.keyword("MODULE"), arguments[1], lisp.keyword("PRIORITY"), priority];
    later(engine, lisp, &timing, Detail::Low, action)
}

/// What `command` prints for the buffers `names`.
fn with_changes(
    engine: &mut Engine,
    lisp: &mut Lisp,
    command: &str,
    arguments: &[Val],
    then: impl FnOnce(&mut Engine, &mut Lisp, BufferId, Spec) -> Res<Val>,
) -> Res<Val> {
    with_buffer(engine, lisp, command, arguments, |engine, lisp, id| {
        if engine.model.buffers[id].chunk.is_none() {
            return engine
                .warn(lisp, &format!("{command} called with no chunk in buffer ~s"), &arguments[..1])
                .map(|()| Val::NIL);
        }
        let spec = if arguments[1].is_list() {
            engine.parse_spec(lisp, arguments[1])?
        } else {
            engine.as_spec(lisp, arguments[1])
        };
        match spec.filter(|spec| Engine::flaw(spec).is_none()) {
            Some(spec) => then(engine, lisp, id, spec),
            None => engine.refuse(lisp, &format!("{command} called with an invalid modification ~s"), &arguments[1..2]),
        }
    })
}

fn with_request(
    engine: &mut Engine,
    lisp: &mut Lisp,
    command: &str,
    arguments: &[Val],
    then: impl FnOnce(&mut Engine, &mut Lisp, BufferId, Spec) -> Res<Val>,
) -> Res<Val> {
    with_buffer(engine, lisp, command, arguments, |engine, lisp, id| {
        let Some(spec) = engine.as_spec(lisp, arguments[1]) else {
            return engine.refuse(lisp, &format!("{command} called with an invalid chunk-spec ~S"), &arguments[1..2]);
        };
        let (valid, names) =
            (engine.request_parameters(lisp, id), spec.iter().map(|it| engine.model.schema.name(it.slot)));
        let foreign: Vec<Val> = names
            .filter(|name| lisp.is_keyword(*name) && valid.iter().all(|valid| valid != lisp.word(*name)))
            .collect();
        if foreign.is_empty() {
            return then(engine, lisp, id, spec);
        }
        let foreign = lisp.list(&foreign);
        engine.refuse(
            lisp,
            "module-request to buffer ~s has invalid request parameters ~{~S~^, ~}",
            &[arguments[0], foreign],
        )
    })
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

fn with_content(
    engine: &mut Engine,
    lisp: &mut Lisp,
    command: &str,
    arguments: &[Val],
    then: impl FnOnce(&mut Engine, &mut Lisp, BufferId, Content) -> Res<Val>,
) -> Res<Val> {
    with_buffer(engine, lisp, command, arguments, |engine, lisp, id| match engine.content(lisp, arguments[1])? {
        Some(content) => then(engine, lisp, id, content),
        None => engine.refuse(
            lisp,
            &format!("{command} called with an invalid chunk name or chunk-spec ~S"),
            &arguments[1..2],
        ),
    })
}

const INVALID_QUERY: &str = "Invalid query-buffer of buffer ~s with queries-list-or-spec ~s";

fn query(engine: &mut Engine, lisp: &mut Lisp, id: BufferId, list: Val) -> Res<Val> {
    let items = crate::spec::tokens(lisp, list)?;
    let Ok(description) = engine.describe(lisp, &items) else {
        return engine.refuse(lisp, INVALID_QUERY, &[engine.model.buffers[id].name, list]);
    };
    let mut known = engine.own_queries(lisp, id);
    known.retain(|name| name != "STATE" && name != "ERROR");
    known.extend(["STATE", "BUFFER", "ERROR"].map(String::from));
    if let Some(foreign) =
        description.patterns.iter().find(|it| known.iter().all(|name| name != lisp.word(it.slot.value)))
    {
        let has_it = |other| engine.own_queries(lisp, other).iter().any(|name| name == lisp.word(foreign.slot.value));
        if !(0..engine.model.buffers.len()).any(has_it) {
            engine.warn(lisp, "Invalid query name ~s in call to define-query-spec.", &[foreign.slot.value])?;
            return engine.refuse(lisp, INVALID_QUERY, &[engine.model.buffers[id].name, list]);
        }
        let known: Vec<Val> = known.iter().map(|name| lisp.intern(name)).collect();
        let arguments = [list, engine.model.buffers[id].name, lisp.list(&known)];
        return engine.refuse(lisp, "Invalid query-buffer ~S.  Available queries to buffer ~S are ~S.", &arguments);
    }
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

/// A buffer's name, its chunk, what that is a copy of, and any set of chunks that it has.
fn heading(engine: &Engine, lisp: &mut Lisp, id: BufferId) -> Res<String> {
    let buffer = engine.model.buffers[id];
    let copy = buffer.chunk.filter(|chunk| engine.original(lisp, *chunk).is_some());
    let (original, set) = (copy.map(|copy| engine.model.chunks[copy].copied_from), lisp.list(&engine.buffer_set(id)));
    lisp.format("~S: ~S ~@[[~s]~]~@[ {~{~s~^ ~}}~]", &[buffer.name, held(engine, id), original.into(), set], 0)
}

fn buffer_chunk(engine: &mut Engine, lisp: &mut Lisp, name: Val, in_full: bool) -> Res<Val> {
    let Some(id) = find(engine, name) else { return Ok(lisp.keyword("ERROR")) };
    if engine.talkative() {
        let text = heading(engine, lisp, id)?;
        engine.say_text(lisp, &text)?;
    }
    let chunk = held(engine, id);
    if in_full {
        return engine.print_chunk(lisp, chunk).map(|_| chunk);
    }
    Ok(lisp.list(&[name, chunk][..1 + usize::from(chunk.is_true())]))
}

fn buffer_status(engine: &mut Engine, lisp: &mut Lisp, name: Val) -> Res<Val> {
    let Some(id) = find(engine, name) else { return Ok(lisp.keyword("ERROR")) };
    engine.say(lisp, "~S:", &[name])?;
    for (kind, value, query) in queries_of(id) {
        let answer = if engine.model.buffers[id].owner == Owner::Custom && *kind == "STATE" {
            let [name, value] = [kind, value].map(|word| lisp.intern(word));
            engine.ask_module(lisp, id, name, value)?
        } else {
            engine.query(lisp, id, *query)
        };
        engine.say_status(lisp, &format!("{kind} {value}").to_lowercase(), answer.into())?;
    }
    if let Owner::Faculty(index) = engine.model.buffers[id].owner {
        (FACULTIES[usize::from(index)].status)(engine, lisp, id)?;
    } else if let Some(status) = engine.custom_buffer(id).and_then(|(_, custom)| custom.status.some()) {
        let lines = engine.invoke(lisp, status, &[])?;
        engine.say(lisp, &lisp.princ(lines), &[])?;
    }
    Ok(name)
}

fn goal_focus(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    if let Some(given) = optional(arguments, 0).some() {
        if engine.is_threaded(GOAL) {
            return engine.focus_thread(lisp, given);
        }
        return match engine.content(lisp, given)? {
            Some(content) => {
                engine.focus_goal(given, content);
                Ok(given)
            }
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
        let copied = engine.model.buffers[GOAL].chunk.map(|chunk| engine.model.chunks[chunk].copied_from);
        copied == Some(*pending) || engine.is_threaded(GOAL) && present == *pending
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
