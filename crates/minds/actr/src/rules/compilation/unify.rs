//! Ties the variables of two rules together, so that the second's tests become facts about the first's variables.

use super::Style;
use super::episode::{Fact, Turn};
use super::obstacles::Meeting;
use super::outline::{Clause, Kind, Line, Link, lines_of, variables_of};
use super::pairing::Pairing;
use crate::buffers::BufferId;
use crate::rules::variables::last_of_each;
use crate::spec::{Relation, is_variable};
use mindwright_lisp::{Lisp, Res, Val};

/// A line, with the slot that it named when its rule fired.
type Placed = (Val, Line);

fn at(lines: &[Placed], slot: Val) -> impl Iterator<Item = &Line> + Clone {
    lines.iter().filter(move |(own, _)| *own == slot).map(|(_, line)| line)
}

/// Makes the two rules name `slot` in one way: by the constant if either does, and else by the second's variable.
fn unify_slot(slot: Val, first: &[Placed], second: &[Placed], links: &mut Vec<Link>) {
    for (first, second) in at(first, slot).flat_map(|first| at(second, slot).map(|second| (first.slot, second.slot))) {
        if first != second {
            links.push(if first == slot { (second, first) } else { (first, second) });
        }
    }
}

impl Pairing<'_> {
    /// Whether `term` is a constant or the name of a buffer's chunk.
    fn is_fixed(&self, lisp: &Lisp, term: Val) -> bool {
        !is_variable(lisp, term) || self.episode.engine.buffer_named_by(lisp, term).is_some()
    }

    fn placed(&mut self, lisp: &Lisp, clause: Option<&Clause>) -> Vec<Placed> {
        lines_of(clause).iter().map(|line| (self.actual(lisp, line.slot), *line)).collect()
    }

    /// Links what the first rule leaves in a buffer with what the second finds there.
    fn link_slots(&mut self, lisp: &Lisp, Meeting { first, second, style, .. }: Meeting, links: &mut Vec<Link>) {
        let action = first.request.or(first.change());
        let overtaken = first.request.is_none() && first.change_request.and(second.modification).is_some();
        if style == Style::Goal && (action.is_none() || overtaken) {
            return;
        }
        let (before, put) =
            (self.placed(lisp, first.test.filter(|_| first.request.is_none())), self.placed(lisp, action));
        let (found, changed) = (self.placed(lisp, second.test), self.placed(lisp, second.change()));
        let kept = before.iter().filter(|(slot, _)| at(&put, *slot).next().is_none());
        let left: Vec<Placed> = kept.chain(&put).filter(|(_, line)| line.relation == Relation::Is).copied().collect();
        let slots = match action {
            Some(_) => last_of_each(left.iter().chain(&found).chain(&changed).map(|it| it.0).collect(), |slot| *slot),
            None => left.iter().rev().map(|(slot, _)| *slot).collect(),
        };
        let named = [&before[..], &put].concat();
        for slot in slots {
            if action.is_some() {
                unify_slot(slot, &named, &found, links);
                unify_slot(slot, &put, &changed, links);
            }
            for (left, found) in at(&left, slot).flat_map(|a| at(&found, slot).map(|b| (a.value, b.value))) {
                links.push(if self.is_fixed(lisp, found) { (left, found) } else { (found, left) });
            }
        }
    }

    /// Links each variable of a request, and of the test of its result, with the value that it had.
    fn link_retrieval(&mut self, lisp: &Lisp, buffer: BufferId, meeting: Meeting, links: &mut Vec<Link>) {
        let engine = self.episode.engine;
        let mut variables = self.episode.rules.into_iter().flat_map(|rule| rule.variables.iter().copied());
        if let Some(own) = variables.find(|it| engine.buffer_named_by(lisp, *it) == Some(buffer)) {
            links.push((
                own,
                self.bound(lisp, Turn::Second, own).unwrap_or_else(|| self.read(lisp, Fact::Name(buffer))),
            ));
        }
        for line in lines_of(meeting.first.request) {
            for term in [line.slot].into_iter().chain((line.relation == Relation::Is).then_some(line.value)) {
                links.extend(self.bound(lisp, Turn::First, term).map(|value| (term, value)));
            }
        }
        for line in lines_of(meeting.second.test) {
            let slot = self.bound(lisp, Turn::Second, line.slot);
            links.extend(slot.map(|slot| (line.slot, slot)));
            if is_variable(lisp, line.value) {
                let slot = engine.model.schema.slot(slot.unwrap_or(line.slot));
                let held = slot.and_then(|slot| self.read(lisp, Fact::Held(buffer, slot)).some());
                links.extend(held.or_else(|| self.bound(lisp, Turn::Second, line.value)).map(|it| (line.value, it)));
            }
        }
    }

    fn links(&mut self, lisp: &Lisp, buffers: &[BufferId]) -> Vec<Link> {
        let (outlines, mut links) = (self.outlines.clone(), Vec::new());
        for &buffer in buffers {
            let meeting = self.meeting(lisp, &outlines, buffer);
            match (meeting.style, meeting.first.request, meeting.second.test) {
                (style, _, Some(_)) if style.is_writable() => self.link_slots(lisp, meeting, &mut links),
                (Style::Retrieval, Some(_), Some(_)) => self.link_retrieval(lisp, buffer, meeting, &mut links),
                _ => {}
            }
        }
        links.reverse();
        // What the first rule computes is built in, with the values that it was computed from.
        let binds = outlines[0].actions.iter().filter(|action| action.kind == Kind::SafeBind);
        for variable in variables_of(lisp, binds.flat_map(|bind| bind.forms.iter().copied())) {
            links.extend(self.bound(lisp, Turn::First, variable).map(|value| (variable, value)));
        }
        links
    }

    /// Rewrites both rules in terms of one set of variables.
    pub fn unify(&mut self, lisp: &mut Lisp, buffers: &[BufferId]) -> Res<()> {
        if !self.renamed.is_empty() {
            self.outlines[1].clauses_mut().try_for_each(|clause| clause.rewrite(lisp, &self.renamed))?;
        }
        let mut links = self.links(lisp, buffers);
        // Variables are joined to each other before any is given a value.
        links.sort_by_key(|&(from, to)| self.is_fixed(lisp, to).then(|| !self.is_fixed(lisp, from)));
        let computed: Vec<Val> =
            self.outlines.iter().flat_map(|it| &it.conditions).filter_map(Clause::target).collect();
        for index in 0..links.len() {
            let (from, mut to) = links[index];
            if computed.contains(&from) {
                continue;
            }
            // A partial match may have accepted another value than the one that was asked for.
            if self.episode.engine.matches_partially() && is_variable(lisp, from) && self.is_fixed(lisp, to) {
                to = Some(self.actual(lisp, from)).filter(|actual| *actual != from).unwrap_or(to);
            }
            if is_variable(lisp, from) {
                self.outlines.iter_mut().try_for_each(|outline| outline.instantiate(lisp, &[(from, to)]))?;
            }
            links[index..].iter_mut().filter(|link| link.0 == from).for_each(|link| link.0 = to);
        }
        Ok(())
    }
}
