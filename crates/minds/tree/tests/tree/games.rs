//! Trees playing whole games.

use crate::blueprint;
use mindwright_battery::{cast_all, check, check_explaining, check_reloading, load, yard};
use mindwright_core::{Data, Diagnostics, Entry, Setting, Stage, Time, Timing};
use mindwright_sim::{Game, Pace, Setup, Status};
use mindwright_worlds::{building, pacman};
use std::sync::Arc;

pub const WARY: &str = include_str!("../../../../../scenarios/pacman/minds/pacman-wary.xml");
pub const GUARD: &str = include_str!("../../../../../scenarios/building/minds/guard.xml");

pub const WORKER: &str = "<ReactiveSequence>
    <RunOnce><Script code='total := 0.0'/></RunOnce>
    <ForceSuccess><TakeEvent kind='reward' value='{r}' _onSuccess='total += r'/></ForceSuccess>
    <RandomChoice>
      <Sequence _weight='3'>
        <Find kind='crate' where=\"label != 'wet' || me.score > 20\" into='{c}'/>
        <Parallel success_count='1'><open target='{c}' result='{got}'/><SubTree ID='Next' box='{c.next}'/></Parallel>
      </Sequence>
      <Sequence><shout words='{total}'/><Timeout msec='150'><WaitEvent kind='noise'/></Timeout></Sequence>
    </RandomChoice>
  </ReactiveSequence>|||
  <BehaviorTree ID='Next'><Delay delay_msec='50'><open target='{box}'/></Delay></BehaviorTree>";

#[test]
fn a_tree_passes_the_battery() {
    for timing in [Timing::Immediate, Timing::Clock(Time::from_millis(50)), Timing::Lockstep] {
        for pace in [Pace::Own, Pace::Gumbel { location: 80.0, scale: 20.0 }] {
            let stage = yard::stage(yard::Options { timing, open: pace == Pace::Own, ..Default::default() });
            let setup = cast_all(&stage, blueprint(WORKER, stage.interface()), pace, Time::from_millis(3000));
            check(&setup);
            check_explaining(&setup);
            check_reloading(&setup);
        }
    }
}

#[test]
fn endless_loops_never_stop_the_clock() {
    let stage = yard::stage(Default::default());
    for body in [
        "<shout words='a'/>",
        "<Repeat num_cycles='-1'><shout words='a'/></Repeat>",
        "<Repeat num_cycles='-1'><AsyncSequence><AlwaysSuccess/><Sleep msec='0'/></AsyncSequence></Repeat>",
        "<Parallel success_count='1'><shout words='a'/><AlwaysSuccess/></Parallel>",
    ] {
        let setup = cast_all(&stage, blueprint(body, stage.interface()), Pace::Own, Time::from_millis(2000));
        assert_eq!(Game::new(&setup, 1).play().status, Status::TimedOut, "{body}");
    }
}

type Loader = fn(&Setting, &mut Diagnostics) -> Option<Arc<dyn Stage>>;

fn setup(loader: Loader, settings: &[(&str, Data)], mind: &str, pace: Pace) -> Setup {
    let entry =
        |(key, data): &(&str, Data)| Entry { key: (*key).into(), key_span: None, value: Setting::new(data.clone()) };
    let settings = Setting::new(Data::Table(settings.iter().map(entry).collect()));
    let stage = loader(&settings, &mut Diagnostics::default()).unwrap();
    let mind = load(mindwright_tree::load, "mind.xml", mind, stage.interface()).unwrap_or_else(|it| panic!("{it}"));
    cast_all(&stage, mind, pace, Time::from_millis(300_000))
}

fn wins(setup: &Setup) -> usize {
    let outcomes = (0..40).map(|seed| Game::new(setup, seed).play());
    let outcomes = outcomes.inspect(|it| assert!(it.status == Status::Finished && it.warnings.is_empty(), "{it:?}"));
    outcomes.filter(|outcome| outcome.measures.metrics[0] == 1.0).count()
}

#[test]
fn wary_pac_man_moves_at_every_turn_and_beats_a_slow_ghost() {
    let board = ("board", Data::Text("P.....\n......\n......\n.....G".into()));
    let mut setup = setup(pacman::load, &[board], WARY, Pace::Every(Time::from_millis(250)));
    let mut interface = setup.stage.interface().clone();
    interface.roles.remove(0);
    let chase =
        "<Sequence><Find kind='way' lowest='pacman_distance' direction='{d}'/><move direction='{d}'/></Sequence>";
    let ghost = setup.cast[1].as_mut().unwrap();
    (ghost.blueprint, ghost.pace) = (blueprint(chase, &interface), Pace::Every(Time::from_millis(1010)));
    assert!(wins(&setup) >= 30);
    let mut game = Game::new(&setup, 1);
    game.start_tracing();
    let seconds = game.play().measures.metrics[1];
    assert_eq!(game.take_trace().matches("pacman 0  > ").count(), (seconds * 4.0) as usize);
}

#[test]
fn the_guard_patrols_listens_and_fights() {
    let setup =
        setup(building::load, &[("wander_s", Data::Number(10.0)), ("health", Data::Number(100.0))], GUARD, Pace::Own);
    assert_eq!(wins(&setup), 40, "a guard that can take the hits stops every intruder");
    let trace = |seed| {
        let mut game = Game::new(&setup, seed);
        game.start_tracing();
        game.play();
        game.take_trace()
    };
    let traces: String = (0..10).map(trace).collect();
    for words in
        ["s: shoot", "s: reload", "s: cancel", "\"listen\" (line 12): SUCCESS", "\"patrol\" (line 17): SUCCESS"]
    {
        assert!(traces.contains(words), "{words}");
    }
}
