//! A character as the studio sees it, in its designer's words: what it does, and why a rule was not followed.

mod findings;
mod misses;
mod stores;

use super::Turn;
use super::state::{Activity, Identity, Scratch, Thing};
use crate::program::{Condition, Expression, Program, Sense};
use mindwright_core::explain::{Candidate, Link, Note, Outline, Part, Reason, Stretch};
use mindwright_core::{ActionId, Step};

const MOST_CANDIDATES: usize = 30;

impl Program {
    pub(super) fn outline(&self, outline: &mut Outline) {
        let parts = self.rules.iter().map(|rule| Part {
            id: rule.id.clone(),
            kind: if self.triggers[rule.trigger as usize].is_note { "note" } else { "rule" },
            label: rule.text.clone(),
            parent: None,
            at: Some(self.source.locate(rule.place.clone())),
        });
        outline.add("rules", parts.collect());
    }
}

pub(super) fn thing_link(identity: Identity) -> Link {
    Link::Own(format!("{identity:?}"))
}

pub(super) fn variable_link(variable: u32) -> Link {
    Link::Own(format!("value {variable}"))
}

fn mode_link() -> Link {
    Link::Own("mode".into())
}

pub(super) fn rule_link(rule: u32) -> Link {
    Link::Own(format!("rule {rule}"))
}

/// What follows `I`.
fn verb(sense: Sense) -> &'static str {
    match sense {
        Sense::Seen => "see",
        Sense::Heard => "hear",
        Sense::Lost => "have lost sight of",
        Sense::Failed => "have failed at",
        Sense::Managed => "have managed",
        Sense::Remembered | Sense::Shared => "remember",
    }
}

impl Turn<'_, '_> {
    #[inline]
    pub(super) fn note(&mut self, note: impl FnOnce(&Self) -> Note) {
        if self.step.trace.as_ref().is_some_and(|trace| trace.wants_notes()) {
            self.add_note(note);
        }
    }

    #[cold]
    fn add_note(&mut self, note: impl FnOnce(&Self) -> Note) {
        let mut note = Some(note(self));
        self.step.trace.iter_mut().for_each(|trace| trace.note(|| note.take().unwrap_or_default()));
    }

    /// A note of a step of the rule that is being followed.
    pub(super) fn deed_note(&self, lane: &str, text: String) -> Note {
        Note::new(lane, text).using(rule_link(self.rule))
    }

    pub(super) fn mode_note(&self, verb: &str, mode: u32) -> Note {
        let text = format!("{verb} {}", self.program.modes[mode as usize]);
        Note::new("mode", text).lying(Stretch::Follows).making(mode_link())
    }

    pub(super) fn action_note(&self, action: ActionId) -> Note {
        let order = self.step.orders.last().map(|order| order.describe(self.step.symbols)).unwrap_or_default();
        self.deed_note("steps", format!("starts {order}")).making(Link::Action(action))
    }

    pub(super) fn happening_note(&self, sense: Sense, thing: &Thing) -> Note {
        let text = match sense {
            Sense::Failed => format!("fails to {}", self.step.symbols.name(thing.kind)),
            Sense::Managed => format!("manages to {}", self.step.symbols.name(thing.kind)),
            Sense::Lost => format!("loses sight of {}", self.describe(thing)),
            _ => format!("hears {}", self.describe(thing)),
        };
        Note::new("senses", text).making(thing_link(thing.identity))
    }

    /// Ends the bar of the rule that is being followed, if there is one.
    #[inline]
    pub(super) fn note_end(&mut self, how: &str) {
        if let Some(rule) = self.state.activity.as_ref().map(|activity| activity.rule as usize) {
            self.note(|turn| {
                let id = &turn.program.rules[rule].id;
                Note::new("rules", format!("{how} {id}")).of(id).lying(Stretch::Ends)
            });
        }
    }

    /// Does `work` in a silent copy of the character, where it may draw numbers and spend work.
    fn supposing<T>(&mut self, work: impl FnOnce(&mut Turn<'_, '_>) -> T) -> T {
        let (state, kernel, scratch) = (&mut self.state.clone(), &mut self.kernel.clone(), &mut Scratch::default());
        let Turn { program, trigger, rule, .. } = *self;
        let step = &mut Step { trace: None, ..self.step.relay() };
        work(&mut Turn { trigger, rule, ..Turn::new(program, state, kernel, scratch, step) })
    }

    /// Notes the rule that the kernel has selected among the options.
    #[cold]
    pub(super) fn note_choice(&mut self, activity: &Activity) {
        self.account_for_rivalry(activity.rule);
        let wants_reasons = self.step.trace.as_ref().is_some_and(|trace| trace.wants_reasons());
        let reason = wants_reasons.then(|| Box::new(self.reason(activity)));
        let rule = &self.program.rules[activity.rule as usize];
        let trigger = &self.program.triggers[rule.trigger as usize];
        if !trigger.is_note {
            self.note_end("breaks off");
        }
        self.note(|_| {
            let passing = activity.things.iter().filter(|thing| !matches!(thing.identity, Identity::Object(_)));
            let mut uses: Vec<_> = passing.map(|thing| thing_link(thing.identity)).collect();
            let conditions = &trigger.cases[activity.case as usize].conditions;
            uses.extend(conditions.iter().filter_map(|condition| match condition {
                Condition::Compare(Expression::Variable(variable), _) => Some(variable_link(*variable)),
                _ => None,
            }));
            let has_mode = !trigger.modes.is_empty() || conditions.iter().any(|it| matches!(it, Condition::Mode(..)));
            uses.extend(has_mode.then(mode_link));
            let (lane, stretch) =
                if trigger.is_note { ("notes", Stretch::Instant) } else { ("rules", Stretch::Follows) };
            let note = Note::new(lane, &rule.text).of(&rule.id).lying(stretch).making(rule_link(activity.rule));
            Note { uses, reason, ..note }
        });
    }

    fn reason(&mut self, activity: &Activity) -> Reason {
        let has_rivals = self.program.rules[activity.rule as usize].has_rivals;
        let mut options: Vec<u32> = self.scratch.options.iter().map(|(rule, _)| *rule).collect();
        let drawn = |rule: &u32| self.kernel.drawn_utility(*rule);
        options.sort_by(|a, b| (*b == activity.rule).cmp(&(*a == activity.rule)).then(drawn(b).total_cmp(&drawn(a))));
        options.dedup();
        let candidate = |number: &u32| {
            let (rule, worth) = (&self.program.rules[*number as usize], self.kernel.utility(*number));
            let terms = [("worth", worth), ("noise", drawn(number) - worth)].into_iter().filter(|_| has_rivals);
            Candidate {
                label: rule.text.clone(),
                part: Some(rule.id.clone()),
                is_chosen: *number == activity.rule,
                score: has_rivals.then(|| drawn(number)),
                terms: terms.map(|(name, term)| (name.into(), format!("{term:.3}"))).collect(),
            }
        };
        let candidates = options.iter().take(MOST_CANDIDATES).map(candidate).collect();
        let conditions = self.supposing(|twin| twin.met_conditions(activity.rule, activity.case, &activity.things));
        Reason { measure: if has_rivals { "worth" } else { "" }.into(), candidates, conditions }
    }
}
