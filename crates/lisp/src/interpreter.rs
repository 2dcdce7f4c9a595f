//! Runs bytecode. Calls between Lisp functions use no Rust stack.

use crate::builtin::{ANY, BUILTINS};
use crate::code::{Op, Operand};
use crate::heap::Object;
use crate::number::Operation;
use crate::{Cause, Host, Kind, Lisp, Res, Unwind, Val, fail};
use std::cmp::Ordering;

/// From this depth on, a call in tail position takes its caller's frame. Above it, frames are kept to place errors.
const TAIL_CALL_DEPTH: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub function: Val,
    /// The next instruction; kept current only while the frame waits for a call.
    pub pc: u32,
    pub base: usize,
}

/// Something to undo when control leaves a form.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Dynamic {
    Binding {
        global: u32,
        old: Val,
    },
    Catch(Val),
    /// A block or tagbody that closures can leave for. The tag's low half is the height just above this entry.
    Exit {
        tag: Val,
        frames: usize,
        stack: usize,
    },
}

impl Lisp {
    /// Calls a function, or the function that a symbol names, and gives its first value.
    /// Nothing is collected meanwhile, so the caller's values stay valid.
    #[inline]
    pub fn call(&mut self, host: &mut dyn Host, function: Val, arguments: &[Val]) -> Res<Val> {
        self.call_with(host, function, arguments.iter().copied())
    }

    /// As [`Lisp::call`], for arguments that are not in a slice.
    #[inline]
    pub fn call_with(&mut self, host: &mut dyn Host, function: Val, arguments: impl Iterator<Item = Val>) -> Res<Val> {
        let base = self.stack.len();
        arguments.for_each(|argument| self.stack.push(argument));
        self.work.pauses += 1;
        let result = self.apply_from(host, function, base);
        self.work.pauses -= 1;
        self.several = false;
        result
    }

    /// As [`Lisp::call`], but keeps multiple values, and any value without a root may be collected.
    pub fn call_collecting(&mut self, host: &mut dyn Host, function: Val, arguments: &[Val]) -> Res<Val> {
        self.stack.extend_from_slice(arguments);
        self.apply_from(host, function, self.stack.len() - arguments.len())
    }

    /// Calls `function` on the values from `stack` up.
    #[inline(always)]
    fn apply_from(&mut self, host: &mut dyn Host, function: Val, stack: usize) -> Res<Val> {
        let (frames, dynamic) = (self.frames.len(), self.dynamic.len());
        let result = self.descend(|lisp| lisp.execute(host, function, stack));
        if result.is_err() {
            self.stack.truncate(stack);
            self.frames.truncate(frames);
            self.unwind_to(dynamic);
        }
        result
    }

    /// Runs `body`, which may keep values from the collector with [`Lisp::hold`] until it ends.
    pub fn holding<T>(&mut self, body: impl FnOnce(&mut Lisp) -> T) -> T {
        let height = self.stack.len();
        let result = body(self);
        self.stack.truncate(height);
        result
    }

    /// Keeps `value` until the enclosing [`Lisp::holding`] or built-in function ends.
    pub fn hold(&mut self, value: Val) -> Val {
        self.stack.push(value);
        value
    }

    /// Lets go of all that was held outside any call.
    pub fn release_all(&mut self) {
        self.stack.clear();
    }

    /// Returns `values` from a built-in function.
    pub fn return_values(&mut self, values: &[Val]) -> Res<Val> {
        self.values.clear();
        self.values.extend_from_slice(values);
        self.several = true;
        Ok(values.first().copied().unwrap_or(Val::NIL))
    }

    /// All the values of the call that gave `first`.
    pub fn all_values(&self, first: Val) -> Vec<Val> {
        if self.several { self.values.clone() } else { vec![first] }
    }

    #[inline]
    pub(crate) fn unwind_to(&mut self, height: usize) {
        while self.dynamic.len() > height {
            if let Some(Dynamic::Binding { global, old }) = self.dynamic.pop() {
                self.globals[global as usize] = old;
            }
        }
    }

    pub(crate) fn bind(&mut self, global: u32, value: Val) {
        let old = std::mem::replace(&mut self.globals[global as usize], value);
        self.dynamic.push(Dynamic::Binding { global, old });
    }

    /// The function that `designator` is or names.
    #[inline(always)]
    pub(crate) fn need_function(&self, designator: Val) -> Res<Val> {
        let function = if designator.is_symbol() {
            self.function(designator)
        } else {
            self.is_function(designator).then_some(designator)
        };
        function.map_or_else(|| self.not_a_function(designator), Ok)
    }

    #[cold]
    fn not_a_function(&self, designator: Val) -> Res<Val> {
        if designator.is_symbol() {
            Err(self.no_such_function(designator))
        } else {
            self.expected("a function", designator)
        }
    }

    /// Starts a call on the top `count` values: pushes a frame and gives where to go on, or else pushes the result.
    #[inline(always)]
    fn enter(&mut self, host: &mut dyn Host, designator: Val, count: usize) -> Res<Option<u32>> {
        self.spend(1)?;
        let (function, base) = (self.need_function(designator)?, self.stack.len() - count);
        let &Object::Closure { entry, .. } = self.object(function) else {
            return self.call_builtin(host, function.index() as usize, base).map(|()| None);
        };
        if !matches!(self.code[entry], Op::Entry { required, optional: 0, rest: false, .. } if count == required as usize)
        {
            self.arrange_arguments(entry, base)?;
        }
        if self.frames.len() as u64 >= self.limits.call_depth {
            return self.too_deep();
        }
        self.frames.push(Frame { function, pc: entry + 1, base });
        self.safepoint(host).map(|()| Some(entry + 1))
    }

    /// Checks the number of arguments from `base` up, and fills the slots of optional and rest parameters.
    #[inline(never)]
    fn arrange_arguments(&mut self, entry: u32, base: usize) -> Res<()> {
        let Op::Entry { name, required, optional, rest, .. } = self.code[entry] else {
            return fail("this function's code is damaged");
        };
        let (count, fixed) = (self.stack.len() - base, required as usize + optional as usize);
        Lisp::check_count(self.name(Val::symbol(name)), count, required as usize, if rest { ANY } else { fixed })?;
        let mut others = Val::NIL;
        while self.stack.len() > base + fixed {
            let last = self.pop();
            others = self.cons(last, others);
        }
        self.stack.resize(base + fixed, Val::UNBOUND);
        self.stack.extend(rest.then_some(others));
        Ok(())
    }

    #[inline(always)]
    fn call_builtin(&mut self, host: &mut dyn Host, index: usize, base: usize) -> Res<()> {
        self.several = false;
        self.with_arguments(base, |lisp, arguments| match BUILTINS.get(index) {
            Some(builtin) => {
                Lisp::check_count(builtin.name, arguments.len(), builtin.least, builtin.most)?;
                (builtin.run)(lisp, host, arguments)
            }
            None => host.call(lisp, (index - BUILTINS.len()) as u32, arguments),
        })
    }

    /// Replaces the values from `base` up with what `run` makes of them.
    #[inline(always)]
    fn with_arguments(&mut self, base: usize, run: impl FnOnce(&mut Lisp, &[Val]) -> Res<Val>) -> Res<()> {
        let arguments: &[Val] = match self.stack[base..] {
            [a] => &[a],
            [a, b] => &[a, b],
            [a, b, c] => &[a, b, c],
            [a, b, c, d] => &[a, b, c, d],
            ref all => &smallvec::SmallVec::<[Val; 12]>::from_slice(all),
        };
        let result = run(self, arguments)?;
        self.stack.truncate(base);
        self.stack.push(result);
        Ok(())
    }

    fn execute(&mut self, host: &mut dyn Host, function: Val, base: usize) -> Res<Val> {
        let floor = self.frames.len();
        let Some(mut pc) = self.enter(host, function, self.stack.len() - base)? else { return Ok(self.pop()) };
        loop {
            let unwind = match self.run(host, floor, &mut pc) {
                Ok(value) => return Ok(value),
                Err(unwind) => self.signal_error(host, unwind),
            };
            if let Unwind::Jump { height, target, value } = *unwind
                && let Dynamic::Exit { frames, stack, .. } = self.dynamic[height as usize - 1]
                && frames > floor
            {
                self.unwind_to(height as usize);
                self.frames.truncate(frames);
                self.stack.truncate(stack);
                self.stack.extend(value);
                pc = target;
                continue;
            }
            let position = Some(self.positions[pc - 1]).filter(|position| *position != 0);
            return Err(self.place(unwind, position.unwrap_or_else(|| self.caller())));
        }
    }

    /// Runs until only `floor` frames are left.
    #[inline(always)]
    fn run(&mut self, host: &mut dyn Host, floor: usize, pc: &mut u32) -> Res<Val> {
        let (mut base, builtins) = (self.frame().base, &BUILTINS[..]);
        loop {
            *pc += 1;
            match self.code[*pc - 1] {
                Op::Entry { .. } => {}
                Op::Const(value) => self.stack.push(value),
                Op::Local(slot) => self.stack.push(self.local(base + slot as usize)),
                Op::SetLocal(slot) => self.set_local(base + slot as usize, self.top()),
                Op::StoreLocal(slot) => {
                    let value = self.pop();
                    self.set_local(base + slot as usize, value);
                }
                Op::StoreGlobal(slot) => self.globals[slot as usize] = self.pop(),
                Op::Captured(index) => self.stack.push(self.conses[self.captured(index).index()].car),
                Op::SetCaptured(index) => {
                    let cell = self.captured(index).index();
                    self.conses[cell].car = self.top();
                }
                Op::Global(slot) => match self.globals[slot as usize] {
                    Val::UNBOUND => return Err(self.unbound(slot)),
                    value => self.stack.push(value),
                },
                Op::SetGlobal(slot) => self.globals[slot as usize] = self.top(),
                Op::Pop => _ = self.pop(),
                Op::Slide(count) => self.cut_to(self.stack.len() - 1 - count as usize),
                Op::Bind { global, slot } => self.bind(global, self.local(base + slot as usize)),
                Op::Unbind(count) => self.unwind_to(self.dynamic.len() - count as usize),
                Op::Jump(target) => *pc = target,
                Op::Repeat(target) => {
                    self.spend(1)?;
                    self.safepoint(host)?;
                    *pc = target;
                }
                Op::JumpIfNil(target) => *pc = if self.pop().is_nil() { target } else { *pc },
                Op::JumpIfTrue(target) => *pc = if self.pop().is_true() { target } else { *pc },
                Op::Or(target) if self.top().is_true() => (*pc, self.several) = (target, false),
                Op::Or(_) => _ = self.pop(),
                Op::Function(symbol) => self.stack.push(self.need_function(Val::symbol(symbol))?),
                Op::Capture(slot) => self.capture(base + slot as usize),
                Op::Recapture(index) => self.stack.push(self.captured(index)),
                Op::Closure { entry, cells } => {
                    let cells = self.stack.split_off(self.stack.len() - cells as usize).into();
                    let closure = self.allocate(Object::Closure { entry, cells });
                    self.stack.push(closure);
                }
                op @ (Op::Call { count, .. } | Op::Funcall(count)) => {
                    let function = match op {
                        Op::Call { symbol, .. } => Val::symbol(symbol),
                        _ => self.stack.remove(self.stack.len() - 1 - count as usize),
                    };
                    let top = self.frames.len() - 1;
                    self.frames[top].pc = *pc;
                    if let Some(entry) = self.enter(host, function, count as usize)? {
                        if top >= TAIL_CALL_DEPTH {
                            self.replace_caller();
                        }
                        (*pc, base) = (entry, self.frame().base);
                    }
                }
                Op::Builtin { index, count } => {
                    let top = self.frames.len() - 1;
                    (self.frames[top].pc, self.several) = (*pc, false);
                    self.work.fuel -= 1;
                    let run = builtins[index as usize].run;
                    self.with_arguments(self.stack.len() - count as usize, |lisp, arguments| {
                        run(lisp, host, arguments)
                    })?;
                }
                Op::Return => {
                    self.cut_to(base);
                    self.frames.pop();
                    if self.frames.len() == floor {
                        return Ok(self.pop());
                    }
                    (*pc, base) = (self.frame().pc, self.frame().base);
                }
                Op::Fault(index) => return Err(self.faulty_form(index)),
                Op::Single => self.several = false,
                Op::Values => {
                    let list = self.list(&self.all_values(self.top()));
                    self.set_top(list);
                }
                Op::Mark => self.stack.push(self.dynamic.len().into()),
                Op::Enter => self.open_exit(),
                Op::Exit { slot, target } => {
                    self.unwind_to(height(self.local(base + slot as usize)));
                    self.cut_to(base + slot as usize + 1);
                    *pc = target;
                }
                Op::Go { slot, target } => {
                    self.unwind_to(height(self.local(base + slot as usize)));
                    self.stack.truncate(base + slot as usize + 1);
                    self.spend(1)?;
                    self.safepoint(host)?;
                    *pc = target;
                }
                Op::Throw { target, carry } => return self.leave_closures(target, carry),
                Op::Add(right) => self.binary(base, right, |lisp, a, b| lisp.operate(Operation::Add, a, b))?,
                Op::Subtract(right) => {
                    self.binary(base, right, |lisp, a, b| lisp.operate(Operation::Subtract, a, b))?
                }
                Op::Multiply(right) => {
                    self.binary(base, right, |lisp, a, b| lisp.operate(Operation::Multiply, a, b))?
                }
                Op::Modulo(right) => self.binary(base, right, crate::library::modulo)?,
                Op::Compare(orders, right) => {
                    self.binary(base, right, |lisp, a, b| Ok(admits(orders, lisp.compare(a, b)?).into()))?
                }
                Op::Eq(right) => self.binary(base, right, |_, a, b| Ok((a == b).into()))?,
                Op::Cons => self.binary(base, Operand::Stack, |lisp, a, b| Ok(lisp.cons(a, b)))?,
                Op::Not => self.set_top(self.top().is_nil().into()),
                Op::Car => self.set_top(self.first(self.need_list(self.top())?)),
                Op::Cdr => self.set_top(self.rest(self.need_list(self.top())?)),
            }
        }
    }

    /// Puts the newest frame in the place of its caller's, if the caller has only to return.
    #[cold]
    fn replace_caller(&mut self) {
        let (callee, caller) = (*self.frame(), self.frames[self.frames.len() - 2]);
        let mut pc = caller.pc;
        loop {
            pc = match self.code[pc] {
                Op::Return => break,
                Op::Slide(_) => pc + 1,
                Op::Jump(target) if target > pc => target,
                Op::Exit { slot, target } if height(self.local(caller.base + slot as usize)) == self.dynamic.len() => {
                    target
                }
                _ => return,
            };
        }
        self.stack.drain(caller.base..callee.base);
        self.frames.truncate(self.frames.len() - 2);
        self.frames.push(Frame { base: caller.base, ..callee });
    }

    #[inline(always)]
    fn frame(&self) -> &Frame {
        &self.frames[self.frames.len() - 1]
    }

    #[inline(always)]
    fn pop(&mut self) -> Val {
        self.stack.pop().unwrap_or(Val::NIL)
    }

    #[inline(always)]
    fn top(&self) -> Val {
        self.stack[self.stack.len() - 1]
    }

    #[inline(always)]
    fn set_top(&mut self, value: Val) {
        let top = self.stack.len() - 1;
        self.stack[top] = value;
    }

    /// Moves the top value down to `index` and drops all above it.
    #[inline(always)]
    fn cut_to(&mut self, index: usize) {
        self.stack[index] = self.top();
        self.stack.truncate(index + 1);
    }

    #[inline(always)]
    fn binary(
        &mut self,
        base: usize,
        right: Operand,
        operation: impl FnOnce(&mut Lisp, Val, Val) -> Res<Val>,
    ) -> Res<()> {
        let right = match right {
            Operand::Stack => self.pop(),
            Operand::Local(slot) => self.local(base + slot as usize),
            Operand::Int(n) => Val::int(n.into()),
        };
        let result = operation(self, self.top(), right)?;
        self.set_top(result);
        Ok(())
    }

    #[inline(always)]
    fn local(&self, index: usize) -> Val {
        let value = self.stack[index];
        if value.is_cell() { self.conses[value.index()].car } else { value }
    }

    #[inline(always)]
    fn set_local(&mut self, index: usize, value: Val) {
        let old = self.stack[index];
        if old.is_cell() { self.conses[old.index()].car = value } else { self.stack[index] = value }
    }

    fn captured(&self, index: u32) -> Val {
        match self.object(self.frame().function) {
            Object::Closure { cells, .. } => cells[index as usize],
            _ => Val::NIL,
        }
    }

    fn capture(&mut self, index: usize) {
        if !self.stack[index].is_cell() {
            self.stack[index] = Val::cell(self.cons(self.stack[index], Val::NIL).index());
        }
        self.stack.push(self.stack[index]);
    }

    fn open_exit(&mut self) {
        self.counters.exit_points = (self.counters.exit_points + 1) % (1 << 30);
        let tag = Val::int(i64::from(self.counters.exit_points) << 32 | (self.dynamic.len() as i64 + 1));
        self.stack.push(tag);
        self.dynamic.push(Dynamic::Exit { tag, frames: self.frames.len(), stack: self.stack.len() });
    }

    #[cold]
    fn leave_closures(&mut self, target: u32, carry: bool) -> Res<Val> {
        let mark = self.pop();
        match self.dynamic.get(height(mark) - 1) {
            Some(Dynamic::Exit { tag, .. }) if *tag == mark => {
                Err(Box::new(Unwind::Jump { height: height(mark) as u32, target, value: carry.then(|| self.top()) }))
            }
            _ => Cause::Control.fail("this leaves a block that has already ended"),
        }
    }

    #[cold]
    fn faulty_form(&self, index: u32) -> Box<Unwind> {
        let (problem, cause) = &self.definitions.faults[index as usize];
        cause.of(problem.clone())
    }

    #[cold]
    fn unbound(&self, slot: u32) -> Box<Unwind> {
        let symbol = self.symbols().find(|symbol| self.data(*symbol).global == Some(slot));
        self.no_such_variable(symbol.unwrap_or(Val::NIL))
    }
}

/// The height of the dynamic stack that a mark records.
fn height(mark: Val) -> usize {
    if let Kind::Int(bits) = mark.kind() { bits as u32 as usize } else { 0 }
}

/// Whether the bit for `order` is set in `orders`, as in [`Op::Compare`].
#[inline(always)]
pub(crate) fn admits(orders: u8, order: Ordering) -> bool {
    orders >> (order as i8 + 1) & 1 == 1
}
