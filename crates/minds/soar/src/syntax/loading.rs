//! Adds rules from their text, and says why one is refused.

use super::Lexer;
use super::mending::{Repair, mend};
use super::parser::{Parsed, Parser};
use crate::agent::Agent;
use crate::commands::{Reply, Word};
use crate::matcher::Flaw;
use crate::production::{Action, Class, Expression, Kind, Production, Term, Variable};
use mindwright_core::{Diagnostic, Diagnostics, Span};

const CONNECT: &str = "check its spelling, make it the value of another condition, or put `state` before it";
const BIND: &str = "check its spelling, or test it in a condition that is not negated";

/// The command `sp`, which adds one rule.
pub(crate) fn sp(agent: &mut Agent, words: &[Word]) -> Reply {
    let body = only_word("sp", words)?;
    agent.load_rule(Lexer::new(&body.text, &body.span)?)?;
    Ok(String::new())
}

pub(super) fn only_word<'a>(command: &str, words: &'a [Word]) -> Parsed<&'a Word> {
    let help = format!("write `{command} {{name conditions --> actions}}`, with the first brace on the same line");
    match words {
        [body] => Ok(body),
        [] => Err(Diagnostic::error(format!("`{command}` needs a rule")).help(help)),
        [first, extra, ..] if first.text.contains(char::is_whitespace) => {
            let help = "check for a `}` too many inside the rule; a comment here starts with `;#`";
            Err(Diagnostic::error("the rule has ended before this").help(help).at(extra.locate()))
        }
        [first, ..] => Err(Diagnostic::error("the whole rule goes in braces").help(help).at(first.locate())),
    }
}

impl Agent {
    /// Reads a rule as it stands between the braces of `sp`, without checking that it can be matched.
    pub fn parse_rule(&mut self, span: &Span) -> Result<Production, Diagnostics> {
        let mut parser = Parser::new(self, Lexer::new(&span.source.text()[span.range.clone()], span)?);
        parser.read()?;
        Ok(parser.rule)
    }

    /// Adds a rule in place of any with its name. The old one goes even if the new one is refused.
    pub(super) fn load_rule(&mut self, lexer: Lexer) -> Parsed<()> {
        let mut parser = Parser::new(self, lexer);
        let read = parser.read();
        if let Some(old) = parser.agent.rules.find(parser.rule.name) {
            parser.agent.excise(old);
        }
        let added = read.and_then(|()| parser.add());
        parser.lexer.warnings.into_iter().for_each(|warning| parser.agent.warn(warning));
        added
    }
}

impl Parser<'_> {
    fn add(&mut self) -> Parsed<()> {
        if self.rule.class == Class::Template && !is_template(&self.rule) {
            let help = "give it the single action `(<s> ^operator <o> = 0)`, with a number or a variable";
            return Err(self.refusal("a template makes one numeric preference, and nothing else").help(help));
        }
        for repair in mend(&mut self.rule).map_err(|flaw| self.explain(&flaw))? {
            let (variable, fault, help) = match repair {
                Repair::MadeState(variable) => {
                    (variable, "is not connected to a state, so it matches only states", CONNECT)
                }
                Repair::Loose(variable) => {
                    (variable, "is not connected to a state, so it stands for any object", CONNECT)
                }
                Repair::Dropped(variable) => {
                    (variable, "is compared with, but nothing binds it, so that test is ignored", BIND)
                }
            };
            self.lexer.warn(self.range_of(variable), self.describe(variable, fault), help);
        }
        let plan = self.agent.plan_rule(&mut self.rule).map_err(|flaw| self.explain(&flaw))?;
        if let Err(same) = self.agent.add_planned_rule(std::mem::take(&mut self.rule), plan) {
            let name = self.agent.show(self.agent.rules[same].production.name);
            let message = format!("this rule is the same as `{name}`, and is ignored");
            self.lexer.warn(self.name_range.clone(), message, "remove one of the two");
        }
        Ok(())
    }

    fn refusal(&self, message: &str) -> Diagnostic {
        Diagnostic::error(message).at(self.lexer.locate(self.name_range.clone()))
    }

    fn describe(&self, variable: Variable, fault: &str) -> String {
        format!("`<{}>` {fault}", self.agent.show(self.rule.variables[variable as usize]))
    }

    fn about(&self, variable: Variable, fault: &str) -> Diagnostic {
        Diagnostic::error(self.describe(variable, fault)).at(self.lexer.locate(self.range_of(variable)))
    }

    fn explain(&self, flaw: &Flaw) -> Diagnostic {
        match flaw {
            Flaw::Unconnected(loose) if let Some(first) = loose.first() => self
                .about(*first, "is not connected to a state")
                .help(CONNECT),
            Flaw::Floating(loose) if let Some(first) = loose.first() => self
                .about(*first, "is used by an action, but nothing binds it")
                .help("check its spelling, test it in a condition that is not negated, or make it the value of another action"),
            Flaw::Unbound(variable) => self
                .about(*variable, "is compared with, but nothing binds it")
                .help(BIND),
            Flaw::TooLong => self.refusal("this rule has too many conditions").help("split it into several rules"),
            _ => self
                .refusal("this rule tests no state")
                .help("start it with a condition that is not negated, such as `(state <s> ^type state)`"),
        }
    }
}

fn is_template(rule: &Production) -> bool {
    match rule.actions[..] {
        [Action::Prefer { kind: Kind::IndifferentTo, referent: Some(Expression::Term(term)), .. }] => {
            !matches!(term, Term::Constant(value) if !value.is_number())
        }
        _ => false,
    }
}
