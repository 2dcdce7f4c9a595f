//! Sweeps, reports and recordings of a game that behaves.

use crate::{Walk, assert_says, number, results};

#[test]
fn each_worker_reuses_one_copy_and_every_way_of_running_gives_the_same_rows() {
    let Some(walk) = Walk::new() else { return };
    let text = walk.run("playtest . --out one --jobs 1 --set length=3,9", 0);
    assert!(!text.contains("repeat") && walk.read("one/summary.json").contains("\"repeats\": true"), "{text}");
    assert_eq!(walk.take_started().len(), 1);
    let rows = walk.rows("one/runs.csv");
    for row in &rows {
        assert!((0.0..4.0).contains(&(number(row, "goal") - number(row, "length"))));
        // It takes a step in every frame, and frames are 0.1 s apart.
        assert_eq!((number(row, "seconds"), &*row["won"]), (number(row, "goal") / 10.0, "1"));
    }
    assert!(rows.len() == 16 && rows.iter().any(|row| row["goal"] != rows[0]["goal"] && row["length"] == "3"));
    for (at, way) in ["flag=banner", "transport=tcp", "flag=realtime", "flag=once"].iter().enumerate() {
        walk.run(&format!("playtest . --out {at} --jobs 2 --set length=3,9 --set {way}"), 0);
        assert_eq!(results(&walk.rows(&format!("{at}/runs.csv"))), results(&rows), "{way}");
        assert!(walk.take_started().len() <= 2 || *way == "flag=once", "{way}");
    }
}

#[test]
fn the_report_draws_each_level_apart() {
    let Some(walk) = Walk::new() else { return };
    walk.run("playtest . --out out --set length=3,9", 0);
    let report = walk.read("out/report.html");
    let (maps, replays) = report.split_once("Where walks end").unwrap().1.split_once("Some games").unwrap();
    for part in [maps, replays] {
        assert_says(part, &["length: 3", "viewBox=\"0 0 13 2\"", "length: 9", "viewBox=\"0 0 19 2\"", "#00ff00"]);
    }
    assert_eq!(maps.matches("· in 8 games").count(), 2);
    assert_says(replays, &[r#""\u0027Ann\u0027 \u0026 \u003c/svg>""#]);
}

#[test]
fn a_wrong_picture_and_a_game_with_no_agent_are_reported() {
    let Some(walk) = Walk::new() else { return };
    walk.edit("walk.py", "#00ff00", "green");
    assert_says(&walk.run("playtest . --out green --runs 1", 0), &["may lack its pictures", "found \"green\""]);
    walk.edit("walk.py", "\"green\"", "\"#00ff00\"");
    walk.edit("walk.py", "{\"ann\": ann}", "{}");
    assert_says(&walk.run("playtest . --out empty --runs 1", 0), &["Perhaps no agent joined"]);
}

#[test]
fn a_game_that_runs_out_of_time_is_started_again_in_the_same_copy() {
    let Some(walk) = Walk::new() else { return };
    walk.edit("scenario.toml", "time_limit_s = 60", "time_limit_s = 1");
    walk.run("playtest . --out out --jobs 1 --runs 2 --set length=20,2", 0);
    let rows = walk.rows("out/runs.csv");
    let statuses = Vec::from_iter(rows.iter().map(|row| &*row["status"]));
    assert_eq!((statuses, walk.take_started().len()), (vec!["timed-out", "timed-out", "finished", "finished"], 1));
    assert_eq!((&*rows[0]["seconds"], &*rows[0]["won"]), ("1", "0"));
}

#[test]
fn a_game_that_does_not_repeat_itself_is_reported_with_the_likely_cause() {
    let Some(walk) = Walk::new() else { return };
    let text = walk.run("playtest . --out random --jobs 1 --set trouble=random", 0);
    assert_says(&text, &["The game does not repeat itself", "--seed"]);
    assert_says(&walk.read("random/summary.json"), &["\"repeats\": false"]);
    assert_says(&walk.read("random/report.html"), &["does not repeat itself"]);
    assert_says(&walk.run("playtest . --out scatter --jobs 1 --set trouble=scatter", 0), &["does not repeat itself"]);
    let text = walk.run("playtest . --out leak --jobs 1 --set trouble=leak", 0);
    assert_says(&text, &["does not repeat itself", "first differ where one has `{\"time\": 0.0", "\"x\": "]);
}

#[test]
fn rows_are_never_kept_from_a_game_that_has_changed() {
    let Some(walk) = Walk::new() else { return };
    walk.run("playtest . --out out", 0);
    let whole = walk.read("out/runs.csv");
    assert_says(&walk.run("playtest . --out out", 1), &["an earlier run of the game", "--overwrite"]);
    let interrupt = || {
        std::fs::remove_file(walk.path("out/summary.json")).unwrap();
        walk.write("out/runs.csv", &String::from_iter(whole.split_inclusive('\n').take(4)));
    };
    interrupt();
    assert_says(&walk.run("playtest . --out out", 0), &["Keeping the 3 games"]);
    assert_eq!(walk.read("out/runs.csv"), whole);

    walk.run("playtest .", 0);
    interrupt();
    walk.write("patched", "");
    assert_says(&walk.run("playtest . --out out", 1), &["no longer plays as it did"]);
    assert_eq!(walk.rows("out/runs.csv").len(), 3);
    assert_says(&walk.run("playtest .", 0), &["-2"]);
}

#[test]
fn two_builds_of_a_game_each_get_their_own_defaults() {
    let Some(walk) = Walk::new() else { return };
    walk.edit("scenario.toml", "settings = { length = \"{length}\",", "folder = \"{flag}\"\nsettings = {");
    walk.edit("scenario.toml", ", \"{flag}\"]", "]");
    for (build, length) in [("plain", 5), ("longer", 15)] {
        std::fs::create_dir(walk.path(build)).unwrap();
        let game = walk.read("walk.py").replace("\"length\": 5", &format!("\"length\": {length}"));
        walk.write(&format!("{build}/walk.py"), &game);
    }
    walk.run("playtest . --out out --runs 1 --set flag=plain,longer", 0);
    let rows = walk.rows("out/runs.csv");
    assert_eq!(number(&rows[1], "goal") - number(&rows[0], "goal"), 10.0);
}

#[test]
fn checking_a_mind_runs_only_a_game_whose_scenario_names_it() {
    let Some(walk) = Walk::new() else { return };
    walk.write("stranger.lua", "function main() end");
    walk.run("check stranger.lua", 0);
    assert!(walk.take_started().is_empty());
    walk.run("check walker.lua", 0);
    assert_eq!(walk.take_started().len(), 1);
}

#[test]
fn a_recording_replays_the_minds_and_never_runs_the_game() {
    let Some(walk) = Walk::new() else { return };
    walk.edit("scenario.toml", "\"own\"", "100");
    walk.write("scenario.toml", &(walk.read("scenario.toml") + "[series]\ngames = 3\n"));
    let played = walk.run("run . --seed 4 --set pause=150 --set transport=tcp --trace --record game.rec", 0);
    assert_eq!(walk.take_started().len(), 1);
    let said_by_minds = played.lines().filter(|line| !line.starts_with("game      |"));
    assert_eq!(Vec::from_iter(walk.run("run game.rec --trace", 0).lines()), Vec::from_iter(said_by_minds));
    assert_says(
        &played,
        &["| trouble: none", "#1000000001 is \"goal\"", "walker 0  > at 0.150 s: step to=#1000000001"],
    );
    assert!(!String::from_utf8_lossy(&std::fs::read(walk.path("game.rec")).unwrap()).contains("token"));
    walk.run("check game.rec", 0);
    assert_says(&walk.run("why game.rec --at 0.16 --action step", 0), &["at 0.150 s, walker 0: step to=flag #"]);
    assert_says(&walk.run("run game.rec --set pause=400", 1), &["the recorded game was told", "not changed"]);
    assert_says(&walk.run("run game.rec --until 0.2", 1), &["another process"]);
    assert!(walk.take_started().is_empty());
}

#[test]
fn a_recording_keeps_the_fault_that_ended_its_game() {
    let Some(walk) = Walk::new() else { return };
    for trouble in ["crash", "agent"] {
        let fault = |text: String| text.lines().find(|line| line.starts_with("error")).unwrap().to_owned();
        let first = fault(walk.run(&format!("run . --set trouble={trouble} --record game.rec"), 1));
        assert_eq!(fault(walk.run("run game.rec", 1)), first);
    }
}

#[test]
fn a_scenario_that_declares_its_game_is_checked_without_it() {
    let Some(walk) = Walk::new() else { return };
    let declared = "metrics = { won = 'flag', goal = 'number' }\nplaces.end = 'Ends'\n\
        roles.walker.percepts = { self.x = 'number', flag = [{ x = 'number' }] }\n\
        roles.walker.actions.step.to = 'link'\n[parameters]";
    walk.edit("scenario.toml", "[parameters]", declared);
    walk.run("check .", 0);
    assert!(walk.take_started().is_empty());
    assert_says(&walk.run("run . --json", 0), &["\"won\":1"]);
}
