//! The functions that print.

use crate::builtin::{ANY, Builtin, function, optional};
use crate::printer::column_after;
use crate::{Host, Lisp, Res, Val, known};

pub(super) const TABLE: &[Builtin] = &[
    function("format", 2, ANY, |l, h, a| {
        let column = if a[0].is_nil() { 0 } else { l.column(a[0])? };
        let control = l.need_str(a[1])?;
        let text = match l.format_plainly(control, &a[2..]) {
            Some(text) => text,
            None => l.format_with(h, &String::from(control), &a[2..], column)?,
        };
        if a[0].is_nil() { Ok(l.string(text)) } else { l.write(h, a[0], &text).map(|()| Val::NIL) }
    }),
    function("princ", 1, 2, |l, h, a| print(l, h, a, false, ["", ""])),
    function("prin1", 1, 2, |l, h, a| print(l, h, a, true, ["", ""])),
    function("print", 1, 2, |l, h, a| print(l, h, a, true, ["\n", " "])),
    function("pprint", 1, 2, |l, h, a| {
        l.with_specials(&[(known::PRINT_PRETTY, Val::T)], |l| print(l, h, a, true, ["\n", ""]))?;
        l.return_values(&[])
    }),
    function("write-char", 1, 2, |l, h, a| l.need_char(a[0]).and_then(|_| print(l, h, a, false, ["", ""]))),
    function("write-string", 1, 6, |l, h, a| write_string(l, h, a, "")),
    function("write-line", 1, 6, |l, h, a| write_string(l, h, a, "\n")),
    function("write-sequence", 2, 6, |l, h, a| write_string(l, h, a, "")),
    function("write", 1, ANY, |l, h, a| {
        with_options(l, &a[1..], |l, stream, escape| print(l, h, &[a[0], stream], escape, ["", ""]))
    }),
    function("terpri", 0, 1, |l, h, a| l.write(h, stream(l, a, 0), "\n").map(|()| Val::NIL)),
    function("fresh-line", 0, 1, |l, h, a| match l.column(stream(l, a, 0))? {
        0 => Ok(Val::NIL),
        _ => l.write(h, stream(l, a, 0), "\n").map(|()| Val::T),
    }),
    function("princ-to-string", 1, 1, |l, h, a| to_string(l, h, a[0], false)),
    function("prin1-to-string", 1, 1, |l, h, a| to_string(l, h, a[0], true)),
    function("write-to-string", 1, ANY, |l, h, a| {
        with_options(l, &a[1..], |l, _, escape| to_string(l, h, a[0], escape))
    }),
];

fn to_string(lisp: &mut Lisp, host: &mut dyn Host, value: Val, escape: bool) -> Res<Val> {
    lisp.print_with(host, value, escape, 0).map(|text| lisp.string(text))
}

/// Binds a printer variable for each keyword of `write`, and gives `body` the stream and whether to escape.
fn with_options(lisp: &mut Lisp, keywords: &[Val], body: impl FnOnce(&mut Lisp, Val, bool) -> Res<Val>) -> Res<Val> {
    let names = [
        ":STREAM",
        ":ESCAPE",
        ":PRETTY",
        ":BASE",
        ":RADIX",
        ":CASE",
        ":LENGTH",
        ":LEVEL",
        ":GENSYM",
        ":ARRAY",
        ":CIRCLE",
        ":READABLY",
        ":LINES",
        ":RIGHT-MARGIN",
        ":MISER-WIDTH",
    ];
    let values = lisp.keywords(keywords, names)?;
    let given = names.iter().zip(values).skip(1).filter_map(|(name, value)| Some((name, value?)));
    let bindings: Vec<_> =
        given.map(|(name, value)| (lisp.intern(&format!("*PRINT-{}*", &name[1..])), value)).collect();
    lisp.with_specials(&bindings, |lisp| {
        body(lisp, values[0].into(), lisp.global(known::PRINT_ESCAPE) != Some(Val::NIL))
    })
}

/// The optional stream argument at `index`. For all but `format`, `t` means the terminal.
fn stream(lisp: &Lisp, arguments: &[Val], index: usize) -> Val {
    match optional(arguments, index) {
        Val::T => lisp.global(known::TERMINAL).into(),
        other => other,
    }
}

fn print(lisp: &mut Lisp, host: &mut dyn Host, arguments: &[Val], escape: bool, around: [&str; 2]) -> Res<Val> {
    let (stream, [before, after]) = (stream(lisp, arguments, 1), around);
    let text = lisp.print_with(host, arguments[0], escape, column_after(lisp.column(stream)?, before))?;
    lisp.write(host, stream, &format!("{before}{text}{after}")).map(|()| arguments[0])
}

fn write_string(lisp: &mut Lisp, host: &mut dyn Host, arguments: &[Val], after: &str) -> Res<Val> {
    let [start, end] = lisp.keywords(arguments.get(2..).unwrap_or_default(), [":START", ":END"])?;
    let text = lisp.substring(arguments[0], start, end)? + after;
    lisp.write(host, stream(lisp, arguments, 1), &text).map(|()| arguments[0])
}
