//! The command line, as a user meets it.

use std::path::PathBuf;
use std::process::{Command, Stdio};

const SMALL: &str = "--runs 20 --set strategy=smart,wary --set player=normal --set ghost_ms=300,500";

/// An empty working folder.
struct Desk(tempfile::TempDir);

struct Reply {
    status: i32,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Desk {
        Desk(tempfile::tempdir().unwrap())
    }

    /// With the built-in Pac-Man copied to `game`.
    fn with_game() -> Desk {
        let desk = Desk::new();
        desk.ok("new pacman game");
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mindwright"));
        command.args(line.split_whitespace()).current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    fn run(&self, line: &str) -> Reply {
        let output = self.command(line).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Reply { status: output.status.code().unwrap(), out, err }
    }

    fn ok(&self, line: &str) -> String {
        let reply = self.run(line);
        assert_eq!(reply.status, 0, "{line}: {}", reply.err);
        reply.out
    }

    fn fails(&self, line: &str, status: i32, words: &[&str]) {
        let reply = self.run(line);
        assert!(
            reply.status == status && words.iter().all(|word| reply.err.contains(word)),
            "{line}: {} {}",
            reply.status,
            reply.err
        );
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    /// Replaces the first `old` in a file, and gives the number of its line.
    fn edit(&self, name: &str, old: &str, new: &str) -> usize {
        let text = self.read(name);
        self.write(name, &text.replacen(old, new, 1));
        text[..text.find(old).unwrap()].matches('\n').count() + 1
    }

    fn results(&self, folder: &str) -> [String; 3] {
        ["runs.csv", "summary.json", "report.html"].map(|name| self.read(&format!("{folder}/{name}")))
    }
}

#[test]
fn shards_merge_to_the_same_results_and_a_cluster_needs_python() {
    let (desk, line) = (Desk::with_game(), format!("playtest game {SMALL}"));
    desk.ok(&format!("{line} --shard 3/3"));
    desk.ok(&format!("{line} --shard 1/3"));
    desk.fails("merge results/game-shards", 1, &["shard 2 of 3 is missing", "ghost_ms=300,500 --shard 2/3"]);
    desk.ok(&format!("{line} --shard 2/3"));
    desk.ok("merge results/game-shards --out merged");
    desk.ok(&format!("{line} --out whole"));
    assert!(desk.results("merged") == desk.results("whole"));
    desk.fails(&format!("{line} --shard 0/3"), 2, &["count from 1"]);
    desk.fails(&format!("{line} --cluster tcp://127.0.0.1:1"), 1, &["needs the Python package"]);
}

#[test]
fn results_are_the_same_at_any_thread_count_and_after_a_kill() {
    let (desk, line) = (Desk::new(), "playtest pacman --runs 70 --set strategy=wary --set player=slow,fast");
    assert!(
        desk.ok(&format!("{line} --jobs 1 --out one")).contains("At what ghost time does the win rate average 75%?")
    );
    desk.ok(&format!("{line} --jobs 3 --out three"));
    assert!(desk.results("one") == desk.results("three"));
    assert_eq!(desk.read("one/runs.csv").lines().count(), 1 + 2 * 61 * 70);

    let mut child =
        desk.command(&format!("{line} --out killed")).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while desk.path("killed/runs.csv").metadata().map_or(0, |file| file.len()) < 5000
        && child.try_wait().unwrap().is_none()
    {
        std::thread::yield_now();
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    let kept = desk.read("killed/runs.csv");
    desk.write("killed/runs.csv", &kept[..kept.len() - 7]);
    let resumed = desk.run(&format!("{line} --out killed"));
    assert!(
        resumed.err.contains(&format!("Keeping the {} games", kept[..kept.len() - 7].matches('\n').count() - 1)),
        "{}",
        resumed.err
    );
    assert!(desk.results("one") == desk.results("killed"));
}

#[test]
fn a_row_can_be_played_again_and_recorded() {
    let desk = Desk::with_game();
    desk.ok(&format!("playtest game {SMALL}"));
    let table = desk.read("results/game/runs.csv");
    let row: Vec<(&str, &str)> =
        table.lines().next().unwrap().split(',').zip(table.lines().last().unwrap().split(',')).collect();
    let settings: String = row[..4].iter().map(|(name, value)| format!(" --set {name}={value}")).collect();
    let json = desk.ok(&format!("run game --seed {} --json --record last.game{settings}", row[4].1));
    assert!(row[5..8].iter().all(|(name, value)| json.contains(&format!("\"{name}\":{value},"))), "{json} {row:?}");
    std::fs::remove_dir_all(desk.path("game")).unwrap();
    assert_eq!(desk.ok("run last.game --json"), json);
    assert!(desk.ok("run last.game --trace").contains("PRODUCTION-FIRED LOOK-FOR-SAFE-FOOD"));
    desk.fails("run pacman --record results/game/runs.csv", 1, &["is not a recording"]);
}

#[test]
fn results_of_an_edited_game_are_kept_apart_and_can_be_compared() {
    let desk = Desk::with_game();
    desk.ok(&format!("playtest game {SMALL}"));
    let before = desk.results("results/game");
    desk.edit("game/minds/ghost-smart.lisp", "pacman-distance lowest", "pacman-distance highest");
    desk.fails(&format!("playtest game {SMALL} --out results/game"), 1, &["other sources", "--overwrite"]);
    assert!(desk.ok(&format!("playtest game {SMALL}")).contains("game-2"));
    assert!(desk.results("results/game") == before);

    let said = desk.ok("compare results/game results/game-2 --threshold won=-0.05");
    assert!(
        said.lines().any(|line| line.trim().starts_with("won") && line.contains("all games") && line.ends_with("up")),
        "{said}"
    );
    desk.fails("compare results/game-2 results/game --threshold won=-0.05", 1, &["past the threshold"]);
    desk.ok("compare results/game results/game --threshold won=0");
    desk.fails("compare results/game results/game --threshold wno=0", 1, &["did you mean `won`?"]);

    desk.ok(&format!("playtest game {SMALL} --out results/game --overwrite"));
    assert!(desk.results("results/game") == desk.results("results/game-2"));
    desk.edit("results/game/runs.csv", "smart,normal", "smart,edited");
    desk.fails(&format!("playtest game {SMALL} --out results/game"), 1, &["changed at line 2"]);
}

#[test]
fn a_folder_in_use_or_holding_other_files_is_refused() {
    let desk = Desk::with_game();
    desk.ok(&format!("playtest pacman {SMALL} --out used"));
    let lock = std::fs::File::open(desk.path("used/.fingerprint")).unwrap();
    lock.lock().unwrap();
    desk.fails(&format!("playtest pacman {SMALL} --out used --overwrite"), 1, &["another playtest"]);
    desk.write("game/report.html", "mine");
    desk.fails(&format!("playtest pacman {SMALL} --out game"), 1, &["--overwrite"]);
    desk.fails("new pacman game", 1, &["exists already"]);
    assert_eq!(desk.read("game/report.html"), "mine");
}

#[test]
fn faults_time_outs_and_identical_games_are_rows_and_warnings() {
    let desk = Desk::with_game();
    let line = desk.edit("game/minds/pacman-wary.lisp", "+way> open t  ghost-distance highest", "!eval! (loop) +way>");
    desk.edit("game/scenario.toml", "time_limit_s = 300", "time_limit_s = 4");
    let reply = desk.run(&format!("playtest game {SMALL} --out out --limit step_work=2000"));
    assert!(
        reply.status == 1
            && ["unreliable", "time limit", &format!("pacman-wary.lisp:{line}:")]
                .iter()
                .all(|words| reply.out.contains(words)),
        "{}",
        reply.out
    );
    let [table, _, report] = desk.results("out");
    assert!(
        table.lines().count() == 81
            && table.contains(",timed-out,")
            && table.contains("endless loop")
            && report.contains("endless loop")
    );
    assert_eq!(desk.run(&format!("playtest game {SMALL} --out out --limit step_work=2000")).out, reply.out);

    desk.edit("game/scenario.toml", "P.....\n......\n......\n.....G", "P..... G");
    desk.edit("game/scenario.toml", "pace_ms = \"{player}\"", "pace_ms = 100");
    assert!(
        desk.ok("playtest game --runs 5 --set strategy=smart --set ghost_ms=400 --out same")
            .contains("identical games at every point")
    );
}

#[test]
fn each_misspelling_is_reported_with_its_line_and_the_nearest_name() {
    for (file, right, wrong, nearest) in [
        ("scenario.toml", "runs =", "rnus =", "runs"),
        ("scenario.toml", "board =", "baord =", "board"),
        ("scenario.toml", "role = \"ghost\"", "role = \"gohst\"", "ghost"),
        ("scenario.toml", "{ghost_ms}", "{ghostms}", "ghost_ms"),
        ("scenario.toml", "metric = \"won\"", "metric = \"wn\"", "won"),
        ("scenario.toml", "ghost_ms = {", "ghost_sm = {", "ghost_ms"),
        ("scenario.toml", "pace_ms = \"{player}\"", "settings = { \":egss\" = 1 }", ":egs"),
        ("minds/pacman-dumb.lisp", "=goal> wanted food)", "=goal> wnated food)", "wanted"),
        ("minds/pacman-dumb.lisp", "(define-chunks", "(sgp :ecs t) (define-chunks", ":esc"),
        ("minds/pacman-dumb.lisp", "(isa turn)", "(isa trun)", "turn"),
        ("minds/pacman-wary.lisp", "pellet-distance lowest", "pelet-distance lowest", "pellet-distance"),
        ("minds/pacman-wary.lisp", "distance lowest", "distance lowets", "lowest"),
        ("minds/pacman-wary.lisp", "=way> direction", "=wya> direction", "way"),
        ("minds/pacman-wary.lisp", "buffer failure", "buffer faliure", "failure"),
        ("minds/pacman-wary.lisp", "cmd move", "cmd mvoe", "move"),
        ("minds/pacman-wary.lisp", "move  direction =direction", "move  direction nroth", "north"),
        ("minds/pacman-wary.lisp", "move  direction =direction", "move  direction =directoin", "=direction"),
        ("minds/ghost-wary.lisp", "+action>", "!eval! (lenght nil) +action>", "length"),
    ] {
        let (desk, file) = (Desk::with_game(), format!("game/{file}"));
        let words = [format!("{file}:{}:", desk.edit(&file, right, wrong)), format!("did you mean `{nearest}`?")];
        for target in ["game", &file] {
            desk.fails(&format!("check {target}"), 1, &words.each_ref().map(String::as_str));
        }
        assert!(desk.run("check game --json").out.contains(&words[1]));
    }
    let desk = Desk::with_game();
    let line = desk.edit("game/minds/pacman-wary.lisp", "ghost-distance highest)", "ghost-distance highest") - 3;
    desk.fails("playtest game", 1, &[&format!("pacman-wary.lisp:{line}:3"), "never closed"]);
    desk.fails("run pacman --set stratgy=wary", 1, &["did you mean `strategy`?"]);
    desk.fails("run pacmna", 1, &["did you mean `pacman`?"]);
    desk.fails("playtest pacman --runs 999999999999", 1, &["--limit games=N"]);
    desk.fails("playtest pacman --runs 0", 2, &[]);
}

#[test]
fn check_finds_setups_that_cannot_work_and_takes_a_mind_that_nothing_names_yet() {
    let desk = Desk::with_game();
    desk.write("game/minds/mine.lisp", &desk.read("game/minds/ghost-smart.lisp"));
    desk.ok("check game/minds/mine.lisp");
    desk.edit("game/minds/mine.lisp", "+way> open", "+way> opne");
    desk.fails("check game/minds/mine.lisp", 1, &["did you mean `open`?"]);
    desk.edit("game/scenario.toml", "\"{ghost_ms}\"", "300");
    desk.edit("game/minds/ghost-smart.lisp", "+action> cmd move  direction =direction", "");
    desk.fails("check game", 0, &["`ghost_ms` is varied, but nothing uses it", "starts an action"]);
    desk.edit(
        "game/scenario.toml",
        "[[agents]]\nrole = \"ghost\"\nmind = \"minds/ghost-{ghost}.lisp\"\npace_ms = 300",
        "",
    );
    desk.fails("check game", 1, &["no mind plays the role `ghost`", "scenario.toml:"]);
    desk.fails("playtest pacman --set player=slow --set player=fast", 1, &["set twice"]);
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let desk = Desk::with_game();
    desk.ok(&format!("playtest game {SMALL} --out plain"));
    for file in ["game/scenario.toml", "game/minds/pacman-wary.lisp"] {
        desk.write(file, &format!("\u{feff}{}", desk.read(file).replace('\n', "\r\n")));
    }
    desk.ok(&format!("playtest game {SMALL} --out marked"));
    assert!(desk.results("plain") == desk.results("marked"));
}

#[test]
fn users_text_stays_text() {
    let desk = Desk::with_game();
    desk.edit("game/scenario.toml", "\"Pac-Man\"", "\"<img src=x>\"\nparameters.note = \"=1+1 <img>\"");
    desk.ok(&format!("playtest game {SMALL} --set note==2,<img> --out out"));
    let [table, _, report] = desk.results("out");
    assert!(table.contains("\n'=2,") && !report.contains("<img") && report.contains("&#39;note==2,&lt;img&gt;&#39;"));
}

#[test]
fn the_good_eater_and_tank_clearly_outscore_random_play() {
    let desk = Desk::new();
    for name in ["eaters", "tanks"] {
        desk.ok(&format!("playtest {name} --runs 12 --set max_steps=200 --out {name}-out"));
        let summary: serde_json::Value = serde_json::from_str(&desk.read(&format!("{name}-out/summary.json"))).unwrap();
        let score = |point: usize, end: &str| summary["points"][point]["metrics"]["score"][end].as_f64().unwrap();
        assert!(score(0, "high") < score(1, "low") && summary["timed_out"] == 0, "{summary}");
    }
}

#[test]
fn a_built_in_plays_a_mind_from_the_working_folder_and_records_all_its_files() {
    let desk = Desk::new();
    std::fs::create_dir_all(desk.path("minds/parts")).unwrap();
    desk.write("minds/grazer.soar", "soar wait-snc on\npushd parts\nsource jump.soar\npopd");
    desk.write("minds/parts/jump.soar", "sp {go (state <s> ^io.output-link <out>)\n--> (<out> ^jumb.direction north)}");
    let reply = desk.run("run eaters --json --set mind=minds/grazer.soar --record game");
    assert!(reply.status == 0 && reply.out.starts_with("{\"score\":0,"), "{}{}", reply.out, reply.err);
    for words in ["jump.soar:2:13", "a command was refused", "did you mean `jump`?"] {
        assert!(reply.err.contains(words), "{}", reply.err);
    }
    desk.fails("playtest eaters --runs 2 --set mind=minds/grazer.soar", 0, &["a command was refused"]);
    std::fs::remove_dir_all(desk.path("minds")).unwrap();
    assert_eq!(desk.ok("run game --json"), reply.out);
    desk.fails("run eaters --set mind=mine.soar", 1, &["there is no file mine.soar"]);
}

#[test]
fn check_gives_every_error_of_a_soar_file_without_running_it() {
    let desk = Desk::new();
    desk.write(
        "script.soar",
        "sp {tick (state <s> ^type state -^operator.name wait) --> (<s> ^operator.name wait)}\nrun\nprint O1",
    );
    assert_eq!(desk.ok("check script.soar"), "No problems found.\n");
    desk.write("part.soar", "\nsp {two (state <s>) --> (<s> ^a (nosuch 1))}");
    desk.write("bad.soar", "sp {one (state <s> ^a) (<s> ^b 1)}\nrun\nsource part.soar\nsp {three}");
    desk.fails("check bad.soar", 1, &["bad.soar:1:", "part.soar:2:", "bad.soar:4:"]);
    desk.ok("new eaters game");
    let line = desk.edit("game/minds/moving.soar", "^move.direction", "^move.directoin");
    desk.fails("check game/minds/random.soar", 0, &[&format!("moving.soar:{line}:"), "did you mean `direction`?"]);
    desk.write("game/minds/new.soar", "sp {see (state <s> ^io.input-link.eater.scor) --> (<s> ^a b)}");
    desk.fails("check game/minds/new.soar", 0, &["new.soar:1:41", "did you mean `score`?"]);
}

#[test]
fn every_built_in_scenario_is_sound() {
    let desk = Desk::new();
    for name in desk.ok("new").lines().filter_map(|line| line.split_whitespace().next()) {
        assert_eq!(desk.ok(&format!("check {name}")), "No problems found.\n");
        assert!(desk.ok(&format!("run {name} --json")).contains("\"status\":\"finished\""));
    }
}

#[test]
fn actr_loads_files_in_order_stops_at_a_fault_and_has_a_prompt() {
    let desk = Desk::new();
    desk.write("a.lisp", "(defun deep (n) (1+ (deep n))) (princ 'first)");
    desk.write("b.lisp", "(princ 'second)\n(deep 1) (princ 'third)");
    let reply = desk.run("actr a.lisp b.lisp");
    assert!(
        (reply.status, &*reply.out) == (1, "FIRSTSECOND")
            && reply.err.contains("endless recursion")
            && reply.err.contains("a.lisp:1:")
    );
    desk.write("spin.lisp", "(define-model m (sgp :v nil :dat 0) (p again ==>))\n(run 1)");
    desk.fails("actr spin.lisp --limit load_work=100000", 1, &["endless loop", "spin.lisp:2:"]);
    desk.write("typed", "(+ 1\n 2)\n(floor 7 2)\n");
    assert_eq!(
        desk.command("actr").stdin(std::fs::File::open(desk.path("typed")).unwrap()).output().unwrap().stdout,
        b"3\n3\n1\n"
    );
}

#[test]
fn a_game_is_saved_patched_and_resumed() {
    let desk = Desk::new();
    desk.ok("new pacman-soar game");
    assert!(desk.ok("run game --seed 4 --set strategy=smart --until 1 --save slot --json").contains("\"playing\""));
    desk.ok("run game --resume slot --until 1.2 --save slot");
    let resumed = desk.run("run game --resume slot");
    assert_eq!((resumed.out, resumed.err), (desk.ok("run game --seed 4 --set strategy=smart"), String::new()));
    let parts = ["--seed 4 --set strategy=smart --until 1.2", "--resume slot", "--seed 4 --set strategy=smart"];
    let traces = parts.map(|part| desk.run(&format!("run game --trace --json {part}")).err);
    assert!(!traces[0].is_empty() && traces[0].clone() + &traces[1] == traces[2]);

    desk.fails("run game --resume slot --until 1", 1, &["saved at 1.2 s"]);
    desk.fails("run game --resume slot --seed 1", 2, &["--seed"]);
    desk.fails("run game --save slot", 2, &["--until"]);
    desk.fails("run game --until nan", 2, &["from 0 up"]);
    desk.fails("run game --until 1 --record film", 2, &["--record"]);
    desk.fails("run game --until 1 --save game/scenario.toml", 1, &["is not a saved game"]);
    desk.fails("run game --resume game/scenario.toml", 1, &["not a mindwright saved game"]);
    desk.fails("run pacman-maze --resume slot", 1, &["another `board`"]);
    desk.fails("run vocabulary --until 1", 1, &["experiment"]);
    let whole = std::fs::read(desk.path("slot")).unwrap();
    std::fs::write(desk.path("cut"), &whole[..whole.len() - 1]).unwrap();
    desk.fails("run game --resume cut", 1, &["cut short"]);

    desk.edit("game/minds/moving.soar", "apply*move*remove-ended", "tidy");
    desk.fails("run game --resume slot", 0, &["pacman 0: a new mind took over", "ghost 1"]);
    desk.fails("run game --resume slot --record film", 1, &["patched in the middle"]);
    assert!(!desk.path("film").exists());
}

/// The means are those of ACT-R's equations for a threshold of 0.4 and a latency factor of 0.8. With noise s, a chunk
/// of activation A is recalled with the chance 1 / (1 + exp((threshold - A) / s)); with none, in F exp(-A) seconds.
#[test]
fn a_lisp_experiments_parameters_are_fitted_and_its_profile_is_used() {
    let desk = Desk::new();
    let task = "(defparameter *strength* 0)
        (clear-all)
        (define-model m (sgp :esc t :v nil) (chunk-type fact key) (add-dm (known key 1)))
        (defun recall (strength noise)
          (reset)
          (sgp-fct (list :ans noise))
          (set-base-levels-fct `((known ,strength)))
          (module-request 'retrieval (define-chunk-spec key 1))
          (run 1000)
          (values (buffer-read 'retrieval) (mp-time)))
        (defun session ()
          (list (/ (loop repeat 5 count (recall *strength* 0.5)) 5) (nth-value 1 (recall (+ *strength* 2) nil))))";
    let scenario = "world = { name = 'actr-experiment', files = 'task.lisp', call = 'session', \
        columns = ['recalled', { name = 'time', unit = 's' }] }\nsweep.'*strength*' = [0, 0.5, 1]";
    let row =
        |a: f64| format!("{a};{:.3};{:.0}\n", 1.0 / (1.0 + libm::exp((0.4 - a) / 0.5)), 800.0 * libm::exp(-a - 2.0));
    let data =
        format!("Study 1\n*strength*;Recalled;Time (ms)\n{}", [0.0, 0.5, 1.0].map(row).concat().replace('.', ","));
    for (name, text) in [("task.lisp", task), ("study.toml", scenario), ("people.csv", &data)] {
        std::fs::write(desk.path(name), text).unwrap();
    }
    let out = desk.ok("fit study.toml people.csv --vary :rt=-1:1.5 --vary :lf=0.1:5:log --runs 8 --folds 3");
    let fitted: serde_json::Value = serde_json::from_str(&desk.read("results/study-fit/fit.json")).unwrap();
    let [threshold, factor] = [":rt", ":lf"].map(|name| fitted["parameters"][name]["value"].as_f64().unwrap());
    assert!((threshold - 0.4).abs() < 0.15 && (factor - 0.8).abs() < 0.02 && fitted["converged"] == true, "{out}");
    let out = desk.ok("playtest study.toml --profile results/study-fit/profile.toml --runs 2");
    assert!(out.contains("Fitted :rt and :lf to 6 results in people.csv. Cross-validated RMSE"), "{out}");
    desk.fails("fit study.toml people.csv --vary :rt=1", 2, &["NAME=LOW:HIGH"]);
    desk.fails("fit study.toml --vary :rt=0:1", 1, &["no people's results"]);
}

#[test]
fn why_explains_a_recording_as_it_does_its_scenario_and_coverage_finds_a_dead_branch() {
    let desk = Desk::new();
    let tree = "<root BTCPP_format='4'><BehaviorTree ID='Main'>\n<Fallback>\n\
        <move name='step' direction='east'/>\n<Sequence name='never'><AlwaysFailure/></Sequence>\n\
        </Fallback></BehaviorTree></root>";
    let scenario = "time_limit_s = 1\nworld = { name = 'pacman', board = 'P.........' }\n\
        [[agents]]\nrole = 'pacman'\nmind = 'walk.xml'\npace_ms = 300";
    std::fs::write(desk.path("walk.xml"), tree).unwrap();
    std::fs::write(desk.path("walk.toml"), scenario).unwrap();
    desk.ok("run walk.toml --record walk.rec");
    let why = desk.ok("why walk.rec --at 0.7 --action move");
    assert!(why.starts_with("Why, at 0.600 s, pacman 0: move direction=east?") && why.contains("walk.xml:3"), "{why}");
    assert_eq!(desk.ok("why walk.toml --at 0.7 --agent pacman --action move"), why);
    assert!(desk.ok("why walk.rec --at 0.7").contains("0.900 s  pacman 0  move direction=east"));
    assert!(desk.ok("why walk.rec --not never").contains("It never runs in this game."));
    for (question, help) in [("--not nevr", "`never`"), ("--action mve", "`move`"), ("--agent pacmn", "`pacman`")] {
        let reply = desk.run(&format!("why walk.rec {question}"));
        assert!(reply.status == 1 && reply.err.contains(&format!("did you mean {help}")), "{}", reply.err);
    }
    let printed = desk.ok("playtest walk.toml --runs 2 --coverage --out out");
    assert!(printed.split_once("Ran most").unwrap().0.contains("never"), "{printed}");
    let rows = std::fs::read_to_string(desk.path("out/coverage.csv")).unwrap();
    assert!(rows.lines().any(|row| row.contains(",never,") && row.ends_with(",4,0,0,2")), "{rows}");
}
