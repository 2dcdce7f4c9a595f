//! Lisp experiments as scenarios.

use mindwright::{Diagnostics, Played, Scenario, Summary};
use std::path::PathBuf;

const MODEL: &str = "(clear-all)\n(define-model m (sgp :esc t :lf 0.5 :seed (7 0)) (setf *bias* 1))";

/// A scenario's folder, inside another.
struct Study(tempfile::TempDir);

impl Study {
    /// `world` is the rest of the scenario after its `files`, and `code` follows the loading of the model.
    fn new(world: &str, code: &str) -> Study {
        let study = Study(tempfile::tempdir().unwrap());
        study.write("scenario.toml", &format!("[world]\nname = \"actr-experiment\"\nfiles = \"task.lisp\"\n{world}"));
        study.write("task.lisp", &format!("(defparameter *bias* 0) (load-act-r-model \"ACT-R:model.lisp\")\n{code}"));
        study.write("model.lisp", MODEL);
        study
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("study").join(name)
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn open(&self) -> Scenario {
        mindwright::open(self.path("")).unwrap()
    }

    fn playtest(&self, out: &str, jobs: usize) -> Result<Summary, Diagnostics> {
        self.open().playtest().runs(6).jobs(jobs).out(self.path(out)).run()
    }

    fn problems(&self) -> String {
        mindwright::check(self.path(""), &["load_work=100000".into()]).to_string()
    }
}

fn values(played: &Played) -> Vec<f64> {
    assert_eq!(played.faults(), []);
    played.metrics().map(|(_, value)| value).collect()
}

#[test]
fn numbers_lists_arrays_and_multiple_values_fill_the_columns() {
    for (call, columns, expected) in [
        ("answer", r#""x""#, "x=0.1"),
        ("*bias*", r#""x""#, "x=1"),
        ("(floor 7 2)", r#"["x"]"#, "x=3"),
        ("(floor 7 2)", r#"["x", "y"]"#, "x=3 y=1"),
        ("(reset) '((1/4 . 2) #(3 (word)))", r#"[["a", "b"], ["c", "_"]]"#, "a=0.25 b=2 c=3"),
        (
            "'(t nil nil)",
            r#"[{ each = "try", of = 2, columns = { name = "ok", yes_or_no = true } }, "x"]"#,
            "ok_1=1 ok_2=0 x=NaN",
        ),
        (
            "'((1 2) (3 4))",
            r#"{ each = "set", of = ["old", "new"], columns = { each = "lag", of = [0, 0.5], columns = "rt" } }"#,
            "rt_old_0=1 rt_old_0.5=2 rt_new_0=3 rt_new_0.5=4",
        ),
    ] {
        let played = Study::new(&format!("call = {call:?}\ncolumns = {columns}"), "(defun answer () 0.1)")
            .open()
            .play(None)
            .unwrap();
        let found: Vec<String> = played.metrics().map(|(name, value)| format!("{name}={value}")).collect();
        assert_eq!((found.join(" ").as_str(), played.faults()), (expected, &[][..]));
    }
}

#[test]
fn swept_values_hold_after_a_reset_a_reload_and_the_programs_own_sgp() {
    let code = "(defun now () (list (get-parameter-value :lf) *bias*))
        (defun task () (list (now) (progn (reset) (now)) (progn (sgp :lf 9) (reload) (now)) (progn (load \"task\") (now))))";
    let world = "call = \"task\"\ncolumns = { each = \"stage\", of = 4, columns = [\"lf\", \"bias\"] }";
    let mut scenario = Study::new(world, code).open();
    assert_eq!(values(&scenario.play(None).unwrap())[..4], [0.5, 1.0, 0.5, 1.0]);
    scenario.set_from(":lf=0.25").and_then(|()| scenario.set_from("*bias*=3")).unwrap();
    assert_eq!(values(&scenario.play(None).unwrap()), [0.25, 3.0].repeat(4));
}

#[test]
fn a_run_is_one_stream_from_its_seed_whether_or_not_loading_draws() {
    // What the reference gives for three of these draws after `(sgp :seed (5489 0))`, and for one after `(7 0)`.
    let (stream, own) = ([814.0, 135.0, 905.0], 76.0);
    let world =
        "call = \"(list (first-draw) (progn (reset) (act-r-random 1000)) (progn (reload) (act-r-random 1000)))\"
        columns = [\"a\", \"b\", \"c\"]";
    let (late, early) =
        ("(defun first-draw () (act-r-random 1000))", "(let ((x (act-r-random 1000))) (defun first-draw () x))");
    for code in [late, early] {
        let scenario = Study::new(world, code).open();
        assert_ne!(values(&scenario.play(Some(1)).unwrap()), stream);
        assert_eq!(values(&scenario.play(Some(5489)).unwrap()), stream);
    }
    let fixed = Study::new(&format!("{world}\nsettings = {{ \":seed\" = [7, 0] }}"), late);
    assert_eq!(values(&fixed.open().play(Some(5489)).unwrap()), [own; 3]);
}

#[test]
fn every_model_and_lisps_own_random_differ_by_seed() {
    let call = "call = \"(list (with-model m (act-r-random 1.0)) (with-model n (act-r-random 1.0)) (random 1.0))\"";
    let study = Study::new(&format!("{call}\ncolumns = [\"m\", \"n\", \"lisp\"]"), "(define-model n)");
    let scenario = study.open();
    let mut all: Vec<f64> = [1, 2].iter().flat_map(|seed| values(&scenario.play(Some(*seed)).unwrap())).collect();
    all.sort_by(f64::total_cmp);
    all.dedup();
    assert_eq!(all.len(), 6);
}

#[test]
fn each_run_has_its_own_state_and_files_at_any_thread_count() {
    let code = r#"(defvar *calls* 0)
        (defun task ()
          (let ((drawn (act-r-random 1000)))
            (format t "drew ~d~%" drawn)
            (with-open-file (out "log.txt" :direction :output :if-exists :append) (format out "~d ~d" *bias* drawn))
            (with-open-file (out (ensure-directories-exist "../data/x.txt") :direction :output) (print (incf *calls*) out))
            (list drawn (with-open-file (in "../data/x.txt") (read in)))))"#;
    let world =
        "call = \"task\"\ncolumns = [\"drawn\", \"calls\"]\ntranscript = \"said.txt\"\n[sweep]\n\"*bias*\" = [2, 3]";
    let study = Study::new(world, code);
    study.write("log.txt", "log: ");
    for (out, jobs) in [("one", 1), ("three", 3)] {
        assert_eq!(study.playtest(out, jobs).unwrap().faulted, 0);
        for (row, line) in study.read(&format!("{out}/runs.csv")).lines().enumerate().skip(1) {
            let cells: Vec<&str> = line.split(',').collect();
            assert_eq!(cells[3], "1");
            assert_eq!(
                study.read(&format!("{out}/run-files/{row}/log.txt")),
                format!("log: {} {}", cells[0], cells[2])
            );
            assert_eq!(study.read(&format!("{out}/run-files/{row}/said.txt")), format!("drew {}\n", cells[2]));
        }
    }
    for name in ["runs.csv", "summary.json", "report.html", ".fingerprint"] {
        assert_eq!(study.read(&format!("one/{name}")), study.read(&format!("three/{name}")), "{name}");
    }
    assert!(study.read("log.txt") == "log: " && !study.path("../data").exists());
    assert!(study.path("one/run-files/12/elsewhere").is_dir());
    let said = mindwright::compare(study.path("one"), study.path("three")).unwrap().to_string();
    assert!(said.contains("12 pairs of runs") && said.contains("all runs") && !said.contains("game"), "{said}");
}

#[test]
fn a_file_that_only_the_call_reads_is_part_of_recordings_and_results() {
    let world =
        "call = \"(with-open-file (in \\\"../data/x.txt\\\") (print (read in)))\"\ncolumns = \"x\"\nread = \"../data\"";
    let study = Study::new(world, "(princ 'loaded)");
    study.write("../data/x.txt", "4");
    let mut printed = String::new();
    study.open().trace(None, |text| printed += text).unwrap().record(study.path("saved")).unwrap();
    assert_eq!(printed, "LOADED\n4 \n");
    study.playtest("out", 2).and_then(|_| study.playtest("out", 2)).unwrap();

    study.write("../data/x.txt", "5");
    assert!(study.playtest("out", 2).unwrap_err().to_string().contains("other sources"));
    let (recorded, _) = mindwright::open_recording(study.path("saved")).unwrap().unwrap();
    assert_eq!(values(&recorded.play(None).unwrap()), [4.0]);
}

#[test]
fn reading_is_confined_to_what_the_scenario_grants() {
    let reading = |path: &str, grant: &str| {
        let study = Study::new(&format!("call = \"task\"\ncolumns = \"x\"\n{grant}"), &format!("(load {path:?})"));
        study.write("../other/code.lisp", "(defun task () 1)");
        #[cfg(unix)]
        std::os::unix::fs::symlink(study.path("../other"), study.path("link")).unwrap();
        study.problems()
    };
    assert_eq!(reading("../other/code.lisp", "read = [\"../other\"]"), "");
    for path in ["../other/code.lisp", "sub/../../other/code"].into_iter().chain(cfg!(unix).then_some("link/code.lisp"))
    {
        let said = reading(path, "");
        assert!(said.contains("task.lisp:2:") && said.contains("add `read = "), "{said}");
    }
}

#[test]
fn mistakes_are_located_and_teach() {
    let code = "(defun task () (list 1 t \"a\"))\n(defun broken () (lenght nil))\n(defun slip () (sgp :lf 'x) 1)";
    for (world, place, words) in [
        ("call = \"tsak\"\ncolumns = \"x\"", "scenario.toml:4:", "did you mean `task`?"),
        ("call = \"(task\"\ncolumns = \"x\"", "scenario.toml:4:", "never closed"),
        ("call = \"(task 1)\"\ncolumns = \"x\"", "scenario.toml:4:", "argument"),
        ("call = \"broken\"\ncolumns = \"x\"", "task.lisp:3:", "did you mean `length`?"),
        ("call = \"slip\"\ncolumns = \"x\"", "task.lisp:4:", "allow_mistakes"),
        ("call = \"(loop)\"\ncolumns = \"x\"", "scenario.toml:4:", "endless loop"),
        ("call = \"(quit)\"\ncolumns = \"x\"", "scenario.toml:4:", "return its results"),
        ("call = \"task\"\ncolumns = [\"x\", \"y\"]", "scenario.toml:5:", "takes 2 values, but the call gave 3"),
        ("call = \"task\"\ncolumns = [\"x\", \"y\", \"_\"]", "scenario.toml:5:", "yes_or_no = true"),
        ("call = \"task\"\ncolumns = [\"_\", \"_\", \"z\"]", "scenario.toml:5:", "takes a number"),
        ("call = \"(let ((x (list 1))) (nconc x x))\"\ncolumns = \"x\"", "scenario.toml:5:", "takes 1 value"),
        ("call = \"task\"\ncolumns = [\"x\", \"x\"]", "scenario.toml:5:", "two columns"),
        ("call = \"task\"\ncolumns = [\"seed\"]", "scenario.toml:", "has a column `seed`"),
        ("call = \"task\"\ncolumns = { each = \"a\", of = 1e9, columns = \"x\" }", "scenario.toml:5:", "over 10000"),
        ("call = \"task\"\ncolums = \"x\"", "scenario.toml:5:", "did you mean `columns`?"),
        ("call = \"task\"\ncolumns = \"x\"\n[sweep]\n\":lff\" = [1]", "scenario.toml:7:", "did you mean `:lf`?"),
        ("call = \"task\"\ncolumns = \"x\"\n[sweep]\n\":lf\" = [1, -1]", "scenario.toml:7:", "non-negative"),
        ("call = \"task\"\ncolumns = \"x\"\n[sweep]\n\"*bais*\" = [1]", "scenario.toml:7:", "did you mean `*bias*`?"),
        ("call = \"task\"\ncolumns = \"x\"\n[sweep]\n\":lf\" = 1\n\":LF\" = 2", "scenario.toml:8:", "swept twice"),
        ("call = \"task\"\ncolumns = \"x\"\nroot = \"nowhere\"", "task.lisp:1:", "`root`"),
        ("call = \"task\"\ncolumns = \"x\"\ntranscript = \"../x\"", "scenario.toml:6:", "no folder"),
        ("call = \"task\"\ncolumns = \"x\"\n[[agents]]\nrole = \"a\"", "scenario.toml:6:", "takes no `agents`"),
    ] {
        let said = Study::new(world, code).problems();
        let error = said.split("\n\n").find(|problem| problem.starts_with("error") && problem.contains(words));
        assert!(error.is_some_and(|error| error.contains(place)), "{world}\n{said}");
    }
    let lenient = Study::new("call = \"slip\"\ncolumns = \"x\"\nallow_mistakes = true", code);
    assert_eq!(values(&lenient.open().play(None).unwrap()), [1.0]);
}

#[test]
fn many_columns_are_tabled_by_row_and_drawn_as_curves_and_gaps_are_counted() {
    let world = "call = \"(loop for n from 1 to 6 collect (and (> n 1) *bias* (* n *bias*)))\"
        columns = { each = \"block\", of = 6, columns = \"score\" }\n[sweep]\n\"*bias*\" = [false, 1, 2, 7]";
    let study = Study::new(world, "");
    let said = study.playtest("out", 2).unwrap().to_string();
    let last = said.lines().rfind(|line| line.contains("score, block 6")).unwrap();
    assert!(last.ends_with("42 (42 to 42)") && said.contains("score_1 in 24 runs, score_2 in 6 runs"), "{said}");
    assert!(study.read("out/report.html").contains("<h2>Score by block</h2>"));
}

#[test]
fn the_goal_search_finds_a_parameters_value() {
    // Noise of scale 0.1 has mean zero, so twice the latency factor averages 3 at 1.5.
    let world = "call = \"(+ (* 2 (get-parameter-value :lf)) (act-r-noise 0.1))\"\ncolumns = \"x\"
        [sweep]\n\":lf\" = [0.5, 1]\n[goal]\nmetric = \"x\"\ntarget = 3\nvary = \":lf\"";
    let answers = Study::new(world, "").playtest("out", 2).unwrap().goal.unwrap().answers;
    assert!((answers[0].value.unwrap().mean - 1.5).abs() < 0.05, "{answers:?}");
}

#[test]
fn checking_a_model_alone_reads_files_but_writes_none_and_is_not_misled_by_a_comment() {
    let study = Study(tempfile::tempdir().unwrap());
    study.write("part.lisp", "(defun part ())");
    let (part, out) = (study.path("part.lisp"), study.path("out.txt"));
    let code = format!("; no +action> here\n(load {part:?}) (part) (close (open {out:?} :direction :output))");
    study.write("alone.lisp", &code);
    assert!(mindwright::check(study.path("alone.lisp"), &[]).is_empty() && !out.exists());
    study.write("mind.lisp", "(define-model m (p-fct `(go ==> ,(intern \"+ACTION>\") cmd go)))");
    assert!(mindwright::check(study.path("mind.lisp"), &[]).to_string().contains("acts in a world"));
}

#[test]
fn a_run_that_never_ends_is_broken_off_by_the_stop_flag() {
    let study = Study::new("call = \"(loop (reset))\"\ncolumns = [\"x\"]", "");
    let (scenario, stop) = (study.open(), Some(std::sync::Arc::new(true.into())));
    let played = scenario.play_while(None, false, stop, |_| true).unwrap();
    assert_eq!(played.faults()[0].message, "interrupted");
}
