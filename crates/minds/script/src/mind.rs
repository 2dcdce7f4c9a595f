//! A script as a mind. All its state is a [`Record`]; the Lua machine is what replaying that record gives.
//!
//! When a checkpoint is taken the running machine is rebuilt from it too, so that it and a restored one cannot differ.

use crate::compile::Script;
use crate::explaining::unflatten;
use crate::machine::{Checkpoint, Machine, Stepped};
use crate::news::{Journal, Kind, Naming};
use crate::requests::Request;
use mindwright_core::explain::{Inspection, Item, Outline};
use mindwright_core::{
    Action, Adoption, Arguments, Blueprint, Change, Diagnostic, Keepsake, Limits, Map, Mind, Order, Step, Time, saved,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const TECHNIQUE: &str = "Lua";
/// How many values a journal may pass its due checkpoint by before the author is told.
const LONG_OVERDUE: u64 = 100_000;
const BYTES_OF_A_VALUE: u64 = 16;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Record {
    /// Of the compiled script.
    fingerprint: u64,
    /// For its set-up. One that has taken over from another has that one's, so that traits which are drawn stay the same.
    seed: u64,
    /// For such a one's play, which must not repeat the other's draws.
    later_seed: Option<u64>,
    checkpoint: Option<Checkpoint>,
    journal: Journal,
    /// The journal's size at which a checkpoint is next tried.
    due: u64,
    /// What last stood in a checkpoint's way.
    obstacle: Option<String>,
    has_warned: bool,
    /// The running actions, by the script's own numbers and the other way round.
    running: Map<i64, Action>,
    numbers: Map<u64, i64>,
    /// Actions from before a reload. Each goes on if the first step starts the same again.
    inherited: Vec<Action>,
    steps: u64,
}

#[derive(Serialize, Deserialize)]
struct Kept {
    seed: u64,
    /// Or why they could not be gathered.
    variables: Result<Vec<u8>, String>,
    actions: Vec<Action>,
}

pub struct ScriptBlueprint(pub Arc<Script>);

struct ScriptMind {
    script: Arc<Script>,
    record: Record,
    /// A clone has none until it is stepped. One that has faulted is given up.
    machine: Option<Machine>,
}

fn replay(script: &Arc<Script>, record: &Record) -> Result<Machine, Diagnostic> {
    let machine = Machine::new(script)?;
    match &record.checkpoint {
        Some(checkpoint) => machine.rebuild(checkpoint)?,
        None => {
            machine.set_up(record.seed)?;
            record.later_seed.into_iter().for_each(|seed| machine.reseed(seed));
        }
    }
    for entry in record.journal.entries() {
        machine.step(entry.ok_or_else(|| Diagnostic::error("the saved script's journal is damaged"))?)?;
        if record.steps > 0 {
            let mut outbox = machine.host.outbox();
            (outbox.verdict, outbox.trace) = (None, None);
            outbox.requests.clear();
            outbox.warnings.clear();
        }
    }
    Ok(machine)
}

impl ScriptBlueprint {
    fn mind(&self, seed: u64) -> Result<ScriptMind, Diagnostic> {
        let mut mind = ScriptMind { script: self.0.clone(), record: Record::default(), machine: None };
        mind.reset(seed).map(|()| mind)
    }
}

impl Blueprint for ScriptBlueprint {
    fn spawn(&self, seed: u64) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(Box::new(self.mind(seed)?))
    }

    fn restore(&self, saved: &[u8]) -> Result<Box<dyn Mind>, Diagnostic> {
        let record: Record = saved::decode(saved)?;
        if record.fingerprint != self.0.fingerprint {
            return Err(Diagnostic::error("this mind was saved from another script, or with other settings"));
        }
        let machine = Some(replay(&self.0, &record)?);
        Ok(Box::new(ScriptMind { script: self.0.clone(), record, machine }))
    }

    fn adopt(&self, adoption: &mut Adoption<'_>) -> Result<Box<dyn Mind>, Diagnostic> {
        let kept = adoption.read::<Kept>(TECHNIQUE)?;
        let mut mind = self.mind(kept.as_ref().map_or(adoption.seed, |kept| kept.seed))?;
        let (Some(kept), Some(machine)) = (kept, &mind.machine) else { return Ok(Box::new(mind)) };
        mind.record.later_seed = Some(adoption.seed);
        machine.reseed(adoption.seed);
        match kept.variables {
            Ok(variables) => {
                mind.record.journal.begin(Kind::Adopt);
                mind.record.journal.bytes(variables);
                machine.step(mind.record.journal.last())?;
                adoption.dropped.append(&mut machine.host.outbox().dropped);
            }
            Err(cause) => adoption.dropped.push(format!("all the script's variables, as {cause}")),
        }
        let renamed = |old: &Action| {
            let argument = |(name, value): &(_, _)| adoption.symbol(*name).zip(adoption.value(value));
            let arguments = old.arguments.iter().map(argument).collect::<Option<_>>()?;
            Some(Action { id: old.id, name: adoption.symbol(old.name)?, arguments })
        };
        mind.record.inherited = kept.actions.iter().filter_map(renamed).collect();
        adoption.kept.extend(mind.record.inherited.iter().map(|action| action.id));
        Ok(Box::new(mind))
    }

    fn outline(&self, outline: &mut Outline) {
        outline.add(TECHNIQUE, self.0.parts().to_vec());
    }
}

impl ScriptMind {
    fn write_entry(&mut self, kind: Kind, step: &Step<'_>) {
        let Record { journal, running, numbers, inherited, .. } = &mut self.record;
        let naming = Naming { symbols: step.symbols, listed: self.script.listed };
        journal.begin(kind);
        journal.time(step.now, step.waiting_since.is_some());
        for change in step.changes {
            let Change::Ended { action, ending } = change else {
                journal.change(change, naming);
                continue;
            };
            inherited.retain(|old| old.id != *action);
            if let Some(number) = numbers.swap_remove(&action.0) {
                running.swap_remove(&number);
                journal.ending(number, ending, naming);
            }
        }
    }

    fn think(&mut self, kind: Kind, step: &mut Step<'_>) -> Result<Option<Time>, Diagnostic> {
        let machine = self.machine.take().map_or_else(|| replay(&self.script, &self.record), Ok)?;
        let printed_in_setup =
            std::mem::replace(&mut machine.host.outbox().trace, step.trace.is_some().then(String::new));
        if step.trace.is_some() {
            let mut outbox = machine.host.outbox();
            (outbox.trace, outbox.origins) = (Some(printed_in_setup.unwrap_or_default()), Some(Vec::new()));
        }
        self.record.steps += 1;
        self.write_entry(kind, step);
        let wake = self.run(&machine);
        let mut outbox = machine.host.outbox();
        let (printed, origins) = (outbox.trace.take().unwrap_or_default(), outbox.origins.take());
        let (mut origins, mut started) = (origins.unwrap_or_default().into_iter(), Vec::new());
        outbox.warnings.drain(..).for_each(|it| step.warnings.push(self.script.diagnose(&it, Diagnostic::warning)));
        let wake = wake.and_then(|wake| {
            step.verdict = outbox.verdict.take().or(step.verdict.take());
            for request in outbox.requests.drain(..) {
                let action = self.carry_out(request, step)?;
                started.extend(action.and_then(|action| origins.next().map(|origin| (action.clone(), origin))));
            }
            Ok(wake)
        });
        if let Some(trace) = &mut step.trace {
            trace.push_str(&printed);
            self.script.tell(&printed, started, step.symbols, trace);
        }
        let wake = wake?;
        drop(outbox);
        self.record.inherited.drain(..).for_each(|old| step.cancel(old.id));
        self.watch_journal(&machine, step)?;
        self.machine = Some(machine);
        Ok(wake)
    }

    fn run(&mut self, machine: &Machine) -> Result<Option<Time>, Diagnostic> {
        let record = &mut self.record;
        loop {
            if let Stepped::Rests(wake) = machine.step(record.journal.last())? {
                return Ok(wake);
            }
            match machine.take_checkpoint()? {
                Ok(checkpoint) => {
                    machine.rebuild(&checkpoint)?;
                    record.due = self.script.journal_size.saturating_mul(1 + checkpoint.heap.len() as u64 / 1024);
                    (record.checkpoint, record.obstacle) = (Some(checkpoint), None);
                    record.journal.clear();
                }
                Err(obstacle) => (record.due, record.obstacle) = (record.journal.size() * 3 / 2, Some(obstacle)),
            }
            record.journal.begin(Kind::GoOn);
        }
    }

    /// Gives the action, if the request is to start one.
    fn carry_out(&mut self, request: Request, step: &mut Step<'_>) -> Result<Option<&Action>, Diagnostic> {
        let Record { running, numbers, inherited, .. } = &mut self.record;
        match request {
            Request::Start { number, name, arguments } => {
                let name = name.intern(step.symbols);
                let arguments: Arguments =
                    arguments.into_iter().map(|(it, value)| (it.intern(step.symbols), value)).collect();
                let action = match inherited.iter().position(|old| old.name == name && old.arguments == arguments) {
                    Some(at) => inherited.remove(at),
                    None => Action { id: step.start(name, arguments.clone())?, name, arguments },
                };
                numbers.insert(action.id.0, number);
                let (at, _) = running.insert_full(number, action);
                Ok(Some(&running[at]))
            }
            Request::Cancel(number) => {
                if let Some(action) = running.swap_remove(&number) {
                    numbers.swap_remove(&action.id.0);
                    step.cancel(action.id);
                }
                Ok(None)
            }
        }
    }

    /// Tells the author of a script that never lets a checkpoint be taken, and stops it at the memory limit.
    fn watch_journal(&mut self, machine: &Machine, step: &mut Step<'_>) -> Result<(), Diagnostic> {
        let (size, record, mib) = (self.record.journal.size(), &mut self.record, self.script.limits.memory_mib);
        let is_full = size * BYTES_OF_A_VALUE > mib.saturating_mul(1 << 20) || size > u64::from(u32::MAX / 2);
        let overdue =
            size.saturating_sub(if record.obstacle.is_some() { self.script.journal_size } else { record.due });
        if !is_full && (record.has_warned || overdue < LONG_OVERDUE) {
            return Ok(());
        }
        let (place, cause, help) = match &record.obstacle {
            Some(obstacle) => (None, format!("it keeps {obstacle}"), "keep lasting state in tables and functions"),
            None => (
                machine.oldest_wait()?,
                "it is always waiting for something".to_owned(),
                "return from `main`, which is then called again, and use `on` and `every` in place of endless loops",
            ),
        };
        let message =
            format!("{}the script's saves hold all that it has seen, because {cause}", place.unwrap_or_default());
        if is_full {
            let problem = self.script.diagnose(&format!("{message}; that is more than {mib} MiB"), Diagnostic::error);
            return Err(problem.help(format!("{help}; {}", Limits::how_to_raise("memory_mib"))));
        }
        record.has_warned = true;
        step.warnings.push(self.script.diagnose(&message, Diagnostic::warning).help(help));
        Ok(())
    }

    /// They are gathered in a copy, so that meeting a limit there cannot stop the running script.
    fn variables(&self) -> Result<Vec<u8>, Diagnostic> {
        let newborn = Machine::new(&self.script)?;
        newborn.set_up(self.record.seed)?;
        replay(&self.script, &self.record)?.changes_since(&newborn)
    }
}

impl Mind for ScriptMind {
    fn step(&mut self, step: &mut Step<'_>) -> Result<Option<Time>, Diagnostic> {
        let is_due = self.record.journal.size() >= self.record.due;
        self.think(if is_due { Kind::StepAndPause } else { Kind::Step }, step)
    }

    fn interrupt(&mut self, step: &mut Step<'_>) -> Result<(), Diagnostic> {
        self.think(Kind::Interrupt, step).map(drop)
    }

    fn reset(&mut self, seed: u64) -> Result<(), Diagnostic> {
        let Record { mut journal, mut running, mut numbers, .. } = std::mem::take(&mut self.record);
        journal.clear();
        running.clear();
        numbers.clear();
        let (fingerprint, due) = (self.script.fingerprint, self.script.journal_size);
        self.record = Record { fingerprint, seed, journal, due, running, numbers, ..Record::default() };
        let machine = self.machine.take().map_or_else(|| Machine::new(&self.script), Ok)?;
        machine.set_up(seed)?;
        self.machine = Some(machine);
        Ok(())
    }

    fn cycles(&self) -> u64 {
        self.record.steps
    }

    fn duplicate(&self) -> Box<dyn Mind> {
        Box::new(ScriptMind { script: self.script.clone(), record: self.record.clone(), machine: None })
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(&self.record)
    }

    fn keepsake(&self) -> Keepsake {
        let mut actions: Vec<Action> = self.record.running.values().chain(&self.record.inherited).cloned().collect();
        actions.sort_by_key(|action| action.id);
        let variables = self.variables().map_err(|problem| problem.message);
        Keepsake::new(TECHNIQUE, &Kept { seed: self.record.seed, variables, actions })
    }

    /// It looks into a copy, as looking takes memory that the script would be charged for.
    fn inspect(&self, inspection: &mut Inspection<'_>) {
        let variables = replay(&self.script, &self.record).and_then(|copy| copy.show());
        let variables = variables.map_or_else(|problem| vec![Item::new("not shown", problem.message)], unflatten);
        inspection.store("variables", variables, |item| item);
        let (symbols, mut running) = (inspection.symbols, Vec::from_iter(self.record.running.values()));
        running.sort_by_key(|action| action.id);
        inspection.store("running actions", running, |action| {
            Item::new(format!("action {}", action.id.0), Order::Start(action.clone()).describe(symbols))
        });
    }
}
