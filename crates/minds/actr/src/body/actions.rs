//! Turns requests to the action buffer into orders, and takes the news of how they ended.

use crate::chunks::Slots;
use crate::engine::Engine;
use crate::spec::Spec;
use mindwright_core::{ActionId, Arguments, Diagnostic, Ending, Step, Symbols, Type};
use mindwright_lisp::{Lisp, Res};

impl Engine {
    #[inline]
    pub fn request_action(&mut self, spec: Spec) -> Res<()> {
        self.body.requested = Some(spec);
        Ok(())
    }

    /// Tells the world of the request or the deed of the last event, if it had one. Gives whether an action started.
    #[inline]
    pub(super) fn give_order(&mut self, lisp: &mut Lisp, step: &mut Step) -> Res<bool> {
        let Some(spec) = self.body.requested.take() else {
            return if self.model.motor.deeds.is_empty() { Ok(false) } else { self.work_controls(step) };
        };
        let wiring = &self.body.wiring;
        let Some(command) =
            spec.iter().find(|constraint| constraint.slot == wiring.cmd).map(|constraint| constraint.value)
        else {
            return Err(Diagnostic::error("this request does not say which action to start")
                .help("add `cmd` and the action's name")
                .into());
        };
        let name = self.name_in_world(lisp, step.symbols, command);
        let kind = step.role.actions.iter().find(|kind| kind.name == name);
        if kind.is_none() && command == wiring.cancel {
            self.body.running.iter().for_each(|action| step.cancel(*action));
            return Ok(false);
        }
        let mut arguments = Arguments::new();
        for constraint in spec.iter().filter(|constraint| constraint.slot != wiring.cmd) {
            let argument = self.name_in_world(lisp, step.symbols, self.model.schema.name(constraint.slot));
            let field = kind.and_then(|kind| kind.arguments.iter().find(|field| field.name == argument));
            let wanted = field.map_or(&Type::Any, |field| &field.holds);
            arguments.push((argument, self.value_in_world(lisp, step.symbols, constraint.value, wanted)?));
        }
        self.body.running.push(step.start(name, arguments)?);
        self.body.last_failed = false;
        self.agenda.recycle(spec);
        Ok(true)
    }

    pub(super) fn action_ended(
        &mut self,
        lisp: &mut Lisp,
        symbols: &Symbols,
        action: ActionId,
        ending: &Ending,
    ) -> Res<()> {
        let Some(index) = self.body.running.iter().position(|running| *running == action) else { return Ok(()) };
        self.body.running.remove(index);
        let (buffer, slot) = (self.body.wiring.actions, self.body.wiring.result);
        match ending {
            Ending::Done(Some(value)) => {
                let slots = Slots::from_iter([(slot, self.value_in_lisp(lisp, symbols, value)?)]);
                self.model.buffers[buffer].failure = false;
                self.fill_buffer(lisp, buffer, slots, true).map(drop)
            }
            Ending::Failed => {
                (self.model.buffers[buffer].chunk, self.body.last_failed) = (None, true);
                self.fail_buffer(lisp, buffer)
            }
            Ending::Done(None) | Ending::Cancelled => Ok(()),
        }
    }
}
