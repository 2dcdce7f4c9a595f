//! `stats`: an agent's counts. It has no times, as the engine reads no clock.

use super::options::{Flag, Options};
use super::{Reply, Word, general};
use crate::agent::Agent;
use crate::production::Class;

const FLAGS: &[Flag] = &[
    ('a', "agent"),
    ('c', "cycle"),
    ('C', "cycle-csv"),
    ('d', "decision"),
    ('l', "learning"),
    ('m', "memory"),
    ('M', "max"),
    ('r', "rete"),
    ('R', "reset"),
    ('s', "system"),
    ('S', "sort="),
    ('t', "track"),
    ('T', "stop-track"),
];

impl Agent {
    pub fn count_rules(&self, class: Class) -> usize {
        self.rules.live().filter(|rule| self.rules[*rule].production.class == class).count()
    }

    fn summary(&self) -> String {
        let [default, user, chunks] = [Class::Default, Class::User, Class::Chunk].map(|class| self.count_rules(class));
        let (cycle, additions, removals) = (&self.cycle, self.memory.timetag, self.memory.removals);
        let lines = [
            format!("{} productions ({default} default, {user} user, {chunks} chunks)", default + user + chunks),
            format!("{} decisions", cycle.decisions),
            format!("{} elaboration cycles", cycle.elaborations),
            format!("{} p-elaboration cycles", cycle.applications),
            format!("{} production firings", cycle.firings),
            format!("{} wme changes ({additions} additions, {removals} removals)", additions + removals),
            format!("WM size: {} current", self.memory.all().count()),
        ];
        lines.join("\n") + "\n"
    }
}

pub(super) fn command(agent: &mut Agent, words: &[Word]) -> Reply {
    let options = Options::read(words, FLAGS)?;
    let [] = options.at_most()?;
    match options.given.first().map(|(letter, _)| letter) {
        None | Some('s') => Ok(agent.summary()),
        Some('a') => Ok(agent.describe_counts()),
        Some('d') => Ok(agent.cycle.decisions.to_string()),
        Some('l') => agent.execute("chunk stats"),
        Some('m') => Ok(format!("{} bytes in use\n", agent.bytes())),
        Some('r') => Ok(format!("{} nodes in the matcher\n", agent.network.size())),
        Some('R' | 't' | 'T') => Ok(String::new()),
        _ => general::refuse("statistics for each cycle are", "`stats` gives the totals"),
    }
}
