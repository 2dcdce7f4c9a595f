//! A mind must account for every action, and be no different for having been asked.

use mindwright_core::explain::{Detail, Link, Note, PartName, Wants};
use mindwright_core::{Order, Set};
use mindwright_sim::{Game, Setup, Thought};

const SEED: u64 = 1;
/// How many rounds of a game are looked at.
const ROUNDS: usize = 400;
/// How many parts of each role's mind are asked about.
const QUESTIONS: usize = 6;

/// Panics unless the minds of this setup outline their parts, note each action and their choices, and answer "why not?".
pub fn check_explaining(setup: &Setup) {
    let (unwatched, _) = observe(setup, None);
    let ask = |wants: Wants| {
        let (game, thoughts) = observe(setup, Some(wants.clone()));
        assert!(game.save() == unwatched.save(), "the state differs after {wants:?}");
        thoughts
    };
    let [plain, full] = [Wants::notes(Detail::Notes), Wants { text: true, ..Wants::notes(Detail::Reasons) }].map(ask);
    assert!(notes(&plain).all(|note| note.reason.is_none()), "a reason was given unasked");
    assert!(notes(&full).any(|note| note.reason.is_some()), "no note has a reason");
    for (plain, full) in plain.iter().zip(&full) {
        let bare = Vec::from_iter(full.trace.notes.iter().map(|note| Note { reason: None, ..note.clone() }));
        assert_eq!(plain.trace.notes, bare, "the notes depend on the detail, at {:?}", plain.at);
    }
    check_actions(&plain);
    for role in Set::from_iter(unwatched.agents().map(|agent| agent.role)) {
        let parts = parts_of(&unwatched, role);
        let plays = |thought: &&Thought| unwatched.agents().any(|it| it.id == thought.agent && it.role == role);
        let ran = plain.iter().filter(plays).flat_map(|thought| &thought.trace.notes);
        let mut ran = ran.filter_map(name_of);
        assert!(ran.any(|name| parts.contains(&name)), "no part of the outline of role {role} runs");
        for part in parts.iter().step_by(parts.len().div_ceil(QUESTIONS)) {
            let thoughts = ask(Wants { why_not: Some(part.clone()), ..Wants::notes(Detail::Notes) });
            assert!(notes(&thoughts).eq(notes(&plain)), "the notes change when {part:?} is asked about");
            for miss in thoughts.iter().flat_map(|thought| &thought.trace.misses) {
                assert!(!miss.summary.is_empty(), "{part:?}: {miss:?}");
                assert!(miss.conditions.iter().rev().skip(1).all(|it| it.holds), "{part:?}: {miss:?}");
            }
        }
    }
}

fn observe(setup: &Setup, wants: Option<Wants>) -> (Game, Vec<Thought>) {
    let mut game = Game::new(setup, SEED);
    wants.into_iter().for_each(|wants| game.start_observing(wants, None));
    for round in 0..ROUNDS {
        if !game.step() {
            break;
        } else if round % 20 == 0 {
            game.agents().for_each(|agent| _ = game.inspect(agent.id));
        }
    }
    let thoughts = game.take_thoughts();
    (game, thoughts)
}

fn notes(thoughts: &[Thought]) -> impl Iterator<Item = &Note> {
    thoughts.iter().flat_map(|thought| &thought.trace.notes)
}

fn name_of(note: &Note) -> Option<PartName> {
    Some(PartName { layer: note.layer.clone(), id: note.part_run()?.to_owned() })
}

fn parts_of(game: &Game, role: usize) -> Set<PartName> {
    let mut parts = Set::default();
    for layer in game.outline(role).layers {
        let name = |id: &String| PartName { layer: layer.name.clone(), id: id.clone() };
        for part in &layer.parts {
            assert!(part.at.is_some(), "{part:?} has no place");
            assert!(part.parent.iter().all(|parent| parts.contains(&name(parent))), "{part:?} is before its parent");
            assert!(parts.insert(name(&part.id)), "two parts have the id `{}`", part.id);
        }
    }
    parts
}

/// Each action has been made by a note by the time that it starts.
fn check_actions(thoughts: &[Thought]) {
    let mut made = Set::default();
    for Thought { agent, at, orders, trace, .. } in thoughts {
        made.extend(trace.notes.iter().flat_map(|note| &note.makes).map(|link| (agent.0, link.clone())));
        for order in orders {
            let Order::Start(action) = order else { continue };
            assert!(made.contains(&(agent.0, Link::Action(action.id))), "no note makes {action:?}, at {at:?}");
        }
    }
}
