//! Fires and retracts instances, and puts their preferences in force.

use crate::agent::Agent;
use crate::matcher::{Instance, InstanceId, Stage, Tested};
use crate::memory::{Level, Preference, PreferenceId, Role, TOP, WmeId};
use crate::production::Kind;
use crate::rules::{Act, RuleId, Source};
use crate::value::{Id, Val, word};
use mindwright_core::Set;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Firing {
    /// The instance whose actions are running.
    pub instance: InstanceId,
    /// The place of the action that is running among its rule's.
    pub action: u32,
    /// The level that a function should give to an identifier that it makes.
    pub level: Level,
    /// Its rule's inputs, and then its new identifiers.
    values: Vec<Val>,
    /// The preferences that have been made and are not yet in force. O-supported rejections go first.
    rejections: Vec<PreferenceId>,
    made: Vec<PreferenceId>,
}

impl Firing {
    /// Keeps all the preferences that have been made from coming into force.
    pub fn abandon(&mut self) {
        self.rejections.clear();
        self.made.clear();
    }
}

impl Agent {
    /// The elements that an instance matches, in the order of its rule's patterns.
    pub fn matched_by(&self, instance: InstanceId) -> SmallVec<[WmeId; 16]> {
        let &Instance { rule: Some(rule), token, .. } = &self.matcher.agenda.instances[instance] else {
            return SmallVec::new();
        };
        let (rule, backwards) = (&self.rules[rule], self.matcher.elements(token).collect::<SmallVec<[WmeId; 32]>>());
        rule.depths.iter().filter_map(|depth| backwards.get(usize::from(rule.depth - depth))).copied().collect()
    }

    /// What explains an element now.
    #[inline]
    pub fn as_tested(&self, wme: WmeId) -> Tested {
        let element = &self.memory.wmes[wme];
        Tested { wme, support: element.support, level: self.memory.objects[element.id].level }
    }

    /// Reads from a match what its rule's actions use.
    #[inline]
    pub fn load_inputs(&mut self, instance: InstanceId, rule: RuleId) {
        let (rule, values) = (&self.rules[rule], &mut self.firing.values);
        self.matcher.focus(self.matcher.agenda.instances[instance].token, rule.depth);
        values.clear();
        values.extend(rule.inputs.iter().map(|place| self.matcher.read(&self.memory, *place)));
        (0..rule.creations).for_each(|_| values.push(Val::NONE));
    }

    /// An identifier at `level` or above that the loaded actions of `rule` would change.
    pub(crate) fn target_above(&self, rule: RuleId, level: Level) -> Option<Id> {
        let target = |act: &Act| match *act {
            Act::Prefer { fields: [Source::Input(index), ..], .. } => {
                self.firing.values[index as usize].id().filter(|id| self.memory.objects[*id].level <= level)
            }
            _ => None,
        };
        if self.rules[rule].is_template { None } else { self.rules[rule].acts.iter().find_map(target) }
    }

    /// Runs the actions of an instance whose inputs are loaded.
    pub(crate) fn fire(&mut self, instance: InstanceId, rule: RuleId) {
        self.rules.firings[rule as usize] += 1;
        self.cycle.firings += 1;
        self.firing.instance = instance;
        self.matcher.agenda.instances[instance].stage = Stage::Fired;
        let level = self.matcher.agenda.instances[instance].level;
        if level > TOP || self.activation.is_on {
            self.remember_tests(instance);
        }
        if self.trace.follows_rules {
            self.trace_firing(instance);
        }
        if self.rules[rule].is_template {
            if self.is_witnessed() {
                self.witness_firing(instance, rule);
            }
            return self.instantiate_template(instance, rule);
        }
        for index in 0..self.rules[rule].acts.len() {
            (self.firing.action, self.firing.level) = (index as u32, level);
            match self.rules[rule].acts[index] {
                Act::Prefer { fields, kind, referent } => _ = self.act(rule, fields, kind, referent),
                Act::Evaluate(call) => _ = self.evaluate(rule, call),
            }
        }
        if self.trace.follows_rules {
            self.trace_fired(instance);
        }
        if self.is_witnessed() {
            self.witness_firing(instance, rule);
        }
        if level > TOP {
            self.learn_from(instance);
        }
    }

    #[inline]
    fn remember_tests(&mut self, instance: InstanceId) {
        let mut tested = std::mem::take(&mut self.matcher.agenda.instances[instance].tested);
        tested.clear();
        tested.extend(self.matched_by(instance).iter().map(|wme| self.as_tested(*wme)));
        self.matcher.agenda.instances[instance].tested = tested;
        self.enrol(instance);
    }

    /// Makes the preferences of an instance in a substate end with that state.
    #[inline]
    pub fn enrol(&mut self, instance: InstanceId) {
        let level = self.matcher.agenda.instances[instance].level;
        if level > TOP {
            self.state_mut(level).instances.push(instance);
        }
    }

    #[inline(always)]
    fn act(
        &mut self,
        rule: RuleId,
        [id, attribute, value]: [Source; 3],
        kind: Kind,
        referent: Option<Source>,
    ) -> Option<()> {
        let owner = self.evaluate(rule, id)?;
        let Some(id) = owner.id() else {
            return self.complain(rule, "gives an attribute to", owner, "which is not an identifier");
        };
        self.firing.level = self.memory.objects[id].level;
        let (attribute, value) = (self.evaluate(rule, attribute)?, self.evaluate(rule, value)?);
        let referent = referent.map_or(Some(Val::NONE), |referent| self.evaluate(rule, referent))?;
        if !matches!(kind, Kind::Acceptable | Kind::Reject) && !self.is_operator_slot(id, attribute) {
            return self.complain(rule, "makes a preference other than + or - for", attribute, "which is ignored");
        }
        let kind = if kind == Kind::IndifferentTo && referent.is_number() { Kind::Numeric } else { kind };
        let action = self.firing.action;
        self.prefer(
            self.firing.instance,
            Preference { kind, id, attribute, value, referent, action, ..Preference::default() },
        );
        Some(())
    }

    #[cold]
    fn complain(&mut self, rule: RuleId, deed: &str, subject: Val, fault: &str) -> Option<()> {
        let message = format!("this rule {deed} `{}`, {fault}", self.show(subject));
        self.warn_of_rule(rule, &message);
        None
    }

    /// A symbol for the firing that is loaded; nothing if a function gives none.
    #[inline(always)]
    pub fn evaluate(&mut self, rule: RuleId, source: Source) -> Option<Val> {
        match source {
            Source::Constant(value) => Some(value),
            Source::Input(index) => Some(self.firing.values[index as usize]),
            Source::New(index, letter) => {
                let value = &mut self.firing.values[index as usize];
                if *value == Val::NONE {
                    *value = self.memory.new_id(letter, self.firing.level).into();
                }
                Some(*value)
            }
            Source::Call(index) => self.call(rule, index as usize),
        }
    }

    fn call(&mut self, rule: RuleId, index: usize) -> Option<Val> {
        let (function, ref sources) = self.rules[rule].calls[index];
        let (count, mut arguments) = (sources.len(), SmallVec::<[Val; 8]>::new());
        for place in 0..count {
            arguments.extend(self.evaluate(rule, self.rules[rule].calls[index].1[place]));
        }
        if arguments.len() == count { self.call_function(function, &arguments) } else { None }
    }

    /// Records a preference as one of an instance's, with its level and support. It is not put in force.
    #[inline(always)]
    pub fn record(&mut self, instance: InstanceId, preference: Preference) -> PreferenceId {
        let maker = &mut self.matcher.agenda.instances[instance];
        let (level, persists, sibling) = (maker.level, maker.persists, maker.preferences);
        maker.preferences =
            self.memory.preferences.add(Preference { instance, level, persists, sibling, ..preference });
        maker.preferences
    }

    /// Records a preference, which comes into force when the firings at this level are done. One without o-support
    /// does so only if its instance matches then.
    #[inline(always)]
    pub fn prefer(&mut self, instance: InstanceId, preference: Preference) -> PreferenceId {
        let made = self.record(instance, preference);
        let rejects = preference.kind == Kind::Reject && self.memory.preferences[made].persists;
        if rejects { &mut self.firing.rejections } else { &mut self.firing.made }.push(made);
        made
    }

    /// Keeps preferences that have just been made from coming into force.
    pub fn cancel(&mut self, preferences: &Set<PreferenceId>) {
        for made in [&mut self.firing.made, &mut self.firing.rejections] {
            made.retain(|preference| !preferences.contains(preference));
        }
    }

    /// The preferences that an instance made, last first.
    #[inline]
    pub fn made_by(&self, instance: InstanceId) -> impl Iterator<Item = PreferenceId> {
        let last = self.matcher.agenda.instances[instance].preferences.some();
        std::iter::successors(last, |preference| self.memory.preferences[*preference].sibling.some())
    }

    #[inline]
    pub fn is_operator_slot(&self, id: Id, attribute: Val) -> bool {
        attribute == word::OPERATOR && self.memory.objects[id].role == Role::State
    }

    /// Puts in force the preferences that have been made.
    pub fn assert_preferences(&mut self) {
        while let Some(rejection) = self.firing.rejections.pop() {
            let Preference { id, attribute, value, .. } = self.memory.preferences[rejection];
            if self.is_operator_slot(id, attribute) {
                self.reject_operator(self.memory.objects[id].level, value);
            } else {
                self.memory.reject(id, attribute, value);
            }
            self.spend_forms(rejection, |it| it.original);
            self.spend_forms(rejection, |it| it.copy);
        }
        while let Some(preference) = self.firing.made.pop() {
            let Preference { persists, instance, kind, .. } = self.memory.preferences[preference];
            let is_matched = || self.matcher.agenda.instances[instance].stage == Stage::Fired;
            let is_spent = persists && kind == Kind::Reject;
            if !is_spent && (persists || is_matched()) {
                self.assert(preference);
            }
        }
    }

    /// A rejection with o-support acts once and is gone, and so are the forms that it has at other levels as a result.
    #[inline]
    fn spend_forms(&mut self, mut rejection: PreferenceId, next: impl Fn(&Preference) -> PreferenceId) {
        while let Some(form) = next(&self.memory.preferences[rejection]).some() {
            (self.memory.preferences[form].persists, rejection) = (true, form);
        }
    }

    /// Puts a recorded preference in force. Memory follows when it is next settled.
    #[inline(always)]
    pub fn assert(&mut self, preference: PreferenceId) {
        let Preference { id, attribute, .. } = self.memory.preferences[preference];
        if self.is_operator_slot(id, attribute) {
            self.add_operator_preference(preference);
        } else if !self.memory.support(preference, attribute, !self.settings.keeps_all_preferences) {
            return;
        }
        if self.activation.is_on {
            self.activate_for(preference);
        }
    }

    /// Takes a preference out of force, if it is in force.
    #[inline(always)]
    pub fn withdraw(&mut self, preference: PreferenceId) {
        let Preference { id, attribute, in_force, .. } = self.memory.preferences[preference];
        if in_force {
            self.memory.withdraw(preference);
            if self.is_operator_slot(id, attribute) {
                self.stir_state(self.memory.objects[id].level);
            }
        }
    }

    /// Withdraws what an instance made: all of it, or only what lacks o-support.
    #[inline]
    pub fn withdraw_made(&mut self, instance: InstanceId, all: bool) {
        let mut next = self.matcher.agenda.instances[instance].preferences;
        while let Some(preference) = next.some() {
            next = self.memory.preferences[preference].sibling;
            if all || !self.memory.preferences[preference].persists {
                self.withdraw(preference);
            }
        }
    }

    #[inline]
    pub(crate) fn retract(&mut self, instance: InstanceId) {
        if self.trace.follows_rules {
            self.trace_retraction(instance);
        }
        self.matcher.agenda.instances[instance].stage = Stage::Over;
        self.withdraw_made(instance, false);
        self.note_use(instance);
    }
}
