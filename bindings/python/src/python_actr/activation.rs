//! The equations of a memory's stock parts. Their parameters, and their figures for a chunk, are Python attributes.
//!
//! They are in doubles and seconds, as Python ACT-R's are; `mindwright_cognition` rounds to singles.

use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};

use super::{Any, fault, number, stock};

/// A use more recent than this many seconds counts as this old.
const YOUNGEST: f64 = 0.005;

/// What is left of a use after `age` seconds.
fn trace(age: f64, decay: f64) -> f64 {
    libm::pow(age.max(YOUNGEST), -decay)
}

/// The log odds that a chunk is needed, from `count` uses since `creation`, of which the latest were at `times`.
/// The others are taken to be evenly spread (Petrov, 2006).
fn base_level(times: &[f64], count: f64, creation: f64, now: f64, decay: f64) -> f64 {
    let (untimed, life) = (count - times.len() as f64, now - creation);
    let Some(oldest) = times.first().map(|time| (now - time).max(0.0)) else {
        return libm::log(count / (1.0 - decay)) - decay * libm::log(life.max(YOUNGEST));
    };
    let mut total: f64 = times.iter().map(|time| trace(now - time, decay)).sum();
    if untimed > 0.0 && life == oldest {
        total += untimed * trace(life, decay);
    } else if untimed > 0.0 {
        let area = libm::pow(life, 1.0 - decay) - libm::pow(oldest, 1.0 - decay);
        total += untimed * area / ((1.0 - decay) * (life - oldest));
    }
    libm::log(total)
}

/// The odds that a chunk is needed, from uses that each have a time and a decay of their own.
#[pyfunction]
pub fn spaced_odds(uses: Vec<(f64, f64)>, now: f64) -> f64 {
    uses.iter().map(|(time, decay)| trace(now - time, *decay)).sum()
}

/// Logistic noise. It takes one number from `random` even if `scale` is 0.
#[pyfunction]
pub fn logistic(random: &Any<'_>, scale: f64) -> PyResult<f64> {
    let drawn: f64 = random.call_method0(intern!(random.py(), "random"))?.extract()?;
    Ok(if drawn == 0.0 { 0.0 } else { scale * libm::log(1.0 / drawn - 1.0) })
}

/// The values in a buffer's chunk.
fn held<'py>(buffer: &Any<'py>) -> PyResult<Bound<'py, PyList>> {
    let chunk = buffer.getattr(intern!(buffer.py(), "chunk"))?;
    if chunk.is_none() { Ok(PyList::empty(buffer.py())) } else { Ok(chunk.cast::<PyDict>()?.values()) }
}

/// One part's equation, with all that is the same for every chunk of a request worked out.
pub enum Term<'py> {
    /// With no `random`, the part has its own way to draw.
    Noise {
        part: Any<'py>,
        random: Option<Any<'py>>,
        scale: f64,
    },
    BaseLevel {
        now: f64,
        decay: Option<f64>,
    },
    Spacing {
        now: f64,
    },
    Inhibition {
        now: f64,
        decay: f64,
        scale: f64,
    },
    /// Each weighted slot, its weight, and the share of the context that has each value.
    Salience(Vec<(Any<'py>, f64, Bound<'py, PyDict>)>),
    /// Each value in a buffer, and what it gives the chunks that hold it.
    Spreading(Vec<(Any<'py>, f64)>),
    Fixed,
    Association {
        cues: Bound<'py, PyList>,
        links: Bound<'py, PyDict>,
        weight: f64,
        decay: f64,
        limit: Option<usize>,
    },
}

impl<'py> Term<'py> {
    /// The equations of all these parts, unless one has an `activation` of the user's, which might change the others.
    pub fn all(parts: &Bound<'py, PyList>) -> PyResult<Option<Vec<Self>>> {
        let name = intern!(parts.py(), "activation");
        let each = |part: Any<'py>| stock(&part, name)?.map(|kind| Self::new(kind.to_str()?, &part)).transpose();
        parts.iter().map(each).collect()
    }

    fn new(kind: &str, part: &Any<'py>) -> PyResult<Self> {
        let py = part.py();
        let now = || part.call_method0(intern!(py, "now"))?.extract::<f64>();
        let table = |name: &Bound<'py, PyString>| PyResult::Ok(part.getattr(name)?.cast_into::<PyDict>()?);
        Ok(match kind {
            "noise" => {
                let draws = stock(part, intern!(py, "logisticNoise"))?;
                let random = draws.map(|_| part.call_method0(intern!(py, "_generator"))).transpose()?;
                Self::Noise { part: part.clone(), random, scale: number(part, intern!(py, "noise"))? }
            }
            "base level" => {
                let decay = part.getattr(intern!(py, "decay"))?;
                let decay = if decay.is_none() { None } else { Some(number(part, intern!(py, "decay"))?) };
                Self::BaseLevel { now: now()?, decay }
            }
            "spacing" => Self::Spacing { now: now()? },
            "inhibition" => Self::Inhibition {
                now: now()?,
                decay: number(part, intern!(py, "decayScale"))?,
                scale: number(part, intern!(py, "timeScale"))?,
            },
            "salience" => {
                let (histogram, mut slots) = (table(intern!(py, "histogram"))?, Vec::new());
                for (slot, weight) in table(intern!(py, "weight"))?.copy()? {
                    if let Some(shares) = histogram.get_item(&slot)? {
                        slots.push((slot, weight.extract()?, shares.cast_into::<PyDict>()?));
                    }
                }
                Self::Salience(slots)
            }
            "spreading" => {
                let (weights, holders) = (part.getattr(intern!(py, "weight"))?, table(intern!(py, "slots"))?);
                let (strength, mut sources) = (number(part, intern!(py, "strength"))?, Vec::new());
                for buffer in part.getattr(intern!(py, "buffers"))?.try_iter()? {
                    let buffer = buffer?;
                    let weight: f64 = weights.get_item(&buffer)?.extract()?;
                    // What cannot be hashed is in no stored chunk.
                    for value in held(&buffer)?.iter().filter(|value| value.hash().is_ok()) {
                        let fan = holders.get_item(&value)?.map_or(Ok(0), |chunks| chunks.len())?;
                        sources.push((value, weight * (strength - libm::log(fan as f64 + 1.0))));
                    }
                }
                Self::Spreading(sources)
            }
            "fixed" => Self::Fixed,
            "association" => Self::Association {
                cues: held(&part.getattr(intern!(py, "_source"))?)?,
                links: table(intern!(py, "_links"))?,
                weight: number(part, intern!(py, "weight"))?,
                decay: number(part, intern!(py, "_decay"))?,
                limit: part.getattr(intern!(py, "_limit"))?.extract()?,
            },
            _ => return Err(PyValueError::new_err(format!("there is no equation `{kind}`"))),
        })
    }

    /// This part's share of a chunk's activation.
    pub fn share(&self, chunk: &Any<'py>) -> PyResult<f64> {
        let py = chunk.py();
        let figure = |name: &Bound<'py, PyString>| {
            chunk.getattr_opt(name)?.ok_or_else(|| {
                let message = format!("the chunk '{chunk}' has no `{name}`");
                fault(py, message, "give a memory all its parts before adding chunks to it")
            })
        };
        Ok(match self {
            Self::Noise { part, random, scale } => {
                figure(intern!(py, "baseNoise"))?.extract::<f64>()?
                    + match random {
                        Some(random) => logistic(random, *scale)?,
                        None => part.call_method1(intern!(py, "logisticNoise"), (*scale,))?.extract()?,
                    }
            }
            Self::BaseLevel { now, decay } => {
                match (chunk.getattr_opt(intern!(py, "baselevel"))?.filter(|it| !it.is_none()), decay) {
                    (Some(fixed), _) => fixed.extract()?,
                    (None, None) => 0.0,
                    (None, Some(decay)) => {
                        let times: Vec<f64> = figure(intern!(py, "times"))?.extract()?;
                        let count = figure(intern!(py, "count"))?.extract()?;
                        base_level(&times, count, figure(intern!(py, "creation"))?.extract()?, *now, *decay)
                    }
                }
            }
            Self::Spacing { now } => libm::log(spaced_odds(figure(intern!(py, "spaced_uses"))?.extract()?, *now)),
            Self::Inhibition { now, decay, scale } => {
                let age = now - figure(intern!(py, "mostRecentTime"))?.extract::<f64>()?;
                -libm::log(1.0 + libm::pow(if age > 0.0 { age } else { YOUNGEST }, -decay) / scale)
            }
            Self::Salience(slots) => {
                let mut total = 0.0;
                for (slot, weight, shares) in slots {
                    let value = chunk.cast::<PyDict>()?.get_item(slot)?;
                    let share = shares.get_item(value)?.map_or(Ok(0.0), |it| it.extract::<f64>())?;
                    if share > 0.0 {
                        total += weight * libm::log2(1.0 / share);
                    }
                }
                total
            }
            Self::Spreading(sources) => {
                let (values, mut total) = (chunk.cast::<PyDict>()?.values(), 0.0);
                for (value, gift) in sources {
                    if values.contains(value)? {
                        total += gift;
                    }
                }
                total
            }
            Self::Fixed => figure(intern!(py, "fixed"))?.extract()?,
            Self::Association { cues, links, weight, decay, limit } => {
                let (values, mut total) = (chunk.cast::<PyDict>()?.values(), 0.0);
                for pair in cues.iter().flat_map(|cue| values.iter().map(move |value| (cue.clone(), value))) {
                    let Some(link) = links.get_item(pair)? else { continue };
                    let (uses, fixed): (usize, Option<f64>) = link.extract()?;
                    // The first use is always timed.
                    let timed = usize::from(uses == 1 || *limit != Some(0));
                    total += fixed.unwrap_or_else(|| base_level(&[0.0][..timed], uses as f64, 0.0, 0.0, *decay));
                }
                total * weight
            }
        })
    }
}

/// What `part` gives `chunk` by the equation `kind`.
#[pyfunction]
pub fn activation_share<'py>(kind: &str, part: &Any<'py>, chunk: &Any<'py>) -> PyResult<f64> {
    Term::new(kind, part)?.share(chunk)
}
