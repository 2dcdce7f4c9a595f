//! One step: raises concepts, and carries out what the rules choose.
//!
//! Order: `start`, the news as it came, messages, whatever is due, then `think` and `idle`.

use super::actions::input_named;
use super::deeds::Refusal;
use super::explaining::Winner;
use super::news::Notes;
use super::senses::{Cause, Senses};
use super::{Deed, Design, Job, Lane, Running, State};
use crate::book::{Body, Context, ResponseKind, Rule};
use crate::choosing::Outcome;
use crate::contexts::Update;
use crate::matcher::{Facts, spell};
use mindwright_core::{Diagnostic, Limits, Step, Time, Value};
use smallvec::SmallVec;
use std::fmt::Write;
use std::sync::Arc;

/// What a step and a job count as, so that characters who answer each other at one instant meet the budget soon.
const STEP_WORK: u64 = 500;
const JOB_WORK: u64 = 50;
/// How long a rule waits to act again on `think` or `idle`, if its action took no time.
const AGAIN: Time = Time::from_millis(100);
const WAITING_IN_A_MIB: u64 = 16;

pub struct Turn<'a, 's> {
    pub design: &'a Design,
    pub state: &'a mut State,
    pub step: &'a mut Step<'s>,
}

/// Why a concept is raised.
#[derive(Clone, Copy, PartialEq)]
enum Occasion {
    News,
    /// A follow-up, whose line waits until the speaker is free.
    Call,
    /// `think` or `idle`, which each rule answers at most once in an instant.
    Musing,
}

#[derive(Clone, Copy, PartialEq)]
enum Raised {
    Nothing,
    Answered,
    /// Its line would be said over another.
    Hushed,
}

impl Turn<'_, '_> {
    pub fn run(mut self, notes: &Notes<'_>) -> Result<Option<Time>, Diagnostic> {
        let (design, now) = (self.design, self.step.now);
        if std::mem::replace(&mut self.state.instant, now) != now {
            self.state.work = 0;
            self.state.mused.clear();
        }
        self.state.work += STEP_WORK;
        let is_first = !std::mem::replace(&mut self.state.has_started, true);
        if let Some(start) = design.concept("start").filter(|_| is_first) {
            self.raise(&Cause::of(Value::Text(start.clone())), Occasion::News)?;
        }
        let mut has_changed = is_first || notes.has_news;
        for note in &notes.concepts {
            has_changed |= self.raise(&note.cause(), Occasion::News)? == Raised::Answered;
        }
        has_changed |= self.hear(&notes.talk);
        has_changed |= self.do_jobs()?;
        let is_paced = self.step.waiting_since.is_some();
        if has_changed || self.state.muse_at.is_some_and(|due| due <= now || is_paced) {
            self.muse()?;
        }
        let changes =
            [self.state.memory.contexts.next_change(now), Some(self.state.quiet_until).filter(|it| *it > now)];
        changes.into_iter().flatten().for_each(|time| self.muse_by(time));
        let mut jobs = self.state.agenda.iter().map(|(time, _)| *time);
        Ok(jobs.find(|time| *time > now).into_iter().chain(self.state.muse_at).min())
    }

    pub fn stop_all(&mut self) {
        if let Some(trace) = &mut self.step.trace {
            self.state.running.iter().for_each(|running| self.state.tell_of_end(trace, running.id, "is cancelled"));
        }
        self.state.running.drain(..).for_each(|running| self.step.cancel(running.id));
        self.state.agenda.clear();
        self.state.open_asks.clear();
        self.state.mused.clear();
        self.state.quiet_until = Time::ZERO;
    }

    pub fn trace(&mut self, line: impl FnOnce(&mindwright_core::Symbols) -> String) {
        if let Some(trace) = self.step.trace.as_mut().filter(|trace| trace.wants.text) {
            _ = writeln!(trace, "{:.3} {}", self.step.now.seconds(), line(self.step.symbols));
        }
    }

    fn muse_by(&mut self, time: Time) {
        self.state.muse_at = Some(self.state.muse_at.map_or(time, |due| due.min(time)));
    }

    /// Goes on for as long as rules only change what it remembers, so that this costs no turn.
    fn muse(&mut self) -> Result<(), Diagnostic> {
        loop {
            let (design, mut has_remembered) = (self.design, false);
            self.state.muse_at = None;
            for (concept, needs_leisure) in [(design.concept("think"), false), (Some(&design.idle), true)] {
                let Some(concept) = concept.filter(|_| !(needs_leisure && self.state.is_busy(Lane::Main))) else {
                    if needs_leisure && self.step.trace.is_some() {
                        self.tell_of_being_busy();
                    }
                    continue;
                };
                let count = self.state.mused.len();
                self.raise(&Cause::of(Value::Text(concept.clone())), Occasion::Musing)?;
                let rule = self.state.mused.get_index(count).map(|rule| &design.book.rules[*rule as usize]);
                has_remembered |= rule.is_some_and(|rule| !rule.contexts.is_empty() || rule.matches_once);
                has_remembered |= self.do_jobs()?;
            }
            if !has_remembered || self.step.verdict.is_some() {
                return Ok(());
            }
        }
    }

    /// Gives whether any was done. A follow-up whose line must wait stays due.
    fn do_jobs(&mut self) -> Result<bool, Diagnostic> {
        let (now, mut held, mut has_done_any) = (self.step.now, 0, false);
        while self.state.agenda.get(held).is_some_and(|(time, _)| *time <= now) && self.step.verdict.is_none() {
            let Some((time, job)) = self.state.agenda.remove(held) else { break };
            self.state.work += JOB_WORK;
            match job {
                Job::Perform(deed) => {
                    self.perform(*deed)?;
                    held = 0;
                }
                Job::Pass(target, call) => self.pass(target, call),
                Job::Fire(input, target) => self.fire(&input, target),
                Job::Answer(call) => {
                    let cause = Cause { call: Some(&call), ..Cause::of(Value::Text(call.concept.clone())) };
                    if self.raise(&cause, Occasion::Call)? == Raised::Hushed {
                        self.state.agenda.insert(held, (time, Job::Answer(call)));
                        held += 1;
                        continue;
                    }
                }
            }
            has_done_any = true;
        }
        Ok(has_done_any)
    }

    fn check_budget(&self, concept: &Value) -> Result<(), Diagnostic> {
        let Limits { step_work, memory_mib, .. } = self.design.limits;
        let (concept, waiting) =
            (|| spell(concept, self.step.symbols), self.state.agenda.len() + self.state.running.len());
        let (message, limit) = if self.state.work > step_work {
            (
                format!(
                    "the rules were still answering `{}` after {step_work} units of work at one instant",
                    concept()
                ),
                "step_work",
            )
        } else if waiting as u64 > memory_mib.saturating_mul(WAITING_IN_A_MIB) {
            (format!("{waiting} follow-ups and actions were waiting when `{}` was raised", concept()), "memory_mib")
        } else {
            return Ok(());
        };
        let help = format!(
            "if follow-ups go round, give one a delay or a context that ends it; {}",
            Limits::how_to_raise(limit)
        );
        let place = self.state.last_rule.map(|rule| self.design.book.rules[rule as usize].span.locate());
        Err(Diagnostic::error(message).help(help).at(place))
    }

    fn raise(&mut self, cause: &Cause<'_>, occasion: Occasion) -> Result<Raised, Diagnostic> {
        if self.step.verdict.is_some() {
            return Ok(Raised::Nothing);
        }
        let (design, book, now, mut random) =
            (self.design, &self.design.book, self.step.now, self.state.random.clone());
        let salt = random.bits();
        let senses = Senses::new(design, self.state, self.step.symbols, cause, salt);
        let found = book.index.search(book, &senses, &self.state.memory.spent);
        let choice = self.state.memory.choose(book, &found.rules, now, &mut random);
        let chosen = choice.map(|choice| {
            let rule = &book.rules[choice.rule as usize];
            let updates: SmallVec<[_; 4]> =
                rule.contexts.iter().map(|context| resolve(context, &senses, design)).collect();
            (design.deed(&choice, &senses, &mut random), updates, rule, choice)
        });
        let (work, is_fleeting) = (senses.work.get(), senses.is_fleeting.get());
        drop(senses);
        self.state.work += found.tested + work + chosen.as_ref().map_or(0, |(.., choice)| choice.work);
        self.state.cycles += 1;
        self.state.random = random;
        self.state.last_rule = chosen.as_ref().map(|(.., choice)| choice.rule).or(self.state.last_rule);
        self.check_budget(&cause.concept)?;
        let is_musing = occasion == Occasion::Musing;
        let is_going_on =
            chosen.as_ref().is_some_and(|(deed, ..)| matches!(deed, Ok(Some((_, deed))) if self.is_under_way(deed)));
        if is_musing && (is_fleeting || chosen.is_some() && !is_going_on) {
            self.muse_by(now + design.beat);
        }
        if self.step.trace.is_some() {
            let winner = chosen.as_ref().map(|(deed, .., choice)| {
                let again =
                    self.state.mused.contains(&choice.rule).then_some("it had already answered at this instant");
                let waiver = is_going_on.then_some("its action was already under way").or(again);
                Winner { choice, deed, waiver: waiver.filter(|_| is_musing) }
            });
            self.tell_of_concept(cause, salt, winner, is_musing);
        }
        let Some((deed, updates, rule, choice)) = chosen.filter(|_| !(is_musing && is_going_on)) else {
            return Ok(Raised::Nothing);
        };
        let lane = deed.as_ref().ok().and_then(|deed| deed.as_ref().map(|(_, deed)| deed.lane));
        if is_musing && self.state.mused.contains(&choice.rule) {
            if lane == Some(Lane::Main) {
                self.muse_by(now + AGAIN.min(design.beat));
            }
            return Ok(Raised::Nothing);
        }
        let is_hushed = lane == Some(Lane::Voice) && self.state.is_speaking(now);
        if is_hushed && occasion != Occasion::News {
            return Ok(Raised::Hushed);
        }
        self.trace(|symbols| {
            let remark = match (&deed, choice.outcome) {
                _ if is_hushed => ", but it is still speaking".to_owned(),
                (Err(Refusal::Missing(fact)), _) => format!(", but `{}` has no value", book.key_name(*fact)),
                (_, Outcome::UsedUp) => ", but its response is used up".to_owned(),
                (_, Outcome::LostOdds) => ", but the odds were against it".to_owned(),
                _ => String::new(),
            };
            format!(
                "{}: rule {} scores {}{remark}",
                spell(&cause.concept, symbols),
                rule.name,
                found.score as f64 / 1e9
            )
        });
        if is_hushed {
            return Ok(Raised::Hushed);
        }
        self.state.mused.extend(is_musing.then_some(choice.rule));
        let deed = match deed {
            Ok(deed) => deed,
            Err(Refusal::Missing(_)) => return Ok(Raised::Nothing),
            Err(Refusal::Misfit(problem)) => {
                self.step.warnings.push(problem);
                return Ok(Raised::Nothing);
            }
        };
        self.state.memory.commit(book, &choice, now, &mut self.state.random);
        for (context, update, value) in updates.into_iter().filter(|_| choice.takes_effect()) {
            self.remember(rule, context, &update, value);
        }
        match deed.filter(|_| !is_going_on) {
            Some((Time::ZERO, deed)) => self.perform(deed)?,
            Some((predelay, deed)) => {
                self.call_off_waiting(deed.lane);
                self.state.schedule(now + predelay, Job::Perform(Box::new(deed)));
            }
            None => {}
        }
        Ok(Raised::Answered)
    }

    /// Whether the same action, with the same arguments, is running or about to.
    fn is_under_way(&self, deed: &Deed) -> bool {
        let waiting =
            self.state.agenda.iter().filter_map(|(_, job)| if let Job::Perform(it) = job { Some(&**it) } else { None });
        let mut others = self.state.running.iter().map(|running| &running.deed).chain(waiting);
        let is_same = |other: &Deed| match deed.action {
            Some(_) => (other.action, &other.arguments) == (deed.action, &deed.arguments),
            None => other.entry == deed.entry,
        };
        deed.lane != Lane::Voice && others.any(|other| other.lane == deed.lane && is_same(other))
    }

    fn call_off_waiting(&mut self, lane: Lane) {
        let is_displaced = |job: &Job| matches!(job, Job::Perform(deed) if deed.lane == Lane::Main);
        self.state.agenda.retain(|(_, job)| lane != Lane::Main || !is_displaced(job));
    }

    fn remember(&mut self, rule: &Rule, context: &Context, update: &Update, seen: Option<Value>) {
        let now = self.step.now;
        let held = self.state.memory.contexts.find(&context.name, now);
        let value = update.after(held.or(seen.as_ref()), self.step.symbols);
        self.trace(|symbols| match &value {
            Some(value) => format!("remembers {} = {}", context.name, spell(value, symbols)),
            None => format!("forgets {}", context.name),
        });
        if self.step.trace.is_some() {
            self.tell_of_context(&context.name, value.as_ref());
        }
        if !(rule.is_for_world && self.share(context, update, &value)) {
            self.state.memory.contexts.put(&context.name, value, context.lifetime.map(|lifetime| now + lifetime));
        }
    }

    fn perform(&mut self, mut deed: Deed) -> Result<(), Diagnostic> {
        let entry = &self.design.book.entries[deed.entry as usize];
        if let (Some(line), Body::Leaf(kind)) = (&deed.line, entry.body) {
            self.trace(|_| format!("{} \"{line}\"", if kind == ResponseKind::Speak { "says" } else { kind.name() }));
        }
        self.call_off_waiting(deed.lane);
        if let Some(at) = self.state.running.iter().position(|it| deed.lane == Lane::Main && it.deed.lane == Lane::Main)
        {
            if let Some(trace) = &mut self.step.trace {
                self.state.tell_of_end(trace, self.state.running[at].id, "is cancelled");
            }
            self.step.cancel(self.state.running.remove(at).id);
        }
        if let Some(verdict) = self.design.verdict(&deed) {
            self.tell_of_deed(&Deed { action: None, ..deed }, None);
            self.stop_all();
            self.step.verdict = Some(verdict);
            return Ok(());
        }
        let action = self.design.order(&mut deed, self.step.symbols);
        let started = action.map(|action| self.step.start(action, deed.arguments.clone()));
        let started = started.transpose().map_err(|it| it.at(entry.span.locate()))?;
        if self.step.trace.is_some() {
            self.tell_of_deed(&deed, started);
        }
        match started {
            Some(id) => self.state.running.push(Running { id, deed }),
            None => self.state.finish(deed, self.step.now),
        }
        Ok(())
    }

    fn fire(&mut self, input: &Arc<String>, target: Value) {
        self.trace(|symbols| format!("fires {input} at {}", spell(&target, symbols)));
        let order = match input_named(self.step.role, input, self.step.symbols) {
            Ok((action, field)) => {
                let target =
                    field.map(|field| Ok((field.name, super::actions::fit(field, target, self.step.symbols)?)));
                target.into_iter().collect::<Result<_, Diagnostic>>().map(|arguments| (action, arguments))
            }
            Err(_) if self.step.role.open => Ok((
                self.step.symbols.intern(input),
                [(self.step.symbols.intern("target"), target)].into_iter().collect(),
            )),
            Err(_) => return,
        };
        match order.and_then(|(action, arguments)| self.step.start(action, arguments)) {
            Ok(action) => self.tell_of_message(action, "fires", input, Some("fire")),
            Err(it) => self.step.warnings.push(Diagnostic::warning(format!("`{input}` was not fired: {}", it.message))),
        }
    }
}

/// A context's update, and the value that its fact has now.
fn resolve<'c>(context: &'c Context, senses: &Senses<'_>, design: &Design) -> (&'c Context, Update, Option<Value>) {
    let update = context.update(senses);
    let key = matches!(update, Update::Add(_) | Update::Toggle).then(|| design.book.key(&context.name)).flatten();
    (context, update, key.and_then(|key| senses.values(key).pop()))
}
