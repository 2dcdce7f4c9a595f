//! The roles that a person can take in a scenario, and the other minds that they could meet.

use super::super::Reply;
use crate::catalogue::{BUILT_IN, BuiltIn};
use crate::opening::{Opening, Purpose};
use crate::studio::Studio;
use mindwright_core::{Diagnostic, Map, Role, Source};
use mindwright_lab::{Scenario, Terms};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Deserialize)]
pub struct Asked {
    opening: Opening,
    /// By default the first.
    role: Option<String>,
}

#[derive(Serialize)]
pub struct Offer {
    role: String,
    #[serde(flatten)]
    terms: Terms,
    /// By role, the built-in minds that could play it and that the scenario does not cast there.
    minds: Map<String, Vec<String>>,
}

pub fn refuse_recording(studio: &Studio, opening: &Opening) -> Result<(), Diagnostic> {
    match studio.is_recording(&opening.scenario) {
        true => Err(Diagnostic::error("a recording is of a game that has been played").help("open its scenario")),
        false => Ok(()),
    }
}

pub fn offer(studio: &Arc<Studio>, Asked { opening, role }: Asked) -> Reply<Offer> {
    refuse_recording(studio, &opening)?;
    let scenario = studio.open(&opening, Purpose::Look)?;
    let (roles, own) = (&scenario.interface().roles, scenario.cast_minds());
    let role = role.or(roles.first().map(|role| role.name.clone())).unwrap_or_default();
    let terms = scenario.terms(&role)?;
    let kin = studio.catalogue.built_ins.iter().filter(|it| is_of(it, &terms.world)).filter_map(|it| {
        studio.open(&Opening { scenario: format!("{BUILT_IN}{}", it.name), ..Opening::default() }, Purpose::Look).ok()
    });
    let known = Vec::from_iter(kin.flat_map(|scenario| scenario.cast_minds()));
    let suiting = |role: &Role| {
        let mut texts = Vec::from_iter(own.iter().filter(|it| it.role == role.name).map(|it| it.source.text()));
        let is_alike = |it: &Role| it.percepts == role.percepts && it.actions == role.actions;
        let minds = known.iter().filter(|it| it.layer.is_none() && is_alike(&it.sees)).filter_map(|it| {
            let is_new = !texts.contains(&it.source.text());
            texts.push(it.source.text());
            is_new.then(|| it.source.name().to_owned())
        });
        (role.name.clone(), minds.collect())
    };
    Ok(Offer { role, minds: roles.iter().map(suiting).collect(), terms })
}

fn is_of(built_in: &BuiltIn, world: &str) -> bool {
    let document = Scenario::skim(&Source::new(built_in.name, built_in.scenario)).ok();
    document.is_some_and(|it| it.get("world").and_then(|it| it.get("name")).is_some_and(|it| it.text() == Ok(world)))
}

/// Puts a mind's file, and any that it may include, within a scenario's reach. Gives its path there.
pub fn shelve(studio: &Studio, scenario: &Scenario, file: &str) -> Result<String, Diagnostic> {
    let source = studio.source(file, &Map::default())?;
    let Some(built_in) = studio.catalogue.built_in(file)? else { return Ok(source.name().into()) };
    scenario.borrow_files(built_in.texts().skip(1).map(|(name, text)| (format!("/{name}"), Source::new(&name, text))));
    Ok(format!("/{file}"))
}
