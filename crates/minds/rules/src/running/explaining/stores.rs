//! What a character holds between steps.

use crate::running::Character;
use crate::running::state::{Memory, Thing};
use mindwright_core::Symbols;
use mindwright_core::explain::{Inspection, Item};

fn thing_item(thing: &Thing, value: String, symbols: &Symbols) -> Item {
    let number = thing.object.map(|object| format!(" #{}", object.0)).unwrap_or_default();
    let children = thing.attributes.iter().map(|(name, value)| Item::new(symbols.name(*name), value.describe(symbols)));
    Item { children: children.collect(), ..Item::new(format!("{}{number}", symbols.name(thing.kind)), value) }
}

impl Character {
    #[cold]
    pub(in crate::running) fn show(&self, inspection: &mut Inspection<'_>) {
        let (Character { program, state, .. }, symbols) = (self, inspection.symbols);
        let following = state.activity.iter().map(|activity| activity.rule);
        let running: mindwright_core::Set<u32> =
            following.chain(state.errands.iter().map(|errand| errand.rule)).collect();
        running.iter().for_each(|rule| inspection.activate(&program.rules[*rule as usize].id));

        let mode = state.mode.map(|mode| Item::new("mode", &program.modes[mode as usize]));
        let activity = state.activity.iter().map(|activity| Item {
            children: activity.things.iter().map(|thing| thing_item(thing, String::new(), symbols)).collect(),
            ..Item::new("following", &program.rules[activity.rule as usize].text)
        });
        let variables = program.variables.iter().zip(&state.variables).map(|(variable, value)| {
            let value = value.as_ref().map_or("nothing".into(), |value| value.describe(symbols));
            Item::new(variable.name.replace('-', " "), value)
        });
        inspection.store("state", mode.into_iter().chain(activity).chain(variables), |item| item);
        if !program.noticed.is_empty() {
            inspection.store("just noticed", state.happenings.iter().rev(), |happening| {
                thing_item(&happening.thing, format!("until {:.3} s", happening.ends.seconds()), symbols)
            });
        }
        if !program.memories.is_empty() {
            self.show_memories(inspection);
        }
        if program.rules.iter().any(|rule| rule.has_rivals) {
            inspection.store(
                "worths",
                (0..).zip(&program.rules).filter(|(_, rule)| rule.has_rivals),
                |(number, rule)| Item {
                    part: Some(rule.id.clone()),
                    ..Item::new(&rule.text, format!("{:.3}", self.kernel.utility(number)))
                },
            );
        }
    }

    /// The longest lasting first, with their strength at the last step.
    fn show_memories(&self, inspection: &mut Inspection<'_>) {
        let (symbols, mut kernel) = (inspection.symbols, self.kernel.clone());
        let kept =
            (0..).zip(&self.state.memories).filter_map(|(at, memory)| Some((at, memory, memory.thing.as_ref()?)));
        let mut kept: Vec<(u32, &Memory, &Thing)> = kept.collect();
        kept.sort_by_key(|(_, memory, _)| std::cmp::Reverse(memory.fades));
        inspection.store("memories", kept, |(at, memory, thing)| {
            let strength = kernel.base_level(at).map(|level| format!("strength {level:.3}, ")).unwrap_or_default();
            let tense = if self.state.last_step < memory.fades { "fades" } else { "faded" };
            thing_item(thing, format!("{strength}{tense} at {:.3} s", memory.fades.seconds()), symbols)
        });
    }
}
