//! Printing to standard output and to strings, and reading from strings.

use crate::builtin::{ANY, Builtin, function, optional};
use crate::heap::Object;
use crate::printer::column_after;
use crate::{Host, Lisp, Reader, Res, Val, fail, known};
use mindwright_core::Source;

pub(super) const TABLE: &[Builtin] = &[
    function("format", 2, ANY, |l, h, a| {
        let column = if a[0].is_nil() { 0 } else { l.column(a[0])? };
        let control = l.need_str(a[1])?;
        let text = match l.format_plainly(control, &a[2..]) {
            Some(text) => text,
            None => l.format(&String::from(control), &a[2..], column)?,
        };
        if a[0].is_nil() { Ok(l.string(text)) } else { l.write(h, a[0], &text).map(|()| Val::NIL) }
    }),
    function("princ", 1, 2, |l, h, a| print(l, h, a, false, ["", ""])),
    function("prin1", 1, 2, |l, h, a| print(l, h, a, true, ["", ""])),
    function("print", 1, 2, |l, h, a| print(l, h, a, true, ["\n", " "])),
    function("pprint", 1, 2, |l, h, a| print(l, h, a, true, ["\n", ""]).and_then(|_| l.return_values(&[]))),
    function("write-char", 1, 2, |l, h, a| l.need_char(a[0]).and_then(|_| print(l, h, a, false, ["", ""]))),
    function("write-string", 1, 2, |l, h, a| l.need_str(a[0]).map(drop).and_then(|()| print(l, h, a, false, ["", ""]))),
    function("write-line", 1, 2, |l, h, a| l.need_str(a[0]).map(drop).and_then(|()| print(l, h, a, false, ["", "\n"]))),
    function("write", 1, ANY, |l, h, a| {
        let [stream, escape] = l.keywords(&a[1..], [":STREAM", ":ESCAPE"])?;
        print(l, h, &[a[0], stream.into()], escape.is_none_or(Val::is_true), ["", ""])
    }),
    function("terpri", 0, 1, |l, h, a| l.write(h, optional(a, 0), "\n").map(|()| Val::NIL)),
    function("fresh-line", 0, 1, |l, h, a| match l.column(optional(a, 0))? {
        0 => Ok(Val::NIL),
        _ => l.write(h, optional(a, 0), "\n").map(|()| Val::T),
    }),
    function("finish-output", 0, 1, |l, h, a| l.write(h, optional(a, 0), "").map(|()| Val::NIL)),
    function("force-output", 0, 1, |l, h, a| l.write(h, optional(a, 0), "").map(|()| Val::NIL)),
    function("princ-to-string", 1, 1, |l, _, a| Ok(l.string(l.print_at(a[0], false, 0)))),
    function("prin1-to-string", 1, 1, |l, _, a| Ok(l.string(l.print_at(a[0], true, 0)))),
    function("write-to-string", 1, 1, |l, _, a| Ok(l.string(l.print_at(a[0], true, 0)))),
    function("make-string-output-stream", 0, 0, |l, _, _| Ok(l.allocate(Object::Stream(String::new())))),
    function("get-output-stream-string", 1, 1, |l, _, a| match l.object_mut(a[0]) {
        Some(Object::Stream(text)) => {
            let text = std::mem::take(text);
            Ok(l.string(text))
        }
        _ => l.expected("a string output stream", a[0]),
    }),
    function("read-from-string", 1, ANY, read_from_string),
];

impl Lisp {
    /// The stream that `designator` stands for; `t` and `nil` mean standard output.
    fn stream(&self, designator: Val) -> Val {
        if matches!(designator, Val::T | Val::NIL) { self.global(known::STANDARD_OUTPUT).into() } else { designator }
    }

    /// The column that `stream` has reached.
    pub fn column(&self, stream: Val) -> Res<usize> {
        match self.object(self.stream(stream)) {
            Object::Terminal => Ok(self.work.column),
            Object::Stream(text) => {
                Ok(column_after(0, &text[text.floor_char_boundary(text.len().saturating_sub(4096))..]))
            }
            _ => self.expected("an output stream", stream),
        }
    }

    /// Writes to a string stream; or gives true if `stream` is the terminal, which the caller must write to.
    pub fn divert(&mut self, stream: Val, text: &str) -> Res<bool> {
        let stream = self.stream(stream);
        self.spend(text.len() / 8)?;
        if matches!(self.object(stream), Object::Terminal) {
            self.work.column = column_after(self.work.column, text);
            return Ok(true);
        }
        let Some(Object::Stream(held)) = self.object_mut(stream) else {
            return self.expected("an output stream", stream);
        };
        held.push_str(text);
        self.counters.bytes += text.len() as u64;
        Ok(false)
    }

    pub fn write(&mut self, host: &mut dyn Host, stream: Val, text: &str) -> Res<()> {
        if self.divert(stream, text)? { host.write(text) } else { Ok(()) }
    }
}

fn print(lisp: &mut Lisp, host: &mut dyn Host, arguments: &[Val], escape: bool, around: [&str; 2]) -> Res<Val> {
    let (stream, [before, after]) = (optional(arguments, 1), around);
    let text = lisp.print_at(arguments[0], escape, column_after(lisp.column(stream)?, before));
    lisp.write(host, stream, &format!("{before}{text}{after}")).map(|()| arguments[0])
}

fn read_from_string(lisp: &mut Lisp, host: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    let [start, end] = lisp.keywords(arguments.get(3..).unwrap_or_default(), [":START", ":END"])?;
    let all: Vec<char> = lisp.need_str(arguments[0])?.chars().collect();
    lisp.spend(all.len() / 4)?;
    let part = super::matching::range(lisp, start, end, all.len())?;
    let source = Source::new("", &String::from_iter(&all[part.clone()]));
    let mut reader = Reader::unplaced(source.clone());
    let form = match reader.next(lisp, host)? {
        Some(form) => form,
        None if arguments.get(1) == Some(&Val::NIL) => optional(arguments, 2),
        None => return fail("the string ends before a form"),
    };
    let (read, left) = source.text().split_at(reader.offset());
    let next = part.start + read.chars().count() + usize::from(left.starts_with(char::is_whitespace));
    lisp.return_values(&[form, next.into()])
}
