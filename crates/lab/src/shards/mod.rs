//! A sweep in parts that need no word with one another, for batch schedulers.
//!
//! A shard's folder is a playtest's with only some of the rows, and with a label in place of the summary and report.

mod deal;
mod label;
mod merge;

pub use deal::Shard;
pub use merge::Shards;

use crate::folder::{self, Folder, LABEL};
use crate::playtest::Playtest;
use label::Label;
use mindwright_core::{Diagnostic, Diagnostics};
use std::path::{Path, PathBuf};

/// A shard that has been played to its end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlayedShard {
    /// Its own folder, inside the output folder.
    pub folder: PathBuf,
    pub games: u64,
    pub faulted: u64,
}

impl Playtest<'_> {
    /// Plays what one shard of the sweep lacks, into `shard-I-of-N` in the output folder. All shards may share that
    /// folder, which by default is `results/NAME-shards`. [`Playtest::merge`] makes the results from them.
    pub fn run_shard(mut self, shard: Shard) -> Result<PlayedShard, Diagnostics> {
        self.check()?;
        let (scenario, fingerprint) = (self.scenario, self.fingerprint());
        let parent = self.out.clone().unwrap_or_else(|| Path::new("results").join(format!("{}-shards", scenario.name)));
        let path = parent.join(format!("shard-{}-of-{}", shard.number, shard.of));
        let mut folder = Folder::claim(&path, scenario, &format!("{fingerprint} {shard}"), self.overwrite)?;
        let earlier = path.join(LABEL).exists().then(|| Label::read(&path)).transpose()?;
        if earlier.as_ref().map_or(Ok(false), |label| label.is_altered(&path))? {
            return Err(altered(&path).into());
        }
        let mut label = Label {
            format: label::FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            shard: shard.number,
            of: shard.of,
            scenario: scenario.reference.clone(),
            options: scenario.options.clone(),
            runs: self.runs,
            seed: self.seed,
            fingerprint,
            sources: Vec::new(),
            checksum: None,
        };
        label.write(&path)?;
        let tally = self.sweep(&mut folder, shard, false).inspect_err(|_| {
            // A shard that was finished stays so, if its rows have not been touched.
            let untouched = earlier.filter(|label| label.is_altered(&path).is_ok_and(|is_altered| !is_altered));
            untouched.iter().for_each(|label| _ = label.write(&path));
        })?;
        label.sources = folder::mark_lines(scenario);
        label.checksum = Some(label.sum(&path)?);
        label.write(&path)?;
        Ok(PlayedShard { folder: path, games: tally.games, faulted: tally.points.iter().map(|it| it.faulted).sum() })
    }
}

fn altered(folder: &Path) -> Diagnostic {
    Diagnostic::error(format!("{} has been altered since it was played", folder.display()))
        .help("play that shard again with `--overwrite`")
}
