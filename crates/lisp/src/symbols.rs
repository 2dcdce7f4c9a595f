//! Symbols: their names, values and functions.
//!
//! There is one package. A symbol is interned under a key whose first character tells its kind: `:` for a keyword,
//! `#` and a serial number for an uninterned symbol, `\` before an ordinary name that starts with one of the three.

use crate::{Lisp, Res, Val, fail};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct SymbolData {
    pub function: Val,
    pub properties: Val,
    /// Where its value is in `Lisp::globals`.
    pub global: Option<u32>,
    pub is_macro: bool,
    pub special: bool,
    pub constant: bool,
    /// Part of the language, so not to be redefined.
    pub locked: bool,
    /// How many parameters of its macro come before `&body`.
    pub before_body: Option<u8>,
}

const BLANK: SymbolData = SymbolData {
    function: Val::UNBOUND,
    properties: Val::NIL,
    global: None,
    is_macro: false,
    special: false,
    constant: false,
    locked: false,
    before_body: None,
};

impl Lisp {
    fn by_key(&mut self, key: &str) -> Val {
        let known = self.names.len();
        let index = self.names.intern(key);
        if index == known {
            self.counters.bytes += key.len() as u64 + 48;
            self.define_standard_constant(Val::symbol(index));
        }
        Val::symbol(index)
    }

    /// The symbol whose name is exactly `name`.
    #[inline]
    pub fn intern(&mut self, name: &str) -> Val {
        if name.starts_with([':', '#', '\\']) { self.by_key(&format!("\\{name}")) } else { self.by_key(name) }
    }

    pub fn find_symbol(&self, name: &str) -> Option<Val> {
        let escaped = matches!(name.as_bytes().first(), Some(b':' | b'#' | b'\\'));
        if escaped { self.names.find(&format!("\\{name}")) } else { self.names.find(name) }.map(Val::symbol)
    }

    pub fn keyword(&mut self, name: &str) -> Val {
        self.by_key(&[":", name].concat())
    }

    pub fn make_symbol(&mut self, name: &str) -> Val {
        self.by_key(&format!("#{}:{name}", self.names.len()))
    }

    /// The symbol that the implementation writes as `text`, in any letter case.
    /// One that starts with `%` cannot be named by a program, so a macro can bind it freely.
    pub fn internal(&mut self, text: &str) -> Val {
        let mut key = text.strip_prefix('%').map_or_else(|| text.to_owned(), |name| ["#0:", name].concat());
        key.make_ascii_uppercase();
        self.by_key(&key)
    }

    /// A variable for a macro's own use, unlike any other in the form being compiled.
    pub(crate) fn temporary(&mut self) -> Val {
        self.work.temporaries += 1;
        self.by_key(&format!("#0:T{}", self.work.temporaries))
    }

    /// The symbol that holds the function `(setf name)`.
    pub(crate) fn setter(&mut self, name: Val) -> Val {
        self.by_key(&format!("(SETF {})", self.names.name(name.index())))
    }

    /// The name of `symbol`, with no colon before a keyword's.
    #[inline]
    pub fn name(&self, symbol: Val) -> &str {
        let key = self.names.name(symbol.index());
        match key.as_bytes().first() {
            Some(b':' | b'\\') => &key[1..],
            Some(b'#') => key.split_once(':').map_or(key, |(_, name)| name),
            _ => key,
        }
    }

    /// The name of `value` if it is a symbol, with a keyword's colon: for matching against known words.
    #[inline]
    pub fn word(&self, value: Val) -> &str {
        if value.is_symbol() { self.names.name(value.index()) } else { "" }
    }

    /// The symbol that [`Lisp::word`] gives `word` for, in this Lisp or another.
    pub fn symbol_for(&mut self, word: &str) -> Val {
        self.by_key(word)
    }

    pub fn is_keyword(&self, value: Val) -> bool {
        self.word(value).starts_with(':')
    }

    pub fn is_interned(&self, symbol: Val) -> bool {
        !self.word(symbol).starts_with('#')
    }

    /// Every symbol that may have a value or a function.
    pub fn symbols(&self) -> impl Iterator<Item = Val> + use<> {
        (0..self.symbol_data.len()).map(Val::symbol)
    }

    #[inline]
    pub(crate) fn data(&self, symbol: Val) -> &SymbolData {
        self.symbol_data.get(symbol.index()).unwrap_or(&BLANK)
    }

    pub(crate) fn data_mut(&mut self, symbol: Val) -> &mut SymbolData {
        self.symbol_data.reach(symbol.index(), BLANK)
    }

    pub(crate) fn need_symbol(&self, value: Val) -> Res<Val> {
        if value.is_symbol() { Ok(value) } else { self.expected("a symbol", value) }
    }

    /// Whether `symbol` evaluates to itself.
    pub(crate) fn is_literal(&self, symbol: Val) -> bool {
        symbol == Val::NIL || symbol == Val::T || self.is_keyword(symbol)
    }

    /// Checks that `name` may be bound or assigned.
    pub(crate) fn need_variable(&self, name: Val) -> Res<Val> {
        if !name.is_symbol() {
            return self.expected("the name of a variable", name);
        }
        if self.is_literal(name) || self.data(name).constant {
            return fail(format!("{} is a constant and cannot be used as a variable", self.describe(name)));
        }
        Ok(name)
    }

    pub(crate) fn global_slot(&mut self, symbol: Val) -> u32 {
        self.data(symbol).global.unwrap_or_else(|| {
            let slot = self.globals.len() as u32;
            self.globals.push(Val::UNBOUND);
            self.data_mut(symbol).global = Some(slot);
            slot
        })
    }

    #[inline]
    pub fn global(&self, symbol: Val) -> Option<Val> {
        self.data(symbol).global.map(|slot| self.globals[slot as usize]).filter(|value| *value != Val::UNBOUND)
    }

    pub fn set_global(&mut self, symbol: Val, value: Val) {
        let slot = self.global_slot(symbol);
        self.globals[slot as usize] = value;
    }

    pub fn is_special(&self, symbol: Val) -> bool {
        self.data(symbol).special
    }

    /// Does what `defparameter` does.
    pub fn define_special(&mut self, symbol: Val, value: Val) {
        self.data_mut(symbol).special = true;
        self.set_global(symbol, value);
    }

    #[inline]
    pub fn function(&self, symbol: Val) -> Option<Val> {
        let data = self.data(symbol);
        (!data.is_macro && data.function != Val::UNBOUND).then_some(data.function)
    }

    pub fn macro_function(&self, symbol: Val) -> Option<Val> {
        if let Some((_, local)) = self.local_macros.iter().rfind(|(name, _)| *name == symbol) {
            return local.some();
        }
        let data = self.data(symbol);
        data.is_macro.then_some(data.function)
    }

    /// Whether a list that starts with `symbol` can be evaluated.
    pub fn is_operator(&self, symbol: Val) -> bool {
        symbol.is_symbol() && (self.data(symbol).function != Val::UNBOUND || crate::known::is_special_operator(symbol))
    }

    pub(crate) fn define_function(&mut self, symbol: Val, function: Val, is_macro: bool) -> Res<()> {
        if self.data(symbol).locked || crate::known::is_special_operator(symbol) {
            let name = self.name(symbol).to_lowercase();
            return fail(format!("`{name}` is part of Common Lisp and cannot be redefined"));
        }
        let data = self.data_mut(symbol);
        (data.function, data.is_macro) = (function, is_macro);
        Ok(())
    }

    /// The symbol that holds the function called `name` or `(setf name)`.
    pub(crate) fn function_name(&mut self, name: Val) -> Res<Val> {
        match self.iter(name).collect::<Vec<_>>()[..] {
            [crate::known::SETF, reader] if reader.is_symbol() => Ok(self.setter(reader)),
            _ if name.is_symbol() => Ok(name),
            _ => self.expected("the name of a function", name),
        }
    }
}
