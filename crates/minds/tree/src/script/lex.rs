//! Cuts a script into tokens.

use super::{Assignment, Operator, Relation};
use crate::datum::Sort;
use mindwright_core::Diagnostic;
use std::ops::Range;

/// A problem, and the bytes of the script that it is about.
pub type Mistake = Box<(Range<usize>, Diagnostic)>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Number(f64, Sort),
    Text(&'a str),
    /// With any attributes after it, as in `foe.room`.
    Name(&'a str),
    Operator(Operator),
    Relation(Relation),
    Assign(Assignment),
    /// One of `!~?:;,()[]`.
    Mark(char),
    End,
}

/// Longer spellings come first.
const SIGNS: [(&str, Token<'static>); 22] = [
    ("..", Token::Operator(Operator::Join)),
    ("&&", Token::Operator(Operator::And)),
    ("||", Token::Operator(Operator::Or)),
    ("==", Token::Relation(Relation::Equal)),
    ("!=", Token::Relation(Relation::Unequal)),
    ("<=", Token::Relation(Relation::AtMost)),
    (">=", Token::Relation(Relation::AtLeast)),
    (":=", Token::Assign(Assignment::Create)),
    ("+=", Token::Assign(Assignment::Update(Operator::Add))),
    ("-=", Token::Assign(Assignment::Update(Operator::Subtract))),
    ("*=", Token::Assign(Assignment::Update(Operator::Multiply))),
    ("/=", Token::Assign(Assignment::Update(Operator::Divide))),
    ("=", Token::Assign(Assignment::Replace)),
    ("<", Token::Relation(Relation::Less)),
    (">", Token::Relation(Relation::Greater)),
    ("+", Token::Operator(Operator::Add)),
    ("-", Token::Operator(Operator::Subtract)),
    ("*", Token::Operator(Operator::Multiply)),
    ("/", Token::Operator(Operator::Divide)),
    ("&", Token::Operator(Operator::BitAnd)),
    ("|", Token::Operator(Operator::BitOr)),
    ("^", Token::Operator(Operator::BitXor)),
];

impl Operator {
    pub fn sign(self) -> &'static str {
        SIGNS.iter().find(|(_, token)| *token == Token::Operator(self)).map_or("[]", |(sign, _)| sign)
    }
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The length of the name or number that `text` starts with. It goes on over a dot, but not over two.
fn run_length(text: &str, is_number: bool) -> usize {
    let is_decimal = is_number && !text.starts_with("0x") && !text.starts_with("0X");
    let goes_on = |&(at, c): &(usize, char)| match c {
        '.' => !text[at + 1..].starts_with('.'),
        '+' | '-' => is_decimal && text[..at].ends_with(['e', 'E']),
        _ => is_in_name(c),
    };
    text.char_indices().skip(1).find(|it| !goes_on(it)).map_or(text.len(), |(at, _)| at)
}

fn number(text: &str) -> Option<Token<'static>> {
    if let Some(digits) = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        return Some(Token::Number(i64::from_str_radix(digits, 16).ok()? as f64, Sort::Whole));
    }
    let sort = if text.contains(['.', 'e', 'E']) { Sort::Real } else { Sort::Whole };
    let has_digits = text.split_once('.').is_none_or(|(_, after)| after.starts_with(|c: char| c.is_ascii_digit()));
    text.parse().ok().filter(|number: &f64| has_digits && number.is_finite()).map(|number| Token::Number(number, sort))
}

/// The first token at or after `from`.
pub fn token(script: &str, from: usize) -> Result<(Token<'_>, Range<usize>), Mistake> {
    let rest = script[from..].trim_start();
    let start = script.len() - rest.len();
    let wrong = |length: usize, problem: Diagnostic| Box::new((start..start + length, problem));
    let (token, length) = match rest.chars().next() {
        None => (Token::End, 0),
        Some('\'') => {
            let unclosed = || wrong(rest.len(), Diagnostic::error("this text has no closing `'`"));
            let length = rest[1..].find('\'').ok_or_else(unclosed)?;
            (Token::Text(&rest[1..=length]), length + 2)
        }
        Some('0'..='9') => {
            let text = &rest[..run_length(rest, true)];
            let malformed = || wrong(text.len(), Diagnostic::error(format!("`{text}` is not a number")));
            (number(text).ok_or_else(malformed)?, text.len())
        }
        Some(first) if is_in_name(first) || first == '@' => match &rest[..run_length(rest, false)] {
            "true" => (Token::Number(1.0, Sort::Flag), 4),
            "false" => (Token::Number(0.0, Sort::Flag), 5),
            name => (Token::Name(name), name.len()),
        },
        Some(first) => match SIGNS.iter().find(|(sign, _)| rest.starts_with(sign)) {
            Some((sign, token)) => (*token, sign.len()),
            None if "!~?:;,()[]".contains(first) => (Token::Mark(first), 1),
            None => {
                let problem = Diagnostic::error(format!("a script cannot have `{first}` here"));
                let problem = match first {
                    '"' => problem.help("text goes between single quotes, as in 'hello'"),
                    '%' => problem.help("a remainder is `a - b * floor(a / b)`"),
                    '{' => problem.help("a script names an entry without braces"),
                    _ => problem,
                };
                return Err(wrong(first.len_utf8(), problem));
            }
        },
    };
    Ok((token, start..start + length))
}
