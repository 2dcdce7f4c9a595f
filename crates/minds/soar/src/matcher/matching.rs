//! Carries changes to memory through the network.

use super::network::{Node, Probe};
use super::plan::{Address, Operand, Test};
use super::{Depth, Duty, Matcher, Network, NodeId, Persistence, Stage, Terminal, Token, TokenId, Watcher, relations};
use crate::memory::{Memory, Role, SlotId, Status, Wme, WmeId};
use crate::production::Relation;
use crate::rules::RuleId;
use crate::value::{Id, Symbols, Val};
use smallvec::SmallVec;

/// What the matcher reads and writes.
pub(crate) struct Matching<'a> {
    pub matcher: &'a mut Matcher,
    pub network: &'a Network,
    pub memory: &'a mut Memory,
    pub symbols: &'a Symbols,
}

impl<'a> Matching<'a> {
    /// Takes in the changes to memory. Negations reopen last, so that replacing a blocker makes no passing match.
    pub fn update(&mut self) {
        if self.matcher.listings.are_wanted() {
            self.matcher.listings.follow(self.memory);
        }
        while let Some(wme) = self.memory.removed.pop() {
            while let Some(token) = self.memory.wmes[wme].tokens.some() {
                self.matcher.cut(self.memory, token, false);
            }
        }
        for wme in &self.memory.added {
            let Wme { id, attribute, .. } = self.memory.wmes[*wme];
            if self.memory.objects[id].wanting & bit_of(attribute) != 0 {
                self.matcher.improved.push((id, attribute));
            }
        }
        while let Some(wme) = self.memory.added.pop() {
            self.add(wme);
        }
        while let Some((id, attribute)) = self.matcher.improved.pop() {
            self.reconsider(id, attribute);
        }
        self.reopen();
    }

    #[inline]
    pub(super) fn reopen(&mut self) {
        while let Some((gate, generation)) = self.matcher.reopened.pop() {
            let token = &self.matcher.tokens[gate];
            if token.generation == generation {
                let node = &self.network[token.node];
                self.matcher.focus(gate, node.depth);
                self.pass(gate, node);
            }
        }
    }

    #[inline]
    fn add(&mut self, handle: WmeId) {
        let wme = &mut self.memory.wmes[handle];
        if wme.status != Status::New {
            return;
        }
        wme.status = Status::Matched;
        let Wme { id, slot, value, acceptable, operator_level, .. } = *wme;
        if operator_level != 0 {
            self.matcher.agenda.levels[usize::from(operator_level)].operator = value;
        }
        // Tokens that this element leads to find it for themselves, so only those that wait now are told.
        let any = if acceptable { SlotId::NONE } else { self.memory.objects[id].any };
        if self.memory.slots[any].watchers.is_empty() {
            return self.tell_watchers(slot, handle);
        }
        let general = std::mem::take(&mut self.memory.slots[any].watchers);
        self.tell_watchers(slot, handle);
        self.tell(any, general, handle);
    }

    #[inline(always)]
    fn tell_watchers(&mut self, slot: SlotId, wme: WmeId) {
        let watchers = &mut self.memory.slots[slot].watchers;
        if !watchers.is_empty() {
            let watchers = std::mem::take(watchers);
            self.tell(slot, watchers, wme);
        }
    }

    /// Offers a new element to the watchers that have been taken from a slot, and puts back those that still wait.
    fn tell(&mut self, slot: SlotId, mut watchers: Vec<Watcher>, wme: WmeId) {
        let (mut kept, network, value) = (0, self.network, self.memory.wmes[wme].value);
        let digest = value.digest();
        for index in 0..watchers.len() {
            let watcher = watchers[index];
            if !self.matcher.is_waiting(&watcher) {
                continue;
            }
            (watchers[kept], kept) = (watcher, kept + 1);
            if watcher.wanted == 0 || watcher.wanted == digest {
                let node = &network[self.matcher.tokens[watcher.token].node];
                let probe = &node.probes[watcher.probe as usize];
                self.matcher.focus(watcher.token, node.depth);
                if self.wanted(probe.address).is_none_or(|wanted| wanted == value) {
                    self.offer(probe, watcher.token, node.depth + 1, wme);
                }
            }
        }
        watchers.truncate(kept);
        let newer = std::mem::replace(&mut self.memory.slots[slot].watchers, watchers);
        if !newer.is_empty() {
            self.memory.slots[slot].watchers.extend(newer);
        }
    }

    #[inline(always)]
    pub(super) fn value(&mut self, operand: Operand) -> Val {
        match operand {
            Operand::Constant(value) => value,
            Operand::Bound(place) => self.matcher.read(self.memory, place),
        }
    }

    /// The one value that an address takes, if it is bound.
    #[inline(always)]
    pub(super) fn wanted(&mut self, address: Address) -> Option<Val> {
        address.value.map(|place| self.matcher.read(self.memory, place))
    }

    /// Offers the links to `id` again to the guards that may have turned it away for want of `attribute`.
    #[inline(never)]
    fn reconsider(&mut self, id: Id, attribute: Val) {
        let is_seen = |link: &WmeId| self.memory.wmes[*link].status == Status::Matched;
        let links: SmallVec<[WmeId; 4]> = match self.memory.objects[id].role {
            Role::Plain if !self.matcher.listings.are_wanted() => self.memory.links_to(id).filter(is_seen).collect(),
            Role::Plain => self.memory.links_to(id).chain(self.listings_of(id)).filter(is_seen).collect(),
            _ => Default::default(),
        };
        for link in links {
            let Wme { id: owner, slot, acceptable, .. } = self.memory.wmes[link];
            let any = if acceptable { SlotId::NONE } else { self.memory.objects[owner].any };
            let watchers = [slot, any].into_iter().flat_map(|slot| &self.memory.slots[slot].watchers);
            for watcher in watchers.copied().collect::<SmallVec<[Watcher; 16]>>() {
                self.offer_again(watcher, link, attribute);
            }
        }
    }

    fn listings_of(&self, id: Id) -> impl Iterator<Item = WmeId> {
        self.memory.entries(Id::NONE).filter(move |listing| self.memory.wmes[*listing].value == id.into())
    }

    fn offer_again(&mut self, watcher: Watcher, link: WmeId, attribute: Val) {
        if !self.matcher.is_waiting(&watcher) {
            return;
        }
        let (parent, above) = (watcher.token, &self.network[self.matcher.tokens[watcher.token].node]);
        let mut next = above.probes[watcher.probe as usize].open;
        self.matcher.focus(parent, above.depth);
        while let Some(child) = next.some() {
            let node = &self.network[child];
            let guards = |test: &Test| matches!(test, Test::Guard(name, _) if !matches!(name, Operand::Constant(other) if *other != attribute));
            if node.tests.iter().any(guards) {
                let value = self.step_to(node.depth, link);
                if self.admits(node, value) && !self.matcher.has_child(parent, child, link) {
                    self.extend(child, node, parent, link);
                }
            }
            next = node.sibling;
        }
    }

    /// Puts an element on the path at `depth`, and gives its value.
    #[inline(always)]
    pub(super) fn step_to(&mut self, depth: Depth, wme: WmeId) -> Val {
        let Wme { attribute, value, .. } = self.memory.wmes[wme];
        self.matcher.path.values.as_chunks_mut().0[usize::from(depth)] = [attribute, value];
        value
    }

    /// Extends `token` with `wme`, which will be at `depth`, for each child of a probe that takes it.
    #[inline(always)]
    fn offer(&mut self, probe: &'a Probe, token: TokenId, depth: Depth, wme: WmeId) {
        let value = self.step_to(depth, wme);
        let (mut next, mut rest) = (probe.wanting(value), probe.open);
        loop {
            let Some(child) = next.some().or_else(|| std::mem::take(&mut rest).some()) else { return };
            let node = &self.network[child];
            if node.tests.is_empty() || self.admits(node, value) {
                self.extend(child, node, token, wme);
            }
            next = node.sibling;
        }
    }

    /// Whether the element at the end of the path, which has `value`, passes a node's tests.
    pub(super) fn admits(&mut self, node: &Node, value: Val) -> bool {
        for test in &node.tests {
            if !self.passes(test, value) {
                return false;
            }
        }
        true
    }

    /// Elements that the matcher has yet to see count too. A state always passes, as links to it are not listed.
    #[inline(always)]
    fn passes_guard(&mut self, value: Val, attribute: Operand, relations: &[(Relation, Operand)]) -> bool {
        let Some(id) = value.id() else { return false };
        let attribute = self.value(attribute);
        let (matcher, memory) = (&mut *self.matcher, &*self.memory);
        'elements: for wme in memory.filed(memory.find_slot(id, attribute)) {
            let held = memory.wmes[wme].value;
            for &(relation, operand) in relations {
                let other = match operand {
                    Operand::Constant(value) => value,
                    Operand::Bound(place) => matcher.read(memory, place),
                };
                if !relations::holds(memory, self.symbols, held, relation, other) {
                    continue 'elements;
                }
            }
            return true;
        }
        let object = &mut self.memory.objects[id];
        object.wanting |= bit_of(attribute);
        object.role != Role::Plain
    }

    #[inline(always)]
    fn passes(&mut self, test: &Test, value: Val) -> bool {
        match *test {
            Test::Guard(attribute, ref relations) => self.passes_guard(value, attribute, relations),
            Test::Compare(left, relation, right) => {
                let (left, right) = (self.value(left), self.value(right));
                relations::holds(self.memory, self.symbols, left, relation, right)
            }
            Test::OneOf(subject, ref values) => values.contains(&self.value(subject)),
            Test::IsMemory(subject, wanted) => relations::is_memory(self.value(subject), self.memory) == wanted,
            Test::IsState(subject) => {
                self.value(subject).id().is_some_and(|id| self.memory.objects[id].role == Role::State)
            }
        }
    }

    /// Makes a token at `node`, and finds all that follows from it.
    pub(super) fn extend(&mut self, id: NodeId, node: &'a Node, parent: TokenId, wme: WmeId) {
        if self.matcher.tokens.end() as u64 > self.matcher.capacity {
            self.matcher.has_overflowed = true;
            return;
        }
        let token = self.matcher.new_token(self.memory, id, parent, wme);
        self.explore(node, token);
    }

    #[inline(always)]
    fn explore(&mut self, node: &'a Node, token: TokenId) {
        for (index, probe) in node.probes.iter().enumerate() {
            self.watch(probe, index as u32, token, node.depth + 1);
        }
        for gate in &node.gates {
            self.open_gate(*gate, token);
        }
        for terminal in &node.terminals {
            self.complete(terminal, token);
        }
    }

    /// Makes `token` wait in a probe's slot, and offers it what is there.
    #[inline(always)]
    pub(super) fn watch(&mut self, probe: &'a Probe, index: u32, token: TokenId, depth: Depth) {
        let Some(id) = self.value(probe.address.id).id() else { return };
        let (attribute, wanted) = (self.value(probe.address.attribute), self.wanted(probe.address));
        let slot = self.memory.slot(id, attribute);
        let (slot, matcher) = (&mut self.memory.slots[slot], &*self.matcher);
        if slot.watchers.len() >= slot.room as usize {
            slot.room = make_room(&mut slot.watchers, matcher);
        }
        let generation = matcher.tokens[token].generation;
        slot.watchers.push(Watcher { token, generation, probe: index, wanted: wanted.map_or(0, Val::digest) });
        if attribute == Val::ANY {
            return self.offer_all(probe, token, depth, id);
        }
        let mut next = slot.first;
        while let Some(wme) = next.some() {
            let element = &self.memory.wmes[wme];
            next = element.next;
            if wanted.is_none_or(|wanted| wanted == element.value) && element.status == Status::Matched {
                self.offer(probe, token, depth, wme);
            }
        }
    }

    /// The elements of `id` under `attribute` that the matcher has seen.
    pub(super) fn seen(&self, id: Id, attribute: Val) -> smallvec::SmallVec<[WmeId; 16]> {
        let is_seen = |wme: &WmeId| self.memory.wmes[*wme].status == Status::Matched;
        match attribute {
            Val::ANY => {
                self.memory.entries(id).filter(is_seen).filter(|it| !self.memory.wmes[*it].acceptable).collect()
            }
            _ => self.memory.elements_under(id, attribute).filter(is_seen).collect(),
        }
    }

    #[inline(never)]
    fn offer_all(&mut self, probe: &'a Probe, token: TokenId, depth: Depth, id: Id) {
        let wanted = self.wanted(probe.address);
        for wme in self.seen(id, Val::ANY) {
            if wanted.is_none_or(|wanted| wanted == self.memory.wmes[wme].value) {
                self.offer(probe, token, depth, wme);
            }
        }
    }

    pub(super) fn open_gate(&mut self, id: NodeId, parent: TokenId) {
        let (gate, node) = (self.matcher.new_token(self.memory, id, parent, WmeId::NONE), &self.network[id]);
        self.matcher.tokens[gate].duty = Duty::Gate { blockers: 0, pass: TokenId::NONE };
        self.explore(node, gate);
        self.pass(gate, node);
    }

    /// Lets a match through a negation, unless something blocks it or it is through already.
    #[inline]
    fn pass(&mut self, gate: TokenId, node: &'a Node) {
        if let Duty::Gate { blockers: 0, pass: TokenId::NONE } = self.matcher.tokens[gate].duty {
            let pass = self.matcher.new_token(self.memory, node.pass, gate, WmeId::NONE);
            self.matcher.tokens[gate].duty = Duty::Gate { blockers: 0, pass };
            self.carry_on(&self.network[node.pass], pass);
        }
    }

    #[inline(never)]
    pub(super) fn carry_on(&mut self, node: &'a Node, token: TokenId) {
        self.explore(node, token);
    }

    pub(super) fn complete(&mut self, terminal: &Terminal, token: TokenId) {
        match *terminal {
            Terminal::Rule { rule, ref persistence, interrupts } => {
                self.instantiate(rule, persistence, interrupts, token)
            }
            // A justification that has once lost its match stays lost.
            Terminal::Justification(instance) if self.matcher.agenda.instances[instance].stage != Stage::Fired => {}
            Terminal::Justification(instance) => self.matcher.rest(instance, token),
            Terminal::Block(length) => {
                let tokens = &mut self.matcher.tokens;
                let gate = (0..length).fold(token, |token, _| tokens[token].parent);
                tokens[token].duty = Duty::Block(gate);
                if let Duty::Gate { blockers, pass } = &mut tokens[gate].duty {
                    *blockers += 1;
                    if let Some(pass) = std::mem::take(pass).some() {
                        self.matcher.cut(self.memory, pass, true);
                    }
                }
            }
        }
    }

    #[inline]
    fn instantiate(&mut self, rule: RuleId, persistence: &Persistence, interrupts: bool, token: TokenId) {
        if !self.matcher.silenced.is_empty() && self.matcher.silenced.contains(&rule) {
            return;
        }
        if !self.matcher.agenda.blocked.is_empty() && self.revive(rule, token) {
            return;
        }
        let Token { level, operator_level, .. } = self.matcher.tokens[token];
        let persists = match persistence {
            Persistence::Fixed(persists) => *persists,
            Persistence::IfApplying { proposers, targets } => {
                let (operator, memory) = (self.matcher.agenda.levels[usize::from(level)].operator, &*self.memory);
                let is_state = |value: Val| value.id().is_some_and(|id| memory.objects[id].role != Role::Plain);
                operator_level == level
                    && !proposers.iter().any(|place| is_state(self.matcher.read(memory, *place)))
                    && targets.iter().all(|place| self.matcher.read(memory, *place) != operator)
            }
        };
        let instance = self.matcher.agenda.create(Some(rule), level, persists);
        self.matcher.agenda.enlist(instance);
        self.matcher.rest(instance, token);
        if interrupts {
            self.matcher.agenda.interrupter = Some(instance);
        }
    }

    /// Calls off the retraction of this very match, if that is still to come.
    #[inline(never)]
    fn revive(&mut self, rule: RuleId, token: TokenId) -> bool {
        let signature = self.matcher.signature(self.memory, rule, token);
        let agenda = &mut self.matcher.agenda;
        let lost = agenda.blocked.swap_remove(&signature).filter(|it| agenda.instances[*it].stage == Stage::Lost);
        let Some(instance) = lost else { return false };
        agenda.delist(instance);
        self.matcher.rest(instance, token);
        true
    }
}

/// An attribute's bit in [`Object::wanting`](crate::memory::Object::wanting).
#[inline(always)]
fn bit_of(attribute: Val) -> u32 {
    1 << (attribute.digest() >> 27)
}

/// Drops the watchers that have gone from a full list, and grows it unless that frees half. Gives its new room.
#[inline(never)]
fn make_room(watchers: &mut Vec<Watcher>, matcher: &Matcher) -> u32 {
    let before = watchers.len();
    watchers.retain(|watcher| matcher.is_waiting(watcher));
    let room = before.max(watchers.len() + watchers.len().max(2));
    watchers.reserve_exact(room - watchers.len());
    room as u32
}
