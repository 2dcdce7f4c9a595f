//! What the mind tells of itself: its rules, what it remembers, each concept's winner, and why a rule does not win.

mod contest;
mod notes;

pub use contest::Winner;

use super::{Design, Job, State};
use crate::matcher::spell;
use mindwright_core::Time;
use mindwright_core::explain::{Inspection, Item, Outline, Part};

impl Design {
    pub fn outline(&self, outline: &mut Outline) {
        let parts = self.book.rules.iter().map(|rule| Part {
            id: rule.name.clone(),
            kind: "rule",
            label: rule.name.clone(),
            parent: None,
            at: Some(rule.span.locate()),
        });
        outline.add("response rules", parts.collect());
    }

    pub fn inspect(&self, state: &State, inspection: &mut Inspection<'_>) {
        let (book, symbols, contexts) = (&self.book, inspection.symbols, &state.memory.contexts);
        let seconds = |time: Time| format!("{:.3} s", time.seconds());
        let held = contexts.all.iter().filter(|(name, _)| contexts.find(name, state.instant).is_some());
        inspection.store("contexts", held, |(name, (value, until))| {
            let until = until.map(|until| format!(", until {}", seconds(until))).unwrap_or_default();
            Item::new(name, spell(value, symbols) + &until)
        });
        let entries = state.running.iter().map(|running| &book.entries[running.deed.entry as usize]);
        inspection
            .store("running", entries, |entry| Item::new(&book.groups[entry.group as usize].name, entry.written()));
        inspection.store("waiting", &state.agenda, |(time, job)| {
            let what = match job {
                Job::Perform(deed) => book.entries[deed.entry as usize].written(),
                Job::Pass(_, call) => format!("pass on {}", call.concept),
                Job::Answer(call) => format!("answer {}", call.concept),
                Job::Fire(input, target) => format!("fire {input} at {}", spell(target, symbols)),
            };
            Item::new(what, format!("at {}", seconds(*time)))
        });
        let spent = state.memory.spent.iter().map(|rule| &book.rules[*rule as usize].name);
        inspection
            .store("spent rules", spent, |name| Item { part: Some(name.clone()), ..Item::new(name, "matchonce") });
    }
}
