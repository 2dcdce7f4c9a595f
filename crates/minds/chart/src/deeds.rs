//! Turns a chart's plain data into the arguments of the world's actions.

use crate::datum::{Datum, Text};
use mindwright_core::{Arguments, Diagnostic, Field, Role, Symbol, Symbols, Type, Value};

pub type Fields = smallvec::SmallVec<[(Text, Datum); 2]>;

pub fn fit(field: &Field, datum: &Datum, symbols: &Symbols) -> Result<Value, Diagnostic> {
    let value = match (&field.holds, datum) {
        (Type::Word(_), Datum::Text(word)) => field.holds.read(word, symbols),
        _ => datum.to_world(),
    };
    field.fit(value.ok_or_else(|| field.refuse(&datum.to_string(), symbols))?, symbols)
}

/// An argument that is `undefined` or `null` counts as not given.
pub fn prepare(
    name: &str,
    fields: &[(Text, Datum)],
    role: &Role,
    symbols: &mut Symbols,
) -> Result<(Symbol, Arguments), Diagnostic> {
    let mut arguments = Arguments::new();
    let given = fields.iter().filter(|(_, datum)| !matches!(datum, Datum::Undefined | Datum::Null));
    let action = match role.action_named(name, symbols) {
        Ok(kind) => {
            for (name, datum) in given {
                let field = kind.argument_named(name, symbols)?;
                arguments.push((field.name, fit(field, datum, symbols)?));
            }
            kind.name
        }
        Err(_) if role.open => {
            for (name, datum) in given {
                let refuse = || Diagnostic::error(format!("`{name}` cannot be `{datum}` in an action"));
                arguments.push((symbols.intern(name), datum.to_world().ok_or_else(refuse)?));
            }
            symbols.intern(name)
        }
        Err(problem) => return Err(problem),
    };
    role.check(action, &arguments, symbols).map(|()| (action, arguments))
}
