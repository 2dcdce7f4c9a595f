//! Scripts as their authors meet them.

mod behaviours;
mod explaining;
mod games;
mod language;
mod limits;
mod mistakes;
mod reloading;
mod repeating;
mod saving;

use mindwright_battery::{Rig, yard};
use mindwright_core::{
    ActionId, Blueprint, Change, Data, Diagnostics, Ending, Entry, Interface, Limits, MindRequest, ObjectId, Setting,
    Shelf, Source, Symbol, Value,
};
use std::sync::Arc;

/// What a script is loaded with.
struct Desk {
    interface: Interface,
    files: Vec<(&'static str, &'static str)>,
    settings: Vec<Entry>,
    limits: Limits,
}

fn entry(key: &str, data: Data) -> Entry {
    Entry { key: key.into(), key_span: None, value: Setting::new(data) }
}

impl Desk {
    fn new(interface: &Interface) -> Desk {
        Desk { interface: interface.clone(), files: Vec::new(), settings: Vec::new(), limits: Limits::default() }
    }

    fn yard() -> Desk {
        Desk::new(yard::stage(yard::Options::default()).interface())
    }

    fn set(mut self, key: &str, number: f64) -> Desk {
        self.settings.push(entry(key, Data::Number(number)));
        self
    }

    fn try_load(&self, text: &str) -> (Option<Arc<dyn Blueprint>>, Diagnostics) {
        let files = self.files.iter().map(|(path, text)| (path.to_string(), Source::new(path, text)));
        let (source, shelf) = (Source::new("minds/a.lua", text), Arc::new(Shelf::holding("/", files.collect())));
        let request = MindRequest::new(&source, &shelf, &self.interface);
        let (request, mut problems) =
            (MindRequest { settings: &self.settings, limits: self.limits, ..request }, Diagnostics::default());
        (mindwright_script::load(&request, &mut problems), problems)
    }

    fn load(&self, text: &str) -> Arc<dyn Blueprint> {
        let (blueprint, problems) = self.try_load(text);
        blueprint.unwrap_or_else(|| panic!("{problems}"))
    }

    fn rig(&self, text: &str) -> Rig {
        Rig::new(&*self.load(text), &self.interface, 1)
    }

    /// What `body` prints as the body of `main`, when the yard has three crates.
    fn printed(&self, body: &str) -> String {
        let turn = self.rig(&format!("function main() {body}\nend")).step(0, &crates());
        turn.unwrap_or_else(|fault| panic!("{fault}")).trace.trim_end().replace('\t', " ")
    }
}

fn symbol(name: &str) -> Symbol {
    yard::stage(yard::Options::default()).interface().symbols.find(name).unwrap()
}

fn set(object: u32, attribute: &str, value: Value) -> Change {
    Change::Set { object: ObjectId(object), attribute: symbol(attribute), value }
}

/// The worker, and crates 1 to 3 that weigh 30, 10 and 20.
fn crates() -> Vec<Change> {
    let appear = |object, kind| Change::Appear { object: ObjectId(object), kind: symbol(kind) };
    let each = |(object, weight)| {
        let next = Value::Link(ObjectId(object % 3 + 1));
        [appear(object, "crate"), set(object, "weight", Value::Whole(weight)), set(object, "next", next)]
    };
    let me = [appear(0, "me"), set(0, "score", Value::Whole(0))];
    me.into_iter().chain([(1, 30), (2, 10), (3, 20)].into_iter().flat_map(each)).collect()
}

fn noise(words: &str) -> Change {
    Change::Event { kind: symbol("noise"), attributes: vec![(symbol("words"), Value::Text(Arc::new(words.into())))] }
}

fn ended(action: u64, ending: Ending) -> Change {
    Change::Ended { action: ActionId(action), ending }
}

fn done(action: u64) -> Change {
    ended(action, Ending::Done(None))
}
