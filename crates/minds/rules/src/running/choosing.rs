//! Decides which rules are followed: each note that has newly come true, and the first choice that applies.
//!
//! The kernel's conflict resolution selects every rule. This is its productions' hook: one matches if its conditions
//! hold and no rule that outranks it applies, so the rules below the first that apply need no testing.

use super::state::{Activity, Identity, Match};
use super::{Outcome, Turn};
use crate::program::{Case, Condition, Trigger};
use std::ops::Range;

/// Notes that go on making each other true get this many passes at one instant.
const MOST_PASSES: usize = 16;

fn has_interval(case: &Case) -> bool {
    case.conditions.iter().any(|condition| matches!(condition, Condition::Every(_)))
}

impl<'a> Turn<'a, '_> {
    pub(super) fn turn_to(&mut self, number: u32) -> &'a Trigger {
        let trigger = &self.program.triggers[number as usize];
        (self.trigger, self.rule) = (number, trigger.rules.start);
        self.scratch.bound.clear();
        trigger
    }

    /// Whether a trigger's heading and its `Otherwise` let it be tried. Priority settles that between two choices.
    fn is_open(&mut self, number: u32) -> Outcome<bool> {
        let trigger = &self.program.triggers[number as usize];
        self.spend(1 + trigger.others.len() / 4)?;
        if !trigger.modes.is_empty() && !self.state.mode.is_some_and(|mode| trigger.modes.contains(&mode)) {
            return Ok(false);
        }
        for other in trigger.others.clone() {
            let other = self.turn_to(other);
            for case in other.cases.iter().filter(|_| other.is_note || trigger.is_note) {
                if self.solve(&case.conditions, &mut |_| true)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn wins_chance(&mut self, case: &Case) -> bool {
        let Some(chance) = &case.chance else { return true };
        let (chance, rule) = (self.number(chance).unwrap_or(0.0), &self.program.rules[self.rule as usize]);
        let wins = self.state.random.unit() < chance;
        if !wins && self.step.trace.is_some() {
            self.account_for_chance(chance);
            self.say(|_| format!("passes over {} by chance", rule.title()));
        }
        wins
    }

    /// Notes that the bound things make the present trigger apply.
    fn record(&mut self, case: usize, digest: u64) {
        let start = self.scratch.matched.len();
        for at in 0..self.scratch.bound.len() {
            let thing = self.snapshot(self.scratch.bound[at]);
            self.scratch.matched.extend(thing);
        }
        let things = start..self.scratch.matched.len();
        self.scratch.matches.push(Match { trigger: self.trigger, case: case as u32, digest, things });
    }

    /// A condition on the time can come true at any moment.
    fn watch_clock(&mut self) {
        if std::mem::take(&mut self.scratch.reads_time) {
            self.wake_at(self.now + self.program.thinking_time);
        }
    }

    pub(super) fn take_notes(&mut self) -> Outcome<()> {
        for _ in 0..MOST_PASSES {
            self.has_changed = false;
            for group in &self.program.notes {
                self.take_note(group.clone())?;
            }
            if !self.has_changed {
                return Ok(());
            }
        }
        self.wake_at(self.now + self.program.thinking_time);
        Ok(())
    }

    /// Follows one of these rivals for each thing that has newly made any of them true, the latest last.
    fn take_note(&mut self, triggers: Range<u32>) -> Outcome<()> {
        self.scratch.clear_matches();
        for number in triggers.clone() {
            self.find_news(number)?;
        }
        self.watch_clock();

        while let Some(digest) = self.scratch.matches.last().map(|last| last.digest) {
            let first = if triggers.len() > 1 { 0 } else { self.scratch.matches.len() - 1 };
            self.spend((self.scratch.matches.len() - first) / 4)?;
            self.scratch.options.clear();
            for (at, found) in
                self.scratch.matches.iter().enumerate().skip(first).filter(|(_, found)| found.digest == digest)
            {
                let (trigger, standing) =
                    (&self.program.triggers[found.trigger as usize], &self.state.standings[found.trigger as usize]);
                let is_spent = |condition: &Condition| match condition {
                    Condition::Once => standing.has_fired,
                    Condition::Every(_) => standing.tried == Some(self.now),
                    _ => false,
                };
                if !trigger.cases[found.case as usize].conditions.iter().any(is_spent) {
                    self.scratch.options.extend(trigger.rules.clone().map(|rule| (rule, at)));
                }
            }
            if let Some(mut activity) = self.pick()? {
                self.follow(&mut activity, false)?;
            }
            self.scratch.matches.extract_if(first.., |found| found.digest == digest).for_each(drop);
        }
        Ok(())
    }

    fn find_news(&mut self, number: u32) -> Outcome<()> {
        let is_open = self.is_open(number)?;
        let mut held = std::mem::take(&mut self.scratch.digests);
        held.clear();
        for (index, case) in self.turn_to(number).cases.iter().enumerate().filter(|_| is_open) {
            held.sort_unstable();
            let (earlier, mut has_lost) = (held.len(), false);
            self.solve(&case.conditions, &mut |turn| {
                let digest = turn.digest();
                let known = [&turn.state.standings[number as usize].held[..], &held[..earlier]];
                if known.iter().all(|known| known.binary_search(&digest).is_err()) {
                    if turn.wins_chance(case) { turn.record(index, digest) } else { has_lost = true }
                }
                held.push(digest);
                false
            })?;
            if has_lost && has_interval(case) && self.scratch.matches.last().is_none_or(|it| it.trigger != number) {
                (self.state.standings[number as usize].tried, self.has_changed) = (Some(self.now), true);
            }
        }
        held.sort_unstable();
        self.state.standings[number as usize].held.clone_from(&held);
        self.scratch.digests = held;
        Ok(())
    }

    /// A chance that is lost stays lost for a while, so that it does not matter how often there is news.
    fn find_way(&mut self, number: u32) -> Outcome<()> {
        let (is_open, lost) = (self.is_open(number)?, self.state.standings[number as usize].lost.take());
        for (index, case) in self.program.triggers[number as usize].cases.iter().enumerate().filter(|_| is_open) {
            self.turn_to(number);
            if !self.solve(&case.conditions, &mut |_| true)? {
                continue;
            }
            let passing = self.scratch.bound.iter().filter_map(|found| match self.identity(*found)? {
                Identity::Passing(number) => Some(number),
                _ => None,
            });
            // Something that passes gets one chance. Anything else gets another after each activity.
            let stamp = passing.max().map_or((0, self.state.activities_ended), |number| (number, 0));
            if lost != Some(stamp) && self.wins_chance(case) {
                self.record(index, 0);
                return Ok(());
            }
            let standing = &mut self.state.standings[number as usize];
            if has_interval(case) {
                standing.tried = Some(self.now);
                self.wake_at(self.now + self.program.thinking_time);
            } else {
                standing.lost = Some(stamp);
            }
        }
        Ok(())
    }

    /// Takes up the first rule that applies, if it outranks the one that is being followed.
    pub(super) fn choose(&mut self) -> Outcome<()> {
        let program = self.program;
        let following = self.state.activity.as_ref().map(|activity| &program.rules[activity.rule as usize]);
        let end =
            following.map_or(program.choices.len(), |rule| if rule.is_uninterrupted { 0 } else { rule.rank as usize });
        let (mut is_mode_held, mut chosen) = (false, None);
        for group in &program.choices[..end] {
            self.scratch.clear_matches();
            group.clone().try_for_each(|number| self.find_way(number))?;
            let (scratch, state) = (&mut *self.scratch, &*self.state);
            for (at, found) in scratch.matches.iter().enumerate() {
                scratch.options.extend(program.triggers[found.trigger as usize].rules.clone().map(|rule| (rule, at)));
            }
            let switch = |rule: u32| program.rules[rule as usize].switch;
            is_mode_held |=
                scratch.options.iter().any(|(rule, _)| switch(*rule).is_some_and(|it| Some(it) == state.mode));
            scratch.options.retain(|(rule, _)| {
                let is_under_way = scratch.chosen.contains(rule) || state.errands.iter().any(|it| it.rule == *rule);
                !(is_under_way || is_mode_held && switch(*rule).is_some())
            });
            if !self.scratch.options.is_empty() {
                following.iter().for_each(|rule| self.say(|_| format!("breaks off {}", rule.title())));
                chosen = self.pick()?;
                break;
            }
        }
        if self.step.trace.is_some() {
            self.account_for_choice(chosen.as_ref().map(|activity| activity.rule), is_mode_held);
        }
        self.watch_clock();
        self.state.happenings.iter_mut().for_each(|happening| happening.is_new = false);
        if let Some(activity) = chosen {
            self.take_up(activity);
        }
        Ok(())
    }

    fn take_up(&mut self, activity: Activity) {
        self.break_off();
        let (state, rule) = (&mut *self.state, &self.program.rules[activity.rule as usize]);
        let count = state.happenings.len();
        state.happenings.retain_mut(|happening| {
            let is_used = activity.things.iter().any(|thing| thing.identity == happening.thing.identity);
            happening.has_switched |= is_used;
            !is_used || rule.switch.is_some()
        });
        let case = &self.program.triggers[rule.trigger as usize].cases[activity.case as usize];
        let is_spent = |condition: &Condition| matches!(condition, Condition::Every(_) | Condition::Once);
        self.scratch.has_spent = count > state.happenings.len() || case.conditions.iter().any(is_spent);
        self.scratch.chosen.insert(activity.rule);
        (state.activity, state.ready_at) = (Some(activity), self.now + self.program.thinking_time);
    }

    /// Has the kernel select one of the options.
    fn pick(&mut self) -> Outcome<Option<Activity>> {
        let (rules, scratch) = (&self.program.rules, &mut *self.scratch);
        scratch.productions.clear();
        scratch.productions.extend(scratch.options.iter().map(|(rule, _)| *rule));
        let selected = self.kernel.choose(&scratch.productions);
        let (selected, options) = (self.learnt(selected)?, &self.scratch.options);
        let Some(&(number, at)) = options.iter().find(|(rule, _)| Some(*rule) == selected) else {
            return Ok(None);
        };
        let (rule, found) = (&rules[number as usize], self.scratch.matches[at].clone());
        let things = self.scratch.matched[found.things].iter().cloned().collect();
        let activity = Activity { rule: number, case: found.case, things, ..Activity::default() };
        if self.step.trace.is_some() {
            self.note_choice(&activity);
        }
        for (rule, _) in &self.scratch.options {
            let standing = &mut self.state.standings[rules[*rule as usize].trigger as usize];
            (standing.tried, standing.has_fired) = (Some(self.now), true);
        }
        self.state.fired += 1;
        self.say(|_| format!("line {}: {}", rule.line, rule.text));
        if rule.has_rivals {
            let count = self.scratch.options.len();
            self.say(|turn| format!("  it is worth {:.3}, and one of {count} that apply", turn.kernel.utility(number)));
        }
        activity.things.iter().for_each(|thing| self.say(|turn| format!("  with {}", turn.describe(thing))));
        Ok(Some(activity))
    }
}
