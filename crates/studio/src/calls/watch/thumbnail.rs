//! A picture from the first moments of a scenario's game, for its card.

use crate::calls::Reply;
use crate::opening::{Opening, Purpose};
use crate::studio::Studio;
use mindwright_core::{Scene, Time};
use mindwright_lab::Basis;
use mindwright_sim::Game;
use std::sync::Arc;

const MOST_ROUNDS: usize = 20;
const SHOWN_AT: Time = Time(500_000);

pub fn thumbnail(studio: &Arc<Studio>, opening: Opening) -> Reply<Option<Scene>> {
    let scenario = studio.open(&opening, Purpose::Look)?;
    if scenario.interface().is_experiment() {
        return Ok(None);
    }
    let basis = Basis::new(Arc::new(scenario), None)?;
    let mut game = Game::new(&basis.setup, basis.seed);
    for _ in 0..MOST_ROUNDS {
        if !game.step() || game.next_time() > SHOWN_AT {
            break;
        }
    }
    Ok(game.draw())
}
