//! The keyword arguments by which list and sequence functions pick items: `:test`, `:key`, `:start` and the rest.

use crate::{Cause, Host, Lisp, Res, Val};
use std::ops::Range;

/// What the first argument of a function such as `find`, `find-if` or `find-if-not` is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum By {
    Item,
    If,
    IfNot,
}

#[derive(Clone, Copy)]
pub(super) struct Matcher {
    by: By,
    test: Option<Val>,
    negated: bool,
    key: Option<Val>,
    start: Option<Val>,
    end: Option<Val>,
    pub from_end: bool,
    pub count: usize,
}

impl Matcher {
    pub fn new(lisp: &Lisp, by: By, keywords: &[Val]) -> Res<Matcher> {
        if keywords.is_empty() {
            let (negated, count) = (by == By::IfNot, usize::MAX);
            return Ok(Matcher { by, test: None, negated, key: None, start: None, end: None, from_end: false, count });
        }
        let names = [":TEST", ":TEST-NOT", ":KEY", ":START", ":END", ":FROM-END", ":COUNT"];
        let [test, test_not, key, start, end, from_end, count] =
            lisp.keywords(keywords, names)?.map(|value| value.and_then(Val::some));
        let count = count.map_or(Ok(usize::MAX), |count| lisp.need_int(count).map(|count| count.max(0) as usize))?;
        let (negated, from_end) = (test_not.is_some() || by == By::IfNot, from_end.is_some());
        Ok(Matcher { by, test: test.or(test_not), negated, key, start, end, from_end, count })
    }

    pub fn without_key(self) -> Matcher {
        Matcher { key: None, ..self }
    }

    pub fn key(&self, lisp: &mut Lisp, host: &mut dyn Host, element: Val) -> Res<Val> {
        self.key.map_or(Ok(element), |key| lisp.call(host, key, &[element]))
    }

    /// Whether `element` matches `wanted`, which is an item or a predicate.
    pub fn matches(&self, lisp: &mut Lisp, host: &mut dyn Host, wanted: Val, element: Val) -> Res<bool> {
        lisp.spend(1)?;
        let element = self.key(lisp, host, element)?;
        let holds = match (self.by, self.test) {
            (By::Item, None) => lisp.eql(wanted, element),
            (By::Item, Some(test)) => lisp.call(host, test, &[wanted, element])?.is_true(),
            _ => lisp.call(host, wanted, &[element])?.is_true(),
        };
        Ok(holds != self.negated)
    }

    /// The first tail of `list` whose first item, after `part`, matches `wanted`.
    pub fn tail(&self, lisp: &mut Lisp, host: &mut dyn Host, wanted: Val, list: Val, part: Part) -> Res<Val> {
        let mut tail = list;
        while let Some((item, rest)) = lisp.split(tail) {
            match part(lisp, item)? {
                Some(element) if self.matches(lisp, host, wanted, element)? => return Ok(tail),
                _ => lisp.spend(1)?,
            }
            tail = rest;
        }
        lisp.need_list(tail)
    }

    /// Whether the key of `item` matches that of an item of `list`.
    pub fn among(&self, lisp: &mut Lisp, host: &mut dyn Host, item: Val, list: Val) -> Res<bool> {
        let wanted = self.key(lisp, host, item)?;
        Ok(self.tail(lisp, host, wanted, list, WHOLE)?.is_true())
    }

    pub fn range(&self, lisp: &Lisp, length: usize) -> Res<Range<usize>> {
        range(lisp, self.start, self.end, length)
    }

    /// The indexes of at most `most` matching `items`, in the order they are met.
    pub fn find(
        &self,
        lisp: &mut Lisp,
        host: &mut dyn Host,
        wanted: Val,
        items: &[Val],
        most: usize,
    ) -> Res<Vec<usize>> {
        let (mut range, mut found) = (self.range(lisp, items.len())?, Vec::new());
        while found.len() < most
            && let Some(index) = if self.from_end { range.next_back() } else { range.next() }
        {
            if self.matches(lisp, host, wanted, items[index])? {
                found.push(index);
            }
        }
        Ok(found)
    }
}

/// The part of a list's item that is matched; nothing if the item is to be skipped.
pub(super) type Part = fn(&Lisp, Val) -> Res<Option<Val>>;

pub(super) const WHOLE: Part = |_, item| Ok(Some(item));
pub(super) const KEY: Part = |lisp, item| Ok(lisp.split(lisp.need_list(item)?).map(|(car, _)| car));
pub(super) const DATUM: Part = |lisp, item| Ok(lisp.split(lisp.need_list(item)?).map(|(_, cdr)| cdr));

/// The checked bounds of a part of a sequence.
pub(crate) fn range(lisp: &Lisp, start: Option<Val>, end: Option<Val>, length: usize) -> Res<Range<usize>> {
    let bound = |given: Option<Val>, default| given.and_then(Val::some).map_or(Ok(default), |n| lisp.need_index(n));
    let (start, end) = (bound(start, 0)?, bound(end, length)?);
    if start > end || end > length {
        return Cause::Type.fail(format!("the bounds {start} and {end} do not fit a sequence of length {length}"));
    }
    Ok(start..end)
}
