//! The network: a tree of the steps that rules take, which holds no agent's state.
//!
//! A node's children are grouped by the slot that they look in, and then by the constant that they want, so a partial
//! match waits once for each slot however many rules go on from it. The nodes of a blueprint are shared and never
//! changed. The rules that an agent adds hang from a root of its own.

use super::InstanceId;
use super::steps::{Address, Depth, Place, Step, Test};
use crate::arena::{Handle, handle};
use crate::fingerprint::Fingerprint;
use crate::rules::RuleId;
use crate::value::Val;
use mindwright_core::{Layered, Map, share};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

handle!(NodeId);

/// The children of a node that look in one slot. Each is the head of a list.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Probe {
    pub address: Address,
    /// The children that want no constant.
    pub open: NodeId,
    /// A probe with few constants lists them, and one with many has a table.
    few: SmallVec<[(Val, NodeId); 1]>,
    many: Option<Box<Map<Val, NodeId>>>,
}

impl Probe {
    #[inline(always)]
    pub fn wanting(&self, value: Val) -> NodeId {
        match &self.many {
            Some(many) => many.get(&value).copied(),
            None => self.few.iter().find(|(wanted, _)| *wanted == value).map(|(_, node)| *node),
        }
        .unwrap_or_default()
    }

    fn head(&mut self, constant: Option<Val>) -> &mut NodeId {
        let Some(value) = constant else { return &mut self.open };
        if self.few.len() > 6 {
            self.many = Some(Box::new(self.few.drain(..).collect()));
        }
        if let Some(many) = &mut self.many {
            return many.entry(value).or_default();
        }
        let index = self.few.iter().position(|(wanted, _)| *wanted == value).unwrap_or(self.few.len());
        self.few.extend((index == self.few.len()).then_some((value, NodeId::NONE)));
        &mut self.few[index].1
    }
}

/// What decides whether a rule's match has o-support.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Persistence {
    Fixed(bool),
    /// It has if it tests its state's operator, gives no state an acceptable operator, and changes more than that operator.
    IfApplying(Reach),
}

/// The identifiers that a rule's actions give preferences to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Reach {
    /// Those that it matches, and those of them that get an acceptable `^operator`.
    pub targets: SmallVec<[Place; 4]>,
    pub proposers: SmallVec<[Place; 2]>,
    /// Whether there are any that it does not match.
    pub has_others: bool,
}

/// What a complete match means.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Terminal {
    Rule {
        rule: RuleId,
        persistence: Persistence,
        interrupts: bool,
    },
    Justification(InstanceId),
    /// It blocks the negation that lies this many steps back.
    Block(Depth),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Node {
    pub depth: Depth,
    pub tests: Vec<Test>,
    /// The next child of its parent with the same slot and constant.
    pub sibling: NodeId,
    /// They keep their places for as long as the node lives, even with no children.
    pub(super) probes: Vec<Probe>,
    /// Its children that are negations.
    pub gates: Vec<NodeId>,
    pub terminals: Vec<Terminal>,
    /// For a negation, the child that a match goes on to while the other children find nothing.
    pub pass: NodeId,
    /// For a negation, a hash of its steps.
    fingerprint: u64,
    joint: Joint,
    parent: NodeId,
    /// How many terminals lie at or below it.
    uses: u32,
}

/// How a node hangs from its parent.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
enum Joint {
    #[default]
    Fixed,
    Probe(u32, Option<Val>),
    Gate,
}

/// The first part that adding a rule put on an existing node.
#[derive(Clone, Copy)]
pub(super) enum Graft {
    Probe(u32),
    Child(u32, Option<Val>, NodeId),
    Gate(NodeId),
    Terminal,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Network {
    nodes: Layered<Node>,
    free: Vec<NodeId>,
    /// Oldest first.
    pub(super) roots: Vec<NodeId>,
}

share!(Network { shared: [nodes], own: [free, roots] });

impl Default for Network {
    fn default() -> Network {
        let mut nodes = Layered::default();
        nodes.push(Node::default());
        Network { nodes, free: Vec::new(), roots: Vec::new() }
    }
}

impl std::ops::Index<NodeId> for Network {
    type Output = Node;

    #[inline(always)]
    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node.index() as u32]
    }
}

impl Network {
    fn edit(&mut self, node: NodeId) -> &mut Node {
        &mut self.nodes[node.index() as u32]
    }

    pub(super) fn is_shared(&self, node: NodeId) -> bool {
        (node.index() as u32) < self.nodes.shared_len()
    }

    pub fn depth(&self, node: NodeId) -> Depth {
        self[node].depth
    }

    pub fn size(&self) -> usize {
        self.nodes.len() as usize - self.free.len()
    }

    /// A node with no parent.
    pub(super) fn new_root(&mut self) -> NodeId {
        // Freezing makes all the free nodes shared, and the first node that is added after it is a root.
        if self.free.first().is_some_and(|node| self.is_shared(*node)) {
            self.free.clear();
        }
        self.add(Node::default())
    }

    fn add(&mut self, node: Node) -> NodeId {
        match self.free.pop() {
            Some(id) => (*self.edit(id) = node, id).1,
            None => NodeId::at(self.nodes.push(node) as usize),
        }
    }

    fn add_below(&mut self, parent: NodeId, joint: Joint) -> NodeId {
        self.add(Node { depth: self[parent].depth + 1, parent, joint, ..Node::default() })
    }

    /// `node` and the nodes above it, up to its root.
    pub(super) fn ancestry(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(node.some(), |node| self[*node].parent.some())
    }

    /// The list of children that starts with `head`.
    fn siblings(&self, head: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(head.some(), |node| self[*node].sibling.some())
    }

    /// Gives the node that `steps` lead to, and where the first new part was put.
    pub(super) fn insert(&mut self, root: NodeId, steps: Vec<Step>, terminal: Terminal) -> (NodeId, (NodeId, Graft)) {
        let (mut at, mut first) = (root, None);
        for step in steps {
            self.edit(at).uses += 1;
            let (child, graft) = match step {
                Step::Join { address, constant, tests } => self.join(at, address, constant, tests),
                Step::Absent(inner) => self.gate(at, inner),
            };
            (first, at) = (first.or(graft.map(|graft| (at, graft))), child);
        }
        let node = self.edit(at);
        node.uses += 1;
        node.terminals.push(terminal);
        (at, first.unwrap_or((at, Graft::Terminal)))
    }

    fn join(
        &mut self,
        at: NodeId,
        address: Address,
        constant: Option<Val>,
        tests: Vec<Test>,
    ) -> (NodeId, Option<Graft>) {
        let probes = &mut self.edit(at).probes;
        let known = probes.iter().position(|probe| probe.address == address);
        let index = known.unwrap_or(probes.len());
        if known.is_none() {
            probes.reserve_exact(1 + index / 2);
            probes.push(Probe { address, open: NodeId::NONE, few: SmallVec::new(), many: None });
        }
        let head = *probes[index].head(constant);
        if let Some(same) = self.siblings(head).find(|node| self[*node].tests == tests) {
            return (same, None);
        }
        let (child, place) = (self.add_below(at, Joint::Probe(index as u32, constant)), index as u32);
        (self.edit(child).tests, self.edit(child).sibling) = (tests, head);
        *self.edit(at).probes[index].head(constant) = child;
        (child, Some(if known.is_some() { Graft::Child(place, constant, child) } else { Graft::Probe(place) }))
    }

    fn gate(&mut self, at: NodeId, inner: Vec<Step>) -> (NodeId, Option<Graft>) {
        let fingerprint = Fingerprint::of(&inner);
        if let Some(same) = self[at].gates.iter().find(|gate| self[**gate].fingerprint == fingerprint) {
            return (self[*same].pass, None);
        }
        let gate = self.add_below(at, Joint::Gate);
        let length = inner.iter().map(|step| if matches!(step, Step::Absent(_)) { 2 } else { 1 }).sum();
        self.insert(gate, inner, Terminal::Block(length));
        let pass = self.add_below(gate, Joint::Fixed);
        (self.edit(gate).pass, self.edit(gate).fingerprint) = (pass, fingerprint);
        self.edit(at).gates.push(gate);
        (pass, Some(Graft::Gate(gate)))
    }

    /// Takes a rule's terminal off `end`. Gives the highest node that no other rule needs, which is now cut off.
    pub(super) fn detach(&mut self, end: NodeId, rule: RuleId) -> Option<NodeId> {
        self.edit(end).terminals.retain(|it| !matches!(it, Terminal::Rule { rule: other, .. } if *other == rule));
        let (mut at, mut unused) = (end, None);
        while let Some(parent) = self[at].parent.some() {
            // A negation is used as often as the node that it lets matches pass to.
            if self[at].pass == NodeId::NONE {
                self.edit(at).uses -= 1;
                unused = if self[at].uses == 0 { Some(at) } else { unused };
            } else if unused == Some(self[at].pass) {
                unused = Some(at);
            }
            at = parent;
        }
        let &Node { parent, joint, sibling, .. } = &self[unused?];
        if let Joint::Probe(index, constant) = joint {
            let head = self.edit(parent).probes[index as usize].head(constant);
            let first = std::mem::replace(head, if Some(*head) == unused { sibling } else { *head });
            let before = self.siblings(first).find(|node| Some(self[*node].sibling) == unused);
            before.into_iter().for_each(|before| self.edit(before).sibling = sibling);
        }
        self.edit(parent).gates.retain(|gate| Some(*gate) != unused);
        unused
    }

    /// Frees a node that nothing leads to, and all below it.
    pub(super) fn release(&mut self, top: NodeId) {
        let mut left = vec![top];
        while let Some(id) = left.pop() {
            let node = std::mem::take(self.edit(id));
            for probe in &node.probes {
                let constants =
                    probe.few.iter().map(|(_, head)| head).chain(probe.many.iter().flat_map(|it| it.values()));
                for head in constants.chain([&probe.open]) {
                    left.extend(self.siblings(*head));
                }
            }
            left.extend(node.gates.iter().copied().chain(node.pass.some()));
            self.free.push(id);
        }
    }
}
