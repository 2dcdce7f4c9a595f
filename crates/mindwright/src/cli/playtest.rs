//! `playtest` and `merge`, with their progress bar.

use super::{Done, Failure, arguments, print, tell};
use crate::{Cluster, Diagnostic, Diagnostics, Playtest, Progress, Scenario, Shards, Summary};
use indicatif::{ProgressBar, ProgressStyle};
use std::path::{Path, PathBuf};
use std::time::Instant;

pub fn bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {human_pos}/{human_len}, {eta} left {prefix}");
    ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

pub fn show(bar: &ProgressBar, message: String, done: u64, total: u64) {
    if bar.message() != message || bar.length() != Some(total) {
        bar.set_message(message);
        bar.set_length(total);
        bar.reset_eta();
    }
    bar.set_position(done);
}

pub fn run(scenario: &Scenario, options: &arguments::Playtest, cluster: Option<Box<dyn Cluster>>) -> Done {
    let place = Place { out: options.out.as_deref(), overwrite: options.overwrite, jobs: options.jobs, cluster };
    if options.coverage && scenario.is_experiment() {
        let problem = Diagnostic::error("an experiment holds its own subjects, so it has no minds to cover");
        return Err(Failure::Usage(problem.help("leave out `--coverage`")));
    }
    let Some(shard) = options.shard else {
        let (summary, out) = watch(scenario, place, "Keeping", |playtest| sized(playtest, options).run())?;
        let concluded = conclude(scenario, (summary, out.clone()));
        return if options.coverage { cover(scenario, options, &out).and(concluded) } else { concluded };
    };
    let (played, _) = watch(scenario, place, "Keeping", |playtest| sized(playtest, options).run_shard(shard))?;
    print(format_args!("Shard {shard} is done: {}\n", played.folder.display()))?;
    tell("Once all the shards are done, give their output folder to `mindwright merge`.");
    if played.faulted > 0 { Err(Failure::Status(1)) } else { Ok(()) }
}

fn cover(scenario: &Scenario, options: &arguments::Playtest, out: &Path) -> Done {
    let (bar, path) = (bar(), out.join(mindwright_lab::COVERAGE));
    let playtest = sized(scenario.playtest(), options).on_progress(|progress| {
        if let Progress::Sweeping { done, games, .. } = progress {
            show(&bar, "Counting what runs".into(), done, games);
        }
    });
    let coverage =
        mindwright_replay::coverage(options.jobs.map(usize::from).into_iter().fold(playtest, Playtest::jobs));
    bar.finish_and_clear();
    let coverage = coverage?;
    mindwright_core::saved::write_whole(&path, coverage.to_csv().as_bytes())?;
    print(format_args!("{}Every part: {}\n", super::why_text::coverage(&coverage), path.display()))
}

pub fn merge(options: &arguments::Merge, cluster: Option<Box<dyn Cluster>>) -> Done {
    let place = Place { out: options.out.as_deref(), overwrite: options.overwrite, jobs: options.jobs, cluster };
    let shards = Shards::find(&options.shards)?;
    let scenario = crate::open_shards(&shards)?;
    conclude(&scenario, watch(&scenario, place, "Merged the shards. Using", |playtest| playtest.merge(&shards))?)
}

/// Where a playtest plays and writes.
struct Place<'a> {
    out: Option<&'a Path>,
    overwrite: bool,
    jobs: Option<u16>,
    cluster: Option<Box<dyn Cluster>>,
}

fn sized<'a>(playtest: Playtest<'a>, options: &arguments::Playtest) -> Playtest<'a> {
    options.seed.into_iter().fold(options.runs.into_iter().fold(playtest, Playtest::runs), Playtest::seed)
}

fn conclude(scenario: &Scenario, (summary, out): (Summary, PathBuf)) -> Done {
    let shown = if scenario.is_experiment() { "Charts" } else { "Charts and replays" };
    print(format_args!("{summary}\n{shown}: {}\n", out.join("report.html").display()))?;
    if summary.faulted > 0 { Err(Failure::Status(1)) } else { Ok(()) }
}

/// Shows the progress of `job`, and gives its result and its folder. `keeping` introduces the rows that it starts with.
fn watch<T>(
    scenario: &Scenario,
    place: Place,
    keeping: &str,
    job: impl FnOnce(Playtest) -> Result<T, Diagnostics>,
) -> Result<(T, PathBuf), Diagnostics> {
    let bar = bar();
    let (mut out, mut earlier, started) = (PathBuf::new(), 0, Instant::now());
    let mut searched = None;
    let (playing, noun, tally) = match scenario.is_experiment() {
        true => ("Running", "runs", "Runs done"),
        false if scenario.games_in_a_run() > 1 => ("Playing series", "series", "Series played"),
        false => ("Playing games", "games", "Games played"),
    };
    let show = |message: &str, done, total| show(&bar, message.into(), done, total);
    let mut playtest = scenario.playtest().overwrite(place.overwrite).on_progress(|progress| match progress {
        Progress::Warning(warning) => bar.suspend(|| tell(warning)),
        Progress::Started { folder, resumed } => {
            (out, earlier) = (folder.to_owned(), resumed);
            if resumed > 0 {
                tell(format_args!("{keeping} the {resumed} {noun} already in {}.", folder.display()));
            }
        }
        Progress::Sweeping { done, games, .. } => {
            show(playing, done, games);
            if done == games {
                let (played, seconds) = (games - earlier, started.elapsed().as_secs_f64());
                bar.suspend(|| {
                    tell(format_args!("{tally}: {played} in {seconds:.1} s, {:.0} a second.", played as f64 / seconds))
                });
            }
        }
        Progress::Searching { done, groups, games } => {
            if searched.replace(games).is_none() {
                bar.suspend(|| tell(format_args!("Searching for the goal, which may take thousands more {noun}.")));
            }
            show("Searching groups for the goal", done, groups);
            bar.set_prefix(format!("({games} {noun})"));
        }
        _ => {}
    });
    playtest = place.jobs.map(usize::from).into_iter().fold(playtest, Playtest::jobs);
    playtest = place.cluster.into_iter().fold(playtest, Playtest::cluster);
    let result = job(place.out.into_iter().fold(playtest, Playtest::out));
    bar.finish_and_clear();
    searched.into_iter().for_each(|games| tell(format_args!("{tally} in the search: {games}.")));
    Ok((result?, out))
}
