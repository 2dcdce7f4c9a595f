//! BehaviorTree.CPP's nodes with several children.

use super::{Run, Stop, Ticked};
use crate::datum::{Datum, EPSILON, Sort};
use crate::tree::Status::{self, Failure, Idle, Running, Skipped, Success};
use crate::tree::{Node, Port, Switch};
use mindwright_core::Diagnostic;

impl<'a> Run<'a, '_> {
    /// It is engaged once a child has not been skipped.
    #[inline(never)]
    pub(super) fn series(&mut self, id: usize, node: &Node, onward: Status, yields: bool, remembers: bool) -> Ticked {
        let (children, mark) = (node.children(), &mut self.marks[id]);
        mark.is_engaged |= mark.status == Idle && mark.count > 0;
        mark.status = Running;
        for child in children.start + mark.count as usize..children.end {
            let pauses = yields && self.marks[child].status == Idle && child + 1 < children.end;
            match self.tick(child)? {
                Running => return Ok(Running),
                Skipped => self.marks[id].count += 1,
                status if status == onward => {
                    let mark = &mut self.marks[id];
                    (mark.count, mark.is_engaged) = (mark.count + 1, true);
                    if pauses {
                        self.effects.has_yielded = true;
                        return Ok(Running);
                    }
                }
                status if remembers => return (child..children.end).try_for_each(|it| self.reset(it)).map(|()| status),
                status => return self.finish(id, node).map(|()| status),
            }
        }
        let status = if self.marks[id].is_engaged { onward } else { Skipped };
        self.finish(id, node).map(|()| status)
    }

    #[inline(never)]
    pub(super) fn reactive(&mut self, id: usize, node: &Node, onward: Status) -> Ticked {
        self.marks[id].status = Running;
        let (mut result, mut running) = (Skipped, usize::MAX);
        for child in node.children() {
            match self.tick(child)? {
                Skipped => self.reset(child)?,
                status if status == onward => result = status,
                status => {
                    (result, running) = (status, if status == Running { child } else { running });
                    break;
                }
            }
        }
        for child in node.children() {
            if child != running {
                self.reset(child)?;
            }
        }
        Ok(result)
    }

    /// A number of children. A negative one counts back from all of them.
    fn threshold(&mut self, node: &Node, port: &Port) -> Result<(usize, bool), Stop> {
        let (given, children) = (self.whole(port)?, node.children().len() as i64);
        if given > children {
            let message = format!("this node has {children} children, so {given} of them can never end");
            return Err(self.fail_at(port.place, Diagnostic::error(message)));
        }
        Ok((if given < 0 { (children + given + 1).max(0) } else { given } as usize, given < 0))
    }

    fn tally(&self, node: &Node, outcome: Status) -> usize {
        self.marks[node.children()].iter().filter(|mark| mark.outcome == outcome).count()
    }

    /// Ticks a child unless it has completed in its parent's present run.
    fn tick_unfinished(&mut self, child: usize) -> Ticked {
        if self.marks[child].outcome != Idle {
            return Ok(Idle);
        }
        let status = self.tick(child)?;
        if status.is_complete() {
            self.marks[child].outcome = status;
        }
        Ok(status)
    }

    #[inline(never)]
    pub(super) fn parallel(&mut self, id: usize, node: &Node, thresholds: &[Port; 2]) -> Ticked {
        let (needed, skips_count) = self.threshold(node, &thresholds[0])?;
        let (fatal, _) = self.threshold(node, &thresholds[1])?;
        let (mut successes, mut failures, mut skips) = (self.tally(node, Success), self.tally(node, Failure), 0);
        self.marks[id].status = Running;
        for child in node.children() {
            match self.tick_unfinished(child)? {
                Success => successes += 1,
                Failure => failures += 1,
                Skipped => skips += 1,
                Running | Idle => {}
            }
            let has_succeeded = successes + if skips_count { skips } else { 0 } >= needed;
            if has_succeeded || failures == fatal || node.children().len() - failures < needed {
                return self.finish(id, node).map(|()| Status::of(has_succeeded));
            }
        }
        Ok(if skips == node.children().len() { Skipped } else { Running })
    }

    #[inline(never)]
    pub(super) fn parallel_all(&mut self, id: usize, node: &Node, failures: &Port) -> Ticked {
        let (fatal, _) = self.threshold(node, failures)?;
        let (mut are_all_skipped, mut is_any_running) = (true, false);
        self.marks[id].status = Running;
        for child in node.children() {
            let status = self.tick_unfinished(child)?;
            are_all_skipped &= status == Skipped;
            is_any_running |= status == Running;
        }
        if are_all_skipped || is_any_running {
            return Ok(if is_any_running { Running } else { Skipped });
        }
        let status = Status::of(self.tally(node, Failure) < fatal);
        self.finish(id, node).map(|()| status)
    }

    /// Ticks the first child, as the test of an `IfThenElse` or a `WhileDoElse`.
    fn decide(&mut self, test: usize) -> Ticked {
        match self.tick(test)? {
            Skipped => {
                let problem = Diagnostic::error("this node was skipped, so its parent cannot choose a branch")
                    .help("use `_failureIf` or `_successIf` here");
                Err(self.fail_at(self.tree.labels[test].place, problem))
            }
            status => Ok(status),
        }
    }

    fn follow(&mut self, id: usize, node: &Node, branch: usize) -> Ticked {
        match self.tick(branch)? {
            Running => Ok(Running),
            status => self.finish(id, node).map(|()| status),
        }
    }

    #[inline(never)]
    pub(super) fn if_then_else(&mut self, id: usize, node: &Node) -> Ticked {
        let children = node.children();
        self.marks[id].status = Running;
        if self.marks[id].count == 0 {
            self.marks[id].count = match self.decide(children.start)? {
                Success => 1,
                Failure if children.len() == 3 => 2,
                status => return Ok(status),
            };
        }
        self.follow(id, node, children.start + self.marks[id].count as usize)
    }

    #[inline(never)]
    pub(super) fn while_do_else(&mut self, id: usize, node: &Node) -> Ticked {
        let (test, has_else) = (node.first as usize, node.children().len() == 3);
        self.marks[id].status = Running;
        let (branch, other) = match self.decide(test)? {
            Success => (test + 1, test + 2),
            Failure if has_else => (test + 2, test + 1),
            Failure => return self.finish(id, node).map(|()| Failure),
            status => return Ok(status),
        };
        if has_else {
            self.reset(other)?;
        }
        self.follow(id, node, branch)
    }

    /// It is engaged once a child has succeeded.
    #[inline(never)]
    pub(super) fn try_catch(&mut self, id: usize, node: &Node) -> Ticked {
        let (first, catch) = (node.first as usize, node.end as usize - 1);
        self.marks[id].status = Running;
        for child in first + self.marks[id].count as usize..catch {
            match self.tick(child)? {
                Running => return Ok(Running),
                Failure => {
                    self.finish(id, node)?;
                    self.marks[id].count = (catch - first) as u32;
                    break;
                }
                status => self.marks[id].is_engaged |= status == Success,
            }
            if child + 1 == catch {
                let status = if self.marks[id].is_engaged { Success } else { Skipped };
                return self.finish(id, node).map(|()| status);
            }
            self.marks[id].count += 1;
        }
        Ok(if self.follow(id, node, catch)? == Running { Running } else { Failure })
    }

    /// Gives the last child of a halted `TryCatch` its one tick.
    pub(super) fn catch_halt(&mut self, id: usize, node: &Node, catches: &Port) -> Result<(), Stop> {
        let (first, catch) = (node.first as usize, node.end as usize - 1);
        if first + (self.marks[id].count as usize) < catch && self.flag_or(catches, false) {
            (first..catch).try_for_each(|child| self.reset(child))?;
            self.tick(catch)?;
        }
        Ok(())
    }

    /// The number that a switch sees, which is that of the value's text.
    fn case_number(&self, datum: &Datum) -> Option<f64> {
        match datum {
            Datum::Number(number, Sort::Real) if number.abs() < 1e9 => Some(libm::rint(number * 1e6) / 1e6),
            Datum::Number(number, _) => Some(*number),
            _ => self.tree.words.text(datum)?.parse().ok(),
        }
    }

    /// It is engaged while a child runs.
    #[inline(never)]
    pub(super) fn switch(&mut self, id: usize, node: &Node, switch: &'a Switch) -> Ticked {
        let variable = self.look(&switch.variable)?;
        let (number, mut chosen) = (self.case_number(&variable), switch.cases.len());
        for (at, (case, literal)) in switch.cases.iter().enumerate() {
            let is_match = match (number, literal) {
                (Some(number), Some(literal)) if (number - literal).abs() <= EPSILON => true,
                (Some(_), Some(_)) => false,
                _ => {
                    let (case, words) = (self.look(case)?, &self.tree.words);
                    let is_near =
                        |number: f64| self.case_number(&case).is_some_and(|it| (number - it).abs() <= EPSILON);
                    words.text(&variable).is_some_and(|text| words.text(&case) == Some(text))
                        || number.is_some_and(is_near)
                }
            };
            if is_match {
                chosen = at;
                break;
            }
        }
        let (first, before) = (node.first as usize, self.marks[id]);
        if before.is_engaged && before.count as usize != chosen {
            self.reset(first + before.count as usize)?;
        }
        let status = self.tick(first + chosen)?;
        let mark = &mut self.marks[id];
        (mark.count, mark.is_engaged) = if status == Running { (chosen as u32, true) } else { (0, false) };
        if status.is_complete() {
            self.finish(id, node)?;
        }
        Ok(status)
    }
}
