//! Counts allocations, so it is alone in its process.

use mindwright_battery::{load, yard};
use mindwright_core::{ActionId, Change, Diagnostics, Ending, ObjectId, Step, Time, Value};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use std::alloc::System;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const RULES: &str = r#"
pick Next crate { weight "!=$last"  most weight }
response Open do open target=$Next
response Cheer { speak "One more" speak "Done" }
rule Open { concept idle required  response Open  applyContext "last:$Next.weight:5" }
rule Cheer { concept open.done required  response Cheer  applyContext "opened:++" }
"#;

#[test]
fn a_steady_step_allocates_nothing() {
    let stage = yard::stage(yard::Options::default());
    let (role, mut symbols) = (&stage.interface().roles[0], stage.interface().symbols.clone());
    let mut mind = load(mindwright_response::load, "a.talker", RULES, stage.interface()).unwrap().spawn(1).unwrap();
    let [kind, attribute] = ["crate", "weight"].map(|name| symbols.intern(name));
    let appear = |id| {
        let (object, value) = (ObjectId(id), Value::Whole(id.into()));
        [Change::Appear { object, kind }, Change::Set { object, attribute, value }]
    };
    let mut changes: Vec<_> = (1..5).flat_map(appear).collect();
    let (mut orders, mut next_action, mut warnings) = (Vec::new(), ActionId(0), Diagnostics::default());
    let mut region = Region::new(ALLOCATOR);
    for turn in 0..100 {
        if turn == 10 {
            region.reset();
        }
        let first = next_action.0;
        let mut step = Step {
            now: Time::from_millis(turn * 100),
            waiting_since: None,
            changes: &changes,
            role,
            symbols: &mut symbols,
            orders: &mut orders,
            next_action: &mut next_action,
            trace: None,
            warnings: &mut warnings,
            has_halted: false,
            verdict: None,
        };
        mind.step(&mut step).unwrap();
        assert_eq!(orders.drain(..).count(), if turn == 0 { 1 } else { 2 });
        changes.clear();
        changes.extend(
            (first..next_action.0).map(|id| Change::Ended { action: ActionId(id), ending: Ending::Done(None) }),
        );
    }
    assert_eq!((region.change().allocations, region.change().reallocations), (0, 0));
}
