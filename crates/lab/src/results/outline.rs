//! The shape of a sweep, which a reader needs to lay its points out.

use crate::playtest::Playtest;
use crate::scenario::Choice;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SweepOutline {
    /// What a row is: a game, a series or a run.
    noun: &'static str,
    pub runs: u64,
    pub seed: u64,
    pub games: u64,
    command: String,
    /// Those with several values. The last changes fastest from point to point.
    axes: Vec<AxisView>,
    metrics: Vec<MetricView>,
    curves: Vec<CurveView>,
    /// The headings of its heat maps.
    places: Vec<String>,
    goal: Option<GoalView>,
}

#[derive(Clone, Debug, Serialize)]
struct AxisView {
    name: String,
    label: String,
    unit: String,
    values: Vec<Choice>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct MetricView {
    name: String,
    label: String,
    unit: String,
    yes_or_no: bool,
}

#[derive(Clone, Debug, Serialize)]
struct CurveView {
    label: String,
    across: String,
    /// Each step's name and metric.
    steps: Vec<(String, usize)>,
}

#[derive(Clone, Debug, Serialize)]
struct GoalView {
    metric: usize,
    target: f64,
    vary: String,
}

impl Playtest<'_> {
    #[doc(hidden)]
    pub fn outline(&self) -> SweepOutline {
        let (scenario, interface) = (self.scenario, self.scenario.interface());
        let axes = scenario.varied().map(|axis| {
            let it = scenario.parameters[axis.parameter].clone();
            AxisView { name: it.name, label: it.label, unit: it.unit, values: axis.values.clone() }
        });
        let (metrics, curves) = (interface.metrics.iter().cloned(), interface.curves.iter().cloned());
        SweepOutline {
            noun: scenario.noun(),
            runs: self.runs,
            seed: self.seed,
            games: scenario.size().saturating_mul(self.runs),
            command: self.command(),
            axes: axes.collect(),
            metrics: metrics
                .map(|it| MetricView { name: it.name, label: it.label, unit: it.unit, yes_or_no: it.yes_or_no })
                .collect(),
            curves: curves.map(|it| CurveView { label: it.label, across: it.across, steps: it.steps }).collect(),
            places: interface.places.iter().map(|place| place.label.clone()).collect(),
            goal: scenario.goal.as_ref().map(|goal| GoalView {
                metric: goal.metric,
                target: goal.target,
                vary: scenario.parameters[goal.vary].name.clone(),
            }),
        }
    }
}
