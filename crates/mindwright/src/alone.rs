//! Opens trees, charts and planning problems from their files, to run with no world.

use mindwright_core::{Diagnostics, Limits, Shelf, Source};
use std::path::Path;
use std::sync::Arc;

/// The file may load others, by their paths from its folder.
pub(crate) fn open<T>(
    file: &Path,
    limits: Limits,
    problems: &mut Diagnostics,
    load: impl FnOnce(&Arc<Source>, &Arc<Shelf>, &str, Limits, &mut Diagnostics) -> Option<T>,
) -> Option<T> {
    let source = problems.keep(Source::read(file, &limits))?;
    let shelf = Arc::new(Shelf::on_disk(file.parent().unwrap_or(Path::new(""))));
    load(&source, &shelf, &file.file_name().unwrap_or_default().to_string_lossy(), limits, problems)
}

/// A behaviour tree of built-in nodes, outside any world.
pub mod tree {
    use super::*;
    pub use mindwright_tree::{Alone as Tree, Status};

    /// Reports every problem, and gives the tree if none was an error.
    pub fn open(file: impl AsRef<Path>, limits: Limits, problems: &mut Diagnostics) -> Option<Tree> {
        super::open(file.as_ref(), limits, problems, Tree::load)
    }
}

/// A statechart outside any world.
pub mod chart {
    use super::*;
    pub use mindwright_chart::{Alone as Chart, Input, Options};

    /// Reports every problem, and gives the chart if none was an error.
    pub fn open(file: impl AsRef<Path>, limits: Limits, problems: &mut Diagnostics) -> Option<Chart> {
        super::open(file.as_ref(), limits, problems, Chart::load)
    }
}

/// A planning problem in HDDL.
pub mod plan {
    use super::*;
    pub use mindwright_plan::{Planning, Problem};

    /// Reads a domain and a problem from two files, or from one that holds both. Reports every mistake.
    pub fn open(files: &[impl AsRef<Path>], limits: Limits, problems: &mut Diagnostics) -> Option<Problem> {
        let sources: Vec<_> = files.iter().map(|file| problems.keep(Source::read(file.as_ref(), &limits))).collect();
        Problem::load(&sources.into_iter().collect::<Option<Vec<_>>>()?, limits, problems)
    }
}
