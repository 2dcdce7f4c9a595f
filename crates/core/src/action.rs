//! Actions and their lives: started, then done, failed or cancelled.

use crate::{Symbol, Value};
use serde::{Deserialize, Serialize};

/// Numbers one agent's actions in the order that they start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ActionId(pub u64);

pub type Arguments = smallvec::SmallVec<[(Symbol, Value); 2]>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action {
    pub id: ActionId,
    pub name: Symbol,
    pub arguments: Arguments,
}

impl Action {
    pub fn argument(&self, name: Symbol) -> Option<&Value> {
        self.arguments.iter().find(|(given, _)| *given == name).map(|(_, value)| value)
    }
}

/// What a mind tells its world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    Start(Action),
    Cancel(ActionId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Done(Option<Value>),
    Failed,
    Cancelled,
}
