//! Decides what each name in a chart's code stands for.

use super::Reader;
use crate::chart::{Binding, Chart, Place, Slot, Surroundings};
use crate::native::{Node, Unary};
use crate::picture::key_for;
use mindwright_core::{Count, Diagnostic, Set};

/// What only the full engine has, or has as a value.
const GLOBALS: &str = "AggregateError Array ArrayBuffer BigInt BigInt64Array BigUint64Array Boolean DataView Date Error \
    EvalError Float16Array Float32Array Float64Array Function In Int16Array Int32Array Int8Array Iterator JSON Map Math Number \
    Object Promise Proxy RangeError ReferenceError Reflect RegExp Set String Symbol SyntaxError TypeError URIError Uint16Array \
    Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakSet anyOf constructor decodeURI decodeURIComponent encodeURI \
    encodeURIComponent escape globalThis highest isFinite isNaN lowest parseFloat parseInt percepts toString unescape valueOf";

pub fn system_binding(name: &str) -> Option<Binding> {
    Some(match name {
        "_event" => Binding::Event,
        "_sessionid" => Binding::SessionId,
        "_name" => Binding::ChartName,
        "_ioprocessors" => Binding::Processors,
        _ => return None,
    })
}

fn percept_binding(name: &str, Surroundings { role, symbols, .. }: &Surroundings) -> Option<Binding> {
    let kind = role.percept_named(name, symbols).ok()?;
    match kind.count {
        Count::One => Some(Binding::One(kind.name)),
        Count::Many | Count::Part => Some(Binding::Many(kind.name)),
        Count::Event => None,
    }
}

/// How code uses each name.
#[derive(Clone, Copy, Default)]
struct Use {
    is_declared: bool,
    is_assigned: bool,
    /// Other than by `typeof`.
    is_read: bool,
    place: Option<Place>,
}

fn note_uses(node: &Node, place: Place, uses: &mut [Use]) {
    match node {
        Node::Declare(slot) => uses[slot.0 as usize].is_declared = true,
        Node::Name(slot) => uses[slot.0 as usize].is_read = true,
        _ => {}
    }
    match (node, node.parts().next()) {
        (Node::Name(slot), _) => _ = uses[slot.0 as usize].place.get_or_insert(place),
        (Node::Unary(Unary::TypeOf, _), Some(Node::Name(slot))) => {
            uses[slot.0 as usize].place.get_or_insert(place);
            return;
        }
        (Node::Assign(None, _), Some(Node::Name(slot))) => uses[slot.0 as usize].is_assigned = true,
        _ => {}
    }
    node.parts().for_each(|part| note_uses(part, place, uses));
}

/// Where `word` stands in `place`, or failing that all of it.
pub fn narrow(chart: &Chart, place: Place, word: &str) -> Place {
    let text = chart.source.text().get(place.0 as usize..place.1 as usize).unwrap_or("");
    let is_edge = |c: Option<char>| !c.is_some_and(|c| c.is_alphanumeric() || c == '_');
    let is_whole =
        |at: &usize| is_edge(text[..*at].chars().next_back()) && is_edge(text[at + word.len()..].chars().next());
    let found = text.match_indices(word).map(|(at, _)| at).find(is_whole);
    found.map_or(place, |at| (place.0 as usize + at..place.0 as usize + at + word.len()).into())
}

impl Reader<'_, '_, '_> {
    pub(super) fn bind_names(&mut self) {
        let (surroundings, codes) = (self.loader.surroundings.clone(), std::mem::take(&mut self.chart.codes));
        let mut uses = vec![Use::default(); self.chart.names.len()];
        codes.iter().for_each(|code| code.node.iter().for_each(|node| note_uses(node, code.place, &mut uses)));
        // Code that only the engine can read may declare any word that it holds.
        let (mut words, mut declared) = (Set::default(), Set::default());
        for code in codes.iter().filter(|code| code.node.is_none()) {
            let mut last = "";
            for word in
                code.text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').filter(|it| !it.is_empty())
            {
                words.insert(word);
                if matches!(std::mem::replace(&mut last, word), "var" | "function" | "let" | "const") {
                    declared.insert(word);
                }
            }
        }
        for (slot, usage) in uses.into_iter().enumerate() {
            let name = self.chart.name_of(Slot(slot as u32)).clone();
            let (place, kind) = (usage.place.unwrap_or_default(), name.strip_prefix("percepts.").unwrap_or(&name));
            let is_declared =
                self.chart.names[slot] == Binding::Variable || usage.is_declared || declared.contains(kind);
            let own = (is_declared && kind == name).then_some(Binding::Variable);
            let mut binding = system_binding(&name).or(own).or_else(|| percept_binding(kind, &surroundings));
            if binding.is_none() && kind == name && GLOBALS.split(' ').any(|it| it == name) {
                self.need_engine(place, &format!("this use of `{name}`"));
                continue;
            }
            if binding.is_none() && usage.is_assigned && kind == name {
                binding = Some(Binding::Variable);
            }
            if binding == Some(Binding::Variable) && self.built_ins.contains(&name) {
                self.need_engine(place, &format!("a chart that gives `{name}` a meaning of its own"));
            }
            let is_unknown = binding.is_none() && (kind != name || (usage.is_read && !words.contains(kind)));
            if is_unknown && surroundings.role.open && !surroundings.is_alone {
                binding = Some(Binding::Open(kind.into()));
            } else if is_unknown {
                self.refuse_name(place, kind, &surroundings);
            }
            self.chart.names[slot] = binding.unwrap_or(Binding::Unknown);
        }
        for (code, event) in codes.iter().zip(std::mem::take(&mut self.events)) {
            self.check_code(code, event, &surroundings);
        }
        self.chart.codes = codes;
    }

    fn refuse_name(&mut self, place: Place, name: &str, Surroundings { role, symbols, .. }: &Surroundings) {
        let chart = &self.chart;
        self.loader.report(self.loader.strictness(), || {
            let data =
                chart.names.iter().filter(|(_, binding)| **binding == Binding::Variable).map(|(name, _)| name.clone());
            let kinds =
                role.percepts.iter().filter(|it| it.count != Count::Event).map(|it| key_for(symbols.name(it.name)));
            let problem = Diagnostic::error(format!("there is no data or percept `{name}`"))
                .at(chart.locate(narrow(chart, place, name)));
            match role.percept_named(name, symbols) {
                Ok(_) => {
                    problem.help(format!("it is an event: wait for it with event=\"{name}\", and read `_event.data`"))
                }
                Err(_) => problem.suggest(name, data.chain(kinds)),
            }
        });
    }
}
