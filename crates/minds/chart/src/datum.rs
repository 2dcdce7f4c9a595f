//! Plain data: what passes between data models, sessions and the world, and what a keepsake holds.

use crate::number;
use mindwright_core::{Data, ObjectId, Random, Setting, Symbols, Value, saved};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::Arc;

pub type Text = smol_str::SmolStr;

/// How deeply plain data may nest. Data that refers to itself meets this too.
pub const DEEPEST: usize = 128;
pub const TOO_DEEP: &str = "this data refers to itself, or nests more than 128 deep";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Datum {
    #[default]
    Undefined,
    Null,
    Flag(bool),
    Number(f64),
    Text(Text),
    List(Vec<Datum>),
    Table(Vec<(Text, Datum)>),
    Percept(ObjectId),
    /// A document, as its text.
    Xml(Text),
}

impl Datum {
    /// What text in a chart stands for: JSON if it is that, and otherwise itself with its spaces evened out.
    pub fn from_content(text: &str) -> Datum {
        Datum::from_json(text).unwrap_or_else(|| Datum::Text(Vec::from_iter(text.split_whitespace()).join(" ").into()))
    }

    pub fn from_json(text: &str) -> Option<Datum> {
        fn convert(json: serde_json::Value) -> Datum {
            use serde_json::Value as Json;
            match json {
                Json::Null => Datum::Null,
                Json::Bool(flag) => Datum::Flag(flag),
                Json::Number(number) => Datum::Number(number.as_f64().unwrap_or(f64::NAN)),
                Json::String(text) => Datum::Text(text.into()),
                Json::Array(items) => Datum::List(items.into_iter().map(convert).collect()),
                Json::Object(fields) => Datum::Table(fields.into_iter().map(|(k, v)| (k.into(), convert(v))).collect()),
            }
        }
        serde_json::from_str(text).ok().map(convert)
    }

    pub fn from_setting(setting: &Setting) -> Datum {
        match &setting.data {
            Data::Flag(flag) => Datum::Flag(*flag),
            Data::Number(number) => Datum::Number(*number),
            Data::Text(text) => Datum::Text(text.into()),
            Data::List(items) => Datum::List(items.iter().map(Datum::from_setting).collect()),
            Data::Table(entries) => {
                Datum::Table(entries.iter().map(|it| (Text::new(&it.key), Datum::from_setting(&it.value))).collect())
            }
        }
    }

    pub fn from_world(value: &Value, symbols: &Symbols) -> Datum {
        match value {
            Value::Flag(flag) => Datum::Flag(*flag),
            Value::Whole(whole) => Datum::Number(*whole as f64),
            Value::Number(number) => Datum::Number(*number),
            Value::Word(word) => Datum::Text(symbols.name(*word).into()),
            Value::Text(text) => Datum::Text(text.as_str().into()),
            Value::Array(items) => Datum::List(items.iter().map(|item| Datum::from_world(item, symbols)).collect()),
            Value::Link(object) => Datum::Percept(*object),
        }
    }

    /// Nothing for what a world cannot hold, such as `undefined`, NaN or an object of the chart's own.
    pub fn to_world(&self) -> Option<Value> {
        Some(match self {
            Datum::Flag(flag) => Value::Flag(*flag),
            Datum::Number(number) if number.fract() == 0.0 && number.abs() < 9e15 => Value::Whole(*number as i64),
            Datum::Number(number) if number.is_finite() => Value::Number(*number),
            Datum::Text(text) | Datum::Xml(text) => Value::Text(Arc::new(text.to_string())),
            Datum::List(items) => Value::Array(Arc::new(items.iter().map(Datum::to_world).collect::<Option<_>>()?)),
            Datum::Percept(object) => Value::Link(*object),
            Datum::Undefined | Datum::Null | Datum::Number(_) | Datum::Table(_) => return None,
        })
    }

    pub fn field(&self, name: &str) -> Option<&Datum> {
        let Datum::Table(fields) = self else { return None };
        fields.iter().rfind(|(key, _)| key == name).map(|(_, value)| value)
    }

    pub fn into_text(self) -> Text {
        if let Datum::Text(text) = self { text } else { smol_str::format_smolstr!("{self}") }
    }

    /// About how many bytes it holds.
    pub fn weight(&self) -> u64 {
        32 + match self {
            Datum::Text(text) | Datum::Xml(text) => text.len() as u64,
            Datum::List(items) => items.iter().map(Datum::weight).sum(),
            Datum::Table(fields) => fields.iter().map(|(key, value)| 24 + key.len() as u64 + value.weight()).sum(),
            _ => 0,
        }
    }

    pub fn digest(&self) -> u64 {
        match self {
            Datum::Undefined => 0,
            Datum::Number(number) if !number.is_nan() => Random::derive(1, number.to_bits()),
            Datum::Number(_) => 1,
            other => saved::checksum(&saved::encode(other)) as u64,
        }
    }

    /// As it is displayed, but with text in quotes.
    pub fn quoted(&self) -> String {
        if let Datum::Text(text) = self { format!("{:?}", text.as_str()) } else { self.to_string() }
    }

    fn write_quoted(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Datum::Text(text) = self { write!(f, "{:?}", text.as_str()) } else { write!(f, "{self}") }
    }
}

/// Text as it is, and the rest much as JSON.
impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Datum::Undefined => f.write_str("undefined"),
            Datum::Null => f.write_str("null"),
            Datum::Flag(flag) => write!(f, "{flag}"),
            Datum::Number(number) => f.write_str(&number::to_text(*number)),
            Datum::Text(text) | Datum::Xml(text) => f.write_str(text),
            Datum::Percept(object) => write!(f, "#{}", object.0),
            Datum::List(items) => {
                f.write_str("[")?;
                for (at, item) in items.iter().enumerate() {
                    f.write_str(if at > 0 { ", " } else { "" })?;
                    item.write_quoted(f)?;
                }
                f.write_str("]")
            }
            Datum::Table(fields) => {
                f.write_str("{")?;
                for (at, (key, value)) in fields.iter().enumerate() {
                    write!(f, "{}{key}: ", if at > 0 { ", " } else { "" })?;
                    value.write_quoted(f)?;
                }
                f.write_str("}")
            }
        }
    }
}
