//! Compiles variables, functions and the forms that bind them.

use super::parameters::{self, Body};
use super::{Compiler, Meaning, Name, Space};
use crate::code::Op;
use crate::known::{LAMBDA, LET_STAR, NAMED_LAMBDA, SETF};
use crate::{Position, Res, Val, fail};

impl Compiler<'_> {
    /// The index, among the cells of the lambda at `user`, of the variable in `slot` of the lambda at `level`.
    fn cell(&mut self, user: usize, level: usize, slot: u32) -> u32 {
        let captures = &mut self.captures[user - 1];
        captures.iter().position(|known| *known == (level, slot)).unwrap_or_else(|| {
            captures.push((level, slot));
            captures.len() - 1
        }) as u32
    }

    /// Emits `local` if the variable is in this function's frame, and `captured` if not.
    fn access(&mut self, level: usize, slot: u32, local: fn(u32) -> Op, captured: fn(u32) -> Op) {
        let here = self.captures.len();
        let op = if level == here { local(slot) } else { captured(self.cell(here, level, slot)) };
        self.emit(op);
    }

    pub(super) fn load(&mut self, level: usize, slot: u32) {
        self.access(level, slot, Op::Local, Op::Captured);
    }

    /// Where `symbol` stands in `form`, looking `depth` lists deep.
    fn position_in(&self, form: Val, symbol: Val, depth: u32) -> Option<Position> {
        let tails = || self.lisp.tails(form).take(64);
        let own = tails().skip(usize::from(form == self.source)).find(|tail| self.lisp.first(*tail) == symbol);
        own.map(|tail| self.lisp.position(tail))
            .or_else(|| tails().find_map(|tail| self.position_in(self.lisp.first(tail), symbol, depth.checked_sub(1)?)))
    }

    fn find_variable(&self, symbol: Val) -> Option<Name> {
        self.find(symbol, Space::Variable).or_else(|| {
            let meaning = Meaning::SymbolMacro(*self.lisp.definitions.symbol_macros.get(&symbol)?);
            Some(Name { symbol, space: Space::Variable, level: 0, meaning })
        })
    }

    pub(super) fn variable(&mut self, symbol: Val, several: bool) -> Res<()> {
        let name = self.find_variable(symbol);
        match name {
            Some(Name { level, meaning: Meaning::Slot(slot), .. }) => self.load(level, slot),
            Some(Name { meaning: Meaning::SymbolMacro(form), .. }) => {
                return self.nested(|compiler| compiler.compile(form, several));
            }
            _ if self.lisp.is_literal(symbol) => self.emit(Op::Const(symbol)),
            _ => {
                let global = self.lisp.global_slot(symbol);
                self.emit(Op::Global(global));
                if self.lisp.global(symbol).is_none()
                    && let Some(position) = self.position_in(self.source, symbol, 2).filter(|position| *position != 0)
                    && let Some(last) = self.ops.last_mut()
                {
                    last.1 = position;
                }
                if let (None, Some((_, position))) = (name, self.ops.last()) {
                    self.lisp.note_variable(symbol, *position);
                }
            }
        }
        self.single(several)
    }

    pub(super) fn assignments(&mut self, pairs: &[Val]) -> Res<()> {
        if pairs.len() % 2 == 1 {
            return fail("`setq` takes pairs of a variable and a value");
        }
        self.emit(Op::Const(Val::NIL));
        for (index, pair) in pairs.chunks_exact(2).enumerate() {
            if index == 0 {
                self.ops.pop();
                self.depth -= 1;
            } else {
                self.emit(Op::Pop);
            }
            let name = self.find_variable(self.lisp.need_variable(pair[0])?);
            if let Some(Name { meaning: Meaning::SymbolMacro(place), .. }) = name {
                let form = self.lisp.list(&[SETF, place, pair[1]]);
                self.compile(form, false)?;
                continue;
            }
            self.compile(pair[1], false)?;
            if let Some(Name { level, meaning: Meaning::Slot(slot), .. }) = name {
                self.access(level, slot, Op::SetLocal, Op::SetCaptured);
            } else {
                let global = self.lisp.global_slot(pair[0]);
                self.emit(Op::SetGlobal(global));
                self.lisp.note_assignment(pair[0]);
            }
        }
        Ok(())
    }

    /// Makes the value in `slot` the variable `symbol`. Gives 1 if that takes a dynamic binding.
    fn bind(&mut self, symbol: Val, slot: u32, body: &Body) -> Res<u32> {
        let special = self.lisp.data(self.lisp.need_variable(symbol)?).special || body.specials.contains(&symbol);
        self.declare(symbol, Space::Variable, if special { Meaning::Special } else { Meaning::Slot(slot) });
        if special {
            let global = self.lisp.global_slot(symbol);
            self.emit(Op::Bind { global, slot });
        }
        Ok(u32::from(special))
    }

    /// Compiles `body`, then undoes `dynamic` bindings and forgets the names from `outer` on.
    fn scope(&mut self, body: &Body, outer: usize, dynamic: u32, several: bool) -> Res<()> {
        body.specials.iter().for_each(|symbol| self.declare(*symbol, Space::Variable, Meaning::Special));
        self.sequence(body.forms, several)?;
        self.names.truncate(outer);
        if dynamic > 0 {
            self.emit(Op::Unbind(dynamic));
        }
        Ok(())
    }

    fn slide(&mut self, count: usize) -> Res<()> {
        if count > 0 {
            self.emit(Op::Slide(count as u32));
        }
        Ok(())
    }

    pub(super) fn let_form(&mut self, bindings: Val, body: &[Val], in_turn: bool, several: bool) -> Res<()> {
        let (bindings, body) = (self.lisp.items(bindings)?, Body::of(self.lisp, body));
        let (first, outer) = (self.depth, self.names.len());
        let (mut waiting, mut dynamic) = (Vec::new(), 0);
        for (slot, binding) in (first..).zip(&bindings) {
            let parts = if binding.is_cons() { self.lisp.items(*binding)? } else { vec![*binding] };
            if parts.len() > 2 {
                return self.lisp.expected("a binding such as (name value)", *binding);
            }
            self.sequence(&parts[1..], false)?;
            if in_turn {
                dynamic += self.bind(parts[0], slot, &body)?;
            } else {
                waiting.push((parts[0], slot));
            }
        }
        for (symbol, slot) in waiting {
            dynamic += self.bind(symbol, slot, &body)?;
        }
        self.scope(&body, outer, dynamic, several)?;
        self.slide(bindings.len())
    }

    pub(super) fn function(&mut self, name: Val) -> Res<()> {
        let parts: Vec<Val> = self.lisp.iter(name).collect();
        match parts[..] {
            [LAMBDA, parameters, ref body @ ..] => self.closure(LAMBDA, parameters, body),
            [NAMED_LAMBDA, name, parameters, ref body @ ..] => self.closure(name, parameters, body),
            _ => {
                let symbol = self.lisp.function_name(name)?;
                match self.find(symbol, Space::Function) {
                    Some(Name { level, meaning: Meaning::Slot(slot), .. }) => self.load(level, slot),
                    _ => self.emit(Op::Function(symbol.index())),
                }
                Ok(())
            }
        }
    }

    fn closure(&mut self, name: Val, parameters: Val, body: &[Val]) -> Res<()> {
        let (entry, after) = (self.label(), self.label());
        self.emit(Op::Jump(after));
        self.place(entry);
        let captured = self.function_body(name, parameters, body)?;
        self.place(after);
        captured.iter().for_each(|(level, slot)| self.access(*level, *slot, Op::Capture, Op::Recapture));
        self.emit(Op::Closure { entry, cells: captured.len() as u32 });
        Ok(())
    }

    /// Emits a function from its `Entry` to its `Return`, and gives the variables that it captures.
    pub(super) fn function_body(&mut self, name: Val, parameters: Val, forms: &[Val]) -> Res<Vec<(usize, u32)>> {
        let signature = parameters::signature(self.lisp, parameters)?;
        let (Ok(required), Ok(optional)) = (signature.required.try_into(), signature.optional.try_into()) else {
            return fail("a function takes at most 65535 parameters");
        };
        self.lisp.note_function(name, &signature);
        self.emit(Op::Entry { name: name.index(), required, optional, rest: signature.rest, blind: false });
        let (depth, outer) = (std::mem::replace(&mut self.depth, signature.slots.len() as u32), self.names.len());
        self.captures.push(Vec::new());
        let (mut body, mut dynamic) = (Body::of(self.lisp, forms), 0);
        for (slot, symbol) in (0..).zip(&signature.slots) {
            dynamic += self.bind(*symbol, slot, &body)?;
        }
        let wrapped;
        if !signature.bindings.is_empty() {
            let (bindings, forms) = (self.lisp.list(&signature.bindings), self.lisp.list(forms));
            wrapped = [self.lisp.list_onto(&[LET_STAR, bindings], forms)];
            body = Body::of(self.lisp, &wrapped);
        }
        self.scope(&body, outer, dynamic, true)?;
        self.emit(Op::Return);
        self.depth = depth;
        Ok(self.captures.pop().unwrap_or_default())
    }

    pub(super) fn local_functions(&mut self, list: Val, body: &[Val], recursive: bool, several: bool) -> Res<()> {
        let (first, outer, macros) = (self.depth, self.names.len(), self.lisp.local_macros.len());
        let mut functions = Vec::new();
        for definition in self.lisp.items(list)? {
            let parts = self.lisp.items(definition)?;
            functions.push(parameters::named_function(self.lisp, &parts)?);
        }
        for (_, function) in &functions {
            self.compile(if recursive { Val::NIL } else { *function }, false)?;
        }
        for (slot, (symbol, _)) in (first..).zip(&functions) {
            self.declare(*symbol, Space::Function, Meaning::Slot(slot));
            self.lisp.local_macros.push((*symbol, Val::NIL));
        }
        for (slot, (_, function)) in (first..).zip(&functions).filter(|_| recursive) {
            self.compile(*function, false)?;
            self.emit(Op::SetLocal(slot));
            self.emit(Op::Pop);
        }
        self.scope(&Body::of(self.lisp, body), outer, 0, several)?;
        self.lisp.local_macros.truncate(macros);
        self.slide(functions.len())
    }

    pub(super) fn local_macros(&mut self, list: Val, body: &[Val], symbols: bool, several: bool) -> Res<()> {
        let (outer, macros) = (self.names.len(), self.lisp.local_macros.len());
        for definition in self.lisp.items(list)? {
            let name = self.lisp.need_symbol(self.lisp.first(definition))?;
            if symbols {
                self.declare(name, Space::Variable, Meaning::SymbolMacro(self.lisp.second(definition)));
            } else {
                let parts = self.lisp.items(definition)?;
                let form = parameters::macro_function(self.lisp, &parts)?;
                let maker = self.lisp.compile(self.host, &[], form)?;
                let expander = self.lisp.call(self.host, maker, &[])?;
                self.lisp.local_macros.push((name, expander));
            }
        }
        self.scope(&Body::of(self.lisp, body), outer, 0, several)?;
        self.lisp.local_macros.truncate(macros);
        Ok(())
    }
}
