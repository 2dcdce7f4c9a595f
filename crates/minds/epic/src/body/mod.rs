//! EPIC's perceptual and motor processors around a mind of any technique.
//!
//! The mind inside has a role and names of its own: what the eyes and ears make of the console, and movements in place
//! of the world's actions. Its names begin with the game's, so what a hybrid adds to the role passes straight through.

mod explaining;
mod limbs;
mod mind;
mod movements;
mod passage;
mod picture;
mod senses;
#[cfg(test)]
mod tests;

use crate::processors::Parameters;
use mindwright_core::{
    Blueprint, Console, Diagnostics, Interface, MindLoader, MindRequest, Role, Setting, Share, Time, saved,
};
use movements::Movements;
use passage::Passage;
use senses::Senses;
use std::sync::Arc;

/// EPIC's own rules send their commands one millisecond before the end of their cycle.
const USUAL_COMMAND_MS: u64 = 49;

/// What all the instances of one mind and its body share.
struct Plan {
    inner: Arc<dyn Blueprint>,
    /// It has one role, that of the mind inside.
    interface: Interface,
    console: Console,
    parameters: Parameters,
    /// From the mind's order to its motor processor.
    command_time: Time,
    senses: Senses,
    movements: Movements,
    passage: Passage,
    /// Equal for plans whose bodies have interchangeable states.
    fingerprint: u128,
}

/// Loads the mind of `request` with `loader`, inside the body that the table `settings` describes.
pub fn load(
    request: &MindRequest<'_>,
    settings: &Setting,
    loader: MindLoader,
    problems: &mut Diagnostics,
) -> Option<Arc<dyn Blueprint>> {
    settings.allow_keys("the body `epic`", &[&["name", "command_ms"][..], &Parameters::KEYS].concat(), problems);
    if request.source.name().to_lowercase().ends_with(".prs") {
        let problem = settings.error("EPIC's rules have EPIC's body already");
        return problems.keep(Err(problem.help("leave `body` out, and put its keys in `settings`")));
    }
    let mut parameters = Parameters::for_other_minds();
    parameters.apply(settings, problems);
    let command_ms = settings.get("command_ms").and_then(|given| {
        let millis = given.number().ok().filter(|millis| (0.0..=1e6).contains(millis));
        problems.keep(millis.ok_or_else(|| given.expected("milliseconds, from 0 to 1000000")))
    });
    let console = request.role.console.clone();
    if console == Console::default() {
        let problem = settings.error(format!("the role `{}` has no console for a body to use", request.role.name));
        return problems.keep(Err(problem.help("a body needs sights or sounds, and keys, a mouse or speech")));
    }
    let mut symbols = request.interface.symbols.clone();
    let mut role = Role { name: format!("{} in EPIC's body", request.role.name), ..Role::default() };
    let senses = Senses::declare(&console, &mut role, &mut symbols);
    let locations = settings.get("locations").and_then(|all| all.table().ok()).unwrap_or_default();
    let movements = Movements::declare(&console, locations, &mut role, &mut symbols);
    let passage = problems.keep(Passage::declare(request, &mut role).map_err(|it| it.at(settings.locate())))?;
    symbols.freeze();
    let seam = (env!("CARGO_PKG_VERSION"), format!("{parameters:?} {role:?}"), Vec::from_iter(symbols.names()));
    let fingerprint = saved::checksum(&saved::encode(&seam));
    let interface = Interface { symbols, roles: vec![role], ..Interface::default() };
    let inner = loader(&MindRequest { interface: &interface, role: &interface.roles[0], ..*request }, problems)?;
    let command_time = command_ms.map_or(Time::from_millis(USUAL_COMMAND_MS), Time::from_fractional_millis);
    let plan = Plan { inner, interface, console, parameters, command_time, senses, movements, passage, fingerprint };
    (!problems.has_errors()).then(|| Arc::new(mind::Embodiment(Arc::new(plan))) as _)
}
