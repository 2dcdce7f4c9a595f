//! Structures, classes, generic functions and conditions.
//!
//! An instance of any of them is an [`Object::Structure`](crate::heap::Object) that holds the name of its class.

mod classes;
mod conditions;
mod generics;
mod handlers;
mod instances;
mod structures;

pub(crate) use classes::{Class, Family};
pub(crate) use generics::Generic;
pub(crate) use handlers::Raised;

use crate::{Cause, Val};
use mindwright_core::{Diagnostic, Map, Set};
use serde::{Deserialize, Serialize};

pub(crate) const TABLES: &[&[crate::builtin::Builtin]] =
    &[classes::TABLE, conditions::TABLE, generics::TABLE, handlers::TABLE, instances::TABLE, structures::TABLE];

/// What a program has defined other than functions and variables, by name.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Definitions {
    pub classes: Map<Val, Class>,
    pub generics: Map<Val, Generic>,
    /// What `find-class` has given.
    pub class_objects: Map<Val, Val>,
    /// The function that expands each `deftype`.
    pub types: Map<Val, Val>,
    pub symbol_macros: Map<Val, Val>,
    /// By name and kind.
    pub documentation: Map<(Val, Val), Val>,
    /// What is wrong with each form that could not be compiled.
    pub faults: Set<(Diagnostic, Cause)>,
}

impl Definitions {
    pub fn roots(&self, roots: &mut Vec<Val>) {
        self.classes.values().for_each(|class| class.roots(roots));
        self.generics.values().for_each(|generic| generic.roots(roots));
        roots.extend([&self.class_objects, &self.types, &self.symbol_macros].into_iter().flat_map(Map::values));
        roots.extend(self.documentation.iter().flat_map(|((name, _), text)| [name, text]));
    }
}
