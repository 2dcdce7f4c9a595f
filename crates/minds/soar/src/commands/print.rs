//! `print`: working memory, rules and the stack of states.

use super::options::{Flag, Options};
use super::production::CLASSES;
use super::{Reply, Word};
use crate::agent::Agent;
use crate::matcher::InstanceId;
use crate::memory::{Level, TOP, WmeId};
use crate::production::{Class, Production};
use crate::rules::RuleId;
use crate::syntax::RuleStyle;
use crate::value::{Id, Val};
use mindwright_core::{Diagnostic, Map, Set};

const FLAGS: &[Flag] = &[
    ('d', "depth="),
    ('e', "exact"),
    ('f', "full"),
    ('F', "filename"),
    ('g', "gds"),
    ('i', "internal"),
    ('n', "name"),
    ('o', "operators"),
    ('s', "stack"),
    ('S', "states"),
    ('t', "tree"),
    ('v', "varprint"),
];

/// An object's line is broken before it reaches this column.
const WIDTH: usize = 79;
/// Deeper levels are indented no further, so that a long chain does not take quadratic space.
const MOST_INDENTED: u64 = 200;

/// How objects are laid out.
#[derive(Clone, Copy)]
struct Layout {
    depth: u64,
    /// Whether each element has a line of its own, with its timetag.
    is_internal: bool,
    /// Whether each element is followed at once by what lies under it.
    is_tree: bool,
    /// Whether identifiers are written as variables, to be pasted into a rule.
    has_variables: bool,
}

pub(super) fn command(agent: &mut Agent, words: &[Word]) -> Reply {
    let options = Options::read(words, &[FLAGS, CLASSES].concat())?;
    let depth = options.value('d').map_or(Ok(agent.trace.print_depth), Word::count)?;
    let layout =
        Layout { depth, is_internal: options.has('i'), is_tree: options.has('t'), has_variables: options.has('v') };
    if options.last_of("oS").is_some() && !options.has('s') {
        return Err(Diagnostic::error("`--operators` and `--states` go with `--stack`").into());
    }
    let Some(word) = options.rest.first() else {
        return match options.last_of("sgdt") {
            Some('s') => {
                Ok(agent.stack_text(options.has('S') || !options.has('o'), options.has('o') || !options.has('S')))
            }
            Some('g') => Ok(agent.dependencies_text()),
            Some(_) => Err(Diagnostic::error("name an identifier to print, such as `s1`").into()),
            None => Ok(agent.listings(&options)),
        };
    };
    if options.last_of("acDjrTusg").is_some() {
        return Err(word.error(format!("`{}` is not expected with these options", word.text)).into());
    }
    let text = options.joined();
    if text.starts_with('(') {
        let elements = agent.elements_like(&text).map_err(|problem| problem.at(word.locate()))?;
        return Ok(match options.has('e') {
            true => agent.exact_text(&elements, layout),
            false => elements.into_iter().map(|wme| agent.text_around(wme, layout)).collect(),
        });
    }
    Ok(if let Ok(timetag) = word.text.parse() {
        let absent = || format!("No wme {timetag} in working memory.\n");
        agent.element_tagged(timetag).map_or_else(absent, |wme| agent.text_around(wme, layout))
    } else if let Some(name) = word.text.strip_prefix('@') {
        agent.memories_text(name, depth)
    } else if let Some(found) = agent.identifier_named(&word.text) {
        found.map_or_else(|absent| absent + "\n", |id| agent.object_text(id, layout))
    } else {
        let is_full = !options.has('n');
        let is_named = |it: &InstanceId| agent.justification_name(*it).as_ref() == Some(&text);
        match (agent.find_rule(&word.text), agent.justifications().into_iter().find(is_named)) {
            (Some(rule), _) => agent.rule_listing(rule, is_full, &options),
            (None, Some(justification)) => agent.justification_listing(justification, is_full, &options),
            (None, None) => format!("No production named {text}\n"),
        }
    })
}

impl Agent {
    /// The rules and justifications that the options choose, with the chunks last.
    fn listings(&mut self, options: &Options) -> String {
        let is_full = options.last_of("fi").is_some();
        let is_chunk = |rule: &RuleId| self.rules[*rule].production.class == Class::Chunk;
        let (chunks, others): (Vec<_>, Vec<_>) = self.chosen_rules(options).into_iter().partition(is_chunk);
        let mut text: String = others.into_iter().map(|rule| self.rule_listing(rule, is_full, options)).collect();
        for justification in self.chosen_justifications(options) {
            text += &self.justification_listing(justification, is_full, options);
        }
        text.extend(chunks.into_iter().map(|rule| self.rule_listing(rule, is_full, options)));
        text
    }

    fn rule_listing(&self, rule: RuleId, is_full: bool, options: &Options) -> String {
        self.listing(&self.as_learnt(rule), &self.describe_learning(rule).unwrap_or_default(), is_full, options)
    }

    fn justification_listing(&mut self, instance: InstanceId, is_full: bool, options: &Options) -> String {
        self.justification_as_rule(instance).map(|rule| self.listing(&rule, "", is_full, options)).unwrap_or_default()
    }

    /// A rule's text, or its name and what it has learnt.
    fn listing(&self, rule: &Production, learning: &str, is_full: bool, options: &Options) -> String {
        let file = rule.location.as_ref().map_or("_unknown_", |location| &location.file);
        let style = RuleStyle { internal: options.has('i'), exact: false };
        let (heading, text) = match is_full {
            true => (format!("# source file: {file}\n"), self.show_rule(rule, style)),
            false => (format!("{file}: "), format!("{} {learning}", self.show(rule.name))),
        };
        format!("{}{text}\n", if options.has('F') { &heading } else { "" })
    }

    fn stack_text(&self, with_states: bool, with_operators: bool) -> String {
        let lines = |level: Level| {
            let state = with_states.then(|| self.state_line(level));
            state.into_iter().chain(self.operator_line(level).filter(|_| with_operators))
        };
        (TOP..=self.depth().min(500)).flat_map(lines).map(|line| format!("      : {line}\n")).collect()
    }

    fn dependencies_text(&self) -> String {
        let mut text = String::new();
        for state in &self.states {
            let elements = state.dependencies.iter().flatten().filter(|wme| self.memory.wmes[**wme].is_present());
            let lines: String = elements.map(|wme| format!("\n    {}", self.element_text(*wme))).collect();
            let lines = if lines.is_empty() { " : No GDS for this goal." } else { &lines };
            text += &format!("  For Goal  {} {lines}\n", self.memory.name(state.id));
        }
        text
    }

    fn text_around(&self, wme: WmeId, layout: Layout) -> String {
        match layout.is_internal && layout.depth == 0 {
            true => self.element_text(wme) + "\n",
            false => self.object_text(self.memory.wmes[wme].id, layout),
        }
    }

    /// Only these elements, object by object.
    fn exact_text(&self, elements: &[WmeId], layout: Layout) -> String {
        let mut objects = Map::<Id, Vec<WmeId>>::default();
        elements.iter().for_each(|wme| objects.entry(self.memory.wmes[*wme].id).or_default().push(*wme));
        let text = |(id, elements): (Id, Vec<WmeId>)| match layout.is_internal {
            true => elements.iter().map(|wme| self.element_text(*wme) + "\n").collect(),
            false => {
                let parts: String = elements.iter().map(|wme| self.augmentation_text(*wme, layout)).collect();
                format!("({}{parts})\n", self.symbol_text(id.into(), layout))
            }
        };
        objects.into_iter().map(text).collect()
    }

    /// The identifiers among an element's attribute and value.
    fn children(&self, wme: WmeId) -> impl DoubleEndedIterator<Item = Id> + use<> {
        [self.memory.wmes[wme].attribute, self.memory.wmes[wme].value].into_iter().filter_map(Val::id)
    }

    /// How far from `root` each object within the depth is.
    fn distances(&self, root: Id, depth: u64) -> Map<Id, u64> {
        let (mut distances, mut next) = (Map::from_iter([(root, 0)]), 0);
        while let Some((&id, &distance)) = distances.get_index(next).filter(|(_, distance)| **distance + 1 < depth) {
            for child in self.memory.elements(id).flat_map(|wme| self.children(wme)) {
                distances.entry(child).or_insert(distance + 1);
            }
            next += 1;
        }
        distances
    }

    /// By attribute. A selected operator comes before the proposals.
    fn sorted_elements(&self, id: Id) -> Vec<WmeId> {
        let mut elements: Vec<WmeId> = self.memory.elements(id).collect();
        elements.sort_by_cached_key(|wme| {
            (self.show_rereadable(self.memory.wmes[*wme].attribute), self.memory.wmes[*wme].acceptable)
        });
        elements
    }

    /// An object and those under it, each once, at its least depth.
    fn object_text(&self, root: Id, layout: Layout) -> String {
        enum Part {
            Object(Id),
            Element(WmeId),
        }
        let (distances, mut done) = (self.distances(root, layout.depth), Set::<Id>::default());
        let (mut text, mut left) = (String::new(), vec![(Part::Object(root), 0)]);
        while let Some((part, distance)) = left.pop() {
            let indent = " ".repeat(2 * distance.min(MOST_INDENTED) as usize);
            let under = |wme| self.children(wme).rev().map(move |child| (Part::Object(child), distance + 1));
            match part {
                Part::Element(wme) if layout.is_internal => text += &format!("{indent}{}\n", self.element_text(wme)),
                Part::Element(wme) => {
                    let name = self.symbol_text(self.memory.wmes[wme].id.into(), layout);
                    text += &format!("{indent}({name}{})\n", self.augmentation_text(wme, layout));
                }
                Part::Object(id) if distances.get(&id) == Some(&distance) && done.insert(id) => {
                    let elements = self.sorted_elements(id);
                    for &wme in elements.iter().rev() {
                        left.extend(under(wme));
                        left.extend(layout.is_tree.then_some((Part::Element(wme), distance)));
                    }
                    if layout.is_internal && !layout.is_tree {
                        left.extend(elements.iter().rev().map(|wme| (Part::Element(*wme), distance)));
                    } else if !layout.is_tree && !elements.is_empty() {
                        text += &self.wrapped(id, &elements, &indent, layout);
                    }
                }
                Part::Object(_) => {}
            }
        }
        text
    }

    fn symbol_text(&self, value: Val, layout: Layout) -> String {
        let text = self.show_rereadable(value);
        if layout.has_variables && value.id().is_some() { format!("<{text}>") } else { text }
    }

    /// Such as ` ^operator O1 +`.
    fn augmentation_text(&self, wme: WmeId, layout: Layout) -> String {
        let wme = &self.memory.wmes[wme];
        let [attribute, value] = [wme.attribute, wme.value].map(|it| self.symbol_text(it, layout));
        format!(" ^{attribute} {value}{}", if wme.acceptable { " +" } else { "" })
    }

    fn wrapped(&self, id: Id, elements: &[WmeId], indent: &str, layout: Layout) -> String {
        let (mut text, mut line_start) = (format!("{indent}({}", self.symbol_text(id.into(), layout)), 0);
        for part in elements.iter().map(|wme| self.augmentation_text(*wme, layout)) {
            if text.len() - line_start + part.len() >= WIDTH {
                line_start = text.len() + 1;
                text += &format!("\n{indent}      ");
            }
            text += &part;
        }
        text + ")\n"
    }
}
