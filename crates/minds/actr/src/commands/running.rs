//! Commands that run the models.

use super::{Command, function, optional};
use crate::agenda::{Action, Detail, Event, LAST, Module, Waiting};
use crate::engine::{Engine, seconds};
use crate::jni::Pace;
use crate::scheduler::End;
use mindwright_lisp::{Lisp, Res, Val};

/// Each takes a last argument that asks for real time. That changes no result, so a run waits only if it has
/// environments, or clients that keep a clock.
pub(super) const TABLE: &[Command] = &[
    function("run", 1, 2, |e, l, a| run_for(e, l, a, Span::AtMost)).anytime().miscounted(real_time_keyword),
    function("run-full-time", 1, 2, |e, l, a| run_for(e, l, a, Span::Exactly)).anytime().miscounted(real_time_keyword),
    function("run-until-time", 1, 2, |e, l, a| run_for(e, l, a, Span::Until)).anytime().miscounted(real_time_keyword),
    function("run-n-events", 1, 2, |e, l, a| match l.as_f64(a[0]).filter(|count| *count > 0.0) {
        None if e.running => may_run(e, l).map(Val::from),
        Some(most) => run_until(e, l, a, "event limit reached", |_, _, _, count| Ok(count as f64 >= most)),
        None => e.refuse(l, "event-count must be a number greater than zero.", &[]),
    })
    .anytime()
    .miscounted(real_time_keyword),
    function("run-until-condition", 1, 2, |e, l, a| {
        if !e.running && !e.is_callable(l, a[0]) {
            return e.refuse(l, "condition must be a function or valid dispatch command string.", &[]);
        }
        run_until(e, l, a, "condition is true", |e, l, time, _| Ok(e.ask_condition(l, a[0], time)?.is_true()))
    })
    .anytime()
    .miscounted(real_time_keyword),
    function("run-until-action", 1, 2, run_until_action).anytime().miscounted(real_time_keyword),
    function("mp-running?", 0, 0, |e, _, _| Ok(e.running.into())).anytime(),
];

/// ACT-R 6 asked for real time with a keyword.
fn real_time_keyword(lisp: &Lisp, command: &str, arguments: &[Val]) -> Res<()> {
    if arguments.get(1).is_none_or(|key| lisp.word(*key) != ":REAL-TIME") {
        return Ok(());
    }
    let help = format!("ACT-R 7 takes it as the second argument, as in `({command} 10 t)`");
    Err(mindwright_core::Diagnostic::error("`:real-time` is no longer a keyword").help(help).into())
}

#[derive(Clone, Copy, PartialEq)]
enum Span {
    AtMost,
    Exactly,
    Until,
}

/// Whether a run may start. A mind in a game is run by the game.
fn may_run(engine: &mut Engine, lisp: &mut Lisp) -> Res<bool> {
    if engine.roster.defining {
        engine.refuse(lisp, "Cannot run the system while a model is being defined or deleted.", &[])?;
    } else if engine.running {
        let text = "Recursive call to a running function not allowed.  Must wait for a 'run' to complete before \
            'running' again.";
        engine.warn(lisp, text, &[])?;
    } else if engine.body.is_attached() {
        engine.report(lisp, 0, mindwright_core::Diagnostic::warning("this is skipped, as the game runs the model"));
    } else {
        return engine.each_model(lisp, resume_cycle).map(|()| true);
    }
    Ok(false)
}

/// Starts the production cycle again if an error or a deleted event has ended it.
fn resume_cycle(engine: &mut Engine, _: &mut Lisp) -> Res<()> {
    let agenda = &engine.agenda;
    if agenda.waiting == Waiting::No
        && agenda.iter().all(|event| event.module != Module::Procedural || event.model != agenda.model)
    {
        engine.wait_for_change();
    }
    Ok(())
}

fn finish(engine: &mut Engine, lisp: &mut Lisp, start: i64, (end, count): (End, usize), reason: &str) -> Res<Val> {
    if end != End::Break && (engine.verbose() || engine.roster.len() > 1) {
        let line =
            engine.trace_line(lisp, Some(engine.clock), Some("-"), "------", &format!("Stopped because {reason}"));
        engine.emit_for_all(lisp, &line)?;
    }
    lisp.return_values(&[seconds(engine.clock - start), count.into(), (end == End::Break).into()])
}

fn run_for(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val], span: Span) -> Res<Val> {
    let time = arguments[0];
    if !may_run(engine, lisp)? {
        return Ok(Val::NIL);
    }
    let (command, argument) = match span {
        Span::AtMost => ("RUN", "run-time"),
        Span::Exactly => ("RUN-FULL-TIME", "run-time"),
        Span::Until => ("RUN-UNTIL-TIME", "end-time"),
    };
    if lisp.as_f32(time) <= Some(0.0) {
        return engine.refuse(lisp, &format!("{argument} must be a number greater than zero."), &[]);
    }
    let start = engine.clock;
    let limit = engine.checked_milliseconds(lisp, time, command)? + if span == Span::Until { 0 } else { start };
    if limit <= start && span == Span::Until {
        finish(engine, lisp, start, (End::Stopped, 0), "end time already passed")?;
        return lisp.return_values(&[Val::int(0), Val::int(0), Val::NIL]);
    }
    engine.set_pace(lisp, optional(arguments, 1))?;
    let pace = Pace { real_time: optional(arguments, 1).is_true(), has_time_limit: true };
    let (end, count) = engine.with_environments(lisp, pace, |engine, lisp| {
        let (end, count) = run_to(engine, lisp, limit, span != Span::AtMost)?;
        if end == End::Stopped && engine.clock < limit && engine.runs_are_watched() {
            // The reference passes the time that is left in a second run, which it does not report.
            run_to(engine, lisp, limit, true)?;
        }
        Ok((end, count))
    })?;
    if end == End::Stopped || end == End::Idle && span != Span::AtMost {
        engine.clock = engine.clock.max(limit);
    }
    let reason = if engine.clock < limit { "no events left to process" } else { "time limit reached" };
    finish(engine, lisp, start, (end, count), reason)
}

/// Runs the events up to `limit`. If `marked`, one more is put there, which does nothing.
fn run_to(engine: &mut Engine, lisp: &mut Lisp, limit: i64, marked: bool) -> Res<(End, usize)> {
    let (marked, newest) = (marked && engine.roster.len() > 0, engine.agenda.last_id());
    // If no program could tell, that event is just counted.
    let marker = (marked && engine.runs_are_watched()).then(|| {
        let delay = limit - engine.clock;
        engine.schedule(delay, Action::Nothing).priority(LAST).by(Module::None, Detail::Never).quietly()
    });
    let ran = engine.run(lisp, |_, _, next, _| Ok(next > limit));
    marker.into_iter().for_each(|id| _ = engine.agenda.delete(id));
    let (end, count) = ran?;
    let follows_marker = |event: &Event| event.time == limit && event.priority == LAST && event.id > newest;
    let reached = end != End::Break || engine.hooks.latest.as_deref().is_some_and(follows_marker);
    Ok((end, count + usize::from(marked && marker.is_none() && reached)))
}

/// Runs one event at a time until `stop` says so. Gives nothing if no run may start.
fn step_until(
    engine: &mut Engine,
    lisp: &mut Lisp,
    arguments: &[Val],
    stop: impl FnMut(&mut Engine, &mut Lisp, i64, usize) -> Res<bool>,
) -> Res<Option<(End, usize)>> {
    if !may_run(engine, lisp)? {
        return Ok(None);
    }
    engine.set_pace(lisp, optional(arguments, 1))?;
    engine.hooks.stepping = true;
    let pace = Pace { real_time: optional(arguments, 1).is_true(), has_time_limit: false };
    let ran = engine.with_environments(lisp, pace, |engine, lisp| engine.run(lisp, stop));
    engine.hooks.stepping = false;
    ran.map(Some)
}

fn run_until(
    engine: &mut Engine,
    lisp: &mut Lisp,
    arguments: &[Val],
    reason: &str,
    stop: impl FnMut(&mut Engine, &mut Lisp, i64, usize) -> Res<bool>,
) -> Res<Val> {
    let start = engine.clock;
    let Some(ran) = step_until(engine, lisp, arguments, stop)? else { return Ok(Val::NIL) };
    finish(engine, lisp, start, ran, if ran.0 == End::Idle { "no events to process" } else { reason })
}

fn run_until_action(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let (wanted, start, mut occurred) = (lisp.princ(arguments[0]), engine.clock, false);
    let stop = |engine: &mut Engine, lisp: &mut Lisp, _, _| {
        let (done, next) = (occurred, engine.agenda.peek().cloned());
        if let Some(next) = next.filter(|_| !done) {
            engine.switch_to(next.model);
            let action = super::events::action_of(engine, lisp, &next);
            occurred = lisp.princ(action).eq_ignore_ascii_case(&wanted);
        }
        Ok(done)
    };
    let Some(ran) = step_until(engine, lisp, arguments, stop)? else { return Ok(Val::NIL) };
    let reason = if occurred { format!("{wanted} action occurred") } else { "no events left to process".into() };
    finish(engine, lisp, start, ran, &reason)
}
