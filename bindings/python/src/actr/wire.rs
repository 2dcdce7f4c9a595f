//! Python's values as the JSON that would cross ACT-R's remote interface, and back.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};
use serde_json::{Number, Value};

/// What the engine sends nests no deeper.
const DEEPEST: usize = 100;

/// The items of a list or tuple.
pub fn each_from_python(values: &Bound<'_, PyAny>) -> PyResult<Vec<Value>> {
    items(values, 0)
}

fn items(values: &Bound<'_, PyAny>, depth: usize) -> PyResult<Vec<Value>> {
    // Not `collect`, which would call Python's `length_hint`.
    let mut all = Vec::with_capacity(8);
    for item in values.try_iter()? {
        all.push(from_python(&item?, depth + 1)?);
    }
    Ok(all)
}

/// Takes what `json.dumps` does, and also paths and NumPy's arrays and numbers.
fn from_python(value: &Bound<'_, PyAny>, depth: usize) -> PyResult<Value> {
    let unfit = |why: &str| PyValueError::new_err(format!("ACT-R cannot be given {why}"));
    if depth > DEEPEST {
        return Err(unfit("a value that is nested more than 100 deep, or holds itself"));
    }
    Ok(if value.is_none() {
        Value::Null
    } else if let Ok(text) = value.cast::<PyString>() {
        text.to_str()?.into()
    } else if let Ok(flag) = value.cast::<PyBool>() {
        flag.is_true().into()
    } else if value.is_instance_of::<PyInt>() {
        let whole = value.extract::<i64>().map(Value::from).or_else(|_| value.extract::<u64>().map(Value::from));
        whole.map_err(|_| unfit("an integer of more than 64 bits"))?
    } else if let Ok(real) = value.cast::<PyFloat>() {
        Number::from_f64(real.value()).ok_or_else(|| unfit(&format!("the number {value}")))?.into()
    } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        items(value, depth)?.into()
    } else if let Ok(fields) = value.cast::<PyDict>() {
        // A copy, since turning a value into JSON may run code that changes the original.
        let field = |(key, value): (Bound<'_, PyAny>, Bound<'_, PyAny>)| {
            Ok((key.str()?.to_str()?.to_owned(), from_python(&value, depth + 1)?))
        };
        Value::Object(fields.copy()?.iter().map(field).collect::<PyResult<_>>()?)
    } else if let Ok(plain) = value.getattr("tolist").or_else(|_| value.getattr("__fspath__")) {
        from_python(&plain.call0()?, depth + 1)?
    } else {
        let kind = value.get_type().name()?;
        let advice = if value.is_callable() { "; name it with `add_command`, and pass the name" } else { "" };
        return Err(PyTypeError::new_err(format!("ACT-R cannot be given a value of type {kind}{advice}")));
    })
}

pub fn each_to_python<'py>(py: Python<'py>, values: &[Value]) -> PyResult<Bound<'py, PyList>> {
    PyList::new(py, values.iter().map(Sent))
}

pub fn as_tuple<'py>(py: Python<'py>, values: &[Value]) -> PyResult<Bound<'py, PyTuple>> {
    PyTuple::new(py, values.iter().map(Sent))
}

/// A value on its way to Python.
struct Sent<'a>(&'a Value);

impl<'py> IntoPyObject<'py> for Sent<'_> {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, self.0)
    }
}

fn to_python<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Null => Ok(py.None().into_bound(py)),
        Value::Bool(flag) => (*flag).into_bound_py_any(py),
        Value::String(text) => text.into_bound_py_any(py),
        Value::Number(number) => match (number.as_i64(), number.as_u64()) {
            (Some(whole), _) => whole.into_bound_py_any(py),
            (_, Some(whole)) => whole.into_bound_py_any(py),
            _ => number.as_f64().into_bound_py_any(py),
        },
        Value::Array(values) => each_to_python(py, values).map(Bound::into_any),
        Value::Object(fields) => {
            let dictionary = PyDict::new(py);
            fields.iter().try_for_each(|(key, value)| dictionary.set_item(key, to_python(py, value)?))?;
            Ok(dictionary.into_any())
        }
    }
}
