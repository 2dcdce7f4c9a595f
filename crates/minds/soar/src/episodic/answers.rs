//! Carries out a state's request, and writes the elements of its result.

use super::cue::Cue;
use super::query::{Budget, Exhausted, Found, Query};
use super::request::{Request, Search};
use super::store::{Node, Target, Time, root};
use super::structure::Mapping;
use crate::agent::Agent;
use crate::limits::WORK_PER_UNIT;
use crate::memory::Level;
use crate::recall::Answer;
use crate::value::{Id, Val, word};
use mindwright_core::Map;

/// A `balance` from here up gives activation no weight.
const UNWEIGHTED: f64 = 1.0 - 1e-8;

struct Responder<'a> {
    agent: &'a mut Agent,
    level: Level,
    answer: Answer,
    /// The identifier that each node of the episode has become.
    ids: Map<Node, Id>,
}

impl Agent {
    /// Answers the command of the state at `level`.
    pub(super) fn consult_episodes(&mut self, level: Level) -> Answer {
        let command = self.state(level).epmem.command;
        let (request, cue) = (Request::read(self, command), self.memory.elements(command).collect());
        let answer = Answer { cue, ..Answer::default() };
        let mut responder = Responder { agent: self, level, answer, ids: Map::default() };
        responder.respond(request);
        responder.answer
    }
}

impl Responder<'_> {
    fn respond(&mut self, request: Option<Request>) {
        let (recalled, episodic) = (self.agent.state(self.level).episodic.recalled, &mut self.agent.episodic);
        match request {
            None => self.report(word::STATUS, word::BAD_CMD),
            Some(Request::Retrieve(time)) => {
                episodic.counts.retrievals += 1;
                self.install(time);
            }
            Some(Request::Next(token)) => {
                episodic.counts.nexts += 1;
                self.step(token, recalled.map(|time| time + 1));
            }
            Some(Request::Previous(token)) => {
                episodic.counts.previouses += 1;
                let time = recalled.map(|time| episodic.store.last.min(time - 1));
                self.step(token, time);
            }
            Some(Request::Search(search)) => {
                episodic.counts.queries += 1;
                if self.search(&search).is_err() {
                    let limit = self.agent.limits.step_work;
                    let message = format!("an episodic query took more than {limit} units of work");
                    self.agent.break_limit(message, "step_work");
                }
            }
        }
    }

    fn report(&mut self, attribute: Val, value: impl Into<Val>) {
        self.answer.status.push((self.agent.state(self.level).epmem.result, attribute, value.into()));
    }

    fn report_int(&mut self, attribute: Val, number: i64) {
        let value = self.agent.symbols.int(number);
        self.report(attribute, value);
    }

    fn step(&mut self, token: Id, time: Option<Time>) {
        let outcome = if self.install(time.unwrap_or(0)) { word::SUCCESS } else { word::FAILURE };
        self.report(outcome, token);
    }

    fn search(&mut self, search: &Search) -> Result<(), Exhausted> {
        let agent = &*self.agent;
        let (settings, store) = (&agent.episodic.settings, &agent.episodic.store);
        let mut budget = Budget(agent.limits.step_work.saturating_mul(WORK_PER_UNIT));
        let cue = Cue::read(&agent.memory, search.wanted, search.unwanted, &mut budget)?;
        let weights: Option<Vec<_>> = (settings.balance < UNWEIGHTED).then(|| {
            let weight = |wme, is_negative| agent.activation_of(wme, false) * sign(is_negative);
            cue.leaves().map(|(index, wme, leaf)| (index, weight(wme, leaf.is_negative))).collect()
        });
        let query = Query {
            cue: &cue,
            weights: weights.as_deref(),
            // A negative `^before` allows no episode.
            newest: search.before.map_or(store.last, |before| if before.cast_signed() < 0 { 0 } else { before - 1 }),
            after: search.after,
            prohibited: &search.prohibited,
            matches_graphs: settings.matches_graphs,
        };
        let found = query.run(store, &mut budget)?;
        let command = agent.state(self.level).epmem.command;
        self.answer.cue.extend(cue.clauses.keys().filter(|wme| agent.memory.wmes[**wme].id != command));
        let (counts, negative) = (&mut self.agent.episodic.counts, cue.clauses.values().filter(|it| it.is_negative));
        counts.negative_clauses = negative.count() as u64;
        counts.positive_clauses = cue.clauses.len() as u64 - counts.negative_clauses;
        let outcome = if found.is_some() { word::SUCCESS } else { word::FAILURE };
        self.report(outcome, search.wanted);
        if let Some(unwanted) = search.unwanted.filter(|unwanted| *unwanted != search.wanted) {
            self.report(outcome, unwanted);
        }
        if let Some(found) = found {
            self.describe(&query, &found);
        }
        Ok(())
    }

    fn describe(&mut self, query: &Query, found: &Found) {
        let counts = &mut self.agent.episodic.counts;
        (counts.found, counts.cardinality) = (found.time, found.cardinality);
        self.report_int(word::CUE_SIZE, query.cue.leaves().count() as i64);
        self.report_int(word::MATCH_CARDINALITY, found.cardinality);
        self.report(word::MATCH_SCORE, Val::float(found.score));
        self.report(word::NORMALIZED_MATCH_SCORE, Val::float(found.score / query.perfect_score()));
        if query.matches_graphs {
            self.report_int(word::GRAPH_MATCH, found.mapping.is_some().into());
        }
        self.install(found.time);
        if let Some(mapping) = &found.mapping {
            self.describe_mapping(mapping);
        }
    }

    fn describe_mapping(&mut self, mapping: &Mapping) {
        let top = self.agent.memory.new_id(b'M', self.level);
        self.report(word::MAPPING, top);
        for &(cue, node) in mapping {
            let pair = self.agent.memory.new_id(b'N', self.level);
            self.answer.status.extend([(top, word::NODE, pair.into()), (pair, word::CUE, cue)]);
            // As in the reference, only one of the entries for a shared identifier says what was retrieved.
            self.answer.status.extend(self.ids.swap_remove(&node).map(|id| (pair, word::RETRIEVED, id.into())));
        }
    }

    /// Copies an episode into the answer. Gives whether there is such an episode.
    fn install(&mut self, time: Time) -> bool {
        let episode = self.agent.episodic.store.episode(time);
        self.agent.state_mut(self.level).episodic.recalled = episode.is_some().then_some(time);
        self.agent.episodic.counts.elements = 0;
        let Some(episode) = episode else {
            self.report(word::RETRIEVED, word::NO_MEMORY);
            return false;
        };
        let top = self.agent.memory.new_id(b'R', self.level);
        self.report(word::RETRIEVED, top);
        self.report_int(word::MEMORY_ID, time.cast_signed());
        self.report_int(word::PRESENT_ID, self.agent.episodic.present_id());
        self.ids.insert(root(), top);
        self.answer.content.reserve(episode.len());
        let mut done = 0;
        while let Some((&node, &id)) = self.ids.get_index(done) {
            let own = &episode[episode.partition_point(|(feature, _)| feature.parent < node)..];
            for (feature, memory) in own.iter().take_while(|(feature, _)| feature.parent == node) {
                let value = match feature.target {
                    Target::Constant(value) => value,
                    Target::Node(child) => self.identifier(child, feature.attribute, *memory).into(),
                };
                self.answer.content.push((id, feature.attribute, value));
            }
            done += 1;
        }
        self.agent.episodic.counts.elements = self.answer.content.len() as u64;
        true
    }

    /// A node's identifier. A new one is named after `attribute`, and is an instance of `memory` if that still exists.
    fn identifier(&mut self, node: Node, attribute: Val, memory: u64) -> Id {
        let agent = &mut *self.agent;
        *self.ids.entry(node).or_insert_with(|| {
            let initial = agent.symbols.as_text(attribute).map(|text| text.bytes().next().unwrap_or_default());
            let id = agent.memory.new_id(initial.unwrap_or(if memory == 0 { b'E' } else { b'L' }), self.level);
            if memory != 0 && agent.semantic.contains(memory) {
                agent.memory.objects[id].memory = memory;
            }
            id
        })
    }
}

fn sign(is_negative: bool) -> f64 {
    if is_negative { -1.0 } else { 1.0 }
}
