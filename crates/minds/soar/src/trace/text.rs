//! Elements, states and operators as the trace and the commands show them.

use crate::agent::Agent;
use crate::memory::{Level, TOP, WmeId};
use crate::value::{Val, word};

impl Agent {
    /// Such as ` ^operator O1 +`.
    pub fn augmentation_text(&self, wme: WmeId) -> String {
        let wme = &self.memory.wmes[wme];
        format!(
            " ^{} {}{}",
            self.show_rereadable(wme.attribute),
            self.show_rereadable(wme.value),
            if wme.acceptable { " +" } else { "" }
        )
    }

    /// Such as `(2: S1 ^superstate nil)`.
    pub fn element_text(&self, handle: WmeId) -> String {
        let wme = &self.memory.wmes[handle];
        format!("({}: {}{})", wme.timetag, self.show_rereadable(wme.id.into()), self.augmentation_text(handle))
    }

    /// A symbol, and its `^name` in brackets if it has one.
    pub fn named_text(&self, value: Val) -> String {
        let names = value.id().into_iter().flat_map(|id| self.memory.values(id, word::NAME));
        let names: Vec<String> = names.map(|name| self.show_rereadable(name)).collect();
        if names.is_empty() {
            self.show_rereadable(value)
        } else {
            format!("{} ({})", self.show_rereadable(value), names.join(" "))
        }
    }

    pub fn state_line(&self, level: Level) -> String {
        let (state, indent) = (self.state(level), "   ".repeat((level - TOP).into()));
        let cause = state.impasse.map(|impasse| impasse.words().map(|word| self.show(word)));
        let cause = cause.map_or(String::new(), |[attribute, impasse, _]| format!("({attribute} {impasse})"));
        format!("{indent}==>S: {} {cause}", self.memory.name(state.id))
    }

    pub fn operator_line(&self, level: Level) -> Option<String> {
        Some(format!("{}O: {}", "   ".repeat(level.into()), self.named_text(self.operator(level)?)))
    }
}
