//! What EPIC's rules tell of themselves, and whether "why not?" points at planted bugs.

use crate::cases::{load, nowhere};
use crate::minds::setup;
use mindwright_battery::{Rig, check_explaining};
use mindwright_core::Limits;
use mindwright_core::explain::{Detail, Inspection, Link, Note, PartName, Wants};
use mindwright_sim::Game;

const RULES: &str = "(Define Initial_memory_contents (Step Wait) (Size A 3) (Size B 4) (Seen A) (Seen B))
    (Misspelt If ((Size ?it ?size) (Step Wiat)) Then ())
    (Picky If ((Greater_than ?size 5) (Size A ?size)) Then ())
    (Shy If ((Not (Seen ?it)) (Size ?it 3)) Then ())
    (Lonely If ((Seen ?it) (If_only_one)) Then ())
    (Sound If ((Size ?it 4) (Seen ???)) Then ())";

#[test]
fn why_not_points_at_each_planted_bug() {
    let blueprint = load(RULES, &nowhere(), &[], Limits::default()).0.unwrap();
    for (asked, expected) in [
        ("Misspelt", Some(("it needs (Step Wiat), but the nearest item is (Step Wait)", 2))),
        ("Picky", Some(("it needs (Greater_than ?size 5), but ?size is 3", 3))),
        ("Shy", Some(("it needs (Not (Seen ?it)), but there is (Seen A)", 4))),
        ("Lonely", Some(("it needs (If_only_one), but there are 2 bindings", 5))),
        ("Sound", None),
    ] {
        let mut rig = Rig::new(&*blueprint, &nowhere(), 1);
        let why_not = Some(PartName { id: asked.into(), ..PartName::default() });
        rig.wants = Wants { why_not, ..Wants::notes(Detail::Reasons) };
        let turn = rig.step(50, &[]).unwrap();
        let found = turn.misses.first().map(|miss| (&*miss.summary, miss.conditions[1].at.as_ref().unwrap().line));
        assert_eq!(found, expected);
        let firing = turn.notes.iter().find_map(|note| note.reason.as_ref()).unwrap();
        assert_eq!(firing.conditions[0].actual, "there is (Size B 4)");
        let mut inspection = Inspection::new(&rig.symbols);
        rig.mind.inspect(&mut inspection);
        let sizes = inspection.stores[0].items.iter().find(|item| item.label == "Size").unwrap();
        assert_eq!([&*inspection.active[0].id, &sizes.children[1].label], ["Sound", "(Size B 4)"]);
    }
}

#[test]
fn an_input_is_traced_through_its_processor_to_a_rule_and_a_percept() {
    for (line, limb, sense) in [
        ("_ choice.prs world=choice memory=Respond,Manual trials=2 x=500", "manual", "visual"),
        ("_ choice.prs world=choice memory=Respond,Vocal stimulus=tone trials=2", "vocal", "auditory"),
        ("_ pointing.prs world=pointing moves=2", "manual", "visual"),
    ] {
        let setup = setup(line, true);
        check_explaining(&setup);
        let mut game = Game::new(&setup, 1);
        game.start_observing(Wants::notes(Detail::Notes), None);
        game.play();
        let notes: Vec<Note> = game.take_thoughts().into_iter().flat_map(|thought| thought.trace.notes).collect();
        let mut at = notes.iter().position(|note| matches!(note.makes[..], [Link::Action(_)])).unwrap();
        let mut lanes = vec![&*notes[at].lane];
        while let Some(cause) =
            notes[at].uses.iter().filter_map(|link| notes[..at].iter().rposition(|it| it.makes.contains(link))).next()
        {
            at = cause;
            lanes.push(&notes[at].lane);
        }
        assert!(lanes.starts_with(&[limb, limb, "cognitive"]) && lanes.ends_with(&[sense]), "{line}: {lanes:?}");
    }
}
