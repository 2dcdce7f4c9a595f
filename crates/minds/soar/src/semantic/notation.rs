//! Reads the clauses that `smem --add`, `--query` and `--remove` take, such as `(<wolf> ^lair.region north ^fears @bear)`.

use crate::agent::Agent;
use crate::commands::Word;
use crate::production::Relation;
use crate::syntax::{Lexer, Token};
use crate::value::{Symbols, Val};
use mindwright_core::Diagnostic;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// Attributes may be paths, and links may have weights.
    Facts,
    /// Every clause is about one variable, and attributes may be negated.
    Cue,
    /// There are no variables, and values or all attributes may be left out.
    Removal,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Item<'a> {
    Constant(Val),
    Variable(&'a str),
    Numbered(u64),
    Aliased(Val),
}

/// One attribute with its values.
pub(super) struct Phrase<'a> {
    pub is_negated: bool,
    /// The attributes that lead to `attribute`.
    pub path: Vec<Val>,
    pub attribute: Val,
    /// Each with its weight, or 0.
    pub values: Vec<(Item<'a>, f64)>,
}

pub(super) struct Clause<'a> {
    /// It is never a constant.
    pub subject: Item<'a>,
    pub phrases: Vec<Phrase<'a>>,
}

type Parsed<T> = Result<T, Diagnostic>;

/// One clause or more. As in the reference, anything after the last is left out, but here with a warning.
pub(super) fn read<'a>(agent: &mut Agent, text: &'a Word, form: Form) -> Parsed<Vec<Clause<'a>>> {
    let mut reader = Reader { lexer: Lexer::new(&text.text, &text.span)?, symbols: &mut agent.symbols, form };
    let mut clauses = vec![reader.clause(None)?];
    while reader.lexer.token == Token::Open {
        clauses.push(reader.clause(Some(clauses[0].subject))?);
    }
    let mut lexer = reader.lexer;
    if lexer.token != Token::End {
        let problem = Diagnostic::warning("this is not a clause, so it and all that follows are left out");
        lexer.warnings.push(problem.help("check the parentheses before it").at(lexer.locate(lexer.range.clone())));
    }
    lexer.warnings.into_iter().for_each(|warning| agent.warn(warning));
    Ok(clauses)
}

struct Reader<'a, 's> {
    lexer: Lexer<'a>,
    symbols: &'s mut Symbols,
    form: Form,
}

impl<'a> Reader<'a, '_> {
    fn expect(&mut self, token: &Token, wanted: &str) -> Parsed<()> {
        if self.lexer.take(token)? { Ok(()) } else { Err(self.lexer.expected(wanted)) }
    }

    fn clause(&mut self, first_subject: Option<Item>) -> Parsed<Clause<'a>> {
        self.expect(&Token::Open, "`(`")?;
        let start = self.lexer.range.clone();
        let expected = |lexer: &Lexer, what| Err(Diagnostic::error(format!("expected {what}")).at(lexer.locate(start)));
        let subject = match (self.form, self.item()?) {
            (Form::Facts, Some(item)) if !matches!(item, Item::Constant(_)) => item,
            (Form::Facts, _) => {
                return expected(&self.lexer, "a variable, or a long-term memory such as `@1` or `@wolf`");
            }
            (Form::Cue, Some(item @ Item::Variable(_))) if first_subject.is_none_or(|first| first == item) => item,
            (Form::Cue, _) => return expected(&self.lexer, "a variable, the same in every clause"),
            (Form::Removal, Some(item @ (Item::Numbered(_) | Item::Aliased(_)))) => item,
            (Form::Removal, Some(Item::Constant(name))) => {
                self.symbols.as_int(name).map_or(Item::Aliased(name), |number| Item::Numbered(number as u64))
            }
            (Form::Removal, _) => return expected(&self.lexer, "a long-term memory such as `@1` or `@wolf`"),
        };
        let mut phrases = Vec::new();
        while self.lexer.token != Token::Close || phrases.is_empty() && self.form != Form::Removal {
            phrases.push(self.phrase()?);
        }
        self.lexer.advance()?;
        Ok(Clause { subject, phrases })
    }

    fn phrase(&mut self) -> Parsed<Phrase<'a>> {
        let is_negated = self.form == Form::Cue && self.lexer.take(&Token::Minus)?;
        self.expect(&Token::Caret, "`^` and an attribute, or a `)` after some")?;
        let (mut path, mut attribute, mut values) = (Vec::new(), self.attribute()?, Vec::new());
        while self.form == Form::Facts && self.lexer.take(&Token::Dot)? {
            path.push(std::mem::replace(&mut attribute, self.attribute()?));
        }
        while let Some(item) = self.item()? {
            values.push((item, self.weight()?));
        }
        if values.is_empty() && self.form != Form::Removal {
            return Err(self.lexer.expected("a value"));
        }
        Ok(Phrase { is_negated, path, attribute, values })
    }

    fn attribute(&mut self) -> Parsed<Val> {
        let attribute = self.lexer.token.constant(self.symbols);
        let attribute = attribute.ok_or_else(|| self.lexer.expected("an attribute, which is a text or a number"))?;
        self.lexer.advance().map(|_| attribute)
    }

    fn item(&mut self) -> Parsed<Option<Item<'a>>> {
        let item = match self.lexer.token {
            Token::Variable(name) if self.form != Form::Removal => Item::Variable(name),
            Token::Memory(number) => self.numbered(number.try_into().unwrap_or(0))?,
            Token::Relation(Relation::SameMemory) => {
                self.lexer.advance()?;
                match self.lexer.token {
                    Token::Int(number) => self.numbered(number)?,
                    Token::Text(ref alias) => Item::Aliased(self.symbols.text(alias)),
                    _ => return Err(self.lexer.expected("a number or a name after `@`")),
                }
            }
            ref other => match other.constant(self.symbols) {
                Some(value) => Item::Constant(value),
                None => return Ok(None),
            },
        };
        self.lexer.advance().map(|_| Some(item))
    }

    fn numbered(&self, number: i64) -> Parsed<Item<'a>> {
        let number = u64::try_from(number).ok().filter(|number| *number > 0);
        number.map(Item::Numbered).ok_or_else(|| self.lexer.error("long-term memories are numbered from 1 to 2^63 - 1"))
    }

    fn weight(&mut self) -> Parsed<f64> {
        if self.form != Form::Facts || !self.lexer.take(&Token::Open)? {
            return Ok(0.0);
        }
        let weight = match self.lexer.token {
            Token::Int(weight) => weight as f64,
            Token::Float(weight) => weight,
            _ => return Err(self.lexer.expected("the weight of a link").help("is a `)` missing before this clause?")),
        };
        self.lexer.advance()?;
        self.expect(&Token::Close, "`)` after the weight").map(|()| weight)
    }
}
