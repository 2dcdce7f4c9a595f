//! Guards: tests that look one step ahead, so that no partial match is made for a value that leads nowhere.
//!
//! An identifier that a guard turns away is marked. When it gains what it lacked, the links to it are offered again.

use super::steps::{Operand, Test};
use super::{Matching, Watcher, relations};
use crate::memory::{Role, SlotId, Status, Wme, WmeId};
use crate::production::Relation;
use crate::value::{Id, Val};
use smallvec::SmallVec;

/// So few improvements are not worth searching for repeats.
const FEW: usize = 16;

/// An attribute's bit in [`Object::wanting`](crate::memory::Object::wanting).
#[inline(always)]
fn bit_of(attribute: Val) -> u32 {
    1 << (attribute.digest() >> 27)
}

impl Matching<'_> {
    /// Elements that the matcher has yet to see count too. A state always passes, as links to it are not listed.
    #[inline(always)]
    pub(super) fn passes_guard(&mut self, value: Val, attribute: Operand, relations: &[(Relation, Operand)]) -> bool {
        let Some(id) = value.id() else { return false };
        let attribute = self.value(attribute);
        let (matcher, memory) = (&mut *self.matcher, &*self.memory);
        'elements: for wme in memory.filed(memory.find_slot(id, attribute)) {
            let held = memory.wmes[wme].value;
            for &(relation, operand) in relations {
                if !relations::holds(memory, self.symbols, held, relation, matcher.value(memory, operand)) {
                    continue 'elements;
                }
            }
            return true;
        }
        let object = &mut self.memory.objects[id];
        object.wanting |= bit_of(attribute);
        object.role != Role::Plain
    }

    /// Notes the identifiers to which the new elements give something that a guard has found wanting.
    #[inline]
    pub(super) fn note_improvements(&mut self) {
        for wme in &self.memory.added {
            let Wme { id, attribute, .. } = self.memory.wmes[*wme];
            if self.memory.objects[id].wanting & bit_of(attribute) != 0 {
                self.matcher.improved.push((id, attribute));
            }
        }
        if self.matcher.improved.len() > FEW {
            self.matcher.improved.sort_unstable();
            self.matcher.improved.dedup();
        }
    }

    /// Offers the links to `id` again to the guards that may have turned it away for want of `attribute`.
    #[inline(never)]
    pub(super) fn reconsider(&mut self, id: Id, attribute: Val) {
        let is_seen = |link: &WmeId| self.memory.wmes[*link].status == Status::Matched;
        if self.memory.objects[id].role != Role::Plain {
            return;
        }
        let mut links: SmallVec<[WmeId; 4]> = self.memory.links_to(id).filter(is_seen).collect();
        if self.matcher.listings.are_wanted() {
            links.extend(self.matcher.listings.of(id).filter(is_seen));
        }
        for link in links {
            let Wme { id: owner, slot, acceptable, .. } = self.memory.wmes[link];
            let any = if acceptable { SlotId::NONE } else { self.memory.objects[owner].any };
            let watchers = [slot, any].into_iter().flat_map(|slot| &self.memory.slots[slot].watchers);
            let watchers: SmallVec<[Watcher; 16]> = watchers.copied().collect();
            if !self.affords(watchers.len()) {
                return;
            }
            watchers.into_iter().for_each(|watcher| self.offer_again(watcher, link, attribute));
        }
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
            let guards = |test: &Test| match *test {
                Test::Guard(Operand::Constant(name), _) => name == attribute,
                _ => matches!(test, Test::Guard(..)),
            };
            if node.tests.iter().any(guards) {
                let value = self.step_to(node.depth, link);
                if self.admits(node, value) && !self.matcher.has_child(self.memory, parent, child, link) {
                    self.extend(child, node, parent, link);
                }
            }
            next = node.sibling;
        }
    }
}
