//! The production cycle: conflict resolution, selection and firing.

use super::{Book, Effect, Match, Rule, RuleId, Scratch, SlotName, Step, Term, Utility};
use crate::agenda::{Action, Content, Detail, Event, FIRST, LAST, Module, Waiting};
use crate::buffers::{BufferId, Owner};
use crate::engine::{END_OF_TIME, Engine};
use crate::schema::is_name;
use crate::spec::{Constraint, Relation};
use mindwright_lisp::{Lisp, Res, Val};

impl Engine {
    pub fn resolve(&mut self, lisp: &mut Lisp) -> Res<()> {
        let book = self.model.rules.book.lend();
        self.resolve_among(lisp, &book).map(|()| self.model.rules.book.give_back(book))
    }

    #[inline(always)]
    fn resolve_among(&mut self, lisp: &mut Lisp, book: &Book) -> Res<()> {
        self.agenda.waiting = Waiting::No;
        let mut scratch = self.model.rules.scratch.0.take().unwrap_or_default();
        self.find_matches(lisp, book, &mut scratch)?;
        self.rank(lisp, &mut scratch)?;
        let mut chosen = scratch.best.first().copied();
        let settings = &self.model.settings;
        if (settings.conflict_hooks.is_true() || settings.trace_conflicts)
            && !self.review(lisp, book, &scratch, &mut chosen)?
        {
            self.agenda.add_resolution(self.clock + self.model.settings.action_time, 0.0);
        } else if let Some(chosen) = scratch.matches.iter().find(|candidate| Some(candidate.rule) == chosen) {
            let mut bindings = std::mem::take(&mut self.model.rules.bindings);
            self.bind_all(&book.rules[chosen.rule as usize], &scratch.bindings[chosen.bindings..], &mut bindings);
            self.model.rules.bindings = bindings;
            if self.runs_next_unseen(FIRST, Detail::High) {
                self.select(chosen.rule);
            } else {
                self.schedule(0, Action::Rules(Step::Select(chosen.rule))).priority(FIRST).add();
            }
        } else {
            self.wait_for_change();
        }
        self.model.rules.scratch.0 = Some(scratch);
        Ok(())
    }

    #[inline(always)]
    fn find_matches(&mut self, lisp: &mut Lisp, book: &Book, scratch: &mut Scratch) -> Res<()> {
        let Scratch { candidates, matches, bindings, .. } = scratch;
        candidates.clear();
        matches.clear();
        bindings.clear();
        let explained = self.model.settings.trace_matching;
        if explained {
            candidates.extend(book.by_name.values());
        } else {
            book.network.candidates(lisp, &self.model, candidates);
        }
        lisp.spend(candidates.len() / 4)?;
        for &id in candidates.iter() {
            let (rule, start) = (&book.rules[id as usize], bindings.len());
            if self.model.rules.merits.get(id as usize).is_none_or(|merit| merit.disabled) {
                continue;
            }
            if rule.binds_early || explained {
                bindings.resize(start + rule.variables.len(), Val::NIL);
            }
            let matched = match explained {
                true => self.match_aloud(lisp, rule, &mut bindings[start..])?,
                false => {
                    rule.remaining.is_empty()
                        || self.first_failure(lisp, rule, &rule.remaining, &mut bindings[start..])?.is_none()
                }
            };
            if matched {
                matches.push(Match { rule: id, bindings: start, utility: Utility::exactly(0.0) });
            } else {
                bindings.truncate(start);
            }
        }
        Ok(())
    }

    /// Gives each match its utility, and leaves the best in `scratch.best` with the winner first.
    #[inline(always)]
    fn rank(&mut self, lisp: &mut Lisp, scratch: &mut Scratch) -> Res<()> {
        let (threshold, random_ties) = (self.model.settings.least_utility, self.model.settings.random_ties);
        let mut highest = threshold.unwrap_or(f32::NEG_INFINITY);
        scratch.best.clear();
        // The leader is the rule with the highest floor. If no other's ceiling reaches that, no logarithm is needed.
        let (mut leader, mut floor, mut ceilings) = (0, f32::NEG_INFINITY, [f32::NEG_INFINITY; 2]);
        for candidate in &mut scratch.matches {
            let utility = self.compute_utility(lisp, candidate.rule)?;
            let [low, high] = utility.bounds();
            candidate.utility = utility;
            (leader, floor) = if low > floor { (candidate.rule, low) } else { (leader, floor) };
            ceilings = if high > ceilings[0] {
                [high, ceilings[0]]
            } else {
                [ceilings[0], if high > ceilings[1] { high } else { ceilings[1] }]
            };
        }
        let clear = floor > ceilings[1] && floor > highest && !self.model.settings.trace_matching;
        scratch.best.extend(clear.then_some(leader));
        for candidate in if clear { &[] } else { &scratch.matches[..] } {
            let utility = candidate.utility.value();
            if self.model.settings.trace_matching {
                self.trace(lisp, "Production ~s matches", &[self.model.rules.name(candidate.rule)])?;
                if threshold > Some(utility) {
                    let threshold = self.parameter(lisp, ":UT").map(|(value, ..)| value);
                    let text = "Fails because:~%Utility ~s is below the threshold ~s";
                    self.trace(lisp, text, &[Val::single(utility), threshold.into()])?;
                }
            }
            if utility >= highest {
                if utility > highest || !random_ties {
                    scratch.best.clear();
                }
                highest = utility;
                scratch.best.push(candidate.rule);
            }
        }
        if random_ties && !scratch.best.is_empty() {
            self.random.permute(&mut scratch.best);
        }
        Ok(())
    }

    /// Offers the conflict set to its hooks and its trace. Gives false if a hook cancels the selection.
    #[cold]
    fn review(&mut self, lisp: &mut Lisp, book: &Book, scratch: &Scratch, chosen: &mut Option<RuleId>) -> Res<bool> {
        let mut ranked = scratch.matches.clone();
        let place =
            |candidate: &Match| scratch.best.iter().position(|best| *best == candidate.rule).unwrap_or(usize::MAX);
        ranked.sort_by(|a, b| b.utility.value().total_cmp(&a.utility.value()).then(place(a).cmp(&place(b))));
        let names: Vec<Val> = ranked.iter().map(|candidate| self.model.rules.name(candidate.rule)).collect();
        let (list, mut verdict) = (lisp.list(&names), None);
        for answer in self.poll(lisp, self.model.settings.conflict_hooks, &[list])?.into_iter().filter_map(Val::some) {
            if lisp.as_str(answer).is_none() && !names.contains(&answer) {
                let text = "Only productions in the conflict set, a string, or nil are valid return values of a \
                    conflict-set-hook function.";
                self.warn(lisp, text, &[])?;
            } else if verdict.replace(answer).is_some() {
                self.warn(lisp, "Multiple functions on the conflict-set-hook returned a value", &[])?;
            }
        }
        for candidate in scratch.matches.iter().filter(|_| self.model.settings.trace_conflicts).collect::<Vec<_>>() {
            if self.verbose() {
                let (rule, mut bindings) = (&book.rules[candidate.rule as usize], Vec::new());
                self.bind_all(rule, &scratch.bindings[candidate.bindings..], &mut bindings);
                self.print_rule(lisp, rule, Some(&bindings))?;
                self.show_merit(lisp, candidate.rule, &[":UTILITY", ":U"].map(String::from))?;
            }
        }
        match verdict {
            Some(reason) if !reason.is_symbol() => self
                .caution(lisp, "conflict-set-hook function canceled selection because : ~a", &[reason])
                .map(|()| false),
            _ => {
                *chosen = verdict.and_then(|name| book.by_name.get(&name).copied()).or(*chosen);
                Ok(true)
            }
        }
    }

    #[inline(always)]
    pub fn select(&mut self, id: RuleId) {
        if self.model.settings.trace_conditions && self.shows(Detail::High) {
            self.trace_conditions(id);
        }
        let (settings, rules) = (&self.model.settings, &mut self.model.rules);
        rules.busy = true;
        if settings.utility_learning {
            rules.history.push((id, self.clock));
        }
        let delay = self
            .random
            .vary(rules.merits[id as usize].action_time, settings.variation.0.filter(|_| settings.vary_firing));
        self.agenda
            .add_cycle_event((self.clock + delay.max(0)).min(END_OF_TIME), 0.0, Detail::Low, || Action::Fire(id));
    }

    #[cold]
    fn trace_conditions(&mut self, id: RuleId) {
        let conditions =
            self.model.rules.book.rules[id as usize].conditions.iter().filter(|condition| condition.sign != '!');
        let reads: Vec<Action> =
            conditions.map(|it| Action::Rules(Step::Read { buffer: it.buffer, query: it.sign == '?' })).collect();
        reads.into_iter().for_each(|read| _ = self.schedule(0, read).add());
    }

    pub fn fire(&mut self, lisp: &mut Lisp, id: RuleId) -> Res<()> {
        let (book, mut bindings) = (self.model.rules.book.lend(), std::mem::take(&mut self.model.rules.bindings));
        let rule = &book.rules[id as usize];
        (self.fired, self.model.rules.last_fired) = (self.fired + 1, Some(id));
        for effect in &rule.effects {
            match effect {
                Effect::Buffer { sign: '=', buffer, chunk: None, slots }
                    if !rule.copies_chunks && self.modify_at_once(lisp, *buffer, slots, &bindings)? => {}
                Effect::Buffer { sign: '-', buffer, .. } if rule.only_requests && self.clear_at_once(*buffer) => {}
                Effect::Buffer { sign, buffer, chunk, slots } => {
                    self.act(lisp, *sign, *buffer, chunk.map(|chunk| chunk.value(&bindings)), slots, &bindings)?;
                }
                Effect::Evaluate(index) => {
                    let expression = &rule.expressions[*index as usize];
                    let all_true = self
                        .evaluate(lisp, expression, &mut bindings)
                        .map_err(|unwind| lisp.place(unwind, rule.name.position))?;
                    if !all_true {
                        self.replace_nil(lisp, rule, &expression.outputs, &mut bindings)?;
                    }
                }
                Effect::Output(form) if self.verbose() => self.print_output(lisp, rule, *form, &bindings)?,
                Effect::Output(_) => {}
                Effect::Stop => {
                    let details = lisp.string("Stopped by !stop!");
                    self.schedule(0, Action::Break(details)).priority(LAST).by(Module::None, Detail::Low).quietly();
                }
            }
        }
        if let Some(reward) = self.model.rules.merits.get(id as usize).and_then(|merit| merit.reward.some()) {
            self.schedule(0, Action::Rules(Step::TriggerReward(reward))).priority(LAST).add();
        }
        let (hooks, same_rules) = (self.model.settings.cycle_hooks, std::ptr::eq(&*book, &*self.model.rules.book));
        let at_once = hooks.is_nil() && same_rules && self.runs_next_unseen(LAST, Detail::Medium);
        if !at_once {
            self.agenda.add_resolution(self.clock, LAST);
            self.notify(lisp, hooks, &[rule.name.value])?;
        }
        (self.model.rules.bindings, self.model.rules.busy) = (bindings, false);
        if at_once {
            self.resolve_among(lisp, &book)?;
        }
        self.model.rules.book.give_back(book);
        Ok(())
    }

    /// Makes a modification without an event, if that event would run next and nothing could tell.
    #[inline]
    fn modify_at_once(
        &mut self,
        lisp: &mut Lisp,
        buffer: BufferId,
        slots: &[(Relation, SlotName, Term)],
        bindings: &[Val],
    ) -> Res<bool> {
        let unseen = self.model.settings.cycle_hooks.is_nil() && self.runs_next_unseen(99.0, Detail::High);
        let chunks = &mut self.model.chunks;
        let plain = |(_, slot, value): &(_, SlotName, Term)| {
            matches!(slot, SlotName::Fixed(_)) && chunks.is_known(value.value(bindings))
        };
        let Some(id) =
            self.model.buffers[buffer].chunk.filter(|id| unseen && !chunks[*id].immutable && slots.iter().all(plain))
        else {
            return Ok(false);
        };
        let held = &mut chunks[id].slots;
        for (_, slot, value) in slots {
            if let SlotName::Fixed(slot) = slot {
                held.set(*slot, value.value(bindings));
            }
        }
        lisp.spend(1).map(|()| true)
    }

    /// Clears a percept's or an action's buffer without an event, if no event that is due could tell.
    /// Their chunks do not enter memory, and their modules never look at them.
    #[inline]
    fn clear_at_once(&mut self, id: BufferId) -> bool {
        let blind = |event: &Event| matches!(event.action, Action::Request(buffer, _) if self.model.buffers[buffer].is_bodily());
        let at_once = matches!(self.model.buffers[id].owner, Owner::Search | Owner::Actions)
            && !self.shows(Detail::Medium)
            && self.model.settings.cycle_hooks.is_nil()
            && self.agenda.peek().is_some_and(|next| next.time == self.clock)
            && self.agenda.iter().take_while(|event| event.time == self.clock).all(blind);
        if at_once {
            (self.model.buffers[id].chunk, self.model.buffers[id].failure) = (None, false);
        }
        at_once
    }

    pub fn trigger_reward(&mut self, reward: Val) {
        let action = Action::Rules(Step::PropagateReward(reward));
        self.schedule(0, action).priority(FIRST).by(Module::Utility, Detail::Medium).add();
    }

    fn replace_nil(&mut self, lisp: &mut Lisp, rule: &Rule, outputs: &[u32], bindings: &mut [Val]) -> Res<()> {
        for output in outputs.iter().map(|output| *output as usize) {
            if bindings[output].is_nil() {
                bindings[output] = Val::T;
                let text = "Attempt to bind variable ~s to nil on RHS of production ~s.  Value t used instead.";
                self.warn(lisp, text, &[rule.variables[output], rule.name.value])?;
            }
        }
        Ok(())
    }

    /// How an action that shows at `detail` is traced.
    #[inline]
    pub fn action_detail(&self, detail: Detail) -> Detail {
        if self.model.settings.trace_actions { detail } else { Detail::Never }
    }

    /// Schedules one action on a buffer.
    #[inline(never)]
    fn act(
        &mut self,
        lisp: &mut Lisp,
        sign: char,
        buffer: BufferId,
        chunk: Option<Val>,
        slots: &[(Relation, SlotName, Term)],
        bindings: &[Val],
    ) -> Res<()> {
        if sign == '-' || sign == '@' && chunk.is_none() && slots.is_empty() {
            let (action, priority, detail) = if sign == '-' {
                (Action::Clear(buffer), 10.0, Detail::Medium)
            } else {
                (Action::Erase(buffer), 90.0, Detail::High)
            };
            let detail = self.action_detail(detail);
            self.schedule(0, action).priority(priority).by(Module::Procedural, detail).add();
            return Ok(());
        }
        let (mut spec, mut extended) = (self.agenda.new_spec(), false);
        for &(relation, slot, value) in slots {
            let slot = match slot {
                SlotName::Fixed(slot) => slot,
                SlotName::Variable(variable) => {
                    match (bindings[variable as usize], self.model.schema.slot(bindings[variable as usize])) {
                        (_, Some(slot)) => slot,
                        (name, None) if is_name(lisp, name) => {
                            (extended = true, self.model.schema.edit().extend(name)).1
                        }
                        (name, None) => return self.warn(lisp, "~s cannot be used as a slot name.", &[name]),
                    }
                }
            };
            spec.push(Constraint { relation, slot, value: value.value(bindings) });
        }
        if let Some(chunk) = chunk.filter(|_| sign == '=' || sign == '*') {
            let Some(copied) = self.spec_of(lisp, chunk)? else { return Ok(()) };
            spec = copied;
        }
        let (action, priority) = match (sign, chunk) {
            ('=', _) => (Action::Modify(buffer, spec), 100.0),
            ('*', _) => (Action::RequestChange(buffer, spec), 60.0),
            ('@', _) => (Action::Overwrite(buffer, chunk.map_or(Content::Spec(spec), Content::Chunk)), 90.0),
            (_, None) => (Action::Request(buffer, spec), 50.0),
            (_, Some(chunk)) => (Action::RequestLike(buffer, chunk, spec), 99.0),
        };
        let detail = self.action_detail(if priority == 99.0 { Detail::Never } else { Detail::High });
        self.schedule(0, action).priority(priority).by(Module::Procedural, detail).add();
        if extended && sign != '+' {
            self.schedule(0, Action::Rules(Step::Extend(buffer)))
                .priority(priority + 1.0)
                .by(Module::Procedural, detail)
                .add();
        }
        Ok(())
    }
}
