//! Slot names and chunk types.

use crate::engine::Engine;
use crate::output::written;
use mindwright_core::{Diagnostic, Map, Set, closest};
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

/// A slot's place in the order of declaration, which is the order that chunks print in.
pub(crate) type Slot = u32;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ChunkType {
    pub parents: Vec<Val>,
    pub documentation: Val,
    /// Each slot with its default, or `nil`.
    pub slots: Vec<(Slot, Val)>,
    /// Its own slots and those of its subtypes.
    pub possible: Vec<Slot>,
    /// Made from a world's interface. A model may define its own of that name.
    pub given: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Schema {
    /// Request parameters are here too, as keywords.
    pub slots: Set<Val>,
    pub types: Map<Val, ChunkType>,
    /// Slots that were used without being declared. Any type may have them.
    pub extended: Vec<Slot>,
    /// How many of `types` are predefined.
    pub predefined: usize,
}

pub(crate) fn is_name(lisp: &Lisp, value: Val) -> bool {
    value.is_true() && lisp.word(value).trim_start_matches('#').starts_with(char::is_alphanumeric)
}

impl Schema {
    #[inline]
    pub fn slot(&self, name: Val) -> Option<Slot> {
        self.slots.get_index_of(&name).map(|index| index as Slot)
    }

    pub fn name(&self, slot: Slot) -> Val {
        self.slots[slot as usize]
    }

    pub fn declare(&mut self, name: Val) -> Slot {
        self.slots.insert_full(name).0 as Slot
    }

    pub fn extend(&mut self, name: Val) -> Slot {
        let slot = self.declare(name);
        if !self.extended.contains(&slot) {
            self.extended.push(slot);
        }
        slot
    }

    /// Whether a chunk of the type `kind` may have the slot `name`.
    pub fn allows(&self, kind: Val, name: Val) -> bool {
        self.slot(name).is_some_and(|slot| self.types[&kind].possible.contains(&slot) || self.extended.contains(&slot))
    }

    pub fn add_type(&mut self, name: Val, mut new: ChunkType) {
        new.possible = new.slots.iter().map(|(slot, _)| *slot).collect();
        let mut ancestors: Set<Val> = new.parents.iter().copied().collect();
        let mut next = 0;
        while let Some(ancestor) = ancestors.get_index(next).and_then(|name| self.types.get_mut(name)) {
            let missing: Vec<Slot> =
                new.possible.iter().filter(|slot| !ancestor.possible.contains(slot)).copied().collect();
            ancestor.possible.extend(missing);
            ancestors.extend(&ancestor.parents);
            next += 1;
        }
        self.types.insert(name, new);
    }

    /// The problem with using a slot that `kind`, or the whole model, does not declare.
    /// The reference lets that pass, so it is an error only where a declared name is near.
    pub fn undeclared(&self, lisp: &Lisp, kind: Option<Val>, name: Val) -> Diagnostic {
        let declared: Vec<String> = match kind {
            Some(kind) => self.types[&kind].possible.iter().map(|slot| written(lisp, self.name(*slot))).collect(),
            None => {
                let slots = self.types.values().skip(self.predefined).flat_map(|kind| &kind.slots);
                slots.map(|(slot, _)| written(lisp, self.name(*slot))).collect()
            }
        };
        let name = written(lisp, name);
        let message = match kind {
            Some(kind) => format!("the chunk type `{}` has no slot `{name}`", written(lisp, kind)),
            None => format!("no chunk type has a slot `{name}`"),
        };
        match closest(&name, declared.iter().map(String::as_str)) {
            Some(near) if name.len() > 2 => Diagnostic::error(message).help(format!("did you mean `{near}`?")),
            _ => Diagnostic::warning(message).help("add it to a `chunk-type`"),
        }
    }

    pub fn no_such_type(&self, lisp: &Lisp, name: Val) -> Diagnostic {
        let name = written(lisp, name);
        Diagnostic::error(format!("there is no chunk type `{name}`"))
            .help("declare it with `chunk-type` before it is used")
            .suggest(&name, self.types.keys().map(|known| written(lisp, *known)))
    }

    pub fn roots(&self, roots: &mut Vec<Val>) {
        for kind in self.types.values() {
            roots.extend(kind.slots.iter().map(|(_, default)| *default).chain([kind.documentation]));
        }
    }
}

impl Engine {
    /// `chunk-type`: a name with any `(:include parent)`, documentation, and slots with any defaults.
    pub fn define_type(&mut self, lisp: &mut Lisp, definition: Val) -> Res<Val> {
        let (head, mut specifiers) = (lisp.first(definition), lisp.items(lisp.rest(definition))?);
        let name = if head.is_cons() { lisp.first(head) } else { head };
        if !name.is_symbol() {
            return self.refuse(lisp, "chunk-type-fct must be passed a list which defines a chunk-type.", &[]);
        }
        if self.model.schema.types.get(&name).is_some_and(|known| !known.given) {
            let text = "Chunk-type ~S is already defined and redefinition is not allowed.";
            self.report(lisp, lisp.position(definition), Diagnostic::warning("this chunk type is defined already"));
            return self.warn(lisp, text, &[name]).map(|()| Val::NIL);
        }
        let mut new = ChunkType::default();
        for option in lisp.items(lisp.rest(head))? {
            let parent = lisp.second(option);
            if lisp.word(lisp.first(option)) != ":INCLUDE" {
                return self.refuse(lisp, "Invalid modifier ~s in ~s chunk-type definition.", &[option, name]);
            }
            if !self.model.schema.types.contains_key(&parent) {
                self.report(lisp, lisp.position(lisp.rest(option)), self.model.schema.no_such_type(lisp, parent));
                let text = "Non-existent chunk-type ~s specified as an :include in ~s chunk-type definition.";
                return self.warn(lisp, text, &[parent, name]).map(|()| Val::NIL);
            }
            new.parents.push(parent);
        }
        if specifiers.first().is_some_and(|first| lisp.as_str(*first).is_some()) {
            new.documentation = specifiers.remove(0);
        }
        let mut own = Map::default();
        for specifier in &specifiers {
            let slot = if specifier.is_cons() { lisp.first(*specifier) } else { *specifier };
            if !is_name(lisp, slot)
                || lisp.word(slot) == "ISA"
                || specifier.is_cons() && lisp.iter(*specifier).count() != 2
            {
                let text = "Unacceptable slot specification ~S for chunk-type ~S.  Chunk-type not created.";
                return self.refuse(lisp, text, &[*specifier, name]);
            }
            if own.insert(slot, lisp.second(*specifier)).is_some() {
                let (text, all) = (
                    "Duplicate slot specifications in ~S for chunk-type ~S.  Chunk-type not created.",
                    lisp.list(&specifiers),
                );
                return self.refuse(lisp, text, &[all, name]);
            }
        }
        let schema = self.model.schema.edit();
        new.slots = own.into_iter().map(|(slot, default)| (schema.declare(slot), default)).collect();
        for (slot, default) in new.parents.iter().flat_map(|parent| &schema.types[parent].slots) {
            if new.slots.iter().all(|(known, _)| known != slot) {
                new.slots.push((*slot, *default));
            }
        }
        let sorted = |kind: &ChunkType| kind.slots.iter().copied().collect::<std::collections::BTreeSet<_>>();
        let alike = |kind: &ChunkType| kind.slots.len() == new.slots.len() && sorted(kind) == sorted(&new);
        let twins: Vec<Val> =
            schema.types.iter().rev().filter(|(_, kind)| alike(kind)).map(|(name, _)| *name).collect();
        lisp.spend(schema.types.len() / 8)?;
        schema.add_type(name, new);
        if !twins.is_empty() {
            let (count, twins) = (twins.len().into(), lisp.list(&twins));
            let text = "Chunk-type ~s has the same specification as the chunk-type~p ~{~s~^, ~}.";
            self.caution(lisp, text, &[name, count, twins])?;
        }
        Ok(name)
    }
}
