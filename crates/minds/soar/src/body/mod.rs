//! An agent in a world.

use crate::agent::Agent;
use crate::collector::Roots;
use mindwright_core::share;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Body {}

impl Agent {
    pub fn body_roots(&self, roots: &mut Roots) {}
}
