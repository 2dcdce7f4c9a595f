//! Puts a kept [`Structure`] into a new agent, in its first step, once it has been told its percepts.
//!
//! Elaborations run in between, since some of it hangs from identifiers that they derive.

use super::Pause;
use super::structure::{Derivation, Origin, Structure, Tenure};
use super::wiring::Wired;
use crate::agent::Agent;
use crate::arena::Handle;
use crate::cycle::Phase;
use crate::matcher::Stage;
use crate::memory::{Preference, Source, TOP, WmeId};
use crate::value::{Id, Val};
use mindwright_core::{Change, Diagnostic, Map, Set, Step};

impl Wired<'_> {
    /// Takes the first news after an adoption.
    #[cold]
    pub fn take_over(&mut self, step: &mut Step<'_>) {
        let Some(mut kept) = self.agent.body.inherited.take() else { return };
        let ending = |change: &Change| if let Change::Ended { action, .. } = change { Some(*action) } else { None };
        let (endings, news): (Vec<&Change>, Vec<&Change>) = step.changes.iter().partition(|it| ending(it).is_some());
        news.into_iter().for_each(|change| self.sense(change, step.role, step.symbols));
        let ended = std::collections::BTreeSet::from_iter(step.changes.iter().filter_map(ending));
        let is_busy = kept.running.iter().any(|(action, _)| !ended.contains(action));
        // Once the world has answered, its news may have blinked the proposal away, which retelling does not show.
        kept.operator.take_if(|_| !is_busy);
        kept.forget_proposals();
        self.agent.graft(&mut kept, step);
        endings.into_iter().for_each(|change| self.sense(change, step.role, step.symbols));
        let waits = kept.has_acted && step.waiting_since.is_none() && !self.agent.body.running.is_empty();
        self.agent.body.pause = waits.then_some(Pause::Acted);
    }
}

impl Agent {
    fn graft(&mut self, kept: &mut Structure, step: &mut Step<'_>) {
        let fixtures = self.fixtures();
        for node in &mut kept.nodes {
            let id = match node.origin {
                Origin::Fixture(place) => fixtures.get(usize::from(place)).copied().unwrap_or_default(),
                Origin::Object(object) => self.body.things.get(&object).map_or(Id::NONE, |thing| thing.id),
                Origin::Made | Origin::Derived(_) => Id::NONE,
            };
            if let (Origin::Object(_), Some(id)) = (&node.origin, id.some()) {
                self.memory.objects[id].memory = node.memory;
            }
            self.body.grafted.push(id);
        }
        self.put_back(kept, false);
        self.settle();
        self.body.read_up_to = self.memory.timetag;
        for _ in 0..self.settings.max_elaborations {
            self.derive();
            let has_found = self.find_derived(kept);
            if !(self.put_back(kept, false) | self.reselect(kept) | has_found) {
                break;
            }
        }
        self.put_back(kept, true);
        self.derive();
        self.refract_fired(&kept.fired);
        for &(action, [attribute, value]) in &kept.running {
            match self.placed(attribute).zip(self.placed(value)).and_then(|it| self.element(self.io.output, it)) {
                Some(command) => self.body.running.push((action, command)),
                None => step.cancel(action),
            }
        }
        self.warn_of_orphans(kept, step);
        self.body.grafted = Vec::new();
    }

    /// What a value of the structure is here, unless it is a node that has no identifier yet.
    fn placed(&self, value: Val) -> Option<Val> {
        value.id().map_or(Some(value), |node| Some(self.body.grafted[node.index()].some()?.into()))
    }

    fn element(&self, id: Id, (attribute, value): (Val, Val)) -> Option<WmeId> {
        self.memory.elements_under(id, attribute).find(|wme| self.memory.wmes[*wme].value == value)
    }

    /// Runs the elaborations of a proposal phase, outside any decision.
    fn derive(&mut self) {
        if self.cycle.halt.is_none() {
            self.run_phase(false);
            self.run_until(Phase::Decide);
        }
        (self.cycle.phase, self.cycle.is_interrupted) = (Phase::Input, false);
    }

    /// Adds the elements whose identifiers are here. Until `is_last`, one that leads to a derived node waits for that.
    /// Gives whether there were any.
    fn put_back(&mut self, kept: &mut Structure, is_last: bool) -> bool {
        let (Structure { nodes, elements, .. }, mut has_added) = (kept, false);
        loop {
            let before = elements.len();
            elements.retain(|&([owner, attribute, value], tenure)| {
                let waits = |part: Val| {
                    self.placed(part).is_none()
                        && part.id().is_some_and(|node| matches!(nodes[node.index()].origin, Origin::Derived(_)))
                };
                let is_ready = is_last || !(waits(attribute) || waits(value));
                let Some(id) = self.placed(owner).and_then(Val::id).filter(|_| is_ready) else { return true };
                let [attribute, value] = [attribute, value].map(|part| {
                    self.placed(part).unwrap_or_else(|| {
                        let index = part.id().unwrap_or_default().index();
                        let new = self.memory.new_id(nodes[index].letter, TOP);
                        (self.memory.objects[new].memory, self.body.grafted[index]) = (nodes[index].memory, new);
                        new.into()
                    })
                });
                self.restore_element(id, attribute, value, tenure);
                false
            });
            if elements.len() == before {
                return has_added;
            }
            has_added = true;
        }
    }

    fn restore_element(&mut self, id: Id, attribute: Val, value: Val, tenure: Tenure) {
        if tenure == Tenure::Support {
            let instance = self.matcher.agenda.create(None, TOP, true);
            let preference = self.record(instance, Preference { id, attribute, value, ..Preference::default() });
            self.assert(preference);
        } else {
            let wme = self.memory.add(id, attribute, value, Source::Input);
            self.body.passing.extend((tenure == Tenure::Passing).then_some(wme));
        }
    }

    /// Gives derived nodes the identifiers that rules have now made in their place. Gives whether there were any.
    fn find_derived(&mut self, kept: &Structure) -> bool {
        let (mut taken, mut has_found) = (Set::from_iter(self.body.grafted.iter().copied()), false);
        for (index, node) in kept.nodes.iter().enumerate() {
            if let (Origin::Derived(derivation), Id::NONE) = (&node.origin, self.body.grafted[index])
                && let Some(id) = self.counterpart(derivation, &taken)
            {
                (self.body.grafted[index], has_found) = (id, taken.insert(id));
            }
        }
        has_found
    }

    /// An only child is taken whatever its marks, unless it is an operator or a command, which are what they say.
    fn counterpart(&self, derivation: &Derivation, taken: &Set<Id>) -> Option<Id> {
        let &Derivation { parent, attribute, is_proposal, ref marks } = derivation;
        let parent = self.body.grafted[parent.index()].some()?;
        let slot = if is_proposal { Val::PROPOSALS } else { attribute };
        let children = || self.memory.values(parent, slot).filter_map(Val::id);
        let marks: Vec<Vec<Val>> =
            marks.iter().filter_map(|it| it.iter().map(|it| self.placed(*it)).collect()).collect();
        let is_only = !is_proposal && parent != self.io.output && children().nth(1).is_none();
        children().find(|id| !taken.contains(id) && (is_only || marks.iter().all(|mark| self.bears(*id, mark))))
    }

    /// Whether a path of attributes leads from `id` to the value that ends the `mark`.
    fn bears(&self, id: Id, mark: &[Val]) -> bool {
        match mark {
            [attribute, value] => self.element(id, (*attribute, *value)).is_some(),
            [attribute, rest @ ..] => {
                self.memory.values(id, *attribute).filter_map(Val::id).any(|it| self.bears(it, rest))
            }
            [] => false,
        }
    }

    /// Selects the operator that was selected, once it is proposed again. The decision is undone if it no longer holds.
    fn reselect(&mut self, kept: &mut Structure) -> bool {
        let operator = kept.operator.and_then(|operator| self.placed(operator));
        let proposal = operator.and_then(|operator| self.element(self.state(TOP).id, (Val::PROPOSALS, operator)));
        let Some(proposal) = proposal else { return false };
        self.seat_operator(TOP, self.memory.wmes[proposal].support);
        self.stir_state(TOP);
        kept.operator = None;
        true
    }

    /// Keeps the o-supported matches that had fired from firing again.
    fn refract_fired(&mut self, fired: &[u64]) {
        let mut counts = Map::<u64, u32>::default();
        fired.iter().for_each(|signature| *counts.entry(*signature).or_default() += 1);
        let queue = &mut self.matcher.agenda.levels[usize::from(TOP)].firings[1];
        for instance in Vec::from_iter(std::iter::from_fn(|| queue.pop())).into_iter().rev() {
            match self.signature_of(instance).and_then(|signature| counts.get_mut(&signature)) {
                Some(count @ 1..) => {
                    (*count, self.matcher.agenda.instances[instance].stage) = (*count - 1, Stage::Fired)
                }
                _ => self.matcher.agenda.enlist(instance),
            }
        }
    }

    fn warn_of_orphans(&self, kept: &Structure, step: &mut Step<'_>) {
        for ([owner, ..], _) in kept.elements.iter().filter(|(_, tenure)| *tenure == Tenure::Support) {
            if let Origin::Derived(it) = &kept.nodes[owner.id().unwrap_or_default().index()].origin {
                let (role, attribute) = (&step.role.name, self.show(it.attribute));
                step.warnings.push(Diagnostic::warning(format!(
                    "the new mind of a `{role}` dropped what was kept under `^{attribute}`, which no rule derived again"
                )));
            }
        }
    }
}
