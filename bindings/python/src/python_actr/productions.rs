//! The production cycle: match, choose, wait, fire.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyList, PyString};
use pyo3::{PyTraverseError, PyVisit, intern};

use super::agenda::{Scheduler, start};
use super::part::View;
use super::pattern::{Pattern, Values};
use super::task::{Next, Task};
use super::{Any, best, choose, fault};

/// After firing, an ACT-R agent lets the modules that it has called begin before it matches again.
const AFTER_FIRING: f64 = -1000.0;

const SETTING: &str = "give a number, or a function that returns one";

/// A production as the Python side has prepared it.
#[derive(FromPyObject)]
struct Rule {
    production: Py<PyAny>,
    pattern: Py<Pattern>,
    /// What the pattern's texts test; of a buffer, its attributes, whose chunk is then read.
    subjects: Vec<(Py<PyAny>, Option<Py<PyDict>>)>,
    /// Values that the variables must have: a compiled production is for one case alone.
    given: Option<Py<PyDict>>,
    /// Tests the conditions that are not text, given the variables.
    guard: Option<Py<PyAny>>,
    body: Py<PyAny>,
}

enum Stage {
    Unprepared,
    Resting,
    Matching,
    Firing(usize, Py<PyDict>),
}

pub struct Cycle {
    agent: Py<PyAny>,
    /// ACT-R weighs utilities and checks its choice again before firing; a plain production system does neither.
    is_actr: bool,
    rules: Vec<Rule>,
    stage: Stage,
}

/// Starts an agent's production cycle.
#[pyfunction]
pub fn start_productions(agent: Any<'_>, is_actr: bool) -> PyResult<()> {
    let cycle = Cycle { agent: agent.clone().unbind(), is_actr, rules: Vec::new(), stage: Stage::Unprepared };
    start(View::of(&agent)?.running()?, Task::Productions(Box::new(cycle)), 0.0, 0.0).map(drop)
}

impl Rule {
    fn test<'py>(&self, py: Python<'py>, values: &mut Values<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let pattern = self.pattern.get();
        let each = |place: usize| {
            let read = self.subjects.get(place).and_then(|(object, buffer)| match buffer {
                Some(buffer) => buffer.bind(py).get_item(intern!(py, "chunk")).ok().flatten(),
                None => Some(object.bind(py).clone()),
            });
            read.unwrap_or_else(|| py.None().into_bound(py))
        };
        match &self.given {
            Some(given) => *values = pattern.preset(Some(given.bind(py)))?,
            None => pattern.reset(values),
        }
        if pattern.test(each, values, None)?.is_none() {
            return Ok(None);
        }
        let bound = pattern.bindings(py, values)?;
        if let Some(guard) = &self.guard
            && !guard.bind(py).call1((&bound,))?.is_truthy()?
        {
            return Ok(None);
        }
        self.production.bind(py).setattr(intern!(py, "bound"), &bound)?;
        Ok(Some(bound))
    }
}

impl Cycle {
    pub fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.agent)?;
        if let Stage::Firing(_, bound) = &self.stage {
            visit.call(bound)?;
        }
        for rule in &self.rules {
            visit.call(&rule.production)?;
            visit.call(&rule.given)?;
            visit.call(&rule.guard)?;
            rule.subjects.iter().try_for_each(|(object, buffer)| visit.call(object).and(visit.call(buffer)))?;
        }
        Ok(())
    }

    pub fn step<'py>(&mut self, scheduler: &Bound<'py, Scheduler>) -> PyResult<Next<'py>> {
        let py = scheduler.py();
        let agent = View::of(self.agent.bind(py))?;
        let delay = || agent.get(intern!(py, "production_match_delay"))?.extract::<f64>();
        match std::mem::replace(&mut self.stage, Stage::Resting) {
            Stage::Unprepared => drop(self.agent.bind(py).call_method0("_prepare")?),
            Stage::Resting => {}
            Stage::Matching => return self.select(&agent, delay()?),
            Stage::Firing(place, bound) => {
                if self.fire(&agent, scheduler, &self.rules[place], bound.into_bound(py))? && self.is_actr {
                    return Ok(Next::Behind(AFTER_FIRING));
                }
            }
        }
        let delay = delay()?;
        if delay > 0.0 {
            self.stage = Stage::Matching;
            return Ok(Next::After(delay));
        }
        self.select(&agent, delay)
    }

    fn select<'py>(&mut self, agent: &View<'py>, spent: f64) -> PyResult<Next<'py>> {
        let py = agent.state.py();
        let idle = || Ok(Next::Await(agent.get(intern!(py, "_wakes_on"))?));
        // The agent's rules grow in number as it compiles them.
        let rules = agent.get(intern!(py, "_rules"))?.cast_into::<PyList>()?;
        for place in self.rules.len()..rules.len() {
            self.rules.push(rules.get_item(place)?.extract()?);
        }
        let (mut values, mut matches) = (Vec::new(), Vec::new());
        for (place, rule) in self.rules.iter().enumerate() {
            matches.extend(rule.test(py, &mut values)?.map(|bound| (place, bound)));
        }
        if matches.is_empty() {
            return idle();
        }
        let (random, learners) = (agent.get(intern!(py, "random"))?, learners(agent)?);
        let threshold = intern!(py, "production_threshold");
        let chosen = if self.is_actr && (matches.len() > 1 || !learners.is_empty() || !agent.get(threshold)?.is_none())
        {
            let each = matches.iter().map(|(place, _)| utility(self.rules[*place].production.bind(py), &learners));
            let (top, places) = best(py, &each.collect::<PyResult<Vec<_>>>()?)?;
            if setting(agent, threshold)?.is_some_and(|least| top < least) {
                learners.iter().try_for_each(|it| it.call_method0("below_threshold").map(drop))?;
                return idle();
            }
            places[choose(&random, places.len())?]
        } else {
            choose(&random, matches.len())?
        };
        let (place, bound) = matches.swap_remove(chosen);
        let production = self.rules[place].production.bind(py);
        learners.iter().try_for_each(|it| it.call_method1(intern!(py, "selecting"), (production,)).map(drop))?;
        agent.log(intern!(py, "production"), &production.getattr(intern!(py, "name"))?)?;
        let mut time = setting(agent, intern!(py, "production_time"))?
            .ok_or_else(|| fault(py, "`production_time` is None".into(), SETTING))?;
        if self.is_actr {
            let spread = agent.get(intern!(py, "production_time_sd"))?;
            if !spread.is_none() {
                time += random.call_method1("gauss", (0, spread))?.extract::<f64>()?;
            }
        }
        self.stage = Stage::Firing(place, bound.unbind());
        Ok(Next::After((time - spent).max(0.0)))
    }

    /// Says whether the production still matched, and so ran.
    fn fire<'py>(
        &self,
        agent: &View<'py>,
        scheduler: &Bound<'py, Scheduler>,
        rule: &Rule,
        bound: Bound<'py, PyDict>,
    ) -> PyResult<bool> {
        static EXEC: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let py = scheduler.py();
        let bound = if self.is_actr { rule.test(py, &mut Vec::new())? } else { Some(bound) };
        let Some(bound) = bound else {
            agent.log(intern!(py, "production"), PyString::new(py, "(changed before firing)").as_any())?;
            return Ok(false);
        };
        for learner in learners(agent)?.iter() {
            learner.call_method1(intern!(py, "firing"), (&rule.production,))?;
        }
        agent.log(intern!(py, "production"), &py.None().into_bound(py))?;
        let earlier = scheduler.try_borrow_mut()?.bound.replace(bound.clone().unbind());
        drop(earlier);
        let context = agent.get(intern!(py, "_context"))?;
        EXEC.import(py, "builtins", "exec")?.call1((&rule.body, context, bound)).map(|_| true)
    }
}

/// A parameter that is a number, `None`, or a function that gives one of them each time that it is needed.
fn setting<'py>(agent: &View<'py>, name: &Bound<'py, PyString>) -> PyResult<Option<f64>> {
    let value = agent.get(name)?;
    let value = if value.is_callable() { value.call0()? } else { value };
    value.extract().or_else(|_| Err(fault(name.py(), format!("`{name}` is {}", value.repr()?), SETTING)))
}

fn learners<'py>(agent: &View<'py>) -> PyResult<Bound<'py, PyList>> {
    Ok(agent.get(intern!(agent.state.py(), "_learners"))?.cast_into::<PyList>()?)
}

fn utility<'py>(production: &Any<'py>, learners: &Bound<'py, PyList>) -> PyResult<f64> {
    let py = production.py();
    let mut total: f64 = production.getattr(intern!(py, "base_utility"))?.extract()?;
    for learner in learners.iter() {
        total += learner.call_method1(intern!(py, "utility"), (production,))?.extract::<f64>()?;
    }
    Ok(total)
}
