//! People's games: what a seat is sent, the rows that `fit` reads, and recordings that play again.

use crate::client::Studio;
use serde_json::{Value, json};

/// Plays rock in every round.
const ROCK: &str = "function main() act.play('rock') end";

struct Game<'a> {
    studio: &'a Studio,
    id: Value,
    frame: Value,
}

impl<'a> Game<'a> {
    /// `start` has what differs from the first role's game at seed 7. It is not paused.
    fn new(studio: &'a Studio, scenario: &str, parameters: Value, start: Value) -> Game<'a> {
        let mut all =
            json!({ "opening": { "scenario": scenario, "parameters": parameters }, "seed": 7, "role": "player" });
        all.as_object_mut().unwrap().extend(start.as_object().unwrap().clone());
        let started = studio.call("play/start", all);
        assert!(started["frame"]["isPaused"] == true && started["frame"]["view"].is_null());
        let mut game = Game { studio, id: started["id"].clone(), frame: Value::Null };
        game.send(json!([{ "pause": false }]));
        game
    }

    fn send(&mut self, inputs: Value) {
        self.frame = self.studio.call("play/send", json!({ "id": self.id, "inputs": inputs }));
    }

    fn wait_until(&mut self, test: impl Fn(&Value) -> bool) {
        while !test(&self.frame) {
            assert!(self.frame["ending"].is_null(), "{}", self.frame);
            self.frame = self.studio.call("play/wait", json!({ "id": self.id, "version": self.frame["version"] }));
        }
    }

    fn finish(&mut self) -> Value {
        self.wait_until(|frame| !frame["ending"].is_null());
        self.frame["ending"]["metrics"].clone()
    }

    /// Keeps it, and checks that its recording gives the same game.
    fn keep(&mut self, person: &str) -> Value {
        let metrics = self.finish();
        let kept = self.studio.call("play/keep", json!({ "id": self.id, "person": person }));
        let (out, warnings) = run(self.studio, &format!("run {} --json", kept["recording"].as_str().unwrap()));
        let again: Value = serde_json::from_str(&out).unwrap();
        metrics
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(name, it)| assert_eq!(again[name].as_f64(), it.as_f64(), "{name}"));
        assert_eq!(warnings, "");
        kept
    }

    fn find_set(&self) -> Value {
        let all = self.frame["view"]["percepts"].as_array().unwrap();
        let cards = &Vec::from_iter(all.iter().filter(|it| it["kind"] == "card"));
        let triples =
            (0..cards.len()).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c].map(|at| cards[at]))));
        let mut sets = triples.filter(|three| {
            ["colour", "shape", "filling", "number"].iter().all(|feature| {
                let [a, b, c] = three.map(|card| &card["attributes"][feature]);
                (a == b) == (b == c) && (b == c) == (a == c)
            })
        });
        let pick =
            |card: &Value| json!({ "act": { "action": "pick", "arguments": { "card": { "link": card["id"] } } } });
        json!(sets.next().unwrap().map(pick))
    }
}

fn run(studio: &Studio, line: &str) -> (String, String) {
    let output = studio.site.command(line).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{line}: {err}");
    (out, err)
}

/// Runs the command that the page shows, made quick. Gives people's means as `fit` read them.
fn fit(studio: &Studio, kept: &Value, options: &str) -> String {
    let command = kept["command"].as_str().unwrap().strip_prefix("mindwright ").unwrap();
    let (_, warnings) = run(studio, &format!("{command} --runs 2 --folds 0 --out fitted {options}"));
    assert!(!warnings.contains("not used") && !warnings.contains("has no column"), "{warnings}");
    studio.site.read("fitted/predictions.csv")
}

fn steer(direction: &str) -> Value {
    let needs = json!({ "kind": "way", "attributes": { "direction": direction, "open": true } });
    json!({ "steer": { "action": "move", "arguments": { "direction": direction }, "needs": needs } })
}

#[test]
fn set_problems_give_rows_that_fit_reads() {
    let (studio, mut kept) = (Studio::on(&[]), Value::Null);
    for (person, difficulty) in [("=1+1, \"Ann\"", "1"), ("007", "2")] {
        let mut game =
            Game::new(&studio, "builtin:set", json!({ "difficulty": difficulty, "skill": "expert" }), json!({}));
        assert!(game.frame["scene"].is_null());
        game.send(game.find_set());
        assert_eq!(game.finish()["found"], 1.0);
        assert_eq!(game.frame["events"][0]["gone"].as_array().unwrap().len(), 3);
        kept = game.keep(person);
        assert_eq!(game.keep(person), kept);
    }
    let file = studio.site.read("people/set.csv");
    let rows = Vec::from_iter(file.lines());
    assert_eq!((rows.len(), rows[0]), (3, "person,skill,difficulty,seconds,found,wrong_claims,seed,recording"));
    assert!(rows[1].starts_with("\"'=1+1, \"\"Ann\"\"\",expert,1,") && rows[2].starts_with("007,expert,2,"), "{file}");
    assert_eq!(kept["command"], "mindwright fit set people/set.csv");
    assert!(fit(&studio, &kept, "").contains("expert,2,"));
}

#[test]
fn a_race_against_the_expert_plays_again_and_answers_why() {
    let studio = Studio::on(&[]);
    let mut game = Game::new(&studio, "builtin:set-game", json!({}), json!({}));
    game.wait_until(|frame| frame["seconds"].as_f64() > Some(0.4));
    while game.frame["ending"].is_null() {
        game.send(game.find_set());
    }
    let recording = game.keep("p01")["recording"].as_str().unwrap().to_owned();
    assert!(game.finish()["score"].as_f64() >= Some(20.0));
    let (answer, warnings) = run(&studio, &format!("why {recording} --agent rival --parts"));
    assert!(answer.contains("ACT-R") && warnings.is_empty(), "{answer}{warnings}");
    assert!(run(&studio, &format!("why {recording} --agent person --action pick")).0.contains("pick"));
}

#[test]
fn rock_paper_scissors_is_played_against_a_bot_a_file_or_a_built_in_mind() {
    let studio = Studio::on(&[("minds/rock.lua", ROCK)]);
    let play = |opponent: &str, minds: Value| {
        let parameters = json!({ "rounds": "10", "opponent": opponent });
        let mut game = Game::new(&studio, "builtin:rps", parameters, json!({ "minds": minds }));
        for round in 1..=10 {
            game.send(json!([{ "key": "p" }]));
            game.wait_until(|frame| frame["events"].as_array().unwrap().len() == round);
        }
        (game.finish(), game.keep("p01"))
    };
    let (metrics, kept) = play("rival", json!({ "rival": "minds/rock.lua" }));
    assert_eq!((metrics["win_rate"].as_f64(), &kept["command"]), (Some(1.0), &Value::Null));
    assert_eq!(kept["file"], "people/rps-against-rock-lua.csv");
    let offer = studio.call("play/offer", json!({ "opening": { "scenario": "builtin:rps" } }));
    assert_eq!(offer["conditions"], json!(["opponent", "rounds"]));
    assert_eq!(offer["minds"]["rival"], json!(["builtin:rps/minds/person.lisp", "builtin:rps-lags/minds/lag.lisp"]));
    let (_, kept) = play("rival", json!({ "rival": offer["minds"]["rival"][1] }));
    let (answer, _) = run(&studio, &format!("why {} --agent rival --action play", kept["recording"].as_str().unwrap()));
    assert!(answer.contains("lag.lisp"), "{answer}");
    let (_, kept) = play("opponent_prev_move_nil", json!({}));
    let held = "--set typical_rate=0.1 --set typical_noise=0.2 --set habit=1 --set doubt=1";
    assert!(fit(&studio, &kept, held).contains("opponent_prev_move_nil,10,"));
}

#[test]
fn a_turn_waits_for_its_opening_and_steps_keep_the_pace() {
    let scenario = "[world]\nname = 'pacman'\nboard = '''\nP...#G\n###.##\n###.##\n'''\n\
        [[agents]]\nrole = 'pacman'\nmind = 'idle.lua'\npace_ms = 300\n[[agents]]\nrole = 'ghost'\nmind = 'idle.lua'\npace_ms = 99";
    let studio = Studio::on(&[("hook.toml", scenario), ("idle.lua", "function main() end")]);
    let mut game = Game::new(&studio, "hook.toml", json!({}), json!({ "role": "pacman" }));
    game.send(json!([steer("east")]));
    let began = game.frame["seconds"].as_f64().unwrap();
    game.send(json!([steer("south")]));
    let metrics = game.finish();
    // Five steps have four waits between them.
    assert!((metrics["seconds"].as_f64().unwrap() - began - 1.2).abs() < 1e-4 && metrics["won"] == 1.0, "{metrics}");
    assert_eq!(game.keep("p01")["command"], "mindwright playtest hook.toml --human people/hook.csv");
}

#[test]
fn pac_man_is_played_in_either_role_and_fitted() {
    let (studio, quick) = (Studio::on(&[]), json!({ "ghost_ms": "10", "step_ms": "5" }));
    let minds = json!({ "pacman": "builtin:pacman-soar/minds/pacman-smart.soar" });
    let mut game =
        Game::new(&studio, "builtin:pacman-arcade", quick.clone(), json!({ "role": "ghost", "minds": minds }));
    // It is shown the walls and itself, but neither Pac-Man nor the other ghost.
    let sprites = game.frame["scene"]["sprites"].as_array().unwrap();
    assert!(
        sprites.iter().all(|it| it["fixed"] == true || it["agent"] == 1) && sprites.iter().any(|it| it["agent"] == 1)
    );
    game.send(json!([steer("east")]));
    assert_eq!(game.keep("p01")["file"], "people/pacman-arcade-as-ghost-against-pacman-smart-soar.csv");
    let kept = Game::new(&studio, "builtin:pacman-arcade", quick, json!({ "role": "pacman" })).keep("p01");
    assert!(studio.site.read("people/pacman-arcade.csv").starts_with("person,ghost,ghost_ms,step_ms,won,"));
    assert!(fit(&studio, &kept, "").contains("smart,10,5,"));
}

#[test]
fn a_paused_or_left_game_stands_still_and_gets_no_row() {
    let studio = Studio::on(&[]);
    let mut game = Game::new(&studio, "builtin:set", json!({}), json!({}));
    let picks = game.find_set();
    game.send(json!([{ "pause": true }]));
    let paused = game.frame.clone();
    game.send(picks);
    assert_eq!(studio.call("play/wait", json!({ "id": game.id, "version": paused["version"] })), paused);
    let keep = json!({ "id": game.id, "person": "p01" });
    assert!(studio.refusal("play/keep", keep.clone()).contains("played to its end"));
    studio.call("play/leave", json!({ "id": game.id }));
    assert!(studio.refusal("play/keep", keep).contains("gone") && !studio.site.path("people").exists());
}

#[test]
fn bad_input_is_refused_and_loses_nothing() {
    let studio = Studio::on(&[("people/set.csv", "my own,notes\n"), ("broken.lua", "function (")]);
    let start = |scenario: &str, role: &str, minds: Value| {
        studio.refusal(
            "play/start",
            json!({ "opening": { "scenario": scenario }, "seed": 1, "role": role, "minds": minds }),
        )
    };
    assert!(start("builtin:set-training", "player", json!({})).contains("a series"));
    assert!(start("builtin:set", "rival", json!({})).contains("no agent in the role"));
    assert!(start("builtin:set-game", "player", json!({ "rival": "../secret.lua" })).contains("outside"));
    assert!(!start("builtin:set-game", "player", json!({ "rival": "broken.lua" })).is_empty());
    let mut game = Game::new(&studio, "builtin:set", json!({}), json!({}));
    let cheat = json!({ "id": game.id, "inputs": [{ "act": { "action": "pick", "arguments": { "card": "red" } } }] });
    assert!(studio.refusal("play/send", cheat).contains("never `red`"));
    game.send(game.find_set());
    for (person, fault) in [(" ", "no name"), ("N/A", "missing value"), ("Total", "totals"), ("a\nb", "one line")] {
        assert!(studio.refusal("play/keep", json!({ "id": game.id, "person": person })).contains(fault));
    }
    assert_eq!(game.keep("p01")["file"], "people/set-2.csv");
    assert_eq!(studio.site.read("people/set.csv"), "my own,notes\n");
}
