//! Finsts: marks on what was lately recalled or seen. Things that are equal share their marks.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyList;

use super::agenda::start;
use super::part::View;
use super::task::Task;
use super::{Any, number};

fn marked<'py>(finst: &Any<'py>) -> PyResult<Bound<'py, PyList>> {
    Ok(finst.getattr(intern!(finst.py(), "obj"))?.cast_into::<PyList>()?)
}

/// Marks `item`, until its finst runs out or is needed for another.
#[pyfunction]
pub fn mark<'py>(finst: &Any<'py>, item: &Any<'py>) -> PyResult<()> {
    let py = finst.py();
    let size = number(finst, intern!(py, "size"))?;
    if size == 0.0 {
        return Ok(());
    }
    let (owner, marked) = (View::of(&finst.getattr(intern!(py, "parent"))?)?, marked(finst)?);
    let task = Task::Unmark { finst: finst.clone().unbind(), item: item.clone().unbind() };
    start(owner.running()?, task, number(finst, intern!(py, "time"))?, 0.0)?;
    marked.append(item)?;
    if marked.len() as f64 > size {
        marked.del_item(0)?;
    }
    Ok(())
}

/// Takes away the oldest mark of `item`, if it has one.
#[pyfunction]
pub fn unmark<'py>(finst: &Any<'py>, item: &Any<'py>) -> PyResult<()> {
    let marked = marked(finst)?;
    for (place, other) in marked.iter().enumerate() {
        if other.is(item) || other.eq(item)? {
            return marked.del_item(place);
        }
    }
    Ok(())
}
