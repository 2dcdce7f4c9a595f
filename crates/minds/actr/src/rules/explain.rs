//! Prints rules, and says why one does not match.

use super::expressions::instantiate;
use super::{Rule, RuleId, SlotName, Statement, Term, Test};
use crate::buffers::BufferId;
use crate::engine::Engine;
use crate::output::literal;
use crate::schema::Slot;
use crate::spec::Relation;
use mindwright_lisp::{Lisp, Res, Val};
use std::collections::BTreeSet;

impl Engine {
    /// A statement with the values in `bindings`. A condition that `has_matched` also shows its mismatches.
    fn statement_text(
        &self,
        lisp: &mut Lisp,
        rule: &Rule,
        bindings: &[Val],
        statement: &Statement,
        has_matched: bool,
    ) -> Res<String> {
        let mut text = match statement.sign {
            '!' => format!("   {}", lisp.name(statement.head.value)),
            sign => format!("   {sign}{}>", lisp.name(self.model.buffers[statement.buffer].name)),
        };
        if statement.sign == '!' || statement.chunk.is_some() {
            text.push(' ');
            for (index, item) in statement.items.iter().enumerate() {
                text += if index == 0 { "" } else { " " };
                let value = instantiate(lisp, rule, bindings, item.value)?;
                text += &lisp.print_at(value, true, text.len() - text.rfind('\n').map_or(0, |end| end + 1));
            }
            return Ok(text + "\n");
        }
        for pattern in &statement.patterns {
            let sign =
                if pattern.relation == Relation::Is || statement.sign == '@' { "" } else { pattern.relation.sign() };
            let slot = instantiate(lisp, rule, bindings, pattern.slot.value)?;
            let value = instantiate(lisp, rule, bindings, pattern.value.value)?;
            let lead = format!("    {sign:2} {} ", lisp.show(slot));
            let mut mismatches = self.mismatches(rule.id).filter(|_| has_matched && statement.sign == '=');
            let shown = match mismatches.find(|it| (it.buffer, it.slot, it.wanted) == (statement.buffer, slot, value)) {
                Some(it) => lisp.format("[~s, ~s, ~f]", &[value, it.held, it.similarity], lead.len())?,
                None => lisp.print_at(value, true, lead.len()),
            };
            text += &format!("\n{lead}{shown}");
        }
        Ok(text + "\n")
    }

    /// A rule as it was written, or with the values that its conditions have bound.
    pub fn rule_text(&self, lisp: &mut Lisp, rule: &Rule, bindings: Option<&[Val]>) -> Res<String> {
        let mut text = format!("(P {}\n", lisp.princ(rule.name.value));
        if rule.documentation.is_true() {
            text += &format!("  {}\n", lisp.show(rule.documentation));
        }
        let values = bindings.and_then(|values| values.get(..rule.matched as usize)).unwrap_or_default();
        for (statements, has_matched, end) in
            [(&rule.conditions, bindings.is_some(), " ==>\n"), (&rule.actions, false, ")")]
        {
            for statement in statements {
                text += &lisp.free_of_charge(|lisp| self.statement_text(lisp, rule, values, statement, has_matched))?;
            }
            text += end;
        }
        Ok(text)
    }

    pub fn print_rule(&mut self, lisp: &mut Lisp, rule: &Rule, bindings: Option<&[Val]>) -> Res<()> {
        let text = self.rule_text(lisp, rule, bindings)?;
        self.say_text(lisp, &text)
    }

    /// Prints the rule that is about to fire, with its values.
    pub(super) fn print_selected(&mut self, lisp: &mut Lisp, id: RuleId) -> Res<()> {
        let text = self.rule_text(lisp, self.model.rules.rule(id), Some(&self.model.rules.bindings))?;
        self.say_text(lisp, &text)
    }

    /// The value of the first `buffer` query that `rule` makes of `buffer` and that fails.
    fn failed_query(&mut self, lisp: &mut Lisp, rule: &Rule, buffer: BufferId) -> String {
        for test in &rule.tests {
            if let Test::Query { buffer: asked, name, value: Term::Constant(value), known: Some(query), wanted } = *test
                && (asked, lisp.word(name)) == (buffer, "BUFFER")
                && self.query(lisp, buffer, query) != wanted
            {
                return lisp.show(value);
            }
        }
        "EMPTY".into()
    }

    fn wrong_shape(&self, lisp: &Lisp, rule: &Rule, buffer: BufferId, shape: u32) -> String {
        let (name, shape) = (lisp.show(self.model.buffers[buffer].name), &rule.shapes[shape as usize]);
        let Some(chunk) = self.model.buffers[buffer].chunk else { return format!("The {name} buffer is empty.") };
        let wrong = |slots: &[Slot], filled: bool| -> BTreeSet<Slot> {
            slots.iter().copied().filter(|slot| self.model.chunks[chunk].slots.get(*slot).is_true() != filled).collect()
        };
        let (verb, slots) = match wrong(&shape.filled, true) {
            missing if missing.is_empty() => ("has the", wrong(&shape.empty, false)),
            missing => ("does not have", missing),
        };
        let slots: Vec<String> = slots.into_iter().map(|slot| lisp.show(self.model.schema.name(slot))).collect();
        let plural = if slots.len() == 1 { "" } else { "s" };
        format!("The chunk in the {name} buffer {verb} slot{plural} {}.", slots.join(", "))
    }

    pub(super) fn reason(&mut self, lisp: &mut Lisp, rule: &Rule, test: &Test, bindings: &[Val]) -> String {
        let asked = match *test {
            Test::Holds { buffer, full: false } => self.failed_query(lisp, rule, buffer),
            _ => String::new(),
        };
        let name = |buffer: usize| lisp.show(self.model.buffers[buffer].name);
        match *test {
            Test::Holds { buffer, full: true } | Test::BindChunk { buffer, .. } => {
                format!("The {} buffer is empty.", name(buffer))
            }
            Test::Holds { buffer, full: false } => {
                format!("The BUFFER {asked} query of the {} buffer failed.", name(buffer))
            }
            Test::Shape { buffer, shape } => self.wrong_shape(lisp, rule, buffer, shape),
            Test::Search { buffer, .. } => {
                format!("The searched multi-buffer {} did not have a matching chunk.", name(buffer))
            }
            Test::Compare { buffer, slot: SlotName::Fixed(slot), relation, value } => {
                let (slot, buffer) = (lisp.show(self.model.schema.name(slot)), name(buffer));
                match (relation, value) {
                    (Relation::Is, Term::Constant(value)) => {
                        let lead =
                            format!("The {slot} slot of the chunk in the {buffer} buffer does not have the value ");
                        format!("{lead}{}.", lisp.print_at(value, true, lead.len()))
                    }
                    _ => format!(
                        "The value in the {slot} slot of the chunk in the {buffer} buffer does not satisfy the constraints."
                    ),
                }
            }
            Test::Compare { buffer, slot: SlotName::Variable(slot), .. }
            | Test::Bind { buffer, slot: SlotName::Variable(slot), .. } => {
                let (held, buffer) = (bindings[slot as usize], name(buffer));
                let (slot, variable) = (lisp.show(held), lisp.show(rule.variables[slot as usize]));
                match (test, self.model.schema.slot(held)) {
                    (Test::Compare { .. }, _) => format!(
                        "The value in the {slot} slot (the value of the {variable} variable) of the chunk of the {buffer} buffer \
                         does not satisfy the constraints."
                    ),
                    (_, Some(_)) => format!(
                        "The chunk in the {buffer} buffer does not have a slot named {slot} (the value of the {variable} variable)."
                    ),
                    (_, None) => {
                        format!(
                            "The value of the {variable} variable does not name a valid slot in the chunk in the {buffer} buffer."
                        )
                    }
                }
            }
            Test::Bind { buffer, .. } => format!("The chunk in the {} buffer lacks a slot.", name(buffer)),
            Test::Query { buffer, name: query, value, .. } => {
                let value =
                    if let Term::Variable(index) = value { rule.variables[index as usize] } else { value.value(&[]) };
                format!("The {} {} query of the {} buffer failed.", lisp.show(query), lisp.show(value), name(buffer))
            }
            Test::Evaluate(index) => {
                let expression = &rule.expressions[index as usize];
                let outcome = match expression.several {
                    true => "either returned a nil value or too few values to bind to all of the variables",
                    false => "returned nil",
                };
                format!("The evaluation of the expression {} {outcome}.", lisp.print_at(expression.form, true, 33))
            }
        }
    }

    /// Why `rule` does not match, if it does not.
    fn objection(&mut self, lisp: &mut Lisp, rule: &Rule, tests: &[Test], bindings: &mut [Val]) -> Res<Option<String>> {
        Ok(self.first_failure(lisp, rule, tests, bindings)?.map(|test| self.reason(lisp, rule, test, bindings)))
    }

    /// Matches with the trace that `:crt` asks for. Rules that are `sorted` take no first look at which buffers are full.
    #[cold]
    pub(super) fn match_aloud(
        &mut self,
        lisp: &mut Lisp,
        rule: &Rule,
        sorted: bool,
        bindings: &mut [Val],
    ) -> Res<bool> {
        self.trace(lisp, "Trying production: ~s", &[rule.name.value])?;
        let tests = &rule.tests[rule.tests.partition_point(|test| sorted && matches!(test, Test::Holds { .. }))..];
        let Some(reason) = self.objection(lisp, rule, tests, bindings)? else { return Ok(true) };
        self.trace(lisp, "Fails because: ", &[])?;
        self.trace(lisp, &literal(&reason), &[]).map(|()| false)
    }

    /// `whynot` for the rules `names`; or with no explanations, `pmatches`. Gives the names of all rules that match.
    pub fn explain_rules(&mut self, lisp: &mut Lisp, names: Option<&[Val]>) -> Res<Val> {
        self.undisturbed(|engine| engine.explain_each(lisp, names))
    }

    fn explain_each(&mut self, lisp: &mut Lisp, names: Option<&[Val]>) -> Res<Val> {
        let (book, mut results, mut matching) = (self.model.rules.book.lend(), Vec::new(), Vec::new());
        self.forget_old_searches();
        self.model.rules.mismatches.clear();
        for (rule, merit) in book.rules.iter().zip(self.model.rules.merits.clone()) {
            let mut bindings = vec![Val::NIL; rule.variables.len()];
            let objection = if merit.disabled {
                Some(String::new())
            } else {
                self.objection(lisp, rule, &rule.tests, &mut bindings)?
            };
            matching.extend(objection.is_none().then_some(rule.name.value));
            results.push((merit, bindings, objection));
        }
        for (rule, (_, bindings, objection)) in book.rules.iter().zip(&results).filter(|_| names.is_none()) {
            if objection.is_none() {
                self.print_rule(lisp, rule, Some(bindings))?;
            }
        }
        for &name in names.unwrap_or_default() {
            let Some(id) = self.model.rules.find(name).filter(|id| (*id as usize) < results.len()) else {
                self.say(lisp, "~%~s does not name a production.", &[name])?;
                continue;
            };
            match (&results[id as usize], &book.rules[id as usize]) {
                ((merit, ..), _) if merit.disabled => self.say(lisp, "~%Production ~s is disabled.", &[name])?,
                ((_, _, Some(reason)), rule) => {
                    self.say(lisp, "~%Production ~s does NOT match.", &[name])?;
                    self.print_rule(lisp, rule, None)?;
                    self.say(lisp, "It fails because: ", &[])?;
                    self.say_text(lisp, reason)?;
                }
                ((merit, bindings, None), rule) => {
                    let verb = if self.mismatches(id).next().is_some() {
                        "partially matches the current state"
                    } else {
                        "matches"
                    };
                    self.say(lisp, &format!("~%Production ~s {verb}:"), &[name])?;
                    self.print_rule(lisp, rule, Some(bindings))?;
                    if lisp
                        .as_f32(merit.last_utility())
                        .is_some_and(|utility| Some(utility) < self.model.settings.least_utility)
                    {
                        self.say(
                            lisp,
                            "Utility was below the threshold the last time it was in the conflict set.",
                            &[],
                        )?;
                    }
                }
            }
        }
        Ok(lisp.list(&matching))
    }
}
