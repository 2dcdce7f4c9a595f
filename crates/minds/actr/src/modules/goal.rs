//! The goal module, and requests that only make a chunk.

use crate::agenda::{Action, Content, Detail, FIRST, LAST, Module};
use crate::buffers::{BufferId, GOAL};
use crate::engine::Engine;
use crate::spec::{Relation, Spec};
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Goal {
    /// The chunk or description that `goal-focus` is about to place.
    pub pending: Option<Val>,
}

impl Engine {
    /// Why `spec` cannot be the contents of a chunk, if it cannot.
    pub fn flaw(spec: &Spec) -> Option<&'static str> {
        let repeated = |index: usize| spec[..index].iter().any(|earlier| earlier.slot == spec[index].slot);
        if spec.iter().any(|constraint| constraint.relation != Relation::Is) {
            Some("Chunk-spec may only use the = modifier")
        } else {
            (0..spec.len()).any(repeated).then_some("Chunk-spec may only specify a slot once")
        }
    }

    /// Schedules the making of a chunk, after the buffer has been cleared.
    pub fn place_soon(&mut self, lisp: &mut Lisp, buffer: BufferId, module: Module, spec: Spec) -> Res<()> {
        let reason = match Engine::flaw(&spec) {
            Some(reason) => reason,
            None if self.is_threaded(buffer) => return self.request_thread(lisp, spec),
            None => {
                let action = Action::Set { buffer, content: Content::Spec(spec), requested: true };
                self.schedule(0, action).priority(-1000.0).by(module, Detail::Low).add();
                return Ok(());
            }
        };
        self.warn(lisp, &format!("{reason} in a call to chunk-spec-to-chunk-def."), &[])?;
        self.warn(lisp, "Invalid request made of the ~a buffer.", &[self.model.buffers[buffer].name])
    }

    pub fn focus_goal(&mut self, given: Val, content: Content) {
        let action = Action::Set { buffer: GOAL, content, requested: false };
        self.schedule(0, action).priority(FIRST).by(Module::Goal, Detail::Low).add();
        self.schedule(0, Action::GoalPlaced).priority(LAST).by(Module::Goal, Detail::Never).quietly();
        self.model.goal.pending = Some(given);
    }
}
