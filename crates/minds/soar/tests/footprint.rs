//! What an agent holds beyond its blueprint. This file has one test, as it counts the whole process's memory.

use mindwright_battery::meadow;
use mindwright_core::{Diagnostics, MindRequest, Source};
use mindwright_sim::Game;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<std::alloc::System> = &INSTRUMENTED_SYSTEM;

const FORAGERS: usize = 1000;
const TICKS: u64 = 20;

#[test]
fn each_of_a_thousand_foragers_takes_at_most_64_kib_after_playing() {
    let (stage, shelf) = (meadow::stage(FORAGERS, TICKS), Default::default());
    let source = Source::new("forager.soar", include_str!("forager.soar"));
    let mut problems = Diagnostics::default();
    let forager = mindwright_soar::load(&MindRequest::new(&source, &shelf, stage.interface()), &mut problems);
    let setup = meadow::setup(&stage, forager.unwrap_or_else(|| panic!("{problems}")));
    let region = Region::new(ALLOCATOR);
    let mut game = Game::new(&setup, 1);
    let outcome = game.play();
    let each = (region.change().bytes_allocated - region.change().bytes_deallocated) / FORAGERS;
    println!("{each} bytes for each agent");
    let turns = FORAGERS as u64 * TICKS;
    assert_eq!(
        (outcome.cycles, outcome.measures.metrics[0]),
        (turns, turns as f64),
        "each turn is one decision and move"
    );
    assert!(each <= 64 << 10, "{each}");
}
