//! Runs executable content. An error ends the block that it is in, and no other.

use super::Turn;
use crate::chart::{Block, CodeId, Command, Deed, Origin, Param, Slot, StateId};
use crate::datum::{Datum, Text};
use crate::deeds::Fields;
use crate::event::{Event, Sender};
use crate::model::{Outcome, throw};

impl Turn<'_, '_, '_> {
    #[inline]
    pub(super) fn test(&mut self, code: CodeId) -> Outcome<bool> {
        self.place = self.chart.code(code).place;
        self.model(|model, scope| model.test(code, scope))
    }

    pub(super) fn run_script(&mut self, code: CodeId) -> Outcome<()> {
        self.place = self.chart.code(code).place;
        self.model(|model, scope| model.run(code, scope))
    }

    pub(super) fn compute(&mut self, code: CodeId) -> Outcome<Datum> {
        self.place = self.chart.code(code).place;
        self.model(|model, scope| model.value(code, scope))
    }

    pub(super) fn value(&mut self, origin: &Origin) -> Outcome<Datum> {
        match origin {
            Origin::Code(code) => self.compute(*code),
            Origin::Given(datum) => self.work(datum.weight() / 64).map(|()| datum.clone()),
        }
    }

    pub(super) fn text(&mut self, origin: &Origin) -> Outcome<Text> {
        self.value(origin).map(Datum::into_text)
    }

    pub(super) fn store(&mut self, location: CodeId, datum: Datum) -> Outcome<()> {
        self.place = self.chart.code(location).place;
        self.model(|model, scope| model.assign(location, &Origin::Given(datum), scope))
    }

    pub(super) fn fields(&mut self, params: &[Param]) -> Outcome<Fields> {
        let mut fields = Fields::new();
        params.iter().try_for_each(|it| self.compute(it.value).map(|value| fields.push((it.name.clone(), value))))?;
        Ok(fields)
    }

    /// What cannot be computed is left out.
    pub(super) fn done_data(&mut self, state: StateId) -> Outcome<Datum> {
        let (payload, mut fields) = (&self.chart.state(state).done_data, Vec::new());
        if let Some(content) = &payload.content {
            let outcome = self.value(content);
            return self.catch(outcome).map(Option::unwrap_or_default);
        }
        for param in &payload.params {
            let outcome = self.compute(param.value);
            fields.extend(self.catch(outcome)?.map(|value| (param.name.clone(), value)));
        }
        Ok(if fields.is_empty() { Datum::Undefined } else { Datum::Table(fields) })
    }

    #[inline]
    pub(super) fn run_block(&mut self, block: &Block) -> Outcome<()> {
        if block.is_empty() {
            return Ok(());
        }
        let outcome = self.commands(block);
        self.catch(outcome).map(drop)
    }

    /// Gives false if a command has raised an error of its own.
    fn commands(&mut self, block: &Block) -> Outcome<bool> {
        for command in block {
            self.place = command.place;
            self.work(1)?;
            let goes_on = match &command.deed {
                Deed::If(branches) => self.branch(branches)?,
                Deed::Foreach { array, item, index, block } => self.foreach(*array, (*item, *index), block)?,
                Deed::Send(send) => self.send(send, command.place)?,
                _ => self.simple(command).map(|()| true)?,
            };
            if !goes_on {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn branch(&mut self, branches: &[(Option<CodeId>, Block)]) -> Outcome<bool> {
        for (condition, block) in branches {
            let holds = condition.map_or(Ok(true), |condition| self.test(condition));
            if self.catch(holds)? == Some(true) {
                return self.commands(block);
            }
        }
        Ok(true)
    }

    fn foreach(&mut self, array: CodeId, (item, index): (Slot, Option<Slot>), block: &Block) -> Outcome<bool> {
        self.place = self.chart.code(array).place;
        let length = self.model(|model, scope| model.begin_loop(array, scope))?;
        let mut turns = (0..length).map(|at| {
            self.work(1)?;
            self.run.machine.audit(self.session)?;
            self.model(|model, scope| model.turn_loop(at, item, index, scope))?;
            self.commands(block)
        });
        let outcome = turns.find(|outcome| !matches!(outcome, Ok(true))).unwrap_or(Ok(true));
        self.session.model.get().end_loop();
        outcome
    }

    fn simple(&mut self, command: &Command) -> Outcome<()> {
        match &command.deed {
            Deed::Raise(name) => self.raise(Event::new(name.clone(), Sender::Internal, Datum::Undefined)),
            Deed::Assign { location, value } => self.model(|model, scope| model.assign(*location, value, scope)),
            Deed::Script(code) => self.run_script(*code),
            Deed::Log { label, value } => self.log(label, *value),
            Deed::Cancel(id) => {
                let (id, session) = (Some(self.text(id)?), self.session.id);
                self.work(self.run.machine.timers.len() as u64 / 16)?;
                self.run.machine.timers.retain(|timer| timer.owner != session || timer.id != id);
                Ok(())
            }
            Deed::Mistake(message) => throw(message.as_str()),
            Deed::If(_) | Deed::Foreach { .. } | Deed::Send(_) => Ok(()),
        }
    }

    fn log(&mut self, label: &str, value: Option<CodeId>) -> Outcome<()> {
        let value = value.map(|code| self.compute(code)).transpose()?;
        self.work(50 + (label.len() as u64 + value.as_ref().map_or(0, Datum::weight)) / 8)?;
        let (colon, empty) =
            (if label.is_empty() || value.is_none() { "" } else { ": " }, Datum::Text(Text::default()));
        let value = value.as_ref().unwrap_or(&empty);
        if self.run.library.surroundings.is_alone {
            (self.run.output.write)(format_args!("{label}{colon}{value}"));
        } else {
            self.trace(format_args!("log {label}{colon}{value}"));
            self.explain(|turn| turn.note_log(format!("logs {label}{colon}{value}")));
        }
        Ok(())
    }
}
