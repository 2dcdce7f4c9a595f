//! Players: human limits between any mind and any world.
//!
//! A player is a mind that keeps its own time, so it learns of each change as that happens. It gives the mind inside it
//! its turns, its news late and in part, and the world that mind's orders late and not quite as meant.
//! With no limits it changes nothing: the mind inside has the agent's own seed, clock and action numbers.

mod attention;
mod explaining;
mod eyes;
mod hand;
mod keepsake;
mod layout;
mod profiles;
mod turn;

pub(crate) use keepsake::Kept;
pub use layout::{Aim, Aimed, Layout, Names, Placing};
pub use profiles::{Deciding, Fitts, Lapses, PROFILES, Player, Practice, View};

use crate::teams::Traffic;
use crate::{Casting, Pace, Teams};
use eyes::Eyes;
use hand::{Hand, Slips};
use mindwright_core::explain::{Inspection, Outline};
use mindwright_core::{
    ActionId, Adoption, Blueprint, Change, Diagnostic, Keepsake, Limits, Mind, Order, Random, Role, Step, Time, Timing,
    saved,
};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::sync::Arc;
use turn::Run;

/// Sets a player's random streams apart from those that its mind derives from the same seed.
const STREAMS: u64 = u64::from_be_bytes(*b"player\0\0");

/// Where a player plays.
pub struct Seat<'a> {
    /// With its agent's controls.
    pub role: &'a Role,
    pub layout: Layout,
    pub timing: Timing,
    /// The game's teams, and the role's index in the interface.
    pub teams: Option<(&'a Teams, usize)>,
    pub limits: Limits,
}

struct Plan {
    player: Player,
    mind: Arc<dyn Blueprint>,
    layout: Layout,
    slips: Slips,
    timing: Timing,
    team: Traffic,
    limits: Limits,
    hides_percepts: bool,
    hides_sights: bool,
    /// Whether the player needs the console for its aim.
    aims_by_sight: bool,
}

impl Plan {
    fn keeps_picture(&self) -> bool {
        self.hides_percepts || self.hides_sights || !self.layout.aims.is_empty()
    }
}

impl Player {
    /// This player around a mind.
    pub fn cast(self, mind: Arc<dyn Blueprint>, Seat { role, layout, timing, teams, limits }: Seat<'_>) -> Casting {
        let hides = |kinds: &[Placing]| kinds.iter().any(|placing| self.view.may_hide(placing));
        let plan = Plan {
            hides_percepts: hides(&layout.percepts),
            hides_sights: mind.watches() && hides(&layout.sights),
            aims_by_sight: !layout.aims.is_empty() && !role.console.sights.is_empty(),
            slips: hand::slips(role),
            team: teams.map(|(teams, role)| teams.traffic(role)).unwrap_or_default(),
            player: self,
            mind,
            layout,
            timing,
            limits,
        };
        Casting { blueprint: Arc::new(Loaded(Arc::new(plan))), pace: Pace::Player }
    }

    /// Whether any action of the role has an argument that can slip.
    pub fn can_slip(role: &Role) -> bool {
        !hand::slips(role).is_empty()
    }
}

impl View {
    fn may_hide(&self, placing: &Placing) -> bool {
        self.attention.is_finite()
            || self.tracking.is_finite() && placing.has_place
            || self.distance.is_finite() && placing.has_distance
            || self.degrees < 360.0 && placing.has_bearing
    }
}

/// What stands between the mind and its next turn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Phase {
    New {
        is_mid_game: bool,
    },
    /// Its turn comes with any news, or when it is due.
    Listening,
    /// Its turn comes when it is due.
    Waiting,
    /// Its orders have yet to reach the world.
    Acting,
    /// The world has yet to answer them. When the player is due, it stops waiting for that.
    Awaiting,
    Halted,
}

#[derive(Clone, Serialize, Deserialize)]
enum Deed {
    Order(Order),
    /// An action that lands beside its target. It fails, and the world never learns of it.
    Miss(ActionId),
}

#[derive(Clone, Serialize, Deserialize)]
struct State {
    phase: Phase,
    due: Option<Time>,
    last_turn: Time,
    /// The perceptual delay that the mind's first picture was spared.
    owed: Time,
    /// News on its way to the eyes, from there to the mind, and orders on their way to the world.
    news: VecDeque<(Time, Change)>,
    inbox: Vec<Change>,
    deeds: VecDeque<(Time, Deed)>,
    eyes: Eyes,
    hand: Hand,
    /// How many of its actions have come to an end of their own.
    practised: u64,
    sensing: Random,
    deciding: Random,
    lapsing: Random,
}

impl State {
    fn new(seed: u64) -> State {
        let [sensing, deciding, lapsing, moving] =
            [0, 1, 2, 3].map(|it| Random::new(Random::derive(seed, STREAMS | it)));
        State {
            phase: Phase::New { is_mid_game: false },
            due: None,
            last_turn: Time::ZERO,
            owed: Time::ZERO,
            news: VecDeque::new(),
            inbox: Vec::new(),
            deeds: VecDeque::new(),
            eyes: Eyes::default(),
            hand: Hand::new(moving),
            practised: 0,
            sensing,
            deciding,
            lapsing,
        }
    }
}

struct Loaded(Arc<Plan>);

struct Person {
    plan: Arc<Plan>,
    mind: Box<dyn Mind>,
    state: State,
    /// Empty between steps, and kept for their allocations.
    batch: Vec<Change>,
    given: Vec<Order>,
}

fn person(plan: &Arc<Plan>, mind: Box<dyn Mind>, state: State) -> Box<dyn Mind> {
    Box::new(Person { plan: plan.clone(), mind, state, batch: Vec::new(), given: Vec::new() })
}

impl Blueprint for Loaded {
    fn spawn(&self, seed: u64) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(person(&self.0, self.0.mind.spawn(seed)?, State::new(seed)))
    }

    fn restore(&self, saved: &[u8]) -> Result<Box<dyn Mind>, Diagnostic> {
        let (state, mind): (State, Vec<u8>) = saved::decode(saved)?;
        Ok(person(&self.0, self.0.mind.restore(&mind)?, state))
    }

    fn adopt(&self, adoption: &mut Adoption<'_>) -> Result<Box<dyn Mind>, Diagnostic> {
        let (mind, state) = keepsake::adopt(&*self.0.mind, adoption)?;
        Ok(person(&self.0, mind, state))
    }

    fn watches(&self) -> bool {
        self.0.aims_by_sight || self.0.mind.watches()
    }

    fn outline(&self, outline: &mut Outline) {
        self.0.mind.outline(outline);
    }
}

impl Mind for Person {
    fn step(&mut self, step: &mut Step<'_>) -> Result<Option<Time>, Diagnostic> {
        Run::new(self, step).play()
    }

    fn interrupt(&mut self, step: &mut Step<'_>) -> Result<(), Diagnostic> {
        Run::new(self, step).break_off()
    }

    fn warm(&self) {
        self.mind.warm();
    }

    fn reset(&mut self, seed: u64) -> Result<(), Diagnostic> {
        let State { mut news, mut inbox, mut deeds, mut eyes, .. } =
            std::mem::replace(&mut self.state, State::new(seed));
        news.clear();
        inbox.clear();
        deeds.clear();
        eyes.clear();
        (self.state.news, self.state.inbox, self.state.deeds, self.state.eyes) = (news, inbox, deeds, eyes);
        self.mind.reset(seed)
    }

    fn cycles(&self) -> u64 {
        self.mind.cycles()
    }

    fn duplicate(&self) -> Box<dyn Mind> {
        person(&self.plan, self.mind.duplicate(), self.state.clone())
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(&(&self.state, self.mind.save()))
    }

    fn keepsake(&self) -> Keepsake {
        keepsake::keep(&*self.mind, &self.state)
    }

    fn inspect(&self, inspection: &mut Inspection<'_>) {
        self.mind.inspect(inspection);
        explaining::inspect(&self.state, inspection);
    }
}
