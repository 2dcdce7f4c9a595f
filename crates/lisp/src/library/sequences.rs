//! Functions on lists, vectors and strings alike.

use super::matching::{By, Matcher, range};
use crate::builtin::{ANY, Builtin, function};
use crate::heap::{CONS_BYTES, Object};
use crate::known::{BIT, CHARACTER};
use crate::{Host, Lisp, Res, Val};

/// The table, with the plain, `-if` and `-if-not` forms of each function that looks for items.
macro_rules! with_searches {
    ($($name:literal $least:literal $run:ident)*; $($others:expr,)*) => {
        &[
            $(
                function($name, $least, ANY, |l, h, a| $run(l, h, By::Item, a)),
                function(concat!($name, "-if"), $least, ANY, |l, h, a| $run(l, h, By::If, a)),
                function(concat!($name, "-if-not"), $least, ANY, |l, h, a| $run(l, h, By::IfNot, a)),
            )*
            $($others,)*
        ]
    };
}

pub(super) const TABLE: &[Builtin] = with_searches![
    "find" 2 find "position" 2 position "count" 2 count "remove" 2 remove "delete" 2 delete
    "substitute" 3 substitute "nsubstitute" 3 substitute_in_place;
    function("length", 1, 1, |l, _, a| l.length(a[0]).map(Val::from)),
    function("subseq", 2, 3, |l, _, a| {
        let items = l.elements(a[0])?;
        like(l, a[0], &items[range(l, Some(a[1]), a.get(2).copied(), items.len())?])
    }),
    function("copy-seq", 1, 1, |l, _, a| l.elements(a[0]).and_then(|items| like(l, a[0], &items))),
    function("reverse", 1, 1, reverse),
    function("nreverse", 1, 1, |l, h, a| {
        if !a[0].is_list() {
            let items = reverse(l, h, a).and_then(|reversed| l.elements(reversed))?;
            return overwrite(l, a[0], &items);
        }
        let (mut rest, mut done) = (a[0], Val::NIL);
        for _ in 0..l.length(a[0])? {
            let cons = l.cons_mut(rest)?;
            (done, rest, cons.cdr) = (rest, cons.cdr, done);
        }
        Ok(done)
    }),
    function("make-sequence", 2, 4, |l, _, a| {
        let (size, [item]) = (l.need_size(a[1], CONS_BYTES)?, l.keywords(&a[2..], [":INITIAL-ELEMENT"])?);
        let zero = match l.word(a[0]) {
            "LIST" => Val::NIL,
            word if word.ends_with("STRING") => Val::char('\0'),
            _ => Val::int(0),
        };
        of_type(l, a[0], &vec![item.unwrap_or(zero); size])
    }),
    function("(setf subseq)", 3, 4, |l, _, a| {
        let (mut items, new) = (l.elements(a[1])?, l.elements(a[0])?);
        let part = range(l, Some(a[2]), a.get(3).copied(), items.len())?;
        items[part].iter_mut().zip(new).for_each(|(old, new)| *old = new);
        overwrite(l, a[1], &items).map(|_| a[0])
    }),
    function("map-into", 2, ANY, |l, h, a| {
        let (mut items, mut done) = (l.elements(a[0])?, 0);
        if !items.is_empty() {
            each(l, h, &a[1..], |result| {
                (items[done], done) = (result, done + 1);
                (done == items.len()).then_some(Val::T)
            })?;
        }
        overwrite(l, a[0], &items)
    }),
    function("concatenate", 1, ANY, |l, _, a| {
        let mut all = Vec::new();
        for sequence in &a[1..] {
            all.extend(l.elements(*sequence)?);
            l.reserve(all.len() * CONS_BYTES)?;
        }
        of_type(l, a[0], &all)
    }),
    function("map", 3, ANY, |l, h, a| {
        let mut results = Vec::new();
        each(l, h, &a[1..], |result| (results.push(result), None).1)?;
        if a[0].is_nil() { Ok(Val::NIL) } else { of_type(l, a[0], &results) }
    }),
    function("some", 2, ANY, |l, h, a| Ok(each(l, h, a, Val::some)?.into())),
    function("notany", 2, ANY, |l, h, a| Ok(each(l, h, a, Val::some)?.is_none().into())),
    function("every", 2, ANY, |l, h, a| Ok(each(l, h, a, |result| result.is_nil().then_some(Val::T))?.is_none().into())),
    function("notevery", 2, ANY, |l, h, a| Ok(each(l, h, a, |result| result.is_nil().then_some(Val::T))?.into())),
    function("reduce", 2, ANY, reduce),

    function("remove-duplicates", 1, ANY, without_duplicates),
    function("delete-duplicates", 1, ANY, without_duplicates),
    function("fill", 2, ANY, |l, _, a| {
        let (mut items, [start, end]) = (l.elements(a[0])?, l.keywords(&a[2..], [":START", ":END"])?);
        let part = range(l, start, end, items.len())?;
        items[part].fill(a[1]);
        overwrite(l, a[0], &items)
    }),
    function("replace", 2, ANY, |l, _, a| {
        let ([mut target, source], [to, from], _) = two_parts(l, a)?;
        to.zip(from).for_each(|(to, from)| target[to] = source[from]);
        overwrite(l, a[0], &target)
    }),
    function("search", 2, ANY, |l, h, a| {
        let ([wanted, items], [part, within], matcher) = two_parts(l, a)?;
        let mut starts = within.start..(within.end + 1).saturating_sub(part.len());
        while let Some(start) = if matcher.from_end { starts.next_back() } else { starts.next() } {
            if agreement(l, h, &matcher, &wanted[part.clone()], &items[start..])? == part.len() {
                return Ok(start.into());
            }
        }
        Ok(Val::NIL)
    }),
    function("mismatch", 2, ANY, |l, h, a| {
        let ([left, right], [first, second], matcher) = two_parts(l, a)?;
        let (mut left, mut right) = (left[first.clone()].to_vec(), right[second].to_vec());
        if matcher.from_end {
            left.reverse();
            right.reverse();
        }
        let same = agreement(l, h, &matcher, &left, &right)?;
        let place = if matcher.from_end { first.end - same } else { first.start + same };
        Ok((same < left.len().max(right.len())).then_some(place).into())
    }),
];

impl Lisp {
    /// The length of a proper list, vector or string.
    pub(super) fn length(&mut self, sequence: Val) -> Res<usize> {
        let (length, end) = self.measure(sequence)?;
        match self.object(sequence) {
            _ if end.is_nil() => Ok(length),
            Object::String { text, ascii: true, .. } => Ok(text.len()),
            _ => self.as_vector(sequence).map(<[Val]>::len).map_or_else(|| Ok(self.elements(sequence)?.len()), Ok),
        }
    }

    /// The items of a list, vector or string.
    pub fn elements(&mut self, sequence: Val) -> Res<Vec<Val>> {
        let items: Vec<Val> = match (self.as_str(sequence), self.as_vector(sequence)) {
            _ if sequence.is_list() => return self.items(sequence),
            (Some(text), _) => text.chars().map(Val::char).collect(),
            (_, Some(items)) => items.to_vec(),
            _ => return self.expected("a list, vector or string", sequence),
        };
        self.spend(items.len() / 8).map(|()| items)
    }
}

pub(super) fn text_of(lisp: &Lisp, items: &[Val]) -> Res<String> {
    items.iter().map(|item| lisp.need_char(*item)).collect()
}

/// A new sequence of the same kind as `model`.
fn like(lisp: &mut Lisp, model: Val, items: &[Val]) -> Res<Val> {
    Ok(match lisp.as_str(model) {
        _ if model.is_list() => lisp.list(items),
        Some(_) => lisp.string(text_of(lisp, items)?),
        None if let Object::Array(array) = lisp.object(model) => lisp.vector_of(items.to_vec(), array.element),
        None => lisp.vector(items.to_vec()),
    })
}

pub(super) fn of_type(lisp: &mut Lisp, specifier: Val, items: &[Val]) -> Res<Val> {
    Ok(match lisp.word(crate::compiler::parameters::head(lisp, specifier)) {
        "LIST" | "CONS" => lisp.list(items),
        word if word.ends_with("STRING") || lisp.second(specifier) == CHARACTER => lisp.string(text_of(lisp, items)?),
        word if word.ends_with("BIT-VECTOR") => lisp.vector_of(items.to_vec(), BIT),
        "VECTOR" | "SIMPLE-VECTOR" | "ARRAY" | "SIMPLE-ARRAY" => lisp.vector(items.to_vec()),
        _ => return lisp.expected("a type of sequence, such as list, string or vector", specifier),
    })
}

/// Puts `items` in the place of as many in `sequence`.
pub(crate) fn overwrite(lisp: &mut Lisp, sequence: Val, items: &[Val]) -> Res<Val> {
    let new = lisp.as_str(sequence).map(|_| text_of(lisp, items)).transpose()?;
    match (lisp.object_mut(sequence), new) {
        (Some(Object::String { ascii, text, .. }), Some(new)) => (*ascii, *text) = (new.is_ascii(), new),
        (Some(Object::Array(array)), _) => array.items.iter_mut().zip(items).for_each(|(old, new)| *old = *new),
        _ => {
            let tails: Vec<Val> = lisp.tails(sequence).collect();
            tails.into_iter().zip(items).for_each(|(tail, item)| lisp.conses[tail.index()].car = *item);
        }
    }
    Ok(sequence)
}

/// The items of the sequence in `arguments[1]`, and the indexes of those that match: one, or up to `:count`.
fn search(lisp: &mut Lisp, host: &mut dyn Host, by: By, arguments: &[Val], one: bool) -> Res<(Vec<Val>, Vec<usize>)> {
    let (matcher, items) = (Matcher::new(lisp, by, &arguments[2..])?, lisp.elements(arguments[1])?);
    let found = matcher.find(lisp, host, arguments[0], &items, if one { 1 } else { matcher.count })?;
    Ok((items, found))
}

fn find(lisp: &mut Lisp, host: &mut dyn Host, by: By, arguments: &[Val]) -> Res<Val> {
    search(lisp, host, by, arguments, true).map(|(items, found)| found.first().map(|index| items[*index]).into())
}

fn position(lisp: &mut Lisp, host: &mut dyn Host, by: By, arguments: &[Val]) -> Res<Val> {
    search(lisp, host, by, arguments, true).map(|(_, found)| found.first().copied().into())
}

fn count(lisp: &mut Lisp, host: &mut dyn Host, by: By, arguments: &[Val]) -> Res<Val> {
    search(lisp, host, by, arguments, false).map(|(_, found)| found.len().into())
}

fn except(mut items: Vec<Val>, indexes: &[usize]) -> Vec<Val> {
    indexes.iter().for_each(|index| items[*index] = Val::UNBOUND);
    items.retain(|item| *item != Val::UNBOUND);
    items
}

fn remove(lisp: &mut Lisp, host: &mut dyn Host, by: By, arguments: &[Val]) -> Res<Val> {
    search(lisp, host, by, arguments, false).and_then(|(items, found)| like(lisp, arguments[1], &except(items, &found)))
}

/// Unlinks conses, as programs that ignore the result rely on.
fn delete(lisp: &mut Lisp, host: &mut dyn Host, by: By, arguments: &[Val]) -> Res<Val> {
    if !arguments[1].is_list() {
        return remove(lisp, host, by, arguments);
    }
    let tails = lisp.tails(arguments[1]).collect();
    let kept = except(tails, &search(lisp, host, by, arguments, false)?.1);
    Ok(kept.into_iter().rfold(Val::NIL, |rest, tail| (lisp.conses[tail.index()].cdr = rest, tail).1))
}

fn substituted(lisp: &mut Lisp, host: &mut dyn Host, by: By, arguments: &[Val]) -> Res<Vec<Val>> {
    let (mut items, found) = search(lisp, host, by, &arguments[1..], false)?;
    found.into_iter().for_each(|index| items[index] = arguments[0]);
    Ok(items)
}

fn substitute(lisp: &mut Lisp, host: &mut dyn Host, by: By, arguments: &[Val]) -> Res<Val> {
    substituted(lisp, host, by, arguments).and_then(|items| like(lisp, arguments[2], &items))
}

fn substitute_in_place(lisp: &mut Lisp, host: &mut dyn Host, by: By, arguments: &[Val]) -> Res<Val> {
    substituted(lisp, host, by, arguments).and_then(|items| overwrite(lisp, arguments[2], &items))
}

fn reverse(lisp: &mut Lisp, _: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    let mut items = lisp.elements(arguments[0])?;
    items.reverse();
    like(lisp, arguments[0], &items)
}

/// Calls a function on successive items of sequences, until `stop` gives a value for its result.
fn each(
    lisp: &mut Lisp,
    host: &mut dyn Host,
    arguments: &[Val],
    mut stop: impl FnMut(Val) -> Option<Val>,
) -> Res<Option<Val>> {
    let sequences: Vec<Vec<Val>> =
        arguments[1..].iter().map(|sequence| lisp.elements(*sequence)).collect::<Res<_>>()?;
    for index in 0..sequences.iter().map(Vec::len).min().unwrap_or(usize::MAX) {
        let given: smallvec::SmallVec<[Val; 4]> = sequences.iter().map(|items| items[index]).collect();
        if let Some(value) = stop(lisp.call(host, arguments[0], &given)?) {
            return Ok(Some(value));
        }
    }
    Ok(None)
}

pub(super) fn keyed(lisp: &mut Lisp, host: &mut dyn Host, key: Option<Val>, items: &[Val]) -> Res<Vec<Val>> {
    let Some(key) = key.and_then(Val::some) else { return Ok(items.to_vec()) };
    items.iter().map(|item| lisp.call(host, key, &[*item])).collect()
}

fn reduce(lisp: &mut Lisp, host: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    let [key, from_end, start, end, initial] =
        lisp.keywords(&arguments[2..], [":KEY", ":FROM-END", ":START", ":END", ":INITIAL-VALUE"])?;
    let (all, from_end) = (lisp.elements(arguments[1])?, from_end.is_some_and(Val::is_true));
    let mut items = keyed(lisp, host, key, &all[range(lisp, start, end, all.len())?])?;
    if from_end {
        items.reverse();
    }
    let mut items = initial.into_iter().chain(items);
    let Some(first) = items.next() else { return lisp.call(host, arguments[0], &[]) };
    items.try_fold(first, |total, item| {
        lisp.call(host, arguments[0], &if from_end { [item, total] } else { [total, item] })
    })
}

fn without_duplicates(lisp: &mut Lisp, host: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    let (matcher, items) = (Matcher::new(lisp, By::Item, &arguments[1..])?, lisp.elements(arguments[0])?);
    let (part, mut dropped) = (matcher.range(lisp, items.len())?, Vec::new());
    for index in part.clone() {
        let wanted = matcher.key(lisp, host, items[index])?;
        for other in &items[if matcher.from_end { part.start..index } else { index + 1..part.end }] {
            if matcher.matches(lisp, host, wanted, *other)? {
                dropped.push(index);
                break;
            }
        }
    }
    like(lisp, arguments[0], &except(items, &dropped))
}

type TwoParts = ([Vec<Val>; 2], [std::ops::Range<usize>; 2], Matcher);

/// Two sequences, the parts of them that `:start1` to `:end2` pick, and how to match their items.
fn two_parts(lisp: &mut Lisp, arguments: &[Val]) -> Res<TwoParts> {
    let (bounds, others): (Vec<&[Val]>, Vec<&[Val]>) =
        arguments[2..].chunks(2).partition(|pair| lisp.word(pair[0]).ends_with(['1', '2']));
    let [start1, end1, start2, end2] = lisp.keywords(&bounds.concat(), [":START1", ":END1", ":START2", ":END2"])?;
    let items = [lisp.elements(arguments[0])?, lisp.elements(arguments[1])?];
    let parts = [range(lisp, start1, end1, items[0].len())?, range(lisp, start2, end2, items[1].len())?];
    Ok((items, parts, Matcher::new(lisp, By::Item, &others.concat())?))
}

/// How many items at the start of two sequences match.
fn agreement(lisp: &mut Lisp, host: &mut dyn Host, matcher: &Matcher, left: &[Val], right: &[Val]) -> Res<usize> {
    for (index, (a, b)) in left.iter().zip(right).enumerate() {
        let wanted = matcher.key(lisp, host, *a)?;
        if !matcher.matches(lisp, host, wanted, *b)? {
            return Ok(index);
        }
    }
    Ok(left.len().min(right.len()))
}
