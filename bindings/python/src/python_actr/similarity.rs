//! Near misses: what a wrong value costs in partial matching, and the blend of several chunks' numbers.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat};

use super::{Any, chunk, number, stock};

/// Beyond this activation, `exp` is too near the ends of a double to weigh with.
const EXTREME: f64 = 500.0;

/// A `Partial`, as one request sees it.
pub enum Mismatch<'py> {
    Table {
        similarities: Any<'py>,
        strength: f64,
        limit: f64,
    },
    /// A `match` method of the user's.
    Own(Any<'py>),
}

impl<'py> Mismatch<'py> {
    pub fn of(partial: &Any<'py>) -> PyResult<Self> {
        let name = intern!(partial.py(), "match");
        if stock(partial, name)?.is_some() { Self::table(partial) } else { partial.getattr(name).map(Self::Own) }
    }

    fn table(partial: &Any<'py>) -> PyResult<Self> {
        let py = partial.py();
        Ok(Self::Table {
            similarities: partial.getattr(intern!(py, "sims"))?,
            strength: number(partial, intern!(py, "strength"))?,
            limit: number(partial, intern!(py, "limit"))?,
        })
    }

    pub fn cost(&self, slot: &Py<PyAny>, wanted: &Any<'py>, found: &Any<'py>) -> PyResult<f64> {
        match self {
            Self::Table { similarities, strength, limit } => {
                let similarity = similarities.cast::<PyDict>()?.get_item((wanted, found))?;
                Ok(strength * similarity.map_or(Ok(*limit), |it| it.extract())?)
            }
            Self::Own(method) => method.call1((slot, wanted, found))?.extract(),
        }
    }
}

/// What it costs to find one value where another was wanted, by the table of `partial`.
#[pyfunction]
pub fn mismatch_cost<'py>(partial: &Any<'py>, slot: Py<PyAny>, wanted: &Any<'py>, found: &Any<'py>) -> PyResult<f64> {
    Mismatch::table(partial)?.cost(&slot, wanted, found)
}

/// The number that a slot's value reads as.
fn numeric(value: &Any<'_>) -> PyResult<Option<f64>> {
    let py = value.py();
    match py.get_type::<PyFloat>().call1((value,)) {
        Ok(number) => number.extract().map(Some),
        Err(e) if e.is_instance_of::<PyTypeError>(py) || e.is_instance_of::<PyValueError>(py) => Ok(None),
        Err(e) => Err(e),
    }
}

/// A copy of `winner` whose numbers are the means, weighted by `exp(activation)`, of the matches that are like it.
#[pyfunction]
pub fn blend<'py>(winner: &Bound<'py, PyDict>, matches: Vec<Bound<'py, PyDict>>) -> PyResult<Bound<'py, PyDict>> {
    let activation = intern!(winner.py(), "activation");
    let (blend, mut sums) = (chunk::make(winner, None)?, Vec::new());
    let (slots, top) = (blend.keys(), number(winner, activation)?);
    for slot in &slots {
        if numeric(&blend.as_any().get_item(&slot)?)?.is_some() {
            sums.push((slot, 0.0));
        }
    }
    let (shift, mut total) = (if top.abs() > EXTREME { top } else { 0.0 }, 0.0);
    for other in matches.iter().filter(|other| other.len() == slots.len()) {
        if !slots.iter().try_fold(true, |all, slot| other.contains(slot).map(|has| all && has))? {
            continue;
        }
        let votes = sums.iter().map(|(slot, _)| numeric(&other.as_any().get_item(slot)?));
        let Some(votes) = votes.collect::<PyResult<Option<Vec<_>>>>()? else { continue };
        let weight = libm::exp(number(other, activation)? - shift);
        sums.iter_mut().zip(votes).for_each(|((_, sum), vote)| *sum += weight * vote);
        total += weight;
    }
    sums.iter().try_for_each(|(slot, sum)| blend.set_item(slot, sum / total))?;
    blend.setattr(activation, top)?;
    Ok(blend)
}
