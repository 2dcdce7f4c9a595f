//! Remembered facts, which may run out, and the `name:value:seconds` lists that change them.

use crate::matcher::{Atom, counted, number, spell, text};
use mindwright_core::{Map, Symbols, Time, Value};
use serde::{Deserialize, Serialize};

/// Facts that a speaker, or the world, remembers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contexts {
    /// By lower-case name. One that has run out keeps its place, so that setting it again allocates nothing.
    pub(crate) all: Map<String, (Value, Option<Time>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Update {
    Set(Value),
    Add(f64),
    Toggle,
    Forget,
}

pub fn seconds(seconds: f64) -> Time {
    Time::from_fractional_millis(seconds * 1000.0)
}

/// The name, value and lifetime of each item of a list. What is left out is `None`.
pub fn items(list: &str) -> impl Iterator<Item = (&str, Option<&str>, Option<&str>)> {
    list.split(',').filter(|item| !item.trim().is_empty()).map(|item| {
        let mut parts = item.splitn(3, ':').map(str::trim);
        (parts.next().unwrap_or_default(), parts.next(), parts.next())
    })
}

impl Update {
    /// Nothing if `++` or `--` is followed by something other than a number.
    pub fn read(written: &str) -> Option<Update> {
        let amount = |rest: &str| if rest.is_empty() { Some(1.0) } else { number(rest) };
        match written.split_at_checked(2) {
            Some(("++", rest)) => amount(rest).map(Update::Add),
            Some(("--", rest)) => amount(rest).map(|amount| Update::Add(-amount)),
            _ if written == "!" => Some(Update::Toggle),
            _ if written.is_empty() => Some(Update::Forget),
            _ => Some(Update::Set(text(written))),
        }
    }

    /// As it stands in a list.
    pub fn spell(&self, symbols: &Symbols) -> String {
        match self {
            Update::Set(value) => spell(value, symbols).replace([',', ':'], " "),
            Update::Add(amount) if *amount < 0.0 => format!("--{}", -amount),
            Update::Add(amount) => format!("++{amount}"),
            Update::Toggle => "!".into(),
            Update::Forget => String::new(),
        }
    }

    pub fn after(&self, old: Option<&Value>, symbols: &Symbols) -> Option<Value> {
        let size = || old.map_or(0.0, |old| Atom::of(old, symbols).size());
        match self {
            Update::Set(value) => Some(value.clone()),
            Update::Add(amount) => Some(counted((size() + amount).clamp(f64::MIN, f64::MAX))),
            Update::Toggle => Some(Value::Whole((size() == 0.0).into())),
            Update::Forget => None,
        }
    }
}

impl Contexts {
    /// Remembers a fact, for good or until a time in seconds.
    pub fn set(&mut self, name: &str, value: impl ToString, until: Option<f64>) {
        self.put(&name.to_ascii_lowercase(), Some(text(&value.to_string())), until.map(seconds));
    }

    /// What it holds at a time in seconds.
    pub fn get(&self, name: &str, now: f64) -> Option<String> {
        self.find(&name.to_ascii_lowercase(), seconds(now)).map(|value| spell(value, &Symbols::default()))
    }

    pub(crate) fn find(&self, name: &str, now: Time) -> Option<&Value> {
        self.all.get(name).filter(|(_, until)| until.is_none_or(|until| now < until)).map(|(value, _)| value)
    }

    pub(crate) fn put(&mut self, name: &str, value: Option<Value>, until: Option<Time>) {
        match (self.all.get_mut(name), value) {
            (Some(held), Some(value)) => *held = (value, until),
            (Some(held), None) => held.1 = Some(Time::ZERO),
            (None, Some(value)) => _ = self.all.insert(name.to_owned(), (value, until)),
            (None, None) => {}
        }
    }

    /// When the next one runs out.
    pub(crate) fn next_change(&self, now: Time) -> Option<Time> {
        self.all.values().filter_map(|(_, until)| *until).filter(|until| *until > now).min()
    }
}
