//! Reads one rule: its name, documentation and flags, and what its two sides share.

use super::{Lexer, Token};
use crate::agent::Agent;
use crate::production::{Class, Production, Term, Variable, Written};
use crate::value::word;
use mindwright_core::{Diagnostic, Limits, Map};
use std::ops::Range;
use std::sync::Arc;

pub(super) type Parsed<T> = Result<T, Diagnostic>;

/// Reading, planning and printing recurse once for each bracket, so a higher `nesting` limit does not raise this.
pub(super) const DEEPEST: u64 = 200;
pub(super) const COMMENT: &str = "a comment starts with `#`";
pub(super) const REMOVAL: &str = "to remove a value, put `-` after it: `(<s> ^name value -)`";

const FLAGS: [&str; 7] = [":o-support", ":i-support", ":default", ":chunk", ":template", ":interrupt", ":explain"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name<'a> {
    Written(&'a str),
    /// One that shorthand stands for: its first letter, and its own number.
    Implied(char, Variable),
}

pub(super) struct Parser<'a> {
    pub agent: &'a mut Agent,
    pub lexer: Lexer<'a>,
    /// What has been read so far.
    pub rule: Production,
    pub name_range: Range<usize>,
    /// Each variable, and where it first appears.
    variables: Map<Name<'a>, Range<usize>>,
    /// Where each bracket that is still open stands.
    brackets: Vec<Range<usize>>,
    /// As in [`Written`].
    patterns: Vec<([Term; 3], Range<usize>)>,
}

impl<'a> Parser<'a> {
    pub fn new(agent: &'a mut Agent, lexer: Lexer<'a>) -> Parser<'a> {
        let name_range = lexer.range.clone();
        Parser {
            agent,
            lexer,
            rule: Production::default(),
            name_range,
            variables: Map::default(),
            brackets: Vec::new(),
            patterns: Vec::new(),
        }
    }

    /// Fills in `rule`.
    pub fn read(&mut self) -> Parsed<()> {
        self.name()?;
        if let Token::Quoted(text) = &self.lexer.token {
            self.rule.documentation = Some(text.to_string());
            self.lexer.advance()?;
        }
        self.flags()?;
        self.rule.conditions = self.conditions()?;
        if !self.lexer.take(&Token::Arrow)? {
            return Err(self.no_arrow());
        }
        while self.lexer.token != Token::End {
            self.action()?;
        }
        self.name_variables();
        let implied = self.variables.keys().zip(0..).filter(|(name, _)| matches!(name, Name::Implied(..)));
        let (implied, patterns) = (implied.map(|(_, variable)| variable).collect(), std::mem::take(&mut self.patterns));
        self.rule.written = Some(Arc::new(Written { source: self.lexer.source(), patterns, implied }));
        Ok(())
    }

    /// Notes that the pattern with these terms was written from `start` up to the token.
    pub fn place_pattern(&mut self, terms: [Term; 3], start: usize) {
        self.patterns.push((terms, self.lexer.in_source(start..self.lexer.previous_end)));
    }

    fn name(&mut self) -> Parsed<()> {
        let spelling = self.lexer.spelling();
        match &self.lexer.token {
            Token::Text(name) => self.rule.name = self.agent.symbols.text(name),
            Token::Identifier(..) => {
                let message = format!("a rule cannot be called `{spelling}`, which looks like an identifier");
                return Err(self.lexer.error(message).help(format!("use a longer name, such as `rule*{spelling}`")));
            }
            _ => {
                let help = "a rule is written `sp {name conditions --> actions}`";
                return Err(self.lexer.expected("the name of the rule").help(help));
            }
        }
        self.rule.location = Some(Box::new(self.lexer.locate(self.name_range.clone())));
        self.lexer.advance().map(drop)
    }

    fn flags(&mut self) -> Parsed<()> {
        while let Token::Text(flag) = &self.lexer.token {
            match flag.as_ref() {
                ":o-support" => self.rule.persists = Some(true),
                ":i-support" => self.rule.persists = Some(false),
                ":default" => self.rule.class = Class::Default,
                ":chunk" => self.rule.class = Class::Chunk,
                ":template" => self.rule.class = Class::Template,
                ":interrupt" => self.rule.interrupts = true,
                ":explain" => {}
                other if other.starts_with(':') => {
                    return Err(self.lexer.error(format!("there is no flag `{other}`")).suggest(other, FLAGS));
                }
                _ => {
                    let help = "a rule's name is one word, and each condition stands in round brackets";
                    return Err(self.lexer.expected("`(` to start the first condition").help(help));
                }
            }
            self.lexer.advance()?;
        }
        Ok(())
    }

    fn no_arrow(&self) -> Diagnostic {
        self.lexer.expected("another condition or `-->`").help(match self.lexer.token {
            Token::End => "put `-->` between the conditions and the actions",
            Token::Close | Token::CloseBrace => "this bracket closes nothing: remove it, or open one earlier",
            Token::Caret => "the condition before this attribute is already closed: remove its `)`",
            _ if self.lexer.spelling().starts_with('/') => COMMENT,
            _ => "the arrow is exactly `-->`, with a space on each side",
        })
    }

    /// Warns if the value just read goes on as in `<x> + 1` or `<x> * <y>`, which are legal but compute nothing.
    pub fn warn_of_infix(&mut self, help: &str) {
        let sign @ ("+" | "*" | "/") = self.lexer.spelling() else { return };
        let is_infix = match self.lexer.look_ahead() {
            [Token::Int(_) | Token::Float(_), Token::Close | Token::Caret] => true,
            [Token::Variable(_), _] => sign != "+",
            _ => false,
        };
        if is_infix {
            let message = format!("this `{sign}` computes nothing: what follows it is another value of the attribute");
            self.lexer.warn(self.lexer.range.clone(), message, help);
        }
    }

    /// Moves past an opening bracket.
    pub fn open(&mut self) -> Parsed<()> {
        let most = self.agent.limits.nesting.min(DEEPEST);
        if self.brackets.len() as u64 >= most {
            let message = format!("brackets nest more than {most} deep");
            let help = if most < DEEPEST { Limits::how_to_raise("nesting") } else { "split the rule".into() };
            return Err(self.lexer.error(message).help(help));
        }
        self.brackets.push(self.lexer.range.clone());
        self.lexer.advance().map(drop)
    }

    /// Moves past the token if it is the `closer` of the last open bracket.
    pub fn close(&mut self, closer: &Token) -> Parsed<bool> {
        let closes = self.lexer.take(closer)?;
        if closes {
            self.brackets.pop();
        }
        Ok(closes)
    }

    /// The error that the last open bracket should have been closed before the token.
    pub fn unclosed(&self, opener: &str, closer: &str) -> Diagnostic {
        let at = self.lexer.locate(self.brackets.last().cloned().unwrap_or_default());
        let line = self.lexer.locate(self.lexer.range.clone()).line;
        let next = match self.lexer.token {
            Token::End => "the end of the rule".to_owned(),
            _ => format!("`{:.40}`", self.lexer.spelling()),
        };
        let help = format!("add `{closer}` somewhere before {next} on line {line}");
        Diagnostic::error(format!("this `{opener}` is never closed")).help(help).at(at)
    }

    /// The error that the token, which stands within round brackets, is not `wanted`.
    pub fn unexpected(&self, wanted: &str, help: &str) -> Diagnostic {
        match self.lexer.token {
            Token::End | Token::Arrow | Token::CloseBrace | Token::Open => self.unclosed("(", ")"),
            _ => self.lexer.expected(wanted).help(help),
        }
    }

    /// Reads a variable or a constant, if the token is one.
    pub fn term(&mut self) -> Parsed<Option<Term>> {
        let term = match self.lexer.token {
            Token::Variable(name) => Some(self.variable(Name::Written(name))),
            ref other => other.constant(&mut self.agent.symbols).map(Term::Constant),
        };
        if term.is_some() {
            self.lexer.advance()?;
        }
        Ok(term)
    }

    fn variable(&mut self, name: Name<'a>) -> Term {
        let entry = self.variables.entry(name);
        let index = entry.index();
        entry.or_insert_with(|| self.lexer.range.clone());
        Term::Variable(index as Variable)
    }

    /// A variable that the rule does not name.
    pub fn implied(&mut self, letter: char) -> Term {
        self.variable(Name::Implied(letter, self.variables.len() as Variable))
    }

    /// The letter for a variable that stands for the value of `attribute`.
    pub fn initial(&self, attribute: Term) -> char {
        let first = match attribute {
            Term::Constant(value) => self.agent.symbols.as_text(value).and_then(|text| text.chars().next()),
            Term::Variable(variable) => self.variables.get_index(variable as usize).and_then(|(name, _)| match name {
                Name::Written(name) => name.chars().next(),
                Name::Implied(letter, _) => Some(*letter),
            }),
        };
        first.filter(char::is_ascii_alphabetic).map_or('v', |letter| letter.to_ascii_lowercase())
    }

    /// Where a variable first appears.
    pub fn range_of(&self, variable: Variable) -> Range<usize> {
        self.variables[variable as usize].clone()
    }

    /// Names the implied variables `<a*1>`, `<a*2>` and so on, avoiding those that are written.
    fn name_variables(&mut self) {
        let mut counts = [0u32; 26];
        let symbols = &mut self.agent.symbols;
        let names = self.variables.keys().map(|name| match *name {
            Name::Written(name) => symbols.text(name),
            Name::Implied(letter, _) => loop {
                let count = &mut counts[letter as usize - 'a' as usize];
                *count += 1;
                let name = format!("{letter}*{count}");
                if !self.variables.contains_key(&Name::Written(&name)) {
                    break symbols.text(&name);
                }
            },
        });
        self.rule.variables = names.collect();
    }
}

pub(super) const OPERATOR: Term = Term::Constant(word::OPERATOR);
