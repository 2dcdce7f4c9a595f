//! `format`: carries out a parsed control string.

mod numbers;
mod parse;

pub(crate) use numbers::general;

use crate::known::{DOWNCASE, PRINT_CASE};
use crate::library::capitalize;
use crate::printer::column_after;
use crate::{Kind, Lisp, Res, Val, fail};
use parse::{Directive, Parameter, Piece};

/// The arguments of one level of a control string, and how many have been used.
struct Arguments<'a> {
    all: &'a [Val],
    next: usize,
}

impl Arguments<'_> {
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
    out: String,
    column: usize,
}

/// Whether to go on, or to stop at a `~^`.
type Proceed = Res<bool>;

impl Lisp {
    /// The text that `control` makes of `arguments`, when output stands at `column`.
    pub fn format(&mut self, control: &str, arguments: &[Val], column: usize) -> Res<String> {
        self.spend(control.len() / 8)?;
        if let Some(text) = self.format_plainly(control, arguments) {
            return self.spend(text.len() / 8).map(|()| text);
        }
        let mut formatter = Formatter { lisp: self, out: String::new(), column };
        formatter.pieces(&parse::parse(control)?, &mut Arguments { all: arguments, next: 0 })?;
        Ok(formatter.out)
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
                    (_, Some(n)) => out.push_str(itoa::Buffer::new().format(n)),
                    (symbol, _) if symbol.is_symbol() && self.global(PRINT_CASE) != Some(DOWNCASE) => {
                        out.push_str(self.name(symbol))
                    }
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
        self.lisp.reserve(self.out.len() + text.len())?;
        self.out.push_str(text);
        self.column = column_after(self.column, text);
        Ok(true)
    }

    fn pieces(&mut self, pieces: &[Piece], arguments: &mut Arguments) -> Proceed {
        for piece in pieces {
            let proceed = match piece {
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
        let (start, column) = (self.out.len(), self.column);
        let proceed = self.pieces(pieces, arguments)?;
        self.column = column;
        Ok((self.out.split_off(start), proceed))
    }

    fn directive(&mut self, directive: &Directive, arguments: &mut Arguments) -> Proceed {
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
        let (&Directive { letter, colon, at, .. }, count) = (directive, given.size(0).unwrap_or(1));
        match letter {
            'A' | 'S' | 'W' => {
                let text = match arguments.take()? {
                    Val::NIL if colon => "()".to_owned(),
                    value => self.lisp.print_at(value, letter != 'A', if given.0.is_empty() { self.column } else { 0 }),
                };
                let (least, step) =
                    (text.chars().count() + given.size(2).unwrap_or(0), given.size(1).unwrap_or(1).max(1));
                let width = least + given.size(0).unwrap_or(0).saturating_sub(least).next_multiple_of(step);
                self.put(&pad(&text, width, given.char(3).unwrap_or(' '), at))
            }
            'D' | 'B' | 'O' | 'X' | 'R' | 'F' | 'E' | 'G' | '$' => {
                let text = numbers::directive(self.lisp, directive, &given, arguments.take()?)?;
                self.put(&text)
            }
            'C' => {
                let value = Val::char(self.lisp.need_char(arguments.take()?)?);
                self.put(&self.lisp.print_at(value, at, 0))
            }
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
                [] => arguments.left() > 0,
                [only] => only != Val::int(0),
                [a, b] => a != b,
                _ => !(given.int(0) <= given.int(1) && given.int(1) <= given.int(2)),
            }),
            '?' => self.indirect(at, arguments),
            '[' => self.choice(directive, &given, arguments),
            '{' => self.iteration(directive, given.size(0), arguments),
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

    fn indirect(&mut self, inline: bool, arguments: &mut Arguments) -> Proceed {
        let control = self.lisp.need_str(arguments.take()?)?.to_owned();
        let own = if inline { Vec::new() } else { self.lisp.items(arguments.take()?)? };
        let (pieces, column) = (parse::parse(&control)?, self.column);
        let text = self.lisp.descend(|lisp| {
            let mut inner = Formatter { lisp, out: String::new(), column };
            if inline {
                inner.pieces(&pieces, arguments)
            } else {
                inner.pieces(&pieces, &mut Arguments { all: &own, next: 0 })
            }?;
            Ok(inner.out)
        })?;
        self.put(&text)
    }

    fn choice(&mut self, directive: &Directive, given: &Given, arguments: &mut Arguments) -> Proceed {
        let selector = given.0.first().map_or_else(|| arguments.take(), |selector| Ok(*selector))?;
        let clause = if directive.at {
            arguments.next = arguments.next.saturating_sub(usize::from(selector.is_true()));
            directive.clauses.first().filter(|_| selector.is_true())
        } else if directive.colon {
            directive.clauses.get(usize::from(selector.is_true()))
        } else {
            let numbered = directive.clauses.get(self.lisp.need_int(selector)? as usize);
            numbered.or(directive.clauses.last().filter(|_| directive.has_default))
        };
        clause.map_or(Ok(true), |clause| self.pieces(clause, arguments))
    }

    fn iteration(&mut self, directive: &Directive, most: Option<usize>, arguments: &mut Arguments) -> Proceed {
        let items = match directive.at {
            true => arguments.all[arguments.all.len() - arguments.left()..].to_vec(),
            false => self.lisp.items(arguments.take()?)?,
        };
        let mut inner = Arguments { all: &items, next: 0 };
        for turn in 0..most.unwrap_or(usize::MAX) {
            self.lisp.spend(1)?;
            if inner.left() == 0 && !(turn == 0 && directive.at_least_once) {
                break;
            }
            if directive.colon {
                let all = &self.lisp.items(inner.take().unwrap_or(Val::NIL))?;
                self.pieces(&directive.clauses[0], &mut Arguments { all, next: 0 })?;
            } else if !self.pieces(&directive.clauses[0], &mut inner)? {
                break;
            }
        }
        arguments.next += if directive.at { inner.next } else { 0 };
        Ok(true)
    }

    fn justification(&mut self, directive: &Directive, given: &Given, arguments: &mut Arguments) -> Proceed {
        let mut parts = Vec::new();
        for clause in &directive.clauses {
            let (text, true) = self.aside(clause, arguments)? else { break };
            parts.push(text);
        }
        if directive.colon || parts.len() <= 1 && !directive.at {
            parts.insert(0, String::new());
        }
        parts.extend(directive.at.then(String::new));
        let (gaps, used) = (parts.len() - 1, parts.iter().map(|part| part.chars().count()).sum::<usize>());
        let mut spare = given.size(0).unwrap_or(0).saturating_sub(used).max(gaps * given.size(2).unwrap_or(0));
        for (index, part) in parts.iter().enumerate() {
            let gap = spare.checked_div(gaps - index).unwrap_or(0);
            spare -= gap;
            self.put(&pad(part, part.chars().count() + gap, given.char(3).unwrap_or(' '), false))?;
        }
        Ok(true)
    }
}
