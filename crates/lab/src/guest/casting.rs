//! Puts a person, and the minds that they have chosen to meet, into a scenario.

use super::Guest;
use crate::scenario::{Scenario, find_role};
use mindwright_core::{Data, Diagnostic, Diagnostics, Entry, Map, Setting, Source, Time};
use mindwright_sim::{Deed, Game, Setup};
use serde::Serialize;
use std::sync::Arc;

/// What a mind keeps of the entry of the one that it replaces: its limits, but not the other's settings or parts.
const KEPT: [&str; 3] = ["role", "pace_ms", "player"];

/// How a person can play a scenario in one role.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Terms {
    /// By role, how many agents the game starts with.
    pub agents: Map<String, usize>,
    /// The parameters that tell one of their games from another.
    pub conditions: Vec<String>,
    /// By role, the parameters that choose its mind, and so count for nothing when another is put there.
    pub choosing: Map<String, Vec<String>>,
    /// The world's name, and those of its settings that are numbers.
    pub world: String,
    pub numbers: Map<String, f64>,
}

fn entry(key: &str, data: Data) -> Entry {
    Entry { key: key.into(), key_span: None, value: Setting::new(data) }
}

fn recast(agents: &mut Vec<Setting>, role: &str, path: &str) {
    let at = agents.iter().position(|agent| agent.get("role").is_some_and(|name| name.text() == Ok(role)));
    let old = at.map(|at| agents.remove(at).table().unwrap_or_default().to_vec());
    let mut entries = old.unwrap_or_else(|| vec![entry("role", Data::Text(role.into()))]);
    entries.retain(|entry| KEPT.contains(&&*entry.key));
    entries.push(entry("mind", Data::Text(path.into())));
    agents.insert(at.unwrap_or(agents.len()), Setting::new(Data::Table(entries)));
}

impl Guest {
    pub(crate) fn take_seat(&self, scenario: &Scenario, setup: Setup) -> Result<Setup, Diagnostic> {
        let (interface, mut last) = (scenario.interface(), Time::ZERO);
        let role = find_role(interface, &self.role)?;
        let deeds = self.inputs.iter().map(|(at, named)| {
            if std::mem::replace(&mut last, *at) >= *at {
                return Err(Diagnostic::error("the person's inputs are not in the order of their times"));
            }
            let (action, arguments) = named.read(&interface.roles[role], &interface.symbols)?;
            Ok(Deed { at: *at, action, arguments })
        });
        Ok(setup.with_person(role, deeds.collect::<Result<_, _>>()?))
    }
}

#[doc(hidden)]
impl Scenario {
    /// From now on its games have this person in them.
    pub fn receive(&mut self, guest: Guest) -> Result<(), Diagnostic> {
        self.check_has_seats("a person")?;
        guest.minds.keys().chain([&guest.role]).try_for_each(|role| find_role(self.interface(), role).map(drop))?;
        if let Data::Table(parts) = &mut self.document.data
            && let Some(Data::List(agents)) =
                parts.iter_mut().find(|it| it.key == "agents").map(|it| &mut it.value.data)
        {
            guest.minds.iter().for_each(|(role, path)| recast(agents, role, path));
        }
        self.guest = Some(guest);
        Ok(())
    }

    /// Lets its minds be read from these files too.
    pub fn borrow_files(&self, files: impl IntoIterator<Item = (String, Arc<Source>)>) {
        // Every handle on a shelf holds the same files.
        _ = Arc::into_inner(self.shelf.handle()).map(|shelf| shelf.with(files));
    }

    /// For a scenario that has no person in it yet.
    pub fn terms(&self, role: &str) -> Result<Terms, Diagnostics> {
        self.check_has_seats("a person")?;
        let (roles, own) = (&self.interface().roles, find_role(self.interface(), role)?);
        let mut game = Game::new(&self.setup_for(&self.defaults(), self.seed)?, self.seed);
        game.step();
        let count = |role| game.agents().filter(|agent| agent.role == role).count();
        let conditions = self.conditions_for(role, count(own) > 1).map(|at| self.parameters[at].name.clone());
        let world = self.world_at(&self.defaults())?;
        let numbers = world.table()?.iter().filter_map(|it| Some((it.key.clone(), it.value.number().ok()?)));
        Ok(Terms {
            agents: roles.iter().enumerate().map(|(at, role)| (role.name.clone(), count(at))).collect(),
            conditions: conditions.collect(),
            choosing: roles.iter().map(|role| (role.name.clone(), self.used_by(&role.name, &KEPT))).collect(),
            numbers: numbers.collect(),
            world: world.get("name").and_then(|name| name.text().ok()).unwrap_or_default().into(),
        })
    }
}
