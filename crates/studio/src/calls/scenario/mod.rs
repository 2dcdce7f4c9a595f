//! What a scenario is made of, and what is wrong with it. Nothing here runs a command or Python.

mod roles;

use super::{Calls, Reply, skim};
use crate::catalogue::BUILT_IN;
use crate::opening::{Opening, Purpose, RECORDED};
use crate::studio::Studio;
use mindwright_core::{Diagnostics, Interface, Map, MindRequest, Role};
use mindwright_lab::{Choice, ParameterView, Scenario};
use roles::RoleView;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub fn register(calls: &mut Calls) {
    calls.add("scenario/describe", describe);
    calls.add("scenario/check-file", check_file);
    calls.add("scenario/owner", |studio, Named { file }| Ok(owner(studio, &file)));
}

#[derive(Serialize)]
struct Checked {
    /// Nothing if the scenario's own file has an error.
    description: Option<Description>,
    problems: Diagnostics,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Description {
    name: String,
    title: String,
    seed: u64,
    is_recording: bool,
    is_experiment: bool,
    /// Whether another program plays its games.
    is_outside: bool,
    /// Whether that program has yet to say what its roles have.
    is_guessed: bool,
    /// As the file has them.
    parameters: Vec<ParameterView>,
    /// With the given ones over those.
    values: Map<String, Choice>,
    metrics: Vec<MetricView>,
    roles: Vec<RoleView>,
    minds: Vec<MindView>,
    /// The scenario's own is first.
    files: Vec<FileView>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct MetricView {
    name: String,
    label: String,
    unit: String,
    yes_or_no: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct MindView {
    file: String,
    role: String,
    layer: Option<String>,
    is_playing: bool,
    sees: RoleView,
}

#[derive(Serialize)]
struct FileView {
    file: String,
    /// What locations call it, which differs only in a recording.
    source: String,
    /// From the scenario's folder.
    path: String,
}

fn describe(studio: &Arc<Studio>, opening: Opening) -> Reply<Checked> {
    let mut scenario = match studio.open_unset(&opening, Purpose::Look) {
        Ok(scenario) => scenario,
        Err(problems) => return Ok(Checked { description: None, problems: studio.tidy(&problems) }),
    };
    let (parameters, is_recording) = (scenario.parameter_views(), studio.is_recording(&opening.scenario));
    let mut problems = match (is_recording, scenario.is_experiment()) {
        (true, _) => scenario.check_defaults(),
        (false, true) => scenario.check_loading(),
        (false, false) => scenario.check(),
    };
    if !opening.parameters.is_empty() {
        opening.parameters.iter().for_each(|(name, value)| _ = problems.keep(scenario.set(name, &[value])));
        problems.absorb(scenario.check_defaults());
    }
    let file = |source: &str| match is_recording {
        true => format!("{RECORDED}{}|{source}", opening.scenario),
        false => studio.folder.name_of(source),
    };
    let (interface, own) = (scenario.interface(), scenario.source().name());
    let minds = scenario.cast_minds().into_iter().map(|mind| MindView {
        file: file(mind.source.name()),
        sees: RoleView::new(&mind.sees, &mind.symbols),
        role: mind.role,
        layer: mind.layer,
        is_playing: mind.is_playing,
    });
    let view =
        |path: &str, name: &str| FileView { file: file(name), source: studio.folder.name_of(name), path: path.into() };
    let sources = scenario.shelf().sources();
    let others = sources.iter().map(|(path, source)| view(path, source.name()));
    let metrics = interface.metrics.iter().cloned();
    let description = Description {
        name: scenario.name().into(),
        title: scenario.title().into(),
        seed: scenario.seed(),
        is_recording,
        is_experiment: scenario.is_experiment(),
        is_outside: interface.is_outside,
        is_guessed: !is_recording && studio.is_guessed(&opening),
        parameters,
        values: scenario.values(),
        metrics: metrics
            .map(|it| MetricView { name: it.name, label: it.label, unit: it.unit, yes_or_no: it.yes_or_no })
            .collect(),
        roles: interface.roles.iter().map(|role| RoleView::new(role, &interface.symbols)).collect(),
        minds: minds.collect(),
        files: [view(own.rsplit(['/', '\\']).next().unwrap_or(own), own)].into_iter().chain(others).collect(),
    };
    Ok(Checked { description: Some(description), problems: studio.tidy(&problems) })
}

#[derive(Deserialize)]
struct Loose {
    file: String,
    text: String,
    scenario: Option<String>,
}

/// Checks a file that the scenario does not use: a mind in the role that suits it best, or else in an open one.
fn check_file(studio: &Arc<Studio>, Loose { file, text, scenario }: Loose) -> Reply<Diagnostics> {
    let source = studio.source(&file, &Map::from_iter([(file.clone(), text)]))?;
    if file.to_lowercase().ends_with(".toml") {
        return Ok(Scenario::skim(&source).err().unwrap_or_default());
    } else if studio.catalogue.technique_of(&file).is_none() {
        return Ok(Diagnostics::default());
    }
    let open = |scenario| studio.open(&Opening { scenario, ..Opening::default() }, Purpose::Look).ok();
    if let Some(scenario) = scenario.and_then(open).filter(|scenario| !scenario.is_experiment()) {
        return Ok(studio.tidy(&scenario.check_mind(&source)));
    }
    let roles = vec![Role { name: "any".into(), open: true, ..Role::default() }];
    let (interface, mut problems) = (Interface { roles, ..Interface::default() }, Diagnostics::default());
    let shelf = Arc::new(studio.shelf_beside(&file, &Map::default())?);
    let request = MindRequest { limits: studio.limits, ..MindRequest::new(&source, &shelf, &interface) };
    (studio.catalogue.replaying)("").mind(&file)?(&request, &mut problems);
    Ok(studio.tidy(&problems))
}

#[derive(Deserialize)]
struct Named {
    file: String,
}

/// The scenario that `file` is, or the nearest that uses it, in its own folder or one above.
pub fn owner(studio: &Studio, file: &str) -> Option<String> {
    if let Some(built_in) = studio.catalogue.built_in(file).ok()? {
        return Some(format!("{BUILT_IN}{}", built_in.name));
    } else if let Some((recording, _)) = file.strip_prefix(RECORDED).and_then(|rest| rest.split_once('|')) {
        return Some(recording.into());
    } else if skim(studio, file).is_some() {
        return Some(file.into());
    }
    let (mut names, _) = studio.folder.list();
    names.retain(|name| file.starts_with(&name[..name.rfind('/').map_or(0, |at| at + 1)]));
    names.sort_by_key(|name| std::cmp::Reverse(name.matches('/').count()));
    names.into_iter().find(|name| {
        let Some((source, _)) = skim(studio, name) else { return false };
        match studio.open(&Opening { scenario: name.clone(), ..Opening::default() }, Purpose::Look) {
            Ok(scenario) => {
                scenario.check_loading();
                scenario.minds().iter().any(|used| studio.folder.name_of(used) == file)
            }
            Err(_) => file.rsplit('/').next().is_some_and(|own| source.text().contains(own)),
        }
    })
}
