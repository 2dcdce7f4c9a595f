//! The imaginal module: making and changing a chunk after a delay, or by a program's own action.

use crate::agenda::{Action, Content, Detail, Module};
use crate::buffers::{BufferId, IMAGINAL, IMAGINAL_ACTION};
use crate::engine::Engine;
use crate::spec::{Relation, Spec};
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Imaginal {
    pub busy: bool,
    pub error: bool,
}

/// A request to the action buffer.
struct Order {
    function: Val,
    arguments: Vec<Val>,
    /// Whether the function gives a chunk, and leaves the timing to the module.
    simple: bool,
}

impl Engine {
    pub(super) fn request_imaginal(&mut self, lisp: &mut Lisp, buffer: BufferId, spec: Spec) -> Res<()> {
        if self.model.imaginal.busy {
            let text =
                "Imaginal request made to the ~S buffer while the imaginal module was busy. New request ignored.";
            return self.caution(lisp, text, &[self.model.buffers[buffer].name]);
        }
        self.model.imaginal = Imaginal { busy: true, error: false };
        if buffer == IMAGINAL_ACTION {
            return self.act_in_imagination(lisp, &spec);
        }
        let delay = self.imaginal_delay();
        self.imagine_later(delay, Action::ImaginalFree, -1010.0);
        self.imagine_later(delay, Action::Imagined(spec), 0.0);
        Ok(())
    }

    pub(super) fn change_imaginal(&mut self, lisp: &mut Lisp, buffer: BufferId, spec: Spec) -> Res<()> {
        if self.model.imaginal.busy {
            let text = "Imaginal modification request made to the ~S buffer while the imaginal module was busy. \
                New request ignored.";
            return self.caution(lisp, text, &[self.model.buffers[buffer].name]);
        }
        if buffer == IMAGINAL_ACTION {
            return self.caution(lisp, "Modification requests not available for the imaginal-action buffer", &[]);
        }
        let delay = self.imaginal_delay();
        self.model.imaginal.busy = true;
        self.schedule(delay, Action::Modify(IMAGINAL, spec)).by(Module::Imaginal, Detail::Low).add();
        self.imagine_later(delay, Action::ImaginalFree, -1.0);
        Ok(())
    }

    fn imaginal_delay(&mut self) -> i64 {
        let settings = &self.model.settings;
        self.random.vary(settings.imaginal_delay, settings.variation.0.filter(|_| settings.vary_imaginal))
    }

    fn imagine_later(&mut self, delay: i64, action: Action, priority: f32) {
        self.schedule(delay, action).priority(priority).by(Module::Imaginal, Detail::Never).add();
    }

    pub fn fail_imaginal(&mut self, lisp: &mut Lisp) -> Res<()> {
        self.model.imaginal.error = true;
        self.fail_buffer(lisp, IMAGINAL)?;
        self.fail_buffer(lisp, IMAGINAL_ACTION)
    }

    fn read_order(&self, lisp: &Lisp, spec: &Spec) -> Result<Order, &'static str> {
        let only = |slot: &str, [several, negated]: [&'static str; 2]| {
            let mut given = spec.iter().filter(|it| lisp.word(self.model.schema.name(it.slot)) == slot);
            match (given.next(), given.next()) {
                (_, Some(_)) => Err(several),
                (Some(first), _) if first.relation != Relation::Is => Err(negated),
                (first, _) => Ok(first.map(|first| first.value)),
            }
        };
        let function = only("ACTION", ["requires a single action.", "requires the = specifier for the action."])?;
        let function = function.ok_or("requires an action.")?;
        if !self.is_callable(lisp, function) {
            return Err("requires the action to name a valid function or a string naming a command.");
        }
        let slots = only("SLOTS", ["can only specify one slots list.", "requires the = specifier for the slots."])?;
        match slots {
            Some(list) if !list.is_list() => return Err("slots value must be a list."),
            Some(_) if self.model.buffers[IMAGINAL].chunk.is_none() => {
                return Err("which specifies slots requires a chunk in the imaginal buffer.");
            }
            Some(list) if lisp.iter(list).any(|name| self.model.schema.slot(name).is_none()) => {
                return Err("which specifies slots requires valid slot names.");
            }
            _ => {}
        }
        let simple =
            only("SIMPLE", ["can only specify the simple slot once.", "requires the = specifier for the simple slot"])?;
        Ok(Order { function, arguments: lisp.iter(slots.into()).collect(), simple: simple.is_some_and(Val::is_true) })
    }

    fn act_in_imagination(&mut self, lisp: &mut Lisp, spec: &Spec) -> Res<()> {
        let order = match self.read_order(lisp, spec) {
            Ok(order) => order,
            Err(fault) => {
                self.model.imaginal.busy = false;
                return self.warn(lisp, &format!("An imaginal-action request {fault}"), &[]);
            }
        };
        let mut result = self.invoke(lisp, order.function, &order.arguments)?;
        if !order.simple {
            return Ok(());
        }
        let delay = self.imaginal_delay();
        self.schedule(0, Action::Clear(IMAGINAL)).by(Module::Imaginal, Detail::Low).add();
        if result.is_nil() {
            self.imagine_later(delay, Action::ImaginalFree, 0.0);
            self.imagine_later(delay, Action::ImaginalError, 0.0);
            return Ok(());
        }
        result = self.apply(lisp, if result.is_cons() { "DECODE-STRING-NAMES" } else { "STRING->NAME" }, &[result])?;
        let content = match result.is_cons() {
            true => self.parse_spec(lisp, result)?.map(|spec| self.described(lisp, spec)),
            false => self.content(lisp, result)?,
        };
        let Some(content) = content else {
            self.model.imaginal.busy = false;
            return self.warn(
                lisp,
                "Invalid result from the action of an imaginal-action simple-action function.",
                &[],
            );
        };
        // The reference stays busy after a description, until a program frees it.
        let frees = matches!(content, Content::Chunk(_));
        let action = Action::Set { buffer: IMAGINAL, content, requested: true };
        self.schedule(delay, action).priority(-1000.0).by(Module::Imaginal, Detail::Low).add();
        if frees {
            self.schedule(delay, Action::ImaginalFree).priority(-1001.0).by(Module::Imaginal, Detail::Never).quietly();
        }
        Ok(())
    }
}
