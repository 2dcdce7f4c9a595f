//! Splits the text of a rule, a pattern or a memory into tokens.
//!
//! A word is a run of letters, digits and `$%&*+-/:<=>?_@`, and what it means is decided from the whole of it.

use crate::production::Relation;
use crate::value::{Symbols, Val};
use mindwright_core::{Diagnostic, Location, Source, Span};
use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Token<'a> {
    /// A plain word, or whatever stands between bars.
    Text(Cow<'a, str>),
    Int(i64),
    Float(f64),
    /// Its name, without the brackets.
    Variable(&'a str),
    /// A word such as `S1` or `s1`: its capital letter, and its number.
    Identifier(u8, u64),
    /// A long-term memory, such as `@12`.
    Memory(u64),
    /// Whatever stands between double quotes.
    Quoted(Cow<'a, str>),
    /// One of `= <> < > <= >= <=> @ !@ $$`.
    Relation(Relation),
    /// `@+` or `@-`.
    IsMemory(bool),
    Open,
    Close,
    OpenBrace,
    CloseBrace,
    /// `<<`
    OpenChoice,
    /// `>>`
    CloseChoice,
    Caret,
    Dot,
    Comma,
    Plus,
    Minus,
    Bang,
    Tilde,
    Ampersand,
    Dollar,
    Arrow,
    End,
}

impl Token<'_> {
    /// The constant that it stands for in a rule, where the name of an identifier is a text with a capital letter.
    pub fn constant(&self, symbols: &mut Symbols) -> Option<Val> {
        match *self {
            Token::Text(ref text) => Some(symbols.text(text)),
            Token::Int(n) => Some(symbols.int(n)),
            Token::Float(x) => Some(Val::float(x)),
            Token::Identifier(letter, number) => Some(symbols.text(&format!("{}{number}", char::from(letter)))),
            _ => None,
        }
    }
}

/// Stands on one token at a time.
#[derive(Clone)]
pub(crate) struct Lexer<'a> {
    pub token: Token<'a>,
    /// Where the token is in the text.
    pub range: Range<usize>,
    /// Where the token before it ends.
    pub previous_end: usize,
    /// What was doubtful in the text so far.
    pub warnings: Vec<Diagnostic>,
    text: &'a str,
    span: &'a Span,
    /// For a text that is pieced together from its span: where each piece starts in the one and in the other.
    pieces: &'a [(usize, usize)],
}

/// More warnings about one text than this are left out.
const MOST_WARNINGS: usize = 20;

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric()
        || matches!(byte, b'$' | b'%' | b'&' | b'*' | b'+' | b'-' | b'/' | b':' | b'<'..=b'@' | b'_')
}

pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn unsigned(word: &str) -> &str {
    word.strip_prefix(['+', '-']).unwrap_or(word)
}

pub(super) fn is_integer(word: &str) -> bool {
    is_digits(unsigned(word))
}

pub(super) fn is_identifier(word: &str) -> bool {
    word.strip_prefix(|first: char| first.is_ascii_alphabetic()).is_some_and(is_digits)
}

pub(super) fn variable_name(word: &str) -> Option<&str> {
    word.strip_prefix('<')?.strip_suffix('>')
}

pub(super) const SIGN_FIRST: &str = "arithmetic has its sign first, in brackets of its own: `(+ <x> 1)`";

/// The advice for a text that was probably meant as something else.
fn slip_in(word: &str) -> Option<&'static str> {
    if word == "==" {
        return Some("to test that a value is equal, write it alone: `^count 3`");
    } else if !word.starts_with('<') && !word.ends_with('>') {
        return None;
    }
    Some(match word {
        "->" | "=>" | "==>" | "--->" => "the arrow is `-->`, and `>=` means at least",
        _ if [">+", ">-", ">*", ">/"].iter().any(|joint| word.contains(joint)) => SIGN_FIRST,
        _ if word.starts_with("<<") || word.ends_with(">>") => "`<<` and `>>` need a space on each side",
        _ => "a variable has a bracket at each end and a space on each side; a text can go between bars",
    })
}

/// The token that a word is, if it is a sign.
fn sign(word: &str) -> Option<Token<'static>> {
    Some(match word {
        "+" => Token::Plus,
        "-" => Token::Minus,
        "&" => Token::Ampersand,
        "-->" => Token::Arrow,
        "<<" => Token::OpenChoice,
        ">>" => Token::CloseChoice,
        "=" => Token::Relation(Relation::Equal),
        "<>" => Token::Relation(Relation::NotEqual),
        "<" => Token::Relation(Relation::Less),
        ">" => Token::Relation(Relation::Greater),
        "<=" => Token::Relation(Relation::AtMost),
        ">=" => Token::Relation(Relation::AtLeast),
        "<=>" => Token::Relation(Relation::SameType),
        "@+" => Token::IsMemory(true),
        "@-" => Token::IsMemory(false),
        _ => return None,
    })
}

impl<'a> Lexer<'a> {
    /// Stands on the first token of `text`, which was written at `span`.
    pub fn new(text: &'a str, span: &'a Span) -> Result<Lexer<'a>, Diagnostic> {
        Lexer::pieced(text, span, &[])
    }

    pub(super) fn pieced(text: &'a str, span: &'a Span, pieces: &'a [(usize, usize)]) -> Result<Lexer<'a>, Diagnostic> {
        let mut lexer =
            Lexer { token: Token::End, range: 0..0, previous_end: 0, warnings: Vec::new(), text, span, pieces };
        lexer.advance().map(|_| lexer)
    }

    /// Moves on, and gives the token that it stood on. At the end it stays on [`Token::End`].
    pub fn advance(&mut self) -> Result<Token<'a>, Diagnostic> {
        self.previous_end = self.range.end;
        loop {
            let start = self.skip_blanks(self.range.end);
            self.range = start..start;
            if let Some(next) = self.scan()? {
                if next == Token::End {
                    self.range = self.previous_end..self.previous_end;
                }
                return Ok(std::mem::replace(&mut self.token, next));
            }
            let stray = self.text[start..].chars().next().unwrap_or_default();
            self.range.end = start + stray.len_utf8();
            self.warn(
                self.range.clone(),
                format!("the character `{stray}` means nothing here, and is skipped"),
                "to have it in a symbol, write the symbol between bars: `|...|`",
            );
        }
    }

    /// Moves past the token if it is `wanted`.
    pub fn take(&mut self, wanted: &Token) -> Result<bool, Diagnostic> {
        if self.token == *wanted { self.advance().map(|_| true) } else { Ok(false) }
    }

    /// The two tokens after this one.
    pub(super) fn look_ahead(&self) -> [Token<'a>; 2] {
        let mut ahead = self.clone();
        [(); 2].map(|()| ahead.advance().map_or(Token::End, |_| ahead.token.clone()))
    }

    /// The token as it was written.
    pub fn spelling(&self) -> &'a str {
        &self.text[self.range.clone()]
    }

    pub fn locate(&self, range: Range<usize>) -> Location {
        self.span.source.locate(self.in_source(range))
    }

    pub fn source(&self) -> Arc<Source> {
        self.span.source.clone()
    }

    /// Where a stretch of the text is in its source.
    pub fn in_source(&self, range: Range<usize>) -> Range<usize> {
        let piece = self.pieces.iter().rfind(|(start, _)| *start <= range.start);
        let offset = piece.map_or(range.start, |(start, written)| written + (range.start - start));
        let start = (self.span.range.start + offset).min(self.span.range.end);
        start..(start + range.len()).min(self.span.range.end)
    }

    /// An error at the token.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.locate(self.range.clone()))
    }

    /// The error that the token is not `wanted`.
    pub fn expected(&self, wanted: &str) -> Diagnostic {
        match self.token {
            Token::End => self.error(format!("expected {wanted}, but the text ends here")),
            _ => self.error(format!("expected {wanted}, but found `{:.40}`", self.spelling())),
        }
    }

    pub(super) fn warn(&mut self, range: Range<usize>, message: impl Into<String>, help: impl Into<String>) {
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(Diagnostic::warning(message).help(help).at(self.locate(range)));
        }
    }

    /// The byte at a place, or 0 past the end.
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    fn skip(&self, from: usize, belongs: impl Fn(u8) -> bool) -> usize {
        from + self.text.as_bytes()[from..].iter().take_while(|byte| belongs(**byte)).count()
    }

    fn skip_blanks(&self, mut at: usize) -> usize {
        loop {
            at = self.skip(at, |byte| is_space(byte) || byte == b';');
            if self.byte(at) != b'#' {
                return at;
            }
            at = self.skip(at, |byte| byte != b'\n');
        }
    }

    /// Reads the token that starts the empty `range`, unless no token starts with that character.
    fn scan(&mut self) -> Result<Option<Token<'a>>, Diagnostic> {
        let start = self.range.start;
        let Some(&first) = self.text.as_bytes().get(start) else { return Ok(Some(Token::End)) };
        self.range.end += 1;
        Ok(Some(match first {
            b'(' => Token::Open,
            b')' => Token::Close,
            b'{' => Token::OpenBrace,
            b'}' => Token::CloseBrace,
            b'^' => Token::Caret,
            b',' => Token::Comma,
            b'~' => Token::Tilde,
            b'!' if self.byte(start + 1) == b'@' => {
                self.range.end += 1;
                Token::Relation(Relation::NotSameMemory)
            }
            b'!' => Token::Bang,
            b'$' if self.byte(start + 1) == b'$' => {
                self.range.end += 1;
                Token::Relation(Relation::Literal)
            }
            b'$' => Token::Dollar,
            b'|' => Token::Text(self.enclosed('|')?),
            b'"' => Token::Quoted(self.enclosed('"')?),
            b'.' => self.dot(),
            _ if is_word_byte(first) => self.word()?,
            _ => return Ok(None),
        }))
    }

    /// What stands before the closing `quote`. A backslash takes the next character as it is.
    fn enclosed(&mut self, quote: char) -> Result<Cow<'a, str>, Diagnostic> {
        let rest = &self.text[self.range.end..];
        let (mut unescaped, mut from) = (String::new(), 0);
        let mut characters = rest.char_indices();
        while let Some((at, character)) = characters.next() {
            if character == quote {
                self.range.end += at + 1;
                return Ok(if from == 0 { rest[..at].into() } else { (unescaped + &rest[from..at]).into() });
            } else if character == '\\' {
                unescaped.push_str(&rest[from..at]);
                from = at + 1;
                characters.next();
            }
        }
        let help = format!("end the text with `{quote}`, and write `\\{quote}` for one inside it");
        Err(self.error(format!("this `{quote}` is never closed")).help(help))
    }

    /// A dot straight after a name goes on with a path, as in `^cell.5`. Any other may start a float.
    fn dot(&mut self) -> Token<'a> {
        let dot = self.range.start;
        let is_in_path = matches!(self.token, Token::Text(_) | Token::Variable(_)) && !is_space(self.byte(dot - 1));
        let float = (!is_in_path && self.byte(dot + 1).is_ascii_digit()).then(|| self.float(dot));
        float.flatten().unwrap_or(Token::Dot)
    }

    /// Reads the rest of a float from its dot, unless that runs on into a word, as in `^1.east`.
    fn float(&mut self, dot: usize) -> Option<Token<'a>> {
        let fraction_end = self.skip(dot + 1, |byte| byte.is_ascii_digit());
        let mut end = fraction_end;
        if matches!(self.byte(end), b'e' | b'E') {
            end += 1 + usize::from(matches!(self.byte(end + 1), b'+' | b'-'));
            end = self.skip(end, |byte| byte.is_ascii_digit());
        }
        if is_word_byte(self.byte(end)) {
            return None;
        }
        self.range.end = end;
        let mantissa: f64 = self.text[self.range.start..fraction_end].parse().unwrap_or(0.0);
        let value = self.spelling().parse().unwrap_or(mantissa);
        if mantissa == 0.0 || value.is_normal() {
            return Some(Token::Float(value));
        }
        let help = "the size of a float lies between 2.3e-308 and 1.7e308";
        self.warn(self.range.clone(), "this float is out of range, and is read as 0.0", help);
        Some(Token::Float(0.0))
    }

    fn word(&mut self) -> Result<Token<'a>, Diagnostic> {
        self.range.end = self.skip(self.range.start, is_word_byte);
        let (word, end) = (self.spelling(), self.range.end);
        let may_be_float = self.byte(end) == b'.' && (is_integer(word) || unsigned(word).is_empty());
        if let Some(token) = may_be_float.then(|| self.float(end)).flatten().or_else(|| sign(word)) {
            return Ok(token);
        }
        Ok(if let Some(name) = variable_name(word) {
            Token::Variable(name)
        } else if is_integer(word) {
            Token::Int(word.parse().unwrap_or_else(|_| {
                let help = "an integer has 64 bits; write a larger number as a float";
                self.warn(self.range.clone(), "this integer is out of range, and is read as 0", help);
                0
            }))
        } else if is_identifier(word) {
            let too_large = |_| {
                self.error("this looks like an identifier, but its number is too large")
                    .help("for a text, write it between bars")
            };
            Token::Identifier(word.as_bytes()[0].to_ascii_uppercase(), word[1..].parse().map_err(too_large)?)
        } else if let Some(rest) = word.strip_prefix('@') {
            is_digits(rest).then(|| rest.parse().ok()).flatten().map(Token::Memory).unwrap_or_else(|| {
                self.range.end = self.range.start + 1;
                Token::Relation(Relation::SameMemory)
            })
        } else {
            if let Some(help) = slip_in(word) {
                self.warn(self.range.clone(), format!("`{word}` is read as a text"), help);
            }
            Token::Text(word.into())
        })
    }
}
