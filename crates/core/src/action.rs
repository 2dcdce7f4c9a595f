//! Actions and their lives: started, then done, failed or cancelled.

use crate::{Symbol, Symbols, Value};
use serde::{Deserialize, Serialize};

/// Numbers one agent's actions in the order that they start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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

impl Order {
    /// Such as `open target=#3`, or `cancel action 0`.
    pub fn describe(&self, symbols: &Symbols) -> String {
        match self {
            Order::Start(action) => {
                let argument =
                    |(name, value): &(_, Value)| format!(" {}={}", symbols.name(*name), value.describe(symbols));
                symbols.name(action.name).to_owned() + &action.arguments.iter().map(argument).collect::<String>()
            }
            Order::Cancel(action) => format!("cancel action {}", action.0),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Done(Option<Value>),
    Failed,
    Cancelled,
}
