//! Reads a query's cues out of working memory, as a graph of clauses whose leaves are scored.

use super::query::{Budget, Exhausted};
use crate::memory::{Memory, Wme, WmeId};
use crate::value::{Id, Val};
use mindwright_core::Map;
use smallvec::SmallVec;

/// The object that stands for the top state. Both cues hang from it.
pub(super) const ROOT: usize = 0;

/// One element of a cue.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clause {
    /// The object that has it, and its place among that object's clauses.
    pub parent: usize,
    pub place: usize,
    pub attribute: Val,
    pub value: Val,
    /// The object that it leads to. A leaf has none: its value is a constant, or an identifier with no elements.
    pub child: Option<usize>,
    pub is_negative: bool,
}

#[derive(Debug, Default)]
pub(super) struct Object {
    pub clauses: SmallVec<[usize; 4]>,
    /// The clauses that lead to it.
    pub entrances: SmallVec<[usize; 2]>,
    /// Whether the path that is being read runs through it.
    is_on_path: bool,
}

#[derive(Debug, Default)]
pub(super) struct Cue {
    pub clauses: Map<WmeId, Clause>,
    pub objects: Map<Id, Object>,
}

enum Step {
    Enter(WmeId),
    /// The elements of its value have been read.
    Leave(WmeId, usize),
}

impl Cue {
    /// An element that closes a cycle is left out, and so is one that leads only to such elements.
    pub fn read(memory: &Memory, wanted: Id, unwanted: Option<Id>, budget: &mut Budget) -> Result<Cue, Exhausted> {
        let mut cue = Cue::default();
        let tops = || std::iter::once(wanted).chain(unwanted);
        tops().for_each(|top| cue.objects.entry(top).or_default().is_on_path = true);
        for (top, is_negative) in tops().zip([false, true]) {
            let mut steps: Vec<Step> = memory.elements(top).map(Step::Enter).collect();
            while let Some(step) = steps.pop() {
                budget.spend(1)?;
                let (wme, child) = match step {
                    Step::Enter(wme) if cue.closes_cycle(memory, wme) || cue.clauses.contains_key(&wme) => continue,
                    Step::Enter(wme) if cue.descend(memory, wme, &mut steps) => continue,
                    Step::Enter(wme) => (wme, None),
                    Step::Leave(wme, child) if cue.ascend(memory, child) => (wme, Some(child)),
                    Step::Leave(..) => continue,
                };
                let Wme { id, attribute, value, .. } = memory.wmes[wme];
                let parent = cue.objects.get_index_of(&id).filter(|_| id != top).unwrap_or(ROOT);
                let place = cue.objects[parent].clauses.len();
                cue.add(wme, Clause { parent, place, attribute, value, child, is_negative });
            }
        }
        Ok(cue)
    }

    fn closes_cycle(&self, memory: &Memory, wme: WmeId) -> bool {
        memory.wmes[wme].value.id().and_then(|id| self.objects.get(&id)).is_some_and(|object| object.is_on_path)
    }

    /// Plans to read the elements of `wme`'s value. Gives whether it has any.
    fn descend(&mut self, memory: &Memory, wme: WmeId, steps: &mut Vec<Step>) -> bool {
        let Some(id) = memory.wmes[wme].value.id().filter(|id| memory.elements(*id).next().is_some()) else {
            return false;
        };
        let entry = self.objects.entry(id);
        steps.push(Step::Leave(wme, entry.index()));
        entry.or_default().is_on_path = true;
        steps.extend(memory.elements(id).map(Step::Enter));
        true
    }

    /// Takes an object off the path. Gives whether it has a clause that leads away from the path.
    fn ascend(&mut self, memory: &Memory, object: usize) -> bool {
        let mut elements = self.objects[object].clauses.iter().filter_map(|clause| self.clauses.get_index(*clause));
        let leads_on = elements.any(|(wme, _)| !self.closes_cycle(memory, *wme));
        self.objects[object].is_on_path = false;
        leads_on
    }

    fn add(&mut self, wme: WmeId, clause: Clause) {
        let (index, _) = self.clauses.insert_full(wme, clause);
        self.objects[clause.parent].clauses.push(index);
        if let Some(child) = clause.child {
            self.objects[child].entrances.push(index);
        }
    }

    /// The leaves, each with its index and element.
    pub fn leaves(&self) -> impl Iterator<Item = (usize, WmeId, &Clause)> {
        let clauses = self.clauses.iter().enumerate();
        clauses.filter(|(_, (_, clause))| clause.child.is_none()).map(|(index, (wme, clause))| (index, *wme, clause))
    }
}
