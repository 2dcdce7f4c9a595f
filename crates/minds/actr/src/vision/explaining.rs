//! The visicon, as a store.

use super::visicon::Attended;
use crate::engine::Engine;
use crate::explaining::typed;
use mindwright_core::explain::{Inspection, Item};
use mindwright_lisp::Lisp;

impl Engine {
    /// Only for a twin.
    pub fn inspect_visicon(&mut self, lisp: &Lisp, inspection: &mut Inspection<'_>) {
        self.age_features();
        let visicon = &self.model.vision.visicon;
        if visicon.features.is_empty() {
            return;
        }
        inspection.store("visicon", &visicon.features, |feature| {
            let attended = match visicon.attended(feature) {
                Attended::New => "new",
                Attended::No => "not attended",
                Attended::Yes => "attended",
            };
            let item = Item::new(typed(lisp, self.model.chunks[feature.location].name), attended);
            Item { children: self.slot_items(lisp, &feature.traits), ..item }
        });
    }
}
