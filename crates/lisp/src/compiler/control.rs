//! Compiles the forms that branch and jump.

use super::{Compiler, Meaning, Name, Space};
use crate::code::Op;
use crate::known::{AND, NOT, NULL};
use crate::{Res, Val, fail};

impl Compiler<'_> {
    /// Jumps to `label` if the truth of `test` is `wanted`.
    fn branch(&mut self, test: Val, wanted: bool, label: u32) -> Res<()> {
        let parts: Vec<Val> = self.lisp.iter(test).collect();
        match parts[..] {
            [NOT | NULL, inner] => self.nested(|compiler| compiler.branch(inner, !wanted, label)),
            [AND, ref tests @ ..] if !wanted => {
                tests.iter().try_for_each(|test| self.nested(|compiler| compiler.branch(*test, false, label)))
            }
            _ => {
                self.compile(test, false)?;
                self.emit(if wanted { Op::JumpIfTrue(label) } else { Op::JumpIfNil(label) });
                Ok(())
            }
        }
    }

    pub(super) fn conditional(&mut self, test: Val, arms: &[Val], several: bool) -> Res<()> {
        self.choose(&[test], arms[0], &arms[1..], several)
    }

    /// Evaluates `then` if all of `tests` hold, and `otherwise` if not.
    fn choose(&mut self, tests: &[Val], then: Val, otherwise: &[Val], several: bool) -> Res<()> {
        let (failed, end) = (self.label(), self.label());
        tests.iter().try_for_each(|test| self.branch(*test, false, failed))?;
        self.compile(then, several)?;
        self.emit(Op::Jump(end));
        self.depth -= 1;
        self.place(failed);
        self.sequence(otherwise, several)?;
        self.place(end);
        Ok(())
    }

    pub(super) fn logic(&mut self, forms: &[Val], all: bool, several: bool) -> Res<()> {
        let Some((last, others)) = forms.split_last() else { return self.constant(all.into(), several) };
        if all {
            return self.choose(others, *last, &[], several);
        }
        let end = self.label();
        for form in others {
            self.compile(*form, false)?;
            self.emit(Op::Or(end));
        }
        self.compile(*last, several)?;
        self.place(end);
        Ok(())
    }

    /// Removes the mark made by the instruction at `mark`, from under the top value.
    fn unmark(&mut self, mark: usize) {
        if self.ops[mark].0 == Op::Enter {
            self.emit(Op::Unbind(1));
        }
        self.emit(Op::Slide(1));
    }

    pub(super) fn block(&mut self, name: Val, body: &[Val], several: bool) -> Res<()> {
        let (slot, mark, label) = (self.depth, self.ops.len(), self.label());
        self.emit(Op::Mark);
        self.declare(self.lisp.need_symbol(name)?, Space::Block, Meaning::Exit { slot, mark, label, several });
        self.sequence(body, several)?;
        self.names.pop();
        self.place(label);
        self.unmark(mark);
        Ok(())
    }

    pub(super) fn tagbody(&mut self, body: &[Val]) -> Res<()> {
        let (slot, mark, outer) = (self.depth, self.ops.len(), self.names.len());
        self.emit(Op::Mark);
        let mut next_label = self.labels.len() as u32;
        for tag in body.iter().filter(|form| !form.is_cons()) {
            let label = self.label();
            self.declare(*tag, Space::Tag, Meaning::Exit { slot, mark, label, several: false });
        }
        for form in body {
            if form.is_cons() {
                self.compile(*form, false)?;
                self.emit(Op::Pop);
            } else {
                self.place(next_label);
                next_label += 1;
            }
        }
        self.names.truncate(outer);
        self.emit(Op::Const(Val::NIL));
        self.unmark(mark);
        Ok(())
    }

    /// Compiles a `return-from` or a `go`.
    pub(super) fn leave(&mut self, name: Val, space: Space, value: &[Val]) -> Res<()> {
        let Some(Name { level, meaning: Meaning::Exit { slot, mark, label, several }, .. }) = self.find(name, space)
        else {
            let what = if space == Space::Tag { "tag" } else { "block or loop" };
            return fail(format!("there is no {what} named {} around this form", self.lisp.describe(name)));
        };
        let (depth, carry) = (self.depth, space == Space::Block);
        if carry {
            self.sequence(value, several)?;
        }
        if level != self.captures.len() {
            self.ops[mark].0 = Op::Enter;
            self.load(level, slot);
            self.emit(Op::Throw { target: label, carry });
        } else if carry {
            self.emit(Op::Exit { slot, target: label });
        } else if depth > slot + 1 {
            self.emit(Op::Go { slot, target: label });
        } else {
            self.emit(if self.labels[label as usize].is_some() { Op::Repeat(label) } else { Op::Jump(label) });
        }
        self.depth = depth + 1;
        Ok(())
    }
}
