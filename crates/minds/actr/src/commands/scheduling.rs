//! Commands that schedule calls and breaks.

use super::{ANY, Command, function, optional};
use crate::agenda::{Action, Call, Detail, Event, FIRST, Follower, LAST, Module, Repeat};
use crate::engine::{END_OF_TIME, Engine, milliseconds, seconds};
use mindwright_lisp::{Kind, Lisp, Res, Val};

pub(super) const TABLE: &[Command] = &[
    function("schedule-event", 2, ANY, |e, l, a| schedule_call(e, l, When::At(a[0]), &a[1..])).keyed(&TIMING),
    function("schedule-event-relative", 2, ANY, |e, l, a| schedule_call(e, l, When::In(a[0]), &a[1..])).keyed(&TIMING),
    function("schedule-event-now", 1, ANY, |e, l, a| schedule_call(e, l, When::In(Val::int(0)), a)).keyed(&TIMING),
    function("schedule-event-after-change", 1, ANY, |e, l, a| schedule_call(e, l, When::After(None), a)).keyed(&TIMING),
    function("schedule-event-after-module", 2, ANY, |e, l, a| schedule_call(e, l, When::After(Some(a[0])), &a[1..]))
        .keyed(&TIMING),
    function("schedule-periodic-event", 2, ANY, schedule_periodic).keyed(&TIMING),
    function("schedule-break", 1, ANY, |e, l, a| schedule_break(e, l, When::At(a[0]), &a[1..]))
        .keyed(&TIMING)
        .anytime(),
    function("schedule-break-relative", 1, ANY, |e, l, a| schedule_break(e, l, When::In(a[0]), &a[1..]))
        .keyed(&TIMING)
        .anytime(),
    function("schedule-break-after-module", 1, ANY, |e, l, a| schedule_break(e, l, When::After(Some(a[0])), &a[1..]))
        .keyed(&TIMING),
    function("schedule-break-after-all", 0, 1, |e, _, a| {
        let draft = e.schedule(0, Action::Break(optional(a, 0))).priority(LAST).by(Module::None, Detail::Low);
        let event = draft.for_all().unscheduled(true);
        let id = event.id;
        e.agenda.append(event);
        Ok(Val::int(id.into()))
    })
    .anytime(),
];

pub(super) const TIMING: [&str; 14] = [
    ":TIME-IN-MS",
    ":PRIORITY",
    ":MODULE",
    ":OUTPUT",
    ":MAINTENANCE",
    ":DETAILS",
    ":PARAMS",
    ":DESTINATION",
    ":PRECONDITION",
    ":INITIAL-DELAY",
    ":DELAY",
    ":INCLUDE-MAINTENANCE",
    ":DYNAMIC",
    ":REQUESTED",
];

/// A single float of more seconds than this may miss its millisecond.
const MOST_EXACT_SECONDS: f32 = 15_848.926;

#[derive(Clone, Copy)]
pub(crate) enum When {
    At(Val),
    In(Val),
    /// After the next event of the module with this name, or of any.
    After(Option<Val>),
}

/// The keyword arguments that the scheduling commands share.
pub(crate) struct Timing {
    in_ms: bool,
    /// Nothing if the one given is not valid.
    priority: Option<f32>,
    module: Module,
    detail: Detail,
    maintenance: bool,
    pub details: Val,
    parameters: Val,
    destination: Val,
    precondition: Val,
    initial_delay: Val,
    /// What to do if there is no event to follow: wait, `nil` to run now, or `:abort`.
    delay: Val,
    after_maintenance: bool,
    dynamic: bool,
    pub requested: Option<bool>,
}

impl Timing {
    pub fn read(lisp: &Lisp, keywords: &[Val], detail: Detail) -> Res<Timing> {
        let [in_ms, priority, module, output, maintenance, details, parameters, destination, precondition, rest @ ..] =
            lisp.keywords(keywords, TIMING)?;
        let ([initial_delay, delay, after_maintenance, dynamic, requested], on) =
            (rest, |flag: Option<Val>| flag.is_some_and(Val::is_true));
        Ok(Timing {
            in_ms: on(in_ms),
            priority: match priority.map(|priority| (priority, lisp.word(priority))) {
                Some((_, ":MAX")) => Some(FIRST),
                Some((_, ":MIN")) => Some(LAST),
                Some((number, _)) => lisp.as_f32(number),
                None => Some(0.0),
            },
            module: module.map_or(Module::None, |name| Module::named(lisp, name)),
            detail: output.map_or(detail, |output| Detail::named(lisp.word(output))),
            maintenance: on(maintenance),
            details: details.into(),
            parameters: parameters.into(),
            destination: destination.into(),
            precondition: precondition.into(),
            initial_delay: initial_delay.unwrap_or(Val::int(0)),
            delay: delay.unwrap_or(Val::T),
            after_maintenance: on(after_maintenance),
            dynamic: on(dynamic),
            requested: requested.map(Val::is_true),
        })
    }

    /// What is wrong with scheduling an event `when`, as the reference's warning.
    fn fault(&self, engine: &Engine, lisp: &Lisp, when: When) -> Option<&'static str> {
        Some(match when {
            When::At(time) if lisp.as_f32(time) < Some(0.0) => "Time must be non-negative number.",
            When::In(time) if lisp.as_f32(time) < Some(0.0) => "Time-delay must be non-negative number.",
            When::After(Some(name)) if !engine.is_module(lisp, name) => "after-module must name a module.",
            _ if self.priority.is_none() => "Priority must be a number or :min or :max.",
            _ if !self.parameters.is_list() => "params must be a list.",
            When::At(time) if self.in_ms && !lisp.is_integer(time) => {
                "When time-in-ms is true the time must be an integer."
            }
            When::In(time) if self.in_ms && !lisp.is_integer(time) => {
                "When time-in-ms is true the time-delay must be an integer."
            }
            _ if self.precondition.is_true() && !self.maintenance => "Only maintenance events may have a precondition.",
            _ => return None,
        })
    }

    fn milliseconds(&self, engine: &mut Engine, lisp: &mut Lisp, time: Val, command: &str) -> Res<i64> {
        if self.in_ms {
            return Ok((lisp.need_number(time)?.to_f64() as i64).min(END_OF_TIME));
        }
        engine.checked_milliseconds(lisp, time, command)
    }

    fn event(&self, engine: &mut Engine, delay: i64, action: Action) -> Event {
        let is_break = matches!(action, Action::Break(_));
        let draft = engine.schedule(delay, action).priority(self.priority.unwrap_or(0.0)).by(self.module, self.detail);
        draft.unscheduled(self.maintenance || is_break)
    }

    /// Schedules `action`, and gives the event's id.
    pub fn schedule(&self, engine: &mut Engine, lisp: &mut Lisp, when: When, action: Action) -> Res<Val> {
        if let Some(warning) = self.fault(engine, lisp, when) {
            return engine.refuse(lisp, warning, &[]);
        }
        lisp.spend((engine.agenda.iter().len() + engine.agenda.followers.len()) / 32)?;
        let delay = match when {
            When::At(time) => self.milliseconds(engine, lisp, time, "SECHEDULE-EVENT")? - engine.clock,
            When::In(time) => self.milliseconds(engine, lisp, time, "SCHEDULE-EVENT-RELATIVE")?,
            When::After(module) => return Ok(self.follow(engine, lisp, module, action)),
        };
        let mut event = self.event(engine, delay, action);
        if matches!(event.action, Action::Break(_)) {
            event.model = crate::models::NO_MODEL;
        }
        if delay < 0 {
            let text = "Event with action ~s and time ~s specifies a time that's already past.  Scheduling for current \
                time ~s.";
            let action = super::events::action_of(engine, lisp, &event);
            engine.warn(lisp, text, &[action, Val::int(engine.clock + delay), seconds(engine.clock)])?;
        }
        let id = event.id;
        engine.agenda.insert(event);
        Ok(Val::int(id.into()))
    }

    fn follow(&self, engine: &mut Engine, lisp: &Lisp, module: Option<Val>, action: Action) -> Val {
        let event = Event { priority: LAST, ..self.event(engine, 0, action) };
        let (id, after) = (event.id, module.map(|name| Module::named(lisp, name)));
        let after_maintenance = self.after_maintenance || matches!(event.action, Action::Break(_));
        let follower =
            Follower { event: event.clone(), after, after_maintenance, dynamic: self.dynamic, placed: false };
        if !engine.agenda.follow(follower) && (self.delay.is_nil() || lisp.word(self.delay) == ":ABORT") {
            engine.agenda.release(id);
            if self.delay.is_true() {
                return Val::NIL;
            }
            engine.agenda.insert(Event { priority: FIRST, ..event });
        }
        engine.note_watchers();
        Val::int(id.into())
    }

    /// The call of `function`; nothing, after a warning, if it cannot be made.
    fn call(&self, engine: &mut Engine, lisp: &mut Lisp, function: Val) -> Res<Option<Action>> {
        let (warning, culprit) = match () {
            () if function.is_symbol() && lisp.macro_function(function).is_some() => {
                ("Can't schedule ~S because it is a macro and not a function.", function)
            }
            () if function.is_true() && !engine.is_callable(lisp, function) => {
                ("Can't schedule ~S because it is not a valid command identifier.", function)
            }
            () if self.maintenance && self.precondition.is_true() && !engine.is_callable(lisp, self.precondition) => {
                ("Precondition must be a function, but ~s provided.", self.precondition)
            }
            () => {
                let Timing { details, destination, precondition, .. } = *self;
                let arguments = if self.parameters.is_list() { lisp.items(self.parameters)? } else { Vec::new() };
                return Ok(Some(Action::Call(Box::new(Call {
                    function,
                    arguments,
                    details,
                    destination,
                    precondition,
                }))));
            }
        };
        engine.refuse(lisp, warning, &[culprit]).map(|_| None)
    }
}

impl Engine {
    /// A time in seconds that was given to `command`, with a warning if it is too large for its precision.
    #[inline]
    pub fn checked_milliseconds(&mut self, lisp: &mut Lisp, time: Val, command: &str) -> Res<i64> {
        if matches!(time.kind(), Kind::Single(size) if size > MOST_EXACT_SECONDS) {
            let text = format!(
                "A time of ~f seconds was specified in a call to the {command} command which is beyond the limit to \
                accurately represent time in milliseconds for the floating point type of that number (SINGLE-FLOAT).~%\
                To avoid potential problems you could do one of the following:~% \
                - specify the time in milliseconds if the command that was used has such an option~% \
                - use a rational number instead of a float e.g. 1234567/1000 instead of 1234.567~% \
                - change the default floating point format to a higher precision type like DOUBLE-FLOAT and recompile \
                the ACT-R sources~% \
                - directly specify the time as a higher precision floating point type e.g. 1234.567d0~%"
            );
            let tag = lisp.keyword("LARGE-SECONDS");
            self.caution_once(lisp, tag, &text, &[time])?;
        }
        milliseconds(lisp, time)
    }
}

fn schedule_call(engine: &mut Engine, lisp: &mut Lisp, when: When, arguments: &[Val]) -> Res<Val> {
    let timing = Timing::read(lisp, &arguments[1..], Detail::High)?;
    timing.call(engine, lisp, arguments[0])?.map_or(Ok(Val::NIL), |action| timing.schedule(engine, lisp, when, action))
}

fn schedule_periodic(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let (period, function, timing) = (arguments[0], arguments[1], Timing::read(lisp, &arguments[2..], Detail::High)?);
    let whole = lisp.is_integer(period) && lisp.is_integer(timing.initial_delay);
    let fault = match () {
        () if lisp.as_f32(period) <= Some(0.0) => Some("period must be greater than 0."),
        () if lisp.as_f32(timing.initial_delay) < Some(0.0) => Some("initial-dealy must be a non-negative number."),
        () if timing.in_ms && !whole => Some("When time-in-ms is true the period and initial-delay must be integers."),
        () => timing.fault(engine, lisp, When::After(None)),
    };
    if let Some(warning) = fault {
        return engine.refuse(lisp, warning, &[]);
    }
    let Some(action) = timing.call(engine, lisp, function)? else { return Ok(Val::NIL) };
    let name =
        if lisp.is_function(function) || function.is_nil() { "Unnamed function".into() } else { lisp.princ(function) };
    let details = format!("Periodic-Action {name} {}", lisp.princ(period));
    let delay = timing.milliseconds(engine, lisp, timing.initial_delay, "SCHEDULE-PERIODIC-EVENT")?;
    let period = timing.milliseconds(engine, lisp, period, "SCHEDULE-PERIODIC-EVENT")?.max(1);
    let event = timing.event(engine, delay, action);
    let action =
        Action::Repeat(Box::new(Repeat { event: Event { priority: FIRST, ..event.clone() }, period, details }));
    engine.agenda.insert(Event { module: Module::None, detail: Detail::Never, maintenance: true, action, ..event });
    Ok(Val::int(event.id.into()))
}

fn schedule_break(engine: &mut Engine, lisp: &mut Lisp, when: When, keywords: &[Val]) -> Res<Val> {
    let first = [lisp.keyword("PRIORITY"), lisp.keyword("MAX")];
    let timing = Timing::read(lisp, &[keywords, &first].concat(), Detail::Low)?;
    timing.schedule(engine, lisp, when, Action::Break(timing.details))
}
