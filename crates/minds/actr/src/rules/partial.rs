//! Procedural partial matching: a slot that holds something like what a rule wants passes, at a cost in utility.

use super::{Rule, RuleId, SlotName, Term, Test};
use crate::buffers::BufferId;
use crate::engine::Engine;
use crate::spec::{Relation, Token};
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Mismatch {
    pub rule: RuleId,
    pub buffer: BufferId,
    pub slot: Val,
    pub wanted: Val,
    pub held: Val,
    pub similarity: Val,
}

impl Engine {
    /// The cost is one of the `:utility-offsets`, where programs can see it.
    pub(super) fn switch_partial_matching(&mut self, lisp: &mut Lisp) -> Res<()> {
        let (offset, on) = (lisp.intern("PPM-OFFSET"), self.model.rules.settings.penalty.is_true());
        if on != lisp.iter(self.model.settings.utility_offsets).any(|known| known == offset) {
            let value = if on { offset } else { lisp.template("(:remove $0)", &[offset]) };
            let name = Token { value: lisp.keyword("UTILITY-OFFSETS"), position: 0 };
            self.set_parameter(lisp, name, value)?;
        }
        self.model.rules.mismatches.clear();
        Ok(())
    }

    /// Whether `rule` would fail before it did anything that a program could see, as most do at a test of a symbol.
    /// `unlike` is a pair that is known to differ wholly, and becomes the latest such pair.
    #[inline]
    pub(super) fn is_ruled_out(&self, rule: &Rule, unlike: &mut Option<[Val; 2]>) -> bool {
        for test in &rule.tests {
            match *test {
                Test::Holds { buffer, full } if self.model.buffers[buffer].chunk.is_some() != full => return true,
                Test::Holds { .. } | Test::Shape { .. } => {}
                Test::Compare {
                    buffer,
                    slot: slot @ SlotName::Fixed(_),
                    relation: Relation::Is,
                    value: Term::Constant(wanted),
                } if wanted.is_symbol() => {
                    let Some(held) = self.read(buffer, slot, &[]) else { return true };
                    if held != wanted {
                        let fails = *unlike == Some([wanted, held])
                            || held.is_symbol() && self.are_known_unlike(wanted, self.visible(held));
                        *unlike = fails.then_some([wanted, held]);
                        return fails;
                    }
                }
                _ => return false,
            }
        }
        false
    }

    /// Whether what a slot holds is near enough to what `rule` wants. If so, that is noted.
    #[inline(never)]
    #[cold]
    pub(super) fn resembles(
        &mut self,
        lisp: &mut Lisp,
        rule: &Rule,
        (buffer, slot): (BufferId, SlotName),
        [wanted, held]: [Val; 2],
        bindings: &[Val],
    ) -> Res<bool> {
        let held = self.visible(held);
        let (similarity, _) = self.similarity(lisp, wanted, held)?;
        let near = lisp.compare(similarity, self.model.settings.most_different)?.is_gt();
        if near {
            let slot = match slot {
                SlotName::Fixed(slot) => self.model.schema.name(slot),
                SlotName::Variable(variable) => bindings[variable as usize],
            };
            self.model.rules.mismatches.push(Mismatch { rule: rule.id, buffer, slot, wanted, held, similarity });
        }
        Ok(near)
    }

    /// The slots that a rule matched only in part, last first.
    pub(super) fn mismatches(&self, rule: RuleId) -> impl Iterator<Item = &Mismatch> {
        self.model.rules.mismatches.iter().rev().filter(move |mismatch| mismatch.rule == rule)
    }

    /// What its mismatches add to the utility of a rule; `nil` if it has none.
    pub fn mismatch_penalty(&mut self, lisp: &mut Lisp, id: RuleId) -> Res<Val> {
        let settings = self.model.rules.settings;
        if settings.penalty.is_nil() || self.mismatches(id).next().is_none() {
            return Ok(Val::NIL);
        }
        if settings.penalty_hook.is_true() {
            let described = self
                .mismatches(id)
                .map(|it| lisp.list(&[self.model.buffers[it.buffer].name, it.slot, it.wanted, it.held, it.similarity]));
            let described: Vec<Val> = described.collect();
            let arguments = [self.model.rules.name(id), lisp.list(&described)];
            let answer = self.invoke(lisp, settings.penalty_hook, &arguments)?;
            if lisp.is_number(answer) {
                return Ok(answer);
            }
        }
        let total =
            self.mismatches(id).try_fold(Val::int(0), |total, mismatch| lisp.add(total, mismatch.similarity))?;
        lisp.multiply(settings.penalty, total)
    }
}
