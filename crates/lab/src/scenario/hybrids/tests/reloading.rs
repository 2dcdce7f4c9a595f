//! What a hybrid hands on when its scenario changes in the middle of a game.

use super::{Files, Story, WORKER, setup};
use mindwright_core::Time;
use mindwright_sim::Game;

const JOB: &str = "delegates.job.mind = 'job.steps'\n";
const FILES: Files = &[("main", "do job"), ("job", "do open target=#1; do succeed result=1")];

/// Changes the declaration at 50 ms. Gives the rest of the game, and what was dropped.
fn patched(old: (&str, Files), new: (&str, Files)) -> (Story, Vec<String>) {
    let [old, new] = [old, new].map(|(declared, files)| setup(&format!("{WORKER}{declared}"), files));
    let mut game = Game::new(&old, 1);
    game.play_until(Time::from_millis(50));
    let dropped = game.reload(&new).unwrap().handovers.remove(0).dropped;
    (Story::of(game), dropped)
}

#[test]
fn a_running_delegate_carries_on_among_new_layers() {
    let more = format!("delegates.early.mind = 'job.steps'\n{JOB}wrappers = [{{ mind = 'idle.steps' }}]");
    let (story, dropped) = patched((JOB, FILES), (&more, &[FILES[0], FILES[1], ("idle", "")]));
    assert_eq!((story.orders(), dropped), (String::new(), vec![]));
    assert_eq!(story.said("job", &["task"]), "50: +task; 50: task.name=job");
    assert_eq!(story.said("main", &["ended"]), "100: ended with 1");
}

#[test]
fn a_task_that_its_caller_has_forgotten_is_called_off() {
    let (story, dropped) = patched((JOB, FILES), (JOB, &[("main", "anew"), FILES[1]]));
    assert_eq!((story.orders(), dropped), ("0.050 s: cancel action 1".into(), vec!["its place".to_owned()]));
    assert_eq!(story.said("job", &[""]), "50: interrupted");
    assert_eq!(story.said("main", &["ended"]), "");
}

#[test]
fn a_task_whose_delegate_has_gone_fails() {
    let (story, dropped) = patched((JOB, FILES), ("delegates.other.mind = 'job.steps'", &[("main", ""), FILES[1]]));
    assert_eq!(dropped, ["all the state of `job`, which has no place now"]);
    assert_eq!(story.said("main", &["ended"]), "50: ended failed");
    assert_eq!(story.outcome.measures.metrics[1..4], [0.0, 0.0, 1.0], "its opening is cancelled");
}

#[test]
fn a_plain_mind_becomes_the_main_one_of_a_hybrid() {
    let main: Files = &[("main", "do open target=#1"), FILES[1]];
    let (story, dropped) = patched(("", main), (JOB, main));
    assert!(dropped.is_empty() && story.said("main", &["ended"]).starts_with("100: ended with"));
}

#[test]
fn stores_and_letters_are_kept_by_name() {
    let declared = |first: &str, b: &str| {
        format!(
            "blackboards.notes.entries = {{ {first} a = ['x', 'y'], b = '{b}', c = 'crate' }}\n\
             memories.seen = {{ attributes.n = 'number', threshold = 1 }}\n\
             [teams.all]\nroles = 'worker'\ndelay_ms = 80\nmessages.note = {{ {first} say = ['x', 'y'] }}"
        )
    };
    let old: Files = &[("main", "do set-notes a=y b=1 c=#2; do remember-seen n=4; do send-note say=y to=0")];
    let (story, dropped) =
        patched((&declared("", "number"), old), (&declared("new = ['w'],", "text"), &[("main", "")]));
    assert_eq!(dropped, ["the entry `b` of `notes`, which has gone or holds something else"]);
    assert_eq!(
        story.said("main", &["notes.", "seen.n", "-seen", "hears"]),
        "50: notes.a=y; 50: notes.c=#2; 50: seen.n=4; 80: hears note say=y sender=0; 136: -seen"
    );
}
