use crate::client::Studio;
use crate::playtest::until;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

const SCENARIO: &str =
    "time_limit_s = 9999\n[world]\ncommand = [\"never-run\"]\n[[agents]]\nrole = \"hero\"\nmind = \"m.lua\"\n";

fn mind(by: u32) -> String {
    format!("function main() while true do act.step({by}) end end")
}

/// A game whose hero is at `x` = the number of the frame, ten times a second.
struct Game(BufReader<TcpStream>);

impl Game {
    fn connect(port: &Value) -> Game {
        let mut game = Game(BufReader::new(TcpStream::connect(format!("127.0.0.1:{port}")).unwrap()));
        let hero = json!({ "percepts": { "self": { "x": "number" } }, "actions": { "step": { "by": "number" } } });
        game.0.get_ref().set_nodelay(true).unwrap();
        assert!(game.say(json!({ "mindwright": 1, "roles": { "hero": hero } }))["start"].is_object());
        game
    }

    fn say(&mut self, message: Value) -> Value {
        self.0.get_ref().write_all(format!("{message}\n").as_bytes()).unwrap();
        serde_json::from_str(&self.0.by_ref().lines().next().unwrap().unwrap()).unwrap()
    }

    fn frame(&mut self, number: u32) -> Value {
        let hero = json!({ "role": "hero", "percepts": { "self": { "x": number } } });
        self.say(json!({ "time": f64::from(number) / 10.0, "agents": { "ann": hero } }))
    }
}

fn listening(options: Value) -> (Studio, Value) {
    let studio = Studio::on(&[("s.toml", SCENARIO), ("m.lua", &mind(1))]);
    let port =
        studio.call("live/listen", json!({ "opening": { "scenario": "s.toml" }, "options": options }))["port"].clone();
    (studio, port)
}

#[test]
fn a_game_is_scrubbed_while_it_goes_on_and_keeps_its_timeline_when_it_leaves() {
    let (studio, port) = listening(json!({ "holds": false, "restartsOnSave": false }));
    let (mut game, first) = (Game::connect(&port), json!({ "scenario": "s.toml", "game": 1 }));
    (0..1000).for_each(|number| assert_eq!(game.frame(number)["orders"][0]["with"]["by"], 1));
    let run = json!({ "run": studio.call("live/watch", first.clone()) });
    let status = until(&studio, "watch/advance", run.clone(), |it| it["end"]["time"] == 99_900_000);
    assert!(status["is_over"] == false && status["snapshots"].as_u64() > Some(2), "{status}");
    for (number, back) in (1000..).zip([900, 30, 512]) {
        let frame =
            studio.call("watch/frame", json!({ "run": run["run"], "at": { "time": back * 100_000 }, "agent": 0 }));
        assert_eq!(frame["focus"]["percepts"][0]["attributes"][0]["value"], back.to_string());
        assert_eq!(game.frame(number)["orders"][0]["id"], number);
    }
    assert!(studio.refusal("live/keep", first.clone()).contains("has not ended"));

    drop(game);
    let end = until(&studio, "watch/advance", run, |it| it["is_over"] == true);
    assert_eq!(end["end"]["time"], 100_200_000);
    assert!(end["faults"].to_string().contains("closed its connection"), "{end}");
    until(&studio, "live/status", first.clone(), |it| it["callers"] == 0);
    let opening = json!({ "scenario": studio.call("live/keep", first) });
    let run = json!({ "run": studio.call("watch/open", json!({ "opening": opening }))["run"] });
    let again = until(&studio, "watch/advance", run, |it| it["is_over"] == true);
    assert_eq!([&again["digest"], &again["warnings"]], [&end["digest"], &json!([])]);
    assert_eq!(Game::connect(&port).frame(0)["orders"][0]["id"], 0);
}

#[test]
fn a_save_starts_the_game_again_with_the_new_mind_unless_that_is_broken() {
    let (studio, port) = listening(json!({ "holds": true, "restartsOnSave": true }));
    let (mut game, own) = (Game::connect(&port), json!({ "scenario": "s.toml" }));
    game.frame(0);
    studio.site.write("m.lua", "function main( end");
    until(&studio, "live/status", own.clone(), |it| it["problems"][0]["location"]["file"] == "m.lua");
    assert_eq!(game.frame(1)["orders"][0]["with"]["by"], 1);
    studio.call("live/next", own.clone());
    assert!(game.frame(2)["start"].is_object());
    assert_eq!(game.frame(0)["orders"][0]["with"]["by"], 1, "the last version that was sound");

    studio.site.write("m.lua", mind(2));
    until(&studio, "live/status", own.clone(), |it| it["problems"] == json!([]));
    (1..).find(|number| game.frame(*number)["start"].is_object());
    assert_eq!(game.frame(0)["orders"][0]["with"]["by"], 2);

    let other =
        json!({ "opening": { "scenario": "builtin:guard" }, "options": { "holds": true, "restartsOnSave": true } });
    assert!(studio.refusal("live/listen", other).contains("not your own game"));
    studio.call("live/close", own.clone());
    assert!(game.0.lines().next().is_none_or(|line| line.is_err()));
    assert_eq!(studio.call("live/status", own)["games"].as_array().unwrap().len(), 3);
}
