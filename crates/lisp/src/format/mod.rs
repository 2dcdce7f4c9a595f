//! `format`: carries out a parsed control string.

mod brackets;
mod digits;
mod numbers;
mod parse;
mod words;

pub(crate) use numbers::general;

use crate::known::{PRINT_ESCAPE, PRINT_PRETTY};
use crate::library::capitalize;
use crate::printer::{CHARACTER_NAMES, Layout, Mark, column_after};
use crate::{Host, Kind, Lisp, Res, Val, fail};
use parse::{Directive, Parameter, Piece};

/// The arguments of one level of a control string, and how many have been used.
struct Arguments<'a> {
    all: &'a [Val],
    next: usize,
    /// Whether these are the last of the lists that `~:{` goes through.
    is_last: bool,
}

impl<'a> Arguments<'a> {
    fn of(all: &'a [Val]) -> Arguments<'a> {
        Arguments { all, next: 0, is_last: false }
    }

    fn rest(&self) -> &'a [Val] {
        &self.all[self.all.len() - self.left()..]
    }
    fn take(&mut self) -> Res<Val> {
        self.next += 1;
        self.all.get(self.next - 1).map_or_else(|| fail("the format string needs more arguments"), |next| Ok(*next))
    }

    fn left(&self) -> usize {
        self.all.len().saturating_sub(self.next)
    }
}

/// The values of a directive's parameters.
struct Given(smallvec::SmallVec<[Val; 4]>);

impl Given {
    fn int(&self, index: usize) -> Option<i64> {
        self.0.get(index).and_then(|value| value.as_int())
    }

    fn size(&self, index: usize) -> Option<usize> {
        self.int(index).map(|n| n.max(0) as usize)
    }

    fn char(&self, index: usize) -> Option<char> {
        if let Kind::Char(c) = self.0.get(index)?.kind() { Some(c) } else { None }
    }
}

struct Formatter<'a> {
    lisp: &'a mut Lisp,
    host: &'a mut dyn Host,
    out: Layout,
    column: usize,
    /// How many logical blocks are open. Lines are broken when the outermost closes.
    blocks: usize,
    /// Whether a line may break after any blanks of the control string.
    filling: bool,
}

/// Stands in where the caller cannot lend its host.
struct Absent;

impl Host for Absent {
    fn call(&mut self, _: &mut Lisp, _: u32, _: &[Val]) -> Res<Val> {
        fail("this command cannot be used while an object is being printed")
    }

    fn roots(&self, _: &mut Vec<Val>) {}

    fn write(&mut self, _: &str) -> Res<()> {
        fail("an object must print itself to the stream that it is given")
    }
}

/// Whether to go on, or to stop at a `~^`.
type Proceed = Res<bool>;

impl Lisp {
    /// The text that `control` makes of `arguments`, when output stands at `column`.
    pub fn format(&mut self, control: &str, arguments: &[Val], column: usize) -> Res<String> {
        self.format_with(&mut Absent, control, arguments, column)
    }

    /// As [`Lisp::format`], where methods of `print-object` may use the host.
    pub fn format_with(&mut self, host: &mut dyn Host, control: &str, arguments: &[Val], column: usize) -> Res<String> {
        self.spend(control.len() / 8)?;
        if let Some(text) = self.format_plainly(control, arguments) {
            return self.spend(text.len() / 8).map(|()| text);
        }
        let mut formatter = Formatter { lisp: self, host, out: Layout::default(), column, blocks: 0, filling: false };
        formatter.out.text.reserve(control.len() + 32);
        formatter.pieces(&parse::parse(control)?, &mut Arguments::of(arguments))?;
        Ok(formatter.out.text)
    }

    /// The common case: only `~a`, `~d` and `~%`, of integers, symbols and short strings.
    pub(crate) fn format_plainly(&self, control: &str, arguments: &[Val]) -> Option<String> {
        let (mut out, mut arguments, mut rest) =
            (String::with_capacity(control.len() + 16), arguments.iter(), control.chars());
        while let Some(c) = rest.next() {
            if c != '~' {
                out.push(c);
                continue;
            }
            match rest.next()? {
                '%' => out.push('\n'),
                'a' | 'A' | 'd' | 'D' => match arguments.next().map(|value| (*value, value.as_int()))? {
                    _ if !self.prints_plainly() => return None,
                    (_, Some(n)) => out.push_str(itoa::Buffer::new().format(n)),
                    (symbol, _) if symbol.is_symbol() => out.push_str(self.name(symbol)),
                    (other, _) => out.push_str(self.as_str(other).filter(|text| text.len() < 1024)?),
                },
                _ => return None,
            }
        }
        Some(out)
    }
}

fn pad(text: &str, width: usize, filler: char, on_left: bool) -> String {
    let padding = filler.to_string().repeat(width.saturating_sub(text.chars().count()));
    if on_left { padding + text } else { text.to_owned() + &padding }
}

impl Formatter<'_> {
    fn put(&mut self, text: &str) -> Proceed {
        self.lisp.spend(1 + text.len() / 8)?;
        self.lisp.reserve(self.out.bytes() + text.len())?;
        self.out.text.push_str(text);
        self.column = column_after(self.column, text);
        Ok(true)
    }

    fn mark(&mut self, mark: Mark) {
        if self.blocks > 0 && self.lisp.global(PRINT_PRETTY) != Some(Val::NIL) {
            self.out.mark(mark);
        }
    }

    fn put_filled(&mut self, text: &str) -> Proceed {
        let mut words = text.split_inclusive(' ').peekable();
        while let Some(word) = words.next() {
            self.put(word)?;
            if word.ends_with(' ') && words.peek() != Some(&" ") {
                self.mark(Mark::Fill);
            }
        }
        Ok(true)
    }

    fn print(&mut self, value: Val, escape: bool) -> Proceed {
        let layout = self.lisp.lay_out(self.host, value, escape, Default::default())?;
        if self.blocks == 0 {
            return self.put(&self.lisp.render(layout, self.column));
        }
        self.column = column_after(self.column, &layout.text);
        self.out.append(layout);
        self.put("")
    }

    fn pieces(&mut self, pieces: &[Piece], arguments: &mut Arguments) -> Proceed {
        for piece in pieces {
            let proceed = match piece {
                Piece::Text(text) if self.filling => self.put_filled(text)?,
                Piece::Text(text) => self.put(text)?,
                Piece::Directive(directive) => self.directive(directive, arguments)?,
            };
            if !proceed {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// What `pieces` make, without writing it; and whether they ran to their end.
    fn aside(&mut self, pieces: &[Piece], arguments: &mut Arguments) -> Res<(String, bool)> {
        let (start, column) = (self.out.text.len(), self.column);
        let proceed = self.pieces(pieces, arguments)?;
        self.column = column;
        Ok((self.out.split_off(start), proceed))
    }

    fn parameters(&mut self, directive: &Directive, arguments: &mut Arguments) -> Res<Given> {
        let mut given = Given(Default::default());
        for parameter in &directive.parameters {
            given.0.push(match parameter {
                Parameter::Value(value) => *value,
                Parameter::Next => arguments.take()?,
                Parameter::Left => arguments.left().into(),
            });
            if !"^[*{".contains(directive.letter) {
                self.lisp
                    .reserve((given.int(given.0.len() - 1).unwrap_or(0).unsigned_abs() as usize).saturating_mul(4))?;
            }
        }
        Ok(given)
    }

    fn directive(&mut self, directive: &Directive, arguments: &mut Arguments) -> Proceed {
        let given = self.parameters(directive, arguments)?;
        let (&Directive { letter, colon, at, .. }, count) = (directive, given.size(0).unwrap_or(1));
        match letter {
            'W' => self.print(arguments.take()?, self.lisp.global(PRINT_ESCAPE) != Some(Val::NIL)),
            'A' | 'S' => {
                let text = match arguments.take()? {
                    Val::NIL if colon => "()".to_owned(),
                    value if given.0.is_empty() => return self.print(value, letter == 'S'),
                    value => self.lisp.print_with(self.host, value, letter == 'S', 0)?,
                };
                let (least, step) =
                    (text.chars().count() + given.size(2).unwrap_or(0), given.size(1).unwrap_or(1).max(1));
                let width = least + given.size(0).unwrap_or(0).saturating_sub(least).next_multiple_of(step);
                self.put(&pad(&text, width, given.char(3).unwrap_or(' '), at))
            }
            'D' | 'B' | 'O' | 'X' | 'R' | 'F' | 'E' | 'G' | '$' => {
                let value = arguments.take()?;
                let text = match numbers::directive(self.lisp, directive, &given, value)? {
                    Some(text) => text,
                    None if "DBOXR".contains(letter) => return self.print(value, false),
                    None => {
                        let (text, is_money) = (self.lisp.print_with(self.host, value, false, 0)?, letter == '$');
                        pad(&text, given.size(if is_money { 2 } else { 0 }).unwrap_or(0), ' ', is_money)
                    }
                };
                self.put(&text)
            }
            'C' => {
                let c = self.lisp.need_char(arguments.take()?)?;
                match CHARACTER_NAMES.iter().find(|(_, named)| colon && *named == c) {
                    Some((name, _)) => self.put(name),
                    None => self.print(Val::char(c), at && !colon),
                }
            }
            '_' => {
                self.mark(
                    [[Mark::Linear, Mark::Miser], [Mark::Fill, Mark::Mandatory]][usize::from(colon)][usize::from(at)],
                );
                Ok(true)
            }
            'I' => {
                let by = given.int(0).unwrap_or(0) as i32;
                self.mark(if colon { Mark::IndentHere(by) } else { Mark::Indent(by) });
                Ok(true)
            }
            '/' => self.call(directive, &given, arguments.take()?),
            'P' => {
                arguments.next = arguments.next.saturating_sub(usize::from(colon));
                self.put([["s", ""], ["ies", "y"]][usize::from(at)][usize::from(arguments.take()? == Val::int(1))])
            }
            '%' => self.put(&"\n".repeat(count)),
            '&' => self.put(&"\n".repeat(count.saturating_sub(usize::from(self.column == 0)))),
            '|' => self.put(&"\x0c".repeat(count)),
            '~' => self.put(&"~".repeat(count)),
            'T' => {
                let step = given.size(1).unwrap_or(1);
                let target = match self.column.checked_sub(count) {
                    _ if at => (self.column + count).next_multiple_of(step.max(1)),
                    None => count,
                    Some(past) => self.column + past.checked_rem(step).map_or(0, |over| step - over),
                };
                self.put(&" ".repeat(target - self.column))
            }
            '*' => {
                arguments.next = match () {
                    () if at => given.size(0).unwrap_or(0),
                    () if colon => arguments.next.saturating_sub(count),
                    () => arguments.next.saturating_add(count),
                };
                Ok(true)
            }
            '^' => Ok(match given.0[..] {
                [] if colon => !arguments.is_last,
                [] => arguments.left() > 0,
                [only] => only != Val::int(0),
                [a, b] => a != b,
                _ => !(given.int(0) <= given.int(1) && given.int(1) <= given.int(2)),
            }),
            '?' => self.indirect(at, arguments),
            '[' => self.choice(directive, &given, arguments),
            '{' => self.iteration(directive, given.size(0), arguments),
            '<' if directive.closes_with_colon() => self.logical_block(directive, arguments),
            '<' => self.justification(directive, &given, arguments),
            '(' => {
                let (text, proceed) = self.aside(&directive.clauses[0], arguments)?;
                self.put(&match (colon, at) {
                    (true, true) => text.to_uppercase(),
                    _ => capitalize(&text, if colon { usize::MAX } else { at.into() }),
                })?;
                Ok(proceed)
            }
            _ => fail(format!("the format directive `~{letter}` is not supported")),
        }
    }
}
