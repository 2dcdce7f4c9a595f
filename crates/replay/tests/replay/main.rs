//! Timelines of the clerk, whose every act can be worked out by hand, and of random play in the yard.

mod asking;
mod clerk;
mod forking;

use mindwright_core::Time;
use mindwright_lab::Scenario;
use mindwright_replay::*;
use std::sync::Arc;

const ALL: usize = usize::MAX;
const END: Time = Time(u64::MAX);
const YARD: &str = "time_limit_s = 3\nworld.name = 'yard'\n[[agents]]\nrole = 'worker'\nmind = 'any.dab'\n";

fn ms(millis: u64) -> Time {
    Time::from_millis(millis)
}

fn at(millis: u64) -> At {
    At::Time(ms(millis))
}

fn finish(mut timeline: Timeline) -> Timeline {
    std::thread::scope(|scope| _ = scope.spawn(|| while timeline.advance(37) {}));
    timeline
}

fn record(scenario: Scenario, spacing: u64) -> Timeline {
    finish(Timeline::new(Arc::new(scenario), None).unwrap().with_budget(Budget { spacing, ..Budget::default() }))
}

/// When an agent starts actions, in milliseconds.
fn starts(timeline: &mut Timeline, agent: u32) -> Vec<u64> {
    let window = timeline.window(agent, Time::ZERO, END, ALL);
    assert!(!window.is_coarse);
    window.events.iter().filter(|it| it.kind == Kind::Action).map(|it| it.time.millis()).collect()
}

#[test]
fn snapshots_change_no_answer() {
    let series = "[series]\ngames = 3\nkeep = ['forager']";
    let hybrid = "player = 'novice'\ndelegates.job = { mind = 'glutton.clerk' }";
    let scenarios: [&dyn Fn() -> Scenario; 5] = [
        &|| clerk::meadow(40, "7 25", ""),
        &|| clerk::meadow(12, "7", series),
        &|| clerk::meadow(60, "3", hybrid),
        &|| clerk::parse(YARD, ""),
        &|| clerk::parse(&format!("{YARD}player = 'novice'"), ""),
    ];
    for scenario in scenarios {
        let (mut whole, digest) = (record(scenario(), u64::MAX), scenario().play(None).unwrap().digest());
        let budget = Budget { spacing: 3, snapshots: 12, ..Budget::default() };
        let mut cut = finish(Timeline::new(Arc::new(scenario()), None).unwrap().with_budget(budget));
        let (status, end) = (cut.status(), cut.end());
        assert!((3..=12).contains(&status.snapshots), "{}", status.snapshots);
        assert_eq!(status.digest, format!("{digest:016x}"));
        assert_eq!(Status { snapshots: 1, ..status }, whole.status());
        for step in 0..40 {
            let (round, time) = (At::Round(step * 7919 % (end.round + 2)), Time(step * 7_919_777 % (end.time.0 + 1)));
            let agent = step as u32 % 2;
            for cursor in [round, At::Time(time)] {
                assert_eq!(cut.frame(cursor, Some(agent)), whole.frame(cursor, Some(agent)), "{cursor:?}");
            }
            let [one, other] = [&mut cut, &mut whole].map(|it| it.window(agent, time, time + ms(130), ALL));
            assert_eq!(one, other);
            for direction in [Direction::Forwards, Direction::Backwards] {
                let sought = Sought { agent: Some(agent), anything: true, ..Sought::default() };
                assert_eq!(cut.find(round, direction, &sought), whole.find(round, direction, &sought));
            }
        }
        let mut printed = String::new();
        scenario().trace(None, |text| printed += text).unwrap();
        assert_eq!(cut.log(At::Round(0), At::Time(END)), printed);
    }
}

#[test]
fn a_frame_shows_what_the_agent_was_told_holds_and_does() {
    let mut timeline = record(clerk::meadow(40, "7", ""), 50);
    let frame = timeline.frame(at(920), Some(1));
    let focus = frame.focus.unwrap();
    assert_eq!((frame.at.time, frame.agents.len()), (ms(900), 2));
    assert_eq!(frame.metrics[0].value, Some(2.0 * 4.0), "the moves of ticks 7, 8, 9 and 17 have been taken");
    let own = &focus.percepts[4];
    assert_eq!((&*own.name, &*own.attributes[0].name, &*own.attributes[0].value), ("self #4", "hunger", "8"));
    assert_eq!(focus.stores[0].items[0].value, "8");
    assert_eq!(
        Vec::from_iter(focus.running.iter().map(|it| (&*it.text, it.start))),
        [("move direction=north", ms(900))]
    );

    let mut yard = record(clerk::parse(YARD, ""), 50);
    let first = &yard.frame(at(0), Some(0)).focus.unwrap().percepts[1];
    assert!(first.attributes.iter().any(|it| (&*it.name, &*it.value, it.link) == ("next", "crate #2", Some(2))));
    assert_eq!(Vec::from_iter(yard.status().agents.iter().map(|it| it.joined.time)), [ms(0), ms(500)]);
}

#[test]
fn playing_forwards_restores_one_snapshot() {
    let mut timeline = record(clerk::meadow(200, "7", ""), 400);
    assert!(timeline.status().snapshots > 10);
    (0..600).for_each(|frame| _ = timeline.frame(At::Time(Time(frame * 16_667)), Some(0)));
    assert_eq!(timeline.rewinds(), 1);
}

#[test]
fn a_window_has_the_bars_that_began_before_it_and_end_after_it() {
    let mut timeline = record(clerk::meadow(200, "7", ""), 20);
    let window = timeline.window(0, ms(4360), ms(4395), ALL);
    let bars =
        window.bars.iter().map(|it| (&*it.lane, it.start.millis(), it.end.unwrap().millis(), it.result.as_deref()));
    assert_eq!(
        Vec::from_iter(bars),
        [("day", 0, 10_000, None), ("move", 4350, 4400, Some("done")), ("eyes", 4390, 4400, None)]
    );
    assert_eq!(window.events, []);

    let few = timeline.window(0, ms(0), ms(400), 3);
    assert!(few.is_cut && few.events.len() == 3 && few.bars.len() == 3);
    let (wide, events) = (timeline.window(0, ms(0), ms(10_000), ALL), timeline.status().events as f64);
    assert!(wide.is_coarse && wide.events.is_empty());
    assert!((wide.density.iter().sum::<f64>() / events - 0.5).abs() < 0.01, "each of the two has half");
}

#[test]
fn a_game_is_watched_while_it_grows_and_a_changed_recording_is_noticed() {
    let mut timeline = Timeline::of_recording(Arc::new(clerk::meadow(40, "7", "")), 1).unwrap();
    assert_eq!(timeline.frame(At::Time(END), Some(0)).at, Moment::default());
    assert!(timeline.advance(100));
    let (end, early) = (timeline.end(), starts(&mut timeline, 0));
    assert_eq!(timeline.frame(At::Time(END), None).at, end);
    assert_eq!(timeline.window(0, ms(0), END, ALL).bars[0].end, None);
    let mut timeline = finish(timeline);
    assert_eq!((early.len(), starts(&mut timeline, 0).len()), (0, 12));
    assert!(timeline.status().warnings[0].message.contains("differs"));
}

#[test]
fn questions_and_ids_are_plain_json() {
    let id: EventId = serde_json::from_str("\"120.3.n7\"").unwrap();
    assert_eq!(id, EventId { round: 120, agent: 3, kind: Kind::Note, index: 7 });
    assert_eq!(serde_json::json!([id, at(2)]).to_string(), r#"["120.3.n7",{"time":2000}]"#);
    assert!(
        ["\"\"", "\"1.2\"", "\"1.2.é\"", "\"1.2.n-1\""].iter().all(|it| serde_json::from_str::<EventId>(it).is_err())
    );
}
