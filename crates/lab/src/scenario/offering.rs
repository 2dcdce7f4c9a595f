//! Offers a scenario's agents to minds in another program.

use super::{Scenario, controls, find_role, parameters, player, times};
use mindwright_core::{Blueprint, Data, Diagnostic, Diagnostics, Entry, Role, Setting, Time, Timing};
use mindwright_sim::{Casting, Claim, Pace, Setup};
use std::sync::Arc;

/// A stand-in that takes an agent's place, and gets its turns and its news as a mind does.
#[doc(hidden)]
#[derive(Clone)]
pub struct Outsider {
    pub role: String,
    /// Which of that role's agents, from zero.
    pub nth: usize,
    pub stand_in: Arc<dyn Blueprint>,
    /// Replaces the agent's own `pace_ms`.
    pub pace: Option<Setting>,
    /// The time between its turns, if it has neither a pace nor a player.
    pub beat: Time,
    /// A `player`, or `true` for the agent's own.
    pub player: Option<Setting>,
}

pub(super) fn entry_for<'a>(agents: Option<&'a Setting>, role: &str) -> Option<&'a Setting> {
    agents?.several().iter().find(|agent| agent.get("role").is_some_and(|name| name.text() == Ok(role)))
}

impl Outsider {
    /// An entry under `[[agents]]` with its pace, player and controls, where `own` is the scenario's.
    fn entry(&self, own: Option<&Setting>) -> Result<Setting, Diagnostic> {
        let own = |key: &str| own.and_then(|agent| agent.get(key));
        let player = match self.player.as_ref().map(|player| &player.data) {
            Some(Data::Flag(true)) => Some(own("player").ok_or_else(|| {
                Diagnostic::error(format!("the scenario gives the role `{}` no `player`", self.role))
                    .help("name a profile, such as \"novice\"")
            })?),
            Some(Data::Flag(false)) => None,
            _ => self.player.as_ref(),
        };
        let decides = player.is_some_and(|player| player.get("decision_ms").is_some());
        let pace = self.pace.as_ref().or(own("pace_ms").filter(|_| !decides));
        let parts = [("pace_ms", pace), ("player", player), ("controls", own("controls"))].into_iter();
        let entries = parts.filter_map(|(key, it)| Some(Entry { key: key.into(), key_span: None, value: it?.clone() }));
        Ok(Setting::new(Data::Table(entries.collect())))
    }
}

impl Scenario {
    /// Whether an outsider, called `whom`, can take an agent's place.
    #[doc(hidden)]
    pub fn check_has_seats(&self, whom: &str) -> Result<(), Diagnostic> {
        let what = if self.is_experiment() {
            "an experiment"
        } else if self.interface().is_outside || self.interface().timing == Timing::Frames {
            "a game that is not one of mindwright's own"
        } else if self.series.is_some() {
            "a series of games"
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(format!("{what} has no role to offer to {whom}"))
            .help("a person, a learner or a remote model can play single games of the built-in worlds"))
    }

    /// The setup for the game of this seed, and its `[[agents]]`.
    fn opening(&self, seed: u64) -> Result<(Setup, Option<Setting>), Diagnostics> {
        self.check_has_seats("another program")?;
        let point = self.person(&self.defaults(), seed)?;
        let agents = self.document.get("agents").map(|it| parameters::fill(it, &self.parameters, &point));
        Ok((self.setup(&point)?, agents.transpose()?))
    }

    /// The setup for the game of this seed; and a role, by default the first: its index, itself with the scenario's
    /// controls, and its entry under `[[agents]]`.
    #[doc(hidden)]
    pub fn offer(&self, role: Option<&str>, seed: u64) -> Result<(Setup, usize, Role, Option<Setting>), Diagnostics> {
        let ((setup, agents), mut problems) = (self.opening(seed)?, Diagnostics::default());
        let interface = setup.stage.interface();
        let index = role.map_or(Ok(0), |name| find_role(interface, name))?;
        let role = &interface.roles[index];
        let agent = entry_for(agents.as_ref(), &role.name);
        let table = agent.and_then(|agent| agent.get("controls"));
        let role =
            table.map_or_else(|| role.clone(), |it| controls::apply(it, role, &interface.symbols, &mut problems));
        if problems.has_errors() { Err(problems) } else { Ok((setup, index, role, agent.cloned())) }
    }

    /// The setup for the game of this seed with these outsiders in it, and any warnings about their players.
    #[doc(hidden)]
    pub fn seat(&self, outsiders: &[Outsider], seed: u64) -> Result<(Setup, Diagnostics), Diagnostics> {
        let ((setup, agents), mut problems) = (self.opening(seed)?, Diagnostics::default());
        let (interface, mut seated) = (setup.stage.interface(), Vec::new());
        for outsider in outsiders {
            let role = find_role(interface, &outsider.role)?;
            let entry = outsider.entry(entry_for(agents.as_ref(), &outsider.role))?;
            let casting = times::pace(entry.get("pace_ms"), &mut problems).map(|pace| {
                let pace = if pace == Pace::Own { Pace::Every(outsider.beat) } else { pace };
                (Casting { blueprint: outsider.stand_in.clone(), pace }, 0)
            });
            let venue = player::Venue { interface, role, teams: None, limits: self.limits };
            let claim = Claim { role, nth: outsider.nth, holds_news: false };
            seated.extend(player::cast(&entry, casting, venue, &mut problems).map(|(casting, _)| (claim, casting)));
        }
        if problems.has_errors() { Err(problems) } else { Ok((setup.seating(seated, None), problems)) }
    }
}
