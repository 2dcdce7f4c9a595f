//! The discrimination network: from the buffers' contents to the few rules that could match.
//!
//! Each rule hangs at one node, reached by its tests of constants, so the network grows in line with the rules
//! and takes a new one without being rebuilt. Rules that make the same test share the branch that makes it.

use super::{Rule, RuleId, SlotName, Term, Test};
use crate::buffers::BufferId;
use crate::chunks::Chunks;
use crate::engine::Model;
use crate::schema::Slot;
use crate::spec::Relation;
use mindwright_core::Map;
use mindwright_lisp::Lisp;
use serde::{Deserialize, Serialize};

/// A path has at most this many branches; a rule's other tests are made afterwards.
const DEEPEST: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Probe {
    /// An edge is whether the buffer holds a chunk.
    Holds(BufferId),
    /// An edge is a value's fingerprint.
    Value(BufferId, Slot),
    /// An edge is a closed range of `ordered` numbers. Several may apply.
    Number(BufferId, Slot),
}

/// The first and last of a run of numbers. Only a range's two differ.
type Edge = (u64, u64);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Branch {
    probe: Probe,
    /// In order, each with the node that it leads to.
    edges: Vec<(Edge, u32)>,
    /// Whether any two ranges have a number in common.
    overlaps: bool,
}

impl Branch {
    /// How many of the edges start at `x` or before.
    #[inline(always)]
    fn started(&self, x: u64) -> usize {
        self.edges.partition_point(|((first, _), _)| *first <= x)
    }

    /// The node that `x` leads to, in a branch whose edges do not overlap.
    #[inline(always)]
    fn follow(&self, x: u64) -> Option<u32> {
        let near = if self.edges.len() <= 6 {
            self.edges.iter().rfind(|((first, _), _)| *first <= x)
        } else {
            self.edges[..self.started(x)].last()
        };
        near.filter(|((_, last), _)| x <= *last).map(|(_, child)| *child)
    }

    /// The node that `edge` leads to, which is `new` if the edge is.
    fn add(&mut self, edge: Edge, new: u32) -> u32 {
        let index = self.edges.partition_point(|(known, _)| *known < edge);
        if self.edges.get(index).is_none_or(|(known, _)| *known != edge) {
            self.edges.insert(index, (edge, new));
            let around = &self.edges[index.saturating_sub(1)..self.edges.len().min(index + 2)];
            self.overlaps |= around.windows(2).any(|pair| pair[0].0.1 >= pair[1].0.0);
        }
        self.edges[index].1
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Node {
    rules: smallvec::SmallVec<[RuleId; 4]>,
    branches: Vec<Branch>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Network {
    /// The root is first.
    nodes: Vec<Node>,
    /// The symbols that rules compare slots with.
    pub constants: mindwright_core::Set<mindwright_lisp::Val>,
}

/// A rule's way through a probe, and the tests that this settles for good.
struct Key {
    probe: Probe,
    edge: Edge,
    settles: Vec<usize>,
}

fn keys(lisp: &Lisp, chunks: &Chunks, rule: &Rule) -> Vec<Key> {
    let (mut keys, mut ranges, mut states) = (Vec::new(), Map::<_, (f64, f64, Vec<usize>)>::default(), Vec::new());
    for (index, test) in rule.tests[..rule.before_search()].iter().enumerate() {
        match *test {
            Test::Holds { buffer, full } => {
                states.push(Key {
                    probe: Probe::Holds(buffer),
                    edge: (full.into(), full.into()),
                    settles: vec![index],
                });
            }
            Test::Compare { buffer, slot: SlotName::Fixed(slot), relation, value: Term::Constant(value) } => {
                if relation == Relation::Is {
                    let settles = if value.is_symbol() || value.as_int().is_some() { vec![index] } else { Vec::new() };
                    keys.push(Key {
                        probe: Probe::Value(buffer, slot),
                        edge: [chunks.fingerprint(lisp, value); 2].into(),
                        settles,
                    });
                } else if let Some(bound) =
                    lisp.as_f64(value).filter(|x| relation.is_order() && !value.is_object() && x.abs() < 1e15)
                {
                    let (low, high, settles) =
                        ranges.entry((buffer, slot)).or_insert((f64::NEG_INFINITY, f64::INFINITY, Vec::new()));
                    match relation {
                        Relation::Above => *low = low.max(bound.next_up()),
                        Relation::AtLeast => *low = low.max(bound),
                        Relation::Below => *high = high.min(bound.next_down()),
                        _ => *high = high.min(bound),
                    }
                    settles.push(index);
                }
            }
            _ => {}
        }
    }
    for ((buffer, slot), (low, high, settles)) in ranges.into_iter().filter(|(_, (low, high, _))| low <= high) {
        keys.push(Key { probe: Probe::Number(buffer, slot), edge: (ordered(low), ordered(high)), settles });
    }
    let reads = |buffer| {
        keys.iter().any(|key| matches!(key.probe, Probe::Value(read, _) | Probe::Number(read, _) if read == buffer))
    };
    states.retain(|state| !matches!(state.probe, Probe::Holds(buffer) if state.edge.0 == 1 && reads(buffer)));
    keys.extend(states);
    keys
}

impl Rule {
    /// How many of its tests come before any search.
    fn before_search(&self) -> usize {
        self.tests.iter().take_while(|test| !matches!(test, Test::Search { .. })).count()
    }
}

impl Network {
    /// Adds a rule, and works out what is left to do when the network offers it.
    pub fn insert(&mut self, lisp: &Lisp, chunks: &Chunks, rule: &mut Rule) {
        self.nodes.resize_with(self.nodes.len().max(1), Node::default);
        let (mut keys, mut path, mut at) = (keys(lisp, chunks, rule), Vec::new(), 0);
        while !keys.is_empty() && path.len() < DEEPEST {
            let (next, branches) = (self.nodes.len() as u32, &mut self.nodes[at].branches);
            let shared = |(index, branch): (usize, &Branch)| {
                Some((index, keys.iter().position(|key| key.probe == branch.probe)?))
            };
            let (branch, key) = branches.iter().enumerate().find_map(shared).unwrap_or((branches.len(), 0));
            let key = keys.remove(key);
            if branch == branches.len() {
                branches.push(Branch { probe: key.probe, edges: Vec::new(), overlaps: false });
            }
            at = branches[branch].add(key.edge, next) as usize;
            self.nodes.resize_with(self.nodes.len().max(at + 1), Node::default);
            path.push(key);
        }
        self.nodes[at].rules.push(rule.id);
        self.constants.extend(
            rule.conditions.iter().flat_map(|it| &it.patterns).map(|it| it.value.value).filter(|it| it.is_symbol()),
        );
        let read = |buffer| {
            path.iter().any(|key| matches!(key.probe, Probe::Value(read, _) | Probe::Number(read, _) if read == buffer))
        };
        // The other tests imply a condition's shape, but Lisp or a search may run before they are all made.
        let runs_lisp = rule.tests.iter().any(|test| matches!(test, Test::Evaluate(_) | Test::Search { .. }));
        let needed = |(index, test): &(usize, &Test)| match test {
            Test::Shape { .. } => runs_lisp,
            Test::Holds { buffer, full: true } if read(*buffer) => false,
            _ => path.iter().all(|key| !key.settles.contains(index)),
        };
        let left: Vec<Test> = rule.tests.iter().enumerate().filter(needed).map(|(_, test)| *test).collect();
        let plain = |test: &Test| match test {
            Test::Compare { slot, value, .. } => matches!((slot, value), (SlotName::Fixed(_), Term::Constant(_))),
            Test::Query { value, .. } => matches!(value, Term::Constant(_)),
            Test::Bind { slot, .. } => matches!(slot, SlotName::Fixed(_)),
            _ => matches!(test, Test::Holds { .. }),
        };
        (rule.binds_early, rule.late, rule.remaining) = (!left.iter().all(plain), Default::default(), Vec::new());
        for test in left {
            let (Test::Bind { buffer, slot: slot @ SlotName::Fixed(fixed), variable }, false) =
                (test, rule.binds_early)
            else {
                rule.remaining.push(test);
                continue;
            };
            rule.late.push((buffer, fixed, variable));
            if path.iter().all(|key| key.probe != Probe::Number(buffer, fixed)) {
                rule.remaining.push(Test::Compare {
                    buffer,
                    slot,
                    relation: Relation::IsNot,
                    value: Term::Constant(Default::default()),
                });
            }
        }
    }

    /// Adds to `found` each rule that could match, in the order of definition.
    #[inline]
    pub fn candidates(&self, lisp: &Lisp, model: &Model, found: &mut Vec<RuleId>) {
        if let Some(root) = self.nodes.first() {
            self.visit(root, lisp, model, found);
        }
        if found.len() > 1 && !found.is_sorted() {
            found.sort_unstable();
        }
    }

    fn visit<'a>(&'a self, mut node: &'a Node, lisp: &Lisp, model: &Model, found: &mut Vec<RuleId>) {
        'descend: loop {
            node.rules.iter().for_each(|rule| found.push(*rule));
            let mut branches = node.branches.iter();
            while let Some(branch) = branches.next() {
                let Some(x) = branch.probe.read(lisp, model) else { continue };
                if branch.overlaps {
                    self.visit_all(branch, x, lisp, model, found);
                } else if let Some(child) = branch.follow(x).map(|child| &self.nodes[child as usize]) {
                    // The last branch's child is visited by this loop, and only the others by recursion.
                    if branches.len() == 0 {
                        node = child;
                        continue 'descend;
                    }
                    self.visit(child, lisp, model, found);
                }
            }
            return;
        }
    }

    #[inline(never)]
    fn visit_all(&self, branch: &Branch, x: u64, lisp: &Lisp, model: &Model, found: &mut Vec<RuleId>) {
        for (_, child) in branch.edges[..branch.started(x)].iter().filter(|((_, last), _)| x <= *last) {
            self.visit(&self.nodes[*child as usize], lisp, model, found);
        }
    }
}

impl Probe {
    #[inline(always)]
    fn read(self, lisp: &Lisp, model: &Model) -> Option<u64> {
        let (Probe::Holds(buffer) | Probe::Value(buffer, _) | Probe::Number(buffer, _)) = self;
        let chunk = model.buffers[buffer].chunk;
        let (Probe::Value(_, slot) | Probe::Number(_, slot)) = self else { return Some(chunk.is_some().into()) };
        let value = model.chunks[chunk?].slots.get(slot);
        match self {
            Probe::Number(..) => lisp.as_f64(value).map(ordered),
            _ => Some(model.chunks.fingerprint(lisp, value)),
        }
    }
}

/// A float as an integer that sorts as it does.
#[inline]
fn ordered(x: f64) -> u64 {
    let bits = (x + 0.0).to_bits();
    bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
}

impl Model {
    /// Files every rule again, as a chunk that one may name has taken another name.
    pub fn rebuild_network(&mut self, lisp: &Lisp) {
        let book = self.rules.book.edit();
        book.network = Network::default();
        for rule in &mut book.rules {
            book.network.insert(lisp, &self.chunks, rule);
        }
    }
}
