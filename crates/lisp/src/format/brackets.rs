//! The directives that enclose others, or that take a control string as an argument.

use super::parse::{Directive, Piece, parse};
use super::{Arguments, Formatter, Given, Proceed, pad};
use crate::printer::Mark;
use crate::{Res, Val, known};

impl Formatter<'_> {
    /// Carries out a control string that was an argument.
    fn nested(&mut self, body: impl FnOnce(&mut Formatter) -> Proceed) -> Proceed {
        let Formatter { lisp, host, out, column, blocks, .. } = self;
        lisp.descend(|lisp| {
            let (host, text) = (&mut **host, std::mem::take(out));
            let mut inner = Formatter { lisp, host, out: text, column: *column, blocks: *blocks, filling: false };
            let proceed = body(&mut inner);
            (*out, *column) = (inner.out, inner.column);
            proceed
        })
    }

    fn control(&mut self, arguments: &mut Arguments) -> Res<String> {
        let control = self.lisp.need_str(arguments.take()?)?.to_owned();
        self.lisp.spend(control.len() / 8).map(|()| control)
    }

    pub(super) fn indirect(&mut self, inline: bool, arguments: &mut Arguments) -> Proceed {
        let control = self.control(arguments)?;
        let (pieces, own) = (parse(&control)?, if inline { Vec::new() } else { self.lisp.items(arguments.take()?)? });
        match inline {
            true => self.nested(|inner| inner.pieces(&pieces, arguments)),
            false => self.nested(|inner| inner.pieces(&pieces, &mut Arguments::of(&own))),
        }
        .map(|_| true)
    }

    pub(super) fn choice(&mut self, directive: &Directive, given: &Given, arguments: &mut Arguments) -> Proceed {
        let selector = given.0.first().map_or_else(|| arguments.take(), |selector| Ok(*selector))?;
        let clause = if directive.at {
            arguments.next = arguments.next.saturating_sub(usize::from(selector.is_true()));
            directive.clauses.first().filter(|_| selector.is_true())
        } else if directive.colon {
            directive.clauses.get(usize::from(selector.is_true()))
        } else {
            let numbered = directive.clauses.get(self.lisp.need_int(selector)? as usize);
            numbered.or(directive.clauses.last().filter(|_| directive.marked_separator.is_some()))
        };
        clause.map_or(Ok(true), |clause| self.pieces(clause, arguments))
    }

    pub(super) fn iteration(
        &mut self,
        directive: &Directive,
        most: Option<usize>,
        arguments: &mut Arguments,
    ) -> Proceed {
        if !directive.clauses[0].is_empty() {
            return self.repeat(directive, &directive.clauses[0], most, arguments);
        }
        let control = self.control(arguments)?;
        self.nested(|inner| inner.repeat(directive, &parse(&control)?, most, arguments))
    }

    fn repeat(
        &mut self,
        directive: &Directive,
        body: &[Piece],
        most: Option<usize>,
        arguments: &mut Arguments,
    ) -> Proceed {
        let items = if directive.at { arguments.rest().to_vec() } else { self.lisp.items(arguments.take()?)? };
        let mut inner = Arguments::of(&items);
        for turn in 0..most.unwrap_or(usize::MAX) {
            self.lisp.spend(1)?;
            if inner.left() == 0 && !(turn == 0 && directive.closes_with_colon()) {
                break;
            }
            if directive.colon {
                let all = &self.lisp.items(inner.take().unwrap_or(Val::NIL))?;
                self.pieces(body, &mut Arguments { all, next: 0, is_last: inner.left() == 0 })?;
            } else if !self.pieces(body, &mut inner)? {
                break;
            }
        }
        arguments.next += if directive.at { inner.next } else { 0 };
        Ok(true)
    }

    pub(super) fn justification(&mut self, directive: &Directive, given: &Given, arguments: &mut Arguments) -> Proceed {
        let mut parts = Vec::new();
        for clause in &directive.clauses {
            let (text, true) = self.aside(clause, arguments)? else { break };
            parts.push(text);
        }
        let overflow = directive
            .marked_separator
            .as_ref()
            .filter(|_| !parts.is_empty())
            .map(|separator| (parts.remove(0), separator));
        let least_gaps = (parts.len() + usize::from(directive.colon) + usize::from(directive.at)).saturating_sub(1);
        if directive.colon || parts.len() <= 1 && !directive.at {
            parts.insert(0, String::new());
        }
        parts.extend(directive.at.then(String::new));
        parts.resize(parts.len().max(2), String::new());
        let (used, least) = (parts.iter().map(|part| part.chars().count()).sum::<usize>(), given.size(0).unwrap_or(0));
        let needed = (used + least_gaps * given.size(2).unwrap_or(0)).saturating_sub(least);
        let width = least + needed.next_multiple_of(given.size(1).unwrap_or(1).max(1));
        if let Some((text, separator)) = overflow {
            let line = self.parameters(separator, arguments)?;
            if self.column + width + line.size(0).unwrap_or(0) > line.size(1).unwrap_or(72) {
                self.put(&text)?;
            }
        }
        let mut spare = width - used;
        self.lisp.reserve(spare.saturating_mul(4))?;
        for (index, part) in parts.iter().enumerate() {
            let gap = spare.checked_div(parts.len() - 1 - index).unwrap_or(0);
            spare -= gap;
            self.put(&pad(part, part.chars().count() + gap, given.char(3).unwrap_or(' '), false))?;
        }
        Ok(true)
    }

    /// `~<prefix~;body~;suffix~:>`
    pub(super) fn logical_block(&mut self, directive: &Directive, arguments: &mut Arguments) -> Proceed {
        let items = match directive.at {
            true => std::mem::replace(arguments, Arguments::of(&[])).rest().to_vec(),
            false => match arguments.take()? {
                list if list.is_list() => self.lisp.items(list)?,
                other => return self.print(other, self.lisp.global(known::PRINT_ESCAPE) != Some(Val::NIL)),
            },
        };
        let [open, close] = if directive.colon { ["(", ")"] } else { ["", ""] }.map(|text| [Piece::Text(text)]);
        let (prefix, body, suffix): (&[Piece], _, &[Piece]) = match &directive.clauses[..] {
            [prefix, body, suffix] => (prefix, body, suffix),
            [prefix, body] => (prefix, body, &close),
            clauses => (&open, &clauses[0], &close),
        };
        let filling = directive.closing.as_ref().is_some_and(|closing| closing.at);
        let (column, outer) = (self.column, (self.blocks == 0).then(|| std::mem::take(&mut self.out)));
        self.blocks += 1;
        self.pieces(prefix, &mut Arguments::of(&[]))?;
        self.mark(Mark::Begin);
        let was_filling = std::mem::replace(&mut self.filling, filling);
        self.pieces(body, &mut Arguments::of(&items))?;
        self.filling = was_filling;
        self.mark(Mark::End);
        self.pieces(suffix, &mut Arguments::of(&[]))?;
        self.blocks -= 1;
        let Some(outer) = outer else { return Ok(true) };
        let text = self.lisp.render(std::mem::replace(&mut self.out, outer), column);
        self.column = column;
        self.put(&text)
    }

    /// `~/name/`
    pub(super) fn call(&mut self, directive: &Directive, given: &Given, value: Val) -> Proceed {
        let name = self.lisp.intern(&directive.name.rsplit(':').next().unwrap_or("").to_uppercase());
        let stream = self.lisp.string_stream();
        let arguments = [&[stream, value, directive.colon.into(), directive.at.into()], &given.0[..]].concat();
        self.lisp.call(self.host, name, &arguments)?;
        self.lisp.take_written(stream).and_then(|text| self.put(&text))
    }
}
