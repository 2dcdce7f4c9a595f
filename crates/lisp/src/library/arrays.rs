//! Arrays of any rank, and access to one item of any sequence. Element types are not enforced.

use super::lists::nthcdr;
use super::sequences::{of_type, overwrite};
use crate::builtin::{ANY, Builtin, function};
use crate::heap::{Array, Object};
use crate::{Host, Lisp, Res, Val, fail};

const MOST_DIMENSIONS: usize = 32;

pub(super) const TABLE: &[Builtin] = &[
    function("vector", 0, ANY, |l, _, a| Ok(l.vector(a.to_vec()))),
    function("make-array", 1, ANY, make_array),
    function("aref", 1, ANY, read),
    function("svref", 2, 2, read),
    function("char", 2, 2, read),
    function("schar", 2, 2, read),
    function("elt", 2, 2, |l, h, a| if a[0].is_list() { cons_at(l, a).map(|at| l.first(at)) } else { read(l, h, a) }),
    function("(setf aref)", 2, ANY, write),
    function("(setf svref)", 3, 3, write),
    function("(setf char)", 3, 3, write),
    function("(setf schar)", 3, 3, write),
    function("(setf elt)", 3, 3, |l, h, a| match a[1].is_list() {
        true => cons_at(l, &a[1..]).and_then(|at| overwrite(l, at, &a[..1])).map(|_| a[0]),
        false => write(l, h, a),
    }),
    function("array-rank", 1, 1, |l, _, a| Ok(dimensions(l, a[0])?.len().into())),
    function("array-total-size", 1, 1, |l, _, a| Ok(dimensions(l, a[0])?.iter().product::<usize>().into())),
    function("array-dimensions", 1, 1, |l, _, a| {
        Ok(l.list(&dimensions(l, a[0])?.into_iter().map(Val::from).collect::<Vec<_>>()))
    }),
    function("array-dimension", 2, 2, |l, _, a| match dimensions(l, a[0])?.get(l.need_index(a[1])?) {
        Some(size) => Ok((*size).into()),
        None => l.expected("an axis of the array", a[1]),
    }),
    function("fill-pointer", 1, 1, |l, _, a| Ok(filled(l, a[0])?.1.into())),
    function("(setf fill-pointer)", 2, 2, |l, _, a| {
        let (wanted, (array, _)) = (l.need_index(a[0])?, filled(l, a[1])?);
        if wanted > array.items.len() {
            return l.expected("a fill pointer within the vector", a[0]);
        }
        array.fill = Some(wanted);
        Ok(a[0])
    }),
    function("vector-push", 2, 2, |l, _, a| push(l, a, false)),
    function("vector-push-extend", 2, 3, |l, _, a| push(l, a, true)),
    function("vector-pop", 1, 1, |l, _, a| {
        let (array, fill) = filled(l, a[0])?;
        array.fill = Some(fill.saturating_sub(1));
        if fill == 0 { fail("the vector is empty") } else { Ok(array.items[fill - 1]) }
    }),
];

fn dimensions(lisp: &Lisp, value: Val) -> Res<Vec<usize>> {
    match lisp.object(value) {
        Object::Array(array) => Ok(array.dimensions.clone()),
        Object::String { text, .. } => Ok(vec![text.chars().count()]),
        _ => lisp.expected("an array", value),
    }
}

/// The items of sequences nested to fit `dimensions`, in row-major order.
fn flatten(lisp: &mut Lisp, dimensions: &[usize], contents: Val) -> Res<Vec<Val>> {
    dimensions.iter().try_fold(vec![contents], |rows, size| {
        let mut items = Vec::new();
        for row in rows {
            let elements = lisp.elements(row)?;
            if elements.len() != *size {
                return lisp.expected(&format!("a sequence of {size} items"), row);
            }
            items.extend(elements);
            lisp.reserve(items.len() * 8)?;
        }
        Ok(items)
    })
}

/// The array that `#nA` spells.
pub(crate) fn array_of(lisp: &mut Lisp, rank: u32, contents: Val) -> Res<Val> {
    let rows = std::iter::successors(Some(contents), |row| Some(lisp.first(*row)));
    let dimensions: Vec<usize> =
        rows.take(MOST_DIMENSIONS.min(rank as usize)).map(|row| lisp.iter(row).count()).collect();
    let items = flatten(lisp, &dimensions, contents)?;
    Ok(lisp.allocate(Object::Array(Box::new(Array { dimensions, items, fill: None }))))
}

fn make_array(lisp: &mut Lisp, _: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    let names = [":INITIAL-ELEMENT", ":INITIAL-CONTENTS", ":FILL-POINTER", ":ELEMENT-TYPE", ":ADJUSTABLE"];
    let [element, contents, fill, kind, _] = lisp.keywords(&arguments[1..], names)?;
    let sizes = if arguments[0].is_list() { lisp.items(arguments[0])? } else { vec![arguments[0]] };
    if sizes.len() > MOST_DIMENSIONS {
        return fail(format!("an array has at most {MOST_DIMENSIONS} dimensions"));
    }
    let dimensions: Vec<usize> = sizes.iter().map(|size| lisp.need_index(*size)).collect::<Res<_>>()?;
    let total = dimensions.iter().fold(1, |total: usize, size| total.saturating_mul(*size)).min(1 << 56);
    let (total, kind) = (lisp.need_size(total.into(), 8)?, lisp.word(kind.into()));
    let (is_text, zero) = match kind {
        "CHARACTER" | "BASE-CHAR" => (dimensions.len() == 1, Val::char('\0')),
        "SINGLE-FLOAT" => (false, Val::single(0.0)),
        _ => (false, Val::int(0)),
    };
    let items = match contents {
        Some(contents) => flatten(lisp, &dimensions, contents)?,
        None => vec![element.unwrap_or(zero); total],
    };
    let fill = match fill.and_then(Val::some) {
        Some(Val::T) if dimensions.len() == 1 => Some(total),
        Some(fill) if dimensions.len() == 1 && lisp.need_index(fill)? <= total => Some(lisp.need_index(fill)?),
        Some(fill) => return lisp.expected("a fill pointer within a vector", fill),
        None if is_text => {
            let string = lisp.intern("STRING");
            return of_type(lisp, string, &items);
        }
        None => None,
    };
    Ok(lisp.allocate(Object::Array(Box::new(Array { dimensions, items, fill }))))
}

fn offset(lisp: &Lisp, dimensions: &[usize], indexes: &[Val]) -> Res<usize> {
    if indexes.len() != dimensions.len() {
        return fail(format!("the array has {} dimensions, but is given {} indexes", dimensions.len(), indexes.len()));
    }
    dimensions.iter().zip(indexes).try_fold(0, |offset, (size, index)| match lisp.need_index(*index)? {
        index if index < *size => Ok(offset * size + index),
        _ => lisp.expected(&format!("an index below {size}"), *index),
    })
}

fn cons_at(lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    let tail = nthcdr(lisp, arguments[1], arguments[0])?;
    if tail.is_cons() { Ok(tail) } else { lisp.expected("an index within the list", arguments[1]) }
}

fn read(lisp: &mut Lisp, _: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    match lisp.object(arguments[0]) {
        Object::Array(array) => Ok(array.items[offset(lisp, &array.dimensions, &arguments[1..])?]),
        Object::String { text, ascii: true, .. } => {
            Ok(Val::char(text.as_bytes()[offset(lisp, &[text.len()], &arguments[1..])?].into()))
        }
        _ => {
            let index = offset(lisp, &dimensions(lisp, arguments[0])?, &arguments[1..])?;
            Ok(lisp.elements(arguments[0])?[index])
        }
    }
}

fn write(lisp: &mut Lisp, _: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    let index = match lisp.object(arguments[1]) {
        Object::Array(array) => offset(lisp, &array.dimensions, &arguments[2..])?,
        _ => offset(lisp, &dimensions(lisp, arguments[1])?, &arguments[2..])?,
    };
    if let Some(Object::Array(array)) = lisp.object_mut(arguments[1]) {
        array.items[index] = arguments[0];
    } else {
        let mut items = lisp.elements(arguments[1])?;
        items[index] = arguments[0];
        overwrite(lisp, arguments[1], &items)?;
    }
    Ok(arguments[0])
}

/// A vector that has a fill pointer, and the pointer.
fn filled(lisp: &mut Lisp, vector: Val) -> Res<(&mut Array, usize)> {
    match lisp.object_mut(vector) {
        Some(Object::Array(array)) if array.fill.is_some() => {
            let fill = array.active().len();
            Ok((array, fill))
        }
        _ => fail("expected a vector that has a fill pointer"),
    }
}

fn push(lisp: &mut Lisp, arguments: &[Val], extend: bool) -> Res<Val> {
    lisp.counters.bytes += 8;
    let (array, fill) = filled(lisp, arguments[1])?;
    if fill == array.items.len() {
        if !extend {
            return Ok(Val::NIL);
        }
        array.items.push(Val::int(0));
        array.dimensions[0] += 1;
    }
    (array.items[fill], array.fill) = (arguments[0], Some(fill + 1));
    Ok(fill.into())
}
