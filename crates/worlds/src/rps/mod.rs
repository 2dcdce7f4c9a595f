//! Rock-paper-scissors, repeated: a player against a bot or a second mind.
//!
//! A round ends when both sides have moved or its time is up, and the next begins at that instant.
//! A move stands once it is made. Neither side learns anything of the other's until the round ends.

pub mod bots;
mod interface;
pub mod moves;
mod picture;
pub mod record;
mod screen;

use crate::staging::{Staged, parameters, stage};
use bots::{BOTS, Bot, Memory};
use interface::Names;
use mindwright_core::{
    ActionId, AgentId, Change, Diagnostic, Diagnostics, Effects, Ending, Interface, Measures, ObjectId, Order, Random,
    Scene, Setting, Stage, Symbols, Time, Value, World, saved,
};
use moves::{Move, Round};
use record::Entry;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const GAME: ObjectId = ObjectId(0);
/// The `opponent` that is the mind in the role of this name.
const RIVAL: &str = "rival";

parameters! {
    rounds: 300, 10..=10_000;
    /// The time allowed for a move.
    move_ms: 10_000, 1..=3_600_000;
}

/// Reads the world's settings: `opponent`, and perhaps `rounds` and `move_ms`.
pub fn load(settings: &Setting, problems: &mut Diagnostics) -> Option<Arc<dyn Stage>> {
    settings.allow_keys("the world `rps`", &[&["name", "opponent"], Parameters::KEYS].concat(), problems);
    let Parameters { rounds, move_ms } = Parameters::read(settings, problems);
    let named = settings.require("the world `rps`", "opponent").map_err(|problem| problem.suggest("", opponents()));
    let bot = problems.keep(named.and_then(read_opponent))?;
    let (interface, names) = interface::declare();
    Some(stage(Rules { bot, rounds: rounds as usize, allowed: Time::from_millis(move_ms as u64), interface, names }))
}

fn opponents() -> impl Iterator<Item = &'static str> {
    BOTS.iter().map(|bot| bot.name).chain([RIVAL])
}

fn read_opponent(setting: &Setting) -> Result<Option<&'static Bot>, Diagnostic> {
    let name = setting.text()?;
    let bot = Bot::find(name);
    if bot.is_none() && name != RIVAL {
        return Err(setting.error(format!("there is no opponent `{name}`")).suggest(name, opponents()));
    }
    Ok(bot)
}

struct Rules {
    /// `None` if a mind plays the second side.
    bot: Option<&'static Bot>,
    rounds: usize,
    allowed: Time,
    interface: Interface,
    names: Names,
}

impl Staged for Rules {
    type State = State;

    fn interface(&self) -> &Interface {
        &self.interface
    }

    fn game(self: Arc<Self>, state: State) -> Box<dyn World> {
        Box::new(Game { rules: self, state })
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Choice {
    played: Move,
    action: ActionId,
    at: Time,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Side {
    choice: Option<Choice>,
    score: i64,
    /// How many rounds it has had the events and rewards of.
    heard: u32,
    /// Whether it was waiting when it was last told how the game stands.
    told: Option<bool>,
    /// How many rounds were over when its screen was last drawn. No cards show at zero.
    shown: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct State {
    /// When this round began. `None` before the first step.
    began: Option<Time>,
    sides: [Side; 2],
    /// The rounds that are over, as the player saw them.
    entries: Vec<Entry>,
    memory: Memory,
    random: Random,
}

#[derive(Clone)]
struct Game {
    rules: Arc<Rules>,
    state: State,
}

fn as_seen_by(agent: AgentId, entry: &Entry) -> Round {
    if agent == AgentId(0) { entry.round } else { entry.round.turned() }
}

impl Game {
    fn minds(&self) -> usize {
        if self.rules.bot.is_some() { 1 } else { 2 }
    }

    fn is_over(&self) -> bool {
        self.state.entries.len() >= self.rules.rounds
    }

    fn end_round(&mut self, began: Time, now: Time, effects: &mut Effects) {
        let (Rules { bot, names, .. }, state) = (&*self.rules, &mut self.state);
        let [own, other] = state.sides.each_ref().map(|side| side.choice.map(|choice| choice.played));
        let round = Round { own, other: bot.map(|bot| bot.choose(&state.memory, &mut state.random)).or(other) };
        if let Some(bot) = bot {
            bot.observe(&mut state.memory, round.turned());
        }
        let moved = state.sides[0].choice.map_or(now, |choice| choice.at);
        state.entries.push(Entry { round, response_ms: (moved.0 - began.0) as f64 / 1000.0 });
        for ((side, round), agent) in state.sides.iter_mut().zip([round, round.turned()]).zip(0..) {
            side.score += round.outcome().points();
            let ending = Ending::Done(Some(names.outcome(Some(round))));
            effects.ended.extend(side.choice.take().map(|choice| (AgentId(agent), choice.action, ending)));
        }
        state.began = Some(now);
    }
}

impl World for Game {
    fn step(
        &mut self,
        now: Time,
        orders: &[(AgentId, Order)],
        _: &mut Symbols,
        effects: &mut Effects,
    ) -> Result<(), Diagnostic> {
        if self.state.began.is_none() {
            effects.joined.extend(0..self.minds());
        }
        let (names, began) = (&self.rules.names, *self.state.began.get_or_insert(now));
        for (agent, order) in orders {
            let Order::Start(action) = order else { continue };
            let is_named = |played: &Move| action.argument(names.choice) == Some(&names.word_for(Some(*played)));
            match (Move::ALL.into_iter().find(is_named), &mut self.state.sides[agent.0 as usize].choice) {
                (Some(played), choice @ None) => *choice = Some(Choice { played, action: action.id, at: now }),
                _ => effects.ended.push((*agent, action.id, Ending::Failed)),
            }
        }
        let all_moved = self.state.sides[..self.minds()].iter().all(|side| side.choice.is_some());
        if !self.is_over() && (all_moved || now >= began + self.rules.allowed) {
            self.end_round(began, now, effects);
        }
        effects.game_over = self.is_over();
        Ok(())
    }

    fn sense(&mut self, agent: AgentId, changes: &mut Vec<Change>) {
        let (Rules { names, rounds, .. }, State { sides, entries, .. }) = (&*self.rules, &mut self.state);
        let scores = [sides[agent.0 as usize].score, sides[1 - agent.0 as usize].score];
        let side = &mut sides[agent.0 as usize];
        let (news, is_waiting) = (&entries[side.heard as usize..], side.choice.is_some());
        let (told, set) =
            (side.told.replace(is_waiting), |(attribute, value)| Change::Set { object: GAME, attribute, value });
        if told.is_none() {
            changes.push(Change::Appear { object: GAME, kind: names.game });
        }
        if told != Some(is_waiting) {
            changes.push(set((names.waiting, Value::Flag(is_waiting))));
        }
        if told.is_none() || !news.is_empty() {
            changes.push(set((names.round, Value::Whole((entries.len() + 1).min(*rounds) as i64))));
            changes.extend(names.scores.into_iter().zip(scores.map(Value::Whole)).map(set));
            changes.extend(names.describe(entries.last().map(|entry| as_seen_by(agent, entry))).map(set));
        }
        for round in news.iter().map(|entry| as_seen_by(agent, entry)) {
            changes.push(Change::Event { kind: names.reveal, attributes: names.describe(Some(round)).collect() });
            changes.push(Change::Reward(round.outcome().points() as f64));
        }
        side.heard = entries.len() as u32;
    }

    fn present(&mut self, agent: AgentId, changes: &mut Vec<Change>) {
        let (names, State { sides, entries, .. }) = (&self.rules.names, &mut self.state);
        let shown = std::mem::replace(&mut sides[agent.0 as usize].shown, entries.len() as u32);
        let Some(round) = entries[shown as usize..].last().map(|entry| as_seen_by(agent, entry)) else { return };
        let cleared = names.screen.clear().into_iter().filter(|_| shown > 0);
        let dealt = names.screen.deal(round, [round.own, round.other].map(|played| names.word_for(played)));
        changes.extend(cleared.chain(dealt).map(|cue| Change::Cue(Box::new(cue))));
    }

    fn retell(&mut self, agent: AgentId) {
        let side = &mut self.state.sides[agent.0 as usize];
        (side.told, side.shown) = (None, 0);
    }

    fn alarm(&self) -> Option<Time> {
        self.state.began.filter(|_| !self.is_over()).map(|began| began + self.rules.allowed)
    }

    fn measure(&self, _: Time, measures: &mut Measures) {
        measures.metrics.copy_from_slice(&record::measure(&self.state.entries, self.rules.rounds));
    }

    fn draw(&self) -> Option<Scene> {
        Some(picture::draw(&self.rules, &self.state))
    }

    fn reset(&mut self, seed: u64) {
        let mut entries = std::mem::take(&mut self.state.entries);
        entries.clear();
        self.state = State { entries, random: Random::new(seed), ..State::default() };
    }

    fn duplicate(&self) -> Box<dyn World> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        saved::encode(&self.state)
    }
}
