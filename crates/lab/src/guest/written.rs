//! Actions and values as JSON, with names in place of symbols. A link is `{"link": ID}`.

use mindwright_core::{Arguments, Diagnostic, Field, Map, ObjectId, Role, Symbol, Symbols, Type, Value};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use std::sync::Arc;

pub(super) type Attributes = Map<String, Json>;

/// An action, by its name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Named {
    pub action: String,
    #[serde(default)]
    pub arguments: Attributes,
}

pub(super) fn write(value: &Value, symbols: &Symbols) -> Json {
    match value {
        Value::Flag(flag) => json!(flag),
        Value::Whole(whole) => json!(whole),
        Value::Number(number) => json!(number),
        Value::Word(word) => json!(symbols.name(*word)),
        Value::Text(text) => json!(**text),
        Value::Array(items) => items.iter().map(|item| write(item, symbols)).collect(),
        Value::Link(object) => json!({ "link": object.0 }),
    }
}

/// An attribute that has several values is a list of them.
pub(super) fn attributes(all: &[(Symbol, Value)], symbols: &Symbols) -> Attributes {
    let mut values = Map::<Symbol, Vec<Json>>::default();
    all.iter().for_each(|(name, value)| values.entry(*name).or_default().push(write(value, symbols)));
    let joined = |mut values: Vec<Json>| if values.len() == 1 { values.remove(0) } else { Json::Array(values) };
    values.into_iter().map(|(name, values)| (symbols.name(name).into(), joined(values))).collect()
}

fn read(written: &Json, field: &Field, symbols: &Symbols) -> Option<Value> {
    Some(match written {
        Json::Null => return None,
        Json::Bool(flag) => Value::Flag(*flag),
        Json::Number(number) => number.as_i64().map(Value::Whole).or(number.as_f64().map(Value::Number))?,
        Json::String(text) => match symbols.find(text).filter(|_| field.holds != Type::Text) {
            Some(word) => Value::Word(word),
            None => Value::Text(Arc::new(text.clone())),
        },
        Json::Array(items) => {
            Value::Array(Arc::new(items.iter().map(|item| read(item, field, symbols)).collect::<Option<_>>()?))
        }
        Json::Object(entries) => Value::Link(ObjectId(entries.get("link")?.as_u64()?.try_into().ok()?)),
    })
}

impl Named {
    pub(super) fn new((action, arguments): (Symbol, Arguments), symbols: &Symbols) -> Named {
        Named { action: symbols.name(action).into(), arguments: attributes(&arguments, symbols) }
    }

    /// The action, if the role declares it so.
    pub(super) fn read(&self, role: &Role, symbols: &Symbols) -> Result<(Symbol, Arguments), Diagnostic> {
        let kind = role.actions.iter().find(|kind| symbols.name(kind.name) == self.action);
        let kind = kind.ok_or_else(|| role.refuse_action(&self.action, symbols))?;
        let argument = |(name, written): (&String, &Json)| {
            let field = kind.arguments.iter().find(|field| symbols.name(field.name) == name);
            let field = field.ok_or_else(|| kind.refuse_argument(name, symbols))?;
            let value = read(written, field, symbols).ok_or_else(|| field.refuse(&written.to_string(), symbols))?;
            Ok((field.name, value))
        };
        let arguments: Arguments = self.arguments.iter().map(argument).collect::<Result<_, Diagnostic>>()?;
        role.check(kind.name, &arguments, symbols).map(|()| (kind.name, arguments))
    }
}
