//! Reads the slots and queries of a rule's statements, and declares the slots that are new.

use super::Statement;
use super::syntax::Parser;
use crate::buffers::{BufferId, queries_of};
use crate::engine::Engine;
use crate::output::written;
use crate::schema::is_name;
use crate::spec::{Parsed, Pattern, Token, foreign_slot, is_variable, next_query, quoting};
use mindwright_core::{Diagnostic, Set};
use mindwright_lisp::{Lisp, Val};
use serde::{Deserialize, Serialize};

/// A slot that no type declares; or, with a `kind`, one that the type after `isa` does not have.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Note {
    slot: Val,
    pub kind: Option<Val>,
    pub in_action: bool,
}

impl Note {
    fn text(self, lisp: &Lisp, rule: Val) -> String {
        let (rule, slot) = (lisp.show(rule), lisp.show(self.slot));
        let verb = if self.in_action { "action has" } else { "tests" };
        match self.kind {
            Some(kind) => format!("Production {rule} {verb} invalid slot {slot} for type {}.", lisp.show(kind)),
            None => format!("Production {rule} uses previously undefined slot {slot}."),
        }
    }
}

impl Engine {
    /// Whether a warning that is part of the trace would be seen.
    pub(super) fn shows_cautions(&self) -> bool {
        self.verbose() && self.model.settings.warnings
    }

    /// Declares the new slots of a text that was read before, and adds the warnings that its `rule` gets.
    pub(super) fn repeat_notes(&mut self, lisp: &Lisp, rule: Val, notes: &[Note], warnings: &mut Vec<String>) {
        for note in notes {
            let new = self.model.schema.slot(note.slot).is_none();
            if new {
                self.model.schema.edit().extend(note.slot);
            }
            if (new || note.kind.is_some()) && self.shows_cautions() {
                warnings.push(note.text(lisp, rule));
            }
        }
    }

    /// The names of all that can be asked of a buffer.
    pub fn query_names(&self, lisp: &Lisp, buffer: BufferId) -> Set<String> {
        let standard = queries_of(buffer).iter().rev().map(|query| query.0).chain(["ERROR"]);
        self.own_queries(lisp, buffer).into_iter().chain(standard.map(String::from)).collect()
    }
}

/// What the notes of a rule's side are kept under. For the actions, `text` includes the conditions.
pub(super) fn side_key(lisp: &Lisp, text: &[Token]) -> String {
    text.iter().map(|token| lisp.show(token.value) + " ").collect()
}

impl Parser<'_> {
    /// Reads one side of a rule, and gives its notes. Text that was read before gets the shorter warnings of those.
    pub fn side<T>(&mut self, text: &[Token], read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<(T, Vec<Note>)> {
        let key = |lisp: &Lisp| side_key(lisp, text);
        let known = &self.engine.definition.archive.notes;
        let known = (!known.is_empty()).then(|| known.get(&key(self.lisp)).cloned()).flatten();
        self.familiar = known.is_some();
        if let Some(notes) = known {
            self.engine.repeat_notes(self.lisp, self.name, &notes, &mut self.warnings);
            return Ok((read(self)?, notes));
        }
        let (result, mut notes) = (read(self)?, std::mem::take(&mut self.notes));
        if !notes.is_empty() {
            notes.sort_by_key(|note| self.engine.model.schema.slot(note.slot));
            self.engine.definition.edit().archive.notes.insert(key(self.lisp), notes.clone());
        }
        Ok((result, notes))
    }

    /// Notes a request to a standard module for a command that is nearly one that some chunk type declares.
    fn vet_command(&mut self, statement: &Statement) {
        let (lisp, model) = (&*self.lisp, &self.engine.model);
        let standard =
            statement.sign == '+' && matches!(model.buffers[statement.buffer].owner, crate::buffers::Owner::Faculty(_));
        let given = statement.patterns.iter().find(|pattern| standard && lisp.word(pattern.slot.value) == "CMD");
        let Some(Pattern { slot, value, .. }) = given.filter(|it| is_name(lisp, it.value.value)) else { return };
        let (slot, name) = (model.schema.slot(slot.value), written(lisp, value.value));
        let defaults = model.schema.types.values().flat_map(|kind| &kind.slots).filter(|(own, _)| Some(*own) == slot);
        let known: Vec<String> = defaults.map(|(_, command)| written(lisp, *command)).chain(["clear".into()]).collect();
        if let Some(near) =
            mindwright_core::closest(&name, known.iter().map(String::as_str)).filter(|_| !known.contains(&name))
        {
            let problem =
                Diagnostic::error(format!("there is no command `{name}`")).help(format!("did you mean `{near}`?"));
            self.engine.report(lisp, value.position, problem);
        }
    }

    /// Reads the slots of a statement. The wordings are for wrong slots, and for wrong request parameters.
    pub fn slots(&mut self, statement: &mut Statement, [lead, end]: [&str; 2], parameters: [&str; 2]) -> Parsed<()> {
        let (start, mut problems) = (self.notes.len(), Vec::new());
        let patterns = self.patterns(&statement.items, Some(&mut problems));
        statement.patterns = patterns.map_err(|mistake| mistake.after(statement.quoted(self.lisp, lead, end)))?;
        self.vet_parameters(statement, parameters)?;
        if !self.engine.check_against_world(self.lisp, statement) {
            problems.into_iter().for_each(|(slot, problem)| self.engine.report(self.lisp, slot.position, problem));
        }
        self.vet_command(statement);
        let notes = &mut self.notes[start..];
        notes.iter_mut().for_each(|note| note.in_action = self.acting);
        if notes.is_empty() || !self.engine.shows_cautions() {
            return Ok(());
        }
        let (new, foreign): (Vec<Note>, Vec<Note>) = notes.iter().rev().partition(|note| note.kind.is_none());
        if !new.is_empty() {
            let lead = format!("Production {} uses previously undefined slots ", self.lisp.show(self.name));
            let slots: Vec<Token> = new.iter().map(|note| Token { value: note.slot, position: 0 }).collect();
            self.warnings.push(quoting(self.lisp, &lead, &slots, "."));
        }
        self.warnings.extend(foreign.iter().map(|note| note.text(self.lisp, self.name)));
        Ok(())
    }

    /// What `[isa type] [modifier] slot value ...` says. Slots may be new if there is a place for their `problems`.
    pub fn patterns(
        &mut self,
        items: &[Token],
        mut problems: Option<&mut Vec<(Token, Diagnostic)>>,
    ) -> Parsed<Vec<Pattern>> {
        let Parser { engine, lisp, warnings, notes, familiar, .. } = self;
        engine.describe(lisp, items, |engine, lisp, kind, slot| {
            let (schema, name) = (&engine.model.schema, slot.value);
            let known = schema.slot(name).is_some();
            if known && *familiar {
                return Ok(());
            }
            let Some(problems) = problems.as_mut().filter(|_| is_name(lisp, name)) else {
                return Err(engine.bad_slot(lisp, slot));
            };
            problems.push((slot, engine.slot_problem(lisp, kind, name)));
            let kind = kind.filter(|_| known);
            warnings.extend(kind.map(|kind| foreign_slot(lisp, kind, name)));
            notes.push(Note { slot: name, kind, in_action: false });
            engine.model.schema.edit().extend(name);
            Ok(())
        })
    }

    pub fn queries(&mut self, statement: &mut Statement, [lead, end]: [&str; 2]) -> Parsed<()> {
        let mut rest = &statement.items[..];
        while !rest.is_empty() {
            let pattern = self.query(statement.buffer, &mut rest);
            let pattern = pattern.map_err(|mistake| mistake.after(statement.quoted(self.lisp, lead, end)))?;
            statement.patterns.push(pattern);
        }
        Ok(())
    }

    /// Takes one query from the front of `items`.
    fn query(&mut self, buffer: BufferId, items: &mut &[Token]) -> Parsed<Pattern> {
        let (engine, lisp) = (&mut *self.engine, &*self.lisp);
        let pattern = next_query(lisp, items, || engine.query_names(lisp, buffer))?;
        let (word, value) = (lisp.word(pattern.slot.value), pattern.value);
        let standard = matches!(word, "STATE" | "BUFFER");
        let valid = queries_of(buffer).iter().filter(|query| query.0 == word).map(|query| query.1);
        if standard && !is_variable(lisp, value.value) && valid.clone().all(|valid| valid != lisp.word(value.value)) {
            let given = written(lisp, value.value);
            let problem = Diagnostic::error(format!("the query `{}` is never `{given}`", word.to_lowercase()));
            engine.report(lisp, value.position, problem.suggest(&given, valid.map(str::to_lowercase)));
        }
        Ok(pattern)
    }
}
