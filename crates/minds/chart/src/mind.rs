//! A chart as a mind.
//!
//! A machine of plain data is cloned and saved as it is. One that may hold a JavaScript heap, or charts loaded late,
//! keeps a journal of its inputs, and is made again from that.

use crate::chart::{Library, Surroundings};
use crate::datum::{Datum, Text};
use crate::keepsake::{self, Kept, TECHNIQUE};
use crate::machine::{Machine, Output, Run};
use crate::read;
use mindwright_core::explain::{Inspection, Outline};
use mindwright_core::{
    ActionId, Adoption, Blueprint, Change, Diagnostic, Diagnostics, Keepsake, Limits, Mind, MindRequest, Step, Time,
    Type, saved,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

struct Loaded {
    library: Library,
    /// The scenario's values for the root's data.
    presets: Vec<(Text, Datum)>,
    is_plain: bool,
    symbol_count: usize,
}

/// A chart, checked against a role.
#[derive(Clone)]
pub struct Statechart(Arc<Loaded>);

struct ChartMind {
    loaded: Arc<Loaded>,
    machine: Machine,
    /// What it carries on from at its first step.
    kept: Option<Box<Kept>>,
    journal: Option<Box<Journal>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Journal {
    seed: u64,
    kept: Option<Box<Kept>>,
    /// The game's symbols beyond the interface's.
    names: Vec<String>,
    entries: Vec<Arc<Vec<u8>>>,
    bytes: u64,
}

/// One call from the host.
#[derive(Serialize, Deserialize)]
struct Input<C> {
    is_interrupt: bool,
    now: Time,
    waiting_since: Option<Time>,
    next_action: ActionId,
    changes: C,
}

impl Statechart {
    /// Reports every problem, and gives a chart if none was an error.
    pub fn load(request: &MindRequest<'_>, problems: &mut Diagnostics) -> Option<Statechart> {
        let kinds = request.role.percepts.iter();
        let fields = kinds.flat_map(|kind| kind.attributes.iter().map(|field| (kind.name, field)));
        let surroundings = Surroundings {
            role: request.role.clone(),
            symbols: request.interface.symbols.clone(),
            several: fields
                .filter(|(_, it)| matches!(it.holds, Type::Several(_)))
                .map(|(kind, it)| (kind, it.name))
                .collect(),
            is_alone: false,
            limits: request.limits,
            shelf: request.shelf.clone(),
        };
        let library = read::library(request.source, request.path, &Arc::new(surroundings), problems)?;
        let chart = &library.charts[0];
        let (ids, mut presets) = (Vec::from_iter(chart.data.iter().map(|data| chart.name_of(data.slot))), Vec::new());
        for entry in request.settings {
            match ids.iter().find(|id| ***id == entry.key || mindwright_core::is_same_name(id, &entry.key)) {
                Some(id) => presets.push(((*id).clone(), Datum::from_setting(&entry.value))),
                None => problems
                    .push(entry.error(format!("the chart has no data `{}`", entry.key)).suggest(&entry.key, &ids)),
            }
        }
        let (is_plain, symbol_count) = (library.is_plain(), request.interface.symbols.names().count());
        (presets.len() == request.settings.len())
            .then(|| Statechart(Arc::new(Loaded { library, presets, is_plain, symbol_count })))
    }

    /// For each of its charts that does not take the native path, the first thing that keeps it from that.
    pub fn engine_reasons(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0.library.charts.iter().filter_map(|chart| chart.needs_engine.as_ref())
    }
}

impl Blueprint for Statechart {
    fn spawn(&self, seed: u64) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(Box::new(ChartMind::new(&self.0, seed, None)))
    }

    fn restore(&self, saved: &[u8]) -> Result<Box<dyn Mind>, Diagnostic> {
        if !self.0.is_plain {
            return Ok(Box::new(ChartMind::replay(&self.0, saved::decode(saved)?)));
        }
        let (machine, kept) = saved::decode(saved)?;
        Ok(Box::new(ChartMind { loaded: self.0.clone(), machine, kept, journal: None }))
    }

    fn adopt(&self, adoption: &mut Adoption<'_>) -> Result<Box<dyn Mind>, Diagnostic> {
        let kept = adoption
            .read::<Kept>(TECHNIQUE)?
            .and_then(|it| keepsake::fit(it, &self.0.library, &self.0.presets, adoption));
        Ok(Box::new(ChartMind::new(&self.0, adoption.seed, kept.map(Box::new))))
    }

    fn outline(&self, outline: &mut Outline) {
        outline.add("statechart", self.0.library.parts());
    }
}

impl ChartMind {
    fn new(loaded: &Arc<Loaded>, seed: u64, kept: Option<Box<Kept>>) -> ChartMind {
        let journal = (!loaded.is_plain).then(|| Box::new(Journal { seed, kept: kept.clone(), ..Journal::default() }));
        let mut machine = Machine::default();
        machine.reset(seed);
        ChartMind { loaded: loaded.clone(), machine, kept, journal }
    }

    fn replay(loaded: &Arc<Loaded>, journal: Journal) -> ChartMind {
        let (mut mind, surroundings) =
            (ChartMind::new(loaded, journal.seed, journal.kept.clone()), &loaded.library.surroundings);
        let mut symbols = surroundings.symbols.clone();
        journal.names.iter().for_each(|name| _ = symbols.intern(name));
        for input in journal.entries.iter().filter_map(|entry| saved::decode::<Input<Vec<Change>>>(entry).ok()) {
            let mut step = Step {
                now: input.now,
                waiting_since: input.waiting_since,
                changes: &input.changes,
                role: &surroundings.role,
                symbols: &mut symbols,
                orders: &mut Vec::new(),
                next_action: &mut { input.next_action },
                trace: None,
                warnings: &mut Diagnostics::default(),
                has_halted: false,
                verdict: None,
            };
            // A fault here is one that the first run reported.
            _ = mind.run(&mut step, input.is_interrupt);
        }
        ChartMind { journal: Some(Box::new(journal)), ..mind }
    }

    fn run(&mut self, step: &mut Step<'_>, is_interrupt: bool) -> Result<Option<Time>, Diagnostic> {
        let output = Output { write: &mut |_| {}, is_tracing: step.trace.as_ref().is_some_and(|it| it.wants.text) };
        let run = Run::new(&self.loaded.library, &mut self.machine, step, output);
        if is_interrupt {
            self.kept = None;
            run.interrupt().map(|()| None)
        } else {
            run.step(&self.loaded.presets, &mut self.kept)
        }
    }

    fn call(&mut self, step: &mut Step<'_>, is_interrupt: bool) -> Result<Option<Time>, Diagnostic> {
        let (next_action, most_mib) = (*step.next_action, self.loaded.library.surroundings.limits.memory_mib);
        let result = self.run(step, is_interrupt);
        let Some(journal) = &mut self.journal else { return result };
        let (now, waiting_since, changes) = (step.now, step.waiting_since, step.changes);
        let entry = saved::encode(&Input { is_interrupt, now, waiting_since, next_action, changes });
        journal.bytes += 64 + entry.len() as u64;
        journal.entries.push(Arc::new(entry));
        let known = self.loaded.symbol_count + journal.names.len();
        journal.names.extend(step.symbols.names().skip(known).map(str::to_owned));
        if journal.bytes >> 20 >= most_mib {
            let message =
                format!("the inputs that this chart keeps, so that it can be saved, take more than {most_mib} MiB");
            return Err(Diagnostic::error(message).help(Limits::how_to_raise("memory_mib")));
        }
        result
    }
}

impl Mind for ChartMind {
    fn step(&mut self, step: &mut Step<'_>) -> Result<Option<Time>, Diagnostic> {
        self.call(step, false)
    }

    fn interrupt(&mut self, step: &mut Step<'_>) -> Result<(), Diagnostic> {
        self.call(step, true).map(drop)
    }

    fn reset(&mut self, seed: u64) -> Result<(), Diagnostic> {
        self.machine.reset(seed);
        self.kept = None;
        self.journal.iter_mut().for_each(|journal| **journal = Journal { seed, ..Journal::default() });
        Ok(())
    }

    fn cycles(&self) -> u64 {
        self.machine.microsteps
    }

    fn duplicate(&self) -> Box<dyn Mind> {
        Box::new(match &self.journal {
            Some(journal) => ChartMind::replay(&self.loaded, Journal::clone(journal)),
            None => ChartMind {
                loaded: self.loaded.clone(),
                machine: self.machine.clone(),
                kept: self.kept.clone(),
                journal: None,
            },
        })
    }

    fn save(&self) -> Vec<u8> {
        self.journal.as_ref().map_or_else(|| saved::encode(&(&self.machine, &self.kept)), saved::encode)
    }

    fn keepsake(&self) -> Keepsake {
        let kept = self
            .kept
            .as_deref()
            .cloned()
            .or_else(|| keepsake::keep(&self.machine, &self.loaded.library, &self.loaded.presets));
        kept.map_or_else(Keepsake::default, |kept| Keepsake::new(TECHNIQUE, &kept))
    }

    fn inspect(&self, inspection: &mut Inspection<'_>) {
        self.machine.inspect(&self.loaded.library, inspection);
    }
}
