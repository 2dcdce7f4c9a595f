//! Percepts: ordered changes from a world, and the picture that they add up to.

use crate::{ActionId, Cue, Ending, ObjectId, Symbol, Value};
use serde::{Deserialize, Serialize};

/// One piece of news for a mind. Order matters: a `Remove` and then an `Add` of the same value is a real change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    Appear {
        object: ObjectId,
        kind: Symbol,
    },
    /// The object goes, with its attributes. Links to it are the world's to remove.
    Vanish {
        object: ObjectId,
    },
    /// The attribute now has this value alone.
    Set {
        object: ObjectId,
        attribute: Symbol,
        value: Value,
    },
    /// The attribute has this value besides any others.
    Add {
        object: ObjectId,
        attribute: Symbol,
        value: Value,
    },
    Remove {
        object: ObjectId,
        attribute: Symbol,
        value: Value,
    },
    /// Something that passes, such as a sound or a message.
    Event {
        kind: Symbol,
        attributes: Vec<(Symbol, Value)>,
    },
    Reward(f64),
    /// News from the console, for a mind that watches it.
    Cue(Box<Cue>),
    /// One of the mind's own actions is over. Each action ends exactly once.
    Ended {
        action: ActionId,
        ending: Ending,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Object {
    pub kind: Symbol,
    /// An attribute with several values occurs several times, oldest first.
    pub attributes: Vec<(Symbol, Value)>,
}

impl Object {
    pub fn values(&self, attribute: Symbol) -> impl Iterator<Item = &Value> {
        self.attributes.iter().filter(move |(name, _)| *name == attribute).map(|(_, value)| value)
    }
}

/// Everything that an agent perceives now, for minds that want a picture and not changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Percepts(crate::Map<ObjectId, Object>);

impl Percepts {
    pub fn get(&self, object: ObjectId) -> Option<&Object> {
        self.0.get(&object)
    }

    pub fn iter(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        self.0.iter().map(|(id, object)| (*id, object))
    }

    pub fn of_kind(&self, kind: Symbol) -> impl Iterator<Item = (ObjectId, &Object)> {
        self.iter().filter(move |(_, object)| object.kind == kind)
    }

    /// Forgets them all, and keeps its own allocation.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Returns false, and changes nothing, if the change does not fit the picture.
    pub fn apply(&mut self, change: &Change) -> bool {
        match change {
            Change::Appear { object, .. } if self.0.contains_key(object) => false,
            Change::Appear { object, kind } => {
                self.0.insert(*object, Object { kind: *kind, attributes: Vec::new() });
                true
            }
            Change::Vanish { object } => self.0.swap_remove(object).is_some(),
            Change::Set { object, attribute, value } | Change::Add { object, attribute, value } => {
                let Some(object) = self.0.get_mut(object) else { return false };
                if matches!(change, Change::Set { .. }) {
                    object.attributes.retain(|(name, _)| name != attribute);
                }
                object.attributes.push((*attribute, value.clone()));
                true
            }
            Change::Remove { object, attribute, value } => self.0.get_mut(object).is_some_and(|object| {
                let at = object.attributes.iter().position(|(name, held)| name == attribute && held == value);
                at.map(|at| object.attributes.remove(at)).is_some()
            }),
            Change::Event { .. } | Change::Reward(_) | Change::Cue(_) | Change::Ended { .. } => true,
        }
    }
}
