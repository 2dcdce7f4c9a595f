//! The worlds that another program plays, and where their frames come from.

use crate::opening::from_disk;
use mindwright_bridge::game::{Games, Visitor, guest};
use mindwright_core::{Diagnostic, Diagnostics, Registry};
use mindwright_lab::Scenario;
use std::path::Path;

fn with_games(registry: Registry, games: Games) -> Registry {
    registry.with_world("game", move |request, problems| games.load(request, problems))
}

/// They run what the scenario says, or connect to it.
pub(crate) fn live(registry: Registry) -> Registry {
    with_games(registry, Games::commanded()).with_world("jni", mindwright_bridge::jni::load)
}

/// They play a tape. A recording may come from anyone, so its scenario's command is never run, nor any Python.
pub(crate) fn replayed(registry: Registry, tape: &str) -> Registry {
    let (games, tape, same) = (Games::replayed(tape), tape.to_owned(), tape.to_owned());
    with_games(registry, games)
        .with_mind("py", |request, problems| {
            let message = format!("the mind {} is Python, which is never run from a recording", request.path);
            problems.keep(Err(Diagnostic::error(message).help("run its scenario with the same seed instead")))
        })
        .with_world("python", move |request, problems| guest::replay(&same, request, problems))
        .with_world("jni", move |request, problems| mindwright_bridge::jni::replay(request, &tape, problems))
}

/// Opens a scenario of the user's own game: with a copy that has connected by itself, or with a role that a person
/// plays, or both. `limits` and `assignments` are as for [`open_with`](crate::open_with).
#[doc(hidden)]
pub fn open_attended(
    scenario: &Path,
    visitor: Option<&Visitor>,
    person: Option<&str>,
    limits: &[String],
    assignments: &[String],
) -> Result<Scenario, Diagnostics> {
    let games = visitor.cloned().map_or_else(Games::commanded, Games::visited);
    let games = person.into_iter().fold(games, Games::with_person);
    let scenario = from_disk(scenario, attended(games), limits, assignments)?;
    scenario.check_is_own_game()?;
    Ok(scenario)
}

/// Every loader, with the user's own game from `games` and no other way.
pub(crate) fn attended(games: Games) -> Registry {
    with_games(crate::registry(), games).with_world("python", |request, problems| {
        let problem = request.settings.error("a world in Python has no window for a person, and does not connect");
        problems.keep(Err(problem.help("use `run` or `playtest`")))
    })
}
