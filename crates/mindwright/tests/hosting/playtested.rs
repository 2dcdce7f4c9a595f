//! A crowd whose minds are in a playtest, against lines written from `docs/protocol.md`.

use crate::*;
use mindwright::{Id, Playtester, Shape};
use serde_json::{Value as Json, json};
use std::io::{BufRead, BufReader, Cursor};

const SCORED: &str = "[world]\nmetrics = { won = \"flag\", gold = \"number\" }\nplaces.death = \"Deaths\"\n";
const NO_ORDERS: &str = r#"{"orders": []}"#;

fn scored() -> Cast {
    cast(&format!("{SCORED}{GAME}"), "", &[("guard.xml", &tree("<AlwaysSuccess/>"))])
}

fn start(seed: u64, draw: bool) -> String {
    json!({"start": {"seed": seed, "settings": {"level": 2, "map": {"name": "pit"}}, "draw": draw, "people": []}})
        .to_string()
}

/// A playtest that says these lines and hangs up, and what it hears after the hello.
fn playtester(lines: &[&str]) -> (Playtester, impl Iterator<Item = Json> + use<>) {
    let (heard, to) = std::io::pipe().unwrap();
    let playtester = Playtester::over(Cursor::new(lines.join("\n")), to).unwrap();
    let mut heard = BufReader::new(heard).lines().map(|line| serde_json::from_str::<Json>(&line.unwrap()).unwrap());
    assert_eq!(heard.next().unwrap()["mindwright"], 1);
    (playtester, heard)
}

#[test]
fn calls_become_frames_and_answers_become_orders() -> Outcome {
    let orders = json!({"orders": [
        {"agent": "0", "id": 0, "do": "shoot", "with": {"target": u64::MAX}},
        {"agent": "0", "id": 1, "do": "walk", "with": {"x": 2.5}},
        {"agent": "0", "id": 2, "do": "report", "with": {"what": {"id": "never named"}}},
    ]});
    let cancel = r#"{"orders": [{"agent": "0", "cancel": 1}]}"#;
    let (mut playtester, heard) = playtester(&[&start(5, true), NO_ORDERS, &orders.to_string(), cancel]);
    let (trial, mut crowd) = playtester.next_game(&scored())?.unwrap();
    let settings = ["level", "map.name", "map", "lives"].map(|name| trial.setting(name));
    assert_eq!((trial.seed(), settings), (5, [2.into(), "pit".into(), Value::Nothing, Value::Nothing]));

    crowd.spawn("ann", "guard")?;
    let mut senses = crowd.agent("ann")?;
    senses.object("enemy", u64::MAX)?.set("distance", 3.0)?;
    senses.one("self")?.set("stance", "crouch")?.set("foe", Id::Number(u64::MAX))?;
    senses.event("noise", &[("loudness", 2.into())])?;
    [1.0, 0.5].into_iter().try_for_each(|amount| senses.reward(amount))?;
    crowd.draw_backdrop([9.0, 3.0], [0, 16, 255], []);
    let body = Shape::ellipse([1.0, 2.0], [3.0, 4.0], [255, 0, 0]).with_id(8).with_angle(90.0).with_agent("ann");
    crowd.draw_sprites([Shape::label("Ann", [1.0, 0.5], 2.0, [0; 3]), body]);
    assert_eq!(step(&mut crowd, 0.5), [format!("\"ann\" shoot #{}", u64::MAX), "\"ann\" walk 2.5".into()]);
    assert_eq!((crowd.running().count(), crowd.save().len()), (1, 0));
    assert!(crowd.reload(&scored()).is_err() && playtester.next_game(&scored()).is_err());

    crowd.agent("ann")?.done(0, 7)?;
    crowd.metric("gold", 12)?;
    assert_eq!((step(&mut crowd, 0.25), crowd.seconds()), (vec!["\"ann\" stops walk 2.5".into()], 0.75));
    crowd.despawn("ann")?;
    crowd.metric("won", false)?;
    crowd.place("death", [1.0, 2.0])?;
    crowd.finish()?;
    assert!(crowd.is_over() && step(&mut crowd, 1.0).is_empty() && playtester.next_game(&scored())?.is_none());

    drop((crowd, playtester));
    let percepts =
        json!([{"enemy": [{"id": u64::MAX, "distance": 3.0}]}, {"self": {"stance": "crouch", "foe": u64::MAX}}]);
    let ann =
        json!({"role": "guard", "percepts": percepts, "events": [{"kind": "noise", "loudness": 2}], "reward": 1.5});
    let backdrop = json!({"width": 9.0, "height": 3.0, "colour": "#0010ff", "shapes": [], "labels": []});
    let label = json!({"text": "Ann", "x": 1.0, "y": 0.5, "size": 2.0, "colour": "#000000"});
    let sprite = json!({"id": 8, "x": 1.0, "y": 2.0, "width": 3.0, "height": 4.0, "colour": "#ff0000", "shape": "ellipse",
            "angle": 90.0, "agent": "0"});
    let (ended, left) = (json!({"0": {"failed": [2], "done": [{"id": 0, "value": 7}]}}), json!({"0": {"left": true}}));
    let frames = [
        json!({"time": 0}),
        json!({"time": 0.5, "agents": {"0": ann}, "backdrop": backdrop, "sprites": [sprite], "labels": [label]}),
        json!({"time": 0.75, "agents": ended, "metrics": {"gold": 12.0}}),
        json!({"time": 0.75, "agents": left, "metrics": {"won": 0.0}, "places": {"death": [1.0, 2.0]}, "over": true}),
    ];
    assert_eq!(Vec::from_iter(heard), frames);
    Ok(())
}

#[test]
fn a_game_is_over_when_the_next_is_asked_for_or_the_playtest_has_gone() -> Outcome {
    let (mut playtester, heard) = playtester(&[&start(1, false), NO_ORDERS, &start(2, false)]);
    let (_, mut first) = playtester.next_game(&scored())?.unwrap();
    first.draw_sprites(std::iter::from_fn(|| unreachable!("this game is not drawn")));
    assert_eq!([(); 3].map(|()| first.step(0.0).map(|()| first.is_over())), [Ok(false), Ok(true), Ok(true)]);
    let (trial, mut second) = playtester.next_game(&scored())?.unwrap();
    first.finish()?;
    second.step(0.0)?;
    assert!(trial.seed() == 2 && second.is_over() && playtester.next_game(&scored())?.is_none());
    drop((first, second, playtester));
    assert_eq!(Vec::from_iter(heard), vec![json!({"time": 0.0}); 3]);
    Ok(())
}

#[test]
fn a_wrong_answer_ends_the_playtest_with_an_error() -> Outcome {
    for (answer, message) in [
        (r#"{"orders": [{"agent": "0", "id"#, "the line is not JSON"),
        (r#"{"orders": [{"agent": "4", "cancel": 0}]}"#, "in `orders.agent`: expected one of the game's agents"),
        ("{}", "`orders` is missing"),
    ] {
        let (mut playtester, _heard) = playtester(&[&start(1, false), answer, &start(2, false)]);
        let (_, mut crowd) = playtester.next_game(&scored())?.unwrap();
        let problem = crowd.step(0.0).unwrap_err();
        assert!(problem.message.starts_with(message), "{problem}");
        assert!(crowd.is_over() && playtester.next_game(&scored())?.is_none());
    }
    Ok(())
}

#[test]
fn results_are_checked_with_no_playtest_too() {
    let mut crowd = guards(&scored(), 0);
    for (refusal, message) in [
        (crowd.metric("wom", true), "the game declares no metric `wom`"),
        (crowd.metric("won", 1), "the metric `won` takes a flag, and not Whole(1)"),
        (crowd.metric("gold", f64::NAN), "the metric `gold` takes a finite number, and not Number(NaN)"),
        (crowd.place("birth", [0.0; 2]), "the game declares no place `birth`"),
        (crowd.place("death", [f64::INFINITY, 0.0]), "the place `death` cannot be at [inf, 0.0]"),
    ] {
        assert_eq!(refusal.unwrap_err().message, message);
    }
}
