//! Identity analysis: which variables in a result's history must be one variable of its chunk, and which a constant.
//!
//! A condition that matched what an action made is unified with that action. Two conditions that matched the same
//! element of a higher state are unified if its attribute is taken to have one value.

use super::backtrace::Trail;
use crate::agent::Agent;
use crate::matcher::{InstanceId, Tested};
use crate::memory::{Level, Preference, PreferenceId, TOP, WmeId};
use crate::production::{Action, Expression, Pattern, Term};
use crate::value::{Id, Val};
use mindwright_core::{Map, Set};

/// [`Preference::action`] of a copied element is this plus the place of its original among what the instance tested.
const COPIED: u32 = 1 << 31;

/// A term of one instance's rule. Where there is no rule, an identifier stands for itself throughout the instance.
pub(super) type Mention = (InstanceId, Term);

/// A class of mentions.
pub(super) type Identity = usize;

/// What made one part of a preference.
pub(super) enum Cause<'a> {
    Term(Term),
    Call(&'a Expression),
}

/// One condition of one instance, and what it matched.
#[derive(Clone, Copy)]
pub(super) struct Test<'a> {
    pub instance: InstanceId,
    pub tested: Tested,
    /// The architecture's conditions have none.
    pub pattern: Option<&'a Pattern>,
    pub terms: [Term; 3],
}

pub(super) struct Identities<'a> {
    agent: &'a Agent,
    level: Level,
    mentions: Set<Mention>,
    /// For each mention, another of its class or itself; and for that last one, whether the class is a constant.
    classes: Vec<(Identity, bool)>,
    /// The conditions that matched in higher states, and those that matched in the substate.
    pub grounds: Vec<Test<'a>>,
    pub locals: Vec<Test<'a>>,
}

impl Agent {
    /// Makes the firing prefer a copy of `original` that has these symbols. The firing counts as having tested that.
    pub fn prefer_copy(&mut self, original: WmeId, id: Id, attribute: Val, value: Val) {
        let (handle, tested) = (self.firing.instance, self.as_tested(original));
        let instance = &mut self.matcher.agenda.instances[handle];
        let action = COPIED + instance.tested.len() as u32;
        instance.tested.extend((instance.level > TOP || self.activation.is_on).then_some(tested));
        self.prefer(handle, Preference { id, attribute, value, action, ..Preference::default() });
    }

    fn conditions_of(&self, instance: InstanceId) -> Vec<Test<'_>> {
        let mut patterns = self.explanation(self.instance_at(instance)).into_iter().flat_map(|rule| rule.patterns());
        let test = |&tested: &Tested| {
            let pattern = patterns.next();
            let symbols = || self.memory.wmes[tested.wme].triple().map(Term::Constant);
            let terms = pattern.map_or_else(symbols, |pattern| pattern.fields.each_ref().map(|field| field.term));
            Test { instance, tested, pattern, terms }
        };
        self.tests_of(instance).iter().map(test).collect()
    }

    /// What made the identifier, attribute, value or referent of a preference.
    pub(super) fn cause(&self, preference: &Preference, part: usize) -> Cause<'_> {
        let instance = self.instance_at(preference.instance);
        if let Some(original) = preference.action.checked_sub(COPIED).and_then(|it| instance.tested.get(it as usize)) {
            return Cause::Term(Term::Constant(self.memory.wmes[original.wme].triple()[part]));
        }
        let expression = match self.explanation(instance).and_then(|it| it.actions.get(preference.action as usize)) {
            Some(Action::Prefer { fields, referent, .. }) => fields.get(part).or(referent.as_ref()),
            _ => None,
        };
        match expression {
            Some(Expression::Term(term)) => Cause::Term(*term),
            Some(call) => self.copied_by(call).map_or(Cause::Call(call), Cause::Term),
            None => {
                let Preference { id, attribute, value, referent, .. } = *preference;
                Cause::Term(Term::Constant([id.into(), attribute, value, referent][part]))
            }
        }
    }

    /// The argument of a call of `deep-copy`. A chunk refers to the original, and makes no copy.
    fn copied_by(&self, call: &Expression) -> Option<Term> {
        match call {
            Expression::Call(function, arguments) if self.signature(*function).name == "deep-copy" => {
                if let [Expression::Term(term)] = arguments[..] { Some(term) } else { None }
            }
            _ => None,
        }
    }
}

impl<'a> Identities<'a> {
    pub fn new(agent: &'a Agent, trail: &Trail) -> Identities<'a> {
        let (mentions, classes, grounds, locals) = Default::default();
        let mut identities = Identities { agent, level: trail.level, mentions, classes, grounds, locals };
        let mut first_tests = Map::default();
        for &instance in &trail.instances {
            let tests = agent.conditions_of(instance);
            if tests.last().is_some_and(|test| test.pattern.is_none()) {
                identities.name_originals(&tests);
            }
            for test in tests {
                if agent.is_ground(test.tested.wme, trail.level) {
                    identities.add_ground(test, &mut first_tests);
                } else {
                    identities.add_local(test);
                }
            }
        }
        identities.link_results(&trail.results);
        identities
    }

    /// The class of a mention. There is none for a constant.
    pub fn class(&mut self, mention: Mention) -> Option<Identity> {
        if matches!(mention.1, Term::Constant(value) if value.id().is_none()) {
            return None;
        }
        let (mut at, is_new) = self.mentions.insert_full(mention);
        self.classes.extend(is_new.then_some((at, false)));
        while self.classes[at].0 != at {
            self.classes[at].0 = self.classes[self.classes[at].0].0;
            at = self.classes[at].0;
        }
        Some(at)
    }

    /// The class of a mention that stood for `value`, unless the result depends on that very constant.
    pub fn free_class(&mut self, mention: Mention, value: Val) -> Option<Identity> {
        self.class(mention).filter(|class| value.id().is_some() || !self.classes[*class].1)
    }

    fn fix(&mut self, mention: Mention) {
        self.class(mention).into_iter().for_each(|class| self.classes[class].1 = true);
    }

    fn unify(&mut self, a: Mention, b: Mention) {
        match (self.class(a), self.class(b)) {
            (Some(a), Some(b)) => {
                self.classes[b].1 |= self.classes[a].1;
                self.classes[a].0 = b;
            }
            _ => [a, b].into_iter().for_each(|mention| self.fix(mention)),
        }
    }

    /// The mention that all tests of the substate's `^superstate` share, for its identifier or its value.
    fn shared(&self, wme: WmeId, part: usize) -> Option<Mention> {
        let is_link = wme == self.agent.state(self.level).superstate && part != 1;
        is_link.then(|| (InstanceId::NONE, Term::Constant(self.agent.memory.wmes[wme].triple()[part])))
    }

    fn add_local(&mut self, test: Test<'a>) {
        let support = self.agent.at_level(test.tested.support, self.level).map(|it| &self.agent.memory.preferences[it]);
        for (part, term) in test.terms.into_iter().enumerate() {
            let mention = (test.instance, term);
            self.shared(test.tested.wme, part).into_iter().for_each(|shared| self.unify(mention, shared));
            let Some(support) = support else { continue };
            match self.agent.cause(support, part) {
                Cause::Term(made) => self.unify(mention, (support.instance, made)),
                Cause::Call(call) => {
                    self.fix(mention);
                    self.fix_arguments(support.instance, call);
                }
            }
        }
        self.locals.push(test);
    }

    fn fix_arguments(&mut self, instance: InstanceId, expression: &Expression) {
        match expression {
            Expression::Term(term) => self.fix((instance, *term)),
            Expression::Call(function, arguments) if self.agent.signature(*function).literalises => {
                arguments.iter().for_each(|argument| self.fix_arguments(instance, argument));
            }
            Expression::Call(..) => {}
        }
    }

    fn add_ground(&mut self, test: Test<'a>, first_tests: &mut Map<WmeId, Mention>) {
        let value = (test.instance, test.terms[2]);
        let first = *first_tests.entry(test.tested.wme).or_insert(value);
        if first != value && self.agent.is_singleton(test.tested.wme) {
            self.unify(value, first);
        }
        if self.local_support(test.tested).is_some() {
            test.terms.into_iter().for_each(|term| self.inherit((test.instance, term)));
        }
        self.grounds.push(test);
    }

    /// The preference of the substate's that explained an element when it was tested, if no higher state's did.
    fn local_support(&self, tested: Tested) -> Option<&'a Preference> {
        let all = &self.agent.memory.preferences;
        let support = self.agent.at_level(tested.support, self.level)?;
        (all[tested.support].level >= self.level).then(|| &all[support])
    }

    /// Unifies a variable with those that handed its value down, though their firings are not part of the history.
    /// That is so when it was bound by an element that has since become a result.
    fn inherit(&mut self, mut mention: Mention) {
        loop {
            let tests = self.agent.conditions_of(mention.0);
            let places = || tests.iter().flat_map(|test| [2, 1, 0].map(|part| (test, part)));
            let places = || places().filter(|(test, part)| test.terms[*part] == mention.1);
            if let Some(shared) = places().find_map(|(test, part)| self.shared(test.tested.wme, part)) {
                return self.unify(mention, shared);
            }
            let Some((test, part)) = places().min_by_key(|(_, part)| *part == 0) else { return };
            let Some(support) = self.local_support(test.tested) else { return };
            let Cause::Term(term) = self.agent.cause(support, part) else { return };
            let older = (support.instance, term);
            if self.class(mention).and(self.class(older)).is_none() {
                return;
            }
            self.unify(mention, older);
            mention = older;
        }
    }

    /// Ties the variables of a firing that made a deep copy to the identifiers that it copied.
    fn name_originals(&mut self, tests: &[Test]) {
        let Some(&Test { instance, .. }) = tests.first() else { return };
        let actions = self.agent.explanation(self.agent.instance_at(instance)).into_iter().flat_map(|it| &it.actions);
        for action in actions {
            let Action::Prefer { fields: [.., value], .. } = action else { continue };
            let Some(term) = self.agent.copied_by(value) else { continue };
            let bound = |test: &Test| {
                let part = test.terms.iter().position(|known| *known == term)?;
                Some(self.agent.memory.wmes[test.tested.wme].triple()[part])
            };
            if let Some(original) = tests.iter().find_map(bound) {
                self.unify((instance, term), (instance, Term::Constant(original)));
            }
        }
    }

    /// Gives one class to each identifier of the substate that has become a result.
    fn link_results(&mut self, results: &[PreferenceId]) {
        let memory = &self.agent.memory;
        for result in results.iter().map(|result| &memory.preferences[*result]) {
            for (part, value) in [(0, result.id.into()), (2, result.value)] {
                let is_local = value.id().is_some_and(|id| memory.objects[id].level >= self.level);
                if let (true, Cause::Term(term)) = (is_local, self.agent.cause(result, part)) {
                    self.unify((result.instance, term), (InstanceId::NONE, Term::Constant(value)));
                }
            }
        }
    }
}
