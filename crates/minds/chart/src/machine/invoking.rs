//! `<invoke>`: child charts, and the world's actions. Both last no longer than their state.

use super::sending::thrown;
use super::{Doing, Invocation, Run, Session, States, Turn, Work};
use crate::bits::Bits;
use crate::chart::{Chart, Invoke, Service, StateId, is_chart_type};
use crate::datum::{Datum, Text};
use crate::event::{Event, Sender, SessionId};
use crate::model::{Model, Outcome, throw};
use crate::native::Native;
use crate::{deeds, read};
use mindwright_core::{Diagnostic, Diagnostics, Ending, Source};
use smol_str::format_smolstr;
use std::sync::Arc;

/// How deeply charts may invoke charts.
const DEEPEST: u32 = 64;

impl Run<'_, '_> {
    /// Adds a session that has not started. Its id must be greater than those before it.
    pub(super) fn create(
        &mut self,
        id: SessionId,
        (library, index): (Option<u32>, u32),
        parent: Option<(SessionId, Text)>,
        depth: u32,
    ) -> Outcome<()> {
        let late = library.map(|at| self.machine.loaded[at as usize].clone());
        let chart = &late.as_deref().unwrap_or(self.library).charts[index as usize];
        self.machine
            .meter
            .grow(2048 + 24 * (chart.names.len() as u64 + u64::from(chart.histories)) + chart.states.len() as u64)?;
        let session = Session {
            id,
            library,
            chart: index,
            parent,
            depth,
            active: Bits::new(chart.states.len()),
            history: vec![States::new(); chart.histories as usize],
            bound: Bits::new(chart.data.len()),
            firsts: Vec::new(),
            invocations: Vec::new(),
            to_invoke: Bits::new(chart.invokes.len()),
            internal: Default::default(),
            event: None,
            model: self.model_for(chart, id)?,
            reached: None,
            is_cancelled: false,
        };
        let at = self.machine.sessions.partition_point(|(other, _)| *other < id);
        self.machine.sessions.reserve_exact(usize::from(at == 0));
        self.machine.sessions.insert(at, (id, Some(Box::new(session))));
        Ok(())
    }

    #[cfg_attr(not(feature = "ecmascript"), expect(unused_variables))]
    fn model_for(&mut self, chart: &Chart, id: SessionId) -> Outcome<Model> {
        #[cfg(feature = "ecmascript")]
        if chart.needs_engine.is_some() {
            use crate::script::{Engine, Script};
            let surroundings = &self.library.surroundings;
            let engine = self.machine.engine.take().map_or_else(|| Engine::new(&surroundings.limits), Ok)?;
            let engine = self.machine.engine.insert(engine);
            return Script::new(engine, chart, surroundings, id, &mut self.machine.meter).map(Model::Script);
        }
        Ok(Model::Native(Native::new(chart)))
    }

    /// The library of a chart that was not known at load.
    fn load_late(
        &mut self,
        key: Text,
        path: &str,
        source: impl FnOnce() -> Result<Arc<Source>, Diagnostic>,
    ) -> Outcome<u32> {
        if let Some(at) = self.machine.loaded.get_index_of(&key) {
            return Ok(at as u32);
        }
        let (source, mut problems) = (source().map_err(thrown)?, Diagnostics::default());
        self.machine.meter.work(1000 + source.text().len() as u64)?;
        let Some(library) = read::library(&source, path, &self.library.surroundings, &mut problems) else {
            return throw(problems.first_error().map(Diagnostic::brief).unwrap_or_default());
        };
        Ok(self.machine.loaded.insert_full(key, Arc::new(library)).0 as u32)
    }
}

impl Turn<'_, '_, '_> {
    pub(super) fn start_invocations(&mut self) -> Outcome<()> {
        while let Some(at) = self.session.to_invoke.first_from(0) {
            self.session.to_invoke.remove(at);
            let outcome = self.invoke(at);
            self.catch(outcome)?;
        }
        Ok(())
    }

    fn invoke(&mut self, at: u32) -> Outcome<()> {
        let invoke = &self.chart.invokes[at as usize];
        self.explain(|turn| turn.act_for_state(invoke.state));
        let is_action = matches!(invoke.service, Service::Action(_));
        let id = match invoke.is_named || (is_action && invoke.id_location.is_none()) {
            true => invoke.id.clone(),
            false => format_smolstr!("{}.{}", invoke.id, self.run.machine.next_serial()),
        };
        if let Some(location) = invoke.id_location {
            self.store(location, Datum::Text(id.clone()))?;
        }
        let kind = invoke.kind.map(|code| self.compute(code)).transpose()?.map(Datum::into_text);
        let fields = self.fields(&invoke.params)?;
        self.place = invoke.place;
        let work = match (&invoke.service, kind.as_deref()) {
            (Service::Action(name), _) | (Service::Named(name), Some("action")) => {
                let (name, step) = (self.text(name)?, &mut *self.run.step);
                let (action, arguments) = deeds::prepare(&name, &fields, step.role, step.symbols).map_err(thrown)?;
                self.trace(format_args!("invoke {name} as {id}"));
                Work::Action(self.run.act(self.session.id, action, arguments, false)?)
            }
            (_, Some(kind)) if !is_chart_type(kind) => return throw(format!("there is no way to invoke a `{kind}`")),
            _ if self.session.depth == DEEPEST => {
                return throw(format!("charts invoke charts more than {DEEPEST} deep"));
            }
            _ => {
                let (chart, child) = (self.chart_of(invoke)?, self.run.machine.next_serial());
                self.run.create(child, chart, Some((self.session.id, id.clone())), self.session.depth + 1)?;
                self.trace(format_args!("invoke a chart as {id}"));
                self.run.with(child, |child| child.start(&fields))?;
                Work::Child(child)
            }
        };
        self.session.invocations.push(Invocation { invoke: at, id, work });
        Ok(())
    }

    fn chart_of(&mut self, invoke: &Invoke) -> Outcome<(Option<u32>, u32)> {
        let (from, surroundings) = (&self.chart.path, &*self.run.library.surroundings);
        let library = match &invoke.service {
            Service::Chart(index) => return Ok((self.session.library, *index)),
            Service::Mistake(message) => return throw(message.as_str()),
            Service::Written(origin) => {
                let text = self.text(origin)?;
                self.run.load_late(format_smolstr!("{from}\n{text}"), from, || Ok(Source::new("<content>", &text)))?
            }
            Service::Named(origin) | Service::Action(origin) => {
                let (link, shelf) = (self.text(origin)?, &surroundings.shelf);
                let path = shelf.shortest(&read::path_from(from, &link).map_err(thrown)?);
                let own_folder = read::path_from(&self.run.library.charts[0].path, ".").map_err(thrown)?;
                if !shelf.is_within(&path, ".") && !shelf.is_within(&path, &own_folder) {
                    return throw(format!("`{link}` lies outside the folders of the scenario and the chart"));
                }
                self.run.load_late(path.as_str().into(), &path, || shelf.read(&path, &surroundings.limits))?
            }
        };
        Ok((Some(library), 0))
    }

    pub(super) fn cancel_invocations(&mut self, state: StateId) -> Outcome<()> {
        let invokes = &self.chart.state(state).invokes;
        invokes.clone().for_each(|invoke| self.session.to_invoke.remove(invoke));
        self.work((invokes.len() * (1 + self.session.invocations.len() / 16)) as u64)?;
        while let Some(at) = self.session.invocations.iter().position(|it| invokes.contains(&it.invoke)) {
            match self.session.invocations.remove(at).work {
                Work::Action(action) => self.run.cancel(action),
                Work::Child(child) => self.run.stop(child)?,
                Work::Over => {}
            }
        }
        Ok(())
    }

    /// Tells the chart how one of its actions ended, unless it has left the state that invoked it.
    pub(super) fn hear(&mut self, doing: &Doing, ending: &Ending) -> Outcome<()> {
        let symbols = &*self.run.step.symbols;
        let (word, data) = match ending {
            Ending::Done(value) => {
                ("done", value.as_ref().map_or(Datum::Undefined, |it| Datum::from_world(it, symbols)))
            }
            Ending::Failed => ("error", Datum::Text(Text::new_static("failed"))),
            Ending::Cancelled => ("error", Datum::Text(Text::new_static("cancelled"))),
        };
        if doing.is_sent && self.chart.listens.contains("action") {
            return self.receive(Event::new(
                format_smolstr!("{word}.action.{}", symbols.name(doing.name)),
                Sender::World,
                data,
            ));
        }
        let Some(invocation) = self.session.invocations.iter_mut().find(|it| it.work == Work::Action(doing.id)) else {
            return Ok(());
        };
        let invoke = &self.chart.invokes[invocation.invoke as usize];
        let name = match word {
            _ if invocation.id != invoke.id => format_smolstr!("{word}.invoke.{}", invocation.id),
            "done" => invoke.done_event.clone(),
            _ => invoke.error_event.clone(),
        };
        invocation.work = Work::Over;
        let invoke_id = Some(invocation.id.clone());
        self.receive(Event { invoke_id, ..Event::new(name, Sender::Outside, data) })
    }

    pub(super) fn finalize_and_forward(&mut self) -> Outcome<()> {
        for at in 0..self.session.invocations.len() {
            self.work(1)?;
            let (Some(event), invocation) = (&self.session.event, &self.session.invocations[at]) else { break };
            let invoke = &self.chart.invokes[invocation.invoke as usize];
            if let Work::Child(child) = invocation.work
                && invoke.forwards
                && event.sender != Sender::World
            {
                self.run.post(child, event.clone())?;
            }
            match &invoke.finalize {
                Some(_) if event.invoke_id.as_ref() != Some(&invocation.id) => {}
                Some(block) if block.is_empty() => {
                    let returned =
                        invoke.params.iter().filter_map(|it| it.location.zip(event.data.field(&it.name).cloned()));
                    let outcome = Vec::from_iter(returned)
                        .into_iter()
                        .try_for_each(|(location, value)| self.store(location, value));
                    self.catch(outcome)?;
                }
                Some(block) => self.run_block(block)?,
                None => {}
            }
        }
        Ok(())
    }
}
