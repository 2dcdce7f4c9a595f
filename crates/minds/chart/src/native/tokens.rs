//! Splits the native subset of ECMAScript into tokens. Whatever is in doubt is left to the full engine.

use crate::datum::Text;
use crate::number;

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    Number(f64),
    Text(Text),
    Word(&'a str),
    Mark(&'static str),
    End,
}

pub struct Lexeme<'a> {
    pub token: Token<'a>,
    pub written: &'a str,
    pub starts_line: bool,
}

/// Each comes before those that it starts with.
const MARKS: &[&str] = &[
    ">>>=", "===", "!==", ">>>", "<<=", ">>=", "**=", "...", "=>", "==", "!=", "<=", ">=", "&&", "||", "??", "?.",
    "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<", ">>", "**", "+", "-", "*", "/", "%", "&", "|",
    "^", "~", "!", "<", ">", "=", "?", ":", ";", ",", ".", "(", ")", "[", "]", "{", "}",
];

const RESERVED: &str = "arguments async await break case catch class const continue debugger default delete do else enum \
    eval export extends false finally for function if implements import in instanceof interface let new null package \
    private protected public return static super switch this throw true try typeof var void while with yield";

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

pub fn is_variable_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_numeric())
        && text.chars().all(is_in_word)
        && !RESERVED.split(' ').any(|word| word == text)
}

/// An error is the text that could not be read.
pub fn split(text: &str) -> Result<Vec<Lexeme<'_>>, &str> {
    let (mut all, mut rest, mut starts_line) = (Vec::new(), text, false);
    while let Some(first) = rest.chars().next() {
        let blank = match first {
            ' ' | '\t' | '\n' | '\r' => 1,
            '/' if rest.starts_with("//") => rest.find(['\n', '\r', '\u{2028}', '\u{2029}']).unwrap_or(rest.len()),
            '/' if rest.starts_with("/*") => rest[2..].find("*/").ok_or("/*")? + 4,
            _ => 0,
        };
        if blank > 0 {
            starts_line |= rest[..blank].contains(['\n', '\r']);
            rest = &rest[blank..];
            continue;
        }
        let (token, length) = next(rest, first).ok_or(&rest[..first.len_utf8()])?;
        all.push(Lexeme { token, written: &rest[..length], starts_line: std::mem::take(&mut starts_line) });
        rest = &rest[length..];
    }
    all.push(Lexeme { token: Token::End, written: "", starts_line: true });
    Ok(all)
}

fn next(rest: &str, first: char) -> Option<(Token<'_>, usize)> {
    let is_digit_at = |at: usize| rest.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    if is_digit_at(0) || (first == '.' && is_digit_at(1)) {
        let (is_hex, mut last) = (rest.starts_with("0x") || rest.starts_with("0X"), ' ');
        let ends = |c: char| {
            let is_sign = matches!((std::mem::replace(&mut last, c), c), ('e' | 'E', '+' | '-')) && !is_hex;
            !(is_in_word(c) || c == '.' || is_sign)
        };
        let length = rest.find(ends).unwrap_or(rest.len());
        let (number, is_octal) = (number::from_text(&rest[..length]), first == '0' && is_digit_at(1));
        return (!number.is_nan() && !is_octal).then_some((Token::Number(number), length));
    }
    if is_in_word(first) {
        let length = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
        return Some((Token::Word(&rest[..length]), length));
    }
    if first == '"' || first == '\'' {
        return quoted(rest, first);
    }
    if rest.starts_with("<!--") || rest.starts_with("-->") {
        return None;
    }
    let mark = MARKS.iter().copied().find(|mark| rest.starts_with(*mark) && !(*mark == "?." && is_digit_at(2)))?;
    Some((Token::Mark(mark), mark.len()))
}

fn quoted(rest: &str, quote: char) -> Option<(Token<'_>, usize)> {
    let (mut text, mut chars) = (String::new(), rest[1..].chars());
    loop {
        text.push(match chars.next()? {
            c if c == quote => return Some((Token::Text(text.into()), rest.len() - chars.as_str().len())),
            '\n' | '\r' => return None,
            '\\' => match chars.next()? {
                'n' => '\n',
                't' => '\t',
                'r' => '\r',
                'u' => char::from_u32((0..4).try_fold(0, |code, _| Some(code * 16 + chars.next()?.to_digit(16)?))?)?,
                c if c.is_ascii_punctuation() => c,
                _ => return None,
            },
            c => c,
        });
    }
}
