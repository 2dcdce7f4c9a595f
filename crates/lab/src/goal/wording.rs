//! Puts the findings of a search into words.

use super::{Finding, Search, Verdict, ranges};
use crate::scenario::{Goal, Parameter, Scenario};
use crate::statistics::Estimate;
use crate::summary::{Answer, GoalResult};
use crate::words::{self, capitalised, number};
use mindwright_core::{Map, Metric};

struct Terms<'a> {
    scenario: &'a Scenario,
    goal: &'a Goal,
    metric: &'a Metric,
    parameter: &'a Parameter,
    swept: [f64; 2],
    bounds: [f64; 2],
}

pub(crate) fn result(scenario: &Scenario, searches: &[Search]) -> Option<GoalResult> {
    let goal = scenario.goal.as_ref()?;
    let ([swept, bounds], metric, parameter) =
        (ranges(scenario, goal), &scenario.interface().metrics[goal.metric], &scenario.parameters[goal.vary]);
    let terms = Terms { scenario, goal, metric, parameter, swept, bounds };
    let answers: Vec<Answer> = searches.iter().map(|search| terms.answer(search)).collect();
    Some(GoalResult {
        metric: metric.name.clone(),
        target: goal.target,
        vary: parameter.name.clone(),
        bounds,
        question: format!(
            "At what {} does the {} average {}?",
            parameter.label,
            metric.label,
            words::measure(metric, goal.target)
        ),
        conclusion: terms.conclusion(&answers),
        answers,
    })
}

fn either(words: &[&str]) -> String {
    match words {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => words.concat(),
    }
}

impl Terms<'_> {
    fn span(&self, [low, high]: [f64; 2]) -> String {
        if low == high { self.parameter.show(low) } else { format!("{} to {}", number(low), self.parameter.show(high)) }
    }

    fn answer(&self, search: &Search) -> Answer {
        let (finding, grouping) =
            (&search.finding, self.scenario.varied().filter(|axis| axis.parameter != self.goal.vary));
        Answer {
            group: grouping
                .map(|axis| {
                    (self.scenario.parameters[axis.parameter].name.clone(), search.point[axis.parameter].clone())
                })
                .collect(),
            verdict: finding.verdict,
            value: finding.interval.map(|[low, high]| Estimate {
                mean: finding.value,
                low: Some(low),
                high: Some(high),
            }),
            confirmed: finding.confirmed.estimate(self.metric.yes_or_no),
            outside_sweep: finding.interval.is_some() && !(self.swept[0]..=self.swept[1]).contains(&finding.value),
            turns_back: finding.turn.is_some(),
            games: search.games,
            faults: search.tainted,
            text: self.sentence(finding)
                + if search.tainted && finding.verdict != Verdict::NoData {
                    "; unreliable, as games faulted"
                } else {
                    ""
                },
        }
    }

    fn sentence(&self, finding: &Finding) -> String {
        let (at, [low, high]) = (self.parameter.show(finding.value), finding.interval.unwrap_or_default());
        let confirmed = finding
            .confirmed
            .estimate(self.metric.yes_or_no)
            .map_or("nothing".into(), |mean| words::estimate(self.metric, mean));
        let text = match finding.verdict {
            Verdict::Found => format!("{at} ({} to {}); fresh seeds give {confirmed}", number(low), number(high)),
            Verdict::Jumps => {
                format!("jumps past the target within {}; at {at} it is {confirmed}", self.span([low, high]))
            }
            Verdict::Borders => {
                format!("comes close without clearly crossing: {confirmed} at {at}; more runs may settle it")
            }
            Verdict::Unreachable => format!("not reached; the closest is {confirmed}, at {at}"),
            Verdict::Flat => format!("not reached; flat at about {confirmed}"),
            Verdict::NoData => "no answer, as every game faulted".into(),
        };
        text + &finding
            .turn
            .map_or(String::new(), |turn| format!("; the curve turns back near {}", self.parameter.show(turn)))
    }

    /// The answers that share a value of the first grouping parameter, in a sentence.
    fn family(&self, answers: &[&Answer]) -> String {
        let values: Vec<f64> = answers.iter().filter_map(|answer| Some(answer.value?.mean)).collect();
        let [low, high] = [f64::min, f64::max].map(|pick| values.iter().copied().reduce(pick).unwrap_or(0.0));
        match (values.len(), answers.len()) {
            (0, _) if answers.iter().all(|answer| answer.verdict == Verdict::NoData) => "no answer".into(),
            (0, _) if answers.iter().any(|answer| answer.verdict == Verdict::Borders) => "not clearly reached".into(),
            (0, _) => "not reached".into(),
            (found, all) if found == all => self.span([low, high]),
            (found, all) => format!("{} in {found} of {all} groups", self.span([low, high])),
        }
    }

    fn conclusion(&self, answers: &[Answer]) -> String {
        let mut families = Map::<String, Vec<&Answer>>::default();
        for answer in answers {
            families
                .entry(answer.group.values().next().map(ToString::to_string).unwrap_or_default())
                .or_default()
                .push(answer);
        }
        let names: Vec<&str> =
            answers.iter().take(1).flat_map(|answer| answer.group.keys()).map(String::as_str).collect();
        let mut text = match names.split_first() {
            Some((first, others)) if families.len() <= 6 => {
                // Values with the same answer share a sentence, and those that reach the goal come first.
                let mut alike = Map::<(bool, String), Vec<&str>>::default();
                for (value, answers) in &families {
                    let found = answers.iter().filter(|answer| answer.value.is_some()).count();
                    let differ = answers
                        .windows(2)
                        .any(|pair| pair[0].value.map(|it| it.mean) != pair[1].value.map(|it| it.mean));
                    let depending = if found > 1 && differ {
                        format!(", depending on {}", others.join(" and "))
                    } else {
                        String::new()
                    };
                    alike.entry((found == 0, self.family(answers) + &depending)).or_default().push(value);
                }
                alike.sort_by_key(|(missed, _), _| *missed);
                let sentences =
                    alike.iter().map(|((_, answer), values)| format!("With {first} {}: {answer}.", either(values)));
                sentences.collect::<Vec<_>>().join(" ")
            }
            None if answers.len() == 1 => capitalised(&answers[0].text) + ".",
            _ => capitalised(&self.family(&answers.iter().collect::<Vec<_>>())) + ".",
        };
        let (found, outside) = (
            answers.iter().filter(|answer| answer.value.is_some()).count(),
            answers.iter().filter(|answer| answer.outside_sweep).count(),
        );
        if outside > 0 {
            let subject = match (outside, found) {
                (1, 1) => "The answer lies".to_owned(),
                _ if outside == found => "Every answer lies".to_owned(),
                _ => format!("{outside} of the {found} answers {}", if outside == 1 { "lies" } else { "lie" }),
            };
            text += &format!(" {subject} outside the sweep's {}.", self.span(self.swept));
        }
        if answers.len() > 1 && answers.iter().any(|answer| answer.faults) {
            text += " Some games faulted, which can bias these answers: mend the faults first.";
        }
        if outside > 0 || found < answers.len() {
            text += &format!(" The search was allowed to range from {}.", self.span(self.bounds));
        }
        text
    }
}
