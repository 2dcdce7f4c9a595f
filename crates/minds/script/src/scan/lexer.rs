//! Splits valid Lua into tokens.

use std::ops::Range;

const KEYWORDS: [&str; 22] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in", "local", "nil",
    "not", "or", "repeat", "return", "then", "true", "until", "while",
];
const LONG_MARKS: [&str; 10] = ["...", "..", "::", "<<", ">>", "//", "==", "~=", "<=", ">="];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Name,
    Number,
    Text,
    /// A keyword or punctuation.
    Mark,
    End,
}

#[derive(Clone)]
pub struct Token {
    pub kind: Kind,
    pub range: Range<usize>,
}

/// The length of the `[==[ ... ]==]` that `text` starts with.
fn long_bracket(text: &str) -> Option<usize> {
    let level = text.strip_prefix('[')?.bytes().take_while(|byte| *byte == b'=').count();
    let inside = text[level + 1..].strip_prefix('[')?;
    Some(inside.find(&format!("]{}]", "=".repeat(level)))? + 2 * (level + 2))
}

fn quoted(text: &[u8]) -> usize {
    let mut end = 1;
    while end < text.len() && text[end] != text[0] {
        end += 1 + usize::from(text[end] == b'\\');
    }
    text.len().min(end + 1)
}

fn number(text: &[u8]) -> usize {
    let exponent = if text.get(1).is_some_and(|x| x.eq_ignore_ascii_case(&b'x')) { b'p' } else { b'e' };
    let goes_on = |at: &usize| match text[*at] {
        b'+' | b'-' => text[at - 1].eq_ignore_ascii_case(&exponent),
        byte => byte.is_ascii_alphanumeric() || byte == b'.',
    };
    1 + (1..text.len()).take_while(goes_on).count()
}

/// The kind and length of what `text` starts with. Spaces and comments have no kind.
fn next(text: &str) -> (Option<Kind>, usize) {
    let bytes = text.as_bytes();
    let (kind, length) = match bytes {
        [b' ' | b'\t'..=b'\r', ..] => return (None, 1),
        [b'-', b'-', ..] => {
            return (None, long_bracket(&text[2..]).map(|it| it + 2).or_else(|| text.find('\n')).unwrap_or(text.len()));
        }
        [b'"' | b'\'', ..] => (Kind::Text, quoted(bytes)),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number(bytes)),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            let length = bytes.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
            (if KEYWORDS.contains(&&text[..length]) { Kind::Mark } else { Kind::Name }, length)
        }
        _ => long_bracket(text).map(|length| (Kind::Text, length)).unwrap_or_else(|| {
            let long = LONG_MARKS.iter().find(|mark| text.starts_with(**mark));
            (Kind::Mark, long.map_or(text.ceil_char_boundary(1), |mark| mark.len()))
        }),
    };
    (Some(kind), length)
}

/// The last token is of the kind `End`.
pub fn tokens(text: &str) -> Vec<Token> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while at < text.len() {
        let (kind, length) = next(&text[at..]);
        tokens.extend(kind.map(|kind| Token { kind, range: at..at + length }));
        at += length;
    }
    tokens.push(Token { kind: Kind::End, range: at..at });
    tokens
}
