//! What an instance holds beyond its blueprint. This file has one test, as it counts the whole process's memory.

use mindwright_battery::{load, yard};
use mindwright_core::{ActionId, Mind, Step, Time};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<std::alloc::System> = &INSTRUMENTED_SYSTEM;

const GUARDS: usize = 100;

#[test]
fn a_guard_takes_at_most_2_kib_and_its_steps_allocate_nothing() {
    let stage = yard::stage(Default::default());
    let blueprint = load(mindwright_tree::load, "guard.xml", include_str!("../benches/guard.xml"), stage.interface());
    let (blueprint, mut symbols) = (blueprint.unwrap(), stage.interface().symbols.clone());
    let mut step_all = |guards: &mut [Box<dyn Mind>], turn: u64| {
        let mut step = Step {
            now: Time::from_millis(100 * turn),
            waiting_since: None,
            changes: &[],
            role: &stage.interface().roles[0],
            symbols: &mut symbols,
            orders: &mut Vec::new(),
            next_action: &mut ActionId(0),
            trace: None,
            warnings: &mut Default::default(),
            has_halted: false,
            verdict: None,
        };
        guards.iter_mut().for_each(|guard| _ = guard.step(&mut step).unwrap());
    };
    let whole = Region::new(ALLOCATOR);
    let mut guards: Vec<_> = (0..GUARDS).map(|_| blueprint.spawn(1).unwrap()).collect();
    step_all(&mut guards, 0);
    let steady = Region::new(ALLOCATOR);
    (1..1000).for_each(|turn| step_all(&mut guards, turn));
    // The test harness may still be allocating on its own thread.
    let (allocations, held) = (steady.change().allocations, whole.change());
    let each = (held.bytes_allocated - held.bytes_deallocated) / GUARDS;
    println!("{each} bytes for each instance");
    assert!(guards[0].cycles() >= 1000);
    assert!(each <= 2048 && allocations < GUARDS / 4, "{each} bytes each, and {allocations} allocations");
}
