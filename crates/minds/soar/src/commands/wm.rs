//! `wm`: adding and removing elements by hand.

use super::{Command, Reply, Word, subcommand};
use crate::activation;
use crate::agent::Agent;

const SUBCOMMANDS: &[(&str, Command)] = &[("activation", activation::command)];

pub(super) fn command(agent: &mut Agent, words: &[Word]) -> Reply {
    subcommand(agent, SUBCOMMANDS, words)
}
