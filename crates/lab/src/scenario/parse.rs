//! Checks a scenario's document, and reports all that is wrong with it.

use super::{Axis, Goal, Parameter, Population, Scenario, document, parameters, setups};
use crate::table::OWN_COLUMNS;
use mindwright_core::{
    Diagnostic, Diagnostics, Interface, Limits, Map, Registry, Setting, Shelf, Source, WorldRequest,
};
use std::path::Path;
use std::sync::Arc;

const KEYS: &[&str] = &[
    "title",
    "runs",
    "seed",
    "time_limit_s",
    "world",
    "parameters",
    "population",
    "people",
    "profile",
    "human",
    "fit",
    "agents",
    "teams",
    "series",
    "sweep",
    "goal",
    "limits",
];

pub(super) fn scenario(
    reference: &str,
    source: Arc<Source>,
    shelf: Arc<Shelf>,
    registry: Registry,
    overrides: &[String],
    coming: &Map<String, String>,
) -> Result<Scenario, Diagnostics> {
    let (document, mut problems) = (document::read(&source)?, Diagnostics::default());
    document.allow_keys("a scenario", KEYS, &mut problems);
    let name = short_name(source.name());
    let title = document.get("title").and_then(|title| problems.keep(title.text())).unwrap_or(&name).to_owned();
    let mut whole =
        |key, least, default| document.get(key).and_then(|value| problems.keep(value.whole(least))).unwrap_or(default);
    let (runs, seed) = (whole("runs", 1, 100), whole("seed", 0, 1));
    let limits = limits(&document, overrides, &mut problems);
    let mut entries = |key| document.get(key).and_then(|table| problems.keep(table.table())).unwrap_or_default();
    let (declared, swept) = (entries("parameters"), entries("sweep"));
    let mut parameters: Vec<Parameter> =
        declared.iter().filter_map(|entry| Parameter::declare(entry, &mut problems)).collect();
    if parameters.len() < declared.len() {
        return Err(problems);
    }
    let mut axes = Vec::new();
    for entry in swept {
        let found = parameters::find_or_add(&mut parameters, &entry.key, &document);
        let Some(parameter) = problems.keep(found.map_err(|problem| problem.at(entry.locate()))) else { continue };
        if axes.iter().any(|axis: &Axis| axis.parameter == parameter) {
            problems.push(entry.error(format!("`{}` is swept twice", entry.key)));
            continue;
        }
        let Some(values) = parameters[parameter].axis(&entry.value, &mut problems) else {
            if parameter >= declared.len() {
                parameters.pop();
            }
            continue;
        };
        if parameter >= declared.len() {
            (parameters[parameter].default, parameters[parameter].span) = (values[0].clone(), entry.key_span.clone());
        }
        axes.push(Axis { parameter, values });
    }
    let defaults = parameters.iter().map(|parameter| parameter.default.clone()).collect();
    let command = ["command", "person_command", "python", "folder", "transport", "timeout_s"]
        .map(|key| document.get("world")?.get(key));
    let first = parameters.iter().map(|parameter| {
        let is_run = command.iter().flatten().any(|words| parameters::mentions(words, &parameter.name));
        let given = coming.get(&parameter.name).filter(|_| is_run).and_then(|value| parameter.read(value).ok());
        given.into_iter().flatten().next().unwrap_or_else(|| parameter.default.clone())
    });
    let stage = problems.keep(parameters::world(&document, &parameters, &first.collect())).and_then(|world| {
        setups::load_world(&registry, &WorldRequest { settings: &world, shelf: &shelf, limits }, &mut problems)
    });
    let Some(world) = stage else { return Err(problems) };
    let table = document.get("series").and_then(|it| problems.keep(parameters::fill(it, &parameters, &defaults)));
    let staging = super::series::read(table.as_ref(), None, &world, &limits, &mut problems);
    let (stage, series) = staging.unwrap_or((world.clone(), None));
    for key in ["agents", "teams", "series", "time_limit_s"].into_iter().filter(|_| stage.interface().is_experiment()) {
        if let Some(setting) = document.get(key) {
            let problem = setting.error(format!("an experiment takes no `{key}`"));
            problems.push(problem.help("its own code makes its models and runs them; `load_work` limits a run"));
        }
    }
    let is_taken = |name: &str| {
        let place = name.strip_suffix("_x").or(name.strip_suffix("_y"));
        OWN_COLUMNS.contains(&name) || stage.interface().places.iter().any(|it| Some(&*it.name) == place)
    };
    for entry in declared {
        if is_taken(&entry.key) || stage.interface().metrics.iter().any(|metric| metric.name == entry.key) {
            problems.push(
                entry.error(format!("`{}` is the name of a column of results", entry.key)).help("rename the parameter"),
            );
        }
    }
    for metric in stage.interface().metrics.iter().filter(|metric| is_taken(&metric.name)) {
        let problem = Diagnostic::error(format!("the table of results has a column `{}` already", metric.name));
        problems.push(problem.help("give the metric another name").at(document.get("world").and_then(Setting::locate)));
    }
    let goal = document.get("goal").and_then(|table| goal(table, &parameters, stage.interface(), &mut problems));
    if let Some(goal) = &goal {
        parameters[goal.vary].mixed = false;
        let swept = axes.iter().filter(|axis| axis.parameter == goal.vary).flat_map(|axis| &axis.values);
        for value in swept.filter(|value| value.number().is_none()) {
            let problem = Diagnostic::error(format!("a goal varies numbers, and the sweep has `{value}`"));
            problems.push(problem.at(parameters[goal.vary].span.as_ref().map(|span| span.locate())));
        }
    }
    let options = overrides.iter().flat_map(|limit| ["--limit".to_owned(), limit.clone()]).collect();
    let (reference, compiled) = (reference.to_owned(), Default::default());
    let mut population = Population::default();
    population.read(&document, &document, &mut parameters, &mut problems);
    let profiles = document.get("profile").map(Setting::several).unwrap_or_default().to_vec();
    let mut scenario = Scenario {
        reference,
        name,
        title,
        source,
        runs,
        seed,
        limits,
        parameters,
        axes,
        goal,
        population,
        calibration: None,
        human: Default::default(),
        fit_plan: Default::default(),
        profiles: Vec::new(),
        options,
        given: Default::default(),
        world,
        stage,
        series,
        course: None,
        guest: None,
        document,
        shelf,
        registry,
        compiled,
    };
    if let Some(table) = scenario.document.get("human").cloned() {
        scenario.read_human_options(&table, &mut problems);
    }
    if let Some(table) = scenario.document.get("fit").cloned() {
        scenario.read_fit_plan(&table, &mut problems);
    }
    for named in &profiles {
        let read = named.text().map_err(Into::into).and_then(|path| scenario.read_profile(path, Some(named)));
        problems.absorb(read.err().unwrap_or_default());
    }
    if problems.has_errors() {
        problems.absorb(scenario.check_sweep());
        return Err(problems);
    }
    Ok(scenario)
}

/// The file's own name, or its folder's if that says nothing.
fn short_name(file: &str) -> String {
    let path = std::path::absolute(Path::new(file)).unwrap_or_default();
    let stem = path.file_stem().filter(|stem| *stem != "scenario").or_else(|| path.parent()?.file_name());
    stem.map_or("scenario".into(), |stem| stem.to_string_lossy().into_owned())
}

fn limits(document: &Setting, overrides: &[String], problems: &mut Diagnostics) -> Limits {
    let mut limits = Limits::default();
    if let Some(table) = document.get("limits") {
        table.allow_keys("[limits]", &limits.by_name().map(|(name, _)| name), problems);
        for (name, limit) in limits.by_name() {
            *limit = table.get(name).and_then(|value| problems.keep(value.whole(1))).unwrap_or(*limit);
        }
    }
    problems.keep(limits.overridden(overrides)).unwrap_or(limits)
}

fn goal(table: &Setting, parameters: &[Parameter], interface: &Interface, problems: &mut Diagnostics) -> Option<Goal> {
    table.allow_keys("[goal]", &["metric", "target", "vary", "bounds"], problems);
    let metric = problems.keep(table.require("[goal]", "metric").and_then(|setting| {
        let (name, known) = (setting.text()?, interface.metrics.iter().map(|metric| &metric.name));
        known
            .clone()
            .position(|known| known == name)
            .ok_or_else(|| setting.error(format!("the world has no metric `{name}`")).suggest(name, known))
    }));
    let target = problems.keep(table.require("[goal]", "target").and_then(|setting| {
        match setting.number()? {
            share
                if metric.is_some_and(|metric| interface.metrics[metric].yes_or_no)
                    && !(share > 0.0 && share < 1.0) =>
            {
                Err(setting
                    .error("a target share of games must be above 0 and below 1")
                    .help("write 75% as 0.75, and \"always\" as 0.99"))
            }
            target => Ok(target),
        }
    }));
    let vary = problems.keep(table.require("[goal]", "vary").and_then(|setting| {
        let index = parameters::find(parameters, setting.text()?).map_err(|problem| problem.at(setting.locate()))?;
        parameters[index]
            .default
            .number()
            .map(|_| index)
            .ok_or_else(|| setting.error("a goal varies a parameter that is a number"))
    }));
    let bounds = table.get("bounds").map(|setting| match setting.list()? {
        [low, high] if low.number()? < high.number()? => Ok([low.number()?, high.number()?]),
        _ => Err::<_, Diagnostic>(setting.error("bounds are two numbers, the lower first")),
    });
    Some(Goal { bounds: problems.keep(bounds.transpose())?, metric: metric?, target: target?, vary: vary? })
}
