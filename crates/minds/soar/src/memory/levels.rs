//! Keeps each identifier's level true as links come and go, and clears out what no state can reach.
//!
//! An identifier that loses a link is traced backwards to its state, which takes a few steps however large memory is.

use super::{Level, Memory, Role, Wme, WmeId};
use crate::value::Id;
use serde::{Deserialize, Serialize};

/// The level of an identifier while nothing is known to reach it.
const ADRIFT: Level = Level::MAX;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Levels {
    /// Identifiers that are linked from a higher level than their own, with that level.
    rising: Vec<(Id, Level)>,
    /// Identifiers that may have lost their last link from their own level.
    suspects: Vec<Id>,
    /// Those that have, with that level.
    fallen: Vec<(Id, Level)>,
    /// Each round and each search has a stamp of its own. A round's stamp marks what is known to be reached.
    stamp: u64,
    #[serde(skip)]
    trail: Vec<(Id, WmeId)>,
    #[serde(skip)]
    visited: Vec<Id>,
}

impl Levels {
    #[inline]
    pub fn are_settled(&self) -> bool {
        self.rising.is_empty() && self.suspects.is_empty() && self.fallen.is_empty()
    }
}

impl Memory {
    /// Notes that `wme`, whose identifier is at `level`, leads to `target`. Links to states do not count.
    #[inline]
    pub(super) fn link(&mut self, wme: WmeId, level: Level, target: Id) {
        let object = &mut self.objects[target];
        if object.role == Role::Plain {
            let next = std::mem::replace(&mut object.links, wme);
            (self.wmes[wme].next_link, self.wmes[next].previous_link) = (next, wme);
            self.raise(target, level);
        }
    }

    /// Brings `id` up to `level` when levels are next settled.
    #[inline]
    pub fn raise(&mut self, id: Id, level: Level) {
        if level < self.objects[id].level {
            self.levels.rising.push((id, level));
        }
    }

    #[inline]
    pub(super) fn unlink(&mut self, wme: WmeId, from: Id, target: Id) {
        if self.objects[target].role != Role::Plain {
            return;
        }
        let Wme { next_link, previous_link, .. } = self.wmes[wme];
        match previous_link.some() {
            Some(previous) => self.wmes[previous].next_link = next_link,
            None => self.objects[target].links = next_link,
        }
        self.wmes[next_link].previous_link = previous_link;
        if self.objects[from].level <= self.objects[target].level {
            self.levels.suspects.push(target);
        }
    }

    /// The elements whose value is `id`, latent ones too. There are none for a state.
    pub fn links_to(&self, id: Id) -> impl Iterator<Item = WmeId> {
        std::iter::successors(self.objects[id].links.some(), |wme| self.wmes[*wme].next_link.some())
    }

    /// Removes a state's elements. What only they reached goes when levels are next settled.
    pub fn end_state(&mut self, id: Id) {
        self.objects[id].role = Role::Ended;
        self.clear(id);
    }

    fn clear(&mut self, id: Id) {
        let mut next = self.objects[id].slots;
        while let Some(slot) = next.some() {
            while let Some(wme) = self.slots[slot].first.some() {
                self.remove(wme);
            }
            next = self.slots[slot].next;
        }
    }

    #[inline]
    pub fn settle_levels(&mut self) {
        if !self.levels.rising.is_empty() {
            self.promote();
        }
        if !self.levels.suspects.is_empty() {
            self.demote();
        }
    }

    fn promote(&mut self) {
        let mut rising = std::mem::take(&mut self.levels.rising);
        while let Some((id, level)) = rising.pop() {
            let object = &mut self.objects[id];
            if level < object.level && object.role == Role::Plain {
                object.level = level;
                self.each_child(id, |child| rising.push((child, level)));
            }
        }
        self.levels.rising = rising;
    }

    #[inline]
    fn each_child(&self, id: Id, mut visit: impl FnMut(Id)) {
        for slot in self.slots_of(id) {
            self.filed(slot).filter_map(|wme| self.wmes[wme].value.id()).for_each(&mut visit);
        }
    }

    fn demote(&mut self) {
        self.levels.stamp += 1;
        let reached = self.levels.stamp;
        let mut fallen = std::mem::take(&mut self.levels.fallen);
        while let Some(id) = self.levels.suspects.pop() {
            let &super::Object { level, stamp, links, .. } = &self.objects[id];
            if level == ADRIFT || stamp == reached {
                continue;
            }
            if links == WmeId::NONE {
                // Nothing can rescue it, and clearing it makes suspects of its children.
                self.clear(id);
            } else if !self.trace_back(id, level, reached) {
                self.let_fall(level, &mut fallen);
            }
        }
        for &(id, _) in &fallen {
            let highest = self.links_to(id).map(|link| self.objects[self.wmes[link].id].level).min();
            self.raise(id, highest.unwrap_or(ADRIFT));
        }
        self.promote();
        for &(id, _) in &fallen {
            if self.objects[id].level == ADRIFT {
                self.clear(id);
            }
        }
        self.levels.suspects.clear();
        for (id, level) in fallen.drain(..) {
            if self.objects[id].level == ADRIFT {
                self.objects[id].level = level;
            }
        }
        self.levels.fallen = fallen;
    }

    /// Sets adrift all that a failed search visited.
    fn let_fall(&mut self, level: Level, fallen: &mut Vec<(Id, Level)>) {
        let mut suspects = std::mem::take(&mut self.levels.suspects);
        while let Some(id) = self.levels.visited.pop() {
            self.objects[id].level = ADRIFT;
            fallen.push((id, level));
            let is_peer = |child: &Id| self.objects[*child].level == level && self.objects[*child].role == Role::Plain;
            self.each_child(id, |child| suspects.extend(Some(child).filter(is_peer)));
        }
        self.levels.suspects = suspects;
    }

    /// Whether links within `level` lead from its state to `start`.
    fn trace_back(&mut self, start: Id, level: Level, reached: u64) -> bool {
        let Levels { stamp, trail, visited, .. } = &mut self.levels;
        *stamp += 1;
        visited.clear();
        let mut next = Some(start);
        loop {
            if let Some(id) = next.take() {
                self.objects[id].stamp = *stamp;
                trail.push((id, self.objects[id].links));
                visited.push(id);
            }
            let Some((_, link)) = trail.last_mut() else { return false };
            let Some(wme) = link.some().map(|link| &self.wmes[link]) else {
                trail.pop();
                continue;
            };
            *link = wme.next_link;
            let parent = &self.objects[wme.id];
            if parent.level == level && (parent.role == Role::State || parent.stamp == reached) {
                trail.drain(..).for_each(|(id, _)| self.objects[id].stamp = reached);
                return true;
            }
            next = (parent.level == level && parent.stamp != *stamp).then_some(wme.id);
        }
    }
}
