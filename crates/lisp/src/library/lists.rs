//! Conses, lists, association lists, sets and trees.

use super::matching::{By, DATUM, KEY, Matcher, Part, WHOLE};
use crate::builtin::{ANY, Builtin, function, optional};
use crate::heap::CONS_BYTES;
use crate::{Host, Lisp, Res, Val};

/// When both lists are this long, SBCL gives their union in another order.
const LONG_UNION: usize = 80;

/// The table, with a reader and a writer for each path of `a`s and `d`s, which is followed from its end.
macro_rules! with_accessors {
    ($($name:literal $path:literal)*; $($others:expr,)*) => {
        &[
            $(
                function($name, 1, 1, |l, _, a| follow(l, $path, a[0])),
                function(concat!("(setf ", $name, ")"), 2, 2, |l, _, a| store(l, $path, a[0], a[1])),
            )*
            $($others,)*
        ]
    };
}

pub(super) const TABLE: &[Builtin] = with_accessors![
    "car" "a" "cdr" "d" "caar" "aa" "cadr" "ad" "cdar" "da" "cddr" "dd" "caaar" "aaa" "caadr" "aad" "cadar" "ada"
    "caddr" "add" "cdaar" "daa" "cdadr" "dad" "cddar" "dda" "cdddr" "ddd" "cadddr" "addd" "cddddr" "dddd"
    "caaaar" "aaaa" "caaadr" "aaad" "caadar" "aada" "caaddr" "aadd" "cadaar" "adaa" "cadadr" "adad" "caddar" "adda"
    "cdaaar" "daaa" "cdaadr" "daad" "cdadar" "dada" "cdaddr" "dadd" "cddaar" "ddaa" "cddadr" "ddad" "cdddar" "ddda"
    "first" "a" "rest" "d" "second" "ad" "third" "add" "fourth" "addd" "fifth" "adddd" "sixth" "addddd"
    "seventh" "adddddd" "eighth" "addddddd" "ninth" "adddddddd" "tenth" "addddddddd";
    function("cons", 2, 2, |l, _, a| Ok(l.cons(a[0], a[1]))),
    function("rplaca", 2, 2, |l, _, a| store(l, "a", a[1], a[0]).map(|_| a[0])),
    function("rplacd", 2, 2, |l, _, a| store(l, "d", a[1], a[0]).map(|_| a[0])),
    function("list", 0, ANY, |l, _, a| Ok(l.list(a))),
    function("list*", 1, ANY, |l, _, a| Ok(l.list_onto(&a[..a.len() - 1], a[a.len() - 1]))),
    function("make-list", 1, 3, |l, _, a| {
        let (size, [item]) = (l.need_size(a[0], CONS_BYTES)?, l.keywords(&a[1..], [":INITIAL-ELEMENT"])?);
        Ok((0..size).fold(Val::NIL, |list, _| l.cons(item.into(), list)))
    }),
    function("endp", 1, 1, |l, _, a| Ok(l.need_list(a[0])?.is_nil().into())),
    function("list-length", 1, 1, |l, _, a| match l.tails(a[0]).count() > l.conses.len() as usize {
        true => l.spend(l.conses.len() as usize / 4).map(|()| Val::NIL),
        false => l.length(l.need_list(a[0])?).map(Val::from),
    }),
    function("tailp", 2, 2, |l, _, a| {
        let end = l.measure(a[1])?.1;
        Ok((l.eql(a[0], end) || l.tails(a[1]).any(|tail| tail == a[0])).into())
    }),
    function("ldiff", 2, 2, |l, _, a| {
        let (items, end) = l.dotted_items(l.need_list(a[0])?)?;
        let kept = l.tails(a[0]).take_while(|tail| *tail != a[1]).count();
        Ok(l.list_onto(&items[..kept], if kept < items.len() || l.eql(end, a[1]) { Val::NIL } else { end }))
    }),
    function("tree-equal", 2, ANY, |l, h, a| {
        let (matcher, mut pending) = (Matcher::new(l, By::Item, &a[2..])?, vec![(a[0], a[1])]);
        while let Some((left, right)) = pending.pop() {
            l.spend(1)?;
            l.reserve(pending.len() * 16)?;
            match (l.split(left), l.split(right)) {
                (Some(left), Some(right)) => pending.extend([(left.1, right.1), (left.0, right.0)]),
                (None, None) if matcher.matches(l, h, left, right)? => {}
                _ => return Ok(Val::NIL),
            }
        }
        Ok(Val::T)
    }),
    function("nthcdr", 2, 2, |l, _, a| nthcdr(l, a[0], a[1])),
    function("nth", 2, 2, |l, _, a| nthcdr(l, a[0], a[1]).and_then(|tail| follow(l, "a", tail))),
    function("(setf nth)", 3, 3, |l, _, a| nthcdr(l, a[1], a[2]).and_then(|tail| store(l, "a", a[0], tail))),
    function("last", 1, 2, |l, _, a| {
        let length = l.measure(l.need_list(a[0])?)?.0;
        nthcdr(l, length.saturating_sub(count(l, a)?).into(), a[0])
    }),
    function("butlast", 1, 2, |l, _, a| {
        let items = l.dotted_items(l.need_list(a[0])?)?.0;
        Ok(l.list(&items[..items.len().saturating_sub(count(l, a)?)]))
    }),
    function("nbutlast", 1, 2, |l, _, a| match l.measure(l.need_list(a[0])?)?.0.checked_sub(count(l, a)? + 1) {
        Some(last) => nthcdr(l, last.into(), a[0]).and_then(|tail| store(l, "d", Val::NIL, tail)).map(|_| a[0]),
        None => Ok(Val::NIL),
    }),
    function("append", 0, ANY, |l, _, a| append(l, a)),
    function("nconc", 0, ANY, |l, _, a| join(l, a)),
    function("revappend", 2, 2, reverse_onto),
    function("nreconc", 2, 2, reverse_onto),
    function("copy-list", 1, 1, |l, _, a| l.dotted_items(l.need_list(a[0])?).map(|(items, end)| l.list_onto(&items, end))),
    function("copy-tree", 1, 1, |l, _, a| rebuild(l, a[0], false, &mut |_, _| Ok(None))),
    function("copy-alist", 1, 1, |l, _, a| {
        let pairs = l.items(a[0])?.into_iter().map(|pair| l.split(pair).map_or(pair, |(key, datum)| l.cons(key, datum)));
        let pairs: Vec<Val> = pairs.collect();
        Ok(l.list(&pairs))
    }),
    function("subst", 3, ANY, |l, h, a| substitute(l, h, By::Item, a, false)),
    function("subst-if", 3, ANY, |l, h, a| substitute(l, h, By::If, a, false)),
    function("subst-if-not", 3, ANY, |l, h, a| substitute(l, h, By::IfNot, a, false)),
    function("nsubst", 3, ANY, |l, h, a| substitute(l, h, By::Item, a, true)),
    function("nsubst-if", 3, ANY, |l, h, a| substitute(l, h, By::If, a, true)),
    function("nsubst-if-not", 3, ANY, |l, h, a| substitute(l, h, By::IfNot, a, true)),
    function("sublis", 2, ANY, |l, h, a| substitute_listed(l, h, a, false)),
    function("nsublis", 2, ANY, |l, h, a| substitute_listed(l, h, a, true)),
    function("assoc-if-not", 2, ANY, |l, h, a| tail(l, h, By::IfNot, KEY, a).map(|tail| l.first(tail))),
    function("rassoc-if-not", 2, ANY, |l, h, a| tail(l, h, By::IfNot, DATUM, a).map(|tail| l.first(tail))),
    function("member", 2, ANY, |l, h, a| tail(l, h, By::Item, WHOLE, a)),
    function("member-if", 2, ANY, |l, h, a| tail(l, h, By::If, WHOLE, a)),
    function("member-if-not", 2, ANY, |l, h, a| tail(l, h, By::IfNot, WHOLE, a)),
    function("assoc", 2, ANY, |l, h, a| tail(l, h, By::Item, KEY, a).map(|tail| l.first(tail))),
    function("assoc-if", 2, ANY, |l, h, a| tail(l, h, By::If, KEY, a).map(|tail| l.first(tail))),
    function("rassoc", 2, ANY, |l, h, a| tail(l, h, By::Item, DATUM, a).map(|tail| l.first(tail))),
    function("rassoc-if", 2, ANY, |l, h, a| tail(l, h, By::If, DATUM, a).map(|tail| l.first(tail))),
    function("acons", 3, 3, |l, _, a| Ok(acons(l, a[0], a[1], a[2]))),
    function("pairlis", 2, 3, |l, _, a| {
        let pairs = l.items(a[0])?.into_iter().zip(l.items(a[1])?);
        Ok(pairs.fold(optional(a, 2), |list, (key, datum)| acons(l, key, datum, list)))
    }),
    function("adjoin", 2, ANY, |l, h, a| {
        Ok(if Matcher::new(l, By::Item, &a[2..])?.among(l, h, a[0], a[1])? { a[1] } else { l.cons(a[0], a[1]) })
    }),
    function("union", 2, ANY, union),
    function("nunion", 2, ANY, union),
    function("intersection", 2, ANY, intersection),
    function("nintersection", 2, ANY, intersection),
    function("set-difference", 2, ANY, difference),
    function("nset-difference", 2, ANY, difference),
    function("set-exclusive-or", 2, ANY, exclusive_or),
    function("nset-exclusive-or", 2, ANY, |l, h, a| exclusive_or(l, h, a).and_then(|list| reverse_onto(l, h, &[list, Val::NIL]))),
    function("subsetp", 2, ANY, |l, h, a| Ok(sift(l, h, [a[0], a[1]], &a[2..], false, Val::NIL)?.is_nil().into())),
    function("mapcar", 2, ANY, |l, h, a| map(l, h, a, true, true).map(|results| l.list(&results))),
    function("maplist", 2, ANY, |l, h, a| map(l, h, a, false, true).map(|results| l.list(&results))),
    function("mapcan", 2, ANY, |l, h, a| map(l, h, a, true, true).and_then(|results| join(l, &results))),
    function("mapcon", 2, ANY, |l, h, a| map(l, h, a, false, true).and_then(|results| join(l, &results))),
    function("mapc", 2, ANY, |l, h, a| map(l, h, a, true, false).map(|_| a[1])),
    function("mapl", 2, ANY, |l, h, a| map(l, h, a, false, false).map(|_| a[1])),
];

fn follow(lisp: &Lisp, path: &str, list: Val) -> Res<Val> {
    path.bytes().try_rfold(list, |list, step| {
        lisp.need_list(list).map(|list| if step == b'a' { lisp.first(list) } else { lisp.rest(list) })
    })
}

fn store(lisp: &mut Lisp, path: &str, value: Val, list: Val) -> Res<Val> {
    let cons = lisp.cons_mut(follow(lisp, &path[1..], list)?)?;
    (cons.car, cons.cdr) = if path.starts_with('a') { (value, cons.cdr) } else { (cons.car, value) };
    Ok(value)
}

pub(super) fn nthcdr(lisp: &mut Lisp, count: Val, mut list: Val) -> Res<Val> {
    for step in 0..lisp.need_index(count)? {
        if lisp.need_list(list)?.is_nil() {
            break;
        }
        lisp.spend(usize::from(step % 8 == 7))?;
        list = lisp.rest(list);
    }
    Ok(list)
}

/// The optional second argument of `last` and `butlast`.
fn count(lisp: &Lisp, arguments: &[Val]) -> Res<usize> {
    arguments.get(1).map_or(Ok(1), |count| lisp.need_index(*count))
}

fn reverse_onto(lisp: &mut Lisp, _: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    Ok(lisp.items(arguments[0])?.into_iter().fold(arguments[1], |tail, item| lisp.cons(item, tail)))
}

fn append(lisp: &mut Lisp, lists: &[Val]) -> Res<Val> {
    let Some((last, others)) = lists.split_last() else { return Ok(Val::NIL) };
    others.iter().try_rfold(*last, |tail, list| {
        let items = lisp.items(*list)?;
        lisp.reserve(items.len() * CONS_BYTES).map(|()| lisp.list_onto(&items, tail))
    })
}

fn join(lisp: &mut Lisp, lists: &[Val]) -> Res<Val> {
    let Some((last, others)) = lists.split_last() else { return Ok(Val::NIL) };
    others.iter().filter(|list| list.is_true()).try_rfold(*last, |tail, list| {
        let length = lisp.measure(lisp.need_list(*list)?)?.0;
        let end = nthcdr(lisp, (length - 1).into(), *list)?;
        store(lisp, "d", tail, end).map(|_| *list)
    })
}

fn acons(lisp: &mut Lisp, key: Val, datum: Val, list: Val) -> Val {
    let pair = lisp.cons(key, datum);
    lisp.cons(pair, list)
}

type Replace<'a> = &'a mut dyn FnMut(&mut Lisp, Val) -> Res<Option<Val>>;

/// `tree` or a copy of it, with each part for which `replace` gives a value replaced by it.
fn rebuild(lisp: &mut Lisp, tree: Val, in_place: bool, replace: Replace) -> Res<Val> {
    let (mut items, mut tail) = (Vec::new(), tree);
    let end = loop {
        lisp.spend(1)?;
        lisp.reserve(items.len() * CONS_BYTES)?;
        match (replace(lisp, tail)?, lisp.split(tail)) {
            (None, Some((car, cdr))) => {
                items.push(lisp.descend(|lisp| rebuild(lisp, car, in_place, replace))?);
                tail = cdr;
            }
            (new, _) => break new.unwrap_or(tail),
        }
    };
    if !in_place || items.is_empty() {
        return Ok(lisp.list_onto(&items, end));
    }
    let last = nthcdr(lisp, (items.len() - 1).into(), tree)?;
    store(lisp, "d", end, last).and_then(|_| super::overwrite(lisp, tree, &items))
}

fn substitute(lisp: &mut Lisp, host: &mut dyn Host, by: By, arguments: &[Val], in_place: bool) -> Res<Val> {
    let matcher = Matcher::new(lisp, by, &arguments[3..])?;
    let mut replace =
        |lisp: &mut Lisp, part| Ok(matcher.matches(lisp, host, arguments[1], part)?.then_some(arguments[0]));
    rebuild(lisp, arguments[2], in_place, &mut replace)
}

fn substitute_listed(lisp: &mut Lisp, host: &mut dyn Host, arguments: &[Val], in_place: bool) -> Res<Val> {
    let matcher = Matcher::new(lisp, By::Item, &arguments[2..])?;
    rebuild(lisp, arguments[1], in_place, &mut |lisp, part| {
        let wanted = matcher.key(lisp, host, part)?;
        Ok(matcher
            .without_key()
            .tail(lisp, host, wanted, arguments[0], KEY)?
            .some()
            .map(|tail| lisp.rest(lisp.first(tail))))
    })
}

fn union(lisp: &mut Lisp, host: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    let longer = usize::from(lisp.length(arguments[0])? < lisp.length(arguments[1])?);
    let (long, short) = (arguments[longer], arguments[1 - longer]);
    if lisp.length(short)? < LONG_UNION {
        return sift(lisp, host, [long, short], &arguments[2..], false, short);
    }
    let (matcher, mut kept) = (Matcher::new(lisp, By::Item, &arguments[2..])?, Val::NIL);
    for item in [lisp.items(long)?, lisp.items(short)?].concat() {
        let wanted = matcher.key(lisp, host, item)?;
        match matcher.tail(lisp, host, wanted, kept, WHOLE)? {
            Val::NIL => kept = lisp.cons(item, kept),
            tail => lisp.cons_mut(tail)?.car = item,
        }
    }
    Ok(kept)
}

fn intersection(lisp: &mut Lisp, host: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    sift(lisp, host, [arguments[0], arguments[1]], &arguments[2..], true, Val::NIL)
}

fn difference(lisp: &mut Lisp, host: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    match arguments[1] {
        Val::NIL => Ok(arguments[0]),
        _ => sift(lisp, host, [arguments[0], arguments[1]], &arguments[2..], false, Val::NIL),
    }
}

fn exclusive_or(lisp: &mut Lisp, host: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    let first = sift(lisp, host, [arguments[0], arguments[1]], &arguments[2..], false, Val::NIL)?;
    sift(lisp, host, [arguments[1], arguments[0]], &arguments[2..], false, first)
}

fn tail(lisp: &mut Lisp, host: &mut dyn Host, by: By, part: Part, arguments: &[Val]) -> Res<Val> {
    Matcher::new(lisp, by, &arguments[2..])?.tail(lisp, host, arguments[0], arguments[1], part)
}

/// Pushes onto `onto` each item of the first list that is (or is not, by `inside`) in the second.
fn sift(lisp: &mut Lisp, host: &mut dyn Host, lists: [Val; 2], keywords: &[Val], inside: bool, onto: Val) -> Res<Val> {
    let matcher = Matcher::new(lisp, By::Item, keywords)?;
    lisp.items(lists[0])?.into_iter().try_fold(onto, |kept, item| {
        Ok(if matcher.among(lisp, host, item, lists[1])? == inside { lisp.cons(item, kept) } else { kept })
    })
}

/// Calls a function on successive items, or tails, of lists. An experiment may run inside, so the collector may too.
fn map(lisp: &mut Lisp, host: &mut dyn Host, arguments: &[Val], items: bool, keep: bool) -> Res<Vec<Val>> {
    let (function, mut given) = (lisp.need_function(arguments[0])?, Vec::new());
    let lists = lisp.stack.len()..lisp.stack.len() + arguments.len() - 1;
    lisp.stack.extend_from_slice(&arguments[1..]);
    lisp.hold(function);
    'lists: loop {
        given.clear();
        for index in lists.clone() {
            let list = lisp.need_list(lisp.stack[index])?;
            let Some((item, rest)) = lisp.split(list) else { break 'lists };
            given.push(if items { item } else { list });
            lisp.stack[index] = rest;
        }
        let result = lisp.call_collecting(host, function, &given)?;
        lisp.stack.extend(keep.then_some(result));
        lisp.reserve(lisp.stack.len() * 8)?;
    }
    lisp.several = false;
    Ok(lisp.stack.split_off(lists.end + 1))
}
