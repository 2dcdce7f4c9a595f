//! Conses and the objects too large for a [`Val`], with checked access to them.

use crate::library::Table;
use crate::{Kind, Lisp, Position, Res, Val, fail};
use num_rational::BigRational;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[repr(C, packed(4))]
pub(crate) struct Cons {
    pub car: Val,
    pub cdr: Val,
    /// Where the reader found `car`.
    pub position: Position,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[repr(u8)]
pub(crate) enum Object {
    Free,
    /// `ascii` lets a character be found without walking the text.
    /// A string that has a fill pointer has a `capacity`, and holds only the text before the pointer.
    String {
        ascii: bool,
        capacity: Option<u32>,
        text: String,
    },
    Double(f64),
    /// A ratio, or an integer too large for a [`Val`].
    Rational(Box<BigRational>),
    Closure {
        entry: u32,
        cells: Box<[Val]>,
    },
    Array(Box<Array>),
    Table(Box<Table>),
    Structure {
        name: Val,
        fields: Box<[Val]>,
    },
    Pathname(String),
    Random(Box<crate::library::Twister>),
    Stream(Box<crate::io::Stream>),
    /// Standard input and output.
    Terminal,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Array {
    pub dimensions: Vec<usize>,
    pub items: Vec<Val>,
    pub fill: Option<usize>,
    /// The name of the type that it was made to hold.
    pub element: Val,
    pub adjustable: bool,
}

impl Array {
    pub fn is_simple(&self) -> bool {
        self.fill.is_none() && !self.adjustable
    }
    /// The items before the fill pointer.
    pub fn active(&self) -> &[Val] {
        &self.items[..self.fill.unwrap_or(self.items.len())]
    }
}

pub(crate) const CONS_BYTES: usize = size_of::<Cons>();

impl Object {
    #[inline]
    pub fn bytes(&self) -> usize {
        size_of::<Object>()
            + match self {
                Object::String { text, .. } | Object::Pathname(text) => text.len(),
                Object::Stream(stream) => stream.bytes(),
                Object::Rational(number) => 64 + (number.numer().bits() + number.denom().bits()) as usize / 8,
                Object::Closure { cells: items, .. } | Object::Structure { fields: items, .. } => items.len() * 8,
                Object::Array(array) => 64 + array.items.len() * 8,
                Object::Table(table) => table.bytes(),
                Object::Random(twister) => twister.bytes(),
                Object::Free | Object::Double(_) | Object::Terminal => 0,
            }
    }
}

impl Lisp {
    #[inline]
    pub fn cons(&mut self, car: Val, cdr: Val) -> Val {
        self.cons_at(car, cdr, 0)
    }

    #[inline]
    pub fn cons_at(&mut self, car: Val, cdr: Val, position: Position) -> Val {
        let cons = Cons { car, cdr, position };
        self.counters.bytes += CONS_BYTES as u64;
        Val::cons(match self.free_conses.pop() {
            Some(index) => {
                self.conses[index] = cons;
                index
            }
            None => self.conses.push(cons),
        })
    }

    #[inline]
    pub(crate) fn allocate(&mut self, object: Object) -> Val {
        self.counters.bytes += object.bytes() as u64;
        Val::object(match self.free_objects.pop() {
            Some(index) => {
                self.objects[index] = object;
                index
            }
            None => self.objects.push(object),
        })
    }

    #[inline]
    pub(crate) fn object(&self, value: Val) -> &Object {
        if value.is_object() { &self.objects[value.index()] } else { &Object::Free }
    }

    pub(crate) fn object_mut(&mut self, value: Val) -> Option<&mut Object> {
        value.is_object().then(|| &mut self.objects[value.index()])
    }

    /// The two halves of `value`, if it is a cons.
    #[inline]
    pub fn split(&self, value: Val) -> Option<(Val, Val)> {
        value.is_cons().then(|| &self.conses[value.index()]).map(|cons| (cons.car, cons.cdr))
    }

    /// The first item of `list`; `nil` for anything but a cons.
    #[inline]
    pub fn first(&self, list: Val) -> Val {
        self.split(list).map_or(Val::NIL, |(car, _)| car)
    }

    /// What follows the first item of `list`; `nil` for anything but a cons.
    #[inline]
    pub fn rest(&self, list: Val) -> Val {
        self.split(list).map_or(Val::NIL, |(_, cdr)| cdr)
    }

    pub fn second(&self, list: Val) -> Val {
        self.first(self.rest(list))
    }

    #[inline]
    pub(crate) fn need_list(&self, value: Val) -> Res<Val> {
        if value.is_list() { Ok(value) } else { self.expected("a list", value) }
    }

    pub(crate) fn cons_mut(&mut self, value: Val) -> Res<&mut Cons> {
        if value.is_cons() { Ok(&mut self.conses[value.index()]) } else { self.expected("a cons", value) }
    }

    /// Where the reader found the first item of `list`.
    pub fn position(&self, list: Val) -> Position {
        if list.is_cons() { self.conses[list.index()].position } else { 0 }
    }

    pub fn list(&mut self, items: &[Val]) -> Val {
        self.list_onto(items, Val::NIL)
    }

    pub(crate) fn list_onto(&mut self, items: &[Val], tail: Val) -> Val {
        items.iter().rfold(tail, |tail, item| self.cons(*item, tail))
    }

    /// The conses of `list`. It ends even if the list is circular.
    #[inline]
    pub fn tails(&self, list: Val) -> impl Iterator<Item = Val> {
        std::iter::successors(Some(list), |tail| Some(self.rest(*tail)))
            .take_while(|tail| tail.is_cons())
            .take(self.conses.len() as usize + 1)
    }

    /// The items of `list`, whatever it ends in.
    #[inline]
    pub fn iter(&self, list: Val) -> impl Iterator<Item = Val> {
        self.tails(list).map(|tail| self.first(tail))
    }

    /// The number of conses in `list`, and the atom that ends it.
    pub(crate) fn measure(&mut self, list: Val) -> Res<(usize, Val)> {
        let (mut length, mut tail, most) = (0, list, self.conses.len() as usize);
        while let Some((_, rest)) = self.split(tail) {
            (length, tail) = (length + 1, rest);
            if length > most {
                return self.spend(most / 4).and_then(|()| fail("this list is circular"));
            }
        }
        self.spend(length / 4).map(|()| (length, tail))
    }

    /// The items of `list` and the atom that ends it.
    pub(crate) fn dotted_items(&mut self, list: Val) -> Res<(Vec<Val>, Val)> {
        self.walk(list, |item, _| item)
    }

    fn walk<T>(&mut self, list: Val, make: impl Fn(Val, Position) -> T) -> Res<(Vec<T>, Val)> {
        let (mut items, mut tail) = (Vec::with_capacity(if list.is_cons() { 16 } else { 0 }), list);
        while tail.is_cons() {
            let Cons { car, cdr, position } = self.conses[tail.index()];
            if items.len() > self.conses.len() as usize {
                return fail("this list is circular");
            }
            items.push(make(car, position));
            tail = cdr;
        }
        self.spend(items.len() / 4)?;
        Ok((items, tail))
    }

    /// The items of a proper list.
    pub fn items(&mut self, list: Val) -> Res<Vec<Val>> {
        self.collect_items(list, |item, _| item)
    }

    /// What `make` gives for each item of a proper list and its position.
    pub fn collect_items<T>(&mut self, list: Val, make: impl Fn(Val, Position) -> T) -> Res<Vec<T>> {
        let (items, end) = self.walk(list, make)?;
        if end.is_nil() { Ok(items) } else { self.expected("a list", list) }
    }

    pub fn string(&mut self, text: impl Into<String>) -> Val {
        let text = text.into();
        self.work.fuel -= text.len() as i64 / 32;
        self.allocate(Object::String { ascii: text.is_ascii(), capacity: None, text })
    }

    #[inline]
    pub fn as_str(&self, value: Val) -> Option<&str> {
        if let Object::String { text, .. } = self.object(value) { Some(text) } else { None }
    }

    #[inline]
    pub fn need_str(&self, value: Val) -> Res<&str> {
        self.as_str(value).map_or_else(|| self.expected("a string", value), Ok)
    }

    /// The part of a string between two optional bounds.
    pub(crate) fn substring(&mut self, string: Val, start: Option<Val>, end: Option<Val>) -> Res<String> {
        self.spend(self.need_str(string)?.len() / 16)?;
        let text = self.need_str(string)?;
        let part = crate::library::range(self, start, end, text.chars().count())?;
        Ok(text.chars().skip(part.start).take(part.len()).collect())
    }

    /// The text of a string, symbol or character.
    pub(crate) fn designated_text(&self, value: Val) -> Res<String> {
        match value.kind() {
            Kind::Symbol(_) => Ok(self.name(value).to_owned()),
            Kind::Char(c) => Ok(c.to_string()),
            _ => self.need_str(value).map(str::to_owned),
        }
    }

    pub(crate) fn need_char(&self, value: Val) -> Res<char> {
        if let Kind::Char(c) = value.kind() { Ok(c) } else { self.expected("a character", value) }
    }

    pub(crate) fn need_int(&self, value: Val) -> Res<i64> {
        value.as_int().map_or_else(|| self.expected("an integer", value), Ok)
    }

    pub(crate) fn need_index(&self, value: Val) -> Res<usize> {
        match value.as_int().map(usize::try_from) {
            Some(Ok(index)) => Ok(index),
            _ => self.expected("an integer that is not negative", value),
        }
    }

    /// A count of things of `bytes` each that are about to be made.
    pub(crate) fn need_size(&mut self, value: Val, bytes: usize) -> Res<usize> {
        let size = self.need_index(value)?;
        self.reserve(size.saturating_mul(bytes))?;
        self.spend(size / 8)?;
        Ok(size)
    }

    pub fn vector(&mut self, items: Vec<Val>) -> Val {
        self.vector_of(items, Val::T)
    }

    pub(crate) fn vector_of(&mut self, items: Vec<Val>, element: Val) -> Val {
        let dimensions = vec![items.len()];
        self.allocate(Object::Array(Box::new(Array { dimensions, items, fill: None, element, adjustable: false })))
    }

    pub(crate) fn as_vector(&self, value: Val) -> Option<&[Val]> {
        match self.object(value) {
            Object::Array(array) if array.dimensions.len() == 1 => Some(array.active()),
            _ => None,
        }
    }

    pub fn is_function(&self, value: Val) -> bool {
        matches!(value.kind(), Kind::Builtin(_)) || matches!(self.object(value), Object::Closure { .. })
    }
}
