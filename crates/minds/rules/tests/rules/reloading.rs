//! A character goes on under a changed file.

use crate::house::{Player, blueprint, interface};
use mindwright_core::ActionId;

fn reload(player: &mut Player, rules: &str) -> (Vec<ActionId>, Vec<String>) {
    player.rig.reload(&*blueprint(rules, &interface(), &[])).unwrap()
}

#[test]
fn it_stays_in_the_middle_of_a_rule_that_has_not_changed() {
    let rules = "The count starts at 0. When I see a person, add 1 to the count.
                 While calm: When I see a person, become alert.
                 While alert: When I see a person, rest, then go to their room with speed the count.";
    let mut player = Player::new(rules);
    assert_eq!(player.play("0: see 1 person room=hall | 100:"), "50 rest");
    let patched = format!("The lives starts at 3. When the lives is 0, become ghostly.\n{rules}");
    assert_eq!(reload(&mut player, &patched), (vec![ActionId(0)], vec![]));
    assert_eq!(player.play("200: see 1 person room=attic | 300: done 0"), "300 go room=attic speed=1");
}

#[test]
fn memories_keep_their_history_and_fade_by_the_new_span() {
    let rules = |span| {
        format!("The memory span is {span} s. When I hear a noise, remember it. When I remember no noise, rest.")
    };
    let news = "0: hear noise | 3000: hear noise | 4000:";
    let (mut patched, mut unbroken) = (Player::new(&rules(5)), Player::new(&rules(8)));
    _ = (patched.play(news), unbroken.play(news));
    assert_eq!(reload(&mut patched, &rules(8)), (vec![], vec![]));
    let wanted = unbroken.play("4000: | 90000:");
    assert_eq!((patched.play("4000: | 90000:"), wanted.is_empty()), (wanted, false));
}

#[test]
fn a_labelled_rule_keeps_its_worth_through_an_edit() {
    let mut player = Player::new("The curiosity is 0. Nap (worth 1): rest. Or look around.");
    assert_eq!(player.play("0: | 1000: reward -19"), "0 rest");
    let (kept, dropped) = reload(&mut player, "The curiosity is 0. Nap (worth 1): go to hall. Or look around.");
    assert_eq!((kept, dropped.len()), (vec![], 1));
    assert_eq!(player.play("1100:"), "1100 look-around");
}

#[test]
fn a_rival_keeps_its_worth_when_only_the_other_is_edited() {
    let mut player = Player::new("The curiosity is 0. (worth -1) When I see a person, rest. Or shoot them.");
    assert_eq!(player.play("0: see 1 person | 1000: reward -19"), "0 shoot target=#1");
    let patched = "The curiosity is 0. (worth -1) When I see a person, look around. Or shoot them.";
    assert_eq!(reload(&mut player, patched), (vec![ActionId(0)], vec![]));
    assert_eq!(player.play("1100: see 1 person, done 0"), "1100 look-around");
}

#[test]
fn what_no_longer_fits_is_reported() {
    let mut player = Player::new(
        "The count starts at 0. The mood starts at 1. When I hear a noise, remember it, add 1 to the count and set the mood to 2.
         While calm: (worth 9) Rest. Or look around.",
    );
    player.play("0: hear noise | 100: reward 1");
    let wanted = [
        "what it had learnt of \"(worth 9) Rest\", which has changed or gone",
        "its memories of each noise, which no rule remembers now",
        "the count, which is gone or cannot change now",
        "the mood, which is another sort of value now",
        "the mode `calm`, which is gone",
        "what it was doing for \"(worth 9) Rest\", which has changed or gone",
    ];
    assert_eq!(
        reload(&mut player, "The mood starts as \"sour\". Say the mood."),
        (vec![], wanted.map(String::from).into())
    );
}
