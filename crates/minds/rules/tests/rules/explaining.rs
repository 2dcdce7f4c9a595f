//! What a character tells of itself, and whether "why not?" points at planted bugs.

use crate::house::{Player, blueprint, interface};
use mindwright_battery::Turn;
use mindwright_core::explain::{Detail, Inspection, Link, Outline, PartName, Wants};

const GUARD: &str = "I start as calm.
Listen: When I hear a noise, remember it.
Shoot: When I see an armed person and my ammo is above 5, shoot the person.
Flee: When I hear an alarm, become afraid.
Look (worth 9): When I remember a noise, go to its room.
Idle: Or, say \"hm\".
Chat: When I see a person, say \"hello\".
Heave: When I see a crate whose weight is above 10, rest.
While afraid:
    When I see a person, rest.";

fn step(text: &str, asked: &str, news: &str) -> (Player, Turn) {
    let mut player = Player::new(text);
    let why_not = Some(PartName { id: asked.into(), ..PartName::default() });
    player.rig.wants = Wants { why_not, ..Wants::notes(Detail::Reasons) };
    let changes = player.news(news);
    let turn = player.rig.turn(100, &changes).unwrap();
    (player, turn)
}

const NEWS: &str = "see 1 self ammo=2, see 2 person armed=true, see 3 crate weight=4, hear noise room=attic";

#[test]
fn why_not_points_at_each_planted_bug() {
    for (asked, summary, line, blame) in [
        ("shoot", "it says \"my ammo is above 5\", but the ammo is 2", 3, None),
        ("flee", "it says \"I hear an alarm\", but I hear no alarm", 4, None),
        ("idle", "it applied, but its rival look was worth more: ", 5, Some("look")),
        ("chat", "it applied, but look applied too, and outranks it", 7, Some("look")),
        ("heave", "it says \"I see a crate whose weight is above 10\", but I see only the crate #3: weight 4", 8, None),
        ("line-10", "it says \"while afraid\", but I am calm", 9, None),
    ] {
        let miss = step(GUARD, asked, NEWS).1.misses.remove(0);
        assert!(miss.summary.starts_with(summary), "{miss:?}");
        assert_eq!((miss.conditions.last().unwrap().at.as_ref().unwrap().line, miss.blame.as_deref()), (line, blame));
    }
    ["look", "listen"].into_iter().for_each(|asked| assert_eq!(step(GUARD, asked, NEWS).1.misses, []));
    let unlucky = step("When I see a person, with a 0% chance, rest.", "line-1", NEWS).1;
    assert_eq!(unlucky.misses[0].summary, "it applied, but lost its chance of 0%");

    let mut player = step(GUARD, "chat", NEWS).0;
    let later = player.rig.turn(200, &[]).unwrap();
    assert_eq!(later.misses[0].summary, "it applied, but I was following look, which it does not outrank");
}

#[test]
fn an_action_is_traced_through_a_memory_to_what_was_heard() {
    let (player, Turn { notes, .. }) = step(GUARD, "", NEWS);
    let mut at = notes.iter().position(|note| matches!(note.makes[..], [Link::Action(_)])).unwrap();
    let mut chain = vec![&*notes[at].text];
    while let Some(link) = notes[at].uses.first() {
        at = notes[..at].iter().rposition(|note| note.makes.contains(link)).unwrap();
        chain.push(notes[at].part.as_ref().unwrap_or(&notes[at].text));
    }
    assert_eq!(
        chain,
        ["starts go room=attic", "look", "remembers the noise: room attic", "listen", "hears the noise: room attic"]
    );
    let reason = notes.iter().find(|note| note.part.as_deref() == Some("look")).unwrap().reason.as_ref().unwrap();
    let worths: Vec<_> = reason.candidates.iter().map(|it| (&*it.terms[0].1, it.is_chosen)).collect();
    assert_eq!(worths, [("9.000", true), ("0.000", false)]);
    assert_eq!(reason.conditions[0].actual, "I remember the noise: room attic");

    let mut inspection = Inspection::new(&player.rig.symbols);
    player.rig.mind.inspect(&mut inspection);
    let memory = &inspection.stores.iter().find(|store| store.name == "memories").unwrap().items[0];
    assert_eq!([&*inspection.active[0].id, &memory.label, &memory.children[0].value], ["look", "noise", "attic"]);
}

#[test]
fn rules_that_share_a_label_or_a_line_have_ids_of_their_own() {
    let mut outline = Outline::default();
    let text = "Keep watch: When I see a door, rest.\nKeep watch: When I see a crate, rest.\nWhen I see a person, rest. Otherwise, rest.";
    blueprint(text, &interface(), &[]).outline(&mut outline);
    let ids: Vec<_> = outline.layers[0].parts.iter().map(|part| &*part.id).collect();
    assert_eq!(ids, ["keep-watch", "keep-watch:2", "line-3", "line-3:2"]);
}
