//! Human-like agents for games and simulations.
//!
//! Open a [`Scenario`], then play one game or playtest it:
//!
//! ```
//! let mut scenario = mindwright::open("pacman")?;
//! scenario.set("ghost_ms", &["100"])?;
//! let game = scenario.play(Some(7))?;
//! assert!(game.metrics().any(|metric| metric == ("won", 0.0)));
//! # Ok::<(), mindwright::Diagnostics>(())
//! ```
//!
//! A [`LiveGame`] is played a stretch at a time, and can be saved, and given changed minds in the middle.
//! [`Actr`] runs ACT-R model files on their own, and [`soar::Session`] runs Soar agents.

mod built_in;
mod checking;
mod disk;
mod opening;

pub use built_in::BuiltIn;
pub use checking::{check, check_all};
pub use disk::Disk;
pub use mindwright_actr::{Files, Halt, Session as Actr, Sink, Terminal};
pub use mindwright_core::{Diagnostic, Diagnostics, Limits, Location, Severity, Source};
pub use mindwright_lab::{
    Answer, Change, Choice, Comparison, Estimate, GoalResult, Handover, LiveGame, Played, Playtest, PointResult,
    Progress, Reloaded, Scenario, Summary, Verdict, compare,
};
pub use opening::{default_root, open, open_recording, open_with_limits};

/// A Soar agent on its own, outside any world.
///
/// ```
/// use mindwright::{Limits, Source, soar};
///
/// let mut session = soar::Session::new(Limits::default(), 1);
/// session.execute(&Source::new("rules", "sp {stop (state <s> ^impasse no-change) --> (halt)}"));
/// assert_eq!((session.run(10)?, session.decisions()), (soar::Outcome::Halted, 1));
/// # Ok::<(), mindwright::Diagnostic>(())
/// ```
pub mod soar {
    pub use mindwright_soar::{Files, HostFunction, Listener, Outcome, Session, Value};
}

/// Every technique and world that there is.
fn registry() -> mindwright_core::Registry {
    let registry = mindwright_core::Registry::default()
        .with_world("pacman", |request, problems| mindwright_worlds::pacman::load(request.settings, problems))
        .with_world("eaters", |request, problems| mindwright_worlds::eaters::load(request.settings, problems))
        .with_world("tanks", |request, problems| mindwright_worlds::tanks::load(request.settings, problems))
        .with_world("actr-experiment", mindwright_actr::load_experiment);
    ["lisp", "cl", "lsp"]
        .into_iter()
        .fold(registry, |registry, extension| registry.with_mind(extension, mindwright_actr::load))
        .with_mind("soar", mindwright_soar::load)
}
