//! Names that cross the seam, as indexes.

use serde::{Deserialize, Serialize};

/// A name in one game's [`Symbols`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Symbol(pub u32);

/// A game's names. It starts as the interface's own, and grows only where the interface is open.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Symbols {
    names: crate::Interner,
}

crate::share!(Symbols { shared: [names], own: [] });

impl Symbols {
    pub fn intern(&mut self, name: &str) -> Symbol {
        Symbol(self.names.intern(name))
    }

    pub fn find(&self, name: &str) -> Option<Symbol> {
        self.names.find(name).map(Symbol)
    }

    pub fn name(&self, symbol: Symbol) -> &str {
        self.names.name(symbol.0)
    }

    /// Every name, in the order of its symbol.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter()
    }
}
