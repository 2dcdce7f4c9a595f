//! `production`: excising, counting, watching and tuning rules.

use super::options::{Flag, Options};
use super::{Command, Reply, Word, subcommand};
use crate::agent::Agent;
use crate::production::Class;
use crate::rules::RuleId;
use mindwright_core::Diagnostic;

const SUBCOMMANDS: &[(&str, Command)] =
    &[("excise", excise), ("firing-counts", firing_counts), ("optimize-attribute", optimize_attribute)];

/// The options that choose rules.
pub(super) const CLASSES: &[Flag] = &[
    ('a', "all"),
    ('c', "chunks"),
    ('D', "defaults"),
    ('j', "justifications"),
    ('r', "rl"),
    ('T', "templates"),
    ('u', "user"),
];

pub(super) fn command(agent: &mut Agent, words: &[Word]) -> Reply {
    subcommand(agent, SUBCOMMANDS, words)
}

impl Agent {
    pub fn rule_name(&self, rule: RuleId) -> String {
        self.show(self.rules[rule].production.name)
    }

    pub(super) fn find_rule(&self, name: &str) -> Option<RuleId> {
        let bare = name.strip_prefix('|').and_then(|name| name.strip_suffix('|'));
        self.rules.find(self.symbols.find(bare.unwrap_or(name))?)
    }

    pub(super) fn rule_named(&self, name: &Word) -> Result<RuleId, Diagnostic> {
        let names = || self.rules.live().map(|rule| self.rule_name(rule));
        let unknown = || name.error(format!("there is no rule `{}`", name.text)).suggest(&name.text, names());
        self.find_rule(&name.text).ok_or_else(unknown)
    }

    /// The rules that the options among [`CLASSES`] choose, or all if none is given: class by class, newest first.
    pub(super) fn chosen_rules(&self, options: &Options) -> Vec<RuleId> {
        let takes_all = options.has('a') || options.last_of("cDjrTu").is_none();
        let is_chosen =
            |rule: RuleId, letter| takes_all || options.has(letter) || options.has('r') && self.is_rl_rule(rule);
        let classes = [(Class::Default, 'D'), (Class::User, 'u'), (Class::Template, 'T'), (Class::Chunk, 'c')];
        let of_class = |(class, letter)| {
            self.rules
                .live()
                .rev()
                .filter(move |rule| self.rules[*rule].production.class == class && is_chosen(*rule, letter))
        };
        classes.into_iter().flat_map(of_class).collect()
    }
}

fn excise(agent: &mut Agent, words: &[Word]) -> Reply {
    let mut options =
        Options::read(words, &[CLASSES, &[('d', "default"), ('n', "never-fired"), ('t', "task")]].concat())?;
    let mut rules = Vec::new();
    match options.at_most()? {
        [Some(name)] if options.given.is_empty() => rules.push(agent.rule_named(name)?),
        [None] if !options.given.is_empty() => {}
        _ => return Err(Diagnostic::error("name one rule, or give an option such as `--all` or `--chunks`").into()),
    }
    let implied = [('D', options.has('d') || options.has('t')), ('u', options.has('t'))];
    options.given.extend(implied.into_iter().filter(|(_, is_implied)| *is_implied).map(|(letter, _)| (letter, None)));
    if options.last_of("acDjrTu").is_some() {
        rules = agent.chosen_rules(&options);
    }
    if options.has('n') {
        rules.extend(agent.rules.live().filter(|rule| agent.rules.firings[*rule as usize] == 0));
    }
    rules.sort_unstable();
    rules.dedup();
    rules.iter().for_each(|rule| agent.excise(*rule));
    if options.has('r') {
        agent.renumber_templates();
    }
    Ok(format!("{} production{} excised.\n", rules.len(), if rules.len() == 1 { "" } else { "s" }))
}

fn firing_counts(agent: &mut Agent, words: &[Word]) -> Reply {
    let options = Options::read(words, &[CLASSES, &[('f', "fired")]].concat())?;
    let [word] = options.at_most()?;
    let most = word.and_then(|word| word.text.parse::<usize>().ok());
    let mut rules = match word.filter(|_| most.is_none()) {
        Some(name) => vec![agent.rule_named(name)?],
        None => agent.chosen_rules(&options),
    };
    let count = |rule: &RuleId| agent.rules.firings[*rule as usize];
    rules.retain(|rule| most != Some(0) || count(rule) == 0);
    if rules.is_empty() {
        return Err(Diagnostic::error("there are no such rules").into());
    }
    rules.sort_by_key(count);
    let listed = rules.iter().rev().take(most.filter(|most| *most > 0).unwrap_or(usize::MAX));
    let listed = listed.filter(|rule| !options.has('f') || count(rule) > 0);
    Ok(listed.map(|rule| format!("{:6}:  {}\n", count(rule), agent.rule_name(*rule))).collect())
}

fn optimize_attribute(agent: &mut Agent, words: &[Word]) -> Reply {
    let [Some(name), count] = Options::read(words, &[])?.at_most()? else {
        let lines = agent.rules.multiple.iter().rev().map(|(name, count)| format!("{count}\t{}\n", agent.show(*name)));
        return Ok(format!("Value\tSymbol\n{}", lines.collect::<String>()));
    };
    let count = count.map_or(Ok(10), Word::count)?.try_into().unwrap_or(u32::MAX);
    agent.rules.multiple.edit().insert(agent.symbols.text(&name.text), count);
    Ok(String::new())
}
