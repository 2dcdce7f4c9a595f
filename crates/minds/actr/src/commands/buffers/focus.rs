//! The commands of the goal and imaginal modules.

use super::held;
use crate::agenda::{Action, Content, Detail, FIRST, Module};
use crate::buffers::GOAL;
use crate::commands::chunks::changes;
use crate::commands::{Command, function, listed, optional, quoted};
use crate::engine::Engine;
use mindwright_lisp::{Lisp, Res, Val};

pub(in crate::commands) const TABLE: &[Command] = &[
    function("set-imaginal-free", 0, 0, |e, _, _| {
        e.model.imaginal.busy = false;
        Ok(Val::T)
    }),
    function("set-imaginal-error", 0, 0, |e, l, _| e.fail_imaginal(l).map(|()| Val::T)),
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

fn goal_focus(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    if let Some(given) = optional(arguments, 0).some() {
        if engine.is_threaded(GOAL) {
            return engine.focus_thread(lisp, given);
        }
        // Unlike the commands that set any buffer, it takes no chunk-spec.
        let content = if given.is_symbol() || given.is_cons() { engine.content(lisp, given)? } else { None };
        return match content {
            Some(Content::Doubtful(_))
                if given.is_cons() && engine.define_spec(lisp, given, false, true)?.is_none() =>
            {
                engine
                    .warn(lisp, "~S is not a valid chunk description - goal-focus failed.", &[given])
                    .map(|()| Val::NIL)
            }
            Some(content) => {
                engine.focus_goal(given, content);
                Ok(given)
            }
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
            let copy = if engine.is_threaded(GOAL) { "" } else { "a copy of " };
            let text = format!("Will be {copy}~a when the model runs~@[~%Currently holds:~]");
            engine.say(lisp, &text, &[pending, present])?;
            engine.print_chunk(lisp, present.some().unwrap_or(pending)).map(|_| pending)
        }
    }
}
