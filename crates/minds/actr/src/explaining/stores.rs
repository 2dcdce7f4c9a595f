//! What a model holds between steps.

use super::typed;
use crate::agenda::Action;
use crate::buffers::{BufferId, GOAL, PRODUCTION, Query};
use crate::chunks::Slots;
use crate::engine::Engine;
use crate::session::Session;
use mindwright_core::explain::{Inspection, Item};
use mindwright_lisp::Lisp;

impl Session {
    #[cold]
    pub(crate) fn inspect(&self, inspection: &mut Inspection<'_>) {
        let Session { lisp, engine } = &mut self.engine.twin(&self.lisp);
        let mut buffers = engine.model.rules.used_buffers();
        buffers.extend((0..engine.model.buffers.len()).filter(|id| engine.model.buffers[*id].chunk.is_some()));
        buffers.sort_by_key(|id| *id != GOAL);
        buffers.shift_remove(&PRODUCTION);
        inspection.store("buffers", buffers, |id| {
            let chunk = engine.model.buffers[id].chunk;
            let children = chunk.map(|chunk| engine.slot_items(lisp, &engine.model.chunks[chunk].slots));
            let item = Item::new(engine.lane(lisp, id), engine.buffer_state(lisp, id));
            Item { children: children.unwrap_or_default(), ..item }
        });
        engine.inspect_visicon(lisp, inspection);
        engine.inspect_memory(lisp, inspection);
        engine.inspect_productions(lisp, inspection);
        for event in engine.agenda.iter() {
            if let Action::Fire(rule) = event.action {
                inspection.activate(typed(lisp, engine.model.rules.name(rule)));
            }
        }
    }
}

impl Engine {
    pub fn slot_items(&self, lisp: &Lisp, slots: &Slots) -> Vec<Item> {
        let item =
            |(slot, value)| Item::new(typed(lisp, self.model.schema.name(slot)), typed(lisp, self.visible(value)));
        slots.iter().take(Inspection::MOST_ITEMS).map(item).collect()
    }

    /// The answers to the standard queries, such as `buffer empty, state busy`.
    pub fn buffer_state(&mut self, lisp: &mut Lisp, id: BufferId) -> String {
        let buffer = self.model.buffers[id];
        let contents = match (buffer.chunk, buffer.failure, buffer.requested) {
            (Some(_), _, true) => "full",
            (Some(_), _, false) => "full and unrequested",
            (None, true, _) => "failure",
            (None, false, _) => "empty",
        };
        // Only its own Lisp knows the state of a module that a program has defined.
        if buffer.owner == crate::buffers::Owner::Custom {
            return format!("buffer {contents}");
        }
        let state = if self.query(lisp, id, Query::Busy) { "busy" } else { "free" };
        let error = if self.query(lisp, id, Query::Error) { " and error" } else { "" };
        format!("buffer {contents}, state {state}{error}")
    }
}
