//! Rules and symbols as text.

use crate::agent::Agent;
use crate::value::{Atom, Val};

impl Agent {
    /// A symbol as `write` prints it.
    pub fn show(&self, value: Val) -> String {
        match self.symbols.atom(value) {
            Atom::Id(id) => self.memory.name(id),
            Atom::Text(text) => text.into(),
            Atom::Int(n) => n.to_string(),
            Atom::Float(x) => format!("{x:.6}"),
        }
    }
}
