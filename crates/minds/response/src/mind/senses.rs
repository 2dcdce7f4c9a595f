//! A mind's facts for one concept. Each is looked up only when a criterion asks for it.

use super::sources::{BuiltIn, Hop, Picker, Root};
use super::{Call, Design, Lane, State};
use crate::matcher::{Atom, Facts, Key, Values};
use mindwright_core::{ActionId, ObjectId, Random, Symbol, Symbols, Time, Value};
use smallvec::{SmallVec, smallvec};
use std::cell::{Cell, RefCell};

/// A concept, and the facts that come with it.
pub struct Cause<'a> {
    pub concept: Value,
    pub subject: Option<ObjectId>,
    /// The kind and attributes of an event, or of an object that has gone.
    pub passing: Option<(Symbol, &'a [(Symbol, Value)])>,
    pub detail: Option<(&'static str, &'a Value)>,
    pub call: Option<&'a Call>,
    /// The action whose ending it is.
    pub ended: Option<ActionId>,
}

impl Cause<'_> {
    pub fn of(concept: Value) -> Self {
        Cause { concept, subject: None, passing: None, detail: None, call: None, ended: None }
    }

    /// The agent whose follow-up or message it is.
    pub fn sender(&self, symbols: &Symbols) -> Option<i64> {
        self.call.and_then(|call| call.sender).or_else(|| super::talk::sender_of(self.passing?.1, symbols))
    }
}

#[derive(Clone, Copy)]
struct Picked {
    pick: u32,
    object: Option<ObjectId>,
    count: i64,
}

pub struct Senses<'a> {
    design: &'a Design,
    state: &'a State,
    symbols: &'a Symbols,
    pub cause: &'a Cause<'a>,
    now: Time,
    /// All that is random in the facts comes from this, so it does not matter which are read.
    salt: u64,
    picked: RefCell<SmallVec<[Picked; 8]>>,
    pub work: Cell<u64>,
    /// Whether a fact was read that can change with no news.
    pub is_fleeting: Cell<bool>,
}

impl<'a> Senses<'a> {
    pub fn new(design: &'a Design, state: &'a State, symbols: &'a Symbols, cause: &'a Cause<'a>, salt: u64) -> Self {
        let (now, (picked, work, is_fleeting)) = (state.instant, Default::default());
        Senses { design, state, symbols, cause, now, salt, picked, work, is_fleeting }
    }

    /// A fact that the concept brings or that is remembered.
    pub fn given(&self, name: &str) -> Option<Value> {
        let of_call =
            self.cause.call.and_then(|call| call.facts.iter().find(|(given, _)| **given == name).map(|it| &it.1));
        let detail = || self.cause.detail.filter(|(given, _)| *given == name).map(|(_, value)| value);
        let remembered = || self.state.memory.contexts.find(name, self.now).or_else(|| self.design.presets.get(name));
        of_call.or_else(detail).or_else(remembered).cloned()
    }

    /// The picked object that a fact is about.
    pub fn object_of(&self, key: Key) -> Option<ObjectId> {
        let mut ways = self.design.sources.by_key[key.0 as usize].ways.iter();
        ways.find_map(|(root, _)| if let Root::Pick(pick) = root { self.pick(*pick).object } else { None })
    }

    /// The fact `subject`, or else the name of the object that the concept is about.
    pub fn subject(&self) -> Option<Value> {
        let of_event = || self.cause.passing?.1.iter().find(|(name, _)| self.symbols.name(*name) == "subject");
        let given = self.given("subject").or_else(|| of_event().map(|(_, value)| value.clone()));
        match given.or(self.cause.subject.map(Value::Link))? {
            Value::Link(object) => self.of_object(Some(object), &self.design.sources.name).pop(),
            name => Some(name),
        }
    }

    pub fn own_name(&self) -> Option<Value> {
        let remembered = self.state.memory.contexts.find("name", self.now).or_else(|| self.design.presets.get("name"));
        remembered.cloned().or_else(|| self.of_object(self.state.own, &self.design.sources.name).pop())
    }

    fn spend(&self, work: usize) -> bool {
        self.work.set(self.work.get() + work as u64);
        self.work.get() <= self.design.limits.step_work
    }

    fn of_object(&self, object: Option<ObjectId>, hops: &[Hop]) -> Values {
        self.follow(object.map(Value::Link).into_iter().collect(), hops)
    }

    fn follow(&self, mut values: Values, hops: &[Hop]) -> Values {
        for hop in hops {
            let mut next = Values::new();
            if let Hop::Count = hop {
                let size = |value: &Value| if let Value::Array(items) = value { items.len() as i64 } else { 1 };
                next.push(Value::Whole(values.iter().map(size).sum()));
            }
            for value in &values {
                match (hop, value) {
                    (Hop::Attribute(name), Value::Link(object)) => {
                        let attributes = self.state.percepts.get(*object).map_or(&[][..], |it| &it.attributes);
                        let named = attributes.iter().filter(|(attribute, _)| name.is(*attribute, self.symbols));
                        next.extend(named.map(|(_, value)| value.clone()).take_while(|_| self.spend(1)));
                    }
                    (Hop::Item(at), Value::Array(items)) => next.extend(items.get(*at).cloned()),
                    _ => {}
                }
            }
            values = next;
        }
        values
    }

    fn along(&self, root: &Root, hops: &[Hop]) -> Values {
        match (root, hops) {
            (Root::Own, _) => self.of_object(self.state.own, hops),
            (Root::Pick(pick), [Hop::Count]) => smallvec![Value::Whole(self.pick(*pick).count)],
            (Root::Pick(pick), _) => self.of_object(self.pick(*pick).object, hops),
            (Root::Passing(wanted), [Hop::Attribute(name), rest @ ..]) => {
                let is_wanted = |(kind, _): &(Symbol, _)| wanted.as_ref().is_none_or(|it| it.is(*kind, self.symbols));
                let Some((_, attributes)) = self.cause.passing.filter(is_wanted) else { return Values::new() };
                let named = attributes.iter().filter(|(attribute, _)| name.is(*attribute, self.symbols));
                self.follow(named.map(|(_, value)| value.clone()).collect(), rest)
            }
            (Root::Passing(_), _) => Values::new(),
            (Root::BuiltIn(fact), _) => self.built_in(*fact).into_iter().collect(),
        }
    }

    fn built_in(&self, fact: BuiltIn) -> Option<Value> {
        self.is_fleeting.set(self.is_fleeting.get() || matches!(fact, BuiltIn::RandomNumber | BuiltIn::Time));
        match fact {
            BuiltIn::RandomNumber => Some(Value::Whole(Random::new(self.salt).below(101) as i64)),
            BuiltIn::Time => Some(Value::Number(self.now.seconds())),
            BuiltIn::Doing => self.state.running_in(Lane::Main)?.deed.action.map(Value::Word),
            BuiltIn::Speaking => Some(Value::Flag(self.state.is_speaking(self.now))),
        }
    }

    fn pick(&self, pick: u32) -> Picked {
        self.spend(self.picked.borrow().len() / 8);
        if let Some(picked) = self.picked.borrow().iter().find(|picked| picked.pick == pick) {
            return *picked;
        }
        let picker = &self.design.sources.pickers[pick as usize];
        let (mut picked, mut best) = (Picked { pick, object: None, count: 0 }, None);
        for (id, object) in self.state.percepts.iter().take_while(|_| self.spend(1)) {
            let meets = |(hops, matcher): &(Vec<Hop>, crate::matcher::Matcher)| {
                self.spend(1) && matcher.matches(&self.of_object(Some(id), hops), self)
            };
            if picker.kind.is(object.kind, self.symbols) && picker.conditions.iter().all(meets) {
                let merit = Some(self.merit(picker, id, pick));
                picked.count += 1;
                if merit > best {
                    (picked.object, best) = (Some(id), merit);
                }
            }
        }
        self.picked.borrow_mut().push(picked);
        picked
    }

    /// Of equals, it keeps to the object that it is acting on, or else takes the concept's own, or else draws one.
    fn merit(&self, picker: &Picker, id: ObjectId, pick: u32) -> (SmallVec<[f64; 4]>, [bool; 2], u64) {
        let rank = |(hops, is_most): &(Vec<Hop>, bool)| {
            let sign = if *is_most { 1.0 } else { -1.0 };
            let values = self.of_object(Some(id), hops);
            values.iter().map(|value| sign * Atom::of(value, self.symbols).size()).fold(f64::NEG_INFINITY, f64::max)
        };
        self.spend(picker.ranks.len());
        let is_in_hand = self.state.running_in(Lane::Main).is_some_and(|running| running.deed.objects.contains(&id));
        let is_subject = self.cause.subject == Some(id);
        let claims = if picker.is_bare { [is_subject, is_in_hand] } else { [is_in_hand, is_subject] };
        (
            picker.ranks.iter().map(rank).collect(),
            claims,
            Random::derive(self.salt, u64::from(pick) << 32 | u64::from(id.0)),
        )
    }
}

impl Facts for Senses<'_> {
    fn values(&self, key: Key) -> Values {
        if Some(key) == self.design.sources.concept {
            return smallvec![self.cause.concept.clone()];
        }
        if let Some(value) = self.given(self.design.book.key_name(key)) {
            return smallvec![value];
        }
        let mut values = Values::new();
        for (root, hops) in &self.design.sources.by_key[key.0 as usize].ways {
            values = self.along(root, hops);
            let counts_none = matches!((hops.last(), &values[..]), (Some(Hop::Count), [Value::Whole(0)]));
            if !values.is_empty() && !counts_none {
                break;
            }
        }
        values
    }

    fn symbols(&self) -> &Symbols {
        self.symbols
    }
}
