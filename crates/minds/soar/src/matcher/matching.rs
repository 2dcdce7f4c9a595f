//! Carries changes to memory through the network.

use super::network::{Node, Probe};
use super::steps::{Address, Operand, Test};
use super::{
    Depth, Duty, Matcher, Network, NodeId, Persistence, Reach, Stage, Terminal, Token, TokenId, Watcher, relations,
};
use crate::limits::Excess;
use crate::memory::{Level, Memory, Role, Slot, SlotId, Status, Wme, WmeId};
use crate::rules::RuleId;
use crate::value::{Id, Symbols, Val};
use mindwright_core::Limits;
use smallvec::SmallVec;

/// How many tokens are made between two looks at the limits.
const STRIDE: u64 = 256;
/// Looking at this many elements or watchers counts as much work as making one token.
const LOOKS_PER_TOKEN: usize = 64;

/// What the matcher reads and writes.
pub(crate) struct Matching<'a> {
    pub matcher: &'a mut Matcher,
    pub network: &'a Network,
    pub memory: &'a mut Memory,
    pub symbols: &'a Symbols,
    /// Whether `output warnings` is on.
    pub warns: bool,
    pub limits: &'a Limits,
    /// The matcher's work when this piece of matching began.
    pub work_before: u64,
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
        self.note_improvements();
        while let Some(wme) = self.memory.added.pop() {
            self.add(wme);
        }
        while let Some((id, attribute)) = self.matcher.improved.pop() {
            self.reconsider(id, attribute);
        }
        self.reopen();
    }

    /// Whether matching may go on. Once it may not, no more matches are found, and the agent halts after the wave.
    #[cold]
    fn keeps_to_limits(&mut self) -> bool {
        let (matcher, bytes) = (&mut *self.matcher, self.memory.bytes());
        let excess = Excess::of(self.limits, matcher.work - self.work_before, (bytes + matcher.bytes()) as u64);
        matcher.excess = matcher.excess.or(excess);
        matcher.checkpoint = if matcher.excess.is_some() { 0 } else { matcher.work + STRIDE };
        matcher.excess.is_none()
    }

    /// Counts a search of `looks` items as work, if it is long. Gives whether it may be made.
    #[inline(always)]
    pub(super) fn affords(&mut self, looks: usize) -> bool {
        looks < LOOKS_PER_TOKEN || {
            self.matcher.work += (looks / LOOKS_PER_TOKEN) as u64;
            self.keeps_to_limits()
        }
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
        if !self.affords(watchers.len()) {
            return;
        }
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
        self.matcher.value(self.memory, operand)
    }

    /// The one value that an address takes, if it is bound.
    #[inline(always)]
    pub(super) fn wanted(&mut self, address: Address) -> Option<Val> {
        address.value.map(|place| self.matcher.read(self.memory, place))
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
        if self.matcher.work >= self.matcher.checkpoint && !self.keeps_to_limits() {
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
        let (slot, watchers) = (&mut self.memory.slots[slot], &mut self.memory.room_for_watchers);
        if slot.watchers.len() >= slot.room as usize {
            *watchers += make_room(slot, self.matcher, self.work_before);
        }
        let generation = self.matcher.tokens[token].generation;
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
    pub(super) fn seen(&mut self, id: Id, attribute: Val) -> SmallVec<[WmeId; 16]> {
        let is_seen = |wme: &WmeId| self.memory.wmes[*wme].status == Status::Matched;
        let seen: SmallVec<_> = match attribute {
            Val::ANY => {
                self.memory.entries(id).filter(is_seen).filter(|it| !self.memory.wmes[*it].acceptable).collect()
            }
            _ => self.memory.elements_under(id, attribute).filter(is_seen).collect(),
        };
        if self.affords(seen.len()) { seen } else { SmallVec::new() }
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
            Persistence::IfApplying(reach) => operator_level == level && self.applies(rule, reach, level),
        };
        let instance = self.matcher.agenda.create(Some(rule), level, persists);
        self.matcher.agenda.enlist(instance);
        self.matcher.rest(instance, token);
        if interrupts {
            self.matcher.agenda.interrupter = Some(instance);
        }
    }

    /// Whether the match on the path, which tests the operator at `level`, applies that operator.
    #[inline]
    fn applies(&mut self, rule: RuleId, reach: &Reach, level: Level) -> bool {
        let (operator, memory) = (self.matcher.agenda.levels[usize::from(level)].operator, &*self.memory);
        let is_state = |value: Val| value.id().is_some_and(|id| memory.objects[id].role != Role::Plain);
        if reach.proposers.iter().any(|place| is_state(self.matcher.read(memory, *place))) {
            return false;
        }
        let elaborated = reach.targets.iter().filter(|place| self.matcher.read(memory, **place) == operator).count();
        let changes_more = reach.has_others || elaborated < reach.targets.len();
        // The reference takes o-support from a match that does both only as it warns of that.
        if elaborated > 0 && changes_more && self.warns {
            self.matcher.agenda.mixed.push(rule);
            return false;
        }
        changes_more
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

/// Drops the watchers that have gone from a slot's full list, and grows it unless that frees half. Gives how much it
/// has grown. Each watcher searches the slot, which is counted here for as many as this piece of matching may add.
#[inline(never)]
fn make_room(Slot { watchers, room, size, .. }: &mut Slot, matcher: &mut Matcher, work_before: u64) -> u64 {
    let before = watchers.len();
    watchers.retain(|watcher| matcher.is_waiting(watcher));
    let spare = (before - watchers.len()).max(watchers.len()).max(2);
    watchers.reserve_exact(spare);
    matcher.work += (spare as u64).min(matcher.work - work_before) * u64::from(*size / LOOKS_PER_TOKEN as u32);
    let old = std::mem::replace(room, (watchers.len() + spare) as u32);
    room.saturating_sub(old).into()
}
