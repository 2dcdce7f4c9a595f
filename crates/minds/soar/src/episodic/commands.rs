//! The `epmem` command.

use super::Episodic;
use super::settings::TABLE;
use super::store::{Node, Target};
use crate::agent::Agent;
use crate::arena::Handle;
use crate::commands::options::{Flag, Options};
use crate::commands::settings::adjust;
use crate::commands::{Reply, Word};
use crate::value::{Atom, Val};
use mindwright_core::{Diagnostic, Map};
use std::collections::BTreeMap;

const FLAGS: &[Flag] = &[
    ('b', "backup"),
    ('c', "close"),
    ('d', "disable"),
    ('d', "off"),
    ('e', "enable"),
    ('e', "on"),
    ('g', "get"),
    ('i', "init"),
    ('p', "print"),
    ('s', "set"),
    ('S', "stats"),
    ('t', "timers"),
    ('v', "viz"),
];

pub(crate) fn command(agent: &mut Agent, words: &[Word]) -> Reply {
    let options = Options::read(words, FLAGS)?;
    let action = match options.given[..] {
        [] => None,
        [(letter, _)] => Some(letter),
        _ => return Err(Diagnostic::error("`epmem` takes one option at a time").into()),
    };
    match (action, options.at_most()?) {
        (None, [topic, None]) if topic.is_none_or(|word| word.text == "?") => return adjust(agent, TABLE, &[]),
        (Some(switch @ ('e' | 'd')), [None, _]) => agent.episodic.is_on = switch == 'e',
        (Some('i' | 'c'), [None, _]) => agent.episodic.erase(),
        (Some('g'), [Some(name), None]) => {
            return Ok(format!("{} is {}\n", name.text, adjust(agent, TABLE, std::slice::from_ref(name))?));
        }
        (Some('s'), [Some(name), Some(value)]) => return adjust(agent, TABLE, &[name.clone(), value.clone()]),
        (Some('S'), [name, None]) => return statistics(&agent.episodic, name),
        (Some('t'), [_, None]) => return Ok("Episodic memory keeps no timers.\n".into()),
        (Some('p'), [Some(time), None]) => return Ok(Picture::of(agent, time)?.text(time)),
        (Some('v'), [Some(time), None]) => return Ok(Picture::of(agent, time)?.graph()),
        (Some('b'), _) => {
            let problem = Diagnostic::error("`epmem --backup` is not supported: there is no database file");
            return Err(problem.help("the episodes are saved with the agent").into());
        }
        _ => {
            let forms = "write `epmem` and one of `--enable`, `--disable`, `--init`, `--set NAME VALUE`, `--get NAME`, \
                `--stats [NAME]`, `--print EPISODE` and `--viz EPISODE`";
            return Err(Diagnostic::error("`epmem` cannot take these words").help(forms).into());
        }
    }
    Ok(String::new())
}

fn statistics(episodic: &Episodic, wanted: Option<&Word>) -> Reply {
    let counts = &episodic.counts;
    let rows: [(&str, &str, i128); 13] = [
        ("time", "Time", episodic.present_id().into()),
        ("mem-usage", "Memory Usage", episodic.bytes().into()),
        // Nothing is ever forgotten.
        ("mem-high", "Memory Highwater", episodic.bytes().into()),
        ("retrievals", "Retrievals", counts.retrievals.into()),
        ("queries", "Queries", counts.queries.into()),
        ("nexts", "Nexts", counts.nexts.into()),
        ("prevs", "Prevs", counts.previouses.into()),
        ("ncb-wmes", "Last Retrieval WMEs", counts.elements.into()),
        ("qry-pos", "Last Query Positive", counts.positive_clauses.into()),
        ("qry-neg", "Last Query Negative", counts.negative_clauses.into()),
        ("qry-ret", "Last Query Retrieved", counts.found.into()),
        ("qry-card", "Last Query Cardinality", counts.cardinality.into()),
        ("qry-lits", "Last Query Literals", (counts.positive_clauses + counts.negative_clauses).into()),
    ];
    let Some(wanted) = wanted else {
        let lines = rows.iter().map(|(_, label, count)| format!("{label}:{count:>0$}\n", WIDTH - 1 - label.len()));
        return Ok(heading("Episodic Memory Statistics") + &lines.collect::<String>());
    };
    let (.., count) = rows.iter().find(|(name, ..)| *name == wanted.text).ok_or_else(|| {
        let problem = wanted.error(format!("there is no statistic `{}`", wanted.text));
        problem.suggest(&wanted.text, rows.iter().map(|(name, ..)| *name))
    })?;
    Ok(format!(" {count}\n"))
}

/// The width of a report, in characters.
const WIDTH: usize = 40;

fn heading(title: &str) -> String {
    format!("{0}\n{title:^WIDTH$}\n{0}\n", "=".repeat(WIDTH))
}

/// An episode as text.
struct Picture {
    /// The values of each node, by attribute.
    objects: BTreeMap<Node, BTreeMap<String, Vec<Shown>>>,
    /// The nodes that are instances of long-term memories.
    memories: Map<Node, u64>,
}

enum Shown {
    Constant(String),
    Node(Node),
}

impl Picture {
    fn of(agent: &Agent, time: &Word) -> Result<Picture, Diagnostic> {
        let store = &agent.episodic.store;
        let missing = || time.error(format!("there is no episode {}: {} have been recorded", time.text, store.last));
        let text = |value: Val| match agent.symbols.atom(value) {
            Atom::Text(text) => text.to_owned(),
            Atom::Int(number) => number.to_string(),
            Atom::Float(number) => number.to_string(),
            Atom::Id(id) => agent.memory.name(id),
        };
        let mut picture = Picture { objects: BTreeMap::new(), memories: Map::default() };
        for (feature, memory) in store.episode(time.count()?).ok_or_else(missing)? {
            picture.memories.extend(feature.target.node().filter(|_| memory != 0).map(|node| (node, memory)));
            let value = match feature.target {
                Target::Constant(value) => Shown::Constant(text(value)),
                Target::Node(node) => Shown::Node(node),
            };
            picture.objects.entry(feature.parent).or_default().entry(text(feature.attribute)).or_default().push(value);
        }
        Ok(picture)
    }

    fn name(&self, node: Node) -> String {
        self.memories.get(&node).map_or_else(|| format!("<id{}>", node.index() - 1), |memory| format!("@{memory}"))
    }

    fn text(&self, time: &Word) -> String {
        let mut text = heading(&format!("Episode {}", time.text));
        for (node, attributes) in &self.objects {
            let mut words = vec![self.name(*node)];
            for (attribute, values) in attributes {
                words.push(format!("^{attribute}"));
                words.extend(values.iter().map(|value| match value {
                    Shown::Constant(constant) => constant.clone(),
                    Shown::Node(node) => self.name(*node),
                }));
            }
            text += &format!("({})\n", words.join(" "));
        }
        text
    }

    /// In the language of Graphviz.
    fn graph(&self) -> String {
        let mut lines = vec!["digraph epmem {".to_owned(), "node [ shape = circle ];".into()];
        for (node, attributes) in &self.objects {
            for (attribute, value) in attributes.iter().flat_map(|(name, all)| all.iter().map(move |it| (name, it))) {
                let target = match value {
                    Shown::Node(node) => format!("{:?}", self.name(*node)),
                    Shown::Constant(constant) => {
                        let name = format!("C_{}", lines.len());
                        lines.push(format!("{name} [ shape = plaintext, label={constant:?} ];"));
                        name
                    }
                };
                lines.push(format!("{:?} -> {target} [ label={attribute:?} ];", self.name(*node)));
            }
        }
        lines.join("\n") + "\n}\n"
    }
}
