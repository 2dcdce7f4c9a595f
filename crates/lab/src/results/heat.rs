//! How often a place falls in each cell of the scene.

use super::Results;
use crate::panels::Panels;
use crate::report::{caption, opening};
use crate::scenario::Scenario;
use crate::tally::{PLACE_STEPS, Tally};
use mindwright_core::{Diagnostics, Map, Scene};
use serde::Serialize;

/// A heat map has at most this many cells across.
const MOST_CELLS: f32 = 48.0;

#[derive(Clone, Debug, Serialize)]
pub struct HeatMap {
    /// The values that its points share.
    pub caption: String,
    pub scene: Scene,
    /// Of a cell, in the scene's units.
    pub side: f32,
    /// Each column and row that has any games, and how many.
    pub cells: Vec<([i32; 2], u64)>,
}

/// Each panel, with the first picture of its world.
pub struct Grounds(Vec<(usize, Option<Scene>)>);

impl Grounds {
    /// It starts a game for each.
    pub fn draw(scenario: &Scenario) -> Result<Grounds, Diagnostics> {
        let draw = |panel: usize| Ok((panel, opening(scenario, &scenario.point(panel as u64), 0, 1)?.draw()));
        Panels::new(scenario).all().map(draw).collect::<Result<_, _>>().map(Grounds)
    }
}

impl Results {
    /// For each place, a map of each panel.
    pub fn heat_maps(&self, scenario: &Scenario, grounds: &Grounds) -> Vec<Vec<HeatMap>> {
        let tally = &self.rows().tally;
        let maps = |place| {
            let panels = grounds.0.iter().cloned();
            panels.filter_map(|(panel, drawn)| heat_map(scenario, tally, place, panel, drawn)).collect()
        };
        (0..scenario.interface().places.len()).map(maps).collect()
    }
}

/// Nothing if there is no picture and no game has had the place.
pub(crate) fn heat_map(
    scenario: &Scenario,
    tally: &Tally,
    place: usize,
    panel: usize,
    drawn: Option<Scene>,
) -> Option<HeatMap> {
    let scene = drawn.or_else(|| blank(tally.places.keys().filter(|key| key.1 == place).map(|key| key.2)))?;
    let (side, mut cells) = ((scene.width.max(scene.height) / MOST_CELLS).ceil().max(1.0), Map::default());
    for ((_, _, position), count) in tally.places.iter().filter(|(key, _)| (key.0, key.1) == (panel, place)) {
        *cells.entry(position.map(|steps| (steps as f32 / PLACE_STEPS / side).floor() as i32)).or_default() += count;
    }
    let caption = caption(scenario, &scenario.point(panel as u64), |parameter| tally.panels.differ_in(parameter));
    Some(HeatMap { caption, scene, side, cells: cells.into_iter().collect() })
}

/// For a game that draws nothing: an empty scene that reaches these places.
fn blank(places: impl Iterator<Item = [i32; 2]>) -> Option<Scene> {
    let furthest = places.reduce(|one, other| [one[0].max(other[0]), one[1].max(other[1])])?;
    let [width, height] = furthest.map(|steps| (steps.max(0) as f32 / PLACE_STEPS * 1.05).ceil() + 1.0);
    Some(Scene { width, height, background: 0x10141c, ..Scene::default() })
}
