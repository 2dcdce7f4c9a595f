//! Finds transitions that wait for an event that can never come.

use super::Loader;
use crate::chart::Chart;
use crate::datum::Text;
use mindwright_core::{Count, Diagnostic, Set, Severity};

impl Loader<'_> {
    pub(super) fn check_waiting(&mut self, chart: &Chart) {
        let (surroundings, raised) = (self.surroundings.clone(), self.raised.take());
        let (role, symbols) = (&surroundings.role, &surroundings.symbols);
        let first = |id: &str| Text::new(id.split('.').next().unwrap_or(""));
        let invoked: Set<Text> = chart.invokes.iter().map(|it| first(&it.id)).collect();
        let states: Set<Text> = chart.ids.keys().map(|id| first(id)).collect();
        let events = || role.percepts.iter().filter(|it| it.count == Count::Event).map(|it| symbols.name(it.name));
        let is_event = |word: &str| role.percept_named(word, symbols).is_ok_and(|it| it.count == Count::Event);
        for (transition, event) in
            chart.transitions.iter().flat_map(|it| it.events.iter().map(move |event| (it, event)))
        {
            let words: Vec<&str> = event.split('.').collect();
            let place = || chart.locate(transition.place);
            let mut refuse = |severity, what: &str, name: &str, known: &mut dyn Iterator<Item = &str>| {
                self.report(severity, || {
                    Diagnostic::error(format!("{what} `{name}`")).suggest(name, known).at(place())
                });
            };
            let misnamed = match words[..] {
                _ if raised.as_ref().is_some_and(|it| it.contains(words[0])) || is_event(words[0]) => None,
                ["done", "state", id, ..] if !states.contains(id) => {
                    refuse(Severity::Warning, "there is no state", id, &mut states.iter().map(Text::as_str));
                    None
                }
                ["done" | "error", "invoke", id, ..] if !invoked.contains(id) => {
                    refuse(
                        Severity::Warning,
                        "there is no <invoke> with the id",
                        id,
                        &mut invoked.iter().map(Text::as_str),
                    );
                    None
                }
                _ if role.open => None,
                ["done" | "error", "action", action, ..] => role.action_named(action, symbols).err(),
                ["change", kind, attribute, ..] => {
                    role.percept_named(kind, symbols).and_then(|it| it.attribute_named(attribute, symbols)).err()
                }
                ["appear" | "vanish" | "change", kind, ..] => role.percept_named(kind, symbols).err(),
                ["world", kind, ..]
                    if !is_event(kind) && !matches!(kind, "reward" | "appear" | "vanish" | "change") =>
                {
                    refuse(Severity::Error, "the world has no event", kind, &mut events());
                    None
                }
                ["" | "done" | "error" | "world" | "reward" | "appear" | "vanish" | "change", ..] => None,
                _ => {
                    if let Some(raised) = &raised {
                        let mut known =
                            events().chain(raised.iter().map(Text::as_str)).chain(["done", "error", "reward"]);
                        refuse(Severity::Warning, "nothing raises the event", words[0], &mut known);
                    }
                    None
                }
            };
            misnamed.into_iter().for_each(|problem| self.report(Severity::Error, || problem.at(place())));
        }
        self.raised = raised;
    }
}
