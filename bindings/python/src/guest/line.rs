//! Writes a frame that holds nothing but Python's own plain types, as nearly all do. `_guest.values` writes any other.

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};
use serde::Serialize;

/// What nests deeper may hold itself.
const DEEPEST: usize = 32;

/// `message` as JSON, if it is plain.
#[pyfunction]
pub fn plain_line(message: &Bound<'_, PyAny>) -> Option<String> {
    let mut line = Vec::with_capacity(512);
    write(&mut line, message, 0)?;
    String::from_utf8(line).ok()
}

/// Subclasses are not plain, so no Python code runs meanwhile.
fn write(line: &mut Vec<u8>, value: &Bound<'_, PyAny>, depth: usize) -> Option<()> {
    let item = |line: &mut Vec<u8>, item: Bound<'_, PyAny>| write(line, &item, depth + 1);
    if let Ok(text) = value.cast_exact::<PyString>() {
        atom(line, text.to_str().ok()?)
    } else if let Ok(real) = value.cast_exact::<PyFloat>() {
        atom(line, Some(real.value()).filter(|real| real.is_finite())?)
    } else if value.is_exact_instance_of::<PyInt>() {
        atom(line, value.extract::<i64>().ok()?)
    } else if let Ok(flag) = value.cast_exact::<PyBool>() {
        atom(line, flag.is_true())
    } else if value.is_none() {
        atom(line, ())
    } else if depth >= DEEPEST {
        None
    } else if let Ok(fields) = value.cast_exact::<PyDict>() {
        several(line, *b"{}", fields.iter(), |line, (key, value)| {
            atom(line, key.cast_exact::<PyString>().ok()?.to_str().ok()?)?;
            line.push(b':');
            item(line, value)
        })
    } else if let Ok(items) = value.cast_exact::<PyList>() {
        several(line, *b"[]", items.iter(), item)
    } else {
        several(line, *b"[]", value.cast_exact::<PyTuple>().ok()?.iter(), item)
    }
}

fn atom(line: &mut Vec<u8>, value: impl Serialize) -> Option<()> {
    serde_json::to_writer(line, &value).ok()
}

fn several<T>(
    line: &mut Vec<u8>,
    [open, close]: [u8; 2],
    parts: impl Iterator<Item = T>,
    write: impl Fn(&mut Vec<u8>, T) -> Option<()>,
) -> Option<()> {
    line.push(open);
    for (index, part) in parts.enumerate() {
        line.extend((index > 0).then_some(b','));
        write(line, part)?;
    }
    line.push(close);
    Some(())
}
