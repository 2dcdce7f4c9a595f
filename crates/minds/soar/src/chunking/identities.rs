//! Identity analysis: which variables in a result's history must be one variable of its chunk, and which a constant.
//!
//! A condition that matched what an action made is unified with that action. Two conditions that matched the same
//! element of a higher state are unified if its attribute is taken to have one value.

use super::backtrace::Trail;
use super::classes::{CONSTANT, Classes, Frame, Mention};
use super::marks::Marks;
use crate::agent::Agent;
use crate::matcher::{InstanceId, Tested};
use crate::memory::{Level, Preference, PreferenceId, TOP, WmeId};
use crate::production::{Action, Check, Expression, Pattern, Relation, Term};
use crate::value::{Id, Val};

/// [`Preference::action`] of a copied element is this plus the place of its original among what the instance tested.
const COPIED: u32 = 1 << 31;

/// What made one part of a preference.
pub(super) enum Cause<'a> {
    Term(Term),
    Call(&'a Expression),
}

/// A condition that matched in a higher state.
#[derive(Clone, Copy, Debug)]
pub(super) struct Test {
    pub tested: Tested,
    pub mentions: [Mention; 3],
    /// The place of the first test of the same element, if this is not the first.
    pub earlier: Option<u32>,
}

/// What the analysis finds. Its buffers serve again.
#[derive(Debug, Default)]
pub(super) struct Identities {
    pub classes: Classes,
    pub grounds: Vec<Test>,
    /// The place of the first test of each element.
    firsts: Marks<u32>,
}

struct Analysis<'a> {
    agent: &'a Agent,
    level: Level,
    classes: &'a mut Classes,
    /// The substate's `^superstate`, and the mentions that all tests of it share for its identifier and its value.
    link: (WmeId, [Mention; 2]),
}

/// The terms of the condition that matched `wme`. The architecture's conditions have no pattern.
#[inline]
fn terms(agent: &Agent, pattern: Option<&Pattern>, wme: WmeId) -> [Term; 3] {
    match pattern {
        Some(Pattern { fields: [id, attribute, value], .. }) => [id.term, attribute.term, value.term],
        None => agent.memory.wmes[wme].triple().map(Term::Constant),
    }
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

    /// What made the identifier, attribute, value and referent of a preference.
    #[inline]
    pub(super) fn causes<'a>(&'a self, preference: &'a Preference) -> impl Fn(usize) -> Cause<'a> {
        let instance = self.instance_at(preference.instance);
        let action = self.explanation(instance).and_then(|rule| rule.actions.get(preference.action as usize));
        move |part| {
            let expression = match action {
                Some(Action::Prefer { fields, referent, .. }) => fields.get(part).or(referent.as_ref()),
                _ => None,
            };
            match expression {
                Some(Expression::Term(term)) => Cause::Term(*term),
                Some(call) => self.copied_by(call).map_or(Cause::Call(call), Cause::Term),
                None => Cause::Term(Term::Constant(self.source_symbol(preference, part))),
            }
        }
    }

    /// A symbol of a preference that no action made; or if that is a copy, of its original.
    fn source_symbol(&self, preference: &Preference, part: usize) -> Val {
        let Preference { id, attribute, value, referent, instance, action, .. } = *preference;
        match action.checked_sub(COPIED).and_then(|place| self.instance_at(instance).tested.get(place as usize)) {
            Some(original) => self.memory.wmes[original.wme].triple()[part],
            None => [id.into(), attribute, value, referent][part],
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

impl Identities {
    /// Analyses a history, and gives its conditions that have checks.
    pub fn find<'a>(&mut self, agent: &'a Agent, trail: &Trail) -> Vec<(Frame, &'a Pattern)> {
        self.classes.clear();
        self.grounds.clear();
        self.firsts.clear();
        let link = agent.state(trail.level).superstate;
        let [state, _, superstate] = agent.memory.wmes[link].triple();
        let link = (link, [state, superstate].map(|state| self.classes.identifier(InstanceId::NONE, state)));
        let (mut analysis, mut checked) =
            (Analysis { agent, level: trail.level, classes: &mut self.classes, link }, Vec::new());
        for &instance in &trail.instances {
            let (frame, rule) =
                (analysis.classes.frame(agent, instance), agent.explanation(agent.instance_at(instance)));
            let (mut patterns, mut may_have_copied) = (rule.map_or(&[][..], |it| &it.conditions).iter(), false);
            for &tested in agent.tests_of(instance).iter() {
                let pattern = patterns.find_map(|condition| condition.positive());
                let mentions = analysis.read(frame, pattern, tested.wme);
                may_have_copied |= pattern.is_none();
                if let Some(pattern) = pattern.filter(|it| it.fields.iter().any(|field| !field.checks.is_empty())) {
                    analysis.fix_literals(frame, pattern);
                    checked.push((frame, pattern));
                }
                if !agent.is_ground(tested.wme, trail.level) {
                    analysis.follow_local(tested, mentions);
                    continue;
                }
                let earlier = self.firsts.offer(tested.wme, self.grounds.len() as u32);
                if let Some(first) = earlier.filter(|_| agent.is_singleton(tested.wme)) {
                    analysis.classes.unify(mentions[2], self.grounds[first as usize].mentions[2]);
                }
                if analysis.local_support(tested).is_some() {
                    terms(agent, pattern, tested.wme).into_iter().for_each(|term| analysis.inherit(frame, term));
                }
                self.grounds.push(Test { tested, mentions, earlier });
            }
            if let (true, Some(rule)) = (may_have_copied, rule) {
                analysis.name_originals(frame, &rule.actions);
            }
        }
        analysis.link_results(&trail.results);
        checked
    }
}

impl<'a> Analysis<'a> {
    /// The mentions of a condition, which are bound to the symbols of `wme`.
    #[inline]
    fn read(&mut self, frame: Frame, pattern: Option<&Pattern>, wme: WmeId) -> [Mention; 3] {
        let (terms, symbols) = (terms(self.agent, pattern, wme), self.agent.memory.wmes[wme].triple());
        let mut mentions = [CONSTANT; 3];
        for part in 0..3 {
            mentions[part] = self.classes.mention(frame, terms[part]);
            self.classes.bind(mentions[part], symbols[part]);
        }
        mentions
    }

    /// Unifies a condition that matched in the substate with what made its element.
    #[inline]
    fn follow_local(&mut self, tested: Tested, mentions: [Mention; 3]) {
        if let (true, [state, superstate]) = (tested.wme == self.link.0, self.link.1) {
            self.classes.unify(mentions[0], state);
            self.classes.unify(mentions[2], superstate);
        }
        let Some(support) = self.agent.at_level(tested.support, self.level) else { return };
        let support = &self.agent.memory.preferences[support];
        let (maker, cause) = (self.classes.frame(self.agent, support.instance), self.agent.causes(support));
        for (part, mention) in mentions.into_iter().enumerate() {
            match cause(part) {
                Cause::Term(term) => {
                    let made = self.classes.mention(maker, term);
                    self.classes.unify(made, mention);
                }
                Cause::Call(call) => {
                    self.classes.fix(mention);
                    self.fix_arguments(maker, call);
                }
            }
        }
    }

    /// Makes a constant of each value that a condition marks with `$`.
    fn fix_literals(&mut self, frame: Frame, pattern: &Pattern) {
        for field in &pattern.fields {
            if field.checks.iter().any(|check| matches!(check, Check::Compare(Relation::Literal, _))) {
                let marked = self.classes.mention(frame, field.term);
                self.classes.fix(marked);
            }
        }
    }

    fn fix_arguments(&mut self, frame: Frame, expression: &Expression) {
        match expression {
            Expression::Term(term) => {
                let argument = self.classes.mention(frame, *term);
                self.classes.fix(argument);
            }
            Expression::Call(function, arguments) if self.agent.signature(*function).literalises => {
                arguments.iter().for_each(|argument| self.fix_arguments(frame, argument));
            }
            Expression::Call(..) => {}
        }
    }

    /// The preference of the substate's that explained an element when it was tested, if no higher state's did.
    #[inline]
    fn local_support(&self, tested: Tested) -> Option<&'a Preference> {
        let all = &self.agent.memory.preferences;
        let support = Some(tested.support).filter(|support| all[*support].level >= self.level)?;
        Some(&all[self.agent.at_level(support, self.level)?])
    }

    /// The element that gave a term its value, and which part of it did. The substate's `^superstate` comes first.
    fn binding(&self, instance: InstanceId, term: Term) -> Option<(Tested, usize)> {
        let (agent, tests) = (self.agent, self.agent.tests_of(instance));
        let mut patterns = agent.explanation(agent.instance_at(instance)).into_iter().flat_map(|rule| rule.patterns());
        let places = tests.iter().filter_map(|tested| {
            Some((*tested, terms(agent, patterns.next(), tested.wme).iter().rposition(|known| *known == term)?))
        });
        places.min_by_key(|(tested, part)| (tested.wme != self.link.0, *part == 0))
    }

    /// Unifies a variable with those that handed its value down, though their firings are not part of the history.
    /// That is so when it was bound by an element that has since become a result.
    fn inherit(&mut self, mut frame: Frame, mut term: Term) {
        let mention = self.classes.mention(frame, term);
        while mention != CONSTANT
            && let Some((tested, part)) = self.binding(frame.instance, term)
        {
            if tested.wme == self.link.0 && part != 1 {
                return self.classes.unify(mention, self.link.1[part / 2]);
            }
            let Some(support) = self.local_support(tested) else { return };
            let Cause::Term(made) = self.agent.causes(support)(part) else { return };
            (frame, term) = (self.classes.frame(self.agent, support.instance), made);
            match self.classes.mention(frame, term) {
                CONSTANT => return,
                older => self.classes.unify(mention, older),
            }
        }
    }

    /// Ties the variables of a firing that made deep copies to the identifiers that it copied.
    fn name_originals(&mut self, frame: Frame, actions: &[Action]) {
        for action in actions {
            let Action::Prefer { fields: [.., value], .. } = action else { continue };
            let Some(term) = self.agent.copied_by(value) else { continue };
            let original = Term::Constant(self.classes.value(frame, term));
            let [argument, original] = [term, original].map(|term| self.classes.mention(frame, term));
            self.classes.unify(argument, original);
        }
    }

    /// Gives one class to each identifier of the substate that has become a result.
    fn link_results(&mut self, results: &[PreferenceId]) {
        let memory = &self.agent.memory;
        for result in results.iter().map(|result| &memory.preferences[*result]) {
            for (part, value) in [(0, result.id.into()), (2, result.value)] {
                if value.id().is_some_and(|id| memory.objects[id].level >= self.level)
                    && let Cause::Term(term) = self.agent.causes(result)(part)
                {
                    let frame = self.classes.frame(self.agent, result.instance);
                    let (mention, shared) =
                        (self.classes.mention(frame, term), self.classes.identifier(InstanceId::NONE, value));
                    self.classes.unify(mention, shared);
                }
            }
        }
    }
}
