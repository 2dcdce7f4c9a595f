//! Predicates, equality and type specifiers.

use super::sequences::of_type;
use crate::builtin::{ANY, Builtin, expander, function};
use crate::compiler::parameters::{head, macro_function};
use crate::heap::Object;
use crate::io::Channel;
use crate::known::{BIT, PACKAGE_TYPE, RESTART, STANDARD_CLASS, TIMES};
use crate::{Host, Kind, Lisp, Number, Res, Val};
use std::cmp::Ordering;

/// The table, with a predicate for each named type.
macro_rules! with_predicates {
    ($($name:literal $type:literal)*; $($others:expr,)*) => {
        &[$(function($name, 1, 1, |l, _, a| Ok((is_a(l, a[0], $type) == Some(true)).into())),)* $($others,)*]
    };
}

pub(super) const TABLE: &[Builtin] = with_predicates![
    "null" "NULL" "not" "NULL" "atom" "ATOM" "consp" "CONS" "listp" "LIST" "symbolp" "SYMBOL" "keywordp" "KEYWORD"
    "numberp" "NUMBER" "realp" "NUMBER" "integerp" "INTEGER" "rationalp" "RATIONAL" "floatp" "FLOAT" "complexp" "NIL"
    "characterp" "CHARACTER" "stringp" "STRING" "vectorp" "VECTOR" "arrayp" "ARRAY" "functionp" "FUNCTION"
    "hash-table-p" "HASH-TABLE" "streamp" "STREAM" "pathnamep" "PATHNAME" "packagep" "PACKAGE"
    "simple-string-p" "SIMPLE-STRING" "simple-vector-p" "SIMPLE-VECTOR" "bit-vector-p" "BIT-VECTOR"
    "simple-bit-vector-p" "BIT-VECTOR" "random-state-p" "RANDOM-STATE" "compiled-function-p" "FUNCTION"
    "standard-char-p" "STANDARD-CHAR";
    function("eq", 2, 2, |_, _, a| Ok((a[0] == a[1]).into())),
    function("eql", 2, 2, |l, _, a| Ok(l.eql(a[0], a[1]).into())),
    function("equal", 2, 2, |l, _, a| l.equal(a[0], a[1]).map(Val::from)),
    function("equalp", 2, 2, |l, _, a| l.equalp(a[0], a[1]).map(Val::from)),
    function("typep", 2, 3, |l, h, a| l.typep(h, a[0], a[1]).map(Val::from)),
    function("subtypep", 2, 3, |l, h, a| {
        let answer = subtypep(l, h, a[0], a[1])?;
        l.return_values(&[(answer == Some(true)).into(), answer.is_some().into()])
    }),
    function("type-of", 1, 1, |l, _, a| Ok(type_of(l, a[0]))),
    function("coerce", 2, 2, coerce),
    expander("deftype", 2, ANY, |l, _, a| {
        // An optional parameter of a type is `*` by default.
        let (mut parameters, mut optional) = (l.items(a[1])?, false);
        for parameter in &mut parameters {
            match l.word(*parameter) {
                word if word.starts_with('&') => optional = matches!(word, "&OPTIONAL" | "&KEY"),
                _ if optional && parameter.is_symbol() => *parameter = l.template("($0 '*)", &[*parameter]),
                _ => {}
            }
        }
        let definition = [&[a[0], l.list(&parameters)], &a[2..]].concat();
        macro_function(l, &definition).map(|function| l.template("(%define-type '$0 $1)", &[a[0], function]))
    }),
    function("%define-type", 2, 2, |l, _, a| {
        l.definitions.edit().types.insert(a[0], a[1]);
        Ok(a[0])
    }),
];

/// Each built-in class that has instances, then its ancestors.
const LINEAGES: &[&[&str]] = &[
    &["NULL", "SYMBOL", "LIST", "SEQUENCE"],
    &["SYMBOL"],
    &["CONS", "LIST", "SEQUENCE"],
    &["FIXNUM", "INTEGER", "RATIONAL", "REAL", "NUMBER"],
    &["SINGLE-FLOAT", "FLOAT", "REAL", "NUMBER"],
    &["STRING", "VECTOR", "ARRAY", "SEQUENCE"],
    &["DOUBLE-FLOAT", "FLOAT", "REAL", "NUMBER"],
    &["BIGNUM", "INTEGER", "RATIONAL", "REAL", "NUMBER"],
    &["RATIO", "RATIONAL", "REAL", "NUMBER"],
    &["CHARACTER"],
    &["BIT-VECTOR", "VECTOR", "ARRAY", "SEQUENCE"],
    &["SIMPLE-VECTOR", "VECTOR", "ARRAY", "SEQUENCE"],
    &["VECTOR", "ARRAY", "SEQUENCE"],
    &["ARRAY"],
    &["FUNCTION"],
    &["HASH-TABLE"],
    &["FILE-STREAM", "STREAM"],
    &["STRING-STREAM", "STREAM"],
    &["STREAM"],
    &["PATHNAME"],
    &["RANDOM-STATE"],
    &["PACKAGE"],
    &["RESTART"],
    &["STANDARD-CLASS", "CLASS"],
];

/// Standard types that are no classes, and the nearest class above each.
const SUBTYPES: &[(&str, &str)] = &[
    ("KEYWORD", "SYMBOL"),
    ("BOOLEAN", "SYMBOL"),
    ("BIT", "FIXNUM"),
    ("UNSIGNED-BYTE", "INTEGER"),
    ("SIGNED-BYTE", "INTEGER"),
    ("MOD", "INTEGER"),
    ("SHORT-FLOAT", "SINGLE-FLOAT"),
    ("LONG-FLOAT", "DOUBLE-FLOAT"),
    ("STANDARD-CHAR", "CHARACTER"),
    ("BASE-CHAR", "CHARACTER"),
    ("SIMPLE-STRING", "STRING"),
    ("SIMPLE-ARRAY", "ARRAY"),
];

pub(crate) fn is_built_in_class(name: &str) -> bool {
    LINEAGES.iter().any(|lineage| lineage.contains(&name))
}

/// Whether `value` is of the standard type `name`; nothing if there is no such type.
#[inline(always)]
fn is_a(lisp: &Lisp, value: Val, name: &str) -> Option<bool> {
    let (single, object) = (matches!(value.kind(), Kind::Single(_)), lisp.object(value));
    let vector = || lisp.as_str(value).is_some() || lisp.as_vector(value).is_some();
    let simple = || {
        matches!(object, Object::String { capacity: None, .. })
            || matches!(object, Object::Array(array) if array.is_simple())
    };
    let holds = |element| vector() && matches!(object, Object::Array(array) if array.element == element);
    let record = |wanted| matches!(object, Object::Structure { name, .. } if *name == wanted);
    Some(match name {
        "T" => true,
        "NIL" | "COMPLEX" => false,
        "NULL" => value.is_nil(),
        "BOOLEAN" => value == Val::NIL || value == Val::T,
        "ATOM" => !value.is_cons(),
        "CONS" => value.is_cons(),
        "LIST" => value.is_list(),
        "SYMBOL" => value.is_symbol(),
        "KEYWORD" => lisp.is_keyword(value),
        "NUMBER" | "REAL" => lisp.is_number(value),
        "INTEGER" | "SIGNED-BYTE" => lisp.is_integer(value),
        "UNSIGNED-BYTE" | "MOD" => lisp.is_integer(value) && lisp.as_f64(value) >= Some(0.0),
        "BIT" => matches!(value.as_int(), Some(0 | 1)),
        "FIXNUM" => value.as_int().is_some(),
        "BIGNUM" => value.is_object() && lisp.is_integer(value),
        "RATIONAL" => value.as_int().is_some() || matches!(object, Object::Rational(_)),
        "RATIO" => matches!(object, Object::Rational(ratio) if !ratio.is_integer()),
        "FLOAT" => single || matches!(object, Object::Double(_)),
        "SINGLE-FLOAT" | "SHORT-FLOAT" => single,
        "DOUBLE-FLOAT" | "LONG-FLOAT" => matches!(object, Object::Double(_)),
        "CHARACTER" => matches!(value.kind(), Kind::Char(_)),
        "BASE-CHAR" => matches!(value.kind(), Kind::Char('\0'..='\x7f')),
        "STANDARD-CHAR" => matches!(value.kind(), Kind::Char(' '..='~' | '\n')),
        "STRING" | "BASE-STRING" => lisp.as_str(value).is_some(),
        "SIMPLE-STRING" | "SIMPLE-BASE-STRING" => lisp.as_str(value).is_some() && simple(),
        "VECTOR" => vector(),
        "SIMPLE-VECTOR" => holds(Val::T) && simple(),
        "BIT-VECTOR" | "SIMPLE-BIT-VECTOR" => holds(BIT),
        "ARRAY" => matches!(object, Object::Array(_) | Object::String { .. }),
        "SIMPLE-ARRAY" => simple(),
        "SEQUENCE" => value.is_list() || vector(),
        "FUNCTION" | "COMPILED-FUNCTION" => lisp.is_function(value),
        "HASH-TABLE" => matches!(object, Object::Table(_)),
        "STREAM" => lisp.is_stream(value),
        "FILE-STREAM" => matches!(object, Object::Stream(stream) if stream.path.is_some()),
        "STRING-STREAM" => {
            matches!(object, Object::Stream(stream) if stream.path.is_none() && !matches!(stream.channel, Channel::Joined { .. }))
        }
        "PATHNAME" => lisp.is_pathname(value),
        "LOGICAL-PATHNAME" => matches!(object, Object::Pathname(text) if text.contains(':') && !text.contains('/')),
        "RANDOM-STATE" => matches!(object, Object::Random(_)),
        "PACKAGE" => record(PACKAGE_TYPE),
        "RESTART" => record(RESTART),
        "CLASS" | "STANDARD-CLASS" => record(STANDARD_CLASS),
        _ => return None,
    })
}

pub(crate) fn type_of(lisp: &mut Lisp, value: Val) -> Val {
    let text = match (value.kind(), lisp.object(value)) {
        (_, Object::Structure { name, .. }) => return *name,
        (Kind::Int(0 | 1), _) => "bit".into(),
        (Kind::Int(2..), _) => format!("(integer 0 {})", Val::MOST_INT),
        (Kind::Char(' '..='~' | '\n'), _) => "standard-char".into(),
        (_, Object::String { text, capacity: None, .. }) => {
            format!("(simple-array character ({}))", text.chars().count())
        }
        (_, Object::Array(array)) => {
            let sizes = array.dimensions.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
            match (array.dimensions.len(), array.is_simple(), array.element) {
                (1, true, Val::T) => format!("(simple-vector {sizes})"),
                (1, true, BIT) => format!("(simple-bit-vector {sizes})"),
                (1, false, _) => format!("(vector $0 {sizes})"),
                (_, simple, _) => format!("({}array $0 ({sizes}))", if simple { "simple-" } else { "" }),
            }
        }
        _ if value == Val::T => "boolean".into(),
        _ if lisp.is_function(value) => "compiled-function".into(),
        _ if lisp.is_keyword(value) => "keyword".into(),
        _ => lisp.built_in_lineage(value)[0].into(),
    };
    let element = if let Object::Array(array) = lisp.object(value) { array.element } else { Val::T };
    lisp.template(&text, &[element])
}

impl Lisp {
    /// The names of the classes of a value that is no instance of a program's class, most specific first.
    pub(crate) fn built_in_lineage(&self, value: Val) -> &'static [&'static str] {
        LINEAGES.iter().find(|lineage| is_a(self, value, lineage[0]) == Some(true)).unwrap_or(&&["T"][..])
    }

    /// `specifier`, with a class replaced by its name and a `deftype` expanded.
    fn expand_type(&mut self, host: &mut dyn Host, mut specifier: Val) -> Res<Val> {
        while let Some(&expander) = self.definitions.types.get(&head(self, specifier)) {
            let form = if specifier.is_cons() { specifier } else { self.list(&[specifier]) };
            specifier = self.call(host, expander, &[form])?;
        }
        Ok(self.class_name(specifier))
    }

    pub fn typep(&mut self, host: &mut dyn Host, value: Val, specifier: Val) -> Res<bool> {
        let specifier = self.expand_type(host, specifier)?;
        let (name, parts) = (head(self, specifier), self.items(self.rest(specifier))?);
        match self.word(name) {
            word @ ("AND" | "OR" | "NOT") => {
                let (decider, negated) = (word != "AND", word == "NOT");
                for part in parts {
                    if self.descend(|lisp| lisp.typep(host, value, part))? == decider {
                        return Ok(decider != negated);
                    }
                }
                Ok(decider == negated)
            }
            "MEMBER" | "EQL" => Ok(parts.iter().any(|part| self.eql(*part, value))),
            "SATISFIES" => Ok(self.call(host, self.second(specifier), &[value])?.is_true()),
            word => match is_a(self, value, word) {
                Some(true) if !parts.is_empty() => self.fits(host, value, name, &parts),
                Some(holds) => Ok(holds),
                None if self.as_record(value).is_some_and(|(own, _)| self.inherits(own, name)) => Ok(true),
                None if self.is_class(name)? => Ok(false),
                None => self.expected("a type", specifier),
            },
        }
    }

    /// Whether `value`, which is of the type `name`, is within the `parts` of a compound specifier.
    fn fits(&mut self, host: &mut dyn Host, value: Val, name: Val, parts: &[Val]) -> Res<bool> {
        let bits = |spare: i64| parts[0].as_int().map_or(f64::INFINITY, |bits| libm::exp2((bits - spare) as f64));
        let (number, size) = (self.as_f64(value).unwrap_or(0.0), parts.get(1).copied().unwrap_or(TIMES));
        let sizes = match self.word(name) {
            "UNSIGNED-BYTE" => return Ok(number < bits(0)),
            "SIGNED-BYTE" => return Ok((-bits(1)..bits(1)).contains(&number)),
            "MOD" => return Ok(self.compare(value, parts[0])?.is_lt()),
            "CONS" => {
                let mut halves =
                    [self.first(value), self.rest(value)].into_iter().zip(parts).filter(|(_, part)| **part != TIMES);
                return halves.try_fold(true, |all, (half, part)| {
                    Ok(all && self.descend(|lisp| lisp.typep(host, half, *part))?)
                });
            }
            "ARRAY" | "SIMPLE-ARRAY" if size.is_list() => self.items(size)?,
            "ARRAY" | "SIMPLE-ARRAY" => return Ok(size == TIMES || size == self.dimensions(value)?.len().into()),
            "VECTOR" => vec![size],
            _ if self.is_number(value) => {
                let mut bounds =
                    parts.iter().zip([Ordering::Greater, Ordering::Less]).filter(|(bound, _)| **bound != TIMES);
                return bounds.try_fold(true, |all, (bound, side)| {
                    let order = self.compare(value, head(self, *bound))?;
                    Ok(all && (order == side || order.is_eq() && !bound.is_cons()))
                });
            }
            _ if self.is_function(value) => return Ok(true),
            _ => vec![parts[0]],
        };
        let own = self.dimensions(value)?;
        Ok(own.len() == sizes.len()
            && own.into_iter().zip(sizes).all(|(own, size)| size == TIMES || size == own.into()))
    }
}

/// Nothing if it cannot be told.
fn subtypep(lisp: &mut Lisp, host: &mut dyn Host, inner: Val, outer: Val) -> Res<Option<bool>> {
    let (inner, outer) = (lisp.expand_type(host, inner)?, lisp.expand_type(host, outer)?);
    if inner.is_nil() || outer == Val::T || lisp.equal(inner, outer)? {
        return Ok(Some(true));
    }
    for (compound, all) in [(inner, true), (outer, false)].into_iter().filter(|(compound, _)| compound.is_cons()) {
        let listed = all && matches!(lisp.word(lisp.first(compound)), "MEMBER" | "EQL");
        if listed || lisp.word(lisp.first(compound)) == "OR" {
            let parts = lisp.items(lisp.rest(compound))?;
            let answer = |part| match all {
                _ if listed => lisp.typep(host, part, outer).map(Some),
                true => lisp.descend(|lisp| subtypep(lisp, host, part, outer)),
                false => lisp.descend(|lisp| subtypep(lisp, host, inner, part)),
            };

            let answers: Vec<Option<bool>> = parts.into_iter().map(answer).collect::<Res<_>>()?;
            return Ok(if answers.contains(&Some(!all)) {
                Some(!all)
            } else {
                (!answers.contains(&None)).then_some(all)
            });
        }
    }
    let name = head(lisp, inner);
    let known = lisp.is_class(name)? | lisp.is_class(outer)?;
    let (own, wanted) = (lisp.word(name), lisp.word(outer));
    let class = SUBTYPES.iter().find(|(known, _)| *known == own).map_or(own, |(_, class)| class);
    let mut lineages = LINEAGES.iter().filter(|lineage| lineage.contains(&class)).peekable();
    let holds =
        lisp.inherits(name, outer) || lineages.peek().is_some() && lineages.all(|lineage| lineage.contains(&wanted));
    Ok((holds || known && outer.is_symbol() && !matches!(own, "AND" | "NOT" | "SATISFIES")).then_some(holds))
}

fn coerce(lisp: &mut Lisp, host: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    let [value, specifier] = [arguments[0], lisp.expand_type(host, arguments[1])?];
    if lisp.typep(host, value, specifier)? {
        return Ok(value);
    }
    match lisp.word(head(lisp, specifier)) {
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
