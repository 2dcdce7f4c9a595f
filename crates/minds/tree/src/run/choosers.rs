//! Nodes that choose a child by its score: the utility selector and the weighted random choice.
//!
//! Each is engaged while a child runs. A child's outcome says that it has been tried.

use super::{Run, Stop, Ticked};
use crate::tree::Status::{self, Failure, Idle, Running, Skipped, Success};
use crate::tree::{Node, Port};

impl Run<'_, '_> {
    /// `None` for a child that has been tried, or whose score has no value.
    fn score(&mut self, child: usize) -> Result<Option<f64>, Stop> {
        let node = &self.tree.nodes[child];
        self.spend_on(child, node.cost)?;
        match node.conditions.as_ref().and_then(|conditions| conditions.score.as_ref()) {
            _ if self.marks[child].outcome != Idle => Ok(None),
            _ if self.is_traced => self.score_traced(child),
            Some(script) => self.measure(script),
            None => Ok(Some(1.0)),
        }
    }

    fn running_child(&self, id: usize, node: &Node) -> Option<usize> {
        self.marks[id].is_engaged.then(|| (node.first + self.marks[id].count) as usize)
    }

    /// Ticks a chosen child, and gives the chooser's status if that settles it.
    fn try_child(&mut self, id: usize, node: &Node, child: usize) -> Result<Option<Status>, Stop> {
        let before = self.running_child(id, node);
        match self.tick(child)? {
            Success => self.finish(id, node).map(|()| Some(Success)),
            Running => {
                before.filter(|before| *before != child).map_or(Ok(()), |before| self.reset(before))?;
                let mark = &mut self.marks[id];
                (mark.count, mark.is_engaged) = (child as u32 - node.first, true);
                Ok(Some(Running))
            }
            status => {
                self.marks[child].outcome = status;
                self.marks[id].is_engaged &= before != Some(child);
                self.reset(child).map(|()| None)
            }
        }
    }

    fn give_up(&mut self, id: usize, node: &Node) -> Ticked {
        let are_all_skipped = self.marks[node.children()].iter().all(|mark| mark.outcome == Skipped);
        self.finish(id, node).map(|()| if are_all_skipped { Skipped } else { Failure })
    }

    #[inline(never)]
    pub(super) fn utility(&mut self, id: usize, node: &Node, [reacts, inertia]: &[Port; 2]) -> Ticked {
        let (reacts, inertia) = (self.flag_or(reacts, true), self.number(inertia)?);
        self.marks[id].status = Running;
        if reacts {
            self.marks[node.children()].iter_mut().for_each(|mark| mark.outcome = Idle);
        }
        loop {
            let running = self.running_child(id, node);
            let mut best = running.filter(|_| !reacts).map(|child| (child, 0.0));
            if best.is_none() {
                for child in node.children() {
                    let bonus = if running == Some(child) { inertia } else { 0.0 };
                    let Some(score) = self.score(child)?.map(|score| score + bonus) else { continue };
                    if best.is_none_or(|(_, most)| score > most) {
                        best = Some((child, score));
                    }
                }
            }
            let Some((child, _)) = best else { return self.give_up(id, node) };
            if let Some(status) = self.try_child(id, node, child)? {
                return Ok(status);
            }
        }
    }

    fn draw(&mut self, node: &Node) -> Result<Option<usize>, Stop> {
        let (mut total, mut drawn) = (0.0, None);
        for child in node.children() {
            if let Some(weight) = self.score(child)?.filter(|weight| *weight > 0.0) {
                total += weight;
                if drawn.is_none() || self.dice().unit() * total <= weight {
                    drawn = Some(child);
                }
            }
        }
        Ok(drawn)
    }

    #[inline(never)]
    pub(super) fn random(&mut self, id: usize, node: &Node, falls_back: &Port) -> Ticked {
        self.marks[id].status = Running;
        loop {
            let child = match self.running_child(id, node) {
                None => self.draw(node)?,
                running => running,
            };
            let Some(child) = child else { return self.give_up(id, node) };
            match self.try_child(id, node, child)? {
                Some(status) => return Ok(status),
                None if self.marks[child].outcome == Skipped || self.flag_or(falls_back, false) => {}
                None => return self.give_up(id, node),
            }
        }
    }
}
