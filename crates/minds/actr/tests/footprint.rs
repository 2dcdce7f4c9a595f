//! What an instance holds beyond its blueprint. This file has one test, as it counts the whole process's memory.

use mindwright_battery::yard;
use mindwright_core::{ActionId, Diagnostics, MindRequest, Source, Step, Time};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<std::alloc::System> = &INSTRUMENTED_SYSTEM;

const FIFTY_RULES: &str = "
(defvar *steps* 0)
(define-model fifty
  (sgp :esc t :egs 0.3 :ans 0.2 :bll 0.5 :rt -9 :lf 0.01)
  (chunk-type task stage)
  (chunk-type fact key)
  (add-dm-fct (loop for key below 200 collect `(key ,key)))
  (dotimes (stage 49)
    (p-fct `(,(intern (format nil \"STAGE-~d\" stage)) =goal> stage ,stage ?retrieval> state free
             ==> !eval! (incf *steps*) +retrieval> key ,(mod stage 5) =goal> stage ,(1+ stage))))
  (p report =goal> stage 49 ==> +action> cmd shout words \"done\" =goal> stage 0)
  (goal-focus (stage 0)))";

#[test]
fn an_instance_of_fifty_rules_takes_at_most_16_kib_after_playing() {
    let stage = yard::stage(yard::Options::default());
    let (interface, source) = (stage.interface(), &Source::new("fifty.lisp", FIFTY_RULES));
    let shelf = Default::default();
    let request = MindRequest::new(source, &shelf, interface);
    let blueprint = mindwright_actr::load(&request, &mut Diagnostics::default()).unwrap();
    let (region, mut minds) = (Region::new(ALLOCATOR), Vec::new());
    for seed in 0..100 {
        let (mut mind, mut due, mut orders) = (blueprint.spawn(seed).unwrap(), Some(Time::ZERO), Vec::new());
        while let Some(now) = due {
            let (role, symbols, next_action) = (request.role, &mut interface.symbols.clone(), &mut ActionId(0));
            let orders = &mut orders;
            due = mind
                .step(&mut Step {
                    now,
                    waiting_since: None,
                    changes: &[],
                    role,
                    symbols,
                    orders,
                    next_action,
                    trace: None,
                    warnings: &mut Diagnostics::default(),
                    has_halted: false,
                    verdict: None,
                })
                .unwrap();
        }
        assert_eq!((mind.cycles(), orders.len()), (99, 1), "each rule fires, and all but the last once more");
        minds.push(mind);
    }
    let each = (region.change().bytes_allocated - region.change().bytes_deallocated) / minds.len();
    println!("{each} bytes for each instance");
    assert!(each <= 16 << 10, "{each}");
}
