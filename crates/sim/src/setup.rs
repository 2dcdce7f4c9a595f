//! Everything that decides a game except its seed.

use crate::{Distribution, Family, Series, Teams};
use mindwright_core::{Blueprint, Random, Stage, Time};
use std::sync::Arc;

#[derive(Clone)]
pub struct Setup {
    pub stage: Arc<dyn Stage>,
    /// Who plays each of the interface's roles. An agent that joins in a role with no one cast is an error.
    pub cast: Vec<Option<Casting>>,
    pub teams: Option<Arc<Teams>>,
    /// With one, the stage must have the interface that [`Series::new`] gave.
    pub series: Option<Arc<Series>>,
    /// Of each game.
    pub time_limit: Time,
    /// Identifies the sources and settings, so that a snapshot is never restored into another game.
    pub fingerprint: u128,
}

#[derive(Clone)]
pub struct Casting {
    pub blueprint: Arc<dyn Blueprint>,
    pub pace: Pace,
}

/// When an agent gets to think.
///
/// With any pace but `Own` and `Player` it waits, then sees the world as the wait ends and acts at that instant.
/// The wait is the whole interval between its moves, thinking included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    /// Whenever the mind asks to or has news, and its thinking takes the time that the technique says.
    Own,
    /// As `Own`, for a [player](crate::player), which gives the mind inside it its turns.
    Player,
    Every(Time),
    /// Each wait is a new draw.
    Drawn(Distribution),
    /// Short for a wait that is drawn from this distribution.
    Gumbel {
        location: f64,
        scale: f64,
    },
}

impl Pace {
    pub(crate) fn is_own(self) -> bool {
        matches!(self, Pace::Own | Pace::Player)
    }

    /// The mean of many waits, in whole milliseconds.
    pub fn mean(self) -> Option<Time> {
        const DRAWS: u64 = 4096;
        let mut random = Random::new(0);
        let sum = (0..DRAWS).try_fold(Time::ZERO, |sum, _| Some(sum + self.wait(&mut random)?))?;
        Some(Time::from_millis((sum.0 / DRAWS + 500) / 1000))
    }

    /// The next wait, which is never zero. `None` for an agent that keeps its own time.
    pub(crate) fn wait(self, random: &mut Random) -> Option<Time> {
        let wait = match self {
            Pace::Own | Pace::Player => return None,
            Pace::Every(wait) => wait,
            Pace::Drawn(distribution) => Time::from_fractional_millis(distribution.draw(random)),
            Pace::Gumbel { location, scale } => {
                return Pace::Drawn(Distribution::of(Family::Gumbel { location, scale })).wait(random);
            }
        };
        Some(wait.max(Time(1)))
    }
}
