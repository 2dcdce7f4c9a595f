//! What an attribute or an argument can hold.

use crate::{Symbol, Symbols};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Names a perceived object for as long as it exists. The world chooses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ObjectId(pub u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Flag(bool),
    Whole(i64),
    Number(f64),
    /// One of a known set of names, such as a direction.
    Word(Symbol),
    Text(Arc<String>),
    Array(Arc<Vec<Value>>),
    /// Another object. Links may form cycles.
    Link(ObjectId),
}

impl Value {
    /// The value as a person would write it.
    pub fn describe(&self, symbols: &Symbols) -> String {
        match self {
            Value::Flag(flag) => flag.to_string(),
            Value::Whole(whole) => whole.to_string(),
            Value::Number(number) => number.to_string(),
            Value::Word(word) => symbols.name(*word).to_owned(),
            Value::Text(text) => format!("{text:?}"),
            Value::Array(items) => {
                format!("[{}]", items.iter().map(|item| item.describe(symbols)).collect::<Vec<_>>().join(", "))
            }
            Value::Link(object) => format!("#{}", object.0),
        }
    }

    /// Folds the value into a running digest that is the same on every platform.
    pub fn digest(&self, digest: u64) -> u64 {
        let fold = crate::Random::derive;
        match self {
            Value::Flag(flag) => fold(digest, u64::from(*flag)),
            Value::Whole(whole) => fold(digest, *whole as u64),
            Value::Number(number) => fold(digest, number.to_bits()),
            Value::Word(Symbol(index)) | Value::Link(ObjectId(index)) => fold(digest, u64::from(*index)),
            Value::Text(text) => fold(digest, xxhash_rust::xxh3::xxh3_64(text.as_bytes())),
            Value::Array(items) => items.iter().fold(digest, |digest, item| item.digest(digest)),
        }
    }
}
