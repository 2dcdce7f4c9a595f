//! Text with facts in it, written `$name` or `${name}`. `$$` is a dollar sign.

use crate::matcher::{Facts, Key, spell};
use mindwright_core::Value;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct Template {
    pub written: Arc<String>,
    /// Where each fact stands. `None` is for `$$`.
    gaps: Vec<(Range<usize>, Option<Key>)>,
}

/// The name at the start of `text`, which follows a `$`, and how many bytes it takes up.
pub fn name_at(text: &str) -> Option<(&str, usize)> {
    let is_part = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.');
    let inner = text.strip_prefix('{').unwrap_or(text);
    if !inner.starts_with(|c: char| c.is_alphabetic() || c == '_') {
        return None;
    }
    let (name, rest) = inner.split_at(inner.find(|c| !is_part(c)).unwrap_or(inner.len()));
    if inner.len() < text.len() {
        return rest.starts_with('}').then_some((name, name.len() + 2));
    }
    let name = name.trim_end_matches(['.', '-']);
    Some((name, name.len()))
}

impl Template {
    pub fn read(written: &str, mut key: impl FnMut(&str) -> Key) -> Template {
        let (mut gaps, mut at) = (Vec::new(), 0);
        while let Some(start) = written[at..].find('$').map(|found| at + found) {
            at = start + 1;
            if written[at..].starts_with('$') {
                at += 1;
                gaps.push((start..at, None));
            } else if let Some((name, length)) = name_at(&written[at..]) {
                at += length;
                gaps.push((start..at, Some(key(name))));
            }
        }
        Template { written: Arc::new(written.to_owned()), gaps }
    }

    pub fn is_constant(&self) -> bool {
        self.gaps.is_empty()
    }

    /// The fact that is the whole of it, if one is.
    pub fn lone_fact(&self) -> Option<Key> {
        match &self.gaps[..] {
            [(range, key)] if range.len() == self.written.len() => *key,
            _ => None,
        }
    }

    /// A missing fact stays as it is written, for the game to fill in.
    pub fn text(&self, facts: &impl Facts) -> Arc<String> {
        if self.is_constant() {
            return self.written.clone();
        }
        let (mut text, mut at) = (String::new(), 0);
        for (range, key) in &self.gaps {
            text += &self.written[at..range.start];
            match key.map(|key| facts.values(key).into_iter().next()) {
                Some(Some(value)) => text += &spell(&value, facts.symbols()),
                Some(None) => text += &self.written[range.clone()],
                None => text.push('$'),
            }
            at = range.end;
        }
        Arc::new(text + &self.written[at..])
    }

    /// A lone fact gives its own value, or nothing if it is missing.
    pub fn value(&self, facts: &impl Facts) -> Option<Value> {
        match self.lone_fact() {
            Some(key) => facts.values(key).into_iter().next(),
            None => Some(Value::Text(self.text(facts))),
        }
    }
}
