//! Whole games: the battery, Pac-Man and the guard.

use crate::house::{blueprint, load, open_interface};
use mindwright_battery::{cast_all, check, yard};
use mindwright_core::{Blueprint, Data, Diagnostics, Entry, MindRequest, Setting, Source, Time, Timing};
use mindwright_sim::{Casting, Game, Pace, Setup};
use std::sync::Arc;

const WARY: &str = include_str!("../../../../../scenarios/pacman/minds/pacman-wary.rules");
const GUARD: &str = include_str!("../../../../../scenarios/building/minds/guard.rules");

const WORKER: &str = r#"
The shouts starts at 0.
The memory span is 300 ms.
The memory noise is 0.2.
When I hear a noise, add 1 to the shouts.
When I lose sight of a crate, remember it as a haul.
While working:
    When I manage to open, 40% of the time, become proud.
    When I am ready and I see the wet crate with the highest weight, open it.
    Or when I see a crate whose next's weight is above 5, start open its next, and wait between 10 and 90 ms.
    Otherwise, when I see a crate, open it.
While proud:
    When I remember a haul and the shouts is below 9, shout its weight, then become working.
    Otherwise, become working.
"#;

fn table(entries: &[(&str, Data)]) -> Setting {
    let entry =
        |(key, data): &(&str, Data)| Entry { key: (*key).into(), key_span: None, value: Setting::new(data.clone()) };
    Setting::new(Data::Table(entries.iter().map(entry).collect()))
}

#[test]
fn a_character_passes_the_battery() {
    for (timing, open) in
        [(Timing::Immediate, true), (Timing::Clock(Time::from_millis(40)), false), (Timing::Lockstep, false)]
    {
        let stage = yard::stage(yard::Options { timing, open, fragile: false });
        for pace in [Pace::Own, Pace::Gumbel { location: 120.0, scale: 20.0 }] {
            let setup = cast_all(&stage, blueprint(WORKER, stage.interface(), &[]), pace, Time::from_millis(3000));
            check(&setup);
            mindwright_battery::check_explaining(&setup);
        }
    }
}

#[test]
fn the_shipped_files_and_the_manuals_examples_are_sound_with_no_world() {
    let manual = include_str!("../../../../../docs/rules.md");
    let examples = manual.split("```rules\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    for text in examples.chain([WARY, GUARD]) {
        let problems = load(text, &open_interface(), &[]).1;
        assert!(problems.is_empty(), "{problems}");
    }
}

#[test]
fn the_wary_player_wins_as_often_as_the_lisp_one() {
    let board = table(&[("board", Data::Text("P.....\n......\n......\n.....G".into()))]);
    let stage = mindwright_worlds::pacman::load(&board, &mut Diagnostics::default()).unwrap();
    let lisp = |text: &str, role: usize| {
        let (source, shelf, interface) = (Source::new("a.lisp", text), Arc::default(), stage.interface());
        let request = MindRequest { role: &interface.roles[role], ..MindRequest::new(&source, &shelf, interface) };
        mindwright_actr::load(&request, &mut Diagnostics::default()).unwrap()
    };
    let ghost = lisp(include_str!("../../../../../scenarios/pacman/minds/ghost-smart.lisp"), 1);
    let win_rate = |blueprint: Arc<dyn Blueprint>| {
        let player = Casting { blueprint: blueprint.clone(), pace: Pace::Gumbel { location: 257.0, scale: 19.9 } };
        let ghost = Casting { blueprint: ghost.clone(), pace: Pace::Every(Time::from_millis(300)) };
        let cast = vec![Some(player), Some(ghost)];
        let setup = Setup { cast, ..cast_all(&stage, blueprint, Pace::Own, Time::from_millis(300_000)) };
        (0..600).map(|seed| Game::new(&setup, seed).play().measures.metrics[0]).sum::<f64>() / 600.0
    };
    let theirs = win_rate(lisp(include_str!("../../../../../scenarios/pacman/minds/pacman-wary.lisp"), 0));
    let ours = win_rate(blueprint(WARY, stage.interface(), &[]));
    assert!((ours - theirs).abs() < 0.07 && (0.1..0.95).contains(&theirs), "{ours} and {theirs}");
    assert!(WARY.lines().count() <= 20);
}

#[test]
fn an_eater_speaks_of_its_location_and_of_a_cells_several_contents() {
    let stage = mindwright_worlds::eaters::load(&table(&[]), &mut Diagnostics::default()).unwrap();
    let rules = "When my location's content is eater and my location's content is not wall, move a random direction.";
    let setup = cast_all(&stage, blueprint(rules, stage.interface(), &[]), Pace::Own, Time::from_millis(1000));
    let mut game = Game::new(&setup, 1);
    game.start_tracing();
    let (outcome, trace) = (game.play(), game.take_trace());
    assert!(outcome.faults.is_empty() && trace.contains("line 1: When my location"), "{outcome:?}\n{trace}");
}

#[test]
fn the_guard_patrols_follows_noises_and_shoots_only_intruders() {
    let settings = table(&[("wander_s", Data::Number(10.0))]);
    let stage = mindwright_worlds::building::load(&settings, &mut Diagnostics::default()).unwrap();
    let setup = cast_all(&stage, blueprint(GUARD, stage.interface(), &[]), Pace::Own, Time::from_millis(300_000));
    let (mut trace, mut stopped) = (String::new(), 0.0);
    for seed in 0..20 {
        let mut game = Game::new(&setup, seed);
        game.start_tracing();
        let outcome = game.play();
        assert!(outcome.faults.is_empty() && outcome.warnings.is_empty(), "{outcome:?}");
        assert_eq!(outcome.measures.metrics[4], 0.0, "staff were shot");
        stopped += outcome.measures.metrics[3];
        trace += &game.take_trace();
    }
    let seen =
        [": reload", ": shoot", "When I remember a noise", "Otherwise", "cancel action"].map(|it| trace.contains(it));
    assert!(stopped >= 20.0 && seen == [true; 5], "{stopped} {seen:?}");
}
