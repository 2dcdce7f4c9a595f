//! What a mind holds between its steps.

use super::PartName;
use crate::Symbols;
use serde::Serialize;

/// One line of a store, with whatever unfolds below it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Item {
    pub label: String,
    pub value: String,
    /// An id to ask "why not?" with, if it is a memory or a learnt rule.
    pub part: Option<String>,
    pub children: Vec<Item>,
}

impl Item {
    pub fn new(label: impl Into<String>, value: impl Into<String>) -> Item {
        Item { label: label.into(), value: value.into(), ..Item::default() }
    }
}

/// Buffers, a working memory, a blackboard or the like.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Store {
    pub layer: String,
    pub name: String,
    pub items: Vec<Item>,
    /// How many more it has.
    pub left_out: usize,
}

pub struct Inspection<'a> {
    pub symbols: &'a Symbols,
    pub stores: Vec<Store>,
    /// The nodes that run, the states that are active, and so on.
    pub active: Vec<PartName>,
}

impl<'a> Inspection<'a> {
    /// How many items of one store, or children of one item, are worth showing.
    pub const MOST_ITEMS: usize = 500;

    pub fn new(symbols: &'a Symbols) -> Inspection<'a> {
        Inspection { symbols, stores: Vec::new(), active: Vec::new() }
    }

    /// Adds a store with an item for each of the first of `held`, and counts the rest.
    pub fn store<T>(&mut self, name: &str, held: impl IntoIterator<Item = T>, show: impl FnMut(T) -> Item) {
        let mut held = held.into_iter();
        let items = held.by_ref().take(Self::MOST_ITEMS).map(show).collect();
        self.stores.push(Store { layer: String::new(), name: name.to_owned(), items, left_out: held.count() });
    }

    pub fn activate(&mut self, part: impl Into<String>) {
        self.active.push(PartName { layer: String::new(), id: part.into() });
    }

    /// Puts what `inspect` adds in a layer, unless it is in one.
    pub fn within(&mut self, layer: &str, inspect: impl FnOnce(&mut Self)) {
        let (stores, active) = (self.stores.len(), self.active.len());
        inspect(self);
        let stores = self.stores[stores..].iter_mut().map(|store| &mut store.layer);
        let names = stores.chain(self.active[active..].iter_mut().map(|part| &mut part.layer));
        names.filter(|name| name.is_empty()).for_each(|name| layer.clone_into(name));
    }
}
