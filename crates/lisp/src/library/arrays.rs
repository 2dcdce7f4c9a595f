//! Arrays of any rank, and access to one item of any sequence. Element types are not enforced.

use super::lists::nthcdr;
use super::sequences::{overwrite, text_of};
use crate::builtin::{ANY, Builtin, function};
use crate::heap::{Array, Object};
use crate::known::{BIT, CHARACTER};
use crate::{Host, Lisp, Res, Val, fail};

const MOST_DIMENSIONS: usize = 32;

pub(super) const TABLE: &[Builtin] = &[
    function("vector", 0, ANY, |l, _, a| Ok(l.vector(a.to_vec()))),
    function("make-array", 1, ANY, |l, _, a| make_array(l, a[0], &a[1..], None)),
    function("adjust-array", 2, ANY, |l, _, a| {
        let new = make_array(l, a[1], &a[2..], Some(a[0]))?;
        if !is_adjustable(l, a[0]) {
            return Ok(new);
        }
        l.objects[a[0].index()] = l.object(new).clone();
        Ok(a[0])
    }),
    function("adjustable-array-p", 1, 1, |l, _, a| l.dimensions(a[0]).map(|_| is_adjustable(l, a[0]).into())),
    function("array-element-type", 1, 1, |l, _, a| l.dimensions(a[0]).map(|_| element_type(l, a[0]))),
    function("array-has-fill-pointer-p", 1, 1, |l, _, a| {
        l.dimensions(a[0]).map(|_| fill_pointer(l, a[0]).is_ok().into())
    }),
    function("array-in-bounds-p", 1, ANY, |l, _, a| Ok(offset(l, &l.dimensions(a[0])?, &a[1..]).is_ok().into())),
    function("array-row-major-index", 1, ANY, |l, _, a| offset(l, &l.dimensions(a[0])?, &a[1..]).map(Val::from)),
    function("row-major-aref", 2, 2, |l, h, a| match l.object(a[0]) {
        Object::Array(array) => Ok(array.items[offset(l, &[array.items.len()], &a[1..])?]),
        _ => read(l, h, a),
    }),
    function("(setf row-major-aref)", 3, 3, |l, _, a| {
        let index = offset(l, &[l.dimensions(a[1])?.iter().product()], &a[2..])?;
        store(l, a[1], index, a[0])
    }),
    function("bit", 1, ANY, read),
    function("sbit", 1, ANY, read),
    function("(setf bit)", 2, ANY, write),
    function("(setf sbit)", 2, ANY, write),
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
    function("array-rank", 1, 1, |l, _, a| Ok(l.dimensions(a[0])?.len().into())),
    function("array-total-size", 1, 1, |l, _, a| Ok(l.dimensions(a[0])?.iter().product::<usize>().into())),
    function("array-dimensions", 1, 1, |l, _, a| {
        Ok(l.list(&l.dimensions(a[0])?.into_iter().map(Val::from).collect::<Vec<_>>()))
    }),
    function("array-dimension", 2, 2, |l, _, a| match l.dimensions(a[0])?.get(l.need_index(a[1])?) {
        Some(size) => Ok((*size).into()),
        None => l.expected("an axis of the array", a[1]),
    }),
    function("fill-pointer", 1, 1, |l, _, a| fill_pointer(l, a[0]).map(Val::from)),
    function("(setf fill-pointer)", 2, 2, |l, _, a| {
        let (wanted, _) = (l.need_index(a[0])?, fill_pointer(l, a[1])?);
        if wanted > l.dimensions(a[1])?[0] {
            return l.expected("a fill pointer within the vector", a[0]);
        }
        set_fill_pointer(l, a[1], wanted).map(|()| a[0])
    }),
    function("vector-push", 2, 2, |l, h, a| push(l, h, a, false)),
    function("vector-push-extend", 2, 3, |l, h, a| push(l, h, a, true)),
    function("vector-pop", 1, 1, |l, h, a| {
        let Some(last) = fill_pointer(l, a[0])?.checked_sub(1) else { return fail("the vector is empty") };
        let item = read(l, h, &[a[0], last.into()])?;
        set_fill_pointer(l, a[0], last).map(|()| item)
    }),
];

impl Lisp {
    pub(super) fn dimensions(&self, value: Val) -> Res<Vec<usize>> {
        match self.object(value) {
            Object::Array(array) => Ok(array.dimensions.clone()),
            Object::String { text, capacity, .. } => Ok(vec![text.chars().count().max(capacity.unwrap_or(0) as usize)]),
            _ => self.expected("an array", value),
        }
    }
}

fn is_adjustable(lisp: &Lisp, value: Val) -> bool {
    matches!(lisp.object(value), Object::String { capacity: Some(_), .. })
        || matches!(lisp.object(value), Object::Array(array) if !array.is_simple())
}

fn element_type(lisp: &Lisp, value: Val) -> Val {
    if let Object::Array(array) = lisp.object(value) { array.element } else { CHARACTER }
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
    Ok(lisp.allocate(Object::Array(Box::new(Array {
        dimensions,
        items,
        fill: None,
        element: Val::T,
        adjustable: false,
    }))))
}

/// Copies the items of `old` to where their indexes lead in an array of `dimensions`.
fn carry_over(lisp: &mut Lisp, old: Val, dimensions: &[usize], items: &mut [Val]) -> Res<()> {
    let sizes = lisp.dimensions(old)?;
    if sizes.len() != dimensions.len() {
        return fail("an array cannot be given another number of dimensions");
    }
    let held = if let Object::Array(array) = lisp.object(old) { array.items.clone() } else { lisp.elements(old)? };
    for (index, item) in held.into_iter().enumerate() {
        let place = sizes.iter().zip(dimensions).try_rfold((index, 0, 1usize), |(left, place, stride), (old, new)| {
            (left % old < *new).then(|| (left / old, place + left % old * stride, stride.saturating_mul(*new)))
        });
        place.into_iter().for_each(|(_, place, _)| items[place] = item);
    }
    Ok(())
}

/// A new array, which is like `old` in all that `keywords` leave open.
fn make_array(lisp: &mut Lisp, size: Val, keywords: &[Val], old: Option<Val>) -> Res<Val> {
    let names = [":INITIAL-ELEMENT", ":INITIAL-CONTENTS", ":FILL-POINTER", ":ELEMENT-TYPE", ":ADJUSTABLE"];
    let [filler, contents, fill, kind, adjustable] = lisp.keywords(keywords, names)?;
    let fill = fill.and_then(Val::some).or_else(|| fill_pointer(lisp, old?).ok().map(Val::from));
    let adjustable = adjustable.is_some_and(Val::is_true) || old.is_some_and(|old| is_adjustable(lisp, old));
    let sizes = if size.is_list() { lisp.items(size)? } else { vec![size] };
    if sizes.len() > MOST_DIMENSIONS {
        return fail(format!("an array has at most {MOST_DIMENSIONS} dimensions"));
    }
    let dimensions: Vec<usize> = sizes.iter().map(|size| lisp.need_index(*size)).collect::<Res<_>>()?;
    let total = dimensions.iter().fold(1, |total: usize, size| total.saturating_mul(*size)).min(1 << 56);
    let (total, kind) = (lisp.need_size(total.into(), 8)?, kind.or(old.map(|old| element_type(lisp, old))).into());
    let (element, zero) = match lisp.word(kind) {
        "CHARACTER" | "BASE-CHAR" | "STANDARD-CHAR" => (CHARACTER, Val::char('\0')),
        "SINGLE-FLOAT" => (kind, Val::single(0.0)),
        "DOUBLE-FLOAT" => (kind, lisp.allocate(Object::Double(0.0))),
        "FIXNUM" => (kind, Val::int(0)),
        _ => (if kind == BIT { BIT } else { Val::T }, Val::int(0)),
    };
    let mut items = contents
        .map_or_else(|| Ok(vec![filler.unwrap_or(zero); total]), |contents| flatten(lisp, &dimensions, contents))?;
    if let (Some(old), None, 1..) = (old, contents, total) {
        carry_over(lisp, old, &dimensions, &mut items)?;
    }
    let fill = match fill {
        Some(Val::T) if dimensions.len() == 1 => Some(total),
        Some(fill) if dimensions.len() == 1 && lisp.need_index(fill)? <= total => Some(lisp.need_index(fill)?),
        Some(fill) => return lisp.expected("a fill pointer within a vector", fill),
        None => None,
    };
    if element == CHARACTER && dimensions.len() == 1 {
        let text = text_of(lisp, &items[..fill.unwrap_or(total)])?;
        return Ok(lisp.allocate(Object::String {
            ascii: text.is_ascii(),
            capacity: fill.map(|_| total as u32),
            text,
        }));
    }
    Ok(lisp.allocate(Object::Array(Box::new(Array { dimensions, items, fill, element, adjustable }))))
}

#[inline]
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
            let items = lisp.dimensions(arguments[0]).and_then(|_| lisp.elements(arguments[0]))?;
            Ok(items[offset(lisp, &[items.len()], &arguments[1..])?])
        }
    }
}

fn write(lisp: &mut Lisp, _: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    let index = match lisp.object(arguments[1]) {
        Object::Array(array) => offset(lisp, &array.dimensions, &arguments[2..])?,
        _ => offset(lisp, &lisp.dimensions(arguments[1])?, &arguments[2..])?,
    };
    store(lisp, arguments[1], index, arguments[0])
}

fn store(lisp: &mut Lisp, array: Val, index: usize, value: Val) -> Res<Val> {
    match (lisp.object_mut(array), value.kind()) {
        (Some(Object::Array(array)), _) => array.items[index] = value,
        (Some(Object::String { text, ascii: true, .. }), crate::Kind::Char(c))
            if c.is_ascii() && index < text.len() =>
        {
            text.replace_range(index..=index, c.encode_utf8(&mut [0; 4]));
        }
        _ => {
            let mut items = lisp.elements(array)?;
            let Some(item) = items.get_mut(index) else { return fail("this index is past the string's fill pointer") };
            *item = value;
            overwrite(lisp, array, &items)?;
        }
    }
    Ok(value)
}

fn fill_pointer(lisp: &Lisp, vector: Val) -> Res<usize> {
    match lisp.object(vector) {
        Object::Array(array) if let Some(fill) = array.fill => Ok(fill),
        Object::String { text, ascii, capacity: Some(_) } => Ok(if *ascii { text.len() } else { text.chars().count() }),
        _ => lisp.expected("a vector that has a fill pointer", vector),
    }
}

fn set_fill_pointer(lisp: &mut Lisp, vector: Val, fill: usize) -> Res<()> {
    match lisp.object_mut(vector) {
        Some(Object::Array(array)) => array.fill = Some(fill),
        Some(Object::String { text, capacity: Some(capacity), .. }) => {
            *capacity = (*capacity).max(text.chars().count() as u32);
            *text = text.chars().chain(std::iter::repeat('\0')).take(fill).collect();
            return lisp.spend(fill / 16);
        }
        _ => {}
    }
    Ok(())
}

fn push(lisp: &mut Lisp, host: &mut dyn Host, arguments: &[Val], extend: bool) -> Res<Val> {
    let (item, vector, fill) = (arguments[0], arguments[1], fill_pointer(lisp, arguments[1])?);
    if !extend && fill == lisp.dimensions(vector)?[0] {
        return Ok(Val::NIL);
    }
    let Object::Array(array) = lisp.object(vector) else {
        return lisp.write(host, vector, lisp.need_char(item)?.encode_utf8(&mut [0; 4])).map(|()| fill.into());
    };
    let added = if fill == array.items.len() { fill.max(1) } else { 0 };
    lisp.reserve(added * 8)?;
    lisp.counters.bytes += added as u64 * 8;
    if let Some(Object::Array(array)) = lisp.object_mut(vector) {
        array.dimensions[0] += added;
        array.items.resize(array.dimensions[0], Val::int(0));
        (array.items[fill], array.fill) = (item, Some(fill + 1));
    }
    Ok(fill.into())
}
