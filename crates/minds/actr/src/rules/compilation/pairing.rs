//! Prepares two rules for composition, and decides whether they can be composed.

use super::Style;
use super::episode::{Episode, Fact, Turn};
use super::obstacles::Meeting;
use super::outline::{Kind, Line, Link, Outline, lines_of, variables_in};
use crate::buffers::{BufferId, RETRIEVAL};
use crate::engine::Engine;
use crate::rules::Statement;
use crate::rules::archive::Habits;
use crate::rules::variables::last_of_each;
use crate::spec::Relation;
use mindwright_lisp::{Lisp, Res, Val};

/// Two rules on their way to being one.
pub(super) struct Pairing<'a> {
    pub episode: Episode<'a>,
    pub outlines: [Outline; 2],
    /// Each fact that the result depends on.
    pub facts: Vec<Fact>,
    /// The second rule's variables that have taken new names.
    pub renamed: Vec<Link>,
}

/// The buffers of those `statements` whose sign is one of `signs`.
fn buffers(statements: &[Statement], signs: &str) -> Vec<BufferId> {
    let found = statements.iter().filter(|statement| signs.contains(statement.sign));
    last_of_each(found.map(|statement| statement.buffer).collect(), |buffer| *buffer)
}

impl Engine {
    /// The buffer whose chunk `variable` stands for.
    pub(super) fn buffer_named_by(&self, lisp: &Lisp, variable: Val) -> Option<BufferId> {
        self.find_buffer(lisp, lisp.word(variable).strip_prefix('=')?)
    }
}

impl<'a> Pairing<'a> {
    pub fn new(lisp: &mut Lisp, episode: Episode<'a>) -> Pairing<'a> {
        let outlines = episode.rules.map(|rule| Outline::new(lisp, &episode.engine.model, rule));
        Pairing { episode, outlines, facts: Vec::new(), renamed: Vec::new() }
    }

    pub fn read(&mut self, lisp: &Lisp, fact: Fact) -> Val {
        self.facts.push(fact);
        self.episode.read(lisp, fact)
    }

    /// The value that a variable had in one firing.
    pub fn bound(&mut self, lisp: &Lisp, turn: Turn, variable: Val) -> Option<Val> {
        let renamed = self.renamed.iter().filter(|_| turn == Turn::Second).find(|(_, new)| *new == variable);
        let fact = self.episode.binding(turn, renamed.map_or(variable, |(old, _)| *old))?;
        Some(self.read(lisp, fact))
    }

    /// The value of a constant, or of a variable of either rule.
    pub fn actual(&mut self, lisp: &Lisp, term: Val) -> Val {
        self.bound(lisp, Turn::First, term).or_else(|| self.bound(lisp, Turn::Second, term)).unwrap_or(term)
    }

    pub fn meeting<'o>(&self, lisp: &Lisp, outlines: &'o [Outline; 2], buffer: BufferId) -> Meeting<'o> {
        let engine = self.episode.engine;
        let harvested = Habits::of(engine, lisp, buffer).harvested;
        let [first, second] = outlines.each_ref().map(|outline| outline.use_of(buffer));
        Meeting { first, second, style: engine.buffer_style(buffer), harvested }
    }

    /// Whether `:rir` leaves a rule's indirect request as it is, as it is the one that the new rule will make.
    fn stays_indirect(&self, turn: Turn, buffer: BufferId) -> bool {
        let (engine, second) = (self.episode.engine, self.outlines[1].use_of(buffer));
        let last = match turn {
            Turn::First => second.request.or(second.test).is_none(),
            Turn::Second => second.request.is_some(),
        };
        last && engine.model.compilation.settings.keep_indirect && engine.buffer_style(buffer) == Style::Retrieval
    }

    /// Writes out the slots of the chunks that indirect actions name. Gives the reason if that cannot be done.
    pub fn expand(&mut self, lisp: &mut Lisp) -> Res<Option<String>> {
        let engine = self.episode.engine;
        for turn in [Turn::First, Turn::Second] {
            let mut links = Vec::new();
            for index in 0..self.outlines[turn as usize].actions.len() {
                let outline = &self.outlines[turn as usize];
                let action = &outline.actions[index];
                let term = match action.forms[..] {
                    [term] if term.is_symbol() && !action.kind.is_lisp() => term,
                    _ => continue,
                };
                if self.stays_indirect(turn, action.buffer) {
                    continue;
                }
                if outline.conditions.iter().any(|condition| condition.target() == Some(term)) {
                    let name = lisp.show(engine.model.buffers[action.buffer].name);
                    let reason =
                        format!("an indirect request with buffer {name} uses a variable from a LHS !safe-bind!");
                    return Ok(Some(reason));
                }
                self.facts.push(Fact::Contents(turn, term));
                let name = self.bound(lisp, turn, term).unwrap_or(term);
                let Some(chunk) = engine.model.chunks.find(name) else {
                    return Ok(Some(format!("an indirect action uses value {} which is not a chunk", lisp.show(name))));
                };
                let action = &mut self.outlines[turn as usize].actions[index];
                action.forms.clear();
                action.lines.extend(engine.model.chunks[chunk].slots.iter().map(|(slot, value)| Line {
                    relation: Relation::Is,
                    slot: engine.model.schema.name(slot),
                    value: engine.visible(value),
                }));
                links.push((term, name));
            }
            if !links.is_empty() {
                self.outlines[turn as usize].instantiate(lisp, &links)?;
            }
        }
        Ok(None)
    }

    /// The first buffer that keeps the rules from being composed, and why.
    pub fn obstacle(&self, lisp: &mut Lisp) -> Option<(BufferId, String)> {
        let (engine, rules) = (self.episode.engine, self.episode.rules);
        let tested = rules.map(|rule| buffers(&rule.conditions, "="));
        let acted_on = rules.map(|rule| buffers(&rule.actions, "=*+-"));
        let names = |lisp: &Lisp, variables: &[Val], buffer| {
            variables.iter().any(|variable| engine.buffer_named_by(lisp, *variable) == Some(buffer))
        };
        let (mut in_conditions, mut in_actions) = (Vec::new(), Vec::new());
        if rules[1].variables.iter().any(|variable| engine.buffer_named_by(lisp, *variable).is_some()) {
            in_conditions = variables_in(lisp, &self.outlines[1].conditions);
            in_actions = variables_in(lisp, &self.outlines[1].actions);
        }
        for buffer in last_of_each([tested.concat(), acted_on.concat()].concat(), |buffer| *buffer) {
            let meeting = self.meeting(lisp, &self.outlines, buffer);
            if let Err(reason) = meeting.verdict(lisp, names(lisp, &in_actions, buffer)) {
                return Some((buffer, reason));
            }
        }
        for &buffer in acted_on[0].iter().rev().filter(|buffer| tested[1].contains(buffer)) {
            let meeting = self.meeting(lisp, &self.outlines, buffer);
            if self.was_disturbed(lisp, meeting) {
                return Some((buffer, "the consistency test failed".into()));
            }
            if meeting.first.request.is_some() && names(lisp, &in_conditions, buffer) {
                let reason = format!(
                    "the buffer variable ={} is used in conditions of the second and there is a request in the first \
                     production",
                    lisp.show(engine.model.buffers[buffer].name)
                );
                return Some((buffer, reason));
            }
        }
        None
    }

    /// Whether the second rule saw, in some slot, another value than the first had put there.
    fn was_disturbed(&self, lisp: &mut Lisp, Meeting { first, second, style, .. }: Meeting) -> bool {
        let (episode, model) = (self.episode, &self.episode.engine.model);
        let actual = |turn, lines: &[Line]| -> Vec<[Val; 2]> {
            lines.iter().map(|line| [line.slot, line.value].map(|term| episode.value(lisp, turn, term))).collect()
        };
        let put = actual(Turn::First, lines_of(first.request.or(first.change())));
        let seen = actual(Turn::Second, lines_of(second.test));
        let mut differ =
            |put: &[Val; 2]| seen.iter().any(|it| it[0] == put[0] && !model.chunks.same(lisp, it[1], put[1]));
        style.is_writable() && !episode.engine.matches_partially() && put.iter().any(&mut differ)
    }

    /// The variables of each rule that do not stand for a buffer's chunk.
    pub fn own_variables(&self, lisp: &Lisp) -> [Vec<Val>; 2] {
        [0, 1].map(|turn| {
            let own = |variable: &Val| {
                let buffer = self.episode.engine.buffer_named_by(lisp, *variable);
                buffer.is_none_or(|buffer| buffer != RETRIEVAL && self.outlines[turn].use_of(buffer).test.is_none())
            };
            self.episode.rules[turn].variables.iter().copied().filter(own).collect()
        })
    }

    /// The buffers that either rule uses, in the order that the new rule's clauses take.
    pub fn buffers(&self, lisp: &Lisp) -> Vec<BufferId> {
        let [first, second] = self.outlines.each_ref().map(|outline| {
            let mut used: Vec<BufferId> =
                outline.clauses().filter(|it| it.kind >= Kind::Slots).map(|it| it.buffer).collect();
            used.sort_by_key(|buffer| lisp.name(self.episode.engine.model.buffers[*buffer].name));
            used.dedup();
            used
        });
        let (more, fewer) = if first.len() < second.len() { (second, first) } else { (first, second) };
        more.into_iter().rev().filter(|buffer| !fewer.contains(buffer)).chain(fewer.clone()).collect()
    }
}
