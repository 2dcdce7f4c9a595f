//! Percepts and actions in words, with each link given as the object that it leads to.

use mindwright_core::{Action, Change, Cue, Ending, ObjectId, Percepts, Symbol, Symbols, Value};

#[derive(Clone, Copy)]
pub(crate) struct Names<'a> {
    pub symbols: &'a Symbols,
    pub picture: &'a Percepts,
}

impl Names<'_> {
    pub fn object(self, id: ObjectId) -> String {
        self.picture.get(id).map_or_else(|| format!("#{}", id.0), |it| self.of_kind(it.kind, id))
    }

    fn of_kind(self, kind: Symbol, id: ObjectId) -> String {
        format!("{} #{}", self.symbols.name(kind), id.0)
    }

    pub fn value(self, value: &Value) -> String {
        match value {
            Value::Link(object) => self.object(*object),
            Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(|it| self.value(it))).join(", ")),
            other => other.describe(self.symbols),
        }
    }

    fn phrase(self, name: Symbol, pairs: &[(Symbol, Value)]) -> String {
        let pairs = pairs.iter().map(|(name, value)| format!(" {}={}", self.symbols.name(*name), self.value(value)));
        pairs.fold(self.symbols.name(name).to_owned(), |text, pair| text + &pair)
    }

    pub fn action(self, action: &Action) -> String {
        self.phrase(action.name, &action.arguments)
    }

    pub fn ending(self, ending: &Ending) -> String {
        match ending {
            Ending::Done(None) => "done".to_owned(),
            Ending::Done(Some(value)) => format!("done, with {}", self.value(value)),
            Ending::Failed => "failed".to_owned(),
            Ending::Cancelled => "cancelled".to_owned(),
        }
    }

    /// Nothing for the ending of an action, which is told when it happens and not when the mind hears of it.
    pub fn change(self, change: &Change) -> Option<String> {
        let about = |object: &ObjectId, attribute: &Symbol, verb: &str, value: &Value| {
            format!("{} {} {verb} {}", self.object(*object), self.symbols.name(*attribute), self.value(value))
        };
        Some(match change {
            Change::Appear { object, kind } => format!("{} appears", self.of_kind(*kind, *object)),
            Change::Vanish { object } => format!("{} vanishes", self.object(*object)),
            Change::Set { object, attribute, value } => about(object, attribute, "is", value),
            Change::Add { object, attribute, value } => about(object, attribute, "is now", value),
            Change::Remove { object, attribute, value } => about(object, attribute, "is no longer", value),
            Change::Event { kind, attributes } => self.phrase(*kind, attributes),
            Change::Reward(reward) => format!("a reward of {reward}"),
            Change::Cue(cue) => match &**cue {
                Cue::Show(it) => {
                    format!("sees {} at {}, {}", self.of_kind(it.kind, it.object), it.centre[0], it.centre[1])
                }
                Cue::Hide(object) => format!("no longer sees #{}", object.0),
                Cue::Play(sound) => format!("hears {} {}", self.symbols.name(sound.kind), self.value(&sound.content)),
            },
            Change::Ended { .. } => return None,
        })
    }
}
