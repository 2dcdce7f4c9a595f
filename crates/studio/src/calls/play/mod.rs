//! A person plays a game. The page sends inputs and asks for frames, and all else happens here.

mod offer;
mod pacing;
mod session;

use super::{Calls, Reply};
use crate::opening::{Opening, Purpose};
use crate::studio::{Studio, lock};
use mindwright_core::{Device, Diagnostic, Map};
use mindwright_lab::{Guest, Visit, recordings_folder};
use serde::{Deserialize, Serialize};
use session::{Frame, Input, Session};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// Tabs close without a word, so only this many games are held.
const MOST_SESSIONS: usize = 16;
/// How often a waiting call looks for news, and how long it waits at most.
const GLANCE: Duration = Duration::from_millis(12);
const LONGEST_WAIT: Duration = Duration::from_millis(250);
/// The folder of people's results.
const PEOPLE: &str = "people";

pub fn register(calls: &mut Calls) {
    calls.add("play/offer", offer::offer);
    calls.add("play/start", start);
    calls.add("play/send", send);
    calls.add("play/wait", wait);
    calls.add("play/keep", keep);
    calls.add("play/leave", leave);
}

#[derive(Default)]
struct Sessions {
    /// The one that was used last is last.
    open: Mutex<Map<u32, Arc<Mutex<Session>>>>,
    started: Mutex<u32>,
    /// Held while a row is added.
    writing: Mutex<()>,
}

fn session(studio: &Studio, id: u32) -> Result<Arc<Mutex<Session>>, Diagnostic> {
    let sessions = studio.state::<Sessions>();
    let mut open = lock(&sessions.open);
    let found = open.shift_remove(&id).ok_or_else(|| Diagnostic::error("this game is gone").help("start another"))?;
    open.insert(id, found.clone());
    Ok(found)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Start {
    opening: Opening,
    seed: u64,
    role: String,
    /// By role, a file to play in place of the scenario's mind.
    #[serde(default)]
    minds: Map<String, String>,
    /// Whether the person is shown the whole scene, and so perhaps more than a mind in their seat perceives.
    #[serde(default)]
    sees_all: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Started {
    id: u32,
    agent: u32,
    /// The console's keys and phrases, each with the action that it stands for.
    keys: Vec<(String, mindwright_lab::Named)>,
    phrases: Vec<String>,
    takes_any_key: bool,
    has_screen: bool,
    frame: Frame,
}

/// The game starts paused.
fn start(studio: &Arc<Studio>, Start { opening, seed, role, minds, sees_all }: Start) -> Reply<Started> {
    offer::refuse_recording(studio, &opening)?;
    // Looking first means that no command is started for a game that cannot be played here.
    studio.open(&opening, Purpose::Look)?.check_has_seats("a person")?;
    let scenario = studio.open(&opening, Purpose::Run)?;
    let minds = minds.into_iter().map(|(role, file)| Ok((role, offer::shelve(studio, &scenario, &file)?)));
    let guest = Guest::new(&role, minds.collect::<Result<_, Diagnostic>>()?);
    let visit = Visit::new(scenario, guest, seed)?;
    let console = visit.console();
    let listed =
        |device| console.controls.iter().filter(move |it| it.device == device).filter_map(|it| it.only.clone());
    let keys = listed(Device::Key).filter_map(|key| visit.action_for(Device::Key, &key, [0.0; 2]).map(|it| (key, it)));
    let (keys, phrases) = (keys.collect(), listed(Device::Speech).collect());
    let takes_any_key = console.controls.iter().any(|it| it.device == Device::Key && it.only.is_none());
    let (agent, has_screen) = (visit.agent().0, !console.sights.is_empty());
    let (mut session, sessions) = (Session::new(visit, sees_all, Instant::now()), studio.state::<Sessions>());
    let (frame, mut id, mut open) = (session.frame(0), lock(&sessions.started), lock(&sessions.open));
    *id += 1;
    if open.len() >= MOST_SESSIONS {
        open.shift_remove_index(0);
    }
    open.insert(*id, Arc::new(Mutex::new(session)));
    Ok(Started { id: *id, agent, keys, phrases, takes_any_key, has_screen, frame })
}

#[derive(Deserialize)]
struct Asked {
    id: u32,
    /// How many of the game's events the page has.
    #[serde(default)]
    heard: usize,
    /// The version of its latest frame.
    #[serde(default)]
    version: u64,
    #[serde(default)]
    inputs: Vec<Input>,
}

fn send(studio: &Arc<Studio>, Asked { id, heard, inputs, .. }: Asked) -> Reply<Frame> {
    let (session, now) = (session(studio, id)?, Instant::now());
    let mut session = lock(&session);
    // A page that has lost its connection pauses first, and is not charged for the time since.
    if !matches!(inputs.first(), Some(Input::Pause(true))) {
        session.catch_up(now)?;
    }
    inputs.into_iter().try_for_each(|input| session.take(input))?;
    Ok(session.frame(heard))
}

/// Answers as soon as there is something new to show. The game's clock runs only while the page keeps asking.
fn wait(studio: &Arc<Studio>, Asked { id, heard, version, .. }: Asked) -> Reply<Frame> {
    let (session, began) = (session(studio, id)?, Instant::now());
    loop {
        let mut session = lock(&session);
        session.catch_up(Instant::now())?;
        if session.version() != version || began.elapsed() >= LONGEST_WAIT {
            return Ok(session.frame(heard));
        }
        drop(session);
        std::thread::sleep(GLANCE);
    }
}

#[derive(Deserialize)]
struct Keep {
    id: u32,
    person: String,
}

#[derive(Clone, Serialize)]
struct Kept {
    file: String,
    recording: String,
    command: Option<String>,
}

/// Adds an ended game to people's results, once.
fn keep(studio: &Arc<Studio>, Keep { id, person }: Keep) -> Reply<Kept> {
    let (session, sessions) = (session(studio, id)?, studio.state::<Sessions>());
    let (mut session, _alone) = (lock(&session), lock(&sessions.writing));
    if let Some(kept) = &session.kept {
        return Ok(kept.clone());
    }
    let (visit, folder) = (&session.visit, &studio.folder);
    visit.check_can_keep(person.trim())?;
    let stem = format!("{PEOPLE}/{}", visit.file_stem());
    // A file with other columns is of an earlier form of the scenario.
    let mut paths =
        (1..).map(|n| folder.resolve(&if n == 1 { format!("{stem}.csv") } else { format!("{stem}-{n}.csv") }));
    let path = paths.find(|path| !path.as_ref().is_ok_and(|path| !visit.fits(path))).expect("names do not run out")?;
    let named = |path: &Path| folder.name_of(&path.to_string_lossy());
    folder.resolve(&named(&path.with_file_name(recordings_folder(&path))))?;
    let made = std::fs::create_dir_all(path.parent().unwrap_or(&path));
    made.map_err(|error| Diagnostic::io("create", Path::new(PEOPLE), &error))?;
    let (recording, file) = (named(&path.with_file_name(visit.keep(person.trim(), &path)?)), named(&path));
    let kept = Kept { command: visit.command(&file), file, recording };
    Ok(session.kept.insert(kept).clone())
}

fn leave(studio: &Arc<Studio>, Asked { id, .. }: Asked) -> Reply<()> {
    lock(&studio.state::<Sessions>().open).shift_remove(&id);
    Ok(())
}
