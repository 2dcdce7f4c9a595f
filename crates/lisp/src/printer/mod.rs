//! Turns values into text, as SBCL's printer does.
//!
//! The printer cannot run Lisp code. It lists the objects that print themselves, and runs again with their texts.

mod atoms;
mod layout;
mod shapes;

pub(crate) use atoms::{CHARACTER_NAMES, identity};
pub(crate) use layout::{Layout, Mark, column_after};

use crate::heap::{Array, Object};
use crate::known::*;
use crate::machine::with_stack;
use crate::objects::Family;
use crate::{Host, Lisp, Res, Val};
use mindwright_core::Map;

struct Printer<'a> {
    lisp: &'a Lisp,
    out: Layout,
    escape: bool,
    /// Whether `quote` is abbreviated, and whether code is laid out as code.
    pretty: bool,
    shaped: bool,
    most_items: usize,
    most_levels: usize,
    /// How much more may be printed, so that circular data ends.
    room: usize,
    depth: usize,
    /// The text of each object that prints itself; nothing where it is to be printed the usual way.
    own_texts: Map<Val, Option<String>>,
}

impl Lisp {
    /// A printer that follows the printer variables.
    fn printer(&self, escape: bool) -> Printer<'_> {
        let pretty = self.global(PRINT_PRETTY).is_some_and(Val::is_true);
        let most = |variable| self.global(variable).and_then(Val::as_int).map_or(usize::MAX, |most| most as usize);
        let room = (self.counters.bytes as usize).max(1 << 20) * 2;
        Printer {
            shaped: pretty,
            most_items: most(PRINT_LENGTH),
            most_levels: most(PRINT_LEVEL),
            ..Printer::flat(self, escape, pretty, room)
        }
    }

    /// The text of `layout` when it starts at `column`.
    pub(crate) fn render(&self, layout: Layout, column: usize) -> String {
        let width = |variable| self.global(variable).and_then(Val::as_int).map(|width| width.max(0) as usize);
        let margin = width(RIGHT_MARGIN).unwrap_or(80);
        layout.render(column, margin, width(MISER_WIDTH).map_or(usize::MAX, |width| margin.saturating_sub(width)))
    }

    /// `value` as `prin1` (with `escape`) or `princ` prints it from `column`, but for methods of `print-object`.
    pub fn print_at(&self, value: Val, escape: bool, column: usize) -> String {
        self.render(self.printer(escape).print(value).out, column)
    }

    /// As [`Lisp::print_at`], with methods of `print-object` and the reports of conditions.
    pub fn print_with(&mut self, host: &mut dyn Host, value: Val, escape: bool, column: usize) -> Res<String> {
        self.lay_out(host, value, escape, Map::default()).map(|layout| self.render(layout, column))
    }

    pub(crate) fn lay_out(
        &mut self,
        host: &mut dyn Host,
        value: Val,
        escape: bool,
        known: Map<Val, Option<String>>,
    ) -> Res<Layout> {
        let settled = known.len();
        let Printer { out, mut own_texts, .. } = Printer { own_texts: known, ..self.printer(escape) }.print(value);
        self.spend(out.text.len() / 16)?;
        if own_texts.len() == settled {
            return Ok(out);
        }
        for (object, text) in own_texts.iter_mut().skip(settled) {
            let bindings = [(PRINT_ESCAPE, escape.into())];
            *text = Some(self.with_specials(&bindings, |lisp| lisp.written_by(host, PRINT_OBJECT, *object))?);
        }
        Ok(Printer { own_texts, ..self.printer(escape) }.print(value).out)
    }

    /// What a function of an object and a stream writes.
    pub(crate) fn written_by(&mut self, host: &mut dyn Host, function: Val, object: Val) -> Res<String> {
        let stream = self.string_stream();
        self.call(host, function, &[object, stream])?;
        self.take_written(stream)
    }

    /// The standard method of `print-object`.
    pub(crate) fn print_by_default(&mut self, host: &mut dyn Host, object: Val, stream: Val) -> Res<()> {
        let (escape, column) = (self.global(PRINT_ESCAPE) != Some(Val::NIL), self.column(stream)?);
        let text = if self.is_condition(object) && !escape {
            self.report(host, object, column)?
        } else {
            self.lay_out(host, object, escape, Map::from_iter([(object, None)]))
                .map(|layout| self.render(layout, column))?
        };
        self.write(host, stream, &text)
    }

    /// `value` as `prin1` prints it on one line.
    pub fn show(&self, value: Val) -> String {
        Printer::flat(self, true, true, 1 << 24).print(value).out.text
    }

    /// `value` as `princ` prints it on one line, with no abbreviations.
    pub fn princ(&self, value: Val) -> String {
        Printer::flat(self, false, false, 1 << 24).print(value).out.text
    }

    /// The start of `value`, for a message.
    pub fn describe(&self, value: Val) -> String {
        let text = Printer::flat(self, true, true, 60).print(value).out.text;
        text.char_indices().nth(100).map_or(text.clone(), |(end, _)| format!("{}...", &text[..end]))
    }
}

impl<'a> Printer<'a> {
    fn flat(lisp: &'a Lisp, escape: bool, pretty: bool, room: usize) -> Printer<'a> {
        let (out, own_texts, most_items, most_levels) = (Layout::default(), Map::default(), usize::MAX, usize::MAX);
        Printer { lisp, out, escape, pretty, shaped: false, most_items, most_levels, room, depth: 0, own_texts }
    }

    fn print(mut self, value: Val) -> Printer<'a> {
        self.value(value);
        self
    }

    fn put(&mut self, text: &str) {
        self.room = self.room.saturating_sub(text.len());
        self.out.text.push_str(text);
    }

    fn mark(&mut self, mark: Mark) {
        if self.shaped {
            self.out.mark(mark);
        }
    }

    fn value(&mut self, value: Val) {
        let lisp = self.lisp;
        match lisp.object(value) {
            _ if value.is_cons() => self.form(value),
            Object::Array(array) if array.dimensions.len() == 1 && array.element != BIT => {
                self.row("#(", array.active().len(), Mark::Fill, |printer, index| printer.value(array.items[index]));
            }
            Object::Array(array) if array.dimensions.len() != 1 => {
                self.put(&format!("#{}A", array.dimensions.len()));
                self.nested(|printer| printer.rows(array, 0, 0));
            }
            Object::Structure { name, fields } => self.instance(value, *name, fields),
            _ => {
                let text = self.atom(value);
                self.room = self.room.saturating_sub(text.len());
                if self.out.text.is_empty() { self.out.text = text } else { self.out.text.push_str(&text) }
            }
        }
    }

    fn instance(&mut self, value: Val, name: Val, fields: &[Val]) {
        let lisp = self.lisp;
        if (lisp.has_method(PRINT_OBJECT, value) || !self.escape && lisp.is_condition(value))
            && let Some(text) = self.own_texts.entry(value).or_default().clone()
        {
            return self.put(&text);
        }
        let Some(class) = lisp.class(name).filter(|class| class.family == Family::Structure) else {
            return self.put(&self.atom(value));
        };
        self.block("#S(", |printer| {
            printer.put(&printer.symbol(name));
            for (index, (slot, field)) in class.slots.iter().zip(fields).enumerate() {
                if !printer.separate(index, " l", Val::NIL) {
                    break;
                }
                printer.put(&(printer.name(":", lisp.name(slot.name)) + " "));
                printer.mark(Mark::Miser);
                printer.value(*field);
            }
        });
    }

    fn nested(&mut self, inside: impl FnOnce(&mut Self)) {
        if self.room == 0 || self.depth as u64 >= self.lisp.limits.nesting.min(2000) {
            return self.put("...");
        }
        self.depth += 1;
        with_stack(|| inside(self));
        self.depth -= 1;
    }

    /// Prints a logical block that ends in a bracket.
    fn block(&mut self, opening: &str, inside: impl FnOnce(&mut Self)) {
        let Some(levels) = self.most_levels.checked_sub(1) else { return self.put("#") };
        self.most_levels = levels;
        self.put(opening);
        self.mark(Mark::Begin);
        self.nested(inside);
        self.mark(Mark::End);
        self.put(")");
        self.most_levels += 1;
    }

    /// Carries out the `step` of a shape that comes before `item`, and gives whether that may be printed.
    fn separate(&mut self, index: usize, step: &str, item: Val) -> bool {
        for action in step.bytes() {
            let word = || self.lisp.word(item);
            match action {
                b' ' => self.put(" "),
                b'b' => self.mark(Mark::Begin),
                b'c' => self.mark(Mark::IndentHere(0)),
                b'0'..=b'9' => self.mark(Mark::Indent((action - b'0').into())),
                b'k' => self.mark(if word().starts_with('&') { Mark::Linear } else { Mark::Fill }),
                b'f' => self.mark(Mark::Fill),
                b'l' => self.mark(Mark::Linear),
                b'm' => self.mark(Mark::Miser),
                b'n' => self.mark(Mark::Mandatory),
                b'w' if shapes::LOOP_WORDS.split(' ').any(|known| known == word().trim_start_matches(':')) => {
                    self.mark(Mark::Mandatory)
                }
                b't' => {
                    self.mark(Mark::Indent(item.is_cons().into()));
                    self.mark(Mark::Linear);
                }
                _ => {}
            }
        }
        let allowed = index < self.most_items && self.room > 0;
        if !allowed {
            self.put("...");
        }
        allowed
    }

    fn row(&mut self, opening: &str, count: usize, gap: Mark, mut item: impl FnMut(&mut Self, usize)) {
        let step = if gap == Mark::Fill { " f" } else { " l" };
        self.block(opening, |printer| {
            for index in 0..count {
                if !printer.separate(index, if index == 0 { "" } else { step }, Val::NIL) {
                    break;
                }
                item(printer, index);
            }
        });
    }

    /// The part of `array` with the row-major index `index` among those of `axis` dimensions.
    fn rows(&mut self, array: &Array, axis: usize, index: usize) {
        let Some(size) = array.dimensions.get(axis) else { return self.value(array.items[index]) };
        let gap = if axis + 1 == array.dimensions.len() { Mark::Fill } else { Mark::Linear };
        self.row("(", *size, gap, |printer, row| {
            printer.rows(array, axis + 1, index.wrapping_mul(*size).wrapping_add(row))
        });
    }

    fn form(&mut self, list: Val) {
        let lisp = self.lisp;
        match lisp.first(list) {
            head @ (QUOTE | FUNCTION)
                if self.pretty && lisp.rest(list).is_cons() && lisp.rest(lisp.rest(list)).is_nil() =>
            {
                self.put(if head == QUOTE { "'" } else { "#'" });
                self.nested(|printer| printer.value(lisp.second(list)));
            }
            _ if self.shaped => self.list(list, &shapes::of(lisp, list)),
            _ => self.list(list, shapes::DATA),
        }
    }

    fn list(&mut self, list: Val, shape: &str) {
        self.block("(", |printer| {
            let (mut steps, mut step, mut tail, mut inner_block) = (shape.split('|'), "", list, false);
            for index in (0..).take(if list.is_nil() { 0 } else { usize::MAX }) {
                step = steps.next().unwrap_or(step);
                inner_block |= step.contains('b');
                let (item, rest) = printer.lisp.split(tail).unwrap_or((tail, Val::NIL));
                if !printer.separate(if tail.is_cons() { index } else { 0 }, step, item) {
                    break;
                }
                printer.put(if tail.is_cons() { "" } else { ". " });
                match step.bytes().last().filter(u8::is_ascii_uppercase) {
                    Some(letter) if item.is_list() => printer.list(item, shapes::inner(letter)),
                    _ => printer.value(item),
                }
                tail = rest;
                if tail.is_nil() {
                    break;
                }
            }
            if inner_block {
                printer.mark(Mark::End);
            }
        });
    }
}
