//! Follows a rule's steps.

use super::explaining::{rule_link, variable_link};
use super::state::{Activity, Errand, Found};
use super::{Outcome, Turn};
use crate::program::{Call, Deed, Sense};
use mindwright_core::{ActionId, Arguments, Diagnostic, Ending, Symbol, Type, Value};

/// How a step leaves its rule.
#[derive(PartialEq)]
enum Progress {
    Goes,
    Waits,
    Ends,
}

impl Turn<'_, '_> {
    /// Takes the activity as far as it can go now. Unless it `may_act`, that is up to its next action or wait.
    pub(super) fn carry_on(&mut self, may_act: bool) -> Outcome<()> {
        let Some(mut activity) = self.state.activity.take() else { return Ok(()) };
        let is_over = self.follow(&mut activity, may_act)?;
        self.state.activity = Some(activity);
        if self.step.verdict.is_some() {
            self.start_over(self.program.is_delegate);
            self.wake_at(self.state.ready_at.max(self.now + mindwright_core::Time(1000)));
        } else if is_over {
            self.end_activity();
        }
        Ok(())
    }

    pub(super) fn end_activity(&mut self) {
        self.note_end("ends");
        self.state.activity = None;
        self.state.activities_ended += 1;
    }

    pub(super) fn break_off(&mut self) {
        if let Some((action, _)) = self.state.activity.take().and_then(|activity| activity.awaits) {
            self.step.cancel(action);
        }
    }

    fn stop_errands(&mut self) {
        self.state.errands.drain(..).for_each(|errand| self.step.cancel(errand.action));
    }

    /// Its memories, its variables and what it has learnt stay. For a new task, it takes its notes afresh.
    pub(super) fn start_over(&mut self, is_task_over: bool) {
        self.note_end("ends");
        self.break_off();
        self.stop_errands();
        let state = &mut *self.state;
        state.happenings.clear();
        (state.mode, state.began, state.result) = (self.program.first_mode, None, None);
        for standing in &mut state.standings {
            (standing.tried, standing.has_fired, standing.lost) = (None, false, None);
            standing.held.retain(|_| !is_task_over);
        }
    }

    /// Gives whether the rule is over.
    pub(super) fn follow(&mut self, activity: &mut Activity, may_act: bool) -> Outcome<bool> {
        if let Some(until) = activity.until.filter(|until| self.now < *until) {
            self.wake_at(until);
            return Ok(false);
        } else if activity.awaits.is_some() {
            return Ok(false);
        }
        let rule = &self.program.rules[activity.rule as usize];
        (self.rule, self.trigger, activity.until) = (activity.rule, rule.trigger, None);
        if !self.recall(activity)? {
            return Ok(false);
        }
        self.scratch.bound.clear();
        self.scratch.bound.extend((0..activity.things.len() as u32).map(Found::Held));
        std::mem::swap(&mut self.scratch.held, &mut activity.things);
        let mut progress = Progress::Goes;
        while progress == Progress::Goes {
            progress = match rule.plans[activity.case as usize].get(activity.next as usize) {
                None => (self.has_changed = true, Progress::Ends).1,
                Some(Deed::Do(_) | Deed::Start(_) | Deed::Wait(_) | Deed::Rest) if !may_act => Progress::Waits,
                Some(deed) => {
                    activity.next += 1;
                    self.spend(1)?;
                    self.perform(deed, activity)?
                }
            };
        }
        std::mem::swap(&mut self.scratch.held, &mut activity.things);
        self.scratch.reads_time = false;
        Ok(progress == Progress::Ends)
    }

    fn perform(&mut self, deed: &Deed, activity: &mut Activity) -> Outcome<Progress> {
        match deed {
            Deed::Do(call) | Deed::Start(call) => {
                let Some((action, name)) = self.order(call) else {
                    self.notice(Sense::Failed, self.symbol(call.action), None, &[]);
                    self.has_changed = true;
                    return Ok(Progress::Ends);
                };
                self.has_acted = true;
                if matches!(deed, Deed::Do(_)) {
                    activity.awaits = Some((action, name));
                    return Ok(Progress::Waits);
                }
                self.state.errands.push(Errand { action, name, rule: self.rule });
            }
            Deed::Tell(call) => _ = self.order(call),
            Deed::Wait(length) => {
                let length = self.duration(length);
                if length.0 > 0 {
                    self.say(|_| format!("  waits {} seconds", length.seconds()));
                    self.note(|turn| turn.deed_note("steps", format!("waits {} seconds", length.seconds())));
                    (activity.until, self.has_acted) = (Some(self.now + length), true);
                    self.wake_at(self.now + length);
                    return Ok(Progress::Waits);
                }
            }
            Deed::Rest => {
                // A rule that was chosen at an earlier step may have stopped applying since.
                self.has_changed |= self.scratch.has_spent || !self.scratch.chosen.contains(&activity.rule);
                self.has_acted = true;
                return Ok(Progress::Ends);
            }
            Deed::Stop => self.stop_errands(),
            Deed::Become(mode) if self.state.mode == Some(*mode) => {}
            Deed::Become(mode) => {
                (self.state.mode, self.state.mode_since) = (Some(*mode), self.now);
                self.say(|turn| format!("  becomes {}", turn.program.modes[*mode as usize]));
                self.note(|turn| turn.mode_note("becomes", *mode).using(rule_link(turn.rule)));
            }
            Deed::Remember { kind, thing, values } => self.remember(*kind, *thing, values)?,
            Deed::Forget(thing, call) => self.forget(*thing, call.as_ref())?,
            Deed::Each(search, deed) => {
                let start = self.gather(search)?;
                while self.scratch.candidates.len() > start {
                    self.scratch.bound.extend(self.scratch.candidates.pop().map(|(found, _)| found));
                    self.perform(deed, activity)?;
                    self.scratch.bound.pop();
                }
                if let Deed::Forget(_, None) = **deed
                    && search.tests.is_empty()
                    && search.extremes.is_empty()
                    && !search.is_latest
                {
                    self.forget_kind(search.kind);
                }
            }
            Deed::Set(variable, value) => {
                let (value, name) = (self.value(value), &self.program.variables[*variable as usize].name);
                let shown = |turn: &Self| value.as_ref().map_or("nothing".into(), |it| it.describe(turn.step.symbols));
                let text = |turn: &Self| format!("the {} is now {}", name.replace('-', " "), shown(turn));
                self.say(|turn| format!("  {}", text(turn)));
                self.note(|turn| turn.deed_note("memory", text(turn)).making(variable_link(*variable)));
                self.state.variables[*variable as usize] = value;
            }
            Deed::Reward(amount) => self.number(amount).map_or(Ok(()), |amount| self.reward(amount))?,
            Deed::Succeed(result) => {
                self.step.verdict = Some(Ending::Done(self.value(result)));
                return Ok(Progress::Ends);
            }
            Deed::Fail => {
                self.step.verdict = Some(Ending::Failed);
                return Ok(Progress::Ends);
            }
        }
        self.has_changed = true;
        Ok(Progress::Goes)
    }

    /// Starts an action. If an argument is missing or unfit, it warns and starts nothing.
    pub(super) fn order(&mut self, call: &Call) -> Option<(ActionId, Symbol)> {
        let name = self.symbol(call.action);
        let started = self.arguments(call).and_then(|arguments| self.step.start(name, arguments));
        let problem = match started {
            Ok(action) => {
                self.note(|turn| turn.action_note(action));
                return Some((action, name));
            }
            Err(problem) => problem,
        };
        let message = format!("I could not {}: {}", self.step.symbols.name(name), problem.message);
        self.say(|_| format!("  {message}"));
        self.note(|turn| turn.deed_note("steps", message.clone()));
        let warning =
            Diagnostic::warning(message).help("add a condition that makes sure of the value, such as `is known`");
        self.step.warnings.push(warning.at(self.program.source.locate(call.place.clone())));
        None
    }

    fn arguments(&mut self, call: &Call) -> Outcome<Arguments> {
        let mut arguments = Arguments::new();
        for argument in &call.arguments {
            let (name, mut values) = (self.symbol(argument.name), self.values(&argument.value));
            if !argument.field.as_ref().is_some_and(|field| matches!(field.holds, Type::Several(_))) {
                values.truncate(1);
            }
            for value in values {
                let fit = |value: Value| match &argument.field {
                    Some(field) => field.fit(value, self.step.symbols),
                    None => Ok(value),
                };
                arguments.push((name, fit(value)?));
            }
        }
        Ok(arguments)
    }
}
