//! The built-in Soar eater and tank under the battery, which restores them in the middle of their substates.

use mindwright_battery::{cast_all, check};
use mindwright_core::{Data, Diagnostics, MindRequest, Setting, Shelf, Time};
use mindwright_sim::Pace;
use mindwright_worlds::{eaters, tanks};
use std::path::Path;
use std::sync::Arc;

#[test]
fn the_good_eater_and_tank_pass_the_battery() {
    let shelf = Arc::new(Shelf::on_disk(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scenarios")));
    let (defaults, mut problems) = (Setting::new(Data::Table(Vec::new())), Diagnostics::default());
    let stages = [eaters::load(&defaults, &mut problems), tanks::load(&defaults, &mut problems)];
    for (stage, path) in stages.map(Option::unwrap).iter().zip(["eaters/minds/grazer.soar", "tanks/minds/hunter.soar"])
    {
        let source = shelf.read(path, &Default::default()).unwrap();
        let request = MindRequest { path, ..MindRequest::new(&source, &shelf, stage.interface()) };
        let blueprint = mindwright_soar::load(&request, &mut problems).unwrap_or_else(|| panic!("{problems}"));
        check(&cast_all(stage, blueprint, Pace::Own, Time::from_millis(6000)));
    }
}
