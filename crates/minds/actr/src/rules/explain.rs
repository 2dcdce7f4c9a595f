//! Prints rules, and says why one does not match.

use super::{Rule, RuleId, SlotName, Statement, Term, Test};
use crate::buffers::Query;
use crate::engine::Engine;
use crate::output::literal;
use crate::spec::Relation;
use mindwright_lisp::{Lisp, Res, Val};

/// `form` with each bound variable of `rule` replaced by its value.
fn instantiate(lisp: &mut Lisp, rule: &Rule, bindings: Option<&[Val]>, form: Val) -> Res<Val> {
    let Some(values) = bindings else { return Ok(form) };
    let Some((first, rest)) = lisp.split(form) else {
        return Ok(rule
            .variables
            .iter()
            .position(|name| *name == form)
            .and_then(|index| values[index].some())
            .unwrap_or(form));
    };
    let mut part = |form| lisp.descend(|lisp| instantiate(lisp, rule, bindings, form));
    let (first, rest) = (part(first)?, part(rest)?);
    Ok(lisp.cons(first, rest))
}

impl Engine {
    /// Carries out an `!output!`.
    pub(super) fn print_output(&mut self, lisp: &mut Lisp, rule: &Rule, form: Val, bindings: &[Val]) -> Res<()> {
        let value = instantiate(lisp, rule, Some(bindings), form)?;
        match lisp.as_str(lisp.first(form)).map(str::to_owned) {
            Some(control) => self.trace(lisp, &control, &lisp.iter(value).skip(1).collect::<Vec<_>>()),
            None => self.trace(lisp, if value.is_cons() { "~{~S ~}" } else { "~S" }, &[value]),
        }
    }

    fn statement_text(
        &self,
        lisp: &mut Lisp,
        rule: &Rule,
        bindings: Option<&[Val]>,
        statement: &Statement,
    ) -> Res<String> {
        let head = match statement.sign {
            '!' => lisp.name(statement.head.value).to_owned(),
            sign => format!("{sign}{}>", lisp.name(self.model.buffers[statement.buffer].name)),
        };
        let mut shown =
            |form: Val, column| instantiate(lisp, rule, bindings, form).map(|value| lisp.print_at(value, true, column));
        let mut text = format!("   {head}");

        if statement.sign == '!' || statement.chunk.is_some() {
            text.push(' ');
            for (index, item) in statement.items.iter().enumerate() {
                text += if index == 0 { "" } else { " " };
                text += &shown(item.value, text.len())?;
            }
            return Ok(text + "\n");
        }
        for pattern in &statement.patterns {
            let sign = if pattern.relation == Relation::Is { "" } else { pattern.relation.sign() };
            let slot = shown(pattern.slot.value, 0)?;
            text += &format!("\n    {sign:2} {slot} {}", shown(pattern.value.value, slot.len() + 8)?);
        }
        Ok(text + "\n")
    }

    /// Prints a rule as it was written, or with the values in `bindings`.
    pub fn print_rule(&mut self, lisp: &mut Lisp, rule: &Rule, bindings: Option<&[Val]>) -> Res<()> {
        let mut text = format!("(P {}\n", lisp.princ(rule.name.value));
        if rule.documentation.is_true() {
            text += &format!("  {}\n", lisp.show(rule.documentation));
        }
        for (statements, end) in [(&rule.conditions, " ==>\n"), (&rule.actions, ")")] {
            for statement in statements {
                text += &self.statement_text(lisp, rule, bindings, statement)?;
            }
            text += end;
        }
        self.say_text(lisp, &text)
    }

    fn reason(&self, lisp: &Lisp, rule: &Rule, test: &Test, bindings: &[Val]) -> String {
        let name = |buffer: usize| lisp.show(self.model.buffers[buffer].name);
        match *test {
            Test::Holds { buffer, full: true } | Test::BindChunk { buffer, .. } => {
                format!("The {} buffer is empty.", name(buffer))
            }
            Test::Holds { buffer, full: false } => {
                let asked = rule.tests.iter().find_map(|test| match *test {
                    Test::Query { buffer: asked, known: Some(query), value, wanted, .. } if asked == buffer => {
                        let failed =
                            matches!((query, wanted), (Query::Empty | Query::Failure, true) | (Query::Full, false));
                        failed.then(|| lisp.show(value.value(bindings)))
                    }
                    _ => None,
                });
                format!("The BUFFER {} query of the {} buffer failed.", asked.unwrap_or_default(), name(buffer))
            }
            Test::Shape(index) => {
                let condition = &rule.conditions[index as usize];
                if self.model.buffers[condition.buffer].chunk.is_none() {
                    return format!("The {} buffer is empty.", name(condition.buffer));
                }
                let lacks = self.misshapen(lisp, condition, true).next().is_some();
                let slots: std::collections::BTreeSet<_> = self.misshapen(lisp, condition, lacks).collect();
                let slots: Vec<String> =
                    slots.into_iter().map(|slot| lisp.show(self.model.schema.name(slot))).collect();
                let (verb, plural) =
                    (if lacks { "does not have" } else { "has the" }, if slots.len() == 1 { "" } else { "s" });
                format!("The chunk in the {} buffer {verb} slot{plural} {}.", name(condition.buffer), slots.join(", "))
            }
            Test::Compare { buffer, slot: SlotName::Fixed(slot), relation, value } => {
                let (slot, buffer) = (lisp.show(self.model.schema.name(slot)), name(buffer));
                match (relation, value) {
                    (Relation::Is, Term::Constant(value)) => {
                        format!(
                            "The {slot} slot of the chunk in the {buffer} buffer does not have the value {}.",
                            lisp.show(value)
                        )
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

    /// Matches with the trace that `:crt` asks for.
    #[cold]
    pub(super) fn match_aloud(&mut self, lisp: &mut Lisp, rule: &Rule, bindings: &mut [Val]) -> Res<bool> {
        self.trace(lisp, "Trying production: ~s", &[rule.name.value])?;
        // This trace takes the conditions as they come, with no first look at which buffers are full.
        let tests = &rule.tests[rule.tests.partition_point(|test| matches!(test, Test::Holds { .. }))..];
        let Some(reason) = self.objection(lisp, rule, tests, bindings)? else { return Ok(true) };
        self.trace(lisp, &format!("Fails because: ~%{}", literal(&reason)), &[]).map(|()| false)
    }

    /// `whynot` for the rules `names`; or with no explanations, `pmatches`. Gives the names of all rules that match.
    pub fn explain_rules(&mut self, lisp: &mut Lisp, names: Option<&[Val]>) -> Res<Val> {
        let (book, mut results, mut matching) = (self.model.rules.book.lend(), Vec::new(), Vec::new());
        for (rule, merit) in book.rules.iter().zip(self.model.rules.merits.clone()) {
            let mut bindings = vec![Val::NIL; rule.variables.len()];
            let objection = if merit.disabled {
                Some(String::new())
            } else {
                self.objection(lisp, rule, &rule.tests, &mut bindings)?
            };
            if objection.is_none() {
                matching.push(rule.name.value);
                if names.is_none() {
                    self.print_rule(lisp, rule, Some(&bindings))?;
                }
            }
            results.push((merit, bindings, objection));
        }
        for &name in names.unwrap_or_default() {
            let Some(&id): Option<&RuleId> = book.by_name.get(&name) else {
                self.say(lisp, "~%~s does not name a production.", &[name])?;
                continue;
            };
            match (&results[id as usize], &book.rules[id as usize]) {
                ((merit, ..), _) if merit.disabled => self.say(lisp, "~%Production ~s is disabled.", &[name])?,
                ((_, _, Some(reason)), rule) => {
                    self.say(lisp, "~%Production ~s does NOT match.", &[name])?;
                    self.print_rule(lisp, rule, None)?;
                    self.say_text(lisp, &format!("It fails because: \n{reason}"))?;
                }
                ((merit, bindings, None), rule) => {
                    self.say(lisp, "~%Production ~s matches:", &[name])?;
                    self.print_rule(lisp, rule, Some(bindings))?;
                    if merit.utility.is_some_and(|utility| Some(utility.value()) < self.model.settings.least_utility) {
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
