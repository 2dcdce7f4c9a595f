//! Reads the tree of states, and their transitions and data.

use super::Reader;
use super::xml::{self, Element, tag};
use crate::chart::{Binding, Data, Kind, Origin, Place, ROOT, State, StateId, Transition, Usage};
use crate::datum::{Datum, Text};
use crate::native::slot_of;
use mindwright_core::{Diagnostic, Map, Severity};
use smol_str::format_smolstr;
use std::sync::Arc;

impl<'d> Reader<'_, '_, 'd> {
    pub(super) fn root(&mut self, root: Element<'d>) {
        if tag(root) != "scxml" || !xml::is_scxml(&root) {
            let help = "a chart starts with <scxml xmlns=\"http://www.w3.org/2005/07/scxml\" version=\"1.0\">";
            return self.report(Severity::Error, xml::place(root), |_| {
                Diagnostic::error("this is not an SCXML chart").help(help)
            });
        }
        self.has_no_data = self.choice(root, "datamodel", &["ecmascript", "null"]) == "null";
        self.chart.is_late = self.choice(root, "binding", &["early", "late"]) == "late";
        let elements = self.number_states(root);
        if elements.len() == 1 {
            self.error(xml::place(root), "this chart has no states");
        }
        for (element, state) in elements.into_iter().zip(0..) {
            self.state(element, state);
        }
        for script in xml::named(root, "script") {
            self.check(script);
            let script = self.script(script, Usage::Program);
            self.chart.scripts.push(script);
        }
        self.bind_names();
    }

    fn number_states(&mut self, root: Element<'d>) -> Vec<Element<'d>> {
        let is_state = |child: &Element<'_>| matches!(tag(*child), "state" | "parallel" | "final" | "history");
        let (mut elements, mut ids, mut to_do) = (Vec::new(), Map::default(), vec![(root, ROOT)]);
        while let Some((element, parent)) = to_do.pop() {
            let (state, inner) = (elements.len() as StateId, Vec::from_iter(xml::children(element).filter(is_state)));
            self.check(element);
            let kind = match tag(element) {
                "final" => Kind::Final,
                "history" => {
                    self.chart.states[parent as usize].histories.push(state);
                    self.chart.histories += 1;
                    let is_deep = self.choice(element, "type", &["shallow", "deep"]) == "deep";
                    Kind::History { is_deep, slot: self.chart.histories - 1 }
                }
                _ if inner.iter().all(|child| tag(*child) == "history") => Kind::Atomic,
                "parallel" => Kind::Parallel,
                _ => Kind::Compound,
            };
            let (written, place) = (element.attribute("id").map(str::trim), xml::place_of(element, "id"));
            let id = written.map_or_else(|| format_smolstr!("{}#{state}", tag(element)), Text::new);
            if id.is_empty() || id.contains(char::is_whitespace) {
                self.error(place, "a state's id is one word");
            } else if state != ROOT && ids.insert(id.clone(), state).is_some() {
                self.error(place, format!("there is already a state `{id}`"));
            }
            let done_event = format_smolstr!("done.state.{id}");
            let placed = State { place, element: xml::opening(element), ..State::default() };
            self.chart.states.push(State { id, kind, parent, end: state + 1, done_event, ..placed });
            elements.push(element);
            to_do.extend(inner.into_iter().rev().map(|child| (child, state)));
        }
        let states = &mut self.chart.states;
        for state in (1..states.len()).rev() {
            let (parent, end) = (states[state].parent as usize, states[state].end);
            states[parent].end = states[parent].end.max(end);
        }
        self.chart.ids = Arc::new(ids);
        elements
    }

    fn state(&mut self, element: Element<'d>, state: StateId) {
        let counts =
            |it: &Self| [it.chart.transitions.len(), it.chart.invokes.len(), it.chart.data.len()].map(|n| n as u32);
        let (at, before, is_history) = (state as usize, counts(self), self.chart.state(state).is_history());
        self.chart.states[at].initial = self.initial(element, state);
        for child in xml::children(element).filter(|_| !is_history) {
            if matches!(tag(child), "transition" | "invoke" | "datamodel" | "onentry" | "onexit") {
                self.check(child);
            }
            match tag(child) {
                "transition" => {
                    let transition = self.transition(child, state);
                    self.chart.states[at].has_eventless |= transition.events.is_empty();
                    self.chart.has_eventless |= transition.events.is_empty();
                    self.chart.transitions.push(transition);
                }
                "invoke" => self.invoke(child, state, before[1]),
                "datamodel" => xml::children(child).for_each(|data| self.data(data)),
                "onentry" | "onexit" => {
                    let (block, State { on_entry, on_exit, .. }) = (self.block(child, 0), &mut self.chart.states[at]);
                    if tag(child) == "onentry" { on_entry } else { on_exit }.push(block);
                }
                _ => {}
            }
        }
        if let Some(done) = self.only(element, "donedata") {
            self.chart.states[at].done_data = self.payload(done);
        }
        let (after, state) = (counts(self), &mut self.chart.states[at]);
        [state.transitions, state.invokes, state.data] = [0, 1, 2].map(|kind| before[kind]..after[kind]);
    }

    fn initial(&mut self, element: Element<'d>, state: StateId) -> Transition {
        let &State { kind, parent, place, .. } = self.chart.state(state);
        let (holder, owner) = match kind {
            Kind::History { .. } => (Some(element), parent),
            _ => (self.only(element, "initial"), state),
        };
        let mut initial = Transition { source: state, place, ..Transition::default() };
        if let Some(transition) = holder.and_then(|holder| self.only(holder, "transition")) {
            if ["event", "cond"].iter().any(|it| transition.has_attribute(*it)) || element.has_attribute("initial") {
                self.error(
                    xml::place(transition),
                    "a default transition has no `event` or `cond`, and no `initial` beside it",
                );
            }
            self.required(transition, "target");
            initial.place = xml::place_of(transition, "target");
            (initial.targets, initial.block) = (self.targets(transition, "target"), self.block(transition, 0));
        } else if element.has_attribute("initial") {
            (initial.place, initial.targets) = (xml::place_of(element, "initial"), self.targets(element, "initial"));
        }
        let chart = &self.chart;
        let is_sibling_history =
            |target: StateId| owner != state && chart.state(target).is_history() && chart.state(target).parent == owner;
        let name = &chart.state(owner).id;
        if let Some(target) =
            initial.targets.iter().find(|it| !chart.is_within(**it, owner) || is_sibling_history(**it))
        {
            self.error(initial.place, format!("`{}` is not a state inside `{name}`", chart.state(*target).id));
        } else if owner != state && chart.state(owner).kind == Kind::Atomic {
            self.error(place, format!("`{name}` has no states to keep a history of"));
        } else if initial.targets.is_empty() && matches!(kind, Kind::Compound | Kind::History { .. }) {
            let plain = |target: &StateId| owner != state && !chart.state(*target).is_history();
            initial.targets = chart.state(owner).initial.targets.iter().copied().filter(plain).collect();
            if initial.targets.is_empty() {
                initial.targets.extend(chart.children(owner).next());
            }
        }
        initial
    }

    fn targets(&mut self, element: Element<'d>, attribute: &str) -> Vec<StateId> {
        let (place, mut targets) = (xml::place_of(element, attribute), Vec::new());
        for id in element.attribute(attribute).unwrap_or("").split_whitespace() {
            match self.chart.ids.get(id) {
                Some(target) => targets.push(*target),
                None => self.report(Severity::Error, place, |chart| {
                    Diagnostic::error(format!("there is no state `{id}`")).suggest(id, chart.ids.keys())
                }),
            }
        }
        targets.sort_unstable();
        targets.dedup();
        self.check_together(&targets, place);
        targets
    }

    fn check_together(&mut self, targets: &[StateId], place: Place) {
        let chart = &self.chart;
        let reach = |it: StateId| if chart.state(it).is_history() { chart.state(it).parent } else { it };
        let mut reached: Vec<_> = targets.iter().map(|it| (reach(*it), &chart.state(*it).id)).collect();
        reached.sort_unstable();
        let clashes = |pair: &&[(StateId, &Text)]| {
            let common = chart.ancestors(pair[0].0).find(|it| chart.is_within(pair[1].0, *it));
            pair[1].0 < chart.state(pair[0].0).end || common.is_none_or(|it| chart.state(it).kind != Kind::Parallel)
        };
        if let Some([(_, one), (_, other)]) = reached.windows(2).find(clashes) {
            self.error(place, format!("`{one}` and `{other}` are not in different regions of a <parallel>"));
        }
    }

    fn transition(&mut self, element: Element<'d>, source: StateId) -> Transition {
        let written: Vec<&str> = element.attribute("event").unwrap_or("").split_whitespace().collect();
        let trim = |it: &&str| {
            Text::new(if *it == "*" { "" } else { it.strip_suffix(".*").unwrap_or(it).trim_end_matches('.') })
        };
        let events: Vec<Text> = written.iter().map(trim).collect();
        for event in events.iter().map(|event| event.strip_prefix("world.").unwrap_or(event)) {
            let is_of_action = event.split('.').nth(1) == Some("action");
            self.chart
                .listens
                .insert(if is_of_action { "action" } else { event.split('.').next().unwrap_or("") }.into());
        }
        if ["event", "cond", "target"].iter().all(|it| element.attribute(*it).is_none_or(|it| it.trim().is_empty())) {
            self.error(xml::place(element), "a transition needs an `event`, a `cond` or a `target`");
        }
        self.event = written.first().copied().filter(|_| written.len() == 1);
        let transition = Transition {
            source,
            events,
            condition: self.code(element, "cond", Usage::Expression),
            targets: self.targets(element, "target"),
            is_internal: self.choice(element, "type", &["external", "internal"]) == "internal",
            block: self.block(element, 0),
            place: xml::place_of(element, "event"),
            element: xml::opening(element),
        };
        self.event = None;
        transition
    }

    fn data(&mut self, element: Element<'d>) {
        self.check(element);
        self.exclude(element, "expr", "src");
        let Some(id) = self.required(element, "id").map(str::trim) else { return };
        let place = xml::place_of(element, "id");
        if matches!(id, "_event" | "_sessionid" | "_name" | "_ioprocessors" | "undefined" | "NaN" | "Infinity") {
            self.error(place, format!("`{id}` has a meaning already, so it cannot name data"));
        }
        let origin = match self.file(element) {
            Some((_, file)) => {
                let document = xml::parse(&file, &self.loader.surroundings.limits).ok();
                let document = document.map(|it| Datum::Xml(xml::write(it.root_element())));
                Origin::Given(
                    document
                        .inspect(|_| self.need_engine(place, "XML as data"))
                        .unwrap_or_else(|| Datum::from_content(file.text())),
                )
            }
            None => self.value(element),
        };
        let slot = slot_of(&mut self.chart.names, id);
        self.chart.names[slot.0 as usize] = Binding::Variable;
        self.chart.data.push(Data { slot, origin, place });
    }
}
