//! How a caller that has only strings says names, strings and keyword arguments.
//!
//! A plain string is a name, and a string in single quotes is a string.

use crate::engine::Engine;
use mindwright_core::Source;
use mindwright_lisp::{Lisp, Reader, Res, Val, fail};

impl Engine {
    /// The symbol, keyword or number that a string spells. Anything else is left as it is.
    pub fn string_to_name(&mut self, lisp: &mut Lisp, value: Val) -> Res<Val> {
        let Some(text) = lisp.as_str(value).map(str::to_uppercase) else { return Ok(value) };
        if text.is_empty() {
            return fail("an empty string is not a name");
        }
        if let Some(name) = text.strip_prefix(':') {
            return Ok(lisp.keyword(name));
        }
        let word = text.split([' ', '\t', '\n', '(', ')']).next().filter(|word| !word.is_empty());
        let word = word.unwrap_or(text.trim());
        let digits = ["#X", "#O", "#B"].iter().find_map(|radix| word.strip_prefix(radix));
        let is_numeric = word.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first))
            || digits.is_some_and(|digits| digits.chars().all(|digit| digit.is_ascii_hexdigit()));
        if is_numeric
            && let Ok(Some(number)) = Reader::unplaced(Source::new("", word)).next(lisp, self)
            && lisp.is_number(number)
        {
            return Ok(number);
        }
        Ok(lisp.intern(&text))
    }

    pub fn decode_string(&mut self, lisp: &mut Lisp, value: Val) -> Res<Val> {
        match lisp.as_str(value).and_then(|text| text.strip_prefix('\'')?.strip_suffix('\'')).map(String::from) {
            Some(inner) => Ok(lisp.string(inner)),
            None => self.string_to_name(lisp, value),
        }
    }

    pub fn encode_string(&mut self, lisp: &mut Lisp, value: Val) -> Res<Val> {
        Ok(lisp.as_str(value).map(|text| format!("'{text}'")).map_or(value, |text| lisp.string(text)))
    }

    /// `value` with every string in it, however deep, made a name.
    pub fn strings_to_names(&mut self, lisp: &mut Lisp, value: Val) -> Res<Val> {
        self.map_leaves(lisp, value, Engine::string_to_name)
    }

    pub fn decode_names(&mut self, lisp: &mut Lisp, value: Val) -> Res<Val> {
        self.map_leaves(lisp, value, Engine::decode_string)
    }

    pub fn encode_names(&mut self, lisp: &mut Lisp, value: Val) -> Res<Val> {
        self.map_leaves(lisp, value, Engine::encode_string)
    }

    fn map_leaves(
        &mut self,
        lisp: &mut Lisp,
        tree: Val,
        leaf: fn(&mut Engine, &mut Lisp, Val) -> Res<Val>,
    ) -> Res<Val> {
        if !tree.is_cons() {
            return leaf(self, lisp, tree);
        }
        lisp.reserve(0)?;
        lisp.descend(|lisp| {
            crate::commands::map(self, lisp, tree, |engine, lisp, item| engine.map_leaves(lisp, item, leaf))
        })
    }

    /// The keywords and values of an options list: pairs `(:key . value)`, or lists `("key" value)`.
    /// Nothing, after a warning, if it is not one or has a key that is not `valid`.
    pub fn options(&mut self, lisp: &mut Lisp, list: Val, command: Val, valid: &[Val]) -> Res<Option<Vec<Val>>> {
        let items = lisp.items(list)?;
        lisp.spend(items.len().saturating_mul(items.len()))?;
        let dotted = items.iter().all(|item| lisp.is_keyword(lisp.first(*item)));
        let mut arguments = Vec::new();
        for item in items {
            let (key, rest) = lisp.split(item).unwrap_or_default();
            let pair = match lisp.as_str(key).map(str::to_uppercase) {
                _ if dotted => Some([key, rest]),
                Some(name) if rest.is_cons() && lisp.rest(rest).is_nil() => {
                    Some([lisp.keyword(&name), lisp.first(rest)])
                }
                _ => None,
            };
            match pair.filter(|[key, _]| arguments.iter().step_by(2).all(|earlier| earlier != key)) {
                Some(pair) => arguments.extend(pair),
                None => {
                    let text = "Invalid options-list ~s passed to command ~a.";
                    return self.refuse(lisp, text, &[list, command]).map(|_| None);
                }
            }
        }
        if arguments.iter().step_by(2).all(|key| valid.contains(key)) {
            return Ok(Some(arguments));
        }
        let shown = [list, command, lisp.list(valid)];
        let text = "Invalid option name in options list ~s for command ~s.  Valid values are ~s.";
        self.refuse(lisp, text, &shown).map(|_| None)
    }
}
