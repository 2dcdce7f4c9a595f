//! The matcher: keeps one agent's partial matches up to date as its memory changes.
//!
//! A token is a match of the steps down to one node. It waits in the slots that its node's children look in, so there is
//! no alpha network, and an element that no partial match can use costs one look at an empty list.
//! A negation is a token that counts the matches of its own steps, and has one more child while there are none.
//! Never here: what a rule does.

mod agenda;
mod mounting;
mod network;
mod plan;
mod relations;

pub(crate) use agenda::{Agenda, Instance, InstanceId, Pending, Stage, Tested};
pub(crate) use network::{Network, NodeId, Persistence, Terminal};
pub(crate) use plan::{Depth, Flaw, Place, Plan, plan};
pub(crate) use relations::compare;

use crate::arena::{Arena, handle};
use crate::memory::{Level, Memory, Role, SlotId, Status, Wme, WmeId};
use crate::rules::RuleId;
use crate::value::{Symbols, Val};
use mindwright_core::{Random, Set, share};
use network::{Node, Probe};
use plan::{Operand, Test};
use serde::{Deserialize, Serialize};

handle!(TokenId);

/// A token that waits in a slot for one of its node's probes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Watcher {
    token: TokenId,
    generation: u32,
    probe: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Duty {
    /// The first of the instances that rest on it, if any does.
    Match(InstanceId),
    Gate {
        blockers: u32,
        pass: TokenId,
    },
    Block(TokenId),
}

impl Default for Duty {
    fn default() -> Duty {
        Duty::Match(InstanceId::NONE)
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Token {
    node: NodeId,
    wme: WmeId,
    parent: TokenId,
    child: TokenId,
    /// Its neighbours among its parent's children, and among its element's tokens.
    next: TokenId,
    previous: TokenId,
    next_user: TokenId,
    previous_user: TokenId,
    /// How many tokens have had this record before.
    generation: u32,
    /// The lowest state that it has matched, and the lowest whose operator it has.
    level: Level,
    operator_level: Level,
    duty: Duty,
}

/// The attributes and values of the match that is being extended. Its older part is read only as far as it is needed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Path {
    values: Vec<Val>,
    /// The deepest token that has not been read, and its depth.
    unread: (TokenId, Depth),
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Matcher {
    tokens: Arena<TokenId, Token>,
    /// One for each of the network's roots.
    roots: Vec<TokenId>,
    pub agenda: Agenda,
    /// Shared rules that this agent has excised.
    silenced: Set<RuleId>,
    /// Negations that have lost their last blocker, with their generations.
    reopened: Vec<(TokenId, u32)>,
    /// The first token of each justification.
    chains: Vec<(TokenId, InstanceId)>,
    /// How many tokens have been made.
    pub work: u64,
    /// No more than this many tokens are kept.
    pub capacity: u64,
    /// Whether matches have been dropped for lack of room.
    pub has_overflowed: bool,
    path: Path,
}

share!(Matcher {
    shared: [agenda],
    own: [tokens, roots, silenced, reopened, chains, work, capacity, has_overflowed, path]
});

/// What the matcher reads and writes.
pub(crate) struct Matching<'a> {
    pub matcher: &'a mut Matcher,
    pub network: &'a Network,
    pub memory: &'a mut Memory,
    pub symbols: &'a Symbols,
}

impl Matcher {
    pub fn bytes(&self) -> usize {
        self.tokens.bytes() + self.agenda.instances.bytes()
    }

    pub fn tokens_in_use(&self) -> usize {
        self.tokens.in_use()
    }

    #[inline(always)]
    pub fn is_waiting(&self, watcher: &Watcher) -> bool {
        self.tokens[watcher.token].generation == watcher.generation
    }

    /// Makes `token`, which is at `depth`, the match that [`Matcher::read`] reads.
    #[inline(always)]
    pub fn focus(&mut self, token: TokenId, depth: Depth) {
        self.path.unread = (token, depth);
    }

    #[inline(always)]
    pub fn read(&mut self, memory: &Memory, place: Place) -> Val {
        if place.depth() <= self.path.unread.1 {
            self.read_back(memory, place.depth());
        }
        self.path.values[place.index()]
    }

    fn read_back(&mut self, memory: &Memory, wanted: Depth) {
        let (mut token, deepest) = self.path.unread;
        let values = &mut self.path.values[Place::attribute(wanted).index()..=Place::value(deepest).index()];
        for pair in values.as_chunks_mut().0.iter_mut().rev() {
            let Token { wme, parent, .. } = self.tokens[token];
            (*pair, token) = ([memory.wmes[wme].attribute, memory.wmes[wme].value], parent);
        }
        self.path.unread = (token, wanted - 1);
    }

    /// Makes sure that a match of `depth` steps can be read.
    pub fn make_room(&mut self, depth: Depth) {
        let length = self.path.values.len().max(Place::value(depth).index() + 1);
        self.path.values.resize(length, Val::NONE);
    }

    /// The elements of a match, from its last step to its first. A negation has none.
    #[inline]
    pub fn elements(&self, token: TokenId) -> impl Iterator<Item = WmeId> {
        let parent = |token: &TokenId| self.tokens[*token].parent.some();
        std::iter::successors(token.some(), parent).map(|token| self.tokens[token].wme)
    }

    /// Tells a match of `rule` from any other, and stays the same if that is lost and found again.
    fn signature(&self, memory: &Memory, rule: RuleId, token: TokenId) -> u64 {
        self.elements(token).fold(rule.into(), |hash, wme| Random::derive(hash, memory.wmes[wme].timetag))
    }

    #[inline(always)]
    fn new_token(&mut self, memory: &mut Memory, node: NodeId, parent: TokenId, wme: WmeId) -> TokenId {
        let (handle, element) = (self.tokens.take(), &mut memory.wmes[wme]);
        let next_user = if wme == WmeId::NONE { TokenId::NONE } else { std::mem::replace(&mut element.tokens, handle) };
        let above = &mut self.tokens[parent];
        let (level, operator_level) =
            (above.level.max(element.state_level), above.operator_level.max(element.operator_level));
        let next = std::mem::replace(&mut above.child, handle);
        self.tokens[next].previous = handle;
        self.tokens[next_user].previous_user = handle;
        let token = &mut self.tokens[handle];
        let generation = token.generation;
        *token = Token { node, wme, parent, next, next_user, generation, level, operator_level, ..Token::default() };
        self.work += 1;
        handle
    }

    /// Removes a token and all that extend it. If a negation is the cause, their matches may come back.
    #[inline]
    fn cut(&mut self, memory: &mut Memory, token: TokenId, is_blocked: bool) {
        let Token { parent, next, previous, .. } = self.tokens[token];
        match previous.some() {
            Some(previous) => self.tokens[previous].next = next,
            None => self.tokens[parent].child = next,
        }
        self.tokens[next].previous = previous;
        self.discard(memory, token, is_blocked);
    }

    /// Frees tokens from the top down. Their links stay readable, as none is made meanwhile.
    fn discard(&mut self, memory: &mut Memory, top: TokenId, is_blocked: bool) {
        let mut handle = top;
        loop {
            let token = &mut self.tokens[handle];
            let Token { wme, child, next_user, previous_user, duty, .. } = *token;
            (token.generation, token.duty) = (token.generation.wrapping_add(1), Duty::default());
            if wme != WmeId::NONE {
                match previous_user.some() {
                    Some(previous) => self.tokens[previous].next_user = next_user,
                    None => memory.wmes[wme].tokens = next_user,
                }
                self.tokens[next_user].previous_user = previous_user;
            }
            self.tokens.release(handle);
            match duty {
                Duty::Match(InstanceId::NONE) | Duty::Gate { .. } => {}
                Duty::Match(first) => self.lose_all(memory, handle, first, is_blocked),
                Duty::Block(gate) => self.unblock(gate),
            }
            if child != TokenId::NONE {
                handle = child;
                continue;
            }
            while handle != top && self.tokens[handle].next == TokenId::NONE {
                handle = self.tokens[handle].parent;
            }
            if handle == top {
                return;
            }
            handle = self.tokens[handle].next;
        }
    }

    fn lose_all(&mut self, memory: &Memory, token: TokenId, mut next: InstanceId, is_blocked: bool) {
        while let Some(handle) = next.some() {
            let rule = self.agenda.instances[handle].rule;
            next = self.agenda.instances[handle].next;
            if let (true, true, Some(rule)) = (self.agenda.lose(handle), is_blocked, rule) {
                self.agenda.blocked.insert(self.signature(memory, rule, token), handle);
            }
        }
    }

    #[inline]
    fn unblock(&mut self, gate: TokenId) {
        if let Token { duty: Duty::Gate { blockers, .. }, generation, .. } = &mut self.tokens[gate] {
            *blockers -= 1;
            self.reopened.extend((*blockers == 0).then_some((gate, *generation)));
        }
    }

    /// Rests an instance on a token.
    #[inline]
    fn rest(&mut self, handle: InstanceId, token: TokenId) {
        if let Duty::Match(first) = &mut self.tokens[token].duty {
            let instance = &mut self.agenda.instances[handle];
            (instance.token, instance.next) = (token, std::mem::replace(first, handle));
        }
    }
}

impl<'a> Matching<'a> {
    /// Takes in the changes to memory. Negations reopen last, so that replacing a blocker makes no passing match.
    pub fn update(&mut self) {
        while let Some(wme) = self.memory.removed.pop() {
            while let Some(token) = self.memory.wmes[wme].tokens.some() {
                self.matcher.cut(self.memory, token, false);
            }
        }
        while let Some(wme) = self.memory.added.pop() {
            self.add(wme);
        }
        self.reopen();
    }

    #[inline]
    fn reopen(&mut self) {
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
        for (slot, count) in [slot, any].map(|slot| (slot, self.memory.slots[slot].watchers.len())) {
            if count > 0 {
                self.tell(slot, count, handle);
            }
        }
    }

    /// Offers a new element to the first `count` watchers of a slot.
    fn tell(&mut self, slot: SlotId, count: usize, wme: WmeId) {
        let mut watchers = std::mem::take(&mut self.memory.slots[slot].watchers);
        let (mut kept, network) = (0, self.network);
        for index in 0..count {
            let watcher = watchers[index];
            if self.matcher.is_waiting(&watcher) {
                (watchers[kept], kept) = (watcher, kept + 1);
                let node = &network[self.matcher.tokens[watcher.token].node];
                self.matcher.focus(watcher.token, node.depth);
                self.offer(&node.probes[watcher.probe as usize], watcher.token, node.depth + 1, wme);
            }
        }
        watchers.drain(kept..count);
        let newer = std::mem::replace(&mut self.memory.slots[slot].watchers, watchers);
        if !newer.is_empty() {
            self.memory.slots[slot].watchers.extend(newer);
        }
    }

    #[inline(always)]
    fn value(&mut self, operand: Operand) -> Val {
        match operand {
            Operand::Constant(value) => value,
            Operand::Bound(place) => self.matcher.read(self.memory, place),
        }
    }

    /// Puts an element on the path at `depth`, and gives its value.
    #[inline(always)]
    fn step_to(&mut self, depth: Depth, wme: WmeId) -> Val {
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
            if node.tests.iter().all(|test| self.passes(test)) {
                self.extend(child, node, token, wme);
            }
            next = node.sibling;
        }
    }

    #[inline(always)]
    fn passes(&mut self, test: &Test) -> bool {
        match *test {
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
    fn extend(&mut self, id: NodeId, node: &'a Node, parent: TokenId, wme: WmeId) {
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
    fn watch(&mut self, probe: &'a Probe, index: u32, token: TokenId, depth: Depth) {
        let Some(id) = self.value(probe.address.id).id() else { return };
        let attribute = self.value(probe.address.attribute);
        let slot = self.memory.slot(id, attribute);
        let (slot, matcher) = (&mut self.memory.slots[slot], &*self.matcher);
        if slot.watchers.len() == slot.watchers.capacity() {
            make_room(&mut slot.watchers, matcher);
        }
        slot.watchers.push(Watcher { token, generation: matcher.tokens[token].generation, probe: index });
        if attribute == Val::ANY {
            return self.offer_all(probe, token, depth, id);
        }
        let mut next = slot.first;
        while let Some(wme) = next.some() {
            next = self.memory.wmes[wme].next;
            if self.memory.wmes[wme].status == Status::Matched {
                self.offer(probe, token, depth, wme);
            }
        }
    }

    /// The elements of `id` under `attribute` that the matcher has seen.
    fn seen(&self, id: crate::value::Id, attribute: Val) -> smallvec::SmallVec<[WmeId; 16]> {
        let is_seen = |wme: &WmeId| self.memory.wmes[*wme].status == Status::Matched;
        match attribute {
            Val::ANY => {
                self.memory.entries(id).filter(is_seen).filter(|it| !self.memory.wmes[*it].acceptable).collect()
            }
            _ => self.memory.elements_under(id, attribute).filter(is_seen).collect(),
        }
    }

    #[inline(never)]
    fn offer_all(&mut self, probe: &'a Probe, token: TokenId, depth: Depth, id: crate::value::Id) {
        self.seen(id, Val::ANY).into_iter().for_each(|wme| self.offer(probe, token, depth, wme));
    }

    fn open_gate(&mut self, id: NodeId, parent: TokenId) {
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
    fn carry_on(&mut self, node: &'a Node, token: TokenId) {
        self.explore(node, token);
    }

    fn complete(&mut self, terminal: &Terminal, token: TokenId) {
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

/// Drops the watchers that have gone from a full list, and grows it unless that frees half.
#[inline(never)]
fn make_room(watchers: &mut Vec<Watcher>, matcher: &Matcher) {
    watchers.retain(|watcher| matcher.is_waiting(watcher));
    watchers.reserve_exact(watchers.len().max(2));
}
