//! The one way in which calls open a scenario: by its name, with parameters and unsaved texts, inside the fence.

use crate::catalogue::BuiltIn;
use crate::stand_ins;
use crate::studio::{Studio, lock};
use mindwright_core::{Diagnostic, Diagnostics, Interface, Limits, Map, Registry, Shelf, Source};
use mindwright_lab::Scenario;
use serde::Deserialize;
use std::sync::{Arc, Mutex};

/// What a recording's first line starts with.
const RECORDING_MARK: &str = "mindwright recording ";
const LARGEST_RECORDING_MIB: u64 = 1024;
/// A file inside a recording is called `recorded:RECORDING|NAME`.
pub const RECORDED: &str = "recorded:";

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Opening {
    /// `builtin:NAME`, or the name of a scenario's file or of a recording.
    pub scenario: String,
    #[serde(default)]
    pub parameters: Map<String, String>,
    /// Unsaved texts, by their files' names. A recording takes none.
    #[serde(default)]
    pub drafts: Map<String, String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Listing, checking or drawing unasked. No command and no Python runs.
    Look,
    /// The user has started a run.
    Run,
}

/// What each game in another program declared when it last ran, by its scenario.
#[derive(Default)]
struct Learnt(Mutex<Map<String, Interface>>);

impl Studio {
    /// The scenario, with each parameter set to its one value.
    pub fn open(&self, opening: &Opening, purpose: Purpose) -> Result<Scenario, Diagnostics> {
        let mut scenario = self.open_unset(opening, purpose)?;
        opening.parameters.iter().try_for_each(|(name, value)| scenario.set(name, &[value]).map(drop))?;
        Ok(scenario)
    }

    /// For a caller that goes on to set the parameters itself.
    pub fn open_unset(&self, opening: &Opening, purpose: Purpose) -> Result<Scenario, Diagnostics> {
        if let Some(recorded) = self.open_recording(&opening.scenario) {
            return recorded.map(|(scenario, _)| scenario);
        }
        let learnt = self.state::<Learnt>();
        let registry = match purpose {
            Purpose::Run => self.catalogue.registry.clone(),
            Purpose::Look => {
                let known = lock(&learnt.0).get(&opening.scenario).cloned();
                stand_ins::inert((self.catalogue.replaying)(""), &Scenario::skim(&self.source_of(opening)?)?, known)
            }
        };
        let scenario = self.open_with(opening, registry)?;
        if purpose == Purpose::Run {
            self.learn(&opening.scenario, &scenario);
        }
        Ok(scenario)
    }

    /// Keeps what a scenario's game has declared, to check its minds against while the game is not running.
    pub fn learn(&self, name: &str, scenario: &Scenario) {
        if scenario.interface().is_outside {
            lock(&self.state::<Learnt>().0).insert(name.into(), scenario.interface().clone());
        }
    }

    /// A scenario that is no recording, with these loaders and no parameter set.
    pub fn open_with(&self, opening: &Opening, registry: Registry) -> Result<Scenario, Diagnostics> {
        let (source, built_in) = (self.source_of(opening)?, self.catalogue.built_in(&opening.scenario)?);
        let (reference, shelf) = match built_in {
            Some(built_in) => (built_in.name, self.built_in_shelf(built_in, &opening.drafts)),
            None => (&*opening.scenario, self.shelf_beside(&opening.scenario, &opening.drafts)?),
        };
        Scenario::parse_for(reference, source, shelf, registry, &self.catalogue.limits, &opening.parameters)
    }

    /// The scenario that plays a recorded game, and that game's digest. Nothing if `name` is no recording.
    pub fn open_recording(&self, name: &str) -> Option<Result<(Scenario, u64), Diagnostics>> {
        let mut limits = Limits::default();
        limits.source_mib = LARGEST_RECORDING_MIB;
        match self.is_recording(name).then(|| self.folder.read(name, &limits))? {
            Ok(bytes) => Scenario::from_recording(name, &bytes?, self.catalogue.replaying),
            Err(problem) => Some(Err(problem.into())),
        }
    }

    pub fn is_recording(&self, name: &str) -> bool {
        self.folder.starts_with(name, RECORDING_MARK)
    }

    /// Whether it is not yet known what the scenario's game declares.
    pub fn is_guessed(&self, opening: &Opening) -> bool {
        let document = self.source_of(opening).ok().and_then(|source| Scenario::skim(&source).ok());
        document.is_some_and(|document| stand_ins::is_undeclared(&document))
            && !lock(&self.state::<Learnt>().0).contains_key(&opening.scenario)
    }

    /// A file's text: its draft, or else what is saved. Its locations carry its name.
    pub fn source(&self, file: &str, drafts: &Map<String, String>) -> Result<Arc<Source>, Diagnostic> {
        let missing = || Diagnostic::error(format!("there is no file {file}"));
        if let Some(built_in) = self.catalogue.built_in(file)? {
            let (_, text) = built_in.texts().find(|(name, _)| name == file).ok_or_else(missing)?;
            return Ok(Source::new(file, drafts.get(file).map_or(text, |draft| draft)));
        } else if let Some((recording, name)) = file.strip_prefix(RECORDED).and_then(|rest| rest.split_once('|')) {
            let (scenario, _) = self.open_recording(recording).and_then(Result::ok).ok_or_else(missing)?;
            let own = Source::new(scenario.source().name(), scenario.source().text());
            let mut sources = scenario.shelf().sources().into_values().chain([own]);
            return sources.find(|source| source.name() == name).ok_or_else(missing);
        }
        self.folder.resolve(file)?;
        // As a shelf on the disk names what it reads.
        let name = self.folder.root().join(file).display().to_string();
        match drafts.get(file) {
            Some(draft) => Ok(Source::new(&name, draft)),
            None => Source::decode(&name, &self.folder.read(file, &self.limits)?.ok_or_else(missing)?),
        }
    }

    fn source_of(&self, opening: &Opening) -> Result<Arc<Source>, Diagnostic> {
        let own = self.catalogue.built_in(&opening.scenario)?.map(BuiltIn::own_file);
        self.source(own.as_ref().unwrap_or(&opening.scenario), &opening.drafts)
    }

    /// The shelf of the folder that `file` lies in.
    pub fn shelf_beside(&self, file: &str, drafts: &Map<String, String>) -> Result<Shelf, Diagnostic> {
        let folder = self.folder.resolve(file.rsplit_once('/').map_or("", |(folder, _)| folder))?;
        let others = drafts.keys().filter(|name| *name != file && !is_packaged(name));
        let held = others.map(|name| self.source(name, drafts).map(|source| (source.name().to_owned(), source)));
        Ok(Shelf::on_disk(&folder).fenced(self.folder.root()).with(held.collect::<Result<Vec<_>, _>>()?))
    }

    fn built_in_shelf(&self, built_in: &BuiltIn, drafts: &Map<String, String>) -> Shelf {
        let files = built_in.files.iter().map(|(path, text)| {
            let name = built_in.file(path);
            (path.to_string(), Source::new(&name, drafts.get(&name).map_or(*text, |draft| draft)))
        });
        Shelf::holding(&format!("/{}", built_in.name), files.collect()).reading_outside().fenced(self.folder.root())
    }
}

/// Whether a file is inside the program or a recording, and so cannot be saved.
pub fn is_packaged(file: &str) -> bool {
    file.starts_with(crate::catalogue::BUILT_IN) || file.starts_with(RECORDED)
}
