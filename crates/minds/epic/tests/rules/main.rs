//! Rule files, against EPIC's own results, a matcher that tries everything, and the checks that every mind must pass.

mod cases;
mod conformance;
mod explaining;
mod loading;
mod matching;
mod minds;

use mindwright_battery::Rig;
use mindwright_core::{Diagnostic, Limits, Time};

/// Runs rules in a world where nothing happens, and gives their trace.
fn run(rules: &str, millis: u64, seed: u64) -> Result<String, Diagnostic> {
    let nowhere = cases::nowhere();
    let blueprint = cases::load(rules, &nowhere, &[], Limits::default()).0.unwrap_or_else(|| panic!("in {rules}"));
    run_alone(&mut Rig::new(&*blueprint, &nowhere, seed), millis)
}

/// Steps a new mind whenever it asks, up to and at `millis`.
fn run_alone(rig: &mut Rig, millis: u64) -> Result<String, Diagnostic> {
    let (mut trace, mut wants) = (String::new(), Some(Time::ZERO));
    while let Some(now) = wants.filter(|now| now.millis() <= millis) {
        let turn = rig.step(now.0.div_ceil(1000), &[])?;
        trace += &turn.trace;
        wants = turn.wants;
    }
    Ok(trace)
}
