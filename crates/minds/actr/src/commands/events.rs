//! Commands that run the model and schedule events.

use super::{ANY, Command, function};
use crate::agenda::{Action, Call, Detail, FIRST, LAST, Module, Waiting};
use crate::engine::{Engine, milliseconds, seconds};
use crate::scheduler::{End, trace_line};
use mindwright_lisp::{Lisp, Res, Val};

pub(super) const TABLE: &[Command] = &[
    function("run", 1, 2, |e, l, a| run_for(e, l, a[0], "run-time", false)),
    function("run-full-time", 1, 2, |e, l, a| run_for(e, l, a[0], "run-time", true)),
    function("run-until-time", 1, 2, |e, l, a| run_for(e, l, a[0], "end-time", true)),
    function("run-n-events", 1, 2, |e, l, a| {
        run_until(e, l, "event limit reached", |_, _, _, count| Ok(Some(count as i64) >= a[0].as_int()))
    }),
    function("run-until-condition", 1, 2, |e, l, a| {
        run_until(e, l, "condition is true", |e, l, time, _| Ok(e.invoke(l, a[0], &[Val::int(time)])?.is_true()))
    }),
    function("schedule-event", 2, ANY, |e, l, a| schedule_call(e, l, a[0], true, false, &a[1..])),
    function("schedule-event-relative", 2, ANY, |e, l, a| schedule_call(e, l, a[0], false, false, &a[1..])),
    function("schedule-event-now", 1, ANY, |e, l, a| schedule_call(e, l, Val::int(0), false, false, a)),
    function("schedule-periodic-event", 2, ANY, |e, l, a| schedule_call(e, l, a[0], false, true, &a[1..])),
    function("schedule-break", 1, ANY, |e, l, a| schedule_break(e, l, a, true)),
    function("schedule-break-relative", 1, ANY, |e, l, a| schedule_break(e, l, a, false)),
    function("delete-event", 1, 1, |e, _, a| Ok(a[0].as_int().is_some_and(|id| e.agenda.delete(id as u32)).into())),
    function("mp-queue-count", 0, 0, |e, _, _| Ok(e.agenda.iter().len().into())).anytime(),
    function("mp-show-queue", 0, 1, |e, l, _| {
        let lines: String = e.agenda.iter().map(|event| e.event_line(l, event)).collect();
        e.emit(l, &format!("Events in the queue:\n{lines}")).map(|()| e.agenda.iter().len().into())
    }),
];

/// Whether a run may start. A mind in a game is run by the game.
fn may_run(engine: &mut Engine, lisp: &mut Lisp) -> Res<bool> {
    if engine.running {
        engine.warn(
            lisp,
            "Recursive call to run not allowed.  Must wait for a running model to stop before trying to run again.",
            &[],
        )?;
    } else if engine.body.is_attached() {
        engine.report(lisp, 0, mindwright_core::Diagnostic::warning("this is skipped, as the game runs the model"));
    } else if engine.agenda.waiting == Waiting::No
        && engine.agenda.iter().all(|event| event.module != Module::Procedural)
    {
        engine.wait_for_change();
    }
    Ok(!engine.running && !engine.body.is_attached())
}

fn finish(engine: &mut Engine, lisp: &mut Lisp, start: i64, (end, count): (End, usize), reason: &str) -> Res<Val> {
    if end != End::Break && engine.verbose() {
        engine.emit(lisp, &trace_line(engine.clock, "------", &format!("Stopped because {reason}")))?;
    }
    lisp.return_values(&[seconds(engine.clock - start), count.into(), (end == End::Break).into()])
}

fn run_for(engine: &mut Engine, lisp: &mut Lisp, time: Val, name: &str, fully: bool) -> Res<Val> {
    if lisp.as_f32(time) <= Some(0.0) {
        return engine.refuse(lisp, &format!("{name} must be a number greater than zero."), &[]);
    }
    if !may_run(engine, lisp)? {
        return Ok(Val::NIL);
    }
    let start = engine.clock;
    let limit = milliseconds(lisp, time)? + if name == "end-time" { 0 } else { start };
    if limit <= start && name == "end-time" {
        return finish(engine, lisp, start, (End::Stopped, 0), "end time already passed");
    }
    if fully {
        engine.schedule(limit - start, Action::Nothing).priority(LAST).by(Module::None, Detail::Never).quietly();
    }
    let (end, count) = engine.run(lisp, |_, _, next, _| Ok(next > limit))?;
    if end == End::Stopped {
        engine.clock = engine.clock.max(limit);
    }
    let reason = if engine.clock < limit { "no events left to process" } else { "time limit reached" };
    finish(engine, lisp, start, (end, count), reason)
}

fn run_until(
    engine: &mut Engine,
    lisp: &mut Lisp,
    reason: &str,
    stop: impl FnMut(&mut Engine, &mut Lisp, i64, usize) -> Res<bool>,
) -> Res<Val> {
    if !may_run(engine, lisp)? {
        return Ok(Val::NIL);
    }
    engine.counts_events = true;
    let (start, ran) = (engine.clock, engine.run(lisp, stop));
    engine.counts_events = false;
    let ran = ran?;
    finish(engine, lisp, start, ran, if ran.0 == End::Idle { "no events to process" } else { reason })
}

/// The keyword arguments that the scheduling commands share.
pub(crate) struct Timing {
    in_ms: bool,
    priority: f32,
    module: Module,
    detail: Detail,
    maintenance: bool,
    details: Val,
    parameters: Val,
    initial_delay: Val,
    pub requested: Option<bool>,
}

impl Timing {
    pub fn read(lisp: &Lisp, keywords: &[Val], detail: Detail) -> Res<Timing> {
        let names = [
            ":TIME-IN-MS",
            ":PRIORITY",
            ":MODULE",
            ":OUTPUT",
            ":MAINTENANCE",
            ":DETAILS",
            ":PARAMS",
            ":INITIAL-DELAY",
            ":REQUESTED",
        ];
        let [in_ms, priority, module, output, maintenance, details, parameters, initial_delay, requested] =
            lisp.keywords(keywords, names)?;
        let priority = match priority.map(|priority| (priority, lisp.word(priority))) {
            Some((_, ":MAX")) => FIRST,
            Some((_, ":MIN")) => LAST,
            Some((number, _)) => lisp.need_number(number)?.to_f32(),
            None => 0.0,
        };
        let detail = output.map_or(detail, |output| Detail::named(lisp.word(output)));
        Ok(Timing {
            in_ms: in_ms.is_some_and(Val::is_true),
            priority,
            module: module.filter(|name| name.is_symbol()).map_or(Module::None, Module::Named),
            detail,
            maintenance: maintenance.is_some_and(Val::is_true),
            details: details.into(),
            parameters: parameters.into(),
            initial_delay: initial_delay.unwrap_or(Val::int(0)),
            requested: requested.map(Val::is_true),
        })
    }

    fn milliseconds(&self, lisp: &mut Lisp, time: Val) -> Res<i64> {
        if self.in_ms { Ok(lisp.need_number(time)?.to_f64() as i64) } else { milliseconds(lisp, time) }
    }

    /// Schedules `action` after `time`, or at it, and gives the event's id.
    pub fn schedule(
        &self,
        engine: &mut Engine,
        lisp: &mut Lisp,
        time: Val,
        absolute: bool,
        action: Action,
    ) -> Res<Val> {
        if lisp.as_f32(time) < Some(0.0) {
            return engine.refuse(lisp, "Time must be non-negative number.", &[]);
        }
        lisp.spend(engine.agenda.iter().len() / 32)?;
        let delay = self.milliseconds(lisp, time)? - if absolute { engine.clock } else { 0 };
        let draft = engine.schedule(delay, action).priority(self.priority).by(self.module, self.detail);
        Ok(Val::int(if self.maintenance { draft.quietly() } else { draft.add() }.into()))
    }
}

fn schedule_call(
    engine: &mut Engine,
    lisp: &mut Lisp,
    time: Val,
    absolute: bool,
    periodic: bool,
    arguments: &[Val],
) -> Res<Val> {
    let (function, timing) = (arguments[0], Timing::read(lisp, &arguments[1..], Detail::High)?);
    if function.is_true() && !engine.is_callable(lisp, function) {
        return engine.refuse(lisp, "Can't schedule ~S because it is not a valid command identifier.", &[function]);
    }
    let period = periodic
        .then(|| timing.milliseconds(lisp, time).map(|period| period.clamp(1, crate::engine::END_OF_TIME)))
        .transpose()?;
    let function = function.some().unwrap_or_else(|| lisp.intern("LIST"));
    let call = Call { function, arguments: lisp.items(timing.parameters)?, details: timing.details, period };
    timing.schedule(
        engine,
        lisp,
        if periodic { timing.initial_delay } else { time },
        absolute,
        Action::Call(Box::new(call)),
    )
}

fn schedule_break(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val], absolute: bool) -> Res<Val> {
    let last = [lisp.keyword("PRIORITY"), lisp.keyword("MIN")];
    let timing = Timing { maintenance: true, ..Timing::read(lisp, &[&arguments[1..], &last].concat(), Detail::Low)? };
    timing.schedule(engine, lisp, arguments[0], absolute, Action::Break(timing.details))
}
