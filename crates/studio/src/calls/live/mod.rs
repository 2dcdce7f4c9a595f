//! A user's own game, watched while it runs.

mod host;

use super::watch::runs::{held, hold};
use super::{Calls, Reply};
use crate::opening::{Opening, Purpose};
use crate::studio::{Studio, lock};
use host::{Host, LiveGame, Options};
use mindwright_core::{Diagnostic, Diagnostics, Map};
use mindwright_lab::Played;
use mindwright_replay::Timeline;
use serde::{Deserialize, Serialize};
use std::sync::{Arc, Mutex};

/// Where the recordings that are kept go.
const FOLDER: &str = "recordings";

pub fn register(calls: &mut Calls) {
    calls.add("live/listen", listen);
    calls.add("live/status", |studio, Of { scenario }| Ok(status(studio, &scenario)));
    calls.add("live/close", |studio, Of { scenario }| host(studio, &scenario).map(|host| host.close()));
    calls.add("live/next", |studio, Of { scenario }| host(studio, &scenario).map(|it| lock(&it.state).ask_for_next()));
    calls.add("live/set", set);
    calls.add("live/watch", watch);
    calls.add("live/keep", keep);
    calls.add("live/launch", launch);
}

/// By scenario.
#[derive(Default)]
struct Hosts(Mutex<Map<String, Arc<Host>>>);

#[derive(Deserialize)]
struct Of {
    scenario: String,
}

fn host(studio: &Studio, scenario: &str) -> Reply<Arc<Host>> {
    let found = lock(&studio.state::<Hosts>().0).get(scenario).cloned();
    found.ok_or_else(|| Diagnostic::error("the studio has not listened for this scenario's game").into())
}

#[derive(Deserialize)]
struct Settings {
    opening: Opening,
    seed: Option<u64>,
    options: Options,
    #[serde(default)]
    port: u16,
}

fn listen(studio: &Arc<Studio>, settings: Settings) -> Reply<Option<Status>> {
    studio.open(&settings.opening, Purpose::Look)?.check_is_own_game()?;
    let (name, port) = (settings.opening.scenario.clone(), settings.port);
    let host = lock(&studio.state::<Hosts>().0).entry(name.clone()).or_default().clone();
    set(studio, settings)?;
    host.open(studio, port)?;
    Ok(status(studio, &name))
}

/// The parameters and the seed count from the next game.
fn set(studio: &Arc<Studio>, Settings { opening, seed, options, .. }: Settings) -> Reply<()> {
    let host = host(studio, &opening.scenario)?;
    let state = &mut *lock(&host.state);
    (state.opening, state.seed, state.options) = (Opening { drafts: Map::default(), ..opening }, seed, options);
    Ok(())
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    /// Nothing if it is not listening.
    port: Option<u16>,
    /// How many games are connected. One plays at a time.
    callers: usize,
    options: Options,
    games: Vec<GameView>,
    /// The game that was last opened, and its timeline's number.
    watched: Option<[u64; 2]>,
    problems: Diagnostics,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct GameView {
    number: u64,
    seed: u64,
    is_over: bool,
}

fn status(studio: &Studio, scenario: &str) -> Option<Status> {
    let host = host(studio, scenario).ok()?;
    let state = lock(&host.state);
    let watched = state.watched.iter().map(|(game, _)| game);
    let old = watched.filter(|game| state.games.iter().all(|it| it.number != game.number));
    let view = |it: &Arc<LiveGame>| GameView { number: it.number, seed: it.seed, is_over: it.played.get().is_some() };
    Some(Status {
        port: state.port,
        callers: state.callers.len(),
        options: state.options,
        games: old.chain(&state.games).map(view).collect(),
        watched: state.watched.as_ref().map(|(game, run)| [game.number, *run]),
        problems: studio.tidy(&state.problems),
    })
}

#[derive(Deserialize)]
struct Numbered {
    scenario: String,
    game: u64,
}

impl Numbered {
    fn find(&self, host: &Host) -> Result<Arc<LiveGame>, Diagnostic> {
        let state = lock(&host.state);
        let mut games = state.games.iter().chain(state.watched.iter().map(|(game, _)| game));
        let found = games.find(|it| it.number == self.game).cloned();
        found.ok_or_else(|| Diagnostic::error(format!("game {} is no longer kept", self.game)))
    }
}

/// Gives the number of a timeline that follows the game.
fn watch(studio: &Arc<Studio>, wanted: Numbered) -> Reply<u64> {
    let host = host(studio, &wanted.scenario)?;
    let (game, watched) = (wanted.find(&host)?, lock(&host.state).watched.clone());
    if let Some((_, run)) = watched.filter(|(old, run)| Arc::ptr_eq(old, &game) && held(studio, *run).is_ok()) {
        return Ok(run);
    }
    let scenario = Arc::new(game.scenario.with_loaders(game.taping.following())?);
    let run = hold(studio, Timeline::following(scenario, game.seed, game.rounds.clone())?);
    lock(&host.state).watched = Some((game, run));
    Ok(run)
}

/// Gives the recording's name.
fn keep(studio: &Arc<Studio>, wanted: Numbered) -> Reply<String> {
    let game = wanted.find(&*host(studio, &wanted.scenario)?)?;
    let unended = || Diagnostic::error("this game has not ended").help("wait for its end, or start the next");
    record(studio, game.scenario.name(), game.played.get().ok_or_else(unended)?.as_ref().map_err(Clone::clone)?)
}

#[derive(Deserialize)]
struct Launch {
    opening: Opening,
    seed: Option<u64>,
}

/// Plays one game as `run --record` does, with the scenario's own command, and gives the recording's name.
fn launch(studio: &Arc<Studio>, Launch { opening, seed }: Launch) -> Reply<String> {
    let scenario = studio.open(&opening, Purpose::Run)?;
    record(studio, scenario.name(), &scenario.play(seed)?)
}

fn record(studio: &Studio, name: &str, played: &Played) -> Reply<String> {
    let folder = studio.folder.resolve(FOLDER)?;
    std::fs::create_dir_all(&folder).map_err(|error| Diagnostic::io("create", &folder, &error))?;
    let mut files = (1..=u32::MAX).map(|number| format!("{name}-{number}.recording"));
    let file = files.find(|file| folder.join(file).symlink_metadata().is_err()).unwrap_or_default();
    let name = format!("{FOLDER}/{file}");
    played.record(studio.folder.resolve(&name)?)?;
    Ok(name)
}
