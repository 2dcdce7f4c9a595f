//! What a reload and a saved game promise, seen from scripted minds in the yard.

use mindwright_battery::yard::{self, CRATES, Options};
use mindwright_battery::{Dabbler, cast_all, check_world, meadow};
use mindwright_core::{
    ActionId, Adoption, Blueprint, Change, Diagnostic, Ending, Interface, Keepsake, Mind, ObjectId, Share, Stage, Step,
    Symbols, Time, Value, World, saved,
};
use mindwright_sim::{Game, Pace, Setup, Status};
use std::sync::{Arc, Mutex};

type Reply = Result<Option<Time>, Diagnostic>;
/// The own time in milliseconds and the news of each step, of all a script's minds.
type Log = Vec<(u64, Vec<String>)>;

#[derive(Clone)]
struct Script {
    step: fn(&mut Step<'_>) -> Reply,
    adopt: fn(&mut Adoption<'_>) -> Result<(), Diagnostic>,
    log: Arc<Mutex<Log>>,
}

impl Script {
    fn new(step: fn(&mut Step<'_>) -> Reply) -> Script {
        Script { step, adopt: |_| Ok(()), log: Arc::default() }
    }

    fn idle() -> Script {
        Script::new(|_| Ok(None))
    }

    fn cast(&self, pace: Pace) -> Setup {
        cast_all(&yard::stage(Options::default()), Arc::new(self.clone()), pace, ms(2000))
    }

    /// When it was told what, of the news that starts with `word`.
    fn heard(&self, word: &str) -> Vec<(u64, String)> {
        let log = self.log.lock().unwrap();
        let all = log.iter().flat_map(|(time, news)| news.iter().map(|it| (*time, it.clone())));
        all.filter(|(_, news)| news.starts_with(word)).collect()
    }
}

impl Blueprint for Script {
    fn spawn(&self, _: u64) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(self.duplicate())
    }

    fn restore(&self, _: &[u8]) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(self.duplicate())
    }

    fn adopt(&self, adoption: &mut Adoption<'_>) -> Result<Box<dyn Mind>, Diagnostic> {
        (self.adopt)(adoption).map(|()| self.duplicate())
    }
}

impl Mind for Script {
    fn step(&mut self, step: &mut Step<'_>) -> Reply {
        let news = step.changes.iter().map(|change| match change {
            Change::Event { kind, .. } => format!("event {}", step.symbols.name(*kind)),
            Change::Ended { action, ending: Ending::Done(_) } => format!("ended {} done", action.0),
            Change::Ended { action, ending } => format!("ended {} {ending:?}", action.0),
            other => format!("{other:?}"),
        });
        self.log.lock().unwrap().push((step.now.millis(), news.collect()));
        (self.step)(step)
    }

    fn reset(&mut self, _: u64) -> Result<(), Diagnostic> {
        Ok(())
    }

    fn cycles(&self) -> u64 {
        0
    }

    fn duplicate(&self) -> Box<dyn Mind> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        Vec::new()
    }

    fn keepsake(&self) -> Keepsake {
        Keepsake::new("script", &7u8)
    }
}

fn ms(millis: u64) -> Time {
    Time::from_millis(millis)
}

fn start(step: &mut Step<'_>, action: &str, argument: &str, value: Value) -> Reply {
    let (action, argument) = (step.symbols.intern(action), step.symbols.intern(argument));
    step.start(action, [(argument, value)].into_iter().collect()).map(|_| None)
}

/// Opens three crates, and then shouts, all in its first step.
fn busy(step: &mut Step<'_>) -> Reply {
    if step.next_action.0 > 0 {
        return Ok(None);
    }
    (1..=3).try_for_each(|target| start(step, "open", "target", Value::Link(ObjectId(target))).map(drop))?;
    start(step, "shout", "words", Value::Text(Arc::default()))
}

fn at(setup: &Setup, millis: u64) -> Game {
    let mut game = Game::new(setup, 1);
    assert!(game.play_until(ms(millis)) && game.now() == ms(millis));
    game
}

fn metric(game: &Game, index: usize) -> f64 {
    game.outcome().measures.metrics[index]
}

const OPENED: usize = 1;
const CANCELLED: usize = 3;

#[test]
fn the_meadow_retells() {
    check_world(&meadow::stage(3, 20));
}

#[test]
fn a_new_mind_is_told_all_afresh_and_what_it_does_not_keep_is_cancelled_once() {
    let heir = Script {
        adopt: |adoption| {
            assert_eq!((adoption.read::<u8>("script")?, adoption.now), (Some(7), ms(40)));
            adoption.kept.push(ActionId(1));
            adoption.dropped.push("a habit".into());
            Ok(())
        },
        ..Script::idle()
    };
    let mut game = at(&Script::new(busy).cast(Pace::Own), 40);
    let report = game.reload(&heir.cast(Pace::Own)).unwrap().to_string();
    assert_eq!(report, "worker 0: a new mind took over\n  dropped a habit\n  cancelled 2 running actions\n");
    game.play_until(ms(400));
    let appeared = heir.heard("Appear");
    assert!(appeared.len() == 1 + CRATES as usize && appeared.iter().all(|(time, _)| *time == 40), "{appeared:?}");
    assert_eq!(heir.heard("ended"), [(100, "ended 1 done".into())]);
    assert_eq!([metric(&game, OPENED), metric(&game, CANCELLED)], [1.0, 2.0]);
}

#[test]
fn a_paced_agent_keeps_its_wait_and_the_news_that_it_had_yet_to_hear() {
    let heir = Script {
        adopt: |adoption| {
            adoption.kept.extend([ActionId(3), ActionId(0)]);
            Ok(())
        },
        ..Script::idle()
    };
    // It acts at 200 ms, and all has ended by 300 ms.
    let pace = Pace::Every(ms(200));
    let mut game = at(&Script::new(busy).cast(pace), 350);
    assert_eq!(game.reload(&heir.cast(pace)).unwrap().handovers[0].cancelled, 0);
    game.play_until(ms(450));
    assert_eq!(heir.heard("ended"), [(400, "ended 3 done".into()), (400, "ended 0 done".into())]);
    assert_eq!((heir.heard("event"), heir.heard("Reward").len()), (vec![(400, "event noise".into())], 3));
    assert_eq!((heir.heard("Appear").len(), heir.heard("Vanish").len()), (1 + CRATES as usize - 3, 0));
}

#[test]
fn a_cancellation_does_not_wait_for_a_paced_agents_turn() {
    let pace = Pace::Every(ms(200));
    let mut game = at(&Script::new(busy).cast(pace), 250);
    game.reload(&Script::idle().cast(pace)).unwrap();
    game.play_until(ms(250));
    assert_eq!(metric(&game, CANCELLED), 3.0);
}

#[test]
fn an_unchanged_blueprint_and_stopping_on_the_way_change_nothing() {
    let setup = cast_all(&yard::stage(Options::default()), Arc::new(Dabbler), Pace::Own, ms(2000));
    let mut game = Game::new(&setup, 1);
    for millis in (0..).step_by(37) {
        assert_eq!(game.reload(&setup).unwrap().handovers, []);
        if !game.play_until(ms(millis)) {
            break;
        }
    }
    assert_eq!(game.outcome(), Game::new(&setup, 1).play());
}

#[test]
fn a_reload_that_fails_leaves_the_game_as_it_was() {
    // The first worker's new mind is made, and the second's is not.
    let fussy = Script {
        adopt: |adoption| if adoption.now < ms(500) { Err(Diagnostic::error("too young")) } else { Ok(()) },
        ..Script::idle()
    };
    let setup = cast_all(&yard::stage(Options::default()), Arc::new(Dabbler), Pace::Own, ms(2000));
    let mut game = at(&setup, 510);
    let before = game.save();
    for (other, words) in [
        (fussy.cast(Pace::Own), "the new mind of worker 1 cannot take over: too young"),
        (Setup { cast: vec![None], ..setup.clone() }, "no mind plays the role `worker`"),
        (meadow::setup(&meadow::stage(1, 9), Arc::new(Dabbler)), "another world"),
    ] {
        assert!(game.reload(&other).unwrap_err().message.contains(words), "{words}");
        assert!(game.save() == before, "{words}");
    }
    assert_eq!(game.play(), Game::new(&setup, 1).play());
}

#[test]
fn a_mind_that_faulted_starts_again_and_one_that_left_does_not() {
    let mut game = at(&Script::new(|_| Err(Diagnostic::error("broken"))).cast(Pace::Own), 1600);
    let heir = Script::new(busy);
    assert_eq!(game.reload(&heir.cast(Pace::Own)).unwrap().to_string(), "worker 1: had stopped, and starts again\n");
    let outcome = game.play();
    assert_eq!((outcome.measures.metrics[OPENED], heir.heard("Appear")[0].0), (3.0, 1100));
    assert_eq!(outcome.faults.len(), 1, "that of the worker who left");
    assert!(outcome.warnings.to_string().contains("started again after this fault: broken"));
}

#[test]
fn a_halted_mind_starts_again_only_if_it_is_patched() {
    let setup = Script::new(|step| Ok(None).inspect(|_| step.has_halted = true)).cast(Pace::Own);
    let mut game = at(&setup, 100);
    assert_eq!(game.reload(&setup).unwrap().handovers, []);
    assert!(game.reload(&Script::idle().cast(Pace::Own)).unwrap().handovers[0].has_restarted);
}

#[test]
fn a_pace_and_the_time_limit_may_change() {
    let script = Script::idle();
    let setup = Setup { time_limit: ms(100), ..script.cast(Pace::Own) };
    let mut game = Game::new(&setup, 1);
    assert_eq!(game.play().status, Status::TimedOut);
    let mut slower = Setup { time_limit: ms(450), ..setup.clone() };
    slower.cast[0].as_mut().unwrap().pace = Pace::Every(ms(150));
    game.reload(&slower).unwrap();
    game.play_until(ms(420));
    assert_eq!(Vec::from_iter(script.log.lock().unwrap().iter().map(|(time, _)| *time)), [0, 250, 400]);
    game.reload(&Setup { time_limit: ms(10), ..slower }).unwrap();
    assert_eq!((game.play().status, game.now()), (Status::TimedOut, ms(420)));
}

/// The yard, with more names after its own.
struct Annexe(Arc<dyn Stage>, Interface);

fn annexe(names: &[&str], open: bool, script: &Script) -> Setup {
    let stage = yard::stage(Options { open, ..Options::default() });
    let mut interface = stage.interface().clone();
    names.iter().for_each(|name| _ = interface.symbols.intern(name));
    interface.symbols.freeze();
    cast_all(&(Arc::new(Annexe(stage, interface)) as _), Arc::new(script.clone()), Pace::Own, ms(400))
}

impl Stage for Annexe {
    fn interface(&self) -> &Interface {
        &self.1
    }

    fn start(&self, seed: u64) -> Box<dyn World> {
        self.0.start(seed)
    }

    fn restore(&self, saved: &[u8]) -> Result<Box<dyn World>, Diagnostic> {
        self.0.restore(saved)
    }
}

#[test]
fn names_that_a_patch_renumbers_are_followed() {
    let coiner = Script::new(|step| Ok(None).inspect(|_| _ = step.symbols.intern("coined")));
    let heir = Script {
        adopt: |adoption| {
            let now = |name| adoption.symbol(Symbols::find(adoption.old_symbols, name).unwrap());
            let found = ["kept", "gone", "coined"].map(|name| now(name).map(|it| adoption.symbols.name(it)));
            assert_eq!(found, [Some("kept"), None, Some("coined")]);
            Ok(())
        },
        ..Script::idle()
    };
    let game = at(&annexe(&["kept", "gone"], false, &coiner), 10);
    let saved = saved::decode(&saved::encode(&game.put_away())).unwrap();
    let (_, reloaded) = Game::resume(&annexe(&["new", "newer", "kept"], false, &heir), saved, |_| false).unwrap();
    assert_eq!(reloaded.handovers.len(), 1);
    let refusal = at(&annexe(&["kept"], true, &coiner), 10).reload(&annexe(&[], true, &heir)).unwrap_err();
    assert!(refusal.message.contains("open world"), "{refusal}");
}
