//! What there is to open. Scenarios are only skimmed here, and never loaded.

use super::{Calls, Reply};
use crate::catalogue::{BUILT_IN, Starter, Technique};
use crate::studio::Studio;
use mindwright_core::{Data, Map, Set, Setting, Source};
use mindwright_lab::Scenario;
use serde::Serialize;
use serde::de::IgnoredAny;
use std::sync::Arc;

/// Those of the files that are listed and are not minds.
const OTHER_EXTENSIONS: [&str; 3] = ["toml", "csv", "py"];

pub fn register(calls: &mut Calls) {
    calls.add("workspace/list", list);
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Workspace {
    root: String,
    files: Vec<String>,
    /// False if the folder has too many files to look at them all.
    is_whole: bool,
    scenarios: Vec<Card>,
    recordings: Vec<String>,
    built_ins: Vec<Card>,
    techniques: &'static [Technique],
    starters: &'static [Starter],
}

#[derive(Serialize)]
struct Card {
    scenario: String,
    title: String,
    about: String,
    /// Empty for a user's own game.
    world: String,
    techniques: Vec<&'static str>,
}

fn list(studio: &Arc<Studio>, _: IgnoredAny) -> Reply<Workspace> {
    let (catalogue, (names, is_whole)) = (&studio.catalogue, studio.folder.list());
    let (files, others): (Vec<String>, Vec<String>) = names.into_iter().partition(|name| {
        let extension = name.rsplit_once('.').unwrap_or_default().1.to_lowercase();
        catalogue.technique_of(name).is_some() || OTHER_EXTENSIONS.contains(&&*extension)
    });
    let scenarios = files.iter().filter_map(|name| {
        let (source, document) = skim(studio, name)?;
        let remark = source.text().lines().next().and_then(|line| line.strip_prefix('#'));
        Some(card(studio, name.clone(), remark.unwrap_or_default().trim(), &document))
    });
    let built_ins = catalogue.built_ins.iter().filter_map(|built_in| {
        let document = Scenario::skim(&Source::new(built_in.name, built_in.scenario)).ok()?;
        Some(card(studio, format!("{BUILT_IN}{}", built_in.name), built_in.about, &document))
    });
    Ok(Workspace {
        root: studio.folder.root().display().to_string(),
        is_whole,
        scenarios: scenarios.collect(),
        recordings: others.into_iter().filter(|name| studio.is_recording(name)).collect(),
        built_ins: built_ins.collect(),
        techniques: catalogue.techniques,
        starters: catalogue.starters,
        files,
    })
}

/// A file's text and settings, if it is meant as a scenario. One that is not TOML just now has no settings.
pub fn skim(studio: &Studio, name: &str) -> Option<(Arc<Source>, Setting)> {
    let source = name.to_lowercase().ends_with(".toml").then(|| studio.source(name, &Map::default()).ok())??;
    let document = match Scenario::skim(&source) {
        Ok(document) => document.get("world").is_some().then_some(document),
        Err(_) => source.text().contains("[world").then(|| Setting::new(Data::Table(Vec::new()))),
    };
    Some((source, document?))
}

fn card(studio: &Studio, scenario: String, about: &str, document: &Setting) -> Card {
    let text = |setting: Option<&Setting>| Some(setting?.text().ok()?.to_owned());
    let (mut techniques, mut unread) = (Set::default(), vec![document]);
    while let Some(setting) = unread.pop() {
        match &setting.data {
            Data::Text(path) => techniques.extend(studio.catalogue.technique_of(path).map(|it| it.label)),
            Data::List(items) => unread.extend(items.iter().rev()),
            Data::Table(entries) => unread.extend(entries.iter().rev().map(|entry| &entry.value)),
            _ => {}
        }
    }
    Card {
        title: text(document.get("title")).unwrap_or_else(|| scenario.clone()),
        scenario,
        about: about.into(),
        world: text(document.get("world").and_then(|world| world.get("name"))).unwrap_or_default(),
        techniques: techniques.into_iter().collect(),
    }
}
