//! Reads a rule's actions: preferences, with their paths and lists of values spelt out, and calls.

use super::Token;
use super::lexer::SIGN_FIRST;
use super::parser::{COMMENT, OPERATOR, Parsed, Parser, REMOVAL};
use crate::functions::FunctionId;
use crate::production::{Action, Expression, Kind, Relation, Term};
use mindwright_core::{Diagnostic, closest};
use std::ops::Range;

fn starts_value(token: &Token) -> bool {
    use Token::{Float, Identifier, Int, Open, Text, Variable};
    matches!(token, Text(_) | Int(_) | Float(_) | Variable(_) | Identifier(..) | Open)
}

/// The preference that a sign makes alone, and the one that it makes if a value follows.
fn kinds(token: &Token) -> Option<(Kind, Option<Kind>)> {
    Some(match token {
        Token::Plus => (Kind::Acceptable, None),
        Token::Minus => (Kind::Reject, None),
        Token::Bang => (Kind::Require, None),
        Token::Tilde => (Kind::Prohibit, None),
        Token::Relation(Relation::Equal) => (Kind::Indifferent, Some(Kind::IndifferentTo)),
        Token::Relation(Relation::Greater) => (Kind::Best, Some(Kind::Better)),
        Token::Relation(Relation::Less) => (Kind::Worst, Some(Kind::Worse)),
        _ => return None,
    })
}

impl Parser<'_> {
    /// Reads what stands in one pair of round brackets.
    pub fn action(&mut self) -> Parsed<()> {
        if self.lexer.token != Token::Open {
            return Err(self.lexer.expected("`(` to start an action").help(match self.lexer.token {
                Token::Close => "this bracket closes nothing: remove it, or open one earlier",
                Token::Caret => "the action before this attribute is already closed: remove its `)`",
                Token::Minus => REMOVAL,
                _ if self.lexer.spelling().starts_with('/') => COMMENT,
                _ if self.lexer.spelling() == "sp" => "the rule before this one lacks its closing `}`",
                _ => "an action is `(<id> ^attribute value)` or `(function arguments)`",
            }));
        }
        self.open()?;
        match self.lexer.token {
            Token::Variable(_) => self.changes(),
            Token::Identifier(..) => Err(self
                .lexer
                .error("an action cannot name an identifier")
                .help("use a variable that a condition binds")),
            _ => self.call(true).map(|call| self.rule.actions.push(Action::Evaluate(call))),
        }
    }

    /// Reads an identifier and the preferences for its attributes.
    fn changes(&mut self) -> Parsed<()> {
        let owner = self.value()?;
        while !self.close(&Token::Close)? {
            if !self.lexer.take(&Token::Caret)? {
                let help =
                    if self.lexer.token == Token::Minus { REMOVAL } else { "write each attribute as `^name value`" };
                return Err(self.unexpected("`^` before an attribute", help));
            }
            let (mut id, mut attribute) = (owner.clone(), self.value()?);
            while self.lexer.take(&Token::Dot)? {
                let letter = if let Expression::Term(term) = attribute { self.initial(term) } else { 'v' };
                let next = Expression::Term(self.implied(letter));
                self.preferences([id, attribute, next.clone()])?;
                (id, attribute) = (next, self.value()?);
            }
            loop {
                let value = self.value()?;
                if matches!(value, Expression::Term(Term::Variable(_))) && attribute != Expression::Term(OPERATOR) {
                    self.warn_of_infix(SIGN_FIRST);
                }
                self.preferences([id.clone(), attribute.clone(), value])?;
                if matches!(self.lexer.token, Token::Close | Token::Caret) {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Reads the signs after a value. Anything but an operator is only added or, with `-`, removed.
    fn preferences(&mut self, fields: [Expression; 3]) -> Parsed<()> {
        let (is_operator, before) = (fields[1] == Expression::Term(OPERATOR), self.rule.actions.len());
        let action = |kind, referent| Action::Prefer { fields: fields.clone(), kind, referent };
        if self.lexer.take(&Token::Comma)? && is_operator {
            self.rule.actions.push(action(Kind::Acceptable, None));
        }
        while let Some((unary, binary)) = kinds(&self.lexer.token) {
            let range = self.lexer.range.clone();
            self.lexer.advance()?;
            match binary.filter(|_| starts_value(&self.lexer.token)) {
                Some(binary) if is_operator => {
                    let referent = self.value()?;
                    self.rule.actions.push(action(binary, Some(referent)));
                }
                Some(_) => {
                    let error = Diagnostic::error("only operators can be compared").at(self.lexer.locate(range));
                    return Err(error.help("remove this preference, or make the attribute `^operator`"));
                }
                None if is_operator || unary == Kind::Reject => self.rule.actions.push(action(unary, None)),
                None if unary == Kind::Acceptable => {}
                None => self.lexer.warn(range, "this preference is for operators only, and is ignored", "remove it"),
            }
            self.lexer.take(&Token::Comma)?;
        }
        if self.rule.actions.len() == before {
            self.rule.actions.push(Action::Prefer { fields, kind: Kind::Acceptable, referent: None });
        }
        Ok(())
    }

    fn value(&mut self) -> Parsed<Expression> {
        if self.lexer.token == Token::Open {
            self.open()?;
            return self.call(false);
        }
        self.term()?.map(Expression::Term).ok_or_else(|| self.no_value())
    }

    fn no_value(&self) -> Diagnostic {
        let help = match self.lexer.token {
            Token::Quoted(_) => "a text goes between bars: `|like this|`",
            Token::Close | Token::Caret => "in an action, each attribute has a name and a value: `^name value`",
            Token::OpenBrace | Token::OpenChoice => "tests belong to the conditions, before `-->`",
            Token::Plus | Token::Minus => SIGN_FIRST,
            _ => "to use a sign as a symbol, write it between bars",
        };
        self.unexpected("a value", help)
    }

    /// Reads a call from just after its `(`.
    fn call(&mut self, stands_alone: bool) -> Parsed<Expression> {
        let (range, mut arguments) = (self.lexer.range.clone(), Vec::new());
        let function = self.function(&mut arguments)?;
        while !self.close(&Token::Close)? {
            arguments.push(self.value()?);
        }
        self.check_call(function, arguments.len(), stands_alone, range)?;
        Ok(Expression::Call(function, arguments))
    }

    /// Reads a function's name. One that is not known is left to the host, as the first argument of `exec`.
    fn function(&mut self, arguments: &mut Vec<Expression>) -> Parsed<FunctionId> {
        let name = match self.lexer.token {
            Token::Text(ref name) | Token::Quoted(ref name) => name,
            Token::Memory(number) => {
                arguments.push(Expression::Term(Term::Constant(self.agent.symbols.int(number as i64))));
                "@"
            }
            _ => self.lexer.spelling(),
        };
        let ends_test = || self.agent.find_function("halt").filter(|_| matches!(name, "succeeded" | "failed"));
        if let Some(function) = self.agent.find_function(name).or_else(ends_test) {
            return self.lexer.advance().map(|_| function);
        }
        let names = self.agent.function_names();
        let help = match closest(name, names.iter().map(String::as_str)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "check its spelling, or have the host add it".to_owned(),
        };
        let (range, spelling) = (self.lexer.range.clone(), self.lexer.spelling());
        if !starts_value(&self.lexer.token) {
            return Err(self.lexer.expected("the name of a function").help("a call is written `(function arguments)`"));
        }
        let is_name = matches!(self.lexer.token, Token::Text(_));
        arguments.push(self.value()?);
        let (sign, at) = (self.lexer.spelling(), self.lexer.locate(range.clone()));
        if matches!(sign, "+" | "-") || !is_name && matches!(sign, "*" | "/" | "div" | "mod") {
            let left = if spelling == "(" { "(...)" } else { spelling };
            let error = self.lexer.error(format!("`{sign}` stands between its arguments, but a function comes first"));
            return Err(error.help(format!("write `({sign} {left} ...)`")));
        }
        if self.lexer.token == Token::Caret {
            return Err(match is_name {
                true => Diagnostic::error(format!("an action starts with a variable, not with `{spelling}`"))
                    .help("write `(<id> ^attribute value)`")
                    .at(at),
                false => self.unclosed_action(range),
            });
        }
        let missing = format!("there is no function `{spelling}`");
        let Some(exec) = self.agent.find_function("exec") else {
            return Err(Diagnostic::error(missing).help(help).at(at));
        };
        self.lexer.warn(range, missing + ", so the call is left to the host", help);
        Ok(exec)
    }

    /// The error for `(<id> ^...` where a value should be.
    fn unclosed_action(&self, id: Range<usize>) -> Diagnostic {
        Diagnostic::error("this action stands inside the one before it")
            .help("close that one with `)`: actions do not nest")
            .at(self.lexer.locate(id))
    }

    fn check_call(&self, function: FunctionId, count: usize, stands_alone: bool, name: Range<usize>) -> Parsed<()> {
        let signature = self.agent.signature(function);
        let (fault, help) = match signature.arguments {
            _ if stands_alone && !signature.stands_alone => {
                ("gives a value, and is not an action".to_owned(), "use it as a value: `(<id> ^attribute (...))`")
            }
            _ if !stands_alone && !signature.gives_value => {
                ("is an action, and gives no value".to_owned(), "close the action before it with `)`")
            }
            Some(wanted) if wanted != count => {
                let noun = if wanted == 1 { "argument" } else { "arguments" };
                (
                    format!("takes {wanted} {noun}, but is given {count}"),
                    "check the arguments, and where its `)` stands",
                )
            }
            _ => return Ok(()),
        };
        Err(Diagnostic::error(format!("`{}` {fault}", signature.name)).help(help).at(self.lexer.locate(name)))
    }
}
