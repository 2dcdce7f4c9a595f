//! The parameters that programs add to all chunks with `extend-chunks`.
//!
//! They outlive every model, so their definitions are a list in a Lisp variable that no program can name.
//! A chunk's values are an association list that is never changed in place.

use super::ChunkId;
use crate::commands::{Command, expander, function};
use crate::engine::Engine;
use mindwright_lisp::{Lisp, Res, Val, fail};

const OPTIONS: [&str; 6] = [
    ":DEFAULT-VALUE",
    ":DEFAULT-FUNCTION",
    ":MERGE-FUNCTION",
    ":MERGE-VALUE-FUNCTION",
    ":COPY-FUNCTION",
    ":COPY-FROM-CHUNK-FUNCTION",
];

/// A name and its [`OPTIONS`].
#[derive(Clone, Copy)]
struct Property {
    name: Val,
    default: Val,
    make_default: Val,
    merge: Val,
    merge_values: Val,
    copy_value: Val,
    copy_from: Val,
}

impl Property {
    fn read(lisp: &Lisp, definition: Val) -> Property {
        let mut parts = lisp.iter(definition);
        let [name, default, make_default, merge, merge_values, copy_value, copy_from] =
            std::array::from_fn(|_| parts.next().into());
        Property { name, default, make_default, merge, merge_values, copy_value, copy_from }
    }
}

pub(super) const COMMANDS: &[Command] = &[
    expander("extend-chunks", expand),
    function("%add-chunk-parameter", 1, 1, |e, l, a| {
        let all = l.cons(a[0], l.global(e.model.chunks.properties).into());
        l.set_global(e.model.chunks.properties, all);
        Ok(Val::NIL)
    })
    .anytime(),
    function("%chunk-parameter", 2, 3, access),
    function("suppress-extension-warnings", 0, 0, |_, l, _| Ok(suppress(l, Val::T))).anytime(),
    function("unsuppress-extension-warnings", 0, 0, |_, l, _| Ok(suppress(l, Val::NIL))).anytime(),
];

const SUPPRESSED: &str = "*suppress-extend-item-warning*";

fn suppress(lisp: &mut Lisp, flag: Val) -> Val {
    let variable = lisp.internal(SUPPRESSED);
    lisp.define_special(variable, flag);
    flag
}

fn expand(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let (name, options) = (lisp.second(arguments[0]), lisp.items(lisp.rest(lisp.rest(arguments[0])))?);
    if !name.is_symbol() || lisp.is_keyword(name) {
        return engine.refuse(lisp, "~s is not a valid name for specifying a chunk parameter.", &[name]);
    }
    if engine.properties(lisp).iter().any(|known| known.name == name) || crate::memory::is_quantity(lisp.name(name)) {
        engine.warn(lisp, "Parameter ~s already defined for chunks.", &[name])?;
        return Ok(lisp.keyword("DUPLICATE-PARAMETER"));
    }
    let mut definition = [name; OPTIONS.len() + 1];
    definition[1..].fill(Val::NIL);
    for option in options.chunks(2).rev() {
        match (OPTIONS.iter().position(|known| *known == lisp.word(option[0])), option.get(1)) {
            (Some(index), Some(value)) => definition[index + 1] = *value,
            _ => return fail(format!("`extend-chunks` takes these options: {}", OPTIONS.join(" ").to_lowercase())),
        }
    }
    let command = format!("chunk-{}", lisp.name(name).to_lowercase());
    let (accessor, suppressed) = (lisp.intern(&command.to_uppercase()), lisp.internal(SUPPRESSED));
    if lisp.is_operator(accessor) && lisp.global(suppressed).is_none_or(Val::is_nil) {
        engine.warn(lisp, "Function ~s already exists and is being redefined.", &[accessor])?;
    }
    let [add, access] = ["%ADD-CHUNK-PARAMETER", "%CHUNK-PARAMETER"].map(|name| lisp.intern(name));
    let (definition, setter, getter) =
        (lisp.list(&definition), lisp.string(format!("set-{command}")), lisp.string(command));
    let text =
        "(progn ($0 '$1) (defun $2 (%chunk) ($3 '$1 %chunk)) (defun (setf $2) (%value %chunk) ($3 '$1 %chunk %value))
        (add-act-r-command $4 '$2) (add-act-r-command $5 (lambda (%chunk %value) ($3 '$1 %chunk %value))) '$2)";
    Ok(lisp.template(text, &[add, definition, accessor, access, getter, setter]))
}

/// Reads the property that the first argument defines, or sets it to the third.
fn access(engine: &mut Engine, lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let (property, name) = (Property::read(lisp, arguments[0]), arguments[1]);
    let Some(id) = engine.model.chunks.find(name) else {
        let verb = if arguments.len() == 2 { "access" } else { "set" };
        let text = format!("Chunk ~s does not exist in attempt to {verb} CHUNK-~a.");
        return engine.refuse(lisp, &text, &[name, property.name]);
    };
    match arguments.get(2) {
        Some(value) => Ok(engine.set_property(lisp, id, property.name, *value)),
        None => engine.remembered(lisp, id, property),
    }
}

impl Engine {
    #[inline]
    pub fn has_properties(&self, lisp: &Lisp) -> bool {
        lisp.global(self.model.chunks.properties).is_some()
    }

    /// Newest first.
    fn properties(&self, lisp: &Lisp) -> Vec<Property> {
        lisp.iter(lisp.global(self.model.chunks.properties).into()).map(|parts| Property::read(lisp, parts)).collect()
    }

    fn stored_property(&self, lisp: &Lisp, id: ChunkId, name: Val) -> Option<Val> {
        let pair = lisp.iter(self.model.chunks[id].heritage.properties).find(|pair| lisp.first(*pair) == name);
        pair.map(|pair| lisp.rest(pair))
    }

    fn set_property(&mut self, lisp: &mut Lisp, id: ChunkId, name: Val, value: Val) -> Val {
        let held = &mut self.model.chunks[id].heritage.properties;
        let mut pairs: Vec<Val> = lisp.iter(*held).filter(|pair| lisp.first(*pair) != name).collect();
        pairs.push(lisp.cons(name, value));
        *held = lisp.list(&pairs);
        value
    }

    fn property(&mut self, lisp: &mut Lisp, id: ChunkId, property: Property) -> Res<Val> {
        match self.stored_property(lisp, id, property.name) {
            Some(value) => Ok(value),
            None if property.make_default.is_nil() => Ok(property.default),
            None => self.call_hook(lisp, property.make_default, &[self.model.chunks[id].name]),
        }
    }

    /// A property's value. A default, once a program has seen it, is kept.
    fn remembered(&mut self, lisp: &mut Lisp, id: ChunkId, property: Property) -> Res<Val> {
        match self.stored_property(lisp, id, property.name) {
            Some(value) => Ok(value),
            None => self.property(lisp, id, property).map(|value| self.set_property(lisp, id, property.name, value)),
        }
    }

    /// Each property's name and its value for a chunk.
    pub fn list_properties(&mut self, lisp: &mut Lisp, id: ChunkId) -> Res<Vec<[Val; 2]>> {
        let all = self.properties(lisp).into_iter();
        all.map(|property| Ok([property.name, self.remembered(lisp, id, property)?])).collect()
    }

    #[cold]
    pub(super) fn copy_properties(&mut self, lisp: &mut Lisp, original: ChunkId, copy: ChunkId) -> Res<()> {
        for property in self.properties(lisp) {
            let value = if property.copy_value.is_true() {
                let value = self.property(lisp, original, property)?;
                self.call_hook(lisp, property.copy_value, &[value])?
            } else if property.copy_from.is_true() {
                self.call_hook(lisp, property.copy_from, &[self.model.chunks[original].name])?
            } else {
                continue;
            };
            self.set_property(lisp, copy, property.name, value);
        }
        Ok(())
    }

    /// Runs the merging functions that take the two chunks, or else those that take their values.
    #[cold]
    pub fn merge_properties(&mut self, lisp: &mut Lisp, kept: ChunkId, merged: ChunkId, by_value: bool) -> Res<()> {
        for property in self.properties(lisp) {
            let function = if by_value { property.merge_values } else { property.merge };
            let value = match lisp.word(function) {
                "NIL" => continue,
                _ if by_value => {
                    let values = [self.property(lisp, kept, property)?, self.property(lisp, merged, property)?];
                    self.call_hook(lisp, function, &values)?
                }
                ":SECOND" => self.property(lisp, merged, property)?,
                ":SECOND-IF" => match self.property(lisp, merged, property)? {
                    Val::NIL => continue,
                    value => value,
                },
                _ => self.call_hook(lisp, function, &[kept, merged].map(|id| self.model.chunks[id].name))?,
            };
            self.set_property(lisp, kept, property.name, value);
        }
        Ok(())
    }
}
