//! A game put away in a form that outlasts patches to its minds.
//!
//! Each mind is held twice: exactly, to go on byte for byte, and as a keepsake, for when its blueprint has changed.

use crate::agent::Agent;
use crate::game::State;
use crate::reload::{Legacy, Legend};
use crate::series::Place;
use crate::{Game, Reloaded, Setup};
use mindwright_core::{Diagnostic, Keepsake, Mind};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct SavedGame {
    state: State,
    legend: Legend,
    world: Vec<u8>,
    minds: Vec<Option<SavedMind>>,
    bench: Vec<(Place, SavedMind)>,
}

#[derive(Serialize, Deserialize)]
struct SavedMind {
    exact: Vec<u8>,
    keepsake: Keepsake,
    cycles: u64,
}

impl Game {
    pub fn put_away(&self) -> SavedGame {
        let save = |mind: &dyn Mind| SavedMind { exact: mind.save(), keepsake: mind.keepsake(), cycles: mind.cycles() };
        let minds = self.minds.iter().map(|mind| mind.as_deref().map(save));
        let bench = self.bench.iter().map(|(place, mind)| (*place, save(&**mind))).collect();
        let legend = Legend::new(self.setup.stage.interface(), &self.state.symbols);
        SavedGame { state: self.state.clone(), legend, world: self.world.save(), minds: minds.collect(), bench }
    }

    /// Goes on with a saved game under `setup`, which must be of the same world. `is_patched` tells whether a role's
    /// blueprint is from other sources or settings than it was: its agents get new minds, as in [`Game::reload`].
    pub fn resume(
        setup: &Setup,
        saved: SavedGame,
        is_patched: impl Fn(usize) -> bool,
    ) -> Result<(Game, Reloaded), Diagnostic> {
        let SavedGame { state, legend, world, minds, bench } = saved;
        let names_hold = legend.still_holds(setup.stage.interface())?;
        let legacy = |(agent, mind): (&Agent, Option<SavedMind>)| {
            if agent.has_left {
                return Ok(Legacy::Nothing);
            }
            let casting = agent.casting(setup)?;
            let is_same = names_hold && !is_patched(agent.role as usize) && agent.keeps_time_as(casting.pace);
            Ok(match mind {
                Some(mind) if is_same => Legacy::Mind(casting.blueprint.restore(&mind.exact)?),
                Some(mind) => Legacy::Keepsake(mind.keepsake, mind.cycles),
                None if is_same => Legacy::Nothing,
                None => Legacy::Restart,
            })
        };
        let legacies = state.agents.iter().zip(minds).map(legacy).collect::<Result<_, Diagnostic>>()?;
        let benched = |(place, mind): (Place, SavedMind)| {
            let (waiting, casting) = (&state.series.waiting[&place], setup.casting(place.0)?);
            Ok(match names_hold && !is_patched(place.0 as usize) && waiting.keeps_time_as(casting.pace) {
                true => (place, Legacy::Mind(casting.blueprint.restore(&mind.exact)?)),
                false => (place, Legacy::Keepsake(mind.keepsake, mind.cycles)),
            })
        };
        let bench = bench.into_iter().map(benched).collect::<Result<_, Diagnostic>>()?;
        Game::inherit(setup, state, &legend, setup.stage.restore(&world)?, legacies, bench)
    }
}
