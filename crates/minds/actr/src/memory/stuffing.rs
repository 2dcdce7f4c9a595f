//! `:declarative-stuffing`: while nothing is requested, the most active chunk comes to mind.

use super::retrieval::rank;
use super::{EntryId, Step};
use crate::agenda::{Action, Content, Detail, FIRST, LAST, Module};
use crate::buffers::RETRIEVAL;
use crate::engine::{Engine, milliseconds};
use crate::real::Real;
use mindwright_lisp::{Lisp, Res, Val};

impl Engine {
    fn consider_in(&mut self, delay: i64, priority: f32) -> u32 {
        self.schedule(delay, Action::Memory(Step::Consider))
            .priority(priority)
            .by(Module::Declarative, Detail::Low)
            .quietly()
    }

    pub(super) fn begin_stuffing(&mut self) {
        if self.model.memory.settings.stuffing.is_true() {
            self.consider_in(0, 0.0);
        }
    }

    #[inline]
    pub(super) fn interrupt_stuffing(&mut self) {
        if let Some(event) = self.model.memory.stuffing.take() {
            self.agenda.delete(event);
        }
    }

    #[inline]
    pub(super) fn resume_stuffing(&mut self) {
        if self.model.memory.settings.stuffing.is_true() && self.model.memory.stuffing.is_none() {
            self.model.memory.stuffing = Some(self.consider_in(0, LAST));
        }
    }

    fn stuff_later(&mut self, lisp: &mut Lisp) -> Res<()> {
        let period = self.model.memory.settings.stuffing.some().map(|period| milliseconds(lisp, period)).transpose()?;
        self.model.memory.stuffing = period.map(|period| self.consider_in(period, 0.0));
        Ok(())
    }

    pub(super) fn consider_stuffing(&mut self, lisp: &mut Lisp) -> Res<()> {
        let (all, subsymbolic): (Vec<EntryId>, _) =
            (self.model.memory.candidates().collect(), self.model.settings.subsymbolic);
        let (mut best, mut highest, mut tracer) = (Vec::new(), Real::ZERO, self.activation_tracer());
        lisp.spend(all.len() / 8)?;
        if subsymbolic {
            let context = self.context(lisp, &[], Real::of(lisp, self.model.settings.penalty));
            for entry in all {
                rank(&mut best, &mut highest, entry, self.rescore(lisp, &context, entry, &mut tracer)?.activation);
            }
        } else {
            best.extend(all.iter().rev());
        }
        self.break_tie(lisp, &mut best);
        let (Some(winner), _) = self.verdict(&best, highest, self.model.memory.settings.threshold) else {
            return self.stuff_later(lisp);
        };
        let (delay, step) = (if subsymbolic { self.latency(highest) } else { 0 }, Step::Stuff(self.entry_name(winner)));
        self.model.memory.stuffing =
            Some(self.schedule(delay, Action::Memory(step)).by(Module::Declarative, Detail::Low).add());
        Ok(())
    }

    pub(super) fn stuff_retrieval(&mut self, lisp: &mut Lisp, name: Val) -> Res<()> {
        let action = Action::Set { buffer: RETRIEVAL, content: Content::Chunk(name), requested: false };
        self.schedule(0, action).priority(FIRST).by(Module::Declarative, Detail::Low).add();
        self.stuff_later(lisp)
    }
}
