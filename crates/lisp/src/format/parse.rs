//! Parses a control string.

use crate::{Res, Val, fail};

const DEEPEST: usize = 64;

pub(super) enum Piece<'a> {
    Text(&'a str),
    Directive(Directive<'a>),
}

pub(super) enum Parameter {
    /// `nil` where a parameter is left out.
    Value(Val),
    Next,
    Left,
}

#[derive(Default)]
pub(super) struct Directive<'a> {
    pub letter: char,
    pub parameters: smallvec::SmallVec<[Parameter; 2]>,
    pub colon: bool,
    pub at: bool,
    /// What a bracketing directive encloses, split at each `~;`.
    pub clauses: Vec<Vec<Piece<'a>>>,
    /// The `~:;` among its separators, and the directive that closes it.
    pub marked_separator: Option<Box<Directive<'a>>>,
    pub closing: Option<Box<Directive<'a>>>,
    /// The function that `~/name/` calls.
    pub name: &'a str,
}

impl Directive<'_> {
    /// Whether the directive that closes this one has a colon.
    pub fn closes_with_colon(&self) -> bool {
        self.closing.as_ref().is_some_and(|closing| closing.colon)
    }
}

pub(super) fn parse(mut control: &str) -> Res<Vec<Piece<'_>>> {
    match pieces(&mut control, 0)? {
        (pieces, None) => Ok(pieces),
        (_, Some(stray)) => fail(format!("the format string has a `~{}` that closes nothing", stray.letter)),
    }
}

/// The pieces up to the end, or up to a directive that closes or separates.
fn pieces<'a>(rest: &mut &'a str, depth: usize) -> Res<(Vec<Piece<'a>>, Option<Directive<'a>>)> {
    let mut found = Vec::new();
    while let Some((text, after)) = rest.split_once('~') {
        found.extend((!text.is_empty()).then_some(Piece::Text(text)));
        *rest = after;
        let mut directive = directive(rest)?;
        match directive.letter {
            ';' | ']' | '}' | ')' | '>' => return Ok((found, Some(directive))),
            '\n' => {
                found.extend(directive.at.then_some(Piece::Text("\n")));
                *rest = if directive.colon { rest } else { rest.trim_start_matches([' ', '\t']) };
                continue;
            }
            '/' => match rest.split_once('/') {
                Some(parts) => (directive.name, *rest) = parts,
                None => return fail("the format string has a `~/` with no `/`"),
            },
            '[' | '{' | '(' | '<' if depth >= DEEPEST => return fail("the format string nests too deeply"),
            '[' => enclose(&mut directive, ']', rest, depth)?,
            '{' => enclose(&mut directive, '}', rest, depth)?,
            '(' => enclose(&mut directive, ')', rest, depth)?,
            '<' => enclose(&mut directive, '>', rest, depth)?,
            _ => {}
        }
        found.push(Piece::Directive(directive));
    }
    found.extend((!rest.is_empty()).then(|| Piece::Text(std::mem::take(rest))));
    Ok((found, None))
}

fn enclose<'a>(directive: &mut Directive<'a>, closer: char, rest: &mut &'a str, depth: usize) -> Res<()> {
    loop {
        let (clause, end) = pieces(rest, depth + 1)?;
        directive.clauses.push(clause);
        match end {
            Some(end) if end.letter == closer => {
                directive.closing = Some(Box::new(end));
                return Ok(());
            }
            Some(end) if end.letter == ';' && end.colon => directive.marked_separator = Some(Box::new(end)),
            Some(end) if end.letter == ';' => {}
            _ => return fail(format!("the format string has a `~{}` with no `~{closer}`", directive.letter)),
        }
    }
}

fn directive<'a>(rest: &mut &'a str) -> Res<Directive<'a>> {
    let mut directive = Directive::default();
    loop {
        let digits = rest.find(|c: char| !c.is_ascii_digit() && !"+-".contains(c)).unwrap_or(rest.len());
        let mut chars = rest.chars();
        let (parameter, length) = match (chars.next(), chars.next(), rest[..digits].parse::<i32>()) {
            (_, _, Ok(n)) => (Parameter::Value(Val::int(n.into())), digits),
            (Some('\''), Some(c), _) => (Parameter::Value(Val::char(c)), 1 + c.len_utf8()),
            (Some('v' | 'V'), ..) => (Parameter::Next, 1),
            (Some('#'), ..) => (Parameter::Left, 1),
            (Some(','), ..) => (Parameter::Value(Val::NIL), 0),
            _ => break,
        };
        directive.parameters.push(parameter);
        *rest = &rest[length..];
        let Some(after) = rest.strip_prefix(',') else { break };
        *rest = after;
    }
    let mut chars = rest.chars();
    while let Some(c) = chars.next() {
        match c {
            ':' => directive.colon = true,
            '@' => directive.at = true,
            _ => {
                (directive.letter, *rest) = (c.to_ascii_uppercase(), chars.as_str());
                return Ok(directive);
            }
        }
    }
    fail("the format string ends in the middle of a directive")
}
