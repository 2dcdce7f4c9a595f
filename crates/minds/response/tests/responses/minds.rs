//! One mind in the yard, driven by hand.

use mindwright_battery::{Rig, cast_all, yard};
use mindwright_core::{
    ActionId, Blueprint, Change, Data, Diagnostics, Ending, Entry, MindRequest, ObjectId, Setting, Source, Stage, Time,
    Timing, Value,
};
use mindwright_sim::{Game, Pace};
use std::sync::Arc;

pub const WORKER: &str = r#"
pick Wet crate { label wet  most weight }
response Open { permitrepeats
    do open target=$crate
    do open target=$crate.next predelay "0,0.05" }
response OpenWet do open target=$Wet then self boast "size:$Wet.weight" 0.01
response Cheer { speak "Got $result" delay 0.1 speak "Another" respeakdelay 0.3 }
response Boast speak "A wet one of $size" predelay 0.02
rule Open { concept idle required response Open }
rule OpenWet { concept idle required
    Wet.count >0 required
    randomnum >50 required response OpenWet }
rule Cheer { concept open.done required response Cheer applyContext "opened:++1:0.5" }
rule Boast { concept boast required response Boast }
"#;

pub struct Yard {
    stage: Arc<dyn Stage>,
    pub rig: Rig,
}

fn blueprint(text: &str, stage: &Arc<dyn Stage>) -> Arc<dyn Blueprint> {
    mindwright_battery::load(mindwright_response::load, "a.talker", text, stage.interface())
        .unwrap_or_else(|it| panic!("{it}"))
}

impl Yard {
    fn with(text: &str, seed: u64, open: bool) -> Yard {
        let stage = yard::stage(yard::Options { open, ..Default::default() });
        Yard { rig: Rig::new(&*blueprint(text, &stage), stage.interface(), seed), stage }
    }

    pub fn new(text: &str) -> Yard {
        Yard::with(text, 1, false)
    }

    /// From such as `+1 crate; 1 weight=5; 1 label+wet; 1 label~wet; -1; !noise words=hi; done 0 7; failed 1; reward 2`.
    pub fn changes(&mut self, news: &str) -> Vec<Change> {
        let symbols = std::cell::RefCell::new(&mut self.rig.symbols);
        let name = |name: &str| symbols.borrow_mut().intern(name);
        let id = |text: &str| ObjectId(text[1..].parse().unwrap());
        let value = |text: &str| match text.chars().next() {
            Some('#') => Value::Link(id(text)),
            Some('[') => Value::Array(Arc::new(vec![Value::Whole(4), Value::Whole(9)])),
            _ => text.parse().map_or_else(|_| Value::Word(name(text)), Value::Whole),
        };
        let change = |item: &str| {
            let words: Vec<_> = item.split_whitespace().collect();
            let pair =
                |at: usize| words[at].split_once(['=', '+', '~']).map(|(key, it)| (name(key), value(it))).unwrap();
            let action = || ActionId(words[1].parse().unwrap());
            match (words[0], &words[0][..1]) {
                ("done", _) => {
                    Change::Ended { action: action(), ending: Ending::Done(words.get(2).map(|it| value(it))) }
                }
                ("failed", _) => Change::Ended { action: action(), ending: Ending::Failed },
                ("reward", _) => Change::Reward(words[1].parse().unwrap()),
                (word, "+") => Change::Appear { object: id(word), kind: name(words[1]) },
                (word, "-") => Change::Vanish { object: id(word) },
                (word, "!") => {
                    Change::Event { kind: name(&word[1..]), attributes: (1..words.len()).map(pair).collect() }
                }
                (word, _) => match (ObjectId(word.parse().unwrap()), pair(1)) {
                    (object, (attribute, value)) if words[1].contains('+') => Change::Add { object, attribute, value },
                    (object, (attribute, value)) if words[1].contains('~') => {
                        Change::Remove { object, attribute, value }
                    }
                    (object, (attribute, value)) => Change::Set { object, attribute, value },
                },
            }
        };
        news.split(';').filter(|item| !item.trim().is_empty()).map(change).collect()
    }

    /// The orders, and after `@` the millisecond at which it next wants to run.
    fn step(&mut self, millis: u64, news: &str) -> String {
        let changes = self.changes(news);
        let turn = self.rig.step(millis, &changes).unwrap();
        format!(
            "{}{}",
            turn.said.replace("shout words=", ""),
            turn.wants.map_or(String::new(), |at| format!("@{}", at.millis()))
        )
    }
}

const CRATES: &str =
    "+0 me; 0 spot=[]; +1 crate; 1 weight=5; 1 next=#2; +2 crate; 2 weight=8; 2 label+wet; 2 label+heavy";

#[test]
fn it_passes_the_battery() {
    for timing in [Timing::Immediate, Timing::Clock(Time::from_millis(30)), Timing::Lockstep] {
        for (pace, open) in [(Pace::Own, false), (Pace::Gumbel { location: 120.0, scale: 20.0 }, true)] {
            let stage = yard::stage(yard::Options { timing, open, ..Default::default() });
            let setup = cast_all(&stage, blueprint(WORKER, &stage), pace, Time::from_millis(3000));
            mindwright_battery::check(&setup);
            mindwright_battery::check_explaining(&setup);
        }
    }
}

#[test]
fn news_raises_concepts_with_their_facts() {
    for (concept, line, news, expected) in [
        ("noise", "$noise.words $words", "!noise words=hi", "hi hi"),
        ("crate.appeared", "$crate.weight of $crate.count", "+3 crate; 3 weight=2", "2 of 3"),
        ("crate.vanished", "$crate.weight of $crate.count", "-2", "8 of 1"),
        ("Crate.Weight.Changed", "$previous to $crate.weight", "2 weight=8; 1 weight=6", "5 to 6"),
        ("crate.weight.changed", "$crate.next.weight, $crate.next.label.count", "1 weight=6", "8, 2"),
        ("reward", "$reward at $time, $me.spot.1 of $me.spot.count", "reward 2.5", "2.5 at 0.01, 9 of 2"),
    ] {
        let mut yard = Yard::new(&format!(
            "response A speak \"{line}\"\nrule R {{ concept {concept} required\n time >0 required response A }}"
        ));
        assert_eq!([yard.step(0, CRATES), yard.step(10, news)], [String::new(), format!("{expected:?}")]);
    }
}

#[test]
fn removing_a_value_and_adding_another_is_one_change() {
    let mut yard = Yard::new(
        "rule Count { concept crate.weight.changed required\n applyContext \"changes:++1\" }
        response Tell speak \"$changes\"\nrule Tell { concept noise required\n response Tell }",
    );
    yard.step(0, CRATES);
    yard.step(10, "1 weight~5; 1 weight+6");
    assert_eq!(yard.step(20, "!noise words=hi"), "\"1\"");
}

#[test]
fn a_pick_takes_the_best_that_fits_and_draws_among_equals() {
    let opened = |pick: &str, seed| {
        let text =
            format!("pick P crate {{ {pick} }}\nresponse A do open target=$P\nrule R {{ concept start response A }}");
        Yard::with(&text, seed, false).step(0, &format!("{CRATES}; +3 crate; 3 weight=5")).replace("open target=#", "")
    };
    for (pick, expected) in [
        ("most weight", "2"),
        ("least weight", "13"),
        ("least weight most next.weight", "1"),
        ("label heavy", "2"),
        ("label !=wet", "13"),
        ("weight >$me.spot.0", "123"),
        ("weight >9", ""),
    ] {
        let mut found: Vec<_> = (0..24).map(|seed| opened(pick, seed)).collect();
        found.sort();
        found.dedup();
        assert_eq!(found.concat(), expected, "{pick}");
    }
}

const OPENER: &str = "pick P crate { most weight }\nresponse Open do open target=$P\n";

#[test]
fn a_new_action_breaks_off_the_old_but_the_same_one_goes_on() {
    let mut yard = Yard::new(&format!(
        "{OPENER}response Stop stop\nrule R {{ concept think response Open }}\nrule S {{ concept reward response Stop }}"
    ));
    assert_eq!(yard.step(0, CRATES), "open target=#2@1000");
    (1..9).for_each(|millis| assert_eq!(yard.step(millis, "1 weight=8"), ""));
    assert_eq!(yard.step(10, "1 weight=9"), "cancel action 0; open target=#1@1010");
    assert_eq!(yard.step(20, "done 0; done 77"), "@1010");
    assert_eq!(yard.step(30, "reward 1"), "cancel action 1; open target=#1@1030");
    assert_eq!(yard.rig.interrupt().unwrap().said, "cancel action 2");
}

#[test]
fn endings_raise_concepts_and_only_success_leads_on() {
    let text = "response Open do open target=$crate then self next n:3 0.5\nresponse Got speak $result\nresponse Oops speak oops\n\
        response Next do succeed result=$n\nrule A { concept reward response Open }\nrule B { concept open.done response Got }\n\
        rule C { concept open.failed response Oops }\nrule D { concept next response Next }";
    let mut yard = Yard::new(text);
    assert_eq!(yard.step(0, "+1 crate; reward 1"), "open target=#1");
    assert_eq!(yard.step(10, "failed 0"), "\"oops\"");
    assert_eq!(yard.step(20, "done 1; reward 1"), "open target=#1");
    assert_eq!(yard.step(30, "done 2 7"), "\"7\"@530");
    assert_eq!(yard.rig.step(530, &[]).unwrap().verdict, Some(Ending::Done(Some(Value::Whole(3)))));
}

#[test]
fn one_line_is_said_at_a_time_and_a_follow_up_waits_its_turn() {
    let text = "response A { sequential speak a predelay 0.1 delay 1 then self more 0.2\n speak b }\nresponse M speak more\n\
        rule R { concept reward response A }\nrule S { concept more response M }";
    let mut yard = Yard::new(text);
    let steps = [
        (0, "reward 1"),
        (50, "reward 1"),
        (100, ""),
        (300, "done 0"),
        (500, ""),
        (1300, ""),
        (1400, "done 1; reward 1"),
    ];
    let expected = ["@100", "@100", "\"a\"", "@500", "@1300", "\"more\"", "\"b\""];
    assert_eq!(steps.map(|(millis, news)| yard.step(millis, news)), expected);
}

#[test]
fn it_sleeps_until_something_can_change() {
    let text = "response A speak a\nrule Wait { concept start applyContext wait:1:2 }\n\
        rule R { concept idle required\n wait !=1 required response A matchonce }";
    let mut yard = Yard::new(text);
    assert_eq!([yard.step(0, ""), yard.step(2000, ""), yard.step(2010, "done 0")], ["@2000", "\"a\"", ""]);
}

#[test]
fn remembering_costs_no_turn_and_an_instant_action_does_not_stop_the_clock() {
    let text = "response A do shout words=\"a b\"\nrule Ready { concept idle required applyContext ready:1 }\n\
        rule R { concept idle required\n ready 1 required response A }";
    let mut yard = Yard::new(text);
    assert_eq!(yard.rig.turn(50, &[]).unwrap().said, "shout words=\"a b\"");
    let outcome =
        Game::new(&cast_all(&yard.stage, blueprint(text, &yard.stage), Pace::Own, Time::from_millis(450)), 1).play();
    assert_eq!((outcome.faults.len(), outcome.measures.metrics[2]), (0, 5.0));
}

#[test]
fn follow_ups_that_go_round_meet_the_budget() {
    for entry in ["print a", "speak a", "do shout words=a"] {
        let text = format!("response A {entry} then self start\nrule Again {{ concept start response A }}");
        let stage = yard::stage(Default::default());
        let outcome =
            Game::new(&cast_all(&stage, blueprint(&text, &stage), Pace::Own, Time::from_millis(100)), 1).play();
        let fault = outcome.faults[0].to_string();
        assert!(fault.contains("a.talker:2:6") && fault.contains("step_work"), "{fault}");
    }
}

#[test]
fn an_open_role_brings_its_names_at_run_time() {
    let text = "pick Big ogre { most size }\nresponse A do wave at=$Big times=2 alongside fire door Unlock\n\
        rule R { concept TLK_HELLO required\n mood glad required\n my_rank >1 required\n ogre.count 2 required response A }";
    let mut yard = Yard::with(text, 1, true);
    let news = "+0 self; 0 my-rank=2; +5 ogre; 5 size=3; +6 ogre; 6 size=1; !tlk_hello mood=sad; !tlk_hello mood=glad";
    assert_eq!([yard.step(0, news), yard.step(5, "done 0")], ["wave at=#5 times=2", "Unlock target=\"door\""]);
}

#[test]
fn settings_preset_facts_and_unknown_ones_are_refused() {
    let stage = yard::stage(Default::default());
    let load = |key: &str| {
        let source = Source::new(
            "a.talker",
            "response A speak \"$bold\"\nrule R { concept start required\n bold >1 required response A }",
        );
        let settings = [Entry { key: key.into(), key_span: None, value: Setting::new(Data::Number(2.0)) }];
        let (shelf, mut problems) = (Arc::default(), Diagnostics::default());
        let request = MindRequest { settings: &settings, ..MindRequest::new(&source, &shelf, stage.interface()) };
        mindwright_response::load(&request, &mut problems).ok_or(problems.to_string())
    };
    assert_eq!(Rig::new(&*load("bold").unwrap(), stage.interface(), 1).step(0, &[]).unwrap().said, "shout words=\"2\"");
    assert!(load("bolt").err().unwrap().contains("did you mean `bold`"));
}

#[test]
fn a_reload_keeps_what_fits_and_says_what_does_not() {
    let with = |groups: &str, line: &str| {
        format!(
            "{groups}response Say speak \"{line}\"\nrule Go {{ concept idle response Open applyContext \"n:++,old:1\" }}\n\
            rule Tell {{ concept open.done response Say }}\nrule New {{ concept crate.appeared response Say }}"
        )
    };
    let mut yard = Yard::new(&with(OPENER, "$n $old"));
    assert_eq!(yard.step(0, CRATES), "\"$n $old\"; open target=#2");
    yard.step(5, "done 0");
    let (kept, dropped) = yard
        .rig
        .reload(&*blueprint(&with(&format!("response Extra speak x\n{OPENER}"), "$n $old"), &yard.stage))
        .unwrap();
    assert_eq!((kept, dropped), (vec![ActionId(1)], vec![]));
    assert_eq!([yard.step(10, CRATES), yard.step(20, "done 1")], ["", "\"1 1\"; open target=#2"]);
    yard.step(25, "done 2");
    let (kept, dropped) =
        yard.rig.reload(&*blueprint(&with("response Open do open target=$crate\n", "$n"), &yard.stage)).unwrap();
    assert!(kept.is_empty() && dropped.iter().any(|it| it.contains("the context `old`")), "{dropped:?}");
    assert!(dropped.contains(&"`do open target=$P` in the response `Open`, which was under way".into()), "{dropped:?}");
}

#[test]
fn a_fact_with_several_values_meets_the_rules_for_each() {
    let rules = "response A speak a\nresponse B speak b\nrule Wet { crate.label wet required response A }\n\
        rule Both { crate.label wet required\n crate.label heavy required response B }";
    for (labels, expected) in [("wet", "\"a\""), ("heavy wet", "\"b\""), ("heavy fragile", ""), ("", "")] {
        let news: String = labels.split_whitespace().map(|label| format!("; 1 label+{label}")).collect();
        assert_eq!(Yard::new(rules).step(0, &format!("+1 crate{news}")).replace("@1000", ""), expected, "{labels}");
    }
}
