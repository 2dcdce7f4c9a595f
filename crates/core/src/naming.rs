//! Finds what a mind's source names in an interface, and fits its loosely typed values to what is declared there.
//!
//! Many languages cannot have a hyphen in a name, so an underscore stands for one.

use crate::{ActionKind, Diagnostic, Field, PerceptKind, Role, Symbol, Symbols, Type, Value};
use std::sync::Arc;

/// Whether a name in a mind's source means the `declared` one.
pub fn is_same_name(written: &str, declared: &str) -> bool {
    let is_same = |(written, declared)| written == declared || (written, declared) == (b'_', b'-');
    written.len() == declared.len() && written.bytes().zip(declared.bytes()).all(is_same)
}

/// An exact match comes before one with underscores.
fn find<'a, T>(all: &'a [T], written: &str, symbols: &Symbols, name: impl Fn(&T) -> Symbol) -> Option<&'a T> {
    let exact = all.iter().find(|it| symbols.name(name(it)) == written);
    exact.or_else(|| all.iter().find(|it| is_same_name(written, symbols.name(name(it)))))
}

impl Role {
    /// An open role may have kinds that this does not find.
    pub fn percept_named(&self, written: &str, symbols: &Symbols) -> Result<&PerceptKind, Diagnostic> {
        find(&self.percepts, written, symbols, |kind| kind.name).ok_or_else(|| {
            Diagnostic::error(format!("the role `{}` perceives no `{written}`", self.name))
                .suggest(written, self.percepts.iter().map(|kind| symbols.name(kind.name)))
        })
    }

    /// The kind of percept that holds the action to serve, if this is the role of a hybrid's delegate or wrapper.
    pub fn task(&self, symbols: &Symbols) -> Option<Symbol> {
        find(&self.actions, "succeed", symbols, |kind| kind.name)?;
        find(&self.percepts, "task", symbols, |kind| kind.name).map(|kind| kind.name)
    }

    /// An open role may have actions that this does not find.
    pub fn action_named(&self, written: &str, symbols: &Symbols) -> Result<&ActionKind, Diagnostic> {
        find(&self.actions, written, symbols, |kind| kind.name).ok_or_else(|| self.refuse_action(written, symbols))
    }
}

impl PerceptKind {
    pub fn attribute_named(&self, written: &str, symbols: &Symbols) -> Result<&Field, Diagnostic> {
        find(&self.attributes, written, symbols, |field| field.name).ok_or_else(|| {
            Diagnostic::error(format!("`{}` has no attribute `{written}`", symbols.name(self.name)))
                .suggest(written, self.attributes.iter().map(|field| symbols.name(field.name)))
        })
    }
}

impl ActionKind {
    pub fn argument_named(&self, written: &str, symbols: &Symbols) -> Result<&Field, Diagnostic> {
        find(&self.arguments, written, symbols, |it| it.name).ok_or_else(|| self.refuse_argument(written, symbols))
    }
}

impl Field {
    /// `value` as this field holds it. Text and words stand for each other, and 0 and 1 for false and true.
    pub fn fit(&self, value: Value, symbols: &Symbols) -> Result<Value, Diagnostic> {
        if self.holds.admits(&value) {
            return Ok(value);
        }
        let written = match &value {
            Value::Text(text) => text.to_string(),
            other => other.describe(symbols),
        };
        self.holds.read(&written, symbols).ok_or_else(|| match (self.refuse(&written, symbols), value) {
            (error, Value::Link(_)) => {
                error.help("that is a whole object; give one of its attributes, such as its `name`")
            }
            (error, _) => error,
        })
    }
}

impl Type {
    /// The value of this type that bare text stands for, as in an attribute of XML.
    pub fn read(&self, text: &str, symbols: &Symbols) -> Option<Value> {
        let number = || {
            let fraction = || text.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Number);
            text.parse().ok().map(Value::Whole).or_else(fraction)
        };
        match (self, text) {
            (Type::Several(each), _) => each.read(text, symbols),
            (Type::Flag | Type::Any, "true") | (Type::Flag, "1") => Some(Value::Flag(true)),
            (Type::Flag | Type::Any, "false") | (Type::Flag, "0") => Some(Value::Flag(false)),
            (Type::Number, _) => number(),
            (Type::Any, _) => number().or_else(|| Type::Text.read(text, symbols)),
            (Type::Text, _) => Some(Value::Text(Arc::new(text.into()))),
            (Type::Word(words), _) => find(words, text, symbols, |word| *word).copied().map(Value::Word),
            (Type::Flag | Type::Array | Type::Link | Type::LinkTo(_), _) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loose_values_fit_their_fields_or_are_refused_with_the_nearest_word() {
        let mut symbols = Symbols::default();
        let word = symbols.intern("north-east");
        let text = |text: &str| Value::Text(Arc::new(text.into()));
        for (holds, given, fitted) in [
            (Type::Word(vec![word]), text("north_east"), Ok(Value::Word(word))),
            (Type::Text, Value::Word(word), Ok(text("north-east"))),
            (Type::Flag, Value::Number(1.0), Ok(Value::Flag(true))),
            (Type::Number, text("2"), Ok(Value::Whole(2))),
            (Type::Word(vec![word]), Value::Link(crate::ObjectId(3)), Err("one of its attributes")),
            (Type::Number, text("inf"), Err("never `inf`")),
            (Type::Word(vec![word]), text("north-eats"), Err("did you mean `north-east`")),
        ] {
            let field = Field::new(&mut symbols, "way", holds, "");
            match (field.fit(given, &symbols), fitted) {
                (Err(problem), Err(words)) => assert!(problem.to_string().contains(words), "{problem}"),
                (found, fitted) => assert_eq!(found.ok(), fitted.ok()),
            }
        }
    }
}
