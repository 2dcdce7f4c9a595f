//! The expected values come from SCXML 1.0 and ECMAScript, worked by hand, and from a second engine.

mod alone;
mod bad_input;
#[cfg(feature = "ecmascript")]
mod engines;
mod events;
mod explaining;
mod minds;
mod reloading;
mod scenarios;

use mindwright_battery::{Rig, yard};
use mindwright_chart::{Alone, Options};
use mindwright_core::{Blueprint, Change, Diagnostics, Interface, Limits, MindRequest, ObjectId, Shelf, Source, Value};
use std::sync::Arc;

/// What makes a chart take each path.
const PATHS: &[&str] = &[
    "",
    #[cfg(feature = "ecmascript")]
    "<script>function unused() {}</script>",
];

fn chart(body: &str) -> String {
    format!("<scxml xmlns='http://www.w3.org/2005/07/scxml' version='1.0'>\n{body}</scxml>")
}

fn small_limits() -> Limits {
    Limits::default().overridden(&["load_work=300000".into(), "step_work=20000".into(), "memory_mib=2".into()]).unwrap()
}

fn load_alone(text: &str, files: &[(&str, &str)], limits: Limits) -> Result<Alone, String> {
    let files = files.iter().map(|(path, text)| (path.to_string(), Source::new(path, text))).collect();
    let (shelf, mut problems) = (Arc::new(Shelf::holding("/game", files)), Diagnostics::default());
    let (source, interface) = (Source::new("a.scxml", text), worker());
    let request = MindRequest { limits, ..MindRequest::new(&source, &shelf, &interface) };
    Alone::load(&request, &mut problems).ok_or(problems.to_string())
}

/// The lines that it prints, joined by `; `, or else its fault.
fn printed(chart: &Alone, events: &str) -> String {
    let (mut options, mut lines) = (Options::default(), Vec::new());
    options.events.extend(events.split_whitespace().map(|it| it.parse().unwrap()));
    let outcome = chart.run(&options, &mut |line| lines.push(line.to_string()), &mut Diagnostics::default());
    outcome.map_or_else(|fault| fault.to_string(), |_| lines.join("; "))
}

fn worker() -> Interface {
    yard::stage(yard::Options::default()).interface().clone()
}

fn blueprint(body: &str, interface: &Interface) -> Arc<dyn Blueprint> {
    mindwright_battery::load(mindwright_chart::load, "a.scxml", &chart(body), interface)
        .unwrap_or_else(|it| panic!("{it}"))
}

fn rig(body: &str) -> Rig {
    Rig::new(&*blueprint(body, &worker()), &worker(), 1)
}

fn set(rig: &Rig, object: u32, attribute: &str, value: Value) -> Change {
    Change::Set { object: ObjectId(object), attribute: rig.symbols.find(attribute).unwrap(), value }
}

fn appear(rig: &Rig, object: u32, kind: &str) -> Change {
    Change::Appear { object: ObjectId(object), kind: rig.symbols.find(kind).unwrap() }
}

/// The worker, and crates 1, 2 and 3 that weigh 30, 10 and 20.
fn crates(rig: &Rig) -> Vec<Change> {
    let one = |(id, weight)| [appear(rig, id, "crate"), set(rig, id, "weight", Value::Whole(weight))];
    let all = [(1, 30), (2, 10), (3, 20)].into_iter().flat_map(one);
    [appear(rig, 0, "me"), set(rig, 0, "score", Value::Whole(0))].into_iter().chain(all).collect()
}

/// Executable content that shouts the value of an expression.
fn shout(expression: &str) -> String {
    format!("<send type='action' event='shout'><param name='words' expr=\"{expression}\"/></send>")
}
