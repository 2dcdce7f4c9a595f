//! A scenario: a world, its agents, parameters, and perhaps a sweep and a goal.

mod basis;
mod bodies;
mod conditions;
mod controls;
mod describing;
mod document;
mod edition;
mod hybrids;
mod offering;
pub(crate) mod packing;
mod parameters;
mod parse;
mod player;
mod population;
pub(crate) mod profile;
mod python;
mod series;
mod setups;
mod showing;
#[cfg(test)]
mod tests;
mod times;

pub use basis::Basis;
pub use describing::{CastMind, ParameterView};
pub(crate) use edition::Edition;
pub use offering::Outsider;
pub use parameters::Choice;
pub(crate) use parameters::{Parameter, Point, is_setting};
pub(crate) use series::find_role;

use crate::calls;
use mindwright_core::{
    Diagnostic, Diagnostics, Interface, Limits, Map, MindRequest, Registry, Setting, Shelf, Source, Stage,
};
use mindwright_sim::Game;
use population::Population;
use setups::Compiled;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub metric: usize,
    pub target: f64,
    /// A parameter that is a number.
    pub vary: usize,
    pub bounds: Option<[f64; 2]>,
}

/// A parameter that a sweep varies, and its values.
#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub parameter: usize,
    pub values: Vec<Choice>,
}

/// A loaded and checked scenario.
pub struct Scenario {
    /// What the user called it, for commands that repeat a result.
    pub(crate) reference: String,
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) source: Arc<Source>,
    pub(crate) runs: u64,
    pub(crate) seed: u64,
    pub(crate) limits: Limits,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) axes: Vec<Axis>,
    pub(crate) goal: Option<Goal>,
    pub(crate) population: Population,
    /// What its last profile says of the people that it was fitted to, and the parameters that it gives.
    calibration: Option<(String, Vec<usize>)>,
    pub(crate) human: crate::human::Options,
    pub(crate) fit_plan: crate::fit::Plan,
    /// The paths of the profiles that its user has added.
    pub(crate) profiles: Vec<String>,
    /// The `--set`, `--profile`, `--human` and `--limit` options that have been applied.
    pub(crate) options: Vec<String>,
    /// The parameters that its user has set, which a game keeps when its files change.
    pub(crate) given: Map<String, String>,
    /// The world at the default parameters: alone, and in its series.
    world: Arc<dyn Stage>,
    stage: Arc<dyn Stage>,
    pub(crate) series: Option<Arc<mindwright_sim::Series>>,
    pub(crate) course: Option<crate::training::Course>,
    /// The person in its games.
    pub(crate) guest: Option<crate::guest::Guest>,
    pub(crate) document: Setting,
    pub(crate) shelf: Arc<Shelf>,
    registry: Registry,
    compiled: Compiled,
}

impl Scenario {
    /// Reads a scenario. `reference` is how a command names it, and `limits` are `NAME=N` that override its own.
    #[doc(hidden)]
    pub fn parse(
        reference: &str,
        source: Arc<Source>,
        shelf: Shelf,
        registry: Registry,
        limits: &[String],
    ) -> Result<Scenario, Diagnostics> {
        Scenario::parse_for(reference, source, shelf, registry, limits, &Map::default())
    }

    /// The same, for a caller that will set these parameters. A game's command is first run with their values.
    #[doc(hidden)]
    pub fn parse_for(
        reference: &str,
        source: Arc<Source>,
        shelf: Shelf,
        registry: Registry,
        limits: &[String],
        coming: &Map<String, String>,
    ) -> Result<Scenario, Diagnostics> {
        parse::scenario(reference, source, Arc::new(shelf), registry, limits, coming)
    }

    /// A scenario of the same files and limits, with these parameters set.
    pub(crate) fn twin(&self, given: &Map<String, String>) -> Result<Scenario, Diagnostics> {
        self.twin_with(&self.profiles, given)
    }

    /// The same, with these profiles.
    pub(crate) fn twin_with(&self, profiles: &[String], given: &Map<String, String>) -> Result<Scenario, Diagnostics> {
        self.twin_in(self.registry.clone(), profiles, given)
    }

    /// The same scenario, from its files as it has read them, with other loaders.
    #[doc(hidden)]
    pub fn with_loaders(&self, registry: Registry) -> Result<Scenario, Diagnostics> {
        self.twin_in(registry, &self.profiles, &self.given)
    }

    fn twin_in(
        &self,
        registry: Registry,
        profiles: &[String],
        given: &Map<String, String>,
    ) -> Result<Scenario, Diagnostics> {
        let (source, shelf) = (self.source.clone(), self.shelf.clone());
        let mut twin = parse::scenario(&self.reference, source, shelf, registry, &self.limits_in_full(), given)?;
        profiles.iter().try_for_each(|path| twin.use_profile(path))?;
        given.iter().try_for_each(|(name, value)| twin.set(name, &[value]).map(drop))?;
        self.guest.iter().try_for_each(|guest| twin.receive(guest.clone()))?;
        Ok(twin)
    }

    /// Every limit, as `NAME=N`.
    pub(crate) fn limits_in_full(&self) -> Vec<String> {
        { self.limits }.by_name().iter().map(|(name, limit)| format!("{name}={limit}")).collect()
    }

    /// What its file says and its limits, but for the limit on games: work that this has stopped goes on once it is raised.
    pub(crate) fn identity(&self) -> (Vec<(&str, String)>, Limits) {
        let entries = self.document.table().unwrap_or_default().iter().filter(|entry| entry.key != "limits");
        let mut limits = self.limits;
        limits.games = 0;
        (entries.map(|entry| (&*entry.key, setups::key(&entry.value))).collect(), limits)
    }

    /// A short name, fit for a folder.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The seed of its first game.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The names of the minds' files, or the experiment's, that have been loaded so far.
    pub fn minds(&self) -> Vec<String> {
        self.shelf.sources().values().map(|source| source.name().to_owned()).collect()
    }

    /// Whether its world holds its own subjects, so that it has no agents.
    pub fn is_experiment(&self) -> bool {
        self.interface().is_experiment()
    }

    /// What its users call one row of results.
    pub(crate) fn noun(&self) -> &'static str {
        crate::words::noun(self.is_experiment(), self.series.is_some())
    }

    #[doc(hidden)]
    pub fn interface(&self) -> &Interface {
        self.stage.interface()
    }

    /// Gives a parameter these values: as its axis of the sweep, and the first as its value in a single game.
    /// A value may be a range, `FROM:TO:STEP`. Gives how many values there are.
    /// A mind's file is looked for in the working folder first, and then in the scenario's.
    pub fn set(&mut self, name: &str, values: &[impl AsRef<str>]) -> Result<usize, Diagnostic> {
        let parameter = parameters::find_or_add(&mut self.parameters, name, &self.document)?;
        let declared = &self.parameters[parameter];
        let is_file = declared.choices.is_empty() && self.mind_paths().any(|path| path == format!("{{{name}}}"));
        let given = values.iter().map(|value| match is_file {
            true => declared.read(&self.shelf.find_named(value.as_ref())),
            false => declared.read(value.as_ref()),
        });
        let mut values: Vec<Choice> = given.collect::<Result<Vec<_>, _>>()?.concat();
        parameters::drop_repeats(&mut values);
        let Some(first) = values.first() else { return Err(Diagnostic::error(format!("`{name}` is given no value"))) };
        let count = values.len();
        self.parameters[parameter].default = first.clone();
        self.given.insert(self.parameters[parameter].name.clone(), first.to_string());
        match self.axes.iter_mut().find(|axis| axis.parameter == parameter) {
            Some(axis) => axis.values = values,
            // Before the last axis, which charts run along.
            None => self.axes.insert(self.axes.len().saturating_sub(1), Axis { parameter, values }),
        }
        if self.document.get("series").is_some_and(|series| parameters::mentions(series, name)) {
            self.restage();
        }
        Ok(count)
    }

    /// The parameter that [`Scenario::set`] would find or add.
    pub(crate) fn settable(&self, name: &str) -> Result<Parameter, Diagnostic> {
        let mut parameters = self.parameters.clone();
        parameters::find_or_add(&mut parameters, name, &self.document).map(|found| parameters.swap_remove(found))
    }

    /// As [`Scenario::set`], from the text `NAME=V1,V2`.
    pub fn set_from(&mut self, assignment: &str) -> Result<(), Diagnostic> {
        let Some((name, values)) = assignment.split_once('=') else {
            return Err(Diagnostic::error(format!("`{assignment}` has no `=`")).help("write NAME=VALUE"));
        };
        if self
            .options
            .chunks(2)
            .any(|pair| pair[0] == "--set" && pair[1].split('=').next().map(str::trim) == Some(name.trim()))
        {
            return Err(Diagnostic::error(format!("`{name}` is set twice"))
                .help(format!("list its values together: {name}=A,B")));
        }
        self.set(name.trim(), &values.split(',').map(str::trim).collect::<Vec<_>>())?;
        self.options.extend(["--set".into(), assignment.into()]);
        Ok(())
    }

    /// As [`Scenario::set_from`], for values that may hold what a command line would split or trim.
    #[doc(hidden)]
    pub fn set_listed(&mut self, name: &str, values: &[String]) -> Result<(), Diagnostic> {
        if !values.is_empty() && values.iter().all(|value| !value.contains(',') && value.trim() == value) {
            return self.set_from(&format!("{name}={}", values.join(",")));
        }
        self.set(name, values)?;
        self.options.extend([calls::SET_LISTED.into(), format!("{name}={}", serde_json::json!(values))]);
        Ok(())
    }

    /// Says that it has no file, so that no command can name it.
    #[doc(hidden)]
    pub fn hold_in_memory(&mut self) {
        self.reference = calls::HELD_SCENARIO.into();
    }

    /// Whether its games may change while its sources do not: those of another program, and those with code in Python,
    /// which has its own objects, imports and files.
    pub(crate) fn may_change_unseen(&self) -> bool {
        self.interface().is_outside
            || self.source.text().contains(">.py\"")
            || self.shelf.sources().keys().any(|path| path.ends_with(".py"))
    }

    /// Loads every mind that the sweep or a listed choice can lead to, and gives all problems, warnings too.
    /// An experiment is also run once, since only that shows what it returns.
    pub fn check(&self) -> Diagnostics {
        let mut found = self.check_loading();
        match self.human() {
            Ok(human) => human.iter().flat_map(|human| human.warnings()).for_each(|warning| found.push(warning)),
            Err(problems) => found.absorb(problems),
        }
        let setup = (self.is_experiment() && !found.has_errors()).then(|| self.setup_for(&self.defaults(), self.seed));
        let Some(Ok(setup)) = setup else { return found };
        let (faults, mut problems) = (Game::new(&setup, self.seed).play().faults, Diagnostics::default());
        // What loading warned of may be what the run then failed on.
        let others = found.iter().filter(|warning| faults.iter().all(|fault| fault.brief() != warning.brief()));
        others.chain(&faults).for_each(|problem| problems.push(problem.clone()));
        problems
    }

    /// As [`Scenario::check`], without running anything.
    #[doc(hidden)]
    pub fn check_loading(&self) -> Diagnostics {
        let mut problems = self.check_sweep();
        for (index, parameter) in self.parameters.iter().enumerate() {
            for name in parameter.choices.keys() {
                let point = self.with(self.defaults(), index, Choice::Word(name.clone()));
                if let Some(person) = problems.keep(self.person(&point, self.seed)) {
                    self.try_person(&self.with(person, index, point[index].clone()), &mut problems);
                }
            }
        }
        problems
    }

    /// The problems of one game at the parameters' present values.
    pub fn check_defaults(&self) -> Diagnostics {
        let mut problems = Diagnostics::default();
        self.try_point(&self.defaults(), &mut problems);
        problems
    }

    /// The problems of the default point, of each value of each axis, and of each mind that the sweep names.
    pub(crate) fn check_sweep(&self) -> Diagnostics {
        let mut problems = self.unused();
        let along = self.axes.iter().flat_map(|axis| {
            let step = axis.values.len().div_ceil(64).max(1);
            axis.values
                .iter()
                .step_by(step)
                .chain(axis.values.last())
                .map(|value| self.with(self.defaults(), axis.parameter, value.clone()))
        });
        [self.defaults()]
            .into_iter()
            .chain(along)
            .chain(self.casts())
            .for_each(|point| self.try_point(&point, &mut problems));
        for person in problems.keep(self.listed_people()).unwrap_or_default() {
            self.try_person(&person, &mut problems);
        }
        problems
    }

    /// A problem for each parameter that is varied and changes nothing.
    fn unused(&self) -> Diagnostics {
        let (mut problems, vary) = (Diagnostics::default(), self.goal.as_ref().map(|goal| goal.vary));
        let entries = self.document.get("parameters").and_then(|table| table.table().ok()).unwrap_or_default();
        for (index, entry) in entries.iter().enumerate() {
            let used = parameters::is_setting(&entry.key)
                || self.shapes_population(&entry.key)
                || ["world", "agents", "teams", "series", "time_limit_s"]
                    .iter()
                    .filter_map(|key| self.document.get(key))
                    .any(|part| parameters::mentions(part, &entry.key));
            let mut changing = self.varied().map(|axis| axis.parameter).chain(vary).chain(self.drawn());
            if !used && changing.any(|parameter| parameter == index) {
                let problem = Diagnostic::warning(format!("`{}` is varied, but nothing uses it", entry.key));
                let help = format!("write \"{{{}}}\" where it should apply, under [world] or [[agents]]", entry.key);
                problems.push(problem.help(help).at(entry.locate()));
            }
        }
        problems
    }

    /// The problems of a mind that the scenario does not name, in the role that suits it best.
    pub fn check_mind(&self, source: &Arc<Source>) -> Diagnostics {
        let (shelf, path) = (&self.shelf, &self.shelf.find_named(source.name()));
        let in_role = |role| {
            let (interface, mut problems) = (self.interface(), Diagnostics::default());
            let request = MindRequest { source, shelf, path, interface, role, settings: &[], limits: self.limits };
            problems.keep(self.registry.mind(source.name())).map(|load| load(&request, &mut problems));
            problems
        };
        self.interface().roles.iter().map(in_role).min_by_key(|problems| problems.iter().count()).unwrap_or_default()
    }

    pub(crate) fn defaults(&self) -> Point {
        self.parameters.iter().map(|parameter| parameter.default.clone()).collect()
    }

    pub(crate) fn with(&self, mut point: Point, parameter: usize, value: Choice) -> Point {
        point[parameter] = value;
        point
    }

    /// How many points the sweep has.
    pub(crate) fn size(&self) -> u64 {
        self.axes.iter().fold(1, |size, axis| size.saturating_mul(axis.values.len() as u64))
    }

    /// A point of the sweep. The last axis changes fastest.
    pub(crate) fn point(&self, index: u64) -> Point {
        self.point_among(&self.axes, index)
    }

    pub(crate) fn point_among(&self, axes: &[Axis], mut index: u64) -> Point {
        axes.iter().rfold(self.defaults(), |point, axis| {
            let value = axis.values[(index % axis.values.len() as u64) as usize].clone();
            index /= axis.values.len() as u64;
            self.with(point, axis.parameter, value)
        })
    }

    /// The parameters that have more than one value in the sweep.
    pub(crate) fn varied(&self) -> impl DoubleEndedIterator<Item = &Axis> {
        self.axes.iter().filter(|axis| axis.values.len() > 1)
    }

    /// Whether `[world]` uses a parameter; or with a `key`, whether that part of it does.
    pub(crate) fn shapes_world(&self, parameter: usize, key: Option<&str>) -> bool {
        let part = self.document.get("world").and_then(|world| key.map_or(Some(world), |key| world.get(key)));
        part.is_some_and(|part| parameters::mentions(part, &self.parameters[parameter].name))
    }

    /// Each parameter's name with its value at `point`.
    pub(crate) fn named(&self, point: &Point) -> Map<String, Choice> {
        self.parameters.iter().map(|parameter| parameter.name.clone()).zip(point.iter().cloned()).collect()
    }
}
