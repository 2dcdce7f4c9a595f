use crate::client::{Site, Studio};
use serde_json::{Value, json};

/// Asks again until `call` gives what is wanted.
pub fn until(studio: &Studio, call: &str, body: Value, is_wanted: impl Fn(&Value) -> bool) -> Value {
    let mut reply = Value::Null;
    for _ in 0..6000 {
        reply = studio.call(call, body.clone());
        if is_wanted(&reply) {
            return reply;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("{call} still gives {reply}");
}

fn ended(studio: &Studio, group: &str, scenario: &str) -> Value {
    let has_ended = |it: &Value| ["done", "stopped", "failed"].iter().any(|phase| it["phase"] == *phase);
    until(studio, &format!("{group}/status"), json!({ "scenario": scenario }), has_ended)
}

fn sweep(studio: &Studio, opening: &Value, plan: Value) -> Value {
    studio.call("playtest/start", json!({ "opening": opening, "plan": plan }));
    ended(studio, "playtest", opening["scenario"].as_str().unwrap())
}

const MIND: &str = "function main()\n  while true do act.move(({'west', 'east'})[math.random(2)]) end\nend\n";
const SCENARIO: &str = r#"runs = 20
time_limit_s = 8
[world]
name = "pacman"
board = "..P....G"
[parameters]
ghost_ms = 400
pace = 300
[population]
pace = { from = 100, to = 400 }
[[agents]]
role = "pacman"
mind = "m.lua"
pace_ms = "{pace}"
[[agents]]
role = "ghost"
mind = "m.lua"
pace_ms = "{ghost_ms}"
[sweep]
ghost_ms = [200, 400]
"#;

fn files(scenario: &str) -> [(&str, &str); 2] {
    [("s.toml", scenario), ("m.lua", MIND)]
}

#[test]
fn a_stopped_sweep_resumes_to_the_files_and_figures_of_the_command() {
    let (studio, site) = (Studio::on(&files(SCENARIO)), Site::new(&files(SCENARIO)));
    let (opening, plan) =
        (json!({ "scenario": "s.toml" }), json!({ "set": { "ghost_ms": "100:300:100" }, "runs": 120, "seed": 5 }));
    let id = studio.call("playtest/start", json!({ "opening": opening, "plan": plan }));
    until(&studio, "playtest/status", opening.clone(), |it| it["done"] != 0 || it["phase"] == "failed");
    studio.call("playtest/stop", json!({ "id": id }));
    let (kept, status) =
        (studio.call("playtest/status", opening.clone())["done"].clone(), sweep(&studio, &opening, plan));
    assert_eq!([&status["resumed"], &status["done"], &status["folder"]], [&kept, &json!(360), &json!("results/s")]);
    assert!(studio.refusal("playtest/stop", json!({ "id": id })).contains("taken this one's place"));

    assert!(
        site.command("playtest s.toml --set ghost_ms=100:300:100 --runs 120 --seed 5")
            .output()
            .unwrap()
            .status
            .success()
    );
    for file in ["runs.csv", "summary.json", "report.html", ".fingerprint"].map(|name| format!("results/s/{name}")) {
        assert!(studio.site.read(&file) == site.read(&file), "{file}");
    }
    let summary: Value = serde_json::from_str(&site.read("results/s/summary.json")).unwrap();
    for at in 0..3 {
        let (own, theirs) = (&status["points"][at], &summary["points"][at]);
        assert_eq!([&own["means"][0], &own["timedOut"]], [&theirs["metrics"]["won"], &theirs["timed_out"]]);
    }

    let table = site.read("results/s/runs.csv");
    let late =
        Vec::from_iter(table.lines().skip(1).enumerate().filter(|(_, it)| it.contains("timed-out")).map(|it| it.0));
    let list = |query| studio.call("playtest/games", json!({ "id": status["id"], "query": query }));
    let found = list(json!({ "filter": "timed-out", "skip": 1, "most": 1 }));
    assert_eq!([&found["total"], &found["games"][0]["row"]], [late.len(), late[1]]);
    let best = list(json!({ "point": 1, "metric": 1, "order": "highest", "most": 200 }));
    let values = Vec::from_iter(best["games"].as_array().unwrap().iter().map(|it| it["metrics"][1].as_f64().unwrap()));
    assert!(values.len() == 120 && values.is_sorted_by(|a, b| a >= b) && values[0] > values[119]);
    assert_eq!(list(json!({ "point": u64::MAX, "metric": 99, "bin": 7, "most": 9 }))["total"], 0);
    let heat = studio.call("playtest/heat", json!({ "id": status["id"] }));
    let deaths: u64 = heat[0][0]["cells"].as_array().unwrap().iter().map(|cell| cell[1].as_u64().unwrap()).sum();
    assert_eq!(deaths as usize, table.lines().skip(1).filter(|row| !row.contains(",,,")).count());
}

#[test]
fn a_replay_gives_its_rows_game_with_a_population_a_series_a_draft_and_after_an_edit() {
    let studio = Studio::on(&files(&format!("{SCENARIO}[series]\ngames = 3\n")));
    let saved = json!({ "scenario": "s.toml" });
    let drafted =
        json!({ "scenario": "s.toml", "drafts": { "m.lua": MIND.replace("'west', 'east'", "'east', 'west'") } });
    let status = sweep(&studio, &drafted, json!({}));
    let row = studio.site.read("results/s/runs.csv").lines().nth(28).unwrap().to_owned();
    assert!(!row.contains("faulted"), "{row}");
    for (now, scenario) in [(&drafted, "s.toml"), (&saved, "results/s/row-28.recording")] {
        let replay = studio.call("playtest/replay", json!({ "id": status["id"], "row": 27, "opening": now }));
        assert_eq!([&replay["scenario"], &replay["isSame"]], [&json!(scenario), &json!(true)]);
        let mut opening = now.clone();
        (opening["scenario"], opening["parameters"]) = (scenario.into(), replay["parameters"].clone());
        let run = studio.call("watch/open", json!({ "opening": opening, "seed": replay["seed"] }))["run"].clone();
        let end = until(&studio, "watch/advance", json!({ "run": run }), |it| it["is_over"] == true);
        assert!(row.contains(&format!(",x{},", end["digest"].as_str().unwrap())), "{row} {end}");
    }
    assert_eq!(studio.call("playtest/preview", json!({ "opening": saved }))["stale"], json!([status["id"]]));
    assert_eq!(sweep(&studio, &saved, json!({}))["folder"], "results/s-2");
}

#[test]
fn coverage_marks_a_line_that_never_ran_until_its_file_changes() {
    let tree = "<root BTCPP_format=\"4\"><BehaviorTree ID=\"T\"><Fallback>\n<move direction=\"west\"/>\n\
        <AlwaysSuccess/>\n<AlwaysFailure/>\n</Fallback></BehaviorTree></root>";
    let studio = Studio::on(&[("s.toml", &SCENARIO.replacen("m.lua", "t.xml", 1)), ("m.lua", MIND), ("t.xml", tree)]);
    let opening = json!({ "scenario": "s.toml" });
    sweep(&studio, &opening, json!({ "runs": 2 }));
    studio.call("coverage/start", json!({ "opening": opening, "plan": { "runs": 2 } }));
    assert_eq!(ended(&studio, "coverage", "s.toml")["coverage"]["games"], 4);
    assert!(studio.site.read("results/s/coverage.csv").contains(",t.xml,4,0,0,4\n"));
    let unused = || studio.call("coverage/unused", opening.clone()).as_array().unwrap().clone();
    assert!(unused().contains(&json!({ "file": "t.xml", "line": 4, "games": 4 })));
    assert!(unused().iter().all(|it| it["line"] != 2));
    studio.site.write("t.xml", tree.replacen('\n', "\n\n", 1));
    assert!(unused().iter().all(|it| it["file"] != "t.xml"));
}

#[test]
fn a_wrong_plan_is_refused_and_results_stay_in_the_folder() {
    let (studio, opening) = (Studio::on(&files(SCENARIO)), json!({ "scenario": "s.toml" }));
    for (plan, words) in [
        (json!({ "set": { "ghost": "1" } }), "no parameter `ghost`"),
        (json!({ "set": { "ghost_ms": "1, slow" } }), "must be a number"),
        (json!({ "runs": 0 }), "at least one game"),
        (json!({ "seed": u64::MAX }), "seeds end"),
    ] {
        assert!(
            studio.refusal("playtest/start", json!({ "opening": opening, "plan": plan })).contains(words),
            "{words}"
        );
    }
    let failure = |plan| sweep(&studio, &opening, plan)["problems"].to_string();
    assert!(failure(json!({ "runs": 1u64 << 50 })).contains("more than the limit"));
    #[cfg(unix)]
    {
        std::fs::create_dir_all(studio.site.path("results/s")).unwrap();
        std::os::unix::fs::symlink(studio.site.path("../secret.lua"), studio.site.path("results/s/.fingerprint"))
            .unwrap();
        assert!(failure(json!({})).contains("outside the opened folder"));
        assert_eq!(studio.site.read("../secret.lua"), "hush hush");
    }
}

#[test]
fn results_name_a_faults_file_as_the_commands_do() {
    let files = [("s.toml", SCENARIO), ("m.lua", "function main() act.move('west') error('oops') end")];
    let (studio, site) = (Studio::on(&files), Site::new(&files));
    sweep(&studio, &json!({ "scenario": "s.toml" }), json!({ "runs": 2 }));
    site.command("playtest s.toml --runs 2").output().unwrap();
    assert!(site.read("results/s/runs.csv").contains(",m.lua:1:"));
    for file in ["runs.csv", "summary.json", "report.html"].map(|name| format!("results/s/{name}")) {
        assert!(studio.site.read(&file) == site.read(&file), "{file}");
    }
}

#[test]
#[cfg(unix)]
fn a_link_under_a_temporary_name_leads_no_write_out_of_the_folder() {
    let (studio, opening) = (Studio::on(&files(SCENARIO)), json!({ "scenario": "s.toml" }));
    let written =
        ["summary.json", "report.html", "coverage.csv", "row-1.recording"].map(|it| format!("results/s/{it}"));
    std::fs::create_dir_all(studio.site.path("results/s")).unwrap();
    for file in &written {
        let link = studio.site.path(&format!("{file}.partial"));
        std::os::unix::fs::symlink(studio.site.path("../secret.lua"), link).unwrap();
    }
    let id = sweep(&studio, &opening, json!({ "runs": 1 }))["id"].clone();
    studio.call("coverage/start", json!({ "opening": opening, "plan": { "runs": 1 } }));
    ended(&studio, "coverage", "s.toml");
    studio.site.write("m.lua", format!("{MIND}\n"));
    studio.call("playtest/replay", json!({ "id": id, "row": 0, "opening": opening }));
    assert_eq!(studio.site.read("../secret.lua"), "hush hush");
    assert!(written.iter().all(|file| studio.site.path(file).symlink_metadata().unwrap().is_file()));
}
