//! Adds rules and justifications to a running matcher, and takes them out.

use super::network::{Graft, NodeId, Terminal};
use super::steps::{Step, reach};
use super::{Duty, Instance, InstanceId, Matcher, Matching, Network, Stage, TokenId, plan};
use crate::agent::Agent;
use crate::memory::{Memory, Status, WmeId};
use crate::production::Condition;
use crate::rules::RuleId;

impl Matcher {
    /// The tokens at `node`.
    fn tokens_at(&self, network: &Network, node: NodeId) -> Vec<TokenId> {
        let mut way: Vec<NodeId> = network.ancestry(node).collect();
        let root = way.pop();
        let mut found: Vec<TokenId> =
            self.roots.iter().copied().filter(|it| Some(self.tokens[*it].node) == root).collect();
        while let Some(node) = way.pop().filter(|_| !found.is_empty()) {
            found = found
                .iter()
                .flat_map(|parent| self.children(*parent))
                .filter(|child| self.tokens[*child].node == node)
                .collect();
        }
        found
    }

    /// The instances that rest on `token`.
    fn instances_on(&self, token: TokenId) -> impl Iterator<Item = InstanceId> {
        let first = if let Duty::Match(first) = self.tokens[token].duty { first.some() } else { None };
        std::iter::successors(first, |instance| self.agenda.instances[*instance].next.some())
    }

    /// Takes an instance off its token, if it has one, as if it had lost its match.
    pub fn dismiss(&mut self, instance: InstanceId) {
        let Some(token) = self.agenda.instances[instance].token.some() else { return };
        let others: Vec<InstanceId> = self.instances_on(token).filter(|other| *other != instance).collect();
        self.tokens[token].duty = Duty::default();
        others.into_iter().rev().for_each(|other| self.rest(other, token));
        self.agenda.lose(instance);
    }

    /// Frees the tokens and nodes of each justification that `is_over`.
    pub fn dismantle(&mut self, network: &mut Network, memory: &mut Memory, is_over: impl Fn(&Instance) -> bool) {
        let mut chains = std::mem::take(&mut self.chains);
        chains.retain(|&(first, instance)| {
            let (ends, root) = (is_over(&self.agenda.instances[instance]), self.tokens[first].node);
            if ends {
                self.cut(memory, first, false);
                root.some().filter(|root| !network.is_shared(*root)).into_iter().for_each(|root| network.release(root));
            }
            !ends
        });
        self.chains = chains;
    }

    /// Drops every match, and keeps what it knows of the rules.
    pub fn restart(&mut self, network: &mut Network, memory: &mut Memory) {
        self.dismantle(network, memory, |_| true);
        let (silenced, path) = (std::mem::take(&mut self.silenced), std::mem::take(&mut self.path));
        *self = Matcher { silenced, path, listings: self.listings.emptied(), ..Matcher::default() };
    }
}

impl Matching<'_> {
    /// Starts matching from each root that has no token yet.
    pub fn plant_roots(&mut self) {
        for &root in &self.network.roots[self.matcher.roots.len()..] {
            let token = self.matcher.new_token(self.memory, root, TokenId::NONE, WmeId::NONE);
            self.matcher.roots.push(token);
            self.matcher.focus(token, 0);
            self.carry_on(&self.network[root], token);
        }
    }

    /// Finds the matches that a new part of the network has.
    fn fill(&mut self, at: NodeId, graft: Graft) {
        let node = &self.network[at];
        for token in self.matcher.tokens_at(self.network, at) {
            self.matcher.focus(token, node.depth);
            match graft {
                Graft::Probe(index) => self.watch(&node.probes[index as usize], index, token, node.depth + 1),
                Graft::Gate(gate) => self.open_gate(gate, token),
                Graft::Terminal => node.terminals.last().into_iter().for_each(|it| self.complete(it, token)),
                Graft::Child(index, constant, child) => {
                    let (address, below) = (node.probes[index as usize].address, &self.network[child]);
                    let Some(id) = self.value(address.id).id() else { continue };
                    let (attribute, wanted) = (self.value(address.attribute), constant.or(self.wanted(address)));
                    for wme in self.seen(id, attribute) {
                        let value = self.step_to(below.depth, wme);
                        if wanted.is_none_or(|it| it == value) && self.admits(below, value) {
                            self.extend(child, below, token, wme);
                        }
                    }
                }
            }
        }
        self.reopen();
    }
}

impl Agent {
    #[inline]
    pub(crate) fn matching(&mut self) -> Matching<'_> {
        Matching {
            work_before: self.matcher.work,
            limits: &self.limits,
            matcher: &mut self.matcher,
            network: &self.network,
            memory: &mut self.memory,
            symbols: &self.symbols,
            warns: self.trace.is_on(crate::trace::Topic::Warnings),
        }
    }

    /// Puts a rule in the network, finds its matches, and gives the node where it ends.
    pub(crate) fn mount(&mut self, steps: Vec<Step>, terminal: Terminal) -> NodeId {
        let own = self.network.roots.last().copied().filter(|root| !self.network.is_shared(*root));
        let root = own.unwrap_or_else(|| {
            let root = self.network.new_root();
            self.network.roots.push(root);
            self.matching().plant_roots();
            root
        });
        self.matcher.make_room(reach(&steps));
        self.matching().start_listings(&steps);
        let (end, (at, graft)) = self.network.insert(root, steps, terminal);
        self.matching().fill(at, graft);
        end
    }

    /// Takes a rule out of the network. Those of its instances that have fired wait to be retracted.
    pub(crate) fn unmount(&mut self, rule: RuleId, end: NodeId) {
        for instance in self.matches_of(rule) {
            self.matcher.dismiss(instance);
        }
        if self.network.is_shared(end) {
            self.matcher.silenced.insert(rule);
        } else if let Some(unused) = self.network.detach(end, rule) {
            for token in self.matcher.tokens_at(&self.network, unused) {
                self.matcher.cut(&mut self.memory, token, false);
            }
            self.network.release(unused);
        }
    }

    /// The present matches of a rule that has not been excised, whether or not they have fired.
    pub(crate) fn matches_of(&self, rule: RuleId) -> Vec<InstanceId> {
        let tokens = self.matcher.tokens_at(&self.network, self.rules[rule].end);
        let all = tokens.into_iter().flat_map(|token| self.matcher.instances_on(token));
        all.filter(|instance| self.matcher.agenda.instances[*instance].rule == Some(rule)).collect()
    }

    /// The partial matches of a rule at each depth, from 0 to its last.
    pub(crate) fn partial_matches(&self, rule: RuleId) -> Vec<Vec<TokenId>> {
        let mut all: Vec<_> = self
            .network
            .ancestry(self.rules[rule].end)
            .map(|node| self.matcher.tokens_at(&self.network, node))
            .collect();
        all.reverse();
        all
    }

    /// Marks the match of a new chunk that has exactly these elements, one for each of its patterns, as having fired.
    /// Its preferences are then the caller's to make.
    pub(crate) fn refract(&mut self, rule: RuleId, elements: &[WmeId]) -> Option<InstanceId> {
        let instance =
            self.matches_of(rule).into_iter().find(|instance| self.matched_by(*instance)[..] == *elements)?;
        self.matcher.agenda.delist(instance);
        Some(instance)
    }

    /// Rests a new instance on these elements and negations, so that it is retracted once they fail. The negations
    /// name identifiers by constants, and have `variables` of their own. Gives false if they do not hold now.
    pub(crate) fn justify(
        &mut self,
        instance: InstanceId,
        elements: &[WmeId],
        negations: &[Condition],
        variables: usize,
    ) -> bool {
        if elements.iter().any(|wme| self.memory.wmes[*wme].status != Status::Matched) {
            return false;
        }

        let mut root = NodeId::NONE;
        if !negations.is_empty() {
            let Ok(plan) = plan(negations, variables, &self.rules.multiple) else { return false };
            root = self.network.new_root();
            self.matcher.make_room(reach(&plan.steps));
            self.matching().start_listings(&plan.steps);
            self.network.insert(root, plan.steps, Terminal::Justification(instance));
        }
        // A chain of tokens that wait for nothing ties it to its elements.
        let first = self.matcher.new_token(&mut self.memory, root, TokenId::NONE, WmeId::NONE);
        let link = |parent, wme: &WmeId| self.matcher.new_token(&mut self.memory, root, parent, *wme);
        let last = elements.iter().fold(first, link);
        self.matcher.agenda.instances[instance].stage = Stage::Fired;
        self.matcher.chains.push((first, instance));
        let mut matching = self.matching();
        match root.some() {
            Some(root) => {
                matching.matcher.focus(last, 0);
                matching.carry_on(&matching.network[root], last);
            }
            None => matching.matcher.rest(instance, last),
        }
        let holder = &mut self.matcher.agenda.instances[instance];
        let holds = holder.token != TokenId::NONE;
        holder.stage = if holds { Stage::Fired } else { Stage::Over };
        holds
    }
}
