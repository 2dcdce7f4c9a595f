//! Choosing among indifferent operators, and learning their values from rewards.
//!
//! Rules are shared and never change. What an agent has learnt of each is kept here, and a numeric preference is read
//! through the rule that made it.

mod apoptosis;
mod choice;
mod commands;
mod decide;
mod estimates;
mod keepsake;
mod templates;
mod update;

pub(crate) use commands::command;
pub(crate) use decide::decide_command;
pub(crate) use estimates::Estimate;
pub(crate) use keepsake::Habits;
pub(crate) use update::Local;

use crate::agent::Agent;
use crate::rules::RuleId;
use mindwright_core::{Layered, Random, share};
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Reinforcement {
    pub is_on: bool,
    /// The agent's one random stream.
    pub random: Random,
    exploration: choice::Exploration,
    /// The name of the operator that is to be selected as soon as it is proposed.
    forced: Option<String>,
    settings: update::Settings,
    totals: update::Totals,
    /// By rule, as far as the last that has a value to learn.
    estimates: Layered<Option<estimates::Estimate>>,
    templates: templates::Templates,
    apoptosis: apoptosis::Apoptosis,
    #[serde(skip)]
    ballot: choice::Ballot,
}

share!(Reinforcement {
    shared: [estimates, templates, apoptosis],
    own: [is_on, random, exploration, forced, settings, totals, ballot]
});

impl Reinforcement {
    pub fn bytes(&self) -> usize {
        let own = self.estimates.len() - self.estimates.shared_len();
        own as usize * size_of::<estimates::Estimate>() + self.templates.bytes() + self.apoptosis.bytes()
    }
}

impl Agent {
    /// Starts the random stream again.
    pub fn seed(&mut self, seed: u64) {
        self.reinforcement.random = Random::new(seed);
    }

    /// Whether rules that differ only in their numeric preference are duplicates.
    pub fn ignores_values_in_duplicates(&self) -> bool {
        self.reinforcement.settings.ignores_values
    }

    pub fn note_new_rule(&mut self, rule: RuleId) {
        self.start_estimate(rule);
        self.reinforcement.templates.add(&self.rules[rule], &self.symbols);
    }

    pub fn note_excised_rule(&mut self, rule: RuleId) {
        self.states.iter_mut().for_each(|state| state.reinforcement.forget(rule));
        self.reinforcement.templates.remove(&self.rules[rule]);
        self.reinforcement.apoptosis.forget(rule);
    }

    pub fn restart_reinforcement(&mut self) {
        self.reinforcement.totals = update::Totals::default();
        self.reinforcement.apoptosis.restart();
    }
}

/// `number` to so many significant digits, with no trailing zeros, and with an exponent if it is very large or small.
fn significant(number: f64, digits: usize) -> String {
    let trim = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }.to_owned()
    };
    let scientific = format!("{number:.*e}", digits - 1);
    let Some((mantissa, Ok(exponent))) = scientific.split_once('e').map(|(head, tail)| (head, tail.parse::<i32>()))
    else {
        return scientific;
    };
    match usize::try_from(digits as i32 - 1 - exponent) {
        Ok(decimals) if exponent >= -4 => trim(&format!("{number:.decimals$}")),
        _ => format!("{}e{exponent:+03}", trim(mantissa)),
    }
}

/// A setting or a statistic, as commands print it.
fn shown(number: f64) -> String {
    significant(number, 16)
}
