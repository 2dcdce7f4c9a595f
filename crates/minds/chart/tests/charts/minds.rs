//! Charts at the seam.

use crate::{PATHS, appear, blueprint, chart, crates, rig, set, shout, worker};
use mindwright_battery::{Rig, cast_all, check, check_reloading, yard};
use mindwright_core::{
    ActionId, Change, Data, Diagnostics, Ending, Entry, MindRequest, ObjectId, Setting, Source, Time, Timing, Value,
};
use mindwright_sim::{Game, Pace, Status};
use std::sync::Arc;

const OPEN: &str = "<invoke type='action' src='open'><param name='target' expr=\"lowest(crate, 'weight')\"/></invoke>";

fn ended(action: u64, ending: Ending) -> Change {
    Change::Ended { action: ActionId(action), ending }
}

fn noise(rig: &Rig) -> Change {
    let [kind, words] = ["noise", "words"].map(|name| rig.symbols.find(name).unwrap());
    Change::Event { kind, attributes: vec![(words, Value::Text(Arc::new("hey".into())))] }
}

fn busy_worker(path: &str) -> String {
    format!(
        "<datamodel><data id='earned' expr='[]'/></datamodel><parallel><state id='hands'>
           <state id='idle'><transition cond='crate.length > 0' target='opening'/></state>
           <state id='opening'><transition event='done.invoke.job error.invoke.job' target='idle'/>
             <transition event='tick' cond='Math.random() > 0.7' target='idle'/>
             <invoke id='job' type='action' src='open'><param name='target' expr='highest(crate, it => it.label.length).next ?? crate[0]'/></invoke>
           </state></state>
         <state id='mouth'><transition event='reward'><script>earned.push({{gain: _event.data}})</script>{}</transition>
           <invoke><content><scxml><state id='s'><onentry><send event='again' delay='130ms'/><send event='tick' target='#_parent'/></onentry>
             <transition event='again' target='s'/></state>{path}</scxml></content></invoke></state></parallel>{path}",
        shout("earned.map(it => it.gain) + ' of ' + me.score")
    )
}

#[test]
fn it_passes_the_battery() {
    for timing in [Timing::Immediate, Timing::Clock(Time::from_millis(40)), Timing::Lockstep] {
        for (pace, open) in [(Pace::Own, true), (Pace::Gumbel { location: 80.0, scale: 20.0 }, false)] {
            let stage = yard::stage(yard::Options { timing, open, fragile: false });
            for path in PATHS {
                let limit = Time::from_millis(if path.is_empty() { 3000 } else { 600 });
                let setup = cast_all(&stage, blueprint(&busy_worker(path), stage.interface()), pace, limit);
                check(&setup);
                if matches!(timing, Timing::Immediate) {
                    mindwright_battery::check_explaining(&setup);
                }
                check_reloading(&setup);
            }
        }
    }
}

#[test]
fn both_paths_play_the_same_game() {
    let stage = yard::stage(yard::Options::default());
    for seed in 0..5 {
        let play = |path: &&str| {
            Game::new(
                &cast_all(&stage, blueprint(&busy_worker(path), stage.interface()), Pace::Own, Time::from_millis(9000)),
                seed,
            )
            .play()
        };
        let outcomes: Vec<_> = PATHS.iter().map(play).collect();
        assert_eq!((outcomes[0].status, &outcomes[0]), (Status::Finished, &outcomes[PATHS.len() - 1]));
    }
}

#[test]
fn an_invoked_action_ends_with_an_event_or_is_cancelled_with_its_state() {
    let body = format!(
        "<state id='a'>{OPEN}<transition event='noise' target='a'/><transition event='error.invoke.a' target='failed'/>
         <transition event='done.invoke' target='z'/></state><final id='failed'/><final id='z'><donedata><content expr='_event.data + 1'/></donedata></final>"
    );
    for (ending, verdict) in
        [(Ending::Done(Some(Value::Whole(9))), Ending::Done(Some(Value::Whole(10)))), (Ending::Failed, Ending::Failed)]
    {
        let mut rig = rig(&body);
        assert_eq!(rig.step(0, &crates(&rig)).unwrap().said, "open target=#2");
        assert_eq!(rig.step(5, &[noise(&rig)]).unwrap().said, "cancel action 0; open target=#2");
        let ignored = rig.step(5, &[ended(0, Ending::Cancelled), ended(77, Ending::Failed)]).unwrap();
        assert_eq!((ignored.said.as_str(), ignored.verdict, ignored.wants), ("", None, None));
        let last = rig.step(9, &[ended(1, ending)]).unwrap();
        assert_eq!((last.said.as_str(), last.verdict), ("", Some(verdict)));
    }
}

#[test]
fn an_action_that_is_left_within_its_step_never_reaches_the_world() {
    let mut rig = rig(&format!("<state id='a'>{OPEN}<transition event='noise' target='a'/></state>"));
    assert_eq!(rig.step(0, &[crates(&rig), vec![noise(&rig), noise(&rig)]].concat()).unwrap().said, "open target=#2");
}

#[test]
fn percepts_are_data_and_raise_events() {
    for path in PATHS {
        let on =
            |event: &str, expression: &str| format!("<transition event='{event}'>{}</transition>", shout(expression));
        let transitions = [
            on("noise", "_event.data.words"),
            on("reward", "_event.data"),
            on("change.crate.next", "_event.data.next.weight + ' ' + percepts.crate[0].label + ' ' + me.spot[1]"),
            on("vanish.crate", "crate.length + ' ' + _event.data.weight"),
            on("appear.me", "'hello'"),
            on("error.action.shout", "'again'"),
            format!("<transition cond='me.score > 4' target='z'>{}</transition>", shout("'rich'")),
        ];
        let mut rig = rig(&format!("<state>{}</state><final id='z'/>{path}", transitions.concat()));
        let label = |word| Change::Add {
            object: ObjectId(1),
            attribute: rig.symbols.find("label").unwrap(),
            value: Value::Word(rig.symbols.find(word).unwrap()),
        };
        let spot = set(&rig, 0, "spot", Value::Array(Arc::new(vec![Value::Whole(5), Value::Number(6.5)])));
        let script = [
            (crates(&rig), "hello"),
            (vec![noise(&rig)], "hey"),
            (vec![Change::Reward(2.5)], "2.5"),
            (
                vec![set(&rig, 1, "next", Value::Link(ObjectId(3))), label("wet"), label("heavy"), spot],
                "20 wet,heavy 6.5",
            ),
            (vec![Change::Vanish { object: ObjectId(2) }], "2 undefined"),
            (vec![ended(0, Ending::Failed)], "again"),
            (vec![set(&rig, 0, "score", Value::Whole(5))], "rich"),
        ];
        for ((changes, words), at) in script.into_iter().zip(0..) {
            assert_eq!(rig.step(at, &changes).unwrap().said, format!("shout words=\"{words}\""), "{path}");
        }
    }
}

#[test]
fn ties_are_drawn_evenly() {
    let (blueprint, mut counts) = (blueprint(&format!("<state>{OPEN}</state>"), &worker()), [0; 4]);
    for seed in 0..600 {
        let mut rig = Rig::new(&*blueprint, &worker(), seed);
        let equal: Vec<_> =
            (1..=3).flat_map(|id| [appear(&rig, id, "crate"), set(&rig, id, "weight", Value::Whole(1))]).collect();
        counts[rig.step(0, &equal).unwrap().said.rsplit('#').next().unwrap().parse::<usize>().unwrap()] += 1;
    }
    assert!(counts[1..].iter().all(|count| (160..240).contains(count)), "{counts:?}");
}

#[test]
fn it_asks_for_its_timers_and_starts_over_after_an_interrupt() {
    let body = format!(
        "<state id='a'><onentry><send event='e' delay='1s'/></onentry><onexit>{}</onexit>{OPEN}</state>",
        shout("'bye'")
    );
    let mut rig = rig(&body);
    assert_eq!(rig.step(0, &crates(&rig)).unwrap().wants, Some(Time::from_millis(1000)));
    assert_eq!(rig.interrupt().unwrap().said, "shout words=\"bye\"; cancel action 0");
    let turn = rig.step(300, &[]).unwrap();
    assert_eq!((turn.said.as_str(), turn.wants), ("open target=#2", Some(Time::from_millis(1300))));
}

#[test]
fn a_delay_can_cancel_another_that_falls_in_the_same_turn() {
    let body = format!(
        "<state><onentry><send event='first' delay='10ms'/><send event='second' id='s' delay='20ms'/></onentry>
         <transition event='first'><cancel sendid='s'/></transition><transition event='second'>{}</transition></state>",
        shout("'late'")
    );
    let mut rig = rig(&body);
    rig.turn(0, &[]).unwrap();
    let turn = rig.turn(250, &[]).unwrap();
    assert_eq!((turn.said.as_str(), turn.wants), ("", None));
}

#[test]
fn acting_for_ever_does_not_stop_the_clock() {
    let body = "<state id='a'><invoke type='action' src='shout'><param name='words' expr='1'/></invoke><transition event='done' target='a'/></state>";
    let stage = yard::stage(yard::Options::default());
    let outcome =
        Game::new(&cast_all(&stage, blueprint(body, stage.interface()), Pace::Own, Time::from_millis(50)), 1).play();
    assert_eq!(outcome.status, Status::TimedOut);
}

#[test]
fn an_error_that_nothing_takes_is_a_located_warning() {
    let mut rig = rig(&format!("<state>\n{OPEN}</state>"));
    assert_eq!(rig.step(0, &[]).unwrap().said, "");
    assert!(rig.warnings.iter().next().unwrap().brief().starts_with("a.scxml:3:2: the action `open` needs `target`"));
}

#[test]
fn settings_preset_data() {
    let text = chart(&format!(
        "<datamodel><data id='volume' expr='1'/></datamodel><state><onentry>{}</onentry></state>",
        shout("volume")
    ));
    let (source, shelf, interface) = (Source::new("a.scxml", &text), Arc::default(), worker());
    let load = |key: &str| {
        let (settings, mut problems) = (
            [Entry { key: key.into(), key_span: None, value: Setting::new(Data::Number(7.0)) }],
            Diagnostics::default(),
        );
        let request = MindRequest { settings: &settings, ..MindRequest::new(&source, &shelf, &interface) };
        mindwright_chart::load(&request, &mut problems).ok_or(problems.to_string())
    };
    assert_eq!(Rig::new(&*load("volume").unwrap(), &interface, 1).step(0, &[]).unwrap().said, "shout words=\"7\"");
    assert!(load("volum").err().unwrap().contains("did you mean `volume`"));
}

#[test]
fn an_open_role_may_have_percepts_and_actions_that_it_does_not_declare() {
    let interface = yard::stage(yard::Options { open: true, ..yard::Options::default() }).interface().clone();
    for path in PATHS {
        let body = format!(
            "<state><transition cond='bat.length > 0' target='z'><send type='action' event='duck'><param name='by' expr='bat[0].wing_span'/></send></transition></state><final id='z'/>{path}"
        );
        let mut rig = Rig::new(&*blueprint(&body, &interface), &interface, 1);
        assert_eq!((rig.step(0, &[]).unwrap().said.as_str(), rig.warnings.is_empty()), ("", true));
        _ = ["bat", "wing-span"].map(|name| rig.symbols.intern(name));
        assert_eq!(
            rig.step(1, &[appear(&rig, 9, "bat"), set(&rig, 9, "wing-span", Value::Whole(3))]).unwrap().said,
            "duck by=3"
        );
    }
}
