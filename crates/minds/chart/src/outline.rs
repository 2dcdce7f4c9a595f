//! What a reader calls each state and transition, and the lane that each state lies in.

use crate::chart::{Chart, Kind, Library, ROOT, Transition};
use mindwright_core::explain::Part;
use mindwright_core::{Map, Set};
use std::sync::Arc;

/// The names within one chart.
pub struct Titles {
    /// Empty for the first chart of a library.
    pub chart: String,
    pub states: Vec<String>,
    pub lanes: Vec<String>,
    pub transitions: Vec<String>,
}

#[derive(Default)]
struct Ids {
    taken: Set<String>,
    counts: Map<String, u32>,
}

impl Ids {
    fn unique(&mut self, stem: String) -> String {
        let (count, mut id) = (self.counts.entry(stem.clone()).or_insert(1), stem.clone());
        while !self.taken.insert(id.clone()) {
            *count += 1;
            id = format!("{stem}.{count}");
        }
        id
    }
}

impl Transition {
    pub fn events_in_words(&self) -> String {
        Vec::from_iter(self.events.iter().map(|event| if event.is_empty() { "*" } else { event })).join(" or ")
    }
}

impl Chart {
    fn targets(&self, transition: &Transition, between: &str) -> String {
        Vec::from_iter(transition.targets.iter().map(|target| self.state(*target).id.as_str())).join(between)
    }

    /// Such as `Patrol → Fight on noise`.
    pub fn describe(&self, transition: &Transition) -> String {
        let (source, targets) = (&self.state(transition.source).id, self.targets(transition, ", "));
        let way = if targets.is_empty() { format!("{source} stays") } else { format!("{source} → {targets}") };
        if transition.events.is_empty() { way } else { format!("{way} on {}", transition.events_in_words()) }
    }

    /// A lane holds states of which only one is active at a time: those at one depth of one region.
    fn lanes(&self, name: &str) -> Vec<String> {
        let mut places = vec![(ROOT, 0)];
        for (state, at) in self.states.iter().zip(0..).skip(1) {
            let (region, depth) = places[state.parent as usize];
            places.push(if self.state(state.parent).kind == Kind::Parallel { (at, 1) } else { (region, depth + 1) });
        }
        let lane = |(region, depth)| {
            let top = if name.is_empty() { "states" } else { name };
            let region = if region == ROOT { top } else { &self.state(region).id };
            if depth > 1 { format!("{region}, depth {depth}") } else { region.to_owned() }
        };
        places.into_iter().map(lane).collect()
    }

    fn entitle(&self, is_first: bool, ids: &mut Ids) -> Titles {
        let file = self.path.rsplit(['/', '\\']).next().unwrap_or_default().trim_end_matches(".scxml");
        let name = self.name.as_deref().unwrap_or(file).replace(char::is_whitespace, "-");
        let chart = if is_first { String::new() } else { ids.unique(name) };
        let prefix = if is_first { String::new() } else { format!("{chart}/") };
        let states = Vec::from_iter(self.states.iter().map(|state| ids.unique(format!("{prefix}{}", state.id))));
        let id = |transition: &Transition| {
            let end = match (self.targets(transition, "+"), transition.events.first()) {
                (targets, _) if !targets.is_empty() => targets,
                (_, Some(event)) if !event.is_empty() => event.to_string(),
                _ => "stay".into(),
            };
            ids.unique(format!("{}:{end}", states[transition.source as usize]))
        };
        Titles { transitions: self.transitions.iter().map(id).collect(), lanes: self.lanes(&chart), states, chart }
    }

    /// Each with where it starts in the source.
    fn parts(&self, titles: &Titles) -> Vec<(u32, Part)> {
        let states = self.states.iter().zip(&titles.states).skip(1).map(|(state, id)| {
            let kind = match state.kind {
                Kind::Atomic | Kind::Compound => "state",
                Kind::Parallel => "parallel",
                Kind::Final => "final",
                Kind::History { .. } => "history",
            };
            (id, kind, state.id.to_string(), state.parent, state.element)
        });
        let transitions = self.transitions.iter().zip(&titles.transitions);
        let transitions = transitions.map(|(it, id)| (id, "transition", self.describe(it), it.source, it.element));
        let parts = states.chain(transitions).map(|(id, kind, label, parent, element)| {
            let parent = (parent != ROOT).then(|| titles.states[parent as usize].clone());
            (element.0, Part { id: id.clone(), kind, label, parent, at: Some(self.locate(element)) })
        });
        parts.collect()
    }
}

impl Library {
    pub fn titles(&self, chart: u32) -> &Arc<Titles> {
        let all = self.titles.get_or_init(|| {
            let mut ids = Ids::default();
            self.charts.iter().enumerate().map(|(at, chart)| Arc::new(chart.entitle(at == 0, &mut ids))).collect()
        });
        &all[chart as usize]
    }

    pub fn parts(&self) -> Vec<Part> {
        let of_chart = |(chart, at): (&Chart, u32)| {
            let mut parts = chart.parts(self.titles(at));
            parts.sort_by_key(|(start, _)| *start);
            parts.into_iter().map(|(_, part)| part)
        };
        self.charts.iter().zip(0..).flat_map(of_chart).collect()
    }
}
