//! The instructions of the stack machine. A function's locals are slots from the base of its frame.

use crate::Val;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[repr(u8)]
pub(crate) enum Op {
    /// Heads a function and is never run. Missing optional arguments are unbound; the rest are one list.
    Entry {
        name: u32,
        required: u16,
        optional: u16,
        rest: bool,
        /// Whether the function calls nothing, so that it can see no more than variables.
        blind: bool,
    },
    Const(Val),
    Local(u32),
    SetLocal(u32),
    Captured(u32),
    SetCaptured(u32),
    Global(u32),
    SetGlobal(u32),
    /// `SetLocal` and `SetGlobal`, each with a `Pop`.
    StoreLocal(u32),
    StoreGlobal(u32),
    Pop,
    /// Drops this many values from under the top one.
    Slide(u32),
    /// Binds a special variable to what a local holds.
    Bind {
        global: u32,
        slot: u32,
    },
    /// Undoes this many entries of the dynamic stack.
    Unbind(u32),
    Jump(u32),
    /// A jump backwards, which costs work.
    Repeat(u32),
    JumpIfNil(u32),
    JumpIfTrue(u32),
    /// Jumps with the top value if it is true; otherwise drops it.
    Or(u32),
    Function(u32),
    /// Moves a local into a cell, if it is not in one yet, and pushes the cell.
    Capture(u32),
    /// Pushes a cell of the running closure.
    Recapture(u32),
    Closure {
        entry: u32,
        cells: u32,
    },
    Call {
        symbol: u32,
        count: u32,
    },
    /// A call to a function of the language, which cannot be redefined.
    Builtin {
        index: u32,
        count: u32,
    },
    Funcall(u32),
    Return,
    /// Stands for a form that could not be compiled, and raises its error.
    Fault(u32),
    /// Says that the top value is the form's only one.
    Single,
    /// Replaces the top value with a list of all the form's values.
    Values,
    /// Pushes the height of the dynamic stack, for `Exit` and `Go`.
    Mark,
    /// A `Mark` that closures can reach too.
    Enter,
    Exit {
        slot: u32,
        target: u32,
    },
    Go {
        slot: u32,
        target: u32,
    },
    /// Leaves closures for the `Enter` whose mark is on top, with the value beneath it if `carry` is set.
    Throw {
        target: u32,
        carry: bool,
    },
    Add(Operand),
    Subtract(Operand),
    Multiply(Operand),
    Modulo(Operand),
    /// True if the bit for the order of two numbers is set: 1 less, 2 equal, 4 greater.
    Compare(u8, Operand),
    Eq(Operand),
    Not,
    Car,
    Cdr,
    Cons,
}

impl crate::Lisp {
    /// Whether `function` calls nothing, so that it can see no more than variables.
    #[inline]
    pub fn calls_nothing(&self, function: Val) -> bool {
        let &crate::heap::Object::Closure { entry, .. } = self.object(function) else { return false };
        matches!(self.code[entry], Op::Entry { blind: true, .. })
    }
}

/// Notes in the entry of each function among `ops` whether it runs straight to its end without a call.
pub(crate) fn mark_blind<'a>(ops: impl DoubleEndedIterator<Item = &'a mut Op>) {
    let mut straight = false;
    for op in ops.rev() {
        match op {
            Op::Return => straight = true,
            Op::Entry { blind, .. } => *blind = std::mem::take(&mut straight),
            Op::Const(_)
            | Op::Local(_)
            | Op::SetLocal(_)
            | Op::StoreLocal(_)
            | Op::Captured(_)
            | Op::SetCaptured(_)
            | Op::Global(_)
            | Op::SetGlobal(_)
            | Op::StoreGlobal(_)
            | Op::Pop
            | Op::Slide(_)
            | Op::Single
            | Op::Add(_)
            | Op::Subtract(_)
            | Op::Multiply(_)
            | Op::Eq(_)
            | Op::Not
            | Op::Cons
            | Op::Car
            | Op::Cdr => {}
            _ => straight = false,
        }
    }
}

/// Where an instruction finds its second argument. The first is on top of the stack, or just beneath the second.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Operand {
    Stack,
    Local(u32),
    Int(i32),
}

impl Op {
    /// One instruction that does what `self` and then `next` do, if there is one.
    pub fn fuse(self, mut next: Op) -> Option<Op> {
        let operand = match (self, next) {
            (Op::SetLocal(slot), Op::Pop) => return Some(Op::StoreLocal(slot)),
            (Op::SetGlobal(slot), Op::Pop) => return Some(Op::StoreGlobal(slot)),
            (Op::Slide(_), Op::Return) => return Some(Op::Return),
            (Op::Not, Op::JumpIfNil(target)) => return Some(Op::JumpIfTrue(target)),
            (Op::Not, Op::JumpIfTrue(target)) => return Some(Op::JumpIfNil(target)),
            (Op::Local(slot), _) => Operand::Local(slot),
            (Op::Const(value), _) => Operand::Int(value.as_int()?.try_into().ok()?),
            _ => return None,
        };
        let (Op::Add(place)
        | Op::Subtract(place)
        | Op::Multiply(place)
        | Op::Modulo(place)
        | Op::Compare(_, place)
        | Op::Eq(place)) = &mut next
        else {
            return None;
        };
        *place = operand;
        Some(next)
    }
    /// The address that the instruction refers to.
    pub fn address_mut(&mut self) -> Option<&mut u32> {
        match self {
            Op::Jump(target) | Op::Repeat(target) | Op::JumpIfNil(target) | Op::JumpIfTrue(target) | Op::Or(target) => {
                Some(target)
            }
            Op::Exit { target, .. } | Op::Go { target, .. } | Op::Throw { target, .. } => Some(target),
            Op::Closure { entry, .. } => Some(entry),
            _ => None,
        }
    }

    /// How the instruction changes the depth of the stack, as the code after it sees it, before any fusing.
    pub fn growth(self) -> i64 {
        match self {
            Op::Const(_) | Op::Local(_) | Op::Captured(_) | Op::Global(_) | Op::Function(_) => 1,
            Op::Capture(_) | Op::Recapture(_) | Op::Mark | Op::Enter | Op::Fault(_) => 1,
            Op::Pop | Op::JumpIfNil(_) | Op::JumpIfTrue(_) | Op::Or(_) | Op::Throw { .. } => -1,
            Op::Add(_) | Op::Subtract(_) | Op::Multiply(_) | Op::Modulo(_) | Op::Compare(..) | Op::Eq(_) | Op::Cons => {
                -1
            }
            Op::Slide(count) | Op::Funcall(count) => -i64::from(count),
            Op::Closure { cells: count, .. } | Op::Call { count, .. } | Op::Builtin { count, .. } => {
                1 - i64::from(count)
            }
            _ => 0,
        }
    }
}
