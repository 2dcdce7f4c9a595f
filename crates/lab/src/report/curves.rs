//! Arranges a sweep's results into small charts: one parameter across, one as the lines, the others as panels.

use super::chart::{Chart, Scale, Series};
use super::{escape, section};
use crate::goal::{Search, ranges};
use crate::scenario::{Axis, Point, Scenario};
use crate::statistics::Estimate;
use crate::summary::Summary;
use mindwright_core::{Map, Metric};

const MOST_LINES: usize = 8;
const MOST_PANELS: usize = 24;

struct Layout<'a> {
    scenario: &'a Scenario,
    across: usize,
    lines: Option<&'a Axis>,
    /// By caption, the series of each panel.
    panels: Map<String, Vec<Series>>,
}

impl<'a> Layout<'a> {
    fn new(scenario: &'a Scenario, across: usize) -> Layout<'a> {
        let lines =
            scenario.varied().rfind(|axis| axis.parameter != across).filter(|axis| axis.values.len() <= MOST_LINES);
        Layout { scenario, across, lines, panels: Map::default() }
    }

    /// The series that `point` belongs to.
    fn series(&mut self, point: &Point) -> &mut Series {
        let others = self
            .scenario
            .varied()
            .map(|axis| axis.parameter)
            .filter(|index| *index != self.across && self.lines.is_none_or(|axis| axis.parameter != *index));
        let caption: Vec<String> =
            others.map(|index| format!("{}: {}", self.scenario.parameters[index].label, point[index])).collect();
        let line = self
            .lines
            .and_then(|axis| axis.values.iter().position(|value| *value == point[axis.parameter]))
            .unwrap_or(0);
        let panel = self.panels.entry(caption.join(", ")).or_default();
        panel.resize_with(panel.len().max(line + 1), || Series { points: Vec::new(), answer: None });
        &mut panel[line]
    }

    fn points(&self) -> impl Iterator<Item = &(f64, Estimate)> {
        self.panels.values().take(MOST_PANELS).flatten().flat_map(|series| &series.points)
    }

    fn chart(&self, metric: &Metric, across: Scale, target: Option<f64>) -> Chart {
        let (parameter, bounds) =
            (&self.scenario.parameters[self.across], || self.points().flat_map(|(_, estimate)| estimate.bounds()));
        let floor = self.points().all(|(_, estimate)| estimate.mean >= 0.0).then_some(0.0);
        let up = if metric.yes_or_no {
            Scale::shares()
        } else {
            Scale::linear(bounds().map(|y| floor.map_or(y, |floor| y.max(floor))).chain(floor).chain(target), true)
        };
        let label = if parameter.unit.is_empty() {
            parameter.label.clone()
        } else {
            format!("{} ({})", parameter.label, parameter.unit)
        };
        Chart { across, up, label, joined: parameter.default.number().is_some(), target, shaded: None }
    }

    fn draw(&self, metric: &Metric, chart: &Chart) -> String {
        let legend = self.lines.map(|axis| {
            let keys =
                axis.values.iter().enumerate().map(|(index, value)| {
                    format!(r#"<span class="key s{index}">{}</span>"#, escape(&value.to_string()))
                });
            format!(
                r#"<p class="legend"><b>{}</b> {}</p>"#,
                escape(&self.scenario.parameters[axis.parameter].label),
                keys.collect::<Vec<_>>().join(" ")
            )
        });
        let figures = self.panels.iter().take(MOST_PANELS).map(|(caption, series)| {
            let description = format!("{} against {}. {caption}", metric.label, chart.label);
            format!(
                "<figure><figcaption>{}</figcaption>{}</figure>\n",
                escape(caption),
                chart.draw(&description, series)
            )
        });
        let hidden = self.panels.len().checked_sub(MOST_PANELS + 1).map(|_| {
            format!(
                r#"<p class="note">The first {MOST_PANELS} of {} panels; summary.json has all the figures.</p>"#,
                self.panels.len()
            )
        });
        format!(
            "{}<div class=\"charts\">\n{}</div>{}",
            legend.unwrap_or_default(),
            figures.collect::<String>(),
            hidden.unwrap_or_default()
        )
    }
}

/// The goal's metric over all that the search played, with each answer marked.
pub(super) fn goal(scenario: &Scenario, searches: &[Search]) -> String {
    let Some(goal) = &scenario.goal else { return String::new() };
    let (metric, mut layout) = (&scenario.interface().metrics[goal.metric], Layout::new(scenario, goal.vary));
    for Search { point, finding, .. } in searches {
        let points =
            finding.curve.iter().filter_map(|(x, moments)| Some((*x, moments.estimate(metric.yes_or_no)?))).collect();
        *layout.series(point) =
            Series { points, answer: finding.interval.map(|[low, high]| [finding.value, low, high]) };
    }
    layout.panels.sort_by_key(|_, panel| panel.iter().all(|series| series.answer.is_none()));
    let across = Scale::wide(layout.points().map(|(x, _)| *x));
    let chart = Chart { shaded: Some(ranges(scenario, goal)[0]), ..layout.chart(metric, across, Some(goal.target)) };
    let lead = "The dashed line is the target and the rings are the answers. The sweep covered the shaded range; the search played the rest. Bands are 95% intervals.";
    section(&format!("Where the {} meets the goal", metric.label), lead, &layout.draw(metric, &chart))
}

/// Each metric against the goal's parameter, or else the last one that is swept, a number if there is one.
pub(super) fn metrics(scenario: &Scenario, summary: &Summary) -> String {
    let of_goal = scenario.varied().find(|axis| scenario.goal.as_ref().is_some_and(|goal| goal.vary == axis.parameter));
    let Some(axis) = of_goal
        .or_else(|| scenario.varied().rfind(|axis| axis.values[0].number().is_some()))
        .or_else(|| scenario.varied().next_back())
    else {
        return String::new();
    };
    let draw = |metric: &Metric| {
        let mut layout = Layout::new(scenario, axis.parameter);
        for result in &summary.points {
            let point: Point = result.parameters.values().cloned().collect();
            let x = point[axis.parameter].number().unwrap_or_else(|| {
                axis.values.iter().position(|value| *value == point[axis.parameter]).unwrap_or(0) as f64
            });
            layout.series(&point).points.extend(result.metrics[&metric.name].map(|estimate| (x, estimate)));
        }
        layout.panels.values_mut().flatten().for_each(|series| series.points.sort_by(|a, b| a.0.total_cmp(&b.0)));
        let numbers: Option<Vec<f64>> = axis.values.iter().map(|value| value.number()).collect();
        let across = numbers.map_or_else(
            || Scale::named(axis.values.iter().map(ToString::to_string)),
            |numbers| Scale::linear(numbers.into_iter(), false),
        );
        let heading =
            if metric.unit.is_empty() { metric.label.clone() } else { format!("{} ({})", metric.label, metric.unit) };
        let lead = format!(
            "The mean of {} at each point of the sweep, with its 95% interval.",
            crate::words::counted(summary.runs, "game")
        );
        section(&heading, &lead, &layout.draw(metric, &layout.chart(metric, across, None)))
    };
    scenario.interface().metrics.iter().map(draw).collect()
}
