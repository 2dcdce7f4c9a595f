//! Commands that schedule an action on a buffer.

use super::held;
use super::operands::{changes, content, request, requested_changes, with_buffer, with_operand};
use crate::agenda::{Action, Call, Detail};
use crate::commands::scheduling::TIMING;
use crate::commands::scheduling::{Timing, When};
use crate::commands::{ANY, Command, function};
use crate::engine::Engine;
use mindwright_lisp::{Lisp, Res, Val};

pub(in crate::commands) const TABLE: &[Command] = &[
    function("schedule-set-buffer-chunk", 3, ANY, |e, l, a| {
        with_operand(e, l, "schedule-set-buffer-chunk", a, content, |e, l, buffer, content| {
            let timing = Timing::read(l, &a[3..], Detail::Low)?;
            let requested = timing.requested.unwrap_or(true);
            timing.schedule(e, l, When::In(a[2]), Action::Set { buffer, content, requested })
        })
    })
    .keyed(&TIMING),
    function("schedule-overwrite-buffer-chunk", 3, ANY, |e, l, a| {
        with_operand(e, l, "schedule-overwrite-buffer-chunk", a, content, |e, l, id, content| {
            let timing = Timing::read(l, &a[3..], Detail::Low)?;
            let action = if timing.requested == Some(true) { Action::OverwriteRequested } else { Action::Overwrite };
            timing.schedule(e, l, When::In(a[2]), action(id, content))
        })
    })
    .keyed(&TIMING),
    function("schedule-mod-buffer-chunk", 3, ANY, |e, l, a| {
        with_operand(e, l, "schedule-mod-buffer-chunk", a, changes, |e, l, id, spec| {
            later(e, l, &a[2..], Detail::Low, Action::Modify(id, spec))
        })
    })
    .keyed(&TIMING),
    function("schedule-module-request", 3, ANY, |e, l, a| {
        with_operand(e, l, "schedule-module-request", a, request, |e, l, id, spec| {
            let action = match Timing::read(l, &a[3..], Detail::Medium)?.details.some() {
                Some(details) => call(l, "MODULE-REQUEST", &a[..2], details),
                None => Action::Request(id, spec),
            };
            later(e, l, &a[2..], Detail::Medium, action)
        })
    })
    .keyed(&TIMING),
    function("schedule-module-mod-request", 3, ANY, |e, l, a| {
        with_operand(e, l, "schedule-module-mod-request", a, requested_changes, |e, l, id, spec| {
            later(e, l, &a[2..], Detail::Medium, Action::RequestChange(id, spec))
        })
    })
    .keyed(&TIMING),
    function("schedule-clear-buffer", 2, ANY, |e, l, a| {
        with_buffer(e, l, "schedule-clear-buffer", a, |e, l, id| later(e, l, &a[1..], Detail::Low, Action::Clear(id)))
    })
    .keyed(&TIMING),
    function("schedule-buffer-read", 2, ANY, |e, l, a| {
        with_buffer(e, l, "schedule-buffer-read", a, |e, l, _| {
            let action = report(l, "BUFFER-READ-ACTION", a[0]);
            later(e, l, &a[1..], Detail::High, action)
        })
    })
    .keyed(&TIMING),
    function("schedule-query-buffer", 3, ANY, |e, l, a| {
        with_buffer(e, l, "schedule-query-buffer", a, |e, l, _| {
            let action = report(l, "QUERY-BUFFER-ACTION", a[0]);
            later(e, l, &a[2..], Detail::High, action)
        })
    })
    .keyed(&TIMING),
    function("buffer-read-report", 1, 3, |e, l, a| {
        with_buffer(e, l, "buffer-read-report", a, |e, l, id| {
            let timing = [&[Val::int(0), l.keyword("PRIORITY"), l.keyword("MAX")], &a[1..]].concat();
            let action = report(l, "BUFFER-READ-ACTION", a[0]);
            later(e, l, &timing, Detail::High, action).map(|_| held(e, id))
        })
    }),
    function("goal-style-request", 3, 5, |e, l, a| {
        with_operand(e, l, "goal-style-request", &a[1..], content, |e, l, buffer, content| {
            goal_style(e, l, a, -1000, Action::Set { buffer, content, requested: true })
        })
    }),
    function("goal-style-mod-request", 3, 5, |e, l, a| {
        with_operand(e, l, "schedule-mod-buffer-chunk", &a[1..], changes, |e, l, id, spec| {
            goal_style(e, l, a, 20, Action::Modify(id, spec))
        })
    }),
];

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
