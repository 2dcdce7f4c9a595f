//! A role's percepts and actions, with names in place of symbols.

use mindwright_core::{Count, Field, Role, Symbols, Type};
use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RoleView {
    name: String,
    /// Whether it may have more than it declares.
    is_open: bool,
    percepts: Vec<PerceptView>,
    actions: Vec<ActionView>,
}

#[derive(Serialize)]
struct PerceptView {
    name: String,
    about: String,
    count: &'static str,
    attributes: Vec<FieldView>,
}

#[derive(Serialize)]
struct ActionView {
    name: String,
    about: String,
    arguments: Vec<FieldView>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FieldView {
    name: String,
    about: String,
    /// That of each value, if it holds several.
    r#type: &'static str,
    words: Vec<String>,
    links_to: Option<String>,
    is_several: bool,
    is_optional: bool,
    /// Its type, as a phrase.
    holds: String,
}

impl RoleView {
    pub fn new(role: &Role, symbols: &Symbols) -> RoleView {
        let fields = |fields: &[Field]| fields.iter().map(|field| FieldView::new(field, symbols)).collect();
        let percepts = role.percepts.iter().map(|kind| PerceptView {
            name: symbols.name(kind.name).into(),
            about: kind.about.clone(),
            count: match kind.count {
                Count::One => "one",
                Count::Many => "many",
                Count::Part => "part",
                Count::Event => "event",
            },
            attributes: fields(&kind.attributes),
        });
        let actions = role.actions.iter().map(|kind| ActionView {
            name: symbols.name(kind.name).into(),
            about: kind.about.clone(),
            arguments: fields(&kind.arguments),
        });
        RoleView {
            name: role.name.clone(),
            is_open: role.open,
            percepts: percepts.collect(),
            actions: actions.collect(),
        }
    }
}

impl FieldView {
    fn new(field: &Field, symbols: &Symbols) -> FieldView {
        let (mut each, name) = (&field.holds, |symbol: &_| symbols.name(*symbol).to_owned());
        while let Type::Several(inner) = each {
            each = inner;
        }
        FieldView {
            name: name(&field.name),
            about: field.about.clone(),
            r#type: match each {
                Type::Any | Type::Several(_) => "any",
                Type::Flag => "flag",
                Type::Number => "number",
                Type::Word(_) => "word",
                Type::Text => "text",
                Type::Array => "array",
                Type::Link | Type::LinkTo(_) => "link",
            },
            words: if let Type::Word(words) = each { words.iter().map(name).collect() } else { Vec::new() },
            links_to: if let Type::LinkTo(kind) = each { Some(name(kind)) } else { None },
            is_several: matches!(field.holds, Type::Several(_)),
            is_optional: field.is_optional,
            holds: field.holds.describe(symbols),
        }
    }
}
