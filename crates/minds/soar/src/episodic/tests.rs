//! Checks the store and its queries against whole copies of a memory that changes at random.

use super::cue::Cue;
use super::query::{Budget, Query};
use super::store::{Target, Time, root};
use crate::agent::Agent;
use crate::memory::{Source, TOP};
use crate::value::{Id, Val, word};
use mindwright_core::{Limits, Map, Random, Set};
use std::collections::BTreeSet;

/// Every object has a different `^name`, which is a float. An element is given by the names at its ends.
type Snapshot = BTreeSet<[Val; 3]>;

const LINKS: [Val; 2] = [word::NEXT, word::NODE];
const CONSTANTS: [Val; 2] = [word::T, word::NIL];

fn pick<T: Copy>(random: &mut Random, items: &[T]) -> T {
    items[random.below(items.len() as u64) as usize]
}

fn name(agent: &Agent, value: Val) -> Option<Val> {
    value.id().map_or(Some(value), |id| agent.memory.values(id, word::NAME).next())
}

fn christen(agent: &mut Agent, id: Id) {
    let name = Val::float(agent.memory.timetag as f64);
    agent.memory.add(id, word::NAME, name, Source::Input);
}

/// The named objects that the top state reaches through `attributes`.
fn reached(agent: &Agent, attributes: &[Val]) -> Vec<Id> {
    let (mut ids, mut done) = (Set::from_iter([agent.state(TOP).id]), 0);
    while let Some(&id) = ids.get_index(done) {
        let children = attributes.iter().flat_map(|it| agent.memory.values(id, *it)).filter_map(Val::id);
        ids.extend(children.filter(|child| name(agent, (*child).into()).is_some()));
        done += 1;
    }
    ids.into_iter().collect()
}

fn change(agent: &mut Agent, random: &mut Random) {
    // An excluded link keeps an object in memory, but out of the episodes.
    let attributes = [word::NEXT, word::NODE, word::SMEM];
    let ids = reached(agent, &attributes);
    let (id, attribute) = (pick(random, &ids), pick(random, &attributes));
    let value = match random.below(7) {
        0..3 => {
            let is_added = |wme: &_| agent.memory.wmes[*wme].source == Source::Input;
            let elements: Vec<_> = agent.memory.elements_under(id, attribute).filter(is_added).collect();
            return elements.into_iter().filter(|_| random.below(2) == 0).for_each(|wme| agent.memory.remove(wme));
        }
        3 => pick(random, &ids).into(),
        4 => {
            let new = agent.memory.new_id(b'X', TOP);
            christen(agent, new);
            new.into()
        }
        _ => pick(random, &CONSTANTS),
    };
    agent.memory.add(id, attribute, value, Source::Input);
}

/// An agent with episodes, and a snapshot of each.
fn live(random: &mut Random) -> (Agent, Vec<Snapshot>) {
    let mut agent = Agent::new(Limits::default());
    let top = agent.state(TOP).id;
    christen(&mut agent, top);
    let mut snapshots = Vec::new();
    for _ in 0..60 {
        for _ in 0..random.below(12) {
            change(&mut agent, random);
            agent.settle();
            agent.collect();
        }
        agent.settle();
        agent.record_episode();
        let elements = reached(&agent, &LINKS).into_iter().flat_map(|id| agent.memory.elements(id));
        let triples = elements.map(|wme| agent.memory.wmes[wme].triple()).filter(|it| LINKS.contains(&it[1]));
        snapshots.push(triples.map(|triple| triple.map(|value| name(&agent, value).unwrap())).collect());
    }
    (agent, snapshots)
}

fn recalled(agent: &Agent, time: Time) -> Snapshot {
    let features: Vec<_> = agent.episodic.store.episode(time).unwrap().into_iter().map(|(it, _)| it).collect();
    let names: Map<_, _> =
        features.iter().filter(|it| it.attribute == word::NAME).map(|it| (it.parent, it.target)).collect();
    let name = |target: Target| match target.node().map_or(target, |node| names[&node]) {
        Target::Constant(value) => value,
        Target::Node(_) => unreachable!("a name is a float"),
    };
    let (mut nodes, mut done, mut snapshot) = (Set::from_iter([root()]), 0, Snapshot::new());
    while let Some(&node) = nodes.get_index(done) {
        for feature in features.iter().filter(|it| it.parent == node && LINKS.contains(&it.attribute)) {
            nodes.extend(feature.target.node());
            snapshot.insert([name(Target::Node(node)), feature.attribute, name(feature.target)]);
        }
        done += 1;
    }
    snapshot
}

#[test]
fn every_episode_is_recalled_as_it_was() {
    for seed in 0..40 {
        let (agent, snapshots) = live(&mut Random::new(seed));
        for (time, snapshot) in (1..).zip(&snapshots) {
            assert_eq!(recalled(&agent, time), *snapshot, "seed {seed}, episode {time}");
        }
    }
}

/// The parent, attribute and constant of each clause of a tree. Clause `n` with no constant leads to object `n + 1`.
type Tree = [(usize, Val, Option<Val>)];

/// The values of `parent` in a snapshot that a clause allows.
fn values(snapshot: &Snapshot, parent: Val, (_, attribute, constant): (usize, Val, Option<Val>)) -> Vec<Val> {
    let own = snapshot.iter().filter(|it| it[..2] == [parent, attribute]).map(|it| it[2]);
    own.filter(|value| constant.map_or(value.is_number(), |constant| *value == constant)).collect()
}

fn leaves_met(snapshot: &Snapshot, tree: &Tree, top: Val) -> i64 {
    let mut ends = vec![BTreeSet::from([top])];
    for clause in tree {
        ends.push(ends[clause.0].iter().flat_map(|parent| values(snapshot, *parent, *clause)).collect());
    }
    (1..ends.len()).filter(|object| !ends[*object].is_empty() && tree.iter().all(|it| it.0 != *object)).count() as i64
}

fn unifies(snapshot: &Snapshot, tree: &Tree, bound: &[Val]) -> bool {
    tree.get(bound.len() - 1).is_none_or(|clause| {
        let mut free = values(snapshot, bound[clause.0], *clause);
        free.retain(|value| clause.2.is_some() || !bound[1..].contains(value));
        free.into_iter().any(|value| unifies(snapshot, tree, &[bound, &[value]].concat()))
    })
}

#[test]
fn a_query_finds_what_trying_every_episode_finds() {
    let mut unified = 0;
    for seed in 0..20 {
        let random = &mut Random::new(seed);
        let (mut agent, snapshots) = live(random);
        let top = name(&agent, agent.state(TOP).id.into()).unwrap();
        for _ in 0..20 {
            let (mut tree, mut objects) = (Vec::new(), vec![(0, agent.memory.new_id(b'Q', TOP))]);
            for index in 1..2 + random.below(5) as usize {
                let ((parent, id), attribute) = (pick(random, &objects), pick(random, &LINKS));
                let constant = (random.below(3) == 0).then(|| pick(random, &CONSTANTS));
                let value = constant.unwrap_or_else(|| agent.memory.new_id(b'Q', TOP).into());
                objects.extend(value.id().map(|id| (index, id)));
                agent.memory.add(id, attribute, value, Source::Input);
                tree.push((parent, attribute, constant));
            }
            let (after, newest) = (random.below(20), 60 - random.below(30));
            let allowed = || (after + 1..=newest).map(|time| (time, &snapshots[time as usize - 1]));
            let graph = allowed().rfind(|(_, snapshot)| unifies(snapshot, &tree, &[top])).map(|(time, _)| (time, true));
            let best = allowed().map(|(time, it)| (leaves_met(it, &tree, top), time)).max().filter(|it| it.0 > 0);
            let budget = &mut Budget(u64::MAX);
            let cue = &Cue::read(&agent.memory, objects[0].1, None, budget).unwrap();
            let query = Query { cue, weights: None, newest, after, prohibited: &[], matches_graphs: true };
            let found = query.run(&agent.episodic.store, budget).unwrap().map(|it| (it.time, it.mapping.is_some()));
            assert_eq!(found, graph.or(best.map(|(_, time)| (time, false))), "seed {seed}, cue {tree:?}");
            unified += u32::from(graph.is_some());
        }
    }
    assert!((50..350).contains(&unified), "both outcomes should be common, but {unified} of 400 cues unify");
}
