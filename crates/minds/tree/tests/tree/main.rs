//! Trees as their authors meet them: text in; lines, orders and diagnostics out.

mod alone;
mod explaining;
mod games;
mod loading;
mod minds;
mod properties;
mod reloading;

use mindwright_battery::{Rig, yard};
use mindwright_core::{
    ActionId, Blueprint, Change, Diagnostics, Ending, Interface, Limits, MindRequest, ObjectId, Source, Symbol, Value,
};
use mindwright_tree::Alone;
use std::sync::Arc;

/// A file whose main tree is `body`. Anything after a `|||` follows that tree.
fn file(body: &str) -> String {
    let (main, rest) = body.split_once("|||").unwrap_or((body, ""));
    format!(
        "<root BTCPP_format='4' main_tree_to_execute='Main'><BehaviorTree ID='Main'>\n{main}</BehaviorTree>{rest}</root>"
    )
}

fn alone_within(text: &str, limits: Limits) -> Result<Alone, Diagnostics> {
    let (source, mut problems) = (Source::new("t.xml", text), Diagnostics::default());
    let (shelf, interface) = (Arc::default(), interface());
    Alone::load(&MindRequest { limits, ..MindRequest::new(&source, &shelf, &interface) }, &mut problems).ok_or(problems)
}

/// The line after each tick. A problem ends them.
fn lines(text: &str, ticks: usize) -> Vec<String> {
    let mut tree = match alone_within(text, Limits::default()) {
        Ok(tree) => tree,
        Err(problems) => return vec![problems.to_string()],
    };
    let mut lines = Vec::new();
    for _ in 0..ticks {
        match tree.tick() {
            Ok(_) => lines.push(tree.line()),
            Err(problem) => return [lines, vec![problem.to_string()]].concat(),
        }
    }
    lines
}

fn interface() -> Interface {
    yard::stage(Default::default()).interface().clone()
}

fn blueprint(body: &str, interface: &Interface) -> Arc<dyn Blueprint> {
    let loaded = mindwright_battery::load(mindwright_tree::load, "t.xml", &file(body), interface);
    loaded.unwrap_or_else(|problems| panic!("{problems}"))
}

/// A worker in the yard.
fn worker(body: &str) -> Rig {
    Rig::new(&*blueprint(body, &interface()), &interface(), 1)
}

fn symbol(name: &str) -> Symbol {
    interface().symbols.find(name).unwrap()
}

fn ended(action: u64, ending: Ending) -> Change {
    Change::Ended { action: ActionId(action), ending }
}

fn done(action: u64) -> Change {
    ended(action, Ending::Done(None))
}

fn noise(words: &str) -> Change {
    Change::Event { kind: symbol("noise"), attributes: vec![(symbol("words"), Value::Text(Arc::new(words.into())))] }
}

fn appear(object: u32, kind: &str) -> Change {
    Change::Appear { object: ObjectId(object), kind: symbol(kind) }
}

fn add(object: u32, attribute: &str, value: Value) -> Change {
    Change::Add { object: ObjectId(object), attribute: symbol(attribute), value }
}

/// Crates with these weights, numbered from 1.
fn crates(weights: &[i64]) -> Vec<Change> {
    weights
        .iter()
        .zip(1..)
        .flat_map(|(weight, id)| [appear(id, "crate"), add(id, "weight", Value::Whole(*weight))])
        .collect()
}
