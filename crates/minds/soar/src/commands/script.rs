//! Splits text into commands and words, much as Tcl does, but with no substitution.

use super::Word;
use mindwright_core::{Diagnostic, Source, Span};
use std::ops::Range;
use std::sync::Arc;

/// The commands of a text, in order. Each has at least one word.
pub(crate) struct Script {
    source: Arc<Source>,
    at: usize,
    /// Whether a brace, a quote or a continued line has run on to the end.
    is_unfinished: bool,
}

/// A command that could not be split into words.
pub(crate) struct Malformed {
    /// As much of it as there is.
    pub words: Vec<Word>,
    pub problem: Diagnostic,
}

/// Whether `text` starts with a command that defines a rule.
fn starts_rule(text: &str) -> bool {
    let rest = text.strip_prefix("sp").or_else(|| text.strip_prefix("gp"));
    rest.is_some_and(|rest| rest.starts_with(char::is_whitespace) && rest.trim_start().starts_with(['{', '"']))
}

impl Script {
    pub fn new(source: Arc<Source>) -> Script {
        Script { source, at: 0, is_unfinished: false }
    }

    /// Whether `text` stops in the middle of a command.
    pub fn is_unfinished(text: &str) -> bool {
        let mut script = Script::new(Source::new("", text));
        script.by_ref().for_each(drop);
        script.is_unfinished
    }

    fn rest(&self) -> &str {
        &self.source.text()[self.at..]
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    fn take(&mut self) -> Option<char> {
        self.peek().inspect(|letter| self.at += letter.len_utf8())
    }

    fn skip_while(&mut self, skips: impl Fn(char) -> bool) {
        self.at += self.rest().find(|letter| !skips(letter)).unwrap_or(self.rest().len());
    }

    fn skip_line(&mut self) {
        self.skip_while(|letter| letter != '\n');
    }

    fn skip_continuation(&mut self) {
        self.skip_while(char::is_whitespace);
        self.is_unfinished |= self.rest().is_empty();
    }

    fn word(&self, text: String, range: Range<usize>) -> Word {
        Word { text, span: Span { source: self.source.clone(), range } }
    }

    /// The character that a backslash, which has been taken, stands for with what follows it.
    fn escaped(&mut self) -> char {
        match self.take().unwrap_or('\\') {
            'a' => '\x07',
            'b' => '\x08',
            'f' => '\x0c',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'v' => '\x0b',
            '\n' => {
                self.skip_continuation();
                ' '
            }
            other => other,
        }
    }

    fn bare(&mut self) -> Word {
        let (start, mut text) = (self.at, String::new());
        while let Some(letter) = self.peek().filter(|letter| !letter.is_whitespace() && !matches!(letter, ';' | '#')) {
            self.take();
            text.push(if letter == '\\' { self.escaped() } else { letter });
        }
        self.word(text, start..self.at)
    }

    /// A word in bars keeps them.
    fn quoted(&mut self, quote: char) -> Option<Word> {
        let (start, mut text) = (self.at, String::new());
        self.take();
        loop {
            match self.take()? {
                '\\' => text.push(self.escaped()),
                '|' if quote == '|' => return Some(self.word(format!("|{text}|"), start..self.at)),
                '"' if quote == '"' => return Some(self.word(text, start + 1..self.at - 1)),
                letter => text.push(letter),
            }
        }
    }

    fn braced(&mut self) -> Option<Word> {
        let (start, mut depth, mut in_bars) = (self.at + 1, 0_usize, false);
        loop {
            match self.take()? {
                '\\' => _ = self.take(),
                '|' => in_bars = !in_bars,
                // Searching to the end for each missing brace would take quadratic time.
                '\n' if self.is_unfinished && starts_rule(self.rest()) => return None,
                _ if in_bars => {}
                '#' => self.skip_line(),
                '{' => depth += 1,
                '}' if depth > 1 => depth -= 1,
                '}' => return Some(self.word(self.source.text()[start..self.at - 1].into(), start..self.at - 1)),
                _ => {}
            }
        }
    }

    /// Describes the word at `start` that never ends, and goes on at the next rule that starts a line.
    fn recover(&mut self, start: usize, opener: char) -> Diagnostic {
        (self.at, self.is_unfinished) = (start, true);
        loop {
            self.skip_line();
            self.skip_while(char::is_whitespace);
            if self.rest().is_empty() || starts_rule(self.rest()) {
                break;
            }
        }
        let lines = self.source.text()[start..self.at].lines();
        let bars = |line: &&str| line.split('#').next().unwrap_or_default().matches('|').count();
        let help = match opener {
            '{' if lines.clone().map(|line| bars(&line)).sum::<usize>() % 2 == 1 => {
                "a `|` inside it has no partner, and hides the braces that follow".into()
            }
            '{' => "add the missing `}`; one that follows a `#` on its line is part of a comment".into(),
            _ => format!("add the closing `{opener}`"),
        };
        Diagnostic::error(format!("this `{opener}` is never closed"))
            .help(help)
            .at(self.source.locate(start..start + 1))
    }
}

impl Iterator for Script {
    type Item = Result<Vec<Word>, Malformed>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut words = Vec::new();
        while let Some(letter) = self.peek() {
            let start = self.at;
            match letter {
                '\n' | ';' if !words.is_empty() => break,
                '#' => self.skip_line(),
                '\\' if self.rest().starts_with("\\\n") => {
                    self.take();
                    self.skip_continuation();
                }
                '{' | '"' | '|' => match if letter == '{' { self.braced() } else { self.quoted(letter) } {
                    Some(word) => words.push(word),
                    None => return Some(Err(Malformed { words, problem: self.recover(start, letter) })),
                },
                _ if letter == ';' || letter.is_whitespace() => _ = self.take(),
                _ => words.push(self.bare()),
            }
        }
        (!words.is_empty()).then_some(Ok(words))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str) -> String {
        let show = |command: Result<Vec<Word>, Malformed>| match command {
            Ok(words) => words.iter().map(|word| format!("[{}]", word.text)).collect(),
            Err(malformed) => malformed.problem.brief(),
        };
        Script::new(Source::new("f", text)).map(show).collect::<Vec<String>>().join(" ")
    }

    #[test]
    fn text_splits_into_commands_and_words() {
        for (text, commands) in [
            ("a b; c\n\n d # e\nf#g", "[a][b] [c] [d] [f]"),
            ("a {b {c}\n d} \"e f\" |g h|", "[a][b {c}\n d][e f][|g h|]"),
            ("a {|}| # }\n}", "[a][|}| # }\n]"),
            ("a \\\n  b\\ c\\td", "[a][b c\td]"),
        ] {
            assert_eq!(split(text), commands, "in {text}");
        }
    }

    #[test]
    fn splitting_resumes_at_the_next_rule() {
        let commands = split("sp {a\n b\nsp {c}\nsp {d\n  sp {e}");
        assert_eq!(commands.matches("never closed").count(), 2);
        assert!(commands.starts_with("f:1:4") && commands.contains("[sp][c] f:4:4") && commands.ends_with("[sp][e]"));
    }
}
