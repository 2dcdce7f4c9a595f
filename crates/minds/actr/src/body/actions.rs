//! Turns requests to the action buffers into orders, and takes the news of how they ended.
//!
//! The `action` buffer takes any action, by `cmd`. A buffer that is named after an action takes that one alone, and is
//! made only when a rule names it. Each buffer answers for its own requests.

use crate::buffers::BufferId;
use crate::chunks::Slots;
use crate::engine::Engine;
use crate::spec::Spec;
use mindwright_core::explain::Link;
use mindwright_core::{ActionId, Arguments, Change, Diagnostic, Ending, Step, Symbols, Type};
use mindwright_lisp::{Lisp, Res};
use serde::{Deserialize, Serialize};

/// How the requests to one action buffer stand.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Acting {
    pub running: Vec<ActionId>,
    pub last_failed: bool,
}

impl super::Body {
    /// Whether an action buffer is busy, and whether it is in error.
    #[inline]
    pub fn state_of(&self, buffer: BufferId) -> (bool, bool) {
        let own = || self.named_acting.iter().find(|(own, _)| *own == buffer).map(|(_, acting)| acting);
        let acting = if buffer == self.wiring.actions { Some(&self.acting) } else { own() };
        acting.map_or((false, false), |acting| (!acting.running.is_empty(), acting.last_failed))
    }

    #[inline]
    pub(super) fn acting_at(&mut self, buffer: BufferId) -> &mut Acting {
        if buffer == self.wiring.actions {
            return &mut self.acting;
        }
        let index = self.named_acting.iter().position(|(own, _)| *own == buffer).unwrap_or_else(|| {
            self.named_acting.push((buffer, Acting::default()));
            self.named_acting.len() - 1
        });
        &mut self.named_acting[index].1
    }

    pub(super) fn each_acting(&mut self) -> impl Iterator<Item = (BufferId, &mut Acting)> {
        let named = self.named_acting.iter_mut().map(|(buffer, acting)| (*buffer, acting));
        std::iter::once((self.wiring.actions, &mut self.acting)).chain(named)
    }
}

impl Engine {
    #[inline]
    pub fn request_action(&mut self, buffer: BufferId, spec: Spec) -> Res<()> {
        self.body.requested = Some((buffer, spec));
        Ok(())
    }

    /// Tells the world of the request or the deed of the last event, if it had one. Gives whether an action started.
    #[inline]
    pub fn give_order(&mut self, lisp: &mut Lisp, step: &mut Step) -> Res<bool> {
        let Some((buffer, spec)) = self.body.requested.take() else {
            return if self.model.motor.deeds.is_empty() { Ok(false) } else { self.work_controls(step) };
        };
        let wiring = &self.body.wiring;
        let own = (buffer != wiring.actions).then(|| self.model.buffers[buffer].name);
        let given = spec.iter().find(|constraint| constraint.slot == wiring.cmd).map(|constraint| constraint.value);
        let Some(command) = given.or(own) else {
            return Err(Diagnostic::error("this request does not say which action to start")
                .help("add `cmd` and the action's name")
                .into());
        };
        let name = self.name_in_world(lisp, step.symbols, command);
        let kind = step.role.actions.iter().find(|kind| kind.name == name);
        let is_foreign = own.is_some_and(|own| own != command);
        if (kind.is_none() || is_foreign) && command == wiring.cancel {
            self.body.acting_at(buffer).running.iter().for_each(|action| step.cancel(*action));
            return Ok(false);
        } else if is_foreign {
            return Err(super::check::foreign_command(lisp, self.model.buffers[buffer].name, command).into());
        }
        let mut arguments = Arguments::new();
        for constraint in spec.iter().filter(|constraint| constraint.slot != wiring.cmd) {
            let argument = self.name_in_world(lisp, step.symbols, self.model.schema.name(constraint.slot));
            let field = kind.and_then(|kind| kind.arguments.iter().find(|field| field.name == argument));
            let wanted = field.map_or(&Type::Any, |field| &field.holds);
            arguments.push((argument, self.value_in_world(lisp, step.symbols, constraint.value, wanted)?));
        }
        let (action, acting) = (step.start(name, arguments)?, self.body.acting_at(buffer));
        acting.running.push(action);
        acting.last_failed = false;
        self.agenda.recycle(spec);
        Ok(true)
    }

    /// Takes the news, and notes what it puts in the buffers. An action's result is linked to that action.
    #[cold]
    pub(super) fn sense_watched(&mut self, lisp: &mut Lisp, step: &Step) -> Res<()> {
        let mut answered = Vec::new();
        for change in step.changes {
            if let Change::Ended { action, ending: Ending::Done(Some(_)) | Ending::Failed } = change {
                let acting = self.body.each_acting().find(|(_, acting)| acting.running.contains(action));
                answered.extend(acting.map(|(buffer, _)| (buffer, Link::Action(*action))));
            }
        }
        self.sense(lisp, step.symbols, step.changes)?;
        self.note_news(lisp, &answered);
        Ok(())
    }

    pub(super) fn action_ended(
        &mut self,
        lisp: &mut Lisp,
        symbols: &Symbols,
        action: ActionId,
        ending: &Ending,
    ) -> Res<()> {
        let slot = self.body.wiring.result;
        let Some((buffer, acting)) = self.body.each_acting().find(|(_, acting)| acting.running.contains(&action))
        else {
            return Ok(());
        };
        acting.running.retain(|running| *running != action);
        match ending {
            Ending::Done(Some(value)) => {
                let slots = Slots::from_iter([(slot, self.value_in_lisp(lisp, symbols, value)?)]);
                self.model.buffers[buffer].failure = false;
                self.fill_buffer(lisp, buffer, slots, true).map(drop)
            }
            Ending::Failed => {
                (self.model.buffers[buffer].chunk, acting.last_failed) = (None, true);
                self.fail_buffer(lisp, buffer)
            }
            Ending::Done(None) | Ending::Cancelled => Ok(()),
        }
    }
}
