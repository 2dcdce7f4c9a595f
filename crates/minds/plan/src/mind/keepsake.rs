//! Carries a mind over to a changed domain, by name: its memory, the events that it remembers, and its place in its plan.
//!
//! Tasks that have not begun are planned again. So is one under way whose method has changed.

use super::course::Course;
use super::senses::Signal;
use super::sensor::VALUE;
use super::{Design, Phase, Running, State};
use crate::logic::Changes;
use crate::model::{Model, Named, ROOT, Tuple, bracket};
use crate::search::Node;
use mindwright_core::{Adoption, Diagnostic, Keepsake, Map, Object, Random, Set, Value};
use serde::{Deserialize, Serialize};

const TECHNIQUE: &str = "plan";

#[derive(Serialize, Deserialize)]
struct Kept {
    /// What the numbers below stand for. An object that the domain did not declare has a value too.
    objects: Vec<(String, Option<Value>)>,
    predicates: Vec<String>,
    tasks: Vec<String>,
    methods: Vec<String>,
    /// How the memory differs from the problem's initial facts.
    learnt: Changes,
    signals: Map<Signal, Object>,
    course: Course,
    running: Option<Running>,
    is_over: bool,
    random: Random,
    cycles: u64,
}

fn names<T>(named: &Named<T>) -> Vec<String> {
    (0..named.count()).map(|number| named.name(number).to_owned()).collect()
}

pub fn make(design: &Design, state: &State) -> Keepsake {
    let model = &design.program.model;
    let things = state.senses.things.0.iter().map(|(name, value)| (name.clone(), Some(value.clone())));
    let init: Set<Tuple> = model.init.iter().cloned().collect();
    let kept = Kept {
        objects: names(&model.objects).into_iter().map(|name| (name, None)).chain(things).collect(),
        predicates: names(&model.predicates),
        tasks: names(&model.tasks),
        methods: names(&model.methods),
        learnt: state
            .memory
            .symmetric_difference(&init)
            .map(|fact| (fact.clone(), state.memory.contains(fact)))
            .collect(),
        signals: state.senses.signals.clone(),
        course: state.course.clone(),
        running: state.running.clone(),
        is_over: state.phase == Phase::Over,
        random: state.random.clone(),
        cycles: state.cycles,
    };
    Keepsake::new(TECHNIQUE, &kept)
}

struct Translator<'a> {
    model: &'a Model,
    kept: &'a Kept,
    objects: Vec<Option<u32>>,
}

impl Translator<'_> {
    fn tuple(&self, head: u32, arity: usize, old: &[u32]) -> Option<Tuple> {
        let arguments = old[1..].iter().map(|object| self.objects[*object as usize]);
        [Some(head)].into_iter().chain(arguments).collect::<Option<Tuple>>().filter(|it| it.len() == arity + 1)
    }

    fn fact(&self, old: &[u32]) -> Option<Tuple> {
        let predicate = self.model.predicates.find(&self.kept.predicates[old[0] as usize])?;
        self.tuple(predicate, self.model.predicates[predicate].arity, old)
    }

    fn changes(&self, old: &Changes) -> Changes {
        old.iter().filter_map(|(fact, is_true)| Some((self.fact(fact)?, *is_true))).collect()
    }

    fn task(&self, old: &Node) -> Option<Tuple> {
        let task = self.model.tasks.find(&self.kept.tasks[old.task[0] as usize])?;
        self.tuple(task, self.model.tasks[task].scope.arity, &old.task)
    }

    fn describe(&self, heads: &[String], old: &[u32]) -> String {
        bracket(&heads[old[0] as usize], old[1..].iter().map(|object| &self.kept.objects[*object as usize].0))
    }

    /// A node's method, if one of that name still has the same task and subtasks.
    fn method(&self, at: usize) -> Option<u32> {
        let (nodes, node) = (&self.kept.course.nodes, &self.kept.course.nodes[at]);
        let number = self.model.methods.find(&self.kept.methods[node.method? as usize])?;
        let method = &self.model.methods[number];
        let below =
            nodes[at + 1..].iter().take_while(|it| it.depth > node.depth).filter(|it| it.depth == node.depth + 1);
        let tasks: Vec<Tuple> = [node].into_iter().chain(below).map(|node| self.task(node)).collect::<Option<_>>()?;
        let (mut values, atoms) = (vec![None; method.scope.arity], [&method.task].into_iter().chain(&method.subtasks));
        let fits =
            tasks.len() == method.subtasks.len() + 1 && atoms.zip(&tasks).all(|(it, task)| it.unify(task, &mut values));
        fits.then_some(number)
    }

    /// The course, and whether its next node is the one that it was.
    fn course(&self, dropped: &mut Vec<String>) -> (Course, bool) {
        let old = &self.kept.course;
        let open: Map<usize, Option<u32>> = old.above(old.next).map(|at| (at, self.method(at))).collect();
        let misfit = open.iter().filter(|(_, method)| method.is_none()).map(|(at, _)| *at).chain(old.misfit).min();
        if let Some(node) = misfit.filter(|at| Some(*at) != old.misfit).map(|at| &old.nodes[at]) {
            dropped.push(match node.method.filter(|method| *method != ROOT) {
                Some(method) => {
                    format!("its place in the method `{}`, which has changed", self.kept.methods[method as usize])
                }
                None => "its place among the problem's tasks, which have changed".to_owned(),
            });
        }
        let (mut course, mut depth, mut is_same) = (Course::default(), u32::MAX, false);
        for (at, node) in old.nodes.iter().enumerate() {
            depth = if at < old.next { depth } else { depth.min(node.depth) };
            let task = self.task(node).filter(|_| at < old.next || node.depth == depth);
            if at == 0 && task.is_none() {
                break;
            }
            let Some(task) = task else { continue };
            let (new, method) = (course.nodes.len(), open.get(&at).copied().flatten());
            course.undos.extend(old.undos.get(&at).map(|undo| (new, self.changes(undo))));
            course.misfit = course.misfit.or((misfit == Some(at)).then_some(new));
            course.next += usize::from(at < old.next);
            is_same |= at == old.next;
            course.nodes.push(Node { method, depth: node.depth, ..Node::new(task) });
        }
        (course, is_same)
    }
}

pub fn adopt(design: &Design, adoption: &mut Adoption<'_>) -> Result<State, Diagnostic> {
    let (model, mut state) = (&design.program.model, State::new(design, adoption.seed));
    let Some(kept) = adoption.read::<Kept>(TECHNIQUE)? else { return Ok(state) };
    let number = |(name, value): &(String, Option<Value>)| match value {
        Some(value) => Some(state.senses.things.number(model, &adoption.value(value)?, adoption.symbols)),
        None => model.objects.find(name),
    };
    let translator = Translator { model, kept: &kept, objects: kept.objects.iter().map(number).collect() };
    for (old, is_true) in &kept.learnt {
        match translator.fact(old).filter(|fact| !design.binding.is_sensed[fact[0] as usize]) {
            Some(fact) if *is_true => _ = state.memory.insert(fact),
            Some(fact) => _ = state.memory.swap_remove(&fact),
            None if *is_true => {
                adoption.dropped.push(format!("the fact `{}`", translator.describe(&kept.predicates, old)))
            }
            None => {}
        }
    }
    for (signal, object) in &kept.signals {
        let symbol = |old| if old == VALUE { Some(VALUE) } else { adoption.symbol(old) };
        let attributes =
            object.attributes.iter().filter_map(|(name, value)| Some((symbol(*name)?, adoption.value(value)?)));
        let signal = match *signal {
            Signal::Event(kind) => symbol(kind).map(Signal::Event),
            Signal::Reward => Some(Signal::Reward),
            Signal::Result(action) => symbol(action).map(Signal::Result),
        };
        signal
            .into_iter()
            .for_each(|it| state.senses.signal(design, it, &Vec::from_iter(attributes.clone()), adoption.symbols));
    }
    let (course, is_same) = translator.course(&mut adoption.dropped);
    if let Some(old) = &kept.running {
        let deed = is_same.then(|| design.binding.deeds[course.nodes[course.next].task[0] as usize].as_ref()).flatten();
        match deed
            .and_then(|deed| deed.name.find(adoption.symbols))
            .filter(|name| Some(*name) == adoption.symbol(old.name))
        {
            Some(name) => {
                let (changes, undo) = (translator.changes(&old.changes), translator.changes(&old.undo));
                state.running = Some(Running { action: old.action, name, changes, undo });
                adoption.kept.push(old.action);
            }
            None => {
                let action = translator.describe(&kept.tasks, &kept.course.nodes[kept.course.next].task);
                adoption.dropped.push(format!("the running action `{action}`"));
            }
        }
    }
    let is_over = kept.is_over && (design.served.is_some() || design.manner.repeats != Some(true));
    state.phase = if is_over { Phase::Over } else { Phase::Reviewing };
    (state.course, state.has_acted, state.random, state.cycles) = (course, true, kept.random.clone(), kept.cycles);
    Ok(state)
}
