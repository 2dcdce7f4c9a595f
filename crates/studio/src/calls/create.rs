//! New files and scenarios, and copies of the built-in ones.

use super::{Calls, Reply};
use crate::opening::{Opening, Purpose, is_packaged};
use crate::studio::Studio;
use mindwright_core::{Diagnostic, Map};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const SCENARIO_FILE: &str = "scenario.toml";

pub fn register(calls: &mut Calls) {
    calls.add("create/file", file);
    calls.add("create/scenario", scenario);
    calls.add("create/copy", copy);
}

#[derive(Deserialize)]
struct NewFile {
    file: String,
}

/// A mind starts as its technique's blank.
fn file(studio: &Arc<Studio>, NewFile { file }: NewFile) -> Reply<()> {
    let is_plain =
        |part: &str| !part.is_empty() && !part.contains(|c: char| c.is_control() || "\\:*?\"<>|".contains(c));
    if is_packaged(&file) || !file.split('/').all(is_plain) {
        let problem = Diagnostic::error(format!("`{file}` cannot be a file's name"));
        return Err(problem.help("write a path from the opened folder, such as minds/guard.xml").into());
    }
    let text = studio.catalogue.technique_of(&file).map_or("", |technique| technique.blank);
    Ok(studio.folder.create(&[(file, text.into())])?)
}

#[derive(Deserialize)]
struct NewScenario {
    title: String,
    world: String,
    /// Of the mind's file.
    extension: String,
}

#[derive(Serialize)]
struct Created {
    scenario: String,
    mind: String,
}

/// Makes a folder with a scenario and a blank mind, if that technique can play that world.
fn scenario(studio: &Arc<Studio>, NewScenario { title, world, extension }: NewScenario) -> Reply<Created> {
    let starters = studio.catalogue.starters;
    let starter = starters.iter().find(|starter| starter.world == world).ok_or_else(|| {
        Diagnostic::error(format!("there is no world `{world}`")).suggest(&world, starters.iter().map(|it| it.world))
    })?;
    let title: String = title.trim().chars().filter(|c| !c.is_control()).collect();
    let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem: String = Vec::from_iter(words).join("-").to_lowercase().chars().take(48).collect();
    if stem.is_empty() {
        return Err(Diagnostic::error("the name needs a letter or a digit").into());
    }
    let technique = studio.catalogue.techniques.iter().find(|it| it.extensions.contains(&&*extension));
    let technique = technique.ok_or_else(|| Diagnostic::error(format!("no technique has .{extension} files")))?;
    let (folder, mind) = (studio.folder.free_name(&stem), format!("{stem}.{extension}"));
    // JSON's way of quoting a text is also TOML's.
    let text = format!("title = {}\n{}", serde_json::json!(title), starter.scenario.replace("MIND", &mind));
    let files = [(SCENARIO_FILE, &*text), (&*mind, technique.blank)].into_iter().chain(starter.files.iter().copied());
    let files: Vec<_> = files.map(|(path, text)| (format!("{folder}/{path}"), text.to_owned())).collect();
    let scenario = files[0].0.clone();
    let opening = Opening { scenario: scenario.clone(), drafts: files.iter().cloned().collect(), ..Opening::default() };
    if let Some(problem) = studio.open(&opening, Purpose::Look)?.check_defaults().first_error() {
        let problem = format!("{} cannot play in {}: {}", technique.label, starter.label, problem.message);
        return Err(Diagnostic::error(problem).help("choose another technique or world").into());
    }
    studio.folder.create(&files)?;
    Ok(Created { scenario, mind: files[1].0.clone() })
}

#[derive(Deserialize)]
struct Original {
    /// A built-in scenario, or any of its files.
    scenario: String,
}

#[derive(Serialize)]
struct Copied {
    scenario: String,
    /// The new name of each file, by its old one.
    files: Map<String, String>,
}

fn copy(studio: &Arc<Studio>, Original { scenario }: Original) -> Reply<Copied> {
    let built_in = studio.catalogue.built_in(&scenario)?;
    let built_in = built_in.ok_or_else(|| Diagnostic::error(format!("{scenario} is not built in")))?;
    let folder = studio.folder.free_name(built_in.name);
    let paths = [SCENARIO_FILE].into_iter().chain(built_in.files.iter().map(|(path, _)| *path));
    let (mut moved, mut files) = (Map::default(), Vec::new());
    for ((old, text), path) in built_in.texts().zip(paths) {
        moved.insert(old, format!("{folder}/{path}"));
        files.push((format!("{folder}/{path}"), text.to_owned()));
    }
    studio.folder.create(&files)?;
    Ok(Copied { scenario: format!("{folder}/{SCENARIO_FILE}"), files: moved })
}
