//! The kinds of stream, and how text gets to where a stream leads.

use crate::builtin::{ANY, Builtin, function, optional};
use crate::heap::Object;
use crate::printer::column_after;
use crate::{Host, Lisp, Res, Val, fail, known};
use mindwright_core::Source;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// How much is held back before it is written to a file.
const BUFFER_BYTES: usize = 1 << 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Stream {
    pub channel: Channel,
    pub path: Option<String>,
    pub open: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Channel {
    Input {
        source: Arc<Source>,
        at: usize,
    },
    /// `text` is all of a string, or the part of a file that is not written yet.
    Output {
        text: String,
        column: usize,
    },
    /// Reads from one stream and writes to others. A symbol stands for the stream that is its value.
    Joined {
        input: Val,
        outputs: Vec<Val>,
    },
}

impl Stream {
    pub fn bytes(&self) -> usize {
        96 + match &self.channel {
            Channel::Input { source, .. } => source.text().len(),
            Channel::Output { text, .. } => text.len(),
            Channel::Joined { outputs, .. } => outputs.len() * 8,
        }
    }

    pub fn held(&self, values: &mut Vec<Val>) {
        if let Channel::Joined { input, outputs } = &self.channel {
            values.extend(outputs.iter().chain([input]));
        }
    }
}

pub(super) const TABLE: &[Builtin] = &[
    function("make-string-output-stream", 0, 2, |l, _, _| Ok(l.string_stream())),
    function("get-output-stream-string", 1, 1, |l, _, a| l.take_written(a[0]).map(|text| l.string(text))),
    function("make-string-input-stream", 1, 3, |l, _, a| l.input_from(a[0], a.get(1).copied(), a.get(2).copied())),
    function("make-broadcast-stream", 0, ANY, |l, _, a| Ok(joined(l, Val::NIL, a))),
    function("make-two-way-stream", 2, 2, |l, _, a| Ok(joined(l, a[0], &a[1..]))),
    function("make-synonym-stream", 1, 1, |l, _, a| Ok(joined(l, l.need_symbol(a[0])?, a))),
    function("open-stream-p", 1, 1, |l, _, a| Ok(l.need_stream(a[0])?.is_none_or(|stream| stream.open).into())),
    function("input-stream-p", 1, 1, |l, _, a| {
        let channel = l.need_stream(a[0])?.map(|stream| &stream.channel);
        Ok((!matches!(channel, Some(Channel::Output { .. } | Channel::Joined { input: Val::NIL, .. }))).into())
    }),
    function("output-stream-p", 1, 1, |l, _, a| {
        Ok((!matches!(l.need_stream(a[0])?, Some(Stream { channel: Channel::Input { .. }, .. }))).into())
    }),
    function("stream-element-type", 1, 1, |l, _, a| l.need_stream(a[0]).map(drop).map(|()| l.intern("CHARACTER"))),
    function("close", 1, 3, |l, h, a| l.close(h, a[0]).map(|()| Val::T)),
    function("finish-output", 0, 1, flush),
    function("force-output", 0, 1, flush),
];

fn joined(lisp: &mut Lisp, input: Val, outputs: &[Val]) -> Val {
    lisp.new_stream(Channel::Joined { input, outputs: outputs.to_vec() }, None)
}

fn flush(lisp: &mut Lisp, host: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    lisp.flush(host, optional(arguments, 0)).map(|()| Val::NIL)
}

impl Lisp {
    pub(super) fn new_stream(&mut self, channel: Channel, path: Option<String>) -> Val {
        self.allocate(Object::Stream(Box::new(Stream { channel, path, open: true })))
    }

    /// A stream that gathers a string.
    pub(crate) fn string_stream(&mut self) -> Val {
        self.new_stream(Channel::Output { text: String::new(), column: 0 }, None)
    }

    pub(super) fn input_from(&mut self, string: Val, start: Option<Val>, end: Option<Val>) -> Res<Val> {
        let source = Source::new("", &self.substring(string, start, end)?);
        Ok(self.new_stream(Channel::Input { source, at: 0 }, None))
    }

    /// Empties a string output stream.
    pub(crate) fn take_written(&mut self, stream: Val) -> Res<String> {
        match self.stream_mut(stream) {
            Some(Stream { channel: Channel::Output { text, column }, path: None, .. }) => {
                *column = 0;
                Ok(std::mem::take(text))
            }
            _ => self.expected("a string output stream", stream),
        }
    }

    pub fn is_stream(&self, value: Val) -> bool {
        matches!(self.object(value), Object::Stream(_) | Object::Terminal)
    }

    /// Nothing for the terminal.
    pub(super) fn need_stream(&self, value: Val) -> Res<Option<&Stream>> {
        match self.object(value) {
            Object::Stream(stream) => Ok(Some(stream)),
            Object::Terminal => Ok(None),
            _ => self.expected("a stream", value),
        }
    }

    pub(super) fn stream_mut(&mut self, value: Val) -> Option<&mut Stream> {
        if let Some(Object::Stream(stream)) = self.object_mut(value) { Some(stream) } else { None }
    }

    /// The stream that `designator` stands for; `t` and `nil` mean standard output.
    #[inline]
    fn destination(&self, designator: Val) -> Val {
        if matches!(designator, Val::T | Val::NIL) { self.global(known::STANDARD_OUTPUT).into() } else { designator }
    }

    /// The stream that a part of a joined stream is, or names.
    pub(super) fn part_of_stream(&self, part: Val) -> Val {
        if part.is_symbol() { self.global(part).unwrap_or(part) } else { part }
    }

    /// The column that `stream` has reached.
    pub fn column(&self, stream: Val) -> Res<usize> {
        let mut stream = self.destination(stream);
        for _ in 0..self.limits.nesting {
            match self.object(stream) {
                Object::Terminal => return Ok(self.work.column),
                Object::String { text, capacity: Some(_), .. } => return Ok(column_after(0, text)),
                Object::Stream(inner) => match &inner.channel {
                    Channel::Output { column, .. } => return Ok(*column),
                    Channel::Joined { outputs, .. } if outputs.is_empty() => return Ok(0),
                    Channel::Joined { outputs, .. } => stream = self.part_of_stream(outputs[0]),
                    Channel::Input { .. } => break,
                },
                _ => break,
            }
        }
        self.expected("an output stream", stream)
    }

    pub fn write(&mut self, host: &mut dyn Host, stream: Val, text: &str) -> Res<()> {
        let stream = self.destination(stream);
        self.spend(text.len() / 8)?;
        if matches!(self.object(stream), Object::Terminal) {
            self.work.column = column_after(self.work.column, text);
            return host.write(text);
        }
        self.counters.bytes += text.len() as u64;
        match self.object_mut(stream) {
            Some(Object::String { text: held, ascii, capacity: Some(_) }) => {
                *ascii &= text.is_ascii();
                held.push_str(text);
                Ok(())
            }
            Some(Object::Stream(inner)) => match &mut inner.channel {
                _ if !inner.open => fail("this stream is closed"),
                Channel::Output { text: held, column } => {
                    *column = column_after(*column, text);
                    held.push_str(text);
                    if inner.path.is_some() && held.len() >= BUFFER_BYTES { self.flush(host, stream) } else { Ok(()) }
                }
                Channel::Joined { .. } => self.each_output(stream, |lisp, output| lisp.write(host, output, text)),
                Channel::Input { .. } => self.expected("an output stream", stream),
            },
            _ => self.expected("an output stream", stream),
        }
    }

    fn each_output(&mut self, stream: Val, mut with: impl FnMut(&mut Lisp, Val) -> Res<()>) -> Res<()> {
        let Some(Stream { channel: Channel::Joined { outputs, .. }, .. }) = self.need_stream(stream)? else {
            return Ok(());
        };
        outputs.clone().into_iter().try_for_each(|output| {
            self.spend(1)?;
            self.descend(|lisp| with(lisp, lisp.part_of_stream(output)))
        })
    }

    /// Writes what a file stream has held back.
    pub fn flush(&mut self, host: &mut dyn Host, stream: Val) -> Res<()> {
        let stream = self.destination(stream);
        match self.stream_mut(stream) {
            Some(Stream { channel: Channel::Output { text, .. }, path: Some(path), .. }) if !text.is_empty() => {
                let (text, path) = (std::mem::take(text), path.clone());
                self.on_file(host, "write", &path, |files| files.write(&path, &text, true))
            }
            _ => self.each_output(stream, |lisp, output| lisp.flush(host, output)),
        }
    }

    pub fn close(&mut self, host: &mut dyn Host, stream: Val) -> Res<()> {
        self.need_stream(stream)?;
        self.stream_mut(stream).into_iter().for_each(|stream| stream.open = false);
        self.flush(host, stream)
    }
}
