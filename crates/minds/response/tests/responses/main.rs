//! Response rules: as files, as queries, as minds and as a team.

mod explaining;
mod games;
mod index;
mod loading;
mod minds;
mod speaking;

use mindwright_core::{Data, Diagnostics, Setting, Stage};
use mindwright_response::ResponseRules;
use std::sync::Arc;

const GUARD: &str = include_str!("../../../../../scenarios/building/minds/guard.talker");
const CHATTER: &str = include_str!("../../../../../scenarios/building/minds/chatter.talker");

#[track_caller]
fn rules(text: &str) -> ResponseRules {
    ResponseRules::parse("test.talker", text).unwrap_or_else(|problems| panic!("{problems}"))
}

fn building() -> Arc<dyn Stage> {
    mindwright_worlds::building::load(&Setting::new(Data::Table(Vec::new())), &mut Diagnostics::default()).unwrap()
}

/// Each problem on a line, with its severity, place and help.
fn listed(problems: &Diagnostics) -> String {
    let line = |it: &mindwright_core::Diagnostic| {
        format!("{:?} {} ({})\n", it.severity, it.brief(), it.help.as_deref().unwrap_or_default())
    };
    problems.iter().map(line).collect()
}
