//! Splits a rule's text into statements, and checks each on its own.

use super::Rule;
use super::patterns::Note;
use crate::buffers::BufferId;
use crate::engine::Engine;
use crate::output::written;
use crate::spec::{Mistake, Parsed, Pattern, Relation, Token, is_variable, quoting, tokens};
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
    pub(super) fn quoted(&self, lisp: &mut Lisp, lead: &str, end: &str) -> String {
        quoting(lisp, lead, &[&[self.head], &self.items[..]].concat(), end)
    }

    /// Whether it is the query `buffer failure`, among others.
    pub(super) fn asks_for_failure(&self, lisp: &Lisp) -> bool {
        let words =
            |pattern: &Pattern| (pattern.relation, lisp.word(pattern.slot.value), lisp.word(pattern.value.value));
        self.sign == '?' && self.patterns.iter().any(|pattern| words(pattern) == (Relation::Is, "BUFFER", "FAILURE"))
    }

    fn wrong<T>(&self, lisp: &mut Lisp, [lead, end]: [&str; 2], problem: Diagnostic) -> Parsed<T> {
        Err(Mistake::new(self.quoted(lisp, lead, end), self.head, problem))
    }
}

/// The reader of one rule.
pub(super) struct Parser<'a> {
    pub engine: &'a mut Engine,
    pub lisp: &'a mut Lisp,
    pub name: Val,
    /// The warnings so far, which are printed once it is known whether the rule can be defined.
    pub warnings: Vec<String>,
    /// What was amiss with the slots of the side being read.
    pub notes: Vec<Note>,
    /// Whether this side has been read before, so that its notes are known.
    pub familiar: bool,
    /// Whether it is the side of the actions.
    pub acting: bool,
}

/// A stable merge sort. `before` need not be a full order, and the result is then the same as SBCL's.
fn merge_sort<T>(mut items: Vec<T>, before: &impl Fn(&T, &T) -> bool) -> Vec<T> {
    if items.len() < 2 {
        return items;
    }
    let (mut merged, second) = (Vec::with_capacity(items.len()), items.split_off(items.len() / 2));
    let [mut first, mut second] = [items, second].map(|half| merge_sort(half, before).into_iter().peekable());
    while let (Some(a), Some(b)) = (first.peek(), second.peek()) {
        merged.extend(if before(b, a) { second.next() } else { first.next() });
    }
    merged.extend(first.chain(second));
    merged
}

impl Parser<'_> {
    pub fn rule(&mut self, all: &[Token]) -> Parsed<Rule> {
        let (name, mut start) = (all.first().copied().unwrap_or_default(), all.len().min(1));
        if !name.value.is_symbol() {
            let problem = Diagnostic::error("a rule starts with its name");
            return Err(Mistake::new("Production name must be a symbol.".into(), name, problem));
        }
        let documentation = all.get(1).map(|second| second.value).filter(|text| self.lisp.as_str(*text).is_some());
        start += usize::from(documentation.is_some());
        let rest = &all[start..];
        let Some(arrow) = rest.iter().position(|token| self.lisp.word(token.value) == "==>") else {
            let problem =
                Diagnostic::error("this rule has no `==>`").help("put `==>` between its conditions and its actions");
            return Err(Mistake::new("Production is missing the ==> separator.".into(), name, problem));
        };
        let (conditions, mut notes) = self.side(&rest[..arrow], |parser| parser.conditions(&rest[..arrow]))?;
        self.acting = true;
        let (actions, more) = self.side(rest, |parser| parser.actions(&rest[arrow + 1..], &conditions))?;
        notes.extend(more);
        let mut rule = Rule { name, documentation: documentation.into(), conditions, actions, ..Rule::default() };
        (rule.context.form, rule.context.notes) = (all.iter().map(|token| token.value).collect(), notes);
        Ok(rule)
    }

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

    /// The conditions in the order that the reference prints them: Lisp first, and searches after other buffers.
    fn conditions(&mut self, tokens: &[Token]) -> Parsed<Vec<Statement>> {
        let mut statements = self.statements(tokens, "LHS")?;
        for index in 0..statements.len() {
            let (earlier, [statement, ..]) = statements.split_at_mut(index) else { break };
            self.condition(statement, earlier).map_err(|mistake| self.blame(statement, mistake))?;
        }
        let searches = |statement: &Statement| self.engine.is_searchable(statement.buffer);
        Ok(merge_sort(statements, &|a, b| match (a.sign, b.sign) {
            ('=', '=') => !searches(a) && searches(b),
            (first, second) => first == '!' && second != '!',
        }))
    }

    fn actions(&mut self, tokens: &[Token], conditions: &[Statement]) -> Parsed<Vec<Statement>> {
        let mut statements = self.statements(tokens, "RHS")?;
        for statement in &mut statements {
            self.action(statement, conditions).map_err(|mistake| self.blame(statement, mistake))?;
        }
        statements.retain(|statement| statement.sign != '?');
        Ok(statements)
    }

    fn condition(&mut self, statement: &mut Statement, earlier: &[Statement]) -> Parsed<()> {
        let (lisp, head) = (&mut *self.lisp, statement.head);
        if "=?".contains(statement.sign) && earlier.iter().any(|other| other.head.value == head.value) {
            let message = format!("`{}` occurs twice among the conditions", written(lisp, head.value));
            let warning = format!("Only one {} condition allowed.", lisp.show(head.value));
            return Err(Mistake::new(warning, head, Diagnostic::error(message).help("join the two")));
        }
        let invalid = ["Invalid syntax in ", " condition."];
        match (statement.sign, statement.items.len()) {
            ('!', _) if !matches!(lisp.word(head.value), "!OUTPUT!" | "!STOP!") => self.command(statement),
            ('=', 1) | ('?', 0 | 1) => {
                let message = format!("`{}` needs pairs of a name and a value", written(lisp, head.value));
                statement.wrong(lisp, ["Insufficient conditions specified in ", ""], Diagnostic::error(message))
            }
            ('=', _) => {
                self.slots(statement, invalid, ["Request parameters not allowed in production conditions: ", ""])
            }
            ('?', _) => self.queries(statement, invalid),
            _ => {
                let problem = Diagnostic::error(format!("`{}` is an action", written(lisp, head.value)));
                statement.wrong(lisp, ["Invalid condition: ", ""], problem.help("actions go after `==>`"))
            }
        }
    }

    fn action(&mut self, statement: &mut Statement, conditions: &[Statement]) -> Parsed<()> {
        let (lisp, head) = (&mut *self.lisp, statement.head);
        let keeps = statement.sign == '=' && statement.items.is_empty();
        let tested = conditions.iter().any(|condition| {
            condition.buffer == statement.buffer && (condition.sign == '=' || keeps && condition.asks_for_failure(lisp))
        });
        match (statement.sign, &statement.items[..]) {
            ('!', _) => self.command(statement),
            ('?', _) => {
                let problem =
                    Diagnostic::error(format!("`{}` is a query, and is ignored here", written(lisp, head.value)));
                self.engine.report(lisp, head.position, problem.help("queries go before `==>`"));
                Ok(())
            }
            ('-', []) => Ok(()),
            ('-', _) => {
                let problem = Diagnostic::error(format!("nothing may follow `{}`", written(lisp, head.value)));
                statement.wrong(lisp, ["Invalid - buffer command: ", ""], problem)
            }
            ('=' | '*', _) if !tested => {
                let name = written(lisp, head.value);
                let problem = Diagnostic::error(format!("`{name}` changes a buffer that the rule does not test"));
                let problem = problem.help(format!("add `={}` to the conditions", &name[1..]));
                statement.wrong(lisp, ["Buffer modification action for untested buffer ", "."], problem)
            }
            (_, [only]) => self.indirect(statement, *only),
            ('+', _) => {
                self.slots(statement, ["Invalid buffer request ", "."], ["Invalid request parameters in request ", "."])
            }
            ('@', _) => self.slots(
                statement,
                ["Invalid buffer overwrite ", "."],
                ["Request parameters used in overwrite action ", "."],
            ),
            _ => self.slots(
                statement,
                ["Invalid buffer modification ", "."],
                ["Invalid request parameters in modification action ", "."],
            ),
        }
    }

    /// An action that names a chunk; in a request, perhaps in a list with request parameters.
    fn indirect(&mut self, statement: &mut Statement, only: Token) -> Parsed<()> {
        let listed = statement.sign == '+' && only.value.is_list();
        let parts = if listed { tokens(self.lisp, only.value).unwrap_or_default() } else { vec![only] };
        let chunk = parts.first().copied().unwrap_or(only);
        let wording = match statement.sign {
            _ if listed => [
                "Invalid indirect request list: ",
                ".  Must be a list with a chunk or variable and a valid request parameters settings.",
            ],
            '@' => ["Invalid overwrite action: ", ".  Must provide a variable or chunk name."],
            _ => ["Invalid single operator modification action: ", ".  Must be a variable or chunk name."],
        };
        let patterns = self.patterns(parts.get(1..).unwrap_or_default(), None);
        statement.patterns =
            patterns.map_err(|mistake| mistake.after(statement.quoted(self.lisp, wording[0], wording[1])))?;
        if !is_variable(self.lisp, chunk.value) && self.engine.model.chunks.find(chunk.value).is_none() {
            let message = format!("expected a chunk or a variable, found `{}`", written(self.lisp, chunk.value));
            return statement.wrong(self.lisp, wording, Diagnostic::error(message));
        }
        statement.chunk = Some(chunk);
        self.vet_parameters(statement, wording)
    }

    fn command(&mut self, statement: &Statement) -> Parsed<()> {
        let (lisp, items) = (&mut *self.lisp, &statement.items[..]);
        let variables = |list: Val| list.is_list() && lisp.iter(list).all(|item| is_variable(lisp, item));
        let word = lisp.word(statement.head.value);
        let (kind, usage) = match (word, items) {
            ("!EVAL!" | "!SAFE-EVAL!" | "!OUTPUT!", [_]) | ("!STOP!", []) => return Ok(()),
            ("!BIND!" | "!SAFE-BIND!", [variable, _]) if is_variable(lisp, variable.value) => return Ok(()),
            ("!MV-BIND!", [list, _]) if variables(list.value) => return Ok(()),
            ("!BIND!" | "!SAFE-BIND!", _) => ("bind", "a variable and one form"),
            ("!MV-BIND!", _) => ("mv-bind", "a list of variables and one form"),
            ("!STOP!", _) => ("stop", "nothing"),
            ("!OUTPUT!", _) => ("eval", "one item or list"),
            _ => ("eval", "one form"),
        };
        let problem = Diagnostic::error(format!("`{}` is followed by {usage}", word.to_lowercase()));
        if self.acting && kind == "eval" {
            let lead = format!("Invalid {} command: ", word.trim_matches('!'));
            return Err(Mistake::new(quoting(lisp, &lead, items, ""), statement.head, problem));
        }
        statement.wrong(lisp, [&format!("Invalid {kind} command: "), ""], problem)
    }

    /// Request parameters belong in requests, to the buffer that has them.
    pub(super) fn vet_parameters(&mut self, statement: &Statement, wording: [&str; 2]) -> Parsed<()> {
        for name in statement.patterns.iter().map(|pattern| pattern.slot.value) {
            if !self.lisp.is_keyword(name) {
                continue;
            }
            let (valid, requests) =
                (self.engine.request_parameters(self.lisp, statement.buffer), "+*".contains(statement.sign));
            if !requests || valid.iter().all(|valid| valid != self.lisp.word(name)) {
                let place = if requests { "to another buffer" } else { "and nowhere else" };
                let message = format!("`{}` belongs in a request {place}", written(self.lisp, name));
                return statement.wrong(self.lisp, wording, Diagnostic::error(message));
            }
        }
        Ok(())
    }
}
