//! What crosses between a mind in Python and its world: changes on their way in, and orders on their way out.

use super::lock;
use crate::errors::raise;
use mindwright_core::{
    Action, ActionId, Arguments, Change, Diagnostic, Ending, ObjectId, Order, Role, Step, Symbols, Value,
};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList, PyString, PyTuple};
use std::sync::{Arc, Mutex};

/// Takes a mind's orders during its turn, so that a wrong one raises an exception at the line that gave it.
#[pyclass(frozen, module = "mindwright._native")]
pub struct Seam {
    role: Arc<Role>,
    turn: Mutex<Option<Turn>>,
}

/// The parts of a step that are lent for a turn.
struct Turn {
    symbols: Symbols,
    orders: Vec<Order>,
    next_action: ActionId,
}

#[pymethods]
impl Seam {
    /// Starts an action, and gives its number. An argument with no name is the one that is declared in its place.
    fn start(&self, name: &str, arguments: Vec<(Option<String>, Bound<'_, PyAny>)>) -> PyResult<u64> {
        let given = arguments.into_iter().map(|(name, value)| Ok((name, from_python(&value)?)));
        let given = given.collect::<PyResult<Vec<_>>>()?;
        self.within_turn(|turn| {
            let action = action(&self.role, &mut turn.symbols, turn.next_action, name, given)?;
            turn.orders.push(Order::Start(action));
            turn.next_action.0 += 1;
            Ok(turn.next_action.0 - 1)
        })
    }

    fn cancel(&self, action: u64) -> PyResult<()> {
        self.within_turn(|turn| {
            turn.orders.push(Order::Cancel(ActionId(action)));
            Ok(())
        })
    }
}

impl Seam {
    pub fn new(role: Arc<Role>) -> Seam {
        Seam { role, turn: Mutex::default() }
    }

    /// Lets `think` give the orders of a step.
    pub fn lend<T>(&self, step: &mut Step<'_>, think: impl FnOnce() -> T) -> T {
        let (symbols, orders) = (std::mem::take(step.symbols), std::mem::take(step.orders));
        *lock(&self.turn) = Some(Turn { symbols, orders, next_action: *step.next_action });
        let thought = think();
        if let Some(turn) = lock(&self.turn).take() {
            (*step.symbols, *step.orders, *step.next_action) = (turn.symbols, turn.orders, turn.next_action);
        }
        thought
    }

    fn within_turn<T>(&self, work: impl FnOnce(&mut Turn) -> Result<T, Diagnostic>) -> PyResult<T> {
        let done = lock(&self.turn).as_mut().map(work);
        done.unwrap_or_else(|| Err(Diagnostic::error("a mind can act only during its own turn"))).map_err(raise)
    }
}

fn action(
    role: &Role,
    symbols: &mut Symbols,
    id: ActionId,
    written: &str,
    given: Vec<(Option<String>, Value)>,
) -> Result<Action, Diagnostic> {
    let kind =
        role.action_named(written, symbols).map(Some).or_else(|it| if role.open { Ok(None) } else { Err(it) })?;
    let (name, mut arguments) = (kind.map_or_else(|| symbols.intern(written), |kind| kind.name), Arguments::new());
    for (at, (argument, value)) in given.into_iter().enumerate() {
        let field = match (kind, argument) {
            (Some(kind), Some(argument)) => kind.argument_named(&argument, symbols)?,
            (None, Some(argument)) => {
                arguments.push((symbols.intern(&argument), value));
                continue;
            }
            (_, None) => kind.and_then(|kind| kind.arguments.get(at)).ok_or_else(|| {
                Diagnostic::error(format!("the action `{written}` is given more arguments than it declares"))
            })?,
        };
        if arguments.iter().any(|(name, _)| *name == field.name) {
            return Err(Diagnostic::error(format!("`{}` is given twice", symbols.name(field.name))));
        }
        arguments.push((field.name, field.fit(value, symbols)?));
    }
    role.check(name, &arguments, symbols)?;
    Ok(Action { id, name, arguments })
}

/// Takes the plain data that `_guest.turns` makes, in which a link is a tuple of its object's number.
pub fn from_python(value: &Bound<'_, PyAny>) -> PyResult<Value> {
    Ok(if value.is_instance_of::<PyBool>() {
        Value::Flag(value.extract()?)
    } else if value.is_instance_of::<PyInt>() {
        Value::Whole(value.extract()?)
    } else if value.is_instance_of::<PyFloat>() {
        Value::Number(value.extract()?)
    } else if value.is_instance_of::<PyString>() {
        Value::Text(Arc::new(value.extract()?))
    } else if value.is_instance_of::<PyTuple>() {
        Value::Link(ObjectId(value.extract::<(u32,)>()?.0))
    } else if let Ok(items) = value.cast::<PyList>() {
        Value::Array(Arc::new(items.iter().map(|item| from_python(&item)).collect::<PyResult<_>>()?))
    } else {
        return Err(PyTypeError::new_err("a mind can give only numbers, flags, text, things and lists of them"));
    })
}

/// Tells a step's changes to a `_guest.picture.Picture`, by calling its methods.
pub fn tell(picture: &Bound<'_, PyAny>, step: &Step<'_>) -> PyResult<()> {
    let (py, symbols) = (picture.py(), &*step.symbols);
    let held = |value| to_python(picture, value, symbols);
    for change in step.changes {
        match change {
            Change::Appear { object, kind } => {
                picture.call_method1(intern!(py, "appear"), (object.0, symbols.name(*kind)))
            }
            Change::Vanish { object } => picture.call_method1(intern!(py, "vanish"), (object.0,)),
            Change::Set { object, attribute, value } => {
                picture.call_method1(intern!(py, "set"), (object.0, symbols.name(*attribute), held(value)?))
            }
            Change::Add { object, attribute, value } => {
                picture.call_method1(intern!(py, "add"), (object.0, symbols.name(*attribute), held(value)?))
            }
            Change::Remove { object, attribute, value } => {
                picture.call_method1(intern!(py, "remove"), (object.0, symbols.name(*attribute), held(value)?))
            }
            Change::Event { kind, attributes } => {
                let attributes = attributes.iter().map(|(name, value)| Ok((symbols.name(*name), held(value)?)));
                picture.call_method1(
                    intern!(py, "event"),
                    (symbols.name(*kind), attributes.collect::<PyResult<Vec<_>>>()?),
                )
            }
            Change::Reward(amount) => picture.call_method1(intern!(py, "rewarded"), (*amount,)),
            Change::Ended { action, ending } => {
                let (status, value) = match ending {
                    Ending::Done(value) => ("done", value.as_ref().map(held).transpose()?),
                    Ending::Failed => ("failed", None),
                    Ending::Cancelled => ("cancelled", None),
                };
                picture.call_method1(intern!(py, "ended"), (action.0, status, value))
            }
            Change::Cue(_) => continue,
        }?;
    }
    Ok(())
}

fn to_python<'py>(picture: &Bound<'py, PyAny>, value: &Value, symbols: &Symbols) -> PyResult<Bound<'py, PyAny>> {
    let py = picture.py();
    match value {
        Value::Flag(flag) => flag.into_bound_py_any(py),
        Value::Whole(whole) => whole.into_bound_py_any(py),
        Value::Number(number) => number.into_bound_py_any(py),
        Value::Word(word) => symbols.name(*word).into_bound_py_any(py),
        Value::Text(text) => text.as_str().into_bound_py_any(py),
        Value::Array(items) => {
            let items = items.iter().map(|item| to_python(picture, item, symbols));
            items.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Value::Link(object) => picture.call_method1(intern!(py, "thing"), (object.0,)),
    }
}
