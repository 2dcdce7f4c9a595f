//! Plays the minds that ship.

use crate::{appear, set};
use mindwright_battery::{Rig, cast_all, check, check_reloading};
use mindwright_chart::Statechart;
use mindwright_core::{
    ActionId, Change, Data, Diagnostics, Ending, Entry, MindRequest, ObjectId, Setting, Source, Stage, Time, Value,
};
use mindwright_sim::{Game, Pace, Setup, Status};
use mindwright_worlds::{building, pacman};
use std::sync::Arc;

pub const WARY: &str = include_str!("../../../../../scenarios/pacman/minds/pacman-wary.scxml");
pub const GUARD: &str = include_str!("../../../../../scenarios/building/minds/guard.scxml");
pub const PATROL: &str = include_str!("../../../../../scenarios/building/minds/patrol.scxml");

fn table(entries: &[(&str, Data)]) -> Setting {
    let entry =
        |(key, data): &(&str, Data)| Entry { key: key.to_string(), key_span: None, value: Setting::new(data.clone()) };
    Setting::new(Data::Table(entries.iter().map(entry).collect()))
}

pub fn building_with(intruders: f64) -> Arc<dyn Stage> {
    let settings = table(&[("wander_s", Data::Number(10.0)), ("intruders", Data::Number(intruders))]);
    building::load(&settings, &mut Diagnostics::default()).unwrap()
}

fn setup(stage: &Arc<dyn Stage>, text: &str, pace: Pace, seconds: u64) -> Setup {
    let (source, shelf, mut problems) = (Source::new("a.scxml", text), Arc::default(), Diagnostics::default());
    let chart = Statechart::load(&MindRequest::new(&source, &shelf, stage.interface()), &mut problems);
    assert!(problems.is_empty(), "{problems}");
    let chart = chart.unwrap();
    assert_eq!(chart.engine_reasons().next(), None);
    cast_all(stage, Arc::new(chart), pace, Time::from_millis(1000 * seconds))
}

fn trace(setup: &Setup, seed: u64) -> String {
    let mut game = Game::new(setup, seed);
    game.start_tracing();
    let outcome = game.play();
    assert!(outcome.faults.is_empty() && outcome.warnings.is_empty(), "{outcome:?}");
    game.take_trace()
}

fn orders(trace: &str) -> Vec<&str> {
    trace.lines().filter(|line| line.contains("> at ")).filter_map(|line| Some(line.split_once(" s: ")?.1)).collect()
}

#[test]
fn wary_pacman_moves_on_every_turn_and_keeps_clear_of_the_ghost() {
    let play = |board: &str| {
        let stage = pacman::load(&table(&[("board", Data::Text(board.into()))]), &mut Diagnostics::default()).unwrap();
        let mut setup = setup(&stage, WARY, Pace::Every(Time::from_millis(250)), 1);
        setup.cast[1].as_mut().unwrap().pace = Pace::Every(Time::from_millis(60_000));
        orders(&trace(&setup, 1)).join(" ").replace("move direction=", "")
    };
    assert_eq!(play("G   P..."), "east east east");
    assert_eq!(play("P .G"), "east west east west");
    assert_eq!(play("#  PG."), "west west east west");
    assert_eq!(play("# PG."), "west east west east");
}

#[test]
fn the_guard_puts_shooting_before_noises_and_noises_before_patrolling() {
    let stage = building_with(1.0);
    let blueprint = setup(&stage, GUARD, Pace::Own, 1).cast[0].take().unwrap().blueprint;
    let mut rig = Rig::new(&*blueprint, stage.interface(), 1);
    let word = |name| Value::Word(rig.symbols.find(name).unwrap());
    let room = |id, name, visit| {
        [appear(&rig, id, "room"), set(&rig, id, "name", word(name)), set(&rig, id, "last-visit", Value::Whole(visit))]
    };
    let own = [appear(&rig, 0, "self"), set(&rig, 0, "room", word("a")), set(&rig, 0, "ammo", Value::Whole(1))];
    let enemy =
        [appear(&rig, 9, "person"), set(&rig, 9, "near", Value::Flag(true)), set(&rig, 9, "armed", Value::Flag(true))];
    let [kind, attribute] = ["noise", "room"].map(|name| rig.symbols.find(name).unwrap());
    let done = |action| Change::Ended { action: ActionId(action), ending: Ending::Done(None) };
    let script = [
        ([own, room(1, "a", 0), room(2, "b", 5), room(3, "c", 3)].concat(), "go room=c"),
        (vec![Change::Event { kind, attributes: vec![(attribute, word("b"))] }], "cancel action 0; go room=b"),
        (enemy.to_vec(), "cancel action 1; shoot target=#9"),
        (vec![set(&rig, 0, "ammo", Value::Whole(0)), done(2)], "reload"),
        (vec![set(&rig, 0, "ammo", Value::Whole(6)), done(3)], "shoot target=#9"),
        (vec![Change::Vanish { object: ObjectId(9) }, done(4)], "go room=b"),
        (vec![set(&rig, 0, "room", word("b")), done(5)], "go room=a"),
    ];
    for ((changes, orders), at) in script.into_iter().zip(0..) {
        assert_eq!(rig.step(at, &changes).unwrap().said, orders);
    }
}

#[test]
fn the_guard_can_clear_the_building() {
    let setup = setup(&building_with(3.0), GUARD, Pace::Own, 600);
    let traces: String = (0..20).map(|seed| trace(&setup, seed)).collect();
    let orders = orders(&traces);
    assert!(orders.contains(&"reload") && traces.contains("event noise"));
    assert!(orders.windows(2).any(|pair| pair[0].starts_with("cancel") && pair[1].starts_with("shoot")));
    let outcomes: Vec<_> = (0..20).map(|seed| Game::new(&setup, seed).play()).collect();
    assert!(
        outcomes.iter().all(|it| it.status == Status::Finished)
            && outcomes.iter().any(|it| it.measures.metrics[0] == 1.0)
    );
}

#[test]
fn the_patrol_takes_up_its_walk_again_after_a_fight() {
    let setup = setup(&building_with(5.0), PATROL, Pace::Own, 600);
    let traces: Vec<String> = (0..30).map(|seed| trace(&setup, seed)).collect();
    let mut resumed = 0;
    for trace in &traces {
        let mut orders = orders(trace);
        orders
            .dedup_by(|later, earlier| [*later, *earlier].iter().all(|it| it.starts_with("shoot") || *it == "reload"));
        for steps in orders
            .windows(4)
            .filter(|it| it[0].starts_with("go") && it[1].starts_with("cancel") && it[3].starts_with("go"))
        {
            assert_eq!(steps[0], steps[3]);
            resumed += usize::from(steps[2].starts_with("shoot"));
        }
    }
    assert!(resumed > 0);
    for state in ["TurnTo", "Watch", "Reload", "Dead"] {
        assert!(traces.iter().any(|trace| trace.contains(&format!("enter {state}\n"))), "{state}");
    }
    let short = Setup { time_limit: Time::from_millis(20_000), ..setup };
    check(&short);
    mindwright_battery::check_explaining(&short);
    check_reloading(&short);
}
