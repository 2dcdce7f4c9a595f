//! Defines a rule: orders its tests, gives its variables places, and compiles its Lisp.

use super::syntax::Parser;
use super::{Effect, Expression, Merit, Rule, RuleId, SlotName, Statement, Term, Test, Variable};
use crate::buffers::Query;
use crate::engine::Engine;
use crate::output::written;
use crate::spec::{Mistake, Parsed, Pattern, Relation, Token, is_variable, quoting, tokens};
use mindwright_core::Diagnostic;
use mindwright_lisp::{Lisp, Res, Val};

/// The variables in `form`, each once, with where they stand.
fn variables_in(lisp: &Lisp, form: Token) -> Vec<Token> {
    let (mut found, mut pending) = (Vec::<Token>::new(), vec![form]);
    for _ in 0..1 << 20 {
        let Some(token) = pending.pop() else { break };
        if let Some((first, rest)) = lisp.split(token.value) {
            pending
                .extend([Token { value: rest, ..token }, Token { value: first, position: lisp.position(token.value) }]);
        } else if is_variable(lisp, token.value) && found.iter().all(|known| known.value != token.value) {
            found.push(token);
        }
    }
    found
}

struct Compiler<'a> {
    engine: &'a mut Engine,
    lisp: &'a mut Lisp,
    rule: Rule,
    /// "LHS" or "RHS".
    side: &'static str,
}

impl Engine {
    /// `p`: defines a rule and gives its name, or warns and gives `nil`.
    pub fn define_rule(&mut self, lisp: &mut Lisp, definition: Val) -> Res<Val> {
        let all = tokens(lisp, definition)?;
        let name = all.first().copied().unwrap_or_default();
        lisp.spend(8 * all.len())?;
        lisp.account(256 * all.len())?;
        let mut parser = Parser { engine: self, lisp, name: name.value, warnings: Vec::new() };
        let (parsed, mut warnings) = (parser.rule(&all), parser.warnings);
        let mut rule = match parsed.and_then(|rule| Compiler { engine: self, lisp, rule, side: "LHS" }.compile()) {
            Ok(rule) => rule,
            Err(mistake) => {
                let mut mistake = mistake.after(quoting(lisp, "No production defined for ", &all, "."));
                mistake.warnings.extend(warnings.into_iter().rev().filter(|_| self.verbose()));
                mistake
                    .warnings
                    .push(format!("--- end of warnings for undefined production {} ---", lisp.show(name.value)));
                return self.admit(lisp, *mistake).map(|()| Val::NIL);
            }
        };
        for expression in &mut rule.expressions {
            let inputs: Vec<Val> = expression.arguments.iter().map(|input| input.value(&rule.variables)).collect();
            match plain_call(lisp, expression.form, &rule.variables).filter(|_| !expression.several) {
                Some(call) => (expression.function, expression.arguments) = call,
                None => expression.function = self.compile_expression(lisp, expression, &inputs)?,
            }
        }
        warnings.drain(..).try_for_each(|warning| self.caution(lisp, &crate::output::literal(&warning), &[]))?;
        if rule.reordered {
            let text = "RHS !bind!, !eval!, and/or !output! actions of production ~s had to be reordered because of \
                interdependencies of variables.";
            self.warn(lisp, text, &[name.value])?;
            self.warn(
                lisp,
                "If those actions have side effects check the actions carefully to ensure proper operation.",
                &[],
            )?;
        }
        for statement in rule.conditions.iter().chain(&rule.actions) {
            let patterns = statement.patterns.iter().filter(|_| !"+*".contains(statement.sign));
            for value in patterns.map(|pattern| pattern.value).chain(statement.chunk) {
                if !is_variable(lisp, value.value) {
                    self.ensure_chunk(lisp, value.value)?;
                }
            }
        }
        if let Some(old) = self.model.rules.book.edit().by_name.shift_remove(&name.value) {
            self.model.rules.merits[old as usize].disabled = true;
            let problem =
                Diagnostic::warning(format!("this replaces the earlier rule `{}`", written(lisp, name.value)));
            self.report(lisp, name.position, problem);
            self.warn(lisp, "Production ~S already exists and it is being redefined.", &[name.value])?;
        }
        let (settings, rules) = (&self.model.settings, &mut self.model.rules);
        let (id, book) = (rules.merits.len() as RuleId, rules.book.edit());
        rules.merits.push(Merit { u: settings.initial_utility, action_time: settings.action_time, ..Merit::default() });
        book.network.insert(lisp, &self.model.chunks, id, &mut rule);
        book.by_name.insert(name.value, id);
        book.rules.push(rule);
        self.resolve_now();
        Ok(name.value)
    }

    fn compile_expression(&mut self, lisp: &mut Lisp, expression: &Expression, inputs: &[Val]) -> Res<Val> {
        let key = format!("{} {} {}", lisp.position(expression.form), expression.several, lisp.show(expression.form));
        if let Some(function) = self.expressions.get(&key) {
            return Ok(*function);
        }
        let mut form = open_quotes(lisp, expression.form)?;
        if expression.several {
            form = lisp.template("(multiple-value-list $0)", &[form]);
        }
        let function =
            lisp.compile(self, inputs, form).map_err(|unwind| lisp.place(unwind, lisp.position(expression.form)))?;
        // Objects that print alike may differ.
        if !key.contains("#<") && !key.contains("#:") {
            self.expressions.edit().insert(key, function);
        }
        Ok(function)
    }
}

/// The function's name and the arguments, if `form` calls a defined function with only variables and numbers.
fn plain_call(lisp: &Lisp, form: Val, variables: &[Val]) -> Option<(Val, smallvec::SmallVec<[Term; 2]>)> {
    let name = Some(lisp.first(form)).filter(|name| name.is_symbol() && lisp.function(*name).is_some())?;
    let term = |argument: Val| match variables.iter().position(|variable| *variable == argument) {
        Some(variable) => Some(Term::Variable(variable as Variable)),
        None => lisp.is_number(argument).then_some(Term::Constant(argument)),
    };
    Some((name, lisp.iter(lisp.rest(form)).map(term).collect::<Option<_>>()?))
}

/// `form` with the variables inside quoted data made to give their values, as textual replacement would.
fn open_quotes(lisp: &mut Lisp, form: Val) -> Res<Val> {
    let inside = variables_in(lisp, Token { value: form, position: 0 });
    if !form.is_cons() || inside.is_empty() {
        return Ok(form);
    }
    if lisp.word(lisp.first(form)) == "QUOTE" {
        let pairs: Vec<Val> = inside.iter().map(|token| lisp.template("(cons '$0 $0)", &[token.value])).collect();
        let pairs = lisp.list(&pairs);
        return Ok(lisp.template("(sublis (list @0) $1)", &[pairs, form]));
    }
    let (first, rest) = (lisp.first(form), lisp.rest(form));
    let parts = lisp.descend(|lisp| Ok((open_quotes(lisp, first)?, open_quotes(lisp, rest)?)))?;
    Ok(if parts == (first, rest) { form } else { lisp.cons_at(parts.0, parts.1, lisp.position(form)) })
}

impl Parser<'_> {
    fn rule(&mut self, all: &[Token]) -> Parsed<Rule> {
        let Some((name, mut rest)) = all.split_first().filter(|(name, _)| name.value.is_symbol()) else {
            let at = all.first().copied().unwrap_or_default();
            return Err(Mistake::new(
                "Production name must be a symbol.".into(),
                at,
                Diagnostic::error("a rule starts with its name"),
            ));
        };
        let documented = rest.first().is_some_and(|first| self.lisp.as_str(first.value).is_some());
        let documentation = if documented { rest.split_off_first().map(|text| text.value) } else { None }.into();
        let Some(arrow) = rest.iter().position(|token| self.lisp.word(token.value) == "==>") else {
            let problem =
                Diagnostic::error("this rule has no `==>`").help("put `==>` between its conditions and its actions");
            return Err(Mistake::new("Production is missing the ==> separator.".into(), *name, problem));
        };
        let conditions = self.conditions(&rest[..arrow])?;
        let actions = self.actions(&rest[arrow + 1..], &conditions)?;
        Ok(Rule { name: *name, documentation, conditions, actions, ..Rule::default() })
    }
}

impl Compiler<'_> {
    fn compile(mut self) -> Parsed<Rule> {
        let (mut conditions, actions) =
            (std::mem::take(&mut self.rule.conditions), std::mem::take(&mut self.rule.actions));
        self.add_implicit_queries(&mut conditions, &actions);
        self.tests(&conditions, &actions)?;
        self.side = "RHS";
        self.effects(&conditions, &actions)?;
        let copies_chunks = actions.iter().any(|action| action.chunk.is_some() && "=*".contains(action.sign));
        let only_requests = actions.iter().all(|action| action.sign == '+' && action.chunk.is_none());
        Ok(Rule { conditions, actions, copies_chunks, only_requests, ..self.rule })
    }

    fn listed(&self, list: Val, statement: &Statement) -> bool {
        self.lisp.iter(list).any(|name| name == self.engine.model.buffers[statement.buffer].name)
    }

    /// A request waits for its module to be free, unless the rule asks about that module itself.
    fn add_implicit_queries(&mut self, conditions: &mut Vec<Statement>, actions: &[Statement]) {
        for action in actions.iter().filter(|action| "+*".contains(action.sign)) {
            let queried = conditions.iter().any(|condition| condition.sign == '?' && condition.buffer == action.buffer);
            let instant = self.engine.model.buffers[action.buffer].owner == crate::buffers::Owner::Search;
            if !queried && !instant && !self.listed(self.engine.model.settings.unqueried, action) {
                let [slot, value] = ["STATE", "FREE"].map(|word| Token { value: self.lisp.intern(word), position: 0 });
                let patterns = vec![Pattern { relation: Relation::Is, slot, value }];
                conditions.push(Statement { sign: '?', items: Vec::new(), patterns, chunk: None, ..*action });
            }
        }
    }

    fn find(&self, name: Val) -> Option<Variable> {
        self.rule.variables.iter().position(|known| *known == name).map(|index| index as Variable)
    }

    fn bind(&mut self, name: Token) -> Parsed<Variable> {
        if self.find(name.value).is_some() {
            let place = if self.side == "LHS" { " on the LHS" } else { "" };
            let warning = format!("Because variable {} is bound more than once{place}.", self.lisp.show(name.value));
            return Err(Mistake::new(
                warning,
                name,
                Diagnostic::error(format!("`{}` has a value already", written(self.lisp, name.value))),
            ));
        }
        self.rule.variables.push(name.value);
        Ok(self.rule.variables.len() as Variable - 1)
    }

    fn variable(&self, name: Token) -> Parsed<Variable> {
        self.find(name.value).ok_or_else(|| {
            let (shown, bound) = (written(self.lisp, name.value), self.rule.variables.iter());
            let problem = Diagnostic::error(format!("nothing gives the variable `{shown}` a value"))
                .help("bind it in a condition, as in `slot =name`")
                .suggest(&shown, bound.map(|known| written(self.lisp, *known)));
            Mistake::new(
                format!("Variable {}, on the {}, is not bound.", self.lisp.show(name.value), self.side),
                name,
                problem,
            )
        })
    }

    fn term(&self, token: Token) -> Parsed<Term> {
        if is_variable(self.lisp, token.value) {
            self.variable(token).map(Term::Variable)
        } else {
            Ok(Term::Constant(token.value))
        }
    }

    fn slot(&self, token: Token) -> Parsed<SlotName> {
        self.engine
            .model
            .schema
            .slot(token.value)
            .map_or_else(|| self.variable(token).map(SlotName::Variable), |slot| Ok(SlotName::Fixed(slot)))
    }

    fn test(&self, condition: &Statement, pattern: &Pattern) -> Parsed<Test> {
        let (buffer, relation, value) = (condition.buffer, pattern.relation, self.term(pattern.value)?);
        if condition.sign == '=' {
            return Ok(Test::Compare { buffer, slot: self.slot(pattern.slot)?, relation, value });
        }
        let (name, known) = (
            pattern.slot.value,
            self.engine.standard_query(self.lisp, buffer, pattern.slot.value, pattern.value.value),
        );
        Ok(Test::Query { buffer, name, value, known, wanted: relation == Relation::Is })
    }

    fn tests(&mut self, conditions: &[Statement], actions: &[Statement]) -> Parsed<()> {
        let reads = || conditions.iter().filter(|condition| condition.sign == '=');
        let mut tests: Vec<Test> = reads().map(|read| Test::Holds { buffer: read.buffer, full: true }).collect();
        let mut later = Vec::new();
        for (index, condition) in conditions.iter().enumerate() {
            tests.extend((condition.sign == '=').then_some(Test::Shape(index as u32)));
            for pattern in &condition.patterns {
                let variable =
                    is_variable(self.lisp, pattern.slot.value) || is_variable(self.lisp, pattern.value.value);
                if variable || condition.sign == '=' && pattern.relation == Relation::IsNot {
                    later.push((condition, pattern));
                } else {
                    tests.push(self.test(condition, pattern)?);
                }
            }
        }
        let states = tests.iter().filter_map(|test| match *test {
            Test::Query { buffer, known: Some(Query::Empty | Query::Failure), wanted: true, .. } => {
                Some((buffer, false))
            }
            Test::Query { buffer, known: Some(Query::Full), wanted, .. } => Some((buffer, wanted)),
            Test::Query { buffer, known: Some(Query::Empty), .. } => Some((buffer, true)),
            _ => None,
        });
        let mut states: Vec<Test> = states.map(|(buffer, full)| Test::Holds { buffer, full }).collect();
        states.sort_by_key(|state| matches!(state, Test::Holds { full: false, .. }));
        tests.splice(reads().count()..reads().count(), states);
        self.bind_chunks(conditions, actions, &mut tests)?;
        for dynamic in [false, true] {
            let mut kept = Vec::new();
            for (condition, pattern) in later {
                let fresh = is_variable(self.lisp, pattern.value.value) && self.find(pattern.value.value).is_none();
                let turn = is_variable(self.lisp, pattern.slot.value) == dynamic;
                if fresh && turn && condition.sign == '=' && pattern.relation == Relation::Is {
                    let (buffer, slot) = (condition.buffer, self.slot(pattern.slot)?);
                    tests.push(Test::Bind { buffer, slot, variable: self.bind(pattern.value)? });
                } else {
                    kept.push((condition, pattern));
                }
            }
            later = kept;
        }
        let (binds, evals): (Vec<_>, Vec<_>) =
            conditions.iter().filter(|it| it.sign == '!').partition(|it| it.items.len() == 2);
        for statement in self.in_order_of_need(binds) {
            tests.push(Test::Evaluate(self.expression(statement)?));
        }
        let (slots, queries): (Vec<_>, Vec<_>) = later.into_iter().partition(|(condition, _)| condition.sign == '=');
        slots
            .into_iter()
            .try_for_each(|(condition, pattern)| self.test(condition, pattern).map(|test| tests.push(test)))?;
        evals
            .into_iter()
            .try_for_each(|statement| self.expression(statement).map(|index| tests.push(Test::Evaluate(index))))?;
        queries
            .into_iter()
            .try_for_each(|(condition, pattern)| self.test(condition, pattern).map(|test| tests.push(test)))?;
        self.rule.tests = tests;
        Ok(())
    }

    /// Binds each variable such as `=goal` that the rule uses.
    fn bind_chunks(&mut self, conditions: &[Statement], actions: &[Statement], tests: &mut Vec<Test>) -> Parsed<()> {
        let items = conditions.iter().chain(actions).flat_map(|statement| &statement.items);
        let used: Vec<Token> = items.flat_map(|item| variables_in(self.lisp, *item)).collect();
        for buffer in conditions.iter().filter(|condition| condition.sign == '=').map(|condition| condition.buffer) {
            let name = self.lisp.name(self.engine.model.buffers[buffer].name);
            if let Some(variable) = used.iter().find(|variable| &self.lisp.name(variable.value)[1..] == name) {
                tests.push(Test::BindChunk { buffer, variable: self.bind(*variable)? });
                self.engine.model.buffers[buffer].needs_copies = true;
            }
        }
        Ok(())
    }

    /// The variables that a Lisp statement binds, and those that it reads.
    fn flow(&self, statement: &Statement) -> (Vec<Token>, Vec<Token>) {
        let (form, targets) =
            statement.items.split_last().map_or((Token::default(), &[][..]), |(form, targets)| (*form, targets));
        (targets.iter().flat_map(|target| variables_in(self.lisp, *target)).collect(), variables_in(self.lisp, form))
    }

    /// Moves each statement ahead of the first one that needs what it binds.
    fn in_order_of_need<'s>(&self, statements: Vec<&'s Statement>) -> Vec<&'s Statement> {
        let mut ordered: Vec<&Statement> = Vec::new();
        for statement in statements {
            let bound = self.flow(statement).0;
            let needs = |other: &&Statement| {
                self.flow(other).1.iter().any(|read| bound.iter().any(|own| own.value == read.value))
            };
            ordered.insert(ordered.iter().position(needs).unwrap_or(ordered.len()), statement);
        }
        ordered
    }

    fn expression(&mut self, statement: &Statement) -> Parsed<u32> {
        let (outputs, inputs) = self.flow(statement);
        let arguments = inputs.into_iter().map(|input| self.term(input)).collect::<Parsed<_>>()?;
        let outputs = outputs.into_iter().map(|output| self.bind(output)).collect::<Parsed<_>>()?;
        let (form, several) =
            (statement.items[statement.items.len() - 1].value, self.lisp.word(statement.head.value) == "!MV-BIND!");
        self.rule.expressions.push(Expression { form, function: Val::NIL, arguments, outputs, several });
        Ok(self.rule.expressions.len() as u32 - 1)
    }

    fn effects(&mut self, conditions: &[Statement], actions: &[Statement]) -> Parsed<()> {
        let mut effects = Vec::new();
        let in_lisp = actions.iter().filter(|action| action.sign == '!' && !action.items.is_empty());
        let ordered = self.in_order_of_need(in_lisp.clone().collect());
        self.rule.reordered = !ordered.iter().zip(in_lisp).all(|(ordered, written)| std::ptr::eq(*ordered, written));
        for action in ordered {
            effects.push(if self.lisp.word(action.head.value) == "!OUTPUT!" {
                self.flow(action).1.into_iter().try_for_each(|read| self.variable(read).map(drop))?;
                Effect::Output(action.items[0].value)
            } else {
                Effect::Evaluate(self.expression(action)?)
            });
        }
        for action in actions {
            let slots = action.patterns.iter().map(|it| Ok((it.relation, self.slot(it.slot)?, self.term(it.value)?)));
            let (slots, chunk) =
                (slots.collect::<Parsed<_>>()?, action.chunk.map(|chunk| self.term(chunk)).transpose()?);
            effects.extend(match (action.sign, action.items.is_empty()) {
                ('!', stop) => stop.then_some(Effect::Stop),
                ('=', true) => None,
                (sign, _) => Some(Effect::Buffer { sign, buffer: action.buffer, chunk, slots }),
            });
        }
        let acts =
            |signs: &str, buffer| actions.iter().any(|action| signs.contains(action.sign) && action.buffer == buffer);
        let failure =
            |pattern: &Pattern| pattern.relation == Relation::Is && self.lisp.word(pattern.value.value) == "FAILURE";
        let harvested = conditions.iter().filter(|condition| {
            (condition.sign == '=' || condition.sign == '?' && condition.patterns.iter().any(failure))
                && !self.listed(self.engine.model.settings.unharvested, condition)
                && self.engine.model.buffers[condition.buffer].owner != crate::buffers::Owner::Mirror
                && !acts("=*@+-", condition.buffer)
        });
        let requested = actions.iter().filter(|action| action.sign == '+' && !acts("-", action.buffer));
        let clear = |statement: &Statement| Effect::Buffer {
            sign: '-',
            buffer: statement.buffer,
            chunk: None,
            slots: Default::default(),
        };
        effects.extend(harvested.chain(requested).map(clear));
        self.rule.effects = effects;
        Ok(())
    }
}
