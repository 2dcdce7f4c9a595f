//! Pac-Man played by sight and keys, and a scenario's own controls.

use mindwright::{BuiltIn, Scenario};

const MAPPING: &str = "controls.keys.i = { action = \"move\", direction = \"north\" }";

/// The built-in scenario with each first text replaced by the second, in whichever file has it.
fn edited(edits: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for path in BuiltIn::find("pacman-keys").unwrap().copy_to(folder.path()).unwrap() {
        let text = std::fs::read_to_string(&path).unwrap();
        std::fs::write(path, edits.iter().fold(text, |text, (old, new)| text.replace(old, new))).unwrap();
    }
    folder
}

fn won(scenario: &Scenario, seed: u64) -> bool {
    let played = scenario.play(Some(seed)).unwrap();
    assert_eq!(played.faults(), []);
    played.metrics().any(|metric| metric == ("won", 1.0))
}

#[test]
fn the_player_beats_a_slow_ghost_and_loses_to_a_fast_one() {
    let wins = ["100", "20000"].map(|ghost_ms| {
        let mut scenario = mindwright::open("pacman-keys").unwrap();
        scenario.set("ghost_ms", &[ghost_ms]).and_then(|_| scenario.set("caution", &["0"])).unwrap();
        (0..10).filter(|seed| won(&scenario, *seed)).count()
    });
    assert!(wins[0] == 0 && wins[1] >= 3, "{wins:?}");
}

#[test]
fn each_key_press_is_a_move_at_that_instant() {
    let monitor = r#"(add-act-r-command "tell" (lambda (model key) (format t "pressed ~a ~,3f~%" key (mp-time))))
        (monitor-act-r-command "output-key" "tell") (define-model"#;
    let folder = edited(&[
        ("P.....\n......\n......\n.....G", "P..."),
        ("(define-model keyboard-pacman", &format!("{monitor} m")),
    ]);
    let mut trace = String::new();
    mindwright::open(folder.path()).unwrap().trace(None, |text| trace += text).unwrap();
    let times = |words: &str, word: usize| -> Vec<&str> {
        trace.lines().filter(|line| line.contains(words)).filter_map(|line| line.split_whitespace().nth(word)).collect()
    };
    assert_eq!(times("pressed d", 5), times("move direction=east", 4), "{trace}");
    assert_eq!(times("move direction", 4).len(), 3, "{trace}");
}

#[test]
fn a_scenario_can_give_keys_other_meanings() {
    let corridor = ("P.....\n......\n......\n.....G", "P...");
    let plays = |key: &str, mapping: &str| {
        let folder =
            edited(&[corridor, ("key \"d\"", key), (MAPPING, mapping), ("time_limit_s = 300", "time_limit_s = 2")]);
        won(&mindwright::open(folder.path()).unwrap(), 1)
    };
    assert!(plays("key \"d\"", "") && !plays("key \";\"", ""));
    assert!(plays("key \";\"", "controls.keys.Semicolon = { action = \"move\", direction = \"east\" }"));
    assert!(plays("key \";\"", "controls.any_key = { action = \"move\", direction = \"east\" }"));
    assert!(!plays("key \"d\"", "controls.keys.d = { action = \"move\", direction = \"west\" }"));
}

#[test]
fn a_wrong_control_is_reported_at_its_line() {
    for (right, wrong, words) in [
        ("controls.keys.i", "controls.kyes.i", "did you mean `keys`?"),
        ("controls.keys.i", "controls.keys.spcae", "did you mean `space`?"),
        ("action = \"move\"", "action = \"mvoe\"", "did you mean `move`?"),
        ("direction = \"north\"", "direction = \"nroth\"", "did you mean `north`?"),
        ("direction = \"north\"", "directon = \"north\"", "did you mean `direction`?"),
        (", direction = \"north\"", "", "needs `direction`"),
        ("\"north\"", "\"$text\"", "never `$text`"),
        ("\"north\"", "\"$x\"", "gives no `$x`"),
    ] {
        let said = mindwright::check(edited(&[(right, wrong)]).path(), &[]).to_string();
        assert!(said.starts_with("error") && said.contains(words) && said.contains("| controls."), "{said}");
    }
}
