//! The rules and elements that have been singled out: `production watch`, `production break` and `wm watch`.

use crate::agent::Agent;
use crate::commands::options::{Flag, Options};
use crate::commands::{Reply, Word};
use crate::rules::RuleId;
use mindwright_core::{Diagnostic, Set};
use serde::{Deserialize, Serialize};

/// Lets changes to some elements into the trace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Filter {
    /// The identifier, attribute and value as they are printed, or `*`.
    fields: [String; 3],
    adds: bool,
    removes: bool,
}

impl Filter {
    pub fn passes(&self, texts: &[String; 3], is_added: bool) -> bool {
        (if is_added { self.adds } else { self.removes })
            && self.fields.iter().zip(texts).all(|(field, text)| field == "*" || field == text)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Watches {
    /// Their firings are shown at any level.
    pub(super) rules: Set<RuleId>,
    /// A new match of one stops a run.
    pub breaks: Set<RuleId>,
    /// If there are any, only the changes that pass one are shown.
    pub(super) filters: Vec<Filter>,
}

/// Adds the named rule to a set or takes it out; with no name, lists or empties the set.
fn single_out(agent: &mut Agent, options: &Options, removes: bool, set: fn(&mut Watches) -> &mut Set<RuleId>) -> Reply {
    let [name] = options.at_most()?;
    let rule = name.map(|name| agent.rule_named(name)).transpose()?;
    let rules = set(agent.trace.watches.edit());
    match (rule, removes) {
        (Some(rule), true) => _ = rules.shift_remove(&rule),
        (Some(rule), false) => _ = rules.insert(rule),
        (None, true) => rules.clear(),
        (None, false) => {
            let live = rules.clone().into_iter().filter(|rule| agent.rules.is_live(*rule));
            return Ok(live.map(|rule| agent.rule_name(rule) + "\n").collect());
        }
    }
    agent.trace.refresh();
    Ok(String::new())
}

pub(crate) fn watch_rule(agent: &mut Agent, words: &[Word]) -> Reply {
    let options = Options::read(words, &[('d', "disable"), ('d', "off"), ('e', "enable"), ('e', "on")])?;
    single_out(agent, &options, options.has('d'), |watches| &mut watches.rules)
}

pub(crate) fn break_on_rule(agent: &mut Agent, words: &[Word]) -> Reply {
    let options = Options::read(words, &[('c', "clear"), ('p', "print"), ('s', "set")])?;
    single_out(agent, &options, options.has('c'), |watches| &mut watches.breaks)
}

const FILTERING: &[Flag] =
    &[('a', "add-filter"), ('l', "list-filter"), ('r', "remove-filter"), ('R', "reset-filter"), ('t', "type=")];

pub(crate) fn watch_elements(agent: &mut Agent, words: &[Word]) -> Reply {
    let options = Options::read(words, FILTERING)?;
    let (adds, removes) = match options.value('t') {
        Some(kind) if !matches!(&*kind.text, "adds" | "removes" | "both") => {
            return Err(kind.error("`--type` takes `adds`, `removes` or `both`").into());
        }
        kind => (kind.is_none_or(|it| it.text != "removes"), kind.is_none_or(|it| it.text != "adds")),
    };
    let is_meant = |filter: &Filter| adds && filter.adds || removes && filter.removes;
    match (options.last_of("alrR"), options.at_most()?) {
        (Some(mode @ ('a' | 'r')), [Some(id), Some(attribute), Some(value)]) => {
            let mut fields: [String; 3] = Default::default();
            for (field, word) in fields.iter_mut().zip([id, attribute, value]) {
                let symbol = agent.symbol_named(word.text.trim_start_matches('^')).map_err(|why| word.error(why))?;
                *field = agent.show_rereadable(symbol);
            }
            let (filter, filters) = (Filter { fields, adds, removes }, &mut agent.trace.watches.edit().filters);
            filters.retain(|known| *known != filter);
            filters.extend((mode == 'a').then_some(filter));
        }
        (Some('R'), [None, ..]) => agent.trace.watches.edit().filters.retain(|filter| !is_meant(filter)),
        (None | Some('l'), [None, ..]) => {
            let line = |Filter { fields: [id, attribute, value], adds, removes }: &Filter| {
                let kinds = [if *adds { " adds" } else { "" }, if *removes { " removes" } else { "" }].concat();
                format!("wme filter: ({id} ^{attribute} {value}){kinds}\n")
            };
            return Ok(agent.trace.watches.filters.iter().filter(|filter| is_meant(filter)).map(line).collect());
        }
        _ => {
            return Err(
                Diagnostic::error("a filter is written as in `wm watch --add-filter --type adds s1 name *`").into()
            );
        }
    }
    Ok(String::new())
}
