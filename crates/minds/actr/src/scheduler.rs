//! Runs events, and prints them as the standard trace.

use crate::agenda::{Action, Content, Detail, Event, Module, Task, by_task};
use crate::buffers::{GOAL, IMAGINAL};
use crate::engine::Engine;
use crate::output::clock_text;
use mindwright_lisp::{Lisp, Res, Val};

/// How a run ended.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum End {
    Idle,
    Stopped,
    Break,
}

impl Engine {
    /// Runs events until `stop`, given the next one's time and the number run, says so. Gives that number too.
    pub fn run(
        &mut self,
        lisp: &mut Lisp,
        mut stop: impl FnMut(&mut Engine, &mut Lisp, i64, usize) -> Res<bool>,
    ) -> Res<(End, usize)> {
        self.running = true;
        let mut count = 0;
        let mut events = || loop {
            let Some(time) = self.agenda.peek().map(|event| event.time) else { return Ok(End::Idle) };
            if stop(self, lisp, time, count)? {
                return Ok(End::Stopped);
            }
            if time > self.clock {
                let wanted = lisp.limits().load_work.saturating_sub(lisp.fuel()).min(self.reserve);
                self.reserve -= wanted;
                lisp.grant(wanted);
            }
            count += 1;
            if !self.run_next(lisp)? {
                return Res::Ok(End::Break);
            }
        };
        let end = events();
        self.running = false;
        Ok((end?, count))
    }

    /// Runs the next event. Gives false if it was a break.
    #[inline(always)]
    pub fn run_next(&mut self, lisp: &mut Lisp) -> Res<bool> {
        lisp.spend(1)?;
        lisp.safepoint(self)?;
        let Some(&Event { time, detail, ref action, .. }) = self.agenda.peek() else { return Ok(true) };
        self.clock = self.clock.max(time);
        // Most events are these two, which own nothing.
        match *action {
            Action::Resolve if !self.shows(detail) => (self.agenda.skip(), self.resolve(lisp)).1.map(|()| true),
            Action::Fire(rule) if !self.shows(detail) => (self.agenda.skip(), self.fire(lisp, rule)).1.map(|()| true),
            _ => self.run_other(lisp),
        }
    }

    fn run_other(&mut self, lisp: &mut Lisp) -> Res<bool> {
        let Some(event) = self.agenda.pop() else { return Ok(true) };
        if self.shows(event.detail) {
            let line = self.event_line(lisp, &event);
            self.emit(lisp, &line)?;
        }
        let goes_on = !matches!(event.action, Action::Break(_));
        self.perform(lisp, event).map(|()| goes_on)
    }

    #[inline]
    pub fn shows(&self, detail: Detail) -> bool {
        self.verbose() && detail <= self.model.settings.detail
    }

    /// Whether an event scheduled now with `priority` would be the next to run, and would not show in the trace.
    /// Such an event may be carried out on the spot.
    #[inline]
    pub fn runs_next_unseen(&self, priority: f32, detail: Detail) -> bool {
        !self.counts_events
            && !self.shows(detail)
            && self.agenda.peek().is_none_or(|next| next.time > self.clock || next.priority < priority)
    }

    #[inline]
    fn perform(&mut self, lisp: &mut Lisp, event: Event) -> Res<()> {
        by_task! { event.action, step => step.perform(self, lisp)?,
            Action::Resolve => self.resolve(lisp)?,
            Action::Fire(rule) => self.fire(lisp, rule)?,
            Action::Modify(buffer, spec) => {
                self.modify_buffer(lisp, buffer, &spec)?;
                self.agenda.recycle(spec);
            }
            Action::ChangeGoal(spec) => _ = self.modify_buffer(lisp, GOAL, &spec)?,
            Action::RequestChange(buffer, spec) => self.request_change(lisp, buffer, spec)?,
            Action::Request(buffer, spec) => self.request(lisp, buffer, spec)?,
            Action::RequestLike(buffer, chunk, parameters) => self.request_like(lisp, buffer, chunk, parameters)?,
            Action::Set { buffer, content, requested } => _ = self.set_buffer(lisp, buffer, content, requested)?,
            Action::Overwrite(buffer, content) => _ = self.overwrite_buffer(lisp, buffer, content, false)?,
            Action::Clear(buffer) => _ = self.clear_buffer(lisp, buffer)?,
            Action::Erase(buffer) => self.model.buffers[buffer].chunk = None,
            Action::GoalPlaced => self.model.goal.pending = None,
            Action::Imagined(spec) => self.place_soon(lisp, IMAGINAL, Module::Imaginal, spec)?,
            Action::ImaginalFree => self.model.imaginal.busy = false,
            Action::Find(buffer, spec) => self.find_percept(lisp, buffer, spec)?,
            Action::CheckSubsymbolic => self.check_subsymbolic(lisp)?,
            Action::Call(call) => {
                if let Some(period) = call.period {
                    let time = event.time + period;
                    self.agenda.insert(Event { time, action: Action::Call(call.clone()), ..event });
                }
                self.invoke(lisp, call.function, &call.arguments)?;
            }
            Action::Break(_) | Action::Nothing => {}
        }
        Ok(())
    }

    pub fn event_line(&self, lisp: &Lisp, event: &Event) -> String {
        let module = match event.module {
            _ if matches!(event.action, Action::Break(_)) => "------",
            Module::Procedural => "PROCEDURAL",
            Module::Declarative => "DECLARATIVE",
            Module::Goal => "GOAL",
            Module::Imaginal => "IMAGINAL",
            Module::Utility => "UTILITY",
            Module::Senses => "SENSES",
            Module::Vision => "VISION",
            Module::Motor => "MOTOR",
            Module::Audio => "AUDIO",
            Module::Speech => "SPEECH",
            Module::Temporal => "TEMPORAL",
            Module::None => "NONE",
            Module::Named(name) => lisp.name(name),
        };
        trace_line(event.time, module, &self.event_text(lisp, event))
    }

    fn event_text(&self, lisp: &Lisp, event: &Event) -> String {
        let on = |verb: &str, buffer: usize| format!("{verb} {}", lisp.name(self.model.buffers[buffer].name));
        let of = |verb: &str, value: Val| format!("{verb} {}", lisp.princ(value));
        let placing = |verb: &str, buffer: usize, content: &Content, requested: bool| {
            let flag = if requested { "" } else { " NIL" };
            match content {
                Content::Chunk(name) => of(&on(verb, buffer), *name) + flag,
                Content::Spec(_) => on(&format!("{verb}-FROM-SPEC"), buffer) + " " + flag,
            }
        };
        by_task! { &event.action, step => step.text(self, lisp),
            Action::Resolve => "CONFLICT-RESOLUTION".into(),
            Action::Fire(rule) => of("PRODUCTION-FIRED", self.model.rules.name(*rule)),
            Action::Modify(buffer, _) => on("MOD-BUFFER-CHUNK", *buffer),
            Action::RequestChange(buffer, _) => on("MODULE-MOD-REQUEST", *buffer),
            Action::Request(buffer, _) | Action::RequestLike(buffer, ..) => on("MODULE-REQUEST", *buffer),
            Action::Set { buffer, content, requested } => placing("SET-BUFFER-CHUNK", *buffer, content, *requested),
            Action::Overwrite(buffer, content) => placing("OVERWRITE-BUFFER-CHUNK", *buffer, content, false),
            Action::Clear(buffer) => on("CLEAR-BUFFER", *buffer),
            Action::Erase(buffer) => on("ERASE-BUFFER", *buffer),
            Action::GoalPlaced => "CLEAR-DELAYED-GOAL".into(),
            Action::ChangeGoal(_) => "GOAL-MODIFICATION".into(),
            Action::Imagined(_) => "GOAL-STYLE-REQUEST".into(),
            Action::ImaginalFree => "SET-IMAGINAL-FREE".into(),
            Action::Find(buffer, _) => on("FIND", *buffer),
            Action::CheckSubsymbolic => "CHECK-FOR-ESC-NIL".into(),
            Action::Call(call) if call.details.is_true() => lisp.princ(call.details),
            Action::Call(call) => {
                let shown = call.arguments.iter().filter(|_| event.detail != Detail::Never);
                shown.fold(lisp.princ(call.function), |text, argument| of(&text, *argument))
            }
            Action::Break(details) if details.is_nil() => "BREAK-EVENT ".into(),
            Action::Break(details) => of("BREAK-EVENT", *details),
            Action::Nothing => "A dummy event to guarantee a run until time".into(),
        }
    }
}

pub(crate) fn trace_line(time: i64, module: &str, text: &str) -> String {
    format!("{:>10}   {module:<22} {text}\n", clock_text(time))
}
