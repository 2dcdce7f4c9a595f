//! Compiles a file into a [`Tree`]. This file expands subtrees into one array, without recursion and within the limits.

mod advice;
mod library;
mod names;
mod nodes;
mod ports;
mod scopes;
mod world;
mod xml;

use crate::datum::{Datum, Sort, Words};
use crate::tree::{Kind, Label, Node, Place, Status, Tree};
use library::Library;
use mindwright_core::{
    Data, Diagnostic, Diagnostics, Limits, Map, MindRequest, Random, Role, Setting, Source, Symbols, Time, Value, saved,
};
use scopes::{Scope, Usage};
use std::sync::Arc;
use xml::Element;
pub use xml::reread;

const USUAL_PERIOD: Time = Time::from_millis(100);
/// Finding a place takes time, and a reader has no use for more problems than this.
const MOST_PROBLEMS: usize = 200;
/// About how many bytes a compiled node takes, and each byte of its attributes.
const NODE_BYTES: u64 = 256;
const BYTES_A_BYTE: u64 = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Casting {
    Alone,
    InGame,
}

const ALONE_HELP: &str = "a tree that runs alone has only the built-in nodes; actions and percepts need a scenario";

impl Casting {
    /// The error for a name that the role does not have. A tree that runs alone has no role to speak of.
    fn refuse(self, what: &str, name: &str, in_game: Diagnostic) -> Diagnostic {
        match self {
            Casting::Alone => Diagnostic::error(format!("there is no {what} `{name}`")).help(ALONE_HELP),
            Casting::InGame => in_game,
        }
    }
}

struct Report<'a> {
    files: Vec<Arc<Source>>,
    problems: &'a mut Diagnostics,
    /// How many errors and warnings there have been.
    counts: [usize; 2],
}

impl Report<'_> {
    fn add(&mut self, place: Place, problem: Diagnostic) {
        let count = &mut self.counts[problem.severity as usize];
        *count += 1;
        if *count <= MOST_PROBLEMS {
            self.problems.push(problem.at(place.locate(&self.files)));
        }
    }

    fn keep<T>(&mut self, place: Place, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|problem| self.add(place, problem)).ok()
    }

    fn is_full(&self) -> bool {
        self.counts[0] >= MOST_PROBLEMS
    }
}

/// An element that has its index in the array, and is yet to be compiled.
struct Pending<'a> {
    id: usize,
    element: &'a Element,
    scope: usize,
    depth: usize,
    /// The attribute by which its parent scores it.
    score: Option<&'static str>,
}

struct Builder<'a, 'r> {
    library: &'a Library,
    role: &'a Role,
    symbols: &'a Symbols,
    casting: Casting,
    report: Report<'r>,
    tree: Tree,
    scopes: Vec<Scope<'a>>,
    /// The blackboard of the node in hand, and that node's identity.
    scope: usize,
    identity: u64,
    /// By slot.
    usages: Vec<Usage<'a>>,
    /// What the query in hand searches, while its scripts are compiled.
    subject: Option<names::Subject<'a>>,
    /// By position among the library's trees.
    is_reached: Vec<bool>,
    /// Whether the tree in hand is only being checked, so that its subtrees need not be expanded.
    is_spare: bool,
    bytes: u64,
}

pub fn compile(request: &MindRequest<'_>, casting: Casting, problems: &mut Diagnostics) -> Option<Tree> {
    let mut found = Diagnostics::default();
    let tree = build(request, casting, Report { files: Vec::new(), problems: &mut found, counts: [0; 2] });
    let tree = tree.filter(|_| !found.has_errors());
    problems.absorb(found);
    tree
}

fn build(request: &MindRequest<'_>, casting: Casting, mut report: Report<'_>) -> Option<Tree> {
    let library = &Library::gather(request, &mut report)?;
    let (main, role, symbols) = (library.main(&mut report), request.role, &request.interface.symbols);
    let serves = role.task(symbols).is_some();
    let blank = Tree { limits: request.limits, ..Tree::default() };
    let mut builder = Builder {
        library,
        role,
        symbols,
        casting,
        report,
        tree: Tree {
            words: Words::new(symbols),
            serves,
            period: USUAL_PERIOD,
            limits: request.limits,
            ..Tree::default()
        },
        scopes: Vec::new(),
        scope: 0,
        identity: 0,
        usages: Vec::new(),
        subject: None,
        is_reached: vec![false; library.trees.len()],
        is_spare: false,
        bytes: 0,
    };
    if let Some(main) = main {
        builder.expand(main)?;
        builder.preset(main, request);
        builder.check_usages();
    }
    let tree = std::mem::replace(&mut builder.tree, blank);
    builder.is_spare = true;
    builder.usages.clear();
    for spare in 0..library.trees.len() {
        if !builder.is_reached[spare] {
            builder.expand(spare)?;
        }
    }
    Some(Tree { files: builder.report.files, ..tree })
}

impl<'a> Builder<'a, '_> {
    /// Compiles one of the library's trees. Gives `None` if it is of no use to go on.
    fn expand(&mut self, tree: usize) -> Option<()> {
        self.scopes = vec![Scope::new(tree, None, 0)];
        self.is_reached[tree] = true;
        let (top, mut pending) = (&self.library.elements[self.library.trees[tree]], Vec::new());
        self.scope = 0;
        self.enlist(&top.children, 1, 1, None, &mut pending);
        while let Some(next) = pending.pop() {
            self.afford(&next)?;
            (self.scope, self.identity) = (next.scope, self.tree.labels[next.id].identity);
            self.node(&next, &mut pending);
        }
        Some(())
    }

    fn afford(&mut self, next: &Pending<'_>) -> Option<()> {
        let written: usize = next.element.attributes.iter().map(|it| it.name.len() + it.value.len()).sum();
        let declared = self.library.ports(next.element.tag == "SubTree", nodes::kind_name(next.element)).count();
        self.bytes += NODE_BYTES * (1 + next.element.children.len() + declared) as u64 + BYTES_A_BYTE * written as u64;
        self.tree.depth = self.tree.depth.max(next.depth);
        let Limits { nesting, memory_mib, load_work, .. } = self.tree.limits;
        let (limit, excess) = match () {
            _ if next.depth as u64 > nesting => ("nesting", format!("nests more than {nesting} deep")),
            _ if self.bytes >> 20 >= memory_mib => ("memory_mib", format!("takes more than {memory_mib} MiB")),
            _ if self.bytes > load_work => ("load_work", format!("takes more than {load_work} units of work to load")),
            _ => return (!self.report.is_full()).then_some(()),
        };
        let problem = Diagnostic::error(format!("with its subtrees expanded, the tree {excess}"));
        self.report.add(next.element.place, problem.help(Limits::how_to_raise(limit)));
        None
    }

    /// Gives elements their places in the array, side by side, under a parent with this identity.
    fn enlist(
        &mut self,
        elements: &[usize],
        parent: u64,
        depth: usize,
        score: Option<&'static str>,
        pending: &mut Vec<Pending<'a>>,
    ) {
        let (start, mut seen) = (pending.len(), Map::<u64, u64>::default());
        for element in elements.iter().map(|index| &self.library.elements[*index]) {
            let (kind, name) = (nodes::kind_name(element), self.given_name(element));
            let likeness = likeness(element, kind, name);
            let ordinal = seen.entry(likeness).and_modify(|count| *count += 1).or_default();
            let identity = Random::derive(Random::derive(parent, likeness), *ordinal) | 1;
            let text = name.map_or_else(|| kind.to_owned(), |name| format!("{kind} \"{name}\""));
            pending.push(Pending { id: self.tree.nodes.len(), element, scope: self.scope, depth, score });
            self.tree.labels.push(Label { text, is_named: name.is_some(), place: element.place, identity });
            self.tree.nodes.push(Node {
                kind: Kind::Always(Status::Failure),
                first: 0,
                end: 0,
                cost: 1,
                conditions: None,
            });
        }
        pending[start..].reverse();
    }

    fn node(&mut self, next: &Pending<'a>, pending: &mut Vec<Pending<'a>>) {
        let (element, identity) = (next.element, self.identity);
        let conditions = self.conditions(element, next.score);
        let (kind, children) = match element.tag.as_str() {
            "SubTree" => (Some(Kind::Subtree), self.open_subtree(element, identity).unwrap_or_default()),
            _ => (self.kind(element), &element.children[..]),
        };
        let score = match nodes::kind_name(element) {
            "UtilitySelector" => Some("_utility"),
            "RandomChoice" => Some("_weight"),
            _ => None,
        };
        let first = self.tree.nodes.len() as u32;
        self.enlist(children, identity, next.depth + 1, score, pending);
        let (kind, end) = (kind.unwrap_or(Kind::Always(Status::Failure)), self.tree.nodes.len() as u32);
        self.tree.nodes[next.id] = Node { kind, first, end, cost: cost(element), conditions };
    }

    /// In a game, gives entries the main tree's declared defaults, and then the scenario's settings.
    fn preset(&mut self, main: usize, request: &MindRequest<'_>) {
        let (library, is_in_game) = (self.library, self.casting == Casting::InGame);
        let id = library.trees.get_index(main).map_or("", |(id, _)| id);
        for (name, port) in library.ports(true, id).filter(|_| is_in_game) {
            let slot = self.own_slot(0, &name.value);
            if let Some(default) = port.get("default").filter(|default| ports::key(default).is_none()) {
                let number = Datum::guess(&default.value).and_then(|it| self.tree.words.export(&it));
                self.tree.keys[slot].preset = match (number, default.value.as_str()) {
                    (Some(number), _) => self.tree.words.import(&number, self.symbols),
                    (None, flag @ ("true" | "false")) => Datum::flag(flag == "true"),
                    (None, text) => self.tree.words.intern(text),
                };
            }
        }
        for setting in request.settings {
            let result = match (setting.key.as_str(), self.scopes[0].slot(&setting.key)) {
                ("tick_ms", _) => setting.value.positive().map(|millis| {
                    self.tree.period = Time::from_fractional_millis(millis).max(Time(1));
                }),
                (_, Some(slot)) => self.datum(&setting.value).map(|datum| self.tree.keys[slot].preset = datum),
                (key, None) => Err(setting
                    .error(format!("the tree has no entry `{key}` to set"))
                    .suggest(key, self.scopes[0].names().chain(["tick_ms"]))),
            };
            self.report.problems.keep(result);
        }
    }

    fn datum(&mut self, setting: &Setting) -> Result<Datum, Diagnostic> {
        let item = |item: &Setting| match &item.data {
            Data::Flag(flag) => Ok(Value::Flag(*flag)),
            Data::Number(number) => Ok(Value::Number(*number)),
            Data::Text(text) => Ok(Value::Text(Arc::new(text.clone()))),
            _ => Err(item.expected("a number, text, true or false")),
        };
        Ok(match &setting.data {
            Data::Text(text) => self.tree.words.intern(text),
            Data::Number(number) => Datum::Number(*number, Sort::Plain),
            Data::List(items) => Datum::List(Arc::new(items.iter().map(item).collect::<Result<_, _>>()?)),
            _ => self.tree.words.import(&item(setting)?, self.symbols),
        })
    }
}

/// One unit, and one for each child and each few characters of scripts.
fn cost(element: &Element) -> u32 {
    let written: usize = element.attributes.iter().map(|attribute| attribute.value.len()).sum();
    (1 + element.children.len() / 8 + written / 16) as u32
}

/// What tells a node from its siblings after an edit: its kind and name or, for a leaf with no name, its ports.
fn likeness(element: &Element, kind: &str, name: Option<&str>) -> u64 {
    let hash = |text: &str| saved::checksum(text.as_bytes()) as u64;
    let is_plain_leaf = name.is_none() && element.children.is_empty() && element.tag != "SubTree";
    let ports = element.attributes.iter().filter(|it| is_plain_leaf && !it.name.starts_with('_') && it.name != "ID");
    let ports = ports.fold(0, |sum, port| sum ^ Random::derive(hash(&port.name), hash(&port.value)));
    Random::derive(Random::derive(hash(kind), hash(name.unwrap_or_default())), ports)
}
