//! Turns values into text, as SBCL's printer does for data.

use crate::builtin::BUILTINS;
use crate::code::Op;
use crate::heap::{Array, Object};
use crate::machine::with_stack;

use crate::{Kind, Lisp, Number, Val, format, known};
use std::fmt::Write;

pub(crate) const CHARACTER_NAMES: &[(&str, char)] = &[
    ("Space", ' '),
    ("Newline", '\n'),
    ("Tab", '\t'),
    ("Return", '\r'),
    ("Page", '\x0c'),
    ("Backspace", '\x08'),
    ("Rubout", '\x7f'),
    ("Esc", '\x1b'),
    ("Nul", '\0'),
    ("Linefeed", '\n'),
    ("Escape", '\x1b'),
    ("Null", '\0'),
];

/// A value laid out for printing: an opening, the items, and whether a `)` follows.
struct Block {
    opening: String,
    items: Vec<Block>,
    closed: bool,
    /// Its width on one line.
    width: usize,
}

impl Block {
    fn new(opening: String, items: Vec<Block>, closed: bool) -> Block {
        let inner = items.iter().map(|item| item.width + 1).sum::<usize>().saturating_sub(1);
        Block { width: opening.chars().count() + inner + usize::from(closed), opening, items, closed }
    }

    fn atom(text: String) -> Block {
        Block::new(text, Vec::new(), false)
    }

    /// Fills lines up to `margin`. `after` is the width of what must follow on the block's last line.
    fn fill(&self, out: &mut String, column: &mut usize, margin: usize, after: usize) {
        let fits = *column + self.width + after <= margin;
        out.push_str(&self.opening);
        *column = column_after(*column, &self.opening);
        let (indent, mut broke) = (*column, false);
        for (index, item) in self.items.iter().enumerate() {
            let after = if index + 1 == self.items.len() { after + usize::from(self.closed) } else { 1 };
            if index > 0 {
                let wrap = !fits && (broke || *column + 1 + item.width + after > margin);
                _ = if wrap { write!(out, "\n{:indent$}", "") } else { write!(out, " ") };
                *column = if wrap { indent } else { *column + 1 };
            }
            let start = out.len();
            with_stack(|| item.fill(out, column, margin, after));
            broke = !fits && out[start..].contains('\n');
        }
        if self.closed {
            out.push(')');
            *column += 1;
        }
    }
}

/// The column after writing `text` from `column`.
pub(crate) fn column_after(column: usize, text: &str) -> usize {
    text.rsplit_once('\n').map_or_else(|| column + text.chars().count(), |(_, line)| line.chars().count())
}

struct Printer<'a> {
    lisp: &'a Lisp,
    escape: bool,
    pretty: bool,
    /// How much more may be printed, so that circular data ends.
    room: usize,
}

impl Lisp {
    /// `value` as `prin1` (with `escape`) or `princ` prints it, starting at `column`.
    pub fn print_at(&self, value: Val, escape: bool, column: usize) -> String {
        let pretty = self.global(known::PRINT_PRETTY).is_some_and(Val::is_true);
        let margin = self.global(known::RIGHT_MARGIN).and_then(Val::as_int).map_or(80, |margin| margin as usize);
        let room = (self.counters.bytes as usize).max(1 << 20) * 2;
        let margin = if pretty { margin } else { usize::MAX };
        Printer { lisp: self, escape, pretty, room }.print(value, column, margin)
    }

    /// `value` as `prin1` prints it on one line.
    pub fn show(&self, value: Val) -> String {
        Printer { lisp: self, escape: true, pretty: true, room: 1 << 24 }.print(value, 0, usize::MAX)
    }

    /// `value` as `princ` prints it on one line, with no abbreviations.
    pub fn princ(&self, value: Val) -> String {
        Printer { lisp: self, escape: false, pretty: false, room: 1 << 24 }.print(value, 0, usize::MAX)
    }

    /// The start of `value`, for a message.
    pub fn describe(&self, value: Val) -> String {
        let text = Printer { lisp: self, escape: true, pretty: true, room: 60 }.print(value, 0, usize::MAX);
        text.char_indices().nth(100).map_or(text.clone(), |(end, _)| format!("{}...", &text[..end]))
    }

    pub(crate) fn number_text(&self, number: &Number) -> String {
        let double_default = self.global(known::FLOAT_FORMAT) == Some(known::DOUBLE_FLOAT);
        match number {
            Number::Int(n) => n.to_string(),
            Number::Rational(ratio) => ratio.to_string(),
            Number::Single(_) => format::general(number, double_default.then_some('f')),
            Number::Double(_) => format::general(number, (!double_default).then_some('d')),
        }
    }
}

impl Printer<'_> {
    fn print(mut self, value: Val, mut column: usize, margin: usize) -> String {
        let block = self.block(value, 0);
        if block.items.is_empty() && !block.closed {
            return block.opening;
        }
        let mut out = String::new();
        block.fill(&mut out, &mut column, margin, 0);
        out
    }

    fn blocks(&mut self, items: impl Iterator<Item = Val>, depth: u64) -> Vec<Block> {
        let mut blocks = Vec::new();
        for item in items {
            if self.room == 0 || depth >= self.lisp.limits.nesting.min(2000) {
                blocks.push(Block::atom("...".into()));
                break;
            }
            self.room -= 1;
            blocks.push(with_stack(|| self.block(item, depth + 1)));
        }
        blocks
    }

    fn block(&mut self, value: Val, depth: u64) -> Block {
        let lisp = self.lisp;
        match lisp.object(value) {
            _ if value.is_cons() => self.list(value, depth),
            Object::Array(array) if array.dimensions.len() == 1 => {
                Block::new("#(".into(), self.blocks(array.active().iter().copied(), depth), true)
            }
            Object::Array(array) => {
                Block::new(format!("#{}A", array.dimensions.len()), vec![self.rows(array, 0, 0, depth)], false)
            }
            Object::Structure { name, fields } => {
                let values = self.blocks(fields.iter().copied(), depth);
                let slots = crate::macros::slot_names(lisp, *name);
                let pairs = slots
                    .zip(values)
                    .map(|(slot, value)| Block::new(format!(":{} ", lisp.name(slot)), vec![value], false));
                let name = Block::atom(self.symbol(*name));
                Block::new("#S(".into(), [name].into_iter().chain(pairs).collect(), true)
            }
            _ => {
                let text = self.atom(value);
                self.room = self.room.saturating_sub(text.len());
                Block::atom(text)
            }
        }
    }

    fn list(&mut self, list: Val, depth: u64) -> Block {
        let lisp = self.lisp;
        let prefix = match lisp.first(list) {
            known::QUOTE => "'",
            known::FUNCTION => "#'",
            _ => "",
        };
        if self.pretty && !prefix.is_empty() && lisp.rest(list).is_cons() && lisp.rest(lisp.rest(list)).is_nil() {
            return Block::new(prefix.into(), self.blocks(lisp.iter(list).skip(1), depth), false);
        }
        let mut end = Val::NIL;
        let mut items =
            self.blocks(lisp.tails(list).inspect(|tail| end = lisp.rest(*tail)).map(|tail| lisp.first(tail)), depth);
        if !end.is_list() {
            items.push(Block::new(". ".into(), self.blocks([end].into_iter(), depth), false));
        }
        Block::new("(".into(), items, true)
    }

    /// The part of `array` with the row-major index `index` among those of `axis` dimensions.
    fn rows(&mut self, array: &Array, axis: usize, index: usize, depth: u64) -> Block {
        match array.dimensions.get(axis) {
            Some(size) => {
                let rows = (0..*size.min(&self.room)).map(|row| self.rows(array, axis + 1, index * size + row, depth));
                Block::new("(".into(), rows.collect(), true)
            }
            None => self.blocks([array.items[index]].into_iter(), depth).swap_remove(0),
        }
    }

    fn atom(&self, value: Val) -> String {
        let lisp = self.lisp;
        if let Some(number) = lisp.as_number(value) {
            return lisp.number_text(&number);
        }
        match (value.kind(), lisp.object(value)) {
            (Kind::Symbol(_), _) => self.symbol(value),
            (Kind::Char(c), _) if !self.escape => c.to_string(),
            (Kind::Char(c), _) => match CHARACTER_NAMES[1..].iter().find(|(_, named)| *named == c) {
                Some((name, _)) => format!("#\\{name}"),
                None => format!("#\\{c}"),
            },
            (Kind::Builtin(index), _) => match BUILTINS.get(index as usize) {
                Some(builtin) => format!("#<FUNCTION {}>", builtin.name.to_uppercase()),
                None => "#<FUNCTION>".into(),
            },
            (_, Object::String { text, .. }) if self.escape => escaped(text, '"'),
            (_, Object::String { text, .. }) => text.clone(),
            (_, Object::Pathname(text)) if self.escape => format!("#P{}", escaped(text, '"')),
            (_, Object::Pathname(text)) => text.clone(),
            (_, Object::Closure { entry, .. }) => match lisp.code[*entry] {
                Op::Entry { name, .. } => format!("#<FUNCTION {}>", lisp.name(Val::symbol(name))),
                _ => "#<FUNCTION>".into(),
            },
            (_, Object::Table(table)) => format!("#<HASH-TABLE :COUNT {}>", table.entries().count()),
            (_, Object::Stream(_) | Object::Terminal) => "#<STREAM>".into(),
            _ => "#<UNBOUND>".into(),
        }
    }

    fn symbol(&self, symbol: Val) -> String {
        let (lisp, name) = (self.lisp, self.lisp.name(symbol));
        let odd = || {
            name.chars().any(|c| c.is_lowercase() || c.is_whitespace() || "()\"';`,|\\:".contains(c))
                || name.starts_with('#')
                || name.bytes().all(|c| c == b'.')
                || could_be_number(name.as_bytes())
        };
        let prefix = match () {
            () if !self.escape => "",
            () if lisp.is_keyword(symbol) => ":",
            () if !lisp.is_interned(symbol) => "#:",
            () => "",
        };
        match () {
            () if self.escape && odd() => prefix.to_owned() + &escaped(name, '|'),
            () if lisp.global(known::PRINT_CASE) == Some(known::DOWNCASE) => prefix.to_owned() + &name.to_lowercase(),
            () => prefix.to_owned() + name,
        }
    }
}

/// Whether the standard reserves `name` as a "potential number", so that a symbol of that name needs bars.
fn could_be_number(name: &[u8]) -> bool {
    name.first().is_some_and(|c| c.is_ascii_digit() || b"+-.^_".contains(c))
        && name.iter().all(|c| c.is_ascii_alphanumeric() || b"+-./^_".contains(c))
        && name.iter().any(u8::is_ascii_digit)
        && !name.windows(2).any(|pair| pair.iter().all(u8::is_ascii_alphabetic))
        && !matches!(name.last(), Some(b'+' | b'-'))
}

fn escaped(text: &str, mark: char) -> String {
    format!("{mark}{}{mark}", text.replace('\\', "\\\\").replace(mark, &format!("\\{mark}")))
}
