//! Reads a rule's conditions, and spells out their paths, lists of values and nested objects.

use super::Token;
use super::parser::{Parsed, Parser};
use crate::production::{Check, Condition, Field, Pattern, Relation, Term};
use mindwright_core::Diagnostic;

const COMPUTE_FIRST: &str = "compute it in another rule's action, and test the result";

/// The tests of one field, which may not say what it equals.
#[derive(Default)]
struct Tests {
    term: Option<Term>,
    checks: Vec<Check>,
}

/// The tests before the first attribute in round brackets.
struct Head {
    id: Field,
    is_state: bool,
}

fn has(id: Term, attribute: Field, value: Field, acceptable: bool) -> Condition {
    Condition::Has(Pattern { fields: [id.into(), attribute, value], is_state: false, acceptable })
}

/// Replaces the conditions from `start` on with their negation. Two negations cancel.
fn negate(conditions: &mut Vec<Condition>, start: usize) {
    match <[Condition; 1]>::try_from(conditions.split_off(start)) {
        Ok([Condition::Has(pattern)]) => conditions.push(Condition::Lacks(pattern)),
        Ok([Condition::Lacks(pattern)]) => conditions.push(Condition::Has(pattern)),
        Ok([Condition::LacksAll(inner)]) => conditions.extend(inner),
        Err(several) => conditions.push(Condition::LacksAll(several)),
    }
}

impl Head {
    /// Gives its tests to the first of its conditions that must match, or failing that to each negation.
    fn apply(&self, conditions: &mut [Condition]) {
        let is_own = |pattern: &Pattern| pattern.fields[0].term == self.id.term;
        let chosen = match conditions.iter().position(|condition| condition.positive().is_some_and(is_own)) {
            Some(first) => &mut conditions[first..=first],
            None => conditions,
        };
        for condition in chosen {
            match condition {
                Condition::LacksAll(inner) => self.apply(inner),
                Condition::Has(pattern) | Condition::Lacks(pattern) if is_own(pattern) => {
                    pattern.is_state |= self.is_state;
                    pattern.fields[0].checks.extend_from_slice(&self.id.checks);
                }
                _ => {}
            }
        }
    }
}

impl Parser<'_> {
    /// Reads one condition or more.
    pub fn conditions(&mut self) -> Parsed<Vec<Condition>> {
        let mut conditions = Vec::new();
        loop {
            let (start, is_negated) = (conditions.len(), self.lexer.take(&Token::Minus)?);
            match self.lexer.token {
                Token::OpenBrace => {
                    self.open()?;
                    conditions.append(&mut self.conditions()?);
                    if !self.close(&Token::CloseBrace)? {
                        return Err(self.unclosed("{", "}"));
                    }
                }
                Token::Open => {
                    let head = self.head('s')?;
                    self.attributes(&head, &mut conditions)?;
                }
                _ => return Err(self.no_condition()),
            }
            if is_negated {
                negate(&mut conditions, start);
            }
            if !matches!(self.lexer.token, Token::Minus | Token::Open | Token::OpenBrace) {
                return Ok(conditions);
            }
        }
    }

    fn no_condition(&self) -> Diagnostic {
        self.lexer.expected("`(` to start a condition").help(match self.lexer.token {
            Token::Quoted(_) => "a rule has one documentation string, straight after its name",
            Token::Caret => "a negated attribute goes inside its object's brackets: `(<s> -^name)`",
            _ => "every rule tests a state, as in `(state <s> ^type state)`",
        })
    }

    fn no_computing(&self) -> Diagnostic {
        self.lexer.error("a condition cannot compute a value").help(COMPUTE_FIRST)
    }

    /// Whether the token ends the tests of an identifier or the values of an attribute.
    fn is_past_values(&self) -> bool {
        matches!(self.lexer.token, Token::Minus | Token::Caret | Token::Close)
    }

    /// Reads from `(` to the first attribute. `letter` is for an identifier that is not named.
    fn head(&mut self, letter: char) -> Parsed<Head> {
        self.open()?;
        if matches!(self.lexer.spelling(), "+" | "*" | "/") {
            return Err(self.no_computing());
        }
        let (keyword, is_state) = (self.lexer.range.clone(), self.lexer.take(&Token::Text("state".into()))?);
        let is_impasse = !is_state && self.lexer.take(&Token::Text("impasse".into()))?;
        let (range, letter) = (self.lexer.range.clone(), if is_state { 's' } else { letter });
        let mut id = if self.is_past_values() { self.implied(letter).into() } else { self.field(letter)? };
        if let Term::Constant(value) = id.term {
            let message =
                format!("a condition starts with a variable, not with the constant `{}`", self.agent.show(value));
            let help = "write `(state <s> ^name value)` for a state, and `(<x> ^name value)` for any other object";
            return Err(Diagnostic::error(message).help(help).at(self.lexer.locate(range)));
        }
        if (is_state || is_impasse) && self.lexer.token == Token::Close {
            return Err(self
                .lexer
                .error("a state must have an attribute tested")
                .help("add `^type state`, which every state has"));
        }
        if is_impasse {
            let help = "an impasse makes a state: test `(state <s> ^impasse <kind>)`";
            self.lexer.warn(keyword, "the `impasse` test is obsolete, and never matches", help);
            id.checks.push(Check::OneOf(Vec::new()));
        }
        Ok(Head { id, is_state: is_state || is_impasse })
    }

    /// Reads from the first attribute to `)`.
    fn attributes(&mut self, head: &Head, conditions: &mut Vec<Condition>) -> Parsed<()> {
        let first = conditions.len();
        while !self.close(&Token::Close)? {
            let from = self.lexer.range.start;
            let (start, is_negated) = (conditions.len(), self.lexer.take(&Token::Minus)?);
            if !self.lexer.take(&Token::Caret)? {
                let subtracts = is_negated && matches!(self.lexer.token, Token::Int(_) | Token::Float(_));
                if subtracts || matches!(self.lexer.spelling(), "+" | "*" | "/") {
                    return Err(self.no_computing());
                }
                return Err(self.unexpected("`^` before an attribute", "write each attribute as `^name value`"));
            }
            let (id, attribute) = self.path(head.id.term, from, conditions)?;
            self.values(id, attribute, from, conditions)?;
            if is_negated {
                negate(conditions, start);
            }
        }
        if conditions.len() == first {
            self.anything(head.id.term, conditions);
        }
        if head.is_state || !head.id.checks.is_empty() {
            head.apply(&mut conditions[first..]);
        }
        Ok(())
    }

    /// Adds the condition that `id` has some attribute.
    fn anything(&mut self, id: Term, conditions: &mut Vec<Condition>) {
        conditions.push(has(id, self.implied('a').into(), self.implied('v').into(), false));
    }

    /// Adds a condition for each step of a path but the last, whose identifier and attribute it gives.
    /// It was written `from` that place on.
    fn path(&mut self, mut id: Term, from: usize, conditions: &mut Vec<Condition>) -> Parsed<(Term, Field)> {
        let mut attribute = self.field('a')?;
        while self.lexer.token == Token::Dot {
            let next = self.implied(self.initial(attribute.term));
            self.place_pattern([id, attribute.term, next], from);
            self.lexer.advance()?;
            conditions.push(has(id, attribute, next.into(), false));
            (id, attribute) = (next, self.field('a')?);
        }
        Ok((id, attribute))
    }

    /// Adds a condition for each value of an attribute, or for any value if none is written.
    fn values(&mut self, id: Term, mut attribute: Field, from: usize, conditions: &mut Vec<Condition>) -> Parsed<()> {
        let letter = self.initial(attribute.term);
        if self.is_past_values() {
            let value = self.implied(letter);
            self.place_pattern([id, attribute.term, value], from);
            conditions.push(has(id, attribute, value.into(), false));
            return Ok(());
        }
        while !self.is_past_values() {
            let place = conditions.len();
            let value =
                if self.lexer.token == Token::Open { self.object(letter, conditions)? } else { self.field(letter)? };
            if matches!(value.term, Term::Variable(_)) {
                self.warn_of_infix(COMPUTE_FIRST);
            }
            let tests = Field { term: attribute.term, checks: std::mem::take(&mut attribute.checks) };
            let acceptable = self.lexer.take(&Token::Plus)?;
            self.place_pattern([id, attribute.term, value.term], from);
            conditions.insert(place, has(id, tests, value, acceptable));
        }
        Ok(())
    }

    /// Reads a value that has attributes of its own, in round brackets.
    fn object(&mut self, letter: char, conditions: &mut Vec<Condition>) -> Parsed<Field> {
        let Head { id, is_state } = self.head(letter)?;
        self.attributes(&Head { id: id.term.into(), is_state }, conditions).map(|()| id)
    }

    /// Reads one test, or several in braces. `letter` is for the variable that it gets if it equals nothing.
    fn field(&mut self, letter: char) -> Parsed<Field> {
        let mut tests = Tests::default();
        if self.lexer.token == Token::OpenBrace {
            self.open()?;
            loop {
                if matches!(self.lexer.token, Token::Close | Token::Caret | Token::Arrow | Token::End) {
                    return Err(self.unclosed("{", "}"));
                }
                self.test(&mut tests)?;
                if self.close(&Token::CloseBrace)? {
                    break;
                }
            }
        } else {
            self.test(&mut tests)?;
        }
        Ok(Field { term: tests.term.unwrap_or_else(|| self.implied(letter)), checks: tests.checks })
    }

    fn test(&mut self, tests: &mut Tests) -> Parsed<()> {
        let check = match self.lexer.token {
            Token::OpenChoice => self.choice()?,
            Token::IsMemory(wanted) => self.lexer.advance().map(|_| Check::IsMemory(wanted))?,
            Token::Memory(number) => {
                self.lexer.advance()?;
                Check::Compare(Relation::SameMemory, Term::Constant(self.agent.symbols.int(number as i64)))
            }
            Token::Dollar => {
                self.lexer.advance()?;
                let term = self.operand()?;
                tests.term.get_or_insert(term);
                Check::Compare(Relation::Literal, term)
            }
            Token::Relation(Relation::Equal) => return self.lexer.advance().and_then(|_| self.equality(tests)),
            Token::Relation(relation) => {
                self.lexer.advance()?;
                Check::Compare(relation, self.operand()?)
            }
            _ => return self.equality(tests),
        };
        tests.checks.push(check);
        Ok(())
    }

    /// A field equals one thing. That is the first, except that a constant displaces a lone variable.
    fn equality(&mut self, tests: &mut Tests) -> Parsed<()> {
        let (range, term) = (self.lexer.range.clone(), self.operand()?);
        let displaces =
            matches!((tests.term, term), (Some(Term::Variable(_)), Term::Constant(_))) && tests.checks.is_empty();
        if tests.term.is_some() {
            let ignored = if displaces { "the variable before this one" } else { "this one" };
            let message = format!("only one equality test counts within braces, so {ignored} is ignored");
            self.lexer.warn(range, message, "to bind a variable to a constant, write `{ <x> << constant >> }`");
        }
        if displaces || tests.term.is_none() {
            tests.term = Some(term);
        }
        Ok(())
    }

    fn operand(&mut self) -> Parsed<Term> {
        self.term()?.ok_or_else(|| match self.lexer.token {
            Token::Open => self.no_computing(),
            Token::Bang => self.lexer.expected("a variable or a constant").help("\"not equal\" is written `<>`"),
            Token::CloseBrace => {
                self.lexer.expected("a variable or a constant").help("check that each `{` and `(` is closed in turn")
            }
            Token::Quoted(_) => {
                self.lexer.expected("a variable or a constant").help("a text goes between bars: `|like this|`")
            }
            Token::Plus => {
                self.lexer.expected("a variable or a constant").help("`+` follows a value, as in `^operator <o> +`")
            }
            _ => self.unexpected("a variable or a constant", "to use a sign as a symbol, write it between bars"),
        })
    }

    fn choice(&mut self) -> Parsed<Check> {
        self.open()?;
        let mut values = Vec::new();
        while !self.close(&Token::CloseChoice)? {
            values.push(self.lexer.token.constant(&mut self.agent.symbols).ok_or_else(|| {
                match self.lexer.token {
                    Token::Variable(_) => self
                        .lexer
                        .error("only constants can stand between `<<` and `>>`")
                        .help("write one rule for each variable"),
                    _ => self.unclosed("<<", ">>"),
                }
            })?);
            self.lexer.advance()?;
        }
        Ok(Check::OneOf(values))
    }
}
