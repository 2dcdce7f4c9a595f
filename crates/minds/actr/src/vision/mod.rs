//! Vision.

use crate::agenda::Task;
use crate::engine::Engine;
use crate::modules::Faculty;
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

pub(crate) const FACULTIES: &[Faculty] = &[];

/// What one model holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Vision {}

/// What all models share.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Windows {}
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
