//! Follow-ups and the world's contexts, as they travel between characters in a team's `talk` message.
//!
//! `concept` is the follow-up's, or empty for contexts. `facts` is a list of `name:value`, in which names that start
//! with `@` say whom it is for. A follow-up to `any` is asked of all, those who could answer bid, and the best is told.

use super::acting::Turn;
use super::actions::{action_named, argument_named, fit};
use super::senses::{Cause, Senses};
use super::{Call, Job, Target};
use crate::book::{Context, WORLD};
use crate::choosing::Choice;
use crate::contexts::{Update, items, seconds};
use crate::matcher::{number, spell, text};
use mindwright_core::{ActionId, Arguments, Role, Symbol, Symbols, Type, Value};
use std::sync::Arc;

pub const HOW_TO_DECLARE: &str = r#"give its team `messages.talk = { concept = "text", facts = "text" }`"#;
const MOST_OPEN_ASKS: usize = 32;

pub struct Channel {
    pub event: Symbol,
    send: Symbol,
    concept: Symbol,
    facts: Symbol,
    to: Symbol,
}

impl Channel {
    pub fn find(role: &Role, symbols: &Symbols) -> Option<Channel> {
        let (event, send) = (role.percept_named("talk", symbols).ok()?, action_named(role, "send-talk", symbols).ok()?);
        let field =
            |name, holds| argument_named(send, name, symbols).ok().filter(|it| it.holds == holds).map(|it| it.name);
        let (concept, facts, to) =
            (field("concept", Type::Text)?, field("facts", Type::Text)?, field("to", Type::Number)?);
        let is_enough = send.required().all(|field| [concept, facts].contains(&field.name));
        is_enough.then_some(Channel { event: event.name, send: send.name, concept, facts, to })
    }
}

/// The number of the agent that sent a message with these attributes.
pub fn sender_of(attributes: &[(Symbol, Value)], symbols: &Symbols) -> Option<i64> {
    attributes.iter().find_map(|(name, value)| match value {
        Value::Whole(agent) if symbols.name(*name) == "sender" => Some(*agent),
        _ => None,
    })
}

struct Message {
    concept: Arc<String>,
    facts: Arc<String>,
    sender: Option<i64>,
}

impl Message {
    fn route(&self, name: &str) -> Option<&str> {
        items(&self.facts).find(|item| item.0 == name)?.1
    }

    fn plain_facts(&self) -> impl Iterator<Item = (&str, &str)> {
        items(&self.facts).filter(|item| !item.0.starts_with('@')).filter_map(|(name, value, _)| Some((name, value?)))
    }

    fn call(&self) -> Call {
        let sender = self.sender.map(|agent| ("sender".to_owned(), Value::Whole(agent)));
        let facts = self.plain_facts().map(|(name, value)| (name.to_ascii_lowercase(), text(value))).chain(sender);
        let facts = facts.map(|(name, value)| (Arc::new(name), value)).collect();
        Call { concept: self.concept.clone(), facts, sender: self.sender }
    }
}

impl Turn<'_, '_> {
    /// Nothing waits for the action's end, which comes at once.
    fn send(&mut self, concept: &Arc<String>, facts: String, to: Option<i64>) -> Option<ActionId> {
        let channel = self.design.actions.talk.as_ref()?;
        let given = [(channel.concept, Value::Text(concept.clone())), (channel.facts, Value::Text(Arc::new(facts)))];
        let arguments = given.into_iter().chain(to.map(|agent| (channel.to, Value::Whole(agent)))).collect();
        self.step.start(channel.send, arguments).ok()
    }

    fn own_name(&self) -> Option<String> {
        let cause = Cause::of(Value::Flag(false));
        let name = Senses::new(self.design, self.state, self.step.symbols, &cause, 0).own_name();
        name.map(|name| spell(&name, self.step.symbols))
    }

    pub fn pass(&mut self, target: Target, call: Call) {
        let name = if matches!(target, Target::Own) { None } else { self.own_name() };
        let is_own = |other: &str| name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(other));
        let (route, to) = match target {
            Target::Named(other) if !is_own(&other) => (Some(("@for", text(&other))), None),
            Target::Own | Target::Named(_) => return self.state.schedule(self.step.now, Job::Answer(call)),
            Target::All => (None, None),
            Target::Agent(agent) => (None, Some(agent)),
            Target::Any => {
                self.state.asks += 1;
                self.state.open_asks.push(self.state.asks);
                self.state.open_asks.drain(..self.state.open_asks.len().saturating_sub(MOST_OPEN_ASKS));
                (Some(("@ask", Value::Whole(self.state.asks as i64))), None)
            }
        };
        let facts = call.facts.iter().map(|(name, value)| (name.as_str(), value.clone()));
        let facts = facts.chain(name.map(|name| ("from", text(&name)))).chain(route);
        let facts = facts.map(|(name, value)| format!("{name}:{}", Update::Set(value).spell(self.step.symbols)));
        if let Some(action) = self.send(&call.concept, facts.collect::<Vec<_>>().join(","), to) {
            self.tell_of_message(action, "passes on", &call.concept, Some("then"));
        }
    }

    /// Passes on a change to a context of the world. Gives true if a blackboard now holds it.
    pub fn share(&mut self, context: &Context, update: &Update, value: &Option<Value>) -> bool {
        let on_board = self.design.actions.board.as_ref().filter(|_| context.lifetime.is_none());
        let write = on_board.and_then(|(action, entries)| {
            let field = entries.get(context.name.as_str())?;
            Some((*action, Arguments::from_iter([(field.name, fit(field, value.clone()?, self.step.symbols).ok()?)])))
        });
        if let Some(action) = write.and_then(|(action, arguments)| self.step.start(action, arguments).ok()) {
            self.tell_of_message(action, "writes", &context.name, Some("context"));
            self.state.memory.contexts.put(&context.name, None, None);
            return true;
        }
        if self.design.actions.talk.is_some() {
            let lifetime = context.lifetime.map_or(String::new(), |lifetime| format!(":{}", lifetime.seconds()));
            let facts = format!("{}:{}{lifetime}", context.name, update.spell(self.step.symbols));
            if let Some(action) = self.send(&Arc::default(), facts, None) {
                self.tell_of_message(action, "shares", &context.name, Some("context"));
            }
        }
        false
    }

    /// Takes in messages. Gives whether a context changed.
    pub fn hear(&mut self, messages: &[&[(Symbol, Value)]]) -> bool {
        let (Some(channel), mut has_changed, mut bids) = (&self.design.actions.talk, false, Vec::new()) else {
            return false;
        };
        for attributes in messages {
            let part = |wanted| match attributes.iter().find(|(name, _)| *name == wanted) {
                Some((_, Value::Text(text))) => text.clone(),
                _ => Arc::default(),
            };
            let sender = sender_of(attributes, self.step.symbols);
            let message = Message { concept: part(channel.concept), facts: part(channel.facts), sender };
            let is_other = |name: &str| self.own_name().is_none_or(|own| !own.eq_ignore_ascii_case(name));
            match (
                message.route("@ask").and_then(|ask| ask.parse::<u64>().ok()),
                message.route("@bid").and_then(number),
            ) {
                _ if message.concept.is_empty() => has_changed |= self.learn(&message.facts),
                (Some(ask), Some(score)) => bids.push((ask, score, self.state.random.bits(), message)),
                (Some(_), None) => self.bid(&message),
                _ if message.route("@for").is_some_and(is_other) => {}
                _ => self.state.schedule(self.step.now, Job::Answer(message.call())),
            }
        }
        bids.sort_by(|one, other| other.1.total_cmp(&one.1).then(one.2.cmp(&other.2)));
        for (ask, _, _, bid) in bids {
            if let Some(at) = self.state.open_asks.iter().position(|open| *open == ask) {
                self.state.open_asks.remove(at);
                let facts: Vec<_> = bid.plain_facts().map(|(name, value)| format!("{name}:{value}")).collect();
                if let Some(action) = self.send(&bid.concept, facts.join(","), bid.sender) {
                    self.tell_of_message(action, "takes the best offer for", &bid.concept, Some("then"));
                }
            }
        }
        has_changed
    }

    fn learn(&mut self, list: &str) -> bool {
        let (now, contexts, mut has_changed) = (self.step.now, &mut self.state.memory.contexts, false);
        for (name, value, lifetime) in items(list) {
            let name = name.to_ascii_lowercase();
            let is_read = name.starts_with(WORLD) && self.design.book.keys.contains_key(&name);
            let Some(update) = value.and_then(Update::read).filter(|_| is_read) else { continue };
            let old = contexts.find(&name, now).or_else(|| self.design.presets.get(&name));
            let until = lifetime.and_then(number).filter(|it| *it > 0.0).map(|lifetime| now + seconds(lifetime));
            contexts.put(&name, update.after(old, self.step.symbols), until);
            has_changed = true;
        }
        has_changed
    }

    /// Offers to answer, if it has something to say or do.
    fn bid(&mut self, ask: &Message) {
        let (book, call, mut random) = (&self.design.book, ask.call(), self.state.random.clone());
        let cause = Cause { call: Some(&call), ..Cause::of(Value::Text(call.concept.clone())) };
        let senses = Senses::new(self.design, self.state, self.step.symbols, &cause, random.bits());
        let found = book.index.search(book, &senses, &self.state.memory.spent);
        let work = senses.work.get();
        drop(senses);
        self.state.work += found.tested + work;
        if self
            .state
            .memory
            .choose(book, &found.rules, self.step.now, &mut random)
            .as_ref()
            .is_some_and(Choice::takes_effect)
            && let Some(action) =
                self.send(&ask.concept, format!("{},@bid:{}", ask.facts, found.score as f64 / 1e9), ask.sender)
        {
            self.tell_of_message(action, "offers to answer", &ask.concept, None);
        }
    }
}
