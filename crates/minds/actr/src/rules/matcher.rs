//! Tests one rule against the buffers.

use super::{Rule, SlotName, Test};
use crate::buffers::BufferId;
use crate::engine::Engine;
use crate::spec::Relation;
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
        for (index, test) in tests.iter().enumerate() {
            let passes = match *test {
                Test::Holds { buffer, full } => self.model.buffers[buffer].chunk.is_some() == full,
                Test::Shape { buffer, shape } => self.model.buffers[buffer].chunk.is_some_and(|chunk| {
                    let (slots, shape) = (&self.model.chunks[chunk].slots, &rule.shapes[shape as usize]);
                    shape.filled.iter().all(|slot| slots.get(*slot).is_true())
                        && shape.empty.iter().all(|slot| slots.get(*slot).is_nil())
                }),
                Test::Search { buffer, length } => {
                    return self.search_set(lisp, rule, (buffer, length), &tests[index..], bindings);
                }
                Test::Compare { buffer, slot, relation, value } => {
                    let Some(held) = self.read(buffer, slot, bindings) else { return Ok(Some(test)) };
                    let wanted = value.value(bindings);
                    relation.holds(lisp, &self.model.chunks, held, wanted)
                        || self.model.rules.settings.penalty.is_true()
                            && relation == Relation::Is
                            && self.resembles(lisp, rule, (buffer, slot), [wanted, held], bindings)?
                }
                Test::Query { buffer, known: Some(query), wanted, .. } => self.query(lisp, buffer, query) == wanted,
                Test::Query { buffer, name, value: term, wanted, .. } => match term {
                    super::Term::Constant(value) => self.ask_module(lisp, buffer, name, value)? == wanted,
                    variable => self.ask_any(lisp, buffer, name, variable.value(bindings))? == wanted,
                },
                Test::BindChunk { buffer, variable } => {
                    let name = self.model.buffers[buffer].chunk.map(|chunk| self.model.chunks[chunk].name);
                    bindings[variable as usize] = name.into();
                    name.is_some()
                }
                Test::Bind { buffer, slot, variable } => {
                    bindings[variable as usize] = self.visible(self.read(buffer, slot, bindings).into());
                    bindings[variable as usize].is_true()
                }
                Test::Evaluate(index) => self.evaluate(lisp, rule, index, bindings)?,
            };
            if !passes {
                return Ok(Some(test));
            }
        }
        Ok(None)
    }

    /// Answers a query whose value was not known when its rule was compiled.
    #[cold]
    fn ask_any(&mut self, lisp: &mut Lisp, buffer: BufferId, name: Val, value: Val) -> Res<bool> {
        let value = if lisp.word(name) == "ERROR" { Val::T } else { value };
        match self.standard_query(lisp, buffer, name, value) {
            Some(query) => Ok(self.query(lisp, buffer, query)),
            None => self.ask_module(lisp, buffer, name, value),
        }
    }

    /// Sets `bindings` to those of a rule that has matched, given any that matching made.
    /// Places beyond those, and those that its actions will bind, keep what they held.
    #[inline(always)]
    pub(super) fn bind_all(&self, rule: &Rule, early: Option<&[Val]>, bindings: &mut Vec<Val>) {
        let count = rule.variables.len();
        if bindings.len() < count {
            bindings.resize(count, Val::NIL);
        }
        if let Some(early) = early {
            return bindings[..count].copy_from_slice(&early[..count]);
        }
        for &(buffer, slot, variable) in &rule.late {
            bindings[variable as usize] = self.visible(self.read(buffer, SlotName::Fixed(slot), &[]).into());
        }
    }

    /// A slot of a buffer's chunk, if it has one. A variable that names no slot gives `nil`.
    #[inline(always)]
    pub(super) fn read(&self, buffer: BufferId, slot: SlotName, bindings: &[Val]) -> Option<Val> {
        let slots = &self.model.chunks[self.model.buffers[buffer].chunk?].slots;
        Some(match slot {
            SlotName::Fixed(slot) => slots.get(slot),
            SlotName::Variable(name) => {
                self.model.schema.slot(bindings[name as usize]).map(|slot| slots.get(slot)).into()
            }
        })
    }
}
