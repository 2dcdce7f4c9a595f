//! The journal: all that has reached a script since its last checkpoint, as flat values that Lua reads.
//!
//! An entry is its [`Kind`], the time, whether the mind has a pace, and its changes. `lua/turn.lua` reads the first
//! three and `lua/percepts.lua` the rest. An entry needs neither the game's symbols nor its numbers for actions.

use mindwright_core::{Change, Ending, Symbol, Symbols, Time, Value};
use mlua::{IntoLua, Lua};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Token {
    Whole(i64),
    Number(f64),
    Flag(bool),
    Text(Arc<String>),
    Bytes(Arc<Vec<u8>>),
}

impl IntoLua for &Token {
    fn into_lua(self, lua: &Lua) -> mlua::Result<mlua::Value> {
        Ok(match self {
            Token::Whole(whole) => mlua::Value::Integer(*whole),
            Token::Number(number) => mlua::Value::Number(*number),
            Token::Flag(flag) => mlua::Value::Boolean(*flag),
            Token::Text(text) => mlua::Value::String(lua.create_string(text.as_bytes())?),
            Token::Bytes(bytes) => mlua::Value::String(lua.create_string(&bytes[..])?),
        })
    }
}

#[derive(Clone, Copy)]
pub enum Kind {
    Step,
    /// A step that pauses at the first point where a checkpoint can be taken.
    StepAndPause,
    /// The rest of a step that has paused.
    GoOn,
    Interrupt,
    /// Followed only by a keepsake.
    Adopt,
}

enum Code {
    Set,
    /// A value with no [`Tag`] before it.
    SetPlain,
    Add,
    Remove,
    Appear,
    Vanish,
    Event,
    Reward,
    Ended,
}

enum Tag {
    Plain,
    Word,
    Link,
    Array,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Journal {
    tokens: Vec<Token>,
    /// Where each entry starts.
    starts: Vec<u32>,
    text_bytes: u64,
}

/// The game's symbols, and how many of them the script's manifest lists.
#[derive(Clone, Copy)]
pub struct Naming<'a> {
    pub symbols: &'a Symbols,
    pub listed: u32,
}

impl Journal {
    pub fn clear(&mut self) {
        self.tokens.clear();
        self.starts.clear();
        self.text_bytes = 0;
    }

    /// About how many values it holds. A long text counts as many.
    pub fn size(&self) -> u64 {
        self.tokens.len() as u64 + self.text_bytes / 8
    }

    pub fn last(&self) -> &[Token] {
        &self.tokens[self.starts.last().map_or(0, |start| *start as usize)..]
    }

    /// Each entry, or `None` for one that a damaged save has misplaced.
    pub fn entries(&self) -> impl Iterator<Item = Option<&[Token]>> {
        let ends = self.starts.iter().skip(1).map(|end| *end as usize).chain([self.tokens.len()]);
        self.starts.iter().zip(ends).map(|(start, end)| self.tokens.get(*start as usize..end))
    }

    pub fn begin(&mut self, kind: Kind) {
        self.starts.push(self.tokens.len() as u32);
        self.whole(kind as i64);
    }

    pub fn time(&mut self, now: Time, is_paced: bool) {
        self.tokens.extend([Token::Whole(now.0.min(1 << 62) as i64), Token::Flag(is_paced)]);
    }

    pub fn bytes(&mut self, bytes: Vec<u8>) {
        self.text_bytes += bytes.len() as u64;
        self.tokens.push(Token::Bytes(Arc::new(bytes)));
    }

    fn whole(&mut self, whole: impl Into<i64>) {
        self.tokens.push(Token::Whole(whole.into()));
    }

    fn text(&mut self, text: Arc<String>) {
        self.text_bytes += text.len() as u64;
        self.tokens.push(Token::Text(text));
    }

    fn name(&mut self, name: Symbol, naming: Naming<'_>) {
        if name.0 < naming.listed { self.whole(name.0) } else { self.text(Arc::new(naming.symbols.name(name).into())) }
    }

    fn value(&mut self, value: &Value, naming: Naming<'_>) {
        self.whole(match value {
            Value::Word(word) if word.0 < naming.listed => Tag::Word,
            Value::Link(_) => Tag::Link,
            Value::Array(_) => Tag::Array,
            _ => Tag::Plain,
        } as i64);
        self.untagged(value, naming);
    }

    fn untagged(&mut self, value: &Value, naming: Naming<'_>) {
        match value {
            Value::Flag(flag) => self.tokens.push(Token::Flag(*flag)),
            Value::Whole(whole) => self.whole(*whole),
            Value::Number(number) => self.tokens.push(Token::Number(*number)),
            Value::Word(word) => self.name(*word, naming),
            Value::Text(text) => self.text(text.clone()),
            Value::Link(object) => self.whole(object.0),
            Value::Array(items) => {
                self.whole(items.len() as i64);
                items.iter().for_each(|item| self.value(item, naming));
            }
        }
    }

    /// Adds a change to the percepts, an event or a reward.
    pub fn change(&mut self, change: &Change, naming: Naming<'_>) {
        match change {
            Change::Set { object, attribute, value }
            | Change::Add { object, attribute, value }
            | Change::Remove { object, attribute, value } => {
                let code = match (change, value) {
                    (Change::Add { .. }, _) => Code::Add,
                    (Change::Remove { .. }, _) => Code::Remove,
                    (_, Value::Word(_) | Value::Link(_) | Value::Array(_)) => Code::Set,
                    _ => Code::SetPlain,
                };
                let is_plain = matches!(code, Code::SetPlain);
                self.whole(code as i64);
                self.whole(object.0);
                self.name(*attribute, naming);
                if is_plain { self.untagged(value, naming) } else { self.value(value, naming) }
            }
            Change::Appear { object, kind } => {
                self.whole(Code::Appear as i64);
                self.whole(object.0);
                self.name(*kind, naming);
            }
            Change::Vanish { object } => self.tokens.extend([Code::Vanish as i64, object.0.into()].map(Token::Whole)),
            Change::Event { kind, attributes } => {
                self.whole(Code::Event as i64);
                self.name(*kind, naming);
                self.whole(attributes.len() as i64);
                for (attribute, value) in attributes {
                    self.name(*attribute, naming);
                    self.value(value, naming);
                }
            }
            Change::Reward(amount) => self.tokens.extend([Token::Whole(Code::Reward as i64), Token::Number(*amount)]),
            Change::Cue(_) | Change::Ended { .. } => {}
        }
    }

    /// Adds the end of the action that the script knows by `number`.
    pub fn ending(&mut self, number: i64, ending: &Ending, naming: Naming<'_>) {
        let value = if let Ending::Done(value) = ending { value.as_ref() } else { None };
        self.tokens.extend([Code::Ended as i64, number].map(Token::Whole));
        self.tokens.extend([matches!(ending, Ending::Done(_)), value.is_some()].map(Token::Flag));
        value.iter().for_each(|value| self.value(value, naming));
    }
}
