//! Groups, options and contexts, through the plain interface.

use crate::rules;
use mindwright_response::{Contexts, Query, ResponseKind, Speaker};

/// What is said to `count` queries a second apart, with `-` for silence.
fn said(text: &str, seed: u64, count: u32) -> String {
    let (mut speaker, mut world) = (Speaker::new(&rules(text), seed), Contexts::default());
    let say = |now| speaker.respond(&Query::new("c"), f64::from(now), &mut world).map_or("-".into(), |it| it.text);
    (0..count).map(say).collect()
}

fn said_by_group(group: &str, seed: u64, count: u32) -> String {
    said(&format!("response G {{ {group} }}\nrule R {{ concept c\n response G }}"), seed, count)
}

#[test]
fn a_groups_options_fix_its_order() {
    for (group, expected) in [
        ("sequential speak a speak b speak c", "abcabca"),
        ("sequential norepeat speak a speak b", "ab---"),
        ("norepeat speak a", "a--"),
        ("speak c displaylast speak b speak a displayfirst", "abcabc"),
        ("permitrepeats speak b speak a displayfirst", "abbb"),
        ("sequential speak a speakonce speak b", "abbb"),
        ("speak a respeakdelay 3", "a--a--a"),
        ("sequential speak a respeakdelay 4 speak b", "abbbab"),
        ("speak a weight 0 speak b", "bbb"),
        ("sequential speak a odds 0 speak b", "-b-b"),
        ("speakonce sequential speak a speak b", "ab-"),
        ("", "--"),
    ] {
        (0..10).for_each(|seed| assert_eq!(said_by_group(group, seed, expected.len() as u32), expected, "{group}"));
    }
}

#[test]
fn every_entry_is_used_before_any_repeats() {
    let passes: Vec<_> = said_by_group("speak a weight 9 speak b speak c", 1, 600).into_bytes();
    assert!(passes.chunks(3).all(|pass| b"abc".iter().all(|line| pass.contains(line))));
    assert!(passes.chunks(3).any(|pass| pass[0] != b'a'));
}

#[test]
fn draws_follow_weights_odds_and_chance() {
    let groups = "response A speak a\nresponse B speak b\n";
    for (lines, share) in [
        (said_by_group("permitrepeats speak a weight 3 speak b", 1, 4000), 0.75),
        (said_by_group("speak a odds 30", 1, 4000), 0.3),
        (said(&format!("{groups}rule R {{ concept c\n response A B }}"), 1, 4000), 0.5),
        (said(&format!("{groups}rule R {{ concept c response A }} rule S {{ concept c response B }}"), 1, 4000), 0.5),
        (said(&format!("{groups}rule R {{ randomnum \">80\" response A }}"), 1, 4000), 20.0 / 101.0),
    ] {
        let found = lines.matches('a').count() as f64 / 4000.0;
        assert!((found - share).abs() < 0.03, "{found} for {share}");
    }
}

#[test]
fn rules_and_contexts_work_together() {
    let lesser = "response A speak a\nresponse B speak b\nrule Lesser { concept c response B }\n";
    for (text, expected) in [
        ("rule R { concept c weight 2 response A matchonce }", "abb"),
        ("response Once { norepeat speak a }\nrule R { concept c weight 2 response Once }", "a--"),
        ("rule R { k !=1 weight 2 response A applyContext \"K:1:2.5\" }", "abbabb"),
        ("rule R { n <3 weight 2 response A applyContext n:++1 }", "aaabb"),
        ("rule R { n >-4 weight 2 response A applyContext \"other:x, n:--2\" }", "aabb"),
        ("response T speak $t\nrule R { concept c weight 2 response T applyContext t:! }", "$t1010"),
        ("response T speak \"${n}$$\"\nrule R { concept c weight 2 response T applyContext n:$concept }", "${n}$c$"),
        ("rule R { k !=1 weight 2 applyContext k:1 }", "-bb"),
        ("response Null\nrule R { concept c weight 2 response Null }", "--"),
        ("response N speak a odds 0\nrule R { k !=1 weight 2 response N applyContext k:1 }", "---"),
        (
            "response O { sequential response A respeakdelay 3 response Late }\nresponse Late speak c\nrule R { concept c weight 2 response O }",
            "acca",
        ),
    ] {
        let lines = said(&format!("{lesser}{text}"), 1, 6);
        assert!(lines.starts_with(expected), "{text}: {lines}");
    }
}

#[test]
fn the_worlds_contexts_are_shared_under_their_prefix() {
    let rules =
        rules("response A speak a\nrule R { worldSaid !=1 response A applyContext Said:1:5 applyContextToWorld }");
    let (mut speakers, mut world) = ([1, 2].map(|seed| Speaker::new(&rules, seed)), Contexts::default());
    let spoke =
        [(0, 0.0), (1, 4.9), (1, 5.0)].map(|(who, now)| speakers[who].respond(&Query::default(), now, &mut world));
    assert_eq!(spoke.map(|response| response.is_some()), [true, false, true]);
    assert_eq!((world.get("worldSaid", 9.0).as_deref(), speakers[0].contexts().get("Said", 1.0)), (Some("1"), None));
}

#[test]
fn a_response_carries_its_options() {
    let entry = "scene \"$gender01/hi.vcd\" predelay \"1, 2\" defaultdelay weapondelay 4 soundlevel SNDLVL_80dB noscene \
        stop_on_nonidle then any Reply \"about:$who,n:2\" 0.5 fire door Open 3";
    let rules = rules(&format!("response A {entry}\nrule R {{ concept c response A }}"));
    let it =
        Speaker::new(&rules, 1).respond(&Query::new("c").with("who", "Bo"), 0.0, &mut Contexts::default()).unwrap();
    assert_eq!((it.kind, it.text.as_str(), it.weapon_delay), (ResponseKind::Scene, "$gender01/hi.vcd", 4.0));
    assert!((1.0..=2.0).contains(&it.predelay) && (2.8..=3.2).contains(&it.delay) && it.no_scene && it.stop_on_nonidle);
    let (then, fire) = (it.follow_up.unwrap(), it.fire.unwrap());
    assert_eq!((then.target.as_str(), then.delay), ("any", 0.5));
    assert_eq!(then.query, Query::new("Reply").with("about", "Bo").with("n", 2));
    assert_eq!((fire.target.as_str(), fire.input.as_str(), fire.delay), ("door", "Open", 3.0));
}

#[test]
fn a_saved_speaker_carries_on_with_edited_rules() {
    let with = |entries| rules(&format!("response G {{ sequential {entries} }}\nrule R {{ concept c response G }}"));
    let (mut speaker, world) = (Speaker::new(&with("speak a speak b speak c"), 1), &mut Contexts::default());
    (0..2).for_each(|_| _ = speaker.respond(&Query::new("c"), 0.0, world));
    let (mut speaker, dropped) = Speaker::restore(&with("speak b speak c speak d"), &speaker.save()).unwrap();
    assert_eq!(dropped, ["the use of `speak a` in the response `G`, which has gone"]);
    assert_eq!(speaker.respond(&Query::new("c"), 0.0, world).unwrap().text, "c");
}
