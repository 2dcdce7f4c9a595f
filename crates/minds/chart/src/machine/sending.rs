//! `<send>`: to a session by the SCXML event processor, or to the world as an action.

use super::{Doing, Item, Run, Timer, Turn, Work};
use crate::chart::{Delay, Place, SCXML_PROCESSOR, Send, read_delay};
use crate::datum::{Datum, Text};
use crate::deeds;
use crate::event::{Event, Sender, SessionId};
use crate::model::{Failure, Outcome, throw};
use mindwright_core::{ActionId, Arguments, Diagnostic, Order, Symbol, Time};
use smol_str::format_smolstr;

pub fn thrown(problem: Diagnostic) -> Failure {
    Failure::Thrown(
        problem.help.iter().fold(problem.message.clone(), |message, help| format!("{message}; {help}")).into(),
    )
}

impl Run<'_, '_> {
    pub(super) fn act(
        &mut self,
        session: SessionId,
        name: Symbol,
        arguments: Arguments,
        is_sent: bool,
    ) -> Outcome<ActionId> {
        self.machine.meter.work(20)?;
        let id = self.step.start(name, arguments).map_err(thrown)?;
        self.machine.actions.push(Doing { id, name, session, is_sent });
        if self.watch.is_some() {
            self.note_action(id);
        }
        Ok(id)
    }

    /// An action that began in this very step is taken back, so the world never hears of it.
    pub(super) fn cancel(&mut self, action: ActionId) {
        let Ok(at) = self.machine.actions.binary_search_by_key(&action, |it| it.id) else { return };
        if self.watch.is_some() {
            self.note_cancel(at);
        }
        self.machine.actions.remove(at);
        let is_its_start = |order: &Order| matches!(order, Order::Start(started) if started.id == action);
        match (action >= self.first_action).then(|| self.step.orders.iter().rposition(is_its_start)).flatten() {
            Some(at) => _ = self.step.orders.remove(at),
            None => self.step.cancel(action),
        }
    }

    pub(super) fn schedule(&mut self, timer: Timer) -> Outcome<()> {
        let timers = &mut self.machine.timers;
        let at = timers.partition_point(|other| other.due <= timer.due);
        timers.insert(at, timer);
        self.machine.meter.work(at.min(timers.len() - at) as u64 / 16)
    }
}

impl Turn<'_, '_, '_> {
    /// Gives false if it has raised an error.
    pub(super) fn send(&mut self, send: &Send, place: Place) -> Outcome<bool> {
        let mut id = send.id.clone();
        if let Some(location) = send.id_location {
            let made = format_smolstr!("send.{}", self.run.machine.next_serial());
            self.store(location, Datum::Text(id.insert(made).clone()))?;
        }
        match self.dispatch(send, id.clone(), place) {
            Ok(None) => Ok(true),
            Ok(Some(target)) => {
                self.raise_error("error.communication", &format!("there is no session `{target}`"), id).map(|()| false)
            }
            Err(Failure::Thrown(message)) => self.raise_error("error.execution", &message, id).map(|()| false),
            Err(broken) => Err(broken),
        }
    }

    /// Gives the target if that cannot be reached.
    fn dispatch(&mut self, send: &Send, id: Option<Text>, place: Place) -> Outcome<Option<Text>> {
        let (name, owner) = (self.text(&send.event)?, self.session.id);
        let target = send.target.as_ref().map(|it| self.text(it)).transpose()?.unwrap_or_default();
        let processor = send.processor.as_ref().map(|it| self.text(it)).transpose()?;
        let delay = match send.delay {
            Delay::Fixed(delay) => delay,
            Delay::Computed(code) => read_delay(&self.compute(code)?.into_text()).or_else(throw)?,
        };
        let fields = self.fields(&send.payload.params)?;
        let content = send.payload.content.as_ref().map(|it| self.value(it)).transpose()?;
        self.place = place;
        let item = match processor.as_deref() {
            Some("action") => {
                let step = &mut *self.run.step;
                let (action, arguments) = deeds::prepare(&name, &fields, step.role, step.symbols).map_err(thrown)?;
                if delay == Time::ZERO {
                    return self.run.act(owner, action, arguments, true).map(|_| None);
                }
                self.run.machine.meter.grow(256)?;
                Item::Act(owner, action, arguments)
            }
            None | Some("scxml" | SCXML_PROCESSOR) => {
                let data =
                    if fields.is_empty() { content.unwrap_or_default() } else { Datum::Table(fields.into_vec()) };
                let mut event = Event { send_id: id.clone(), ..Event::new(name, Sender::Session(owner), data) };
                if target == "#_internal" {
                    event.sender = Sender::Internal;
                    if delay == Time::ZERO {
                        return self.raise(event).map(|()| None);
                    }
                }
                let Some(to) = self.addressee(&target)? else { return Ok(Some(target)) };
                match &self.session.parent {
                    _ if self.session.is_cancelled
                        && to != owner
                        && self.session.parent.as_ref().is_some_and(|it| it.0 == to) =>
                    {
                        return Ok(None);
                    }
                    Some((parent, invoke_id)) if *parent == to => event.invoke_id = Some(invoke_id.clone()),
                    _ => {}
                }
                self.run.machine.meter.grow(event.weight())?;
                Item::Event(to, event)
            }
            Some(other) => return throw(format!("there is no way to send by `{other}`")),
        };
        self.explain(|turn| turn.run.note_send(&item, delay));
        if delay == Time::ZERO {
            self.run.machine.queue.push_back(item);
        } else {
            self.run.schedule(Timer { due: self.run.step.now + delay, owner, id, item })?;
        }
        Ok(None)
    }

    fn addressee(&mut self, target: &str) -> Outcome<Option<SessionId>> {
        self.work(self.session.invocations.len() as u64 / 16)?;
        let child = |id: &str| {
            let mut named = self.session.invocations.iter().filter(|it| it.id == id);
            named.find_map(|it| if let Work::Child(child) = it.work { Some(child) } else { None })
        };
        let session = match target.strip_prefix("#_") {
            None if !target.is_empty() => return throw(format!("`{target}` is not a target")),
            None | Some("internal") => Some(self.session.id),
            Some("parent") => self.session.parent.as_ref().map(|(parent, _)| *parent),
            Some(id) => child(id).or_else(|| id.strip_prefix("scxml_")?.parse().ok()),
        };
        Ok(session.filter(|id| self.run.machine.find(*id).is_some()))
    }
}
