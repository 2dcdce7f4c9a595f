//! Rules and symbols as text: reading it, and printing what can be read again.
//!
//! Never here: the commands around the rules, or how a rule is matched.

mod actions;
mod conditions;
mod lexer;
mod loading;
mod mending;
mod parser;
mod printer;
#[cfg(test)]
mod tests;
mod variants;

pub(crate) use lexer::{Lexer, Token};
pub(crate) use loading::sp;
pub(crate) use printer::{RuleStyle, exact_float};
pub(crate) use variants::gp;
