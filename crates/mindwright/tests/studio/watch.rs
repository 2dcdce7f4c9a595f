use crate::client::Studio;
use serde_json::{Value, json};

/// Pac-Man has one way to go, and the ghost is walled in. Each moves once a second.
fn corridor() -> Studio {
    let cast = |role| format!("[[agents]]\nrole = \"{role}\"\nmind = \"m.lua\"\npace_ms = 1000\n");
    let world = "time_limit_s = 20\n[world]\nname = \"pacman\"\nboard = \"P.....#G\"\n";
    let mind = "function main() while true do act.move('east') end end";
    Studio::on(&[("s.toml", &format!("{world}{}{}", cast("pacman"), cast("ghost"))), ("m.lua", mind)])
}

fn open(studio: &Studio) -> Value {
    let run = studio.call("watch/open", json!({ "opening": { "scenario": "s.toml" } }))["run"].clone();
    while studio.call("watch/advance", json!({ "run": run }))["is_over"] == false {}
    run
}

#[test]
fn a_backdrop_is_sent_once_and_a_step_back_from_between_rounds_skips_none() {
    let studio = corridor();
    let (run, at) = (open(&studio), json!({ "time": 2_500_000 }));
    let first = studio.call("watch/frame", json!({ "run": run, "at": at }));
    assert_eq!(first["backdrop"][1][0][2], 6.5, "the one wall");
    assert!(first["sprites"].as_array().unwrap().iter().any(|sprite| sprite[1] == "mouth" && sprite[2] == 2.5));
    let again = studio.call("watch/frame", json!({ "run": run, "at": at, "backdrop": first["backdrop"][0] }));
    assert_eq!(again["backdrop"], json!([first["backdrop"][0], null]));

    let step = |direction| {
        let sought = json!([{ "agent": 0, "actions": ["move"] }, { "times": [100, 4_000_000] }]);
        studio.call("watch/find", json!({ "run": run, "from": at, "direction": direction, "sought": sought }))
    };
    assert_eq!([&step("backwards")["at"]["time"], &step("forwards")["at"]["time"]], [2_000_000, 3_000_000]);
}

#[test]
fn runs_that_lie_unused_are_dropped_and_wrong_questions_are_refused() {
    let studio = corridor();
    let (kept, left) = (open(&studio), open(&studio));
    for _ in 0..11 {
        studio.call("watch/advance", json!({ "run": kept }));
        open(&studio);
    }
    assert!(studio.refusal("watch/advance", json!({ "run": left })).contains("no longer open"));
    assert!(studio.refusal("watch/compare", json!({ "runs": [kept, kept] })).contains("a later one"));
    let event = json!({ "run": kept, "event": "999999.7.a0", "steps": 5 });
    assert!(studio.refusal("watch/why", event).contains("no event"));
    let far = json!({ "run": kept, "agent": 9, "time": u64::MAX, "reach": u64::MAX });
    assert_eq!(studio.call("watch/nearby", far)["events"], json!([]));
}
