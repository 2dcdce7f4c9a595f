//! `production`: excising, counting, watching and tuning rules.

use super::options::{Flag, Options};
use super::{Command, Reply, Word, find, matches, subcommand};
use crate::agent::Agent;
use crate::matcher::InstanceId;
use crate::production::Class;
use crate::rules::RuleId;
use crate::trace;
use mindwright_core::Diagnostic;

const SUBCOMMANDS: &[(&str, Command)] = &[
    ("break", trace::break_on_rule),
    ("excise", excise),
    ("find", find::command),
    ("firing-counts", firing_counts),
    ("matches", matches::command),
    ("memory-usage", memory_usage),
    ("optimize-attribute", optimize_attribute),
    ("watch", trace::watch_rule),
];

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

fn takes_all(options: &Options) -> bool {
    options.has('a') || options.last_of("cdDjrTu").is_none()
}

impl Agent {
    pub fn rule_name(&self, rule: RuleId) -> String {
        self.show(self.rules[rule].production.name)
    }

    pub(super) fn find_rule(&self, name: &str) -> Option<RuleId> {
        let bare = name.strip_prefix('|').and_then(|name| name.strip_suffix('|'));
        self.rules.find(self.symbols.find(bare.unwrap_or(name))?)
    }

    pub fn rule_named(&self, name: &Word) -> Result<RuleId, Diagnostic> {
        let names = || self.rules.live().map(|rule| self.rule_name(rule));
        let unknown = || name.error(format!("there is no rule `{}`", name.text)).suggest(&name.text, names());
        self.find_rule(&name.text).ok_or_else(unknown)
    }

    /// The justifications that still match, newest first, if the options choose them.
    pub(super) fn chosen_justifications(&self, options: &Options) -> Vec<InstanceId> {
        let is_chosen = options.has('j') || takes_all(options);
        if is_chosen { self.justifications().into_iter().rev().collect() } else { Vec::new() }
    }

    /// The rules that the options among [`CLASSES`] choose, or all if none is given: class by class, newest first.
    pub(super) fn chosen_rules(&self, options: &Options) -> Vec<RuleId> {
        let takes_all = takes_all(options);
        let is_chosen = |rule: RuleId, letters| {
            takes_all || options.last_of(letters).is_some() || options.has('r') && self.is_rl_rule(rule)
        };
        let classes = [(Class::Default, "dD"), (Class::User, "u"), (Class::Template, "T"), (Class::Chunk, "c")];
        let of_class = |(class, letters)| {
            self.rules
                .live()
                .rev()
                .filter(move |rule| self.rules[*rule].production.class == class && is_chosen(*rule, letters))
        };
        classes.into_iter().flat_map(of_class).collect()
    }
}

fn excise(agent: &mut Agent, words: &[Word]) -> Reply {
    let mut options =
        Options::read(words, &[CLASSES, &[('d', "defaults"), ('n', "never-fired"), ('t', "task")]].concat())?;
    let mut rules = Vec::new();
    match options.at_most()? {
        [Some(name)] if options.given.is_empty() => rules.push(agent.rule_named(name)?),
        [None] if !options.given.is_empty() => {}
        _ => return Err(Diagnostic::error("name one rule, or give an option such as `--all` or `--chunks`").into()),
    }
    if options.has('t') {
        options.given.extend([('d', None), ('u', None)]);
    }
    if options.last_of("acdDjrTu").is_some() {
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
    let justifications = if options.last_of("acjn").is_some() { agent.excise_justifications() } else { 0 };
    agent.settle_unless_firing();
    // The reference leaves templates out of the count for `--all`.
    rules.retain(|rule| !options.has('a') || !agent.rules[*rule].is_template);
    let count = rules.len() + justifications;
    Ok(format!("{count} production{} excised.\n", if count == 1 { "" } else { "s" }))
}

/// A count for one rule that is named, or for those that are chosen, highest first. A number keeps only so many, and
/// 0 keeps those that have none.
fn ranking(agent: &Agent, options: &Options, count: impl Fn(RuleId) -> u64) -> Reply {
    let [word] = options.at_most()?;
    let most = word.and_then(|word| word.text.parse::<usize>().ok());
    let rules = match word.filter(|_| most.is_none()) {
        Some(name) => vec![agent.rule_named(name)?],
        None => agent.chosen_rules(options),
    };
    let mut counts: Vec<_> = rules.into_iter().map(|rule| (count(rule), rule)).collect();
    counts.retain(|(count, _)| most != Some(0) || *count == 0);
    if counts.is_empty() {
        return Err(Diagnostic::error("there are no such rules").into());
    }
    counts.sort_by_key(|&(count, rule)| (count, agent.rules[rule].production.class != Class::Chunk));
    let listed = counts.iter().rev().take(most.filter(|most| *most > 0).unwrap_or(usize::MAX));
    let listed = listed.filter(|(count, _)| !options.has('f') || *count > 0);
    Ok(listed.map(|(count, rule)| format!("{count:6}:  {}\n", agent.rule_name(*rule))).collect())
}

fn firing_counts(agent: &mut Agent, words: &[Word]) -> Reply {
    let options = Options::read(words, &[CLASSES, &[('d', "defaults"), ('f', "fired")]].concat())?;
    ranking(agent, &options, |rule| agent.rules.firings[rule as usize])
}

/// Counts partial matches.
fn memory_usage(agent: &mut Agent, words: &[Word]) -> Reply {
    let options = Options::read(words, &[CLASSES, &[('d', "defaults")]].concat())?;
    ranking(agent, &options, |rule| agent.partial_matches(rule).iter().skip(2).map(|tokens| tokens.len() as u64).sum())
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
