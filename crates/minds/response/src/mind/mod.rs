//! Response rules as a mind: news raises concepts, percepts are facts, and entries say lines or start actions.

mod acting;
mod actions;
mod checking;
mod deeds;
mod explaining;
mod keeping;
mod news;
mod senses;
mod sources;
mod talk;

use crate::book::{Book, EntryId, RuleId};
use crate::choosing::Memory;
use crate::matcher::{compare_text, counted, text};
use crate::reading::{self, Report};
use mindwright_core::explain::{Inspection, Outline};
use mindwright_core::{
    ActionId, Adoption, Arguments, Blueprint, Data, Diagnostic, Diagnostics, Entry, Keepsake, Limits, Map, Mind,
    MindRequest, ObjectId, Percepts, Random, Set, Step, Symbol, Time, Value, saved,
};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::collections::VecDeque;
use std::sync::Arc;

/// A rule set, fitted to a role.
struct Design {
    book: Book,
    sources: sources::Sources,
    actions: actions::Actions,
    /// Those that criteria name, in the order of [`compare_text`].
    concepts: Vec<Arc<String>>,
    /// The last part of each of those, such as `changed`, in lower case.
    endings: Set<String>,
    idle: Arc<String>,
    /// Facts from the scenario, by lower-case name.
    presets: Map<String, Value>,
    /// How soon `idle` and `think` are raised again with no news, if that could lead to anything.
    beat: Time,
    limits: Limits,
}

struct Rules(Arc<Design>);

#[derive(Clone, Default, Serialize, Deserialize)]
struct State {
    random: Random,
    memory: Memory,
    percepts: Percepts,
    /// The object of the kind `self`.
    own: Option<ObjectId>,
    running: Vec<Running>,
    /// In order of time.
    agenda: VecDeque<(Time, Job)>,
    quiet_until: Time,
    /// When `think` and `idle` are due with no news.
    muse_at: Option<Time>,
    has_started: bool,
    /// Whether the next percepts are only those that it had before a reload.
    is_being_retold: bool,
    /// The numbers of its follow-ups to `any` that nobody has offered to answer, and how many it has made.
    open_asks: Vec<u64>,
    asks: u64,
    cycles: u64,
    /// The time of the last step, the work done at that time, and the rules that answered `think` or `idle` then.
    instant: Time,
    work: u64,
    mused: Set<RuleId>,
    /// Where a broken budget is reported.
    last_rule: Option<RuleId>,
}

/// Which other actions an action displaces.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Lane {
    /// One at a time: a new one breaks off the old.
    Main,
    Aside,
    /// One at a time: a new one is not said.
    Voice,
}

/// A chosen entry, with its facts filled in.
#[derive(Clone, Serialize, Deserialize)]
struct Deed {
    entry: EntryId,
    lane: Lane,
    action: Option<Symbol>,
    arguments: Arguments,
    line: Option<Arc<String>>,
    /// The picked objects that its arguments came from.
    objects: SmallVec<[ObjectId; 2]>,
    /// How long to keep quiet after it.
    pause: Time,
    /// What comes once it is done, and how long after.
    sequels: Vec<(Time, Job)>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Running {
    id: ActionId,
    deed: Deed,
}

#[derive(Clone, Serialize, Deserialize)]
enum Job {
    Perform(Box<Deed>),
    /// A follow-up to pass to its target.
    Pass(Target, Call),
    /// A follow-up to raise.
    Answer(Call),
    /// An input and its target.
    Fire(Arc<String>, Value),
}

#[derive(Clone, Serialize, Deserialize)]
enum Target {
    Own,
    Any,
    All,
    Agent(i64),
    Named(String),
}

#[derive(Clone, Serialize, Deserialize)]
struct Call {
    concept: Arc<String>,
    /// By lower-case name.
    facts: Vec<(Arc<String>, Value)>,
    /// The agent that it came from, if not this one.
    sender: Option<i64>,
}

#[derive(Clone)]
struct Talker {
    design: Arc<Design>,
    state: State,
    /// Scratch: a concept's name as it is put together, and the objects that are new in this step.
    name: String,
    fresh: Set<ObjectId>,
}

/// Loads a talker script as a mind for the request's role.
pub fn load(request: &MindRequest<'_>, problems: &mut Diagnostics) -> Option<Arc<dyn Blueprint>> {
    let (book, mut report) = reading::read(request.source, request.shelf, request.path, request.limits);
    let (mut presets, mut beat, mut voice) = (Map::default(), Time::from_millis(1000), None);
    for setting in request.settings {
        match setting.key.as_str() {
            "idle_ms" => beat = report.problems.keep(setting.value.whole(1)).map_or(beat, Time::from_millis),
            "voice" => voice = Some(&setting.value),
            _ => presets.extend(report.problems.keep(preset(setting, &book))),
        }
    }
    let sources = sources::Sources::bind(&book, request, &presets, &mut report);
    let actions = actions::Actions::bind(&book, request, voice, &mut report);
    let concepts = checking::check(&book, request, &sources, actions.talk.is_some(), &mut report);
    let Report { problems: found, .. } = report;
    let is_sound = !found.has_errors();
    problems.absorb(found);
    let endings = concepts.iter().filter_map(|it| it.rsplit('.').next()).map(str::to_ascii_lowercase).collect();
    let (idle, limits) = (Arc::new("idle".into()), request.limits);
    let design = Design { book, sources, actions, concepts, endings, idle, presets, beat, limits };
    is_sound.then(|| Arc::new(Rules(Arc::new(design))) as Arc<dyn Blueprint>)
}

fn preset(setting: &Entry, book: &Book) -> Result<(String, Value), Diagnostic> {
    let name = setting.key.to_ascii_lowercase();
    if name != "name" && !book.keys.contains_key(&name) {
        let known = book.keys.values().map(|(name, _)| name.as_str()).chain(["name", "idle_ms", "voice"]);
        return Err(setting.error(format!("the rules read no fact `{}`", setting.key)).suggest(&setting.key, known));
    }
    let value = match &setting.value.data {
        Data::Flag(flag) => Value::Flag(*flag),
        Data::Number(_) => counted(setting.value.number()?),
        Data::Text(written) => book.enumerated(written).map_or_else(|| text(written), counted),
        Data::List(_) | Data::Table(_) => return Err(setting.value.expected("a number, a flag or text")),
    };
    Ok((name, value))
}

impl Design {
    /// The concept of this name, if a criterion names it.
    fn concept(&self, name: &str) -> Option<&Arc<String>> {
        self.concepts.binary_search_by(|concept| compare_text(concept, name)).ok().map(|at| &self.concepts[at])
    }
}

impl Rules {
    fn mind(&self, state: State) -> Box<dyn Mind> {
        Box::new(Talker { design: self.0.clone(), state, name: String::new(), fresh: Set::default() })
    }
}

impl Blueprint for Rules {
    fn spawn(&self, seed: u64) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(self.mind(State { random: Random::new(seed), ..State::default() }))
    }

    fn restore(&self, bytes: &[u8]) -> Result<Box<dyn Mind>, Diagnostic> {
        Ok(self.mind(saved::decode(bytes)?))
    }

    fn adopt(&self, adoption: &mut Adoption<'_>) -> Result<Box<dyn Mind>, Diagnostic> {
        keeping::adopt(&self.0, adoption)?.map_or_else(|| self.spawn(adoption.seed), |state| Ok(self.mind(state)))
    }

    fn outline(&self, outline: &mut Outline) {
        self.0.outline(outline);
    }
}

impl Mind for Talker {
    fn step(&mut self, step: &mut Step<'_>) -> Result<Option<Time>, Diagnostic> {
        step.trace.iter_mut().for_each(|trace| self.state.tell_of_endings(trace, step.changes));
        let notes = news::Reader::new(self, step).read(step.changes);
        acting::Turn { design: &self.design, state: &mut self.state, step }.run(&notes)
    }

    fn interrupt(&mut self, step: &mut Step<'_>) -> Result<(), Diagnostic> {
        step.trace.iter_mut().for_each(|trace| self.state.tell_of_endings(trace, step.changes));
        news::Reader::new(self, step).read(step.changes);
        acting::Turn { design: &self.design, state: &mut self.state, step }.stop_all();
        self.state.has_started = false;
        Ok(())
    }

    fn reset(&mut self, seed: u64) -> Result<(), Diagnostic> {
        let State { mut memory, mut percepts, mut running, mut agenda, mut mused, .. } =
            std::mem::take(&mut self.state);
        memory.clear();
        percepts.clear();
        running.clear();
        agenda.clear();
        mused.clear();
        self.state = State { random: Random::new(seed), memory, percepts, running, agenda, mused, ..State::default() };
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
        keeping::keepsake(&self.design, &self.state)
    }

    fn inspect(&self, inspection: &mut Inspection<'_>) {
        self.design.inspect(&self.state, inspection);
    }
}

impl State {
    fn schedule(&mut self, time: Time, job: Job) {
        self.agenda.insert(self.agenda.partition_point(|(other, _)| *other <= time), (time, job));
    }

    fn running_in(&self, lane: Lane) -> Option<&Running> {
        self.running.iter().find(|running| running.deed.lane == lane)
    }

    /// Whether something is running in a lane, or only waits for its `predelay`.
    fn is_busy(&self, lane: Lane) -> bool {
        let waits = |(_, job): &(Time, Job)| matches!(job, Job::Perform(deed) if deed.lane == lane);
        self.running_in(lane).is_some() || self.agenda.iter().any(waits)
    }

    fn is_speaking(&self, now: Time) -> bool {
        now < self.quiet_until || self.is_busy(Lane::Voice)
    }

    /// A deed is over, and what follows it is due.
    fn finish(&mut self, deed: Deed, now: Time) {
        self.quiet_until = self.quiet_until.max(now + deed.pause);
        deed.sequels.into_iter().for_each(|(delay, job)| self.schedule(now + delay, job));
    }
}
