//! What one game is played from, for a reader that plays it itself and may change it on the way.

use super::{Choice, Edition, Point, Scenario, parameters};
use mindwright_core::{Diagnostic, Diagnostics, Map};
use mindwright_sim::Setup;
use std::sync::Arc;

#[derive(Clone)]
pub struct Basis {
    pub scenario: Arc<Scenario>,
    pub seed: u64,
    pub setup: Setup,
    /// As they were drawn for this game.
    pub parameters: Map<String, Choice>,
    edition: Edition,
}

impl Basis {
    /// At the parameters' present values, with the scenario's seed if none is given.
    pub fn new(scenario: Arc<Scenario>, seed: Option<u64>) -> Result<Basis, Diagnostics> {
        let seed = seed.unwrap_or(scenario.seed);
        let person = scenario.person(&scenario.defaults(), seed)?;
        let (setup, edition) = scenario.edition(&person)?;
        Ok(Basis { parameters: scenario.named(&person), scenario, seed, setup, edition })
    }

    /// The same game with these parameters set, and from `scenario` if that has been opened again.
    /// It keeps the parameters and profiles that were set before.
    pub fn changed(&self, scenario: Option<&Scenario>, set: &Map<String, String>) -> Result<Basis, Diagnostics> {
        let (old, new) = (&*self.scenario, scenario.unwrap_or(&self.scenario));
        let mut given = old.given.clone();
        given.retain(|name, _| new.settable(name).is_ok());
        given.extend(new.given.clone());
        let mut twin = new.twin_with(if new.profiles.is_empty() { &old.profiles } else { &new.profiles }, &given)?;
        for (name, value) in set {
            if twin.set(name, &[value])? > 1 {
                return Err(Diagnostic::error(format!("one game takes one value of `{name}`")).into());
            }
        }
        Basis::new(Arc::new(twin), Some(self.seed))
    }

    /// Readies it to take over from `old` in the middle of a game: a mind that has not changed stays the very same.
    pub fn follow(&mut self, old: &Basis) -> Result<(), Diagnostic> {
        self.edition.check_follows(&old.edition)?;
        for (role, (new, was)) in self.setup.cast.iter_mut().zip(&old.setup.cast).enumerate() {
            if let (Some(new), Some(was), false) = (new, was, self.edition.has_patched(&old.edition, role)) {
                new.blueprint = was.blueprint.clone();
            }
        }
        Ok(())
    }
}

impl Scenario {
    /// By role, the file of its main mind.
    pub(crate) fn mind_names(&self, point: &Point) -> Map<String, String> {
        let agents = self.document.get("agents").and_then(|it| parameters::fill(it, &self.parameters, point).ok());
        let agents = agents.iter().flat_map(|agents| agents.list().unwrap_or_default());
        let named = agents.filter_map(|agent| Some((agent.get("role")?.text().ok()?, agent.get("mind")?.text().ok()?)));
        named.map(|(role, mind)| (role.to_owned(), mind.to_owned())).collect()
    }
}
