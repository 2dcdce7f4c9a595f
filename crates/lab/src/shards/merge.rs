//! Checks that some shards are one whole sweep, and puts their rows back in order.

use super::deal::Deal;
use super::label::Label;
use crate::folder::{self, LABEL, RUN_FILES, RUNS};
use crate::playtest::Playtest;
use crate::scenario::Scenario;
use crate::summary::Summary;
use crate::tally::Tally;
use crate::{calls, outside, table};
use mindwright_core::{Diagnostic, Diagnostics, Map, Set};
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// All the shards of one sweep, each finished and as it was written.
#[derive(Clone, Debug)]
pub struct Shards(Vec<(PathBuf, Label)>);

/// The folder itself if it is a shard's, or else those in it that are.
fn shards_in(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    if folder.join(LABEL).exists() {
        return Ok(vec![folder.to_owned()]);
    }
    let entries = std::fs::read_dir(folder).map_err(|error| Diagnostic::io("read", folder, &error))?;
    let mut found = Vec::from_iter(entries.flatten().map(|it| it.path()).filter(|path| path.join(LABEL).exists()));
    found.sort();
    let none = || Diagnostic::error(format!("{} holds no shard", folder.display()));
    if found.is_empty() { Err(none().help("give the `--out` of `playtest --shard I/N`")) } else { Ok(found) }
}

/// Such as `2,5-7`, which is also how a Slurm array is written.
fn ranges(numbers: &[u64]) -> String {
    let ranges = numbers.chunk_by(|one, next| one + 1 == *next).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    Vec::from_iter(ranges).join(",")
}

fn foreign(folder: &Path, label: &Label, usual: &Label) -> Diagnostic {
    let why = if label.version != usual.version {
        format!("mindwright {} played it, and {} the others", label.version, usual.version)
    } else if label.command("I") != usual.command("I") {
        format!("it is from `{}`, and the others from `{}`", label.command("I"), usual.command("I"))
    } else {
        "it was played from other sources than the others".into()
    };
    Diagnostic::error(format!("{} is a shard of another sweep: {why}", folder.display()))
        .help("leave it out, or play it again with `--overwrite`")
}

impl Shards {
    /// Each folder is a shard's own, or holds some of those. Every shard that is missing, repeated, unfinished, altered
    /// or of another sweep than most is an error.
    pub fn find(folders: &[impl AsRef<Path>]) -> Result<Shards, Diagnostics> {
        let (mut problems, mut sweeps) = (Diagnostics::default(), Map::<_, Vec<(PathBuf, Label)>>::default());
        for folder in folders {
            for path in problems.keep(shards_in(folder.as_ref())).unwrap_or_default() {
                let Some(label) = problems.keep(Label::read(&path)) else { continue };
                sweeps.entry((label.fingerprint.clone(), label.of)).or_default().push((path, label));
            }
        }
        sweeps.sort_by(|_, one, _, other| other.len().cmp(&one.len()));
        let mut sweeps = sweeps.into_values();
        let Some(mut shards) = sweeps.next() else {
            return Err(if problems.is_empty() { Diagnostic::error("no shards were given").into() } else { problems });
        };
        shards.sort_by_key(|(_, label)| label.shard);
        let (usual, of) = (&shards[0].1, shards[0].1.of);
        sweeps.flatten().for_each(|(path, label)| problems.push(foreign(&path, &label, usual)));
        for same in shards.chunk_by(|one, other| one.1.shard == other.1.shard).filter(|same| same.len() > 1) {
            let places = Vec::from_iter(same.iter().map(|(path, _)| path.display().to_string())).join(" and ");
            let problem = Diagnostic::error(format!("shard {} of {of} is repeated: {places}", same[0].1.shard));
            problems.push(problem.help("give only one of them"));
        }
        for (path, label) in &shards {
            if label.checksum.is_none() {
                let help =
                    format!("if it is not still running, resume it: {}", label.command(&label.shard.to_string()));
                problems.push(Diagnostic::error(format!("{} is unfinished", path.display())).help(help));
            } else if problems.keep(label.is_altered(path)) == Some(true) {
                problems.push(super::altered(path));
            }
        }
        let present = Set::from_iter(shards.iter().map(|(_, label)| label.shard));
        let (message, which) = match &*Vec::from_iter((1..=of).filter(|number| !present.contains(number))) {
            [] => return if problems.is_empty() { Ok(Shards(shards)) } else { Err(problems) },
            [one] => (format!("shard {one} of {of} is missing"), one.to_string()),
            many => (format!("shards {} of {of} are missing", ranges(many)), "I".into()),
        };
        problems.push(Diagnostic::error(message).help(format!("play what is missing: {}", usual.command(&which))));
        Err(problems)
    }

    /// The scenario, as their command named it.
    pub fn scenario(&self) -> &str {
        &self.0[0].1.scenario
    }

    /// Refuses shards that cannot be opened again from their labels alone.
    pub fn check_are_named(&self) -> Result<(), Diagnostic> {
        if calls::is_call(&self.0[0].1.command("I")) {
            let problem = Diagnostic::error("these shards were played from objects in Python, which they do not hold");
            return Err(
                problem.help("give `mindwright.merge` the same `scenario`, `parameters`, `profiles` and `human`")
            );
        }
        Ok(())
    }

    /// The values that their command gave to an option: `--set`, `--profile`, `--human` or `--limit`.
    pub fn option(&self, name: &str) -> Vec<String> {
        self.0[0].1.options.chunks_exact(2).filter(|pair| pair[0] == name).map(|pair| pair[1].clone()).collect()
    }

    /// Refuses a playtest that would have given other rows.
    pub(crate) fn check_are_of(&self, scenario: &Scenario, fingerprint: &str) -> Result<(), Diagnostic> {
        let ((path, label), version) = (&self.0[0], env!("CARGO_PKG_VERSION"));
        let differs = |(path, label): &(PathBuf, Label)| {
            let line = label.sources.iter().find(|line| !folder::is_unchanged(line, scenario))?;
            Some((path.clone(), format!("another {}", line.split_once(' ').map_or(line.as_str(), |(_, name)| name))))
        };
        let (path, what) = match self.0.iter().find_map(differs) {
            _ if label.version != version => (path.clone(), format!("mindwright {}", label.version)),
            Some(difference) => difference,
            None if label.fingerprint != fingerprint => (path.clone(), "another scenario or other settings".into()),
            None => return Ok(()),
        };
        let problem = Diagnostic::error(format!("{} was played with {what} than the merge has", path.display()));
        Err(problem.help("merge with what the shards were played with, or play them again with `--overwrite`"))
    }

    /// Where the sources do not settle the games, plays a few of each shard again, and refuses those that differ.
    pub(crate) fn check_play_alike(&self, playtest: &Playtest) -> Result<(), Diagnostics> {
        let (scenario, mut problems) = (playtest.scenario, Diagnostics::default());
        if !scenario.may_change_unseen() {
            return Ok(());
        }
        for (folder, label) in &self.0 {
            let (path, mut tally) = (folder.join(RUNS), Tally::new(scenario));
            let file = File::open(&path).map_err(|error| Diagnostic::io("read", &path, &error))?;
            playtest.resume(&file, &path, super::Shard::new(label.shard, label.of)?, None, &mut tally)?;
            let Some(has_changed) = outside::has_changed(scenario, &tally, self.0.len())? else { return Ok(()) };
            if has_changed {
                let problem = Diagnostic::error(format!("the game no longer plays as it did for {}", folder.display()));
                problems.push(problem.help("merge with the build that played it, or play it again with `--overwrite`"));
            }
        }
        if problems.is_empty() { Ok(()) } else { Err(problems) }
    }

    /// Refuses an output folder whose rows the merge has yet to read.
    pub(crate) fn check_none_is(out: &Path) -> Result<(), Diagnostic> {
        if out.join(LABEL).exists() {
            let problem = Diagnostic::error(format!("{} is a shard's own folder", out.display()));
            return Err(problem.help("give another folder with `--out`"));
        }
        Ok(())
    }

    /// Writes the whole sweep's `runs.csv`, whole or not at all, and the files that its runs wrote.
    pub(crate) fn gather(&self, playtest: &Playtest, into: &Path) -> Result<(), Diagnostic> {
        for (folder, _) in &self.0 {
            for name in folder::files_under(folder, RUN_FILES)? {
                let (from, to) = (folder.join(&name), into.join(&name));
                let copied =
                    to.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::copy(from, &to));
                copied.map_err(|error| Diagnostic::io("write", &to, &error))?;
            }
        }
        let (path, partial) = (into.join(RUNS), into.join(RUNS).with_added_extension("partial"));
        let gathered = self
            .interleave(playtest, &partial)
            .and_then(|()| std::fs::rename(&partial, &path).map_err(|error| Diagnostic::io("write", &path, &error)));
        gathered.inspect_err(|_| _ = std::fs::remove_file(&partial))
    }

    fn interleave(&self, playtest: &Playtest, path: &Path) -> Result<(), Diagnostic> {
        let failed = |error: io::Error| Diagnostic::io("write", path, &error);
        let (header, deal) = (table::header(playtest.scenario), Deal::new(self.0.len() as u64, playtest.runs));
        let rows = |(folder, _): &(PathBuf, Label)| Reopened { path: folder.join(RUNS), at: header.len() as u64 };
        let mut tables = Vec::from_iter(self.0.iter().map(rows).map(BufReader::new));
        let (mut out, mut line) = (BufWriter::new(File::create(path).map_err(failed)?), Vec::new());
        out.write_all(header.as_bytes()).map_err(failed)?;
        for (shard, games) in (0..playtest.scenario.size()).flat_map(|point| deal.turns(point)) {
            playtest.pool.stop.check()?;
            for _ in 0..games {
                line.clear();
                match tables[shard].read_until(b'\n', &mut line) {
                    Ok(_) if line.ends_with(b"\n") => out.write_all(&line).map_err(failed)?,
                    Ok(_) => return Err(super::altered(&self.0[shard].0)),
                    Err(error) => return Err(Diagnostic::io("read", &tables[shard].get_ref().path, &error)),
                }
            }
        }
        out.flush().and_then(|()| out.get_ref().sync_data()).map_err(failed)
    }
}

/// A file that is open only during each read, since there may be more shards than a process can have open.
struct Reopened {
    path: PathBuf,
    at: u64,
}

impl Read for Reopened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.at))?;
        file.read(buffer).inspect(|count| self.at += *count as u64)
    }
}

impl Playtest<'_> {
    /// As [`Playtest::run`], but the sweep's rows, and its runs and seed, are those of the shards. The scenario must be
    /// as it was for them. The search for a goal is made now.
    pub fn merge(self, shards: &Shards) -> Result<Summary, Diagnostics> {
        let label = &shards.0[0].1;
        self.runs(label.runs).seed(label.seed).run_from(Some(shards))
    }
}
