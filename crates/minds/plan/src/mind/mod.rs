//! The planner as a mind: loading one, and its side of the seam.

mod acting;
mod binding;
mod course;
mod explaining;
mod keepsake;
mod senses;
mod sensor;
mod settings;
mod thinking;

use crate::compile::{Program, Topics, compile};
use crate::logic::Changes;
use crate::model::{At, Atom, Model, ROOT, Scope, Term, Tuple};
use crate::search::Search;
use binding::Binding;
use course::{Attempt, Course};
use mindwright_core::explain::{Inspection, Outline};
use mindwright_core::{
    ActionId, Adoption, Blueprint, Data, Diagnostic, Diagnostics, Keepsake, Limits, Mind, MindRequest, Random, Set,
    Setting, Shelf, Step, Symbol, Time, saved,
};
use senses::Senses;
use sensor::Subject;
use serde::{Deserialize, Serialize};
use settings::{Manner, Settings};
use std::sync::Arc;

/// What all the instances share.
struct Design {
    program: Program,
    binding: Binding,
    manner: Manner,
    limits: Limits,
    /// The kinds and attributes that facts depend on. Nothing in an open role, where they cannot be known.
    read: Option<Set<Symbol>>,
    /// The percept `task`, if the mind serves another's actions.
    served: Option<Symbol>,
}

/// The action at the course's next node, once it has started.
#[derive(Clone, Serialize, Deserialize)]
struct Running {
    action: ActionId,
    name: Symbol,
    /// What it is expected to change, and how those facts stood when it started.
    changes: Changes,
    undo: Changes,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Phase {
    /// It must see whether it has a plan that will work, and is still the best.
    #[default]
    Reviewing,
    Acting,
    /// There is nothing that it can do until some fact changes.
    Waiting,
    /// Its task is over, and it is not to repeat it.
    Over,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct State {
    random: Random,
    senses: Senses,
    /// The facts that are not perceived.
    memory: Set<Tuple>,
    phase: Phase,
    course: Course,
    running: Option<Running>,
    /// The search under way is for the last of these.
    attempts: Vec<Attempt>,
    search: Option<Search>,
    /// Whether the course has been played out since anything unforeseen.
    is_sound: bool,
    /// What has changed unforeseen since earlier methods were last tried, and since the plan was made.
    fresh: Topics,
    since_planned: Topics,
    /// Actions that have failed, and when they may be tried again if there is no plan without them.
    banned: Set<Tuple>,
    pardon: Option<Time>,
    /// Whether this plan has acted on the world or changed the memory.
    has_acted: bool,
    has_warned: bool,
    /// An instant and how much has been begun at it, and the time before which nothing more is.
    bustle: (Time, u32),
    rest_until: Time,
    /// How many things there may be before those that nothing refers to are dropped.
    room: u64,
    cycles: u64,
}

#[derive(Clone)]
struct Planner {
    design: Arc<Design>,
    state: State,
}

struct Plans(Arc<Design>);

/// Loads a mind from an HDDL domain, with a problem in the same file or in the one that the setting `problem` names.
pub fn load(request: &MindRequest<'_>, problems: &mut Diagnostics) -> Option<Arc<dyn Blueprint>> {
    let mut found = Diagnostics::default();
    let design = design(request, &mut found).filter(|_| !found.has_errors());
    problems.absorb(found);
    Some(Arc::new(Plans(Arc::new(design?))))
}

fn design(request: &MindRequest<'_>, problems: &mut Diagnostics) -> Option<Design> {
    let (settings, symbols, limits) = (Settings(request.settings), &request.interface.symbols, request.limits);
    let (mut manner, mut sources) = (settings.manner(request, problems), vec![request.source.clone()]);
    if let Some(setting) = settings.get("problem") {
        let path = Shelf::beside(request.path, problems.keep(setting.text())?);
        sources.push(problems.keep(request.shelf.read(&path, &limits).map_err(|error| error.at(setting.locate())))?);
    }
    let mut model = crate::read::read(&sources, &limits, problems)?;
    manner.repeats.get_or_insert(!model.has_network);
    if !model.has_network || settings.get("task").is_some() {
        problems.keep(choose_task(&mut model, settings.get("task")));
    }
    for entry in settings.table("facts", problems) {
        model
            .predicates
            .find(&entry.key)
            .and_then(|predicate| problems.keep(preset(&mut model, predicate, &entry.value)));
    }
    let binding = binding::bind(&model, request, problems);
    model.init.retain(|fact| !binding.is_sensed[fact[0] as usize]);
    let subjects =
        binding.sensors.iter().filter_map(|it| if let Subject::Kind(kind) = &it.subject { Some(kind) } else { None });
    let attributes = binding.sensors.iter().flat_map(|sensor| &sensor.parts).map(|(attribute, _)| attribute);
    let names = subjects.chain(attributes).chain(binding.kinds.iter().map(|(kind, _)| kind));
    let read =
        (!request.role.open).then(|| names.filter_map(|it| it.find(symbols)).chain(symbols.find("name")).collect());
    let served = request.role.task(symbols);
    Some(Design { program: problems.keep(compile(model, None, &limits))?, binding, manner, limits, read, served })
}

/// Makes the network one task, whose arguments the planner chooses: the one that is named, or else the first.
fn choose_task(model: &mut Model, setting: Option<&Setting>) -> Result<(), Diagnostic> {
    let head = match setting {
        Some(setting) => {
            let name = setting.text()?;
            let unknown =
                || setting.error(format!("the domain has no task `{name}`")).suggest(name, model.tasks.names());
            model.tasks.find(name).filter(|task| *task != ROOT).ok_or_else(unknown)?
        }
        None => (ROOT + 1..model.tasks.count()).find(|task| !model.tasks[*task].is_action).ok_or_else(|| {
            model.error(At::default(), "the mind has nothing to do").help("declare a `:task`, or give it a problem")
        })?,
    };
    let own = &model.tasks[head].scope;
    let scope = Scope { variables: own.parameters().to_vec(), arity: own.arity, conditions: Vec::new(), at: own.at };
    let subtasks = vec![Atom { head, terms: (0..own.arity as u32).map(Term::Variable).collect(), at: own.at }];
    model.methods[ROOT] = crate::model::Method { scope, subtasks, written: vec![0], ..Default::default() };
    Ok(())
}

/// Replaces a predicate's initial facts: by true or false, or by each list of arguments, such as "a b".
fn preset(model: &mut Model, predicate: u32, setting: &Setting) -> Result<(), Diagnostic> {
    model.init.retain(|fact| fact[0] != predicate);
    for item in setting.several() {
        let names = match item.data {
            Data::Flag(false) => continue,
            Data::Flag(true) => "",
            _ => item.text()?,
        };
        let find = |name| {
            let unknown = || item.error(format!("there is no object `{name}`")).suggest(name, model.objects.names());
            model.objects.find(name).ok_or_else(unknown)
        };
        let fact: Tuple =
            [Ok(predicate)].into_iter().chain(names.split_whitespace().map(find)).collect::<Result<_, _>>()?;
        let (name, arity) = (model.predicates.name(predicate), model.predicates[predicate].arity);
        if fact.len() != arity + 1 {
            return Err(item.error(format!("`{name}` takes {arity} arguments, not {}", fact.len() - 1)));
        }
        model.init.push(fact);
    }
    Ok(())
}

impl State {
    fn new(design: &Design, seed: u64) -> State {
        let memory = design.program.model.init.iter().cloned().collect();
        let mut state = State { random: Random::new(seed), memory, ..State::default() };
        state.senses.is_stale = true;
        state
    }
}

impl Blueprint for Plans {
    fn spawn(&self, seed: u64) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(Box::new(Planner { design: self.0.clone(), state: State::new(&self.0, seed) }))
    }

    fn restore(&self, saved: &[u8]) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(Box::new(Planner { design: self.0.clone(), state: saved::decode(saved)? }))
    }

    fn adopt(&self, adoption: &mut Adoption<'_>) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(Box::new(Planner { design: self.0.clone(), state: keepsake::adopt(&self.0, adoption)? }))
    }

    fn outline(&self, outline: &mut Outline) {
        explaining::outline(&self.0.program.model, outline);
    }
}

impl Mind for Planner {
    fn step(&mut self, step: &mut Step<'_>) -> Result<Option<Time>, Diagnostic> {
        acting::Turn::new(&self.design, &mut self.state, step).take()
    }

    fn interrupt(&mut self, step: &mut Step<'_>) -> Result<(), Diagnostic> {
        let mut turn = acting::Turn::new(&self.design, &mut self.state, step);
        turn.listen();
        turn.start_over();
        turn.tell_of_no_plan("its task is called off");
        Ok(())
    }

    fn reset(&mut self, seed: u64) -> Result<(), Diagnostic> {
        self.state = State::new(&self.design, seed);
        Ok(())
    }

    fn cycles(&self) -> u64 {
        self.state.cycles
    }

    fn duplicate(&self) -> Box<dyn Mind> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(&self.state)
    }

    fn keepsake(&self) -> Keepsake {
        keepsake::make(&self.design, &self.state)
    }

    fn inspect(&self, inspection: &mut Inspection<'_>) {
        explaining::inspect(&self.design, &self.state, inspection);
    }
}
