//! Reads ports, and writes the blackboard.

use super::{Run, Stop, Ticked};
use crate::datum::{Datum, Sort, as_whole, read_as, read_number};
use crate::script::Expr;
use crate::state::Entry;
use crate::tree::{Port, Slot, Status};
use mindwright_core::{Diagnostic, Limits, Random, Time};
use std::sync::Arc;

/// Text shorter than this cannot take an instance past its memory, as the entries themselves were counted at load.
const SHORT_TEXT: usize = 256;

impl Run<'_, '_> {
    pub(super) fn dice(&mut self) -> &mut Random {
        self.effects.has_changed = true;
        &mut self.extras.random
    }

    /// The value of a port's source. An entry may have none.
    #[inline]
    pub(super) fn look(&mut self, source: &Expr) -> Result<Datum, Stop> {
        match source {
            Expr::Entry(slot) => Ok(self.entries[*slot].value.clone()),
            _ => self.evaluate(source),
        }
    }

    fn read<T>(&mut self, port: &Port, wanted: &str, read: impl Fn(&Self, &Datum) -> Option<T>) -> Result<T, Stop> {
        let datum = self.look(&port.source).map_err(|Stop| self.blame(port.place))?;
        read(self, &datum).ok_or_else(|| {
            let message = format!("this port needs {wanted}, but is given {}", self.tree.words.describe(&datum));
            self.fail_at(port.place, Diagnostic::error(message))
        })
    }

    /// A number, or text that reads as one.
    pub(super) fn as_number(&self, datum: &Datum) -> Option<f64> {
        match datum {
            Datum::Number(number, _) => Some(*number),
            _ => read_number(self.tree.words.text(datum)?),
        }
    }

    pub(super) fn number(&mut self, port: &Port) -> Result<f64, Stop> {
        self.read(port, "a number", Self::as_number)
    }

    #[inline]
    pub(super) fn whole(&mut self, port: &Port) -> Result<i64, Stop> {
        match port.source {
            Expr::Constant(Datum::Number(number, _)) => Ok(number as i64),
            _ => self.read(port, "a whole number", |run, datum| as_whole(run.as_number(datum)?)),
        }
    }

    pub(super) fn length(&mut self, port: &Port) -> Result<Time, Stop> {
        let millis = self.read(port, "a time of 0 ms or more", |run, it| run.as_number(it).filter(|it| *it >= 0.0))?;
        Ok(Time::from_fractional_millis(millis))
    }

    #[inline]
    pub(super) fn flag_or(&mut self, port: &Port, usual: bool) -> bool {
        match port.source {
            Expr::Constant(Datum::Number(number, _)) => number != 0.0,
            _ => self.number(port).map_or(usual, |number| number != 0.0),
        }
    }

    pub(super) fn status(&mut self, port: &Port) -> Ticked {
        let wanted = "SUCCESS, FAILURE, RUNNING or SKIPPED";
        self.read(port, wanted, |run, datum| Status::named(run.tree.words.text(datum)?))
    }

    /// Writes an entry as an output port does, whatever it held.
    pub(super) fn put(&mut self, slot: Slot, value: Datum) {
        let value = match (value, &self.entries[slot].value) {
            (Datum::Several(object, name), _) => {
                let values = self.percepts.get(object).into_iter().flat_map(|object| object.values(name));
                Datum::List(Arc::new(values.cloned().collect()))
            }
            (Datum::Number(number, Sort::Whole), Datum::Number(_, sort)) => Datum::Number(number, *sort),
            (value, _) => value,
        };
        let entry = &mut self.entries[slot];
        self.effects.has_changed |= entry.value != value;
        *entry = Entry { value, writes: entry.writes.wrapping_add(1) };
    }

    /// Writes an entry as a script does: one that holds a number or text keeps its type.
    pub(super) fn assign(&mut self, slot: Slot, value: Datum) -> Result<(), Stop> {
        let (key, held) = (&self.tree.keys[slot], &self.entries[slot].value);
        let fitted = match (held, &value, self.tree.words.text(&value)) {
            (Datum::Number(_, Sort::Whole), Datum::Number(number, _), _) => {
                as_whole(*number).map(|whole| Datum::Number(whole as f64, Sort::Whole))
            }
            (Datum::Number(_, sort), Datum::Number(number, _), _) => Some(Datum::Number(*number, *sort)),
            (Datum::Word(_) | Datum::Text(_), Datum::Number(..), _) => None,
            (held, _, Some(text)) if matches!(held, Datum::Number(..)) || held.is_nothing() && key.sort.is_some() => {
                let sort = key.sort.unwrap_or(Sort::Real);
                let number = read_as(text, sort).map(|number| Datum::Number(number, sort));
                number.inspect(|_| self.entries[slot].value = Datum::Nothing)
            }
            _ => Some(value.clone()),
        };
        let Some(fitted) = fitted else { return Err(self.refuse(slot, &value)) };
        self.put(slot, fitted);
        Ok(())
    }

    #[cold]
    fn refuse(&mut self, slot: Slot, value: &Datum) -> Stop {
        let (name, held) = (&self.tree.keys[slot].name, &self.entries[slot].value);
        let (holds, help) = match (held, value) {
            (Datum::Number(..), Datum::Number(..)) => {
                ("whole numbers", format!("to hold fractions, create it with a point, as in `{name} := 0.0`"))
            }
            _ => (if held.is_text() { "text" } else { "numbers" }, "an entry keeps its first type".into()),
        };
        let message = format!("`{name}` holds {holds}, so it cannot be given {}", self.tree.words.describe(value));
        self.fail(Diagnostic::error(message).help(help))
    }

    /// Refuses text that would take too much work or memory to make.
    pub(super) fn afford_text(&mut self, length: usize) -> Result<(), Stop> {
        if length < SHORT_TEXT {
            return Ok(());
        }
        self.spend((length / 16 + self.entries.len()) as u64)?;
        let held = self.entries.iter().map(|it| if let Datum::Text(text) = &it.value { text.len() } else { 0 });
        let most = self.tree.limits.memory_mib;
        if held.fold(length as u64, |sum, length| sum + length as u64) > most.saturating_mul(1 << 20) {
            let problem = Diagnostic::error(format!("the blackboard's text would take more than {most} MiB"));
            return Err(self.fail(problem.help(Limits::how_to_raise("memory_mib"))));
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn set(&mut self, port: &Port, slot: Slot) -> Ticked {
        let value = self.look(&port.source).map_err(|Stop| self.blame(port.place))?;
        if value.is_nothing() {
            return Ok(Status::Failure);
        }
        let held = if let Datum::Number(_, sort) = self.entries[slot].value { Some(sort) } else { None };
        let number = self.tree.keys[slot].sort.or(held).zip(self.tree.words.text(&value));
        let number = number.and_then(|(sort, text)| {
            read_as(text, sort).map(|it| Datum::Number(it, sort)).or_else(|| Datum::guess(text))
        });
        let value = number.unwrap_or(value);
        if matches!(value, Datum::Number(..)) {
            self.effects.has_changed |= self.entries[slot].value != value;
            self.entries[slot].value = value.clone();
        }
        self.put(slot, value);
        Ok(Status::Success)
    }

    #[inline(never)]
    pub(super) fn unset(&mut self, slot: Option<Slot>) -> Ticked {
        if let Some(slot) = slot {
            self.effects.has_changed |= !std::mem::take(&mut self.entries[slot]).value.is_nothing();
        }
        Ok(Status::Success)
    }
}
