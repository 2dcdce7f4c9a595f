//! Sorting and merging. The comparisons are those that SBCL makes, in its order, so that ties, predicates such as `<=`
//! and predicates that draw random numbers give its results.

use super::sequences::{keyed, of_type, overwrite};
use crate::builtin::{Builtin, function};
use crate::{Host, Lisp, Res, Val};

pub(super) const TABLE: &[Builtin] = &[
    function("sort", 2, 4, |l, h, a| sort(l, h, a, false)),
    function("stable-sort", 2, 4, |l, h, a| sort(l, h, a, true)),
    function("merge", 4, 6, |l, h, a| {
        let [left, right] = [entries(l, h, a[1], &a[4..])?, entries(l, h, a[2], &a[4..])?];
        let mut all = [&left[..], &right].concat();
        Order { lisp: l, host: h, predicate: a[3] }.merge(&mut all, left.len())?;
        of_type(l, a[0], &all.iter().map(|entry| entry.item).collect::<Vec<_>>())
    }),
];

/// From this length on, two runs that are already in order are joined without merging.
const SHORTCUT: usize = 8;

#[derive(Clone, Copy)]
struct Entry {
    key: Val,
    item: Val,
    /// The cons that holds the item, in a list.
    cons: Val,
}

fn entries(lisp: &mut Lisp, host: &mut dyn Host, sequence: Val, keywords: &[Val]) -> Res<Vec<Entry>> {
    let (items, [key]) = (lisp.elements(sequence)?, lisp.keywords(keywords, [":KEY"])?);
    let conses: Vec<Val> = lisp.tails(sequence).collect();
    let keys = keyed(lisp, host, key, &items)?.into_iter().zip(items).enumerate();
    Ok(keys.map(|(index, (key, item))| Entry { key, item, cons: conses.get(index).copied().into() }).collect())
}

fn sort(lisp: &mut Lisp, host: &mut dyn Host, arguments: &[Val], stable: bool) -> Res<Val> {
    let (sequence, predicate) = (arguments[0], lisp.need_function(arguments[1])?);
    let mut all = entries(lisp, host, sequence, &arguments[2..])?;
    let mut order = Order { lisp, host, predicate };
    if sequence.is_list() {
        order.halves(&mut all)?;
        return all.iter().try_rfold(Val::NIL, |rest, entry| {
            let cons = lisp.cons_mut(entry.cons)?;
            (cons.car, cons.cdr) = (entry.item, rest);
            Ok(entry.cons)
        });
    }
    if stable { order.doubling(&mut all) } else { order.heap(&mut all) }?;
    overwrite(lisp, sequence, &all.iter().map(|entry| entry.item).collect::<Vec<_>>())
}

struct Order<'a> {
    lisp: &'a mut Lisp,
    host: &'a mut dyn Host,
    predicate: Val,
}

impl Order<'_> {
    fn before(&mut self, a: Entry, b: Entry) -> Res<bool> {
        self.lisp.call(self.host, self.predicate, &[a.key, b.key]).map(Val::is_true)
    }

    /// Merges the runs on either side of `middle`.
    fn merge(&mut self, all: &mut [Entry], middle: usize) -> Res<()> {
        let (held, mut right) = (all[..middle].to_vec(), middle);
        for (done, left) in held.into_iter().enumerate() {
            while right < all.len() && self.before(all[right], left)? {
                all[done + right - middle] = all[right];
                right += 1;
            }
            all[done + right - middle] = left;
        }
        Ok(())
    }

    /// A merge sort from the top down. In runs of up to three, items move between conses that stay in place.
    fn halves(&mut self, all: &mut [Entry]) -> Res<()> {
        let (middle, length) = (all.len() / 2, all.len());
        if length <= 3 {
            for mut index in 1..length {
                while index > 0 && self.before(all[index], all[index - 1])? {
                    let (a, b) = (all[index - 1], all[index]);
                    (all[index - 1], all[index]) = (Entry { cons: a.cons, ..b }, Entry { cons: b.cons, ..a });
                    index -= 1;
                }
            }
            return Ok(());
        }
        self.halves(&mut all[..middle])?;
        self.halves(&mut all[middle..])?;
        if length >= SHORTCUT && !self.before(all[middle], all[middle - 1])? {
            return Ok(());
        }
        if length >= SHORTCUT && self.before(all[length - 1], all[0])? {
            all.rotate_left(middle);
            return Ok(());
        }
        self.merge(all, middle)
    }

    /// A merge sort from the bottom up.
    fn doubling(&mut self, all: &mut [Entry]) -> Res<()> {
        let length = all.len();
        for width in (0..usize::BITS).map(|power| 1 << power).take_while(|width| *width < length) {
            all.chunks_mut(width * 2).try_for_each(|pair| self.merge(pair, width.min(pair.len())))?;
        }
        Ok(())
    }

    fn heap(&mut self, all: &mut [Entry]) -> Res<()> {
        (0..all.len() / 2).rev().try_for_each(|root| self.sink(all, root))?;
        (1..all.len()).rev().try_for_each(|last| {
            all.swap(0, last);
            self.sink(&mut all[..last], 0)
        })
    }

    fn sink(&mut self, heap: &mut [Entry], mut root: usize) -> Res<()> {
        while root * 2 + 1 < heap.len() {
            let left = root * 2 + 1;
            let child = left + usize::from(left + 1 < heap.len() && self.before(heap[left], heap[left + 1])?);
            if !self.before(heap[root], heap[child])? {
                break;
            }
            heap.swap(root, child);
            root = child;
        }
        Ok(())
    }
}
