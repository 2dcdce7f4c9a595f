//! The functions that read forms, lines and characters.

use super::streams::{Channel, Stream};
use crate::builtin::{ANY, Builtin, function, optional};
use crate::{Host, Kind, Lisp, Reader, Res, Val, fail, known};
use mindwright_core::Source;
use std::sync::Arc;

pub(super) const TABLE: &[Builtin] = &[
    function("read", 0, 4, |l, h, a| read(l, h, a, false)),
    function("read-preserving-whitespace", 0, 4, |l, h, a| read(l, h, a, true)),
    function("read-from-string", 1, ANY, |l, h, a| {
        let names = [":START", ":END", ":PRESERVE-WHITESPACE"];
        let [start, end, preserve] = l.keywords(a.get(3..).unwrap_or_default(), names)?;
        let stream = l.input_from(a[0], start, end)?;
        let arguments = [stream, a.get(1).copied().unwrap_or(Val::T), optional(a, 2)];
        let form = read(l, h, &arguments, preserve.is_some_and(Val::is_true))?;
        let input = Input::of(l, h, stream)?;
        let skipped = start.and_then(Val::as_int).unwrap_or(0) as usize;
        l.return_values(&[form, (skipped + input.source.text()[..input.at].chars().count()).into()])
    }),
    function("read-line", 0, 4, |l, h, a| {
        let input = Input::of(l, h, optional(a, 0))?;
        let Some(line) = input.rest().split_inclusive('\n').next() else {
            return at_end(l, a).and_then(|value| l.return_values(&[value, Val::T]));
        };
        input.advance(l, line.len());
        let text = l.string(line.strip_suffix('\n').unwrap_or(line));
        l.return_values(&[text, (!line.ends_with('\n')).into()])
    }),
    function("read-char", 0, 4, read_char),
    function("read-char-no-hang", 0, 4, read_char),
    function("peek-char", 0, 5, |l, h, a| {
        let input = Input::of(l, h, optional(a, 1))?;
        let wanted = |c: char| match optional(a, 0).kind() {
            Kind::Char(sought) => c == sought,
            _ => optional(a, 0).is_nil() || !c.is_whitespace(),
        };
        let found = input.rest().char_indices().find(|(_, c)| wanted(*c));
        input.advance(l, found.map_or(input.rest().len(), |(at, _)| at));
        found.map_or_else(|| at_end(l, a.get(1..).unwrap_or_default()), |(_, c)| Ok(Val::char(c)))
    }),
    function("unread-char", 1, 2, |l, h, a| {
        let input = Input::of(l, h, optional(a, 1))?;
        input.seek(l, input.at.saturating_sub(l.need_char(a[0])?.len_utf8()));
        Ok(Val::NIL)
    }),
    function("listen", 0, 1, |l, h, a| Ok((!Input::of(l, h, optional(a, 0))?.rest().is_empty()).into())),
    function("clear-input", 0, 1, |l, _, _| {
        l.set_global(known::TYPED, Val::NIL);
        Ok(Val::NIL)
    }),
    function("read-sequence", 2, 6, |l, h, a| {
        let (mut items, input) = (l.elements(a[0])?, Input::of(l, h, a[1])?);
        let [start, end] = l.keywords(&a[2..], [":START", ":END"])?;
        let part = crate::library::range(l, start, end, items.len())?;
        let taken: String = input.rest().chars().take(part.len()).collect();
        items[part.clone()].iter_mut().zip(taken.chars()).for_each(|(item, c)| *item = Val::char(c));
        input.advance(l, taken.len());
        crate::library::overwrite(l, a[0], &items).map(|_| (part.start + taken.chars().count()).into())
    }),
    function("file-length", 1, 1, |l, h, a| Ok(Input::of(l, h, a[0])?.source.text().len().into())),
    function("file-position", 1, 2, |l, h, a| {
        let input = Input::of(l, h, a[0])?;
        let Some(place) = a.get(1) else { return Ok(input.at.into()) };
        let at = match l.word(*place) {
            ":START" => 0,
            ":END" => usize::MAX,
            _ => l.need_index(*place)?,
        };
        input.seek(l, at);
        Ok(Val::T)
    }),
    function("y-or-n-p", 0, ANY, |l, h, a| ask(l, h, a, ["y", "n"])),
    function("yes-or-no-p", 0, ANY, |l, h, a| ask(l, h, a, ["yes", "no"])),
];

/// An input stream, and where it stands.
struct Input {
    stream: Val,
    source: Arc<Source>,
    at: usize,
    /// Whether the host may have more lines for it.
    typed: bool,
}

impl Input {
    fn of(lisp: &mut Lisp, host: &mut dyn Host, designator: Val) -> Res<Input> {
        let mut stream = match designator {
            Val::NIL => lisp.global(known::STANDARD_INPUT).into(),
            Val::T => lisp.global(known::TERMINAL).into(),
            other => other,
        };
        loop {
            lisp.spend(1)?;
            match lisp.need_stream(stream)? {
                Some(Stream { open: false, .. }) => return fail("this stream is closed"),
                Some(Stream { channel: Channel::Input { source, at }, .. }) => {
                    return Ok(Input { stream, source: source.clone(), at: *at, typed: false });
                }
                Some(Stream { channel: Channel::Joined { input, .. }, .. }) => stream = lisp.part_of_stream(*input),
                Some(_) => return lisp.expected("an input stream", stream),
                None => {
                    let held = lisp.global(known::TYPED).and_then(Val::some);
                    return match held.map(|held| Input::of(lisp, host, held)).transpose()? {
                        Some(input) if !input.rest().is_empty() => Ok(Input { typed: true, ..input }),
                        _ => Ok(Input::next_line(lisp, host, "")),
                    };
                }
            }
        }
    }

    /// Standard input: what is `left` of it, and one more line.
    fn next_line(lisp: &mut Lisp, host: &mut dyn Host, left: &str) -> Input {
        let line = host.read_line();
        let source = Source::new("", &line.as_ref().map_or_else(|| left.to_owned(), |line| format!("{left}{line}\n")));
        let stream = lisp.new_stream(Channel::Input { source: source.clone(), at: 0 }, None);
        lisp.set_global(known::TYPED, stream);
        Input { stream, source, at: 0, typed: line.is_some() }
    }

    fn rest(&self) -> &str {
        &self.source.text()[self.at..]
    }

    fn seek(&self, lisp: &mut Lisp, to: usize) {
        if let Some(Stream { channel: Channel::Input { at, source }, .. }) = lisp.stream_mut(self.stream) {
            *at = source.text().floor_char_boundary(to);
        }
    }

    fn advance(&self, lisp: &mut Lisp, bytes: usize) {
        self.seek(lisp, self.at + bytes);
    }
}

/// What a function of `(stream eof-error-p eof-value)` gives at the end of its stream.
fn at_end(lisp: &mut Lisp, arguments: &[Val]) -> Res<Val> {
    match arguments.get(1) {
        Some(&Val::NIL) => Ok(optional(arguments, 2)),
        _ => lisp.raise("END-OF-FILE", "there is nothing more to read"),
    }
}

fn read_char(lisp: &mut Lisp, host: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    let input = Input::of(lisp, host, optional(arguments, 0))?;
    let Some(c) = input.rest().chars().next() else { return at_end(lisp, arguments) };
    input.advance(lisp, c.len_utf8());
    Ok(Val::char(c))
}

fn read(lisp: &mut Lisp, host: &mut dyn Host, arguments: &[Val], preserve: bool) -> Res<Val> {
    let mut input = Input::of(lisp, host, optional(arguments, 0))?;
    loop {
        let mut reader = Reader::unplaced(input.source.clone()).starting_at(input.at);
        let form = reader.next(lisp, host);
        lisp.spend((reader.offset() - input.at) / 4)?;
        if input.typed && (reader.is_unfinished() || matches!(form, Ok(None))) {
            input = Input::next_line(lisp, host, input.rest());
            continue;
        }
        let blank = !preserve && input.source.text()[reader.offset()..].starts_with([' ', '\t', '\n']);
        input.seek(lisp, reader.offset() + usize::from(blank));
        return match form {
            Ok(Some(form)) => Ok(form),
            Ok(None) => at_end(lisp, arguments),
            Err(unwind) => {
                Err(lisp.classify(unwind, if reader.is_unfinished() { "END-OF-FILE" } else { "READER-ERROR" }, &[]))
            }
        };
    }
}

fn ask(lisp: &mut Lisp, host: &mut dyn Host, arguments: &[Val], [yes, no]: [&str; 2]) -> Res<Val> {
    let terminal = lisp.global(known::TERMINAL).into();
    let question = match arguments {
        [control, others @ ..] if control.is_true() => lisp.format(&lisp.designated_text(*control)?, others, 0)? + " ",
        _ => String::new(),
    };
    loop {
        let start = if lisp.column(terminal)? == 0 { "" } else { "\n" };
        lisp.write(host, terminal, &format!("{start}{question}({yes} or {no}) "))?;
        match host.read_line().map(|line| line.trim().to_lowercase()) {
            Some(answer) if answer.starts_with(yes) || answer.starts_with(no) => {
                return Ok(answer.starts_with(yes).into());
            }
            Some(_) => {}
            None => return at_end(lisp, &[]),
        }
    }
}
