//! How a world's names and values become symbols, and symbols become a world's values.

use super::Thing;
use crate::agent::Agent;
use crate::memory::{Source, TOP};
use crate::value::{Atom, Id, Val, word};
use mindwright_core::{ObjectId, Symbol, Symbols, Type, Value};
use std::sync::Arc;

/// The symbol for each of an interface's names.
pub(super) struct Words(Vec<Val>);

impl Words {
    pub fn new(agent: &mut Agent, names: &Symbols) -> Words {
        Words(names.names().map(|name| agent.symbols.text(name)).collect())
    }

    /// The symbol for a name that the interface declares.
    #[inline]
    pub fn declared(&self, name: Symbol) -> Val {
        self.0.get(name.0 as usize).copied().unwrap_or(Val::NONE)
    }
}

/// An agent during one step in its world.
pub(super) struct Wired<'a> {
    pub agent: &'a mut Agent,
    pub words: &'a Words,
}

impl Wired<'_> {
    /// The symbol for any name. Only an open interface has names beyond the declared ones.
    #[inline]
    pub fn word(&mut self, name: Symbol, names: &Symbols) -> Val {
        match self.words.declared(name) {
            Val::NONE => self.agent.symbols.text(names.name(name)),
            word => word,
        }
    }

    /// The thing for an object. One that has not appeared yet starts as a part, and takes its letter from `name`.
    pub fn thing(&mut self, object: ObjectId, name: Val) -> Thing {
        if let Some(thing) = self.agent.body.things.get(&object) {
            return *thing;
        }
        let id = self.new_id(name);
        let thing = Thing { id, anchor: self.agent.memory.hold(self.agent.io.input, id) };
        self.agent.body.things.insert(object, thing);
        self.agent.body.objects.insert(id, object);
        thing
    }

    pub fn new_id(&mut self, name: Val) -> Id {
        let letter = self.agent.symbols.as_text(name).and_then(|name| name.bytes().next());
        self.agent.memory.new_id(letter.unwrap_or(0), TOP)
    }

    /// The symbol for a value of `attribute`. An array is a new identifier with `^length`, and `^0`, `^1` and so on.
    #[inline]
    pub fn symbol(&mut self, attribute: Val, value: &Value, names: &Symbols) -> Val {
        match value {
            Value::Flag(true) => word::TRUE,
            Value::Flag(false) => word::FALSE,
            Value::Whole(whole) => self.agent.symbols.int(*whole),
            Value::Number(number) => Val::float(*number),
            Value::Word(name) => self.word(*name, names),
            Value::Text(text) => self.agent.symbols.text(text),
            Value::Link(object) => self.thing(*object, attribute).id.into(),
            Value::Array(items) => self.array(attribute, items, names).into(),
        }
    }

    fn array(&mut self, attribute: Val, items: &[Value], names: &Symbols) -> Id {
        let (id, length) = (self.new_id(attribute), self.agent.symbols.int(items.len() as i64));
        self.agent.memory.add(id, word::LENGTH, length, Source::Input);
        for (item, index) in items.iter().zip(0..) {
            let (index, item) = (self.agent.symbols.int(index), self.symbol(attribute, item, names));
            self.agent.memory.add(id, index, item, Source::Input);
        }
        id
    }

    /// The items of an array, up to the first that it lacks.
    fn items(&self, array: Id) -> Vec<Val> {
        let memory = &self.agent.memory;
        let numbered = memory.elements(array).map(|wme| &memory.wmes[wme]);
        let mut numbered: Vec<_> = numbered.filter_map(|it| Some((it.attribute.small_int()?, it.value))).collect();
        numbered.sort_unstable();
        numbered.into_iter().zip(0..).map_while(|((index, item), place)| (index == place).then_some(item)).collect()
    }

    /// Whether `symbol` is what [`Wired::symbol`] gave for `value`.
    #[inline]
    pub fn stands_for(&mut self, symbol: Val, value: &Value, names: &Symbols) -> bool {
        match value {
            Value::Link(object) => self.agent.body.things.get(object).is_some_and(|it| symbol == it.id.into()),
            Value::Array(items) => {
                symbol.id().filter(|id| !self.agent.body.objects.contains_key(id)).is_some_and(|id| {
                    let held = self.items(id);
                    held.len() == items.len()
                        && held.iter().zip(&**items).all(|(it, item)| self.stands_for(*it, item, names))
                })
            }
            constant => self.symbol(Val::NONE, constant, names) == symbol,
        }
    }

    /// The value that `symbol` gives to an argument that `holds` this type, if it fits.
    pub fn value(&self, symbol: Val, holds: &Type, names: &Symbols) -> Option<Value> {
        Some(match (holds, self.agent.symbols.atom(symbol)) {
            (Type::Several(each), _) => return self.value(symbol, each, names),
            (Type::Word(words), _) => Value::Word(*words.iter().find(|it| self.words.declared(**it) == symbol)?),
            (Type::Flag | Type::Any, _) if symbol == word::TRUE || symbol == word::FALSE => {
                Value::Flag(symbol == word::TRUE)
            }
            (Type::Number | Type::Any, Atom::Int(whole)) => Value::Whole(whole),
            (Type::Number | Type::Any, Atom::Float(number)) => Value::Number(number),
            (Type::Link | Type::LinkTo(_) | Type::Any, Atom::Id(id)) => Value::Link(*self.agent.body.objects.get(&id)?),
            (Type::Array, Atom::Id(id)) => {
                let items = self.items(id).into_iter().map(|item| self.value(item, &Type::Any, names));
                Value::Array(Arc::new(items.collect::<Option<_>>()?))
            }
            (Type::Any, Atom::Text(text)) => {
                names.find(text).map_or_else(|| Value::Text(Arc::new(text.into())), Value::Word)
            }
            (Type::Text, _) if symbol.id().is_none() => Value::Text(Arc::new(self.agent.show(symbol))),
            _ => return None,
        })
    }
}
