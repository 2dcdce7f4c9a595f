//! Brackets and words, read without recursion into one flat list.

use crate::model::At;
use mindwright_core::{Diagnostic, Limits, Source};

pub struct Syntax<'a> {
    text: &'a str,
    source: u32,
    items: Vec<Item>,
}

/// A word, or a list whose contents follow it up to the item `next`.
struct Item {
    start: u32,
    end: u32,
    next: u32,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    syntax: &'a Syntax<'a>,
    index: u32,
}

impl<'a> Syntax<'a> {
    pub fn read(source: &'a Source, number: u32, limits: &Limits) -> Result<Syntax<'a>, Diagnostic> {
        let text = source.text();
        let error = |at: usize, message: &str| Diagnostic::error(message).at(source.locate(at..at + 1));
        u32::try_from(text.len()).map_err(|_| error(0, "an HDDL file must be smaller than 4 GiB"))?;
        let (mut items, mut open, mut at) = (Vec::<Item>::new(), Vec::new(), 0);
        while let Some(first) = text[at..].chars().next() {
            let (rest, start, next) = (&text[at..], at as u32, items.len() as u32 + 1);
            let mut length = first.len_utf8();
            match first {
                ';' => length = rest.find('\n').unwrap_or(rest.len()),
                '(' if open.len() as u64 >= limits.nesting => {
                    let message = format!("brackets nest more than {} deep", limits.nesting);
                    return Err(error(at, &message).help(Limits::how_to_raise("nesting")));
                }
                '(' => {
                    open.push(items.len());
                    items.push(Item { start, end: start + 1, next });
                }
                ')' => {
                    let list = open.pop().ok_or_else(|| error(at, "this `)` closes nothing"))?;
                    (items[list].end, items[list].next) = (start + 1, next - 1);
                }
                _ if is_blank(first) => {}
                _ => {
                    // No name starts with a hyphen, so `?a -room` has a type too.
                    if first != '-' || !rest[1..].starts_with(char::is_alphabetic) {
                        length = rest.find(|it| is_blank(it) || matches!(it, '(' | ')' | ';')).unwrap_or(rest.len());
                    }
                    items.push(Item { start, end: start + length as u32, next });
                }
            }
            at += length;
        }
        match open.pop() {
            Some(list) => Err(error(items[list].start as usize, "this `(` is never closed")
                .help("a `)` is missing here or in a list inside this one")),
            None => Ok(Syntax { text, source: number, items }),
        }
    }

    pub fn forms(&'a self) -> Vec<Node<'a>> {
        self.between(0, self.items.len() as u32)
    }

    fn between(&'a self, first: u32, end: u32) -> Vec<Node<'a>> {
        let next = |index: &u32| self.items.get(*index as usize).map(|item| item.next);
        let indexes = std::iter::successors(Some(first), next).take_while(|index| *index < end);
        indexes.map(|index| Node { syntax: self, index }).collect()
    }
}

/// Old editors end a file with control-Z, and joined files have byte-order marks within them.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{1a}' | '\u{feff}')
}

impl<'a> Node<'a> {
    pub fn at(self) -> At {
        let item = &self.syntax.items[self.index as usize];
        At { source: self.syntax.source, start: item.start, end: item.end }
    }

    pub fn word(self) -> Option<&'a str> {
        let at = self.at();
        Some(&self.syntax.text[at.start as usize..at.end as usize]).filter(|text| !text.starts_with('('))
    }

    pub fn is(self, word: &str) -> bool {
        self.word().is_some_and(|own| own.eq_ignore_ascii_case(word))
    }

    /// Nothing for a word.
    pub fn items(self) -> Vec<Node<'a>> {
        self.syntax.between(self.index + 1, self.syntax.items[self.index as usize].next)
    }

    /// The parts of nested `(and ...)` lists, in order. `()` has none.
    pub fn conjuncts(self) -> Vec<Node<'a>> {
        let (mut parts, mut rest) = (Vec::new(), vec![self]);
        while let Some(node) = rest.pop() {
            match node.items().split_first() {
                Some((head, inner)) if head.is("and") => rest.extend(inner.iter().rev()),
                None if node.word().is_none() => {}
                _ => parts.push(node),
            }
        }
        parts
    }
}
