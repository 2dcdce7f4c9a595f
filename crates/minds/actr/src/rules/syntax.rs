//! Splits a rule's text into statements, and checks each on its own.

use crate::buffers::{BufferId, RETRIEVAL, queries_of};
use crate::engine::Engine;
use crate::output::written;
use crate::spec::{Mistake, Parsed, Pattern, Relation, Token, is_variable, quoting};
use mindwright_core::Diagnostic;
use mindwright_lisp::{Lisp, Val};
use serde::{Deserialize, Serialize};

const COMMANDS: [&str; 7] = ["!EVAL!", "!SAFE-EVAL!", "!BIND!", "!SAFE-BIND!", "!MV-BIND!", "!OUTPUT!", "!STOP!"];

/// A condition or an action.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Statement {
    /// One of `= ? + - * @ !`.
    pub sign: char,
    pub head: Token,
    /// Unless the sign is `!`.
    pub buffer: BufferId,
    /// What follows the head, as written.
    pub items: Vec<Token>,
    pub patterns: Vec<Pattern>,
    /// The chunk or variable of an indirect action.
    pub chunk: Option<Token>,
}

impl Statement {
    /// The warning `lead`, this statement as a list, and `end`.
    fn quoted(&self, lisp: &mut Lisp, lead: &str, end: &str) -> String {
        quoting(lisp, lead, &[&[self.head], &self.items[..]].concat(), end)
    }

    fn wrong<T>(&self, lisp: &mut Lisp, [lead, end]: [&str; 2], problem: Diagnostic) -> Parsed<T> {
        Err(Mistake::new(self.quoted(lisp, lead, end), self.head, problem))
    }
}

/// The reader of one rule, with the warnings that it has for a rule that can be defined all the same.
pub(super) struct Parser<'a> {
    pub engine: &'a mut Engine,
    pub lisp: &'a mut Lisp,
    pub name: Val,
    pub warnings: Vec<String>,
}

impl Parser<'_> {
    fn statement_at(&mut self, head: Token) -> Option<Statement> {
        let word = self.lisp.word(head.value);
        let sign = word.chars().next().filter(|sign| "=?+-*@!".contains(*sign))?;
        let buffer = match sign {
            '!' => COMMANDS.contains(&word).then_some(0)?,
            _ => {
                let name = word[1..].strip_suffix('>').filter(|name| !name.is_empty())?.to_owned();
                self.engine.find_buffer(self.lisp, &name).or_else(|| self.engine.open_buffer(self.lisp, &name))?
            }
        };
        Some(Statement { sign, head, buffer, items: Vec::new(), patterns: Vec::new(), chunk: None })
    }

    fn statements(&mut self, tokens: &[Token], side: &str) -> Parsed<Vec<Statement>> {
        let mut statements: Vec<Statement> = Vec::new();
        for token in tokens {
            match (self.statement_at(*token), statements.last_mut()) {
                (Some(statement), _) => statements.push(statement),
                (None, Some(last)) => last.items.push(*token),
                (None, None) => {
                    let problem = self.unknown_head(*token).unwrap_or_else(|| {
                        Diagnostic::error(format!(
                            "expected a buffer such as `=goal>`, found `{}`",
                            written(self.lisp, token.value)
                        ))
                    });
                    return Err(Mistake::new(format!("First item on {side} is not a valid command"), *token, problem));
                }
            }
        }
        Ok(statements)
    }

    /// The problem with a token that looks like the start of a statement and is not one.
    fn unknown_head(&self, token: Token) -> Option<Diagnostic> {
        let word = self.lisp.word(token.value);
        if word.len() > 2 && word.starts_with('!') && word.ends_with('!') {
            let problem = Diagnostic::error(format!("there is no command `{}`", word.to_lowercase()));
            return Some(problem.suggest(word, COMMANDS.map(str::to_lowercase)));
        }
        let name =
            word.strip_prefix(['=', '?', '+', '-', '*', '@'])?.strip_suffix('>').filter(|name| name.len() > 1)?;
        Some(self.engine.no_such_buffer(self.lisp, name))
    }

    /// Blames a misspelt head among a statement's items, as that is what made it wrong.
    fn blame(&self, statement: &Statement, mut mistake: Box<Mistake>) -> Box<Mistake> {
        if let Some((item, problem)) = statement.items.iter().find_map(|item| Some((item, self.unknown_head(*item)?))) {
            (mistake.position, mistake.problem) = (item.position, problem);
        }
        mistake
    }

    /// The conditions, with the Lisp ones first, as the reference prints them.
    pub fn conditions(&mut self, tokens: &[Token]) -> Parsed<Vec<Statement>> {
        let mut statements = self.statements(tokens, "LHS")?;
        for index in 0..statements.len() {
            let (earlier, [statement, ..]) = statements.split_at_mut(index) else { break };
            self.condition(statement, earlier).map_err(|mistake| self.blame(statement, mistake))?;
        }
        statements.sort_by_key(|statement| statement.sign != '!');
        Ok(statements)
    }

    pub fn actions(&mut self, tokens: &[Token], conditions: &[Statement]) -> Parsed<Vec<Statement>> {
        let mut statements = self.statements(tokens, "RHS")?;
        for statement in &mut statements {
            self.action(statement, conditions).map_err(|mistake| self.blame(statement, mistake))?;
        }
        Ok(statements)
    }

    fn condition(&mut self, statement: &mut Statement, earlier: &[Statement]) -> Parsed<()> {
        let (lisp, head) = (&mut *self.lisp, statement.head);
        let name = written(lisp, head.value);
        if statement.sign != '!' && earlier.iter().any(|other| other.head.value == head.value) {
            let problem = Diagnostic::error(format!("`{name}` occurs twice among the conditions")).help("join the two");
            return Err(Mistake::new(format!("Only one {} condition allowed.", lisp.show(head.value)), head, problem));
        }
        match (statement.sign, statement.items.len()) {
            ('!', _) if !matches!(&*name, "!output!" | "!stop!") => self.command(statement),
            ('=', 1) | ('?', 0 | 1) => {
                let problem = Diagnostic::error(format!("`{name}` needs pairs of a name and a value"));
                statement.wrong(lisp, ["Insufficient conditions specified in ", ""], problem)
            }
            ('=', _) => {
                self.slots(statement, ["Invalid syntax in ", " condition."], "tests")?;
                self.no_parameters(statement, ["Request parameters not allowed in production conditions: ", ""])
            }
            ('?', _) => self.queries(statement),
            _ => {
                let problem = Diagnostic::error(format!("`{name}` is an action")).help("actions go after `==>`");
                statement.wrong(lisp, ["Invalid condition: ", ""], problem)
            }
        }
    }

    fn action(&mut self, statement: &mut Statement, conditions: &[Statement]) -> Parsed<()> {
        let (name, lisp) = (written(self.lisp, statement.head.value), &mut *self.lisp);
        let tested = conditions.iter().any(|condition| condition.sign == '=' && condition.buffer == statement.buffer);
        match (statement.sign, &statement.items[..]) {
            ('!', _) => self.command(statement),
            ('?', _) => {
                let problem = Diagnostic::error(format!("`{name}` is a query")).help("queries go before `==>`");
                statement.wrong(lisp, ["Invalid action: ", ""], problem)
            }
            ('-', []) => Ok(()),
            ('-', _) => statement.wrong(
                lisp,
                ["Invalid - buffer command: ", ""],
                Diagnostic::error(format!("nothing may follow `{name}`")),
            ),
            ('=' | '*', _) if !tested => {
                let problem = Diagnostic::error(format!("`{name}` changes a buffer that the rule does not test"));
                let problem = problem.help(format!("add `={}` to the conditions", &name[1..]));
                statement.wrong(lisp, ["Buffer modification action for untested buffer ", "."], problem)
            }
            (_, [only]) => self.indirect(statement, *only),
            ('+', _) => {
                self.slots(statement, ["Invalid buffer request ", "."], "action has")?;
                if statement.buffer == RETRIEVAL {
                    Ok(())
                } else {
                    self.no_parameters(statement, ["Invalid request parameters in request ", "."])
                }
            }
            (sign, _) => {
                let lead = if sign == '@' { "Invalid buffer overwrite " } else { "Invalid buffer modification " };
                self.slots(statement, [lead, "."], "action has")?;
                if statement.patterns.iter().any(|pattern| pattern.relation != Relation::Is) {
                    let problem = Diagnostic::error(format!("`{name}` sets slots, so it cannot compare them"));
                    return statement.wrong(self.lisp, [lead, "."], problem);
                }
                self.no_parameters(statement, ["Invalid request parameters in modification action ", "."])
            }
        }
    }

    /// An action that names a chunk; in a request, perhaps in a list with request parameters.
    fn indirect(&mut self, statement: &mut Statement, only: Token) -> Parsed<()> {
        let listed = statement.sign == '+' && only.value.is_cons();
        let parts = if listed { crate::spec::tokens(self.lisp, only.value).unwrap_or_default() } else { vec![only] };
        let description = self.engine.describe(self.lisp, parts.get(1..).unwrap_or_default()).ok();
        let patterns = description.map(|description| description.patterns);
        let patterns =
            patterns.filter(|patterns| patterns.iter().all(|pattern| self.lisp.is_keyword(pattern.slot.value)));
        let (Some(patterns), Some(chunk)) = (patterns, parts.first().filter(|chunk| chunk.value.is_symbol())) else {
            let problem = Diagnostic::error(format!(
                "expected a chunk or a variable, found `{}`",
                written(self.lisp, only.value)
            ));
            return statement.wrong(
                self.lisp,
                ["Invalid single operator modification action: ", ".  Must be a variable or chunk name."],
                problem,
            );
        };
        (statement.chunk, statement.patterns) = (Some(*chunk), patterns);
        Ok(())
    }

    fn command(&mut self, statement: &Statement) -> Parsed<()> {
        let (lisp, items) = (&mut *self.lisp, &statement.items[..]);
        let variables = |list: Val| list.is_cons() && lisp.iter(list).all(|item| is_variable(lisp, item));
        let (kind, usage) = match (lisp.word(statement.head.value), items) {
            ("!EVAL!" | "!SAFE-EVAL!" | "!OUTPUT!", [_]) | ("!STOP!", []) => return Ok(()),
            ("!BIND!" | "!SAFE-BIND!", [variable, _]) if is_variable(lisp, variable.value) => return Ok(()),
            ("!MV-BIND!", [list, _]) if variables(list.value) => return Ok(()),
            ("!BIND!" | "!SAFE-BIND!", _) => ("bind", "a variable and one form"),
            ("!MV-BIND!", _) => ("mv-bind", "a list of variables and one form"),
            ("!STOP!", _) => ("stop", "nothing"),
            ("!OUTPUT!", _) => ("OUTPUT", "one item or list"),
            _ => ("eval", "one form"),
        };
        let problem = Diagnostic::error(format!("`{}` is followed by {usage}", written(lisp, statement.head.value)));
        statement.wrong(lisp, [&format!("Invalid {kind} command: "), ""], problem)
    }

    fn no_parameters(&mut self, statement: &Statement, warning: [&str; 2]) -> Parsed<()> {
        let valid = self.engine.request_parameters(self.lisp, statement.buffer);
        let foreign = |name: Val| {
            self.lisp.is_keyword(name)
                && (statement.sign != '+' || valid.iter().all(|valid| valid != self.lisp.word(name)))
        };
        let Some(pattern) = statement.patterns.iter().find(|pattern| foreign(pattern.slot.value)) else {
            return Ok(());
        };
        let name = written(self.lisp, pattern.slot.value);
        statement.wrong(self.lisp, warning, Diagnostic::error(format!("`{name}` belongs in a `+retrieval>` request")))
    }

    /// Reads the slots of a statement, and declares those that are new.
    fn slots(&mut self, statement: &mut Statement, [lead, end]: [&str; 2], verb: &str) -> Parsed<()> {
        let (name, engine, lisp) = (self.lisp.show(self.name), &mut *self.engine, &mut *self.lisp);
        let description = engine
            .describe(lisp, &statement.items)
            .map_err(|mistake| mistake.after(statement.quoted(lisp, lead, end)))?;
        statement.patterns = description.patterns;
        let bodily = engine.check_against_world(lisp, statement);
        let (mut new, mut foreign) = (Vec::new(), Vec::new());
        for Pattern { slot, .. } in &statement.patterns {
            let (schema, kind) = (&engine.model.schema, description.kind);
            let known = schema.slot(slot.value).is_some();
            if lisp.word(slot.value).starts_with(['=', ':'])
                || known && kind.is_none_or(|kind| schema.allows(kind, slot.value))
            {
                continue;
            }
            if !bodily {
                engine.report(lisp, slot.position, schema.undeclared(lisp, kind, slot.value));
            }
            match kind {
                Some(kind) if known => foreign.push(format!(
                    "Production {name} {verb} invalid slot {} for type {}.",
                    lisp.show(slot.value),
                    lisp.show(kind)
                )),
                _ => {
                    engine.model.schema.edit().extend(slot.value);
                    new.insert(0, *slot);
                }
            }
        }
        if !new.is_empty() {
            self.warnings.push(quoting(
                lisp,
                &format!("Production {name} uses previously undefined slots "),
                &new,
                ".",
            ));
        }
        self.warnings.extend(foreign.into_iter().rev());
        Ok(())
    }

    fn queries(&mut self, statement: &mut Statement) -> Parsed<()> {
        let (lisp, known) = (&mut *self.lisp, queries_of(statement.buffer));
        let invalid = |lisp: &mut Lisp, mistake: Box<Mistake>| {
            mistake.after(statement.quoted(lisp, "Invalid syntax in ", " condition."))
        };
        let patterns = self.engine.describe(lisp, &statement.items).map_err(|mistake| invalid(lisp, mistake))?.patterns;
        for &Pattern { relation, slot, value } in &patterns {
            let (word, name) = (lisp.word(slot.value), written(lisp, slot.value));
            let own = self.engine.own_queries(lisp, statement.buffer).iter().any(|query| query == word);
            if !own && word != "ERROR" && known.iter().all(|query| query.0 != word) {
                let names: mindwright_core::Set<String> = known.iter().map(|query| query.0.to_lowercase()).collect();
                let problem = Diagnostic::error(format!("this buffer has no query `{name}`")).suggest(&name, names);
                let warning = format!("Invalid query name {} in call to define-query-spec.", lisp.show(slot.value));
                return Err(invalid(lisp, Mistake::new(warning, slot, problem)));
            }
            if relation.is_order() {
                let problem = Diagnostic::error("a query can only be negated, with `-`");
                return statement.wrong(lisp, ["Invalid buffer query uses modifiers other than = or -: ", ""], problem);
            }
            if !own
                && !is_variable(lisp, value.value)
                && self.engine.standard_query(lisp, statement.buffer, slot.value, value.value).is_none()
            {
                let (given, valid) = (written(lisp, value.value), known.iter().filter(|query| query.0 == word));
                let problem = Diagnostic::error(format!("the query `{name}` is never `{given}`"));
                self.engine.report(
                    lisp,
                    value.position,
                    problem.suggest(&given, valid.map(|query| query.1.to_lowercase())),
                );
            }
        }
        statement.patterns = patterns;
        Ok(())
    }
}
