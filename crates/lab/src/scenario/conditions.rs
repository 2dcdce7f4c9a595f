//! Which parameters describe a game that a person plays, and which describe the mind that they replace.

use super::offering::entry_for;
use super::{Point, Scenario, parameters, times};
use crate::fit::Vary;
use mindwright_core::{Diagnostic, Diagnostics, Setting, Time};

/// The keys of an agent's entry that are as true of a person: how fast they may move, and how practised they are.
const PERSONAL: [&str; 2] = ["pace_ms", "trained"];

fn two_digits(number: f64) -> f64 {
    format!("{number:.1e}").parse().unwrap_or(number)
}

impl Scenario {
    pub(crate) fn world_at(&self, point: &Point) -> Result<Setting, Diagnostic> {
        parameters::world(&self.document, &self.parameters, point)
    }

    /// The parameters that get a column for a person in this role. `has_fellows` if minds play that role too.
    pub(crate) fn conditions_for(&self, role: &str, has_fellows: bool) -> impl Iterator<Item = usize> {
        let agents = self.document.get("agents");
        let own = entry_for(agents, role).filter(|_| !has_fellows);
        let others = agents.into_iter().flat_map(Setting::several);
        let others = others.filter(|agent| own.is_none_or(|own| !std::ptr::eq(own, *agent)));
        let rest = ["world", "teams", "time_limit_s"].iter().filter_map(|key| self.document.get(key));
        let rest = Vec::from_iter(rest.chain(others));
        (0..self.parameters.len()).filter(move |at| {
            let name = &*self.parameters[*at].name;
            let uses = |setting: &Setting| parameters::mentions(setting, name);
            let is_personal = PERSONAL.iter().filter_map(|key| own?.get(key)).any(uses);
            let is_models = own.is_some_and(uses) && !is_personal && !self.shapes_world(*at, None)
                || self.drawn().any(|drawn| drawn == *at)
                || self.fit_plan.varied().any(|fitted| fitted == name);
            let is_used = is_personal || rest.iter().copied().any(uses);
            is_used && (!is_models || self.given.contains_key(name))
        })
    }

    /// The parameters in a role's entry, apart from some of its keys.
    pub(crate) fn used_by(&self, role: &str, apart: &[&str]) -> Vec<String> {
        let entries = entry_for(self.document.get("agents"), role).and_then(|it| it.table().ok()).unwrap_or_default();
        let is_used = |name: &String| {
            entries.iter().any(|it| !apart.contains(&&*it.key) && parameters::mentions(&it.value, name))
        };
        self.parameters.iter().map(|parameter| parameter.name.clone()).filter(is_used).collect()
    }

    /// A number of the role's own mind, with bounds around its value.
    pub(crate) fn worth_fitting(&self, role: &str, conditions: &[usize]) -> Option<Vary> {
        let own = entry_for(self.document.get("agents"), role)?;
        let free = self.parameters.iter().enumerate().filter(|(at, _)| !conditions.contains(at));
        free.filter(|(_, it)| parameters::mentions(own, &it.name)).find_map(|(_, it)| {
            let (value, [least, most]) = (it.default.number()?, it.range);
            let [low, high] =
                if (most - least).is_finite() { it.range } else { [value / 2.0, value * 2.0].map(two_digits) };
            let (low, high) = (low.min(high).max(least), low.max(high).min(most));
            // Declared bounds such as 1 and 8 are those of a count.
            let is_count = least >= 1.0 && [least, value, most].iter().all(|number| number.fract() == 0.0);
            let vary = Vary::new(&it.name, low, high);
            (low < high).then(|| if is_count { vary.whole() } else { vary })
        })
    }

    /// The mean wait between the moves of a role's agents, if they have a `pace_ms`.
    pub(crate) fn usual_pace(&self, role: &str, seed: u64) -> Result<Option<Time>, Diagnostics> {
        let (point, mut problems) = (self.person(&self.defaults(), seed)?, Diagnostics::default());
        let written = entry_for(self.document.get("agents"), role).and_then(|agent| agent.get("pace_ms"));
        let filled = written.map(|pace| parameters::fill(pace, &self.parameters, &point)).transpose()?;
        Ok(times::pace(filled.as_ref(), &mut problems).ok_or(problems)?.mean())
    }
}
