//! What an editor shows of a scenario: its parameters, and which file plays which part.

use super::hybrids::Troupe;
use super::{Choice, Point, Scenario, document, find_role, parameters};
use mindwright_core::{Diagnostics, MindLoader, MindRequest, Role, Setting, Source, Symbols};
use serde::Serialize;
use std::cell::Cell;
use std::sync::Arc;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ParameterView {
    pub name: String,
    pub label: String,
    pub unit: String,
    pub default: Choice,
    /// The words that it may be, if they are listed.
    pub choices: Vec<String>,
    pub least: Option<f64>,
    pub most: Option<f64>,
    /// Its values in the sweep. Empty if it is no axis.
    pub axis: Vec<Choice>,
    /// Whether the population draws it for each game.
    pub is_drawn: bool,
}

/// A mind's file in its place.
#[derive(Clone, Debug)]
pub struct CastMind {
    pub source: Arc<Source>,
    pub role: String,
    /// Its label, in a hybrid.
    pub layer: Option<String>,
    /// Whether it plays at the parameters' present values, and not only at another choice.
    pub is_playing: bool,
    /// The role as this mind has it: longer in a hybrid, and another inside a body.
    pub sees: Role,
    pub symbols: Symbols,
}

#[doc(hidden)]
impl Scenario {
    /// A scenario's file as it is written, with nothing loaded or checked.
    pub fn skim(source: &Arc<Source>) -> Result<Setting, Diagnostics> {
        document::read(source)
    }

    pub fn parameter_views(&self) -> Vec<ParameterView> {
        let views = self.parameters.iter().enumerate().map(|(index, parameter)| {
            let [least, most] = parameter.range.map(|bound| bound.is_finite().then_some(bound));
            let axis = self.axes.iter().find(|axis| axis.parameter == index);
            ParameterView {
                name: parameter.name.clone(),
                label: parameter.label.clone(),
                unit: parameter.unit.clone(),
                default: parameter.default.clone(),
                choices: parameter.choices.keys().cloned().collect(),
                least,
                most,
                axis: axis.map_or(Vec::new(), |axis| axis.values.clone()),
                is_drawn: self.drawn().any(|drawn| drawn == index),
            }
        });
        views.collect()
    }

    /// The minds that play, and then those that another value of one parameter would cast.
    pub fn cast_minds(&self) -> Vec<CastMind> {
        let used: Vec<&str> = self.mind_paths().flat_map(parameters::references).collect();
        let mut minds = self.minds_at(&self.defaults(), true).unwrap_or_default();
        for (index, parameter) in self.parameters.iter().enumerate().filter(|(_, it)| used.contains(&&*it.name)) {
            let swept = self.axes.iter().filter(|axis| axis.parameter == index).flat_map(|axis| axis.values.clone());
            for value in parameter.choices.keys().cloned().map(Choice::Word).chain(swept).take(256) {
                for mind in self.minds_at(&self.with(self.defaults(), index, value), false).unwrap_or_default() {
                    if minds.iter().all(|known| known.source.name() != mind.source.name()) {
                        minds.push(mind);
                    }
                }
            }
        }
        minds
    }

    /// What is wrong is passed over, since checking reports it.
    fn minds_at(&self, point: &Point, is_playing: bool) -> Option<Vec<CastMind>> {
        let filled = |key| parameters::fill(self.document.get(key)?, &self.parameters, point).ok();
        let (agents, teams) = (filled("agents")?, filled("teams"));
        let (agents, mut minds) = (agents.list().ok()?, Vec::new());
        let troupe = Troupe::read(agents, teams.as_ref(), &self.stage, self.limits, &mut Diagnostics::default());
        let interface = troupe.stage.interface();
        for agent in agents {
            let Some(index) = agent.get("role").and_then(|it| find_role(interface, it.text().ok()?).ok()) else {
                continue;
            };
            let layers = match troupe.outlines.get(&index) {
                Some(outline) => Vec::from_iter(
                    (outline.tables.iter().enumerate())
                        .map(|(layer, (label, table))| (Some(label.clone()), *table, outline.design.role(layer))),
                ),
                None => vec![(None, agent, &interface.roles[index])],
            };
            for (layer, table, role) in layers {
                let Some(path) = table.get("mind").and_then(|mind| mind.text().ok()) else { continue };
                let Ok(source) = self.shelf.read(path, &self.limits) else { continue };
                let request = MindRequest { path, role, ..MindRequest::new(&source, &self.shelf, interface) };
                let inside = table.get("body").and_then(|body| self.role_inside(body, &request));
                let (sees, symbols) = inside.unwrap_or_else(|| (role.clone(), interface.symbols.clone()));
                let role = interface.roles[index].name.clone();
                minds.push(CastMind { source, role, layer, is_playing, sees, symbols });
            }
        }
        Some(minds)
    }

    /// A body shows the role that it makes only to the loader of the mind inside, so it is given one that notes it.
    fn role_inside(&self, body: &Setting, request: &MindRequest<'_>) -> Option<(Role, Symbols)> {
        thread_local!(static NOTED: Cell<Option<(Role, Symbols)>> = const { Cell::new(None) });
        let note: MindLoader = |request, _| {
            NOTED.set(Some((request.role.clone(), request.interface.symbols.clone())));
            None
        };
        super::bodies::load_around(&self.registry, request, body, note, &mut Diagnostics::default());
        NOTED.take()
    }
}
