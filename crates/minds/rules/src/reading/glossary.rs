//! What a file can speak of: the world's kinds of thing, and its own named values, modes and memories.

use crate::program::{Name, Sense, plain};
use mindwright_core::{Count, Field, Map, PerceptKind, Set, Symbols, Type, Value};
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: Name,
    pub text: String,
    pub holds: Type,
}

impl Attribute {
    pub fn of(field: &Field, symbols: &Symbols) -> Attribute {
        let text = symbols.name(field.name).to_owned();
        Attribute { name: Name::World(field.name), text, holds: each(&field.holds).clone() }
    }
}

/// The type of each value of a field that may hold several.
pub fn each(holds: &Type) -> &Type {
    if let Type::Several(each) = holds { each } else { holds }
}

#[derive(Clone, Debug)]
pub struct Kind {
    pub name: Name,
    pub text: String,
    pub attributes: Vec<Attribute>,
    /// Unless the world does not declare it.
    pub count: Option<Count>,
    /// Whether it may have other attributes.
    pub is_open: bool,
}

impl Kind {
    pub fn of(percept: &PerceptKind, symbols: &Symbols, is_open: bool) -> Kind {
        Kind {
            name: Name::World(percept.name),
            text: symbols.name(percept.name).to_owned(),
            attributes: percept.attributes.iter().map(|field| Attribute::of(field, symbols)).collect(),
            count: Some(percept.count),
            is_open,
        }
    }

    /// Lets it have `attribute`, which holds anything if it was known to hold something else.
    pub fn learn(&mut self, attribute: &Attribute) {
        match self.attributes.iter_mut().find(|known| known.name == attribute.name) {
            Some(known) if known.holds != attribute.holds => known.holds = Type::Any,
            Some(_) => {}
            None => self.attributes.push(attribute.clone()),
        }
    }
}

/// Such as `The margin is 1`, or `The count starts at 0`.
#[derive(Debug)]
pub struct Named {
    pub value: Option<Value>,
    /// What one of the unit that it was written in is, in seconds or as a share.
    pub unit: f64,
    /// Its place among the variables, if it can change.
    pub variable: Option<u32>,
    /// Where its value comes from.
    pub place: Option<mindwright_core::Span>,
    pub is_used: bool,
}

#[derive(Debug, Default)]
pub struct Mode {
    pub entered: Option<Range<usize>>,
    /// By a heading or a condition.
    pub used: Option<Range<usize>>,
}

#[derive(Default)]
pub struct Glossary {
    pub percepts: Vec<Rc<Kind>>,
    pub own_names: Set<String>,
    pub values: Map<String, Named>,
    pub modes: Map<String, Mode>,
    pub memories: Map<String, Rc<Kind>>,
    pub noticed: Set<(Sense, Name)>,
}

impl Glossary {
    pub fn name(&mut self, text: &str, symbols: &Symbols) -> Name {
        let own = || Name::Own(self.own_names.insert_full(text.to_owned()).0 as u32);
        symbols.find(text).map_or_else(own, Name::World)
    }

    /// A kind that nothing has declared.
    pub fn any_kind(&mut self, text: &str, symbols: &Symbols) -> Kind {
        Kind { name: self.name(text, symbols), text: text.into(), attributes: Vec::new(), count: None, is_open: true }
    }

    pub fn value_named(&self, written: &str) -> Option<usize> {
        self.values.get_index_of(&plain(written))
    }
}

/// The names that `written` may be the plural of, likeliest first.
pub fn singulars(written: &str) -> impl Iterator<Item = String> {
    const ENDINGS: [(&str, &str); 10] = [
        ("people", "person"),
        ("children", "child"),
        ("men", "man"),
        ("ies", "y"),
        ("xes", "x"),
        ("sses", "ss"),
        ("s", ""),
        ("es", ""),
        ("ves", "f"),
        ("ves", "fe"),
    ];
    ENDINGS.iter().filter_map(move |(plural, one)| Some(format!("{}{one}", written.strip_suffix(plural)?)))
}
