//! What a scenario is opened from: the fields of Python's `Recipe`.

use mindwright::{Diagnostics, Limits, Scenario, Shelf, Source};
use mindwright_core::Registry;
use pyo3::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, FromPyObject)]
pub struct Recipe {
    /// A path or a built-in name; or with `text`, what to call that.
    reference: String,
    text: Option<String>,
    folder: PathBuf,
    /// By path, the texts that stand in place of the folder's files.
    files: Vec<(String, String)>,
    /// Whether those are all that the folder has, whatever is on the disk.
    is_sealed: bool,
    parameters: Vec<(String, Vec<String>)>,
    profiles: Vec<String>,
    /// As `NAME=N`.
    limits: Vec<String>,
    /// The name of a file of people's results, and its text if it is not on disk.
    human: Option<(String, Option<String>)>,
    /// The live worlds and minds that its text names, which can be found only while they are held.
    #[pyo3(attribute("held"), from_py_with = shared)]
    _held: Arc<Py<PyAny>>,
}

fn shared(value: &Bound<'_, PyAny>) -> PyResult<Arc<Py<PyAny>>> {
    Ok(Arc::new(value.clone().unbind()))
}

impl Recipe {
    pub fn open(&self) -> Result<Scenario, Diagnostics> {
        if self.text.is_some() {
            return self.open_with(mindwright::registry());
        }
        let assignments = Vec::from_iter(self.parameters.iter().map(|(name, values)| assignment(name, values)));
        self.completed(mindwright::open_with(Path::new(&self.reference), &self.limits, &assignments)?)
    }

    /// With these loaders. It knows no built-in names.
    pub fn open_with(&self, registry: Registry) -> Result<Scenario, Diagnostics> {
        let (source, folder) = match &self.text {
            Some(text) => (Source::new(&self.reference, text), self.folder.clone()),
            None => {
                let path = self.path();
                let source = Source::read(&path, &Limits::default().overridden(&self.limits)?)?;
                (source, path.parent().unwrap_or(Path::new("")).to_owned())
            }
        };
        let given = self.files.iter().map(|(path, text)| (path.clone(), Source::new(path, text)));
        let shelf = match self.is_sealed {
            false => Shelf::on_disk(&folder).with(given),
            true => Shelf::holding(&folder.to_string_lossy().replace('\\', "/"), given.collect()).reading_outside(),
        };
        let firsts = self.parameters.iter().filter_map(|(name, values)| Some((name.clone(), values.first()?.clone())));
        self.completed(Scenario::parse_for(&self.reference, source, shelf, registry, &self.limits, &firsts.collect())?)
    }

    fn path(&self) -> PathBuf {
        let given = Path::new(&self.reference);
        if given.is_dir() { given.join("scenario.toml") } else { given.to_owned() }
    }

    fn completed(&self, mut scenario: Scenario) -> Result<Scenario, Diagnostics> {
        self.profiles.iter().try_for_each(|file| scenario.use_profile(file))?;
        self.parameters.iter().try_for_each(|(name, values)| scenario.set_listed(name, values))?;
        if self.text.is_some() {
            scenario.hold_in_memory();
        }
        match &self.human {
            Some((name, Some(text))) => scenario.use_human_source(Source::new(name, text)),
            Some((file, None)) => scenario.use_human_data(file),
            None => {}
        }
        Ok(scenario)
    }

    /// Whether each file that `scenario` has read from the disk is still as it was.
    pub fn is_current(&self, scenario: &Scenario) -> bool {
        let is_same = |path: &Path, held: &Source| {
            Source::read(path, &Limits::default()).is_ok_and(|now| now.text() == held.text())
        };
        let (shelf, is_file) = (scenario.shelf(), self.text.is_none() && self.path().is_file());
        let has_folder = is_file || self.text.is_some() && !self.is_sealed;
        let mut read = shelf.sources();
        self.files.iter().for_each(|(path, _)| _ = read.swap_remove(&shelf.shortest(path)));
        let mut read = read.into_iter().filter(|(path, _)| has_folder || Path::new(path).is_absolute());
        (!is_file || is_same(&self.path(), scenario.source()))
            && read.all(|(path, held)| is_same(Path::new(&shelf.absolute(&path)), &held))
    }
}

fn assignment(name: &str, values: &[String]) -> String {
    format!("{name}={}", values.join(","))
}
