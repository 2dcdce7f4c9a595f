//! A session's life: its start, macrosteps and microsteps, and its end.

use super::selecting::{Choice, Entry, Failed};
use super::{Item, States, Turn};
use crate::chart::{Kind, Origin, ROOT, StateId};
use crate::datum::{Datum, Text};
use crate::event::{Event, Sender};
use crate::model::{Meter, Outcome};
use mindwright_core::{Diagnostic, Ending};
use smol_str::format_smolstr;

impl Turn<'_, '_, '_> {
    pub(super) fn start(&mut self, presets: &[(Text, Datum)]) -> Outcome<()> {
        self.prepare(presets)?;
        if self.session.parent.is_some() {
            // What a parent has given is no initial value, so a reload must not replace it with one.
            self.session.firsts.retain(|(name, _)| presets.iter().all(|(given, _)| given != name));
        }
        self.explain(|turn| turn.note_histories(&turn.chart.state(ROOT).initial.targets));
        let mut entry = Entry::new(self.chart);
        self.aim(&self.chart.state(ROOT).initial.targets, ROOT, &mut entry);
        self.enter(entry)?;
        self.settle()
    }

    /// Makes the data, and runs the root's scripts.
    pub(super) fn prepare(&mut self, presets: &[(Text, Datum)]) -> Outcome<()> {
        let chart = self.chart;
        for data in &chart.data {
            let made = self
                .model(|model, scope| model.define(chart.name_of(data.slot), &Origin::Given(Datum::Undefined), scope));
            self.catch(made)?;
        }
        for (data, at) in chart.data.iter().zip(0..) {
            self.work(1 + presets.len() as u64 / 8)?;
            match presets.iter().rfind(|(name, _)| name == chart.name_of(data.slot)) {
                Some((_, preset)) => self.bind(at, &Origin::Given(preset.clone()))?,
                None if !chart.is_late || chart.state(ROOT).data.contains(&at) => self.bind(at, &data.origin)?,
                None => {}
            }
        }
        for script in &chart.scripts {
            let outcome = self.run_script(*script);
            self.catch(outcome)?;
        }
        if !self.run.library.surroundings.is_alone {
            let meter = &mut self.run.machine.meter;
            let variables = self.session.model.view().variables(chart, &mut Meter { grown: 0, ..meter.clone() });
            self.session.firsts.extend(variables.into_iter().filter_map(|(name, value)| Some((name, value?.digest()))));
        }
        Ok(())
    }

    pub(super) fn bind(&mut self, at: u32, origin: &Origin) -> Outcome<()> {
        let (chart, data) = (self.chart, &self.chart.data[at as usize]);
        if self.session.bound.insert(at) {
            self.place = if let Origin::Code(code) = origin { chart.code(*code).place } else { data.place };
            let outcome = self.model(|model, scope| model.define(chart.name_of(data.slot), origin, scope));
            self.catch(outcome)?;
        }
        Ok(())
    }

    pub(super) fn receive(&mut self, event: Event) -> Outcome<()> {
        self.set_event(event);
        self.finalize_and_forward()?;
        let choice = self.select(false, &mut Failed::default())?;
        if choice.is_empty() && self.session.internal.is_empty() && !self.chart.has_eventless {
            return Ok(());
        }
        self.microstep(&choice)?;
        self.settle()
    }

    fn set_event(&mut self, event: Event) {
        match &event.data {
            Datum::Undefined => self.trace(format_args!("event {}", event.name)),
            data => self.trace(format_args!("event {} {data}", event.name)),
        }
        self.explain(|turn| turn.note_event(&event));
        self.session.event = Some(event);
        self.session.model.get().change_event();
    }

    /// Runs until only an external event could change anything, and then starts what the new states invoke.
    pub(super) fn settle(&mut self) -> Outcome<()> {
        // A condition that fails raises an error, on which it is tried again. That must not raise another.
        let mut failed = Failed::default();
        while self.session.reached.is_none() {
            self.run.machine.audit(self.session)?;
            let mut choice = if self.chart.has_eventless { self.select(true, &mut failed)? } else { Choice::new() };
            if choice.is_empty() {
                let Some(event) = self.session.internal.pop_front() else {
                    self.start_invocations()?;
                    if self.session.internal.is_empty() {
                        break;
                    }
                    continue;
                };
                self.set_event(event);
                choice = self.select(false, &mut Failed::default())?;
                if choice.is_empty() {
                    self.warn_of_error();
                }
            }
            self.microstep(&choice)?;
        }
        Ok(())
    }

    fn warn_of_error(&mut self) {
        if let Some(Event { name, data, place: Some(place), .. }) = &self.session.event {
            let warning = Diagnostic::warning(data.to_string())
                .help(format!("no transition takes the `{name}` that this raises"));
            self.run.step.warnings.push(warning.at(self.chart.locate(*place)));
        }
    }

    fn microstep(&mut self, choice: &Choice) -> Outcome<()> {
        let (chart, Some(first)) = (self.chart, choice.first()) else { return Ok(()) };
        let transitions = || choice.iter().map(|it| (&chart.transitions[it.transition as usize], it.domain));
        self.place = chart.transitions[first.transition as usize].place;
        self.work(8 + chart.states.len() as u64 / 512)?;
        self.run.machine.microsteps += 1;
        self.explain(|turn| turn.note_microstep(choice));
        let mut leaving = States::new();
        for (transition, domain) in transitions() {
            if self.run.output.is_tracing {
                let targets: Vec<&str> = transition.targets.iter().map(|it| chart.state(*it).id.as_str()).collect();
                let (source, line) = (&chart.state(transition.source).id, chart.locate(transition.place).line);
                let arrow = if targets.is_empty() { "stays" } else { "-> " };
                self.trace(format_args!("{source} {arrow}{} (line {line})", targets.join(" ")));
            }
            domain.into_iter().for_each(|it| leaving.extend(self.session.active.within(it + 1, chart.state(it).end)));
        }
        leaving.iter().try_for_each(|state| self.remember(*state))?;
        leaving.iter().rev().try_for_each(|state| self.leave(*state))?;
        let mut entry = Entry::new(chart);
        for ((transition, domain), chosen) in transitions().zip(choice) {
            self.explain(|turn| turn.act_for_transition(chosen.transition));
            self.run_block(&transition.block)?;
            domain.into_iter().for_each(|domain| self.aim(&transition.targets, domain, &mut entry));
        }
        self.enter(entry)
    }

    fn remember(&mut self, at: StateId) -> Outcome<()> {
        let (chart, state) = (self.chart, self.chart.state(at));
        for history in &state.histories {
            let Kind::History { is_deep, slot } = chart.state(*history).kind else { continue };
            let remembered = &mut self.session.history[slot as usize];
            remembered.clear();
            for inner in self.session.active.within(at + 1, state.end) {
                self.run.machine.meter.work(1)?;
                let is_leaf = matches!(chart.state(inner).kind, Kind::Atomic | Kind::Final);
                remembered
                    .extend(Some(inner).filter(|_| if is_deep { is_leaf } else { chart.state(inner).parent == at }));
            }
        }
        Ok(())
    }

    fn leave(&mut self, at: StateId) -> Outcome<()> {
        let state = self.chart.state(at);
        self.trace(format_args!("leave {}", state.id));
        self.explain(|turn| turn.note_exit(at));
        state.on_exit.iter().try_for_each(|block| self.run_block(block))?;
        if !state.invokes.is_empty() {
            self.cancel_invocations(at)?;
        }
        self.session.active.remove(at);
        Ok(())
    }

    /// States that are already active are not entered again.
    pub(super) fn enter(&mut self, mut entry: Entry) -> Outcome<()> {
        self.complete(&mut entry);
        let chart = self.chart;
        for at in entry.states.iter() {
            let state = chart.state(at);
            self.work(2 + (state.data.len() + entry.defaults.len()) as u64 / 8)?;
            if !self.session.active.insert(at) {
                continue;
            }
            self.trace(format_args!("enter {}", state.id));
            self.explain(|turn| turn.note_entry(at));
            state.invokes.clone().for_each(|invoke| _ = self.session.to_invoke.insert(invoke));
            state.data.clone().try_for_each(|data| self.bind(data, &chart.data[data as usize].origin))?;
            state.on_entry.iter().try_for_each(|block| self.run_block(block))?;
            let mut defaults = entry.defaults.iter().filter(|(entered, _)| *entered == at);
            defaults.try_for_each(|(_, owner)| self.run_block(&chart.state(*owner).initial.block))?;
            if state.kind == Kind::Final {
                self.reach(at)?;
            }
        }
        Ok(())
    }

    fn reach(&mut self, last: StateId) -> Outcome<()> {
        let (chart, parent) = (self.chart, self.chart.state(last).parent);
        if parent == ROOT {
            self.session.reached = Some(last);
            return Ok(());
        }
        let data = self.done_data(last)?;
        self.raise(Event::new(chart.state(parent).done_event.clone(), Sender::Platform, data))?;
        for outer in chart.ancestors(parent) {
            if chart.state(outer).kind != Kind::Parallel || !self.is_done(outer)? {
                break;
            }
            self.raise(Event::new(chart.state(outer).done_event.clone(), Sender::Platform, Datum::Undefined))?;
        }
        Ok(())
    }

    fn is_done(&mut self, parallel: StateId) -> Outcome<bool> {
        let (chart, mut to_check) = (self.chart, States::from_slice(&[parallel]));
        while let Some(at) = to_check.pop() {
            let state = chart.state(at);
            if state.kind == Kind::Parallel {
                to_check.extend(chart.children(at));
                self.work(1 + to_check.len() as u64 / 16)?;
            } else if self
                .session
                .active
                .first_in(at + 1, state.end)
                .is_none_or(|it| chart.state(it).kind != Kind::Final)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Leaves every state, and tells whoever waits for it unless it was cancelled.
    pub(super) fn finish(&mut self) -> Outcome<()> {
        States::from_iter(self.session.active.iter()).into_iter().rev().try_for_each(|state| self.leave(state))?;
        let id = self.session.id;
        self.work(self.run.machine.timers.len() as u64 / 16)?;
        self.run.machine.timers.retain(|timer| timer.owner != id);
        let Some(last) = self.session.reached else { return Ok(()) };
        let (name, data) = (&self.chart.state(last).id, self.done_data(last)?);
        self.trace(format_args!("end in {name}"));
        self.explain(|turn| turn.note_end(last));
        if let Some((parent, invoke_id)) = self.session.parent.clone() {
            let event = Event::new(format_smolstr!("done.invoke.{invoke_id}"), Sender::Outside, data);
            return self.run.post(parent, Event { invoke_id: Some(invoke_id), ..event });
        }
        let value = if let Datum::Table(fields) = &data { fields.first().map(|(_, it)| it) } else { Some(&data) };
        let has_failed = matches!(name.as_str(), "fail" | "failed" | "failure");
        self.run.step.verdict =
            Some(if has_failed { Ending::Failed } else { Ending::Done(value.and_then(Datum::to_world)) });
        self.run.machine.ending = Some(name.clone());
        self.run.machine.queue.retain(|item| matches!(item, Item::Act(..)));
        Ok(())
    }
}
