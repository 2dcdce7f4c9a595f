//! Makes one rule of two whose variables have been tied together.

use super::Style;
use super::episode::Turn;
use super::obstacles::Meeting;
use super::outline::{Clause, Kind, Line, Outline, lines_of, variables_in};
use super::pairing::Pairing;
use crate::buffers::RETRIEVAL;
use crate::rules::variables::last_of_each;
use crate::spec::Relation;
use mindwright_lisp::{Lisp, Res, Val};

/// The same for values that are `equal`, which for strings means with the same case.
fn identity(lisp: &Lisp, value: Val) -> Result<Val, String> {
    if value.is_symbol() { Ok(value) } else { Err(lisp.show(value)) }
}

/// The second rule's query, less what the first rule's effects account for.
fn later_query(lisp: &Lisp, Meeting { first, second, style, harvested }: Meeting) -> Option<Clause> {
    if first.request.is_some() || first.change_request.and(second.test).is_some() {
        return None;
    }
    let mut query = second.query?.clone();
    let emptied = if style == Style::Imaginal { first.change().is_none() } else { first.test.is_some() };
    query.lines.retain(|line| !(harvested && emptied && line.says(lisp, ["BUFFER", "EMPTY"])));
    (!query.lines.is_empty()).then_some(query)
}

/// Puts the Lisp clauses of `kinds` from `source` at the front of `target`, each ahead of the last.
fn put_ahead<'a>(target: &mut Vec<Clause>, source: impl IntoIterator<Item = &'a Clause>, kinds: &[Kind]) {
    source.into_iter().filter(|clause| kinds.contains(&clause.kind)).for_each(|it| target.insert(0, it.clone()));
}

impl Pairing<'_> {
    /// The `lines` whose slots `action` does not set.
    fn untouched(&mut self, lisp: &Lisp, lines: &[Line], action: Option<&Clause>) -> Vec<Line> {
        let set: Vec<Val> = lines_of(action).iter().map(|line| self.actual(lisp, line.slot)).collect();
        let spared = |line: &Line| {
            set.is_empty() || line.relation != Relation::Is || !set.contains(&self.actual(lisp, line.slot))
        };
        lines.iter().copied().filter(spared).collect()
    }

    /// What the buffer's chunk must be like for both rules to fire.
    fn joint_test(&mut self, lisp: &Lisp, Meeting { first, second, .. }: Meeting) -> Option<Clause> {
        let (Some(earlier), Some(later), None) = (first.test, second.test, first.request) else {
            return first.test.or(second.test.filter(|_| first.request.is_none())).cloned();
        };
        let lines = [earlier.lines.clone(), self.untouched(lisp, &later.lines, first.change())].concat();
        let lines = last_of_each(lines, |line| (line.slot, identity(lisp, line.value)));
        Some(Clause { lines, ..earlier.clone() })
    }

    /// The action `earlier`, with the values that `later` goes on to set.
    fn updated(&mut self, lisp: &Lisp, earlier: &Clause, later: Option<&Clause>) -> Clause {
        let lines = [&self.untouched(lisp, &earlier.lines, later), lines_of(later)].concat();
        Clause { lines, ..earlier.clone() }
    }

    fn joint_actions(&mut self, lisp: &Lisp, meeting: Meeting) -> [Option<Clause>; 2] {
        let Meeting { first, second, style, harvested } = meeting;
        match (first.request, first.change()) {
            // A retrieval that was used, or replaced, has served its purpose.
            (Some(_), _) if style == Style::Retrieval && second.test.or(second.request).is_some() => {
                [None, second.request.cloned()]
            }
            (Some(request), change) => [change.cloned(), Some(self.updated(lisp, request, second.change()))],
            (None, Some(_)) if harvested && second.only_tests() => [None, None],
            (None, Some(change)) => [Some(self.updated(lisp, change, second.change())), second.request.cloned()],
            (None, None) => [second.change().cloned(), second.request.cloned()],
        }
    }

    /// Adds the Lisp clauses of both rules. What both would compute is computed once.
    fn add_lisp(&self, lisp: &mut Lisp, joint: &mut Outline) -> Res<()> {
        let [mut first, second] = self.outlines.clone();
        for kinds in [&[Kind::SafeEval, Kind::Output, Kind::Stop][..], &[Kind::SafeBind]] {
            put_ahead(&mut joint.conditions, &second.conditions, kinds);
            put_ahead(&mut joint.actions, &second.actions, kinds);
        }
        let mut links = Vec::new();
        for (bind, target) in first.conditions.iter().filter_map(|clause| Some((clause, clause.target()?))) {
            let mut twin = None;
            for other in second.conditions.iter().filter(|other| other.target().is_some()) {
                twin = if lisp.equalp(bind.forms[1], other.forms[1])? { other.target() } else { twin };
            }
            match twin {
                Some(twin) => links.push((target, twin)),
                None => joint.conditions.insert(0, bind.clone()),
            }
        }
        if !links.is_empty() {
            joint.instantiate(lisp, &links)?;
            first.instantiate(lisp, &links)?;
        }
        for (target, source) in [(&mut joint.conditions, &first.conditions), (&mut joint.actions, &first.actions)] {
            for clause in source {
                let same = |it: &Clause| {
                    it.kind == clause.kind && identity(lisp, it.forms[0]) == identity(lisp, clause.forms[0])
                };
                if clause.kind == Kind::Output || clause.kind == Kind::SafeEval && !target.iter().any(same) {
                    target.insert(0, clause.clone());
                }
            }
        }
        Ok(())
    }

    /// Gives their values to the second rule's variables that no condition binds any longer.
    fn fill_unbound(&mut self, lisp: &mut Lisp, joint: &mut Outline) -> Res<()> {
        let mut bound = variables_in(lisp, &joint.conditions);
        bound.extend(joint.actions.iter().filter_map(Clause::target));
        let mut links = Vec::new();
        for variable in variables_in(lisp, &joint.actions) {
            if !bound.contains(&variable) && self.episode.engine.buffer_named_by(lisp, variable).is_none() {
                links.extend(self.bound(lisp, Turn::Second, variable).map(|value| (variable, value)));
            }
        }
        joint.actions.iter_mut().filter(|_| !links.is_empty()).try_for_each(|action| action.rewrite(lisp, &links))
    }

    /// The rule that does what the two did.
    pub fn compose(&mut self, lisp: &mut Lisp) -> Res<Outline> {
        let buffers = self.buffers(lisp);
        self.unify(lisp, &buffers)?;
        let (outlines, mut joint) = (self.outlines.clone(), Outline::default());
        for buffer in buffers {
            let meeting = self.meeting(lisp, &outlines, buffer);
            joint.conditions.extend(self.joint_test(lisp, meeting));
            if meeting.style != Style::Goal {
                joint.conditions.extend(meeting.first.query.cloned().or_else(|| later_query(lisp, meeting)));
            }
            joint.actions.extend(self.joint_actions(lisp, meeting).into_iter().flatten());
        }
        self.add_lisp(lisp, &mut joint)?;
        joint.conditions.sort_by_key(|condition| condition.kind.is_lisp());
        self.fill_unbound(lisp, &mut joint)?;
        Ok(joint)
    }

    /// The new rule's documentation: its parents, and the memory that it has built in.
    pub fn lineage(&self, lisp: &mut Lisp) -> String {
        let (engine, [first, second]) = (self.episode.engine, self.episode.rules.map(|it| lisp.princ(it.name.value)));
        let recalled = self.outlines[0].use_of(RETRIEVAL).request.and(self.outlines[1].use_of(RETRIEVAL).test);
        let Some(chunk) = recalled.and(self.episode.held(RETRIEVAL)) else { return format!("{first} & {second}") };
        let original = engine.original(lisp, chunk).unwrap_or(chunk);
        format!("{first} & {second} - {}", lisp.princ(engine.model.chunks[original].name))
    }
}
