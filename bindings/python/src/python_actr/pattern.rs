//! Patterns such as `count ?x !?y kind:!odd`: compiled once to a list of tests, and matched as text.

use pyo3::exceptions::{PyAttributeError, PyLookupError, PyTypeError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyFloat, PyString};

use super::part::{BufferPart, View};
use super::similarity::Mismatch;
use super::{Any, cached, fault};

const SYNTAX: &str = "a slot is `word`, `!word`, `?name`, `!?name` or `?`, perhaps after `slot:` or `?slot:`; \
                      a word has letters, digits, `_`, `.` and `-`";

enum Operand {
    Word(Py<PyString>),
    Variable(usize),
}

enum Slot {
    /// The slot, and any slots within it.
    Path(Vec<Py<PyAny>>),
    /// The slot that this variable names.
    Variable(usize),
}

struct Test {
    /// Which of the matched objects it reads.
    subject: usize,
    slot: Slot,
    negated: bool,
    operand: Operand,
}

/// Tests on one or more objects, which share their variables.
#[pyclass(frozen, module = "mindwright._native", name = "SlotPattern")]
#[derive(Default)]
pub struct Pattern {
    tests: Vec<Test>,
    variables: Vec<Py<PyString>>,
}

/// The values of a pattern's variables, by their places in it.
pub type Values<'py> = Vec<Option<Any<'py>>>;

fn is_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn is_slot(text: &str) -> bool {
    match text.strip_prefix('?') {
        Some(variable) => !variable.is_empty() && variable.chars().all(is_name),
        None => !text.is_empty() && text.chars().all(|it| is_name(it) || it == '.'),
    }
}

/// What patterns read: for a buffer its chunk, and otherwise the object itself.
fn subject<'py>(object: &Any<'py>) -> PyResult<Any<'py>> {
    if object.is_instance_of::<BufferPart>() {
        return View::of(object)?.get(intern!(object.py(), "chunk"));
    }
    Ok(object.clone())
}

/// A slot's value as text, if there is such a slot. A float has six figures.
fn read<'py>(object: &Any<'py>, path: &[Py<PyAny>]) -> PyResult<Option<Any<'py>>> {
    let (py, mut value) = (object.py(), object.clone());
    for key in path {
        let inner = if value.is_none() {
            None
        } else if let Ok(slots) = value.cast::<PyDict>() {
            slots.get_item(key)?
        } else {
            match value.get_item(key) {
                Ok(inner) => Some(inner),
                Err(e) if e.is_instance_of::<PyAttributeError>(py) || e.is_instance_of::<PyLookupError>(py) => None,
                Err(e) if e.is_instance_of::<PyTypeError>(py) => None,
                Err(e) => return Err(e),
            }
        };
        let Some(inner) = inner else { return Ok(None) };
        value = inner;
    }
    Ok(Some(if value.is_exact_instance_of::<PyString>() {
        value
    } else if value.is_instance_of::<PyFloat>() {
        value.call_method1("__format__", ("g",))?
    } else {
        value.str()?.into_any()
    }))
}

fn same<'py>(found: &Any<'py>, wanted: &Any<'py>) -> PyResult<bool> {
    if found.is(wanted) {
        return Ok(true);
    }
    if let (Ok(found), Ok(wanted)) = (found.cast_exact::<PyString>(), wanted.cast_exact::<PyString>())
        && let (Ok(found), Ok(wanted)) = (found.to_str(), wanted.to_str())
    {
        return Ok(found == wanted);
    }
    found.eq(wanted)
}

/// Throws out most chunks of a search with one look each: the test that failed last is tried first.
pub struct Sieve<'a, 'py>(Vec<(&'a [Py<PyAny>], Any<'py>)>);

impl<'py> Sieve<'_, 'py> {
    pub fn passes(&mut self, chunk: &Any<'py>) -> PyResult<bool> {
        for place in 0..self.0.len() {
            let (path, wanted) = &self.0[place];
            if !read(chunk, path)?.map_or(Ok(false), |found| same(&found, wanted))? {
                self.0.swap(0, place);
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Pattern {
    /// The tests for a value that is known beforehand.
    pub fn sieve<'a, 'py>(&'a self, py: Python<'py>, preset: &Values<'py>) -> Sieve<'a, 'py> {
        let known = self.tests.iter().filter(|test| !test.negated).filter_map(|test| {
            let Slot::Path(path) = &test.slot else { return None };
            let wanted = match &test.operand {
                Operand::Word(word) => word.bind(py).clone().into_any(),
                Operand::Variable(place) => preset[*place].clone()?,
            };
            Some((path.as_slice(), wanted))
        });
        Sieve(known.collect())
    }

    /// The pattern for one object.
    pub fn of<'py>(text: &Bound<'py, PyString>) -> PyResult<Bound<'py, Self>> {
        static PATTERNS: PyOnceLock<Py<PyDict>> = PyOnceLock::new();
        cached(&PATTERNS, text, || Bound::new(text.py(), Self::new(text.py(), vec![(0, text.to_str()?.into())])?))
    }

    fn variable(&mut self, py: Python<'_>, name: &str) -> usize {
        self.variables.iter().position(|known| known.bind(py) == name).unwrap_or_else(|| {
            self.variables.push(PyString::intern(py, name).unbind());
            self.variables.len() - 1
        })
    }

    fn add(&mut self, py: Python<'_>, subject: usize, text: &str) -> PyResult<()> {
        let refuse = |problem: String| fault(py, format!("{problem} in the pattern '{text}'"), SYNTAX);
        let mut named = false;
        for (place, word) in text.split_whitespace().enumerate() {
            let (slot, mut rest) = match word.split_once(':') {
                Some((slot, rest)) if is_slot(slot) => {
                    named = true;
                    (slot.to_owned(), rest)
                }
                Some(_) => return Err(refuse(format!("`{word}` does not start with a slot's name"))),
                None if named => return Err(refuse(format!("`{word}` has no slot name, but follows a named slot"))),
                None => (place.to_string(), word),
            };
            if rest.is_empty() {
                return Err(refuse(format!("`{word}` has no value")));
            }
            while !rest.is_empty() && rest != "?" {
                let (negated, after) = rest.strip_prefix('!').map_or((false, rest), |after| (true, after));
                let (is_variable, after) = after.strip_prefix('?').map_or((false, after), |after| (true, after));
                let belongs = |it: char| is_name(it) || (!is_variable && matches!(it, '.' | '-'));
                let (name, after) = after.split_at(after.find(|it| !belongs(it)).unwrap_or(after.len()));
                if name.is_empty() {
                    return Err(refuse(format!("cannot read `{rest}`")));
                }
                let operand = match is_variable {
                    true => Operand::Variable(self.variable(py, name)),
                    false => Operand::Word(PyString::intern(py, name).unbind()),
                };
                let key = |part: &str| match part.parse::<usize>() {
                    Ok(place) => Ok(place.into_pyobject(py)?.into_any().unbind()),
                    Err(_) => Ok(PyString::intern(py, part).into_any().unbind()),
                };
                let slot = match slot.strip_prefix('?') {
                    Some(name) => Slot::Variable(self.variable(py, name)),
                    None => Slot::Path(slot.split('.').map(key).collect::<PyResult<_>>()?),
                };
                self.tests.push(Test { subject, slot, negated, operand });
                rest = after;
            }
        }
        Ok(())
    }

    /// The values that `bound` already gives the variables.
    pub fn preset<'py>(&self, bound: Option<&Bound<'py, PyDict>>) -> PyResult<Values<'py>> {
        self.variables.iter().map(|name| bound.map_or(Ok(None), |it| it.get_item(name))).collect()
    }

    pub fn reset(&self, values: &mut Values<'_>) {
        values.clear();
        values.resize(self.variables.len(), None);
    }

    /// Matches, and fills in `values`. With `partial`, a wrong word costs a penalty instead; their sum is returned.
    pub fn test<'py>(
        &self,
        subject: impl Fn(usize) -> Any<'py>,
        values: &mut Values<'py>,
        partial: Option<&Mismatch<'py>>,
    ) -> PyResult<Option<f64>> {
        let (mut penalty, mut last) = (0.0, None::<(usize, Any<'py>)>);
        for test in &self.tests {
            last.take_if(|(place, _)| *place != test.subject);
            let (_, object) = last.get_or_insert_with(|| (test.subject, subject(test.subject)));
            let named;
            let path = match &test.slot {
                Slot::Path(path) => path.as_slice(),
                Slot::Variable(place) => {
                    let Some(name) = &values[*place] else { return Ok(None) };
                    named = [name.clone().unbind()];
                    &named
                }
            };
            let Some(found) = read(object, path)? else { return Ok(None) };
            let wanted = match &test.operand {
                Operand::Word(word) => word.bind(found.py()).as_any(),
                Operand::Variable(place) => match &mut values[*place] {
                    Some(value) => &*value,
                    None if test.negated => return Ok(None),
                    free => {
                        *free = Some(found);
                        continue;
                    }
                },
            };
            if same(&found, wanted)? == test.negated {
                let Some(partial) = partial.filter(|_| !test.negated) else { return Ok(None) };
                penalty += partial.cost(&path[0], wanted, &found)?;
            }
        }
        Ok(Some(penalty))
    }

    /// The variables by name.
    pub fn bindings<'py>(&self, py: Python<'py>, values: &Values<'py>) -> PyResult<Bound<'py, PyDict>> {
        let bindings = PyDict::new(py);
        self.variables.iter().zip(values).try_for_each(|(name, value)| bindings.set_item(name, value))?;
        Ok(bindings)
    }
}

#[pymethods]
impl Pattern {
    /// Each text comes with the place of the object that it tests.
    #[new]
    fn new(py: Python<'_>, texts: Vec<(usize, String)>) -> PyResult<Self> {
        let mut pattern = Self::default();
        texts.iter().try_for_each(|(subject, text)| pattern.add(py, *subject, text))?;
        // `!?x` and `?x:` may come before the `?x` that binds them.
        pattern.tests.sort_by_key(|test| {
            (test.negated && matches!(test.operand, Operand::Variable(_)), matches!(test.slot, Slot::Variable(_)))
        });
        Ok(pattern)
    }

    /// The first `!?x` or `?x:` whose variable has no value by then, even with `bound`: nothing can match it.
    pub fn unbound(&self, py: Python<'_>, bound: Option<&Bound<'_, PyDict>>) -> PyResult<Option<String>> {
        let known = self.variables.iter().map(|name| bound.map_or(Ok(false), |it| it.contains(name)));
        let mut known = known.collect::<PyResult<Vec<_>>>()?;
        for test in &self.tests {
            match (&test.slot, &test.operand) {
                (Slot::Variable(place), _) if !known[*place] => {
                    return Ok(Some(format!("?{}:", self.variables[*place].bind(py))));
                }
                (_, Operand::Variable(place)) if test.negated && !known[*place] => {
                    return Ok(Some(format!("!?{}", self.variables[*place].bind(py))));
                }
                (_, Operand::Variable(place)) => known[*place] = true,
                (_, Operand::Word(_)) => {}
            }
        }
        Ok(None)
    }

    /// The variables, if these objects match.
    fn apply<'py>(
        &self,
        py: Python<'py>,
        objects: Vec<Any<'py>>,
        bound: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Option<Bound<'py, PyDict>>> {
        let subjects = objects.iter().map(subject).collect::<PyResult<Vec<_>>>()?;
        let mut values = self.preset(bound)?;
        let each = |place: usize| subjects.get(place).cloned().unwrap_or_else(|| py.None().into_bound(py));
        self.test(each, &mut values, None)?.map(|_| self.bindings(py, &values)).transpose()
    }
}
