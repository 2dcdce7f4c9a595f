//! Events as the standard trace shows them.

use crate::agenda::{Action, Content, Detail, Event, Task, by_task};
use crate::engine::Engine;
use crate::output::clock_text;
use mindwright_lisp::{Lisp, Val};

/// The length of the longest name of a standard module.
const MODULE_WIDTH: usize = 22;

impl Engine {
    /// A line of the trace. With several models it has a column for them, in which no `model` shows as a rule.
    #[cold]
    pub fn trace_line(&self, lisp: &Lisp, time: Option<i64>, model: Option<&str>, module: &str, text: &str) -> String {
        let (mut line, clock) = (String::with_capacity(48 + text.len()), time.map(clock_text));
        if let Some(clock) = clock {
            line.extend(std::iter::repeat_n(' ', 10usize.saturating_sub(clock.len())));
            line.push_str(&clock);
        }
        line.push(' ');
        if self.roster.len() > 1 {
            let width = self.model_names().iter().map(|name| lisp.name(*name).chars().count()).max().unwrap_or(0);
            line += &format!(" {:<width$} ", model.unwrap_or(&"------"[..width.min(6)]));
        } else {
            line.push(' ');
        }
        let width = self.customs.iter().map(|custom| lisp.word(custom.name).len()).fold(MODULE_WIDTH, usize::max);
        line.extend([" ", module]);
        line.extend(std::iter::repeat_n(' ', width.saturating_sub(module.chars().count())));
        line.extend([" ", text, "\n"]);
        line
    }

    /// The line of an event of the current model, which has a time if it is `placed` on the agenda.
    pub fn event_line(&self, lisp: &Lisp, event: &Event, placed: bool) -> String {
        let (time, text) = (placed.then_some(event.time), self.event_text(lisp, event));
        if matches!(event.action, Action::Break(_)) {
            return self.trace_line(lisp, time, None, "------", &text);
        }
        self.trace_line(lisp, time, Some(lisp.name(self.roster.name_of(event.model))), &event.module.label(lisp), &text)
    }

    pub fn event_text(&self, lisp: &Lisp, event: &Event) -> String {
        let on = |verb: &str, buffer: usize| format!("{verb} {}", lisp.name(self.model.buffers[buffer].name));
        let of = |verb: &str, value: Val| format!("{verb} {}", flat(lisp, value));
        let placing = |verb: &str, buffer: usize, content: &Content, requested: bool| {
            let flag = if requested { "" } else { " NIL" };
            match content {
                Content::Chunk(name) | Content::Doubtful(name @ Val::NIL) => of(&on(verb, buffer), *name) + flag,
                Content::Spec(_) | Content::Listed(_) | Content::Doubtful(_) => {
                    on(&format!("{verb}-FROM-SPEC"), buffer) + " " + flag
                }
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
            Action::OverwriteRequested(buffer, content) => placing("OVERWRITE-BUFFER-CHUNK", *buffer, content, true),
            Action::Clear(buffer) => on("CLEAR-BUFFER", *buffer),
            Action::Erase(buffer) => on("ERASE-BUFFER", *buffer),
            Action::GoalPlaced => "CLEAR-DELAYED-GOAL".into(),
            Action::ChangeGoal(_) => "GOAL-MODIFICATION".into(),
            Action::Imagined(_) => "GOAL-STYLE-REQUEST".into(),
            Action::ImaginalFree => "SET-IMAGINAL-FREE".into(),
            Action::ImaginalError => "SET-IMAGINAL-ERROR".into(),
            Action::Find(buffer, _) => on("FIND", *buffer),
            Action::CheckSubsymbolic => "CHECK-FOR-ESC-NIL".into(),
            Action::Call(call) if call.details.is_true() => flat(lisp, call.details),
            Action::Call(call) => {
                let name = call.function.some().map_or("INTERNAL-DUMMY-EVENT-FN".into(), |name| flat(lisp, name));
                let shown = call.arguments.iter().filter(|_| event.detail != Detail::Never);
                shown.fold(name, |text, argument| of(&text, *argument))
            }
            Action::Repeat(repeat) => repeat.details.clone(),
            Action::Break(details) if details.is_nil() => "BREAK-EVENT ".into(),
            Action::Break(details) => of("BREAK-EVENT", *details),
            Action::Nothing => "A dummy event to guarantee a run until time".into(),
        }
    }
}

/// A value as `princ` prints it, on one line.
fn flat(lisp: &Lisp, value: Val) -> String {
    let text = lisp.princ(value);
    if value.is_cons() { text.lines().map(str::trim_start).collect::<Vec<_>>().join(" ") } else { text }
}
