//! Reading and saving the texts that the page edits.

use super::{Calls, Reply};
use crate::folder::{Saving, version_of};
use crate::opening::is_packaged;
use crate::studio::Studio;
use mindwright_core::{Diagnostic, Map, Source};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub fn register(calls: &mut Calls) {
    calls.add("files/read", read);
    calls.add("files/save", save);
    calls.add("files/versions", versions);
}

#[derive(Deserialize)]
struct Named {
    file: String,
}

/// A file that does not exist has no text and no version.
#[derive(Default, Serialize)]
struct Contents {
    text: String,
    version: Option<String>,
}

fn contents(file: &str, bytes: Option<Vec<u8>>) -> Reply<Contents> {
    let Some(bytes) = bytes else { return Ok(Contents::default()) };
    Ok(Contents { text: Source::decode(file, &bytes)?.text().into(), version: Some(version_of(&bytes)) })
}

fn read(studio: &Arc<Studio>, Named { file }: Named) -> Reply<Contents> {
    match is_packaged(&file) {
        true => contents(&file, Some(studio.source(&file, &Map::default())?.text().into())),
        false => contents(&file, studio.folder.read(&file, &studio.limits)?),
    }
}

#[derive(Deserialize)]
struct Save {
    file: String,
    text: String,
    /// That of the contents that were edited.
    version: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Outcome {
    Saved { version: String, became_utf8: bool },
    Conflict(Contents),
}

fn save(studio: &Arc<Studio>, Save { file, text, version }: Save) -> Reply<Outcome> {
    if is_packaged(&file) {
        return Err(Diagnostic::error(format!("{file} cannot be changed")).help("copy it into the folder").into());
    } else if text.contains('\0') {
        return Err(Diagnostic::error("a source cannot hold the character U+0000").help("delete it").into());
    }
    Ok(match studio.folder.save(&file, &text, version.as_deref(), &studio.limits)? {
        Saving::Saved { version, became_utf8 } => Outcome::Saved { version, became_utf8 },
        Saving::Changed(bytes) => Outcome::Conflict(contents(&file, bytes)?),
    })
}

#[derive(Deserialize)]
struct Several {
    files: Vec<String>,
}

/// In the order asked for.
fn versions(studio: &Arc<Studio>, Several { files }: Several) -> Reply<Vec<Option<String>>> {
    let version = |file: &String| studio.folder.read(file, &studio.limits).ok()?.as_deref().map(version_of);
    Ok(files.iter().map(version).collect())
}
