//! The functions that actions call.

use crate::agent::Agent;
use crate::collector::Roots;
use crate::value::Val;
use mindwright_core::share;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct FunctionId(u32);

/// What the parser and the chunker need to know of a function.
pub(crate) struct Signature<'a> {
    pub name: &'a str,
    /// How many arguments it takes, if that is fixed.
    pub arguments: Option<usize>,
    pub gives_value: bool,
    pub stands_alone: bool,
    /// Whether testing its value ties a chunk to the constants that went in.
    pub literalises: bool,
}

/// The functions that the host has added.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Functions {
    count: u32,
}

share!(Functions { shared: [], own: [count] });

impl Agent {
    pub fn find_function(&self, name: &str) -> Option<FunctionId> {
        None
    }

    pub fn function_names(&self) -> Vec<String> {
        Vec::new()
    }

    pub fn signature(&self, function: FunctionId) -> Signature<'_> {
        Signature { name: "", arguments: None, gives_value: true, stands_alone: true, literalises: false }
    }

    pub fn call_function(&mut self, function: FunctionId, arguments: &[Val]) -> Option<Val> {
        None
    }
}
