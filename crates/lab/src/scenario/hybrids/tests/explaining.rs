//! What blackboards, fading memories and teams tell a reader.

use super::playing::TEAM;
use super::{Files, WORKER, setup};
use mindwright_core::explain::{Detail, Wants};
use mindwright_core::{AgentId, Time};
use mindwright_sim::Game;

/// One agent's notes in a lane up to a millisecond, and then what its stores hold.
fn told(text: &str, files: Files, agent: u32, lane: &str, until: u64) -> [Vec<String>; 2] {
    let mut game = Game::new(&setup(text, files), 1);
    game.start_observing(Wants::notes(Detail::Notes), Some(AgentId(agent)));
    while game.next_time() <= Time::from_millis(until) && game.step() {}
    let (mut notes, mut held) = (Vec::new(), Vec::new());
    for thought in game.take_thoughts() {
        let own = thought.trace.notes.iter().filter(|note| note.lane == lane);
        notes.extend(own.map(|note| format!("{}: {}", thought.at.millis(), note.text)));
    }
    for store in game.inspect(AgentId(agent)).stores {
        held.extend(store.items.iter().map(|item| format!("{} {}: {}", store.name, item.label, item.value)));
    }
    [notes, held]
}

#[test]
fn a_blackboard_notes_each_change_and_shows_its_entries() {
    let text = format!("{WORKER}blackboards.notes.entries = {{ n = 'number' }}");
    let files: Files = &[("main", "do set-notes n=2; wait 100; do clear-notes")];
    assert_eq!(told(&text, files, 0, "stores", 50), [["0: does set-notes n=2"], ["main:notes n: 2"]]);
    let [notes, held] = told(&text, files, 0, "stores", 100);
    assert_eq!((&*notes[1], held.len()), ("100: does clear-notes", 0));
}

#[test]
fn a_fading_memory_says_when_an_item_will_go_and_notes_that_it_has() {
    let text = format!("{WORKER}memories.seen = {{ attributes.n = 'number', threshold = 1.0 }}");
    let files: Files = &[("main", "do remember-seen n=1")];
    // At first its age counts as 50 ms, and ln(0.05^-0.5) = 1.498. It falls below 1 after e^-2 s.
    let [_, held] = told(&text, files, 0, "stores", 0);
    assert!(held[0].starts_with("main:seen n=1") && held[0].contains("activation 1.498, fades at 0.136 s"), "{held:?}");
    let [notes, held] = told(&text, files, 0, "stores", 200);
    assert!(
        notes[1].starts_with("136: n=1") && notes[1].ends_with("fades from main:seen") && held.is_empty(),
        "{notes:?}"
    );
}

#[test]
fn a_teams_mail_is_noted_when_it_is_sent_and_when_it_comes() {
    let (text, files): (_, Files) =
        (format!("{TEAM}delay_ms = 200"), &[("captain", "do send-word n=1; do set-plan a=4"), ("private", "")]);
    assert_eq!(told(&text, files, 0, "team", 100), [["0: does send-word n=1"], ["team:plan a: 4"]]);
    assert!(told(&text, files, 1, "team", 100).iter().all(Vec::is_empty));
    let [notes, held] = told(&text, files, 1, "team", 200);
    assert!(notes[0].starts_with("200: receives word n=1"), "{notes:?}");
    assert_eq!(held, ["team:plan a: 4"]);
}
