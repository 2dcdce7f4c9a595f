//! The planner, its checker and its mind, on domains that were written for these tests.

mod brute_force;
mod explaining;
mod games;
mod minds;
mod mistakes;
mod problems;

use mindwright_core::{Data, Diagnostics, Entry, Limits, Setting, Source};
use mindwright_plan::Problem;

fn problem(text: &str, limits: Limits) -> Result<Problem, Diagnostics> {
    let mut problems = Diagnostics::default();
    Problem::load(&[Source::new("p.hddl", text)], limits, &mut problems).ok_or(problems)
}

/// A plan's actions, as in `go a b; rest`.
fn actions(plan: &str) -> String {
    let lines = plan.lines().skip(1).take_while(|line| !line.starts_with("root"));
    lines.map(|line| line.split_once(' ').unwrap().1).collect::<Vec<_>>().join("; ")
}

fn entries(pairs: &[(&str, Data)]) -> Vec<Entry> {
    pairs
        .iter()
        .map(|(key, data)| Entry { key: (*key).into(), key_span: None, value: Setting::new(data.clone()) })
        .collect()
}
