//! Connects a draft: every condition and action of a chunk must hang from a state.
//!
//! One may not, if it concerns an earlier result that the substate reached by a link of its own. Conditions are then
//! added for a path that working memory now has.

use super::draft::{Draft, Ground};
use crate::agent::Agent;
use crate::memory::{Level, PreferenceId, Role, WmeId};
use crate::production::{Action, Expression, Term};
use crate::value::{Id, Val};
use mindwright_core::{Map, Set};

impl Draft {
    fn identifier(&self, term: Term) -> Id {
        let value = match term {
            Term::Variable(variable) => self.values[variable as usize],
            Term::Constant(value) => value,
        };
        value.id().unwrap_or_default()
    }

    /// Marks the states that the conditions start from, and puts each condition after one that leads to it.
    /// Gives the other identifiers that conditions or actions start from.
    pub fn arrange(&mut self, agent: &Agent) -> Vec<Term> {
        let mut by_owner = Map::<Term, Vec<usize>>::default();
        self.grounds.keys().enumerate().for_each(|(place, terms)| by_owner.entry(terms[0]).or_default().push(place));
        let targets: Set<Term> = self.grounds.keys().flat_map(|terms| [terms[1], terms[2]]).collect();
        let object = |term: Term| &agent.memory.objects[self.identifier(term)];
        let mut starts: Vec<Term> = by_owner.keys().copied().collect();
        starts
            .sort_by_key(|it| (targets.contains(it), object(*it).role != Role::State, Level::MAX - object(*it).level));
        let (mut reached, mut arranged, mut loose) = (Set::default(), Map::default(), Vec::new());
        for start in starts {
            let (mut next, is_new) = reached.insert_full(start);
            let mut is_state = object(start).role == Role::State;
            loose.extend((is_new && !is_state).then_some(start));
            while let Some(&owner) = reached.get_index(next).filter(|_| is_new) {
                for (terms, ground) in
                    by_owner.get(&owner).into_iter().flatten().filter_map(|it| self.grounds.get_index(*it))
                {
                    arranged.insert(*terms, Ground { is_state: std::mem::take(&mut is_state), ..*ground });
                    reached.extend(&terms[1..]);
                }
                next += 1;
            }
        }
        self.grounds = arranged;
        loose.extend(self.loose_actions(reached));
        loose
    }

    /// The identifiers that actions change, and that neither conditions nor other actions lead to.
    fn loose_actions(&self, mut reached: Set<Term>) -> Set<Term> {
        let mut owners = Set::default();
        let term = |expression: &Expression| if let Expression::Term(term) = expression { Some(*term) } else { None };
        for action in &self.actions {
            if let Action::Prefer { fields: [id, attribute, value], referent, .. } = action {
                owners.extend(term(id));
                reached.extend(
                    [attribute, value].into_iter().chain(referent).filter_map(term).filter(|it| Some(*it) != term(id)),
                );
            }
        }
        owners.retain(|owner| !reached.contains(owner));
        owners
    }

    /// Adds conditions that lead to the `loose` identifiers of a chunk that is learnt at `level`.
    pub fn repair(&mut self, agent: &Agent, loose: &[Term], level: Level) {
        let memory = &agent.memory;
        let mentioned = self.grounds.keys().flat_map(|terms| [terms[0], terms[2]]);
        let mut terms: Map<Id, Term> = mentioned.map(|term| (self.identifier(term), term)).collect();
        let highest = loose.iter().map(|term| memory.objects[self.identifier(*term)].level).min().unwrap_or(level);
        let untested = (highest + 1..level).filter(|level| !terms.contains_key(&agent.state(*level).id));
        let mut links: Set<WmeId> = untested.map(|level| agent.state(level + 1).superstate).collect();
        let tested: Set<WmeId> = self.grounds.values().map(|ground| ground.tested.wme).collect();
        for &term in loose {
            let id = self.identifier(term);
            terms.insert(id, term);
            let path = agent.path_to(id, true).or_else(|| agent.path_to(id, false)).unwrap_or_default();
            links.extend(path.into_iter().filter(|wme| !tested.contains(wme) || memory.wmes[*wme].value == id.into()));
        }
        for link in links {
            let wme = &memory.wmes[link];
            let key = wme.triple().map(|value: Val| match value.id() {
                Some(id) => *terms.entry(id).or_insert_with(|| Term::Variable(self.new_variable(value))),
                None => Term::Constant(value),
            });
            let ground = Ground { tested: agent.as_tested(link), acceptable: wme.acceptable, is_state: false };
            self.grounds.entry(key).or_insert(ground);
        }
    }
}

impl Agent {
    /// Elements that lead to `goal` from the state that it belongs to, if need be only those that rules have made.
    fn path_to(&self, goal: Id, made_by_rules: bool) -> Option<Vec<WmeId>> {
        let memory = &self.memory;
        let start = self.states.get(usize::from(memory.objects[goal].level).checked_sub(1)?)?.id;
        let (mut came_by, mut left) = (Map::from_iter([(start, WmeId::NONE)]), vec![start]);
        while !came_by.contains_key(&goal) {
            for link in memory.elements(left.pop()?) {
                let wme = &memory.wmes[link];
                let is_allowed = !made_by_rules || wme.support != PreferenceId::NONE && !wme.acceptable;
                if let Some(next) = wme.value.id().filter(|next| is_allowed && !came_by.contains_key(next)) {
                    came_by.insert(next, link);
                    left.push(next);
                }
            }
        }
        Some(std::iter::successors(came_by[&goal].some(), |link| came_by[&memory.wmes[*link].id].some()).collect())
    }
}
