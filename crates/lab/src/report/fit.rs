//! A fit's `report.html`: the model against people, and how well each parameter is known.

use super::chart::{Chart, Scale, Series};
use super::curves::{spread, with_unit};
use super::{document, escape, section, table};
use crate::fit::{Fitted, FittedValue, Prediction, Score, Vary};
use crate::scenario::{Choice, Scenario};
use crate::statistics::{Estimate, Z95};
use crate::words::counted;
use mindwright_core::{Map, Metric, Set};

const MOST_PANELS: usize = 24;
const MOST_SCORES: usize = 24;
const MOST_PEOPLE: usize = 500;
/// A profile is shown up to this rise, so that its bottom can be seen.
const HIGHEST_RISE: f64 = 25.0;

pub(crate) fn page(scenario: &Scenario, vary: &[Vary], fitted: &Fitted) -> String {
    let (title, noun) = (escape(&fitted.title), &fitted.noun);
    let mut body = format!("<header>\n<p class=\"kicker\">{title} · fit of {}</p>\n", counted(fitted.games, noun));
    body += &format!(
        "<h1>{title}: the model beside people</h1>\n<p class=\"answer\">{}</p>\n",
        escape(&fitted.calibration)
    );
    fitted.warnings.iter().for_each(|warning| body += &format!("<p class=\"warning\">{}</p>\n", escape(warning)));
    body += "</header>\n";
    let lead = "Ranges in brackets are 95% intervals. To use these values, give profile.toml to --profile.";
    body += &section("Parameters", lead, &table(&fitted.parameter_rows()));
    body += &section("Errors", &fitted.method().join(" "), &table(&fitted.score_rows()));
    body.extend(fitted.scores.iter().take(MOST_SCORES).filter_map(|score| against_people(scenario, fitted, score)));
    let charts = vary.iter().filter(|vary| !fitted.parameters[&vary.name].changes_nothing).map(|vary| {
        let declared = scenario.parameters.iter().find(|parameter| parameter.name == vary.name);
        let label = declared.map_or(vary.name.clone(), |it| with_unit(&it.label, &it.unit));
        match fitted.people.is_empty() {
            true => profile(vary, label, &fitted.parameters[&vary.name]),
            false => people(vary, label, fitted),
        }
    });
    body += &if fitted.people.is_empty() {
        let lead = "How much the weighted sum of squares rises as one parameter moves and the others are fitted again. \
            A flat line means that the results do not fix it. The ring is the estimate, and the shade its interval.";
        section("Error profiles", lead, &grid(charts.collect()))
    } else {
        let lead = "Each person's value with its 95% interval, from the lowest to the highest.";
        section("From person to person", lead, &grid(charts.collect())) + &each_person(fitted)
    };
    let method = format!(
        "{} in each condition for each set of values, over {}. The same command on the same sources gives the same \
        results.{} Fingerprint: {}.",
        counted(fitted.runs, noun),
        counted(fitted.rounds as u64, "round"),
        crate::calls::legend(&fitted.command),
        fitted.fingerprint
    );
    body += &section("Repeat this fit", &method, &format!("<pre><code>{}</code></pre>", escape(&fitted.command)));
    document(&format!("{title}: fit"), &body, "")
}

fn grid(figures: String) -> String {
    if figures.is_empty() { figures } else { format!("<div class=\"charts\">\n{figures}</div>") }
}

fn figure(caption: &str, chart: &Chart, series: &[Series]) -> String {
    let svg = chart.draw(&format!("{caption} against {}", chart.label), series);
    format!("<figure><figcaption>{}</figcaption>{svg}</figure>\n", escape(caption))
}

fn estimate(mean: f64, error: Option<f64>) -> Estimate {
    Estimate { mean, low: error.map(|error| mean - Z95 * error), high: error.map(|error| mean + Z95 * error) }
}

/// Charts run along the curve's steps, or else the condition that has the most values; the rest make the panels.
fn against_people(scenario: &Scenario, fitted: &Fitted, score: &Score) -> Option<String> {
    let (metric, places): &(Metric, _) = score.shown.as_ref()?;
    let (interface, all) = (scenario.interface(), Vec::from_iter(places.iter().map(|at| &fitted.predictions[*at])));
    let step = |it: &Prediction| {
        interface.curves.iter().filter(|_| it.metric != metric.name).find_map(|curve| {
            let (step, _) = curve.steps.iter().find(|(_, at)| interface.metrics[*at].name == it.metric)?;
            Some((curve.across.clone(), step.parse().map_or(Choice::Word(step.clone()), Choice::Number)))
        })
    };
    let keys = Vec::from_iter(all.iter().map(|it| Map::from_iter(it.condition.clone().into_iter().chain(step(it)))));
    let count =
        |name: &String| Set::from_iter(keys.iter().filter_map(|key| key.get(name)).map(Choice::to_string)).len();
    let along = step(all[0]).map(|(name, _)| name).or_else(|| keys[0].keys().max_by_key(|name| count(name)).cloned());
    let own = |key: &Map<String, Choice>| along.as_ref().and_then(|name| key.get(name).cloned());
    let own = |key| own(key).unwrap_or(Choice::Word("everyone".into()));
    let values = Map::from_iter(keys.iter().map(own).map(|value| (value.to_string(), value.number())));
    let (xs, across, joined) = spread(&Vec::from_iter(values.iter().map(|(name, number)| (*number, name.clone()))));
    let mut panels = Map::<String, [Series; 3]>::default();
    for (it, key) in all.iter().zip(&keys) {
        let others = key.iter().filter(|(name, _)| Some(*name) != along.as_ref());
        let caption = Vec::from_iter(others.map(|(name, value)| format!("{name}: {value}"))).join(", ");
        let (x, series) = (xs[values.get_index_of(&own(key).to_string())?], panels.entry(caption).or_default());
        let means = [(Some(it.human), it.human_se), (it.model, it.model_se), (it.out_of_fold, None)];
        for (series, (mean, error)) in series.iter_mut().zip(means) {
            series.points.extend(mean.map(|mean| (x, estimate(mean, error))));
        }
    }
    panels.values_mut().flatten().for_each(|series| series.points.sort_by(|a, b| a.0.total_cmp(&b.0)));
    let heights = panels.values().flatten().flat_map(|series| &series.points).flat_map(|(_, it)| it.bounds());
    let up = if metric.yes_or_no { Scale::shares() } else { Scale::linear(heights, true) };
    let declared = scenario.parameters.iter().find(|parameter| Some(&parameter.name) == along.as_ref());
    let label = declared.map_or(along.clone().unwrap_or_default(), |it| with_unit(&it.label, &it.unit));
    let chart = Chart { across, up, label, joined, target: None, shaded: None };
    let names = &["people", "model", "model, out of fold"][..2 + usize::from(fitted.held_out.is_some())];
    let legend = names.iter().enumerate().map(|(at, name)| format!(r#"<span class="key s{at}">{name}</span> "#));
    let figures = panels.iter().take(MOST_PANELS).map(|(caption, all)| figure(caption, &chart, &all[..names.len()]));
    let mut lead = "Means with their 95% intervals.".to_owned();
    if !score.fitted {
        lead += " The fit did not aim at these.";
    }
    if panels.len() > MOST_PANELS {
        lead += &format!(" These are the first {MOST_PANELS} of {} panels; predictions.csv has all.", panels.len());
    }
    let content = format!("<p class=\"legend\">{}</p>{}", String::from_iter(legend), grid(figures.collect()));
    Some(section(&with_unit(&metric.label, &metric.unit), &lead, &content))
}

fn profile(vary: &Vary, label: String, fitted: &FittedValue) -> String {
    let (all, is_low) = (&fitted.profile, |[_, rise]: &[f64; 2]| *rise <= HIGHEST_RISE);
    let first = all.iter().position(is_low).unwrap_or(0).saturating_sub(1);
    let shown = &all[first..all.iter().rposition(is_low).map_or(0, |last| all.len().min(last + 2))];
    let xs = shown.iter().map(|[x, _]| *x).chain([fitted.low, fitted.high]);
    let across = if vary.log { Scale::wide(xs) } else { Scale::linear(xs, false) };
    let up = Scale::linear(shown.iter().map(|[_, rise]| *rise).chain([0.0, 5.0]), true);
    let chart = Chart { across, up, label, joined: true, target: None, shaded: Some([fitted.low, fitted.high]) };
    let points = shown.iter().map(|[x, rise]| (*x, estimate(*rise, None))).collect();
    let series = Series { points, answer: Some([fitted.value; 3]), ..Series::default() };
    figure(&format!("{}: {}", vary.name, fitted.words()), &chart, &[series])
}

fn people(vary: &Vary, label: String, fitted: &Fitted) -> String {
    let mut all = Vec::from_iter(fitted.people.iter().map(|person| &person.parameters[&vary.name]));
    all.sort_by(|a, b| a.value.total_cmp(&b.value));
    let points = all.iter().map(|it| Estimate { mean: it.value, low: Some(it.low), high: Some(it.high) });
    let series = Series { points: (1..).map(f64::from).zip(points).collect(), ..Series::default() };
    let across = Scale::linear([1.0, all.len().max(6) as f64].into_iter(), false);
    let up = Scale::linear(all.iter().flat_map(|it| [it.low, it.high]), true);
    figure(&label, &Chart { across, up, label: "people".into(), joined: true, target: None, shaded: None }, &[series])
}

fn each_person(fitted: &Fitted) -> String {
    let heading = ["person".to_owned()].into_iter().chain(fitted.parameters.keys().cloned()).collect();
    let rows = fitted.people.iter().take(MOST_PEOPLE).map(|it| {
        let name = format!("{}{}", it.person, if it.converged { "" } else { " (did not converge)" });
        [name].into_iter().chain(it.parameters.values().map(FittedValue::words)).collect()
    });
    let rows = Vec::from_iter([heading].into_iter().chain(rows));
    section("Each person", "fit.json has every figure, and predictions.csv each person's means.", &table(&rows))
}
