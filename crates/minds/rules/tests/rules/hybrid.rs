//! Rules as the caller and as the delegate of a real hybrid, with a shared memory between them.

use crate::house::blueprint;
use mindwright_battery::{cast_all, check, load, yard};
use mindwright_core::{ActionKind, Diagnostic, Field, Interface, Limits, Share, Stage, Time, Type, World};
use mindwright_sim::{Design, Fading, Game, Pace, Setup};
use std::sync::Arc;

const BOSS: &str = "When I remember a haul, shout its weight, then forget it.
                    When I see the crate with the highest weight, fetch it with size its weight.";

const HAND: &str = "When I fail to open, fail.
                    When my task is fetch, open the task's target, remember a haul whose weight is the result, then succeed.";

/// It clears its goal, so it can serve a second task only by starting over.
const LISP_HAND: &str = "(define-model hand (chunk-type job stage) (goal-focus (stage fresh))
  (p open =goal> stage fresh =task> target =target ==> -goal> +action> cmd open target =target)
  (p note =action> result =weight ==> +action> cmd remember-haul weight =weight +goal> stage done)
  (p end =goal> stage done ==> -goal> +action> cmd succeed)
  (p shrug ?action> buffer failure ==> +action> cmd fail))";

/// The yard, with the hybrid's names among its own.
struct Extended(Arc<dyn Stage>, Interface);

impl Stage for Extended {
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

fn setup(hand: &str, pace: Pace) -> Setup {
    let yard = yard::stage(yard::Options::default());
    let mut interface = yard.interface().clone();
    let symbols = &mut interface.symbols;
    let (mut design, mut scope) = Design::new(&interface.roles[0], symbols);
    let [weight, target, size] = [("weight", Type::Number), ("target", Type::Link), ("size", Type::Number)]
        .map(|(name, holds)| Field::new(symbols, name, holds, ""));
    let (haul, fading) = ((symbols.intern("haul"), vec![weight]), Fading { decay: 0.5, threshold: -1.5 });
    design.add_memory("boss", &mut scope, haul, fading, symbols).unwrap();
    let fetch = ActionKind { name: symbols.intern("fetch"), about: String::new(), arguments: vec![target, size] };
    let boss = design.add_layer("boss", &scope);
    let inside = design.add_delegate(boss, &scope, fetch.clone(), true);
    let delegate = design.add_layer("hand", &inside);
    design.serve(delegate, &[fetch], Type::Any, symbols).unwrap();
    design.close();
    symbols.freeze();
    let mind = |(layer, text): (usize, &str)| {
        let interface = Interface { roles: vec![design.role(layer).clone()], ..interface.clone() };
        match text.starts_with('(') {
            true => load(mindwright_actr::load, "hand.lisp", text, &interface).unwrap(),
            false => blueprint(text, &interface, &[]),
        }
    };
    let minds = [(boss, BOSS), (delegate, hand)].map(mind).into();
    let stage: Arc<dyn Stage> = Arc::new(Extended(yard, interface));
    cast_all(&stage, design.cast(minds, Limits::default()), pace, Time::from_millis(3000))
}

#[test]
fn a_caller_hears_of_each_haul_through_the_shared_memory() {
    for hand in [HAND, LISP_HAND] {
        let mut game = Game::new(&setup(hand, Pace::Own), 1);
        game.start_tracing();
        let (outcome, trace) = (game.play(), game.take_trace());
        let [opened, shouts] = [1, 2].map(|metric| outcome.measures.metrics[metric]);
        // A worker that leaves, or opens the last crate, has no time to shout.
        assert!(opened == 8.0 && (6.0..8.0).contains(&shouts) && outcome.faults.is_empty(), "{outcome:?}\n{trace}");
    }
}

#[test]
fn a_hybrid_of_rules_passes_the_battery() {
    for pace in [Pace::Own, Pace::Every(Time::from_millis(130))] {
        check(&setup(HAND, pace));
    }
}
