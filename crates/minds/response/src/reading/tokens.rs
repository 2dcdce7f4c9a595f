//! Splits a file into words, quoted strings and braces, each knowing whether it starts a line.

use mindwright_core::{Source, Span};
use std::sync::Arc;

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// Without its quotes.
    pub text: &'a str,
    pub start: usize,
    pub end: usize,
    pub is_quoted: bool,
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    pub fn is_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is(word))
    }

    pub fn opens(&self) -> bool {
        !self.is_quoted && self.text == "{"
    }

    pub fn closes(&self) -> bool {
        !self.is_quoted && self.text == "}"
    }

    pub fn is_brace(&self) -> bool {
        self.opens() || self.closes()
    }
}

pub struct Tokens<'a> {
    source: &'a Arc<Source>,
    at: usize,
    next: Option<Token<'a>>,
    /// What was wrong with the text so far, and where.
    pub flaws: Vec<(&'static str, Span)>,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a Arc<Source>) -> Tokens<'a> {
        let mut tokens = Tokens { source, at: 0, next: None, flaws: Vec::new() };
        tokens.take();
        tokens
    }

    pub fn span(&self, token: Token<'_>) -> Span {
        Span { source: self.source.clone(), range: token.start..token.end }
    }

    pub fn peek(&self) -> Option<Token<'a>> {
        self.next
    }

    pub fn take(&mut self) -> Option<Token<'a>> {
        let following = self.read();
        std::mem::replace(&mut self.next, following)
    }

    pub fn take_if(&mut self, is_wanted: impl FnOnce(&Token<'a>) -> bool) -> Option<Token<'a>> {
        self.next.filter(is_wanted).and_then(|_| self.take())
    }

    /// The next token if it is on this line, is no brace, and is wanted.
    pub fn in_line_if(&mut self, is_wanted: impl FnOnce(&Token<'a>) -> bool) -> Option<Token<'a>> {
        self.take_if(|token| !token.starts_line && !token.is_brace() && is_wanted(token))
    }

    pub fn in_line(&mut self) -> Option<Token<'a>> {
        self.in_line_if(|_| true)
    }

    pub fn skip_line(&mut self) {
        while self.in_line().is_some() {}
    }

    /// Whether a `{` comes within the next few tokens, with no new line before any other.
    pub fn leads_to_brace(&self) -> bool {
        let mut ahead = Tokens { flaws: Vec::new(), ..*self };
        std::iter::from_fn(|| ahead.in_line()).take(3).for_each(drop);
        ahead.peek().is_some_and(|token| token.opens())
    }

    fn flaw(&mut self, message: &'static str, start: usize) {
        self.flaws.push((message, Span { source: self.source.clone(), range: start..start + 1 }));
    }

    /// Gives whether a line ended in what it skipped.
    fn skip_space(&mut self) -> bool {
        let mut has_line_ended = false;
        loop {
            let rest = &self.source.text()[self.at..];
            let length = if rest.starts_with("//") {
                rest.find('\n').unwrap_or(rest.len())
            } else if let Some(comment) = rest.strip_prefix("/*") {
                comment.find("*/").map(|end| end + 4).unwrap_or_else(|| {
                    self.flaw("this comment has no `*/`", self.at);
                    rest.len()
                })
            } else {
                rest.len() - rest.trim_start_matches(is_space).len()
            };
            if length == 0 {
                return has_line_ended;
            }
            has_line_ended |= rest[..length].contains('\n');
            self.at += length;
        }
    }

    fn read(&mut self) -> Option<Token<'a>> {
        let starts_line = (self.at == 0) | self.skip_space();
        let (start, rest) = (self.at, &self.source.text()[self.at..]);
        let first = rest.chars().next()?;
        let (text, length) = match first {
            '{' | '}' => (&rest[..1], 1),
            '"' => {
                let text = rest[1..].split(['"', '\n']).next().unwrap_or_default();
                let is_closed = rest[1 + text.len()..].starts_with('"');
                if !is_closed {
                    self.flaw("this quote is not closed on its line", start);
                }
                (text, text.len() + 1 + usize::from(is_closed))
            }
            _ => {
                let ends = |&(at, c): &(usize, char)| match c {
                    '"' => rest[..at].ends_with('='),
                    '/' => rest[at..].starts_with("//"),
                    _ => is_space(c) || c == '{' || c == '}',
                };
                let word = &rest[..rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at)];
                if let Some(at) = word.find(['"', '“', '”']) {
                    self.flaw("this is not an opening `\"`, so it is read as part of a word", start + at);
                }
                (word, word.len())
            }
        };
        self.at += length;
        Some(Token { text, start, end: self.at, is_quoted: first == '"', starts_line })
    }
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || c.is_control() || c == '\u{feff}'
}
