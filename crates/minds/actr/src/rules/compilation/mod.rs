//! Production compilation.

mod styles;

pub(crate) use styles::Style;

use super::RuleId;
use crate::agenda::Task;
use crate::buffers::BufferId;
use crate::engine::Engine;
use crate::modules::Faculty;
use crate::parameters::parameters;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

pub(crate) const FACULTIES: &[Faculty] =
    &[Faculty { name: "PRODUCTION-COMPILATION", parameters: PARAMETERS, commands: styles::COMMANDS, ..Faculty::PLAIN }];

parameters! {
    in compilation.settings;
    ":EPL" enabled: bool = "nil", Flag, "Enable Production Learning";
}

/// What one model holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Compilation {
    pub settings: Settings,
    /// The styles that the model has given to buffers.
    styles: Vec<(BufferId, Style)>,
}

impl Engine {
    /// Learns from the rule that has just fired with `bindings`.
    pub fn learn_from(&mut self, _: &mut Lisp, _: RuleId, _: &[Val]) -> Res<()> {
        Err(mindwright_core::Diagnostic::error("production compilation is not supported").into())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Step {}

impl Task for Step {
    fn perform(self, _: &mut Engine, _: &mut Lisp) -> Res<()> {
        match self {}
    }

    fn text(&self, _: &Engine, _: &Lisp) -> String {
        match *self {}
    }

    fn roots(&self, _: &mut Vec<Val>) {}
}
