//! Tests one rule against the buffers.

use super::{Expression, Rule, SlotName, Statement, Test};
use crate::buffers::BufferId;
use crate::engine::Engine;
use crate::spec::is_variable;
use mindwright_lisp::{Lisp, Res, Val};

impl Engine {
    /// The first of `tests` that fails. `bindings` has a place for each of the rule's variables.
    #[inline]
    pub(super) fn first_failure<'a>(
        &mut self,
        lisp: &mut Lisp,
        rule: &Rule,
        tests: &'a [Test],
        bindings: &mut [Val],
    ) -> Res<Option<&'a Test>> {
        for test in tests {
            let passes = match *test {
                Test::Holds { buffer, full } => self.model.buffers[buffer].chunk.is_some() == full,
                Test::Shape(condition) => {
                    let condition = &rule.conditions[condition as usize];
                    self.model.buffers[condition.buffer].chunk.is_some()
                        && [true, false].iter().all(|filled| self.misshapen(lisp, condition, *filled).next().is_none())
                }
                Test::Compare { buffer, slot, relation, value } => self
                    .read(buffer, slot, bindings)
                    .is_some_and(|held| relation.holds(lisp, &self.model.chunks, held, value.value(bindings))),
                Test::Query { buffer, name, value, known, wanted } => {
                    let value = value.value(bindings);
                    match known.or_else(|| self.standard_query(lisp, buffer, name, value)) {
                        Some(query) => self.query(lisp, buffer, query) == wanted,
                        None => self.ask_module(lisp, buffer, name, value)? == wanted,
                    }
                }
                Test::BindChunk { buffer, variable } => {
                    let name = self.model.buffers[buffer].chunk.map(|chunk| self.model.chunks[chunk].name);
                    bindings[variable as usize] = name.into();
                    name.is_some()
                }
                Test::Bind { buffer, slot, variable } => {
                    bindings[variable as usize] = self.visible(self.read(buffer, slot, bindings).into());
                    bindings[variable as usize].is_true()
                }
                Test::Evaluate(index) => self.evaluate(lisp, &rule.expressions[index as usize], bindings)?,
            };
            if !passes {
                return Ok(Some(test));
            }
        }
        Ok(None)
    }

    /// Sets `bindings` to those of a rule that has matched, given those that matching made.
    /// Places beyond those, and those that its actions will bind, keep what they held.
    #[inline(always)]
    pub(super) fn bind_all(&self, rule: &Rule, early: &[Val], bindings: &mut Vec<Val>) {
        let count = rule.variables.len();
        if bindings.len() < count {
            bindings.resize(count, Val::NIL);
        }
        if rule.binds_early {
            bindings[..count].copy_from_slice(&early[..count]);
        }
        for &(buffer, slot, variable) in &rule.late {
            bindings[variable as usize] = self.visible(self.read(buffer, SlotName::Fixed(slot), &[]).into());
        }
    }

    #[cold]
    /// A slot of a buffer's chunk; nothing if there is no chunk, or a variable names no slot.
    #[inline(always)]
    fn read(&self, buffer: BufferId, slot: SlotName, bindings: &[Val]) -> Option<Val> {
        let slot = match slot {
            SlotName::Fixed(slot) => slot,
            SlotName::Variable(variable) => self.model.schema.slot(bindings[variable as usize])?,
        };
        Some(self.model.chunks[self.model.buffers[buffer].chunk?].slots.get(slot))
    }

    /// The slots that `condition` needs `filled`, or empty, and that are not.
    pub(super) fn misshapen(
        &self,
        lisp: &Lisp,
        condition: &Statement,
        filled: bool,
    ) -> impl Iterator<Item = crate::schema::Slot> {
        let needed = condition.patterns.iter().filter(move |pattern| {
            !is_variable(lisp, pattern.slot.value) && pattern.relation.needs_filled(pattern.value.value) == Some(filled)
        });
        let held = move |slot| self.read(condition.buffer, SlotName::Fixed(slot), &[]).is_some_and(Val::is_true);
        needed
            .filter_map(|pattern| self.model.schema.slot(pattern.slot.value))
            .filter(move |slot| held(*slot) != filled)
    }

    /// Runs an expression and binds its outputs. Gives whether its value, or each one that it binds, is true.
    #[inline(always)]
    pub(super) fn evaluate(&mut self, lisp: &mut Lisp, expression: &Expression, bindings: &mut [Val]) -> Res<bool> {
        let called =
            lisp.call_with(self, expression.function, expression.arguments.iter().map(|term| term.value(bindings)));
        let mut result = called.map_err(|unwind| lisp.place(unwind, lisp.position(expression.form)))?;
        let mut all = result.is_true();
        for output in &expression.outputs {
            let value;
            (value, result) =
                if expression.several { (lisp.first(result), lisp.rest(result)) } else { (result, result) };
            bindings[*output as usize] = value;
            all &= value.is_true();
        }
        Ok(all)
    }
}
