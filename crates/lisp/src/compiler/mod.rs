//! Compiles a form to bytecode in one pass.
//!
//! A local variable is a slot of the stack until a closure captures it, when the interpreter moves it to a cell.
//! Every `compile` takes `several`: whether anything will look at the form's values after the first.

mod bindings;
mod control;
pub(crate) mod parameters;

use crate::builtin::{ANY, BUILTINS};
use crate::code::Op;
use crate::code::Operand::Stack;
use crate::heap::Object;
use crate::known::*;
use crate::{Host, Kind, Lisp, Position, Res, Unwind, Val, fail};

#[derive(Clone, Copy, PartialEq)]
enum Space {
    Variable,
    Function,
    Block,
    Tag,
}

#[derive(Clone, Copy)]
enum Meaning {
    Slot(u32),
    Special,
    SymbolMacro(Val),
    /// A block or tag: the slot of its mark, the instruction that made the mark, and where to jump.
    Exit {
        slot: u32,
        mark: usize,
        label: u32,
        several: bool,
    },
}

#[derive(Clone, Copy)]
struct Name {
    symbol: Val,
    space: Space,
    /// How many lambdas enclose the binding.
    level: usize,
    meaning: Meaning,
}

struct Compiler<'a> {
    lisp: &'a mut Lisp,
    host: &'a mut dyn Host,
    ops: Vec<(Op, Position)>,
    /// The index in `ops` of each label, once it is placed.
    labels: Vec<Option<u32>>,
    /// The index in `ops` of the last label placed. No instruction is fused with one before it.
    last_label: usize,
    names: Vec<Name>,
    /// For each enclosing lambda, the level and slot of each variable that it captures.
    captures: Vec<Vec<(usize, u32)>>,
    /// The number of values on the stack above the frame's base.
    depth: u32,
    nesting: u64,
    /// The innermost form that came from source text.
    source: Val,
    /// Whether a faulty form inside a function is an error at once, and not only if it runs.
    strict: bool,
}

impl Lisp {
    pub fn eval(&mut self, host: &mut dyn Host, form: Val) -> Res<Val> {
        self.holding(|lisp| {
            lisp.hold(form);
            let position = lisp.position(form);
            lisp.descend(|lisp| lisp.eval_top(host, form)).map_err(|unwind| lisp.place(unwind, position))
        })
    }

    /// Each form of a top-level `progn` runs before the next is compiled, so that it can define a macro for it.
    fn eval_top(&mut self, host: &mut dyn Host, form: Val) -> Res<Val> {
        let mut expanded = form;
        while let Some(expansion) = self.expand_once(host, expanded)? {
            expanded = expansion;
        }
        self.hold(expanded);
        if matches!(self.first(expanded), PROGN | EVAL_WHEN) {
            let body = self.items(expanded)?.into_iter().skip(if self.first(expanded) == PROGN { 1 } else { 2 });
            self.several = false;
            return body.into_iter().try_fold(Val::NIL, |_, form| self.eval(host, form));
        }
        let start = self.code.len();
        let function = self.compile_from(host, &[], expanded, form)?;
        let end = self.code.len();
        let result = self.call_collecting(host, function, &[]);
        if self.first(expanded) == SETQ && !self.pins.is_empty() {
            self.items(self.rest(expanded))?.into_iter().step_by(2).for_each(|symbol| self.restore_pin(symbol));
        }
        // Code that made no closure can never run again.
        if self.code.len() == end && !(start..end).any(|pc| matches!(self.code[pc], Op::Closure { .. })) {
            self.code.truncate(start);
            self.positions.truncate(start);
            self.counters.bytes = self.counters.bytes.saturating_sub(u64::from(end - start) * 20);
        }
        result
    }

    /// A function of `parameters` that evaluates `form`.
    pub fn compile(&mut self, host: &mut dyn Host, parameters: &[Val], form: Val) -> Res<Val> {
        self.compile_from(host, parameters, form, form)
    }

    fn compile_from(&mut self, host: &mut dyn Host, parameters: &[Val], form: Val, source: Val) -> Res<Val> {
        if self.work.pauses == 0 && self.work.temporaries > 1 << 12 {
            self.work.temporaries = 0;
        }
        let (parameters, macros) = (self.list(parameters), self.local_macros.len());
        let (ops, labels, names, captures) = Default::default();
        let mut compiler = Compiler {
            lisp: self,
            host,
            ops,
            labels,
            names,
            captures,
            last_label: 0,
            depth: 0,
            nesting: 0,
            source,
            strict: false,
        };
        let result = compiler.function_body(LAMBDA, parameters, &[form]);
        let Compiler { mut ops, labels, .. } = compiler;
        self.local_macros.truncate(macros);
        result?;
        let entry = self.code.len();
        self.counters.bytes += ops.len() as u64 * 20;
        crate::code::mark_blind(ops.iter_mut().map(|(op, _)| op));
        for (mut op, position) in ops {
            if let Some(label) = op.address_mut() {
                *label = entry + labels[*label as usize].unwrap_or(0);
            }
            self.code.push(op);
            self.positions.push(position);
        }
        Ok(self.allocate(Object::Closure { entry, cells: Box::default() }))
    }

    /// The expansion of `form`, if it calls a macro.
    pub(crate) fn expand_once(&mut self, host: &mut dyn Host, form: Val) -> Res<Option<Val>> {
        let head = self.first(form);
        let Some(expander) = head.is_symbol().then(|| self.macro_function(head)).flatten() else { return Ok(None) };
        self.spend(16)?;
        self.reserve(0)?;
        let arguments = match expander.kind() {
            Kind::Builtin(index) if (index as usize) < BUILTINS.len() => self.items(self.rest(form))?,
            _ => vec![form],
        };
        self.call(host, expander, &arguments).map(Some)
    }
}

impl Compiler<'_> {
    fn emit(&mut self, op: Op) {
        self.depth = (i64::from(self.depth) + op.growth()) as u32;
        let fusable = self.ops.len() > self.last_label;
        let fused =
            self.ops.last().filter(|_| fusable).and_then(|(last, _)| last.fuse(op)).inspect(|_| _ = self.ops.pop());
        self.ops.push((fused.unwrap_or(op), self.lisp.position(self.source)));
    }

    fn label(&mut self) -> u32 {
        self.labels.push(None);
        self.labels.len() as u32 - 1
    }

    fn place(&mut self, label: u32) {
        (self.labels[label as usize], self.last_label) = (Some(self.ops.len() as u32), self.ops.len());
    }

    /// Ends a form that has one value.
    fn single(&mut self, several: bool) -> Res<()> {
        if several {
            self.emit(Op::Single);
        }
        Ok(())
    }

    fn constant(&mut self, value: Val, several: bool) -> Res<()> {
        self.emit(Op::Const(value));
        self.single(several)
    }

    fn declare(&mut self, symbol: Val, space: Space, meaning: Meaning) {
        self.names.push(Name { symbol, space, level: self.captures.len(), meaning });
    }

    fn find(&self, symbol: Val, space: Space) -> Option<Name> {
        self.names.iter().rfind(|name| name.symbol == symbol && name.space == space).copied()
    }

    fn compile(&mut self, form: Val, several: bool) -> Res<()> {
        if !form.is_cons() {
            return if form.is_symbol() { self.variable(form, several) } else { self.constant(form, several) };
        }
        let outer = self.source;
        if self.lisp.position(form) != 0 {
            self.source = form;
        }
        let start = (self.ops.len(), self.names.len(), self.captures.len(), self.lisp.local_macros.len(), self.depth);
        let noted = self.lisp.noted();
        let result = self.nested(|compiler| compiler.operation(form, several)).or_else(|unwind| {
            self.lisp.forget_noted(noted);
            match *self.lisp.place(unwind, self.lisp.position(self.source)) {
                // As in SBCL, a faulty form does not keep the function around it from being defined.
                Unwind::Error(problem, cause) if start.2 > 1 && !self.strict => {
                    self.ops.truncate(start.0);
                    self.names.truncate(start.1);
                    self.captures.truncate(start.2);
                    self.lisp.local_macros.truncate(start.3);
                    (self.depth, self.last_label) = (start.4, start.0);
                    self.lisp.counters.bytes += 1024;
                    let index = self.lisp.definitions.edit().faults.insert_full((problem, cause)).0;
                    self.emit(Op::Fault(index as u32));
                    Ok(())
                }
                other => Err(Box::new(other)),
            }
        });
        self.source = outer;
        result
    }

    /// Runs one level of the compiler's recursion.
    fn nested(&mut self, level: impl FnOnce(&mut Self) -> Res<()>) -> Res<()> {
        self.lisp.spend(4 + self.names.len() / 64)?;
        self.lisp.reserve(self.ops.len() * 24)?;
        if self.nesting >= self.lisp.limits.call_depth.min(self.lisp.limits.nesting.saturating_mul(16)) {
            return crate::fault::over_limit("this form, or a macro in it, nests without end".into(), "nesting");
        }
        self.nesting += 1;
        let result = crate::machine::with_stack(|| level(self));
        self.nesting -= 1;
        result
    }

    fn operation(&mut self, form: Val, several: bool) -> Res<()> {
        let (head, arguments) = (self.lisp.first(form), self.lisp.items(self.lisp.rest(form))?);
        if is_special_operator(head) {
            return self.special_form(head, &arguments, several);
        }
        if self.lisp.first(head) == LAMBDA {
            return self.funcall(head, &arguments);
        }
        if !head.is_symbol() {
            return self.lisp.expected("the name of a function", head);
        }
        if let Some(expansion) = self.lisp.expand_once(self.host, form)? {
            return self.compile(expansion, several);
        }
        let is_local = self.find(head, Space::Function).is_some();
        if self.lisp.review.is_none() {
            return self.call(head, is_local, &arguments, several);
        }
        let noted = self.lisp.noted();
        self.call(head, is_local, &arguments, several)?;
        self.lisp.note_call(head, is_local, &arguments, self.lisp.position(self.source), noted);
        Ok(())
    }

    fn call(&mut self, head: Val, is_local: bool, arguments: &[Val], several: bool) -> Res<()> {
        if is_local {
            let function = self.lisp.list(&[FUNCTION, head]);
            return self.funcall(function, arguments);
        }
        if let (FUNCALL, [function, arguments @ ..]) = (head, arguments) {
            return self.funcall(*function, arguments);
        }
        if !self.lisp.is_operator(head)
            && ["WITH-", "DEF", "DO-"].iter().any(|start| self.lisp.name(head).starts_with(start))
        {
            // It is likely to be a macro that we lack: look it up first, as its arguments may be no forms at all.
            let function = self.lisp.list(&[FUNCTION, head]);
            let strict = std::mem::replace(&mut self.strict, true);
            let result = self.funcall(function, arguments);
            self.strict = strict;
            return result.map_err(|unwind| match *unwind {
                Unwind::Error(..) => self.lisp.no_such_function(head),
                _ => unwind,
            });
        }
        if self.open_coded(head, arguments)? {
            return self.single(several);
        }
        // A misspelt macro is to be named itself, before anything goes wrong in its arguments.
        if !self.lisp.is_operator(head) && arguments.iter().any(|argument| argument.is_list() || argument.is_symbol()) {
            self.emit(Op::Function(head.index()));
            self.emit(Op::Pop);
        }
        arguments.iter().try_for_each(|argument| self.compile(*argument, false))?;
        let (count, builtin) =
            (arguments.len() as u32, self.lisp.function(head).filter(|_| self.lisp.data(head).locked));
        self.emit(match builtin.map(Val::index).map(|index| (index, BUILTINS[index as usize])) {
            Some((index, builtin)) if (builtin.least..=builtin.most).contains(&arguments.len()) => {
                Op::Builtin { index, count }
            }
            _ => Op::Call { symbol: head.index(), count },
        });
        Ok(())
    }

    fn funcall(&mut self, function: Val, arguments: &[Val]) -> Res<()> {
        self.compile(function, false)?;
        arguments.iter().try_for_each(|argument| self.compile(*argument, false))?;
        self.emit(Op::Funcall(arguments.len() as u32));
        Ok(())
    }

    /// Compiles a call that has an instruction of its own, if this is one.
    fn open_coded(&mut self, head: Val, arguments: &[Val]) -> Res<bool> {
        let op = match (head, arguments.len()) {
            (PLUS, 2..) | (INCREMENT, 1) => Op::Add(Stack),
            (MINUS, 2..) | (DECREMENT, 1) => Op::Subtract(Stack),
            (TIMES, 2..) => Op::Multiply(Stack),
            (MOD, 2) => Op::Modulo(Stack),
            (LESS, 2) => Op::Compare(1, Stack),
            (SAME, 2) => Op::Compare(2, Stack),
            (AT_MOST, 2) => Op::Compare(3, Stack),
            (MORE, 2) => Op::Compare(4, Stack),
            (AT_LEAST, 2) => Op::Compare(6, Stack),
            (EQ, 2) => Op::Eq(Stack),
            (CONS, 2) => Op::Cons,
            (NOT | NULL, 1) => Op::Not,
            (CAR | FIRST, 1) => Op::Car,
            (CDR | REST, 1) => Op::Cdr,
            _ => return Ok(false),
        };
        self.compile(arguments[0], false)?;
        if matches!(head, INCREMENT | DECREMENT) {
            self.emit(Op::Const(Val::int(1)));
        }
        if arguments.len() == 1 {
            self.emit(op);
        }
        for argument in &arguments[1..] {
            self.compile(*argument, false)?;
            self.emit(op);
        }
        Ok(true)
    }

    fn special_form(&mut self, head: Val, arguments: &[Val], several: bool) -> Res<()> {
        let (least, most) = match head {
            QUOTE | FUNCTION | GO | MULTIPLE_VALUE_LIST => (1, 1),
            IF => (2, 3),
            THE => (2, 2),
            RETURN_FROM => (1, 2),
            PROGN | SETQ | TAGBODY | AND | OR | LOCALLY | DECLARE => (0, ANY),
            _ => (1, ANY),
        };
        Lisp::check_count(self.lisp.name(head), arguments.len(), least, most)?;
        let (first, rest) = arguments.split_first().map_or((Val::NIL, arguments), |(first, rest)| (*first, rest));
        match head {
            QUOTE => self.constant(first, several),
            FUNCTION => self.function(first).and_then(|()| self.single(several)),
            IF => self.conditional(first, rest, several),
            PROGN => self.sequence(arguments, several),
            THE | EVAL_WHEN => self.sequence(rest, several),
            LET | LET_STAR => self.let_form(first, rest, head == LET_STAR, several),
            LOCALLY => self.let_form(Val::NIL, arguments, false, several),
            SETQ => self.assignments(arguments).and_then(|()| self.single(several)),
            BLOCK => self.block(first, rest, several),
            RETURN_FROM => self.leave(first, Space::Block, rest),
            TAGBODY => self.tagbody(arguments).and_then(|()| self.single(several)),
            GO => self.leave(first, Space::Tag, &[]),
            FLET | LABELS => self.local_functions(first, rest, head == LABELS, several),
            MACROLET | SYMBOL_MACROLET => self.local_macros(first, rest, head == SYMBOL_MACROLET, several),
            AND | OR => self.logic(arguments, head == AND, several),
            MULTIPLE_VALUE_LIST => {
                self.compile(first, true)?;
                self.emit(Op::Values);
                self.single(several)
            }
            _ => fail("a `declare` belongs at the start of a body"),
        }
    }

    fn sequence(&mut self, forms: &[Val], several: bool) -> Res<()> {
        let Some((last, others)) = forms.split_last() else { return self.constant(Val::NIL, several) };
        for form in others {
            self.compile(*form, false)?;
            self.emit(Op::Pop);
        }
        self.compile(*last, several)
    }
}
