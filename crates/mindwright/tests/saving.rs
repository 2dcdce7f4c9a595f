//! Reloading and saved games, through the library.

use mindwright::{BuiltIn, LiveGame, Scenario};
use std::path::PathBuf;

/// A built-in scenario as files.
struct Copy(tempfile::TempDir);

impl Copy {
    fn of(name: &str) -> Copy {
        let copy = Copy(tempfile::tempdir().unwrap());
        BuiltIn::find(name).unwrap().copy_to(copy.0.path()).unwrap();
        copy
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn open(&self) -> Scenario {
        mindwright::open(self.0.path()).unwrap()
    }

    fn append(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), std::fs::read_to_string(self.path(name)).unwrap() + text).unwrap();
    }

    fn play_to(&self, seconds: f64) -> LiveGame {
        let mut game = self.open().start(Some(3)).unwrap();
        assert!(game.advance_to(seconds) && game.seconds() == seconds);
        game
    }
}

fn finish(mut game: LiveGame) -> (u64, String) {
    assert!(!game.advance_to(f64::INFINITY));
    assert_eq!(game.played().faults(), []);
    (game.played().digest(), game.played().to_json())
}

const IDLE_RULE: &str = "\nsp {idle (state <s> ^never so) --> (<s> ^nor this)}\n";

#[test]
fn a_saved_game_goes_on_byte_for_byte_wherever_its_files_lie() {
    for name in ["pacman", "pacman-keys", "pacman-mixed", "tanks"] {
        let (copy, elsewhere) = (Copy::of(name), Copy::of(name));
        let game = copy.play_to(0.5);
        let (resumed, report) = elsewhere.open().resume_bytes(&game.to_bytes()).unwrap();
        assert!(report.handovers.is_empty() && resumed.to_bytes() == game.to_bytes(), "{name}: {report}");
        let unbroken = copy.open().play(Some(3)).unwrap();
        assert_eq!(finish(resumed), (unbroken.digest(), unbroken.to_json()), "{name}");
    }
}

#[test]
fn only_the_roles_whose_files_changed_get_new_minds() {
    for (name, file, roles) in [
        ("pacman-mixed", "minds/moving.soar", &["ghost"][..]),
        ("pacman-soar", "minds/pacman-wary.soar", &["pacman"]),
        ("pacman-soar", "minds/pacman-dumb.soar", &[]),
    ] {
        let copy = Copy::of(name);
        let mut game = copy.play_to(1.0);
        let saved = game.to_bytes();
        copy.append(file, IDLE_RULE);
        let (report, (resumed, again)) =
            (game.reload(&copy.open()).unwrap(), copy.open().resume_bytes(&saved).unwrap());
        assert_eq!(Vec::from_iter(report.handovers.iter().map(|it| &it.role)), roles, "{file}");
        assert_eq!((report, game.reload(&copy.open()).unwrap().handovers), (again, vec![]));
        assert_eq!(finish(resumed), finish(game));
    }
}

#[test]
fn a_patch_that_changes_no_behaviour_leaves_soar_agents_as_good_as_they_were() {
    for (name, file) in [("eaters", "minds/grazer.soar"), ("tanks", "minds/hunter.soar")] {
        let copy = Copy::of(name);
        let before = copy.open();
        let mut game = before.start(Some(3)).unwrap();
        game.advance_to(0.1);
        copy.append(file, IDLE_RULE);
        let editions = [copy.open(), before];
        for round in 0.. {
            assert_eq!(game.reload(&editions[round % 2]).unwrap().handovers.len(), 1);
            if !game.advance_to(game.seconds() + 0.77) {
                break;
            }
        }
        let score = |played: mindwright::Played| played.metrics().next().unwrap().1;
        let (played, unbroken) = (game.played(), editions[1].play(Some(3)).unwrap());
        assert_eq!((played.faults().len(), played.warnings().count()), (0, 0), "{name}");
        assert!(score(played.clone()) > 0.85 * score(unbroken.clone()), "{name}: {played} {unbroken}");
    }
}

#[test]
fn a_reload_that_does_not_load_leaves_the_game_running() {
    let copy = Copy::of("pacman-soar");
    let (mut game, expected) = (copy.play_to(1.0), finish(copy.play_to(1.0)));
    let before = game.to_bytes();
    copy.append("minds/moving.soar", "\nsp {broken (state <s>");
    assert!(game.reload(&copy.open()).unwrap_err().to_string().contains("moving.soar:"));
    assert!(game.reload(&mindwright::open("eaters").unwrap()).unwrap_err().to_string().contains("world `pacman`"));
    assert!(game.to_bytes() == before);
    assert_eq!(finish(game), expected);
}

#[test]
fn a_game_keeps_the_parameters_that_were_set_for_it() {
    let mut scenario = mindwright::open("pacman-soar").unwrap();
    scenario.set("strategy", &["dumb"]).unwrap();
    let mut game = scenario.start(None).unwrap();
    game.advance_to(0.5);
    let mut reopened = mindwright::open("pacman-soar").unwrap();
    let (resumed, report) = reopened.resume_bytes(&game.to_bytes()).unwrap();
    assert_eq!((report.handovers.len(), finish(resumed).0), (0, scenario.play(None).unwrap().digest()));
    reopened.set("strategy", &["smart"]).unwrap();
    assert_eq!(game.reload(&reopened).unwrap().handovers[0].role, "pacman");
}

#[test]
fn only_a_game_that_its_sources_play_again_can_be_recorded() {
    let copy = Copy::of("pacman-soar");
    let (saved, path) = (copy.play_to(1.0).to_bytes(), copy.path("game.recording"));
    let record = |seconds| {
        let (mut game, _) = copy.open().resume_bytes(&saved).unwrap();
        game.advance_to(seconds);
        game.played().record(&path).map(|()| game.played().digest())
    };
    assert!(record(1.1).unwrap_err().message.contains("has not ended"));
    let digest = record(f64::INFINITY).unwrap();
    assert_eq!(mindwright::open_recording(&path).unwrap().unwrap().0.play(None).unwrap().digest(), digest);
    copy.append("minds/moving.soar", IDLE_RULE);
    assert!(record(f64::INFINITY).unwrap_err().message.contains("patched"));
}
