use crate::client::{Site, Studio, each, guarded_by};
use serde_json::json;

#[test]
fn a_description_gives_each_layer_the_role_that_it_sees() {
    let studio = Studio::on(&[]);
    let hybrid = &studio.describe("builtin:pacman-hybrid")["description"];
    assert_eq!(each(&hybrid["minds"], "layer"), ["main", "feed", "evade", ""]);
    assert_eq!(hybrid["minds"][1]["file"], "builtin:pacman-hybrid/minds/feed.scxml");
    let has_feed = |role: &serde_json::Value| each(&role["actions"], "name").contains(&"feed");
    assert!(has_feed(&hybrid["minds"][0]["sees"]) && !has_feed(&hybrid["roles"][0]));
    let ghost_ms = &hybrid["parameters"][0];
    assert_eq!((&ghost_ms["unit"], &ghost_ms["axis"]), (&json!("ms"), &json!([200, 300, 400, 500, 600, 700, 800])));
    let body = &studio.describe("builtin:ease")["description"]["minds"][0]["sees"]["name"];
    assert_eq!(body, "participant in EPIC's body");
    let given = json!({ "scenario": "builtin:guard", "parameters": { "technique": "chart" } });
    let minds = &studio.call("scenario/describe", given)["description"]["minds"];
    assert_eq!((minds.as_array().unwrap().len(), &minds[0]["file"]), (6, &json!("builtin:guard/minds/guard.scxml")));
}

#[test]
fn a_draft_is_checked_in_its_scenario_and_a_looping_model_is_stopped() {
    let scenario = guarded_by("../m.lisp") + "[limits]\nload_work = 100000\n";
    let studio = Studio::on(&[("game/s.toml", &scenario), ("m.lisp", "(define-model m)")]);
    let check =
        |draft| studio.call("scenario/describe", json!({ "scenario": "game/s.toml", "drafts": { "m.lisp": draft } }));
    let problem = &check("(define-model m)\n(loop)")["problems"][0];
    assert_eq!(
        (&problem["location"]["file"], &problem["location"]["line"]),
        (&json!("m.lisp"), &json!(2)),
        "{problem}"
    );
    assert_eq!(each(&check("(define-model n)")["description"]["files"], "file"), ["game/s.toml", "m.lisp"]);
    assert_eq!(studio.site.read("m.lisp"), "(define-model m)");
    let loose = |scenario| {
        studio.call("scenario/check-file", json!({ "file": "new.rules", "text": "Relaod.", "scenario": scenario }))
    };
    assert!(loose("game/s.toml").to_string().contains("reload"));
}

#[test]
#[cfg(unix)]
fn looking_runs_no_command_and_no_python() {
    let agents = "[[agents]]\nrole = \"walker\"\nmind = \"m.lua\"\n";
    let studio = Studio::on(&[
        ("command.toml", &format!("[world]\ncommand = [\"touch\", \"ran\"]\n{agents}")),
        ("python.toml", &format!("[world]\npython = \"w.py:World\"\n{agents}")),
        ("mind.toml", &guarded_by("w.py")),
        ("w.py", "open('ran', 'w')"),
        ("m.lua", "function main() act.anything() end"),
    ]);
    assert_eq!(studio.call("workspace/list", json!({}))["scenarios"].as_array().unwrap().len(), 3);
    for (scenario, is_guessed) in [("command.toml", true), ("python.toml", true), ("mind.toml", false)] {
        let reply = studio.describe(scenario);
        assert_eq!((&reply["problems"], &reply["description"]["isGuessed"]), (&json!([]), &json!(is_guessed)));
    }
    assert_eq!(studio.call("scenario/owner", json!({ "file": "m.lua" })), "command.toml");
    assert!(!studio.site.path("ran").exists());
}

#[test]
fn every_technique_has_a_blank_that_loads_in_every_world() {
    let studio = Studio::on(&[]);
    let workspace = studio.call("workspace/list", json!({}));
    for world in each(&workspace["starters"], "world") {
        for extension in workspace["techniques"].as_array().unwrap().iter().map(|it| &it["extensions"][0]) {
            let made =
                studio.call("create/scenario", json!({ "title": "A \"b\"", "world": world, "extension": extension }));
            let scenario = made["scenario"].as_str().unwrap();
            let checked = studio.describe(scenario);
            assert_eq!(checked["description"]["title"], "A \"b\"");
            // It may be warned that it never acts.
            assert!(!each(&checked["problems"], "severity").contains(&"error"), "{world} {extension}: {checked}");
            if world == "pacman" {
                let played = mindwright::open(studio.site.path(scenario)).unwrap().play(None).unwrap();
                assert_eq!(played.faults(), [], "{extension}");
            }
        }
    }
}

#[test]
fn a_built_in_is_read_only_and_its_copy_takes_a_free_name() {
    let studio = Studio::on(&[("patrol/notes.txt", "")]);
    let file = "builtin:patrol/minds/patrol.scxml";
    assert!(studio.refusal("files/save", json!({ "file": file, "text": "" })).contains("cannot be changed"));
    let copied = studio.call("create/copy", json!({ "scenario": file }));
    assert_eq!(copied["files"][file], "patrol-2/minds/patrol.scxml");
    assert_eq!(studio.describe(copied["scenario"].as_str().unwrap())["problems"], json!([]));
}

#[test]
fn the_path_may_be_a_scenario_a_mind_a_recording_or_a_built_in() {
    let site = || {
        Site::new(&[
            ("s.toml", &guarded_by("minds/m.lua")),
            ("minds/m.lua", "function main() wait(9) end"),
            ("minds/n.lua", ""),
        ])
    };
    for (path, route) in [
        ("s.toml", "scenario=s.toml"),
        ("minds/m.lua", "file=minds/m.lua"),
        ("minds/n.lua", "file=n.lua"),
        ("pacman", "scenario=builtin:pacman"),
    ] {
        assert_eq!(site().open(path).route, format!("#/open?{route}"));
    }
    let site = site();
    assert!(site.command("run s.toml --seed 5 --record é.rec").output().unwrap().status.success());
    site.write("minds/m.lua", "changed");
    let studio = site.open("é.rec");
    assert_eq!(studio.route, "#/open?scenario=%C3%A9.rec");
    assert_eq!(studio.call("workspace/list", json!({}))["recordings"], json!(["é.rec"]));
    let description = &studio.describe("é.rec")["description"];
    let recorded = studio.call("files/read", json!({ "file": description["minds"][0]["file"] }));
    assert_eq!((&description["seed"], &recorded["text"]), (&json!(5), &json!("function main() wait(9) end")));
}
