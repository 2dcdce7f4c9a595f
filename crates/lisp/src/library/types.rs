//! Predicates, equality and type specifiers.

use super::sequences::of_type;
use crate::builtin::{Builtin, function};
use crate::compiler::parameters::head;
use crate::heap::Object;
use crate::{Host, Kind, Lisp, Number, Res, Val};

/// The table, with a predicate for each named type.
macro_rules! with_predicates {
    ($($name:literal $type:literal)*; $($others:expr,)*) => {
        &[$(function($name, 1, 1, |l, _, a| Ok((is_a(l, a[0], $type) == Some(true)).into())),)* $($others,)*]
    };
}

pub(super) const TABLE: &[Builtin] = with_predicates![
    "null" "NULL" "not" "NULL" "atom" "ATOM" "consp" "CONS" "listp" "LIST" "symbolp" "SYMBOL" "keywordp" "KEYWORD"
    "numberp" "NUMBER" "realp" "NUMBER" "integerp" "INTEGER" "rationalp" "RATIONAL" "floatp" "FLOAT"
    "characterp" "CHARACTER" "stringp" "STRING" "vectorp" "VECTOR" "arrayp" "ARRAY" "functionp" "FUNCTION"
    "hash-table-p" "HASH-TABLE" "streamp" "STREAM" "pathnamep" "PATHNAME";
    function("eq", 2, 2, |_, _, a| Ok((a[0] == a[1]).into())),
    function("eql", 2, 2, |l, _, a| Ok(l.eql(a[0], a[1]).into())),
    function("equal", 2, 2, |l, _, a| l.equal(a[0], a[1]).map(Val::from)),
    function("equalp", 2, 2, |l, _, a| l.equalp(a[0], a[1]).map(Val::from)),
    function("typep", 2, 2, |l, h, a| typep(l, h, a[0], a[1]).map(Val::from)),
    function("type-of", 1, 1, |l, _, a| {
        let names = "NULL BOOLEAN KEYWORD SYMBOL CONS FIXNUM BIGNUM RATIO SINGLE-FLOAT DOUBLE-FLOAT CHARACTER STRING \
            VECTOR ARRAY FUNCTION HASH-TABLE STREAM";
        Ok(match l.object(a[0]) {
            Object::Structure { name, .. } => *name,
            _ => l.intern(names.split_whitespace().find(|name| is_a(l, a[0], name) == Some(true)).unwrap_or("T")),
        })
    }),
    function("coerce", 2, 2, coerce),
];

/// Whether `value` is of the standard type `name`; nothing if there is no such type.
#[inline(always)]
fn is_a(lisp: &Lisp, value: Val, name: &str) -> Option<bool> {
    let (single, object) = (matches!(value.kind(), Kind::Single(_)), lisp.object(value));
    let vector = || lisp.as_str(value).is_some() || lisp.as_vector(value).is_some();
    Some(match name {
        "T" => true,
        "NIL" => false,
        "NULL" => value.is_nil(),
        "BOOLEAN" => value == Val::NIL || value == Val::T,
        "ATOM" => !value.is_cons(),
        "CONS" => value.is_cons(),
        "LIST" => value.is_list(),
        "SYMBOL" => value.is_symbol(),
        "KEYWORD" => lisp.is_keyword(value),
        "NUMBER" | "REAL" => lisp.is_number(value),
        "INTEGER" => lisp.is_integer(value),
        "FIXNUM" => value.as_int().is_some(),
        "BIGNUM" => value.is_object() && lisp.is_integer(value),
        "RATIONAL" => value.as_int().is_some() || matches!(object, Object::Rational(_)),
        "RATIO" => matches!(object, Object::Rational(ratio) if !ratio.is_integer()),
        "FLOAT" => single || matches!(object, Object::Double(_)),
        "SINGLE-FLOAT" | "SHORT-FLOAT" => single,
        "DOUBLE-FLOAT" | "LONG-FLOAT" => matches!(object, Object::Double(_)),
        "CHARACTER" => matches!(value.kind(), Kind::Char(_)),
        "STRING" | "SIMPLE-STRING" => lisp.as_str(value).is_some(),
        "VECTOR" | "SIMPLE-VECTOR" => vector(),
        "ARRAY" | "SIMPLE-ARRAY" => matches!(object, Object::Array(_) | Object::String { .. }),
        "SEQUENCE" => value.is_list() || vector(),
        "FUNCTION" => lisp.is_function(value),
        "HASH-TABLE" => matches!(object, Object::Table(_)),
        "STREAM" => lisp.is_stream(value),
        "PATHNAME" => lisp.is_pathname(value),
        _ => return None,
    })
}

fn typep(lisp: &mut Lisp, host: &mut dyn Host, value: Val, specifier: Val) -> Res<bool> {
    let (name, parts) = (head(lisp, specifier), lisp.items(lisp.rest(specifier))?);
    match lisp.word(name) {
        word @ ("AND" | "OR" | "NOT") => {
            let (decider, negated) = (word != "AND", word == "NOT");
            for part in parts {
                if lisp.descend(|lisp| typep(lisp, host, value, part))? == decider {
                    return Ok(decider != negated);
                }
            }
            Ok(decider == negated)
        }
        "MEMBER" | "EQL" => Ok(parts.iter().any(|part| lisp.eql(*part, value))),
        "SATISFIES" => Ok(lisp.call(host, lisp.second(specifier), &[value])?.is_true()),
        word => {
            let structure = || name.is_symbol().then(|| crate::macros::is_structure(lisp, value, name)).flatten();
            let Some(mut holds) = is_a(lisp, value, word).or_else(structure) else {
                return lisp.expected("a type", specifier);
            };
            for (bound, side) in parts.iter().zip([std::cmp::Ordering::Greater, std::cmp::Ordering::Less]) {
                if holds && lisp.is_number(value) && lisp.is_number(head(lisp, *bound)) {
                    let order = lisp.compare(value, head(lisp, *bound))?;
                    holds = order == side || order.is_eq() && !bound.is_cons();
                }
            }
            Ok(holds)
        }
    }
}

fn coerce(lisp: &mut Lisp, host: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    let [value, specifier] = [arguments[0], arguments[1]];
    if typep(lisp, host, value, specifier)? {
        return Ok(value);
    }
    match lisp.word(specifier) {
        "FLOAT" | "SINGLE-FLOAT" | "SHORT-FLOAT" => lisp.number(Number::Single(lisp.need_number(value)?.to_f32())),
        "DOUBLE-FLOAT" | "LONG-FLOAT" => lisp.number(Number::Double(lisp.need_number(value)?.to_f64())),
        "CHARACTER" => {
            lisp.designated_text(value)?.parse().map(Val::char).or_else(|_| lisp.expected("one character", value))
        }
        "FUNCTION" => {
            let form = lisp.list(&[crate::known::FUNCTION, value]);
            lisp.eval(host, form)
        }
        _ => lisp.elements(value).and_then(|items| of_type(lisp, specifier, &items)),
    }
}
