//! Follows the changes to the top state between episodes, and writes them to the store.
//!
//! A new identifier takes over a free node that was made for the same parent and attribute. So an object that is
//! replaced by one like it changes little in the store, and a query has few nodes to try.

use super::store::{Feature, FeatureId, Node, Store, Target, root};
use crate::arena::Handle;
use crate::collector::Roots;
use crate::memory::{Memory, Wme, WmeId};
use crate::value::{Id, Val, word};
use mindwright_core::Map;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Standing {
    #[default]
    Unrecorded,
    Queued,
    Recorded(FeatureId),
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Tenancy {
    /// How many recorded elements lead to the node.
    links: u32,
    /// The list in [`Recorder::vacant`] that it returns to.
    home: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Recorder {
    /// By element.
    standings: Vec<Standing>,
    /// By identifier.
    nodes: Vec<Node>,
    /// By node.
    tenancies: Vec<Tenancy>,
    /// By feature: how many elements it stands for.
    holders: Vec<u32>,
    /// The nodes that stand for no identifier now, by the parent and attribute that they were made for.
    vacant: Map<(Node, Val), Vec<Node>>,
    /// Elements that may need recording. They are not roots: each handle is judged by what it names when its turn comes.
    queue: Vec<WmeId>,
    /// The feature and value of each recorded element that has gone.
    departed: Vec<(FeatureId, Val)>,
    /// The rest is empty between episodes.
    gained: Vec<(FeatureId, u64)>,
    lost: Vec<FeatureId>,
    /// Identifiers that have lost their last recorded link but are still in working memory.
    doubtful: Vec<Id>,
}

/// The item for a handle, in a table that grows to fit.
fn reach<T: Clone + Default>(table: &mut Vec<T>, handle: impl Handle) -> &mut T {
    if table.len() <= handle.index() {
        table.resize(handle.index() + 1, T::default());
    }
    &mut table[handle.index()]
}

impl Recorder {
    #[inline]
    pub fn has_begun(&self) -> bool {
        !self.tenancies.is_empty()
    }

    fn node(&self, id: Id) -> Option<Node> {
        self.nodes.get(id.index())?.some()
    }

    /// Looks at what has been added to memory and removed.
    pub fn note_changes(&mut self, memory: &Memory) {
        memory.removed.iter().for_each(|wme| self.note_departure(memory, *wme));
        self.consider(memory, memory.added.iter().copied());
    }

    /// Queues those of `elements` that belong to a recorded identifier and are not recorded themselves.
    pub fn consider(&mut self, memory: &Memory, elements: impl Iterator<Item = WmeId>) {
        for wme in elements {
            if self.node(memory.wmes[wme].id).is_some() && *reach(&mut self.standings, wme) == Standing::Unrecorded {
                self.standings[wme.index()] = Standing::Queued;
                self.queue.push(wme);
            }
        }
    }

    fn note_departure(&mut self, memory: &Memory, wme: WmeId) {
        if let Some(&Standing::Recorded(feature)) = self.standings.get(wme.index()) {
            self.standings[wme.index()] = Standing::Unrecorded;
            self.departed.push((feature, memory.wmes[wme].value));
        }
    }

    /// Records what `top` reaches, but not through the attributes that are `excluded`. Memory must be settled.
    pub fn record(&mut self, store: &mut Store, memory: &Memory, top: Id, excluded: &[Val]) {
        self.release_departed(store, memory);
        self.order_queue(memory);
        if self.node(top).is_none() {
            reach(&mut self.tenancies, root()).links = 1;
            self.move_in(memory, top, root());
        }
        let mut done = 0;
        while let Some(&wme) = self.queue.get(done) {
            let element = &memory.wmes[wme];
            let is_wanted = element.attribute.id().is_none() && !excluded.contains(&element.attribute);
            self.standings[wme.index()] = match self.node(element.id) {
                Some(parent) if is_wanted => Standing::Recorded(self.hold(store, memory, parent, element)),
                _ => Standing::Unrecorded,
            };
            done += 1;
        }
        self.queue.clear();
        while let Some(id) = self.doubtful.pop() {
            if self.node(id).is_some_and(|node| self.tenancies[node.index()].links == 0) {
                self.move_out(memory, id);
                self.release_departed(store, memory);
            }
        }
        let is_held = |feature: &FeatureId| self.holders[feature.index()] > 0;
        self.lost.drain(..).filter(|it| !is_held(it)).for_each(|feature| store.close(feature));
        self.gained.drain(..).filter(|it| is_held(&it.0)).for_each(|(feature, memory)| store.open(feature, memory));
        store.finish_episode();
    }

    /// Drops the handles that name nothing to record, and puts the rest in an order that collections do not change.
    fn order_queue(&mut self, memory: &Memory) {
        let mut queue = std::mem::take(&mut self.queue);
        queue.retain(|wme| {
            let is_due = memory.wmes[*wme].is_present() && self.node(memory.wmes[*wme].id).is_some();
            if !is_due {
                self.standings[wme.index()] = Standing::Unrecorded;
            }
            is_due
        });
        queue.sort_unstable_by_key(|wme| memory.wmes[*wme].timetag);
        self.queue = queue;
    }

    fn hold(&mut self, store: &mut Store, memory: &Memory, parent: Node, element: &Wme) -> FeatureId {
        let attribute = if element.acceptable { word::PROPOSED } else { element.attribute };
        let (target, long_term) = match element.value.id() {
            Some(id) => {
                let node = self.node(id).unwrap_or_else(|| {
                    let node = self.vacant_node(parent, attribute);
                    self.move_in(memory, id, node);
                    node
                });
                self.tenancies[node.index()].links += 1;
                (Target::Node(node), memory.objects[id].memory)
            }
            None => (Target::Constant(element.value), 0),
        };
        let feature = store.intern(Feature { parent, attribute, target });
        *reach(&mut self.holders, feature) += 1;
        self.gained.push((feature, long_term));
        feature
    }

    fn vacant_node(&mut self, parent: Node, attribute: Val) -> Node {
        let entry = self.vacant.entry((parent, attribute));
        let home = entry.index() as u32;
        entry.or_default().pop().unwrap_or_else(|| {
            self.tenancies.push(Tenancy { links: 0, home });
            Node::at(self.tenancies.len() - 1)
        })
    }

    fn move_in(&mut self, memory: &Memory, id: Id, node: Node) {
        *reach(&mut self.nodes, id) = node;
        self.consider(memory, memory.elements(id));
    }

    fn move_out(&mut self, memory: &Memory, id: Id) {
        let node = std::mem::take(&mut self.nodes[id.index()]);
        self.vacant[self.tenancies[node.index()].home as usize].push(node);
        memory.elements(id).for_each(|wme| self.note_departure(memory, wme));
    }

    fn release_departed(&mut self, store: &mut Store, memory: &Memory) {
        while let Some((feature, value)) = self.departed.pop() {
            self.holders[feature.index()] -= 1;
            self.lost.push(feature);
            let Some(id) = value.id() else { continue };
            // As in the reference, an object that was stored while the link lasted is recalled as long-term throughout.
            store.relabel(feature, memory.objects[id].memory);
            let links = &mut self.tenancies[self.nodes[id.index()].index()].links;
            *links -= 1;
            match (*links, memory.links_to(id).next()) {
                (0, None) => self.move_out(memory, id),
                (0, Some(_)) => self.doubtful.push(id),
                _ => {}
            }
        }
    }

    /// A recorder for another working memory, with the same nodes and all of them vacant.
    pub fn vacated(&self) -> Recorder {
        let mut vacant: Map<_, Vec<Node>> = self.vacant.keys().map(|key| (*key, Vec::new())).collect();
        for (index, tenancy) in self.tenancies.iter().enumerate().skip(root().index() + 1).rev() {
            vacant[tenancy.home as usize].push(Node::at(index));
        }
        let tenancies = self.tenancies.iter().map(|tenancy| Tenancy { links: 0, ..*tenancy }).collect();
        Recorder { tenancies, vacant, ..Recorder::default() }
    }

    pub fn map_values(&mut self, map: &mut impl FnMut(Val) -> Val) {
        self.vacant = self.vacant.drain(..).map(|((node, attribute), free)| ((node, map(attribute)), free)).collect();
    }

    pub fn roots(&self, roots: &mut Roots) {
        self.departed.iter().for_each(|(_, value)| roots.value(*value));
    }

    pub fn bytes(&self) -> usize {
        (self.standings.len() + self.tenancies.len()) * 12
            + (self.nodes.len() + self.holders.len()) * 4
            + self.vacant.len() * 72
    }
}
