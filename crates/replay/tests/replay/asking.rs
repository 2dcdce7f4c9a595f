//! Why, why not, breakpoints and coverage.

use super::*;
use mindwright_core::explain::PartName;
use std::sync::atomic::AtomicBool;

fn part(id: &str) -> PartName {
    PartName { layer: String::new(), id: id.into() }
}

fn next_move(timeline: &mut Timeline, from: At) -> EventId {
    let sought = Sought { agent: Some(1), actions: vec!["move".into()], ..Sought::default() };
    timeline.find(from, Direction::Forwards, &sought).unwrap().event.unwrap()
}

#[test]
fn a_chain_reaches_back_over_stretches_that_it_never_plays() {
    let mut timeline = record(clerk::meadow(400, "7", ""), 30);
    let (id, rewinds) = (next_move(&mut timeline, at(19_000)), timeline.rewinds());
    let why = timeline.why(id, 10).unwrap();
    let steps = why.steps.iter().map(|it| (&*it.event.text, it.event.time.millis(), it.causes.clone()));
    let expected = [
        ("move direction=north", 19_350, vec![1]),
        ("eats", 19_350, vec![2, 3]),
        ("looks", 19_350, vec![]),
        ("wakes", 0, vec![]),
    ];
    assert_eq!((Vec::from_iter(steps), why.is_cut), (expected.to_vec(), false));
    assert_eq!(why.steps[1].reason.as_ref().unwrap().conditions[0].actual, "hunger is 7");
    assert_eq!(why.steps[1].at.as_ref().unwrap().file, "main.clerk");
    assert_eq!(timeline.rewinds() - rewinds, 4, "two stretches, each for its notes and for its reasons");
    assert!(timeline.why(id, 2).is_ok_and(|why| why.is_cut && why.steps.len() == 2));
    assert!(timeline.why(EventId { index: 9, ..id }, 2).unwrap_err().message.contains("no event"));
}

#[test]
fn a_chain_is_told_depth_first_and_does_not_give_an_action_as_its_own_cause() {
    let mut timeline = record(clerk::meadow(10, "-1", ""), 30);
    let id = next_move(&mut timeline, at(120));
    let why = timeline.why(id, 5).unwrap();
    let steps = Vec::from_iter(why.steps.iter().map(|it| (&*it.event.text, &it.causes[..])));
    let expected: [(_, &[usize]); 5] =
        [("move direction=north", &[1, 3, 4]), ("resolves", &[2]), ("wonders", &[4]), ("looks", &[]), ("wakes", &[])];
    assert_eq!((steps, why.is_cut), (expected.into(), false));
    assert_eq!(why.steps[0].at.as_ref().unwrap().file, "main.clerk");
    let answer = timeline.why_not(1, at(120), &part("eat")).unwrap();
    assert_eq!([answer.last_run, answer.next_run].map(|it| it.unwrap().at.time), [ms(80), ms(130)]);
}

#[test]
fn a_memory_that_no_store_shows_can_be_asked_about_and_a_slip_cannot() {
    let mut timeline = record(clerk::meadow(20, "7", "delegates.job = { mind = 'glutton.clerk' }"), 30);
    let name = timeline.part_named(0, at(0), "job:feast").unwrap();
    assert_eq!(timeline.why_not(0, at(0), &name).unwrap().nearest_miss.unwrap().time, ms(450));
    assert_eq!(timeline.part_named(0, at(0), "feast").unwrap().layer, "main");
    assert!(timeline.part_named(0, at(0), "fest").unwrap_err().message.contains("no part `fest`"));
}

#[test]
fn after_a_reload_the_nearest_miss_is_of_the_new_source() {
    let mut timeline = record(clerk::meadow(40, "7", ""), 30);
    let edited = clerk::meadow(40, "3", "");
    let mut fork = finish(timeline.fork(at(920), &WhatIf::default(), Some(&edited)).unwrap().0);
    let nearest = [900, 1400].map(|time| fork.why_not(0, at(time), &part("eat")).unwrap().nearest_miss.unwrap().time);
    assert_eq!(nearest, [ms(800), ms(1100)]);
}

#[test]
fn a_chain_passes_through_the_player_and_every_layer() {
    let more = "player = { motor_ms = 30, slip_rate = 1 }\ndelegates.job = { mind = 'glutton.clerk' }";
    let mut timeline = record(clerk::meadow(20, "9", more), 30);
    let id = next_move(&mut timeline, at(0));
    let why = timeline.why(id, 20).unwrap();
    let told = Vec::from_iter(
        why.steps.iter().map(|it| format!("{} {} {}", it.event.time.millis(), it.event.layer, it.event.text)),
    );
    let expected = [
        "480  move direction=",
        "450  takes 30 ms to act: moving 30",
        "450  slips from north to ",
        "450  decides on move direction=north",
        "450 job eats",
        "450 job looks",
        "450 job wakes",
        "450 job takes on job",
    ];
    assert!(told.iter().zip(expected).all(|(told, expected)| told.starts_with(expected)), "{told:#?}");
    assert_eq!((&*why.steps[8].event.text, &*why.steps[8].at.as_ref().unwrap().file), ("eats", "main.clerk"));
    assert_eq!(timeline.why(id, 7).unwrap().steps[6].event, why.steps[8].event, "a short chain reaches every layer");
    let bars = timeline.window(1, ms(460), ms(460), ALL).bars;
    let span = |layer: &str, lane: &str| {
        bars.iter().find(|it| it.layer == layer && it.lane == lane).map(|it| (it.start, it.end))
    };
    assert_eq!(span("", "player's hand"), Some((ms(450), Some(ms(480)))));
    assert_eq!([span("job", "task"), span("job", "day")], [Some((ms(450), Some(ms(500)))); 2]);
    let stores = timeline.frame(at(460), Some(1)).focus.unwrap().stores;
    assert!(stores.iter().any(|it| it.name == "tasks" && it.items[0].label == "job"), "{stores:?}");
    assert!(timeline.part_named(1, at(0), "eat").unwrap_err().help.unwrap().contains("job:eat"));
    assert_eq!(timeline.part_named(1, at(0), "JOB:eat").unwrap().layer, "job");
}

#[test]
fn why_not_gives_the_runs_around_the_cursor_and_the_latest_and_nearest_misses() {
    let mut timeline = record(clerk::meadow(40, "7", ""), 30);
    let answer = timeline.why_not(0, at(1120), &part("eat")).unwrap();
    assert_eq!((answer.runs, answer.misses, answer.is_whole), (12, 28, true));
    assert_eq!([answer.last_run, answer.next_run].map(|it| it.unwrap().at.time), [ms(950), ms(1350)]);
    let misses = [answer.latest_miss, answer.nearest_miss].map(Option::unwrap);
    let misses = misses.map(|it| (it.time, it.miss.conditions.last().unwrap().actual.clone()));
    assert_eq!(misses, [(ms(1100), "hunger is 2".into()), (ms(800), "hunger is 6".into())]);
    let nearest = [100, 1290, 1300].map(|time| timeline.why_not(0, at(time), &part("eat")).unwrap().nearest_miss);
    assert_eq!(nearest.map(|it| it.unwrap().time), [300, 800, 1300].map(ms), "the latest of equals, or else the next");
    assert_eq!(timeline.why_not(0, at(950), &part("eat")).unwrap().last_run.unwrap().at.time, ms(950));
    assert_eq!(timeline.why_not(0, at(0), &part("slep")).unwrap_err().help.unwrap(), "did you mean `sleep`?");
    assert!(timeline.why_not(2, at(0), &part("eat")).unwrap_err().message.contains("no agent 2"));
}

#[test]
fn a_search_stops_at_the_nearest_of_its_parts_faults_and_times() {
    let mut timeline = record(clerk::meadow(400, "7 25", ""), 30);
    let sought =
        Sought { parts: vec![part("eat"), part("sleep")], faults: true, times: vec![ms(620)], ..Sought::default() };
    let (mut cursor, mut stops) = (at(0), Vec::new());
    while let Some(hit) = timeline.find(cursor, Direction::Forwards, &sought) {
        cursor = At::Time(hit.at.time);
        stops.push(hit.at.time.millis());
    }
    assert_eq!(stops, [350, 400, 450, 620, 850, 900, 950, 1250]);
    assert_eq!(timeline.find(at(850), Direction::Backwards, &sought).unwrap().at.time, ms(620));
    assert_eq!(Vec::from_iter(timeline.status().faults.iter().map(|it| it.agent)), [Some(0), Some(1)]);
    let (rewinds, never) = (timeline.rewinds(), Sought { parts: vec![part("sleep")], ..Sought::default() });
    assert_eq!(timeline.find(at(0), Direction::Forwards, &never), None);
    assert_eq!(timeline.rewinds() - rewinds, 1, "only to find the cursor");
}

#[test]
fn coverage_counts_each_mind_apart_at_any_thread_count() {
    let mut scenario = clerk::meadow(20, "7", "");
    scenario.set("who", &["main", "glutton"]).unwrap();
    let [one, three] = [1, 3].map(|jobs| coverage(scenario.playtest().runs(60).jobs(jobs)).unwrap());
    assert_eq!(one, three);
    let rows = one.parts.iter().filter(|it| it.id == "eat").map(|it| (&*it.mind, it.runs, it.games, it.of_games));
    assert_eq!(Vec::from_iter(rows), [("main.clerk", 60 * 2 * 6, 60, 60), ("glutton.clerk", 60 * 2 * 20, 60, 60)]);
    assert_eq!((one.games, one.never.clone(), one.parts[one.most[0]].runs), (120, vec![3, 7], 2400));
    assert_eq!(one.to_csv().lines().nth(4), Some("forager,main.clerk,,sleep,habit,main.clerk,1,0,0,60"));
    let stopped = coverage(scenario.playtest().stop_on(Arc::new(AtomicBool::new(true))));
    assert!(mindwright_lab::was_stopped(&stopped.unwrap_err()));
}
