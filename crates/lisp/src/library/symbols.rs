//! Symbols, their values and functions, and property lists.

use crate::builtin::{Builtin, function, optional};
use crate::known::{AND, GENSYM_COUNTER, OR, QUOTE, is_special_operator};
use crate::{Host, Lisp, Res, Val};

pub(super) const TABLE: &[Builtin] = &[
    function("symbol-name", 1, 1, |l, _, a| Ok(l.string(l.name(l.need_symbol(a[0])?).to_owned()))),
    function("copy-symbol", 1, 2, |l, _, a| Ok(l.make_symbol(&l.designated_text(l.need_symbol(a[0])?)?))),
    function("special-operator-p", 1, 1, |_, _, a| Ok((is_special_operator(a[0]) && !matches!(a[0], AND | OR)).into())),
    function("constantp", 1, 2, |l, _, a| match a[0] {
        symbol if symbol.is_symbol() => Ok((l.is_literal(symbol) || l.data(symbol).constant).into()),
        form => Ok((!form.is_cons() || l.first(form) == QUOTE).into()),
    }),
    function("(setf symbol-plist)", 2, 2, |l, _, a| {
        l.data_mut(l.need_symbol(a[1])?).properties = l.need_list(a[0])?;
        Ok(a[0])
    }),
    function("get-properties", 2, 2, |l, _, a| {
        let tail = l.tails(a[0]).step_by(2).find(|tail| l.iter(a[1]).any(|key| key == l.first(*tail))).into();
        l.return_values(&[l.first(tail), l.second(tail), tail])
    }),
    function("make-symbol", 1, 1, |l, _, a| Ok(l.make_symbol(&l.designated_text(a[0])?))),
    function("gensym", 0, 1, |l, _, a| {
        let count = l.need_int(l.global(GENSYM_COUNTER).into())?;
        let next = l.whole(count + i64::from(optional(a, 0).as_int().is_none()));
        l.set_global(GENSYM_COUNTER, next);
        Ok(l.make_symbol(&format!(
            "{}{}",
            l.as_str(optional(a, 0)).unwrap_or("G"),
            optional(a, 0).as_int().unwrap_or(count)
        )))
    }),
    function("gentemp", 0, 2, |l, _, a| {
        loop {
            l.counters.gensyms += 1;
            let name = format!("{}{}", l.as_str(optional(a, 0)).unwrap_or("T"), l.counters.gensyms);
            if l.find_symbol(&name).is_none() {
                return Ok(l.intern(&name));
            }
        }
    }),
    function("boundp", 1, 1, |l, _, a| Ok((l.is_literal(l.need_symbol(a[0])?) || l.global(a[0]).is_some()).into())),
    function("symbol-value", 1, 1, |l, _, a| match l.is_literal(l.need_symbol(a[0])?) {
        true => Ok(a[0]),
        false => l.global(a[0]).ok_or_else(|| l.no_such_variable(a[0])),
    }),
    function("set", 2, 2, |l, _, a| set(l, a[0], a[1])),
    function("(setf symbol-value)", 2, 2, |l, _, a| set(l, a[1], a[0])),
    function("makunbound", 1, 1, |l, _, a| set(l, a[0], Val::UNBOUND).map(|_| a[0])),
    function("fboundp", 1, 1, |l, _, a| l.function_name(a[0]).map(|name| l.is_operator(name).into())),
    function("fmakunbound", 1, 1, |l, _, a| {
        l.function_name(a[0]).and_then(|name| l.define_function(name, Val::UNBOUND, false)).map(|()| a[0])
    }),
    function("macro-function", 1, 2, |l, _, a| Ok(l.macro_function(l.need_symbol(a[0])?).into())),
    function("symbol-function", 1, 1, definition),
    function("fdefinition", 1, 1, definition),
    function("(setf symbol-function)", 2, 2, define),
    function("(setf fdefinition)", 2, 2, define),
    function("symbol-plist", 1, 1, |l, _, a| Ok(l.data(l.need_symbol(a[0])?).properties)),
    function("get", 2, 3, |l, _, a| {
        Ok(l.property(l.data(l.need_symbol(a[0])?).properties, a[1]).unwrap_or(optional(a, 2)))
    }),
    function("(setf get)", 3, 4, |l, _, a| {
        l.data_mut(a[1]).properties = with_property(l, l.data(l.need_symbol(a[1])?).properties, a[2], a[0])?;
        Ok(a[0])
    }),
    function("remprop", 2, 2, |l, _, a| {
        let old = l.data(l.need_symbol(a[0])?).properties;
        l.data_mut(a[0]).properties = without_property(l, old, a[1])?;
        Ok(l.property(old, a[1]).is_some().into())
    }),
    function("getf", 2, 3, |l, _, a| Ok(l.property(l.need_list(a[0])?, a[1]).unwrap_or(optional(a, 2)))),
    function("%with-property", 3, 3, |l, _, a| with_property(l, a[0], a[1], a[2])),
    function("%without-property", 2, 2, |l, _, a| without_property(l, a[0], a[1])),
    function("%has-property", 2, 2, |l, _, a| Ok(l.property(a[0], a[1]).is_some().into())),
];

impl Lisp {
    fn property_tail(&self, list: Val, key: Val) -> Option<Val> {
        let mut tail = list;
        for _ in 0..self.conses.len() {
            let (found, rest) = self.split(tail)?;
            if found == key {
                return Some(rest);
            }
            tail = self.rest(rest);
        }
        None
    }

    pub(crate) fn property(&self, list: Val, key: Val) -> Option<Val> {
        self.property_tail(list, key).map(|tail| self.first(tail))
    }
}

fn with_property(lisp: &mut Lisp, list: Val, key: Val, value: Val) -> Res<Val> {
    let Some(tail) = lisp.property_tail(list, key) else { return Ok(lisp.list_onto(&[key, value], list)) };
    lisp.cons_mut(tail)?.car = value;
    Ok(list)
}

fn without_property(lisp: &mut Lisp, list: Val, key: Val) -> Res<Val> {
    let kept: Vec<Val> = lisp.items(list)?.chunks(2).filter(|pair| pair[0] != key).flatten().copied().collect();
    Ok(lisp.list(&kept))
}

fn set(lisp: &mut Lisp, symbol: Val, value: Val) -> Res<Val> {
    lisp.set_global(lisp.need_variable(symbol)?, value);
    Ok(value)
}

fn definition(lisp: &mut Lisp, _: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    lisp.function_name(arguments[0])
        .and_then(|name| lisp.macro_function(name).map_or_else(|| lisp.need_function(name), Ok))
}

fn define(lisp: &mut Lisp, _: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    let name = lisp.function_name(arguments[1])?;
    lisp.define_function(name, lisp.need_function(arguments[0])?, false).map(|()| arguments[0])
}
