//! Shorthand for declaring an interface.

use mindwright_core::{ActionKind, Count, Field, Metric, PerceptKind, Role, Symbol, Symbols, Type};

/// A field's name, its type, and what it means.
pub type Line<'a> = (&'a str, Type, &'a str);

/// The names of agents, in the order that they join, and the colours that they are drawn in.
pub const COLOURS: [(&str, u32); 7] = [
    ("red", 0xff5d5d),
    ("blue", 0x4d8dff),
    ("yellow", 0xffd43b),
    ("purple", 0xb57bff),
    ("orange", 0xffa94d),
    ("green", 0x51cf66),
    ("black", 0x868e96),
];

/// Gathers what a role senses and does.
#[derive(Default)]
pub struct Declaration {
    pub symbols: Symbols,
    role: Role,
}

impl Declaration {
    fn fields(&mut self, lines: &[Line]) -> Vec<Field> {
        lines.iter().map(|(name, holds, about)| Field::new(&mut self.symbols, name, holds.clone(), about)).collect()
    }

    pub fn percept(&mut self, name: &str, count: Count, about: &str, attributes: &[Line]) {
        let (name, attributes) = (self.symbols.intern(name), self.fields(attributes));
        self.role.percepts.push(PerceptKind { name, about: about.into(), count, attributes });
    }

    pub fn action(&mut self, name: &str, about: &str, arguments: &[Line]) {
        let (name, arguments) = (self.symbols.intern(name), self.fields(arguments));
        self.role.actions.push(ActionKind { name, about: about.into(), arguments });
    }

    /// The first agent's role, and that of all the others, so that different minds can play them.
    pub fn roles(&self, names: [&str; 2]) -> Vec<Role> {
        names.map(|name| Role { name: name.into(), ..self.role.clone() }).into()
    }
}

/// The role of each of `count` agents, as [`Declaration::roles`] numbers them.
pub fn casting(count: usize) -> impl Iterator<Item = usize> {
    (0..count).map(|agent| agent.min(1))
}

pub fn one_of(lists: &[&[Symbol]]) -> Type {
    Type::Word(lists.concat())
}

pub fn metric(name: &str, label: &str, unit: &str, yes_or_no: bool) -> Metric {
    Metric { name: name.into(), label: label.into(), unit: unit.into(), yes_or_no }
}

/// Declares `Names`, which holds the symbols of some texts, and of the four ways and the colours.
macro_rules! names {
    ($($name:ident $text:literal)*) => {
        pub struct Names {
            $(pub $name: mindwright_core::Symbol,)*
            pub ways: [mindwright_core::Symbol; 4],
            pub colours: [mindwright_core::Symbol; $crate::declaring::COLOURS.len()],
        }

        impl Names {
            fn new(symbols: &mut mindwright_core::Symbols) -> Names {
                Names {
                    $($name: symbols.intern($text),)*
                    ways: $crate::grid::Way::NAMES.map(|name| symbols.intern(name)),
                    colours: $crate::declaring::COLOURS.map(|(name, _)| symbols.intern(name)),
                }
            }
        }
    };
}
pub(crate) use names;
