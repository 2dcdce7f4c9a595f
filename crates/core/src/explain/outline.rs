//! The named pieces that a mind is written in.

use crate::Location;
use serde::{Deserialize, Serialize};

/// A rule, node, state, transition, method or the like: something that runs, or that may fail to.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Part {
    /// No other part of its layer has it. It is what a user types to ask about the part, so it is the name from the
    /// source where there is one.
    pub id: String,
    /// The technique's own word, such as "rule" or "transition".
    pub kind: &'static str,
    /// What a person would call it, which need not be unique.
    pub label: String,
    /// The id of the part that holds it.
    pub parent: Option<String>,
    /// Where it begins. In XML that is its element's `<`.
    pub at: Option<Location>,
}

/// Names a part among all of an agent's layers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PartName {
    pub layer: String,
    pub id: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Layer {
    pub name: String,
    /// Such as "ACT-R" or "behaviour tree".
    pub technique: &'static str,
    /// In the order of the source, and each after its parent.
    pub parts: Vec<Part>,
}

/// Every layer of a blueprint. What a mind learns is not here, but among the [items](crate::explain::Item) of its stores.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Outline {
    pub layers: Vec<Layer>,
}

impl Outline {
    pub fn add(&mut self, technique: &'static str, parts: Vec<Part>) {
        self.layers.push(Layer { name: String::new(), technique, parts });
    }

    /// Gives a name to the layers that `describe` adds without one.
    pub fn within(&mut self, layer: &str, describe: impl FnOnce(&mut Outline)) {
        let from = self.layers.len();
        describe(self);
        self.layers[from..].iter_mut().filter(|it| it.name.is_empty()).for_each(|it| layer.clone_into(&mut it.name));
    }

    pub fn find(&self, name: &PartName) -> Option<&Part> {
        let layers = self.layers.iter().filter(|layer| layer.name == name.layer);
        layers.flat_map(|layer| &layer.parts).find(|part| part.id == name.id)
    }
}
