//! BehaviorTree.CPP's nodes with one child, and its timers.

use super::{Run, Stop, Ticked};
use crate::datum::{Datum, read_queue};
use crate::script::{Expr, Script};
use crate::tree::Status::{self, Failure, Idle, Running, Skipped, Success};
use crate::tree::{Cell, Loop, Port, Slot};
use mindwright_core::{Diagnostic, Time};
use std::sync::Arc;

impl<'a> Run<'a, '_> {
    /// Gives one of `results` for its child's success, failure or skip.
    #[inline(never)]
    pub(super) fn map(&mut self, id: usize, child: usize, results: [Status; 3]) -> Ticked {
        self.marks[id].status = Running;
        Ok(match self.tick_and_clear(child)? {
            Success => results[0],
            Failure => results[1],
            Skipped => results[2],
            status => status,
        })
    }

    pub(super) fn subtree(&mut self, id: usize, child: usize) -> Ticked {
        if self.marks[id].status == Idle {
            self.marks[id].status = Running;
        }
        self.tick_and_clear(child)
    }

    #[inline(never)]
    pub(super) fn again(&mut self, id: usize, child: usize, onward: Status, port: &Port) -> Ticked {
        let mut times = self.whole(port)?;
        let is_fixed = matches!(port.source, Expr::Constant(_));
        let goes_on = |count: u32, times: i64| times == -1 || i64::from(count) < times;
        self.marks[id].status = Running;
        while goes_on(self.marks[id].count, times) {
            let was_idle = self.marks[child].status == Idle;
            match self.tick_and_clear(child)? {
                Running => return Ok(Running),
                Skipped => return self.reset(child).map(|()| Skipped),
                status if status != onward => {
                    self.marks[id].count = 0;
                    return Ok(status);
                }
                Failure if !is_fixed => times = self.whole(port).unwrap_or(times),
                _ => {}
            }
            // An endless loop does not count, so that a turn of it can be seen to have changed nothing.
            let count = &mut self.marks[id].count;
            *count = count.saturating_add(u32::from(times != -1 || !is_fixed));
            if was_idle && goes_on(*count, times) {
                self.effects.has_yielded |= times != -1;
                return Ok(Running);
            }
        }
        self.marks[id].count = 0;
        Ok(onward)
    }

    /// Its count is 1 after a success and 2 after a failure.
    #[inline(never)]
    pub(super) fn run_once(&mut self, id: usize, child: usize, skips: &Port) -> Ticked {
        let count = self.marks[id].count;
        if count > 0 {
            return Ok(if self.flag_or(skips, true) { Skipped } else { Status::of(count == 1) });
        }
        self.marks[id].status = Running;
        let status = self.tick_and_clear(child)?;
        self.marks[id].count = u32::from(status == Success) + 2 * u32::from(status == Failure);
        Ok(status)
    }

    /// It is engaged from a true test until its child completes, even over a halt.
    #[inline(never)]
    pub(super) fn precondition(&mut self, id: usize, child: usize, test: &'a Script, otherwise: &Port) -> Ticked {
        if !self.marks[id].is_engaged && !self.test(test)? {
            return self.status(otherwise);
        }
        let status = self.tick_and_clear(child)?;
        self.marks[id].is_engaged = !status.is_complete();
        Ok(status)
    }

    pub(super) fn was_updated(&mut self, id: usize, slot: Slot) -> bool {
        let entry = &self.entries[slot];
        !entry.value.is_nothing() && std::mem::replace(&mut self.marks[id].count, entry.writes) != entry.writes
    }

    #[inline(never)]
    pub(super) fn if_updated(&mut self, id: usize, child: usize, slot: Slot, otherwise: Status) -> Ticked {
        if !self.marks[id].is_engaged && !self.was_updated(id, slot) {
            return Ok(otherwise);
        }
        let status = self.tick_and_clear(child)?;
        self.marks[id].is_engaged = status == Running;
        Ok(status)
    }

    /// Keeps the loop's queue as it is now.
    fn copy_queue(&mut self, each: &Loop) -> Result<(), Stop> {
        let queue = self.look(&each.queue.source)?;
        let queue = match (self.tree.words.text(&queue), &queue) {
            (Some(text), _) => {
                self.spend(text.len() as u64).map_err(|Stop| self.blame(each.queue.place))?;
                let items = read_queue(text, each.sort).map_err(|item| {
                    let message = format!("the queue holds `{item}`, which is not of this loop's type");
                    self.fail_at(each.queue.place, Diagnostic::error(message))
                })?;
                Datum::List(Arc::new(items))
            }
            (None, Datum::Nothing | Datum::List(_) | Datum::Several(..)) => queue,
            (None, one) => Datum::List(Arc::new(self.tree.words.export(one).into_iter().collect())),
        };
        self.put(each.copy, queue);
        Ok(())
    }

    /// It is engaged while its child runs, and counts the items that it has taken.
    #[inline(never)]
    pub(super) fn each(&mut self, id: usize, child: usize, each: &Loop) -> Ticked {
        if self.marks[id].status == Idle {
            (self.marks[id].count, self.marks[id].is_engaged) = (0, false);
        }
        if self.marks[id].status == Idle || self.entries[each.copy].value.is_nothing() {
            self.copy_queue(each)?;
        }
        if !self.marks[id].is_engaged {
            let item = match &self.entries[each.copy].value {
                Datum::List(items) => items.get(self.marks[id].count as usize),
                _ => None,
            };
            let item = match (item.map(|item| self.tree.words.import(item, self.symbols())), each.sort) {
                (None, _) => return self.status(&each.if_empty),
                (Some(Datum::Number(number, _)), Some(sort)) => Datum::Number(number, sort),
                (Some(item), _) => item,
            };
            self.marks[id].count += 1;
            each.item.into_iter().for_each(|slot| self.put(slot, item.clone()));
        }
        let status = self.tick_and_clear(child)?;
        self.marks[id].is_engaged = status == Running;
        self.effects.has_yielded |= matches!(status, Success | Skipped);
        Ok(if status == Failure { Failure } else { Running })
    }

    /// Engages a node, and sets its deadline. Gives how far off that is.
    fn start_timer(&mut self, id: usize, length: &Port, cell: Cell) -> Result<Time, Stop> {
        let length = self.length(length)?;
        self.marks[id].is_engaged = true;
        self.extras.cells[cell] = (self.now + length).0;
        self.effects.has_changed |= length > Time::ZERO;
        Ok(length)
    }

    /// Whether a deadline is still to come. If it is, the tree is ticked then.
    fn awaits(&mut self, cell: Cell) -> bool {
        let deadline = Time(self.extras.cells[cell]);
        if deadline > self.now && deadline.0 != u64::MAX {
            self.effects.alarm = Some(self.effects.alarm.map_or(deadline, |alarm| alarm.min(deadline)));
        }
        deadline > self.now
    }

    #[inline(never)]
    pub(super) fn sleep(&mut self, id: usize, length: &Port, cell: Cell) -> Ticked {
        match self.marks[id].status {
            Idle => _ = self.start_timer(id, length, cell)?,
            Running => self.effects.has_finished |= self.extras.cells[cell] <= self.now.0,
            status => return Ok(status),
        }
        self.marks[id].is_engaged = self.awaits(cell);
        Ok(if self.marks[id].is_engaged { Running } else { Success })
    }

    #[inline(never)]
    pub(super) fn timeout(&mut self, id: usize, child: usize, length: &Port, cell: Cell) -> Ticked {
        if !self.marks[id].is_engaged {
            self.marks[id].status = Running;
            if self.start_timer(id, length, cell)? == Time::ZERO {
                self.extras.cells[cell] = u64::MAX;
            }
        }
        if self.extras.cells[cell] <= self.now.0 {
            if self.marks[child].status == Running {
                (self.marks[id].is_engaged, self.effects.has_finished) = (false, true);
                return self.reset(child).map(|()| Failure);
            }
            self.extras.cells[cell] = u64::MAX;
        }
        let status = self.tick_and_clear(child)?;
        self.marks[id].is_engaged = !status.is_complete();
        if !status.is_complete() {
            self.awaits(cell);
        }
        Ok(status)
    }

    #[inline(never)]
    pub(super) fn delay(&mut self, id: usize, child: usize, length: &Port, cell: Cell) -> Ticked {
        let was_waiting = self.marks[id].is_engaged;
        if !was_waiting {
            self.marks[id].status = Running;
            self.start_timer(id, length, cell)?;
        }
        if self.awaits(cell) {
            return Ok(Running);
        }
        let status = self.tick_and_clear(child)?;
        self.marks[id].is_engaged = !status.is_complete();
        self.effects.has_finished |= was_waiting && status.is_complete();
        Ok(status)
    }
}
