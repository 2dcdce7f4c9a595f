//! The matcher: keeps one agent's partial matches up to date as its memory changes.
//!
//! A token is a match of the steps down to one node. It waits in the slots that its node's children look in, so there is
//! no alpha network, and an element that no partial match can use costs one look at an empty list.
//! A negation is a token that counts the matches of its own steps, and has one more child while there are none.
//! Once it breaks a limit it finds no more matches, and says so in [`Matcher::excess`].
//! Never here: what a rule does.

mod agenda;
mod guards;
mod listings;
mod matching;
mod mounting;
mod network;
mod plan;
mod relations;
mod steps;
#[cfg(test)]
mod tests;

pub(crate) use agenda::{Agenda, Instance, InstanceId, Pending, Queue, Stage, Tested};
pub(crate) use matching::Matching;
pub(crate) use network::{Network, NodeId, Persistence, Reach, Terminal};
pub(crate) use plan::{Flaw, Plan, plan};
pub(crate) use relations::{holds, is_memory};
pub(crate) use steps::{Depth, Place};

use crate::arena::{Arena, handle};
use crate::limits::Excess;
use crate::memory::{Level, Memory, WmeId};
use crate::rules::RuleId;
use crate::value::{Id, Val};
use mindwright_core::{Random, Set, share};
use serde::{Deserialize, Serialize};

handle!(TokenId);

/// A token that waits in a slot for one of its node's probes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Watcher {
    token: TokenId,
    generation: u32,
    probe: u32,
    /// The digest of the value that it waits for, or 0 if any may do.
    wanted: u32,
}

impl Watcher {
    #[inline]
    pub fn probe(&self) -> u32 {
        self.probe
    }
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
    /// Identifiers that may now pass a guard on this attribute.
    improved: Vec<(Id, Val)>,
    listings: listings::Listings,
    /// The first token of each justification.
    chains: Vec<(TokenId, InstanceId)>,
    /// How many tokens have been made, and a little more for each long search.
    pub work: u64,
    /// The limits are next looked at when the work gets this far.
    checkpoint: u64,
    /// The limit for which matches have been dropped.
    pub excess: Option<Excess>,
    path: Path,
}

share!(Matcher {
    shared: [agenda],
    own: [tokens, roots, silenced, reopened, improved, listings, chains, work, checkpoint, excess, path]
});

impl Matcher {
    pub fn warm(&self) {
        self.tokens.warm(|token| token.generation);
        self.agenda.instances.warm(|instance| instance.level.into());
    }

    pub fn bytes(&self) -> usize {
        self.tokens.bytes() + self.agenda.instances.bytes()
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

    #[inline(always)]
    fn value(&mut self, memory: &Memory, operand: steps::Operand) -> Val {
        match operand {
            steps::Operand::Constant(value) => value,
            steps::Operand::Bound(place) => self.read(memory, place),
        }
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

    fn children(&self, parent: TokenId) -> impl Iterator<Item = TokenId> {
        std::iter::successors(self.tokens[parent].child.some(), |child| self.tokens[*child].next.some())
    }

    /// Such a child is also among the element's tokens, so the search ends with the shorter of the two lists.
    fn has_child(&self, memory: &Memory, parent: TokenId, node: NodeId, wme: WmeId) -> bool {
        let users = std::iter::successors(memory.wmes[wme].tokens.some(), |user| self.tokens[*user].next_user.some());
        let mut both = self.children(parent).zip(users).flat_map(<[TokenId; 2]>::from).map(|it| &self.tokens[it]);
        both.any(|token| (token.parent, token.node, token.wme) == (parent, node, wme))
    }

    /// Tells a match of `rule` from any other, and stays the same if that is lost and found again.
    fn signature(&self, memory: &Memory, rule: RuleId, token: TokenId) -> u64 {
        self.elements(token).fold(rule.into(), |hash, wme| Random::derive(hash, memory.wmes[wme].timetag))
    }

    #[inline(always)]
    fn new_token(&mut self, memory: &mut Memory, node: NodeId, parent: TokenId, wme: WmeId) -> TokenId {
        let (handle, element) = (self.tokens.take(), &mut memory.wmes[wme]);
        let next_user = if wme == WmeId::NONE { TokenId::NONE } else { std::mem::replace(&mut element.tokens, handle) };
        let (state_level, selected, mut tokens) = (element.state_level, element.operator_level, self.tokens.view());
        let above = &mut tokens[parent];
        let (level, operator_level) = (above.level.max(state_level), above.operator_level.max(selected));
        let next = std::mem::replace(&mut above.child, handle);
        tokens[next].previous = handle;
        tokens[next_user].previous_user = handle;
        let token = &mut tokens[handle];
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
