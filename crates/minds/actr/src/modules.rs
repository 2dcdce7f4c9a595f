//! Sends requests to their modules, and holds the two that only make chunks: goal and imaginal.

use crate::agenda::{Action, Content, Detail, FIRST, LAST, Module};
use crate::buffers::{BufferId, GOAL, IMAGINAL, Owner};
use crate::engine::Engine;
use crate::spec::{Constraint, Relation, Spec};
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Goal {
    /// The chunk or description that `goal-focus` is about to place.
    pub pending: Option<Val>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Imaginal {
    pub busy: bool,
}

impl Engine {
    #[inline]
    pub fn request(&mut self, lisp: &mut Lisp, buffer: BufferId, spec: Spec) -> Res<()> {
        let name = self.model.buffers[buffer].name;
        match self.model.buffers[buffer].owner {
            Owner::Goal => self.place_soon(lisp, GOAL, Module::Goal, spec),
            Owner::Declarative => self.request_retrieval(lisp, spec),
            Owner::Search => self.request_percept(buffer, spec),
            Owner::Actions => self.request_action(spec),
            Owner::Imaginal if self.model.imaginal.busy => {
                let text =
                    "Imaginal request made to the ~S buffer while the imaginal module was busy. New request ignored.";
                self.caution(lisp, text, &[name])
            }
            Owner::Imaginal => {
                let delay = self.occupy_imaginal(-1010.0);
                self.schedule(delay, Action::Imagined(spec)).by(Module::Imaginal, Detail::Never).add();
                Ok(())
            }
            _ => self.warn(lisp, "The ~s buffer does not take requests.", &[name]),
        }
    }

    pub fn request_like(&mut self, lisp: &mut Lisp, buffer: BufferId, chunk: Val, parameters: Spec) -> Res<()> {
        let Some(mut spec) = self.spec_of(lisp, chunk)? else { return Ok(()) };
        spec.extend(parameters);
        let detail = self.action_detail(Detail::High);
        self.schedule(0, Action::Request(buffer, spec)).priority(50.0).by(Module::Procedural, detail).add();
        Ok(())
    }

    /// The specification of what the chunk called `name` holds.
    pub fn spec_of(&mut self, lisp: &mut Lisp, name: Val) -> Res<Option<Spec>> {
        let Some(id) = self.model.chunks.find(name) else {
            return self
                .warn(lisp, "define-chunk-spec's 1 parameter doesn't name a chunk: (~S)", &[name])
                .map(|()| None);
        };
        let slots = self.model.chunks[id].slots.iter().rev();
        Ok(Some(
            slots
                .map(|(slot, value)| Constraint { relation: Relation::Is, slot, value: self.visible(value) })
                .collect(),
        ))
    }

    pub fn request_change(&mut self, lisp: &mut Lisp, buffer: BufferId, spec: Spec) -> Res<()> {
        let name = self.model.buffers[buffer].name;
        match self.model.buffers[buffer].owner {
            _ if self.model.buffers[buffer].chunk.is_none() => {
                return self.warn(lisp, "module-mod-request called with no chunk in buffer ~s", &[name]);
            }
            Owner::Goal => {
                self.schedule(0, Action::Modify(GOAL, spec)).priority(20.0).by(Module::Goal, Detail::Low).add()
            }
            Owner::Imaginal if self.model.imaginal.busy => {
                let text = "Imaginal modification request made to the ~S buffer while the imaginal module was busy. \
                    New request ignored.";
                return self.caution(lisp, text, &[name]);
            }
            Owner::Imaginal => {
                let delay = self.occupy_imaginal(-1.0);
                self.schedule(delay, Action::Modify(IMAGINAL, spec)).by(Module::Imaginal, Detail::Low).add()
            }
            Owner::Declarative => {
                return self.warn(lisp, "Module DECLARATIVE does not support buffer modification requests.", &[]);
            }
            _ => return self.warn(lisp, "The ~s buffer does not take modification requests.", &[name]),
        };
        Ok(())
    }

    /// Makes the imaginal module busy, and gives for how long.
    fn occupy_imaginal(&mut self, priority: f32) -> i64 {
        let settings = &self.model.settings;
        let delay = self.random.vary(settings.imaginal_delay, settings.variation.0.filter(|_| settings.vary_imaginal));
        self.model.imaginal.busy = true;
        self.schedule(delay, Action::ImaginalFree).priority(priority).by(Module::Imaginal, Detail::Never).add();
        delay
    }

    /// Schedules the making of a chunk, after the buffer has been cleared.
    pub fn place_soon(&mut self, lisp: &mut Lisp, buffer: BufferId, module: Module, spec: Spec) -> Res<()> {
        let repeated = |index: usize| spec[..index].iter().any(|earlier| earlier.slot == spec[index].slot);
        let reason = match () {
            () if spec.iter().any(|constraint| constraint.relation != Relation::Is) => {
                "Chunk-spec may only use the = modifier"
            }
            () if (0..spec.len()).any(repeated) => "Chunk-spec may only specify a slot once",
            () => {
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
