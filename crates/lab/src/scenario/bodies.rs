//! Reads `body`, which puts eyes, ears and hands of some theory's around a mind.

use super::hybrids::mind_tables;
use mindwright_core::{Blueprint, Data, Diagnostic, Diagnostics, MindLoader, MindRequest, Registry, Setting};
use std::sync::Arc;

/// Loads the mind of `request`, inside `body` if it has one: a name, or a table with a `name`.
pub(super) fn load(
    registry: &Registry,
    request: &MindRequest<'_>,
    body: Option<&Setting>,
    problems: &mut Diagnostics,
) -> Option<Arc<dyn Blueprint>> {
    let mind = problems.keep(registry.mind(request.source.name()))?;
    let Some(body) = body else { return mind(request, problems) };
    load_around(registry, request, body, mind, problems)
}

/// Loads `body` around what `mind` loads.
pub(super) fn load_around(
    registry: &Registry,
    request: &MindRequest<'_>,
    body: &Setting,
    mind: MindLoader,
    problems: &mut Diagnostics,
) -> Option<Arc<dyn Blueprint>> {
    let bare = Setting { data: Data::Table(Vec::new()), span: body.span.clone() };
    let (name, table) = match &body.data {
        Data::Text(_) => (body, &bare),
        Data::Table(_) => (problems.keep(body.require("a body", "name"))?, body),
        _ => return problems.keep(Err(body.expected("a body's name such as \"epic\", or a table with `name`"))),
    };
    let loader = name.text().and_then(|text| registry.body(text)).map_err(|problem| problem.at(name.locate()));
    problems.keep(loader)?(request, table, mind, problems)
}

/// A body's movements end at times of their own, which an agent that runs only in turns would miss.
pub(super) fn check_pace(agent: &Setting) -> Result<(), Diagnostic> {
    let decision = agent.get("player").and_then(|player| player.get("decision_ms"));
    let has_body = || mind_tables(agent).iter().any(|table| table.get("body").is_some());
    match agent.get("pace_ms").into_iter().chain(decision).find(|time| !matches!(time.text(), Ok("own"))) {
        Some(time) if has_body() => {
            Err(time.error("an agent with a body keeps its own time").help("leave this out, or write \"own\""))
        }
        _ => Ok(()),
    }
}
