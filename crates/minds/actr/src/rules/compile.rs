//! Compiles a rule's statements to tests and effects, in the order in which the reference makes them.

use super::archive::Habits;
use super::variables::{Source, Variables, variables_in};
use super::{BufferAction, Effect, Expression, Rule, Shape, SlotName, Statement, Term, Test, Variable};
use crate::buffers::{BufferId, Query, VISUAL};
use crate::engine::Engine;
use crate::output::written;
use crate::spec::{Parsed, Pattern, Relation, Token, is_variable};
use mindwright_core::{Diagnostic, Set};
use mindwright_lisp::{Lisp, Val};

/// A rule's tests, in the groups that are made one after another.
#[derive(Default)]
struct Stages {
    constants: Vec<Test>,
    binds: Vec<Test>,
    named_binds: Vec<Test>,
    computed: Vec<Test>,
    comparisons: Vec<Test>,
    searches: Vec<Test>,
    found_binds: Vec<Test>,
    last: Vec<Test>,
}

struct Compiler<'a> {
    engine: &'a mut Engine,
    lisp: &'a mut Lisp,
    rule: Rule,
    variables: Variables,
    /// The variables that a slot has been found for.
    bound: Set<Val>,
}

impl Engine {
    /// Completes a rule that has only its statements. Its expressions still lack their functions.
    pub(super) fn compile_rule(&mut self, lisp: &mut Lisp, mut rule: Rule) -> Parsed<Rule> {
        let used: Vec<BufferId> = rule.buffers().collect();
        let (mut conditions, actions) = (std::mem::take(&mut rule.conditions), std::mem::take(&mut rule.actions));
        // This holds even if the rule is then refused for its variables.
        rule.context.copied = self.named_buffers(lisp, &conditions, &actions);
        rule.context.copied.iter().for_each(|buffer| self.model.buffers[*buffer].needs_copies = true);
        let variables = Variables::of(self, lisp, &conditions, &actions);
        let variables = variables.inspect_err(|_| self.model.rules.note_refused(used))?;
        let mut compiler = Compiler { engine: self, lisp, rule, variables, bound: Set::default() };
        compiler.place_variables(&actions);
        compiler.note_context(&conditions, &actions);
        compiler.add_implicit_queries(&mut conditions, &actions);
        compiler.tests(&conditions);
        compiler.effects(&conditions, &actions);
        let heeded = |buffer| buffer == VISUAL || compiler.engine.wants_warning(buffer);
        let warns = actions.iter().any(|action| action.sign == '+' && heeded(action.buffer));
        Ok(Rule {
            reads: conditions.iter().filter(|condition| condition.sign != '!').count() as u32,
            announces: warns || !compiler.rule.searches.is_empty(),
            copies_chunks: actions.iter().any(|action| action.chunk.is_some() && "=*".contains(action.sign)),
            only_requests: actions.iter().all(|action| action.sign == '+' && action.chunk.is_none()),
            conditions,
            actions,
            ..compiler.rule
        })
    }
}

impl Compiler<'_> {
    /// Gives a place to every variable, except those for a buffer's chunk that nothing uses.
    fn place_variables(&mut self, actions: &[Statement]) {
        let inside: Vec<Token> = actions.iter().flat_map(|action| variables_in(self.lisp, &action.items)).collect();
        for (name, source) in &self.variables.sources {
            let used = self.variables.named.contains(name) || inside.iter().any(|variable| variable.value == *name);
            if used || *source != Source::Chunk {
                self.rule.variables.push(*name);
                self.rule.matched += u32::from(*source != Source::Action);
            }
        }
    }

    /// Notes what the rule takes from the model, and what defining it does to the model.
    fn note_context(&mut self, conditions: &[Statement], actions: &[Statement]) {
        let (engine, context) = (&*self.engine, &mut self.rule.context);
        let statements =
            conditions.iter().map(|it| (it, true)).chain(actions.iter().map(|it| (it, "=@".contains(it.sign))));
        let mut slots = Set::default();
        for (statement, holds_values) in statements.filter(|(statement, _)| statement.sign != '!') {
            if context.buffers.iter().all(|(known, _)| *known != statement.buffer) {
                context.buffers.push((statement.buffer, Habits::of(engine, self.lisp, statement.buffer)));
            }
            let names = statement.patterns.iter().map(|pattern| pattern.slot.value);
            slots.extend(names.filter_map(|name| Some((engine.model.schema.slot(name)?, name))));
            let values = statement.patterns.iter().filter(|_| holds_values).map(|pattern| pattern.value);
            let values = values.chain(statement.chunk).map(|token| token.value);
            context.chunks.extend(values.filter(|value| value.is_symbol() && !is_variable(self.lisp, *value)));
        }
        context.slots = slots.into_iter().collect();
    }

    /// A request waits for its module to be free, unless the rule asks about that module itself.
    fn add_implicit_queries(&mut self, conditions: &mut Vec<Statement>, actions: &[Statement]) {
        // With no conditions of its own, a rule gets one query for each request, even to the same buffer.
        let bare = conditions.is_empty();
        for action in actions.iter().filter(|action| "+*".contains(action.sign)) {
            let queried = !bare && conditions.iter().any(|it| it.sign == '?' && it.buffer == action.buffer);
            if !queried && Habits::of(self.engine, self.lisp, action.buffer).queried {
                let [slot, value] = ["STATE", "FREE"].map(|word| Token { value: self.lisp.intern(word), position: 0 });
                let patterns = vec![Pattern { relation: Relation::Is, slot, value }];
                self.rule.context.amended |=
                    conditions.first().is_some_and(|first| first.sign == '=' || !first.items.is_empty());
                conditions.push(Statement { sign: '?', items: Vec::new(), patterns, chunk: None, ..*action });
            }
        }
    }

    fn find(&self, name: Val) -> Option<Variable> {
        self.rule.variables.iter().position(|known| *known == name).map(|index| index as Variable)
    }

    fn term(&self, token: Token) -> Term {
        self.find(token.value).map_or(Term::Constant(token.value), Term::Variable)
    }

    fn slot(&self, token: Token) -> SlotName {
        let fixed = || SlotName::Fixed(self.engine.model.schema.slot(token.value).unwrap_or_default());
        self.find(token.value).map_or_else(fixed, SlotName::Variable)
    }

    fn tests(&mut self, conditions: &[Statement]) {
        let mut stages = Stages::default();
        for condition in conditions {
            match condition.sign {
                '=' => self.read(condition, &mut stages),
                '?' => condition.patterns.iter().for_each(|pattern| self.query(condition.buffer, pattern, &mut stages)),
                _ if condition.items.len() == 1 => stages.last.push(Test::Evaluate(self.expression(condition))),
                _ => {}
            }
        }
        let binds = conditions.iter().filter(|condition| condition.sign == '!' && condition.items.len() == 2);
        let mut after_search = false;
        for (statement, needs) in self.variables.in_order_of_need(self.lisp, binds) {
            after_search |= needs.iter().any(|need| self.variables.source(*need).is_some_and(Source::follows_search));
            let stage = if after_search { &mut stages.found_binds } else { &mut stages.computed };
            stage.push(Test::Evaluate(self.expression(statement)));
        }
        let Stages { constants, binds, named_binds, computed, comparisons, searches, found_binds, last } = stages;
        let states = self.states(conditions);
        self.rule.tests =
            [states, constants, binds, named_binds, computed, comparisons, searches, found_binds, last].concat();
    }

    /// Which buffers must hold a chunk, and then which must not.
    fn states(&self, conditions: &[Statement]) -> Vec<Test> {
        let (mut order, mut states) = (Set::default(), Set::default());
        for read in conditions.iter().filter(|condition| condition.sign == '=') {
            order.insert(read.buffer);
            states.extend((!self.engine.is_searchable(read.buffer)).then_some((read.buffer, true)));
        }
        for query in conditions.iter().filter(|condition| condition.sign == '?') {
            for pattern in query.patterns.iter().filter(|pattern| self.lisp.word(pattern.slot.value) == "BUFFER") {
                order.insert(query.buffer);
                match (self.lisp.word(pattern.value.value), pattern.relation == Relation::Is) {
                    ("FULL", true) | ("EMPTY", false) => states.insert((query.buffer, true)),
                    ("EMPTY" | "FAILURE", true) | ("FULL", false) => states.insert((query.buffer, false)),
                    _ => false,
                };
            }
        }
        states.sort_by_key(|(buffer, full)| (!full, order.get_index_of(buffer)));
        states.into_iter().map(|(buffer, full)| Test::Holds { buffer, full }).collect()
    }

    fn shape(&mut self, condition: &Statement) -> Test {
        let mut shape = Shape::default();
        for pattern in &condition.patterns {
            match (self.slot(pattern.slot), pattern.relation.needs_filled(pattern.value.value)) {
                (SlotName::Fixed(slot), Some(true)) => shape.filled.push(slot),
                (SlotName::Fixed(slot), Some(false)) => shape.empty.push(slot),
                _ => {}
            }
        }
        self.rule.shapes.push(shape);
        Test::Shape { buffer: condition.buffer, shape: self.rule.shapes.len() as u32 - 1 }
    }

    /// The tests of one buffer's chunk.
    fn read(&mut self, condition: &Statement, stages: &mut Stages) {
        let (buffer, searched) = (condition.buffer, self.engine.is_searchable(condition.buffer));
        let (mut first, name) = (vec![self.shape(condition)], self.engine.chunk_variable(self.lisp, buffer));
        if let Some(variable) = self.find(name) {
            if searched { &mut stages.found_binds } else { &mut stages.binds }
                .push(Test::BindChunk { buffer, variable });
            self.rule.searches.extend(searched.then_some((buffer, variable)));
        }
        for pattern in &condition.patterns {
            let (relation, slot, value) = (pattern.relation, self.slot(pattern.slot), self.term(pattern.value));
            let (fixed, source) = (matches!(slot, SlotName::Fixed(_)), self.variables.source(pattern.value.value));
            let (own, binds) = match (searched, fixed) {
                (true, _) => (Source::FoundSlot, &mut stages.found_binds),
                (false, true) => (Source::Slot, &mut stages.binds),
                (false, false) => (Source::NamedSlot, &mut stages.named_binds),
            };
            let test = Test::Compare { buffer, slot, relation, value };
            match value {
                Term::Variable(variable)
                    if relation == Relation::Is && source == Some(own) && self.bound.insert(pattern.value.value) =>
                {
                    binds.push(Test::Bind { buffer, slot, variable });
                    let filled =
                        Test::Compare { buffer, slot, relation: Relation::IsNot, value: Term::Constant(Val::NIL) };
                    first.extend((searched && !fixed).then_some(filled));
                }
                _ if source.is_some_and(Source::follows_search) => stages.last.push(test),
                _ if searched || fixed && source.is_none() && relation != Relation::IsNot => first.push(test),
                _ => stages.comparisons.push(test),
            }
        }
        stages.searches.extend(searched.then_some(Test::Search { buffer, length: first.len() as u32 }));
        if searched { &mut stages.searches } else { &mut stages.constants }.extend(first);
    }

    fn query(&self, buffer: BufferId, pattern: &Pattern, stages: &mut Stages) {
        let (name, value, mut wanted) =
            (pattern.slot.value, self.term(pattern.value), pattern.relation == Relation::Is);
        let Term::Constant(constant) = value else {
            return stages.last.push(Test::Query { buffer, name, value, known: None, wanted });
        };
        let mut known = self.engine.standard_query(self.lisp, buffer, name, constant);
        if self.lisp.word(name) == "ERROR" && self.engine.standard_query(self.lisp, buffer, name, Val::T).is_some() {
            (known, wanted) = (Some(Query::Error), wanted == constant.is_true());
        }
        stages.constants.push(Test::Query { buffer, name, value, known, wanted });
    }

    fn expression(&mut self, statement: &Statement) -> u32 {
        let arguments = statement.inputs(self.lisp).into_iter().map(|input| self.term(input)).collect();
        let outputs = statement.outputs(self.lisp).iter().filter_map(|output| self.find(output.value)).collect();
        let form = statement.items.last().map(|form| form.value).into();
        let several = self.lisp.word(statement.head.value) == "!MV-BIND!";
        self.rule.expressions.push(Expression {
            form,
            function: Val::NIL,
            arguments,
            outputs,
            several,
            command: Val::NIL,
        });
        self.rule.expressions.len() as u32 - 1
    }

    fn effects(&mut self, conditions: &[Statement], actions: &[Statement]) {
        let in_lisp = actions.iter().filter(|action| action.sign == '!' && !action.items.is_empty());
        for ((action, _), written) in
            self.variables.in_order_of_need(self.lisp, in_lisp.clone()).into_iter().zip(in_lisp)
        {
            self.rule.context.reordered |= !std::ptr::eq(action, written);
            let effect = match self.lisp.word(action.head.value) {
                "!OUTPUT!" => Effect::Output(action.items[0].value),
                _ => Effect::Evaluate(self.expression(action)),
            };
            self.rule.effects.push(effect);
        }
        for action in actions {
            let effect = match (action.sign, action.items.is_empty()) {
                ('!', true) => Effect::Stop,
                ('!', false) | ('=', true) => continue,
                ('-', _) => Effect::Clear(action.buffer),
                ('@', true) => Effect::Erase(action.buffer),
                _ => Effect::Buffer(self.buffer_action(action)),
            };
            self.rule.effects.push(effect);
        }
        let acts =
            |signs: &str, buffer| actions.iter().any(|action| signs.contains(action.sign) && action.buffer == buffer);
        let harvested = conditions.iter().filter(|condition| {
            (condition.sign == '=' || condition.asks_for_failure(self.lisp))
                && Habits::of(self.engine, self.lisp, condition.buffer).harvested
                && !acts("=*@+-", condition.buffer)
        });
        let requested = actions.iter().filter(|action| action.sign == '+' && !acts("-", action.buffer));
        self.rule.effects.extend(harvested.chain(requested).map(|statement| Effect::Clear(statement.buffer)));
    }

    fn buffer_action(&mut self, action: &Statement) -> BufferAction {
        let (mut plain, mut set) = (true, Set::default());
        for Pattern { relation, slot, value } in &action.patterns {
            plain &= !is_variable(self.lisp, slot.value);
            plain &= !value.value.is_cons() || variables_in(self.lisp, &[*value]).is_empty();
            if action.sign != '+' && (*relation != Relation::Is || !set.insert(slot.value)) {
                let (head, name) = (written(self.lisp, action.head.value), written(self.lisp, slot.value));
                let fault = if *relation == Relation::Is { "set it twice" } else { "compare it" };
                let problem = Diagnostic::error(format!("`{head}` sets the slot `{name}`, so it cannot {fault}"));
                self.engine.report(self.lisp, slot.position, problem);
                plain = false;
            }
        }
        let slots = action.patterns.iter().map(|it| (it.relation, self.slot(it.slot), self.term(it.value))).collect();
        let chunk = action.chunk.map(|chunk| self.term(chunk));
        BufferAction { sign: action.sign, buffer: action.buffer, chunk, slots, plain }
    }
}
