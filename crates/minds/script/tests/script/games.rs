//! Whole games.

use crate::{Desk, crates, ended, entry};
use mindwright_battery::{Dabbler, Rig, cast_all, check, yard};
use mindwright_core::{
    Action, ActionKind, Data, Diagnostics, Ending, Entry, Field, Interface, Limits, Order, Setting, Stage, Time,
    Timing, Type, Value,
};
use mindwright_sim::{Board, Casting, Design, Game, Pace, Setup, Status};
use mindwright_worlds::{building, pacman};
use std::sync::Arc;

pub const WARY: &str = include_str!("../../../../../scenarios/pacman/minds/pacman-wary.lua");
pub const GUARD: &str = include_str!("../../../../../scenarios/building/minds/guard.lua");
pub const WORKER: &str = "local earned, tries = 0, {}
function on.reward(amount) earned = earned + amount end
function on.noise(noise) print('heard', noise.words) end
function main()
  local crate = highest(see.crate, function(it) return it.weight + 10 * #it.label + math.random(20) end)
  if not crate then return end
  tries[crate] = (tries[crate] or 0) + 1
  local is_done, weight = unless(function() return crate.gone end, act.open, crate)
  if is_done and weight % 2 == 0 then act.shout { words = earned .. ' so far' } end
end";

fn setup(stage: &Arc<dyn Stage>, desk: &Desk, script: &str, pace: Pace, seconds: u64) -> Setup {
    cast_all(stage, desk.load(script), pace, Time::from_millis(seconds * 1000))
}

pub fn stage(load: fn(&Setting, &mut Diagnostics) -> Option<Arc<dyn Stage>>, settings: Vec<Entry>) -> Arc<dyn Stage> {
    load(&Setting::new(Data::Table(settings)), &mut Diagnostics::default()).unwrap()
}

#[test]
fn it_passes_the_battery() {
    for (timing, open) in
        [(Timing::Immediate, true), (Timing::Clock(Time::from_millis(60)), false), (Timing::Lockstep, false)]
    {
        let stage = yard::stage(yard::Options { timing, open, fragile: false });
        for (pace, size) in [(Pace::Own, 30.0), (Pace::Own, 1e6), (Pace::Gumbel { location: 80.0, scale: 20.0 }, 30.0)]
        {
            let setup = setup(&stage, &Desk::new(stage.interface()).set("journal_size", size), WORKER, pace, 3);
            check(&setup);
            if matches!(timing, Timing::Immediate) {
                mindwright_battery::check_explaining(&setup);
            }
            assert!(Game::new(&setup, 1).play().measures.metrics[1] >= 4.0, "{timing:?}");
        }
    }
}

#[test]
fn one_script_serves_another_and_shares_its_blackboard() {
    let scripts = [
        "function main() local crate = pick(see.crate) if not crate then return end
            local _, weight = act.fetch(crate)
            if weight then assert(see.board.last_weight == weight) act.shout('got it') end end",
        "function main() local is_done, weight = act.open(see.task.what)
            act.set_board { last_weight = weight } return is_done, weight end",
    ];
    let stage = yard::stage(yard::Options::default());
    for (is_lasting, is_paced) in [(true, false), (false, true)] {
        let mut symbols = stage.interface().symbols.clone();
        let (mut design, mut scope) = Design::new(&stage.interface().roles[0], &mut symbols);
        let entries = vec![Field::new(&mut symbols, "last-weight", Type::Number, "")];
        let board = Board { name: symbols.intern("board"), entries, start: Vec::new() };
        design.add_blackboard("boss", &mut scope, board, &mut symbols).unwrap();
        let arguments = vec![Field::new(&mut symbols, "what", Type::Link, "")];
        let fetch = ActionKind { name: symbols.intern("fetch"), about: String::new(), arguments };
        let boss = design.add_layer("boss", &scope);
        let inner = design.add_delegate(boss, &scope, fetch.clone(), is_lasting);
        let hand = design.add_layer("hand", &inner);
        design.serve(hand, &[fetch], Type::Any, &mut symbols).unwrap();
        design.close();
        let interface = |layer| Interface {
            symbols: symbols.clone(),
            roles: vec![design.role(layer).clone()],
            ..Interface::default()
        };
        let minds = [boss, hand].map(|layer| Desk::new(&interface(layer)).load(scripts[layer]));
        let mut rig = Rig::new(
            &*design.cast(minds.into(), Limits::default()),
            &Interface { symbols, ..stage.interface().clone() },
            1,
        );
        let mut go =
            |millis, news: &[_]| if is_paced { rig.turn(millis, news) } else { rig.step(millis, news) }.unwrap();
        let opening = go(0, &crates());
        let [Order::Start(Action { id, .. })] = opening.orders[..] else { panic!("{opening:?}") };
        assert!(opening.said.starts_with("open"));
        assert_eq!(go(100, &[ended(id.0, Ending::Done(Some(Value::Whole(7))))]).said, "shout words=\"got it\"");
    }
}

#[test]
fn the_clock_moves_though_actions_take_no_time() {
    let stage = yard::stage(yard::Options::default());
    for script in [
        "function main() act.shout('a') end",
        "function main() while true do act.shout('a') end end",
        "function main() start.shout('a'):cancel() end",
        "function on.me() act.shout('a') end function on.noise() wait() if math.random(2) == 1 then act.shout('b') end end",
    ] {
        let outcome = Game::new(&setup(&stage, &Desk::yard(), script, Pace::Own, 1), 1).play();
        assert_eq!(outcome.status, Status::TimedOut, "{script}: {:?}", outcome.faults);
    }
}

#[test]
fn wary_pacman_wins_where_a_careless_one_is_caught() {
    let stage = stage(pacman::load, vec![entry("board", Data::Text("P.....\n......\n......\n.....G".into()))]);
    let pace = |location| Pace::Gumbel { location, scale: 20.0 };
    let wins = |desk: Desk| {
        let mut setup = setup(&stage, &desk, WARY, pace(257.0), 300);
        setup.cast[1] = Some(Casting { blueprint: Arc::new(Dabbler), pace: pace(400.0) });
        let mut game = Game::new(&setup, 0);
        let play = |seed| {
            game.restart(seed);
            game.play().measures.metrics[0]
        };
        (0..100).map(play).sum::<f64>()
    };
    let (wary, careless) =
        (wins(Desk::new(stage.interface())), wins(Desk::new(stage.interface()).set("caution", -1.0)));
    assert!(wary >= 80.0 && careless < wary - 30.0, "{wary} and {careless}");
}

#[test]
fn the_guard_stops_intruders() {
    let stage = stage(building::load, vec![entry("wander_s", Data::Number(10.0))]);
    let setup = setup(&stage, &Desk::new(stage.interface()), GUARD, Pace::Own, 300);
    let (mut stopped, mut trace) = (0.0, String::new());
    for seed in 0..20 {
        let mut game = Game::new(&setup, seed);
        game.start_tracing();
        let outcome = game.play();
        assert!(outcome.status == Status::Finished && outcome.warnings.is_empty(), "{outcome:?}");
        stopped += outcome.measures.metrics[3];
        trace += &game.take_trace();
    }
    assert!(
        stopped >= 20.0 && ["go room", "shoot", "reload", "cancel"].iter().all(|order| trace.contains(order)),
        "{stopped}"
    );
    check(&Setup { time_limit: Time::from_millis(10_000), ..setup });
}
