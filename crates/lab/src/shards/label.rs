//! `shard.json`: what a shard is part of, and once it is finished, a checksum of all that it holds.

use crate::folder::{self, LABEL, RUN_FILES, RUNS};
use crate::words;
use mindwright_core::{Diagnostic, Limits, Source, saved};
use serde::{Deserialize, Serialize};
use std::io::Read;
use std::path::Path;

/// It also stands for the way in which games are dealt to shards.
pub(super) const FORMAT: u64 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Label {
    pub format: u64,
    pub version: String,
    pub shard: u64,
    pub of: u64,
    pub scenario: String,
    /// Each option of the command, followed by its value.
    pub options: Vec<String>,
    pub runs: u64,
    pub seed: u64,
    /// That of the whole playtest.
    pub fingerprint: String,
    /// A checksum and a path for each file that its games read.
    pub sources: Vec<String>,
    pub checksum: Option<String>,
}

impl Label {
    pub fn read(folder: &Path) -> Result<Label, Diagnostic> {
        let path = folder.join(LABEL);
        let damaged = |why: &dyn std::fmt::Display| {
            Diagnostic::io("read", &path, why).help("play that shard again with `--overwrite`")
        };
        let source = Source::read(&path, &Limits::default())?;
        let json: serde_json::Value = serde_json::from_str(source.text()).map_err(|error| damaged(&error))?;
        if json["format"].as_u64().is_some_and(|format| format > FORMAT) {
            return Err(Diagnostic::error(format!("{} comes from a newer mindwright", folder.display())));
        }
        let label: Label = serde_json::from_value(json).map_err(|error| damaged(&error))?;
        super::Shard::new(label.shard, label.of).map_err(|problem| damaged(&problem.message))?;
        Ok(label)
    }

    pub fn write(&self, folder: &Path) -> Result<(), Diagnostic> {
        let path = folder.join(LABEL);
        let json = serde_json::to_string_pretty(self).map_err(|error| Diagnostic::io("write", &path, &error))?;
        saved::write_whole(&path, (json + "\n").as_bytes())
    }

    /// Of the rest of the label, the rows, and the files that runs wrote.
    pub fn sum(&self, folder: &Path) -> Result<String, Diagnostic> {
        let mut sums = vec![saved::checksum(&saved::encode(&Label { checksum: None, ..self.clone() }))];
        for name in [RUNS.to_owned()].into_iter().chain(folder::files_under(folder, RUN_FILES)?) {
            let (path, mut piece) = (folder.join(&name), name.into_bytes());
            let failed = |error: std::io::Error| Diagnostic::io("read", &path, &error);
            let mut file = std::fs::File::open(&path).map_err(failed)?;
            while !piece.is_empty() {
                sums.push(saved::checksum(&piece));
                piece.clear();
                file.by_ref().take(1 << 20).read_to_end(&mut piece).map_err(failed)?;
            }
        }
        Ok(format!("{:032x}", saved::checksum(&saved::encode(&sums))))
    }

    /// Whether it was finished, and has changed since.
    pub fn is_altered(&self, folder: &Path) -> Result<bool, Diagnostic> {
        self.checksum.as_ref().map_or(Ok(false), |checksum| Ok(*checksum != self.sum(folder)?))
    }

    /// The command that plays a shard of the same sweep, but for its `--out`.
    pub fn command(&self, shard: &str) -> String {
        let (runs, seed, shard) = (self.runs.to_string(), self.seed.to_string(), format!("{shard}/{}", self.of));
        let own = ["playtest", &self.scenario, "--runs", &runs, "--seed", &seed];
        words::command(own.into_iter().chain(self.options.iter().map(String::as_str)).chain(["--shard", &shard]))
    }
}
