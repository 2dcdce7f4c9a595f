//! What a fit is asked to do, by a scenario's `[fit]` or by its caller.

use crate::scenario::Scenario;
use mindwright_core::{Data, Diagnostic, Diagnostics, Entry, Interface, Location, Setting};
use std::fmt;
use std::str::FromStr;

/// A parameter to fit, and the bounds to keep it in. As text it is `NAME=LOW:HIGH`, then perhaps `:log` and `:whole`.
#[derive(Clone, Debug)]
pub struct Vary {
    pub(crate) name: String,
    pub(crate) bounds: [f64; 2],
    pub(crate) log: bool,
    pub(crate) whole: bool,
    pub(super) location: Option<Location>,
}

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub(super) vary: Vec<Vary>,
    /// Empty for all that people's file has.
    pub(super) metrics: Vec<String>,
    pub(super) each_person: bool,
    pub(super) quantiles: bool,
    pub(super) folds: usize,
    /// Nothing to go by the size of people's file.
    pub(super) runs: Option<u64>,
    pub(super) rounds: usize,
}

impl Default for Plan {
    fn default() -> Plan {
        let (vary, metrics) = Default::default();
        Plan { vary, metrics, each_person: false, quantiles: true, folds: 5, runs: None, rounds: 10 }
    }
}

impl Plan {
    /// The names of the parameters that it fits.
    pub(crate) fn varied(&self) -> impl Iterator<Item = &str> {
        self.vary.iter().map(|vary| &*vary.name)
    }
}

impl Vary {
    pub fn new(name: &str, low: f64, high: f64) -> Vary {
        Vary { name: name.into(), bounds: [low, high], log: false, whole: false, location: None }
    }

    /// Searches by ratios, for bounds that are orders of magnitude apart.
    pub fn log(self) -> Vary {
        Vary { log: true, ..self }
    }

    /// Tries whole numbers only.
    pub fn whole(self) -> Vary {
        Vary { whole: true, ..self }
    }

    fn read(entry: &Entry, problems: &mut Diagnostics) -> Option<Vary> {
        let written = &entry.value;
        let ends = match &written.data {
            Data::List(ends) if ends.len() == 2 => [Ok(&ends[0]), Ok(&ends[1])],
            Data::Table(_) => {
                written.allow_keys("a fitted parameter", &["from", "to", "log", "whole"], problems);
                ["from", "to"].map(|key| written.require("a fitted parameter", key))
            }
            _ => return problems.keep(Err(written.expected("[LOW, HIGH], or { from, to } with `log` or `whole`"))),
        };
        let [low, high] = ends.map(|end| problems.keep(end.and_then(Setting::number)));
        let [log, whole] = ["log", "whole"].map(|key| written.get(key).and_then(|it| problems.keep(it.flag())));
        let (log, whole) = (log == Some(true), whole == Some(true));
        Some(Vary { log, whole, location: entry.locate(), ..Vary::new(&entry.key, low?, high?) })
    }

    pub(super) fn error(&self, message: String) -> Diagnostic {
        Diagnostic::error(message).at(self.location.clone())
    }

    /// Whether the scenario has such a number, which may lie anywhere in the bounds. Gives its declared name.
    pub(super) fn check(&self, scenario: &Scenario) -> Result<String, Diagnostic> {
        let (name, [low, high]) = (&self.name, self.bounds);
        let parameter = scenario.settable(name).map_err(|problem| problem.at(self.location.clone()))?;
        let [least, most] = parameter.range;
        Err(self.error(if !parameter.choices.is_empty() || !parameter.mixed && parameter.default.number().is_none() {
            format!("a fit varies numbers, and `{name}` is `{}`", parameter.default)
        } else if !(low < high && (high - low).is_finite()) {
            format!("the bounds of `{name}` are two different numbers, the lower first")
        } else if self.log && low <= 0.0 {
            format!("`{name}` is on a log scale, so its bounds must be above zero")
        } else if self.whole && (low.fract() != 0.0 || high.fract() != 0.0) {
            format!("`{name}` is whole, so its bounds must be too")
        } else if low < least {
            format!("`{name}` must be at least {least}, so it cannot be fitted from {low}")
        } else if high > most {
            format!("`{name}` must be at most {most}, so it cannot be fitted up to {high}")
        } else {
            return Ok(parameter.name);
        }))
    }

    fn stretched(&self, value: f64) -> f64 {
        if self.log { libm::log(value) } else { value }
    }

    /// Where a value lies between the bounds, from 0 to 1.
    pub(super) fn place(&self, value: f64) -> f64 {
        let [low, high] = self.bounds.map(|bound| self.stretched(bound));
        (self.stretched(value) - low) / (high - low)
    }

    pub(super) fn exact(&self, place: f64) -> f64 {
        let [low, high] = self.bounds.map(|bound| self.stretched(bound));
        let along = low + place * (high - low);
        if self.log { libm::exp(along) } else { along }
    }

    /// The value at a place, with no more digits than a search can tell.
    pub(super) fn value(&self, place: f64) -> f64 {
        let ([low, high], exact) = (self.bounds.map(|bound| self.stretched(bound)), self.exact(place));
        let span = (high - low) * if self.log { exact } else { 1.0 };
        let decimals = if self.whole { 0 } else { (4.0 - libm::log10(span).floor()).max(0.0) as usize };
        match place {
            ..=0.0 => self.bounds[0],
            1.0.. => self.bounds[1],
            _ => format!("{exact:.decimals$}").parse().unwrap_or(exact).clamp(self.bounds[0], self.bounds[1]) + 0.0,
        }
    }
}

impl FromStr for Vary {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Vary, Diagnostic> {
        let wrong = || Diagnostic::error("it needs NAME=LOW:HIGH, and then perhaps :log or :whole");
        let (name, rest) = text.split_once('=').ok_or_else(wrong)?;
        let mut parts = rest.split(':').map(str::trim);
        let mut number =
            || parts.next().and_then(|it| it.parse().ok()).filter(|x: &f64| x.is_finite()).ok_or_else(wrong);
        let plain = Vary::new(name.trim(), number()?, number()?);
        parts.try_fold(plain, |vary, word| match &*word.to_lowercase() {
            "log" => Ok(vary.log()),
            "whole" => Ok(vary.whole()),
            _ => Err(wrong()),
        })
    }
}

impl fmt::Display for Vary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (log, whole) = (if self.log { ":log" } else { "" }, if self.whole { ":whole" } else { "" });
        write!(formatter, "{}={}:{}{log}{whole}", self.name, self.bounds[0], self.bounds[1])
    }
}

/// The metric of this name, or all the steps of the curves whose metrics start with it.
pub(super) fn metrics_named(interface: &Interface, name: &str) -> Result<Vec<usize>, Diagnostic> {
    let Interface { metrics, curves, .. } = interface;
    let steps = curves.iter().flat_map(|curve| &curve.steps);
    let stems = steps.filter_map(|(step, at)| Some((metrics[*at].name.strip_suffix(&**step)?.strip_suffix('_')?, *at)));
    let names = Vec::from_iter(stems.chain(metrics.iter().map(|metric| &*metric.name).zip(0..)));
    let found = Vec::from_iter(names.iter().filter(|(known, _)| *known == name).map(|(_, at)| *at));
    if found.is_empty() {
        let known = mindwright_core::Set::from_iter(names.iter().map(|(known, _)| *known));
        return Err(Diagnostic::error(format!("the world has no metric `{name}`")).suggest(name, known));
    }
    Ok(found)
}

pub(super) fn one_fold() -> Diagnostic {
    Diagnostic::error("one fold leaves nothing to fit").help("give 2 or more, or 0 to do without cross-validation")
}

impl Scenario {
    pub(crate) fn read_fit_plan(&mut self, table: &Setting, problems: &mut Diagnostics) {
        let keys = ["vary", "metrics", "each_person", "quantiles", "folds", "runs", "rounds"];
        table.allow_keys("[fit]", &keys, problems);
        let mut plan = Plan::default();
        for entry in table.get("vary").and_then(|vary| problems.keep(vary.table())).unwrap_or_default() {
            plan.vary.extend(Vary::read(entry, problems).filter(|vary| problems.keep(vary.check(self)).is_some()));
        }
        for metric in table.get("metrics").map(Setting::several).unwrap_or_default() {
            let name = metric.text().and_then(|name| metrics_named(self.interface(), name).map(|_| name.to_owned()));
            plan.metrics.extend(problems.keep(name.map_err(|problem| problem.at(metric.locate()))));
        }
        let mut flag = |key, usual| table.get(key).and_then(|it| problems.keep(it.flag())).unwrap_or(usual);
        (plan.each_person, plan.quantiles) = (flag("each_person", plan.each_person), flag("quantiles", plan.quantiles));
        let mut whole = |key, least| table.get(key).and_then(|it| problems.keep(it.whole(least)));
        plan.runs = whole("runs", 1);
        plan.rounds = whole("rounds", 1).map_or(plan.rounds, |rounds| rounds as usize);
        plan.folds = whole("folds", 0).map_or(plan.folds, |folds| folds as usize);
        if plan.folds == 1 {
            problems.push(one_fold().at(table.get("folds").and_then(Setting::locate)));
        }
        self.fit_plan = plan;
    }
}
