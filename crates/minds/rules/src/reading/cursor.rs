//! A place in a sentence: looks for the language's words, and for names that may be several words long.

use super::words::{Sort, Token};
use crate::program::is_alike;
use mindwright_core::{Diagnostic, Source};
use std::ops::Range;

pub type Read<T> = Result<T, Diagnostic>;

/// The most words in a name.
pub const LONGEST_NAME: usize = 8;

/// The words that end a name which nothing has declared.
const JOINTS: &str = "a after am an and are as at but by called contains divided do does drops equals every falls for \
    from has have if in includes into is it its minus my of on once or plus rises starts than that the their them then \
    times to toward towards unless when which who whose with";

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub source: &'a Source,
    pub tokens: &'a [Token<'a>],
    pub at: usize,
}

/// The item with this name. One that is spelt exactly so comes first.
pub fn pick<'x, T>(items: &'x [T], written: &str, name: impl Fn(&'x T) -> &'x str) -> Option<&'x T> {
    let exact = items.iter().find(|item| name(item) == written);
    exact.or_else(|| items.iter().find(|item| is_alike(name(item), written)))
}

impl<'a> Cursor<'a> {
    pub fn token(&self) -> Option<&'a Token<'a>> {
        self.tokens.get(self.at)
    }

    pub fn sort(&self) -> Option<Sort> {
        self.token().map(|token| token.sort)
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.tokens.len()
    }

    pub fn ahead(&self, count: usize) -> Cursor<'a> {
        Cursor { at: self.at + count, ..*self }
    }

    /// The place after `phrase`, if that comes next. In a phrase, `|` separates choices, and `?` ends a word that may
    /// be left out.
    pub fn after(&self, phrase: &str) -> Option<Cursor<'a>> {
        phrase.split(' ').try_fold(*self, |cursor, part| {
            let is_next = |word| cursor.token().is_some_and(|token| token.key == word);
            let is_found = part.trim_end_matches('?').split('|').any(is_next);
            (is_found || part.ends_with('?')).then(|| cursor.ahead(is_found.into()))
        })
    }

    pub fn sees(&self, phrase: &str) -> bool {
        self.after(phrase).is_some()
    }

    pub fn eat(&mut self, phrase: &str) -> bool {
        self.after(phrase).map(|after| *self = after).is_some()
    }

    pub fn need(&mut self, phrase: &str, what: &str) -> Read<()> {
        if self.eat(phrase) { Ok(()) } else { Err(self.expected(what)) }
    }

    /// From the token `start` to the last that has been read.
    pub fn span(&self, start: usize) -> Range<usize> {
        let last = self.tokens.len() - 1;
        self.tokens[start.min(last)].place.start..self.tokens[self.at.saturating_sub(1).max(start).min(last)].place.end
    }

    /// The same words, on one line.
    pub fn quote(&self, start: usize) -> String {
        let mut text = String::new();
        for (at, token) in self.tokens.iter().enumerate().take(self.at.max(start + 1)).skip(start) {
            if at > start && self.tokens[at - 1].place.end < token.place.start {
                text.push(' ');
            }
            text.push_str(&self.source.text()[token.place.clone()]);
        }
        text
    }

    pub fn error(&self, start: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.source.locate(self.span(start)))
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let Some(token) = self.token() else {
            return self.error(self.at, format!("the sentence ends where {what} should come"));
        };
        let error = self.error(self.at, format!("{what} should come here, not `{}`", self.quote(self.at)));
        let starts_sentence = self.sees("when|if|whenever|otherwise|or|the|while") && token.text != token.key;
        if starts_sentence && self.at > 0 { error.help("end the sentence before this with a full stop") } else { error }
    }

    pub fn is_joint(&self) -> bool {
        self.token().is_none_or(|token| token.sort != Sort::Word || JOINTS.split(' ').any(|joint| joint == token.key))
    }

    /// The next `count` words, with hyphens between them.
    pub fn spelt(&self, count: usize) -> String {
        self.tokens[self.at..self.at + count].iter().map(|token| token.text).collect::<Vec<_>>().join("-")
    }

    /// The longest name from here that `find` knows, and its number of words.
    pub fn known<T>(&self, find: impl Fn(&str) -> Option<T>) -> Option<(T, usize)> {
        let most = match self.sort()? {
            Sort::Name => 1,
            _ => self.tokens[self.at..].iter().take(LONGEST_NAME).take_while(|it| it.sort == Sort::Word).count(),
        };
        (1..=most).rev().find_map(|count| Some((find(&self.spelt(count))?, count)))
    }

    pub fn take<T>(&mut self, find: impl Fn(&str) -> Option<T>) -> Option<T> {
        self.known(find).map(|(found, count)| (self.at += count, found).1)
    }

    /// How many words the name that starts here has, if nothing has declared it.
    pub fn run(&self) -> usize {
        match self.sort() {
            Some(Sort::Name) => 1,
            Some(Sort::Word) => (1..LONGEST_NAME).find(|count| self.ahead(*count).is_joint()).unwrap_or(LONGEST_NAME),
            _ => 0,
        }
    }

    /// A name of `count` words. It is in lower case unless it was in backquotes.
    pub fn name_of(&mut self, count: usize, what: &str) -> Read<String> {
        let name = match self.sort() {
            Some(Sort::Name) => self.spelt(1),
            Some(Sort::Word) => self.spelt(count).to_lowercase(),
            _ => return Err(self.expected(what)),
        };
        self.at += count;
        Ok(name)
    }

    pub fn name(&mut self, what: &str) -> Read<String> {
        self.name_of(self.run(), what)
    }
}
