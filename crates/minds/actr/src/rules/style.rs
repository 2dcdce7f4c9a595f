//! Style warnings: what is odd about a rule, and the slots that rules test but never set, or set but never test.

use super::compilation::Style;
use super::variables::last_of_each;
use super::{RuleId, Statement};
use crate::agenda::{Action, Content};
use crate::buffers::{AURAL_LOCATION, BufferId, TEMPORAL, VISUAL_LOCATION};
use crate::chunks::ChunkId;
use crate::engine::Engine;
use crate::output::{literal, written};
use crate::schema::Slot;
use crate::spec::Token;
use mindwright_core::{Diagnostic, Map};
use mindwright_lisp::{Lisp, Position, Res, Val};
use serde::{Deserialize, Serialize};

const UNUSED: &str = ", but that slot is not used in other productions";

/// What is known of a model's slots beyond its rules.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Usage {
    /// Whether the model's body was checked, so that later rules are.
    checked: bool,
    /// The slots that `declare-buffer-usage` has named, which count as tested and as set.
    declared: Vec<(BufferId, Slot)>,
    /// The slots of the chunks that buffers start with.
    initial: Vec<(BufferId, Slot)>,
    /// Those of the chunks that were described by lists, which the reference overlooks.
    listed: Vec<(BufferId, Slot)>,
}

/// The reference's warning, and ours unless that is false.
struct Remark {
    warning: String,
    position: Position,
    problem: Option<Diagnostic>,
}

/// The slots that some kind of statement names, by buffer. Each slot stands where it was named last.
#[derive(Default)]
struct Table(Map<BufferId, Map<Slot, Position>>);

impl Table {
    fn add(&mut self, buffer: BufferId, slots: impl Iterator<Item = (Slot, Position)>) {
        let known = self.0.entry(buffer).or_default();
        for (slot, position) in slots {
            let first = known.shift_remove(&slot).filter(|first| *first != 0);
            known.insert(slot, first.unwrap_or(position));
        }
    }

    fn has(&self, buffer: BufferId, slot: Slot) -> bool {
        self.0.get(&buffer).is_some_and(|slots| slots.contains_key(&slot))
    }

    fn iter(&self) -> impl Iterator<Item = (BufferId, Slot, Position)> {
        self.0.iter().flat_map(|(buffer, slots)| slots.iter().map(|(slot, position)| (*buffer, *slot, *position)))
    }
}

#[derive(Default)]
struct Tables {
    /// In buffers whose chunks rules make.
    tested: Table,
    /// In buffers that the world fills.
    perceived: Table,
    /// In conditions on memory, and in requests to it.
    remembered: Table,
    requested: Table,
    modified: Table,
}

impl Engine {
    /// Whether style warnings would be printed or, as a model is being checked, noted.
    fn minds_style(&self) -> bool {
        self.model.settings.style_warnings && (self.shows_cautions() || self.keep_going)
    }

    /// Checks the rules of a model's body.
    pub(super) fn check_style(&mut self, lisp: &mut Lisp) -> Res<()> {
        if !self.model.settings.style_warnings || !self.output.is_read() && !self.keep_going {
            return Ok(());
        }
        [self.model.rules.usage.initial, self.model.rules.usage.listed] = self.initial_slots();
        self.model.rules.usage.checked = true;
        self.model.rules.merits.iter_mut().for_each(|merit| merit.styled = !merit.removed);
        if self.minds_style() { self.remark_on(lisp, &self.model.rules.live().collect::<Vec<_>>()) } else { Ok(()) }
    }

    /// Checks a rule that a program has added since.
    pub(super) fn check_later_style(&mut self, lisp: &mut Lisp, id: RuleId) -> Res<()> {
        let checked = self.model.rules.usage.checked && self.model.settings.style_warnings;
        self.model.rules.merits.get_mut(id as usize).into_iter().for_each(|merit| merit.styled = checked);
        if checked && self.minds_style() { self.remark_on(lisp, &[id]) } else { Ok(()) }
    }

    /// Forgets which slots rules have used.
    pub fn forget_style(&mut self) {
        self.model.rules.merits.iter_mut().for_each(|merit| merit.styled = false);
        let usage = &mut self.model.rules.usage;
        usage.initial.append(&mut usage.declared);
    }

    /// Those that the reference counts, and those that were given in lists.
    fn initial_slots(&self) -> [Vec<(BufferId, Slot)>; 2] {
        let (chunks, mut found, mut listed) = (&self.model.chunks, Vec::new(), Vec::new());
        let of = |buffer: BufferId, chunk: Option<ChunkId>| {
            chunk.into_iter().flat_map(|id| chunks[id].slots.iter()).map(move |(slot, _)| (buffer, slot))
        };
        for event in self.agenda.iter() {
            match &event.action {
                Action::Set { buffer, content: Content::Chunk(name), .. } => {
                    found.extend(of(*buffer, chunks.find(*name)))
                }
                Action::Set { buffer, content: content @ (Content::Spec(spec) | Content::Listed(spec)), .. } => {
                    let slots = if matches!(content, Content::Listed(_)) { &mut listed } else { &mut found };
                    slots.extend(spec.iter().filter(|it| it.value.is_true()).map(|it| (*buffer, it.slot)));
                }
                _ => {}
            }
        }
        found.extend(self.model.buffers.iter().enumerate().flat_map(|(id, buffer)| of(id, buffer.chunk)));
        [found, listed]
    }

    /// Remarks on each of `rules`, and then on all rules together.
    fn remark_on(&mut self, lisp: &mut Lisp, rules: &[RuleId]) -> Res<()> {
        let mut remarks = Vec::new();
        rules.iter().for_each(|id| self.check_rule(lisp, *id, &mut remarks));
        self.check_slot_usage(lisp, &mut remarks);
        for Remark { warning, position, problem } in remarks {
            if let Some(problem) = problem.filter(|_| self.keep_going) {
                self.report(lisp, position, problem);
            }
            self.caution(lisp, &literal(&warning), &[])?;
        }
        Ok(())
    }

    fn check_rule(&self, lisp: &Lisp, id: RuleId, remarks: &mut Vec<Remark>) {
        let rule = self.model.rules.rule(id);
        let mut remark = |statement: &Statement, warning: &str, message: &str| {
            let buffer = self.model.buffers[statement.buffer].name;
            let warning =
                format!("Production {} {}.", lisp.show(rule.name.value), warning.replace('_', &lisp.show(buffer)));
            let problem = Some(Diagnostic::warning(message.replace('_', &written(lisp, buffer))));
            remarks.push(Remark { warning, position: statement.head.position, problem });
        };
        for read in rule.conditions.iter().filter(|condition| condition.sign == '=' && condition.patterns.is_empty()) {
            if read.items.last().is_some_and(|kind| lisp.word(kind.value) != "CHUNK") {
                let message = "this matches any chunk in the `_` buffer, as `isa` is no test";
                remark(read, "has a condition for buffer _ with an isa that provides no tests", message);
            }
        }
        let key = |action: &&Statement| (action.sign, action.buffer);
        for action in last_of_each(rule.actions.iter().filter(|action| action.sign != '!').collect(), key) {
            if rule.actions.iter().filter(|other| key(other) == key(&action)).count() > 1 {
                let warning = match action.sign {
                    '*' => "makes multiple modification requests to the _ buffer",
                    '+' => "makes multiple requests to the _ buffer",
                    '=' => "makes multiple modifications to the _ buffer",
                    '-' => "clears the _ buffer multiple times",
                    _ => "overwrites the _ buffer multiple times",
                };
                remark(action, warning, &format!("this rule has more than one `{}_>` action", action.sign));
            }
            let queried = rule.conditions.iter().any(|condition| key(&condition) == ('?', action.buffer));
            if action.sign == '+' && !queried && self.can_jam(lisp, action.buffer) {
                let message = "this request is made without asking whether `_` is free";
                remark(action, "makes a request to buffer _ without a query in the conditions", message);
            }
        }
    }

    /// The value of `:safe-perceptual-buffers`.
    pub fn safe_buffers(&self, lisp: &Lisp) -> Vec<Val> {
        match self.system.safe_buffers {
            Some(names) => lisp.iter(names).collect(),
            None => [TEMPORAL, VISUAL_LOCATION, AURAL_LOCATION].map(|id| self.pristine.buffers[id].name).into(),
        }
    }

    /// Whether a request to `buffer` should wait for it to be free.
    fn can_jam(&self, lisp: &Lisp, buffer: BufferId) -> bool {
        match self.buffer_style(buffer) {
            Style::Goal | Style::Retrieval => false,
            Style::Perceptual if self.safe_buffers(lisp).contains(&self.model.buffers[buffer].name) => false,
            _ => !self.model.buffers[buffer].is_bodily(),
        }
    }

    fn tabulate_slots(&self, lisp: &Lisp) -> Tables {
        let (mut tables, rules) = (Tables::default(), &self.model.rules);
        rules.usage.declared.iter().for_each(|(buffer, slot)| tables.tested.add(*buffer, [(*slot, 0)].into_iter()));
        for (rule, _) in rules.book.rules.iter().zip(&rules.merits).filter(|(_, merit)| merit.styled) {
            let conditions = rule.conditions.iter().filter(|condition| condition.sign == '=').map(|read| (read, true));
            let actions = rule.actions.iter().filter(|action| action.chunk.is_none() || !action.patterns.is_empty());
            for (statement, tests) in conditions.chain(actions.map(|action| (action, false))) {
                let table = match (statement.sign, self.buffer_style(statement.buffer)) {
                    ('=', Style::Retrieval) if tests => &mut tables.remembered,
                    ('=', Style::Goal | Style::Imaginal) if tests => &mut tables.tested,
                    ('=', _) if tests => &mut tables.perceived,
                    ('=', _) | ('*', Style::Goal | Style::Imaginal | Style::Retrieval) => &mut tables.modified,
                    ('+', Style::Retrieval) => &mut tables.remembered,
                    ('+', Style::Goal | Style::Imaginal) => &mut tables.requested,
                    _ => continue,
                };
                let place = |slot: Token| if slot.position == 0 { statement.head.position } else { slot.position };
                let slots =
                    statement.patterns.iter().map(|pattern| pattern.slot).filter(|slot| !lisp.is_keyword(slot.value));
                table.add(
                    statement.buffer,
                    slots.filter_map(|slot| Some((self.model.schema.slot(slot.value)?, place(slot)))),
                );
            }
        }
        tables
    }

    fn check_slot_usage(&self, lisp: &Lisp, remarks: &mut Vec<Remark>) {
        let (Tables { tested, perceived, remembered, requested, modified }, usage) =
            (self.tabulate_slots(lisp), &self.model.rules.usage);
        let is_set = |buffer, slot| {
            requested.has(buffer, slot)
                || modified.has(buffer, slot)
                || usage.declared.iter().chain(&usage.initial).any(|known| *known == (buffer, slot))
        };
        let is_used = |buffer, slot| {
            tested.has(buffer, slot)
                || perceived.has(buffer, slot)
                || remembered.0.values().any(|slots| slots.contains_key(&slot))
        };
        type Excuse<'a> = &'a dyn Fn(BufferId, Slot) -> bool;
        let checks: [(&Table, Excuse<'_>, [&str; 4]); 3] = [
            (
                &tested,
                &is_set,
                ["test the", "in the", " which is not requested or modified in any productions", "sets"],
            ),
            (&requested, &is_used, ["request a value for the", "in a request to the", UNUSED, "tests"]),
            (&modified, &is_used, ["modify the", "in the", UNUSED, "tests"]),
        ];
        for (table, is_fine, [deed, place, end, missing]) in checks {
            for (buffer, slot, position) in table.iter().filter(|(buffer, slot, _)| !is_fine(*buffer, *slot)) {
                let is_false = missing == "sets" && usage.listed.contains(&(buffer, slot));
                let (slot, buffer) = (self.model.schema.name(slot), self.model.buffers[buffer].name);
                let warning =
                    format!("Productions {deed} {} slot {place} {} buffer{end}.", lisp.show(slot), lisp.show(buffer));
                let (slot, buffer) = (written(lisp, slot), written(lisp, buffer));
                let problem =
                    Diagnostic::warning(format!("no rule {missing} the slot `{slot}` of the `{buffer}` buffer"))
                        .help(format!("if that is meant, say `(declare-buffer-usage {buffer} TYPE {slot})`"));
                remarks.push(Remark { warning, position, problem: (!is_false).then_some(problem) });
            }
        }
    }

    /// `declare-buffer-usage`: says that code other than rules sets or reads these slots of a buffer's chunk.
    pub fn declare_usage(&mut self, lisp: &mut Lisp, name: Val, kind: Val, slots: Val) -> Res<Val> {
        let Some(buffer) = self.model.buffers.iter().position(|buffer| buffer.name == name) else {
            return self.refuse(
                lisp,
                "Cannot declare usage for ~S because it does not name a buffer in the model.",
                &[name],
            );
        };
        let schema = &self.model.schema;
        let Some(declared) = schema.types.get(&kind) else {
            let text = "Cannot declare usage for buffer ~s because ~s does not name a chunk-type in the model.";
            return self.refuse(lisp, text, &[name, kind]);
        };
        let names = if slots.is_list() { lisp.items(slots)? } else { vec![slots] };
        let slots: Vec<Slot> = if matches!(names[..], [only] if lisp.word(only) == ":ALL") {
            declared.possible.iter().chain(&schema.extended).copied().collect()
        } else {
            let foreign: Vec<Val> = names.iter().copied().filter(|slot| !schema.allows(kind, *slot)).collect();
            if !foreign.is_empty() {
                let text =
                    "Cannot declare usage for buffer ~s because the slots (~{~s~^ ~}) are not valid for chunk-type ~s.";
                let foreign = lisp.list(&foreign);
                return self.refuse(lisp, text, &[name, foreign, kind]);
            }
            names.iter().filter_map(|slot| schema.slot(*slot)).collect()
        };
        lisp.account(16 * slots.len())?;
        self.model.rules.usage.declared.extend(slots.into_iter().map(|slot| (buffer, slot)));
        Ok(Val::T)
    }
}
