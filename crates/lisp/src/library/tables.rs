//! Hash tables. They are walked in the order of insertion, and a new key takes the place last vacated, as in SBCL.

use crate::builtin::{ANY, Builtin, expander, function, optional};
use crate::equality::{Key, Sameness};
use crate::heap::Object;
use crate::{Cause, Lisp, Res, Val, fail};
use mindwright_core::Map;
use serde::{Deserialize, Serialize};

const ENTRY_BYTES: usize = 72;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Table {
    /// The name of its test.
    pub test: Val,
    sameness: Sameness,
    index: Map<Key, u32>,
    places: Vec<Option<(Val, Val)>>,
    vacant: Vec<u32>,
}

impl Table {
    pub fn len(&self) -> usize {
        self.index.len()
    }

    fn new(test: Val, sameness: Sameness) -> Table {
        Table { test, sameness, index: Map::default(), places: Vec::new(), vacant: Vec::new() }
    }

    pub fn entries(&self) -> impl Iterator<Item = (Val, Val)> {
        self.places.iter().flatten().copied()
    }

    pub fn bytes(&self) -> usize {
        128 + self.places.len() * ENTRY_BYTES
    }

    fn insert(&mut self, key: Key, original: Val, value: Val) {
        let place = *self.index.entry(key).or_insert_with(|| self.vacant.pop().unwrap_or(self.places.len() as u32));
        self.places.resize(self.places.len().max(place as usize + 1), None);
        self.places[place as usize].get_or_insert((original, value)).1 = value;
    }
}

const TESTS: [(&str, Sameness); 4] =
    [("EQL", Sameness::Eql), ("EQ", Sameness::Eql), ("EQUAL", Sameness::Equal), ("EQUALP", Sameness::Equalp)];

impl Lisp {
    /// A table with the test of this name. In `entries`, each key is followed by its value.
    pub(crate) fn table_of(&mut self, test: Val, entries: &[Val]) -> Res<Val> {
        let sameness = TESTS.iter().find(|(name, _)| *name == self.word(test)).map_or(Sameness::Eql, |known| known.1);
        let mut table = Table::new(test, sameness);
        for entry in entries.chunks_exact(2) {
            table.insert(self.key(entry[0], sameness)?, entry[0], entry[1]);
        }
        Ok(self.allocate(Object::Table(Box::new(table))))
    }
}

pub(super) const TABLE: &[Builtin] = &[
    function("make-hash-table", 0, ANY, |l, _, a| {
        let [test, ..] =
            l.keywords(a, [":TEST", ":SIZE", ":REHASH-SIZE", ":REHASH-THRESHOLD", ":SYNCHRONIZED", ":WEAKNESS"])?;
        let test = test.map(|test| l.need_function(test)).transpose()?;
        match TESTS
            .map(|(name, sameness)| (l.intern(name), sameness))
            .into_iter()
            .find(|(name, _)| test.is_none() || test == l.function(*name))
        {
            Some((name, sameness)) => Ok(l.allocate(Object::Table(Box::new(Table::new(name, sameness))))),
            None => fail("a hash table's test is eq, eql, equal or equalp"),
        }
    }),
    function("gethash", 2, 3, |l, _, a| {
        let key = l.key(a[0], table(l, a[1])?.sameness)?;
        let table = table(l, a[1])?;
        let found = table.index.get(&key).and_then(|place| table.places[*place as usize]);
        l.return_values(&[found.map_or(optional(a, 2), |(_, value)| value), found.is_some().into()])
    }),
    function("(setf gethash)", 3, 4, |l, _, a| {
        let key = l.key(a[1], table(l, a[2])?.sameness)?;
        l.counters.bytes += ENTRY_BYTES as u64;
        table_mut(l, a[2])?.insert(key, a[1], a[0]);
        Ok(a[0])
    }),
    function("remhash", 2, 2, |l, _, a| {
        let key = l.key(a[0], table(l, a[1])?.sameness)?;
        let table = table_mut(l, a[1])?;
        let Some(place) = table.index.swap_remove(&key) else { return Ok(Val::NIL) };
        table.places[place as usize] = None;
        table.vacant.push(place);
        Ok(Val::T)
    }),
    function("clrhash", 1, 1, |l, _, a| {
        *table_mut(l, a[0])? = Table::new(table(l, a[0])?.test, table(l, a[0])?.sameness);
        Ok(a[0])
    }),
    function("hash-table-count", 1, 1, |l, _, a| Ok(table(l, a[0])?.len().into())),
    function("hash-table-test", 1, 1, |l, _, a| Ok(table(l, a[0])?.test)),
    function("hash-table-size", 1, 1, |l, _, a| Ok(table(l, a[0])?.places.len().max(7).into())),
    function("sxhash", 1, 1, |l, _, a| {
        let hash =
            l.key(a[0], Sameness::Equal)?.iter().fold(0, |hash, word| mindwright_core::Random::derive(hash, *word));
        Ok(Val::int((hash >> 2) as i64))
    }),
    expander("with-hash-table-iterator", 1, ANY, |l, _, a| {
        let text = "(let ((%left (%table-entries $2)))
            (flet (($1 () (if %left (let ((%entry (pop %left))) (values t (car %entry) (cdr %entry)))))) @0))";
        Ok(l.template_with(text, &a[1..], &[l.first(a[0]), l.second(a[0])]))
    }),
    function("maphash", 2, 2, |l, h, a| {
        for place in 0..table(l, a[1])?.places.len() {
            if let Some(Some((key, value))) = table(l, a[1])?.places.get(place) {
                l.call_collecting(h, a[0], &[*key, *value])?;
            }
        }
        l.return_values(&[Val::NIL])
    }),
    function("%table-entries", 1, 1, |l, _, a| {
        let entries: Vec<(Val, Val)> = table(l, a[0])?.entries().collect();
        let pairs: Vec<Val> = entries.into_iter().map(|(key, value)| l.cons(key, value)).collect();
        l.spend(pairs.len() / 4).map(|()| l.list(&pairs))
    }),
];

fn table(lisp: &Lisp, value: Val) -> Res<&Table> {
    if let Object::Table(table) = lisp.object(value) { Ok(table) } else { lisp.expected("a hash table", value) }
}

fn table_mut(lisp: &mut Lisp, value: Val) -> Res<&mut Table> {
    if let Some(Object::Table(table)) = lisp.object_mut(value) {
        Ok(table)
    } else {
        Cause::Type.fail("expected a hash table")
    }
}
