//! Finds every problem of a scenario or a mind.

use crate::{Actr, open_with_limits};
use mindwright_core::{Diagnostic, Diagnostics, Limits, Source};
use std::path::Path;

/// Loads a scenario with all its minds, or one mind, and gives all errors and warnings. `limits` are `NAME=N`.
///
/// A mind that acts in a world is checked against a scenario in its own folder or the one above.
pub fn check(file: impl AsRef<Path>, limits: &[String]) -> Diagnostics {
    let file = file.as_ref();
    if let Some(recorded) = crate::open_recording(file) {
        return recorded.map_or_else(|problems| problems, |(scenario, _)| scenario.check_defaults());
    }
    if crate::registry().mind(&file.to_string_lossy()).is_err() {
        return open_with_limits(file, limits).map_or_else(|problems| problems, |scenario| scenario.check());
    }
    check_in_scenario(file, limits).unwrap_or_else(|| {
        let mut problems = Diagnostics::default();
        let found = Limits::default()
            .overridden(limits)
            .and_then(|limits| Ok(Actr::new(limits, 0, None)?.check(&Source::read(file, &limits)?)));
        problems.keep(found).into_iter().flatten().for_each(|problem| problems.push(problem));
        problems
    })
}

fn check_in_scenario(file: &Path, limits: &[String]) -> Option<Diagnostics> {
    let (mind, folder) = (file.canonicalize().ok()?, file.parent()?);
    let is_mind = |name: &str| Path::new(name).canonicalize().is_ok_and(|path| path == mind);
    let above = if folder.file_name().is_some() { folder.parent()?.to_owned() } else { folder.join("..") };
    let list = |folder: &Path| {
        let names = std::fs::read_dir(Path::new(".").join(folder))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| folder.join(entry.file_name()));
        names
            .filter(|path| path.extension().is_some_and(|extension| extension == "toml"))
            .collect::<std::collections::BTreeSet<_>>()
    };
    let scenarios: Vec<_> =
        list(folder).into_iter().chain(list(&above)).filter_map(|path| open_with_limits(path, limits).ok()).collect();
    let unnamed = || {
        let source = Source::read(file, &Limits::default())
            .ok()
            .filter(|source| source.text().to_lowercase().contains("+action>"))?;
        let homeless =
            Diagnostic::error(format!("{} acts in a world, and there is no scenario beside it", file.display()));
        let homeless = homeless.help("name it under [[agents]] in a scenario, and check that");
        Some(scenarios.first().map_or(homeless.into(), |scenario| scenario.check_mind(&source)))
    };
    let named = scenarios.iter().find_map(|scenario| {
        let (found, mut own) = (scenario.check(), Diagnostics::default());
        found
            .iter()
            .filter(|problem| problem.location.as_ref().is_some_and(|at| is_mind(&at.file)))
            .for_each(|problem| own.push(problem.clone()));
        scenario.minds().iter().any(|name| is_mind(name)).then_some(own)
    });
    named.or_else(unnamed)
}
