//! A scenario as plain data, from which another machine sets up the same games with no file of its own.

use super::{Choice, Point, Scenario, parameters};
use mindwright_core::{Diagnostic, Diagnostics, Map, Registry, Shelf, Source};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A [`Choice`] that names its kind, as a compact encoding needs.
#[derive(Serialize, Deserialize)]
pub(crate) enum Tagged {
    Flag(bool),
    Number(f64),
    Word(String),
}

pub(crate) fn tagged(point: &Point) -> Vec<Tagged> {
    let tag = |choice: &Choice| match choice {
        Choice::Flag(flag) => Tagged::Flag(*flag),
        Choice::Number(number) => Tagged::Number(*number),
        Choice::Word(word) => Tagged::Word(word.clone()),
    };
    point.iter().map(tag).collect()
}

pub(crate) fn untagged(values: Vec<Tagged>) -> Point {
    let untag = |value| match value {
        Tagged::Flag(flag) => Choice::Flag(flag),
        Tagged::Number(number) => Choice::Number(number),
        Tagged::Word(word) => Choice::Word(word),
    };
    values.into_iter().map(untag).collect()
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Packed {
    reference: String,
    source: Arc<Source>,
    /// Those that have been read so far. People's results are not among them.
    files: Map<String, Arc<Source>>,
    home: String,
    limits: Vec<String>,
    profiles: Vec<String>,
    /// In the order of a point's values.
    parameters: Vec<String>,
    defaults: Vec<Tagged>,
    drawn: Vec<usize>,
}

impl Scenario {
    pub(crate) fn pack(&self) -> Result<Packed, Diagnostic> {
        if self.interface().is_outside && !self.has_python_world() {
            let why = "this scenario cannot travel to a cluster: its game is another program, on this machine";
            let help = "install the game on each machine, and give each a part of the sweep with `--shard I/N`";
            return Err(Diagnostic::error(why).help(help).at(self.document.get("world").and_then(|it| it.locate())));
        }
        Ok(Packed {
            reference: self.reference.clone(),
            source: self.source.clone(),
            files: self.shelf.sources(),
            home: self.shelf.home().to_owned(),
            limits: self.limits_in_full(),
            profiles: self.profiles.clone(),
            parameters: self.parameters.iter().map(|parameter| parameter.name.clone()).collect(),
            defaults: tagged(&self.defaults()),
            drawn: self.drawn().collect(),
        })
    }
}

impl Packed {
    pub fn unpack(self, registry: Registry) -> Result<Scenario, Diagnostics> {
        let (shelf, defaults) = (Shelf::holding(&self.home, self.files), untagged(self.defaults));
        let mut scenario = Scenario::parse(&self.reference, self.source, shelf, registry, &self.limits)?;
        for (name, default) in self.parameters.iter().zip(defaults) {
            let at = parameters::find_or_add(&mut scenario.parameters, name, &scenario.document)?;
            // What is given keeps its value when a profile is read.
            scenario.given.insert(name.clone(), default.to_string());
            scenario.parameters[at].default = default;
        }
        self.profiles.iter().try_for_each(|path| scenario.read_profile(path, None))?;
        let fixed = Vec::from_iter(scenario.population.parameters().filter(|it| !self.drawn.contains(it)));
        fixed.into_iter().for_each(|parameter| scenario.population.fix(parameter));
        // These only keep parameters from being drawn, and the sender's may be other than the file's.
        (scenario.axes, scenario.goal) = (Vec::new(), None);
        scenario.restage();
        Ok(scenario)
    }
}
