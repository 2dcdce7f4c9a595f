//! Conflict resolution: finds the rules that match, and selects one.

use super::{Book, BufferAction, Effect, Match, Rule, RuleId, Scratch, Step, Utility};
use crate::agenda::{Action, Detail, FIRST, Module, Waiting};
use crate::buffers::{PRODUCTION, VISUAL};
use crate::engine::{END_OF_TIME, Engine};
use crate::modules::custom::Callback;
use mindwright_lisp::{Lisp, Res, Val};

impl Scratch {
    #[cold]
    fn first() -> Box<Scratch> {
        Box::default()
    }

    /// Finds the best of the matches that reach `highest`: all that tie, or only the last.
    #[inline(never)]
    fn rank_exactly(&mut self, mut highest: f32, keeps_ties: bool) {
        for candidate in &self.matches {
            let utility = candidate.utility.value();
            if utility >= highest {
                if utility > highest || !keeps_ties {
                    self.best.clear();
                }
                highest = utility;
                self.best.push(candidate.rule);
            }
        }
    }
}

impl Engine {
    pub fn resolve(&mut self, lisp: &mut Lisp) -> Res<()> {
        let book = self.model.rules.book.lend();
        self.resolve_among(lisp, &book).inspect_err(|_| self.mend_cycle())?;
        self.model.rules.book.give_back(book);
        Ok(())
    }

    /// Selects one of the rules that a caller has found to match, and leaves its firing to the caller.
    pub fn select_among(&mut self, lisp: &mut Lisp, matching: &[RuleId]) -> Res<Option<RuleId>> {
        /// Beyond this many selections with no reward, the older half is forgotten.
        const MOST_SELECTIONS: usize = 2048;
        let mut scratch = self.model.rules.scratch.0.take().unwrap_or_else(Scratch::first);
        scratch.matches.clear();
        let plain = |rule: &RuleId| Match { rule: *rule, bindings: None, utility: Utility::default(), offset: 0.0 };
        scratch.matches.extend(matching.iter().map(plain));
        self.rank(lisp, &mut scratch)?;
        let (chosen, rules) = (scratch.best.first().copied(), &mut self.model.rules);
        if rules.history.len() >= MOST_SELECTIONS {
            rules.history.drain(..MOST_SELECTIONS / 2);
        }
        rules.history.extend(chosen.filter(|_| self.model.settings.utility_learning).map(|rule| (rule, self.clock)));
        rules.scratch.0 = Some(scratch);
        Ok(chosen)
    }

    /// Lets rules run again after an error has cut a cycle short.
    #[cold]
    pub(super) fn mend_cycle(&mut self) {
        let goes_on =
            |action: &Action| matches!(action, Action::Resolve | Action::Fire(_) | Action::Rules(Step::Select(_)));
        if !self.agenda.iter().any(|event| goes_on(&event.action)) {
            self.wait_for_change();
        }
        self.model.rules.busy = self.agenda.iter().any(|event| matches!(event.action, Action::Fire(_)));
    }

    #[inline(always)]
    pub(super) fn resolve_among(&mut self, lisp: &mut Lisp, book: &Book) -> Res<()> {
        self.agenda.waiting = Waiting::No;
        if self.watch.0.is_some() {
            self.foresee_conflict(lisp, book);
        }
        let mut scratch = self.model.rules.scratch.0.take().unwrap_or_else(Scratch::first);
        scratch.candidates.clear();
        scratch.matches.clear();
        scratch.bindings.clear();
        let (settings, rules) = (&self.model.settings, &self.model.rules);
        if settings.trace_matching || rules.settings.penalty.is_true() || !rules.sets.is_empty() {
            self.find_matches_specially(lisp, book, &mut scratch)?;
        } else {
            self.find_matches(lisp, book, &mut scratch)?;
        }
        if scratch.matches.is_empty() && self.model.settings.conflict_hooks.is_nil() && self.watch.0.is_none() {
            self.wait_for_change();
            self.model.rules.scratch.0 = Some(scratch);
            return Ok(());
        }
        self.rank(lisp, &mut scratch)?;
        let mut chosen = scratch.best.first().copied();
        let settings = &self.model.settings;
        let is_cancelled = (settings.conflict_hooks.is_true() || settings.trace_conflicts)
            && !self.review(lisp, book, &scratch, &mut chosen)?;
        if self.watch.0.is_some() {
            self.note_conflict(lisp, book, &scratch, chosen.filter(|_| !is_cancelled));
        }
        if is_cancelled {
            self.agenda.add_resolution(self.clock + self.model.settings.action_time.max(0), 0.0);
        } else if let Some(chosen) = scratch.matches.iter().find(|candidate| Some(candidate.rule) == chosen) {
            let (rule, mut bindings) =
                (&book.rules[chosen.rule as usize], std::mem::take(&mut self.model.rules.bindings));
            self.bind_all(rule, scratch.bindings_of(chosen), &mut bindings);
            self.model.rules.bindings = bindings;
            let pauses = self.model.rules.merits[chosen.rule as usize].pauses;
            if !pauses && (!rule.announces || self.customs.is_empty()) && self.runs_next_unseen(0.0, Detail::High) {
                // The selection, its request to the production buffer, and what it shows of its conditions.
                self.agenda.bypassed += 2 + if self.traces_conditions() { i64::from(rule.reads) } else { 0 };
                self.select(chosen.rule);
            } else {
                self.select_soon(chosen.rule);
            }
            if rule.announces || pauses {
                self.herald(lisp, rule, pauses)?;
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
        book.network.candidates(lisp, &self.model, candidates);
        lisp.spend(candidates.len() / 4)?;
        for &id in candidates.iter() {
            let (rule, start) = (&book.rules[id as usize], bindings.len());
            if self.model.rules.merits.get(id as usize).is_none_or(|merit| merit.disabled) {
                continue;
            }
            if rule.binds_early {
                bindings.resize(start + rule.variables.len(), Val::NIL);
            }
            if rule.remaining.is_empty()
                || self.first_failure(lisp, rule, &rule.remaining, &mut bindings[start..])?.is_none()
            {
                let bindings = rule.binds_early.then_some(start as u32);
                matches.push(Match { rule: id, bindings, utility: Utility::default(), offset: 0.0 });
            } else {
                bindings.truncate(start);
            }
        }
        Ok(())
    }

    /// Matches in a model that has searches, partial matching or a trace of it. The last two try every rule in full.
    #[cold]
    fn find_matches_specially(&mut self, lisp: &mut Lisp, book: &Book, scratch: &mut Scratch) -> Res<()> {
        self.forget_searches();
        self.model.rules.mismatches.clear();
        let explained = self.model.settings.trace_matching;
        if !explained && self.model.rules.settings.penalty.is_nil() {
            self.find_matches(lisp, book, scratch)?;
            return self.weigh_searches(lisp, book, scratch);
        }
        lisp.spend(book.rules.len() / 4)?;
        let sorted = explained && !self.sorting_buffers().is_empty();
        let mut unlike = None;
        for rule in &book.rules {
            if !explained && self.is_ruled_out(rule, &mut unlike)
                || self.model.rules.merits.get(rule.id as usize).is_none_or(|merit| merit.disabled)
            {
                continue;
            }
            // The rule's Lisp, or a hook, may set a similarity.
            unlike = None;
            let start = scratch.bindings.len();
            scratch.bindings.resize(start + rule.variables.len(), Val::NIL);
            let bindings = &mut scratch.bindings[start..];
            let matched = match explained {
                true => self.match_aloud(lisp, rule, sorted, bindings)?,
                false => self.first_failure(lisp, rule, &rule.tests, bindings)?.is_none(),
            };
            if matched {
                let bindings = Some(start as u32);
                scratch.matches.push(Match { rule: rule.id, bindings, utility: Utility::default(), offset: 0.0 });
            } else {
                scratch.bindings.truncate(start);
            }
        }
        self.weigh_searches(lisp, book, scratch)
    }

    /// Gives each match its utility, and leaves the best in `scratch.best` with the winner first.
    #[inline(always)]
    fn rank(&mut self, lisp: &mut Lisp, scratch: &mut Scratch) -> Res<()> {
        scratch.best.clear();
        // The leader is the rule with the highest floor. If no other's ceiling reaches that, no logarithm is needed.
        let (mut leader, mut floor, mut ceilings) = (0, f32::NEG_INFINITY, [f32::NEG_INFINITY; 2]);
        for candidate in &mut scratch.matches {
            candidate.utility = self.compute_utility(lisp, candidate.rule)?;
            if candidate.offset != 0.0 || self.model.settings.trace_matching {
                self.adjust(lisp, candidate)?;
            }
            let [low, high] = candidate.utility.bounds();
            (leader, floor) = if low > floor { (candidate.rule, low) } else { (leader, floor) };
            ceilings = if high > ceilings[0] {
                [high, ceilings[0]]
            } else {
                [ceilings[0], if high > ceilings[1] { high } else { ceilings[1] }]
            };
        }
        let threshold = self.model.settings.least_utility.unwrap_or(f32::NEG_INFINITY);
        if floor > ceilings[1] && floor > threshold {
            scratch.best.push(leader);
        } else {
            scratch.rank_exactly(threshold, self.model.settings.random_ties);
        }
        if self.model.settings.random_ties && !scratch.best.is_empty() {
            self.random.permute(&mut scratch.best);
        }
        Ok(())
    }

    /// Adds a match's offset to its utility, and traces it.
    #[cold]
    fn adjust(&mut self, lisp: &mut Lisp, candidate: &mut Match) -> Res<()> {
        if candidate.offset != 0.0 {
            candidate.utility = Utility::exactly(lisp, Val::single(candidate.utility.value() + candidate.offset));
        }
        if self.model.settings.trace_matching {
            self.trace(lisp, "Production ~s matches", &[self.model.rules.name(candidate.rule)])?;
            if self.model.settings.least_utility > Some(candidate.utility.value()) {
                let threshold = self.parameter(lisp, ":UT").map(|(value, ..)| value);
                let text = "Fails because:~%Utility ~s is below the threshold ~s";
                self.trace(lisp, text, &[candidate.utility.number(), threshold.into()])?;
            }
        }
        Ok(())
    }

    /// Offers the conflict set to its hooks and its trace. Gives false if a hook cancels the selection.
    #[cold]
    fn review(&mut self, lisp: &mut Lisp, book: &Book, scratch: &Scratch, chosen: &mut Option<RuleId>) -> Res<bool> {
        let verdict = self.ask_conflict_hooks(lisp, scratch)?;
        if self.model.settings.trace_conflicts && self.verbose() {
            for candidate in &scratch.matches {
                let (rule, mut bindings) = (&book.rules[candidate.rule as usize], Vec::new());
                self.bind_all(rule, scratch.bindings_of(candidate), &mut bindings);
                self.print_rule(lisp, rule, Some(&bindings))?;
                self.show_merit(lisp, candidate.rule, &[":UTILITY", ":U"].map(String::from))?;
                if candidate.offset != 0.0 {
                    self.say(lisp, "{buffer search adjusted u value is ~,3f}", &[candidate.utility.number()])?;
                }
            }
        }
        if !verdict.is_symbol() {
            let text = "conflict-set-hook function canceled selection because : ~a";
            return self.caution(lisp, text, &[verdict]).map(|()| false);
        }
        *chosen = verdict.some().and_then(|name| self.model.rules.find(name)).or(*chosen);
        Ok(true)
    }

    /// The name of the rule that the hooks want, a string that says why they want none, or `nil`.
    fn ask_conflict_hooks(&mut self, lisp: &mut Lisp, scratch: &Scratch) -> Res<Val> {
        let mut ranked = scratch.matches.clone();
        let place =
            |candidate: &Match| scratch.best.iter().position(|best| *best == candidate.rule).unwrap_or(usize::MAX);
        let utility = |candidate: &Match| candidate.utility.value() + 0.0;
        ranked.sort_by(|a, b| utility(b).total_cmp(&utility(a)).then(place(a).cmp(&place(b))));
        let names: Vec<Val> = ranked.iter().map(|candidate| self.model.rules.name(candidate.rule)).collect();
        let (list, mut verdict) = (lisp.list(&names), None);
        for hook in lisp.items(self.model.settings.conflict_hooks)? {
            let answer = self.invoke(lisp, hook, &[list])?;
            let Some(answer) = self.decode_string(lisp, answer)?.some() else { continue };
            if lisp.as_str(answer).is_none() && !names.contains(&answer) {
                let text = "Only productions in the conflict set, a string, or nil are valid return values of a \
                    conflict-set-hook function.";
                self.warn(lisp, text, &[])?;
            } else if verdict.replace(answer).is_some() {
                self.warn(lisp, "Multiple functions on the conflict-set-hook returned a value", &[])?;
            }
        }
        Ok(verdict.into())
    }

    #[cold]
    fn select_soon(&mut self, rule: RuleId) {
        self.schedule(0, Action::Rules(Step::Select(rule))).priority(FIRST).add();
    }

    /// Does what cannot wait until a chosen rule fires.
    #[inline(never)]
    fn herald(&mut self, lisp: &mut Lisp, rule: &Rule, pauses: bool) -> Res<()> {
        self.take_found_chunks(lisp, rule)?;
        for effect in &rule.effects {
            match effect {
                Effect::Buffer(action) if action.sign == '+' => self.forewarn(lisp, rule, action)?,
                _ => {}
            }
        }
        if pauses {
            self.pause_at(lisp, rule);
        }
        Ok(())
    }

    #[cold]
    fn pause_at(&mut self, lisp: &mut Lisp, rule: &Rule) {
        self.schedule(0, Action::Rules(Step::Show(rule.id)))
            .priority(FIRST)
            .by(Module::Procedural, Detail::Never)
            .add();
        let details = lisp.string(format!("PRODUCTION {}", lisp.name(rule.name.value)));
        self.schedule(0, Action::Break(details)).priority(FIRST).by(Module::None, Detail::Low).quietly();
    }

    /// Tells a module that wants to know of a request that the selected rule will make.
    fn forewarn(&mut self, lisp: &mut Lisp, rule: &Rule, action: &BufferAction) -> Res<()> {
        if action.buffer == VISUAL {
            self.forewarn_vision(lisp);
        }
        if !self.wants_warning(action.buffer) {
            return Ok(());
        }
        let mut bindings = self.model.rules.bindings.clone();
        bindings.truncate(rule.matched as usize);
        bindings.extend(&rule.variables[bindings.len()..]);
        let mut spec = match action.chunk {
            Some(chunk) => self.spec_of(lisp, chunk.value(&bindings))?.unwrap_or_default(),
            None => Vec::new(),
        };
        spec.extend(self.specify(lisp, rule, action, &bindings)?.unwrap_or_default());
        self.send_to_custom_module(lisp, action.buffer, Callback::Warning, &spec)
    }

    #[inline(always)]
    fn select(&mut self, id: RuleId) {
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

    #[inline(always)]
    fn traces_conditions(&self) -> bool {
        self.model.settings.verbose && self.model.settings.trace_conditions
    }

    /// Selects a rule, with the events that do nothing but show what it has looked at.
    #[cold]
    pub(super) fn select_with_events(&mut self, id: RuleId) {
        if self.traces_conditions() {
            self.trace_conditions(id);
        }
        let request = Action::Request(PRODUCTION, Vec::new());
        self.schedule(0, request).priority(FIRST).by(Module::Procedural, Detail::Never).add();
        self.select(id);
    }

    fn trace_conditions(&mut self, id: RuleId) {
        let conditions = self.model.rules.rule(id).conditions.iter().filter(|condition| condition.sign != '!');
        let steps = conditions.map(|condition| match condition.buffer {
            buffer if condition.sign == '?' => Step::Query(buffer),
            buffer if self.is_searchable(buffer) => Step::Search(buffer),
            buffer => Step::Read(buffer),
        });
        steps.collect::<Vec<_>>().into_iter().for_each(|step| _ = self.schedule(0, Action::Rules(step)).add());
    }
}
