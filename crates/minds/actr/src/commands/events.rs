//! Commands that look at events, and the hooks that are given them.

use super::{Command, function, optional};
use crate::agenda::{Action, Content, Detail, Event, FIRST, LAST, Waiting};
use crate::engine::Engine;
use crate::output::Channel;
use crate::scheduler::Hook;
use mindwright_lisp::{Lisp, Res, Val};

pub(super) const TABLE: &[Command] = &[
    reader("evt-time", |e, l, a| read(e, l, a, |_, l, event| l.multiply(Val::int(event.time), Val::single(0.001)))),
    reader("evt-mstime", |e, l, a| read(e, l, a, |_, _, event| Ok(Val::int(event.time)))),
    reader("evt-model", |e, l, a| read(e, l, a, |e, _, event| Ok(e.roster.name_of(event.model)))),
    reader("evt-module", |e, l, a| read(e, l, a, |_, l, event| Ok(event.module.name(l)))),
    reader("evt-action", |e, l, a| read(e, l, a, |e, l, event| Ok(action_of(e, l, event)))),
    reader("evt-params", |e, l, a| read(e, l, a, |e, l, event| Ok(parameters_of(e, l, event)))),
    reader("evt-priority", |e, l, a| {
        read(e, l, a, |_, l, event| {
            Ok(match event.priority {
                FIRST => l.keyword("MAX"),
                LAST => l.keyword("MIN"),
                number if number.fract() == 0.0 => Val::int(number as i32 as i64),
                number => Val::single(number),
            })
        })
    }),
    reader("evt-output", |e, l, a| {
        read(e, l, a, |_, l, event| Ok(l.intern(["LOW", "MEDIUM", "T", "NIL"][event.detail as usize])))
    }),
    reader("evt-destination", |e, l, a| {
        read(e, l, a, |_, _, event| {
            Ok(if let Action::Call(call) = &event.action { call.destination } else { Val::NIL })
        })
    }),
    reader("evt-details", |e, l, a| {
        read(e, l, a, |e, l, event| {
            Ok(match &event.action {
                Action::Call(call) => call.details,
                Action::Break(details) => *details,
                Action::Resolve | Action::Clear(_) => Val::NIL,
                _ => l.string(e.event_text(l, event)),
            })
        })
    }),
    reader("format-event", |e, l, a| {
        read(e, l, a, |e, l, event| Ok(l.string(e.event_line(l, event, true).trim_end_matches('\n'))))
            .and_then(|text| l.return_values(&[text]))
    }),
    reader("event-displayed-p", |e, l, a| {
        read(e, l, a, |e, l, event| e.passes_filter(l, event.id, event.detail).map(Val::from))
            .and_then(|shown| l.return_values(&[shown]))
    }),
    reader("production-firing-only", |e, l, a| {
        read(e, l, a, |_, _, event| Ok(matches!(event.action, Action::Fire(_)).into()))
    }),
    reader("delete-event", |e, l, a| match id_of(a[0]) {
        _ if !l.is_number(a[0]) => e.refuse(l, "~S is not a valid event identifier.", a),
        id => Ok(id.is_some_and(|id| delete(e, id)).into()),
    }),
    reader("mp-modules-events", |e, l, a| {
        let (module, held) = (crate::agenda::Module::named(l, a[0]), e.agenda.followers.iter().filter(|it| !it.placed));
        let events = e.agenda.iter().chain(held.map(|follower| &follower.event)).filter(|event| event.module == module);
        let mut ids: Vec<Val> = events.map(|event| Val::int(event.id.into())).collect();
        ids.reverse();
        Ok(l.list(&ids))
    }),
    function("scheduled-events", 0, 0, |e, l, _| {
        Ok(l.list(&e.agenda.iter().map(|event| Val::int(event.id.into())).collect::<Vec<_>>()))
    })
    .anytime(),
    function("mp-queue-count", 0, 0, |e, _, _| Ok(e.agenda.iter().len().into())).anytime(),
    function("mp-queue-text", 0, 1, |e, l, a| queue_text(e, l, optional(a, 0).is_true()).map(|text| l.string(text)))
        .anytime(),
    function("mp-show-queue", 0, 1, |e, l, a| {
        let lines = queue_text(e, l, optional(a, 0).is_true())?;
        e.send(l, Channel::General, &format!("Events in the queue:\n{lines}")).map(|()| e.agenda.iter().len().into())
    })
    .anytime(),
    function("mp-show-waiting", 0, 0, show_waiting).anytime(),
    function("add-pre-event-hook", 1, 2, |e, l, a| add_hook(e, l, a, true)).anytime(),
    function("add-post-event-hook", 1, 2, |e, l, a| add_hook(e, l, a, false)).anytime(),
    reader("delete-event-hook", |e, _, a| {
        let index = e.hooks.all.iter().position(|hook| Some(hook.id) == id_of(a[0]));
        Ok(index.map(|index| e.hooks.all.remove(index).function).into())
    }),
];

const fn reader(name: &'static str, run: super::Run) -> Command {
    function(name, 1, 1, run).anytime()
}

fn id_of(value: Val) -> Option<u32> {
    value.as_int().and_then(|id| id.try_into().ok())
}

/// A periodic event has two parts with one id.
fn delete(engine: &mut Engine, id: u32) -> bool {
    let repeats = |event: &Event| event.id == id && matches!(event.action, Action::Repeat(_));
    let twice = engine.agenda.iter().any(repeats) && engine.agenda.delete(id);
    engine.agenda.release(id) | engine.agenda.delete(id) | twice
}

/// What `field` gives for the event whose id is the argument, in that event's model; and whether there is one.
fn read(
    engine: &mut Engine,
    lisp: &mut Lisp,
    arguments: &[Val],
    field: impl FnOnce(&mut Engine, &mut Lisp, &Event) -> Res<Val>,
) -> Res<Val> {
    let latest = engine.hooks.latest.as_deref();
    let found = id_of(arguments[0]).and_then(|id| latest.filter(|event| event.id == id).or(engine.agenda.find(id)));
    let Some(event) = found.cloned() else { return lisp.return_values(&[Val::NIL, Val::NIL]) };
    let value = in_model_of(engine, &event, |engine| field(engine, lisp, &event))?;
    lisp.return_values(&[value, Val::T])
}

fn in_model_of<T>(engine: &mut Engine, event: &Event, body: impl FnOnce(&mut Engine) -> T) -> T {
    engine.choosing(|engine| {
        engine.switch_to(event.model);
        body(engine)
    })
}

/// The function of a program's event. For one of the engine's, it is the first word of its text.
pub(super) fn action_of(engine: &Engine, lisp: &mut Lisp, event: &Event) -> Val {
    if let Action::Call(call) = &event.action {
        return call.function.some().unwrap_or_else(|| lisp.intern("INTERNAL-DUMMY-EVENT-FN"));
    }
    let text = engine.event_text(lisp, event).to_uppercase();
    lisp.intern(text.split(' ').next().unwrap_or_default().trim_end_matches("-FROM-SPEC"))
}

fn parameters_of(engine: &Engine, lisp: &mut Lisp, event: &Event) -> Val {
    if let Action::Call(call) = &event.action {
        return lisp.list(&call.arguments);
    }
    let text = engine.event_text(lisp, event);
    let word = |word: &str| word.parse::<i32>().map_or_else(|_| lisp.intern(word), |number| Val::int(number.into()));
    let mut words: Vec<Val> = text.split_whitespace().skip(1).map(word).collect();
    if let Action::Modify(_, spec)
    | Action::RequestChange(_, spec)
    | Action::Request(_, spec)
    | Action::Set { content: Content::Spec(spec) | Content::Listed(spec), .. }
    | Action::Overwrite(_, Content::Spec(spec) | Content::Listed(spec))
    | Action::OverwriteRequested(_, Content::Spec(spec) | Content::Listed(spec)) = &event.action
    {
        words.insert(words.len().min(1), engine.spec_value(lisp, spec));
    }
    words.extend(matches!(event.action, Action::Set { requested: true, .. }).then_some(Val::T));
    lisp.list(&words)
}

fn queue_text(engine: &mut Engine, lisp: &mut Lisp, marked: bool) -> Res<String> {
    let mut text = String::new();
    for event in engine.agenda.iter().cloned().collect::<Vec<_>>() {
        in_model_of(engine, &event, |engine| {
            if marked {
                text.push(if engine.passes_filter(lisp, event.id, event.detail)? { '*' } else { ' ' });
            }
            text.push_str(&engine.event_line(lisp, &event, true));
            Res::Ok(())
        })?;
    }
    Ok(text)
}

fn show_waiting(engine: &mut Engine, lisp: &mut Lisp, _: &[Val]) -> Res<Val> {
    let mut waiting = Vec::new();
    for follower in engine.agenda.followers.iter().rev().filter(|follower| !follower.placed) {
        let (flag, module) = (follower.after_maintenance.into(), follower.after.map(|module| module.name(lisp)));
        let reason =
            lisp.template(if module.is_some() { "(:module $1 $0)" } else { "(:any $0)" }, &[flag, module.into()]);
        waiting.push((follower.event.clone(), reason));
    }
    engine.each_model(lisp, |engine, lisp| {
        if engine.agenda.waiting == Waiting::Parked {
            let draft = engine.schedule(0, Action::Resolve).by(crate::agenda::Module::Procedural, Detail::Medium);
            waiting.push((draft.unscheduled(false), lisp.template("(:any nil)", &[])));
        }
        Ok(())
    })?;
    let mut text = String::from("Events waiting to be scheduled:\n\n");
    for (event, reason) in &waiting {
        let line = in_model_of(engine, event, |engine| engine.event_line(lisp, event, false));
        let lead = format!("{} Waiting for: ", line.trim_end_matches('\n'));
        text += &format!("{lead}{}\n\n", lisp.print_at(*reason, true, lead.len()));
    }
    engine.send(lisp, Channel::General, &text).map(|()| waiting.len().into())
}

fn add_hook(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val], before: bool) -> Res<Val> {
    let (function, kind) = (arguments[0], if before { "pre" } else { "post" });
    if !engine.is_callable(lisp, function) {
        return engine.refuse(lisp, &format!("parameter ~s to add-{kind}-event-hook is not a function"), &[function]);
    }
    if engine.hooks.all.iter().any(|hook| (hook.function, hook.before) == (function, before)) {
        if arguments.get(1) != Some(&Val::NIL) {
            engine.warn(lisp, &format!("~s is already on the {kind}-event-hook list not added again"), &[function])?;
        }
        return Ok(Val::NIL);
    }
    let id = engine.hooks.next_id;
    engine.hooks.all.push(Hook { id, function, before });
    engine.hooks.next_id += 1;
    engine.note_watchers();
    Ok(Val::int(id.into()))
}
