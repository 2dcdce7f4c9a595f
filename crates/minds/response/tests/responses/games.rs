//! Whole games in the building, alone and in a team.

use crate::{CHATTER, GUARD};
use mindwright_core::{Registry, Shelf, Source};
use mindwright_lab::{Played, Scenario};

const TEAM: &str =
    "[teams.squad]\nroles = ['leader', 'soldier']\nmessages.talk = { concept = 'text', facts = 'text' }\n";
const WALKER: &str = "response Walk do go room=$task.room\nresponse End do succeed result=$room\n\
    rule Walk { concept start response Walk }\nrule End { concept go.done response End }";

fn setup(text: &str, mind: &str) -> Scenario {
    let registry = Registry::default().with_mind("talker", mindwright_response::load);
    let registry = registry
        .with_world("building", |request, problems| mindwright_worlds::building::load(request.settings, problems));
    let files =
        [("guard.talker", GUARD), ("chatter.talker", CHATTER), ("walker.talker", WALKER), ("mind.talker", mind)];
    let shelf =
        Shelf::holding("/here", files.into_iter().map(|(name, text)| (name.into(), Source::new(name, text))).collect());
    let scenario = Scenario::parse("test", Source::new("test.toml", text), shelf, registry, &[]);
    scenario.unwrap_or_else(|problems| panic!("{problems}"))
}

fn play(scenario: &Scenario, seed: u64) -> (Played, String) {
    let mut trace = String::new();
    let played = scenario.trace(Some(seed), |more| trace += more).unwrap_or_else(|problems| panic!("{problems}"));
    (played, trace)
}

#[track_caller]
fn assert_clean(played: &Played) {
    assert_eq!(played.faults().iter().chain(played.warnings()).next(), None);
}

fn won(played: &Played) -> f64 {
    played.metrics().find(|(name, _)| *name == "won").unwrap().1
}

/// Each line that was said, after the number of its agent and the time.
fn lines(trace: &str) -> Vec<String> {
    let line = |line: &str| {
        let (start, words) = line.split_once(" says ")?;
        let agent = start.split(['|', ' ']).nth(1)?;
        Some(format!("{agent} {} {}", start.rsplit(' ').next()?, words.trim_matches('"')))
    };
    trace.lines().filter_map(line).collect()
}

fn guard(world: &str) -> Scenario {
    setup(
        &format!(
            "time_limit_s = 300\n[world]\nname = 'building'\n{world}\n[[agents]]\nrole = 'leader'\nmind = 'guard.talker'"
        ),
        "",
    )
}

#[test]
fn the_guard_fights_follows_noises_and_patrols() {
    let (setup, mut all, mut wins) = (guard("wander_s = 10\nhealth = 100"), String::new(), 0.0);
    for seed in 0..10 {
        let (outcome, trace) = play(&setup, seed);
        assert_clean(&outcome);
        (all, wins) = (all + &trace, wins + won(&outcome));
    }
    assert!(wins >= 9.0, "{wins}");
    for words in ["rule Shoot", "rule Reload", "rule Look", "rule Arrive", "rule Patrol", "cancel action"] {
        assert!(all.contains(words), "{words}");
    }
}

#[test]
fn a_patrol_reaches_every_room() {
    // The intruders never move, so only a guard that goes everywhere stops them all.
    assert!((0..3).all(|seed| won(&play(&guard("intruders = 20\nhealth = 100"), seed).0) == 1.0));
}

/// Three soldiers, of whom the leader is called Ann and the others Bo.
fn talkers(mind: &str, team: &str) -> Scenario {
    let agent = |role, name| format!("[[agents]]\nrole = '{role}'\nmind = 'mind.talker'\nsettings.name = '{name}'\n");
    let agents = agent("leader", "Ann") + &agent("soldier", "Bo");
    setup(&format!("time_limit_s = 5\n[world]\nname = 'building'\nsoldiers = 3\n{agents}{TEAM}{team}"), mind)
}

const OPENING: &str = "rule Open { concept start required\n number 0 required response Open }\n";

#[test]
fn a_conversation_passes_between_characters() {
    let replies = "response Reply speak \"$topic, $from?\" then from close 1\nresponse Close speak \"Yes, $from\"\n\
        rule Reply { concept greet required\n number 2 response Reply }\nrule Close { concept close response Close }";
    // A message takes 0.1 s. A follow-up to `any` takes three: the question, the bids and the word to the best.
    for (target, expected) in [
        ("any", "2 0.800 Rain, Ann?|0 1.900 Yes, Bo"),
        ("all", "1 0.600 Rain, Ann?|2 0.600 Rain, Ann?|0 1.700 Yes, Bo|0 1.700 Yes, Bo"),
        ("bo", "1 0.600 Rain, Ann?|2 0.600 Rain, Ann?|0 1.700 Yes, Bo|0 1.700 Yes, Bo"),
        ("1", "1 0.600 Rain, Ann?|0 1.700 Yes, Bo"),
        ("Ann", "0 0.500 Rain, $from?|0 1.500 Yes, $from"),
        ("Cy", ""),
    ] {
        let mind = format!("response Open print hello then {target} greet topic:Rain 0.5\n{OPENING}{replies}");
        assert_eq!(lines(&play(&talkers(&mind, "delay_ms = 100"), 1).1).join("|"), expected, "{target}");
    }
}

#[test]
fn the_worlds_contexts_travel_by_message_or_by_blackboard() {
    let board = "blackboards.world.entries.alarm = 'number'\n";
    for (team, lifetime, sent, after) in
        [("", ":1", "send-talk", "none"), ("", "", "send-talk", "2"), (board, "", "set-world", "2")]
    {
        let mind = format!(
            "response Ask print wait then self tell 0.5\nresponse Now speak $worldAlarm then self late 1\nresponse Late speak \"$worldAlarm\"\n\
            rule Raise {{ concept start required\n number 0 required applyContext alarm:++2{lifetime} applyContextToWorld }}\n\
            rule Ask {{ concept start required\n number 1 required response Ask }}\n\
            rule Now {{ concept tell response Now }}\nrule Late {{ concept late response Late }}"
        );
        let trace = play(&talkers(&mind, team), 1).1;
        assert_eq!(
            lines(&trace).join("|").replace("$worldAlarm", "none"),
            format!("1 0.500 2|1 1.500 {after}"),
            "{sent}"
        );
    }
}

#[test]
fn characters_who_answer_each_other_for_ever_meet_the_budget() {
    let mind = format!(
        "response Open print a then 1 ping\nresponse Ping speak a then from ping\n{OPENING}rule Ping {{ concept ping response Ping }}"
    );
    let outcome = talkers(&mind, "").play(Some(1)).unwrap();
    assert!(outcome.faults()[0].to_string().contains("step_work"), "{:?}", outcome.faults());
}

fn squad(seconds: u32) -> Scenario {
    let agent = |role| {
        format!("[[agents]]\nrole = '{role}'\nmind = 'guard.talker'\nwrappers = [{{ mind = 'chatter.talker' }}]\n")
    };
    let world = "[world]\nname = 'building'\nsoldiers = 3\nintruders = 8\nwander_s = 10\n";
    setup(&format!("time_limit_s = {seconds}\n{world}{}{}{TEAM}delay_ms = 50", agent("leader"), agent("soldier")), "")
}

#[test]
fn a_squad_chatters_without_repeating_itself() {
    let (setup, mut all) = (squad(120), String::new());
    for seed in 0..8 {
        let (outcome, trace) = play(&setup, seed);
        assert_clean(&outcome);
        let calls = trace.lines().filter(|line| line.contains("rule Contact scores 3") && !line.contains("but"));
        let times: Vec<f64> =
            calls.map(|line| line.split(' ').find(|word| word.contains('.')).unwrap().parse().unwrap()).collect();
        assert!(times.windows(2).all(|pair| !(0.06..8.0).contains(&(pair[1] - pair[0]))), "{times:?}");
        all += &lines(&trace).join("\n");
    }
    for words in
        ["Contact in", "Copy,", "Reloading!", "I'm hit!", "How bad?", "Just a scratch.", "clear.", "Next room."]
    {
        assert!(all.contains(words), "{words}\n{all}");
    }
}

#[test]
fn a_conversation_survives_being_saved_at_any_moment() {
    let (scenario, mut pieces) = (squad(12), String::new());
    let mut game = scenario.start(Some(1)).unwrap();
    for tenth in 0..=120 {
        game = scenario.resume_bytes(&game.to_bytes()).unwrap().0;
        game.trace_to(f64::from(tenth) / 10.0, |more| pieces += more);
    }
    assert!(lines(&pieces).len() > 2);
    assert_eq!(lines(&pieces), lines(&play(&scenario, 1).1));
}

#[test]
fn it_serves_a_task_each_time_that_it_is_called() {
    let mind = "response Call { sequential norepeat\n do go room=b\n do go room=c }\nresponse Tell speak $result\n\
        rule Call { concept idle response Call }\nrule Tell { concept go.done response Tell }";
    for is_lasting in [false, true] {
        let text = format!(
            "time_limit_s = 10\n[world]\nname = 'building'\nhealth = 100\n[[agents]]\nrole = 'leader'\n\
            mind = 'mind.talker'\n[agents.delegates.go]\nmind = 'walker.talker'\nlasting = {is_lasting}"
        );
        let (played, trace) = play(&setup(&text, mind), 1);
        assert!(played.faults().is_empty(), "{:?}", played.faults());
        let rooms: String = lines(&trace).iter().filter_map(|line| line.chars().last()).collect();
        assert_eq!(rooms, "bc", "{trace}");
    }
}
